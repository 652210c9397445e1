//! Follows the documents of a tab. Firefox makes a new target for each, and tells what it does as resources.

use std::time::Instant;

use serde_json::{Value, json};

use super::{
    grips,
    routes::{TabRoute, Target},
    tabs::Tabs,
};
use crate::{
    Error, FrameId, TabId,
    connection::Listener,
    console,
    monitor::{ConsoleLine, Stage, Tab},
    wire::text,
};

impl Tabs {
    fn target_available(&self, route: &mut TabRoute, tab: &TabId, form: &Value) {
        let [actor, console, inspector, url] =
            ["actor", "consoleActor", "inspectorActor", "url"].map(|field| text(&form[field]).to_owned());
        let (context, window) = (form["browsingContextID"].clone(), form["innerWindowId"].clone());
        let child = (form["isTopLevelTarget"] != true).then(|| context.to_string().into());
        let frame = FrameId { tab: tab.clone(), child };
        self.monitor.update(|state| {
            let arrived = state.tab(tab)?.url != url || !frame.is_top();
            if arrived && state.must_leave(&frame, &url, &*self.filter) {
                drop(self.client.send(
                    &route.descriptor,
                    "navigateTo",
                    json!({ "url": "about:blank", "waitForLoad": false }),
                ));
                return None;
            }
            let tab = state.tab_mut(tab)?;
            // A new window or frame starts with a blank document, while its real one is on the way.
            let first = url == "about:blank"
                && !route.targets.contains_key(&frame)
                && (tab.committed.is_none() || !frame.is_top());
            if !first && !tab.crashed {
                tab.commit(frame.clone(), &url);
            }
            tab.committed.get_or_insert_with(Instant::now);
            Some(())
        });
        let target =
            Target { actor, console, inspector, context, window, url, since: Instant::now(), last_resources: None };
        if let Some(old) = route.targets.insert(frame, target) {
            self.client.abandon(|actor| actor == old.console || actor == old.inspector, &Error::DocumentGone);
        }
    }

    fn target_destroyed(&self, route: &mut TabRoute, form: &Value) {
        for (frame, old) in route.targets.extract_if(|_, target| form["actor"] == target.actor) {
            self.client.abandon(|actor| actor == old.console || actor == old.inspector, &Error::DocumentGone);
            self.monitor.update(|state| {
                // The frame may be gone, or between two documents.
                let tab = state.tab_mut(&frame.tab)?;
                (!frame.is_top() && tab.stage(&frame).is_some()).then(|| tab.enter(frame, Stage::Asked, ""))
            });
        }
    }
}

fn resource(route: &mut TabRoute, tab: &mut Tab, from: &str, kind: &str, item: &Value) {
    let source = route.targets.iter().find(|(_, target)| target.actor == from).map(|(frame, _)| frame.clone());
    match (kind, text(&item["name"]), source) {
        ("network-event", ..) => super::network::started(route, tab, item),
        ("document-event", "will-navigate", _) => {
            let url = text(&item["newURI"]);
            tab.crashed &= !url.starts_with("http");
            if url == "about:blank" && tab.fetching() == Some(url) {
                return;
            }
            tab.enter(FrameId::top(&tab.id), if url.starts_with("http") { Stage::Fetching } else { Stage::Asked }, url);
        }
        ("document-event", "dom-complete", Some(frame)) if tab.stage(&frame) == Some(Stage::Loading) => {
            tab.loads.remove(&frame);
        }
        ("console-message" | "error-message", ..) => drop(console_line(item).map(|line| tab.console.push(line))),
        _ => {}
    }
}

fn console_line(item: &Value) -> Option<ConsoleLine> {
    let place = |url: &Value, line: &Value| json!({ "url": url, "lineNumber": line.as_u64().map(|line| line.saturating_sub(1)) });
    let stack = |of: &Value| {
        let frame = |frame: &Value| {
            let (name, url) = (text(&frame["functionName"]), text(&frame["filename"]));
            format!("{name} ({url}:{}:{})", frame["lineNumber"], frame["columnNumber"])
        };
        Vec::from_iter(of["stacktrace"].as_array().into_iter().flatten().map(frame)).into_iter()
    };
    let Some(error) = item.get("pageError") else {
        let level = if item["level"] == "warn" { "warning" } else { text(&item["level"]) };
        let message = console::format(item["arguments"].as_array()?.iter().map(grips::show));
        return Some(
            console::line(level, &message, &place(&item["filename"], &item["lineNumber"])).with_stack(stack(item)),
        );
    };
    // Warnings are Firefox's remarks on the page, and some are about our own scripts.
    let level = if error["category"] == "content javascript" { "exception" } else { "error" };
    let place = place(&error["sourceName"], &error["lineNumber"]);
    (error["error"] == true)
        .then(|| console::line(level, &grips::show(&error["errorMessage"]), &place).with_stack(stack(error)))
}

impl Listener for Tabs {
    fn event(&self, from: Option<&str>, kind: &str, packet: &Value) {
        if kind == "tabListChanged" {
            return self.list_changed.notify_one();
        }
        let from = from.unwrap_or_default();
        let mut routes = self.routes.lock();
        let by_watcher = |route: &TabRoute| route.watcher.as_deref() == Some(from);
        let sender = |route: &TabRoute| by_watcher(route) || route.targets.values().any(|target| target.actor == from);
        let Some((tab, route)) = routes.iter_mut().find(|(_, route)| route.followed && sender(route)) else { return };
        match kind {
            "target-available-form" => self.target_available(route, tab, &packet["target"]),
            "target-destroyed-form" => self.target_destroyed(route, &packet["target"]),
            "resources-available-array" | "resources-updated-array" => self.monitor.update(|state| {
                let Some(tab) = state.tab_mut(tab) else { return };
                if let Some(target) = route.targets.values_mut().find(|target| target.actor == from) {
                    target.last_resources = Some(tokio::time::Instant::now());
                }
                for group in packet["array"].as_array().into_iter().flatten() {
                    for item in group[1].as_array().into_iter().flatten() {
                        match kind {
                            "resources-available-array" => resource(route, tab, from, text(&group[0]), item),
                            _ => route.requests.updated(tab, item),
                        }
                    }
                }
                for actor in route.requests.prune(tab) {
                    drop(self.client.send(&actor, "release", json!({})));
                }
            }),
            _ => {}
        }
    }

    fn closed(&self) {
        self.monitor.update(|state| state.gone = true);
    }
}
