//! Waits for text, an element, an address or a value, or for the page to settle.

use std::time::Instant;

use serde_json::json;

use crate::{
    Call, Error, Result,
    call::Patience,
    conditions::{Condition, await_conditions},
    operation::Wait,
    parts::Parts,
    settle::Watch,
    snapshot::Report,
    text,
};

pub(crate) async fn wait(parts: &Parts, wait: &Wait, call: &Call) -> Result<()> {
    let conditions = [
        wait.url.as_deref().map(Condition::Url),
        wait.text.as_deref().map(if wait.cased { Condition::CasedText } else { Condition::Text }),
        wait.target.as_ref().map(if wait.hidden_too { Condition::Present } else { Condition::Visible }),
    ];
    let conditions: Vec<_> = conditions.into_iter().flatten().collect();
    if conditions.is_empty() && wait.gone {
        return Err(Error::Usage("gone needs the text, target or url that is to go.".into()));
    }
    let started = Instant::now();
    let outcome = match conditions.is_empty() {
        true => await_quiet(parts, call).await,
        false => {
            await_conditions(
                parts,
                &conditions,
                wait.gone,
                wait.frame.as_deref(),
                Patience::until(call.deadline()),
                call,
            )
            .await
        }
    };
    let waited = text::seconds(started.elapsed());
    let unmet = match outcome {
        Err(error) if error.is_dialog() => {
            call.say(format!("Stopped waiting after {waited}, because a dialog is open."));
            return Ok(());
        }
        unmet => unmet?,
    };
    call.record(json!({ "met": unmet.is_none() }));
    if unmet.is_none() {
        let subjects: Vec<_> = conditions.iter().map(Condition::subject).collect();
        call.say(match (subjects.is_empty(), wait.gone) {
            (true, _) => format!("Settled after {waited}."),
            (false, false) => format!("Found {} after {waited}.", subjects.join(" and ")),
            (false, true) => format!("Gone after {waited}: {}.", subjects.join(" and ")),
        });
        // What was waited for may be the first sign of a page that is still loading.
        let loading = parts.tabs.read(|tab| tab.loads.values().any(|load| load.since >= started)) == Some(true);
        if loading && !subjects.is_empty() {
            parts.settler.settle(started, call).await?;
        }
    }
    parts.tabs.sync(true, call).await?;
    parts.snapshots.report(&Report { reserve: 600, ..Report::default() }, call).await?;
    unmet.map_or(Ok(()), |unmet| Err(Error::WaitedInVain { waited, unmet }))
}

/// Settles everything that is under way, whatever started it. Returns what did not end in time.
async fn await_quiet(parts: &Parts, call: &Call) -> Result<Option<String>> {
    let since = Watch::from_long_ago().since;
    let mut patience = Patience::until(call.deadline());
    loop {
        let unsettled = parts.settler.settle_with(true, since, call).await?;
        parts.tabs.require_no_dialog()?;
        let pending: Vec<_> = unsettled.busy.into_iter().chain(unsettled.later).collect();
        if pending.is_empty() {
            return Ok(None);
        }
        let pending = text::list(&pending, 4, "; ");
        call.waiting_for(pending.clone());
        if !patience.again().await {
            return Ok(Some(format!("the page still waits for {pending}")));
        }
    }
}
