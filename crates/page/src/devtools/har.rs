//! Writes a tab's requests as a HAR 1.2 that can be passed on: it has no bodies, cookies or credentials.

use std::{
    io::{self, Write},
    sync::LazyLock,
    time::Duration,
};

use regex_lite::Regex;
use serde_json::{Value, json};
use url::Url;
use webhelm_engine::monitor::{Cost, Failure, Request};

use crate::{
    Call, Result,
    parts::{Parts, Recording},
    policy::{MASK, Passwords},
    text,
};

/// What the name of a header or a parameter has in it, if its value may let somebody in.
const CREDENTIAL: &str =
    "auth|cookie|credential|[cx]srf|jwt|key|nonce|passw|pwd|saml|secret|sess|signature|ticket|token";

#[expect(clippy::unwrap_used, reason = "the patterns are constants")]
static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    let parameter = format!(r"(?i)([?&;#](?:[^=&#?;]*(?:{CREDENTIAL})[^=&#?;]*|code|sid|sig|state)=)[^&#\s]+");
    [format!("(?i){CREDENTIAL}|^sec-websocket-protocol$"), parameter].map(|pattern| Regex::new(&pattern).unwrap())
});

/// A short password may be a word that the text needs, so it counts only as a parameter's whole value.
pub(super) fn without_credentials(passwords: &Passwords, text: &str) -> String {
    let text = passwords.mask_long(&passwords.mask_url(text));
    if text.contains('=') { PATTERNS[1].replace_all(&text, format!("${{1}}{MASK}")).into_owned() } else { text }
}

pub(super) fn is_credential(header: &str) -> bool {
    PATTERNS[0].is_match(header) && header != ":authority"
}

fn entry(passwords: &Passwords, request: &Request) -> Value {
    let shown = |value: &str| without_credentials(passwords, value);
    let listed = |headers: &[(String, String)]| -> Value {
        let kept = headers.iter().filter(|(name, _)| !is_credential(name));
        kept.map(|(name, value)| json!({ "name": name, "value": shown(value) })).collect()
    };
    let answered = |wanted| {
        let found = request.response_headers.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        found.map(|(_, value)| shown(value)).unwrap_or_default()
    };
    let url = shown(request.url.split('#').next().unwrap_or_default());
    let query = Url::parse(&url)
        .ok()
        .map(|url| Vec::from_iter(url.query_pairs().map(|(name, value)| json!({ "name": name, "value": value }))));
    let Cost { waited, took, bytes, cached, protocol } = &request.cost;
    let [waited, took] = [waited.or(*took), took.max(waited).to_owned()]
        .map(|time| time.unwrap_or(Duration::ZERO).as_micros() as f64 / 1000.0);
    let mut entry = json!({
        "startedDateTime": format!("{:.3}", jiff::Timestamp::now() - request.started.elapsed()),
        "time": took,
        "request": {
            "method": request.method, "url": url, "httpVersion": protocol, "cookies": [],
            "headers": listed(&request.request_headers), "queryString": query.unwrap_or_default(),
            "headersSize": -1, "bodySize": -1,
        },
        "response": {
            "status": request.status.unwrap_or(0), "statusText": "", "httpVersion": protocol, "cookies": [],
            "headers": listed(&request.response_headers), "content": { "size": -1, "mimeType": answered("content-type") },
            "redirectURL": answered("location"), "headersSize": -1, "bodySize": if *cached { 0 } else { -1 },
        },
        "cache": {},
        "timings": { "send": 0, "wait": waited, "receive": took - waited },
    });
    bytes.inspect(|bytes| entry["response"]["_transferSize"] = (*bytes).into());
    if let Some(Failure::Network(reason)) = &request.failure {
        entry["response"]["_error"] = passwords.mask(reason).into();
    }
    entry
}

pub(super) fn write(parts: &Parts, recording: &Recording, out: &mut impl Write, call: &Call) -> Result<io::Result<()>> {
    let logged = parts.engine.monitor().read(|state| {
        let log = &state.tab(&recording.tab)?.requests;
        let since = log.iter().filter(|(number, _)| *number > recording.earlier_requests);
        Some((Vec::from_iter(since.map(|(_, request)| request.clone())), log.dropped()))
    });
    let (mut requests, dropped) = logged.ok_or(webhelm_engine::Error::TabGone)?;
    requests.retain(|request| parts.may_log(request.started) && !request.url.starts_with("data:"));
    call.say(format!("It has {}, without bodies, cookies or credentials.", text::counted(requests.len(), "request")));
    if let lost @ 1.. = dropped.saturating_sub(recording.earlier_requests) {
        call.say(format!("{} no longer kept.", text::counted(lost as usize, "earlier request")));
    }
    let entries: Value = requests.iter().map(|request| entry(&parts.passwords, request)).collect();
    let creator = json!({ "name": "webhelm", "version": env!("CARGO_PKG_VERSION") });
    Ok(out.write_all(
        format!("{:#}", json!({ "log": { "version": "1.2", "creator": creator, "entries": entries } })).as_bytes(),
    ))
}
