//! What a browser has done and is doing, kept as state so that nobody has to be listening when it happens.
//!
//! Engines write here; the page layer reads and waits. Logs are rings, so an idle server does not grow.

mod loads;
mod logs;
mod mocks;
mod waits;

use std::{collections::HashMap, path::PathBuf, sync::Arc, time::Instant};

use parking_lot::Mutex;
use tokio::sync::Notify;

pub use self::{logs::*, mocks::*};
use crate::{FrameId, TabId, UrlFilter};

/// How many blocked URLs are kept between two replies.
const BLOCKED_LENGTH: usize = 100;

/// Its clones are the same monitor.
#[derive(Clone, Default)]
pub struct Monitor {
    state: Arc<Mutex<State>>,
    changed: Arc<Notify>,
}

impl Monitor {
    pub fn read<T>(&self, look: impl FnOnce(&State) -> T) -> T {
        look(&self.state.lock())
    }

    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state.lock());
        self.changed.notify_waiters();
        result
    }

    /// Changes a tab, if it is open.
    pub(crate) fn update_tab<T>(&self, tab: &TabId, change: impl FnOnce(&mut Tab) -> T) -> Option<T> {
        self.update(|state| state.tab_mut(tab).map(change))
    }

    pub(crate) fn remove_tab(&self, tab: &TabId) {
        self.update(|state| state.tabs.retain(|open| open.id != *tab));
    }

    pub(crate) fn tab_ids(&self) -> Vec<TabId> {
        self.read(|state| state.tabs.iter().map(|tab| tab.id.clone()).collect())
    }

    /// Waits until `look` finds something.
    pub async fn until<T>(&self, mut look: impl FnMut(&State) -> Option<T>) -> T {
        loop {
            let changed = self.changed.notified();
            if let Some(found) = self.read(&mut look) {
                return found;
            }
            changed.await;
        }
    }
}

#[derive(Default)]
pub struct State {
    /// The open tabs, oldest first.
    pub tabs: Vec<Tab>,
    /// Downloads that nobody has collected.
    pub downloads: Vec<Download>,
    /// What the URL filter refused, since somebody last collected it.
    pub blocked: Vec<Blocked>,
    /// One for each origin whose last challenge went unanswered for that reason.
    pub refused_logins: Vec<RefusedLogin>,
    /// Oldest first.
    pub mocks: Vec<Mock>,
    /// The last PDFs that pages have shown, by address. One that answered a form cannot be asked for again.
    pub pdfs: Vec<(String, Arc<[u8]>)>,
    pub gone: bool,
    /// Until then, an engine that can cancel a download does so as it begins.
    pub refuses_downloads_until: Option<Instant>,
    /// Until then, a download that was confirmed may yet begin, and may come from where no page is shown.
    pub awaits_download_until: Option<Instant>,
    /// A document's request is among those that `blocked` has.
    pub stopped_document: bool,
    /// The browser saves downloads on another machine.
    pub(crate) downloads_elsewhere: bool,
}

impl State {
    pub fn tab(&self, id: &TabId) -> Option<&Tab> {
        self.tabs.iter().find(|tab| tab.id == *id)
    }

    pub fn tab_mut(&mut self, id: &TabId) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.id == *id)
    }

    /// The first of the person's tabs that may be taken up.
    pub(crate) fn first_shown(&self, filter: &dyn UrlFilter) -> Option<TabId> {
        self.tabs.iter().find(|tab| filter.shows(&tab.url)).map(|tab| tab.id.clone())
    }

    /// Makes a tab the one that work starts in.
    pub(crate) fn put_first(&mut self, id: &TabId) {
        self.tabs.sort_by_key(|tab| tab.id != *id);
    }

    /// `expecting` says that it is about to load something: a page's new window starts blank.
    pub(crate) fn add_tab(&mut self, mut tab: Tab, expecting: bool) {
        self.tabs.iter_mut().for_each(|tab| tab.opening = None);
        if expecting {
            tab.enter(FrameId::top(&tab.id), Stage::Asked, "");
        }
        self.tabs.push(tab);
    }

    /// Ends a running download, whose bytes the browser has put at `path` if it succeeded.
    pub(crate) fn end_download(&mut self, id: &str, path: Option<PathBuf>) {
        let running = |download: &&mut Download| download.id == id && download.state == DownloadState::Running;
        let Some(download) = self.downloads.iter_mut().find(running) else { return };
        download.state = match (&path, self.downloads_elsewhere) {
            (None, _) => DownloadState::Failed,
            (Some(_), true) => DownloadState::Elsewhere,
            (Some(_), false) => DownloadState::Complete,
        };
        download.path = path.unwrap_or_default();
    }

    /// Whether a document that has arrived is a forbidden file, which is then noted. Files are not requests, so it can
    /// only be left again.
    pub(crate) fn refuse_file(&mut self, url: &str, filter: &dyn UrlFilter) -> bool {
        let forbidden = url.starts_with("file:") && !filter.allows(url);
        if forbidden {
            self.block(Blocked { url: url.to_owned(), stopped: true });
        }
        forbidden
    }

    /// True if the engine must now send the tab to `about:blank`, as its top frame shows a forbidden file. A child frame
    /// stays: the page layer reads none that shows such a file.
    pub(crate) fn must_leave(&mut self, frame: &FrameId, url: &str, filter: &dyn UrlFilter) -> bool {
        if !self.refuse_file(url, filter) {
            return false;
        }
        let tab = self.tab_mut(&frame.tab).filter(|_| frame.is_top());
        tab.map(|tab| tab.enter(frame.clone(), Stage::Fetching, "about:blank")).is_some()
    }

    /// Whether a request may leave. One that may not is noted.
    pub(crate) fn admit(&mut self, url: &str, document: bool, filter: &dyn UrlFilter) -> bool {
        let for_page = document && url.starts_with("http") && self.awaits_download_until < Some(Instant::now());
        let admitted = if for_page { filter.shows(url) } else { filter.allows(url) };
        if !admitted {
            self.block(Blocked { url: url.to_owned(), stopped: true });
            self.stopped_document |= document;
        }
        admitted
    }

    pub fn block(&mut self, blocked: Blocked) {
        if self.blocked.len() < BLOCKED_LENGTH && !self.blocked.contains(&blocked) {
            self.blocked.push(blocked);
        }
    }
}

pub struct Tab {
    pub id: TabId,
    pub opener: Option<TabId>,
    pub url: String,
    pub title: String,
    /// The version of IE whose DOM the top document has, in IE mode.
    pub document_mode: Option<u64>,
    pub crashed: bool,
    pub dialog: Option<Dialog>,
    pub chooser: Option<Chooser>,
    /// The frames that are on their way to a loaded document.
    pub loads: HashMap<FrameId, Load>,
    /// When the top frame last got a new document.
    pub committed: Option<Instant>,
    /// When the page last asked for a window that has not appeared yet.
    pub opening: Option<Instant>,
    pub console: Log<ConsoleLine>,
    pub requests: Log<Request>,
}

impl Tab {
    pub fn new(id: TabId, opener: Option<TabId>) -> Self {
        Self {
            id,
            opener,
            url: "about:blank".into(),
            title: String::new(),
            document_mode: None,
            crashed: false,
            dialog: None,
            chooser: None,
            loads: HashMap::new(),
            committed: None,
            opening: None,
            console: Log::default(),
            requests: Log::default(),
        }
    }

    /// The URL whose answer the top frame waits for. Until it comes, the browser may hold back calls to the page.
    pub fn fetching(&self) -> Option<&str> {
        let load = self.loads.get(&FrameId::top(&self.id))?;
        (load.stage == Stage::Fetching).then_some(&load.url)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dialog {
    /// `alert`, `confirm`, `prompt`, `beforeunload` or [`Dialog::UNKNOWN`].
    pub kind: String,
    pub message: String,
    pub default_text: String,
}

impl Dialog {
    pub const UNKNOWN: &str = "dialog";

    /// A dialog as a script in the page tells of it, which could name any kind.
    /// What is taken for the system's prompt for a user name and password.
    pub const SIGN_IN: &str = "sign-in";

    pub(crate) fn of_page(kind: &str, message: &str, default_text: &str) -> Self {
        let kind = if matches!(kind, "alert" | "confirm" | "prompt") { kind } else { Self::UNKNOWN };
        Self { kind: kind.to_owned(), message: message.to_owned(), default_text: default_text.to_owned() }
    }
}

/// A file chooser that the page opened, and that we kept off the screen.
#[derive(Clone, Copy, Debug)]
pub struct Chooser {
    pub multiple: bool,
    pub opened: Instant,
}

#[derive(Clone, Debug)]
pub struct Load {
    pub url: String,
    pub stage: Stage,
    /// When it reached this stage.
    pub since: Instant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The page asked to navigate. The browser may yet decline, without a word.
    Asked,
    /// The request is out.
    Fetching,
    /// The document is there, and still loads.
    Loading,
}

#[derive(Clone, Debug)]
pub struct Download {
    pub(crate) id: String,
    /// The file name that the site suggests: untrusted.
    pub name: String,
    /// Where the browser put the bytes, once they are complete.
    pub path: PathBuf,
    pub state: DownloadState,
    pub started: Instant,
}

impl Download {
    pub(crate) fn new(id: String, name: &str) -> Self {
        Self { id, name: name.to_owned(), path: PathBuf::new(), state: DownloadState::Running, started: Instant::now() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DownloadState {
    Running,
    /// Complete on the browser's machine, and on its way to ours.
    Elsewhere,
    /// Complete on a machine that does not hand it over.
    Stranded,
    Complete,
    Failed,
}

impl DownloadState {
    pub fn has_ended(self) -> bool {
        !matches!(self, Self::Running | Self::Elsewhere)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blocked {
    pub url: String,
    /// False when the engine could only watch it happen.
    pub stopped: bool,
}

#[derive(Clone, Debug)]
pub struct RefusedLogin {
    pub origin: String,
    pub is_proxy: bool,
    pub name: String,
}
