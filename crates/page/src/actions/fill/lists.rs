//! Chooses from a combobox or an autocomplete as a person does: open it, search if need be, and click the option.

use webhelm_engine::Chord;

use super::{fields, insert::insert};
use crate::{
    Call, Error, Result,
    element::Element,
    parts::Parts,
    pipeline::click_step,
    policy::Expanded,
    protocol::{Choice, ShownOptions, request},
    safeguards::Act,
};

/// The only option that has all of the wanted text in it, as "Oslo, Norway" has "Oslo".
fn only_partial(choices: &[Choice], wanted: &str) -> Option<usize> {
    let wanted = wanted.trim().to_lowercase();
    let has_words = |label: String| {
        let apart = |edge: Option<char>| !edge.is_some_and(char::is_alphanumeric);
        label
            .match_indices(&wanted)
            .any(|(at, _)| apart(label[..at].chars().last()) && apart(label[at + wanted.len()..].chars().next()))
    };
    let mut having =
        (0..choices.len()).filter(|&index| !choices[index].disabled && has_words(choices[index].label.to_lowercase()));
    having.next().filter(|_| having.next().is_none())
}

async fn shown(parts: &Parts, opener: &Element) -> Result<ShownOptions> {
    parts.client.ask_about(opener, request::Options {}).await
}

/// Puts text into the list's field, and waits for the options that it brings.
async fn look_up(parts: &Parts, opener: &Element, field: &Element, text: &str, call: &Call) -> Result<Vec<Choice>> {
    let plain = Expanded { value: text.to_owned(), stand_in: None, whole: false };
    let permit = parts.safeguards.authorize(field.node.frame(), Act::Enter(Some(field), &plain), call).await?;
    let since = parts.settler.arm(field.node.frame(), call).await?;
    insert(parts, &permit, field, text, call).await?;
    parts.settler.settle(since, call).await?;
    Ok(shown(parts, opener).await?.choices)
}

/// Returns the label of the option that was clicked. `None` if the field takes any text, and now has this.
/// `open` says that it is known to.
pub(super) async fn choose_in_list(
    parts: &Parts,
    opener: &Element,
    typed: bool,
    open: bool,
    wanted: &str,
    call: &Call,
) -> Result<Option<String>> {
    let document = &opener.node.document;
    let expanded = parts.resolver.refresh(opener).await?.facts.is("expanded");
    if !expanded {
        parts.client.ask_about(opener, request::Before {}).await?;
    }
    if !typed && !expanded {
        click_step(parts, opener, call).await?;
    }
    let ShownOptions { mut choices, search } = shown(parts, opener).await?;
    let field = if typed { Some(opener.clone()) } else { search.map(|facts| parts.client.issue(document, facts)) };
    if let Some(field) = field.as_ref().filter(|_| typed || fields::choose(&choices, wanted).is_err()) {
        choices = look_up(parts, opener, field, wanted, call).await?;
    }
    if typed && fields::choose(&choices, wanted).is_err() {
        if open || keeps_text(parts, opener, wanted, call).await? {
            return Ok(None);
        }
        choices = look_up(parts, opener, opener, wanted, call).await?;
    }
    let (problem, mut listed) =
        match fields::choose(&choices, wanted).or_else(|lack| only_partial(&choices, wanted).ok_or(lack)) {
            Ok(index) => {
                let Choice { label, element, .. } = choices.swap_remove(index);
                let option = parts.client.issue(document, element.ok_or(Error::Gone(label.clone()))?);
                return click_step(parts, &option, call).await.map(|()| Some(label));
            }
            Err(lack) => lack,
        };
    // A misspelt name finds nothing, and its start finds its neighbours.
    for start in [3, 1] {
        if let Some(field) = field.as_ref().filter(|_| choices.iter().all(|choice| choice.disabled)) {
            choices = look_up(parts, opener, field, &wanted.chars().take(start).collect::<String>(), call).await?;
            listed = fields::choose(&choices, wanted).err().map_or(listed, |(_, listed)| listed);
        }
    }
    close_list(parts, opener, call).await?;
    Err(Error::NoOption { target: opener.to_string(), problem, listed })
}

/// Whether a combobox lets text stand that is none of its options.
async fn keeps_text(parts: &Parts, field: &Element, text: &str, call: &Call) -> Result<bool> {
    let since = parts.settler.arm(field.node.frame(), call).await?;
    parts.client.ask_about(field, request::Blur {}).await?;
    parts.settler.settle(since, call).await?;
    let kept = fields::kept(text, &parts.client.ask_about(field, request::Value { secret_too: false }).await?.value);
    parts.client.ask_about(field, request::Focus { select: None }).await.map(|_| kept)
}

/// Escape would close a dialog around a list that has closed already.
async fn close_list(parts: &Parts, opener: &Element, call: &Call) -> Result<()> {
    let ShownOptions { choices, search } = shown(parts, opener).await?;
    let (escape, frame) = ("Escape".parse::<Chord>()?, opener.node.frame());
    if !choices.is_empty() {
        let permit = parts.safeguards.authorize(frame, Act::Key(None, &escape), call).await?;
        parts.input.send(&permit, &escape.events(), call).await?;
    }
    let searched = search.map(|facts| parts.client.issue(&opener.node.document, facts));
    let _ = parts.client.ask_about(searched.as_ref().unwrap_or(opener), request::Blur {}).await;
    Ok(())
}
