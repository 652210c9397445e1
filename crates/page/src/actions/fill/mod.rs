//! Fills a form's fields in turn, says how each went, and submits it.

mod calendar;
mod dates;
mod enter;
mod entered;
mod fields;
mod lists;
mod slider;
mod widgets;

use futures::future::join_all;
use webhelm_engine::{Button, Chord, Key};

use self::entered::Entered;
use super::{Ending, press::Presses, require_subject};
use crate::{
    Browser, Call, Error, REPLY_CHARS, Result,
    element::{Element, Facts},
    operation::Fill,
    protocol::{Way, request},
    resolve::Need,
    safeguards::Act,
    text,
};

const MOST_FIELDS: usize = 100;

impl Browser {
    pub(crate) async fn fill(&mut self, fill: &Fill, call: &Call) -> Result<()> {
        if !(1..=MOST_FIELDS).contains(&fill.fields.len()) {
            return Err(Error::Usage(format!(
                "fields takes from 1 to {MOST_FIELDS} objects, each with target and value."
            )));
        }
        let mut watch = None;
        let mut results: Vec<Result<Entered>> = Vec::new();
        for (index, field) in fill.fields.iter().enumerate() {
            // Time is kept to tell of the fields so far.
            if index > 0 && std::time::Instant::now() >= call.deadline() {
                break;
            }
            let result = self.fill_field(field, fill.frame.as_deref(), &mut watch, call).await;
            let blocked = matches!(&result, Err(Error::Engine(_) | Error::TimedOut { .. } | Error::Denied(_)));
            // The error of a lone field is the call's, and goes on record as that.
            result.as_ref().err().filter(|_| fill.fields.len() > 1).inspect(|error| self.audit_refusal(error, call));
            // A choice often loads the options of the next field.
            if let (Ok(Entered { way: Way::Select | Way::Toggle | Way::List, .. }), Some(watch), true) =
                (&result, &watch, index + 1 < fill.fields.len())
            {
                self.settle(watch.since, call).await?;
            }
            call.say(outcome_line(&result, index, fill));
            results.push(result);
            if blocked {
                break;
            }
        }
        let Some(watch) = watch else { return Err(failure(results, fill, call)) };

        let last = results.iter().rev().flatten().next().map(|entered| (entered.element.clone(), entered.way));
        let complete = |results: &[Result<Entered>]| results.iter().flatten().count() == fill.fields.len();
        if let (Some((element, Way::Keys)), false) = (&last, fill.submit) {
            let _ = self.unless_leaving(self.page().ask_about(element, request::Commit {})).await;
        }
        // The page has the last word: it may clear or change a field in its own time.
        self.settle(watch.since, call).await?;
        let browser = &*self;
        let confirm = |result: Result<Entered>| async move {
            let mut entered = result?;
            browser.read_back(&mut entered).await.map(|()| entered)
        };
        let results = join_all(results.into_iter().map(confirm)).await;
        call.draft.lock().lead.clear();
        results.iter().enumerate().for_each(|(index, result)| call.say(outcome_line(result, index, fill)));
        let told = results.iter().flatten().map(|entered| entered.element.clone()).collect();
        let ending = Ending { subject: last.as_ref().map(|last| last.0.clone()), told, ..Ending::default() };
        if !complete(&results) {
            let error = failure(results, fill, call);
            self.conclude(watch, Ending { reserve: 600, ..ending }, &Default::default(), call).await?;
            return Err(error);
        }
        require_subject(&fill.expect, ending.subject.as_ref())?;
        if let (Some((element, _)), true) = (&last, fill.submit) {
            self.submit(element, call).await?;
        }
        self.conclude(watch, ending, &fill.expect, call).await
    }

    /// Enter in a text field; from any other, a click on its form's button.
    async fn submit(&mut self, last: &Element, call: &Call) -> Result<()> {
        let button: Option<Facts> = match self.unless_leaving(self.page().ask_about(last, request::Submitter {})).await
        {
            Err(error) if error.is_reaction() => {
                call.say("Not submitted: the page had already reacted.");
                return Ok(());
            }
            button => button?,
        };
        if let Some(button) = button {
            let aimed = self.await_ready(&self.issue(&last.node.document, button), Need::Click, call).await?;
            let permit = self.authorize(last.node.frame(), Act::Click(&aimed.element, Button::Left), call).await?;
            return self.press_on(&permit, &aimed, &Presses::CLICK, call).await;
        }
        let enter = Chord { modifiers: Vec::new(), key: Key::typing('\n') };
        let permit = self.authorize(last.node.frame(), Act::Key(Some(last), &enter), call).await?;
        self.page().ask_about(last, request::Focus { select: None }).await?;
        call.say("Pressed Enter.");
        self.send(&permit, &enter.events()).await.map(drop)
    }
}

fn outcome_line(result: &Result<Entered>, index: usize, fill: &Fill) -> String {
    let line = match result {
        Ok(Entered { element, value, stand_in, read: false, .. }) => {
            let value = stand_in.as_ref().unwrap_or(value);
            let given = if element.facts.is_confidential() { "its value".to_owned() } else { text::excerpt(value) };
            format!("Gave {given} to {element}, but could not read it back: the page opened a dialog, or moved on.")
        }
        Ok(Entered { element, way: Way::List, value, .. }) => {
            format!("Chose {} in {element}", value.split('\n').map(text::excerpt).collect::<Vec<_>>().join(", "))
        }
        Ok(Entered { element, way, .. }) => {
            let mut facts = Facts { options: Vec::new(), ..element.facts.clone() };
            facts.value = facts.value.map(|value| text::cut(&value, 80));
            facts.state.retain(|state| state != "required");
            let unchecked = *way == Way::Toggle && !facts.is("checked");
            // No engine has trusted input for a select's list or a date's picker.
            let verb = if matches!(way, Way::Select | Way::Value) { "Set by script:" } else { "Filled" };
            format!("{verb} {}{}", facts.in_full(Some(element.reference)), if unchecked { " unchecked" } else { "" })
        }
        Err(error) => format!("Field {} failed: {}", index + 1, error),
    };
    text::cut(&line, REPLY_CHARS * 2 / 3 / fill.fields.len().max(10))
}

/// The error of a fill in which not every field took its value.
fn failure(mut results: Vec<Result<Entered>>, fill: &Fill, call: &Call) -> Error {
    let total = fill.fields.len();
    if results.len() < total {
        call.say(format!("Not tried: the fields from number {} on.", results.len() + 1));
    }
    let failed = total - results.iter().flatten().count();
    match results.pop() {
        Some(Err(error)) if total == 1 => {
            call.draft.lock().lead.clear();
            error
        }
        _ => Error::FieldsFailed {
            failed,
            total: text::counted(total, "field"),
            unsubmitted: if fill.submit { ", so the form was not submitted" } else { "" },
        },
    }
}
