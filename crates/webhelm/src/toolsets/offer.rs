//! A toolset as this server offers it: with what the policy takes away, and what it adds to every call and result.

use std::{path::PathBuf, sync::Arc, time::Instant};

use serde_json::{Map, Value, json};
use webhelm_page::{
    Policy, Reply,
    policy::{Consent, Feature, Purpose},
};

use super::{Context, Progress, ie, json::object, selenium, simscale};
use crate::{
    config::{Settings, Toolset},
    flows::Runs,
    sessions::{Client, LONGEST_NAME, Sessions},
    tools::{self, Cap, Effect, Tool},
};

const CONFIRM: &str = "confirm_action";

/// Tools that are not read-only, yet give a page no input and lead to no other.
const HARMLESS: [&str; 14] = [
    "handover",
    "emulate",
    "mock",
    "session",
    "hover",
    "scroll",
    "resize",
    "close",
    "kill_orphans",
    "edge_start",
    "edge_close",
    "select_page",
    "start_browser",
    "close_session",
];

pub struct Offer {
    pub sessions: Arc<Sessions>,
    pub runs: Runs,
    pub settings: Settings,
}

/// A call of a tool. It is made again for as long as a person approves what it asks.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolCall {
    pub tool: String,
    pub arguments: Map<String, Value>,
    pub client: Client,
    /// That client's first MCP root.
    pub client_root: Option<PathBuf>,
}

/// Puts a call into the audit log when it ends, even by being cancelled.
struct Entry<'a> {
    policy: &'a Policy,
    consent: &'a Consent,
    started: Instant,
    outcome: &'static str,
}

impl Drop for Entry<'_> {
    fn drop(&mut self) {
        let details = json!({ "outcome": self.outcome, "ms": self.started.elapsed().as_millis() as u64 });
        if let Err(error) = self.policy.audit("call", self.consent, details) {
            tracing::error!("{error}");
        }
    }
}

impl Offer {
    fn toolset(&self) -> Toolset {
        self.settings.toolset()
    }

    pub fn all_tools(&self) -> impl Iterator<Item = &'static Tool> {
        let extras = tools::EXTRAS.iter().filter(|tool| self.settings.caps.contains(&Cap::of(tool)));
        super::tools(self.toolset()).iter().chain(extras)
    }

    pub fn id_argument(&self) -> Option<String> {
        self.sessions.policy().pin().map(|name| format!("expected_{name}_id"))
    }

    /// Each tool that the policy leaves, with its schema.
    pub fn tools(&self) -> impl Iterator<Item = (&'static Tool, Map<String, Value>)> {
        let policy = self.sessions.policy();
        let left = |tool: &&Tool| match tool.verb() {
            "evaluate" | "js" | "run_javascript" => policy.require(Feature::Evaluate).is_ok(),
            "html" => policy.require(Feature::Html).is_ok(),
            "storage" => policy.require(Feature::Storage).is_ok(),
            _ => true,
        };
        self.all_tools().filter(left).map(|tool| {
            let mut schema = tool.schema();
            if !matches!(tool.effect, Effect::Reads | Effect::Saves) && !HARMLESS.contains(&tool.verb()) {
                if let Some(name) = self.id_argument() {
                    schema["properties"][name] = json!({ "type": "string" });
                }
                if !policy.confirmed_kinds().is_empty() {
                    schema["properties"][CONFIRM] = json!({ "type": "boolean" });
                }
            }
            (tool, schema)
        })
    }

    pub fn instructions(&self) -> String {
        let policy = self.sessions.policy();
        let mut lines = vec![super::instructions(self.toolset(), self.sessions.launch().ie.interaction)];
        if !policy.origins().is_empty() {
            let origins: Vec<_> = policy.origins().iter().map(ToString::to_string).collect();
            lines.push(format!("Only these origins are allowed: {}.", webhelm_page::text::list(&origins, 20, ", ")));
        }
        let kinds = policy.confirmed_kinds().join(", ");
        if !kinds.is_empty() {
            lines.push(format!(
                "These kinds of action need {CONFIRM}: true, or a person's approval: {kinds}. Give it only for what \
                 the user has asked for."
            ));
        }
        if self.toolset() != Toolset::Simscale {
            lines.extend(self.id_argument().map(|argument| {
                format!(
                    "Give {argument} on every call that navigates or changes a page. Each result names the current id."
                )
            }));
            lines.extend(
                policy.require(Feature::Selectors).is_err().then(|| "CSS and XPath targets are off.".to_owned()),
            );
            lines.extend(
                policy.guards_passwords().then(|| "You cannot read passwords, or enter any of your own.".to_owned()),
            );
        }
        if !policy.secrets().is_empty() {
            let secrets = policy.secrets().listed();
            lines.push(format!("To enter one of the user's secrets, give its name as the field's value: {secrets}."));
        }
        lines.join("\n")
    }

    /// The text of a resource, if the toolset has one at this address.
    pub fn resource(&self, uri: &str, client: &Client) -> Option<String> {
        (self.toolset() == Toolset::Selenium).then(|| selenium::status(uri, &self.sessions, &client.session("")))?
    }

    /// Who calls what, as the audit log names them.
    pub fn caller(&self, tool_call: &ToolCall) -> Consent {
        let session = match tool_call.arguments.get("session").filter(|_| self.toolset() == Toolset::Browser) {
            Some(Value::String(name)) => name.chars().take(LONGEST_NAME).collect(),
            Some(name @ (Value::Number(_) | Value::Bool(_))) => name.to_string(),
            _ => String::new(),
        };
        let tool = self.all_tools().find(|tool| tool.name == tool_call.tool).map_or("unknown", |tool| tool.name);
        Consent { tool: tool.to_owned(), session: tool_call.client.session(&session), ..Consent::default() }
    }

    /// Takes the policy's own arguments out of the tool's.
    fn read_consent(&self, consent: &mut Consent, arguments: &mut Map<String, Value>) -> Result<(), String> {
        consent.acknowledged = tools::read_flag(CONFIRM, arguments)?;
        if let Some((kind, argument)) = simscale::purpose(&consent.tool) {
            consent.purpose = Some(Purpose { kind, argument, acknowledged: tools::read_flag(argument, arguments)? });
        }
        if let Some(name) = self.id_argument() {
            consent.expected_id = tools::read_id(&name, arguments)?;
        }
        Ok(())
    }

    /// Makes the call once. With the reply comes the question for a person, if it stopped at one. `can_ask` is
    /// whether a person sees a handover in the console or the client.
    pub async fn attempt(
        &self,
        tool_call: &ToolCall,
        approved: &[String],
        can_ask: bool,
        progress: &Progress,
    ) -> (Reply, Option<String>) {
        let (mut consent, mut arguments) =
            (Consent { approved: approved.to_vec(), ..self.caller(tool_call) }, tool_call.arguments.clone());
        let read = self.read_consent(&mut consent, &mut arguments);
        let (consent, sessions) = (&Arc::new(consent), &self.sessions);
        let mut entry = Entry { policy: sessions.policy(), consent, started: Instant::now(), outcome: "cancelled" };
        let (client, client_root) = (&tool_call.client, tool_call.client_root.as_deref());
        let context = Context {
            sessions,
            runs: &self.runs,
            settings: &self.settings,
            progress,
            client,
            client_root,
            consent,
            can_ask,
        };
        let reply = match read {
            Ok(()) => super::call(self.toolset(), &tool_call.tool, arguments, context).await,
            Err(fault) => Reply::failure(fault),
        };
        entry.outcome = if reply.failed { "failed" } else { "done" };
        (reply, consent.question.lock().take())
    }

    /// The last step for every reply: it names the current identity, and has no secret.
    pub fn present(&self, tool_call: &ToolCall, mut reply: Reply) -> Reply {
        let (policy, identity) = (self.sessions.policy(), self.sessions.identity(&self.caller(tool_call).session));
        // Not every error has passed through a browser, which masks its own.
        reply.text = policy.secrets().mask(&reply.text).into_owned();
        match self.toolset() {
            Toolset::Simscale => return object(simscale::ids(&identity), reply),
            Toolset::Firefox if identity.is_empty() => return object(json!({}), reply),
            Toolset::Firefox => return object(json!({ "identity": identity.to_json() }), reply),
            Toolset::Ie if reply.failed => ie::failure(&tool_call.tool, &mut reply),
            Toolset::Selenium if reply.failed => selenium::failure(&tool_call.tool, &mut reply),
            _ => {}
        }
        reply.complete_structured();
        if !identity.is_empty() {
            reply.text = format!("{}\nCurrent {identity}.", reply.text).trim_start().to_owned();
            reply.structured.iter_mut().for_each(|structured| structured["identity"] = identity.to_json());
        }
        reply
    }
}
