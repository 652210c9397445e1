//! Listens to what the agent does, for a flow: the job between its start and its saving, and the sign-in before it.

use std::{collections::HashMap, time::Duration};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    Call, Delivery, Effects, Error, Operation, Result, Sighting,
    element::Element,
    observe,
    operation::{Fill, Navigate, Read, Record, TabAction, Tabs},
    outcome::{Done, FieldResult, Outcome},
    parts::Parts,
    resolve::Need,
};

/// How many steps are kept while no job is recorded. A sign-in has fewer.
const BEFORE_START: usize = 12;
const MOST_STEPS: usize = 300;
const MOST_LINES: usize = 60;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecordedStep {
    pub operation: Operation,
    /// One for each of its targets, in their order.
    pub sightings: Vec<Option<Sighting>>,
    pub effects: Effects,
    /// The lines that the page did not have before. For a reading, what it gave.
    pub lines: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Recording {
    pub sign_in: Vec<RecordedStep>,
    pub steps: Vec<RecordedStep>,
    /// What was done that no flow can do.
    pub left_out: Vec<String>,
}

#[derive(Default)]
struct State {
    started: bool,
    recording: Recording,
    /// The page's lines before the last action.
    before: Vec<String>,
    /// The last password or code has been entered, and not yet sent.
    signing_in: bool,
}

#[derive(Default)]
pub(crate) struct Recorder(Mutex<State>);

/// The lines of `now` beyond those of `before`. A line that is there once more is new.
pub fn new_lines<'a>(before: &[String], now: &'a [String]) -> Vec<&'a String> {
    let mut known = HashMap::<_, usize>::new();
    before.iter().for_each(|line| *known.entry(line).or_default() += 1);
    let mut is_known = |line| known.get_mut(line).filter(|count| **count > 0).map(|count| *count -= 1).is_some();
    now.iter().filter(|line| !is_known(*line)).collect()
}

pub fn lines_of(text: &str) -> Vec<String> {
    let squashed = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    squashed.filter(|line| !line.is_empty()).collect()
}

/// `None` while a dialog is open, or the page cannot be read.
async fn page_lines(parts: &Parts) -> Option<Vec<String>> {
    let call = Call::new(None, Duration::from_secs(5));
    call.bound(Duration::ZERO, observe::whole_text(parts, &call)).await.ok().map(|text| lines_of(&text))
}

fn may_commit(operation: &Operation) -> bool {
    operation.changes_page() && !matches!(operation, Operation::Evaluate(_) | Operation::PageTool(_))
}

impl Recorder {
    pub async fn before(&self, parts: &Parts, operation: &Operation, call: &Call) {
        let started = self.0.lock().started;
        if call.unrecorded || !(started || operation.changes_page()) {
            return;
        }
        call.outcome().sightings = operation.clone().targets_mut().into_iter().map(|one| (one.clone(), None)).collect();
        *call.sights.lock() = started.then_some(matches!(operation, Operation::Read(_)));
        if started
            && may_commit(operation)
            && let Some(lines) = page_lines(parts).await
        {
            self.0.lock().before = lines;
        }
    }

    pub async fn after(&self, parts: &Parts, operation: &Operation, call: &Call) {
        if call.unrecorded {
            return;
        }
        let started = self.0.lock().started;
        let Some(mut step) = self.step_of(operation, call) else { return };
        let waits = matches!(operation, Operation::Wait(_));
        if started && (waits || may_commit(operation) || matches!(operation, Operation::Dialog(_))) {
            let now = page_lines(parts).await.unwrap_or_default();
            let before = &self.0.lock().before;
            step.lines = new_lines(before, &now).into_iter().take(MOST_LINES).cloned().collect();
            step.effects.forget(before);
        }
        let state = &mut *self.0.lock();
        let Recording { sign_in, steps, left_out } = &mut state.recording;
        if started && steps.len() >= MOST_STEPS {
            left_out.extend(left_out.is_empty().then(|| format!("the steps after the first {MOST_STEPS}")));
        } else if started {
            steps.push(step);
        } else if !waits {
            let confidential = step.sightings.iter().flatten().any(|sighting| sighting.confidential)
                || typed_in_confidence(&call.outcome()).is_some();
            let sends = !matches!(operation, Operation::Fill(fill) if !fill.submits());
            // A code that follows a password belongs to the same sign-in.
            if matches!(operation, Operation::Navigate(_)) || steps.len() > BEFORE_START {
                (*steps, state.signing_in) = (Vec::new(), false);
            }
            steps.push(step);
            if confidential || state.signing_in {
                sign_in.clone_from(steps);
                state.signing_in = !sends || matches!(operation, Operation::Type(_));
            }
        }
    }

    /// What of an operation belongs in a flow. Of one that failed, that is only what took effect.
    fn step_of(&self, operation: &Operation, call: &Call) -> Option<RecordedStep> {
        let outcome = &mut *call.outcome();
        let mut sightings: Vec<_> = outcome.sightings.iter().map(|(_, sighting)| sighting.clone()).collect();
        let acted = matches!(outcome.error, Some(Error::Unexpected(_))) && outcome.input == Delivery::Sent;
        let mut operation = match operation.clone() {
            Operation::Fill(fill) if outcome.error.is_some() && !acted => {
                let took = |number| {
                    outcome.done.iter().any(|done| {
                        matches!(done, Done::Field { number: its, result, .. } if *its == number && !matches!(result, FieldResult::Failed(_)))
                    })
                };
                let kept = (1..).zip(fill.fields.into_iter().zip(sightings)).filter(|(number, _)| took(*number));
                let fields: Vec<_>;
                (fields, sightings) = kept.map(|(_, both)| both).unzip();
                (!fields.is_empty()).then(|| Operation::Fill(Fill { fields, ..Fill::default() }))?
            }
            _ if outcome.error.is_some() && !acted => return None,
            Operation::Tabs(Tabs { action: TabAction::New, url: url @ Some(_), .. }) => {
                Operation::Navigate(Navigate { url, ..Navigate::default() })
            }
            Operation::Read(Read { target: None, .. }) | Operation::Tabs(Tabs { action: TabAction::List, .. }) => {
                return None;
            }
            Operation::Evaluate(_) => return self.leave_out("a script"),
            Operation::PageTool(tool) if tool.name.is_some() => return self.leave_out("a page's tool"),
            Operation::Press(_) if outcome.done.iter().any(|done| matches!(done, Done::Pressed { key: None, .. })) => {
                return self.leave_out("a key of a password");
            }
            Operation::Tabs(Tabs { tab: Some(_), .. } | Tabs { action: TabAction::New, .. }) => {
                return self.leave_out("a change of tab");
            }
            Operation::Table(table) if table.save_as.is_some() => return self.leave_out("a table's export"),
            operation if operation.changes_page() => operation,
            operation @ (Operation::Navigate(_)
            | Operation::Hover(_)
            | Operation::Dialog(_)
            | Operation::Wait(_)
            | Operation::Read(_)
            | Operation::Tabs(_)) => operation,
            _ => return None,
        };
        conceal(&mut operation, outcome);
        let lines = outcome.data.as_deref().map(lines_of).unwrap_or_default();
        Some(RecordedStep { operation, sightings, effects: outcome.effects.clone(), lines })
    }

    pub fn leave_out(&self, what: &str) -> Option<RecordedStep> {
        let State { started, recording: Recording { left_out, .. }, .. } = &mut *self.0.lock();
        left_out.extend((*started && !left_out.iter().any(|known| known == what)).then(|| what.to_owned()));
        None
    }

    pub async fn answer(&self, parts: &Parts, asked: &Record, call: &Call) -> Result<()> {
        match asked {
            Record::Start => {
                let state = &mut *self.0.lock();
                let url = parts.passwords.scrub(&parts.passwords.mask_url(&parts.tabs.raw_url()));
                let opening = Operation::Navigate(Navigate { url: Some(url), ..Navigate::default() });
                let first =
                    RecordedStep { operation: opening, sightings: vec![], effects: Effects::default(), lines: vec![] };
                (state.started, state.recording.steps, state.recording.left_out) = (true, vec![first], Vec::new());
                call.record(json!({ "started": [parts.tabs.url(), !state.recording.sign_in.is_empty()] }));
            }
            Record::Recording => {
                let state = self.0.lock();
                let mut recording = json!(state.started.then_some(&state.recording));
                parts.passwords.scrub_value(&mut recording);
                call.record(json!({ "recording": recording }));
            }
            Record::Sight { target, reads } => {
                let element = parts.resolver.resolve(target, None, Need::Presence, call).await?.element;
                call.record(json!({ "sighting": parts.resolver.sight(&element, *reads, call).await? }));
            }
            Record::Lines => {
                parts.tabs.await_answer(call).await?;
                call.outcome().data = Some(observe::whole_text(parts, call).await?);
            }
            Record::Stop => {
                let state = &mut *self.0.lock();
                (state.started, state.recording.steps, state.before) = Default::default();
            }
        }
        Ok(())
    }
}

/// Puts a secret's name in place of a password or a code that was typed.
fn conceal(operation: &mut Operation, outcome: &Outcome) {
    let hide = |value: &mut String, kind: &str| {
        let name = value.trim().strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}"));
        if !name.is_some_and(|name| name.chars().all(|one| one.is_ascii_uppercase() || "_0123456789".contains(one))) {
            *value = if kind == "password" { "{{PASSWORD}}" } else { "{{CODE}}" }.into();
        }
    };
    match (operation, typed_in_confidence(outcome)) {
        (Operation::Fill(fill), _) => {
            for field in &mut fill.fields {
                let seen = outcome.sightings.iter().find(|(target, _)| *target == field.target);
                match seen.and_then(|(_, sighting)| sighting.as_ref()) {
                    Some(seen) if seen.confidential => hide(&mut field.value, &seen.target.kind),
                    Some(_) => {}
                    None => field.value.clear(),
                }
            }
        }
        (Operation::Type(typing), Some(field)) => hide(&mut typing.text, &field.facts.kind),
        _ => {}
    }
}

fn typed_in_confidence(outcome: &Outcome) -> Option<&Element> {
    outcome.done.iter().find_map(|done| match done {
        Done::Typed { into, .. } => into.as_ref().filter(|field| field.facts.is_confidential()),
        _ => None,
    })
}
