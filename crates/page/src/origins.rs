//! The origins that have had a page in one of the agent's tabs, or a state loaded.

use std::{collections::BTreeSet, sync::Arc, time::Instant};

use parking_lot::Mutex;
use url::Url;
use webhelm_engine::monitor::RequestKind;

use crate::tabs::TabTracker;

const MOST_ORIGINS: usize = 1000;

/// Only a web page has one.
pub(crate) fn origin_of(url: &str) -> Option<String> {
    Some(Url::parse(url).ok().filter(|url| url.scheme().starts_with("http"))?.origin().ascii_serialization())
}

pub(crate) struct VisitedOrigins {
    tabs: Arc<TabTracker>,
    origins: Mutex<BTreeSet<String>>,
    noted_until: Mutex<Instant>,
}

impl VisitedOrigins {
    pub fn new(tabs: &Arc<TabTracker>) -> Self {
        Self { tabs: tabs.clone(), origins: Mutex::default(), noted_until: Instant::now().into() }
    }

    /// Adds those of the pages that have come since the last time.
    pub fn note(&self) {
        let (since, mut origins) =
            (std::mem::replace(&mut *self.noted_until.lock(), Instant::now()), self.origins.lock());
        self.tabs.read(|tab| {
            let new =
                tab.requests.iter().rev().map(|(_, request)| request).take_while(|request| request.started >= since);
            let pages = new.filter(|request| request.kind == RequestKind::Document && request.frame.is_top());
            if origins.len() < MOST_ORIGINS {
                origins.extend(pages.map(|request| &request.url).chain([&tab.url]).filter_map(|url| origin_of(url)));
            }
        });
    }

    pub fn add(&self, origin: &str) {
        self.origins.lock().insert(origin.to_owned());
    }

    pub fn all(&self) -> Vec<String> {
        self.note();
        self.origins.lock().iter().cloned().collect()
    }
}
