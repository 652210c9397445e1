//! Names tabs for the agent, knows which is current, and follows them as they open and close.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use serde_json::Value;
use tokio::time::{timeout, timeout_at};
use webhelm_engine::{
    Engine, Error as EngineError, FrameId, Navigation, Script, TabId, UrlFilter, World,
    monitor::{Dialog, State, Tab},
};

use crate::{
    Call, Error, Event, Result,
    client::PageClient,
    element::{Element, Frame, Ref},
    roster::Roster,
    text,
};

/// How long a page gets to show that it is not stuck.
pub(crate) const PROBE_PATIENCE: Duration = Duration::from_secs(1);

const CLOSING_PATIENCE: Duration = Duration::from_secs(1);

const BLANK: &str = "about:blank";

pub(crate) struct TabTracker {
    engine: Arc<dyn Engine>,
    client: Arc<PageClient>,
    current: Mutex<TabId>,
    roster: Mutex<Roster>,
    /// Windows that pages opened outside the policy. The agent has heard only that they did.
    outside: Mutex<Vec<TabId>>,
    /// The address that the browser opened as it started, until the first operation is over.
    first_address: Mutex<Option<String>>,
}

impl TabTracker {
    /// The engine has put the tab to start in first.
    pub fn new(client: &Arc<PageClient>) -> Result<Self> {
        let (engine, mut roster, mut outside) = (client.engine.clone(), Roster::default(), Vec::new());
        let first = engine.monitor().read(|state| {
            for (index, tab) in state.tabs.iter().enumerate() {
                match index == 0 || client.policy.shows(&tab.url) {
                    true => drop(roster.add(tab.id.clone(), None)),
                    false => outside.push(tab.id.clone()),
                }
            }
            state.tabs.first().map(|tab| tab.id.clone())
        });
        Ok(Self {
            current: first.ok_or(EngineError::BrowserGone)?.into(),
            first_address: engine.description().opened.clone().into(),
            roster: roster.into(),
            outside: outside.into(),
            client: client.clone(),
            engine,
        })
    }

    pub fn current(&self) -> TabId {
        self.current.lock().clone()
    }

    /// The current tab's top frame.
    pub fn top(&self) -> Arc<Frame> {
        Frame::top(&self.current())
    }

    /// Looks at the current tab, unless it has closed.
    pub fn read<T>(&self, look: impl FnOnce(&Tab) -> T) -> Option<T> {
        self.engine.monitor().read(|state| state.tab(&self.current()).map(look))
    }

    /// The tabs that the agent has been told of, with their names.
    pub fn known(&self) -> Vec<(TabId, String)> {
        self.roster.lock().all().map(|known| (known.id.clone(), known.name.clone())).collect()
    }

    pub fn name(&self, tab: &TabId) -> String {
        self.roster.lock().get(tab).map_or("that is new", |known| &known.name).to_owned()
    }

    pub fn find(&self, name: &str) -> Result<TabId> {
        self.roster.lock().find(name)
    }

    /// Notes that the agent has opened, chosen or read a tab.
    pub fn take(&self, tab: &TabId) {
        self.roster.lock().take(tab);
    }

    pub fn has_first_address(&self) -> bool {
        self.first_address.lock().is_some()
    }

    pub fn take_first_address(&self) -> Option<String> {
        self.first_address.lock().take()
    }

    /// The address of the current tab, fit to show.
    pub fn url(&self) -> String {
        let url = self.raw_url();
        if self.client.policy.hides(&url) {
            "a page outside the policy".into()
        } else {
            self.client.passwords.shown_url(&url)
        }
    }

    pub fn raw_url(&self) -> String {
        self.url_of(&self.current())
    }

    pub fn url_of(&self, tab: &TabId) -> String {
        self.engine.monitor().read(|state| state.tab(tab).map(|tab| tab.url.clone())).unwrap_or_default()
    }

    /// Which of IE's document modes the current tab is in.
    pub fn document_mode(&self) -> Option<u64> {
        self.read(|tab| tab.document_mode)?
    }

    pub fn require_no_dialog(&self) -> Result<()> {
        if self.read(|tab| tab.dialog.is_some()) == Some(true) { Err(EngineError::Dialog.into()) } else { Ok(()) }
    }

    pub fn describe_dialog(&self, dialog: &Dialog) -> String {
        let message = text::quote(&text::cut(&self.client.passwords.mask(&dialog.message), 1000));
        match &*dialog.kind {
            "beforeunload" => "beforeunload, which asks whether to leave a page with unsaved changes".to_owned(),
            Dialog::SIGN_IN => {
                "one without text, most likely Windows asking for a password, which only the user can give".to_owned()
            }
            "prompt" if !dialog.default_text.is_empty() => {
                format!("prompt {message} = {}", text::excerpt(&dialog.default_text))
            }
            kind => format!("{kind} {message}"),
        }
    }

    /// The current tab, unless it has closed or crashed, or waits for a dialog.
    pub fn live<'a>(&self, state: &'a State) -> Option<&'a Tab> {
        state.tab(&self.current()).filter(|tab| !state.gone && !tab.crashed && tab.dialog.is_none())
    }

    /// The address that the current tab waits for, while it is between two pages.
    pub fn fetching(&self) -> Option<String> {
        self.engine.monitor().read(|state| self.live(state)?.fetching().map(str::to_owned))
    }

    /// Waits until the current tab is not between two pages.
    pub async fn await_answer(&self, call: &Call) -> Result<()> {
        let Some(url) = self.fetching() else { return Ok(()) };
        let what = format!("{} to answer", self.client.passwords.shown_url(&url));
        call.waiting_for(what.clone());
        let answered = |state: &State| self.live(state).is_none_or(|tab| tab.fetching().is_none()).then_some(());
        timeout_at(call.deadline().into(), self.engine.monitor().until(answered))
            .await
            .map_err(|_| call.timed_out(what))?;
        call.waiting_for(None);
        Ok(())
    }

    /// Runs work in the page, unless the page starts to leave: the browser then holds it back until the next has come.
    pub async fn unless_leaving<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let leaving = self.engine.monitor().until(|state| state.tab(&self.current())?.fetching().map(drop));
        tokio::select! {
            biased;
            outcome = work => outcome,
            () = leaving => Err(EngineError::DocumentGone.into()),
        }
    }

    /// Whether the current tab goes, rather than turning to another document.
    pub async fn is_closing(&self) -> bool {
        let fate = |state: &State| match state.tab(&self.current()) {
            Some(tab) => (!tab.loads.is_empty()).then_some(false),
            None => Some(true),
        };
        timeout(CLOSING_PATIENCE, self.engine.monitor().until(fate)).await.unwrap_or(false)
    }

    /// Whether the tab is, or was opened from, one that the agent works in.
    fn is_ours(&self, tab: &Tab) -> bool {
        let is_known = |tab| self.roster.lock().get(tab).is_some();
        !self.engine.description().attached || [&tab.id].into_iter().chain(&tab.opener).any(is_known)
    }

    /// Whether the agent may know of a tab. A blank one of the person's may have anything in it.
    pub fn is_listed(&self, tab: &Tab) -> bool {
        let policy = &self.client.policy;
        tab.id == self.current() || policy.shows(&tab.url) || (self.is_ours(tab) && !policy.hides(&tab.url))
    }

    /// Tells of tabs that have opened or closed, and returns whether the current tab is now another. With `follow`, a
    /// tab that the current one opened becomes current, as it would for a person.
    pub async fn sync(&self, follow: bool, call: &Call) -> Result<bool> {
        let (gone, open, outside) = self.engine.monitor().read(|state| {
            let (listed, outside): (Vec<_>, Vec<_>) = state.tabs.iter().partition(|tab| self.is_listed(tab));
            let open = listed
                .iter()
                .map(|tab| (tab.id.clone(), tab.opener.clone(), tab.fetching().unwrap_or(&tab.url).to_owned()));
            let outside = outside.iter().filter(|tab| self.is_ours(tab)).map(|tab| tab.id.clone());
            (state.gone, open.collect::<Vec<_>>(), outside.collect::<Vec<_>>())
        });
        let earlier = std::mem::replace(&mut *self.outside.lock(), outside.clone());
        if outside.iter().any(|tab| !earlier.contains(tab)) {
            call.event(Event::TabOutside);
        }
        if gone {
            return Err(EngineError::BrowserGone.into());
        }
        let before = self.current();
        let closed = self.roster.lock().remove_closed(|tab| open.iter().any(|(id, ..)| id == tab));
        let in_background = self.add_opened(open, follow, call);
        let mut others = Vec::new();
        for tab in closed {
            self.client.refs.lock().forget(&tab.id, None);
            if tab.id == self.current() {
                let successor = self.roster.lock().successor(&tab);
                let next = if let Some(next) = successor { next } else { self.open().await? };
                call.event(Event::CurrentTabClosed { closed: tab.name, current: self.name(&next) });
                self.set_current(next);
            } else if !outside.contains(&tab.id) {
                others.push(tab.name);
            }
        }
        if !others.is_empty() {
            call.event(Event::TabsClosed(others));
        }
        // The browser puts a page's new tab in front, and a page behind it gets no focus events.
        if self.current() != before || (in_background && !self.engine.description().attached) {
            // A window that is closing again is told of next time.
            let _ = self.engine.select_tab(&self.current()).await;
        }
        Ok(self.current() != before)
    }

    /// Names those of the open tabs that are new. True if any stays in the background.
    fn add_opened(&self, open: Vec<(TabId, Option<TabId>, String)>, follow: bool, call: &Call) -> bool {
        let (before, mut in_background) = (self.current(), Vec::new());
        let stopped = self.engine.monitor().read(|state| state.stopped_document);
        for (id, opener, url) in open {
            if self.roster.lock().get(&id).is_some() {
                continue;
            }
            let tab = self.roster.lock().add(id.clone(), opener.clone().or_else(|| Some(before.clone())));
            let from_current = opener.map_or(!self.engine.description().attached, |opener| opener == before);
            if stopped && (matches!(&*url, "" | BLANK) || self.client.policy.hides(&url)) {
                call.event(Event::TabEmpty(tab));
            } else if follow && from_current && self.current() == before {
                self.take(&id);
                self.set_current(id);
                call.event(Event::TabFollowed { tab, opener: self.name(&before) });
            } else {
                in_background.push(format!("{tab} ({})", self.client.passwords.shown_url(&url)));
            }
        }
        let any = !in_background.is_empty();
        if any {
            call.event(Event::TabsOpened(in_background));
        }
        any
    }

    /// Opens a blank tab, which does not become current.
    pub async fn open(&self) -> Result<TabId> {
        let tab = self.engine.open_tab().await?;
        self.roster.lock().add(tab.clone(), Some(self.current()));
        self.take(&tab);
        Ok(tab)
    }

    /// Makes a tab current, and leaves the browser's own choice as it is.
    pub fn set_current(&self, tab: TabId) {
        *self.current.lock() = tab;
    }

    /// Makes a tab current, and brings it to the front.
    pub async fn turn_to(&self, tab: TabId) -> Result<()> {
        self.set_current(tab.clone());
        Ok(self.engine.select_tab(&tab).await?)
    }

    /// Closes the current tab, and makes a new one current.
    pub async fn replace(&self, call: &Call) -> Result<()> {
        let (old, new) = (self.current(), self.open().await?);
        self.engine.close_tab(&old).await?;
        self.roster.lock().set_successor(&old, new);
        self.sync(false, call).await.map(drop)
    }

    /// The element of a ref, whose tab becomes current: a ref means what the agent saw, in whichever tab that was.
    pub async fn follow_ref(&self, reference: Ref, call: &Call) -> Result<Element> {
        let element = self.client.refs.lock().get(reference)?;
        let tab = element.node.tab();
        if *tab != self.current() {
            self.engine.select_tab(tab).await?;
            self.set_current(tab.clone());
            call.event(Event::RefInTab(self.name(tab)));
        }
        Ok(element)
    }

    /// Whether the current tab is the person's, may hold their work, and is current only because it was in front.
    async fn is_persons_tab(&self) -> bool {
        let (description, top) = (self.engine.description(), FrameId::top(&self.current()));
        let taken = self.roster.lock().get(&top.tab).is_some_and(|known| known.taken);
        if taken || !(description.attached || description.lasting_profile) {
            return false;
        }
        // Whoever opened a blank page may have written into it.
        let function = "function () { return document.body && document.body.firstChild ? null : location.href; }";
        let probe = Script { world: World::Isolated, function, argument: &Value::Null };
        let empty = async || timeout(PROBE_PATIENCE, self.engine.call(&top, probe)).await.ok()?.ok()?;
        self.raw_url() != BLANK || empty().await.as_deref() != Some(BLANK)
    }

    /// Makes sure that a navigation replaces nothing of the person's that the agent has not seen.
    pub async fn spare_persons_tab(&self, navigation: &Navigation, call: &Call) -> Result<()> {
        if !self.is_persons_tab().await {
            self.take(&self.current());
            return Ok(());
        }
        let theirs = self.name(&self.current());
        let refusal = |why: String| Error::PersonsTab { tab: theirs.clone(), why };
        if !matches!(navigation, Navigation::To(_)) {
            return Err(refusal(String::new()));
        }
        let ours = self.open().await.map_err(|error| match error {
            Error::Engine(EngineError::NoParent(_)) => refusal(" This browser cannot open another.".into()),
            other => other,
        })?;
        self.turn_to(ours.clone()).await?;
        call.event(Event::PersonsTabSpared { ours: self.name(&ours), theirs });
        Ok(())
    }
}
