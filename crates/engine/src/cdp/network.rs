//! Turns network events into the monitor's request log.

use std::{collections::HashMap, time::Instant};

use serde_json::Value;

use super::loads::frame_id;
use crate::{
    FrameId,
    connection::SessionId,
    monitor::{Failure, LOG_LENGTH, Request, RequestKind, Stage, Tab, kept_headers, span},
    wire::text,
};

/// For each of the protocol's request ids, its number in the log, the session that has its bodies, and when it began, in seconds.
#[derive(Default)]
pub(super) struct Routes(HashMap<String, (u64, SessionId, Option<f64>)>);

impl Routes {
    pub fn find(&self, number: u64) -> Option<(String, SessionId)> {
        self.0.iter().find(|(_, route)| route.0 == number).map(|(id, route)| (id.clone(), route.1.clone()))
    }

    pub fn event(&mut self, tab: &mut Tab, session: &str, method: &str, params: &Value) {
        let id = text(&params["requestId"]);
        let now = Some(Instant::now());
        let began = self.0.get(id).and_then(|route| route.2);
        let took = span(params["timestamp"].as_f64().zip(began).map(|(now, began)| (now - began) * 1000.0));
        let request = self.0.get_mut(id).and_then(|route| {
            // A frame's document is asked for in the parent's process, and may arrive in another.
            if *route.1 != *session {
                route.1 = session.into();
            }
            tab.requests.get_mut(route.0)
        });
        match (method, request) {
            ("Network.requestWillBeSent", earlier) => {
                if let Some(redirected) = earlier {
                    answered(redirected, &params["redirectResponse"]);
                    (redirected.ended, redirected.cost.took) = (now, took);
                }
                self.started(tab, session, params);
            }
            ("Network.responseReceived", Some(request)) => answered(request, &params["response"]),
            ("Network.requestServedFromCache", Some(request)) => request.cost.cached = true,
            ("Network.loadingFinished", Some(request)) => {
                (request.ended, request.cost.took) = (now, took);
                request.cost.bytes = params["encodedDataLength"].as_f64().map(|bytes| bytes as u64);
            }
            ("Network.webSocketCreated", _) => {
                let (frame, url) = (FrameId::top(&tab.id), text(&params["url"]));
                let request = Request::new(frame, RequestKind::Other, "GET", url, std::iter::empty());
                self.add(tab, Request { socket: Some(Box::default()), ..request }, session, params);
            }
            (_, Some(request)) if request.socket.is_some() => drop(socket_event(request, method, params)),
            ("Network.loadingFailed", Some(request)) => {
                let reason = text(&params["errorText"]);
                (request.ended, request.cost.took) = (now, took);
                request.failure.get_or_insert_with(|| match reason {
                    "net::ERR_ABORTED" => Failure::Cancelled,
                    _ if reason.starts_with("net::ERR_BLOCKED_BY_CLIENT") => Failure::Blocked,
                    _ => Failure::Network(params["corsErrorStatus"]["corsError"].as_str().unwrap_or(reason).to_owned()),
                });
                if request.kind == RequestKind::Document {
                    let (frame, cancelled) = (request.frame.clone(), reason == "net::ERR_ABORTED");
                    let replaced = tab.requests.iter().rev().any(|(_, other)| {
                        other.kind == RequestKind::Document && other.frame == frame && other.ended.is_none()
                    });
                    // A download or an empty answer leaves the old document. Any other failure loads an error page.
                    let fetching = tab.loads.get(&frame).is_some_and(|load| load.stage == Stage::Fetching);
                    if cancelled && fetching && !replaced {
                        tab.loads.remove(&frame);
                    }
                }
            }
            _ => {}
        }
    }

    fn started(&mut self, tab: &mut Tab, session: &str, params: &Value) {
        let url = text(&params["request"]["url"]);
        let kind = match text(&params["type"]) {
            "Document" => RequestKind::Document,
            // A worker's script has no loader, and ends in the worker's own session.
            "Script" | "Stylesheet" if params["loaderId"] != "" => RequestKind::Code,
            "XHR" | "Fetch" => RequestKind::Data,
            _ if url.starts_with("data:") => return,
            _ => RequestKind::Other,
        };
        let frame = frame_id(&tab.id, &params["frameId"]);
        let request =
            Request::new(frame.clone(), kind, text(&params["request"]["method"]), url, headers(&params["request"]));
        if kind == RequestKind::Document {
            tab.enter(frame, Stage::Fetching, &request.url);
        }
        self.add(tab, request, session, params);
    }

    fn add(&mut self, tab: &mut Tab, request: Request, session: &str, params: &Value) {
        let route = (tab.requests.push(request), session.into(), params["timestamp"].as_f64());
        self.0.insert(text(&params["requestId"]).to_owned(), route);
        if self.0.len() > 2 * LOG_LENGTH {
            self.0.retain(|_, route| route.0 > tab.requests.dropped());
        }
    }
}

fn answered(request: &mut Request, response: &Value) {
    request.answer(response["status"].as_u64(), headers(response));
    request.cost.waited = span(response["timing"]["receiveHeadersEnd"].as_f64());
    request.cost.cached |= response["fromDiskCache"] == true;
    request.cost.protocol = text(&response["protocol"]).to_owned();
}

fn socket_event(request: &mut Request, method: &str, params: &Value) -> Option<()> {
    let (socket, payload) = (request.socket.as_mut()?, text(&params["response"]["payloadData"]));
    match method.strip_prefix("Network.webSocket")? {
        "WillSendHandshakeRequest" => {
            request.request_headers = kept_headers(headers(&params["request"]));
            return None;
        }
        "HandshakeResponseReceived" => answered(request, &params["response"]),
        way @ ("FrameSent" | "FrameReceived") if params["response"]["opcode"] == 1 => {
            socket.add(way == "FrameSent", Some(payload), payload.len())
        }
        // These are in Base64.
        way @ ("FrameSent" | "FrameReceived") => {
            socket.add(way == "FrameSent", None, payload.trim_end_matches('=').len() * 3 / 4)
        }
        "FrameError" => request.failure = Some(Failure::Network(text(&params["errorMessage"]).to_owned())),
        "Closed" => socket.closed = true,
        _ => {}
    }
    request.ended.get_or_insert_with(Instant::now);
    Some(())
}

fn headers(message: &Value) -> impl Iterator<Item = (&str, &str)> {
    message["headers"].as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), text(value)))
}
