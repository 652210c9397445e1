//! One run of a flow over a sheet: which rows come in which order, in how many sessions, and when it stops.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use futures::future::join_all;
use parking_lot::Mutex;
use tokio::sync::watch;
use webhelm_page::{Call, Policy, policy::Consent, text};

use super::{
    journal::{self, Fate, Status},
    ledger::Ledger,
    player::{Halt, Player, Turns, require_secrets},
    row::{self, Note},
};
use crate::sessions::Sessions;

pub const MOST_JOBS: usize = 16;

/// So many in a row stop the run. An unknown row costs a person's time, so it counts for more.
const FAILURES: usize = 10;
const UNKNOWNS: usize = 3;

/// How long a server gets to finish with a row before a check may say that it does not have it.
const SETTLING_SECONDS: u64 = 10;

const NAMED_ROWS: usize = 5;

pub struct Order {
    /// The real path of the results, and what may write them.
    pub out: PathBuf,
    pub files: Policy,
    pub jobs: usize,
    pub dry: bool,
    /// Its session is the first job's.
    pub consent: Consent,
    pub client_root: Option<PathBuf>,
}

#[derive(Clone, Copy)]
enum Task {
    Run(usize),
    LookUp(usize),
}

#[derive(Default)]
struct State {
    queue: VecDeque<Task>,
    /// Rows to run, and rows that have been.
    total: usize,
    finished: usize,
    passed: usize,
    failures: usize,
    unknowns: usize,
    mismatched: bool,
    /// Those that a session is at.
    current: Vec<usize>,
    stopped: Option<String>,
    results: Option<Result<String, String>>,
}

pub struct Run {
    pub ledger: Arc<Ledger>,
    pub order: Order,
    state: Mutex<State>,
    turns: Turns,
    done_before: usize,
    began: Instant,
    pub ended: watch::Sender<Option<Duration>>,
}

/// Where the results go if nobody says.
pub fn usual_results(rows: &Path) -> PathBuf {
    let is_workbook = rows.extension().is_some_and(|end| end.eq_ignore_ascii_case("xlsx"));
    let stem = rows.file_stem().unwrap_or_default().to_string_lossy();
    rows.with_file_name(format!("{stem}-results.{}", if is_workbook { "xlsx" } else { "csv" }))
}

/// Refuses a file of results before any row is run.
pub fn check_results(out: &Path, rows: &Path) -> Result<(), String> {
    let end = out.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if out == rows {
        Err("The results would replace the sheet, which is never written. Name another file.".into())
    } else if !["csv", "xlsx", "json"].contains(&&*end) {
        Err("The results go to a file that ends in .csv, .xlsx or .json.".into())
    } else {
        Ok(())
    }
}

impl Run {
    pub fn new(ledger: Ledger, order: Order, sessions: &Sessions) -> Result<Self, String> {
        if !(1..=MOST_JOBS).contains(&order.jobs) {
            return Err(format!("jobs is from 1 to {MOST_JOBS}."));
        }
        let flow = &ledger.flow;
        let checks = flow.check.as_ref().map_or(&[][..], |check| &check.steps);
        for steps in [&*flow.steps, checks, if order.jobs > 1 && !flow.can_share_sign_in() { &flow.setup } else { &[] }]
        {
            require_secrets(flow, steps, sessions).map_err(|fault| format!("No row was run: {fault}."))?;
        }
        let fates = ledger.fates.lock().iter().map(|fate| fate.status).collect::<Vec<_>>();
        let having = |status| fates.iter().enumerate().filter(move |(_, its)| **its == status).map(|(at, _)| at);
        // Rows that fail each time must not keep new ones from their turn.
        let mut queue: VecDeque<_> = having(Status::NotRun).chain(having(Status::Failed)).map(Task::Run).collect();
        let total = queue.len();
        queue.extend(having(Status::Unknown).filter(|_| flow.check.is_some() && !order.dry).map(Task::LookUp));
        let (state, done_before) = (State { queue, total, ..State::default() }.into(), having(Status::Done).count());
        Ok(Self {
            ledger: ledger.into(),
            order,
            state,
            turns: Turns::default(),
            done_before,
            began: Instant::now(),
            ended: watch::Sender::new(None),
        })
    }

    /// How many rows have been run, and how many are to be in all.
    pub fn progress(&self) -> (usize, usize) {
        let state = self.state.lock();
        (state.finished, state.total)
    }

    /// The most rows that it may send.
    pub fn most_rows(&self) -> usize {
        self.state.lock().queue.len()
    }

    /// Whether a row has had a step whose target found no element, or several.
    pub fn needs_repair(&self) -> bool {
        self.state.lock().mismatched
    }

    pub fn is_over(&self) -> bool {
        self.ended.borrow().is_some()
    }

    /// The rows that are under way are finished first.
    pub fn stop(&self, why: &str) {
        self.state.lock().stopped.get_or_insert_with(|| why.to_owned());
    }

    pub async fn work(&self, sessions: &Sessions) {
        let mut players: Vec<_> =
            (1..=self.order.jobs.min(self.most_rows())).map(|number| self.player(number, sessions)).collect();
        if let Some((first, others @ [_, ..])) =
            players.split_first_mut().filter(|_| self.ledger.flow.can_share_sign_in())
        {
            match first.set_up().await {
                Ok(()) => first.share_sign_in(others).await,
                Err(Halt(why)) => self.stop(&why),
            }
        }
        join_all((1..).zip(players).map(|(number, player)| self.job(number, player, sessions))).await;
        self.finish();
    }

    /// Writes the results as they stand, and lets go of the journal.
    pub fn finish(&self) {
        self.state.lock().current.clear();
        let results = self.ledger.write_results(&self.order.files, &self.order.out);
        self.ledger.release();
        self.state.lock().results = Some(results);
        self.ended.send_replace(Some(self.began.elapsed()));
    }

    fn player<'a>(&'a self, number: usize, sessions: &'a Sessions) -> Player<'a> {
        let mut consent = self.order.consent.for_step(false);
        if number > 1 {
            consent.session = format!("{}/flow-{number}", consent.session);
        }
        Player::new(&self.ledger.flow, sessions, &self.turns, consent, self.order.client_root.clone())
    }

    async fn job(&self, number: usize, mut player: Player<'_>, sessions: &Sessions) {
        loop {
            let next = || {
                let mut state = self.state.lock();
                if state.stopped.is_none() { state.queue.pop_front() } else { None }
            };
            let outcome = match next() {
                Some(Task::Run(at)) => self.row(&mut player, at, true).await,
                Some(Task::LookUp(at)) => self.look_up(&mut player, at).await,
                None => break,
            };
            if let Err(Halt(why)) = outcome {
                self.stop(&why);
            }
        }
        if number > 1 {
            let _ = sessions.close(player.session(), &Call::new(None, Duration::from_secs(30))).await;
        }
    }

    async fn row(&self, player: &mut Player<'_>, at: usize, is_first: bool) -> Result<(), Halt> {
        let (ledger, dry) = (self.ledger.clone(), self.order.dry);
        let (values, before) = (ledger.sheet.values(at), ledger.fates.lock()[at].status);
        let note: Note = Arc::new(move |fate| ledger.note(at, fate));
        self.state.lock().current.push(at);
        let fate = row::run(player, &values, (!dry).then_some(&note)).await;
        self.state.lock().current.retain(|other| *other != at);
        let mut fate = fate?;
        self.state.lock().mismatched |= player.mismatched;
        // A confirmation is in the journal already, unless something has been read since.
        if dry {
            self.ledger.fates.lock()[at] = fate.clone();
        } else if fate.status != Status::Done
            || !fate.read.is_empty()
            || self.ledger.fates.lock()[at].detail != fate.detail
        {
            note(&fate).map_err(Halt)?;
        }
        let check =
            self.ledger.flow.check.as_ref().filter(|_| fate.status == Status::Unknown && self.ledger.is_unique(at));
        if let Some(check) = check {
            match row::look_up(player, check, &values).await? {
                Some(true) => {
                    fate = Fate::new(Status::Done, "the flow's check has found it");
                    note(&fate).map_err(Halt)?;
                }
                _ if is_first => self.state.lock().queue.push_back(Task::LookUp(at)),
                _ => {}
            }
        }
        let state = &mut *self.state.lock();
        state.finished += usize::from(is_first);
        match fate.status {
            Status::Done | Status::NotRun => (state.failures, state.unknowns, state.passed) = (0, 0, state.passed + 1),
            Status::Failed => state.failures += usize::from(before != Status::Failed && !(dry && state.passed > 0)),
            Status::Unknown => state.unknowns += 1,
        }
        match state {
            _ if state.queue.is_empty() => Ok(()),
            State { failures: FAILURES.., .. } => Err(Halt(format!("{FAILURES} rows in a row have failed"))),
            State { unknowns: UNKNOWNS.., .. } => {
                Err(Halt(format!("{UNKNOWNS} rows were sent with no confirmation between them")))
            }
            _ => Ok(()),
        }
    }

    /// Settles an unknown row by the flow's check, and runs it if the application does not have it.
    async fn look_up(&self, player: &mut Player<'_>, at: usize) -> Result<(), Halt> {
        let Some(check) = self.ledger.flow.check.as_ref().filter(|_| self.ledger.is_unique(at)) else { return Ok(()) };
        let sent = self.ledger.fates.lock()[at].at;
        tokio::time::sleep(Duration::from_secs(
            (sent + SETTLING_SECONDS).saturating_sub(journal::now()).min(SETTLING_SECONDS),
        ))
        .await;
        match row::look_up(player, check, &self.ledger.sheet.values(at)).await? {
            Some(true) => self.ledger.note(at, &Fate::new(Status::Done, "the flow's check has found it")).map_err(Halt),
            Some(false) => {
                self.ledger.note(at, &Fate::new(Status::Failed, "the flow's check has not found it")).map_err(Halt)?;
                self.row(player, at, false).await
            }
            None => Ok(()),
        }
    }

    /// How many rows have each status. One that is under way has none yet.
    pub fn counts(&self) -> [usize; 4] {
        let (current, mut counts) = (self.state.lock().current.clone(), [0; 4]);
        for (at, fate) in self.ledger.fates.lock().iter().enumerate() {
            counts[if current.contains(&at) { Status::NotRun } else { fate.status } as usize] += 1;
        }
        counts
    }

    /// Every row is done, or in a dry run ready.
    pub fn is_whole(&self) -> bool {
        let ([_, failed, unknown, not_run], state) = (self.counts(), self.state.lock());
        let written = matches!(state.results, Some(Ok(_)));
        written && failed + unknown == 0 && if self.order.dry { state.finished == state.total } else { not_run == 0 }
    }

    /// The counts, the first rows that need attention, and where the results are. `marking` says how to settle a row.
    pub fn report(&self, marking: &str) -> String {
        let (counts, state) = (self.counts(), self.state.lock());
        let (ended, rows) = (*self.ended.borrow(), text::counted(self.ledger.sheet.len(), "row"));
        let took = ended.unwrap_or(self.began.elapsed());
        let told = Status::ALL.iter().zip(counts).filter(|(_, count)| *count > 0).map(|(status, count)| match status {
            Status::Done if self.done_before > 0 => {
                format!("{} done ({} earlier)", text::thousands(count), text::thousands(self.done_before))
            }
            Status::NotRun if self.order.dry => {
                format!("{} not run ({} ready)", text::thousands(count), text::thousands(state.passed))
            }
            _ => format!("{} {}", text::thousands(count), status.word()),
        });
        let kind = if self.order.dry { "The dry run" } else { "The run" };
        let rounded = |time: Duration| text::seconds(Duration::from_secs(time.as_secs().max(1)));
        let standing = match (&state.stopped, ended) {
            (Some(why), Some(_)) => format!("{kind} has stopped: {}.", why.trim_end_matches(['.', ' '])),
            (None, Some(_)) => format!("{kind} has ended, after {}.", rounded(took)),
            (Some(_), None) => format!("{kind} is finishing its last rows."),
            (None, None) if state.finished == 0 => format!("{kind} is under way."),
            (None, None) => {
                let left = took.mul_f64((state.total - state.finished) as f64 / state.finished as f64);
                format!("{kind} is under way, with about {} left.", rounded(left))
            }
        };
        let mut lines = vec![format!("{standing} {rows}: {}.", told.collect::<Vec<_>>().join(", "))];
        let fates = self.ledger.fates.lock();
        for status in [Status::Unknown, Status::Failed] {
            let having =
                fates.iter().enumerate().filter(|(at, fate)| fate.status == status && !state.current.contains(at));
            let mut said = Vec::new();
            for (at, fate) in having.take(NAMED_ROWS) {
                let detail = if said.contains(&&fate.detail) { "the same".to_owned() } else { fate.detail.clone() };
                lines.push(format!("Row {} {}: {detail}", self.ledger.sheet.number(at), status.word()));
                said.push(&fate.detail);
            }
        }
        if counts[Status::Unknown as usize] > 0 {
            lines.push(format!("An unknown row is never sent again unasked. Look it up in the application, and settle it with {marking}."));
        }
        lines.extend(state.results.as_ref().map(|results| match results {
            Ok(path) => format!("The results are in {path}"),
            Err(fault) => format!("The results are only in the journal, and the next run writes them. {fault}"),
        }));
        lines.join("\n")
    }
}
