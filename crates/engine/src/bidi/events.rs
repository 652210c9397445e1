//! Follows Firefox's browsing contexts, and writes what they do into the monitor.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Instant,
};

use base64::{Engine as _, prelude::BASE64_STANDARD};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::{network, values};
use crate::{
    Emulation, FrameId, Monitor, Size, TabId, UrlFilter,
    connection::{Connection, Listener},
    console,
    logins::Logins,
    monitor::{Chooser, ConsoleLine, Dialog, Download, RequestKind, Stage, State, Tab, Verdict},
    wire::text,
};

/// What the event task and the callers share. `routes` is locked before the monitor, never after.
pub(super) struct Contexts {
    pub connection: Connection,
    pub monitor: Monitor,
    pub routes: Mutex<Routes>,
    pub filter: Arc<dyn UrlFilter>,
    pub logins: Arc<Logins>,
    pub headless: bool,
}

#[derive(Default)]
pub(super) struct Routes {
    pub frames: HashMap<Arc<str>, Context>,
    pub tabs: HashMap<TabId, TabRoute>,
    pub viewport: Option<Size>,
    pub emulation: Emulation,
    /// The origins that may ask for the emulated location.
    pub located: HashSet<String>,
    /// The one that makes requests wait for the mocks.
    pub intercept: Option<Value>,
}

impl Routes {
    /// What a tab's viewport is set to.
    pub fn screen(&self) -> Value {
        let device = self.emulation.device;
        let size = device.map(|device| device.size).or(self.viewport);
        json!({ "viewport": size, "devicePixelRatio": device.map(|device| device.ratio) })
    }
}

pub(super) struct Context {
    pub frame: FrameId,
    parent: Option<Arc<str>>,
    /// The navigation that it started last.
    navigation: Value,
}

#[derive(Default)]
pub(super) struct TabRoute {
    /// The context that the open dialog belongs to.
    pub dialog: Value,
    /// The context and element of the open file chooser.
    pub chooser: Option<(Value, Value)>,
    pub requests: network::Routes,
    pub preloads_isolated: bool,
}

impl Contexts {
    pub fn created(&self, info: &Value) {
        let id = Arc::<str>::from(text(&info["context"]));
        let parent = info["parent"].as_str().map(Arc::<str>::from);
        let mut routes = self.routes.lock();
        let frame = match &parent {
            _ if routes.frames.contains_key(&id) => return,
            Some(parent) => routes
                .frames
                .get(parent)
                .map(|parent| FrameId { tab: parent.frame.tab.clone(), child: Some(id.clone()) }),
            None => Some(FrameId::top(&TabId(id.clone()))),
        };
        let Some(frame) = frame else { return };
        if frame.is_top() {
            routes.tabs.insert(frame.tab.clone(), TabRoute::default());
            let mut screen = routes.screen();
            if !screen["viewport"].is_null() {
                screen["context"] = (*id).into();
                drop(self.connection.send(None, "browsingContext.setViewport", screen));
            }
            let opener = info["originalOpener"]
                .as_str()
                .and_then(|id| routes.frames.get(id))
                .map(|opener| opener.frame.tab.clone());
            self.monitor.update(|state| state.add_tab(Tab::new(frame.tab.clone(), opener.clone()), opener.is_some()));
        }
        routes.frames.insert(id, Context { frame, parent, navigation: Value::Null });
    }

    fn context_event(&self, id: &str, method: &str, params: &Value) -> Option<()> {
        let mut routes = self.routes.lock();
        let Routes { frames, tabs, .. } = &mut *routes;
        let context = frames.get_mut(id)?;
        let frame = context.frame.clone();
        let route = tabs.get_mut(&frame.tab)?;
        let url = text(&params["url"]);
        let current = context.navigation == params["navigation"];
        match method {
            "browsingContext.contextDestroyed" => {
                frames.remove(id);
                forget_children(frames, id);
                if frame.is_top() {
                    tabs.remove(&frame.tab);
                    self.monitor.remove_tab(&frame.tab);
                }
                return self.monitor.update_tab(&frame.tab, |tab| tab.remove_frame(&frame));
            }
            "browsingContext.navigationStarted" => context.navigation = params["navigation"].clone(),
            "browsingContext.downloadWillBegin" | "browsingContext.downloadEnd" => {
                self.monitor.update(|state| download(state, params))
            }
            _ => {}
        }
        self.monitor.update(|state| {
            let tab = state.tab_mut(&frame.tab)?;
            match method {
                "browsingContext.navigationStarted" => {
                    tab.enter(frame, if url.starts_with("http") { Stage::Fetching } else { Stage::Asked }, url)
                }
                "browsingContext.navigationCommitted" if url.starts_with("about:tabcrashed") => crashed(tab),
                "browsingContext.navigationCommitted" => {
                    tab.crashed &= !frame.is_top();
                    tab.commit(frame.clone(), url);
                    // `event` sends it away. Until then, its own load must not end a wait.
                    state.must_leave(&frame, url, &*self.filter);
                }
                "browsingContext.load" if tab.stage(&frame) == Some(Stage::Loading) => drop(tab.loads.remove(&frame)),
                // Firefox's pages for an error have no load event.
                "browsingContext.domContentLoaded" if url.starts_with("about:") && url.contains("?e=") && current => {
                    tab.loads.remove(&frame);
                }
                "browsingContext.navigationFailed"
                | "browsingContext.navigationAborted"
                | "browsingContext.downloadWillBegin"
                    if current =>
                {
                    tab.loads.remove(&frame);
                }
                "browsingContext.fragmentNavigated" | "browsingContext.historyUpdated" => tab.move_within(&frame, url),
                "browsingContext.userPromptOpened" => {
                    route.dialog = id.into();
                    let [kind, message, default_text] =
                        ["type", "message", "defaultValue"].map(|field| text(&params[field]).to_owned());
                    tab.dialog = Some(Dialog { kind, message, default_text });
                }
                "browsingContext.userPromptClosed" => tab.dialog = None,
                "input.fileDialogOpened" => {
                    route.chooser = Some((id.into(), params["element"]["sharedId"].clone()));
                    tab.chooser = Some(Chooser { multiple: params["multiple"] == true, opened: Instant::now() });
                }
                "log.entryAdded" => drop(tab.console.push(console_line(params))),
                _ if method.starts_with("network.") => route.requests.event(tab, frame, method, params),
                _ => {}
            }
            Some(())
        })
    }

    /// Decides on a request that waits to leave.
    fn intercepted(&self, params: &Value) {
        let url = text(&params["request"]["url"]);
        let string = |text: &str| json!({ "type": "string", "value": text });
        let verdict = self.monitor.update(|state| state.judge(url, !params["navigation"].is_null(), &*self.filter));
        let (method, mut decision) = match verdict {
            Verdict::Pass => ("network.continueRequest", json!({})),
            Verdict::Stop => ("network.failRequest", json!({})),
            Verdict::Answer(canned) => {
                let origin = network::headers(&params["request"]).find(|(name, _)| name.eq_ignore_ascii_case("origin"));
                let headers = canned.headers(origin.unwrap_or_default().1);
                let headers: Vec<_> =
                    headers.iter().map(|(name, value)| json!({ "name": name, "value": string(value) })).collect();
                // Firefox 140 would send a string as Latin-1.
                let body = json!({ "type": "base64", "value": BASE64_STANDARD.encode(&canned.body) });
                let answer =
                    json!({ "statusCode": canned.status, "reasonPhrase": "Mock", "headers": headers, "body": body });
                ("network.provideResponse", answer)
            }
        };
        decision["request"] = params["request"]["request"].clone();
        let connection = self.connection.clone();
        self.logins
            .let_leave(text(&params["request"]["request"]), url, move || drop(connection.send(None, method, decision)));
    }
}

/// Only the outermost of the contexts that go is announced.
fn forget_children(frames: &mut HashMap<Arc<str>, Context>, parent: &str) {
    let children: Vec<_> = frames.extract_if(|_, context| context.parent.as_deref() == Some(parent)).collect();
    children.into_iter().for_each(|(child, _)| forget_children(frames, &child));
}

fn download(state: &mut State, params: &Value) {
    let id = format!("{} {}", params["navigation"], params["url"]);
    if params["status"].is_null() {
        return state.downloads.push(Download::new(id, text(&params["suggestedFilename"])));
    }
    state.end_download(&id, (params["status"] == "complete").then(|| text(&params["filepath"]).into()));
}

fn console_line(entry: &Value) -> ConsoleLine {
    let (level, message) = match (entry["args"].as_array(), text(&entry["method"])) {
        (Some(arguments), "warn") => ("warning", console::format(arguments.iter().map(values::show))),
        (Some(arguments), method) => (method, console::format(arguments.iter().map(values::show))),
        (None, _) => ("exception", text(&entry["text"]).to_owned()),
    };
    let frames = &entry["stackTrace"]["callFrames"];
    console::line(level, &message, &frames[0]).with_stack(console::frames(frames))
}

impl Listener for Contexts {
    fn event(&self, _: Option<&str>, method: &str, params: &Value) {
        match params["context"].as_str().or(params["source"]["context"].as_str()) {
            _ if method == "browsingContext.contextCreated" => self.created(params),
            Some(context) => drop(self.context_event(context, method, params)),
            None => {}
        }
        if method == "network.beforeRequestSent" && params["isBlocked"] == true {
            self.intercepted(params);
        }
        if method == "network.authRequired" && params["isBlocked"] == true {
            self.challenged(params);
        }
        let url = text(&params["url"]);
        if method == "browsingContext.navigationStarted" || method == "browsingContext.navigationCommitted" {
            self.share_location(url);
        }
        if method == "browsingContext.navigationCommitted"
            && self.monitor.update(|state| state.refuse_file(url, &*self.filter))
        {
            drop(self.connection.send(
                None,
                "browsingContext.navigate",
                json!({ "context": params["context"], "url": "about:blank" }),
            ));
        }
    }

    fn closed(&self) {
        self.monitor.update(|state| state.gone = true);
    }
}

/// A blank page may come before that which tells of the crash, and then the tab has lost its address.
pub(super) fn crashed(tab: &mut Tab) {
    let mut requests = tab.requests.iter().rev().map(|(_, request)| request);
    let page = requests.find(|request| request.kind == RequestKind::Document && request.frame.is_top());
    if let Some(page) = page.filter(|_| tab.url == "about:blank") {
        tab.url = page.url.clone();
    }
    tab.crashed = true;
}
