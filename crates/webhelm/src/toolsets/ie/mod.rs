//! ie-mcp's tools, on any engine. This file reads a call; the others each serve one kind of tool.

mod actions;
mod catalog;
mod openings;
mod processes;
mod reading;
mod waits;
mod wording;

use std::time::Duration;

use serde_json::{Map, Value};
use webhelm_page::{Call, CallOptions, Operation, Reply, Target, text};

pub use self::{
    catalog::{TOOLS, instructions},
    openings::failure,
};
use super::{Context, Outcome, given::Given, json};
use crate::tools;

const ELEMENT_SECONDS: f64 = 10.0;
const LONGEST_SECONDS: f64 = 3600.0;

const OPTIONS: CallOptions = CallOptions { first_match: true, wording: &wording::WORDING, ..CallOptions::USUAL };

enum Ie {}
type Asked<'a> = Given<'a, Ie>;

pub(super) async fn call(name: &str, arguments: Map<String, Value>, context: Context<'_>) -> Outcome {
    let tool = tools::find(TOOLS, name)?;
    let asked = Asked::new(tool, arguments, context)?;
    // A bad time is an error before anything is done.
    asked.seconds("wait", 0.0)?;
    let reply = match name {
        "ie_open" | "ie_goto" | "ie_back" | "ie_forward" => asked.navigate(name).await,
        "ie_click" | "ie_fill" | "ie_select" | "ie_upload" | "ie_press_key" | "ie_hover" | "ie_scroll"
        | "ie_resize" => asked.act(name).await,
        "ie_dialog" => asked.dialog().await,
        "ie_close" => asked.close().await,
        "ie_text" | "ie_html" | "ie_get" => asked.read(name).await,
        "ie_js" => asked.evaluate().await,
        "ie_frames" => asked.frames().await,
        "ie_grid" => asked.grid().await,
        "ie_screenshot" => asked.screenshot().await,
        "ie_wait_text" | "ie_wait_element" => asked.wait_for(name).await,
        "ie_wait_ready" => asked.wait_ready().await,
        "ie_sleep" => asked.sleep().await,
        "ie_status" => asked.status().await,
        "ie_browsers" => asked.browsers().await,
        _ => asked.kill_orphans().await,
    };
    // Some clients would show that in place of the text.
    reply.map(|reply| Reply { structured: None, ..reply })
}

impl Asked<'_> {
    fn seconds(&self, name: &str, default: f64) -> Result<Duration, String> {
        let seconds =
            Some(self.number(name).unwrap_or(default)).filter(|seconds| (0.0..=LONGEST_SECONDS).contains(seconds));
        seconds
            .map(Duration::from_secs_f64)
            .ok_or_else(|| format!("{name} is in seconds, from 0 to {LONGEST_SECONDS}."))
    }

    fn frame(&self) -> Option<String> {
        self.word("frame").filter(|frame| !frame.is_empty())
    }

    fn target(&self) -> Result<Option<Target>, String> {
        let read = |value: String| match (self.word("by").as_deref(), value.parse()) {
            (Some("ref"), Ok(Target::Locator(_))) => Err(format!("{} is not a ref such as e4.", text::excerpt(&value))),
            (None | Some("ref"), target) => target,
            (Some(by), _) => Target::by(by.trim_end_matches("_text"), &value),
        };
        self.word("value").map(read).transpose()
    }

    fn needed_target(&self) -> Result<Target, String> {
        self.target()?.ok_or_else(|| "Give the element, with by and value.".to_owned())
    }

    /// Runs an operation, whose element gets `timeout` to become ready.
    async fn run(&self, operation: Operation, data_chars: Option<usize>) -> Outcome {
        let patience = self.seconds("timeout", ELEMENT_SECONDS)?;
        let options = CallOptions { element_patience: Some(patience), data_chars, ..OPTIONS };
        Ok(self
            .context
            .run(&operation, Call::new(None, operation.default_timeout() + patience).with_options(options))
            .await)
    }

    async fn run_for(&self, operation: Operation, timeout: Duration) -> Reply {
        self.context.run(&operation, Call::new(Some(timeout), timeout).with_options(OPTIONS)).await
    }
}
