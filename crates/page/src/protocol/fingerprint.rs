//! What a person would know an element by. It is plain data, so it outlasts the element's document and can be saved.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub(crate) struct Fingerprint {
    pub tag: String,
    pub kind: String,
    pub name: String,
    /// Where it leads, and the attributes that a redraw keeps.
    pub marks: String,
    /// It is a link in a menu, and means the same on every page.
    pub in_menu: bool,
    /// Those over it, the nearest first.
    pub headings: Vec<String>,
    /// What the page calls its record.
    pub keys: String,
    /// The same, if that goes with the record and not with its place.
    pub lasting_key: String,
    /// All that its row, item or card has. Outside those, the first values of its form.
    pub pieces: Vec<Piece>,
    /// The first words of its section, outside a record.
    pub words: Vec<String>,
    pub weight: Weight,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub(crate) struct Piece {
    pub sort: Sort,
    pub text: String,
    /// What it was before the agent changed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Sort {
    Text,
    Button,
    Field,
    /// What no person reads, such as a box's value.
    Mark,
}

/// What a section's first words are to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Weight {
    /// It has no heading, or is a dialog and they are its question.
    Title,
    /// They are the details in a pane, whose heading may stay from one record to the next.
    Details,
    /// They come after its heading, and their figures may change.
    Subtitle,
    /// They stand before the element in a plain box, and may be what it works on.
    Caption,
}
