//! Judges a fill by the state in which the form ends up.

use std::time::Instant;

use futures::future::join_all;
use webhelm_engine::monitor::{Request, RequestKind};

use super::{
    enter::{Upcoming, fill_field},
    entered::{Entered, Standing, read_back},
    insert::{confirm, put_back},
};
use crate::{
    Call, Error, Result, Target,
    operation::{Field, Fill},
    parts::Parts,
    protocol::{Departure, Way, request},
    resolve::Need,
    settle::{Reading, Watch},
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
    let last = results.iter().rposition(Result::is_ok);
    let (mut departure, mut faults) = leave(AllFields { parts, fill, results, call }, last, since).await?;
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
            let watch = &mut Some(Watch::since(since));
            let entered = fill_field(parts, &again, None, watch, &mut Upcoming::default(), call).await;
            // A picker may take what is typed only with Enter.
            if let Ok(Entered { element, picker: true, .. }) = &entered {
                confirm(parts, element, call).await?;
            }
            (*result, refilled) = (entered.map(|entered| Entered { before, ..entered }), Some(index));
        }
    }
    if refilled.is_some() {
        (departure, faults) = leave(AllFields { parts, fill, results, call }, refilled, since).await?;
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
    // Without a log of requests, any may have been its own.
    let sent = sent || (parts.client.quirks().errors_only && call.outcome().sent.is_some());
    let searchable = entered.stand_in.is_none() && !entered.element.facts.is_confidential() && entered.value.len() > 2;
    sent || (searchable
        && parts
            .resolver
            .matches(&Locator::text(&entered.value, true), None, call)
            .await
            .is_ok_and(|found| found.visible))
}

struct AllFields<'a> {
    parts: &'a Parts,
    fill: &'a Fill,
    results: &'a mut [Result<Entered>],
    call: &'a Call,
}

impl Reading for AllFields<'_> {
    type Read = Vec<Result<()>>;

    async fn take(&mut self) -> Self::Read {
        read_all(self.parts, self.fill, self.results, self.call).await
    }
}

/// Leaves the field at `last`, since many applications hear of a value only then. All are read once the page has settled.
async fn leave(mut all: AllFields<'_>, last: Option<usize>, since: Instant) -> Result<(Departure, Vec<Result<()>>)> {
    let AllFields { parts, fill, call, .. } = all;
    let last = last.and_then(|last| all.results[last].as_ref().ok()).map(|last| (last.element.clone(), last.way));
    // Suggestions may take a moment.
    if matches!(last, Some((_, Way::Keys))) && !fill.submits() {
        parts.settler.settle(since, call).await?;
    }
    let leaving = async {
        let (element, _) = last?;
        parts
            .tabs
            .unless_leaving(parts.client.ask_about(&element, request::Leave { always: fill.submits() }))
            .await
            .ok()
    };
    let reading = parts.settler.settle_and_read(since, call, &mut all);
    // A wait that is under way when the field is left would miss what that starts.
    let (departure, faults) = match parts.client.quirks().calls_in_order {
        true => tokio::join!(biased; leaving, reading),
        false => (leaving.await, reading.await),
    };
    Ok((departure.unwrap_or(Departure::Elsewhere), faults?))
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
