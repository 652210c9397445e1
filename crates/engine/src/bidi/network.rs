//! Turns BiDi's network events into the monitor's request log.

use std::{collections::HashMap, time::Instant};

use serde_json::Value;

use crate::{
    FrameId,
    monitor::{Cost, Failure, LOG_LENGTH, Request, RequestKind, Stage, Tab, span},
    wire::text,
};

/// The log's number for each request id and redirect count.
#[derive(Default)]
pub(super) struct Routes(HashMap<(String, u64), u64>);

impl Routes {
    pub fn find(&self, number: u64) -> Option<String> {
        self.0.iter().find(|(_, known)| **known == number).map(|((id, _), _)| id.clone())
    }

    pub fn event(&mut self, tab: &mut Tab, frame: FrameId, method: &str, params: &Value) {
        let details = &params["request"];
        let key = (text(&details["request"]).to_owned(), params["redirectCount"].as_u64().unwrap_or_default());
        if method == "network.beforeRequestSent" {
            // It is sent again with a login, so that challenge was not its answer.
            if let Some(challenged) = self.0.get(&key).and_then(|&number| tab.requests.get_mut(number)) {
                return (challenged.status, challenged.answered, challenged.ended) = (None, None, None);
            }
            let kind = match (text(&details["destination"]), text(&details["initiatorType"])) {
                _ if params["navigation"].is_string() => RequestKind::Document,
                ("script" | "style", _) => RequestKind::Code,
                (_, "fetch" | "xmlhttprequest") => RequestKind::Data,
                _ if text(&details["url"]).starts_with("data:") => return,
                _ => RequestKind::Other,
            };
            let request = Request::new(frame, kind, text(&details["method"]), text(&details["url"]), headers(details));
            self.0.insert(key, tab.requests.push(request));
            if self.0.len() > 2 * LOG_LENGTH {
                self.0.retain(|_, number| *number > tab.requests.dropped());
            }
            return;
        }
        let Some(request) = self.0.get(&key).and_then(|&number| tab.requests.get_mut(number)) else { return };
        match method {
            "network.responseStarted" | "network.responseCompleted" if request.status.is_none() => {
                request.answer(params["response"]["status"].as_u64(), headers(&params["response"]));
            }
            "network.fetchError" => {
                request.failure = Some(match text(&params["errorText"]) {
                    "NS_BINDING_ABORTED" | "NS_BINDING_CANCELLED_OLD_LOAD" => Failure::Cancelled,
                    "NS_ERROR_ABORT" => Failure::Blocked,
                    reason => Failure::Network(reason.to_owned()),
                });
            }
            _ => {}
        }
        if method == "network.responseCompleted" {
            let (response, timings) = (&params["response"], &details["timings"]);
            let time = |name: &str| timings[name].as_f64().filter(|time| *time > 0.0);
            let until = |name| span(time(name).zip(time("requestTime")).map(|(end, start)| end - start));
            request.cost = Cost {
                waited: until("responseStart"),
                took: until("responseEnd"),
                bytes: response["bytesReceived"].as_u64(),
                cached: response["fromCache"] == true,
                protocol: text(&response["protocol"]).to_owned(),
            };
        }
        if method == "network.responseCompleted" || method == "network.fetchError" {
            request.ended = Some(Instant::now());
            // These leave the old document, and no event of the frame says so.
            let stays = matches!(request.status, Some(204 | 205)) || request.failure == Some(Failure::Blocked);
            if request.kind == RequestKind::Document && stays && tab.stage(&frame) == Some(Stage::Fetching) {
                tab.loads.remove(&frame);
            }
        }
    }
}

pub(super) fn headers(message: &Value) -> impl Iterator<Item = (&str, &str)> {
    message["headers"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|header| (text(&header["name"]), text(&header["value"]["value"])))
}
