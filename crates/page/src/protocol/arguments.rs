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
