//! Writes the proxy's requests into the monitor, and matches them to the tabs that wait for a document.

use std::{
    collections::VecDeque,
    sync::Arc,
    time::{Duration, Instant},
};

use hyper::{HeaderMap, Method, StatusCode};
use parking_lot::Mutex;

use crate::{
    Bodies, FrameId, Monitor, TabId,
    monitor::{Failure, Request, RequestKind, Stage, State},
};

/// How much of each body is kept, and for how many of the newest requests.
const BODY_BYTES: usize = 256 << 10;
const BODIES: usize = 100;

/// A new window may be noticed only after its request has ended.
const WINDOW_LAG: Duration = Duration::from_secs(1);

/// `shared` is locked after the monitor, never before.
pub struct Traffic {
    pub(super) monitor: Monitor,
    active: Arc<Mutex<Option<TabId>>>,
    shared: Mutex<Shared>,
}

#[derive(Default)]
struct Shared {
    /// The newest request that may be for a tab's document.
    navigation: Option<Navigation>,
    unanswered_documents: usize,
    bodies: VecDeque<(Key, [Vec<u8>; 2])>,
    /// A new window that has had nothing but a download.
    spent: Option<TabId>,
}

/// A tab, and a number in its log.
type Key = (TabId, u64);

struct Navigation {
    key: Key,
    url: String,
    /// When it turned out to leave the page as it is, and whether as a download.
    dropped: Option<(Instant, bool)>,
    answered: bool,
}

/// One request in the log. It has ended when this is dropped.
pub(super) struct Entry {
    traffic: Arc<Traffic>,
    key: Key,
    pub kind: RequestKind,
    /// Whether it is known to be for a frame, rather than a tab.
    pub framed: bool,
    unanswered: bool,
}

fn pairs(headers: &HeaderMap) -> Vec<(String, String)> {
    let capital = |word: &str| word.get(..1).unwrap_or_default().to_uppercase() + word.get(1..).unwrap_or_default();
    let title = |name: &str| name.split('-').map(capital).collect::<Vec<_>>().join("-");
    headers
        .iter()
        .map(|(name, value)| (title(name.as_str()), String::from_utf8_lossy(value.as_bytes()).into()))
        .collect()
}

impl Traffic {
    pub(super) fn new(monitor: Monitor, active: Arc<Mutex<Option<TabId>>>) -> Self {
        Self { monitor, active, shared: Mutex::default() }
    }

    pub(super) fn begin(self: &Arc<Self>, method: &Method, url: &str, headers: &HeaderMap) -> Entry {
        let header = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
        // Only secure origins are told what a request is for.
        let (purpose, path) = (header("sec-fetch-dest"), url.split('?').next().unwrap_or_default());
        let kind = match purpose {
            "document" | "iframe" | "frame" => RequestKind::Document,
            "" if headers.contains_key("upgrade-insecure-requests") => RequestKind::Document,
            "script" | "style" => RequestKind::Code,
            "" if path.ends_with(".js") || header("accept").starts_with("text/css") => RequestKind::Code,
            "" | "empty" if !header("accept").starts_with("image/") && !headers.contains_key("upgrade") => {
                RequestKind::Data
            }
            _ => RequestKind::Other,
        };
        let (tab, framed) = (self.active.lock().clone().unwrap_or(TabId("".into())), purpose.ends_with("frame"));
        let key = self.monitor.update(|state| {
            let number = state.tab_mut(&tab).map(|tab| {
                let top = FrameId::top(&tab.id);
                let leaving = matches!(tab.stage(&top), Some(Stage::Asked | Stage::Fetching));
                let in_top = kind != RequestKind::Document || purpose == "document" || (!framed && leaving);
                let frame = if in_top { top } else { FrameId { child: Some("".into()), ..top } };
                let headers = pairs(headers);
                tab.requests.push(Request::new(
                    frame,
                    kind,
                    method.as_str(),
                    url,
                    headers.iter().map(|(name, value)| (&**name, &**value)),
                ))
            });
            let (key, mut shared) = ((tab, number.unwrap_or_default()), self.shared.lock());
            shared.unanswered_documents += usize::from(kind == RequestKind::Document);
            if kind == RequestKind::Document && !framed {
                shared.navigation =
                    Some(Navigation { key: key.clone(), url: url.to_owned(), dropped: None, answered: false });
            }
            let surplus = shared.bodies.len().saturating_sub(BODIES);
            shared.bodies.drain(..surplus);
            shared.bodies.extend(
                matches!(kind, RequestKind::Document | RequestKind::Data).then(|| (key.clone(), Default::default())),
            );
            drop(shared);
            self.reconcile(state);
            key
        });
        Entry { traffic: self.clone(), key, kind, framed, unanswered: kind == RequestKind::Document }
    }

    /// No request says which tab it is from. So the newest for a document goes to whichever tab is about to leave.
    pub fn reconcile(&self, state: &mut State) {
        let Shared { navigation, spent, unanswered_documents, .. } = &mut *self.shared.lock();
        for tab in &mut state.tabs {
            let fresh = tab.opener.is_some() && tab.committed.is_none();
            let lag = if fresh { WINDOW_LAG } else { Duration::ZERO };
            let waiting: Vec<_> = tab
                .loads
                .iter()
                .filter(|(_, load)| load.stage != Stage::Loading)
                .map(|(frame, load)| (frame.clone(), load.clone()))
                .collect();
            for (frame, load) in waiting {
                match navigation.as_ref().filter(|_| frame.is_top()) {
                    Some(Navigation { dropped: Some((at, download)), .. }) if load.since < *at + lag => {
                        match *download && fresh {
                            true => *spent = Some(tab.id.clone()),
                            false => drop(tab.loads.remove(&frame)),
                        }
                    }
                    Some(Navigation { url, answered: false, .. }) if load.stage == Stage::Asked || load.url != *url => {
                        tab.enter(frame, Stage::Fetching, url);
                    }
                    None if !frame.is_top() && load.stage == Stage::Asked && *unanswered_documents > 0 => {
                        tab.enter(frame, Stage::Fetching, &load.url);
                    }
                    _ => {}
                }
            }
        }
    }

    pub fn awaits_document(&self) -> bool {
        self.shared.lock().unanswered_documents > 0
    }

    /// Whether a window was opened for a download and nothing else. It is said once.
    pub fn only_downloaded(&self, tab: &TabId) -> bool {
        self.shared.lock().spent.take_if(|spent| spent == tab).is_some()
    }

    pub fn bodies(&self, tab: &TabId, number: u64) -> Bodies {
        let shared = self.shared.lock();
        let kept = shared.bodies.iter().find(|(key, _)| key.0 == *tab && key.1 == number);
        let side = |side: usize| {
            kept.and_then(|(_, bodies)| {
                String::from_utf8(bodies[side].clone()).ok().filter(|body| body.len() <= BODY_BYTES)
            })
        };
        Bodies { request: side(0), response: side(1) }
    }
}

impl Entry {
    /// What keeps a piece of the request's body, or of the response's.
    pub fn recorder(&self, response: bool) -> impl Fn(&[u8]) + use<> {
        let (traffic, key) = (self.traffic.clone(), self.key.clone());
        move |bytes| {
            if let Some((_, bodies)) = traffic.shared.lock().bodies.iter_mut().rfind(|(other, _)| *other == key) {
                let body = &mut bodies[usize::from(response)];
                body.extend(bytes.iter().take((BODY_BYTES + 1).saturating_sub(body.len())));
            }
        }
    }

    /// `download` says that the answer is saved, and not shown.
    pub fn answer(&mut self, status: StatusCode, headers: &HeaderMap, download: bool) {
        let headers = pairs(headers);
        let stays = download || matches!(status.as_u16(), 204 | 205);
        self.conclude(stays.then_some(download), |request| {
            request.answer(Some(status.as_u16().into()), headers.iter().map(|(name, value)| (&**name, &**value)));
        });
    }

    pub fn fail(&mut self, failure: Failure) {
        self.conclude(Some(false), |request| request.failure = Some(failure));
    }

    fn conclude(&mut self, dropped: Option<bool>, change: impl FnOnce(&mut Request)) {
        let unanswered = std::mem::take(&mut self.unanswered);
        self.traffic.monitor.update(|state| {
            state.tab_mut(&self.key.0).and_then(|tab| tab.requests.get_mut(self.key.1)).map(change);
            let mut shared = self.traffic.shared.lock();
            shared.unanswered_documents -= usize::from(unanswered);
            if let Some(navigation) =
                shared.navigation.as_mut().filter(|navigation| unanswered && navigation.key == self.key)
            {
                (navigation.answered, navigation.dropped) = (true, dropped.map(|download| (Instant::now(), download)));
            }
            drop(shared);
            self.traffic.reconcile(state);
        });
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        self.conclude(None, |request| {
            (request.ended, request.cost.took) = (Some(Instant::now()), Some(request.started.elapsed()));
            if request.status.is_none() {
                request.failure.get_or_insert(Failure::Cancelled);
            }
        });
    }
}
