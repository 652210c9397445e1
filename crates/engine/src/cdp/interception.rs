//! Holds requests, and lets each pass, stops it or answers it.

use base64::{Engine as _, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::targets::Targets;
use crate::{
    TabId,
    connection::SessionId,
    logins::{Answer, Asker, Challenge},
    monitor::{Failure, Request, RequestKind, State, Tab, Verdict},
    wire::text,
};

const KEPT_PDFS: usize = 3;
const LARGEST_KEPT_PDF: usize = 16 << 20;

impl Targets {
    /// Only a request that has been held tells of its challenge.
    pub fn holds_all(&self, for_mocks: bool) -> bool {
        for_mocks || self.filter.restricts_network() || self.logins.are_any()
    }

    pub fn challenged(&self, session: Option<SessionId>, params: &Value) {
        let (request, asked) = (text(&params["requestId"]).to_owned(), &params["authChallenge"]);
        let asker =
            if asked["source"] == "Proxy" { Asker::Proxy(Some(text(&asked["origin"]).into())) } else { Asker::Site };
        let [url, realm] = [&params["request"]["url"], &asked["realm"]].map(|part| text(part).to_owned());
        let connection = self.connection.clone();
        self.logins.answer(Challenge { request: request.clone(), url, asker, realm }, move |answer| {
            let answer = match answer {
                Answer::Give(login) => {
                    json!({ "response": "ProvideCredentials", "username": login.user, "password": login.password })
                }
                Answer::Cancel => json!({ "response": "CancelAuth" }),
                Answer::Unknown => json!({ "response": "Default" }),
            };
            let params = json!({ "requestId": request, "authChallengeResponse": answer });
            drop(connection.send(session.as_ref(), "Fetch.continueWithAuth", params));
        });
    }

    /// Decides on a request that is about to leave, or on a document that has been answered or has failed.
    pub fn paused(&self, session: Option<SessionId>, params: &Value) {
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
            Verdict::Pass if is_shown_pdf(params) => return self.keep_pdf(session, id.clone(), url.to_owned()),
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
        let connection = self.connection.clone();
        let go = move || drop(connection.send(session.as_ref(), method, decision));
        if left { go() } else { self.logins.let_leave(text(id), url, go) }
    }

    /// Copies an answer, and lets it go on. No script could read it from the browser's viewer.
    fn keep_pdf(&self, session: Option<SessionId>, request: Value, url: String) {
        let (connection, monitor, request) =
            (self.connection.clone(), self.monitor.clone(), json!({ "requestId": request }));
        self.runtime.spawn(async move {
            let body = connection.send(session.as_ref(), "Fetch.getResponseBody", request.clone()).await;
            let bytes = body.ok().and_then(|body| BASE64_STANDARD.decode(text(&body["body"])).ok());
            monitor.update(|State { pdfs, .. }| {
                pdfs.retain(|(known, _)| *known != url);
                pdfs.drain(..pdfs.len().saturating_sub(KEPT_PDFS - 1));
                pdfs.extend(bytes.filter(|bytes| bytes.len() <= LARGEST_KEPT_PDF).map(|bytes| (url, bytes.into())));
            });
            drop(connection.send(session.as_ref(), "Fetch.continueRequest", request));
        });
    }
}

fn is_shown_pdf(answer: &Value) -> bool {
    let header = |name: &str| {
        let mut headers = answer["responseHeaders"].as_array().into_iter().flatten();
        headers
            .find(|one| text(&one["name"]).eq_ignore_ascii_case(name))
            .map(|one| text(&one["value"]).to_lowercase())
            .unwrap_or_default()
    };
    answer["responseStatusCode"] == 200
        && header("content-type").starts_with("application/pdf")
        && !header("content-disposition").starts_with("attachment")
        && header("content-length").parse().unwrap_or(0) <= LARGEST_KEPT_PDF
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
