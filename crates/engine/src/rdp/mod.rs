//! A running Firefox, over its DevTools protocol (RDP).

mod client;
mod grips;
mod network;
mod parent;
mod tabs;
mod targets;
mod transport;

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use async_trait::async_trait;
use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::time::{sleep, sleep_until, timeout};

pub use self::transport::Address;
use self::{
    client::Client,
    parent::Parent,
    tabs::{Tabs, about, tab_id},
    targets::{THROTTLE, Target},
};
use crate::{
    Bodies, Clip, Description, Engine, Error, FileInput, FrameId, Input, Launch, Monitor, Navigation, Quirks, Result,
    Script, Size, TabId, World, kit,
    monitor::{Chooser, Stage},
    picture::{self, Piece},
    process::LAUNCH_PATIENCE,
    wire::{self, text},
};

/// Firefox greets at once, unless it first asks the person.
const GREETING_PATIENCE: Duration = Duration::from_secs(120);

/// How long a navigation gets to show itself.
const START_PATIENCE: Duration = Duration::from_millis(700);

/// How long a tab may be without a document, as it changes process.
const SWITCH_PATIENCE: Duration = Duration::from_secs(5);

/// Firefox cuts a screenshot off at 10,000 pixels.
const PIECE_SIDE: f64 = 4000.0;

const GUARD: &str = include_str!("../../js/firefox/guard.js");
const RUN: &str = include_str!("../../js/firefox/run.js");

pub struct Rdp {
    tabs: Arc<Tabs>,
    description: Description,
    screenshots: String,
}

impl Rdp {
    pub(crate) async fn attach(address: &Address, launch: &Launch) -> Result<Self> {
        let mut transport = address.connect().await?;
        let greet = async {
            // A server of another protocol would wait in silence for our first word. Firefox ignores or refuses this one.
            transport.outgoing.send(json!({ "to": "nobody", "type": "hello" }).to_string()).await.ok()?;
            wire::parse::<Value>(transport.incoming.next().await?).ok().filter(|greeting| greeting["from"] == "root")
        };
        timeout(GREETING_PATIENCE, greet).await.map_err(|_| address.silent())?.ok_or_else(|| {
            Error::AttachFirefox(format!("{address} declined the connection, or is not Firefox's debugger server"))
        })?;
        let tabs = Client::start(transport, |client| Arc::new(Tabs::new(client, launch.filter.clone())));
        // A call that is cancelled here must not leave the connection behind.
        let mut engine =
            Self { tabs, description: Description::attached(String::new(), "rdp"), screenshots: String::new() };
        match timeout(LAUNCH_PATIENCE, engine.set_up(launch)).await.unwrap_or(Err(Error::Silent)) {
            Ok(()) => Ok(engine),
            Err(error) => Err(Error::AttachFirefox(format!("it does not work as Firefox does ({error})"))),
        }
    }

    async fn set_up(&mut self, launch: &Launch) -> Result<()> {
        let Tabs { client, parent, .. } = &*self.tabs;
        let root = client.send("root", "getRoot", json!({})).await?;
        // A Firefox that has only just started has no window yet.
        while client.send("root", "listTabs", json!({})).await?["tabs"][0].is_null() {
            sleep(THROTTLE).await;
        }
        match Parent::start(client, launch).await {
            Ok(started) => drop(parent.set(started)),
            Err(_) if launch.filter.restricts_network() => return Err(Error::NoParent("apply --allow-origin")),
            Err(error) => tracing::warn!("Firefox's parent process is closed to us, so input is synthetic: {error}"),
        }
        tokio::spawn(self.tabs.clone().run());
        self.tabs.list().await?;
        if let Some(size) = launch.viewport.filter(|_| parent.get().is_some()) {
            self.resize(size).await?;
        }
        let front = self.monitor().read(|state| state.tabs.first().map(|tab| tab.id.clone()));
        self.tabs.choose(&front.ok_or(Error::TabGone)?).await?;
        let device = client.send(text(&root["deviceActor"]), "getDescription", json!({})).await.unwrap_or_default();
        let quirks =
            Quirks { input_per_frame: true, no_html5_drag: true, no_change_after_insert: true, ..Quirks::default() };
        self.description = Description {
            trusted_input: parent.get().is_some_and(|parent| parent.trusted_input),
            quirks,
            ..Description::attached(format!("Firefox/{}", text(&device["value"]["version"])), "rdp")
        };
        self.screenshots = text(&root["screenshotActor"]).to_owned();
        Ok(())
    }

    async fn ask_parent(&self, op: &'static str, request: Value, purpose: &'static str) -> Result<Value> {
        self.tabs.tell_parent(op, request).await?.ok_or(Error::NoParent(purpose))
    }

    /// The frame's present document, unless that or its tab is one of Firefox's own pages.
    async fn target(&self, frame: &FrameId) -> Result<Target> {
        let started = Instant::now();
        loop {
            match self.monitor().read(|state| state.tab(&frame.tab).map(|tab| (state.gone, tab.crashed))) {
                None => return Err(Error::TabGone),
                Some((true, _)) => return Err(Error::BrowserGone),
                Some((_, true)) => return Err(Error::Crashed),
                Some(_) => {}
            }
            let find = |frame: &FrameId| self.tabs.routes.lock().get(&frame.tab)?.targets.get(frame).cloned();
            match (find(frame), find(&FrameId::top(&frame.tab))) {
                (Some(target), Some(top)) if target.is_page() && top.is_page() => return Ok(target),
                (Some(_), Some(_)) => return Err(Error::BrowserPage),
                _ if !frame.is_top() || started.elapsed() > SWITCH_PATIENCE => return Err(Error::DocumentGone),
                _ => {}
            }
            sleep(Duration::from_millis(5)).await;
        }
    }

    /// Runs work that needs a frame's page.
    async fn in_page<T>(&self, frame: &FrameId, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.monitor().in_page(&frame.tab, self.monitor().while_there(&frame.tab, work)).await
    }

    /// Has our script in the frame's content process do something.
    async fn relay(&self, frame: &FrameId, op: &'static str, mut request: Value) -> Result<()> {
        let work = async {
            let Target { context, window, .. } = self.target(frame).await?;
            (request["tab"], request["context"], request["window"]) =
                (about(&frame.tab)["tab"].take(), context, window);
            self.ask_parent(op, request, "send input").await.map(drop)
        };
        self.in_page(frame, work).await
    }

    /// Notes what a script's result tells besides its value.
    fn overhear(&self, frame: &FrameId, target: &Target, chooser: &str, url: &str) {
        let mut routes = self.tabs.routes.lock();
        let current =
            |route: &&mut tabs::TabRoute| route.targets.get(frame).is_some_and(|now| now.actor == target.actor);
        let Some(route) = routes.get_mut(&frame.tab).filter(current) else { return };
        self.monitor().update(|state| {
            let Some(tab) = state.tab_mut(&frame.tab) else { return };
            if !chooser.is_empty() {
                route.chooser = Some(frame.clone());
                tab.chooser = Some(Chooser { multiple: chooser == "many", opened: Instant::now() });
            }
            if frame.is_top() && tab.url != url {
                tab.move_within(frame, url);
            }
        });
    }
}

impl Drop for Rdp {
    fn drop(&mut self) {
        self.tabs.client.close();
    }
}

#[async_trait]
impl Engine for Rdp {
    fn description(&self) -> &Description {
        &self.description
    }

    fn monitor(&self) -> &Monitor {
        &self.tabs.monitor
    }

    async fn refresh(&self, tab: &TabId) -> Result<()> {
        let route = self.tabs.routes.lock().get(tab).map(|route| (route.watcher.clone(), route.last_resources));
        if let Some((Some(watcher), last_resources)) = route {
            let _ = self.tabs.tell_parent("enliven", about(tab)).await;
            // Asking again makes the watcher send what it holds back. Targets have no such request.
            let flush =
                self.tabs.client.send(&watcher, "watchResources", json!({ "resourceTypes": ["network-event"] }));
            let _ = timeout(START_PATIENCE, flush).await;
            if let Some(last) = last_resources {
                sleep_until((last + THROTTLE).into()).await;
            }
        }
        self.tabs.catch_up().await
    }

    async fn read_titles(&self) -> Result<()> {
        self.tabs.list().await
    }

    async fn open_tab(&self) -> Result<TabId> {
        let tab = tab_id(&self.ask_parent("open", json!({}), "open a tab").await?);
        self.tabs.adopt(&tab, None).await.map(|()| tab)
    }

    async fn select_tab(&self, tab: &TabId) -> Result<()> {
        // A tab that Firefox has unloaded comes back only in front.
        let fronted = self.tabs.tell_parent("select", about(tab)).await?.is_some();
        self.tabs.choose(tab).await?;
        if !fronted && let Ok(target) = self.target(&FrameId::top(tab)).await {
            drop(self.tabs.client.send(&target.actor, "focus", json!({})));
        }
        self.tabs.catch_up().await
    }

    async fn close_tab(&self, tab: &TabId) -> Result<()> {
        if !self.tabs.routes.lock().get(tab).ok_or(Error::TabGone)?.own {
            return Err(Error::NotOurs);
        }
        self.ask_parent("close", about(tab), "close a tab").await?;
        self.monitor().await_tab(tab, false).await;
        Ok(())
    }

    async fn navigate(&self, tab: &TabId, navigation: &Navigation) -> Result<()> {
        let navigation = self.monitor().revive(tab, navigation);
        let (kind, request, direction) = match &navigation {
            Navigation::To(url) => ("navigateTo", json!({ "url": url, "waitForLoad": false }), None),
            Navigation::Reload => ("reloadDescriptor", json!({ "bypassCache": false }), None),
            Navigation::Back => ("goBack", json!({}), Some("back")),
            Navigation::Forward => ("goForward", json!({}), Some("forward")),
        };
        if let Some(direction) = direction
            && self.tabs.tell_parent("history", about(tab)).await?.is_some_and(|can| can[direction] == false)
        {
            return Err(Error::NoHistory(direction));
        }
        let descriptor = self.tabs.routes.lock().get(tab).ok_or(Error::TabGone)?.descriptor.clone();
        let top = FrameId::top(tab);
        let command = async {
            // Within one document there is neither a reply nor an event. Only the page can tell its new address.
            drop(self.tabs.client.send(&descriptor, kind, request));
            let asked = || self.monitor().read(|state| state.tab(tab)?.stage(&top)) == Some(Stage::Asked);
            let shown = async {
                while asked() {
                    let script = Script { world: World::Page, function: "function () {}", argument: &Value::Null };
                    let _ = self.call(&top, script).await;
                    sleep(Duration::from_millis(10)).await;
                }
            };
            let _ = timeout(START_PATIENCE, shown).await;
            Ok(())
        };
        self.monitor().navigating(tab, command).await
    }

    async fn frames(&self, tab: &TabId) -> Result<Vec<FrameId>> {
        let routes = self.tabs.routes.lock();
        let children = routes.get(tab).ok_or(Error::TabGone)?.targets.keys().filter(|frame| !frame.is_top());
        Ok(children.cloned().chain([FrameId::top(tab)]).collect())
    }

    async fn content_frame(&self, parent: &FrameId, element: Script<'_>) -> Result<FrameId> {
        let client = &self.tabs.client;
        let work = async {
            let target = self.target(parent).await?;
            let grip =
                client.evaluate(&target.console, format!("({})({})", element.function, element.argument)).await?;
            let reference = grip.get("contentDomReference").ok_or(Error::DocumentGone)?;
            // Only the inspector knows the browsing context of an element.
            let walker = client.send(&target.inspector, "getWalker", json!({ "options": {} })).await?;
            let walker = text(&walker["walker"]["actor"]);
            let found =
                client.send(walker, "getNodeActorFromContentDomReference", json!({ "contentDomReference": reference }));
            let context = found.await?["nodeFront"]["node"]["browsingContextID"].as_u64().ok_or(Error::DocumentGone)?;
            Ok(FrameId { tab: parent.tab.clone(), child: Some(context.to_string().into()) })
        };
        self.in_page(parent, work).await
    }

    async fn call(&self, frame: &FrameId, script: Script<'_>) -> Result<Option<String>> {
        let client = &self.tabs.client;
        let work = async {
            let target = self.target(frame).await?;
            let source = format!("{GUARD}({RUN})({}\n, {})", script.function, script.argument);
            let result = client.evaluate(&target.console, source).await.map_err(|error| match error {
                Error::Script(thrown) if thrown.contains("webhelm: closed page") => Error::BrowserPage,
                error => error,
            });
            let told = client.string(result?).await?.ok_or(Error::DocumentGone)?;
            let (head, value) = told.split_once('\n').unwrap_or_default();
            let mut head = head.splitn(3, ' ');
            let [outcome, chooser, url] = std::array::from_fn(|_| head.next().unwrap_or_default());
            self.overhear(frame, &target, chooser, url);
            match outcome {
                "error" => Err(Error::Script(value.to_owned())),
                _ => Ok((outcome == "string").then(|| value.to_owned())),
            }
        };
        self.in_page(frame, work).await
    }

    async fn with_listeners(&self, frame: &FrameId, events: &[&str], function: &str) -> Result<()> {
        if !self.description.trusted_input {
            return Ok(());
        }
        self.relay(frame, "listeners", json!({ "events": events, "source": function })).await
    }

    async fn input(&self, frame: &FrameId, events: &[Input]) -> Result<()> {
        kit::await_chooser(self, frame, events).await?;
        for run in kit::runs(events) {
            let steps = self.tabs.routes.lock().get_mut(&frame.tab).ok_or(Error::TabGone)?.hand.steps(run);
            match run {
                [Input::Insert(text)] => kit::insert(self, frame, text).await?,
                _ if self.description.trusted_input => self.relay(frame, "input", json!({ "steps": steps })).await?,
                _ => drop(kit::ask(self, frame, json!({ "op": "synthesize", "steps": steps }), None).await?),
            }
        }
        Ok(())
    }

    async fn set_files(&self, input: FileInput<'_>, paths: &[PathBuf]) -> Result<()> {
        match input {
            FileInput::Element(frame, element) => kit::give_files(self, frame, Some(element), paths).await,
            FileInput::Chooser(tab) => {
                self.monitor().update(|state| state.tab_mut(tab).map(|tab| tab.chooser = None));
                let frame = self.tabs.routes.lock().get_mut(tab).and_then(|route| route.chooser.take());
                kit::give_files(self, &frame.ok_or(Error::DocumentGone)?, None, paths).await
            }
        }
    }

    async fn screenshot(&self, tab: &TabId, clip: Clip) -> Result<Vec<u8>> {
        let (top, client) = (FrameId::top(tab), &self.tabs.client);
        let script = Script {
            world: World::Page,
            function: "function () { return '' + devicePixelRatio; }",
            argument: &Value::Null,
        };
        let ratio = self.call(&top, script).await?.and_then(|ratio| ratio.parse().ok()).unwrap_or(1.0);
        let context = self.target(&top).await?.context;
        let mut pieces = Vec::new();
        for (x, y) in picture::grid(clip, PIECE_SIDE, PIECE_SIDE) {
            let (width, height) = (PIECE_SIDE.min(clip.x + clip.width - x), PIECE_SIDE.min(clip.y + clip.height - y));
            let args = json!({
                "browsingContextID": context, "snapshotScale": ratio, "disableFlash": true,
                "rect": { "left": x, "top": y, "width": width, "height": height },
            });
            let mut shot =
                self.in_page(&top, client.send(&self.screenshots, "capture", json!({ "args": args }))).await?;
            let url = client.string(shot["value"]["data"].take()).await?.unwrap_or_default();
            pieces.push(Piece { png: picture::decode(url.split_once(',').unwrap_or_default().1)?, x, y });
        }
        picture::assemble(pieces, clip, ratio).await
    }

    async fn answer_dialog(&self, tab: &TabId, accept: bool, text: Option<&str>) -> Result<()> {
        let mut answer = about(tab);
        (answer["accept"], answer["text"]) = (accept.into(), text.into());
        self.monitor().update(|state| state.tab_mut(tab).map(|tab| tab.dialog = None));
        self.ask_parent("answer", answer, "answer a dialog").await.map(drop)
    }

    async fn resize(&self, size: Size) -> Result<()> {
        self.ask_parent("resize", json!({ "sides": size }), "resize the page").await.map(drop)
    }

    async fn interrupt(&self, tab: &TabId) -> Result<()> {
        self.ask_parent("interrupt", about(tab), "stop a script").await.map(drop)
    }

    async fn bodies(&self, tab: &TabId, request: u64) -> Result<Bodies> {
        let actor = self.tabs.routes.lock().get(tab).and_then(|route| route.requests.actor(request));
        let Some(actor) = actor else { return Ok(Bodies::default()) };
        Ok(network::details(&self.tabs.client, self.monitor(), tab, request, &actor).await)
    }

    async fn close(&self) {
        let _ = timeout(SWITCH_PATIENCE, self.tabs.tell_parent("leave", json!({}))).await;
        self.tabs.client.close();
    }
}
