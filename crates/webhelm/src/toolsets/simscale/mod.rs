//! SimScale Edge MCP's tools. This file reads a call; the others each serve one kind of tool. The structured part of a
//! reply is the tool's own fields. Nothing here knows SimScale's pages: its addresses are in its policy.

mod actions;
mod catalog;
mod connection;
mod reading;
mod wording;

use std::time::Duration;

use serde_json::{Map, Value};
use webhelm_page::{
    Call, CallOptions, Operation, Policy, Reply, Target,
    policy::{DOWNLOAD, Identity, UPLOAD},
    text,
};

pub use self::catalog::{INSTRUCTIONS, ON_FIELD, TOOLS};
use super::{
    Context, Outcome,
    given::Given,
    json::{list, said, string},
};
use crate::tools;

/// An action's report is short here, as `simscale_page_state` has the page.
const OPTIONS: CallOptions = CallOptions { report_chars: Some(4000), wording: &wording::WORDING, ..CallOptions::USUAL };

enum Simscale {}
type Asked<'a> = Given<'a, Simscale>;

/// The kind of action that a tool is for, and the argument that acknowledges it.
pub(super) fn purpose(tool: &str) -> Option<(&'static str, &'static str)> {
    match tool {
        "simscale_upload_file" => Some((UPLOAD, "confirm_upload")),
        "simscale_download" => Some((DOWNLOAD, "confirm_download")),
        _ => None,
    }
}

pub(super) async fn call(name: &str, mut arguments: Map<String, Value>, context: Context<'_>) -> Outcome {
    let tool = tools::find(TOOLS, name)?;
    tools::rename(tool, catalog::ALIASES, &mut arguments);
    let project = if tool.verb() == "select_page" { tools::read_id("project_id", &mut arguments)? } else { None };
    let asked = Asked::new(tool, arguments, context)?;
    // A bad time is an error before anything is done.
    ["timeout_ms", "expect_timeout_ms", "download_timeout_ms"]
        .iter()
        .try_for_each(|name| asked.time(name, 0).map(drop))?;
    let mut earlier = Vec::new();
    if !context.is_open() && !tool.verb().starts_with("edge_") {
        let started = asked.open().await;
        if started.failed {
            return Ok(started);
        }
        earlier = started.notices;
    }
    let reply = match tool.verb() {
        "edge_start" => asked.start().await,
        "edge_status" => Ok(asked.status().await),
        "edge_close" => Ok(asked.close().await),
        "edge_diagnostics" => Ok(asked.diagnostics().await),
        "select_page" => asked.select_page(project.or(context.consent.expected_id.clone())).await,
        "wait_for_workbench_ready" => asked.wait_until_ready().await,
        "wait_for_text" => asked.wait_for_text().await,
        "page_state" => asked.page_state().await,
        "screenshot" => asked.screenshot().await,
        "navigate" => asked.navigate().await,
        "press" => asked.press().await,
        "select" => asked.select().await,
        "download" => asked.download().await,
        verb => asked.act(verb).await,
    };
    Ok(reply.unwrap_or_else(Reply::failure).after(earlier))
}

/// What every result names.
pub(super) fn ids(identity: &Identity) -> Value {
    ["project", "simulation", "run"].into_iter().map(|name| (format!("{name}Id"), identity.get(name))).collect()
}

impl Asked<'_> {
    fn policy(&self) -> &Policy {
        self.context.sessions.policy()
    }

    /// The ways to name an element, in the order of the manual's preference.
    fn target(&self) -> Result<Option<Target>, String> {
        let by = |strategy, argument| self.word(argument).map(|value| Target::by(strategy, &value));
        let by_id = self.word("element_id").map(|id| match id.parse() {
            Ok(target @ Target::Ref(_)) => Ok(target),
            _ => {
                Err(format!("{} is not an element_id such as e12. simscale_page_state gives them.", text::excerpt(&id)))
            }
        });
        let by_role =
            || self.word("role").map(|role| Target::role(&role, self.word("name").or(self.word("text")).as_deref()));
        let by_words = || by("label", "label").or_else(|| by("text", "name")).or_else(|| by("text", "text"));
        by_id
            .or_else(|| by("testid", "test_id"))
            .or_else(by_role)
            .or_else(by_words)
            .or_else(|| by("css", "selector"))
            .transpose()
    }

    fn needed_target(&self) -> Result<Target, String> {
        self.target()?
            .ok_or_else(|| "Name the element: by element_id, test_id, role and name, label, or text.".to_owned())
    }

    /// Runs an operation, whose element and expectations get the time that the call gives them.
    async fn run(&self, operation: Operation) -> Outcome {
        let (element, expected) = (self.time("timeout_ms", 5000)?, self.time("expect_timeout_ms", 10_000)?);
        let options = CallOptions { element_patience: Some(element), expect_patience: Some(expected), ..OPTIONS };
        let own = self.context.settings.page_timeout().filter(|_| matches!(operation, Operation::Navigate(_)));
        let timeout = own.unwrap_or(operation.default_timeout()) + element + expected;
        Ok(self.context.run(&operation, Call::new(None, timeout).with_options(options)).await)
    }

    async fn run_for(&self, operation: Operation, timeout: Duration) -> Reply {
        self.context.run(&operation, Call::new(Some(timeout), timeout).with_options(OPTIONS)).await
    }

    /// An operation that takes no time of the agent's choosing.
    async fn look(&self, operation: Operation) -> Reply {
        self.context.run(&operation, Call::new(None, operation.default_timeout()).with_options(OPTIONS)).await
    }
}
