//! Gets from Firefox what it has seen, but not yet told.

use std::{mem::replace, time::Duration};

use futures::future::try_join_all;
use serde_json::json;
use tokio::time::{Instant, sleep_until, timeout, timeout_at};

use super::{Rdp, START_PATIENCE, tabs::about};
use crate::{Result, TabId, monitor::State};

/// Firefox sends resources at most every 100 ms.
pub(super) const THROTTLE: Duration = Duration::from_millis(120);

impl Rdp {
    pub(super) async fn bring_up_to_date(&self, tab: &TabId) -> Result<()> {
        let Some(watcher) = self.tabs.routes.lock().get(tab).and_then(|route| route.watcher.clone()) else {
            return self.tabs.catch_up().await;
        };
        let enliven = self.tabs.tell_parent("enliven", about(tab));
        let (told, ()) = tokio::join!(enliven, self.flush_targets(tab));
        let told = told.ok().flatten().unwrap_or_default();
        let (requests, mut flushed) = (told["requests"].as_u64(), None);
        if let Some(route) = self.tabs.routes.lock().get_mut(tab) {
            route.behind = told["behind"] == true;
            flushed = replace(&mut route.flushed_requests, requests);
        }
        let is_open = |state: &State| Some(state.tab(tab)?.requests.iter().any(|(_, request)| request.ended.is_none()));
        if requests.is_none() || requests != flushed || self.tabs.monitor.read(is_open) == Some(true) {
            // Asking again makes the watcher send what it holds back.
            let flush =
                self.tabs.client.send(&watcher, "watchResources", json!({ "resourceTypes": ["network-event"] }));
            let _ = timeout(START_PATIENCE, flush).await;
        }
        match told.get("emitted") {
            Some(emitted) => self.tabs.await_heard(emitted).await,
            None => self.tabs.catch_up().await?,
        }
        Ok(())
    }

    /// The same request for a target's resources would wait for every process of the person's, even one that is stuck.
    /// So our script in the frame's process has them sent, and failing that, they come in their own time.
    async fn flush_targets(&self, tab: &TabId) {
        let recent: Vec<_> = {
            let routes = self.tabs.routes.lock();
            let targets = routes.get(tab).into_iter().flat_map(|route| &route.targets);
            targets
                .filter_map(|(frame, target)| Some((frame.clone(), target.last_resources? + THROTTLE)))
                .filter(|(_, due)| *due > Instant::now())
                .collect()
        };
        let Some(due) = recent.iter().map(|(_, due)| *due).max() else { return };
        let flushes = recent.iter().map(|(frame, _)| self.relay(frame, "flush", json!({})));
        if !self.description.trusted_input || !matches!(timeout_at(due, try_join_all(flushes)).await, Ok(Ok(_))) {
            sleep_until(due).await;
        }
    }
}
