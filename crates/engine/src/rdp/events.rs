//! Takes the events of our script in the parent process: popups, crashes, dialogs, held requests and downloads.

use std::{collections::HashMap, sync::Arc, time::Duration};

use serde_json::{Value, json};
use tokio::time::timeout;

use super::{
    network,
    tabs::{Tabs, tab_id},
};
use crate::{
    FrameId, Result,
    monitor::{Dialog, Download, Stage, Tab, Verdict},
    wire::text,
};

/// The parent process answers a request for events within two seconds, unless its console went with a window.
const EVENTS_PATIENCE: Duration = Duration::from_secs(20);

impl Tabs {
    /// Waits until all that the parent process has seen so far is in the monitor.
    pub async fn catch_up(&self) -> Result<()> {
        self.await_heard(&self.tell_parent("emitted", json!({})).await?.unwrap_or_default()).await;
        Ok(())
    }

    pub async fn await_heard(&self, emitted: &Value) {
        let _ = self.heard.subscribe().wait_for(|heard| *heard >= emitted.as_u64().unwrap_or_default()).await;
    }

    /// Keeps the monitor up to date until the connection ends. Without events we would be blind, so then it is ended.
    pub async fn run(self: Arc<Self>) {
        let events = async {
            let Some(parent) = self.parent.get() else { return std::future::pending().await };
            while let Ok(Ok(events)) = timeout(EVENTS_PATIENCE, parent.ask("events", json!({}))).await {
                for event in events.as_array().into_iter().flatten() {
                    tracing::trace!(kind = %event["type"], "from the parent process");
                    let _ = self.parent_event(event).await;
                    self.heard.send_modify(|heard| *heard += 1);
                }
            }
        };
        let lists = async {
            loop {
                self.list_changed.notified().await;
                let _ = self.list().await;
            }
        };
        tokio::select! {
            () = events => {}
            () = lists => {}
            () = self.monitor.until(|state| state.gone.then_some(())) => {}
        }
        self.heard.send_replace(u64::MAX);
        self.client.close();
    }

    async fn parent_event(&self, event: &Value) -> Result<()> {
        let (id, download) = (tab_id(&event["tab"]), event["id"].to_string());
        let update = |change: &dyn Fn(&mut Tab)| self.monitor.update_tab(&id, change).unwrap_or_default();
        match text(&event["type"]) {
            "popup" => self.adopt(&id, Some(tab_id(&event["opener"]))).await?,
            "closed" => self.forget(&id),
            "crashed" => update(&|tab| (tab.crashed, tab.dialog, tab.loads) = (true, None, HashMap::new())),
            "dialog" => update(&|tab| {
                let [kind, message, default_text] =
                    ["kind", "message", "value"].map(|field| text(&event[field]).to_owned());
                tab.dialog = Some(Dialog { kind, message, default_text });
            }),
            "answered" => update(&|tab| tab.dialog = None),
            "request" => {
                let (url, top) = (text(&event["url"]), FrameId::top(&id));
                let (allow, answer) =
                    match self.monitor.update(|state| state.judge(url, event["top"] == true, &*self.filter)) {
                        Verdict::Answer(canned) => {
                            let headers =
                                canned.headers(if event["top"] == true { "" } else { text(&event["origin"]) });
                            (true, json!({ "status": canned.status, "headers": headers, "body": canned.body }))
                        }
                        verdict => (matches!(verdict, Verdict::Pass), Value::Null),
                    };
                match (event["top"] == true, allow) {
                    (true, true) => update(&|tab| tab.enter(top.clone(), Stage::Fetching, url)),
                    (true, false) => update(&|tab| network::refuse(tab, url)),
                    (false, _) => {}
                }
                self.tell_parent("release", json!({ "id": event["id"], "allow": allow, "answer": answer })).await?;
            }
            "download" => {
                self.monitor.update(|state| state.downloads.push(Download::new(download, text(&event["name"]))));
                update(&|tab| {
                    let child = FrameId { tab: id.clone(), child: Some(event["context"].to_string().into()) };
                    let frame = if tab.loads.contains_key(&child) { child } else { FrameId::top(&id) };
                    tab.loads.retain(|loading, load| *loading != frame || load.stage == Stage::Loading);
                });
            }
            "downloaded" => {
                self.monitor.update(|state| state.end_download(&download, event["path"].as_str().map(Into::into)))
            }
            _ => {}
        }
        Ok(())
    }
}
