//! The injected script's refusals.

use serde::Deserialize;
use ts_rs::TS;

use super::{Facts, ValueFormat};

/// Why the injected script refused.
#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Problem {
    Replaced,
    Gone,
    Changed {
        now: Facts,
        /// Only figures differ, which may yet be seen to tick by themselves.
        unsure: bool,
    },
    Hidden,
    Disabled,
    Moving,
    Option,
    Unreachable,
    Covered {
        by: Facts,
        selector: String,
    },
    Crowded {
        by: Facts,
    },
    Astray {
        by: Facts,
    },
    Outside {
        width: u32,
        height: u32,
    },
    Unfocused {
        #[ts(optional)]
        instead: Option<Facts>,
    },
    Format(ValueFormat),
    Secret,
    Attribute {
        present: Vec<String>,
    },
    Syntax {
        message: String,
    },
    Fault {
        message: String,
    },
}
