//! Fills a form's fields in turn, says how each went, and submits it.

mod calendar;
mod cells;
mod choosing;
mod dates;
mod enter;
mod entered;
mod fields;
mod groups;
mod insert;
mod kept;
mod lists;
mod options;
mod segments;
mod slider;
mod submit;
mod verify;
mod widgets;

use self::{
    enter::{Upcoming, fill_field},
    entered::{Entered, Standing},
    submit::submit,
    verify::verify,
};
use crate::{
    Call, Error, Result,
    operation::Fill,
    outcome::{Done, FieldResult},
    parts::Parts,
    pipeline::{Action, Ending, Resolved, require_subject},
    protocol::{Departure, request},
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
        let mut upcoming = Upcoming::default();
        for (index, field) in self.fields.iter().enumerate() {
            upcoming.field = self.fields.get(index + 1);
            // Time is kept to tell of the fields so far.
            if !results.is_empty() && std::time::Instant::now() >= call.deadline() {
                break;
            }
            let result = fill_field(parts, field, self.frame.as_deref(), &mut watch, &mut upcoming, call).await;
            let blocked = matches!(&result, Err(Error::Engine(_) | Error::TimedOut { .. } | Error::Denied(_)));
            results.push(result);
            tell(&results, self, call);
            if blocked {
                break;
            }
        }
        *whole = match watch {
            Some(watch) => watch,
            None => return Err(failure(results, self, call)),
        };
        let departure = verify(parts, self, &mut results, whole.since, call).await?;
        tell(&results, self, call);
        let told: Vec<_> = results.iter().flatten().map(|entered| entered.element.clone()).collect();
        let (complete, subject) = (told.len() == self.fields.len(), told.last().cloned());
        let mut ending = Ending { subject, report: Report { told, ..Report::default() }, ..Ending::default() };
        if !complete {
            ending.failure = Some(failure(results, self, call));
        } else {
            require_subject(&self.expect, ending.subject.as_ref())?;
            let fields: Vec<_> = results.into_iter().flatten().collect();
            for Entered { element, .. } in fields.iter().filter(|_| call.options.validates) {
                let message = parts.client.ask_about(element, request::Validity {}).await.unwrap_or_default();
                if !message.is_empty() {
                    let why = format!("the browser finds {element} invalid: {}", text::excerpt(&message));
                    return Err(Error::NotSubmitted { why, buttons: Vec::new() });
                }
            }
            if self.submits() {
                ending.failure = submit(parts, self, &fields, whole, call).await?;
            } else if let Some(last) = fields.last().filter(|last| last.standing == Standing::Holds) {
                match departure {
                    Departure::Left => parts.resolver.keep_for_keys(&last.element),
                    Departure::Suggesting => call.say(
                        "It still has the focus, for its suggestions. A page may not take the value until it is left.",
                    ),
                    Departure::Elsewhere => {}
                }
            }
        }
        ending.report.reserve = if ending.failure.is_some() { 1000 } else { 0 };
        Ok(ending)
    }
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
            unsubmitted: if fill.submits() { ", so the form was not submitted" } else { "" },
        },
    }
}
