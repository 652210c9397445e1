//! What the console shows: the latest calls, and the questions that wait for a person.

mod arguments;

use std::{
    collections::{BTreeMap, VecDeque},
    time::{Duration, Instant, SystemTime},
};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::{oneshot, watch};
use webhelm_page::{Reply, text};

use crate::toolsets::{Offer, ToolCall};

const KEPT_CALLS: usize = 200;
/// Until somebody opens the console, which on most servers nobody does.
const KEPT_UNWATCHED: usize = 30;
const KEPT_WITH_PICTURES: usize = 10;
const KEPT_CHARS: usize = 16_000;

/// Masking sees this much more than is shown, so that the cut cannot halve a password.
const MARGIN: usize = 1000;

/// How long a request for news waits for some.
const NEWS_PATIENCE: Duration = Duration::from_secs(25);

/// A page that has just had its news, or is being reloaded, asks again within this.
const BETWEEN_REQUESTS: Duration = Duration::from_secs(2);

/// It is masked when it is shown, so that a call pays nothing for a console that is closed.
struct Row {
    id: u64,
    /// The console's revision at this row's last change.
    revision: u64,
    /// In milliseconds since 1970.
    time: u64,
    by_person: bool,
    call: ToolCall,
    state: &'static str,
    ms: u64,
    bytes: usize,
    text: String,
    pictures: usize,
    pngs: Vec<Vec<u8>>,
}

impl Row {
    fn shown(&self, offer: &Offer) -> Value {
        let Self { id, time, by_person, call, state, ms, bytes, pictures, .. } = self;
        let masked = |written: &str| text::cut(&offer.sessions.policy().mask_credentials(written), KEPT_CHARS);
        json!({
            "id": id, "time": time, "by_person": by_person, "session": offer.caller(call).session, "tool": text::cut(&masked(&call.tool), 100),
            "arguments": arguments::shown(call, offer), "state": state, "ms": ms, "bytes": bytes, "text": masked(&self.text), "pictures": pictures,
        })
    }
}

struct Question {
    session: String,
    text: String,
    answer: oneshot::Sender<bool>,
}

#[derive(Default)]
struct Shown {
    rows: VecDeque<Row>,
    questions: BTreeMap<u64, Question>,
    /// The requests for news that are waiting, and when the last one ended.
    watchers: usize,
    last_watched: Option<Instant>,
}

impl Shown {
    fn is_seen(&self) -> bool {
        self.watchers > 0 || self.last_watched.is_some()
    }
}

#[derive(Default)]
pub struct ConsoleState {
    shown: Mutex<Shown>,
    revision: watch::Sender<u64>,
}

/// Runs its closure however a future ends.
struct Finally<F: FnMut()>(F);

impl<F: FnMut()> Drop for Finally<F> {
    fn drop(&mut self) {
        self.0();
    }
}

/// A call that is under way. If this is dropped first, the call was cancelled.
pub struct Entry<'a> {
    console: &'a ConsoleState,
    id: u64,
    started: Instant,
}

impl Entry<'_> {
    /// Without a reply, the client has been sent a question, and will call again.
    pub fn end(self, reply: Option<&Reply>) {
        let is_seen = self.console.shown.lock().is_seen();
        self.finish(|row| {
            let Some(reply) = reply else { return row.state = "asked" };
            let said = reply.data.iter().chain([&reply.text]).map(String::as_str).collect::<Vec<_>>().join("\n");
            row.state = if reply.failed { "failed" } else { "done" };
            row.bytes = said.trim_end().len() + reply.pngs.iter().map(Vec::len).sum::<usize>();
            (row.text, row.pictures) = (text::cut(said.trim_end(), KEPT_CHARS + MARGIN), reply.pngs.len());
            row.pngs = if is_seen { reply.pngs.clone() } else { Vec::new() };
        });
    }

    fn finish(&self, change: impl FnOnce(&mut Row)) {
        let rows = &mut self.console.shown.lock().rows;
        if let Some(row) = rows.iter_mut().find(|row| row.id == self.id && row.state == "running") {
            (row.revision, row.ms) = (self.console.revise(), self.started.elapsed().as_millis() as u64);
            change(row);
        }
        rows.iter_mut()
            .rev()
            .filter(|row| !row.pngs.is_empty())
            .skip(KEPT_WITH_PICTURES)
            .for_each(|row| row.pngs.clear());
    }
}

impl Drop for Entry<'_> {
    fn drop(&mut self) {
        self.finish(|row| row.state = "cancelled");
    }
}

impl ConsoleState {
    /// Wakes those who wait for news.
    pub fn revise(&self) -> u64 {
        self.revision.send_modify(|revision| *revision += 1);
        *self.revision.borrow()
    }

    pub fn begin(&self, tool_call: &ToolCall, by_person: bool) -> Entry<'_> {
        let (id, shown, mut call) = (self.revise(), &mut *self.shown.lock(), tool_call.clone());
        let kept = if shown.is_seen() { KEPT_CALLS } else { KEPT_UNWATCHED };
        shown.rows.drain(..shown.rows.len().saturating_sub(kept - 1));
        call.arguments
            .values_mut()
            .for_each(|value| text::each_string(value, &|whole| text::cut(whole, 4 * KEPT_CHARS)));
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        let (ms, bytes, text, pictures, pngs) = Default::default();
        shown.rows.push_back(Row {
            id,
            revision: id,
            time,
            by_person,
            call,
            state: "running",
            ms,
            bytes,
            text,
            pictures,
            pngs,
        });
        Entry { console: self, id, started: Instant::now() }
    }

    pub fn pictures(&self, id: u64) -> Vec<Vec<u8>> {
        self.shown.lock().rows.iter().find(|row| row.id == id).map(|row| row.pngs.clone()).unwrap_or_default()
    }

    /// What has changed since a revision, once something has. Without one, everything, at once.
    pub async fn news(&self, since: Option<u64>, offer: &Offer) -> Value {
        self.shown.lock().watchers += 1;
        let _watching = Finally(|| {
            let shown = &mut *self.shown.lock();
            (shown.watchers, shown.last_watched) = (shown.watchers - 1, Some(Instant::now()));
        });
        let _ = tokio::time::timeout(
            NEWS_PATIENCE,
            self.revision.subscribe().wait_for(|revision| Some(*revision) != since),
        )
        .await;
        let shown = self.shown.lock();
        let calls: Vec<_> =
            shown.rows.iter().filter(|row| Some(row.revision) > since).map(|row| row.shown(offer)).collect();
        let questions: Value = shown
            .questions
            .iter()
            .map(|(id, asked)| json!({ "id": id, "session": asked.session, "text": asked.text }))
            .collect();
        json!({ "revision": *self.revision.borrow(), "calls": calls, "questions": questions })
    }

    pub fn is_watched(&self) -> bool {
        let shown = self.shown.lock();
        shown.watchers > 0 || shown.last_watched.is_some_and(|at| at.elapsed() < BETWEEN_REQUESTS)
    }

    /// Whether the person agrees. `None` if nobody has the console open, or once they have closed it.
    pub async fn ask(&self, session: String, question: &str) -> Option<bool> {
        let (id, (sender, mut answer)) = (self.revise(), oneshot::channel());
        self.shown.lock().questions.insert(id, Question { session, text: question.to_owned(), answer: sender });
        let _shown = Finally(|| {
            self.shown.lock().questions.remove(&id);
            self.revise();
        });
        while self.is_watched() {
            if let Ok(agreed) = tokio::time::timeout(BETWEEN_REQUESTS / 4, &mut answer).await {
                return agreed.ok();
            }
        }
        None
    }

    /// False if that question no longer waits.
    pub fn answer(&self, id: u64, agreed: bool) -> bool {
        self.shown.lock().questions.remove(&id).is_some_and(|question| question.answer.send(agreed).is_ok())
    }
}
