//! Takes one row through a flow, and judges from what was seen whether it is done, has failed or is unknown.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use webhelm_page::{
    Delivery, Effects, Gate, Operation, Reply, new_lines,
    operation::{Field, Format, Read, Wait},
    text,
};

use super::{
    file::{Check, Step},
    journal::{Fate, Status},
    player::{Halt, Player, fault},
    signs::{self, Sign},
    template::Values,
};

/// How long a page that is no longer busy gets to confirm.
const CONFIRMATION_PATIENCE: Duration = Duration::from_secs(5);
/// The same, once it has said something else.
const REFUSAL_PATIENCE: Duration = Duration::from_millis(500);
const BUSY_PATIENCE: Duration = Duration::from_secs(30);
const LOOK: Duration = Duration::from_millis(300);

/// With more new lines than this, none of them is taken for a message.
const FEW_LINES: usize = 4;

/// Puts a row's fate into the journal. After an error, nothing more may be sent.
pub type Note = Arc<dyn Fn(&Fate) -> Result<(), String> + Send + Sync>;

/// A step that may have committed, and what has been seen since.
struct Sent {
    number: usize,
    before: Vec<String>,
    effects: Effects,
    lines: Vec<String>,
    /// An earlier step may have committed too, so the row cannot simply have failed.
    is_second: bool,
    error: Option<String>,
}

impl Sent {
    fn messages(&self) -> Vec<&String> {
        let dialog = self.effects.dialog.as_ref().map(|(_, text)| text);
        let mut all: Vec<_> =
            self.effects.messages.iter().chain(dialog).filter(|text| !signs::is_progress(text)).collect();
        all.dedup();
        all
    }

    /// What the page has said: its messages, or else a few new lines.
    fn said(&self) -> Vec<&String> {
        let lines = self.lines.iter().filter(|line| !signs::is_progress(line) && self.lines.len() <= FEW_LINES);
        Some(self.messages()).filter(|messages| !messages.is_empty()).unwrap_or_else(|| lines.collect())
    }

    fn confirmation(&self, sign: &Sign) -> Option<&String> {
        let Effects { texts, rejected, fault, busy, .. } = &self.effects;
        let as_message = self.messages().into_iter().find(|text| sign.fits(text));
        // A page may repeat what it was sent beside its complaint.
        let complains = self.messages().iter().any(|text| signs::sounds_refused(text));
        let as_line = || self.lines.iter().chain(texts).find(|text| sign.fits(text)).filter(|_| !complains);
        as_message.or_else(as_line).filter(|_| !(*rejected || *fault || *busy))
    }
}

enum End {
    /// Nothing has been committed.
    Stopped(String),
    Judged(Fate),
}

struct Attempt<'p, 'a> {
    player: &'p mut Player<'a>,
    values: Values,
    read: Values,
    note: &'p Note,
    sent: Option<Sent>,
    /// The fields that were filled last.
    form: Vec<Field>,
    confirmed: Option<String>,
}

/// With no `note` it is a dry run, which stops short of the first step that commits.
pub async fn run(player: &mut Player<'_>, values: &Values, note: Option<&Note>) -> Result<Fate, Halt> {
    player.set_up().await?;
    player.validates = note.is_none();
    let (nothing, mut retried): (Note, _) = (Arc::new(|_| Ok(())), false);
    loop {
        let (read, form) = Default::default();
        let mut attempt = Attempt {
            player,
            values: values.clone(),
            read,
            note: note.unwrap_or(&nothing),
            sent: None,
            form,
            confirmed: None,
        };
        match attempt.play(note.is_none()).await? {
            End::Judged(fate) => return Ok(Fate { read: attempt.read, ..fate }),
            End::Stopped(_) if !std::mem::replace(&mut retried, true) && player.recover().await? => {}
            // A row's own value may have led to another page, such as one that says "Not found".
            End::Stopped(detail) if player.mismatched => {
                let page = player.title().await.map(|title| format!(" The page was {}.", text::excerpt(&title)));
                return Ok(Fate::new(Status::Failed, detail + &page.unwrap_or_default()));
            }
            End::Stopped(detail) => return Ok(Fate::new(Status::Failed, detail)),
        }
    }
}

impl Attempt<'_, '_> {
    async fn play(&mut self, dry: bool) -> Result<End, Halt> {
        let steps = &self.player.flow.steps;
        for (number, step) in (1..).zip(steps) {
            let _turn = self.player.turn_to_commit(step).await;
            let outcome = match number {
                1 => succeeded(self.player.open(step, &self.values).await).map(drop),
                _ if step.notes.commits && dry => {
                    return Ok(match self.rehearse(step).await {
                        Ok(()) => End::Judged(Fate::new(Status::NotRun, format!("ready, as far as step {number}"))),
                        Err(fault) => End::Stopped(format!("step {number}: {fault}")),
                    });
                }
                _ if step.notes.commits => self.commit(number, step).await?,
                _ => self.step(step).await,
            };
            let failure = outcome.err().map(|fault| format!("step {number}: {fault}"));
            let is_last = steps[number..].iter().all(|later| !later.notes.commits);
            match (failure, &step.notes.shows, &self.sent) {
                (Some(failure), ..) if self.confirmed.is_some() => {
                    let confirmed = self.confirmed.take().unwrap_or_default();
                    return Ok(End::Judged(Fate::new(Status::Done, format!("{confirmed} After that, {failure}"))));
                }
                (Some(failure), _, None) => return Ok(End::Stopped(failure)),
                (Some(failure), _, Some(_)) => return Ok(End::Judged(self.unconfirmed(step, &failure).await)),
                (None, Some(shows), Some(_)) if step.notes.commits => match self.await_sign(shows, step).await {
                    Some(line) if is_last => {
                        (self.note)(&Fate::new(Status::Done, &*line)).map_err(Halt)?;
                        self.confirmed = Some(line);
                    }
                    Some(_) => {
                        self.sent.iter_mut().for_each(|sent| (sent.is_second, sent.effects.wrote) = (true, true))
                    }
                    None => {
                        let lacking = format!("step {number} was sent, and {} did not come", text::excerpt(shows));
                        return Ok(End::Judged(self.unconfirmed(step, &lacking).await));
                    }
                },
                _ => {}
            }
        }
        let only_read =
            |sent: &Sent| !sent.effects.wrote && !sent.effects.blind && self.read.values().any(|read| !read.is_empty());
        Ok(End::Judged(match self.confirmed.take() {
            _ if dry => Fate::new(Status::NotRun, "ready"),
            Some(line) => Fate::new(Status::Done, line),
            None if self.sent.as_ref().is_none_or(only_read) => Fate::new(Status::Done, ""),
            None => self.unconfirmed(&steps[0], "the flow has no sign by which to tell that it worked").await,
        }))
    }

    async fn step(&mut self, step: &Step) -> Result<(), String> {
        let value = match &step.notes.like {
            Some(like) => {
                let (sign, mut lines) = (Sign::line(like, &self.values), self.player.lines().await.unwrap_or_default());
                lines.retain(|line| sign.fits(line));
                lines.dedup();
                let count = text::counted(lines.len(), "line");
                lines
                    .pop()
                    .filter(|_| lines.is_empty())
                    .ok_or_else(|| format!("the page has {count} like {}", text::excerpt(like)))?
            }
            None => {
                self.remember_form(step);
                succeeded(self.player.play(step, &self.values, None).await)?.data.unwrap_or_default()
            }
        };
        if let Some(column) = &step.notes.column {
            [&mut self.read, &mut self.values]
                .into_iter()
                .for_each(|all| drop(all.insert(column.clone(), value.trim().to_owned())));
        }
        Ok(())
    }

    fn remember_form(&mut self, step: &Step) {
        if let Operation::Fill(fill) = self.player.operation(step, &self.values) {
            self.form = fill.fields;
        }
    }

    /// Does all of a step but what would commit.
    async fn rehearse(&mut self, step: &Step) -> Result<(), String> {
        let mut operation = self.player.operation(step, &self.values);
        let sender = match &mut operation {
            Operation::Fill(fill) if fill.submits() => {
                let sender = fill.submit_with.take();
                fill.submit = false;
                succeeded(self.player.act(&operation, None, None).await)?;
                sender
            }
            other => other.targets_mut().first().map(|target| (*target).clone()),
        };
        let Some(target) = sender else { return Ok(()) };
        let look = Read { target: Some(target), ..Read::default() };
        succeeded(self.player.act(&Operation::Read(look), None, None).await).map(drop)
    }

    /// Plays a step behind its line in the journal. The inner error is that of a step that has sent nothing.
    async fn commit(&mut self, number: usize, step: &Step) -> Result<Result<(), String>, Halt> {
        self.remember_form(step);
        let before = match (self.player.dialog.is_some(), &self.sent) {
            (true, Some(earlier)) => earlier.before.clone(),
            _ => match self.player.lines().await {
                Some(lines) => lines,
                None if self.player.dialog.is_some() => Vec::new(),
                None => return Ok(Err("the page could not be read".into())),
            },
        };
        let (note, passed, refusal) =
            (self.note.clone(), Arc::new(AtomicBool::new(false)), Arc::new(parking_lot::Mutex::new(None)));
        let gate: Gate = Arc::new({
            let (passed, refusal) = (passed.clone(), refusal.clone());
            move || {
                let sending = Fate::new(Status::Unknown, format!("step {number} was being sent when the run ended"));
                note(&sending).inspect_err(|fault| *refusal.lock() = Some(fault.clone()))?;
                passed.store(true, Ordering::Relaxed);
                Ok(())
            }
        });
        // A form is journalled only once its fields hold their values.
        let is_form = matches!(&step.operation, Operation::Fill(fill) if fill.submits());
        if !is_form {
            gate().map_err(Halt)?;
        }
        let mut reply = self.player.play(step, &self.values, Some(gate.clone()).filter(|_| is_form)).await;
        if let Some(fault) = refusal.lock().take() {
            return Err(Halt(fault));
        }
        let has_left = match passed.load(Ordering::Relaxed) {
            true => reply.input != Delivery::NotSent,
            // The page may send the form by itself.
            false => (!reply.failed || reply.effects.sent_form) && gate().map(|()| true).map_err(Halt)?,
        };
        if !has_left {
            return Ok(Err(fault(&reply)));
        }
        // A click that has only brought up a question has committed nothing.
        let is_second = self
            .sent
            .as_ref()
            .is_some_and(|sent| sent.is_second || sent.effects.wrote || sent.effects.dialog.is_none());
        reply.effects.forget(&before);
        let error = reply.failed.then(|| fault(&reply));
        self.sent = Some(Sent { number, before, effects: reply.effects, lines: Vec::new(), is_second, error });
        Ok(Ok(()))
    }

    /// Takes in what the page shows by now.
    async fn look(&mut self) {
        let lines = if self.player.dialog.is_none() { self.player.lines().await } else { None };
        let Some(sent) = &mut self.sent else { return };
        sent.effects.dialog = self.player.dialog.clone().or(sent.effects.dialog.take());
        if let Some(lines) = lines {
            sent.lines = new_lines(&sent.before, &lines).into_iter().cloned().collect();
        }
    }

    /// Returns the line that fits.
    async fn await_sign(&mut self, shows: &str, step: &Step) -> Option<String> {
        let (sign, patience) = (Sign::line(shows, &self.values), step.notes.timeout_ms.map(Duration::from_millis));
        let (began, mut calm) = (Instant::now(), Instant::now());
        for round in 0.. {
            if let Some(line) = self.sent.as_ref()?.confirmation(&sign).cloned() {
                // A form that is refused may come back with a preview of what it holds.
                let is_preview =
                    signs::is_echo(shows) && self.player.dialog.is_none() && self.form_is_back(step).await.1;
                if !is_preview {
                    return Some(line);
                }
            }
            let sent = self.sent.as_mut()?;
            calm = if sent.effects.busy { Instant::now() } else { calm };
            let left =
                if sent.said().is_empty() { patience.unwrap_or(CONFIRMATION_PATIENCE) } else { REFUSAL_PATIENCE };
            let is_over = calm.elapsed() > left || began.elapsed() > patience.unwrap_or(BUSY_PATIENCE);
            if self.player.dialog.is_some() || (round > 1 && is_over) {
                break;
            } else if round > 0 {
                tokio::time::sleep(Duration::from_millis(50)).await;
                let mut waited =
                    self.player.run(&Operation::Wait(Wait::default()), Some(Duration::from_secs(1)), None).await;
                waited.effects.forget(&sent.before);
                waited.effects.busy |=
                    waited.error_code.is_some_and(|code| matches!(code, "waited_in_vain" | "timed_out"));
                sent.effects.add(waited.effects);
            }
            self.look().await;
        }
        None
    }

    /// Whether the form is there again, and whether it still holds a text that it was given.
    async fn form_is_back(&mut self, step: &Step) -> (bool, bool) {
        let is_text = |field: &&Field| field.target.saved().is_none_or(|saved| saved.kind == "textbox");
        if let Some(Field { target, value, .. }) = self.form.iter().find(is_text).or(self.form.first()).cloned() {
            let read =
                Operation::Read(Read { target: Some(target.clone()), format: Some(Format::Value), ..Read::default() });
            let is_there = self.player.sees(&target, LOOK).await;
            return (
                is_there,
                is_there && self.player.run(&read, None, None).await.data.is_some_and(|held| held == value),
            );
        }
        match self.player.operation(step, &self.values).targets_mut().first() {
            Some(target) => (self.player.sees(target, LOOK).await, false),
            None => (false, false),
        }
    }

    /// The fate of a row that has been sent and not confirmed. It has failed only if the application has refused it.
    async fn unconfirmed(&mut self, step: &Step, lacking: &str) -> Fate {
        self.look().await;
        let asked = self.player.dialog.clone();
        if asked.is_some() {
            self.player.answer(false).await;
        }
        let (is_back, is_kept) = self.form_is_back(step).await;
        let Some(sent) = &self.sent else { return Fate::new(Status::Unknown, lacking) };
        let Effects { wrote, blind, rejected, fault, busy, .. } = sent.effects;
        let said: Vec<_> = sent.said().into_iter().cloned().collect();
        let any = |test: fn(&str) -> bool| said.iter().any(|text| test(text));
        let unsent = !wrote && !blind && (asked.is_some() || sent.error.is_some());
        let refused = any(signs::sounds_refused) || rejected || unsent || is_kept;
        let sign = self.player.flow.steps[sent.number - 1].notes.shows.as_deref().map(Sign::loose);
        let is_like_sign = sign.is_some_and(|sign| said.iter().chain(&sent.lines).any(|text| sign.fits(text)));
        let hints = is_like_sign || any(signs::sounds_partly_done) || any(signs::sounds_broken);
        let doubtful = fault || busy || sent.is_second || (hints && !unsent);
        let said = text::inline(&text::cut(&said.join(" "), 500));
        if is_back && !said.is_empty() && refused && !doubtful {
            return Fate::new(Status::Failed, said);
        }
        let earlier = sent.is_second.then(|| format!("A step before {} may have committed.", sent.number));
        let broke = fault.then(|| "A request or its server failed.".to_owned());
        let said = (!said.is_empty()).then(|| format!("The page said {}", text::quote(&said)));
        let parts = [Some(format!("{}.", lacking.trim_end_matches('.'))), sent.error.clone(), earlier, broke, said];
        Fate::new(Status::Unknown, parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}

fn succeeded(reply: Reply) -> Result<Reply, String> {
    if reply.failed { Err(fault(&reply)) } else { Ok(reply) }
}

/// Whether the application has the row. `None` if the check does not show it.
pub async fn look_up(player: &mut Player<'_>, check: &Check, values: &Values) -> Result<Option<bool>, Halt> {
    player.set_up().await?;
    for is_first in [true, false] {
        let mut failed = player.open(&check.steps[0], values).await.failed;
        for step in &check.steps[1..] {
            failed = failed || player.play(step, values, None).await.failed;
        }
        let lines = if failed { Vec::new() } else { player.lines().await.unwrap_or_default() };
        let has = |words: &str| lines.iter().any(|line| Sign::words(words, values).fits(line));
        // A page of results often repeats what was searched for.
        match (has(&check.missing), has(&check.found)) {
            (true, _) => return Ok(Some(false)),
            (_, true) => return Ok(Some(true)),
            _ if is_first && player.recover().await? => {}
            _ => break,
        }
    }
    Ok(None)
}
