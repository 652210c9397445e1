//! Makes up for what the BiDi of ESR 140 lacks: some events, and any word of a file chooser.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use serde_json::json;

use super::parent::Parent;
use crate::{Engine, Error, FrameId, Input, Result, TabId, monitor::Chooser, polyfills, scripts::PolyfillRequest};

/// A page that is stuck has opened no chooser.
const ASKING_PATIENCE: Duration = Duration::from_millis(500);

/// Without a folder, downloads are a Grid's affair.
pub(super) async fn send_missing_events(parent: &Parent<'_>, downloads: Option<&Path>) -> Result<()> {
    let settings = json!({ "folder": downloads.map(Path::to_string_lossy) });
    parent.run(include_str!("../../js/firefox/backfill.js"), settings, "to tell of downloads").await
}

/// Keeps file choosers off the screen by script.
#[derive(Default)]
pub(super) struct Choosers {
    /// The frame that last got input which can open one.
    armed: Mutex<Option<(FrameId, Instant)>>,
    open: Mutex<Vec<FrameId>>,
}

impl Choosers {
    pub async fn before(&self, engine: &dyn Engine, frame: &FrameId, events: &[Input]) -> Result<()> {
        if polyfills::await_chooser(engine, frame, events).await? {
            *self.armed.lock() = Some((frame.clone(), Instant::now()));
        }
        Ok(())
    }

    /// Enters one that has opened into the monitor.
    pub async fn look(&self, engine: &dyn Engine) {
        let Some((frame, since)) = self.armed.lock().clone() else { return };
        if since.elapsed() > polyfills::CHOOSER_WATCH {
            *self.armed.lock() = None;
        }
        let asked = tokio::time::timeout(ASKING_PATIENCE, polyfills::ask(engine, &frame, PolyfillRequest::Asked, None));
        if let Ok(Ok(Some(kind))) = asked.await
            && !kind.is_empty()
        {
            let chooser = Chooser { multiple: kind == "many", opened: Instant::now() };
            engine.monitor().update_tab(&frame.tab, |tab| tab.chooser = Some(chooser));
            let mut open = self.open.lock();
            open.retain(|other| other.tab != frame.tab);
            open.push(frame);
        }
    }

    /// The frame whose chooser is open in a tab.
    pub fn take(&self, tab: &TabId) -> Result<FrameId> {
        self.open.lock().extract_if(.., |frame| frame.tab == *tab).next().ok_or(Error::DocumentGone)
    }
}
