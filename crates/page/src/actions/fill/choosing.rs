//! Gives a list all that it is to have, or leaves it as it was.

use super::{
    entered::{Entered, shows_option},
    lists::{ListField, Taken},
};
use crate::{
    Error, Event, Result,
    element::Element,
    protocol::{ReadBack, Way, request},
    text,
};

/// `field` holds the value, and may be another element than the list's opener.
pub(super) async fn choose_all(mut list: ListField<'_>, field: &Element, wanted: &[String]) -> Result<Entered> {
    let client = &list.parts.client;
    let read = async || client.ask_about(field, request::Chosen {}).await;
    let (before, had) = (read().await?, list.held().await?);
    let entered =
        |way, value| Entered { holder: Some(field.clone()), ..Entered::new(field.clone(), way, value, list.before) };
    let (mut as_list, as_text) = (entered(Way::List, String::new()), entered(Way::Keys, wanted.join(", ")));
    let mut labels = Vec::new();
    for one in wanted {
        match list.choose(one).await {
            Ok(Taken::Items(items)) => labels.extend(items),
            Ok(Taken::Text) => return Ok(as_text),
            Err(error) => return Err(undo(&mut list, field, &before, &had, error).await),
        }
    }
    (as_list.value, as_list.whole) = (labels.join("\n"), list.wants_items);
    let finish = async {
        if let [first, .., last] = &labels[..] {
            let now = read().await?;
            if now.chips.is_empty() && now.unshown == 0 && shows_option(&now, last) && !shows_option(&now, first) {
                let given = text::counted(labels.len(), "option");
                let error = Error::BadValue { target: field.to_string(), wanted: "one option".into(), given };
                return Err(undo(&mut list, field, &before, &had, error).await);
            }
        }
        if list.wants_items {
            list.keep_only(&labels).await?;
        }
        list.close().await?;
        let now = read().await?;
        // A list that has ignored the click may still mark the option.
        let is_news = now.value != before.value || now.unshown > 0;
        match !as_list.is_held_in(&now) && is_news && !now.value.is_empty() && (!list.typed || now.unshown > 0) {
            true => list.witness(&labels).await,
            false => Ok(None),
        }
    };
    as_list.witness = match finish.await {
        // The choice may have led on.
        Err(error) if error.is_reaction() || error.is_stale() => None,
        witness => witness?,
    };
    Ok(as_list)
}

/// Takes back the choices so far, as far as the list lets it, and says so if it does not.
async fn undo(list: &mut ListField<'_>, field: &Element, before: &ReadBack, had: &[String], error: Error) -> Error {
    let client = &list.parts.client;
    let differs = async || client.ask_about(field, request::Chosen {}).await.is_ok_and(|now| now.value != before.value);
    if !list.changed || error.is_reaction() || matches!(error, Error::Denied(_)) || !differs().await {
        return error;
    }
    list.wants_items = false;
    if before.unshown == 0 || !list.typed {
        let _ = list.held().await;
        let _ = list.keep_only(had).await;
    }
    if had.is_empty() && !before.value.is_empty() && differs().await {
        let _ = list.choose(&before.value).await;
    }
    let _ = list.close().await;
    if differs().await {
        list.call.event(Event::Remark(format!("{} could not be set back to what it had.", list.opener)));
    }
    error
}
