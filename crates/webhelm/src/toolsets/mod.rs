//! The sets of tools that the server can offer. Each is a mapping onto the same operations.

mod firefox;
mod flow;
mod given;
mod handover;
mod ie;
mod json;
mod offer;
mod reference;
mod selenium;
mod send_keys;
mod simscale;

use std::{path::Path, sync::Arc, time::Duration};

use parking_lot::Mutex;
use serde_json::{Map, Value};
use webhelm_engine::ie::Interaction;
use webhelm_page::{
    Call, CallOptions, Notice, Operation, Reply,
    operation::{Dialog, Press},
    policy::Consent,
};

pub use self::{
    offer::{Offer, ToolCall},
    reference::reference,
    selenium::{NAME as SELENIUM_NAME, STATUS_URI},
};
use crate::{
    config::{Settings, Toolset},
    flows::Runs,
    sessions::{Client, Sessions},
    tools::{self, Job, Request, Tool},
};

/// The call that a tool is in, for its progress notifications. One tool may make several in a row.
#[derive(Default)]
pub struct Progress(Mutex<Option<Arc<Call>>>);

impl Progress {
    pub fn follow(&self, call: Call) -> Arc<Call> {
        self.0.lock().insert(Arc::new(call)).clone()
    }

    pub fn waiting(&self) -> Option<String> {
        self.0.lock().as_ref()?.waiting()
    }
}

/// An error is for the agent.
type Outcome = Result<Reply, String>;

/// What a tool works with.
#[derive(Clone, Copy)]
struct Context<'a> {
    sessions: &'a Arc<Sessions>,
    runs: &'a Runs,
    settings: &'a Settings,
    progress: &'a Progress,
    client: &'a Client,
    client_root: Option<&'a Path>,
    consent: &'a Arc<Consent>,
    can_ask: bool,
}

impl<'a> Context<'a> {
    fn session(&self) -> &'a str {
        &self.consent.session
    }

    fn follow(&self, mut call: Call) -> Arc<Call> {
        call.client_root = self.client_root.map(Path::to_owned);
        self.progress.follow(call.with_consent(self.consent.clone()))
    }

    async fn run(&self, operation: &Operation, call: Call) -> Reply {
        self.sessions.run(self.session(), operation, &self.follow(call)).await
    }

    /// For a toolset that has no tool for dialogs: Enter accepts an open one, with `text`, and Escape dismisses it.
    async fn key_or_answer(&self, press: Press, text: Option<String>) -> (Operation, Vec<Notice>) {
        let accept = ["enter", "return"].iter().any(|key| press.key.eq_ignore_ascii_case(key));
        if press.target.is_some() || !(accept || press.key.eq_ignore_ascii_case("escape")) {
            return (Operation::Press(press), Vec::new());
        }
        let status = self.run(&Operation::Status, Call::new(None, Operation::Status.default_timeout())).await;
        let open = !status.facts["dialog"].is_null();
        let operation = if open {
            Operation::Dialog(Dialog { accept, text, expect: press.expect })
        } else {
            Operation::Press(press)
        };
        (operation, status.notices)
    }

    async fn close(&self, options: CallOptions) -> Reply {
        let call = self.follow(Call::new(None, Duration::from_secs(30)).with_options(options));
        let closed = self.sessions.close(self.session(), &call).await;
        call.finish(closed.err().as_ref())
    }

    fn is_open(&self) -> bool {
        self.sessions.is_open(self.session())
    }

    fn is_running(&self) -> bool {
        self.is_open() && !self.sessions.has_exited(self.session())
    }
}

pub fn tools(toolset: Toolset) -> &'static [Tool] {
    match toolset {
        Toolset::Browser => tools::TOOLS,
        Toolset::Ie => ie::TOOLS,
        Toolset::Simscale => simscale::TOOLS,
        Toolset::Selenium => selenium::TOOLS,
        Toolset::Firefox => firefox::TOOLS,
    }
}

pub fn instructions(toolset: Toolset, mode: Interaction) -> String {
    match toolset {
        Toolset::Browser => tools::INSTRUCTIONS.to_owned(),
        Toolset::Ie => ie::instructions(mode),
        Toolset::Simscale => simscale::INSTRUCTIONS.to_owned(),
        Toolset::Selenium => selenium::INSTRUCTIONS.to_owned(),
        Toolset::Firefox => firefox::INSTRUCTIONS.to_owned(),
    }
}

async fn call(toolset: Toolset, name: &str, arguments: Map<String, Value>, context: Context<'_>) -> Reply {
    let outcome = match toolset {
        _ if tools::EXTRAS.iter().any(|tool| tool.name == name) => call_browser_tool(name, arguments, context).await,
        Toolset::Browser => call_browser_tool(name, arguments, context).await,
        Toolset::Ie => ie::call(name, arguments, context).await,
        Toolset::Simscale => simscale::call(name, arguments, context).await,
        Toolset::Selenium => selenium::call(name, arguments, context).await,
        Toolset::Firefox => firefox::call(name, arguments, context).await,
    };
    outcome.unwrap_or_else(Reply::failure)
}

async fn call_browser_tool(name: &str, arguments: Map<String, Value>, context: Context<'_>) -> Outcome {
    let named = arguments.get("session").and_then(Value::as_str).map(|name| context.client.session(name));
    if named.is_some_and(|named| named != context.session()) && context.settings.toolset() != Toolset::Browser {
        return Err("This toolset has one session. Leave session out.".to_owned());
    }
    let request = Request::read(name, arguments, &context.settings.caps)?;
    let mut default = request.default_timeout();
    if matches!(&request.job, Job::Page(operation) if matches!(**operation, Operation::Navigate(_))) {
        default = context.settings.page_timeout().unwrap_or(default);
    }
    let call = Call::new(request.timeout, default);
    match request.job {
        Job::Page(_) | Job::Handover(_) if context.runs.holds(context.session()) => Err(flow::HELD.into()),
        Job::Page(_) | Job::Flow(_) if context.sessions.handover(context.session()).is_some() => {
            Err(handover::HELD.into())
        }
        Job::Handover(reason) => Box::pin(handover::call(&reason, call, context)).await,
        Job::Page(operation) => Ok(context.run(&operation, call).await),
        Job::Session(manage) => {
            Ok(context.sessions.manage(context.session(), context.client, &manage, &context.follow(call)).await)
        }
        Job::Flow(arguments) => Box::pin(flow::call(arguments, request.timeout, context)).await,
    }
}
