//! The line for each thing that was done.

use webhelm_engine::Button;

use super::{events, page::page};
use crate::{
    Event, REPLY_CHARS, Wording,
    element::Facts,
    outcome::{Done, FieldResult, Outcome},
    text,
};

pub(super) fn said(outcome: &Outcome, wording: &Wording) -> Vec<String> {
    let lines = |brevity| outcome.done.iter().map(|done| line(done, brevity, wording)).collect::<Vec<_>>();
    let is_batch = matches!(outcome.done.first(), Some(Done::Step { .. }));
    let fits = |lines: &Vec<String>| {
        !is_batch || lines.iter().map(|line| line.chars().count()).sum::<usize>() < REPLY_CHARS * 4 / 5
    };
    [Brevity::Full, Brevity::Terse].into_iter().map(lines).find(fits).unwrap_or_else(|| lines(Brevity::MessagesOnly))
}

/// How much a batch says of a step that went well. What the page said is the last to go.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Brevity {
    Full,
    Terse,
    MessagesOnly,
}

fn line(done: &Done, brevity: Brevity, wording: &Wording) -> String {
    match done {
        Done::Clicked { element, button, count, .. } => {
            let verb = match (count, button) {
                (2, _) => "Double-clicked",
                (3, _) => "Triple-clicked",
                (_, Button::Left) => "Clicked",
                (_, Button::Right) => "Right-clicked",
                (_, Button::Middle) => "Middle-clicked",
            };
            format!("{verb} {element}.")
        }
        Done::Hovered(element) => format!("Hovering over {element}."),
        Done::Dragged { element, goal, by: (dx, dy), synthetic } => {
            let way = goal.as_ref().map_or_else(|| format!("by {dx}, {dy} px"), |goal| format!("to {goal}"));
            format!("Dragged {element} {way}{}.", if *synthetic { ", with synthetic events" } else { "" })
        }
        Done::Typed { into, sent, total, stand_in } => {
            let what = match (stand_in, sent == total) {
                (Some(stand_in), true) => text::excerpt(stand_in),
                (Some(stand_in), false) => format!("a part of {}", text::excerpt(stand_in)),
                (None, true) => text::counted(*total, "key"),
                (None, false) => format!("{sent} of {total} keys"),
            };
            let into = into.as_ref().map_or("the page, where no field has the focus".into(), ToString::to_string);
            format!("Typed {what} into {into}.")
        }
        Done::Pressed { key, on, sent, total } => {
            let times = match total {
                1 => String::new(),
                _ if sent == total => format!(" {total} times"),
                _ => format!(" {sent} of {total} times"),
            };
            let on = on.as_ref().map(|element| format!(" on {element}")).unwrap_or_default();
            format!("Pressed {}{times}{on}.", key.as_deref().map_or("a key".into(), text::inline))
        }
        Done::FocusMoved(element) => format!("The focus is now on {element}."),
        Done::Selected { element, text, places: 1 } => format!("Selected {text} in {element}, by script."),
        Done::Selected { element, text, places } => {
            format!("Selected the first of {places} places with {text} in {element}, by script.")
        }
        Done::ScrolledIntoView(element) => format!("Scrolled {element} into view."),
        Done::Scrolled { what, moved, at, end } => {
            let place = format!("{} of {} px", text::thousands(*at), text::thousands(*end));
            match moved {
                true => format!("Scrolled {what} to {place}."),
                false => format!("Did not move: {what} is already at {place}."),
            }
        }
        Done::TurnedWheel(element) => format!("{element} has no scroll bar, so the wheel was turned over it."),
        Done::Resized(size) => format!("The viewport is now {} by {} px.", size.width, size.height),
        Done::Uploaded { names, to, dropped: false } => format!("Gave {} to {to}.", text::list(names, 10, ", ")),
        Done::Uploaded { names, to, .. } => {
            format!("Dropped {} on {to}, with synthetic events.", text::list(names, 10, ", "))
        }
        Done::Answered { dialog, accepted } => {
            format!("{} {dialog}.", if *accepted { "Accepted" } else { "Dismissed" })
        }
        Done::Field { number, total, result } => {
            text::cut(&field(*number, result, wording), REPLY_CHARS * 2 / 3 / total.max(&10))
        }
        Done::Remark(remark, Some(advice)) => wording.advise(remark, advice),
        Done::Remark(remark, None) => remark.clone(),
        Done::Step { number, outcome, line_chars, data_chars } => {
            format!("{number}. {}", step(outcome, *line_chars, *data_chars, brevity, wording))
        }
    }
}

fn field(number: usize, result: &FieldResult, wording: &Wording) -> String {
    match result {
        FieldResult::Holds { element, by_script, toggle } => {
            let mut facts = Facts { options: Vec::new(), ..element.facts.clone() };
            facts.value = facts.value.map(|value| text::cut(&value, 80));
            facts.state.retain(|state| state != "required");
            let unchecked = if *toggle && !facts.is("checked") { " unchecked" } else { "" };
            let verb = if *by_script { "Set by script:" } else { "Filled" };
            format!("{verb} {}{unchecked}", facts.in_full(Some(element.reference)))
        }
        FieldResult::Typed(element) => format!("Typed it into the terminal, {element}."),
        FieldResult::Chosen { element, labels } if labels.is_empty() => format!("Nothing is chosen in {element}"),
        FieldResult::Chosen { element, labels } => format!("Chose {} in {element}", labels.join(", ")),
        FieldResult::Reset { element, chosen } => {
            let now = text::excerpt(element.facts.value.as_deref().unwrap_or_default());
            format!("Chose {chosen} in {element}. The page acted on that, and set it back to {now}.")
        }
        FieldResult::Unread { element, given } => {
            let given = given.as_deref().unwrap_or("its value");
            format!("Gave {given} to {element}, but could not read it back: the page opened a dialog, or moved on.")
        }
        FieldResult::Failed(error) => format!("Field {number} failed: {}", error.words(wording)),
    }
}

fn step(outcome: &Outcome, line_chars: usize, data_chars: usize, brevity: Brevity, wording: &Wording) -> String {
    let mut said = said(outcome, wording);
    said.extend(outcome.error.as_ref().map(|error| format!("Failed: {}", error.words(wording))));
    // Data is quoted, so that none of its lines can pass for a step's.
    let data = outcome.data.as_ref().map(|data| data.lines().map(text::quote).collect::<Vec<_>>().join("\n"));
    let given = data.into_iter().chain(page(outcome, wording)).map(|given| text::cut(&given, data_chars));
    let brevity = if outcome.error.is_some() { Brevity::Full } else { brevity };
    let (own, effect_chars) = match brevity {
        Brevity::Full => (text::cut(&said.join("\n"), line_chars), 600),
        Brevity::Terse => (text::cut(&said.join("\n"), line_chars.min(30)), 300),
        Brevity::MessagesOnly => (String::new(), 75),
    };
    let is_told = |event: &&Event| {
        event.is_effect() && (brevity != Brevity::MessagesOnly || !matches!(event, Event::Sent { .. }))
    };
    let mut effects: Vec<_> = outcome.events.iter().filter(is_told).collect();
    effects.sort_by_key(|event| matches!(event, Event::Sent { .. } | Event::MoreSent(_)));
    let effects: Vec<_> = effects.into_iter().map(|event| format!("! {}", events::line(event, wording))).collect();
    let parts = [own, text::cut(&effects.join("\n"), effect_chars)].into_iter().chain(given);
    let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { "Done.".into() } else { parts.join("\n").replace('\n', "\n   ") }
}
