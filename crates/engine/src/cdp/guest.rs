//! Being a guest in the person's browser: its tabs are listed, but only the chosen one and our own are attached.

use serde_json::{Value, json};

use super::{
    routes::Routes,
    targets::{Targets, auto_attach},
};
use crate::{Error, Result, TabId, monitor::Tab, wire::text};

fn is_tab(info: &Value) -> bool {
    info["type"] == "page" && info["subtype"].is_null() && !text(&info["url"]).starts_with("devtools:")
}

impl Targets {
    /// Lists the person's tabs, and attaches to the one that they used last of those that the filter shows.
    pub async fn join(&self) -> Result<()> {
        let listed = self.connection.send(None, "Target.getTargets", json!({})).await?;
        let tabs = listed["targetInfos"].as_array().into_iter().flatten().filter(|info| is_tab(info));
        let mut tabs: Vec<_> = tabs.collect();
        // The list is in no order, but the tabs' own targets say which one is in front.
        let strip = self.connection.send(None, "Target.getTargets", json!({ "filter": [{ "type": "tab" }] })).await?;
        let front =
            strip["targetInfos"].as_array().into_iter().flatten().find(|tab| tab["embedderData"]["tabActive"] == true);
        tabs.sort_by_key(|info| front.is_none_or(|front| front["url"] != info["url"]));
        tabs.iter().for_each(|info| self.discovered(info));
        let discover = json!({ "discover": true, "filter": [{ "type": "page" }] });
        self.connection.send(None, "Target.setDiscoverTargets", discover).await?;
        // Only this holds a popup until we can hear its dialogs and filter its requests. It offers a session for every
        // other tab too, which we hand back unused.
        self.connection.send(None, "Target.setAutoAttach", auto_attach(&["page"])).await?;
        let tab = match self.monitor.read(|state| state.first_shown(&*self.filter)) {
            Some(tab) => self.choose(&tab).await.map(|()| tab)?,
            None => self.open_tab().await?,
        };
        self.monitor.update(|state| state.put_first(&tab));
        Ok(())
    }

    pub async fn open_tab(&self) -> Result<TabId> {
        // The person may be typing in the tab that is in front, or in another program.
        let unobtrusive = json!({ "url": "about:blank", "background": true });
        let created = self.send_in_context("Target.createTarget", unobtrusive).await?;
        let tab = TabId(text(&created["targetId"]).into());
        self.monitor.await_tab(&tab, true).await;
        self.routes.lock().guest.as_mut().map(|guest| guest.own.insert(tab.clone()));
        self.choose(&tab).await?;
        // Until its page has taken our first commands, a navigation would lose its events.
        let session = self.routes.lock().tab(&tab)?.session.clone();
        self.connection.send(Some(&session), "Page.getFrameTree", json!({})).await.map(|_| tab)
    }

    /// Attaches to a tab if we are a guest, and lets go of the person's others unless they opened this one.
    pub async fn choose(&self, tab: &TabId) -> Result<()> {
        let attach = {
            let Routes { tabs, guest: Some(guest), .. } = &mut *self.routes.lock() else { return Ok(()) };
            let others = tabs.iter().filter(|(other, _)| *other != tab && !guest.own.contains(*other));
            for (_, route) in others.filter(|_| !guest.own.contains(tab)) {
                drop(self.connection.send(None, "Target.detachFromTarget", json!({ "sessionId": *route.session })));
            }
            guest.awaited.extend((!tabs.contains_key(tab)).then(|| tab.clone()));
            !tabs.contains_key(tab)
        };
        if attach {
            self.connection.send(None, "Target.attachToTarget", json!({ "targetId": *tab.0, "flatten": true })).await?;
        }
        Ok(())
    }

    pub fn may_close(&self, tab: &TabId) -> Result<()> {
        match &self.routes.lock().guest {
            Some(guest) if !guest.own.contains(tab) => Err(Error::NotOurs),
            _ => Ok(()),
        }
    }

    /// A tab has appeared, or has a new address.
    pub fn discovered(&self, info: &Value) {
        let id = TabId(text(&info["targetId"]).into());
        let opener = info["openerId"].as_str().map(|id| TabId(id.into()));
        let routes = self.routes.lock();
        if !is_tab(info) || routes.tabs.contains_key(&id) {
            return;
        }
        let url = text(&info["url"]).to_owned();
        let popup = opener.as_ref().is_some_and(|opener| routes.tabs.contains_key(opener));
        self.monitor.update(|state| match state.tab_mut(&id) {
            Some(tab) => tab.url = url,
            // A popup enters the monitor once it is attached, so that nobody finds it there before it can be used.
            None if popup => {}
            None => state.tabs.push(Tab { url, ..Tab::new(id, opener) }),
        });
    }

    pub fn destroyed(&self, tab: &TabId) {
        self.routes.lock().guest.as_mut().map(|guest| guest.own.remove(tab));
        self.monitor.remove_tab(tab);
    }
}
