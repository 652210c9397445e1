//! Keeps sockets of every kind to the allowed origins. Request interception sees none of them.

use serde_json::{Value, json};

use crate::{Emulation, OriginPattern, Throttle, UrlFilter};

pub(super) const SET_RULES: &str = "Network.emulateNetworkConditionsByRule";

/// For a browser that we start. No rule reaches WebRTC, WebTransport or a shared worker's sockets.
pub(super) const REMOVE_UNFILTERED: &str = include_str!("../../js/unfiltered.js");

/// Has a session's WebSockets find the network offline, unless their origin is allowed, and the rest find it as emulated.
/// The first rule that fits counts.
pub(super) fn rules(filter: Option<&dyn UrlFilter>, emulation: &Emulation) -> Value {
    let (latency, down, up) = emulation
        .network
        .map_or((0, -1, -1), |Throttle { latency, down, up }| (latency, i64::from(down), i64::from(up)));
    let rule = |pattern: &str, offline: bool| json!({ "urlPattern": pattern, "offline": offline, "latency": latency, "downloadThroughput": down, "uploadThroughput": up });
    let allowed =
        filter.into_iter().flat_map(UrlFilter::origin_patterns).map(|OriginPattern { secure, host, port }| {
            let port = port.map_or("*".into(), |port| port.to_string());
            rule(&format!("{}://{}:{port}/*", if secure { "wss" } else { "ws" }, host.replace(':', "\\:")), false)
        });
    let mut rules = match (emulation.offline, filter) {
        (true, _) => vec![rule("", true)],
        (false, None) => Vec::new(),
        (false, Some(_)) => allowed.chain(["ws://*:*/*", "wss://*:*/*"].map(|rest| rule(rest, true))).collect(),
    };
    rules.extend(emulation.network.map(|_| rule("", false)));
    json!({ "matchedNetworkConditions": rules })
}
