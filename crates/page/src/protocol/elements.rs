//! What the injected script says of elements: finding, aiming at and pressing them.

use serde::Deserialize;
use ts_rs::TS;
use webhelm_engine::Point;

use super::Fingerprint;

/// What the in-page script says of an element. Its strings are the page's.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub(crate) struct Facts {
    pub id: Option<u64>,
    pub kind: String,
    pub name: String,
    pub value: Option<String>,
    pub state: Vec<String>,
    #[ts(as = "Option<_>", optional)]
    pub options: Vec<String>,
    /// A select's options, a table's rows, or a frame's area.
    #[ts(as = "Option<_>", optional)]
    pub count: usize,
    /// The start of the row or list item that it is in.
    pub row: Option<String>,
    /// Only where it was asked for.
    pub test_id: Option<String>,
    /// It takes a one-time code, or one character of it.
    #[ts(as = "Option<_>", optional)]
    pub code: bool,
    /// It is the first in a row of boxes that take a code.
    #[ts(as = "Option<_>", optional)]
    pub first_box: bool,
    /// It is a code editor or a terminal.
    #[ts(as = "Option<_>", optional)]
    pub editor: bool,
    /// Only of a link in a menu.
    pub fingerprint: Option<Box<Fingerprint>>,
}

/// One frame's best matches.
#[derive(Deserialize, TS)]
pub(crate) struct Found {
    pub visible: bool,
    pub rank: u32,
    pub count: usize,
    pub matches: Vec<Facts>,
    pub frames: Vec<ListedFrame>,
}

#[derive(Deserialize, TS)]
pub(crate) struct Described {
    pub element: Facts,
    pub visible: bool,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields = nullable)]
pub(crate) struct Aim {
    pub point: Option<Point>,
    pub scrolled: bool,
}

#[derive(Deserialize, TS)]
pub(crate) struct Control {
    pub element: Facts,
    pub aliases: Vec<String>,
}

/// A frame element, as the in-page script lists it.
#[derive(Deserialize, TS)]
pub(crate) struct ListedFrame {
    pub element: Facts,
    pub visible: bool,
    /// Its name, id and title.
    pub aliases: Vec<String>,
    pub src: String,
}

#[derive(Deserialize, TS)]
pub(crate) struct Under {
    pub element: Facts,
    pub point: Point,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields = nullable)]
pub(crate) struct Guard {
    /// False if it can only watch, as with a real pointer in IE's modes up to 8.
    pub stops: bool,
    /// Where the pointer must set out from, counted from its goal.
    pub rests_at: Option<Point>,
}

/// What became of a press that the guard did not stop.
#[derive(Deserialize, PartialEq, Eq, TS)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Landed,
    /// It reached the element, and the release made no click of it. Many menus act on the press alone.
    Slipped,
    /// The same, because the element had moved away.
    Moved,
    Missed,
}

/// What took files that were dropped.
#[derive(Deserialize, PartialEq, Eq, TS)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Dropped {
    Zone,
    /// Only the document, which may just keep the browser from opening them.
    Page,
    Refused,
}

#[derive(Default, Deserialize, TS)]
pub(crate) struct Purpose {
    pub labels: Vec<Label>,
    pub submits: bool,
    pub downloads: bool,
    pub editing: bool,
    pub secret: bool,
    pub dialog: String,
    pub language: String,
    pub page_text: String,
    pub command: bool,
}

/// What a control says, or is called.
#[derive(Clone, Debug, Deserialize, TS)]
pub(crate) struct Label {
    pub kind: String,
    pub text: String,
    /// It is the author's own name for it, such as an id, which no person sees.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub hint: bool,
}
