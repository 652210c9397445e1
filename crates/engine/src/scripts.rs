//! The bundles that engines run in a page, and the requests to them.
//!
//! `js/protocol.d.ts` is made from these types, and `tsc` checks the scripts against it.

use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

// Each is an expression that installs its script, unless the page has it, and evaluates to it.
pub(crate) const PAGE_EVENTS: &str = include_str!("../js/bundles/page-events.js");
pub(crate) const POLYFILLS: &str = include_str!("../js/bundles/polyfills.js");
pub(crate) const SYNTHETIC_INPUT: &str = include_str!("../js/bundles/synthetic-input.js");

/// A request to `PAGE_EVENTS`.
#[derive(Default, Serialize, TS)]
pub(crate) struct Errand {
    /// A document that gets the same one again only tells how it went.
    pub id: u64,
    /// One for each script that comes with it.
    #[ts(type = "unknown[]")]
    pub arguments: Vec<Value>,
    /// Whether it is meant for a top frame. Some drivers run there what they cannot run in a child.
    pub top: bool,
    /// The document that the driver is taken to be in. In any other, nothing runs.
    pub within: Option<String>,
    /// A parked promise to ask about, in place of scripts.
    pub promise: Option<u64>,
    /// How many milliseconds a promise may be awaited. The report then goes to a callback.
    pub slice: Option<u64>,
    /// The driver is IE's, so the report is one string.
    pub serial: bool,
    /// An element that such a report has named, to return alone.
    pub held: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(tag = "op", rename_all = "lowercase")]
pub(crate) enum PolyfillRequest {
    /// The next file chooser is ours.
    Arm,
    /// Whether one has opened since this was last asked.
    Asked,
    /// One piece of a file. With `first`, earlier files are forgotten.
    Receive {
        file: usize,
        first: bool,
        base64: String,
    },
    Give {
        files: Vec<GivenFile>,
        chooser: bool,
    },
    Synthesize {
        steps: Vec<Step>,
    },
}

#[derive(Serialize, TS)]
pub(crate) struct GivenFile {
    pub name: String,
    pub media_type: &'static str,
}

/// A request to `SYNTHETIC_INPUT`.
#[derive(Serialize, TS)]
#[serde(tag = "op", rename_all = "lowercase")]
pub(crate) enum InputRequest {
    Play {
        steps: Vec<Step>,
    },
    /// Whether they have been played.
    Look,
    /// The same, and if not they never will be.
    Withdraw,
}

/// One input event in the DOM's terms.
#[derive(Serialize, TS)]
pub(crate) struct Step {
    pub r#type: StepKind,
    #[ts(type = "Required<MouseEventInit & WheelEventInit & KeyboardEventInit>")]
    pub init: Value,
    /// What a key types, or what is inserted.
    pub text: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub(crate) enum StepKind {
    Move,
    Down,
    Up,
    Wheel,
    KeyDown,
    KeyUp,
    Insert,
}

#[test]
fn the_scripts_protocol_is_current() {
    const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/js/protocol.d.ts");
    let types = [Errand::decl, PolyfillRequest::decl, GivenFile::decl, InputRequest::decl, Step::decl, StepKind::decl];
    let types = types.map(|declare| declare(&ts_rs::Config::new().with_large_int("number"))).join("\n\n");
    let made = format!(
        "// Made from src/scripts.rs: WEBHELM_UPDATE=1 cargo test --lib protocol\n\ndeclare namespace engine {{\n{types}\n}}\n"
    );
    if std::env::var_os("WEBHELM_UPDATE").is_some() {
        std::fs::write(FILE, &made).unwrap();
    }
    assert!(std::fs::read_to_string(FILE).unwrap() == made, "run the command at the top of {FILE}");
}
