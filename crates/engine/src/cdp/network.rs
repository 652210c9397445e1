//! Turns network events into the monitor's request log.

use std::{collections::HashMap, time::Instant};

use serde_json::Value;

use super::loads::frame_id;
use crate::{
    connection::SessionId,
    monitor::{Failure, LOG_LENGTH, Request, RequestKind, Stage, Tab},
    wire::text,
};

/// For each of the protocol's request ids, its number in the log and the session that has its bodies.
#[derive(Default)]
pub(super) struct Routes(HashMap<String, (u64, SessionId)>);

impl Routes {
    pub fn find(&self, number: u64) -> Option<(String, SessionId)> {
        self.0.iter().find(|(_, route)| route.0 == number).map(|(id, route)| (id.clone(), route.1.clone()))
    }

    pub fn event(&mut self, tab: &mut Tab, session: &str, method: &str, params: &Value) {
        let id = text(&params["requestId"]);
        let now = Some(Instant::now());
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
                    redirected.ended = now;
                }
                self.started(tab, session, params);
            }
            ("Network.responseReceived", Some(request)) => answered(request, &params["response"]),
            ("Network.loadingFinished", Some(request)) => request.ended = now,
            ("Network.loadingFailed", Some(request)) => {
                let reason = text(&params["errorText"]);
                request.ended = now;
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
        let number = tab.requests.push(request);
        self.0.insert(text(&params["requestId"]).to_owned(), (number, session.into()));
        if self.0.len() > 2 * LOG_LENGTH {
            self.0.retain(|_, route| route.0 > tab.requests.dropped());
        }
    }
}

fn answered(request: &mut Request, response: &Value) {
    request.answer(response["status"].as_u64(), headers(response));
}

fn headers(message: &Value) -> impl Iterator<Item = (&str, &str)> {
    message["headers"].as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), text(value)))
}
