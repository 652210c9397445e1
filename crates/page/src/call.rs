//! One call's deadline, what it is waiting for, and its reply as it grows.

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use serde_json::{Map, Value};

use crate::{Error, Notice, NoticeKind, REPLY_CHARS, Reply, Result, operation::Step, policy::Consent, text};

/// How long an element gets to appear or become ready, when the agent gives no timeout.
const ELEMENT_PATIENCE: Duration = Duration::from_secs(2);

const LONGEST_PAUSE: Duration = Duration::from_millis(300);

/// Where a toolset's calls differ from the usual.
#[derive(Clone, Copy, Debug)]
pub struct CallOptions {
    /// Of several equal matches, the first is taken.
    pub first_match: bool,
    /// A script that is a function is called, rather than being its own result.
    pub calls_functions: bool,
    /// How long an element gets to appear or become ready.
    pub element_patience: Option<Duration>,
    /// How long what an action expects gets to come true, if not as long as that.
    pub expect_patience: Option<Duration>,
    /// An action ends with its effect on the page.
    pub reports: bool,
    /// How many characters the report of an action may have.
    pub report_chars: Option<usize>,
    /// How many characters of data the reply may have.
    pub data_chars: Option<usize>,
    /// The toolset's own words for the tools and arguments that our advice names. Earlier ones go first.
    pub wording: &'static [(&'static str, &'static str)],
}

impl CallOptions {
    pub const USUAL: Self = Self {
        first_match: false,
        calls_functions: true,
        reports: true,
        element_patience: None,
        expect_patience: None,
        report_chars: None,
        data_chars: None,
        wording: &[],
    };

    /// Rewords what stands outside quotation marks, which hold the page's text.
    fn reword(&self, line: &str) -> String {
        let (mut reworded, mut own) = (String::new(), String::new());
        let (mut quoted, mut escaped) = (false, false);
        let ours = |own: String| self.wording.iter().fold(own, |own, (usual, theirs)| own.replace(usual, theirs));
        for character in line.chars() {
            let toggles = character == '"' && !escaped;
            escaped = quoted && character == '\\' && !escaped;
            if quoted { &mut reworded } else { &mut own }.push(character);
            if toggles && !quoted {
                reworded.push_str(&ours(std::mem::take(&mut own)));
            }
            quoted ^= toggles;
        }
        reworded + &ours(own)
    }
}

/// What is said so far survives an error or a timeout, so the agent learns what was done before it.
#[derive(Default)]
pub(crate) struct Draft {
    pub lead: Vec<String>,
    pub notices: Vec<Notice>,
    /// `page` tells of a change.
    pub changed: bool,
    pub restated: Vec<String>,
    /// A snapshot, or its changed lines.
    pub page: String,
    pub data: Option<String>,
    pub structured: Option<Map<String, Value>>,
    pub pngs: Vec<Vec<u8>>,
    pub facts: Map<String, Value>,
    /// Something has been done that making the call again would do twice.
    pub unrepeatable: bool,
    /// The page had the press of a click, but not the click.
    pub slipped: bool,
}

pub struct Call {
    pub(crate) options: CallOptions,
    pub(crate) consent: Arc<Consent>,
    /// The first MCP root of the client that makes it.
    pub client_root: Option<PathBuf>,
    timeout: Duration,
    /// The agent chose the timeout, so every wait may use all of it.
    explicit: bool,
    deadline: Mutex<Instant>,
    waiting: Mutex<Option<String>>,
    pub(crate) draft: Mutex<Draft>,
}

impl Call {
    pub fn new(asked: Option<Duration>, default: Duration) -> Self {
        let timeout = asked.unwrap_or(default);
        Self {
            options: CallOptions::USUAL,
            consent: Arc::default(),
            client_root: None,
            timeout,
            explicit: asked.is_some(),
            deadline: Mutex::new(Instant::now() + timeout),
            waiting: Mutex::default(),
            draft: Mutex::default(),
        }
    }

    pub fn with_options(self, options: CallOptions) -> Self {
        Self { options, ..self }
    }

    pub fn with_consent(self, consent: Arc<Consent>) -> Self {
        Self { consent, ..self }
    }

    /// A call for one step of this one, which has `left` of its time. The step says what it did, but reports no effect.
    pub(crate) fn for_step(&self, step: &Step, left: Duration, data_chars: usize) -> Self {
        let asked = step.timeout.or(self.explicit.then_some(left)).map(|asked| asked.min(left));
        let mut part = Self::new(asked, step.operation.default_timeout().min(left));
        part.options = CallOptions { reports: false, data_chars: Some(data_chars), ..self.options };
        let unrepeatable = self.draft.lock().unrepeatable;
        let mut consent = self.consent.for_step(step.acknowledged);
        // An approval is for one step, though a later one may ask the very same.
        consent.approved.retain(|_| !unrepeatable);
        (part.consent, part.draft.get_mut().unrepeatable) = (Arc::new(consent), unrepeatable);
        part
    }

    /// Adds an object's fields to the reply's facts.
    pub fn record(&self, facts: Value) {
        if let Value::Object(facts) = facts {
            self.draft.lock().facts.extend(facts);
        }
    }

    pub fn deadline(&self) -> Instant {
        *self.deadline.lock()
    }

    /// Gives back time that the call could not help spending, such as a browser's start.
    pub fn extend(&self, by: Duration) {
        *self.deadline.lock() += by;
    }

    /// Says what the call waits for, to its progress notifications and to its timeout.
    pub fn waiting_for(&self, what: impl Into<Option<String>>) {
        *self.waiting.lock() = what.into();
    }

    pub fn waiting(&self) -> Option<String> {
        self.waiting.lock().clone()
    }

    /// Adds a line on what was done.
    pub fn say(&self, line: impl Into<String>) {
        self.draft.lock().lead.push(line.into());
    }

    /// Adds a line that says nothing but what the structured content has.
    pub fn restate(&self, line: String) {
        let draft = &mut self.draft.lock();
        draft.restated.push(line.clone());
        draft.lead.push(line);
    }

    /// Replaces the last line on what was done.
    pub(crate) fn resay(&self, line: String) {
        let lead = &mut self.draft.lock().lead;
        lead.pop();
        lead.push(line);
    }

    /// Adds a line on something that happened besides.
    pub fn notice(&self, line: impl Into<String>) {
        self.notice_of(NoticeKind::Other, line);
    }

    pub fn notice_of(&self, kind: NoticeKind, line: impl Into<String>) {
        let notice = Notice { kind, text: line.into() };
        let notices = &mut self.draft.lock().notices;
        if !notices.contains(&notice) {
            notices.push(notice);
        }
    }

    /// Sets the reply's structured content, which must be an object.
    pub fn structure(&self, object: Value) {
        if let Value::Object(object) = object {
            self.draft.lock().structured = Some(object);
        }
    }

    /// How many of `budget` characters the lines so far leave.
    pub(crate) fn room(&self, budget: usize) -> usize {
        let draft = self.draft.lock();
        let lines = draft.lead.iter().cloned().chain(draft.notices.iter().map(Notice::line));
        let used: usize = lines.map(|line| line.chars().count() + 1).sum();
        budget.saturating_sub(used).max(budget / 4)
    }

    /// When to give up on something that usually takes at most `usual` from `start`.
    pub(crate) fn limit(&self, start: Instant, usual: Duration) -> Instant {
        if self.explicit { self.deadline() } else { self.deadline().min(start + usual) }
    }

    /// The deadline that the agent chose, or else `usual` from now: for what often takes longer than a whole call.
    pub fn allowance(&self, usual: Duration) -> Instant {
        if self.explicit { self.deadline() } else { Instant::now() + usual }
    }

    /// `usual`, or a third of a timeout that the agent chose if that is more: for what the call can do without.
    pub(crate) fn share(&self, usual: Duration) -> Duration {
        if self.explicit { usual.max(self.timeout / 3) } else { usual }
    }

    pub(crate) fn patience(&self) -> Patience {
        Patience::until(self.limit(Instant::now(), self.options.element_patience.unwrap_or(ELEMENT_PATIENCE)))
    }

    pub(crate) fn patience_for_expected(&self) -> Patience {
        self.options
            .expect_patience
            .map_or_else(|| self.patience(), |time| Patience::until(self.deadline().min(Instant::now() + time)))
    }

    /// Runs work, and stops it if it overruns. A call that waits for nothing in particular waits for the page.
    pub(crate) async fn bound<T>(&self, grace: Duration, work: impl Future<Output = Result<T>>) -> Result<T> {
        let outcome = tokio::time::timeout_at((self.deadline() + grace).into(), work).await;
        outcome.unwrap_or_else(|_| Err(self.waiting().map_or(Error::Unresponsive, |what| self.timed_out(what))))
    }

    pub(crate) fn timed_out(&self, what: String) -> Error {
        Error::TimedOut { waited: text::seconds(self.timeout), what }
    }

    /// The reply as it stands, with the error if there is one.
    pub fn finish(&self, error: Option<&Error>) -> Reply {
        let Draft { mut lead, mut notices, mut page, data, mut structured, pngs, facts, restated, changed, .. } =
            std::mem::take(&mut *self.draft.lock());
        lead.extend(error.map(|error| text::cut(&error.to_string(), REPLY_CHARS / 4)));
        if !self.options.wording.is_empty() {
            lead.iter_mut()
                .chain(notices.iter_mut().map(|notice| &mut notice.text))
                .for_each(|line| *line = self.options.reword(line));
            let ours = |line: &str| ["…", "Nothing "].iter().any(|start| line.trim_start().starts_with(start));
            let lines = page.lines().map(|line| if ours(line) { self.options.reword(line) } else { line.to_owned() });
            page = lines.collect::<Vec<_>>().join("\n");
        }
        if let (Some(structured), false) = (&mut structured, notices.is_empty()) {
            structured.insert("notices".into(), notices.iter().map(Notice::line).collect());
        }
        let change = changed.then(|| page.clone());
        let lines: Vec<_> = lead
            .into_iter()
            .chain(notices.iter().map(Notice::line))
            .chain((!page.is_empty()).then_some(page))
            .collect();
        let structured = structured.filter(|_| error.is_none()).map(Value::Object);
        Reply {
            data,
            text: lines.join("\n"),
            structured,
            pngs,
            failed: error.is_some(),
            facts: facts.into(),
            notices,
            change,
            restated,
        }
    }
}

/// Paces the attempts at something that may not be so yet.
pub(crate) struct Patience {
    started: Instant,
    until: Instant,
    attempt: Instant,
}

impl Patience {
    pub fn until(until: Instant) -> Self {
        Self { started: Instant::now(), until, attempt: Instant::now() }
    }

    pub fn waited(&self) -> Duration {
        self.started.elapsed()
    }

    /// Waits for the next attempt; false when there is no time for one. Costly attempts are spaced wider.
    pub async fn again(&mut self) -> bool {
        let Some(left) = self.until.checked_duration_since(Instant::now()) else { return false };
        let pace = (self.waited() / 10).clamp(Duration::from_millis(10), Duration::from_millis(100));
        tokio::time::sleep(self.attempt.elapsed().clamp(pace, LONGEST_PAUSE).min(left)).await;
        self.attempt = Instant::now();
        true
    }
}
