//! The actors that serve a tab, its documents and its requests.

use std::{collections::HashMap, time::Instant};

use serde_json::Value;

use crate::{FrameId, TabId, steps::InputState};

#[derive(Default)]
pub(super) struct TabRoute {
    pub descriptor: String,
    pub watcher: Option<String>,
    pub followed: bool,
    /// Another tab is in front of it, so Firefox tells it nothing of the focus.
    pub behind: bool,
    /// We opened it, or a tab that we follow did.
    pub own: bool,
    pub targets: HashMap<FrameId, Target>,
    /// The next call brings the monitor up to date.
    pub owes_refresh: bool,
    /// How often the parent process had seen a request begin or end when the watcher last sent all that it had.
    pub flushed_requests: Option<u64>,
    pub preloads_more: bool,
    pub requests: RequestRoutes,
    pub input: InputState,
    /// The frame whose file chooser is open.
    pub chooser: Option<FrameId>,
}

impl TabRoute {
    pub fn frame(&self, tab: &TabId, context: &Value) -> FrameId {
        let top = FrameId::top(tab);
        match self.targets.get(&top) {
            Some(target) if target.context != *context => FrameId { child: Some(context.to_string().into()), ..top },
            _ => top,
        }
    }
}

#[derive(Clone)]
pub(super) struct Target {
    pub actor: String,
    pub console: String,
    pub inspector: String,
    pub context: Value,
    pub window: Value,
    pub url: String,
    pub since: Instant,
    /// When it last sent resources. Firefox then holds further ones back for a moment.
    pub last_resources: Option<tokio::time::Instant>,
}

impl Target {
    /// Whether it is web content. Firefox's own pages, and those of extensions, have powers that no page has.
    pub fn is_page(&self) -> bool {
        let (scheme, rest) = self.url.split_once(':').unwrap_or_default();
        let plain =
            ["blank", "srcdoc", "neterror", "certerror"].iter().any(|name| rest.split(['?', '#']).next() == Some(name));
        matches!(scheme, "http" | "https" | "file" | "data" | "blob") || (scheme == "about" && plain)
    }
}

/// For each resource id, its number in the log and the actor that has its headers and bodies.
#[derive(Default)]
pub(super) struct RequestRoutes(pub HashMap<String, (u64, String)>);
