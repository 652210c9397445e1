//! Tells the agent what happened besides: dialogs, downloads, failed requests, blocked addresses.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Instant,
};

use parking_lot::Mutex;
use serde_json::json;
use webhelm_engine::{
    Engine,
    monitor::{Blocked, Download, DownloadState, Failure, Request, RequestKind},
};

use crate::{
    Call, Event, Policy,
    client::PageClient,
    cures::cure,
    origins::VisitedOrigins,
    origins::origin_of,
    outcome::DownloadFate,
    pdf,
    policy::{self, Passwords},
    protocol::Message,
    safeguards::Downloads,
    tabs::TabTracker,
    text, words,
};

/// How many events of one kind a reply names.
const NAMED: usize = 4;
const NAMED_DOWNLOADS: usize = 20;

/// After this many dialogs in a row, the agent is told of a way out.
const DIALOG_FLOOD: usize = 3;

/// Which texts count as messages, of those that the page does not mark as such.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Plain {
    None,
    /// One or two in words. More are a redraw.
    Few,
    All,
}

pub(crate) struct EventReporter {
    engine: Arc<dyn Engine>,
    policy: Arc<Policy>,
    passwords: Arc<Passwords>,
    tabs: Arc<TabTracker>,
    downloads: Arc<Downloads>,
    origins: Arc<VisitedOrigins>,
    reported_until: Mutex<Instant>,
    reported_mode: Mutex<Option<u64>>,
    /// Those of a call that was cancelled, and so had no reply.
    untold: Mutex<Vec<Event>>,
    /// How many dialogs were answered, only for another to open.
    dialogs_in_a_row: AtomicUsize,
    /// One that the last action has brought. Many a browser would have shown it in the tab.
    pub downloaded_pdf: Mutex<Option<PathBuf>>,
}

impl EventReporter {
    pub fn new(
        client: &PageClient,
        tabs: &Arc<TabTracker>,
        downloads: &Arc<Downloads>,
        origins: &Arc<VisitedOrigins>,
    ) -> Self {
        Self {
            engine: client.engine.clone(),
            policy: client.policy.clone(),
            passwords: client.passwords.clone(),
            tabs: tabs.clone(),
            downloads: downloads.clone(),
            origins: origins.clone(),
            reported_until: Instant::now().into(),
            reported_mode: Mutex::default(),
            untold: Mutex::default(),
            downloaded_pdf: Mutex::default(),
            dialogs_in_a_row: AtomicUsize::default(),
        }
    }

    /// Takes the requests and errors so far for told, and returns up to when they were before.
    pub fn skip_to_now(&self) -> Instant {
        std::mem::replace(&mut self.reported_until.lock(), Instant::now())
    }

    /// Tells what has happened since the agent was last told.
    pub fn tell(&self, call: &Call) {
        self.origins.note();
        self.untold.lock().drain(..).for_each(|event| call.event(event));
        let since = self.skip_to_now();
        self.tell_downloads(call);
        self.tell_blocked(call);
        self.engine.monitor().read(|state| {
            let Some(tab) = state.tab(&self.tabs.current()).filter(|tab| !self.policy.hides(&tab.url)) else { return };
            let mocked = tab.requests.iter().rev().take_while(|(_, request)| request.started >= since);
            let mocked = mocked.filter(|(_, request)| state.mock_for(&request.url).is_some());
            let mocked: Vec<_> = mocked.map(|(_, request)| self.passwords.shown_url(&request.url)).collect();
            if !mocked.is_empty() {
                call.event(Event::Mocked(mocked));
            }
            let mut failed =
                tab.requests.iter().filter_map(|(_, request)| Some((self.failure(request, since)?, request)));
            for (failure, request) in failed.by_ref().take(NAMED) {
                call.event(failure);
                cure(request, state, self.engine.description().takes_logins)
                    .into_iter()
                    .for_each(|cure| call.event(Event::Remark(cure)));
            }
            if pdf::in_log(tab).any(|request| request.answered > Some(since)) {
                call.event(Event::ShowsPdf);
            }
            if let more @ 1.. = failed.count() {
                call.event(Event::MoreRequestsFailed(more));
            }
            let mut thrown = tab.console.iter().filter(|(_, line)| line.level == "exception" && line.at > since);
            if let Some((_, line)) = thrown.next() {
                let message = text::excerpt(&self.passwords.mask(&line.text));
                call.event(Event::ScriptThrew { message, more: thrown.next().is_some() });
            }
            if tab.chooser.is_some_and(|chooser| chooser.opened > since) {
                call.event(Event::ChooserOpened);
            }
        });
    }

    pub fn tell_later(&self, event: Event) {
        self.untold.lock().push(event);
    }

    /// Names the requests since then that may have changed data, or with `reads` all of them. `tell` has those that failed.
    pub fn tell_sent(&self, since: Instant, reads: bool, call: &Call) {
        let by_hooks = call.outcome().sent.clone().filter(|_| reads);
        let counts = |request: &&Request| match (&*request.method, request.kind) {
            (_, RequestKind::Code | RequestKind::Other) | ("OPTIONS", _) => false,
            // A page may poll meanwhile. Only its hooks know whether the action has asked for anything.
            ("GET" | "HEAD", kind) => reads && (kind == RequestKind::Document || by_hooks.is_some()),
            _ => true,
        };
        let mut sent: Vec<(_, usize)> = Vec::new();
        let (mut any, mut pageless) = (false, false);
        self.tabs.read(|tab| {
            let requests = tab.requests.iter().map(|(_, request)| request).filter(|request| request.started >= since);
            for request in requests.filter(counts).filter(|_| !self.policy.hides(&tab.url)) {
                any = true;
                if self.engine.description().quirks.unseen_downloads && request.kind == RequestKind::Document {
                    pageless |= request.ended.is_some() && request.status.is_none() && request.failure.is_none();
                }
                let event = (self.brief(request, &tab.url), request.status);
                let failed = request.status >= Some(400)
                    || matches!(request.failure, Some(Failure::Network(_) | Failure::Blocked));
                match sent.iter_mut().find(|(earlier, _)| *earlier == event) {
                    Some((_, times)) => *times += 1,
                    None => sent.extend((!failed).then_some((event, 1))),
                }
            }
        });
        sent.extend(by_hooks.filter(|_| !any).map(|request| ((request, None), 1)));
        let more = sent.len().saturating_sub(NAMED);
        sent.into_iter()
            .take(NAMED)
            .map(|((request, status), times)| Event::Sent { request, status, times })
            .chain((more > 0).then_some(Event::MoreSent(more)))
            .chain(pageless.then_some(Event::UnseenDownload))
            .for_each(|event| call.event(event));
    }

    /// Its method and address, without the query, and without the origin if that is the page's.
    fn brief(&self, request: &Request, page: &str) -> String {
        let url = policy::bare(&request.url);
        let path = origin_of(page).and_then(|origin| url.strip_prefix(&origin).filter(|path| path.starts_with('/')));
        format!(
            "{} {}",
            text::brief(&request.method, 20),
            text::brief(&self.passwords.scrub(path.unwrap_or(&url)), 100)
        )
    }

    /// Tells the messages that have come, but for those that `shown` has.
    pub fn tell_messages(&self, shown: &str, plain: Plain, call: &Call) {
        let letters = |text: &str| text.chars().filter(|one| one.is_alphanumeric()).collect::<String>();
        let (shown, messages) = (letters(shown), std::mem::take(&mut call.outcome().messages));
        for Message { text, marked, aside } in &messages {
            let effects = &mut call.outcome().effects;
            if *marked && !aside { &mut effects.messages } else { &mut effects.texts }.push(self.passwords.mask(text));
        }
        let are_few = messages.iter().filter(|message| !message.marked).count() <= 2;
        let is_news = |message: &&Message| {
            let is_progress = message.text.ends_with('…') || message.text.ends_with("...");
            let is_worded =
                message.text.chars().filter(|one| one.is_alphabetic()).count() * 2 > message.text.chars().count();
            let counts = plain == Plain::All || (plain == Plain::Few && are_few && is_worded);
            (message.marked || counts) && !is_progress && !shown.contains(&letters(&message.text))
        };
        // The last is the likeliest to say how things ended.
        let news: Vec<_> = messages.iter().filter(is_news).collect();
        for message in &news[news.len().saturating_sub(NAMED)..] {
            call.event(Event::Said(text::excerpt(&self.passwords.mask(&message.text))));
        }
    }

    fn failure(&self, request: &Request, since: Instant) -> Option<Event> {
        let what = || format!("{} {}", text::inline(&request.method), self.passwords.shown_url(&request.url));
        match (&request.failure, request.status) {
            _ if request.kind == RequestKind::Other => None,
            (_, Some(status @ 400..)) => {
                (request.answered? > since).then(|| Event::HttpError { status, request: what() })
            }
            (Some(Failure::Network(reason)), _) => {
                (request.ended? > since).then(|| Event::RequestFailed { request: what(), reason: text::inline(reason) })
            }
            _ => None,
        }
    }

    fn tell_blocked(&self, call: &Call) {
        let blocked = self.engine.monitor().update(|state| {
            state.stopped_document = false;
            std::mem::take(&mut state.blocked)
        });
        let (mut stopped_urls, mut sockets) = (Vec::new(), Vec::new());
        for Blocked { url, stopped } in &blocked {
            let details = json!({ "url": self.passwords.scrub(&policy::bare(url)), "stopped": stopped });
            let _ = self.policy.audit("blocked", &call.consent, details);
            if *stopped { &mut stopped_urls } else { &mut sockets }.push(self.passwords.shown_url(url));
        }
        if !stopped_urls.is_empty() {
            call.event(Event::Blocked(stopped_urls));
        }
        if !sockets.is_empty() {
            call.event(Event::UnstoppableSockets(sockets));
        }
    }

    /// Moves finished downloads into the file root, and names them.
    pub fn tell_downloads(&self, call: &Call) {
        let monitor = self.engine.monitor();
        let ended: Vec<_> =
            monitor.update(|state| state.downloads.extract_if(.., |one| one.state.has_ended()).collect());
        for (index, download) in ended.iter().enumerate() {
            let (name, fate) = (text::excerpt(&download.name), self.keep(download));
            let outcome = self.passwords.scrub(&words::download(&name, &fate));
            let _ = self.policy.audit("download", &call.consent, json!({ "outcome": outcome }));
            if let Some(saved) = call.outcome().facts.entry("downloads").or_insert(json!([])).as_array_mut()
                && let DownloadFate::Saved { path, bytes } = &fate
            {
                saved.push(json!({ "path": path, "bytes": bytes }));
                *self.downloaded_pdf.lock() = pdf::is_file(path).then(|| path.into());
            }
            match index {
                ..NAMED_DOWNLOADS => call.event(Event::Download { name, fate }),
                NAMED_DOWNLOADS => call.event(Event::MoreDownloads(ended.len() - index)),
                _ => {}
            }
        }
        if !ended.is_empty() && self.downloaded_pdf.lock().is_some() {
            call.event(Event::DownloadedPdf);
        }
    }

    /// Keeps a download that has ended, if it may be kept.
    fn keep(&self, download: &Download) -> DownloadFate {
        let (complete, attached) = (download.state == DownloadState::Complete, self.engine.description().attached);
        if !self.downloads.may_keep(download) {
            let _ = (complete && !attached).then(|| std::fs::remove_file(&download.path));
            DownloadFate::Unconfirmed { stays: complete && attached }
        } else if complete {
            match self.policy.files.keep_download(&self.passwords.scrub(&download.name), &download.path, attached) {
                Ok((path, bytes)) => DownloadFate::Saved { path: path.to_string_lossy().into_owned(), bytes },
                Err(error) => DownloadFate::Unsaved(error.to_string()),
            }
        } else if download.state == DownloadState::Stranded {
            DownloadFate::Stranded
        } else {
            DownloadFate::Failed
        }
    }

    /// The mode decides what the agent's own scripts can use.
    pub fn tell_document_mode(&self, call: &Call) {
        if let Some(mode) =
            self.tabs.document_mode().filter(|mode| self.reported_mode.lock().replace(*mode) != Some(*mode))
        {
            call.event(Event::DocumentMode(mode));
        }
    }

    pub fn note_answered_dialog(&self) {
        self.dialogs_in_a_row.fetch_add(1, Ordering::Relaxed);
    }

    /// Every reply names the dialogs that are open, until they are answered.
    pub fn tell_dialogs(&self, call: &Call) {
        if self.tabs.require_no_dialog().is_ok() {
            self.dialogs_in_a_row.store(0, Ordering::Relaxed);
        } else if self.dialogs_in_a_row.load(Ordering::Relaxed) >= DIALOG_FLOOD {
            call.event(Event::DialogFlood { attached: self.engine.description().attached });
        }
        self.engine.monitor().read(|state| {
            let shown = state.tabs.iter().filter(|tab| self.tabs.is_listed(tab) && !self.policy.hides(&tab.url));
            for (tab, dialog) in shown.filter_map(|tab| Some((&tab.id, tab.dialog.as_ref()?))).take(NAMED) {
                let tab = (*tab != self.tabs.current()).then(|| self.tabs.name(tab));
                call.event(Event::DialogOpen { dialog: self.tabs.describe_dialog(dialog), tab });
            }
        });
    }
}
