//! Tells which fields need more than text or a script to take a value, and hands each to its own kind.

use super::{
    calendar::{self, Dated, pick_dates},
    cells,
    choosing::choose_all,
    entered::Entered,
    fields, groups,
    lists::ListField,
    segments,
    slider::slide,
};
use crate::{
    Call, Error, Result,
    element::Element,
    operation::{Field, OptionBy},
    parts::Parts,
    protocol::{Inspected, List, Way},
    resolve::Need,
    settle::Watch,
    text,
};

pub(super) enum Widget {
    Filled(Box<Entered>),
    /// It is filled as any field is, with this.
    Takes(String),
    /// It is a cell, and has brought up this field.
    Opened(Box<Element>),
}

/// What takes the value, and how.
enum Kind<'a> {
    Calendar(Vec<jiff::civil::Date>),
    List(&'a List),
    Group(Box<Element>, Vec<String>),
    Slider,
    Segments,
    Cell,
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
    let kind = match calendar::dated(field, inspected, value)? {
        Some(Dated::Written(text)) => return Ok(Widget::Takes(text)),
        Some(Dated::Picked(dates)) => Kind::Calendar(dates),
        None => match kind(parts, field, inspected, asked, value, call).await? {
            Some(kind) => kind,
            None => return Ok(Widget::Takes(value.to_owned())),
        },
    };
    let shown = if let Kind::List(list) = kind {
        parts.client.issue(&field.node.document, list.opener.clone())
    } else {
        field.clone()
    };
    if !matches!(kind, Kind::Group(..)) {
        parts.resolver.await_ready(&shown, Need::Entry, call).await?;
    }
    if watch.is_none() {
        *watch = Some(parts.settler.watch(field.node.frame(), call).await?);
    }
    let heard = call.outcome().messages.len();
    let widget = work(parts, kind, field, shown, inspected, value, call).await;
    // Options and months that came and went on the way are no news.
    parts.settler.gather_news(call).await;
    let messages = &mut call.outcome().messages;
    let passing = messages.split_off(heard.min(messages.len()));
    messages.extend(passing.into_iter().filter(|message| message.marked && !message.aside));
    widget
}

/// `shown` is what stands for the field on the screen.
async fn work(
    parts: &Parts,
    kind: Kind<'_>,
    field: &Element,
    shown: Element,
    inspected: &Inspected,
    value: &str,
    call: &Call,
) -> Result<Widget> {
    let entered = |field: &Element, way, value: String| Entered {
        holder: Some(field.clone()),
        ..Entered::new(field.clone(), way, value, &inspected.held)
    };
    Ok(Widget::Filled(Box::new(match kind {
        Kind::Calendar(dates) => match (pick_dates(parts, field, &dates, call).await?, dates.len()) {
            (true, _) => {
                entered(field, Way::Picked, dates.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))
            }
            (false, _) if dates.len() == 1 || !inspected.held.is_empty() => return Ok(Widget::Takes(value.to_owned())),
            (false, _) => {
                let wanted = "one date, as it has no calendar".into();
                return Err(Error::BadValue { target: field.to_string(), wanted, given: text::excerpt(value) });
            }
        },
        Kind::List(list) => {
            let typed = list.typed;
            let (open, chips, wants_items, before) =
                (list.open, list.chips, fields::list(value).is_some(), &*inspected.held);
            let list = ListField {
                parts,
                call,
                opener: shown,
                typed,
                open,
                chips,
                wants_items,
                before,
                used: false,
                changed: false,
            };
            choose_all(list, field, &wanted(inspected, value)).await?
        }
        Kind::Group(group, labels) => {
            groups::set(parts, &group, &labels, call).await?;
            Entered { whole: true, ..entered(&group, Way::Group, labels.join("\n")) }
        }
        Kind::Slider => {
            slide(parts, field, value, call).await.map(|()| entered(field, Way::Slider, value.to_owned()))?
        }
        Kind::Segments => entered(field, Way::Segments, segments::type_date(parts, field, value, call).await?),
        Kind::Cell => return cells::open(parts, field, call).await.map(|field| Widget::Opened(Box::new(field))),
    })))
}

fn wanted(inspected: &Inspected, value: &str) -> Vec<String> {
    match fields::list(value) {
        None if inspected.multiple => fields::split_choices(&inspected.choices, value),
        list => list.unwrap_or_else(|| vec![value.to_owned()]),
    }
}

async fn kind<'a>(
    parts: &Parts,
    field: &Element,
    inspected: &'a Inspected,
    asked: &Field,
    value: &str,
    call: &Call,
) -> Result<Option<Kind<'a>>> {
    // A select that has the options takes them as any select does, and its widget follows.
    let in_select = inspected.list.as_ref().is_some_and(|list| list.follows)
        && wanted(inspected, value).iter().all(|one| fields::choose(&inspected.choices, one).is_ok());
    let by_label = matches!(asked.option, None | Some(OptionBy::Either | OptionBy::Label));
    if let Some(list) = inspected.list.as_ref().filter(|_| !in_select && by_label && !value.is_empty()) {
        return Ok(Some(Kind::List(list)));
    }
    let group = match (inspected.way, &inspected.group) {
        (Some(Way::Slider), _) => return Ok(Some(Kind::Slider)),
        (Some(Way::Segments), _) => return Ok(Some(Kind::Segments)),
        (Some(Way::Cell), _) => return Ok(Some(Kind::Cell)),
        (Some(Way::Group), _) => field.clone(),
        // A mere label would make one checkbox clear the others. Radio buttons with a name know their group.
        (Some(Way::Toggle), Some(group))
            if fields::read_switch(value).is_none()
                && inspected.choices.is_empty()
                && (fields::list(value).is_some() || matches!(&*field.facts.kind, "radio" | "button")) =>
        {
            parts.client.issue(&field.node.document, group.clone())
        }
        _ => return Ok(None),
    };
    let labels = groups::labels(parts, &group, value, call).await?;
    Ok(Some(Kind::Group(Box::new(group), labels)))
}
