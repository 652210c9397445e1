//! Submits filled fields, and sees that something came of it.

use std::time::Instant;

use webhelm_engine::{Button, Chord, Key, monitor::RequestKind};

use super::entered::{Entered, Standing};
use crate::{
    Call, Error, Result,
    element::Element,
    input::Presses,
    operation::Fill,
    outcome::Done,
    parts::Parts,
    protocol::{Activity, Submitter, request},
    resolve::{Aimed, Need},
    safeguards::Act,
    settle::{Unsettled, Watch},
    text,
};

/// Returns what kept the form back, if anything did.
pub(super) async fn submit(
    parts: &Parts,
    fill: &Fill,
    fields: &[Entered],
    watch: &mut Watch,
    call: &Call,
) -> Result<Option<Error>> {
    let Parts { client, tabs, resolver, .. } = parts;
    let refusal = |why: &str, buttons| Ok(Some(Error::NotSubmitted { why: why.to_owned(), buttons }));
    let is_unread = |field: &Entered| matches!(field.standing, Standing::Unread | Standing::Gone);
    let Some(last) = fields.last().map(|last| &last.element).filter(|_| !fields.iter().any(is_unread)) else {
        return refusal("the page opened a dialog or moved on first, so they could not be checked", Vec::new());
    };
    if last.facts.is("terminal") && fill.submit_with.is_none() {
        return press(parts, None, last, watch, call).await.map(|_| None);
    }
    if let Some(why) = fields.iter().find_map(unsendable) {
        return refusal(&why, Vec::new());
    }
    let (last, Submitter { button, point, by_enter, sent_itself, buttons, activity }) =
        submitter(parts, fields, last).await?;
    if sent_itself && fill.submit_with.is_none() {
        call.say("The page submitted the form by itself, so no button was pressed.");
        return Ok(None);
    }
    let document = &last.node.document;
    let buttons: Vec<_> = buttons.into_iter().map(|facts| client.issue(document, facts).to_string()).collect();
    let aimed = match (&fill.submit_with, button) {
        (Some(target), _) => Some(resolver.resolve(target, fill.frame.as_deref(), Need::Click, call).await),
        (None, Some(button)) => Some(match (client.issue(document, button), point) {
            (element, Some(point)) if document.frame.id.is_top() => Ok(Aimed { element, point }),
            (element, _) => resolver.await_ready(&element, Need::Click, call).await,
        }),
        (None, None) if by_enter => None,
        (None, None) if buttons.is_empty() => {
            return refusal("they have no button, and Enter would not send them", buttons);
        }
        (None, None) => return refusal("no button is beyond doubt theirs, and Enter was not tried", buttons),
    };
    let aimed = match aimed.transpose() {
        Ok(aimed) => aimed,
        Err(error) => return Ok(Some(Error::ButtonUnusable(error.into()))),
    };
    let since = Instant::now();
    call.outcome().sent = None;
    let settled = match press(parts, aimed.as_ref(), last, watch, call).await? {
        Some(settled) => settled,
        None => parts.settler.settle(watch.since, call).await?,
    };
    let idle = watch.settled.insert(settled).idle;
    if has_left_or_sent(parts, since, call) {
        return Ok(None);
    }
    let now = match tabs.unless_leaving(client.ask(last.node.frame(), "the page", request::Activity {})).await {
        Ok((shown, now)) if shown.token == document.token => now,
        Err(error) if !error.is_reaction() => return Err(error),
        _ => return Ok(None),
    };
    let Activity { digest, submits, messages, refused } = now;
    match refused.filter(|_| submits == activity.submits) {
        Some(refused) => {
            let field = client.issue(document, refused.field);
            refusal(&format!("the browser finds {field} invalid: {}", text::excerpt(&refused.message)), Vec::new())
        }
        // A clock changes the page too, but is no answer.
        None if (submits, messages) != (activity.submits, activity.messages)
            || (digest != activity.digest && !idle) =>
        {
            Ok(None)
        }
        None if aimed.is_some() => {
            refusal("nothing followed the click: no request, no new page and no answer", Vec::new())
        }
        None => refusal("nothing followed Enter: no request, no new page and no answer", buttons),
    }
}

/// Why the form would be sent without the value that this field was given, if it would.
fn unsendable(field: &Entered) -> Option<String> {
    let element = &field.element;
    if field.standing == Standing::Reset && !field.before.is_empty() {
        Some(format!("{element} went back to {}", text::excerpt(&field.before)))
    } else {
        element.facts.is("disabled").then(|| format!("{element} is now disabled, so its value would be left out"))
    }
}

/// What could send the fields, and the last of them there. An editor in a frame is sent from the page around it.
async fn submitter<'a>(parts: &Parts, fields: &'a [Entered], last: &'a Element) -> Result<(&'a Element, Submitter)> {
    let elements = || fields.iter().map(|field| &field.element);
    let ask = async |last: &Element| {
        let others = elements().filter(|other| other.node.document.token == last.node.document.token);
        parts.client.ask_about(last, request::Submitter { others: others.map(|other| other.node.id).collect() }).await
    };
    let found = ask(last).await?;
    match elements().rfind(|other| other.node.document.token != last.node.document.token) {
        Some(outer) if found.buttons.is_empty() && !found.by_enter => Ok((outer, ask(outer).await?)),
        _ => Ok((last, found)),
    }
}

/// Clicks the button, or without one presses Enter in the last field. A click may wait for its effects too.
async fn press(
    parts: &Parts,
    button: Option<&Aimed>,
    last: &Element,
    watch: &Watch,
    call: &Call,
) -> Result<Option<Unsettled>> {
    let Parts { safeguards, settler, resolver, input, .. } = parts;
    let enter = Chord { modifiers: Vec::new(), key: Key::typing('\n') };
    let (element, act) = match button {
        Some(Aimed { element, .. }) => (element, Act::Click(element, Button::Left)),
        None => (last, Act::Key(Some(last), &enter)),
    };
    let permit = safeguards.authorize(element.node.frame(), act, call).await?;
    call.before_submit.as_ref().map_or(Ok(()), |gate| gate()).map_err(Error::Usage)?;
    let arming = settler.arm(element.node.frame(), call);
    if let Some(aimed) = button {
        let (_, guard) = tokio::try_join!(arming, input.guard(element))?;
        return input.press_under(guard, &permit, aimed, &Presses::CLICK, Some(watch), call).await;
    }
    arming.await?;
    resolver.focus(last, None).await?;
    call.did(Done::Pressed { key: Some("Enter".into()), on: None, sent: 1, total: 1 });
    input.send(&permit, &enter.events(), call).await.map(|_| None)
}

/// Whether the tab has gone, asked for a page, opened a window or sent something since then.
fn has_left_or_sent(parts: &Parts, since: Instant, call: &Call) -> bool {
    let windows =
        parts.engine.monitor().read(|state| state.tabs.iter().filter(|tab| parts.tabs.is_listed(tab)).count());
    let asked = parts.tabs.read(|tab| {
        let mut requests = tab.requests.iter().map(|(_, request)| request).filter(|request| request.started >= since);
        tab.committed >= Some(since) || requests.any(|request| request.kind == RequestKind::Document)
    });
    asked != Some(false) || windows > parts.tabs.known().len() || call.outcome().sent.is_some()
}
