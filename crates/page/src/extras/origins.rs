//! The origins that the agent has been to, and the way to one's local storage without leaving the current page.

use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;
use webhelm_engine::{
    FrameId, Navigation, Script, TabId, World,
    monitor::{BLANK_PATH, RequestKind, State},
};

use crate::{Browser, Call, Error, Result, call::Patience, client::garbled};

const SCRIPT: &str = concat!(
    "function (request) {\n",
    include_str!("../../js/util.js"),
    include_str!("../../js/storage.js"),
    "return storage(request);\n}"
);

const MOST_ORIGINS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Item {
    pub name: String,
    pub value: String,
}

/// Only a web page has one.
pub(super) fn origin_of(url: &str) -> Option<String> {
    Some(Url::parse(url).ok().filter(|url| url.scheme().starts_with("http"))?.origin().ascii_serialization())
}

impl Browser {
    /// Notes the origins of the pages that have come since the agent was last told of events.
    pub(crate) fn note_origins(&mut self) {
        let (origins, since) = (&mut self.extras.origins, self.told);
        self.engine.monitor().read(|state| {
            let Some(tab) = state.tab(&self.current).filter(|_| origins.len() < MOST_ORIGINS) else { return };
            let new =
                tab.requests.iter().rev().map(|(_, request)| request).take_while(|request| request.started >= since);
            let pages = new.filter(|request| request.kind == RequestKind::Document && request.frame.is_top());
            origins.extend(pages.map(|request| &request.url).chain([&tab.url]).filter_map(|url| origin_of(url)));
        });
    }

    /// Changes the local storage of the origin that the tab shows, and gives what it holds.
    pub(super) async fn local_storage(
        &self,
        tab: &TabId,
        origin: &str,
        set: &[Item],
        remove: &[&str],
    ) -> Result<Vec<Item>> {
        let argument = json!({ "origin": origin, "set": set, "remove": remove });
        let script = Script { world: World::Isolated, function: SCRIPT, argument: &argument };
        let items = self.engine.call(&FrameId::top(tab), script).await?;
        let elsewhere =
            || Error::Usage(format!("No page of {origin} could be opened, so its storage is out of reach."));
        serde_json::from_str(&items.ok_or_else(elsewhere)?).map_err(garbled)
    }

    /// The current tab if it shows the origin, or else `spare`, which is opened and sent there. Where we can answer a
    /// request ourselves, the site hears nothing of it.
    pub(super) async fn tab_at(&self, origin: &str, spare: &mut Option<TabId>, call: &Call) -> Result<TabId> {
        if origin_of(&self.raw_url()).as_deref() == Some(origin) {
            return Ok(self.current.clone());
        }
        call.waiting_for(format!("a page of {origin}"));
        let tab = match spare {
            Some(tab) => tab.clone(),
            None => spare.insert(self.engine.open_tab().await?).clone(),
        };
        self.engine.select_tab(&tab).await?;
        let path = if self.engine.intercept(true).await.is_ok() { BLANK_PATH } else { "/robots.txt" };
        self.engine.navigate(&tab, &Navigation::To(format!("{origin}{path}"))).await?;
        let loaded = |state: &State| state.tab(&tab).is_none_or(|tab| tab.loads.is_empty() || tab.dialog.is_some());
        let mut patience = Patience::until(call.deadline());
        while !self.engine.monitor().read(loaded) && patience.again().await {
            self.engine.refresh(&tab).await?;
        }
        Ok(tab)
    }

    pub(super) async fn close_spare(&self, spare: Option<TabId>) -> Result<()> {
        let Some(tab) = spare else { return Ok(()) };
        let _ = self.engine.intercept(self.engine.monitor().read(|state| !state.mocks.is_empty())).await;
        self.engine.close_tab(&tab).await?;
        Ok(self.engine.select_tab(&self.current).await?)
    }
}
