//! Lists Firefox's tabs, and follows the chosen one and our own. Nothing runs in the others.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
    time::Duration,
};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::{
    sync::{Notify, watch},
    time::timeout,
};

use super::{client::Client, parent::Parent, routes::TabRoute};
use crate::{Error, Monitor, Result, TabId, UrlFilter, monitor::Tab, wire::text};

const RESOURCES: [&str; 4] = ["console-message", "error-message", "network-event", "document-event"];

/// How long a tab's page gets to take our watcher. A stuck one never does.
const FOLLOW_PATIENCE: Duration = Duration::from_secs(5);

/// What the event tasks and the callers share. `routes` is locked before the monitor, never after.
pub(super) struct Tabs {
    pub client: Client,
    pub monitor: Monitor,
    pub routes: Mutex<HashMap<TabId, TabRoute>>,
    pub filter: Arc<dyn UrlFilter>,
    /// Empty where Firefox keeps us out of its parent process.
    pub parent: OnceLock<Parent>,
    /// How many of the parent's events have been dealt with.
    pub heard: watch::Sender<u64>,
    pub list_changed: Notify,
}

pub(super) fn tab_id(browser_id: &Value) -> TabId {
    TabId(browser_id.to_string().into())
}

/// A request to the parent process about one tab.
pub(super) fn about(tab: &TabId) -> Value {
    json!({ "tab": tab.0.parse::<u64>().unwrap_or_default() })
}

impl Tabs {
    pub fn new(client: Client, filter: Arc<dyn UrlFilter>) -> Self {
        Self {
            client,
            monitor: Monitor::default(),
            routes: Mutex::default(),
            filter,
            parent: OnceLock::new(),
            heard: watch::Sender::new(0),
            list_changed: Notify::new(),
        }
    }

    /// Asks the parent process, if we are allowed there.
    pub async fn tell_parent(&self, op: &'static str, request: Value) -> Result<Option<Value>> {
        match self.parent.get() {
            Some(parent) => parent.ask(op, request).await.map(Some),
            None => Ok(None),
        }
    }

    /// Brings the monitor's list of tabs up to date. Of those that are new, the one in front comes first.
    pub async fn list(&self) -> Result<()> {
        let known: Vec<_> = self.routes.lock().keys().cloned().collect();
        let reply = self.client.send("root", "listTabs", json!({})).await?;
        let mut listed: Vec<_> = reply["tabs"].as_array().into_iter().flatten().collect();
        listed.sort_by_key(|form| form["selected"] != true);
        known
            .iter()
            .filter(|tab| listed.iter().all(|form| tab_id(&form["browserId"]) != **tab))
            .for_each(|tab| self.forget(tab));
        // A popup is in the list before the parent has said who opened it.
        self.catch_up().await?;
        let mut routes = self.routes.lock();
        for form in listed {
            let id = tab_id(&form["browserId"]);
            if known.contains(&id) && !routes.contains_key(&id) {
                continue;
            }
            let followed = routes.entry(id.clone()).or_default().followed;
            self.monitor.update(|state| {
                if state.tab(&id).is_none() {
                    state.tabs.push(Tab::new(id.clone(), None));
                }
                let tab = state.tab_mut(&id)?;
                text(&form["title"]).clone_into(&mut tab.title);
                (!followed).then(|| text(&form["url"]).clone_into(&mut tab.url))
            });
        }
        Ok(())
    }

    pub fn forget(&self, tab: &TabId) {
        let route = self.routes.lock().remove(tab);
        self.monitor.remove_tab(tab);
        for target in route.iter().flat_map(|route| route.targets.values()) {
            self.client.abandon(|actor| actor == target.console, &Error::TabGone);
        }
    }

    /// Enters a tab of our own into the monitor, and follows it.
    pub async fn adopt(&self, tab: &TabId, opener: Option<TabId>) -> Result<()> {
        self.routes.lock().entry(tab.clone()).or_default().own = true;
        self.monitor.update(|state| {
            state.tabs.retain(|open| open.id != *tab);
            state.add_tab(Tab::new(tab.clone(), opener.clone()), opener.is_some());
        });
        self.follow(tab).await
    }

    /// Follows a tab, and lets go of the person's others unless this one is our own.
    pub async fn choose(&self, tab: &TabId) -> Result<()> {
        let mut left = Vec::new();
        {
            let mut routes = self.routes.lock();
            let own = routes.get(tab).ok_or(Error::TabGone)?.own;
            for (other, route) in routes.iter_mut().filter(|(other, route)| !own && !route.own && *other != tab) {
                let Some(watcher) = route.watcher.as_ref().filter(|_| route.followed) else { continue };
                self.client.tell(watcher, "unwatchResources", json!({ "resourceTypes": RESOURCES }));
                self.client.tell(watcher, "unwatchTargets", json!({ "targetType": "frame" }));
                (route.followed, route.targets) = Default::default();
                self.monitor.update_tab(other, |tab| (tab.dialog, tab.loads) = Default::default());
                left.push(about(other));
            }
        }
        for request in left {
            self.tell_parent("unfollow", request).await?;
        }
        self.follow(tab).await
    }

    async fn follow(&self, tab: &TabId) -> Result<()> {
        let watcher = match self.routes.lock().get(tab).ok_or(Error::TabGone)? {
            route if route.followed => return Ok(()),
            route => route.watcher.clone(),
        };
        let form = self.client.send("root", "getTab", json!({ "browserId": about(tab)["tab"] })).await?;
        let descriptor = text(&form["tab"]["actor"]).to_owned();
        let watcher = match watcher {
            Some(watcher) => watcher,
            None => {
                let options = json!({ "isServerTargetSwitchingEnabled": true });
                text(&self.client.send(&descriptor, "getWatcher", options).await?["actor"]).to_owned()
            }
        };
        {
            let mut routes = self.routes.lock();
            let route = routes.get_mut(tab).ok_or(Error::TabGone)?;
            (route.descriptor, route.watcher, route.followed) = (descriptor, Some(watcher.clone()), true);
        }
        let targets = self.client.send(&watcher, "watchTargets", json!({ "targetType": "frame" }));
        let watched = async {
            targets.await?;
            self.client.send(&watcher, "watchResources", json!({ "resourceTypes": RESOURCES })).await.map(drop)
        };
        let watched = timeout(FOLLOW_PATIENCE, watched).await;
        if watched.is_err() {
            drop(self.client.send(&watcher, "watchResources", json!({ "resourceTypes": RESOURCES })));
        }
        self.tell_parent("follow", about(tab)).await?;
        watched.unwrap_or(Ok(()))
    }
}
