//! Has Chromium record a tab: a trace, or a video.

use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::{Cdp, targets::ISOLATED_WORLD};
use crate::{Capture, Error, Result, TabId, picture, wire::text};

/// What DevTools' Performance panel draws, without pictures or the source of scripts.
const CATEGORIES: [&str; 7] = [
    "devtools.timeline",
    "disabled-by-default-devtools.timeline",
    "disabled-by-default-devtools.timeline.frame",
    "disabled-by-default-v8.cpu_profiler",
    "v8.execute",
    "blink.user_timing",
    "loading",
];

impl Cdp {
    pub(super) async fn begin_capture(&self, tab: &TabId, capture: Capture) -> Result<()> {
        let config = json!({ "includedCategories": CATEGORIES, "excludedCategories": ["*"] });
        let (method, params) = match capture {
            Capture::Trace => ("Tracing.start", json!({ "transferMode": "ReturnAsStream", "traceConfig": config })),
            Capture::Video => ("Page.startScreenRecording", json!({})),
        };
        self.send_to_tab(tab, method, params)?.await.map(drop)
    }

    pub(super) async fn end_capture(
        &self,
        tab: &TabId,
        capture: Capture,
        take: &mut (dyn FnMut(Vec<u8>) + Send),
    ) -> Result<bool> {
        let send = async |method, params| self.send_to_tab(tab, method, params)?.await;
        let ended: Value = match capture {
            Capture::Video => send("Page.stopScreenRecording", json!({})).await?,
            Capture::Trace => {
                let (end, ended) = oneshot::channel();
                self.targets.routes.lock().tab(tab)?.trace_end = Some(end);
                send("Tracing.end", json!({})).await?;
                ended.await.map_err(|_| Error::TabGone)?
            }
        };
        loop {
            let piece = send("IO.read", json!({ "handle": ended["stream"], "size": 1 << 20 })).await?;
            let data = text(&piece["data"]);
            take(if piece["base64Encoded"] == true && !data.is_empty() { picture::decode(data)? } else { data.into() });
            if piece["eof"] == true {
                send("IO.close", json!({ "handle": ended["stream"] })).await?;
                return Ok(ended["dataLossOccurred"] != true);
            }
        }
    }

    pub(super) async fn call_on_node(&self, tab: &TabId, node: u64, function: &str) -> Result<()> {
        let send = async |method, params| self.send_to_tab(tab, method, params)?.await;
        let world = send("Page.createIsolatedWorld", json!({ "frameId": *tab.0, "worldName": ISOLATED_WORLD })).await?;
        let which = json!({ "backendNodeId": node, "executionContextId": world["executionContextId"] });
        let id = send("DOM.resolveNode", which).await?["object"]["objectId"].take();
        send("Runtime.callFunctionOn", json!({ "objectId": id, "functionDeclaration": function })).await?;
        send("Runtime.releaseObject", json!({ "objectId": id })).await.map(drop)
    }
}
