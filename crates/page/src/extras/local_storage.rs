//! Reaches an origin's local storage without leaving the current page.

use serde_json::json;
use webhelm_engine::{
    FrameId, Navigation, Script, TabId, World,
    monitor::{BLANK_PATH, State},
};

use crate::{
    Call, Error, Result,
    call::Patience,
    client::garbled,
    origins::origin_of,
    parts::Parts,
    protocol::{Item, StorageChange},
    scripts::STORAGE,
};

/// Changes the local storage of the origin that the tab shows, and gives what it holds.
pub(super) async fn local_storage(
    parts: &Parts,
    tab: &TabId,
    origin: &str,
    set: &[Item],
    remove: &[&str],
) -> Result<Vec<Item>> {
    let argument = json!(StorageChange {
        origin: origin.into(),
        set: set.into(),
        remove: remove.iter().map(|&name| name.into()).collect()
    });
    let script = Script { world: World::Isolated, function: STORAGE, argument: &argument };
    let items = parts.engine.call(&FrameId::top(tab), script).await?;
    let elsewhere = || Error::Usage(format!("No page of {origin} could be opened, so its storage is out of reach."));
    serde_json::from_str(&items.ok_or_else(elsewhere)?).map_err(garbled)
}

/// The current tab if it shows the origin, or else `spare`, which is opened and sent there. Where we can answer a
/// request ourselves, the site hears nothing of it.
pub(super) async fn tab_at(parts: &Parts, origin: &str, spare: &mut Option<TabId>, call: &Call) -> Result<TabId> {
    if origin_of(&parts.tabs.raw_url()).as_deref() == Some(origin) {
        return Ok(parts.tabs.current());
    }
    spare_at(parts, origin, spare, call).await
}

pub(crate) async fn spare_at(parts: &Parts, origin: &str, spare: &mut Option<TabId>, call: &Call) -> Result<TabId> {
    call.waiting_for(format!("a page of {origin}"));
    let tab = match spare {
        Some(tab) => tab.clone(),
        None => spare.insert(parts.engine.open_tab().await?).clone(),
    };
    parts.engine.select_tab(&tab).await?;
    let path = if parts.engine.intercept(true).await.is_ok() { BLANK_PATH } else { "/robots.txt" };
    parts.engine.navigate(&tab, &Navigation::To(format!("{origin}{path}"))).await?;
    let loaded = |state: &State| state.tab(&tab).is_none_or(|tab| tab.loads.is_empty() || tab.dialog.is_some());
    let mut patience = Patience::until(call.deadline());
    while !parts.engine.monitor().read(loaded) && patience.again().await {
        parts.engine.refresh(&tab, None).await?;
    }
    Ok(tab)
}

pub(crate) async fn close_spare(parts: &Parts, spare: Option<TabId>) -> Result<()> {
    let Some(tab) = spare else { return Ok(()) };
    let _ = parts.engine.intercept(parts.engine.monitor().read(|state| !state.mocks.is_empty())).await;
    parts.engine.close_tab(&tab).await?;
    Ok(parts.engine.select_tab(&parts.tabs.current()).await?)
}
