//! Names tabs for the agent, follows them as they open and close, and serves `browser_tabs`.

use std::time::Duration;

use serde_json::{Value, json};
use webhelm_engine::{
    FrameId, Navigation, Script, TabId, UrlFilter, World,
    monitor::{State, Tab},
};

use crate::{
    Browser, Call, Error, Policy, Result,
    actions::Ending,
    browser::PROBE_PATIENCE,
    element::Element,
    operation::{Navigate, TabAction, Tabs},
    refs::Ref,
    text,
};

const LISTED_TABS: usize = 40;

const BLANK: &str = "about:blank";

const CLOSING_PATIENCE: Duration = Duration::from_secs(1);

/// The tabs that the agent has been told of.
pub(crate) struct Roster {
    known: Vec<Known>,
    last_number: u64,
    /// Windows that pages opened outside the policy. The agent has heard only that they did.
    outside: Vec<TabId>,
}

#[derive(Clone)]
struct Known {
    id: TabId,
    name: String,
    opener: Option<TabId>,
    /// The agent has opened, chosen or read it.
    taken: bool,
}

impl Roster {
    /// The engine has put the tab to start in first.
    pub fn new(state: &State, policy: &Policy) -> Self {
        let mut roster = Self { known: Vec::new(), last_number: 0, outside: Vec::new() };
        for (index, tab) in state.tabs.iter().enumerate() {
            match index == 0 || policy.shows(&tab.url) {
                true => drop(roster.add(tab.id.clone(), None)),
                false => roster.outside.push(tab.id.clone()),
            }
        }
        roster
    }

    pub fn tabs<'a>(&'a self, state: &'a State) -> impl Iterator<Item = &'a Tab> {
        self.known.iter().filter_map(|known| state.tab(&known.id))
    }

    fn knows(&self, tab: &TabId) -> bool {
        self.known.iter().any(|known| known.id == *tab)
    }

    pub fn first(&self) -> Option<TabId> {
        self.known.first().map(|known| known.id.clone())
    }

    pub fn name(&self, tab: &TabId) -> &str {
        self.known.iter().find(|known| known.id == *tab).map_or("that is new", |known| &known.name)
    }

    fn add(&mut self, id: TabId, opener: Option<TabId>) -> String {
        self.last_number += 1;
        let name = format!("t{}", self.last_number);
        self.known.push(Known { id, name: name.clone(), opener, taken: false });
        name
    }

    pub fn take(&mut self, tab: &TabId) {
        self.known.iter_mut().filter(|known| known.id == *tab).for_each(|known| known.taken = true);
    }

    fn find(&self, wanted: &str) -> Result<TabId> {
        let name = format!("t{}", wanted.trim().trim_start_matches(['t', 'T']));
        self.known.iter().find(|known| known.name == name).map(|known| known.id.clone()).ok_or_else(|| {
            let open: Vec<_> = self.known.iter().map(|known| known.name.clone()).collect();
            Error::NoTab { wanted: text::excerpt(wanted), open: text::list(&open, LISTED_TABS, ", ") }
        })
    }
}

impl Browser {
    /// Whether the tab is, or was opened from, one that the agent works in.
    fn is_ours(&self, tab: &Tab) -> bool {
        !self.description().attached || [&tab.id].into_iter().chain(&tab.opener).any(|tab| self.roster.knows(tab))
    }

    /// Whether the agent may know of a tab. A blank one of the person's may have anything in it.
    pub(crate) fn is_listed(&self, tab: &Tab) -> bool {
        tab.id == self.current || self.policy.shows(&tab.url) || (self.is_ours(tab) && !self.is_outside(&tab.url))
    }

    /// Tells of tabs that have opened or closed, and returns whether the current tab is now another. With `follow`, a
    /// tab that the current one opened becomes current, as it would for a person.
    pub(crate) async fn sync_tabs(&mut self, follow: bool, call: &Call) -> Result<bool> {
        let (gone, open, outside) = self.engine.monitor().read(|state| {
            let (listed, outside): (Vec<_>, Vec<_>) = state.tabs.iter().partition(|tab| self.is_listed(tab));
            let open = listed
                .iter()
                .map(|tab| (tab.id.clone(), tab.opener.clone(), tab.fetching().unwrap_or(&tab.url).to_owned()));
            let outside = outside.iter().filter(|tab| self.is_ours(tab)).map(|tab| tab.id.clone());
            (state.gone, open.collect::<Vec<_>>(), outside.collect::<Vec<_>>())
        });
        if outside.iter().any(|tab| !self.roster.outside.contains(tab)) {
            call.notice("A tab has gone to an address outside the policy. It stays open, and is closed to you.");
        }
        self.roster.outside = outside;
        if gone {
            return Err(webhelm_engine::Error::BrowserGone.into());
        }
        let before = self.current.clone();
        let closed: Vec<_> =
            self.roster.known.extract_if(.., |known| open.iter().all(|(id, ..)| *id != known.id)).collect();
        let mut opened = Vec::new();
        for (id, opener, url) in open {
            if !self.roster.knows(&id) {
                let name = self.roster.add(id.clone(), opener.clone().or_else(|| Some(before.clone())));
                let stopped = self.engine.monitor().read(|state| state.stopped_document > Some(self.told));
                if stopped && (matches!(&*url, "" | "about:blank") || self.is_outside(&url)) {
                    call.notice(format!("A new tab, {name}, stays empty."));
                } else if follow
                    && self.current == before
                    && opener.map_or(!self.description().attached, |opener| opener == before)
                {
                    self.roster.take(&id);
                    self.current = id;
                    call.notice(format!(
                        "A new tab, {name}, opened and is now current. {} is still open.",
                        self.roster.name(&before)
                    ));
                } else {
                    opened.push(format!("{name} ({})", self.shown_url(&url)));
                }
            }
        }
        if !opened.is_empty() {
            call.notice(format!(
                "Opened in the background: tab {}. Switch with browser_tabs.",
                text::list(&opened, 5, ", ")
            ));
        }
        let mut others = Vec::new();
        for tab in closed {
            self.refs.lock().forget(&tab.id, None);
            self.seen.remove(&tab.id);
            if tab.id == self.current {
                self.current = self.successor(&tab).await?;
                call.notice(format!(
                    "Tab {} closed. The current tab is {}.",
                    tab.name,
                    self.roster.name(&self.current)
                ));
            } else if !self.roster.outside.contains(&tab.id) {
                others.push(tab.name);
            }
        }
        if !others.is_empty() {
            call.notice(format!("Tab {} closed.", text::list(&others, 10, ", ")));
        }
        // The browser puts a page's new tab in front, and a page behind it gets no focus events.
        if self.current != before || (!opened.is_empty() && !self.description().attached) {
            // A window that is closing again is told of next time.
            let _ = self.engine.select_tab(&self.current).await;
        }
        Ok(self.current != before)
    }

    /// Whether the current tab goes, rather than turning to another document.
    pub(crate) async fn is_closing(&self) -> bool {
        let fate = |state: &State| match state.tab(&self.current) {
            Some(tab) => (!tab.loads.is_empty()).then_some(false),
            None => Some(true),
        };
        tokio::time::timeout(CLOSING_PATIENCE, self.engine.monitor().until(fate)).await.unwrap_or(false)
    }

    async fn successor(&mut self, closed: &Known) -> Result<TabId> {
        let opener = self.roster.known.iter().find(|known| Some(&known.id) == closed.opener.as_ref());
        match opener.or(self.roster.known.last()) {
            Some(known) => Ok(known.id.clone()),
            None => self.open_tab().await,
        }
    }

    async fn open_tab(&mut self) -> Result<TabId> {
        let tab = self.engine.open_tab().await?;
        self.roster.add(tab.clone(), Some(self.current.clone()));
        self.roster.take(&tab);
        Ok(tab)
    }

    /// Whether the current tab is the person's, may hold their work, and is current only because it was in front.
    async fn is_persons_tab(&self) -> bool {
        let shared = self.description().attached || self.description().lasting_profile;
        if !shared || self.roster.known.iter().any(|known| known.id == self.current && known.taken) {
            return false;
        }
        // Whoever opened a blank page may have written into it.
        let function = "function () { return document.body && document.body.firstChild ? null : location.href; }";
        let probe = Script { world: World::Isolated, function, argument: &Value::Null };
        let top = FrameId::top(&self.current);
        let empty = async || tokio::time::timeout(PROBE_PATIENCE, self.engine.call(&top, probe)).await.ok()?.ok()?;
        self.raw_url() != BLANK || empty().await.as_deref() != Some(BLANK)
    }

    /// Makes sure that a navigation replaces nothing of the person's that the agent has not seen.
    pub(crate) async fn spare_persons_tab(&mut self, navigation: &Navigation, call: &Call) -> Result<()> {
        if !self.is_persons_tab().await {
            self.roster.take(&self.current);
            return Ok(());
        }
        let theirs = self.roster.name(&self.current).to_owned();
        let refusal = |why: String| Error::PersonsTab { tab: theirs.clone(), why };
        if !matches!(navigation, Navigation::To(_)) {
            return Err(refusal(String::new()));
        }
        self.current = self.open_tab().await.map_err(|error| match error {
            Error::Engine(webhelm_engine::Error::NoParent(_)) => refusal(" This browser cannot open another.".into()),
            other => other,
        })?;
        self.engine.select_tab(&self.current).await?;
        let ours = self.roster.name(&self.current);
        call.notice(format!("This is in a new tab, {ours}. The user's own, {theirs}, is left as it was."));
        Ok(())
    }

    /// Closes the current tab, and makes a new one current.
    pub(crate) async fn replace_tab(&mut self, call: &Call) -> Result<()> {
        let (old, new) = (self.current.clone(), self.open_tab().await?);
        self.engine.close_tab(&old).await?;
        self.roster.known.iter_mut().filter(|known| known.id == old).for_each(|known| known.opener = Some(new.clone()));
        self.sync_tabs(false, call).await.map(drop)
    }

    /// The element of a ref, whose tab becomes current: a ref means what the agent saw, in whichever tab that was.
    pub(crate) async fn follow_ref(&mut self, reference: Ref, call: &Call) -> Result<Element> {
        let element = self.refs.lock().get(reference)?;
        let tab = element.node.tab();
        if *tab != self.current {
            self.engine.select_tab(tab).await?;
            self.current = tab.clone();
            call.notice(format!("That ref is in tab {}, which is now current.", self.roster.name(tab)));
        }
        Ok(element)
    }

    pub(crate) async fn tabs(&mut self, tabs: &Tabs, call: &Call) -> Result<()> {
        let named = tabs.tab.as_deref().map(|tab| self.roster.find(tab)).transpose()?;
        if tabs.url.is_some() && tabs.action != TabAction::New {
            return Err(Error::Usage(
                "url goes with action=new. To load it in the current tab, use browser_navigate.".into(),
            ));
        }
        match tabs.action {
            TabAction::List => {
                self.engine.read_titles().await?;
                self.list_tabs(call);
            }
            TabAction::New => {
                let url = tabs.url.as_deref().map(|url| self.policy.openable(url)).transpose()?;
                self.pin_anew(url.as_deref().unwrap_or_default(), true, call)?;
                // A browser that has just started for this address has it in its first tab.
                if tabs.url.is_none() || self.opened.is_none() {
                    self.current = self.open_tab().await?;
                    self.engine.select_tab(&self.current).await?;
                }
                call.say(format!("Opened tab {}, which is now current.", self.roster.name(&self.current)));
                if tabs.url.is_some() {
                    return self.navigate(&Navigate { url: tabs.url.clone(), ..Navigate::default() }, call).await;
                }
            }
            TabAction::Select => {
                let tab =
                    named.ok_or_else(|| Error::Usage("Say which tab, as in tab=t2. action=list names them.".into()))?;
                self.pin_anew(&self.url_of(&tab), false, call)?;
                self.roster.take(&tab);
                self.current = tab;
                self.engine.select_tab(&self.current).await?;
                call.say(format!("Tab {} is now current.", self.roster.name(&self.current)));
                self.seen.remove(&self.current);
                return self.report(&Ending::default(), call).await;
            }
            TabAction::Close => {
                let tab = named.unwrap_or_else(|| self.current.clone());
                let action = format!("close tab {}", self.roster.name(&tab));
                self.authorize_leaving(Some(&self.url_of(&tab)), action, false, call)?;
                // A browser with a window exits when its last tab closes.
                if self.roster.known.len() == 1 && !self.description().attached {
                    self.open_tab().await?;
                }
                self.engine.close_tab(&tab).await?;
                if self.sync_tabs(false, call).await? {
                    return self.report(&Ending::default(), call).await;
                }
            }
        }
        Ok(())
    }

    fn list_tabs(&self, call: &Call) {
        let (mut listed, outside) = (Vec::new(), self.is_outside(&self.raw_url()).then(|| self.url()));
        self.engine.monitor().read(|state| {
            for (known, tab) in
                self.roster.known.iter().filter_map(|known| Some((known, state.tab(&known.id)?))).take(LISTED_TABS)
            {
                let current = tab.id == self.current;
                let url = if current {
                    outside.clone().unwrap_or_else(|| self.shown_url(&tab.url))
                } else {
                    self.shown_url(&tab.url)
                };
                let title = if current && outside.is_some() { "" } else { &tab.title };
                let title = text::cut(&self.passwords.mask_url(title), 80);
                let marks =
                    [(current, " (current)"), (tab.crashed, " (crashed)")].map(|(on, mark)| if on { mark } else { "" });
                call.restate(format!("{} {} {url}{}", known.name, text::quote(&title), marks.concat()));
                let mut entry = json!({ "tab": known.name, "title": title, "url": url, "current": current });
                if tab.crashed {
                    entry["crashed"] = true.into();
                }
                listed.push(entry);
            }
        });
        let rest: Vec<_> = self.roster.known.iter().skip(LISTED_TABS).map(|known| known.name.clone()).collect();
        if !rest.is_empty() {
            call.say(format!("… and {}", text::list(&rest, 100, ", ")));
        }
        call.structure(json!({ "tabs": listed, "total": self.roster.known.len() }));
    }
}
