//! Holds requests, and lets each pass, stops it or answers it.

use base64::{Engine as _, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::targets::Targets;
use crate::{
    TabId,
    connection::SessionId,
    monitor::{Failure, Request, RequestKind, Tab, Verdict},
    wire::text,
};

impl Targets {
    /// The requests that must wait for us: those that the filter may refuse, and documents once they are answered.
    pub fn interception(&self, all: bool) -> Value {
        let filtered = if all || self.filter.restricts_network() { "*" } else { "file:*" };
        let answers = json!({ "urlPattern": "http*", "resourceType": "Document", "requestStage": "Response" });
        json!({ "patterns": [{ "urlPattern": filtered }, answers] })
    }

    /// Decides on a request that is about to leave, or on a document that has been answered or has failed.
    pub fn paused(&self, session: Option<&SessionId>, params: &Value) {
        let (id, url) = (&params["requestId"], text(&params["request"]["url"]));
        let document = params["resourceType"] == "Document";
        let failure = text(&params["responseErrorReason"]);
        let left = !failure.is_empty() || !params["responseStatusCode"].is_null();
        let verdict = self.monitor.update(|state| {
            let tab = state.tab_mut(&TabId(text(&params["frameId"]).into()));
            match tab.and_then(|tab| unreachable(tab, failure)) {
                Some(()) => Verdict::Stop,
                None if left && state.admit(url, document, &*self.filter) => Verdict::Pass,
                None if left => Verdict::Stop,
                None => state.judge(url, document, &*self.filter),
            }
        });
        let (method, mut decision) = match verdict {
            Verdict::Pass => ("Fetch.continueRequest", json!({})),
            // An aborted navigation leaves the present page in place; any other reason shows an error page.
            Verdict::Stop => {
                ("Fetch.failRequest", json!({ "errorReason": if document { "Aborted" } else { "BlockedByClient" } }))
            }
            Verdict::Answer(canned) => {
                let headers = canned.headers(text(&params["request"]["headers"]["Origin"]));
                let headers: Vec<_> =
                    headers.iter().map(|(name, value)| json!({ "name": name, "value": value })).collect();
                let body = BASE64_STANDARD.encode(&canned.body);
                let answer = json!({ "responseCode": canned.status, "responsePhrase": "Mock", "responseHeaders": headers, "body": body });
                ("Fetch.fulfillRequest", answer)
            }
        };
        decision["requestId"] = id.clone();
        drop(self.connection.send(session, method, decision));
    }
}

/// Notes that the tab's navigation found no server, if that is what `reason` says. The caller then aborts it, so that an
/// error page does not replace what the tab shows.
fn unreachable(tab: &mut Tab, reason: &str) -> Option<()> {
    let error = match reason {
        "ConnectionRefused" => "net::ERR_CONNECTION_REFUSED",
        "ConnectionReset" => "net::ERR_CONNECTION_RESET",
        "ConnectionClosed" => "net::ERR_CONNECTION_CLOSED",
        "ConnectionFailed" => "net::ERR_CONNECTION_FAILED",
        "NameNotResolved" => "net::ERR_NAME_NOT_RESOLVED",
        "AddressUnreachable" => "net::ERR_ADDRESS_UNREACHABLE",
        "InternetDisconnected" => "net::ERR_INTERNET_DISCONNECTED",
        "TimedOut" => "net::ERR_TIMED_OUT",
        // The rest have no name here. Only the error page's own event tells a bad certificate from an empty answer.
        _ => return None,
    };
    let open = |request: &&mut Request| {
        request.kind == RequestKind::Document && request.frame.is_top() && request.ended.is_none()
    };
    tab.requests.entries_mut().filter(open).last()?.failure = Some(Failure::Network(error.into()));
    Some(())
}
