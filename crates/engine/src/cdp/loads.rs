//! Tracks each frame from the wish to navigate to a loaded document.

use std::time::Instant;

use serde_json::Value;

use super::{targets::frame_id, wire::text};
use crate::{
    FrameId,
    monitor::{Failure, Load, RequestKind, Stage, Tab},
};

pub(super) fn enter(tab: &mut Tab, frame: FrameId, stage: Stage, url: &str) {
    let name = tab.loads.remove(&frame).map(|load| load.name).unwrap_or_default();
    tab.loads.insert(frame, Load { url: url.to_owned(), name, stage, since: Instant::now() });
}

fn stage(tab: &Tab, frame: &FrameId) -> Option<Stage> {
    tab.loads.get(frame).map(|load| load.stage)
}

/// A window that a page opens has no URL until its first navigation starts.
pub(super) fn opened(tab: &mut Tab, url: &str) {
    if url != "about:blank" {
        enter(tab, FrameId::top(&tab.id), Stage::Asked, url);
    }
}

pub(super) fn removed(tab: &mut Tab, frame: &FrameId) {
    tab.loads.remove(frame);
    orphan_requests(tab, |owner, _| owner == frame);
}

/// The browser reports no end for the requests of a document that has gone.
fn orphan_requests(tab: &mut Tab, orphaned: impl Fn(&FrameId, RequestKind) -> bool) {
    for request in tab.requests.entries_mut() {
        if request.ended.is_none() && orphaned(&request.frame, request.kind) {
            request.ended = Some(Instant::now());
            request.failure = Some(Failure::Cancelled);
        }
    }
}

pub(super) fn event(tab: &mut Tab, method: &str, params: &Value) {
    let frame = frame_id(&tab.id, params.get("frameId").unwrap_or(&params["frame"]["id"]));
    let url = text(&params["url"]);
    match (method, stage(tab, &frame)) {
        ("Page.frameRequestedNavigation", now) => match text(&params["disposition"]) {
            "currentTab" if now != Some(Stage::Fetching) => enter(tab, frame, Stage::Asked, url),
            "newTab" | "newWindow" => tab.opening = Some(Instant::now()),
            _ => {}
        },
        ("Page.frameStartedLoading", None | Some(Stage::Asked)) => {
            let url = tab.loads.get(&frame).map(|load| load.url.clone()).unwrap_or_default();
            enter(tab, frame, Stage::Loading, &url);
        }
        ("Page.frameNavigated", _) => committed(tab, frame, &params["frame"]),
        ("Page.navigatedWithinDocument", now) => {
            if frame.is_top() {
                url.clone_into(&mut tab.url);
            }
            if now == Some(Stage::Asked) {
                tab.loads.remove(&frame);
            }
        }
        // In the other stages, this is the end of the load before the one that we track.
        ("Page.frameStoppedLoading", Some(Stage::Loading)) => drop(tab.loads.remove(&frame)),
        _ => {}
    }
}

fn committed(tab: &mut Tab, frame: FrameId, details: &Value) {
    let url = match details["unreachableUrl"].as_str() {
        Some(url) => url.to_owned(),
        None => format!("{}{}", text(&details["url"]), text(&details["urlFragment"])),
    };
    if frame.is_top() {
        tab.loads.clear();
        tab.url.clone_from(&url);
        tab.committed = Some(Instant::now());
        tab.chooser = None;
    }
    orphan_requests(tab, |owner, kind| if *owner == frame { kind != RequestKind::Document } else { frame.is_top() });
    let name = text(&details["name"]).to_owned();
    tab.loads.insert(frame, Load { url, name, stage: Stage::Loading, since: Instant::now() });
}
