//! Sends a session's commands, and reads what their failures mean.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use reqwest::Method;
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::http::{Fault, Http};
use crate::{Error, Monitor, Result};

/// How servers say that a session, or the browser or node behind it, is no more.
const LOST: &[&str] = &[
    "invalid session id",
    "session deleted",
    "Unable to find session",
    "Unable to execute request",
    "not reachable",
    "tab crashed",
    "without establishing a connection",
    "Failed to decode response from marionette",
    "ConnectException",
];

/// All that WebKit says to a command whose page dies under it. Only its windows show whether that was the cause.
const DYING: &[&str] = &["", "Could not parse script result"];

/// The POST commands that send no input, and leave the same state if they arrive twice.
const REPEATABLE: &[&str] = &["/window", "/frame", "/window/rect", "/timeouts", "/print"];

/// How long IE's driver gets to find its only window again. It loses it as a session starts, and between two zones.
pub(super) const REATTACH_PATIENCE: Duration = Duration::from_secs(5);
pub(super) const REATTACH_PAUSE: Duration = Duration::from_millis(200);

#[derive(Clone)]
pub(super) struct Commands {
    pub http: Http,
    /// `/session/<id>`.
    pub path: String,
    pub monitor: Monitor,
    /// IE's driver has no queue: a command that finds another running sleeps in steps of 500 ms. So they wait here.
    pub ie_turn: Option<Arc<Mutex<()>>>,
}

impl Commands {
    pub fn get(&self, command: &str) -> impl Future<Output = Result<Value>> + use<> {
        self.send(Method::GET, command, Value::Null)
    }

    pub fn post(&self, command: &str, parameters: Value) -> impl Future<Output = Result<Value>> + use<> {
        self.send(Method::POST, command, parameters)
    }

    /// Sends a command as soon as it may. Dropping the reply does not cut the request off, which some drivers do not
    /// survive.
    pub fn send(
        &self,
        method: Method,
        command: &str,
        parameters: Value,
    ) -> impl Future<Output = Result<Value>> + use<> {
        tracing::trace!(%method, command, "sent");
        let (commands, command) = (self.clone(), command.to_owned());
        let reply = tokio::spawn(async move {
            let _turn = match &commands.ie_turn {
                Some(turn) => Some(turn.lock().await),
                None => None,
            };
            let reply = commands.exchange(method, &command, parameters).await;
            tracing::trace!(command, fault = reply.as_ref().err().map(Fault::to_string), "answered");
            reply.map_err(meaning).inspect_err(|error| {
                if matches!(error, Error::BrowserGone) {
                    commands.monitor.update(|state| state.gone = true);
                }
            })
        });
        async { reply.await.unwrap_or(Err(Error::BrowserGone)) }
    }

    async fn exchange(&self, method: Method, command: &str, parameters: Value) -> Result<Value, Fault> {
        let (path, began) = (format!("{}{command}", self.path), Instant::now());
        let repeatable = method == Method::GET || (method == Method::POST && REPEATABLE.contains(&command));
        let read = async |command| {
            self.http.send_until_answered(Method::GET, &format!("{}{command}", self.path), Value::Null).await
        };
        loop {
            let reply = match repeatable {
                true => self.http.send_until_answered(method.clone(), &path, parameters.clone()).await,
                false => self.http.send(method.clone(), &path, parameters.clone()).await,
            };
            return match &reply {
                // The command has not run.
                Err(Fault::Refused { code, .. })
                    if code == "no such window" && self.may_reattach() && began.elapsed() < REATTACH_PATIENCE =>
                {
                    tokio::time::sleep(REATTACH_PAUSE).await;
                    continue;
                }
                Err(Fault::Refused { code, message }) if code == "unknown error" && DYING.contains(&&**message) => {
                    match read("/window/handles").await {
                        Ok(open) if open == json!([]) => Err(Fault::Transport("it has no window left".into())),
                        _ => read("/window").await.and(reply),
                    }
                }
                // The server may have died of it.
                Err(Fault::Lost(_)) if !repeatable => read("/window/handles").await.and(reply),
                _ => reply,
            };
        }
    }

    /// With several windows, the same words mean that one has closed.
    fn may_reattach(&self) -> bool {
        self.ie_turn.is_some() && self.monitor.read(|state| state.tabs.len() <= 1)
    }
}

fn meaning(fault: Fault) -> Error {
    let (code, message) = match &fault {
        Fault::Refused { code, message } => (code, message),
        Fault::Lost(reason) => return Error::AnswerLost(reason.clone()),
        Fault::Transport(_) => return Error::BrowserGone,
    };
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase) || code == phrase);
    match &**code {
        "unexpected alert open" => Error::Dialog,
        "no such window" => Error::TabGone,
        "no such frame" | "stale element reference" | "no such element" => Error::DocumentGone,
        _ if says(&[
            "was unloaded",
            "document unloaded",
            "aborted by navigation",
            "no such execution context",
            "frame detached",
        ]) =>
        {
            Error::DocumentGone
        }
        "javascript error" => Error::Script(message.clone()),
        _ if says(LOST) => Error::BrowserGone,
        _ => Error::Protocol { method: "a command", message: fault.to_string() },
    }
}
