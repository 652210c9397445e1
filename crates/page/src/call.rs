//! One call's deadline, what it is waiting for, and its outcome as it grows.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use parking_lot::{Mutex, MutexGuard};
use serde_json::Value;

use crate::{
    Delivery, Error, Event, REPLY_CHARS, Reply, Result, Wording,
    operation::Step,
    outcome::{Done, Outcome, PageReport},
    policy::Consent,
    text, words,
};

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
    /// A fill fails if the browser finds a field invalid, though nothing has been submitted.
    pub validates: bool,
    pub wording: &'static Wording,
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
        validates: false,
        wording: &Wording::USUAL,
    };
}

/// An error is why it must not go on.
pub type Gate = Arc<dyn Fn() -> Result<(), String> + Send + Sync>;

pub struct Call {
    pub(crate) options: CallOptions,
    pub(crate) consent: Arc<Consent>,
    /// The first MCP root of the client that makes it.
    pub client_root: Option<PathBuf>,
    /// Has the last word before a fill submits its form.
    pub before_submit: Option<Gate>,
    /// The recorder hears nothing of it.
    pub unrecorded: bool,
    /// Whether its targets are to be sighted for a flow, and if so whether they are to be read.
    pub(crate) sights: Mutex<Option<bool>>,
    timeout: Duration,
    /// The agent chose the timeout, so every wait may use all of it.
    explicit: bool,
    /// It is a step of a batch.
    pub(crate) is_step: bool,
    deadline: Mutex<Instant>,
    waiting: Mutex<Option<String>>,
    outcome: Mutex<Outcome>,
    /// Something has been done that making the call again would do twice.
    unrepeatable: AtomicBool,
}

impl Call {
    pub fn new(asked: Option<Duration>, default: Duration) -> Self {
        let timeout = asked.unwrap_or(default);
        Self {
            options: CallOptions::USUAL,
            consent: Arc::default(),
            client_root: None,
            before_submit: None,
            unrecorded: false,
            sights: Mutex::default(),
            timeout,
            explicit: asked.is_some(),
            is_step: false,
            deadline: Mutex::new(Instant::now() + timeout),
            waiting: Mutex::default(),
            outcome: Mutex::default(),
            unrepeatable: AtomicBool::default(),
        }
    }

    pub fn with_options(self, options: CallOptions) -> Self {
        Self { options, ..self }
    }

    pub fn with_consent(self, consent: Arc<Consent>) -> Self {
        Self { consent, ..self }
    }

    /// A call for one step of this one. The step says what it did, but reports no effect.
    pub(crate) fn for_step(&self, step: &Step, data_chars: usize) -> Self {
        let left = self.deadline().saturating_duration_since(Instant::now());
        let asked = step.timeout.or(self.explicit.then_some(left)).map(|asked| asked.min(left));
        let mut consent = self.consent.for_step(step.acknowledged);
        // An approval is for one step, though a later one may ask the very same.
        consent.approved.retain(|_| self.is_repeatable());
        Self {
            options: CallOptions { reports: false, data_chars: Some(data_chars), ..self.options },
            is_step: true,
            consent: Arc::new(consent),
            unrepeatable: (!self.is_repeatable()).into(),
            ..Self::new(asked, step.operation.default_timeout().min(left))
        }
    }

    /// Takes over the outcome of a step. Its pictures, and the events that are not its own effects, become the whole call's.
    pub(crate) fn add_step(&self, number: usize, step: &Self, line_chars: usize, data_chars: usize) {
        *self.consent.question.lock() = step.consent.question.lock().take();
        self.unrepeatable.fetch_or(!step.is_repeatable(), Ordering::Relaxed);
        let mut outcome = Box::new(std::mem::take(&mut *step.outcome()));
        outcome.events.iter().filter(|event| !event.is_effect()).for_each(|event| self.event(event.clone()));
        let whole = &mut *self.outcome();
        whole.pngs.extend(outcome.pngs.drain(..).take(3usize.saturating_sub(whole.pngs.len())));
        if outcome.input != Delivery::NotSent {
            whole.input = outcome.input;
        }
        whole.done.push(Done::Step { number, outcome, line_chars, data_chars });
    }

    pub(crate) fn outcome(&self) -> MutexGuard<'_, Outcome> {
        self.outcome.lock()
    }

    pub(crate) fn is_repeatable(&self) -> bool {
        !self.unrepeatable.load(Ordering::Relaxed)
    }

    pub(crate) fn mark_unrepeatable(&self) {
        self.unrepeatable.store(true, Ordering::Relaxed);
    }

    /// Runs work that gives the page input, and notes whether that arrived. If the call is cut off, it stays unknown.
    pub(crate) async fn deliver<T>(&self, work: impl Future<Output = Result<T, impl Into<Error>>>) -> Result<T> {
        let before = std::mem::replace(&mut self.outcome().input, Delivery::Unknown);
        let result = work.await.map_err(Into::into);
        // Input is told of as it leaves, in case the page never answers. If the browser has failed at it, that is untrue.
        if result.as_ref().is_err_and(Error::is_browsers_fault) {
            self.outcome().done.pop_if(|done| done.is_told_ahead());
        }
        self.outcome().input = match &result {
            Err(error) if error.is_refusal() => before,
            Err(error) if !error.is_dialog() => Delivery::Unknown,
            _ => Delivery::Sent,
        };
        result
    }

    /// The id of what the call says that it is about.
    pub fn expected_id(&self) -> Option<&str> {
        self.consent.expected_id.as_deref()
    }

    pub(crate) fn did(&self, done: Done) {
        self.outcome().done.push(done);
    }

    /// The same, in place of an earlier count of the same action.
    pub(crate) fn did_so_far(&self, done: Done) {
        self.outcome().done.pop_if(|last| std::mem::discriminant(last) == std::mem::discriminant(&done));
        self.did(done);
    }

    /// Adds a line that no code needs to understand.
    pub fn say(&self, line: impl Into<String>) {
        self.did(Done::Remark(line.into(), None));
    }

    /// Adds a line that says nothing but what the structured content has.
    pub fn restate(&self, line: String) {
        self.outcome().restated.push(line.clone());
        self.say(line);
    }

    /// Adds something that happened besides, once.
    pub fn event(&self, event: Event) {
        let events = &mut self.outcome().events;
        if !events.contains(&event) {
            events.push(event);
        }
    }

    /// Sets the lines on the page. `resume` is the first that was left out.
    pub(crate) fn show(&self, text: String, resume: Option<usize>) {
        self.outcome().page = Some(PageReport::Lines { text, resume });
    }

    /// How many of `budget` characters the lines so far leave.
    pub(crate) fn room(&self, budget: usize) -> usize {
        budget.saturating_sub(words::length(&self.outcome(), self.options.wording)).max(budget / 4)
    }

    /// How many characters of data fit in the reply, beside its other lines and the JSON around them.
    pub(crate) fn data_room(&self) -> usize {
        self.options.data_chars.unwrap_or_else(|| self.room(REPLY_CHARS).saturating_sub(400))
    }

    /// The reply as it stands, with the error if there is one.
    pub fn finish(&self, error: Option<&Error>) -> Reply {
        words::reply(Outcome { error: error.cloned(), ..std::mem::take(&mut *self.outcome()) }, self.options.wording)
    }

    /// Adds an object's fields to the reply's facts.
    pub fn record(&self, facts: Value) {
        if let Value::Object(facts) = facts {
            self.outcome().facts.extend(facts);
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

    /// Sets the reply's structured content, which must be an object.
    pub fn structure(&self, object: Value) {
        if let Value::Object(object) = object {
            self.outcome().structured = Some(object);
        }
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
