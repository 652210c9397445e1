//! One session on a WebDriver server, from its request to its end.

use std::{path::PathBuf, sync::Arc, time::Duration};

use async_trait::async_trait;
use parking_lot::Mutex;
use reqwest::Method;
use serde_json::{Value, json};
use tokio::{task::JoinSet, time::timeout};

use super::{
    capabilities::{self, merge},
    commands::Commands,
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
pub(super) const HEARTBEAT: Duration = Duration::from_secs(3);

pub(crate) struct DriverSession {
    pub(super) commands: Commands,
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
        let ie = launch.is_ie();
        let http = if ie { Http::for_ie(server) } else { Http::new(server) }?;
        let status = match timeout(STATUS_PATIENCE, http.send_until_answered(Method::GET, "/status", Value::Null)).await
        {
            Ok(Ok(status)) => status,
            Ok(Err(Fault::Refused { .. })) => Value::Null,
            Ok(Err(fault)) => return Err(server.unusable(fault)),
            Err(_) => return Err(server.unusable("it does not answer")),
        };
        let mut wanted = capabilities::wanted(launch, &status)?;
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
            let (path, monitor) = (format!("/session/{}", text(&created["sessionId"])), Monitor::default());
            Ok(Arc::new(Self {
                commands: Commands { http, path, monitor: monitor.clone(), ie_turn: ie.then(Arc::default) },
                granted: created["capabilities"].take(),
                monitor,
                downloads: scratch.path().join("downloads"),
                held: Mutex::new(Some(Held { scratch, tasks: JoinSet::new(), processes: Vec::new() })),
                keeps_downloads: wanted["se:downloadsEnabled"] == true,
                grid,
            }))
        };
        let session = tokio::spawn(request).await.map_err(|_| Error::BrowserGone)??;
        Ok(session)
    }

    /// For a session whose engine sends no commands of its own.
    pub(super) fn keep_alive(&self) {
        let commands = self.commands.clone();
        self.spawn(async move {
            loop {
                tokio::time::sleep(HEARTBEAT).await;
                // This command leaves dialogs alone.
                let _ = commands.get("/window/handles").await;
            }
        });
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
        !self.grid && self.commands.http.server.is_local()
    }
}

impl Drop for DriverSession {
    fn drop(&mut self) {
        let Some(Held { scratch, processes, .. }) = self.held.get_mut().take() else { return };
        let quit = self.commands.clone();
        let Ok(runtime) = tokio::runtime::Handle::try_current() else { return };
        runtime.spawn(async move {
            let _ = quit.send(Method::DELETE, "", Value::Null).await;
            drop(processes);
            scratch.remove().await;
        });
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
            server: ours.is_none().then(|| format!("{kind} at {}", self.commands.http.server)),
            quirks,
            ..Description::attached(format!("{name}/{}", text(&self.granted["browserVersion"])), protocol)
        }
    }

    async fn end(&self) {
        let Some(Held { scratch, tasks, processes }) = self.held.lock().take() else { return };
        let quit = |commands: Commands| timeout(END_PATIENCE, commands.send(Method::DELETE, "", Value::Null));
        // A command that never ends must not keep the browser open on another machine.
        if quit(self.commands.clone()).await.is_err() && self.commands.ie_turn.is_some() && processes.is_empty() {
            let _ = quit(Commands { ie_turn: None, ..self.commands.clone() }).await;
        }
        drop(tasks);
        for process in processes {
            process.stop().await;
        }
        scratch.remove().await;
    }
}
