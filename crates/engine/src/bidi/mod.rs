//! Firefox, over WebDriver BiDi.

mod access;
mod backfill;
mod confine;
mod events;
mod extras;
mod launch;
mod network;
mod parent;
mod profile;
mod values;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use async_trait::async_trait;
use futures::future::{join_all, try_join_all};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;

pub(crate) use self::profile::preferences;
use self::{
    backfill::{Choosers, send_missing_events},
    confine::{ScopeFile, confine},
    events::{Contexts, Routes},
    parent::Parent,
};
use crate::{
    Bodies, Clip, Description, Engine, Error, FileInput, FrameId, Input, Launch, Login, Monitor, Navigation, Quirks,
    Remedy, Result, Script, Size, TabId, World, actions,
    connection::{Connection, Duplex, Reply},
    firefox,
    host::{Host, RemoteEnd},
    logins::Logins,
    monitor::Stage,
    picture, polyfills,
    process::await_launch,
    sign_in,
    wire::text,
};

fn quirks() -> Quirks {
    Quirks {
        input_per_frame: true,
        no_html5_drag: true,
        no_change_after_insert: true,
        stuck: Remedy::ReplaceTab,
        ..Quirks::default()
    }
}

const SANDBOX: &str = "webhelm";

/// How long a tab gets to tell its title.
const TITLE_PATIENCE: Duration = Duration::from_millis(500);

/// How long a tab gets to take a new size. A stuck one never does.
const RESIZE_PATIENCE: Duration = Duration::from_secs(2);

/// How long the permissions that we gave get to be withdrawn, before the browser ends.
const WITHDRAW_PATIENCE: Duration = Duration::from_millis(500);

/// The largest body that Firefox keeps for us.
const BODY_BYTES: u32 = 8 << 20;

pub struct Bidi {
    contexts: Arc<Contexts>,
    description: Description,
    host: Host,
    /// `None` where a driver has started the browser.
    scope_file: Option<ScopeFile>,
    /// Only where BiDi tells of none.
    choosers: Option<Choosers>,
}

fn context(frame: &FrameId) -> &str {
    frame.child.as_ref().unwrap_or(&frame.tab.0)
}

impl Bidi {
    pub(crate) async fn launch(executable: &Path, launch: &Launch) -> Result<Self> {
        access::require_supported(&launch.access)?;
        let (mut process, mended) = launch::start(executable, launch).await?;
        let ready = async {
            let contexts = listen(launch::connect(&mut process).await?, Monitor::default(), launch);
            let (connection, downloads) = (&contexts.connection, process.downloads());
            let version = new_session(connection, launch).await?;
            let whole = firefox::has_whole_bidi(&version);
            let parent = Parent::enter(connection, whole).await?;
            if !whole {
                send_missing_events(&parent, Some(&downloads)).await?;
            }
            access::trust(&parent, &launch.access).await?;
            access::split_domains(&parent).await?;
            let scope_file = confine(&parent, &*launch.filter, process.scratch()).await?;
            parent.leave().await?;
            launch::replace_first_tab(connection).await?;
            set_up(&contexts, launch, Some(downloads), whole).await?;
            Ok((format!("Firefox/{version}"), contexts, Some(scope_file), (!whole).then(Choosers::default)))
        };
        match await_launch(ready).await {
            Ok((product, contexts, scope_file, choosers)) => {
                let description = Description {
                    quirks: quirks(),
                    takes_logins: true,
                    remarks: Vec::from_iter(mended),
                    ..launch.describe(product, "bidi", &process)
                };
                Ok(Self { contexts, description, host: Host::us(process), scope_file, choosers })
            }
            Err(error @ Error::OldFirefox { .. }) => {
                process.stop().await;
                Err(error)
            }
            Err(error) => Err(process.explain_failure(error).await),
        }
    }

    /// Takes over the browser that a WebDriver session has started.
    pub(crate) async fn drive(
        socket: WebSocketStream<impl Duplex>,
        session: Arc<dyn RemoteEnd>,
        version: &str,
        launch: &Launch,
    ) -> Result<Self> {
        let contexts = listen(socket, session.monitor(), launch);
        session.tie(contexts.connection.clone());
        let (downloads, whole) = (session.local_downloads(), firefox::has_whole_bidi(version));
        let ready = async {
            if !whole {
                let parent = Parent::enter(&contexts.connection, whole).await?;
                send_missing_events(&parent, downloads.as_deref()).await?;
                parent.leave().await?;
            }
            set_up(&contexts, launch, downloads, whole).await
        };
        await_launch(ready).await.inspect_err(|_| contexts.connection.close())?;
        Ok(Self {
            contexts,
            description: Description { takes_logins: true, ..session.describe("bidi", launch, quirks()) },
            host: Host::Driver(session),
            scope_file: None,
            choosers: (!whole).then(Choosers::default),
        })
    }

    fn has_whole_bidi(&self) -> bool {
        self.choosers.is_none()
    }

    fn send(&self, method: &'static str, params: Value) -> Reply {
        self.contexts.connection.send(None, method, params)
    }

    /// Sends a command that needs a frame's page.
    async fn send_to_page(&self, frame: &FrameId, method: &'static str, params: Value) -> Result<Value> {
        let command = async {
            match self.send(method, params).await {
                Err(Error::Protocol { message, .. }) if message.contains("parent process") => {
                    Err(self.why_closed(&frame.tab).await)
                }
                outcome => outcome,
            }
        };
        self.monitor().in_page(&frame.tab, self.monitor().while_there(&frame.tab, command)).await
    }

    /// The tab shows one of the browser's own pages. That which tells of a crash starts blank, and may send no event.
    async fn why_closed(&self, tab: &TabId) -> Error {
        let tree = self.send("browsingContext.getTree", json!({ "root": *tab.0, "maxDepth": 0 })).await;
        let url = tree.as_ref().map_or("", |tree| text(&tree["contexts"][0]["url"]));
        if url.starts_with("about:") && url != "about:blank" && !url.starts_with("about:tabcrashed") {
            return Error::BrowserPage;
        }
        self.monitor().update_tab(tab, events::crashed);
        Error::Crashed
    }

    /// Calls a function, and returns the remote value that it gives.
    async fn run(&self, frame: &FrameId, script: Script<'_>) -> Result<Value> {
        let mut target = json!({ "context": context(frame) });
        if script.world == World::Isolated {
            target["sandbox"] = SANDBOX.into();
        }
        let params = json!({
            "functionDeclaration": script.function, "arguments": [values::local(script.argument)], "target": target,
            "awaitPromise": true, "serializationOptions": { "maxDomDepth": 0 },
        });
        let mut reply = self.send_to_page(frame, "script.callFunction", params).await?;
        match reply["exceptionDetails"]["text"].as_str() {
            Some(exception) => Err(Error::Script(exception.to_owned())),
            None => Ok(reply["result"].take()),
        }
    }
}

/// Dialogs stay open for the agent. A file chooser is announced, and kept off the screen: that is the default here,
/// because Firefox 140 refuses the name `file`.
pub(crate) fn prompt_behavior() -> Value {
    json!({ "alert": "ignore", "confirm": "ignore", "prompt": "ignore", "beforeUnload": "ignore", "default": "dismiss" })
}

/// Returns Firefox's version.
async fn new_session(connection: &Connection, launch: &Launch) -> Result<String> {
    let ask = async |wanted: Value| {
        let session =
            connection.send(None, "session.new", json!({ "capabilities": { "alwaysMatch": wanted } })).await?;
        let version = text(&session["capabilities"]["browserVersion"]).to_owned();
        firefox::require_supported(&version).map(|()| version)
    };
    let insecure = launch.access.ignores_errors;
    match ask(json!({ "unhandledPromptBehavior": prompt_behavior(), "acceptInsecureCerts": insecure })).await {
        // One that is too old refuses that, and tells its version only with a session.
        Err(refusal @ Error::Protocol { .. }) => ask(json!({})).await.and(Err(refusal)),
        outcome => outcome,
    }
}

fn listen(socket: WebSocketStream<impl Duplex>, monitor: Monitor, launch: &Launch) -> Arc<Contexts> {
    Connection::over_socket(socket, |connection| {
        let routes = Mutex::new(Routes { viewport: launch.viewport, ..Routes::default() });
        let (logins, headless) = (Logins::new(&launch.access.keyring, &launch.filter, &monitor), launch.headless);
        Arc::new(Contexts { connection, monitor, routes, filter: launch.filter.clone(), logins, headless })
    })
}

/// Turns on what we need of a session. Without a folder, downloads go where the Grid has them go.
async fn set_up(contexts: &Contexts, launch: &Launch, downloads: Option<PathBuf>, whole_bidi: bool) -> Result<()> {
    let send = |method, params| contexts.connection.send(None, method, params);
    let modules = ["browsingContext", "network", "log"].into_iter().chain(whole_bidi.then_some("input"));
    let mut commands = vec![
        send("session.subscribe", json!({ "events": modules.collect::<Value>() })),
        send("script.addPreloadScript", json!({ "functionDeclaration": format!("() => {{\n{}\n}}", launch.preload) })),
    ];
    downloads.iter().for_each(|folder| drop(std::fs::create_dir_all(folder)));
    if whole_bidi {
        let kept = json!({ "dataTypes": ["request", "response"], "maxEncodedDataSize": BODY_BYTES });
        commands.push(send("network.addDataCollector", kept));
        commands.extend(downloads.map(|folder| {
            let behavior = json!({ "type": "allowed", "destinationFolder": folder.to_string_lossy() });
            send("browser.setDownloadBehavior", json!({ "downloadBehavior": behavior }))
        }));
    }
    if launch.filter.restricts_network() || contexts.logins.are_any() {
        commands.push(send("network.addIntercept", json!({ "phases": ["beforeRequestSent"] })));
    }
    commands.push(send("network.addIntercept", json!({ "phases": ["authRequired"] })));
    try_join_all(commands).await?;
    let tree = send("browsingContext.getTree", json!({ "maxDepth": 0 })).await?;
    tree["contexts"].as_array().into_iter().flatten().for_each(|info| contexts.created(info));
    Ok(())
}

#[async_trait]
impl Engine for Bidi {
    fn description(&self) -> &Description {
        &self.description
    }

    fn monitor(&self) -> &Monitor {
        &self.contexts.monitor
    }

    async fn refresh(&self, tab: &TabId, _: Option<Instant>) -> Result<()> {
        let is_there = self.monitor().read(|state| state.tab(tab).is_some_and(|tab| tab.fetching().is_none()));
        if let Some(choosers) = self.choosers.as_ref().filter(|_| is_there) {
            choosers.look(self).await;
        }
        Ok(())
    }

    async fn read_titles(&self) -> Result<()> {
        let script = Script {
            world: World::Isolated,
            function: "function () { return document.title; }",
            argument: &Value::Null,
        };
        let read = |tab: TabId| async move {
            if let Ok(Ok(Some(title))) = timeout(TITLE_PATIENCE, self.call(&FrameId::top(&tab), script)).await {
                self.monitor().update_tab(&tab, |tab| tab.title = title);
            }
        };
        let tabs = self.monitor().tab_ids();
        join_all(tabs.into_iter().map(read)).await;
        Ok(())
    }

    async fn open_tab(&self) -> Result<TabId> {
        // To bring it to the front, Firefox would wait for the present tab, which may be stuck.
        let created = self.send("browsingContext.create", json!({ "type": "tab", "background": true })).await?;
        let tab = TabId(text(&created["context"]).into());
        self.monitor().await_tab(&tab, true).await;
        Ok(tab)
    }

    async fn select_tab(&self, tab: &TabId) -> Result<()> {
        match self.send_to_page(&FrameId::top(tab), "browsingContext.activate", json!({ "context": *tab.0 })).await {
            Err(Error::Dialog) => Ok(()),
            outcome => outcome.map(drop),
        }
    }

    async fn close_tab(&self, tab: &TabId) -> Result<()> {
        self.send("browsingContext.close", json!({ "context": *tab.0 })).await?;
        self.monitor().await_tab(tab, false).await;
        Ok(())
    }

    async fn navigate(&self, tab: &TabId, navigation: &Navigation) -> Result<()> {
        let (method, mut params, direction) = match navigation {
            Navigation::To(url) => ("browsingContext.navigate", json!({ "url": url, "wait": "none" }), ""),
            Navigation::Reload => ("browsingContext.reload", json!({ "wait": "none" }), ""),
            Navigation::Back => ("browsingContext.traverseHistory", json!({ "delta": -1 }), "back"),
            Navigation::Forward => ("browsingContext.traverseHistory", json!({ "delta": 1 }), "forward"),
        };
        params["context"] = (*tab.0).into();
        // The file root follows the client.
        if let Some(scope_file) = self.scope_file.as_ref().filter(|_| !text(&params["url"]).starts_with("http")) {
            scope_file.write(&*self.contexts.filter)?;
        }
        let command = async {
            match self.send(method, params).await {
                Err(Error::Protocol { message, .. }) if message.starts_with("no such history entry") => {
                    Err(Error::NoHistory(direction))
                }
                // The request's own failure says more.
                Err(Error::Protocol { message, .. }) if message.contains("NS_") => Ok(()),
                outcome => outcome.map(drop),
            }
        };
        self.monitor().navigating(tab, command).await
    }

    async fn lend_login(&self, url: &str, login: Login) -> Result<bool> {
        self.contexts.logins.lend(url, login);
        Ok(true)
    }

    async fn frames(&self, tab: &TabId) -> Result<Vec<FrameId>> {
        let routes = self.contexts.routes.lock();
        let frames: Vec<_> =
            routes.frames.values().map(|context| context.frame.clone()).filter(|frame| frame.tab == *tab).collect();
        if frames.is_empty() { Err(Error::TabGone) } else { Ok(frames) }
    }

    async fn content_frame(&self, parent: &FrameId, element: Script<'_>) -> Result<FrameId> {
        let function = format!("function (argument) {{ return ({})(argument)?.contentWindow; }}", element.function);
        let window = self.run(parent, Script { function: &function, ..element }).await?;
        let child = window["value"]["context"].as_str().ok_or(Error::DocumentGone)?;
        Ok(FrameId { tab: parent.tab.clone(), child: Some(child.into()) })
    }

    async fn call(&self, frame: &FrameId, script: Script<'_>) -> Result<Option<String>> {
        let mut result = self.run(frame, script).await?;
        Ok(if let Value::String(string) = result["value"].take() { Some(string) } else { None })
    }

    fn preload_isolated(&self, tab: &TabId, source: &str) {
        let mut routes = self.contexts.routes.lock();
        if routes.tabs.get_mut(tab).is_some_and(|route| !std::mem::replace(&mut route.preloads_isolated, true)) {
            let script = json!({ "functionDeclaration": format!("() => {{\n{source}\n}}"), "contexts": [*tab.0], "sandbox": SANDBOX });
            drop(self.send("script.addPreloadScript", script));
        }
    }

    async fn input(&self, frame: &FrameId, events: &[Input]) -> Result<()> {
        if let Some(choosers) = &self.choosers {
            choosers.before(self, frame, events).await?;
        }
        for run in polyfills::runs(events) {
            if let [Input::Insert(text)] = run {
                polyfills::insert(self, frame, text).await?;
            } else {
                let actions = actions::sources(run).ok_or(Error::Unsupported("press that key"))?;
                self.send_to_page(
                    frame,
                    "input.performActions",
                    json!({ "context": context(frame), "actions": actions }),
                )
                .await?;
            }
        }
        Ok(())
    }

    async fn set_files(&self, input: FileInput<'_>, paths: &[PathBuf]) -> Result<()> {
        let (tab, (context, element)) = match input {
            FileInput::Element(frame, element) => {
                (&frame.tab, (context(frame).into(), self.run(frame, element).await?["sharedId"].take()))
            }
            FileInput::Chooser(tab) => {
                self.monitor().update_tab(tab, |tab| tab.chooser = None);
                if let Some(choosers) = &self.choosers {
                    return polyfills::give_files(self, &choosers.take(tab)?, None, paths, None).await;
                }
                let chooser = self.contexts.routes.lock().tabs.get_mut(tab).and_then(|route| route.chooser.take());
                (tab, chooser.ok_or(Error::DocumentGone)?)
            }
        };
        let files = self.host.place(paths).await?;
        let params = json!({ "context": context, "element": { "sharedId": element }, "files": files });
        self.send_to_page(&FrameId::top(tab), "input.setFiles", params).await.map(drop)
    }

    async fn screenshot(&self, tab: &TabId, clip: Clip) -> Result<Vec<u8>> {
        let Clip { x, y, width, height, scale, .. } = clip;
        let method = "browsingContext.captureScreenshot";
        let clip = json!({ "type": "box", "x": x, "y": y, "width": width, "height": height });
        let picture = self
            .send_to_page(&FrameId::top(tab), method, json!({ "context": *tab.0, "origin": "document", "clip": clip }))
            .await?;
        picture::scaled(picture::decode(text(&picture["data"]))?, scale).await
    }

    async fn answer_dialog(&self, tab: &TabId, accept: bool, text: Option<&str>) -> Result<()> {
        let context =
            self.contexts.routes.lock().tabs.get(tab).map(|route| route.dialog.clone()).ok_or(Error::TabGone)?;
        let mut answer = json!({ "context": context, "accept": accept });
        if let Some(text) = text {
            answer["userText"] = text.into();
        }
        // The reply may come before the event, and the next dialog right after it.
        self.monitor().update_tab(tab, |tab| {
            let leaves = tab.dialog.take().is_some_and(|dialog| accept && dialog.kind == "beforeunload");
            let top = FrameId::top(&tab.id);
            // The navigation that it has held up is announced only some time after the answer.
            if leaves && tab.stage(&top).is_none_or(|stage| stage == Stage::Asked) {
                tab.enter(top, Stage::Asked, "");
            }
        });
        self.send("browsingContext.handleUserPrompt", answer).await.map(drop)
    }

    async fn resize(&self, size: Size) -> Result<Size> {
        self.contexts.routes.lock().viewport = Some(size);
        let tabs = self.monitor().tab_ids();
        let resize = |tab: &TabId| {
            timeout(
                RESIZE_PATIENCE,
                self.send("browsingContext.setViewport", json!({ "context": *tab.0, "viewport": size })),
            )
        };
        join_all(tabs.iter().map(resize)).await;
        Ok(size)
    }

    async fn bodies(&self, tab: &TabId, request: u64) -> Result<Bodies> {
        let id = self.contexts.routes.lock().tabs.get(tab).and_then(|route| route.requests.find(request));
        let ended = self.monitor().read(|state| Some(state.tab(tab)?.requests.get(request)?.ended.is_some()));
        let body = async |side| {
            let data = self.send("network.getData", json!({ "request": id, "dataType": side })).await.ok()?;
            (data["bytes"]["type"] == "string").then(|| text(&data["bytes"]["value"]).to_owned())
        };
        // Firefox would wait for the end of an answer that is still coming.
        Ok(Bodies {
            request: body("request").await,
            response: if ended == Some(true) { body("response").await } else { None },
        })
    }

    async fn close(&self) {
        let _ = timeout(WITHDRAW_PATIENCE, self.contexts.withdraw_location()).await;
        if self.description.lasting_profile {
            let _ = timeout(sign_in::PATIENCE, self.keep_session_cookies()).await;
        }
        // Either way of ending the browser ends its session too.
        self.host.end(|| self.send("browser.close", json!({}))).await;
        self.contexts.connection.close();
    }
}
