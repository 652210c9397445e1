//! Follows one context's tabs, out-of-process frames and script contexts.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::runtime::Handle;

use super::{
    extras::{self, viewport_override},
    input::Devices,
    loads::{self, frame_id},
    network,
    routes::{Guest, Routes, SessionRoute, TabRoute},
    sockets,
};
use crate::{
    Emulation, Error, FrameId, Launch, Monitor, TabId, UrlFilter, World,
    connection::{Connection, Reply, SessionId},
    logins::Logins,
    monitor::{Blocked, Chooser, Dialog, Download, Tab},
    wire::text,
};

pub(super) const ISOLATED_WORLD: &str = "webhelm";

const RULES_PATIENCE: Duration = Duration::from_secs(2);

/// What the event thread and the callers share. `routes` is locked before the monitor, never after.
pub(super) struct Targets {
    pub connection: Connection,
    /// `None` is the browser's own.
    pub context: Option<String>,
    pub monitor: Monitor,
    pub logins: Arc<Logins>,
    /// Events come on a thread of their own.
    pub runtime: Handle,
    pub routes: Mutex<Routes>,
    pub preload: &'static str,
    pub filter: Arc<dyn UrlFilter>,
    /// Where downloads go, if that is ours to say.
    pub downloads: Option<PathBuf>,
    /// Whether the browser has taken the rules for WebSockets. An older one knows none.
    pub stops_sockets: OnceLock<bool>,
}

/// New targets wait for us, so that no dialog, request or script of theirs goes unseen.
pub(super) fn auto_attach(kinds: &[&str]) -> Value {
    let filter: Vec<_> = kinds.iter().map(|kind| json!({ "type": kind })).collect();
    json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter })
}

/// The requests that must wait for us: files or `all`, and documents once they are answered.
pub(super) fn held_requests(all: bool) -> Value {
    let answers = json!({ "urlPattern": "http*", "resourceType": "Document", "requestStage": "Response" });
    json!({ "patterns": [{ "urlPattern": if all { "*" } else { "file:*" } }, answers], "handleAuthRequests": true })
}

impl Targets {
    pub fn new(connection: Connection, monitor: Monitor, launch: &Launch, downloads: Option<PathBuf>) -> Self {
        Self {
            connection,
            context: None,
            runtime: Handle::current(),
            logins: Logins::new(&launch.access.keyring, &launch.filter, &monitor),
            monitor,
            routes: Mutex::new(Routes {
                viewport: launch.viewport,
                guest: launch.route.attaches().then(Guest::default),
                ..Routes::default()
            }),
            preload: launch.preload,
            filter: launch.filter.clone(),
            downloads,
            stops_sockets: OnceLock::new(),
        }
    }

    /// Once there is a tab, finds out whether its WebSockets are filtered. Returns what to say if they are not.
    pub async fn check_socket_rules(&self) -> Option<String> {
        let session =
            self.routes.lock().tabs.values().next().filter(|_| self.filter.restricts_network())?.session.clone();
        let taken = self.connection.send(
            Some(&session),
            sockets::SET_RULES,
            sockets::rules(Some(&*self.filter), &Emulation::default()),
        );
        // A tab that is stuck never answers, and has the rules all the same.
        let taken = !matches!(tokio::time::timeout(RULES_PATIENCE, taken).await, Ok(Err(Error::Protocol { .. })));
        let remark = "This browser is too old to stop WebSockets to other origins than the allowed ones. Ask the user to update it.";
        (!self.stops_sockets.get_or_init(|| taken)).then(|| remark.to_owned())
    }

    /// The filter, if the browser holds WebSockets to it.
    pub fn socket_filter(&self) -> Option<&dyn UrlFilter> {
        (self.stops_sockets.get() == Some(&true)).then_some(&*self.filter)
    }

    pub fn event(&self, session: Option<&str>, method: &str, params: &Value) {
        match (method, session) {
            ("Target.attachedToTarget", _) => self.attached(session, params),
            ("Target.detachedFromTarget", _) => self.detached(text(&params["sessionId"])),
            ("Fetch.requestPaused", _) => self.paused(session.map(SessionId::from), params),
            ("Fetch.authRequired", _) => self.challenged(session.map(SessionId::from), params),
            (_, Some(session)) => self.session_event(session, method, params),
            (_, None) => self.browser_event(method, params),
        }
    }

    /// A frame's first request may come before the frame is announced.
    pub fn knows_frame(&self, id: &str) -> bool {
        let is_it = |frame: &FrameId| frame.child.as_deref() == Some(id);
        self.routes.lock().tabs.values().any(|route| route.frames.keys().any(is_it))
            || self.monitor.read(|state| state.tabs.iter().any(|tab| tab.loads.keys().any(is_it)))
    }

    /// Sends a command to the browser that is about this context alone.
    pub fn send_in_context(&self, method: &'static str, mut params: Value) -> Reply {
        self.context.iter().for_each(|id| params["browserContextId"] = id.as_str().into());
        self.connection.send(None, method, params)
    }

    /// Without a folder, downloads go where the person or the Grid has them go, and we only hear of them.
    pub fn watch_downloads(&self) -> Reply {
        let behavior = match &self.downloads {
            Some(folder) => {
                json!({ "behavior": "allowAndName", "downloadPath": folder.to_string_lossy(), "eventsEnabled": true })
            }
            None => json!({ "behavior": "default", "eventsEnabled": true }),
        };
        self.send_in_context("Browser.setDownloadBehavior", behavior)
    }

    fn attached(&self, parent: Option<&str>, params: &Value) {
        let session = SessionId::from(text(&params["sessionId"]));
        let info = &params["targetInfo"];
        let send = |method, params| drop(self.connection.send(Some(&session), method, params));
        let mut routes = self.routes.lock();
        let tab = match parent {
            Some(_) if info["type"] != "iframe" => None,
            Some(parent) => routes.sessions.get(parent).map(|parent| parent.tab.clone()),
            None => (!text(&info["url"]).starts_with("devtools:")).then(|| TabId(text(&info["targetId"]).into())),
        };
        let opener = info["openerId"].as_str().map(|id| TabId(id.into()));
        let popup = opener.as_ref().is_some_and(|opener| routes.tabs.contains_key(opener));
        let intercepting = routes.intercepting;
        if let Some(guest) = &mut routes.guest {
            if parent.is_none() && !tab.as_ref().is_some_and(|tab| guest.welcomes(tab, popup)) {
                if params["waitingForDebugger"] == true {
                    send("Runtime.runIfWaitingForDebugger", json!({}));
                }
                return drop(self.connection.send(None, "Target.detachFromTarget", json!({ "sessionId": *session })));
            }
            send("Fetch.enable", held_requests(self.holds_all(intercepting)));
        }
        let restricted = self.filter.restricts_network();
        let Some(tab) = tab else {
            if restricted {
                send("Network.enable", json!({ "maxTotalBufferSize": 0, "maxResourceBufferSize": 0 }));
                send(sockets::SET_RULES, sockets::rules(Some(&*self.filter), &Emulation::default()));
                send("Target.setAutoAttach", auto_attach(&["worker"]));
            }
            if restricted && routes.guest.is_none() {
                send("Runtime.evaluate", json!({ "expression": sockets::REMOVE_UNFILTERED }));
            }
            return send("Runtime.runIfWaitingForDebugger", json!({}));
        };
        routes
            .sessions
            .insert(session.clone(), SessionRoute { tab: tab.clone(), contexts: HashMap::new(), crashed: false });

        send("Page.enable", json!({}));
        send("Page.addScriptToEvaluateOnNewDocument", json!({ "source": self.preload, "runImmediately": true }));
        send("Runtime.enable", json!({}));
        send("Log.enable", json!({}));
        send("Network.enable", json!({ "maxTotalBufferSize": 32 << 20, "maxResourceBufferSize": 8 << 20 }));
        if restricted {
            send(sockets::SET_RULES, sockets::rules(Some(&*self.filter), &Emulation::default()));
        }
        if restricted && routes.guest.is_none() {
            let script = json!({ "source": sockets::REMOVE_UNFILTERED, "runImmediately": true });
            send("Page.addScriptToEvaluateOnNewDocument", script);
        }
        send("Page.setInterceptFileChooserDialog", json!({ "enabled": true }));
        send("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        // Workers wait too, even when the filter leaves them out, so we must hear of them to let them go.
        send("Target.setAutoAttach", auto_attach(&["iframe", "worker", "service_worker", "worklet"]));
        if routes.emulation != Emulation::default() {
            let commands =
                extras::emulating(&routes.emulation, routes.viewport, parent.is_none(), self.socket_filter());
            commands.into_iter().for_each(|(method, params)| send(method, params));
        } else if let (None, Some(size)) = (parent, routes.viewport) {
            send("Emulation.setDeviceMetricsOverride", viewport_override(size));
        }
        if intercepting {
            send("Network.setCacheDisabled", json!({ "cacheDisabled": true }));
        }
        send("Runtime.runIfWaitingForDebugger", json!({}));

        if parent.is_some() {
            if let Ok(route) = routes.tab(&tab) {
                route.frames.insert(frame_id(&tab, &info["targetId"]), session);
            }
            return;
        }
        let route = TabRoute {
            session,
            frames: HashMap::new(),
            chooser: None,
            requests: network::Routes::default(),
            devices: Devices::default(),
            preloads_isolated: false,
            trace_end: None,
        };
        routes.tabs.insert(tab.clone(), route);
        self.monitor.update(|state| {
            let url = text(&info["url"]);
            if state.tab(&tab).is_none() {
                state.add_tab(Tab { url: url.to_owned(), ..Tab::new(tab, opener) }, url != "about:blank");
            }
        });
    }

    fn detached(&self, id: &str) {
        let mut routes = self.routes.lock();
        let Some(SessionRoute { tab, .. }) = routes.sessions.remove(id) else { return };
        let Ok(route) = routes.tab(&tab) else { return };
        if *route.session != *id {
            route.frames.retain(|_, session| **session != *id);
            return self.connection.abandon(id, &Error::DocumentGone);
        }
        routes.tabs.remove(&tab);
        match routes.guest {
            // The tab may live on without us. If it does not, another event says so.
            Some(_) => drop(self.monitor.update_tab(&tab, |tab| (tab.dialog, tab.loads) = Default::default())),
            None => self.monitor.remove_tab(&tab),
        }
        for (child, _) in routes.sessions.extract_if(|_, session| session.tab == tab) {
            self.connection.abandon(&child, &Error::TabGone);
        }
        self.connection.abandon(id, &Error::TabGone);
    }

    fn browser_event(&self, method: &str, params: &Value) {
        let guid = text(&params["guid"]);
        match method {
            "Browser.downloadWillBegin" if self.routes.lock().has_frame(text(&params["frameId"])) => {
                let refused = self.monitor.update(|state| {
                    state.downloads.push(Download::new(guid.to_owned(), text(&params["suggestedFilename"])));
                    state.refuses_downloads_until > Some(Instant::now())
                });
                if refused {
                    drop(self.send_in_context("Browser.cancelDownload", json!({ "guid": guid })));
                }
            }
            "Browser.downloadProgress" if params["state"] != "inProgress" => {
                let path = self
                    .downloads
                    .as_ref()
                    .map_or_else(|| text(&params["filePath"]).into(), |folder| folder.join(guid));
                self.monitor.update(|state| state.end_download(guid, (params["state"] == "completed").then_some(path)));
            }
            "Target.targetCreated" | "Target.targetInfoChanged" => self.discovered(&params["targetInfo"]),
            "Target.targetDestroyed" => self.destroyed(&TabId(text(&params["targetId"]).into())),
            _ => {}
        }
    }

    fn session_event(&self, id: &str, method: &str, params: &Value) {
        let mut routes = self.routes.lock();
        let Routes { tabs, sessions, .. } = &mut *routes;
        let Some(session) = sessions.get_mut(id) else { return };
        let Some(route) = tabs.get_mut(&session.tab) else { return };
        let tab = session.tab.clone();
        let update = |change: &mut dyn FnMut(&mut Tab)| self.monitor.update_tab(&tab, change);
        match method {
            "Runtime.executionContextCreated" => {
                let context = &params["context"];
                let world = match (context["auxData"]["isDefault"].as_bool(), text(&context["name"])) {
                    (Some(true), _) => World::Page,
                    (_, ISOLATED_WORLD) => World::Isolated,
                    _ => return,
                };
                let frame = frame_id(&tab, &context["auxData"]["frameId"]);
                if !frame.is_top() {
                    route.frames.insert(frame.clone(), id.into());
                }
                session.contexts.insert((frame, world), text(&context["uniqueId"]).to_owned());
            }
            "Runtime.executionContextDestroyed" => {
                session.contexts.retain(|_, context| params["executionContextUniqueId"] != **context);
            }
            "Runtime.executionContextsCleared" => session.contexts.clear(),
            "Page.frameAttached" => drop(route.frames.insert(frame_id(&tab, &params["frameId"]), id.into())),
            // A frame that is swapped lives on in another process.
            "Page.frameDetached" if params["reason"] != "swap" => {
                let frame = frame_id(&tab, &params["frameId"]);
                route.frames.remove(&frame);
                update(&mut |tab| tab.remove_frame(&frame));
            }
            "Inspector.targetCrashed" | "Inspector.targetReloadedAfterCrash" => {
                session.crashed = method == "Inspector.targetCrashed";
                if *route.session == *id {
                    update(&mut |tab| tab.crashed = session.crashed);
                }
                if session.crashed {
                    session.contexts.clear();
                    if *route.session == *id {
                        update(&mut |tab| (tab.dialog, tab.loads) = Default::default());
                    }
                    self.connection.abandon(id, &Error::Crashed);
                }
            }
            "Page.javascriptDialogOpening" => drop(update(&mut |tab| {
                tab.dialog = Some(Dialog {
                    kind: text(&params["type"]).to_owned(),
                    message: text(&params["message"]).to_owned(),
                    default_text: text(&params["defaultPrompt"]).to_owned(),
                });
            })),
            "Page.javascriptDialogClosed" => drop(update(&mut |tab| tab.dialog = None)),
            "Page.fileChooserOpened" => {
                route.chooser = Some((id.into(), params["backendNodeId"].clone()));
                let chooser = Chooser { multiple: params["mode"] == "selectMultiple", opened: Instant::now() };
                update(&mut |tab| tab.chooser = Some(chooser));
            }
            "Page.windowOpen" => drop(update(&mut |tab| tab.opening = Some(Instant::now()))),
            "Network.webSocketCreated" if !self.filter.allows(text(&params["url"])) => {
                let url = text(&params["url"]).to_owned();
                self.monitor.update(|state| state.block(Blocked { url, stopped: self.socket_filter().is_some() }));
            }
            _ if method.starts_with("Page.") => {
                if method == "Page.frameNavigated" && frame_id(&tab, &params["frame"]["id"]).is_top() {
                    route.frames.clear();
                }
                update(&mut |tab| loads::event(tab, method, params));
            }
            _ if method.starts_with("Network.") => {
                update(&mut |tab| route.requests.event(tab, id, method, params));
            }
            "Tracing.tracingComplete" => drop(route.trace_end.take().map(|end| end.send(params.clone()))),
            _ => self.log(tab.clone(), id, method, params),
        }
    }
}
