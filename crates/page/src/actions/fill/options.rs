//! Finds an option in an open list: further down, in a branch of a tree, or along a path through its columns.

use std::time::Instant;

use super::fields;
use crate::{
    Call, Error, Result,
    element::Element,
    parts::Parts,
    pipeline::click_step,
    protocol::{Choice, Facts, ShownOptions, request},
};

const MOST_TURNS: usize = 2000;
const MOST_BRANCHES: usize = 50;
const SEPARATORS: [&str; 4] = [" / ", " > ", " › ", "/"];
/// Words that begin closer than this are at one depth.
const LEVEL: f64 = 4.0;

pub(super) async fn shown(parts: &Parts, opener: &Element) -> Result<ShownOptions> {
    parts.client.ask_about(opener, request::Options {}).await
}

pub(super) async fn click(parts: &Parts, opener: &Element, part: Option<Facts>, call: &Call) -> Result<()> {
    let part = part.ok_or_else(|| Error::Gone(opener.to_string()))?;
    click_step(parts, &parts.client.issue(&opener.node.document, part), call).await
}

/// The steps of a value such as `Norway / Oslo`, if it has several.
pub(super) fn path(value: &str) -> Option<Vec<&str>> {
    SEPARATORS
        .iter()
        .find(|separator| value.contains(**separator))
        .map(|separator| value.split(separator).map(str::trim).collect())
}

/// The option that is wanted, or else all that were seen on the way.
pub(super) type Search = Result<Choice, Vec<Choice>>;

fn among(mut choices: Vec<Choice>, wanted: &str) -> Search {
    match enabled(&choices, wanted)[..] {
        [index] => Ok(choices.swap_remove(index)),
        _ => Err(choices),
    }
}

/// The places of the options that a value means, and that can be clicked.
pub(super) fn enabled(choices: &[Choice], wanted: &str) -> Vec<usize> {
    fields::matching(choices, wanted).into_iter().filter(|&index| !choices[index].disabled).collect()
}

pub(super) async fn find(
    parts: &Parts,
    opener: &Element,
    choices: Vec<Choice>,
    wanted: &str,
    call: &Call,
) -> Result<Search> {
    let choices = match among(choices, wanted) {
        Err(choices) if !choices.is_empty() && fields::matching(&choices, wanted).is_empty() => choices,
        search => return Ok(search),
    };
    match path(wanted).filter(|steps| choices.iter().any(|choice| choice.label.eq_ignore_ascii_case(steps[0]))) {
        Some(steps) => follow(parts, opener, choices, &steps, call).await,
        None if choices.iter().any(|choice| choice.expander.is_some()) => {
            unfold(parts, opener, choices, wanted, call).await
        }
        None => scroll(parts, opener, choices, wanted, call).await,
    }
}

/// A long list makes its options as they come into view.
async fn scroll(parts: &Parts, opener: &Element, mut seen: Vec<Choice>, wanted: &str, call: &Call) -> Result<Search> {
    let (frame, mut stalled) = (opener.node.frame(), false);
    let since = parts.settler.arm(frame, call).await?;
    for turn in 0..MOST_TURNS {
        let began = Instant::now();
        let moved = parts.client.ask_about(opener, request::TurnList { to_top: turn == 0 }).await?;
        match (moved, turn) {
            (false, 0) => continue,
            (false, 1) => break,
            _ if moved && !stalled => parts.client.await_drawn(&frame.id).await?,
            // At its end, it may fetch more.
            _ => parts.settler.settle(since, call).await.map(drop)?,
        }
        let mut now = match among(shown(parts, opener).await?.choices, wanted) {
            Err(now) if fields::matching(&now, wanted).is_empty() => now,
            search => return Ok(search),
        };
        now.retain(|choice| seen.iter().all(|earlier| earlier.label != choice.label));
        if now.is_empty() && turn > 0 && (stalled || !moved) {
            break;
        }
        stalled = now.is_empty();
        seen.append(&mut now);
        // Each stretch is progress, so a long list is no reason to time out.
        call.extend(began.elapsed());
    }
    Ok(Err(seen))
}

/// Opens every branch before it chooses, since two may have options that are named alike.
async fn unfold(
    parts: &Parts,
    opener: &Element,
    mut choices: Vec<Choice>,
    wanted: &str,
    call: &Call,
) -> Result<Search> {
    for _ in 0..MOST_BRANCHES {
        let (began, count) = (Instant::now(), choices.len());
        let Some(expander) = choices.iter().find_map(|choice| choice.expander.clone()) else { break };
        click(parts, opener, Some(expander), call).await?;
        choices = shown(parts, opener).await?.choices;
        if choices.len() < count {
            break;
        }
        call.extend(began.elapsed());
    }
    Ok(among(choices, wanted))
}

/// The options of the level under `parent`: the next column, or its branch.
fn under(choices: Vec<Choice>, parent: Option<&Choice>) -> Vec<Choice> {
    let is_deeper = |choice: &Choice| parent.is_none_or(|parent| choice.indent > parent.indent + LEVEL);
    let is_other = |choice: &Choice| parent.is_some_and(|parent| choice.label != parent.label || is_deeper(choice));
    let mut deeper: Vec<_> = choices
        .into_iter()
        .skip_while(is_other)
        .skip_while(|choice| !is_deeper(choice))
        .take_while(is_deeper)
        .collect();
    let least = deeper.iter().map(|choice| choice.indent).fold(f64::MAX, f64::min);
    deeper.retain(|choice| choice.indent < least + LEVEL);
    deeper
}

async fn follow(parts: &Parts, opener: &Element, choices: Vec<Choice>, steps: &[&str], call: &Call) -> Result<Search> {
    let mut search = among(under(choices, None), steps[0]);
    for step in &steps[1..] {
        let Ok(parent) = search else { break };
        let is_open = parent.element.as_ref().is_some_and(|facts| facts.kind != "menuitem" && facts.is("expanded"));
        if !is_open {
            click(parts, opener, parent.expander.clone().or(parent.element.clone()), call).await?;
        }
        search = among(under(shown(parts, opener).await?.choices, Some(&parent)), step);
    }
    Ok(search)
}
