//! Turns the events of frames into the stages of their loads.

use std::time::Instant;

use serde_json::Value;

use crate::{
    FrameId, TabId,
    monitor::{Stage, Tab},
    wire::text,
};
use std::sync::Arc;

pub(super) fn event(tab: &mut Tab, method: &str, params: &Value) {
    let frame = frame_id(&tab.id, params.get("frameId").unwrap_or(&params["frame"]["id"]));
    let url = text(&params["url"]);
    match (method, tab.stage(&frame)) {
        ("Page.frameRequestedNavigation", now) => match text(&params["disposition"]) {
            "currentTab" if now != Some(Stage::Fetching) => tab.enter(frame, Stage::Asked, url),
            "newTab" | "newWindow" => tab.opening = Some(Instant::now()),
            _ => {}
        },
        ("Page.frameStartedLoading", None | Some(Stage::Asked)) => {
            let url = tab.loads.get(&frame).map(|load| load.url.clone()).unwrap_or_default();
            tab.enter(frame, Stage::Loading, &url);
        }
        ("Page.frameNavigated", _) => {
            let details = &params["frame"];
            let url = format!("{}{}", text(&details["url"]), text(&details["urlFragment"]));
            tab.commit(frame.clone(), details["unreachableUrl"].as_str().unwrap_or(&url));
            if params["type"] == "BackForwardCacheRestore" {
                tab.loads.remove(&frame);
            }
        }
        ("Page.navigatedWithinDocument", _) => tab.move_within(&frame, url),
        // In the other stages, this is the end of the load before the one that we track.
        ("Page.frameStoppedLoading", Some(Stage::Loading)) => drop(tab.loads.remove(&frame)),
        _ => {}
    }
}

/// A tab's top frame has the tab's own id.
pub(super) fn frame_id(tab: &TabId, id: &Value) -> FrameId {
    FrameId { tab: tab.clone(), child: id.as_str().filter(|id| **id != *tab.0).map(Arc::from) }
}
