//! One session on a WebDriver server, from its request to its end.

use std::{path::PathBuf, sync::Arc, time::Duration};

use async_trait::async_trait;
use parking_lot::Mutex;
use reqwest::Method;
use serde_json::{Value, json};
use tokio::{task::JoinSet, time::timeout};

use super::{
    capabilities::{self, merge},
    http::{Fault, Http},
};
use crate::{
    Description, Error, Launch, Monitor, Quirks, Result, Server,
    connection::Connection,
    host::RemoteEnd,
    process::{Process, Scratch},
    wire::text,
};

const STATUS_PATIENCE: Duration = Duration::from_secs(10);
const END_PATIENCE: Duration = Duration::from_secs(5);

/// A Grid ends a session that sends no commands, and only a command shows that its node has died.
const HEARTBEAT: Duration = Duration::from_secs(3);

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

pub(crate) struct DriverSession {
    pub(super) http: Http,
    /// `/session/<id>`.
    pub(super) path: String,
    pub(super) granted: Value,
    pub(super) grid: bool,
    /// Whether the node keeps this session's downloads for us. What it grants says only that it could.
    pub(super) keeps_downloads: bool,
    pub monitor: Monitor,
    /// What lasts as long as the session. `None` once it has ended.
    pub(super) held: Mutex<Option<Held>>,
    pub downloads: PathBuf,
}

pub(super) struct Held {
    scratch: Scratch,
    pub tasks: JoinSet<()>,
    /// A driver that we started, and its screen.
    pub processes: Vec<Process>,
}

impl DriverSession {
    /// Waits, in a Grid's queue if need be. `extra` goes over the capabilities that the launch asks for.
    pub(super) async fn create(server: &Server, launch: &Launch, extra: Value) -> Result<Arc<Self>> {
        let http = Http::new(server)?;
        let status = match timeout(STATUS_PATIENCE, http.send(Method::GET, "/status", Value::Null)).await {
            Ok(Ok(status)) => status,
            Ok(Err(Fault::Refused { .. })) => Value::Null,
            Ok(Err(fault)) => return Err(server.unusable(fault)),
            Err(_) => return Err(server.unusable("it does not answer")),
        };
        let mut wanted = capabilities::wanted(launch, &status);
        merge(&mut wanted, extra);
        let scratch = Scratch::create()?;
        // Once it is asked for, a session must be ended, even if nobody waits for it any more.
        let request = async move {
            let grid = status["nodes"].is_array();
            let ask = |wanted: &Value| {
                http.send(Method::POST, "/session", json!({ "capabilities": { "alwaysMatch": wanted } }))
            };
            let mut created = ask(&wanted).await;
            // A driver without BiDi fails to match the wish for it.
            if !grid && matches!(created, Err(Fault::Refused { .. })) && wanted["webSocketUrl"] == true {
                wanted.as_object_mut().map(|wanted| wanted.remove("webSocketUrl"));
                wanted["unhandledPromptBehavior"] = "ignore".into();
                created = ask(&wanted).await;
            }
            let mut created = match created {
                Ok(created) => created,
                Err(fault) => {
                    scratch.remove().await;
                    return Err(Error::NoSession { server: http.server.to_string(), reason: fault.to_string() });
                }
            };
            Ok(Arc::new(Self {
                path: format!("/session/{}", text(&created["sessionId"])),
                granted: created["capabilities"].take(),
                monitor: Monitor::default(),
                downloads: scratch.path().join("downloads"),
                held: Mutex::new(Some(Held { scratch, tasks: JoinSet::new(), processes: Vec::new() })),
                keeps_downloads: wanted["se:downloadsEnabled"] == true,
                http,
                grid,
            }))
        };
        let session = tokio::spawn(request).await.map_err(|_| Error::BrowserGone)??;
        let weak = Arc::downgrade(&session);
        session.spawn(async move {
            loop {
                tokio::time::sleep(HEARTBEAT).await;
                // This command leaves dialogs alone.
                let Some(beat) = weak.upgrade().map(|session| session.get("/window/handles")) else { return };
                let _ = beat.await;
            }
        });
        Ok(session)
    }

    /// Runs a task until the session ends.
    pub(super) fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.held.lock().as_mut().map(|held| held.tasks.spawn(task));
    }

    /// Ends these processes with the session. The first is its driver.
    pub(super) fn keep(&self, processes: impl IntoIterator<Item = Process>) {
        if let Some(held) = &mut *self.held.lock() {
            held.processes.extend(processes);
        }
    }

    /// Whether the browser sees the files that we see.
    pub fn shares_disk(&self) -> bool {
        !self.grid && self.http.server.is_local()
    }

    pub(super) fn get(&self, command: &str) -> impl Future<Output = Result<Value>> + use<> {
        self.send(Method::GET, command, Value::Null)
    }

    pub(super) fn post(&self, command: &str, parameters: Value) -> impl Future<Output = Result<Value>> + use<> {
        self.send(Method::POST, command, parameters)
    }

    /// Sends a command at once. Dropping the reply does not cut the request off, which some drivers do not survive.
    pub(super) fn send(
        &self,
        method: Method,
        command: &str,
        parameters: Value,
    ) -> impl Future<Output = Result<Value>> + use<> {
        let (http, path, monitor) = (self.http.clone(), format!("{}{command}", self.path), self.monitor.clone());
        let window = format!("{}/window", self.path);
        tracing::trace!(%method, command, "sent");
        let reply = tokio::spawn(async move {
            let reply = http.send(method, &path, parameters).await;
            tracing::trace!(path, fault = reply.as_ref().err().map(Fault::to_string), "answered");
            let reply = match reply {
                Err(Fault::Refused { ref code, ref message })
                    if code == "unknown error" && DYING.contains(&&**message) =>
                {
                    match http.send(Method::GET, &format!("{window}/handles"), Value::Null).await {
                        Ok(open) if open == json!([]) => Err(Fault::Transport("it has no window left".into())),
                        _ => http.send(Method::GET, &window, Value::Null).await.and(reply),
                    }
                }
                reply => reply,
            };
            reply.map_err(meaning).inspect_err(|error| {
                if matches!(error, Error::BrowserGone) {
                    monitor.update(|state| state.gone = true);
                }
            })
        });
        async { reply.await.unwrap_or(Err(Error::BrowserGone)) }
    }
}

impl Drop for DriverSession {
    fn drop(&mut self) {
        let Some(Held { scratch, processes, .. }) = self.held.get_mut().take() else { return };
        let (http, path) = (self.http.clone(), self.path.clone());
        let Ok(runtime) = tokio::runtime::Handle::try_current() else { return };
        runtime.spawn(async move {
            let _ = http.send(Method::DELETE, &path, Value::Null).await;
            drop(processes);
            scratch.remove().await;
        });
    }
}

fn meaning(fault: Fault) -> Error {
    let Fault::Refused { code, message } = &fault else { return Error::BrowserGone };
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

#[async_trait]
impl RemoteEnd for DriverSession {
    fn monitor(&self) -> Monitor {
        self.monitor.clone()
    }

    fn local_downloads(&self) -> Option<PathBuf> {
        self.shares_disk().then(|| self.downloads.clone())
    }

    async fn place(&self, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
        self.send_files(paths).await
    }

    fn tie(&self, connection: Connection) {
        let monitor = self.monitor.clone();
        self.spawn(async move {
            monitor.until(|state| state.gone.then_some(())).await;
            connection.close();
        });
    }

    fn describe(&self, protocol: &'static str, launch: &Launch, quirks: Quirks) -> Description {
        let name = text(&self.granted["browserName"]);
        let name = match name {
            "MiniBrowser" => "WebKitGTK",
            "internet explorer" => "Edge in IE mode",
            name => name,
        };
        let pid = [&self.granted["goog:processID"], &self.granted["moz:processID"]].into_iter().find_map(Value::as_u64);
        let kind = if self.grid { "the Grid" } else { "the WebDriver server" };
        let ours = self.held.lock().as_ref().and_then(|held| held.processes.first()?.id());
        Description {
            headless: launch.headless,
            attached: false,
            pid: ours.or(pid.and_then(|pid| pid.try_into().ok()).filter(|_| self.shares_disk())),
            server: ours.is_none().then(|| format!("{kind} at {}", self.http.server)),
            quirks,
            ..Description::attached(format!("{name}/{}", text(&self.granted["browserVersion"])), protocol)
        }
    }

    async fn end(&self) {
        let Some(Held { scratch, tasks, processes }) = self.held.lock().take() else { return };
        let _ = timeout(END_PATIENCE, self.send(Method::DELETE, "", Value::Null)).await;
        drop(tasks);
        for process in processes {
            process.stop().await;
        }
        scratch.remove().await;
    }
}
