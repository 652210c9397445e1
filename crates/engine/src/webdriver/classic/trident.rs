//! Where IEDriverServer needs other handling than the other drivers.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicBool, Ordering},
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::{Classic, Driver};
use crate::{
    Engine, Error, FrameId, Result, Script, TabId, World,
    ie::{IeMode, Interaction},
    monitor::Stage,
    steps::InputState,
    wire::{clipped, text},
};

/// How long the first page gets to run a script.
const FIRST_PAGE_PATIENCE: Duration = Duration::from_secs(20);

pub(super) struct Trident {
    pub interaction: Interaction,
    pub input: Mutex<InputState>,
    /// A prompt that a command would accept may have opened since we last looked.
    wary: AtomicBool,
    /// The driver's references to the elements that `page-events` holds for us.
    references: Mutex<HashMap<String, Value>>,
    /// Windows that the driver no longer lists, and whether we have seen since that they are there.
    pub unlisted: Mutex<HashMap<TabId, bool>>,
}

impl Trident {
    pub fn new(mode: &IeMode) -> Self {
        Self {
            interaction: mode.interaction,
            input: Mutex::default(),
            wary: true.into(),
            references: Mutex::default(),
            unlisted: Mutex::default(),
        }
    }
}

impl Driver {
    pub fn be_wary(&self) {
        self.trident.as_ref().inspect(|trident| trident.wary.store(true, Ordering::Relaxed));
    }

    /// Told to ignore dialogs, the driver still accepts a leave-page prompt with any command but those for dialogs. It
    /// does the same to Windows' prompt for a password, and sends an empty one. Asking takes it 100 ms, so we ask after
    /// whatever could bring either, and always while anything loads or a page is known to prompt.
    pub async fn spare_prompts(&self, tab: &TabId) -> Result<()> {
        let Some(trident) = &self.trident else { return Ok(()) };
        let expected = self.known.lock().may_prompt(tab) || self.is_loading(tab);
        if trident.wary.load(Ordering::Relaxed) || expected {
            match self.session.commands.get("/alert/text").await {
                Ok(_) => return Err(Error::Dialog),
                Err(error @ Error::AnswerLost(_)) => return Err(error),
                Err(_) => trident.wary.store(false, Ordering::Relaxed),
            }
        }
        Ok(())
    }

    /// The driver's reference to an element of the frame that it is in. A report is one string, so it has only a token.
    pub async fn reference(&self, element: Value) -> Result<Value> {
        let (Some(trident), Some(token)) = (&self.trident, element["held"].as_str()) else { return Ok(element) };
        if let Some(known) = trident.references.lock().get(token) {
            return Ok(known.clone());
        }
        let script = "return window.__webhelmPageEvents ? window.__webhelmPageEvents({ held: arguments[0] }) : null;";
        let reference =
            self.session.commands.post("/execute/sync", json!({ "script": script, "args": [token] })).await?;
        let reference = Some(reference).filter(Value::is_object).ok_or(Error::DocumentGone)?;
        let mut references = trident.references.lock();
        if references.len() > 1000 {
            references.clear();
        }
        references.insert(token.to_owned(), reference.clone());
        Ok(reference)
    }

    /// The driver may leave a tab out of its list while another is in front. Only going there shows that it has closed.
    pub fn remember_unlisted(&self, open: &mut Vec<TabId>) {
        let Some(trident) = &self.trident else { return };
        let mut unlisted = trident.unlisted.lock();
        let known = self.session.monitor.tab_ids();
        unlisted.retain(|tab, _| known.contains(tab) && !open.contains(tab));
        for tab in known.into_iter().filter(|tab| !open.contains(tab)).collect::<Vec<_>>() {
            unlisted.entry(tab.clone()).or_default();
            open.push(tab);
        }
    }

    /// Goes once to each tab that has left the list.
    pub async fn visit_unlisted(&self) {
        let Some(trident) = &self.trident else { return };
        while let Some(tab) = {
            trident
                .unlisted
                .lock()
                .iter_mut()
                .find(|(_, seen)| !**seen)
                .map(|(tab, seen)| (tab.clone(), *seen = true).0)
        } {
            let mut place = self.place.lock().await;
            place.lose();
            if let Err(Error::TabGone) = self.enter_window(&mut place, &tab).await {
                self.session.monitor.remove_tab(&tab);
            }
        }
    }
}

impl Classic {
    /// Fails unless Trident runs the first page.
    pub async fn prove_trident(&mut self, first_url: Option<&str>) -> Result<()> {
        let top = FrameId::top(&self.driver.active.lock().clone().ok_or(Error::BrowserGone)?);
        self.description.opened = Some(first_url.unwrap_or("about:blank").to_owned());
        self.monitor().update(|state| {
            let awaited = state.tab_mut(&top.tab).filter(|tab| tab.committed.is_none() && tab.dialog.is_none());
            awaited.zip(first_url).map(|(tab, url)| tab.enter(top.clone(), Stage::Fetching, url))
        });
        let function = "function () { return { mode: document.documentMode, agent: navigator.userAgent }; }";
        let started = Instant::now();
        let seen = loop {
            match self.driver.run(&top, Script { world: World::Page, function, argument: &Value::Null }).await {
                // The driver finds no dialog but Trident's.
                Err(Error::Dialog) => return Ok(()),
                Err(Error::DocumentGone | Error::Script(_)) if started.elapsed() < FIRST_PAGE_PATIENCE => {
                    tokio::time::sleep(Duration::from_millis(100)).await
                }
                seen => break seen?,
            }
        };
        if !seen["mode"].is_u64() {
            return Err(Error::NotTrident(clipped(text(&seen["agent"]), 200)));
        }
        self.refresh(&top.tab, None).await
    }
}
