//! Gives a date to a field: in the format that it states, or by turning its calendar and clicking the day.

use jiff::civil::Date;

use super::{dates, fields};
use crate::{
    Call, Error, Result,
    element::Element,
    parts::Parts,
    pipeline::click_step,
    protocol::{Inspected, Way, request},
    safeguards::Act,
    text,
};

/// How a field is to get a value that is a date.
pub(super) enum Dated {
    Written(String),
    /// One, or the two ends of a range.
    Picked(Vec<Date>),
}

/// `None` if the field is not for dates, or the value is none.
pub(super) fn dated(element: &Element, inspected: &Inspected, value: &str) -> Result<Option<Dated>> {
    let hints = inspected.dates.as_ref();
    let stated = hints.map(|hints| &*hints.format).filter(|format| !format.is_empty() && !inspected.readonly);
    let format = if inspected.input == "date" && !inspected.readonly { Some("yyyy-mm-dd") } else { stated };
    let picks = inspected.way == Some(Way::Keys) && hints.is_some_and(|hints| hints.picker || inspected.readonly);
    let ends = fields::list(value).or_else(|| dates::ends(value).map(|ends| ends.map(String::from).into()));
    let holds_range =
        dates::ends(&inspected.held).is_some_and(|ends| ends.iter().all(|end| !dates::readings(end).is_empty()));
    let range: Vec<_> = ends.iter().flatten().map(|end| dates::readings(end)).collect();
    if let ([from, to], true) = (&range[..], picks || (inspected.way == Some(Way::Keys) && holds_range))
        && let (&[from], &[to]) = (&from[..], &to[..])
    {
        return Ok(Some(Dated::Picked(vec![from, to])));
    }
    Ok(match (&dates::readings(value)[..], format) {
        (&[date], Some(format)) => Some(Dated::Written(dates::written(date, format))),
        (&[date], None) if picks => Some(Dated::Picked(vec![date])),
        (&[one, other], _) if format.is_some() || picks => {
            let [one, other] = [one, other].map(|date| format!("{} ({date})", date.strftime("%-d %B %Y")));
            return Err(Error::AmbiguousDate { target: element.to_string(), given: text::excerpt(value), one, other });
        }
        _ => None,
    })
}

/// False if the field opens no calendar.
pub(super) async fn pick_dates(parts: &Parts, field: &Element, dates: &[Date], call: &Call) -> Result<bool> {
    click_step(parts, field, call).await?;
    for date in dates {
        if !pick_date(parts, field, *date, call).await? {
            return Ok(false);
        }
    }
    let calendar = parts.client.ask_about(field, request::Calendar { day: 1 }).await;
    if let Some(apply) = calendar.ok().flatten().and_then(|calendar| calendar.apply) {
        click_step(parts, &parts.client.issue(&field.node.document, apply), call).await?;
    }
    Ok(true)
}

async fn pick_date(parts: &Parts, field: &Element, date: Date, call: &Call) -> Result<bool> {
    let document = &field.node.document;
    let refuse = |why: String| Error::Calendar { target: field.to_string(), date: date.to_string(), why };
    let (mut before, mut patience, mut year_tried) = (None, call.patience(), false);
    loop {
        let calendar = parts.client.ask_about(field, request::Calendar { day: date.day() }).await?;
        let Some(calendar) = calendar else {
            return if before.is_none() { Ok(false) } else { Err(refuse("it closed on the way".into())) };
        };
        let shown = dates::month_of(&calendar.title).ok_or_else(|| refuse("its month cannot be read".into()))?;
        if before == Some(shown) {
            if patience.again().await {
                continue;
            }
            return Err(refuse(format!("it stays at {}", text::excerpt(&calendar.title))));
        }
        (before, patience) = (Some(shown), call.patience());
        let control = match (date.year(), i16::from(date.month())).cmp(&shown) {
            std::cmp::Ordering::Equal => {
                let day = calendar.day.ok_or_else(|| refuse("that day is disabled".into()))?;
                return click_step(parts, &parts.client.issue(document, day), call).await.map(|()| true);
            }
            std::cmp::Ordering::Less => calendar.back,
            std::cmp::Ordering::Greater => calendar.on,
        };
        if let Some(year) =
            calendar.year.filter(|_| shown.0 != date.year() && !std::mem::replace(&mut year_tried, true))
            && choose_year(parts, &parts.client.issue(document, year), date.year(), call).await?
        {
            continue;
        }
        call.waiting_for(format!("the calendar to reach {date}; it is at {}-{:02}", shown.0, shown.1));
        let control = control.ok_or_else(|| refuse(format!("it goes no further than {}-{:02}", shown.0, shown.1)))?;
        click_step(parts, &parts.client.issue(document, control), call).await?;
        // Each month is progress, so a far date is no reason to time out.
        call.extend(patience.waited());
    }
}

async fn choose_year(parts: &Parts, select: &Element, year: i16, call: &Call) -> Result<bool> {
    let inspected = parts.client.ask_about(select, request::Inspect { widgets: false, several: false }).await?;
    let Ok(index) = fields::choose(&inspected.choices, &year.to_string()) else { return Ok(false) };
    parts.safeguards.authorize(select.node.frame(), Act::Choose(select, &year.to_string()), call).await?;
    call.deliver(parts.client.ask_about(select, request::Choose { indexes: vec![index] })).await
}
