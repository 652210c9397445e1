//! Puts text into a field, in place of what it holds.

use webhelm_engine::{FrameId, Input, Key};

use super::entered::Entered;
use crate::{
    Call, Error, Result,
    element::Element,
    input::Presses,
    parts::Parts,
    policy::Permit,
    protocol::{Caret, request},
    resolve::{Aimed, Need},
};

pub(super) async fn insert(
    parts: &Parts,
    permit: &Permit<FrameId>,
    element: &Element,
    value: &str,
    call: &Call,
) -> Result<()> {
    let focus = || parts.client.ask_about(element, request::Focus { select: Some(Caret::All) });
    match focus().await {
        // WebKit lets no script take the focus into a frame of another origin before a click there.
        Err(Error::Unfocused { .. }) if !element.node.frame().id.is_top() => {
            let aimed = Aimed { element: element.clone(), point: parts.resolver.aim(element, Need::Click).await? };
            parts.input.press_on(permit, &aimed, &Presses::UNTOLD, call).await?;
            focus().await?
        }
        focused => focused?,
    };
    // Key events go around the text, for pages that search on `keyup`.
    let [down, up] = Key::unidentified().stroke();
    let events = match value {
        "" => "Delete".parse::<Key>()?.stroke().to_vec(),
        _ => vec![down, Input::Insert(value.to_owned()), up],
    };
    if parts.input.send(permit, &events, call).await? && parts.client.quirks().no_change_after_insert {
        let _ = parts.client.ask_about(element, request::Commit {}).await;
    }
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
