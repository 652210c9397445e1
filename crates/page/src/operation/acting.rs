//! The arguments of the operations that act on a page or a tab.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use webhelm_engine::Button;

use crate::Target;
pub use crate::protocol::Edge;

/// What must hold after an action for it to count as a success, and what the agent looks for next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Expect {
    pub expect_text: Option<String>,
    pub expect_url: Option<String>,
    pub expect_value: Option<String>,
    pub find: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum History {
    Back,
    Forward,
    Reload,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Navigate {
    pub url: Option<String>,
    pub history: Option<History>,
    #[serde(flatten)]
    pub expect: Expect,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Click {
    pub target: Option<Target>,
    pub frame: Option<String>,
    pub x: Option<f64>,
    pub y: Option<f64>,
    #[serde(default)]
    pub button: Button,
    pub count: Option<u8>,
    #[serde(default)]
    pub modifiers: Vec<String>,
    /// Text in the target, to select instead of clicking.
    pub select: Option<String>,
    #[serde(flatten)]
    pub expect: Expect,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub target: Target,
    pub value: String,
    /// For a select, what alone `value` is. Without it, a label or else a value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub option: Option<OptionBy>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OptionBy {
    Label,
    Value,
    /// From 0.
    Index,
    /// As without any, but the field must be a select.
    Either,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fill {
    pub fields: Vec<Field>,
    pub frame: Option<String>,
    #[serde(default)]
    pub submit: bool,
    /// The button to submit with. It implies `submit`.
    pub submit_with: Option<Target>,
    #[serde(flatten)]
    pub expect: Expect,
}

impl Fill {
    pub fn submits(&self) -> bool {
        self.submit || self.submit_with.is_some()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Type {
    pub text: String,
    pub target: Option<Target>,
    pub frame: Option<String>,
    #[serde(flatten)]
    pub expect: Expect,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Press {
    pub key: String,
    pub count: Option<usize>,
    pub target: Option<Target>,
    pub frame: Option<String>,
    #[serde(flatten)]
    pub expect: Expect,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hover {
    pub target: Target,
    pub frame: Option<String>,
    #[serde(flatten)]
    pub expect: Expect,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drag {
    pub target: Target,
    pub frame: Option<String>,
    pub to: Option<Target>,
    pub dx: Option<f64>,
    pub dy: Option<f64>,
    #[serde(flatten)]
    pub expect: Expect,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scroll {
    pub target: Option<Target>,
    pub frame: Option<String>,
    pub to: Option<Edge>,
    pub dx: Option<f64>,
    pub dy: Option<f64>,
    #[serde(flatten)]
    pub expect: Expect,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Upload {
    /// Without one, the files go to the chooser that an earlier click opened.
    pub target: Option<Target>,
    pub frame: Option<String>,
    pub paths: Vec<PathBuf>,
    #[serde(flatten)]
    pub expect: Expect,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dialog {
    pub accept: bool,
    pub text: Option<String>,
    #[serde(flatten)]
    pub expect: Expect,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TabAction {
    #[default]
    List,
    New,
    Select,
    Close,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tabs {
    #[serde(default)]
    pub action: TabAction,
    pub tab: Option<String>,
    pub url: Option<String>,
}
