//! What the console shows: the latest calls, and the questions that wait for a person.

mod arguments;

use std::{
    collections::{BTreeMap, VecDeque},
    time::{Duration, Instant, SystemTime},
};

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::{oneshot, watch};
use webhelm_page::{Reply, text};

use crate::toolsets::{Offer, ToolCall};

const KEPT_CALLS: usize = 200;
const KEPT_CHARS: usize = 16_000;

/// How long a request for news waits for some.
const NEWS_PATIENCE: Duration = Duration::from_secs(25);

/// A page that has just had its news, or is being reloaded, asks again within this.
const BETWEEN_REQUESTS: Duration = Duration::from_secs(2);

#[derive(Serialize)]
struct Row {
    id: u64,
    /// The console's revision at this row's last change.
    revision: u64,
    /// In milliseconds since 1970.
    time: u64,
    by_person: bool,
    session: String,
    tool: String,
    arguments: String,
    state: &'static str,
    ms: u64,
    bytes: usize,
    text: String,
    pictures: usize,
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
    tool_call: &'a ToolCall,
    offer: &'a Offer,
    id: u64,
    started: Instant,
}

impl Entry<'_> {
    /// Without a reply, the client has been sent a question, and will call again.
    pub fn end(self, reply: Option<&Reply>) {
        self.finish(|row| {
            let Some(reply) = reply else { return row.state = "asked" };
            let said = reply.data.iter().chain([&reply.text]).map(String::as_str).collect::<Vec<_>>().join("\n");
            row.state = if reply.failed { "failed" } else { "done" };
            row.bytes = said.trim_end().len() + reply.pngs.iter().map(Vec::len).sum::<usize>();
            (row.text, row.pictures) = (self.masked(said.trim_end(), KEPT_CHARS), reply.pngs.len());
        });
    }

    /// Masking sees a little more than is kept, so that the cut cannot halve a password.
    fn masked(&self, written: &str, most: usize) -> String {
        text::cut(&self.offer.sessions.policy().mask_credentials(&text::cut(written, most + 1000)), most)
    }

    fn arguments(&self) -> String {
        text::cut(&arguments::shown(self.tool_call, self.offer), KEPT_CHARS / 4)
    }

    fn finish(&self, change: impl FnOnce(&mut Row)) {
        if let Some(row) =
            self.console.shown.lock().rows.iter_mut().find(|row| row.id == self.id && row.state == "running")
        {
            (row.revision, row.ms) = (self.console.revise(), self.started.elapsed().as_millis() as u64);
            row.arguments = self.arguments();
            change(row);
        }
    }
}

impl Drop for Entry<'_> {
    fn drop(&mut self) {
        self.finish(|row| row.state = "cancelled");
    }
}

impl ConsoleState {
    fn revise(&self) -> u64 {
        self.revision.send_modify(|revision| *revision += 1);
        *self.revision.borrow()
    }

    pub fn begin<'a>(&'a self, tool_call: &'a ToolCall, by_person: bool, offer: &'a Offer) -> Entry<'a> {
        let (id, rows) = (self.revise(), &mut self.shown.lock().rows);
        let entry = Entry { console: self, tool_call, offer, id, started: Instant::now() };
        if rows.len() == KEPT_CALLS {
            rows.pop_front();
        }
        rows.push_back(Row {
            id,
            revision: id,
            time: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64,
            by_person,
            session: offer.caller(tool_call).session,
            tool: entry.masked(&tool_call.tool, 100),
            arguments: entry.arguments(),
            state: "running",
            ms: 0,
            bytes: 0,
            text: String::new(),
            pictures: 0,
        });
        entry
    }

    /// What has changed since a revision, once something has. Without one, everything, at once.
    pub async fn news(&self, since: Option<u64>) -> Value {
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
        let calls: Vec<_> = shown.rows.iter().filter(|row| Some(row.revision) > since).collect();
        let questions: Value = shown
            .questions
            .iter()
            .map(|(id, asked)| json!({ "id": id, "session": asked.session, "text": asked.text }))
            .collect();
        json!({ "revision": *self.revision.borrow(), "calls": calls, "questions": questions })
    }

    fn is_watched(&self) -> bool {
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
