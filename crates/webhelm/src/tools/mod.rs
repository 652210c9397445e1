//! The tools as clients see them, and the way from a call's arguments to an operation.

mod arguments;
mod caps;
mod catalog;
mod schema;

use std::time::Duration;

use serde_json::{Map, Value};
use webhelm_page::{
    Operation,
    operation::{Batch, Step},
    text,
};

pub use self::{
    arguments::{expected, read as read_arguments, read_flag, read_id, rename},
    caps::{Cap, EXTRAS},
    catalog::{INSTRUCTIONS, ON_FIELD, TOOLS},
    schema::{Effect, Kind, Parameter, Tool, optional, required, tool},
};
use crate::sessions::{Handover, LONGEST_NAME, Manage};

pub const LONGEST_TIMEOUT: Duration = Duration::from_secs(3600);

const MOST_STEPS: usize = 100;

pub struct Request {
    pub timeout: Option<Duration>,
    pub job: Job,
}

pub enum Job {
    Page(Box<Operation>),
    Session(Manage),
    Flow(Map<String, Value>),
    /// With its reason.
    Handover(String),
}

/// The error is for the agent.
pub fn find(tools: &'static [Tool], name: &str) -> Result<&'static Tool, String> {
    tools.iter().find(|tool| tool.name == name).ok_or_else(|| {
        // The name that is spelt most alike often does something else: `browser_click` for `browser_select`.
        let names: Vec<&str> = tools.iter().map(|tool| tool.name).collect();
        format!("There is no tool {}. The tools are {}.", text::excerpt(name), names.join(", "))
    })
}

impl Request {
    /// Reads a tool call. The error is for the agent.
    pub fn read(name: &str, arguments: Map<String, Value>, caps: &[Cap]) -> Result<Self, String> {
        let tool = caps::find(name, caps).unwrap_or_else(|| find(TOOLS, name))?;
        let mut arguments = arguments::read(tool, arguments)?;
        if arguments
            .remove("session")
            .is_some_and(|name| name.as_str().unwrap_or_default().chars().count() > LONGEST_NAME)
        {
            return Err(format!("A session's name has at most {LONGEST_NAME} characters."));
        }
        let timeout = arguments.remove("timeout_ms").and_then(|timeout| timeout.as_u64()).map(Duration::from_millis);
        if timeout.is_some_and(|timeout| timeout > LONGEST_TIMEOUT) {
            return Err("timeout_ms is at most 3600000, which is an hour.".into());
        }
        arguments.insert("do".into(), tool.verb().into());
        let job = match tool.verb() {
            "batch" => Ok(Job::Page(Box::new(Operation::Batch(read_steps(arguments.remove("steps"), caps)?)))),
            "flow" => Ok(Job::Flow(arguments)),
            "handover" => serde_json::from_value(arguments["reason"].take()).map(Job::Handover),
            "session" => serde_json::from_value(arguments.into()).map(Job::Session),
            _ => serde_json::from_value(arguments.into()).map(Job::Page),
        };
        // Clients that fill in every argument send 0 for "none".
        Ok(Self {
            timeout: timeout.filter(|timeout| !timeout.is_zero()),
            job: job.map_err(|error| format!("{name}: {error}"))?,
        })
    }

    pub fn default_timeout(&self) -> Duration {
        match &self.job {
            Job::Page(operation) => operation.default_timeout(),
            Job::Session(_) | Job::Flow(_) => Duration::from_secs(30),
            Job::Handover(_) => Handover::PATIENCE,
        }
    }
}

/// Every step is read before any runs, so that a slip in the last does not leave the first done.
fn read_steps(steps: Option<Value>, caps: &[Cap]) -> Result<Batch, String> {
    let steps: Vec<Map<String, Value>> = serde_json::from_value(steps.unwrap_or_default()).unwrap_or_default();
    if !(1..=MOST_STEPS).contains(&steps.len()) {
        return Err(format!("steps takes from 1 to {MOST_STEPS} objects."));
    }
    let read = |mut arguments: Map<String, Value>| {
        let kind = arguments.remove("do").and_then(|kind| Some(schema::verb(kind.as_str()?.trim()).to_lowercase()));
        let kind = kind.ok_or(r#"it needs do, as in "do": "click"."#)?;
        // Clients that fill in every argument send those of the other tools too.
        let takes = |name: &str| {
            let tool = TOOLS.iter().chain(EXTRAS).find(|tool| tool.verb() == kind);
            tool.is_some_and(|tool| tool.parameters.iter().any(|own| own.name == name))
        };
        arguments.retain(|name, value| {
            takes(name) || !(value.is_null() || *value == "" || *value == false || *value == Value::Array(Vec::new()))
        });
        let acknowledged = read_flag("confirm_action", &mut arguments)?;
        if ["batch", "session"].contains(&&*kind) || arguments.contains_key("session") {
            return Err("a batch works in one session, and holds no other batch.".to_owned());
        }
        match Request::read(&format!("browser_{kind}"), arguments, caps)? {
            Request { job: Job::Page(operation), timeout } => Ok(Step { operation: *operation, timeout, acknowledged }),
            _ => Err("it is not for a page.".to_owned()),
        }
    };
    let numbered = (1..)
        .zip(steps)
        .map(|(number, step)| read(step).map_err(|fault| format!("Nothing was done. In step {number}: {fault}")));
    Ok(Batch { steps: numbered.collect::<Result<_, _>>()? })
}
