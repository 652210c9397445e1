//! What a browser has done and is doing, kept as state so that nobody has to be listening when it happens.
//!
//! Engines write here; the page layer reads and waits. Logs are rings, so an idle server does not grow.

mod loads;
mod waits;

use std::{
    collections::{HashMap, VecDeque},
    path::PathBuf,
    sync::Arc,
    time::Instant,
};

use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::{FrameId, TabId, UrlFilter, wire::clipped};

/// How many console lines, and how many requests, each tab keeps.
pub const LOG_LENGTH: usize = 1000;

/// How many blocked URLs are kept between two replies.
const BLOCKED_LENGTH: usize = 100;

const URL_LENGTH: usize = 2000;
const HEADER_LENGTH: usize = 500;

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
    pub gone: bool,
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

    /// Files are not requests, so one that is forbidden can only be left again. True if the engine must now send the tab
    /// to `about:blank`; the page layer reads no frame that shows such a file.
    pub(crate) fn must_leave(&mut self, frame: &FrameId, url: &str, filter: &dyn UrlFilter) -> bool {
        if !url.starts_with("file:") || filter.allows(url) {
            return false;
        }
        self.block(Blocked { url: url.to_owned(), stopped: true });
        let tab = self.tab_mut(&frame.tab).filter(|_| frame.is_top());
        tab.map(|tab| tab.enter(frame.clone(), Stage::Fetching, "about:blank")).is_some()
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
pub struct ConsoleLine {
    /// `log`, `warning`, `error` and so on, or `exception` for an uncaught one.
    pub level: String,
    pub text: String,
    /// The script and line, where known.
    pub source: String,
    pub at: Instant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestKind {
    Document,
    /// Scripts and style sheets: what the page shows may wait for them.
    Code,
    /// `fetch` and `XMLHttpRequest`.
    Data,
    Other,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub frame: FrameId,
    pub kind: RequestKind,
    pub method: String,
    pub url: String,
    pub request_headers: Vec<(String, String)>,
    pub status: Option<u16>,
    pub response_headers: Vec<(String, String)>,
    /// Why it got no answer, or no whole one.
    pub failure: Option<Failure>,
    pub started: Instant,
    pub answered: Option<Instant>,
    pub ended: Option<Instant>,
}

impl Request {
    pub(crate) fn new<'a>(
        frame: FrameId,
        kind: RequestKind,
        method: &str,
        url: &str,
        headers: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Self {
        Self {
            frame,
            kind,
            method: method.to_owned(),
            url: clipped(url, URL_LENGTH),
            request_headers: kept_headers(headers),
            status: None,
            response_headers: Vec::new(),
            failure: None,
            started: Instant::now(),
            answered: None,
            ended: None,
        }
    }

    pub(crate) fn answer<'a>(&mut self, status: Option<u64>, headers: impl Iterator<Item = (&'a str, &'a str)>) {
        self.status = status.and_then(|status| status.try_into().ok());
        self.response_headers = kept_headers(headers);
        self.answered = Some(Instant::now());
    }
}

pub(crate) fn kept_headers<'a>(headers: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<(String, String)> {
    headers.map(|(name, value)| (name.to_owned(), clipped(value, HEADER_LENGTH))).collect()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// Given up by the page or the browser: no fault.
    Cancelled,
    /// Stopped by the URL filter.
    Blocked,
    Network(String),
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

/// The newest [`LOG_LENGTH`] entries, numbered from 1. Numbers are never reused.
pub struct Log<T> {
    entries: VecDeque<T>,
    dropped: u64,
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self { entries: VecDeque::new(), dropped: 0 }
    }
}

impl<T> Log<T> {
    /// Adds an entry, and returns its number.
    pub fn push(&mut self, entry: T) -> u64 {
        if self.entries.len() == LOG_LENGTH {
            self.entries.pop_front();
            self.dropped += 1;
        }
        self.entries.push_back(entry);
        self.dropped + self.entries.len() as u64
    }

    pub fn get(&self, number: u64) -> Option<&T> {
        self.entries.get(self.index(number)?)
    }

    pub fn get_mut(&mut self, number: u64) -> Option<&mut T> {
        let index = self.index(number)?;
        self.entries.get_mut(index)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (u64, &T)> {
        self.entries.iter().enumerate().map(|(index, entry)| (self.dropped + 1 + index as u64, entry))
    }

    pub fn entries_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.iter_mut()
    }

    /// How many old entries made room for newer ones.
    pub fn dropped(&self) -> u64 {
        self.dropped
    }

    fn index(&self, number: u64) -> Option<usize> {
        usize::try_from(number.checked_sub(self.dropped + 1)?).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_log_drops_its_oldest_entries_and_keeps_the_numbers() {
        let mut log = Log::default();
        for entry in 1..=LOG_LENGTH as u64 + 5 {
            assert_eq!(log.push(entry), entry);
        }
        assert_eq!((log.dropped(), log.get(5), log.get(6)), (5, None, Some(&6)));
        assert!(log.iter().all(|(number, entry)| number == *entry));
    }
}
