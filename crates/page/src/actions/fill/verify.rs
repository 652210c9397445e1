//! Judges a fill by the state in which the form ends up.

use std::time::Instant;

use futures::future::join_all;
use webhelm_engine::monitor::{Request, RequestKind};

use super::{
    enter::fill_field,
    entered::{Entered, Standing, read_back},
    insert::{confirm, put_back},
};
use crate::{
    Call, Error, Result, Target,
    operation::{Field, Fill},
    parts::Parts,
    protocol::{Departure, Way, request},
    resolve::Need,
    settle::Watch,
    target::Locator,
};

/// Leaves the last field, lets the page settle and reads every field again. Text that was wiped is entered once more, and
/// text that the page has changed is taken out. Returns how the last field was left.
pub(super) async fn verify(
    parts: &Parts,
    fill: &Fill,
    results: &mut [Result<Entered>],
    since: Instant,
    call: &Call,
) -> Result<Departure> {
    let last = results.iter().flatten().last();
    let mut departure = leave(parts, last, fill, since, call).await?;
    let mut faults = read_all(parts, fill, results, call).await;
    let mut refilled = None;
    for (index, field) in fill.fields.iter().enumerate().take(results.len()) {
        let ([.., result], later) = results.split_at_mut(index + 1) else { continue };
        if let Ok(entered @ Entered { way: Way::Keys, standing: Standing::Wiped, .. }) = result {
            if is_consumed(parts, entered, later.iter().flatten().next(), call).await {
                *result = Err(Error::Consumed(entered.element.to_string()));
                continue;
            }
            let Entered { element, before, .. } = entered;
            let (again, before) = (Field { target: Target::Ref(element.reference), ..field.clone() }, before.clone());
            let entered = fill_field(parts, &again, None, &mut Some(Watch::since(since)), call).await;
            // A picker may take what is typed only with Enter.
            if let Ok(Entered { element, picker: true, .. }) = &entered {
                confirm(parts, element, call).await?;
            }
            (*result, refilled) = (entered.map(|entered| Entered { before, ..entered }), Some(index));
        }
    }
    if let Some(index) = refilled {
        departure = leave(parts, results[index].as_ref().ok(), fill, since, call).await?;
        faults = read_all(parts, fill, results, call).await;
    }
    for (result, fault) in results.iter_mut().zip(faults) {
        if let (Ok(entered), Err(fault)) = (&result, fault) {
            *result = Err(put_back(parts, entered, fault, call).await);
        }
    }
    Ok(departure)
}

/// Whether a field that is empty again may have done its work, as one for a new task or a barcode does: its leaving sent
/// a request, or its text is now in the page. To enter it again would do that twice.
async fn is_consumed(parts: &Parts, entered: &Entered, next: Option<&Entered>, call: &Call) -> bool {
    // What is not text acts as it is set, so a request before then may be its own.
    let until = next.map(|next| if next.way == Way::Keys { next.at } else { entered.at });
    let is_own = |request: &Request| {
        request.kind == RequestKind::Data
            && request.started >= entered.at
            && until.is_none_or(|until| request.started < until)
    };
    let sent = parts.tabs.read(|tab| tab.requests.iter().any(|(_, request)| is_own(request))) == Some(true);
    let searchable = entered.stand_in.is_none() && !entered.element.facts.is_confidential() && entered.value.len() > 2;
    sent || (searchable
        && parts
            .resolver
            .matches(&Locator::text(&entered.value, true), None, call)
            .await
            .is_ok_and(|found| found.visible))
}

/// Many applications hear of a value only when its field is left.
async fn leave(parts: &Parts, last: Option<&Entered>, fill: &Fill, since: Instant, call: &Call) -> Result<Departure> {
    let mut departure = Departure::Elsewhere;
    if let Some(last) = last {
        // Suggestions may take a moment.
        if last.way == Way::Keys && !fill.submits() {
            parts.settler.settle(since, call).await?;
        }
        let leaving = parts.client.ask_about(&last.element, request::Leave { always: fill.submits() });
        departure = parts.tabs.unless_leaving(leaving).await.unwrap_or(Departure::Elsewhere);
    }
    parts.settler.settle(since, call).await.map(|_| departure)
}

/// What is wrong with each field that has not failed already.
async fn read_all(parts: &Parts, fill: &Fill, results: &mut [Result<Entered>], call: &Call) -> Vec<Result<()>> {
    let count = results.len();
    let read = async |(index, (field, result)): (usize, (&Field, &mut Result<Entered>))| {
        let Some(entered) = result.as_mut().ok().filter(|entered| entered.standing != Standing::Reset) else {
            return Ok(());
        };
        read_back(parts, entered).await?;
        // A locator may find it where a redraw has changed more than its fingerprint allows.
        if entered.standing == Standing::Gone
            && matches!(field.target, Target::Locator(_))
            && let Ok(found) =
                parts.resolver.try_resolve(&field.target, fill.frame.as_deref(), Need::Presence, call).await
        {
            (entered.element, entered.holder) = (found.element, None);
            read_back(parts, entered).await?;
        }
        // The last may be an editor that closes as it is left, or the end of a step.
        match entered.standing {
            Standing::Gone if index + 1 < count => Err(Error::FieldGone(entered.element.to_string())),
            _ => Ok(()),
        }
    };
    let readings: Vec<_> = fill.fields.iter().zip(results).enumerate().map(read).collect();
    join_all(readings).await
}
