//! Fills a form's fields in turn, says how each went, and submits it.

mod calendar;
mod dates;
mod enter;
mod entered;
mod fields;
mod insert;
mod lists;
mod slider;
mod widgets;

use futures::future::join_all;
use webhelm_engine::{Button, Chord, Key};

use self::{
    enter::fill_field,
    entered::{Entered, read_back},
};
use crate::{
    Call, Error, Result,
    element::Element,
    input::Presses,
    operation::Fill,
    outcome::{Done, FieldResult},
    parts::Parts,
    pipeline::{Action, Ending, Resolved, require_subject},
    protocol::{Way, request},
    resolve::Need,
    safeguards::Act,
    settle::Watch,
    snapshot::Report,
    text,
};

const MOST_FIELDS: usize = 100;

impl Action for Fill {
    type Plan = ();
    type Permit = ();

    const STEPWISE: bool = true;

    async fn resolve(&self, parts: &Parts, _: &Call) -> Result<Resolved<()>> {
        if !(1..=MOST_FIELDS).contains(&self.fields.len()) {
            return Err(Error::Usage(format!(
                "fields takes from 1 to {MOST_FIELDS} objects, each with target and value."
            )));
        }
        Ok(Resolved::in_frame(&parts.tabs.top(), ()))
    }

    async fn authorize(&self, (): &(), _: &Parts, _: &Call) -> Result<()> {
        Ok(())
    }

    async fn act(&self, (): (), (): (), whole: &mut Watch, parts: &Parts, call: &Call) -> Result<Ending> {
        let (mut watch, mut results) = (None, Vec::new());
        for field in &self.fields {
            // Time is kept to tell of the fields so far.
            if !results.is_empty() && std::time::Instant::now() >= call.deadline() {
                break;
            }
            let result = fill_field(parts, field, self.frame.as_deref(), &mut watch, call).await;
            let blocked = matches!(&result, Err(Error::Engine(_) | Error::TimedOut { .. } | Error::Denied(_)));
            let chose = matches!(&result, Ok(Entered { way: Way::Select | Way::Toggle | Way::List, .. }));
            results.push(result);
            tell(&results, self, call);
            // A choice often loads the options of the next field.
            if let Some(watch) = watch.as_ref().filter(|_| chose && results.len() < self.fields.len()) {
                parts.settler.settle(watch.since, call).await?;
            }
            if blocked {
                break;
            }
        }
        *whole = match watch {
            Some(watch) => watch,
            None => return Err(failure(results, self, call)),
        };

        let last = results.iter().rev().flatten().next().map(|entered| (entered.element.clone(), entered.way));
        if let (Some((element, Way::Keys)), false) = (&last, self.submit) {
            let _ = parts.tabs.unless_leaving(parts.client.ask_about(element, request::Commit {})).await;
        }
        // The page has the last word: it may clear or change a field in its own time.
        parts.settler.settle(whole.since, call).await?;
        let confirm = |result: Result<Entered>| async move {
            let mut entered = result?;
            read_back(parts, &mut entered).await.map(|()| entered)
        };
        let results = join_all(results.into_iter().map(confirm)).await;
        tell(&results, self, call);
        let told: Vec<_> = results.iter().flatten().map(|entered| entered.element.clone()).collect();
        let (complete, subject) = (told.len() == self.fields.len(), last.map(|(element, _)| element));
        let mut ending = Ending { subject, report: Report { told, ..Report::default() }, ..Ending::default() };
        if !complete {
            (ending.failure, ending.report.reserve) = (Some(failure(results, self, call)), 600);
            return Ok(ending);
        }
        require_subject(&self.expect, ending.subject.as_ref())?;
        if let Some(last) = ending.subject.as_ref().filter(|_| self.submit) {
            submit(parts, last, call).await?;
        }
        Ok(ending)
    }
}

/// Enter in a text field; from any other, a click on its form's button.
async fn submit(parts: &Parts, last: &Element, call: &Call) -> Result<()> {
    let Parts { client, tabs, resolver, safeguards, input, .. } = parts;
    let button = match tabs.unless_leaving(client.ask_about(last, request::Submitter {})).await {
        Err(error) if error.is_reaction() => {
            call.say("Not submitted: the page had already reacted.");
            return Ok(());
        }
        button => button?,
    };
    if let Some(button) = button {
        let aimed = resolver.await_ready(&client.issue(&last.node.document, button), Need::Click, call).await?;
        let permit = safeguards.authorize(last.node.frame(), Act::Click(&aimed.element, Button::Left), call).await?;
        return input.press_on(&permit, &aimed, &Presses::CLICK, call).await;
    }
    let enter = Chord { modifiers: Vec::new(), key: Key::typing('\n') };
    let permit = safeguards.authorize(last.node.frame(), Act::Key(Some(last), &enter), call).await?;
    client.ask_about(last, request::Focus { select: None }).await?;
    call.did(Done::Pressed { key: Some("Enter".into()), on: None, sent: 1, total: 1 });
    input.send(&permit, &enter.events(), call).await.map(drop)
}

/// Says how the fields stand, in place of what has been said of them so far.
fn tell(results: &[Result<Entered>], fill: &Fill, call: &Call) {
    let (total, done) = (fill.fields.len(), &mut call.outcome().done);
    done.clear();
    for (number, result) in (1..).zip(results) {
        let result = match result {
            Ok(entered) => entered.result(),
            // The error of a lone field is the call's.
            Err(_) if total == 1 => continue,
            Err(error) => FieldResult::Failed(error.clone()),
        };
        done.push(Done::Field { number, total, result });
    }
}

/// The error of a fill in which not every field took its value.
fn failure(mut results: Vec<Result<Entered>>, fill: &Fill, call: &Call) -> Error {
    let total = fill.fields.len();
    if results.len() < total {
        call.say(format!("Not tried: the fields from number {} on.", results.len() + 1));
    }
    let failed = total - results.iter().flatten().count();
    match results.pop() {
        Some(Err(error)) if total == 1 => error,
        _ => Error::FieldsFailed {
            failed,
            total: text::counted(total, "field"),
            unsubmitted: if fill.submit { ", so the form was not submitted" } else { "" },
        },
    }
}
