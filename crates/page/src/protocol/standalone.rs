//! The arguments and results of the scripts that are sent whole each time: `evaluate.js` and `storage.js`.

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
