//! The values inside requests.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Edge {
    Top,
    Bottom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Text,
    Markdown,
    Html,
    Value,
    Attribute,
}

#[derive(Clone, Serialize, TS)]
pub(crate) struct Query {
    pub by: &'static str,
    pub value: String,
    /// The name that goes with a role.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub name: Option<String>,
    /// Text must be in the same case.
    pub cased: bool,
    /// A part of the name will do.
    pub part: bool,
    /// That part must be whole words.
    pub words: bool,
    /// And the action that began then must have brought it.
    pub new_since: Option<Start>,
    /// Text that its row must have.
    pub row: Option<String>,
    /// With `by` as `saved`, all that there is to go by.
    pub saved: Option<super::SavedTarget>,
}

/// The start of an action that is expected to bring a text.
#[derive(Clone, Copy, Serialize, TS)]
pub(crate) struct Start {
    /// The action's number, so that a page knows which one a note of its own is about.
    pub serial: u64,
    /// A menu had the text then.
    pub in_menu: bool,
}

/// What a field has selected once it has the focus.
#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Caret {
    All,
    End,
}

/// How an element is set off.
#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Trigger {
    Pointer,
    Enter,
    ShiftEnter,
    Space,
    Key,
}

/// Where a table is scrolled to.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Direction {
    Start,
    On,
    Back,
    Across,
}

/// A text to draw beside an element.
#[derive(Clone, Serialize, TS)]
pub(crate) struct Caption {
    pub node: u64,
    pub text: String,
}
