//! Puts an outcome into words. This is the last step of a call, and no code reads what it writes.

mod done;
mod events;
mod page;

pub(crate) use self::events::download;
use self::{done::said, page::page};
use crate::{Error, Notice, REPLY_CHARS, Reply, Wording, outcome::Outcome, text};

pub(crate) fn reply(outcome: Outcome, wording: &Wording) -> Reply {
    let error = outcome.error.as_ref();
    let said =
        said(&outcome, wording).into_iter().chain(error.map(|error| text::cut(&error.words(wording), REPLY_CHARS / 4)));
    let (notices, page) = (notices(&outcome, wording), page(&outcome, wording));
    let lines: Vec<_> = said.chain(notices.iter().map(Notice::line)).chain(page.clone()).collect();
    let causes = outcome.errors().filter_map(Error::cause).collect();
    let mismatched = outcome.errors().any(Error::is_mismatch);
    let mut structured = outcome.structured.filter(|_| error.is_none());
    if let (Some(structured), false) = (&mut structured, notices.is_empty()) {
        structured.insert("notices".into(), notices.iter().map(Notice::line).collect());
    }
    Reply {
        data: outcome.data,
        text: lines.join("\n"),
        structured: structured.map(Into::into),
        pngs: outcome.pngs,
        failed: error.is_some(),
        error_code: error.map(Error::code),
        causes,
        mismatched,
        input: outcome.input,
        facts: outcome.facts.into(),
        effects: outcome.effects,
        notices,
        change: page.filter(|_| outcome.changed),
        restated: outcome.restated,
    }
}

/// How many characters the lines on what was done and on events take.
pub(crate) fn length(outcome: &Outcome, wording: &Wording) -> usize {
    let lines =
        said(outcome, wording).into_iter().chain(notices(outcome, wording).into_iter().map(|notice| notice.line()));
    lines.map(|line| line.chars().count() + 1).sum()
}

fn notices(outcome: &Outcome, wording: &Wording) -> Vec<Notice> {
    outcome.events.iter().map(|event| Notice { kind: event.into(), text: events::line(event, wording) }).collect()
}
