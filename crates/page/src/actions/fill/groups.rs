//! Sets a group of radio buttons, checkboxes or toggle buttons, or a list that is always open, by its members' labels.

use webhelm_engine::Chord;

use super::{fields, options};
use crate::{
    Call, Error, Result,
    element::Element,
    input::Presses,
    parts::Parts,
    pipeline::press_step,
    protocol::{Choice, ReadBack, request},
    text,
};

/// The labels of the members that a value means.
pub(super) async fn labels(parts: &Parts, group: &Element, value: &str, call: &Call) -> Result<Vec<String>> {
    let (mut members, target) = (parts.client.ask_about(group, request::Members {}).await?, group.to_string());
    if group.facts.kind == "listbox" && !group.facts.is("multiple") && fields::list(value).is_none() {
        members =
            options::find(parts, group, members, value, call).await?.map_or_else(|seen| seen, |found| vec![found]);
    }
    let wanted = fields::split_choices(&members, value);
    let is_radio = |member: &Choice| member.element.as_ref().is_some_and(|facts| facts.kind == "radio");
    if wanted.len() != 1 && members.iter().all(is_radio) {
        return Err(Error::BadValue { target, wanted: "one of its labels".into(), given: text::excerpt(value) });
    }
    let label = |one: &String| fields::choose(&members, one).map(|index| members[index].label.clone());
    wanted.iter().map(label).collect::<Result<_, _>>().map_err(|(problem, listed)| Error::NoOption {
        target,
        problem,
        listed,
    })
}

/// Each member is clicked at most once, and only while it is not as wanted: one click may set several.
pub(super) async fn set(parts: &Parts, group: &Element, labels: &[String], call: &Call) -> Result<()> {
    let mut clicked = Vec::new();
    loop {
        let members = parts.client.ask_about(group, request::Members {}).await?;
        let amiss = |wanted: bool| {
            let is_amiss = |member: &Choice| {
                labels.contains(&member.label) == wanted && member.chosen != wanted && !member.disabled
            };
            (0..members.len()).find(|index| is_amiss(&members[*index]) && !clicked.contains(index))
        };
        let Some(index) = amiss(true).or_else(|| amiss(false)) else { return Ok(()) };
        let Some(member) = members[index].element.clone() else { return Ok(()) };
        // In a list, a plain click may put its option in place of the others.
        let adds = member.kind == "option" && (!clicked.is_empty() || labels.len() > 1) && group.facts.is("multiple");
        let modifiers = Chord::modifiers(adds.then_some(if cfg!(target_os = "macos") { "Meta" } else { "Control" }))?;
        clicked.push(index);
        let member = parts.client.issue(&group.node.document, member);
        press_step(parts, &member, &Presses { modifiers, ..Presses::UNTOLD }, call).await?;
    }
}

/// Its chosen members, as a list's are read.
pub(super) async fn read(parts: &Parts, group: &Element) -> Result<ReadBack> {
    let members = parts.client.ask_about(group, request::Members {}).await?;
    let chips: Vec<_> = members.into_iter().filter(|member| member.chosen).map(|member| member.label).collect();
    let read = parts.client.ask_about(group, request::Value { secret_too: false }).await?;
    Ok(ReadBack { value: chips.join(", "), items: chips.clone(), chips, ..read })
}
