//! What a flow keeps of an element, to find it again in a later page.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The part of a fingerprint that outlasts a page. Each fact that it has must hold, and for one element alone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SavedTarget {
    /// As a snapshot has it, or `text`.
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// One whole cell of its row, item or card.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
    /// The header over that cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<String>,
    /// The header over its own cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<String>,
    /// The nearest heading.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub under: Option<String>,
    /// The text of the element before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// Such as `name=amount`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attribute: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<String>,
    /// An attribute for exported scripts. A replay does not go by it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

impl SavedTarget {
    /// Those that a page shows, and so an input can be in.
    pub fn words_mut(&mut self) -> impl Iterator<Item = &mut String> {
        [&mut self.name, &mut self.row, &mut self.under, &mut self.after].into_iter().flatten()
    }
}

/// An element as it was when a job used it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Sighting {
    pub target: SavedTarget,
    /// `target` found this element, and no other.
    pub sure: bool,
    /// Those of its record, of which an input may turn out to be one.
    pub cells: Vec<RecordCell>,
    /// The header over its own cell.
    pub header: Option<String>,
    pub confidential: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct RecordCell {
    pub text: String,
    pub column: Option<String>,
}
