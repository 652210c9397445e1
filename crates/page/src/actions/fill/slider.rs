//! Moves a slider or a spin button that the page draws itself, with the keys that ARIA gives it.

use webhelm_engine::Chord;

use super::segments::type_keys;
use crate::{Call, Error, Result, element::Element, parts::Parts, protocol::request, safeguards::Act, text};

/// More keys than these would take too long.
const MOST_KEYS: usize = 2000;

async fn position(parts: &Parts, slider: &Element) -> Result<f64> {
    let read = parts.client.ask_about(slider, request::Value { secret_too: false }).await?;
    read.now.and_then(|now| now.trim().parse().ok()).ok_or_else(|| Error::NoReadout(slider.to_string()))
}

async fn nudge(parts: &Parts, slider: &Element, key: &str, call: &Call) -> Result<()> {
    let chord: Chord = key.parse()?;
    let permit = parts.safeguards.authorize(slider.node.frame(), Act::Key(Some(slider), &chord), call).await?;
    parts.client.ask_about(slider, request::Focus { select: None }).await?;
    parts.input.send(&permit, &chord.events(), call).await.map(drop)
}

/// Finds the number that shows the value of a slider which states none: it goes to and fro with the arrow keys.
/// The handle ends where it was, or a step from the end of its range.
async fn find_readout(parts: &Parts, slider: &Element, call: &Call) -> Result<()> {
    let mut readings: Vec<Vec<f64>> = Vec::new();
    for key in ["ArrowRight", "ArrowLeft", "ArrowRight", "ArrowLeft"] {
        nudge(parts, slider, key, call).await?;
        let numbers = parts.client.ask_about(slider, request::Readouts {}).await?;
        readings.push(numbers.iter().map(|number| number.parse().unwrap_or(f64::NAN)).collect());
    }
    let follows = |place: &usize| {
        let values: Vec<_> = readings.iter().filter_map(|numbers| numbers.get(*place)).collect();
        matches!(values[..], [high, low, high_again, low_again] if high != low && (high, low) == (high_again, low_again))
    };
    let place = (0..readings[0].len()).find(follows).ok_or_else(|| Error::NoReadout(slider.to_string()))?;
    parts.client.ask_about(slider, request::Readout { place }).await.map(drop)
}

/// Moves a step away and back. A drawn slider may tell its application only of what keys and the pointer do.
pub(super) async fn wiggle(parts: &Parts, slider: &Element, call: &Call) -> Result<()> {
    let value =
        async || parts.client.ask_about(slider, request::Value { secret_too: false }).await.map(|read| read.value);
    let set = value().await?;
    for [away, back] in [["ArrowLeft", "ArrowRight"], ["ArrowRight", "ArrowLeft"]] {
        nudge(parts, slider, away, call).await?;
        parts.client.await_drawn(&slider.node.frame().id).await?;
        if value().await? != set {
            return nudge(parts, slider, back, call).await;
        }
    }
    Ok(())
}

pub(super) async fn slide(parts: &Parts, slider: &Element, value: &str, call: &Call) -> Result<()> {
    let goal = value.trim().parse::<f64>().ok().filter(|goal| goal.is_finite());
    let goal = goal.ok_or_else(|| Error::BadValue {
        target: slider.to_string(),
        wanted: "a number".into(),
        given: text::excerpt(value),
    })?;
    if slider.facts.kind == "spinbutton" && goal >= 0.0 && goal.fract() == 0.0 {
        type_keys(parts, slider, &goal.to_string(), call).await?;
    }
    if matches!(position(parts, slider).await, Err(Error::NoReadout(_))) {
        find_readout(parts, slider, call).await?;
    }
    let start = position(parts, slider).await?;
    let mut now = approach(parts, slider, goal, call).await?;
    if (goal - now).abs() <= 1e-9 {
        return Ok(());
    } else if slider.facts.kind == "spinbutton" {
        now = approach(parts, slider, start, call).await?;
    }
    Err(Error::SliderMissed { target: slider.to_string(), goal, now })
}

/// It takes large steps while those bring it closer, and then small ones. Returns where it ends.
async fn approach(parts: &Parts, slider: &Element, goal: f64, call: &Call) -> Result<f64> {
    let (mut now, mut keys) = (position(parts, slider).await?, 0);
    for [down, up] in [["PageDown", "PageUp"], ["ArrowLeft", "ArrowRight"], ["ArrowDown", "ArrowUp"]] {
        let mut step = 0.0;
        while (goal - now).abs() > 1e-9 && (goal - now).abs() > step / 2.0 && keys < MOST_KEYS {
            nudge(parts, slider, if goal < now { down } else { up }, call).await?;
            let before = std::mem::replace(&mut now, position(parts, slider).await?);
            (step, keys) = ((now - before).abs(), keys + 1);
            if (now - before) * (goal - before) <= 0.0 {
                break;
            }
        }
    }
    Ok(now)
}
