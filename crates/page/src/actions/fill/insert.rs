//! Puts text into a field, in place of what it holds.

use webhelm_engine::{Chord, FrameId, Input, Key};

use super::entered::{Entered, Standing, read_back};
use crate::{
    Call, Error, Result,
    element::Element,
    input::Presses,
    parts::Parts,
    policy::{Expanded, Permit},
    protocol::{Caret, Way, request},
    resolve::{Aimed, Need},
    safeguards::Act,
};

pub(super) async fn insert(
    parts: &Parts,
    permit: &Permit<FrameId>,
    element: &Element,
    value: &str,
    call: &Call,
) -> Result<()> {
    let uncommitted = put_in(parts, permit, element, value, call).await?;
    commit(parts, element, uncommitted).await;
    Ok(())
}

/// Makes up for a browser that fires no `change` for inserted text.
pub(super) async fn commit(parts: &Parts, element: &Element, uncommitted: bool) {
    if uncommitted && parts.client.quirks().no_change_after_insert {
        let _ = parts.client.ask_about(element, request::Commit {}).await;
    }
}

/// True if the text has gone in as keys would put it, and the page has not cut that short.
pub(super) async fn put_in(
    parts: &Parts,
    permit: &Permit<FrameId>,
    element: &Element,
    value: &str,
    call: &Call,
) -> Result<bool> {
    let is_plain = !value.is_empty() && !element.facts.editor && !element.facts.is("terminal");
    if parts.client.quirks().fills_by_script && is_plain {
        parts.tabs.require_no_dialog()?;
        return match call.deliver(parts.client.ask_about(element, request::Replace { text: value.to_owned() })).await {
            Err(error) if error.is_dialog() => Ok(false),
            replaced => replaced,
        };
    }
    let focus = || parts.resolver.focus(element, Some(Caret::All));
    match focus().await {
        // WebKit lets no script take the focus into a frame of another origin before a click there.
        Err(Error::Unfocused { .. }) if !element.node.frame().id.is_top() => {
            let aimed = Aimed { element: element.clone(), point: parts.resolver.aim(element, Need::Click).await? };
            parts.input.press_on(permit, &aimed, &Presses::UNTOLD, call).await?;
            focus().await?
        }
        focused => focused?,
    };
    if element.facts.is("terminal") {
        let line =
            |line: &str| [Input::Insert(line.to_owned())].into_iter().filter(|_| !line.is_empty()).collect::<Vec<_>>();
        let events = value.split('\n').map(line).collect::<Vec<_>>().join(&Key::typing('\n').stroke()[..]);
        return parts.input.send(permit, &events, call).await.map(|_| false);
    } else if element.facts.editor {
        // Keys would be indented, and brackets closed.
        let written = call.deliver(parts.client.ask_about(element, request::Write { text: value.to_owned() })).await?;
        return if written { Ok(false) } else { Err(Error::ReadOnly(element.to_string())) };
    }
    // Key events go around the text, for pages that search on `keyup`.
    let [down, up] = Key::unidentified().stroke();
    let events = match value {
        "" => "Delete".parse::<Key>()?.stroke().to_vec(),
        _ => vec![down, Input::Insert(value.to_owned()), up],
    };
    parts.input.send(permit, &events, call).await
}

/// Inserts text of our own, such as a search or an earlier value. The policy judges it as any entry.
pub(super) async fn insert_plain(parts: &Parts, field: &Element, text: &str, call: &Call) -> Result<()> {
    let plain = Expanded { value: text.to_owned(), stand_in: None, whole: false, code: None };
    let permit = parts.safeguards.authorize(field.node.frame(), Act::Enter(Some(field), &plain), call).await?;
    insert(parts, &permit, field, text, call).await
}

/// Presses Enter for the field's own sake, and waits. Its form is kept from being sent.
pub(super) async fn confirm(parts: &Parts, field: &Element, call: &Call) -> Result<()> {
    let (enter, frame) = ("Enter".parse::<Chord>()?, field.node.frame());
    let permit = parts.safeguards.authorize(frame, Act::Key(Some(field), &enter), call).await?;
    if parts.client.ask_about(field, request::HoldForm { held: true }).await? {
        let since = parts.settler.arm(frame, call).await?;
        parts.input.send(&permit, &enter.events(), call).await?;
        parts.settler.settle(since, call).await?;
    }
    let _ = parts.client.ask(frame, "the page", request::HoldForm { held: false }).await;
    Ok(())
}

/// Does nothing unless the field shows a mask's blanks, with less of the text than it was given.
pub(super) async fn retype(parts: &Parts, permit: &Permit<FrameId>, entered: &Entered, call: &Call) -> Result<()> {
    let masked = entered.element.facts.value.as_ref().is_some_and(|shown| shown.contains("__"));
    if !masked || entered.value.len() > 60 || entered.value.contains(char::is_control) {
        return Ok(());
    }
    insert(parts, permit, &entered.element, "", call).await?;
    parts.input.send(permit, &"Home".parse::<Key>()?.stroke(), call).await?;
    for key in entered.value.chars().map(Key::typing) {
        parts.input.send(permit, &key.stroke(), call).await?;
    }
    Ok(())
}

/// Text that the page has made into something else must not stay, where a later click would send it.
pub(super) async fn put_back(parts: &Parts, entered: &Entered, fault: Error, call: &Call) -> Error {
    let Error::NotKept { target, holds, .. } = fault else { return fault };
    let put_back = entered.way == Way::Keys && entered.standing == Standing::Differs && {
        let inserted = insert_plain(parts, &entered.element, &entered.before, call).await;
        let _ = parts.client.ask_about(&entered.element, request::Leave { always: true }).await;
        let mut earlier = Entered::new(entered.element.clone(), Way::Keys, entered.before.clone(), "");
        inserted.is_ok() && read_back(parts, &mut earlier).await.is_ok() && earlier.standing == Standing::Holds
    };
    Error::NotKept { target, holds, put_back }
}
