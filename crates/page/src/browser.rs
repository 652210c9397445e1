//! One browser as an agent works in it: its tabs, its refs, and what the agent has been told.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use serde_json::Value;
use webhelm_engine::{Description, Engine, FrameId, Point, Script, TabId, World};

use crate::{
    Call, Error, Operation, Policy, Reply, Result,
    client::PageClient,
    element::{Document, Element, Facts},
    extras,
    policy::{Passwords, Permit},
    refs::Refs,
    safeguards::Safeguards,
    snapshot::Seen,
    tabs::Roster,
    text,
};

/// How long a page gets to show that it is not stuck.
pub(crate) const PROBE_PATIENCE: Duration = Duration::from_secs(1);

pub struct Browser {
    pub(crate) engine: Box<dyn Engine>,
    pub(crate) policy: Arc<Policy>,
    pub(crate) passwords: Passwords,
    pub(crate) safeguards: Safeguards,
    pub(crate) extras: extras::Memory,
    pub(crate) refs: Mutex<Refs>,
    pub(crate) roster: Roster,
    pub(crate) current: TabId,
    /// Each tab's last whole snapshot, against which changes are told.
    pub(crate) seen: HashMap<TabId, Seen>,
    /// Frames that did not answer last time.
    pub(crate) stuck: Mutex<HashSet<FrameId>>,
    /// Up to when the agent has been told of failed requests and errors.
    pub(crate) told: Instant,
    /// The address that the browser opened as it started, until the first operation is over.
    pub(crate) opened: Option<String>,
    /// The document mode that the agent was last told of.
    pub(crate) told_mode: Option<u64>,
    /// How many dialogs in a row were answered, only for another to open.
    pub(crate) dialogs_in_a_row: usize,
    /// Where a drag began, while its button is down.
    pub(crate) dragging: Option<(Permit<FrameId>, Point)>,
}

impl Browser {
    pub fn new(engine: Box<dyn Engine>, policy: Arc<Policy>) -> Result<Self> {
        let roster = engine.monitor().read(|state| Roster::new(state, &policy));
        let current = roster.first().ok_or(webhelm_engine::Error::BrowserGone)?;
        Ok(Self {
            opened: engine.description().opened.clone(),
            engine,
            passwords: Passwords::new(policy.clone()),
            policy,
            safeguards: Safeguards::default(),
            extras: extras::Memory::default(),
            refs: Mutex::default(),
            roster,
            current,
            seen: HashMap::new(),
            stuck: Mutex::default(),
            told: Instant::now(),
            told_mode: None,
            dialogs_in_a_row: 0,
            dragging: None,
        })
    }

    pub fn description(&self) -> &Description {
        self.engine.description()
    }

    pub(crate) fn page(&self) -> PageClient<'_> {
        PageClient { engine: &*self.engine, policy: &self.policy, passwords: &self.passwords, refs: &self.refs }
    }

    pub fn has_exited(&self) -> bool {
        self.engine.monitor().read(|state| state.gone)
    }

    /// The address of the current tab, fit to show.
    pub fn url(&self) -> String {
        let url = self.raw_url();
        if self.is_outside(&url) { "a page outside the policy".into() } else { self.shown_url(&url) }
    }

    /// Whether the agent may not even learn the address and title of a tab there.
    pub(crate) fn is_outside(&self, url: &str) -> bool {
        self.policy.hides(url)
    }

    /// Which of IE's document modes the current tab is in.
    pub fn document_mode(&self) -> Option<u64> {
        self.engine.monitor().read(|state| state.tab(&self.current)?.document_mode)
    }

    /// Runs one operation. Dropping the future cancels it, and leaves the browser usable.
    pub async fn run(&mut self, operation: &Operation, call: &Call) -> Reply {
        let outcome = call.bound(self.grace(), self.dispatch(operation, call)).await;
        self.opened = None;
        self.engine.monitor().update(|state| state.refuses_downloads_until = None);
        outcome.as_ref().err().inspect(|error| self.audit_refusal(error, call));
        if matches!(outcome, Err(Error::Unresponsive | Error::TimedOut { .. })) {
            self.stuck.lock().insert(FrameId::top(&self.current));
        }
        if matches!(outcome, Err(Error::Engine(webhelm_engine::Error::TabGone))) {
            let _ = self.sync_tabs(false, call).await;
        }
        if let Some(server) = self.description().server.as_ref().filter(|_| self.has_exited()) {
            call.notice(format!(
                "The session on {server} is lost: its node or its browser died, or it was ended there."
            ));
        }
        if operation.sends_input() && !self.description().trusted_input && !call.draft.lock().lead.is_empty() {
            call.notice(match self.description().quirks.background_input {
                true => "The input was synthetic, as background mode is.",
                false => "The input was synthetic: this browser has no other, and some pages ignore it.",
            });
        }
        if !call.draft.lock().page.is_empty() {
            self.tell_document_mode(call);
        }
        self.tell_events(call);
        self.tell_dialogs(call);
        self.tell_drift(call);
        let mut reply = call.finish(outcome.as_ref().err());
        // A script is how the agent asks for a value on purpose.
        self.passwords.scrub_reply(&mut reply, !matches!(operation, Operation::Evaluate(_)));
        reply
    }

    /// Time past a deadline in which to say what the page shows. One that is only slow must not be called stuck.
    pub(crate) fn grace(&self) -> Duration {
        Duration::from_secs(if self.description().quirks.slow_scripts { 8 } else { 1 })
    }

    /// Ends the browser. Downloads that finished since the last reply are kept, and named to `call`.
    pub async fn close(mut self, call: &Call) {
        self.tell_downloads(call);
        self.engine.close().await;
    }

    pub(crate) async fn dispatch(&mut self, operation: &Operation, call: &Call) -> Result<()> {
        self.engine.refresh(&self.current).await?;
        if self.sync_tabs(false, call).await? && operation.changes_current_tab() {
            return Err(Error::TabClosed);
        }
        self.admit(operation, call)?;
        let needs_page = !matches!(
            operation,
            Operation::Navigate(_)
                | Operation::Tabs(_)
                | Operation::Logs(_)
                | Operation::Wait(_)
                | Operation::Status
                | Operation::Batch(_)
        );
        let was_stuck = self.stuck.lock().contains(&FrameId::top(&self.current));
        if needs_page && was_stuck && !self.responds().await {
            return Err(Error::Unresponsive);
        }
        if needs_page {
            self.abandon_drag().await;
        }
        let tab = self.current.clone();
        let outcome = match operation {
            Operation::Navigate(navigate) => self.navigate(navigate, call).await,
            Operation::Snapshot(snapshot) => self.snapshot(snapshot, call).await,
            Operation::Read(read) => self.read(read, call).await,
            Operation::Click(click) => self.click(click, call).await,
            Operation::Fill(fill) => self.fill(fill, call).await,
            Operation::Type(typing) => self.type_text(typing, call).await,
            Operation::Press(press) => self.press(press, call).await,
            Operation::Hover(hover) => self.hover(hover, call).await,
            Operation::Drag(drag) => self.drag(drag, call).await,
            Operation::Scroll(scroll) => self.scroll(scroll, call).await,
            Operation::Upload(upload) => self.upload(upload, call).await,
            Operation::Dialog(dialog) => self.answer_dialog(dialog, call).await,
            Operation::Wait(wait) => self.wait(wait, call).await,
            Operation::Screenshot(screenshot) => self.screenshot(screenshot, call).await,
            Operation::Evaluate(evaluate) => self.evaluate(evaluate, call).await,
            Operation::Tabs(tabs) => self.tabs(tabs, call).await,
            Operation::Resize(size) => self.resize(*size, call).await,
            Operation::Logs(logs) => self.logs(logs, call).await,
            Operation::Table(table) => self.table(table, call).await,
            Operation::Grid(grid) => self.grid(grid, call).await,
            Operation::Batch(batch) => Box::pin(self.batch(batch, call)).await,
            Operation::Items(items) => self.items(items, call).await,
            Operation::Frames(frames) => self.frames(frames, call).await,
            Operation::Storage(storage) => Box::pin(self.storage(storage, call)).await,
            Operation::Pdf(pdf) => self.pdf(pdf, call).await,
            Operation::Emulate(emulate) => self.emulate(emulate, call).await,
            Operation::Mock(mock) => self.mock(mock, call).await,
            Operation::Status => self.status(call).await,
        };
        if outcome.is_ok() && operation.works_in_page() && self.current == tab {
            self.roster.take(&tab);
        }
        outcome
    }

    /// Whether the current tab's thread is free. Any answer will do, even an error.
    pub(crate) async fn responds(&self) -> bool {
        let top = FrameId::top(&self.current);
        let probe = Script { world: World::Page, function: "function () { return null; }", argument: &Value::Null };
        let call = self.unless_leaving(async { Ok(self.engine.call(&top, probe).await?) });
        let responds = tokio::time::timeout(PROBE_PATIENCE, call).await.is_ok();
        if responds {
            self.stuck.lock().remove(&top);
        }
        responds
    }

    pub(crate) fn require_no_dialog(&self, tab: &TabId) -> Result<()> {
        let open = self.engine.monitor().read(|state| state.tab(tab).is_some_and(|tab| tab.dialog.is_some()));
        if open { Err(webhelm_engine::Error::Dialog.into()) } else { Ok(()) }
    }

    pub(crate) fn issue(&self, document: &Document, facts: Facts) -> Element {
        self.refs.lock().issue(document, facts)
    }

    pub(crate) fn raw_url(&self) -> String {
        self.url_of(&self.current)
    }

    pub(crate) fn url_of(&self, tab: &TabId) -> String {
        self.engine.monitor().read(|state| state.tab(tab).map(|tab| tab.url.clone())).unwrap_or_default()
    }

    pub(crate) fn shown_url(&self, url: &str) -> String {
        let limit = if url.starts_with("data:") { 40 } else { 300 };
        text::brief(&self.passwords.mask_url(url), limit)
    }
}
