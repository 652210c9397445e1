//! Chooses from a combobox or an autocomplete as a person does: open it, search if need be, and click the option.

use webhelm_engine::Chord;

use super::{entered::shows_option, fields, insert::insert_plain, kept::kept};
use crate::{
    Call, Error, Result,
    element::Element,
    parts::Parts,
    pipeline::click_step,
    protocol::{Choice, ShownOptions, request},
    safeguards::Act,
    text,
};

async fn shown(parts: &Parts, opener: &Element) -> Result<ShownOptions> {
    parts.client.ask_about(opener, request::Options {}).await
}

/// Puts text into the list's field, and waits for the options that it brings.
async fn look_up(parts: &Parts, opener: &Element, field: &Element, text: &str, call: &Call) -> Result<Vec<Choice>> {
    let since = parts.settler.arm(field.node.frame(), call).await?;
    insert_plain(parts, field, text, call).await?;
    parts.settler.settle(since, call).await?;
    Ok(shown(parts, opener).await?.choices)
}

/// How a list came by what it was to have.
pub(super) enum Taken {
    /// These options were clicked, or the field has made these items of the text by itself.
    Items(Vec<String>),
    /// The field takes any text, and now has this.
    Text,
}

/// A field with a list.
pub(super) struct ListField<'a> {
    pub opener: &'a Element,
    /// The opener takes keys.
    pub typed: bool,
    /// It is known to take any text.
    pub open: bool,
    /// The agent has given a list, so text that stays in the field would be no item of it.
    pub wants_items: bool,
    /// The text that it had.
    pub before: &'a str,
}

/// If it fails, the field is left without the text that was tried in it.
pub(super) async fn choose_in_list(parts: &Parts, list: &ListField<'_>, wanted: &str, call: &Call) -> Result<Taken> {
    let &ListField { opener, typed, open, wants_items, before } = list;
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
        if let Some(items) = made_into_items(parts, opener, wanted).await? {
            return Ok(Taken::Items(items));
        } else if !wants_items && (open || keeps_text(parts, opener, wanted, call).await?) {
            return Ok(Taken::Text);
        } else if let Some(items) = made_into_items(parts, opener, wanted).await? {
            return Ok(Taken::Items(items));
        }
        choices = look_up(parts, opener, opener, wanted, call).await?;
    }
    let (problem, mut listed) = match fields::choose(&choices, wanted) {
        Ok(index) => {
            let Choice { label, element, .. } = choices.swap_remove(index);
            let option = parts.client.issue(document, element.ok_or(Error::Gone(label.clone()))?);
            return click_step(parts, &option, call).await.map(|()| Taken::Items(vec![label]));
        }
        Err(lack) => lack,
    };
    if let Some(field) = &field {
        // A misspelt name finds nothing, and its start finds its neighbours.
        for start in [3, 1] {
            if choices.iter().all(|choice| choice.disabled) {
                choices = look_up(parts, opener, field, &wanted.chars().take(start).collect::<String>(), call).await?;
                listed = fields::choose(&choices, wanted).err().map_or(listed, |(_, listed)| listed);
            }
        }
        look_up(parts, opener, field, if typed { before } else { "" }, call).await?;
    }
    close_list(parts, opener, call).await?;
    Err(match typed && choices.iter().all(|choice| choice.disabled) && wants_items {
        true => Error::NotListed { target: opener.to_string(), item: text::excerpt(wanted) },
        false => Error::NoOption { target: opener.to_string(), problem, listed },
    })
}

/// The items of a text, if the field has taken the text out of itself and shows each of them beside it.
async fn made_into_items(parts: &Parts, field: &Element, text: &str) -> Result<Option<Vec<String>>> {
    let read = parts.client.ask_about(field, request::Chosen {}).await?;
    let items: Vec<_> =
        text.split([',', ';', '\n']).map(str::trim).filter(|item| !item.is_empty()).map(String::from).collect();
    let emptied = read.element.value.as_deref().unwrap_or_default().is_empty();
    Ok(Some(items).filter(|items| emptied && !items.is_empty() && items.iter().all(|item| shows_option(&read, item))))
}

/// Whether a combobox lets text stand that is none of its options.
async fn keeps_text(parts: &Parts, field: &Element, text: &str, call: &Call) -> Result<bool> {
    let since = parts.settler.arm(field.node.frame(), call).await?;
    parts.client.ask_about(field, request::Blur {}).await?;
    parts.settler.settle(since, call).await?;
    let stays = kept(text, &parts.client.ask_about(field, request::Value { secret_too: false }).await?.value);
    parts.client.ask_about(field, request::Focus { select: None }).await.map(|_| stays)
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
