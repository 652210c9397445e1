//! Plays a flow's steps in one session, through the same pipeline and policy as an agent's calls.

use std::{path::PathBuf, sync::Arc, time::Duration};

use futures::future::join_all;
use webhelm_page::{
    Call, CallOptions, EventKind, Gate, Notice, Operation, Reply, Target, lines_of,
    operation::{Dialog, History, Navigate, Record, TabAction, Tabs, Wait},
    policy::Consent,
    text,
};

use super::{
    file::{Flow, Step},
    signs::Sign,
    template::{self, Values},
};
use crate::sessions::Sessions;

const OPTIONS: CallOptions = CallOptions {
    reports: false,
    element_patience: Some(Duration::from_secs(3)),
    data_chars: Some(32_000),
    ..CallOptions::USUAL
};

/// How long the sign-in's first field gets to show that nobody is signed in.
const SIGN_IN_PATIENCE: Duration = Duration::from_secs(2);

/// Why no further row may be begun.
pub struct Halt(pub String);

pub struct Player<'a> {
    pub flow: &'a Flow,
    sessions: &'a Sessions,
    consent: Arc<Consent>,
    client_root: Option<PathBuf>,
    /// A fill checks its fields as the browser would on sending them.
    pub validates: bool,
    /// A step's target has found no element, or several.
    pub mismatched: bool,
    is_set_up: bool,
    /// How many tabs the steps have opened, and not closed.
    tabs: usize,
    pub dialog: Option<(String, String)>,
    turns: &'a Turns,
    /// Other jobs work under its sign-in.
    is_sharing: bool,
}

/// What one job of a run may do at a time.
#[derive(Default)]
pub struct Turns {
    /// With why one has failed, after which none is tried.
    sign_in: tokio::sync::Mutex<Option<String>>,
    commit: tokio::sync::Mutex<()>,
}

/// What went wrong, without what went well before it.
pub fn fault(reply: &Reply) -> String {
    use EventKind::{Blocked, DialogOpen, HttpError, RequestFailed, Said};
    let explains = |notice: &&Notice| matches!(notice.kind, Blocked | DialogOpen | HttpError | RequestFailed | Said);
    let besides = reply.notices.iter().filter(explains).map(|notice| &*notice.text);
    let lines: Vec<_> = match reply.causes.is_empty() {
        true => reply.text.lines().collect(),
        false => reply.causes.iter().map(String::as_str).chain(besides).collect(),
    };
    text::cut(&lines.join(" "), 1000)
}

impl<'a> Player<'a> {
    pub fn new(
        flow: &'a Flow,
        sessions: &'a Sessions,
        turns: &'a Turns,
        consent: Consent,
        client_root: Option<PathBuf>,
    ) -> Self {
        // The agent has signed this browser in, and without the password nothing else can.
        let is_set_up = sessions.is_open(&consent.session) && require_secrets(flow, &flow.setup, sessions).is_err();
        Self {
            flow,
            sessions,
            consent: consent.into(),
            client_root,
            validates: false,
            mismatched: false,
            is_set_up,
            tabs: 0,
            dialog: None,
            turns,
            is_sharing: false,
        }
    }

    pub fn session(&self) -> &str {
        &self.consent.session
    }

    /// Opens the others' sessions, signed in as this one is. One that cannot be signs in by itself.
    pub async fn share_sign_in(&mut self, others: &mut [Self]) {
        let (sessions, from) = (self.sessions, self.session());
        if !sessions.is_open(from) {
            return;
        }
        let open = async |other: &mut Self| {
            let mut call =
                Call::new(Some(Duration::from_secs(120)), Duration::ZERO).with_consent(other.consent.clone());
            call.client_root.clone_from(&other.client_root);
            other.is_sharing = sessions.open(other.session(), None, Some(from), &call).await.is_ok();
            other.is_set_up = other.is_sharing;
        };
        join_all(others.iter_mut().map(open)).await;
        self.is_sharing = others.iter().any(|other| other.is_sharing);
    }

    /// An application may show a sign-in's next message to any of its pages. Unless that names its row, one job must wait
    /// for another's.
    pub async fn turn_to_commit(&self, step: &Step) -> Option<tokio::sync::MutexGuard<'a, ()>> {
        let names_row = step.notes.shows.as_deref().is_none_or(|shows| template::names(shows).next().is_some());
        if self.is_sharing && step.notes.commits && !names_row && !self.flow.setup.is_empty() {
            Some(self.turns.commit.lock().await)
        } else {
            None
        }
    }

    pub async fn run(&mut self, operation: &Operation, timeout: Option<Duration>, gate: Option<Gate>) -> Reply {
        let options = CallOptions { validates: self.validates, ..OPTIONS };
        let mut call =
            Call::new(timeout, operation.default_timeout()).with_options(options).with_consent(self.consent.clone());
        (call.client_root, call.before_submit, call.unrecorded) = (self.client_root.clone(), gate, true);
        let reply = self.sessions.run(&self.consent.session, operation, &call).await;
        self.tabs += usize::from(reply.has_notice(EventKind::TabFollowed));
        let closed = matches!(operation, Operation::Tabs(_)) || reply.has_notice(EventKind::CurrentTabClosed);
        self.tabs = self.tabs.saturating_sub(closed.into());
        self.dialog = reply.effects.dialog.clone();
        if reply.has_notice(EventKind::BrowserExited) || self.sessions.has_exited(&self.consent.session) {
            (self.is_set_up, self.tabs) = (false, 0);
        }
        reply
    }

    /// The step's operation for one row, without the fields that an empty optional cell leaves alone.
    pub fn operation(&self, step: &Step, values: &Values) -> Operation {
        let mut operation = step.filled(values, !self.sessions.policy().secrets().is_empty());
        if let (Operation::Fill(fill), Operation::Fill(written)) = (&mut operation, &step.operation) {
            let (mut written, last) = (written.fields.iter(), fill.fields.last().cloned());
            fill.fields
                .retain(|field| written.next().is_some_and(|its| its.value.is_empty()) || !field.value.is_empty());
            // A form is found by its fields.
            fill.fields.extend(last.filter(|_| fill.fields.is_empty()));
        }
        operation
    }

    pub async fn play(&mut self, step: &Step, values: &Values, gate: Option<Gate>) -> Reply {
        let operation = self.operation(step, values);
        if let (Some(asks), Some((_, said))) = (&step.notes.asks, &self.dialog)
            && !Sign::line(asks, values).fits(said)
        {
            return Reply::failure(format!("The dialog says {}, which the flow does not know.", text::excerpt(said)));
        }
        self.act(&operation, step.notes.timeout_ms.map(Duration::from_millis), gate).await
    }

    /// Runs what is a step's own doing, and no look of ours.
    pub async fn act(&mut self, operation: &Operation, timeout: Option<Duration>, gate: Option<Gate>) -> Reply {
        let reply = self.run(operation, timeout, gate).await;
        self.mismatched |= reply.mismatched;
        reply
    }

    /// `None` while a dialog is open, or the page cannot be read.
    pub async fn lines(&mut self) -> Option<Vec<String>> {
        let reply = self.run(&Operation::Record(Record::Lines), None, None).await;
        (!reply.failed).then(|| lines_of(&reply.data.unwrap_or_default()))
    }

    /// `None` if the page has none.
    pub async fn title(&mut self) -> Option<String> {
        let status = self.run(&Operation::Status, None, None).await;
        status.facts["title"].as_str().filter(|title| !title.is_empty()).map(str::to_owned)
    }

    pub async fn sees(&mut self, target: &Target, patience: Duration) -> bool {
        let wait = Wait { target: Some(target.clone()), ..Wait::default() };
        !self.run(&Operation::Wait(wait), Some(patience), None).await.failed
    }

    /// Dismissing agrees to nothing.
    pub async fn answer(&mut self, accept: bool) -> Reply {
        self.run(&Operation::Dialog(Dialog { accept, text: None, expect: Default::default() }), None, None).await
    }

    /// Leaves nothing of the row before, and plays the step that opens the first page.
    pub async fn open(&mut self, first: &Step, values: &Values) -> Reply {
        self.mismatched = false;
        for _ in 0..5 {
            if self.dialog.is_some() {
                self.answer(false).await;
            } else if self.tabs > 0 {
                self.run(&Operation::Tabs(Tabs { action: TabAction::Close, ..Tabs::default() }), None, None).await;
            }
        }
        let operation = self.operation(first, values);
        // Going to a fragment loads nothing anew.
        let stays = matches!(&operation, Operation::Navigate(Navigate { url: Some(url), .. }) if url.contains('#'));
        let reload = Operation::Navigate(Navigate { history: Some(History::Reload), ..Navigate::default() });
        let mut reply = Reply::default();
        for operation in [operation].into_iter().chain(stays.then_some(reload)) {
            if !reply.failed {
                reply = self.run(&operation, first.notes.timeout_ms.map(Duration::from_millis), None).await;
            }
            // What it would keep is a row that has failed, or has been sent.
            if self.dialog.as_ref().is_some_and(|(kind, _)| kind == "beforeunload") {
                reply = self.answer(true).await;
            }
        }
        reply
    }

    fn sign_in_field(&self) -> Option<Target> {
        let entry =
            self.flow.setup.iter().find(|step| matches!(step.operation, Operation::Fill(_) | Operation::Type(_)));
        entry.and_then(|step| step.targets().into_iter().next())
    }

    /// Signs in, in a browser that has not been asked yet.
    pub async fn set_up(&mut self) -> Result<(), Halt> {
        if !self.is_set_up {
            self.sign_in().await?;
            self.is_set_up = true;
        }
        Ok(())
    }

    /// Whether a step may have failed because the browser was lost or the sign-in has expired. If so, that is mended.
    pub async fn recover(&mut self) -> Result<bool, Halt> {
        if !self.is_set_up {
            return self.set_up().await.map(|()| true);
        }
        match self.sign_in_field() {
            Some(field) if self.dialog.is_none() && self.sees(&field, Duration::from_millis(300)).await => {
                self.sign_in().await
            }
            _ => Ok(false),
        }
    }

    /// Returns whether it was asked to. A password that does not work is tried once, since more could lock the account.
    async fn sign_in(&mut self) -> Result<bool, Halt> {
        let mut failure = self.turns.sign_in.lock().await;
        match failure.clone() {
            Some(why) => Err(Halt(why)),
            None => self.play_setup().await.inspect_err(|Halt(why)| *failure = Some(why.clone())),
        }
    }

    async fn play_setup(&mut self) -> Result<bool, Halt> {
        let (flow, values) = (self.flow, &Values::new());
        let Some((first, rest)) = flow.setup.split_first() else { return Ok(false) };
        let failed = |number, reply: &Reply| Halt(format!("step {number} of the set-up failed: {}", fault(reply)));
        let opened = self.open(first, values).await;
        if opened.failed {
            return Err(failed(1, &opened));
        } else if let Some(target) = rest.first().and_then(|step| step.targets().into_iter().next())
            && !self.sees(&target, SIGN_IN_PATIENCE).await
        {
            return Ok(false);
        }
        require_secrets(flow, &flow.setup, self.sessions).map_err(Halt)?;
        let mut said = Vec::new();
        for (number, step) in (2..).zip(rest) {
            let reply = self.play(step, values, None).await;
            if reply.failed {
                return Err(failed(number, &reply));
            }
            said = reply.effects.messages;
        }
        let Some(field) = rest
            .iter()
            .rev()
            .flat_map(Step::targets)
            .find(|one| one.saved().is_some_and(|saved| saved.kind == "password"))
        else {
            return Ok(true);
        };
        let gone = Operation::Wait(Wait { target: Some(field), gone: true, ..Wait::default() });
        match self.run(&gone, Some(Duration::from_secs(if said.is_empty() { 15 } else { 2 })), None).await.failed {
            true => Err(Halt(format!(
                "the set-up did not sign in: the password is still asked for. {}",
                text::cut(&said.join(" "), 300)
            ))),
            false => Ok(true),
        }
    }
}

/// Without its secret, a name would be typed as it stands.
pub fn require_secrets(flow: &Flow, steps: &[Step], sessions: &Sessions) -> Result<(), String> {
    match flow.lacking_secrets(steps, sessions.policy().secrets()).first() {
        Some(name) => Err(format!(
            "the flow needs the secret {name}. The user gives it with --secrets FILE, whose lines are {name}='…' and \
             {name}_ORIGINS=, with the site's origin"
        )),
        None => Ok(()),
    }
}
