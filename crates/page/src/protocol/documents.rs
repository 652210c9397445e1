//! What the scripts say of a whole document: its outline, text, size and state.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use webhelm_engine::Point;

use super::Facts;

#[derive(Deserialize, TS)]
#[serde(untagged)]
pub(crate) enum Part {
    /// Between two cells.
    Border,
    Text(String),
    Element(Facts),
}

#[derive(Default, Deserialize, TS)]
pub(crate) struct Gap {
    pub noun: String,
    pub count: usize,
}

#[derive(Default, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields = nullable)]
pub(crate) struct Line {
    /// Numbers the element that the line starts in.
    #[ts(as = "Option<_>", optional)]
    pub anchor: u64,
    pub depth: usize,
    #[ts(as = "Option<_>", optional)]
    pub row: bool,
    /// The last action changed it.
    #[ts(as = "Option<_>", optional)]
    pub fresh: bool,
    /// It is behind an open dialog.
    #[ts(as = "Option<_>", optional)]
    pub covered: bool,
    #[ts(as = "Option<_>", optional)]
    pub parts: Vec<Part>,
    pub gap: Option<Gap>,
}

#[derive(Deserialize, TS)]
pub(crate) struct Complaint {
    pub field: Facts,
    pub message: String,
}

/// Text that has come onto the page.
#[derive(Clone, PartialEq, Eq, Deserialize, TS)]
pub(crate) struct Message {
    pub text: String,
    /// The page marks it as an alert, a toast or the like.
    pub marked: bool,
    /// Only a screen reader has it as a message.
    pub aside: bool,
}

/// What the page has said since it was last asked.
#[derive(Deserialize, TS)]
pub(crate) struct News {
    pub messages: Vec<Message>,
    /// Fields that the browser's own validation has refused.
    pub complaints: Vec<Complaint>,
}

/// Two of these show whether the page has answered something in between.
#[derive(Deserialize, TS)]
pub(crate) struct Activity {
    /// Of the text that it shows.
    pub digest: u64,
    pub submits: u64,
    pub messages: u64,
    pub refused: Option<Complaint>,
}

#[derive(Deserialize, TS)]
pub(crate) struct Walked {
    pub title: String,
    pub lines: Vec<Line>,
    pub matches: usize,
    pub news: News,
    pub touched: bool,
    pub restyled: bool,
    pub vanished: Vec<u64>,
}

/// A document's text, in pieces between which its frames belong.
#[derive(Deserialize, TS)]
pub(crate) struct Pieces {
    /// `None` for one that the page holds.
    pub pieces: Vec<Option<String>>,
    pub frames: Vec<Facts>,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub embedded: Vec<Embedded>,
}

/// A document that an element shows, or the page itself.
#[derive(Deserialize, TS)]
pub(crate) struct Embedded {
    pub url: String,
    /// Its type or its name says that it is a PDF.
    pub sure: bool,
}

/// What the person has done in a document so far.
#[derive(Deserialize, TS)]
pub(crate) struct Attended {
    /// How many events of theirs it has had.
    pub events: u64,
    pub typed: Vec<String>,
    pub handed_back: bool,
}

#[derive(Deserialize, TS)]
#[serde(tag = "outcome", rename_all = "lowercase")]
pub(crate) enum ScrollOutcome {
    Scrolled {
        #[ts(optional = nullable)]
        element: Option<Facts>,
        moved: bool,
        at: i64,
        end: usize,
    },
    /// What scrolls there is a frame.
    Frame {
        element: Facts,
    },
    Fixed,
}

#[derive(Deserialize, TS)]
pub(crate) struct Metrics {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub page_width: f64,
    pub page_height: f64,
    pub ratio: f64,
}

/// An element, as a developer would look for it.
#[derive(Deserialize, TS)]
pub(crate) struct Picked {
    pub element: Facts,
    pub selector: String,
}

#[derive(Deserialize, TS)]
pub(crate) struct Overflow {
    /// What the page is laid out for.
    pub layout_width: u32,
    pub page_width: u32,
    /// Those that reach furthest, with their right edges.
    pub culprits: Vec<(Picked, u32)>,
}

#[derive(Deserialize, TS)]
pub(crate) struct Marked {
    pub element: Facts,
    pub from: Point,
    pub to: Point,
    /// Those of a select whose list the browser draws outside the page, and which of them is chosen.
    #[ts(optional)]
    pub options: Option<(Vec<String>, i64)>,
}

#[derive(Default, Deserialize, TS)]
#[serde(default)]
pub(crate) struct Status {
    pub waiting: bool,
    #[ts(as = "Option<_>", optional)]
    pub stirred: bool,
    #[ts(as = "Option<_>", optional)]
    pub download: bool,
    /// The action has changed nothing in the document.
    #[ts(as = "Option<_>", optional)]
    pub idle: bool,
    /// Milliseconds until it is worth asking again, from hooks that cannot wait by themselves.
    #[ts(as = "Option<_>", optional)]
    pub pause: u64,
    pub busy: Vec<String>,
    /// What the action has sent to a server, in words.
    #[ts(optional)]
    pub sent: Option<String>,
    /// The status with which a server has refused that, where only the hooks can see it.
    #[ts(optional)]
    pub refused: Option<u16>,
    #[ts(as = "Option<_>", optional)]
    pub later: Vec<String>,
    #[ts(as = "Option<_>", optional)]
    pub prompts: Vec<Prompt>,
}

/// Something that the page has asked of the browser, which would ask a person.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, TS)]
pub(crate) struct Prompt {
    pub kind: PromptKind,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub(crate) enum PromptKind {
    Print,
    /// To hand an address to another program.
    Program,
    Permission,
    Folder,
}

/// How far a document has come. The last three are there only if `signs` was asked for.
#[derive(Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub(crate) struct Progress {
    pub ready: bool,
    pub elements: usize,
    pub chars: usize,
    pub sample: String,
    pub title: String,
    pub url: String,
    /// The name of something that shows work under way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub busy: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usable: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub password: Option<bool>,
}
