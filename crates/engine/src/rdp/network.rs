//! Turns Firefox's network resources into the monitor's request log.

use std::time::Instant;

use serde_json::{Value, json};

use super::{
    client::Client,
    grips,
    refresh::THROTTLE,
    routes::{RequestRoutes, TabRoute},
};
use crate::{
    Bodies, FrameId, Monitor, TabId,
    monitor::{Failure, LOG_LENGTH, Request, RequestKind, Stage, Tab, kept_headers, span},
    wire::text,
};

/// Notes a navigation that the filter stopped. The tab keeps its page.
pub(super) fn refuse(tab: &mut Tab, url: &str) {
    let top = FrameId::top(&tab.id);
    let mut request = Request::new(top.clone(), RequestKind::Document, "GET", url, std::iter::empty());
    (request.failure, request.ended) = (Some(Failure::Blocked), Some(Instant::now()));
    tab.requests.push(request);
    tab.loads.remove(&top);
}

pub(super) fn started(route: &mut TabRoute, tab: &mut Tab, item: &Value) {
    let url = text(&item["url"]);
    let kind = match text(&item["cause"]["type"]) {
        _ if !url.starts_with("http") && !url.starts_with("ws") => return,
        "document" | "subdocument" => RequestKind::Document,
        "script" | "stylesheet" => RequestKind::Code,
        "xhr" | "fetch" => RequestKind::Data,
        _ => RequestKind::Other,
    };
    let frame = match text(&item["cause"]["type"]) {
        "document" => FrameId::top(&tab.id),
        _ => route.frame(&tab.id, &item["browsingContextID"]),
    };
    // This news may come later than the document that it is about.
    let arrived = route
        .targets
        .get(&frame)
        .is_some_and(|target| target.since.elapsed() < THROTTLE && target.url != "about:blank");
    if kind == RequestKind::Document && !frame.is_top() && !arrived {
        tab.enter(frame.clone(), Stage::Fetching, url);
    } else if let Some(load) =
        tab.loads.get_mut(&frame).filter(|load| kind == RequestKind::Document && load.stage == Stage::Fetching)
    {
        url.clone_into(&mut load.url);
    }
    let number = tab.requests.push(Request::new(frame, kind, text(&item["method"]), url, std::iter::empty()));
    route.requests.0.insert(item["resourceId"].to_string(), (number, text(&item["actor"]).to_owned()));
    if !item["blockedReason"].is_null() {
        route.requests.updated(tab, &json!({ "resourceId": item["resourceId"], "resourceUpdates": item }));
    }
}

impl RequestRoutes {
    pub fn actor(&self, number: u64) -> Option<String> {
        self.0.values().find(|(known, _)| *known == number).map(|(_, actor)| actor.clone())
    }

    /// Forgets the requests that the log has dropped, and returns their actors.
    pub fn prune(&mut self, tab: &Tab) -> Vec<String> {
        let full = self.0.len() > LOG_LENGTH + 100;
        self.0
            .extract_if(|_, (number, _)| full && *number <= tab.requests.dropped())
            .map(|(_, (_, actor))| actor)
            .collect()
    }

    pub fn updated(&self, tab: &mut Tab, item: &Value) {
        let news = &item["resourceUpdates"];
        let Some(request) = self.0.get(&item["resourceId"].to_string()).and_then(|route| tab.requests.get_mut(route.0))
        else {
            return;
        };
        if let Ok(status @ 1..) = text(&news["status"]).parse() {
            request.answer(Some(status), std::iter::empty());
        }
        request.cost.took = span(news["totalTime"].as_f64()).or(request.cost.took);
        request.cost.bytes = news["transferredSize"].as_u64().or(request.cost.bytes);
        request.cost.cached |= news["fromCache"] == true;
        request.failure = match &news["blockedReason"] {
            Value::Null => request.failure.take(),
            reason if reason == 0 => None,
            reason if text(reason).starts_with("NS_BINDING_") || reason == "NS_ERROR_PARSED_DATA_CACHED" => {
                Some(Failure::Cancelled)
            }
            reason => Some(Failure::Network(grips::show(reason))),
        };
        // Firefox 140 has no word for the end, and later ones may leave it out after a 304. The time comes once it is over.
        let whole =
            news["responseEndAvailable"] == true || (request.cost.took.is_some() && request.cost.bytes.is_some());
        if !whole && request.failure.is_none() {
            return;
        }
        request.ended = Some(Instant::now());
        let (frame, url, status) = (request.frame.clone(), request.url.clone(), request.status);
        let last = request.kind == RequestKind::Document && !matches!(status, Some(301..=303 | 307 | 308));
        // No event says that a navigation has ended without a document.
        if last && tab.loads.get(&frame).is_some_and(|load| load.stage == Stage::Fetching && load.url == url) {
            match status {
                Some(204 | 205) => drop(tab.loads.remove(&frame)),
                _ => tab.enter(frame, Stage::Asked, ""),
            }
        }
    }
}

/// Fetches a request's bodies, and puts its headers into the log: Firefox sends neither unasked.
pub(super) async fn details(client: &Client, monitor: &Monitor, tab: &TabId, number: u64, actor: &str) -> Bodies {
    let ask = async |kind| client.send(actor, kind, json!({})).await.unwrap_or_default();
    let headers = |reply: Value| {
        let listed = reply["headers"].as_array().into_iter().flatten();
        let pairs: Vec<_> = listed.map(|header| (text(&header["name"]), grips::show(&header["value"]))).collect();
        kept_headers(pairs.iter().map(|(name, value)| (*name, &**value)))
    };
    let both = (headers(ask("getRequestHeaders").await), headers(ask("getResponseHeaders").await));
    monitor.update(|state| {
        let request = state.tab_mut(tab)?.requests.get_mut(number)?;
        (request.request_headers, request.response_headers) = both;
        Some(())
    });
    let request = client.string(ask("getRequestPostData").await["postData"]["text"].take()).await;
    let mut content = ask("getResponseContent").await["content"].take();
    let response = client.string(content["text"].take()).await;
    Bodies {
        request: request.ok().flatten(),
        response: response.ok().flatten().filter(|_| content["encoding"] != "base64"),
    }
}
