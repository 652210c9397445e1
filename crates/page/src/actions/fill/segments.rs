//! Types into spin buttons: one that holds a number, or those that a date or a time is made of.

use jiff::civil::Time;
use webhelm_engine::Key;

use super::dates;
use crate::{
    Call, Error, Result, element::Element, parts::Parts, policy::Expanded, protocol::request, safeguards::Act, text,
};

/// Returns the value as the group will read.
pub(super) async fn type_date(parts: &Parts, group: &Element, value: &str, call: &Call) -> Result<String> {
    let segments = parts.client.ask_about(group, request::Members {}).await?;
    let has = |unit: &str| segments.iter().any(|segment| segment.value == unit);
    let (day, clock) = match (has("year"), has("hour")) {
        (true, true) => value.trim().rsplit_once(['T', ' ']).unwrap_or_default(),
        _ => (value, value),
    };
    let date = <[_; 1]>::try_from(dates::readings(day)).ok().map(|[date]| date);
    let time = format!("{:0>5}", clock.trim()).parse::<Time>().ok();
    let digits = |unit: &str| {
        Some(match unit {
            "year" => format!("{:04}", date?.year()),
            "month" => format!("{:02}", date?.month()),
            "day" => format!("{:02}", date?.day()),
            "hour" if has("half") => format!("{:02}", (time?.hour() + 11) % 12 + 1),
            "hour" => format!("{:02}", time?.hour()),
            "minute" => format!("{:02}", time?.minute()),
            "second" => format!("{:02}", time?.second()),
            _ => if time?.hour() < 12 { "a" } else { "p" }.to_owned(),
        })
    };
    let Some(keys) = segments.iter().map(|segment| digits(&segment.value)).collect::<Option<Vec<_>>>() else {
        let forms = [has("year").then_some("YYYY-MM-DD"), has("hour").then_some("HH:MM")];
        let wanted = forms.into_iter().flatten().collect::<Vec<_>>().join(" ");
        return Err(Error::BadValue { target: group.to_string(), wanted, given: text::excerpt(value) });
    };
    for (place, keys) in keys.iter().enumerate() {
        // Each part that is set may draw the others anew.
        let now = parts.client.ask_about(group, request::Members {}).await?.into_iter().nth(place);
        let segment = now.and_then(|segment| segment.element).ok_or_else(|| Error::Gone(group.to_string()))?;
        type_keys(parts, &parts.client.issue(&group.node.document, segment), keys, call).await?;
    }
    let joined = |units: &[&str], between| {
        units.iter().filter(|unit| has(unit)).filter_map(|unit| digits(unit)).collect::<Vec<_>>().join(between)
    };
    let clock =
        time.filter(|_| has("hour")).map(|time| format!("{:02}:{}", time.hour(), joined(&["minute", "second"], ":")));
    let both = [Some(joined(&["year", "month", "day"], "-")).filter(|day| !day.is_empty()), clock];
    Ok(both.into_iter().flatten().collect::<Vec<_>>().join("T"))
}

pub(super) async fn type_keys(parts: &Parts, spinner: &Element, keys: &str, call: &Call) -> Result<()> {
    let (frame, plain) =
        (spinner.node.frame(), Expanded { value: keys.to_owned(), stand_in: None, whole: false, code: None });
    let permit = parts.safeguards.authorize(frame, Act::Enter(Some(spinner), &plain), call).await?;
    parts.resolver.focus(spinner, None).await?;
    for key in keys.chars().map(Key::typing) {
        parts.client.await_drawn(&frame.id).await?;
        parts.input.send(&permit, &key.stroke(), call).await?;
    }
    Ok(())
}
