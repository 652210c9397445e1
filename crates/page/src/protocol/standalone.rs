//! The arguments and results of the scripts that are sent whole each time.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

#[derive(Serialize, TS)]
pub(crate) struct Evaluation {
    /// Where to borrow the target from, if there is one.
    pub hooks: Option<&'static str>,
    /// The script is a function, which is meant to be called.
    pub literal: bool,
    /// Where no compiled script comes with it, the first of these that compiles runs.
    pub bodies: Vec<String>,
}

#[derive(Default, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub(crate) struct Evaluated {
    /// As `typeof` has it, or `null` or `array`.
    #[ts(as = "Option<_>", optional)]
    pub r#type: String,
    #[ts(type = "unknown", optional)]
    pub value: Value,
    pub thrown: Option<String>,
    /// Why it does not compile.
    pub complaint: Option<String>,
}

#[derive(Serialize, TS)]
pub(crate) struct StorageChange {
    pub origin: String,
    pub set: Vec<Item>,
    pub remove: Vec<String>,
}

/// One entry of an origin's local storage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub(crate) struct Item {
    pub name: String,
    pub value: String,
}

#[derive(Serialize, TS)]
pub(crate) struct AuditOrder {
    pub rule: Option<String>,
    /// How many elements of each violation to name.
    pub most: usize,
    /// It is about the element that has been picked.
    pub scoped: bool,
}

#[derive(Deserialize, TS)]
pub(crate) struct Audited {
    /// All that there are, if the one that was asked for is not among them.
    pub rules: Vec<String>,
    pub violations: Vec<Violation>,
    /// The rules that need a person's eye.
    pub undecided: Vec<String>,
    /// How many the element that it is about holds.
    pub frames: usize,
}

#[derive(Deserialize, TS)]
pub(crate) struct Violation {
    pub rule: String,
    pub impact: String,
    pub help: String,
    pub count: usize,
    /// One for each element that is named.
    pub reasons: Vec<String>,
}

#[derive(Serialize, TS)]
pub(crate) struct ToolOrder {
    pub name: String,
    /// As JSON.
    pub input: String,
}

#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum ToolAnswer {
    /// The browser has no WebMCP.
    Absent,
    Insecure,
    Listed {
        tools: Vec<DeclaredTool>,
    },
    Answered {
        text: String,
    },
    /// A form has been filled, and waits to be submitted.
    Waiting,
    Failed {
        reason: String,
    },
}

#[derive(Deserialize, TS)]
pub(crate) struct DeclaredTool {
    pub name: String,
    pub description: String,
    #[ts(type = "unknown")]
    pub schema: Value,
    /// Those of its form, which are picked unless it is in a frame.
    pub fields: usize,
    pub is_in_frame: bool,
    #[serde(skip)]
    pub has_password: bool,
}
