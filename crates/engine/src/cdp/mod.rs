//! Chromium, Chrome and Edge, over the Chrome DevTools Protocol.

mod captures;
mod console;
mod contexts;
mod extras;
mod guest;
mod input;
mod interception;
mod launch;
mod lifetime;
mod loads;
mod network;
mod routes;
mod sockets;
mod targets;
mod trust;

use std::{path::PathBuf, sync::Arc};

use async_trait::async_trait;
use base64::{Engine as _, prelude::BASE64_STANDARD};
use futures::future::{join_all, try_join_all};
use serde_json::{Value, json};

pub(crate) use self::launch::{flags, preferences};
use self::{
    extras::viewport_override,
    lifetime::Browser,
    loads::frame_id,
    targets::{ISOLATED_WORLD, Targets, held_requests},
};
use crate::{
    Bodies, Clip, Description, Engine, Error, FileInput, FrameId, Input, Login, Monitor, Navigation, Result, Script,
    Size, TabId, World,
    connection::{Reply, SessionId},
    wire::text,
};

/// Each costs two commands.
const MOST_LISTENERS: usize = 3000;

pub struct Cdp {
    targets: Arc<Targets>,
    pub(crate) description: Description,
    browser: Arc<Browser>,
}

impl Cdp {
    fn send(&self, session: Option<&SessionId>, method: &'static str, params: Value) -> Reply {
        self.targets.connection.send(session, method, params)
    }

    /// Sends a command that the browser's own process answers, whatever state the page is in.
    fn send_to_tab(&self, tab: &TabId, method: &'static str, params: Value) -> Result<Reply> {
        let session = self.targets.routes.lock().tab(tab)?.session.clone();
        Ok(self.send(Some(&session), method, params))
    }

    /// Has the browser hold the requests that we need by now.
    async fn renew_interception(&self) -> Result<()> {
        if !self.description.attached {
            return self.browser.contexts.intercept().await.map(drop);
        }
        let replies: Vec<_> = {
            let routes = self.targets.routes.lock();
            let patterns = held_requests(self.targets.holds_all(routes.intercepting));
            let enable = |(session, _)| self.send(Some(&session), "Fetch.enable", patterns.clone());
            routes.all_sessions().into_iter().map(enable).collect()
        };
        join_all(replies).await.into_iter().try_for_each(|reply| reply.map(drop))
    }

    /// Calls a function, and returns the remote object that it gives, with the session that holds it.
    async fn run(&self, frame: &FrameId, script: Script<'_>, by_value: bool) -> Result<(SessionId, Value)> {
        let session = self.targets.routes.lock().session(frame)?;
        let context = || self.targets.routes.lock().context(&session, frame, script.world);
        if context().is_none() {
            // The event that names the context arrives before this reply. It also waits out a document swap.
            let id = frame.child.as_ref().unwrap_or(&frame.tab.0);
            let world = json!({ "frameId": **id, "worldName": ISOLATED_WORLD });
            self.send(Some(&session), "Page.createIsolatedWorld", world).await?;
        }
        let params = json!({
            "functionDeclaration": script.function, "arguments": [{ "value": script.argument }],
            "uniqueContextId": context().ok_or(Error::DocumentGone)?, "returnByValue": by_value, "awaitPromise": true,
        });
        let mut reply = self.send(Some(&session), "Runtime.callFunctionOn", params).await?;
        match reply.get("exceptionDetails") {
            Some(details) => Err(Error::Script(console::exception(details))),
            None => Ok((session, reply["result"].take())),
        }
    }

    /// Sends a command about the element that a script returns.
    async fn about_element(
        &self,
        frame: &FrameId,
        element: Script<'_>,
        method: &'static str,
        mut params: Value,
    ) -> Result<Value> {
        let work = async {
            let (session, object) = self.run(frame, element, false).await?;
            let id = object.get("objectId").ok_or(Error::DocumentGone)?;
            params["objectId"] = id.clone();
            let reply = self.send(Some(&session), method, params);
            drop(self.send(Some(&session), "Runtime.releaseObject", json!({ "objectId": id })));
            reply.await
        };
        self.monitor().in_page(&frame.tab, work).await
    }

    async fn history_entry(&self, tab: &TabId, step: isize, direction: &'static str) -> Result<Value> {
        let history = self.send_to_tab(tab, "Page.getNavigationHistory", json!({}))?.await?;
        let index = history["currentIndex"].as_u64().and_then(|index| (index as usize).checked_add_signed(step));
        let entry = index.and_then(|index| history["entries"].get(index)).ok_or(Error::NoHistory(direction))?;
        // The browser may restore a page from memory, with no request to stop.
        if entry["url"] != "about:blank" && !self.targets.filter.shows(text(&entry["url"])) {
            return Err(Error::HistoryOutside(direction));
        }
        Ok(json!({ "entryId": entry["id"] }))
    }
}

#[async_trait]
impl Engine for Cdp {
    fn description(&self) -> &Description {
        &self.description
    }

    fn monitor(&self) -> &Monitor {
        &self.targets.monitor
    }

    async fn read_titles(&self) -> Result<()> {
        let listed = self.send(None, "Target.getTargets", json!({ "filter": [{ "type": "page" }] })).await?;
        for info in listed["targetInfos"].as_array().into_iter().flatten() {
            let (tab, title) = (TabId(text(&info["targetId"]).into()), text(&info["title"]).to_owned());
            self.monitor().update_tab(&tab, |tab| tab.title = title);
        }
        Ok(())
    }

    async fn open_tab(&self) -> Result<TabId> {
        self.targets.open_tab().await
    }

    async fn select_tab(&self, tab: &TabId) -> Result<()> {
        // This raises the window, and takes the keyboard from a person. A page behind runs as if it were in front.
        if self.description.headless {
            self.send(None, "Target.activateTarget", json!({ "targetId": *tab.0 })).await?;
        }
        self.targets.choose(tab).await
    }

    async fn close_tab(&self, tab: &TabId) -> Result<()> {
        self.targets.may_close(tab)?;
        self.send(None, "Target.closeTarget", json!({ "targetId": *tab.0 })).await?;
        self.monitor().await_tab(tab, false).await;
        Ok(())
    }

    async fn navigate(&self, tab: &TabId, navigation: &Navigation) -> Result<()> {
        let (method, params) = match navigation {
            Navigation::To(url) => ("Page.navigate", json!({ "url": url })),
            Navigation::Reload => ("Page.reload", json!({})),
            Navigation::Back => ("Page.navigateToHistoryEntry", self.history_entry(tab, -1, "back").await?),
            Navigation::Forward => ("Page.navigateToHistoryEntry", self.history_entry(tab, 1, "forward").await?),
        };
        self.monitor().navigating(tab, async { self.send_to_tab(tab, method, params)?.await.map(drop) }).await
    }

    async fn lend_login(&self, url: &str, login: Login) -> Result<bool> {
        self.targets.logins.lend(url, login);
        self.renew_interception().await.map(|()| true)
    }

    async fn frames(&self, tab: &TabId) -> Result<Vec<FrameId>> {
        let mut routes = self.targets.routes.lock();
        Ok([FrameId::top(tab)].into_iter().chain(routes.tab(tab)?.frames.keys().cloned()).collect())
    }

    async fn content_frame(&self, parent: &FrameId, element: Script<'_>) -> Result<FrameId> {
        let described = self.about_element(parent, element, "DOM.describeNode", json!({})).await?;
        described["node"].get("frameId").map(|id| frame_id(&parent.tab, id)).ok_or(Error::DocumentGone)
    }

    async fn call(&self, frame: &FrameId, script: Script<'_>) -> Result<Option<String>> {
        let (_, mut result) = self.monitor().in_page(&frame.tab, self.run(frame, script, true)).await?;
        Ok(if let Value::String(string) = result["value"].take() { Some(string) } else { None })
    }

    fn preload_isolated(&self, tab: &TabId, source: &str) {
        let mut routes = self.targets.routes.lock();
        let Ok(route) = routes.tab(tab) else { return };
        if !std::mem::replace(&mut route.preloads_isolated, true) {
            let script = json!({ "source": source, "worldName": ISOLATED_WORLD });
            drop(self.send(Some(&route.session), "Page.addScriptToEvaluateOnNewDocument", script));
        }
    }

    async fn with_listeners(&self, frame: &FrameId, events: &[&str], function: &str) -> Result<()> {
        let document =
            Script { world: World::Page, function: "function () { return document; }", argument: &Value::Null };
        let everywhere = json!({ "depth": -1, "pierce": true });
        let found = self.about_element(frame, document, "DOMDebugger.getEventListeners", everywhere).await?;
        let listeners = found["listeners"].as_array().into_iter().flatten();
        let nodes = listeners
            .filter(|listener| events.contains(&text(&listener["type"])))
            .map(|listener| &listener["backendNodeId"]);
        let session = &self.targets.routes.lock().session(frame)?;
        let visit = |node| async move {
            let resolved = self
                .send(Some(session), "DOM.resolveNode", json!({ "backendNodeId": node, "objectGroup": ISOLATED_WORLD }))
                .await?;
            let call = json!({ "objectId": resolved["object"]["objectId"], "functionDeclaration": function });
            self.send(Some(session), "Runtime.callFunctionOn", call).await
        };
        self.monitor().in_page(&frame.tab, async { Ok(join_all(nodes.take(MOST_LISTENERS).map(visit)).await) }).await?;
        drop(self.send(Some(session), "Runtime.releaseObjectGroup", json!({ "objectGroup": ISOLATED_WORLD })));
        Ok(())
    }

    async fn input(&self, frame: &FrameId, events: &[Input]) -> Result<()> {
        let tab = &frame.tab;
        let work = async {
            let (session, commands) = {
                let mut routes = self.targets.routes.lock();
                let session = routes.session(&FrameId::top(tab))?;
                let devices = &mut routes.tab(tab)?.devices;
                (session, events.iter().map(|event| devices.command(event)).collect::<Vec<_>>())
            };
            try_join_all(commands.into_iter().map(|(method, params)| self.send(Some(&session), method, params))).await
        };
        self.monitor().in_page(tab, work).await.map(drop)
    }

    async fn set_files(&self, input: FileInput<'_>, paths: &[PathBuf]) -> Result<()> {
        let files = self.browser.host.place(paths).await?;
        let method = "DOM.setFileInputFiles";
        match input {
            FileInput::Element(frame, element) => {
                self.about_element(frame, element, method, json!({ "files": files })).await?;
            }
            FileInput::Chooser(tab) => {
                let (session, node) = self.targets.routes.lock().tab(tab)?.chooser.take().ok_or(Error::DocumentGone)?;
                self.monitor().update_tab(tab, |tab| tab.chooser = None);
                let params = json!({ "files": files, "backendNodeId": node });
                self.monitor().in_page(tab, self.send(Some(&session), method, params)).await?;
            }
        }
        Ok(())
    }

    async fn screenshot(&self, tab: &TabId, clip: Clip) -> Result<Vec<u8>> {
        let Clip { x, y, width, height, scale, beyond_viewport } = clip;
        let method = "Page.captureScreenshot";
        let params = json!({
            "clip": { "x": x, "y": y, "width": width, "height": height, "scale": scale },
            "captureBeyondViewport": beyond_viewport,
        });
        let picture = self.monitor().in_page(tab, async { self.send_to_tab(tab, method, params)?.await }).await?;
        crate::picture::decode(text(&picture["data"]))
    }

    async fn answer_dialog(&self, tab: &TabId, accept: bool, text: Option<&str>) -> Result<()> {
        let answer = json!({ "accept": accept, "promptText": text.unwrap_or_default() });
        self.send_to_tab(tab, "Page.handleJavaScriptDialog", answer)?.await.map(drop)
    }

    async fn resize(&self, size: Size) -> Result<Size> {
        let mut routes = self.targets.routes.lock();
        routes.viewport = Some(size);
        for tab in routes.tabs.values() {
            // A busy tab in the background answers late. Later commands to any tab queue behind its resize.
            drop(self.send(Some(&tab.session), "Emulation.setDeviceMetricsOverride", viewport_override(size)));
        }
        Ok(size)
    }

    async fn interrupt(&self, tab: &TabId) -> Result<()> {
        self.send_to_tab(tab, "Runtime.terminateExecution", json!({}))?.await.map(drop)
    }

    async fn bodies(&self, tab: &TabId, request: u64) -> Result<Bodies> {
        let Some((id, session)) = self.targets.routes.lock().tab(tab)?.requests.find(request) else {
            return Ok(Bodies::default());
        };
        let ask = |method| self.send(Some(&session), method, json!({ "requestId": id }));
        let both = async { Ok(tokio::join!(ask("Network.getRequestPostData"), ask("Network.getResponseBody"))) };
        let (request, response) = self.monitor().in_page(tab, both).await?;
        let body = |reply: Result<Value>, field| {
            let reply = reply.ok()?;
            let body = reply[field].as_str()?;
            match reply["base64Encoded"].as_bool() {
                Some(true) => String::from_utf8(BASE64_STANDARD.decode(body).ok()?).ok(),
                _ => Some(body.to_owned()),
            }
        };
        Ok(Bodies { request: body(request, "postData"), response: body(response, "body") })
    }

    async fn close(&self) {
        self.end().await;
    }
}
