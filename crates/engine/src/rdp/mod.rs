//! A running Firefox, over its DevTools protocol (RDP).

mod attach;
mod client;
mod events;
mod extras;
mod grips;
mod network;
mod pages;
mod parent;
mod refresh;
mod routes;
mod tabs;
mod targets;
mod transport;

use std::{
    mem::{replace, take},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use async_trait::async_trait;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use self::tabs::{Tabs, about, tab_id};
use crate::{
    Bodies, Clip, Description, Engine, Error, FileInput, FrameId, Input, Monitor, Navigation, Result, Script, Size,
    TabId, World,
    monitor::Stage,
    picture::{self, Piece},
    polyfills,
    scripts::PolyfillRequest,
    wire::text,
};

/// How long a navigation gets to show itself.
const START_PATIENCE: Duration = Duration::from_millis(700);

/// How long our script in the parent process gets to undo its work.
const LEAVE_PATIENCE: Duration = Duration::from_secs(5);

/// Firefox cuts a screenshot off at 10,000 pixels.
const PIECE_SIDE: f64 = 4000.0;

pub struct Rdp {
    tabs: Arc<Tabs>,
    description: Description,
    screenshots: String,
    upload_piece: Option<u64>,
}

impl Rdp {
    async fn ask_parent(&self, op: &'static str, request: Value, purpose: &'static str) -> Result<Value> {
        self.tabs.tell_parent(op, request).await?.ok_or(Error::NoParent(purpose))
    }

    /// The navigation to send to a tab that may have crashed. A reload would load the page that tells of the crash.
    fn revive(&self, tab: &TabId, navigation: &Navigation) -> Navigation {
        let crashed = self.monitor().update(|state| {
            let tab = state.tab_mut(tab)?;
            take(&mut tab.crashed).then(|| Navigation::To(tab.url.clone()))
        });
        crashed.filter(|_| *navigation == Navigation::Reload).unwrap_or_else(|| navigation.clone())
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

    async fn refresh(&self, tab: &TabId, _: Option<std::time::Instant>) -> Result<()> {
        self.bring_up_to_date(tab).await
    }

    async fn refresh_with_next_call(&self, tab: &TabId) -> Result<()> {
        let owed = self.tabs.routes.lock().get_mut(tab).map(|route| route.owes_refresh = true);
        if owed.is_some() { Ok(()) } else { self.bring_up_to_date(tab).await }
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
        let navigation = self.revive(tab, navigation);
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
        let owed = self.tabs.routes.lock().get_mut(&frame.tab).is_some_and(|route| take(&mut route.owes_refresh));
        let refresh = async { if owed { self.bring_up_to_date(&frame.tab).await } else { Ok(()) } };
        let (result, refreshed) = tokio::join!(self.run(frame, script), refresh);
        let result = refreshed.and(result)?;
        // The page hears of any move of the focus that this has made.
        if self.description.trusted_input && self.tabs.routes.lock().get(&frame.tab).is_some_and(|route| route.behind) {
            let _ = self.relay(frame, "input", json!({ "steps": [] })).await;
        }
        Ok(result)
    }

    fn preload_isolated(&self, tab: &TabId, source: &str) {
        if self.tabs.routes.lock().get_mut(tab).is_some_and(|route| !replace(&mut route.preloads_more, true)) {
            let (tabs, request) = (self.tabs.clone(), json!({ "source": source }));
            tokio::spawn(async move { tabs.tell_parent("preload", request).await });
        }
    }

    async fn with_listeners(&self, frame: &FrameId, events: &[&str], function: &str) -> Result<()> {
        if !self.description.trusted_input {
            return Ok(());
        }
        self.relay(frame, "listeners", json!({ "events": events, "source": function })).await
    }

    async fn input(&self, frame: &FrameId, events: &[Input]) -> Result<()> {
        polyfills::await_chooser(self, frame, events).await?;
        for run in polyfills::runs(events) {
            let steps = self.tabs.routes.lock().get_mut(&frame.tab).ok_or(Error::TabGone)?.input.steps(run);
            match run {
                [Input::Insert(text)] => polyfills::insert(self, frame, text).await?,
                _ if self.description.trusted_input => self.relay(frame, "input", json!({ "steps": steps })).await?,
                _ => drop(polyfills::ask(self, frame, PolyfillRequest::Synthesize { steps }, None).await?),
            }
        }
        Ok(())
    }

    async fn set_files(&self, input: FileInput<'_>, paths: &[PathBuf]) -> Result<()> {
        match input {
            FileInput::Element(frame, element) => {
                polyfills::give_files(self, frame, Some(element), paths, self.upload_piece).await
            }
            FileInput::Chooser(tab) => {
                self.monitor().update_tab(tab, |tab| tab.chooser = None);
                let frame = self.tabs.routes.lock().get_mut(tab).and_then(|route| route.chooser.take());
                polyfills::give_files(self, &frame.ok_or(Error::DocumentGone)?, None, paths, self.upload_piece).await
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
        self.monitor().update_tab(tab, |tab| tab.dialog = None);
        self.ask_parent("answer", answer, "answer a dialog").await.map(drop)
    }

    async fn resize(&self, size: Size) -> Result<Size> {
        self.ask_parent("resize", json!({ "sides": size }), "resize the page").await.map(|_| size)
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
        let _ = timeout(LEAVE_PATIENCE, self.tabs.tell_parent("leave", json!({}))).await;
        self.tabs.client.close();
    }
}
