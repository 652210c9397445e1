//! Tells which fields need more than text or a script to take a value, and hands each to its own kind.

use super::{
    calendar::{self, Dated, pick_date},
    entered::Entered,
    fields,
    lists::{ListField, Taken, choose_in_list},
    slider::slide,
};
use crate::{
    Call, Result,
    element::Element,
    operation::{Field, OptionBy},
    parts::Parts,
    protocol::{Inspected, Way},
    resolve::Need,
    settle::Watch,
};

pub(super) enum Widget {
    Filled(Box<Entered>),
    /// It is filled as any field is, with this.
    Takes(String),
}

impl Widget {
    fn filled(field: &Element, inspected: &Inspected, way: Way, value: String) -> Self {
        let entered = Entered::new(field.clone(), way, value, &inspected.held);
        Self::Filled(Box::new(Entered { holder: Some(field.clone()), ..entered }))
    }
}

pub(super) async fn fill_widget(
    parts: &Parts,
    field: &Element,
    inspected: &Inspected,
    asked: &Field,
    value: &str,
    watch: &mut Option<Watch>,
    call: &Call,
) -> Result<Widget> {
    let date = match calendar::dated(field, inspected, value)? {
        Some(Dated::Written(text)) => return Ok(Widget::Takes(text)),
        Some(Dated::Picked(date)) => Some(date),
        None => None,
    };
    let several = serde_json::from_str::<Vec<String>>(value).ok();
    let wants_items = several.is_some();
    let wanted = if inspected.multiple && several.is_none() {
        fields::split_choices(&inspected.choices, value)
    } else {
        several.unwrap_or_else(|| vec![value.to_owned()])
    };
    // A select that has the options takes them as any select does, and its widget follows.
    let in_select =
        inspected.way == Some(Way::Select) && wanted.iter().all(|one| fields::choose(&inspected.choices, one).is_ok());
    let by_label = matches!(asked.option, None | Some(OptionBy::Either | OptionBy::Label));
    let list = inspected.list.as_ref().filter(|_| !in_select && by_label && !value.is_empty());
    if date.is_none() && list.is_none() && inspected.way != Some(Way::Slider) {
        return Ok(Widget::Takes(value.to_owned()));
    }

    let shown = list
        .filter(|_| date.is_none())
        .map_or_else(|| field.clone(), |list| parts.client.issue(&field.node.document, list.opener.clone()));
    parts.resolver.await_ready(&shown, Need::Entry, call).await?;
    if watch.is_none() {
        *watch = Some(parts.settler.watch(field.node.frame(), call).await?);
    }
    if let Some(date) = date {
        let picked = pick_date(parts, field, date, call).await?;
        return Ok(if picked {
            Widget::filled(field, inspected, Way::Picked, date.to_string())
        } else {
            Widget::Takes(value.to_owned())
        });
    }
    let Some(list) = list else {
        return slide(parts, field, value, call)
            .await
            .map(|()| Widget::filled(field, inspected, Way::Slider, value.to_owned()));
    };
    let (typed, mut labels) = (inspected.way == Some(Way::Keys) && !inspected.readonly, Vec::new());
    let list = ListField { opener: &shown, typed, open: list.open, wants_items, before: &inspected.held };
    for one in &wanted {
        // To click a chosen option would take it out.
        if inspected.multiple
            && field.facts.value.as_ref().is_some_and(|chosen| chosen.split(", ").any(|label| label == one))
        {
            labels.push(one.clone());
            continue;
        }
        match choose_in_list(parts, &list, one, call).await? {
            Taken::Items(items) => labels.extend(items),
            Taken::Text => return Ok(Widget::filled(field, inspected, Way::Keys, one.clone())),
        }
    }
    Ok(Widget::filled(field, inspected, Way::List, labels.join("\n")))
}
