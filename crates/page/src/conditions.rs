//! Waits for text, an element, an address or a value.

use webhelm_engine::monitor::url_matches;

use crate::{
    Call, Error, Result, Target,
    call::Patience,
    element::Element,
    parts::Parts,
    policy::MASK,
    protocol::request,
    protocol::{Query, Start},
    target::Locator,
    text,
};

pub(crate) enum Condition<'a> {
    /// Visible text, in any case.
    Text(&'a str),
    CasedText(&'a str),
    /// Whole words, which the action has brought.
    NewText(&'a str, Start),
    Visible(&'a Target),
    /// Visible or not.
    Present(&'a Target),
    /// A part of the address, in which `*` stands for anything.
    Url(&'a str),
    Value(&'a Element, &'a str),
}

impl Condition<'_> {
    pub fn subject(&self) -> String {
        match self {
            Self::Text(words) | Self::CasedText(words) | Self::NewText(words, _) => {
                format!("the text {}", text::excerpt(words))
            }
            Self::Visible(target) | Self::Present(target) => text::brief(&target.to_string(), 200),
            Self::Url(part) => format!("an address with {}", text::excerpt(part)),
            Self::Value(_, value) => format!("the value {}", text::excerpt(value)),
        }
    }
}

/// Waits until all conditions hold, or with `gone` until none does. Returns what is amiss if time runs out.
pub(crate) async fn await_conditions(
    parts: &Parts,
    conditions: &[Condition<'_>],
    gone: bool,
    frame: Option<&str>,
    mut patience: Patience,
    call: &Call,
) -> Result<Option<String>> {
    loop {
        let mut unmet = None;
        for condition in conditions {
            call.waiting_for(format!("{}{}", condition.subject(), if gone { " to go" } else { "" }));
            unmet = match parts.tabs.unless_leaving(amiss(parts, condition, frame, call)).await {
                Ok(None) if gone => Some(format!("{} is still there", condition.subject())),
                Ok(Some(_)) if gone => None,
                Ok(amiss) => amiss,
                // Between two documents nothing can be said to be there, or gone.
                Err(Error::Engine(webhelm_engine::Error::DocumentGone)) => Some("the page is still loading".into()),
                Err(error @ Error::NoFrame { .. }) => Some(format!("the frame is missing ({error})")),
                Err(error) => return Err(error),
            };
            if unmet.is_some() {
                break;
            }
        }
        if unmet.is_none() || !patience.again().await {
            call.waiting_for(None);
            return Ok(unmet);
        }
    }
}

/// How things differ from the condition, or `None` if it holds.
async fn amiss(parts: &Parts, condition: &Condition<'_>, frame: Option<&str>, call: &Call) -> Result<Option<String>> {
    let matches = async |locator: &Locator| {
        parts.resolver.matches(locator, frame, call).await.inspect(|all| call.record(all.facts()))
    };
    let holds = match *condition {
        Condition::Text(words) => matches(&Locator::text(words, false)).await?.visible,
        Condition::CasedText(words) => matches(&Locator::text(words, true)).await?.visible,
        Condition::NewText(words, start) => return amiss_of_new_text(parts, words, start, call).await,
        Condition::Visible(Target::Locator(locator)) => matches(locator).await?.visible,
        Condition::Present(Target::Locator(locator)) => matches(locator).await?.count > 0,
        Condition::Visible(Target::Ref(reference)) | Condition::Present(Target::Ref(reference)) => {
            let element = parts.client.refs.lock().get(*reference);
            match async { parts.client.ask_about(&element?, request::Describe {}).await }.await {
                Err(error) if error.is_stale() || error.may_pass() => false,
                described => described?.visible,
            }
        }
        Condition::Url(pattern) => {
            // Nothing else here would notice a dialog, or a tab that has closed.
            parts.client.ask_hooks(&webhelm_engine::FrameId::top(&parts.tabs.current()), request::Alive {}).await?;
            let holds = address_has(&parts.tabs.raw_url(), pattern);
            let place = if url_matches(pattern, &parts.tabs.raw_url()) { " outside its query" } else { "" };
            return Ok((!holds)
                .then(|| format!("the address is {}, without {}{place}", parts.tabs.url(), text::excerpt(pattern))));
        }
        Condition::Value(element, wanted) => {
            let code = element.facts.code && !parts.policy.conceals();
            let shown = |value: &str| if code { MASK.to_owned() } else { text::excerpt(value) };
            return match parts.client.ask_about(element, request::Value { secret_too: code }).await {
                Err(error) if error.is_stale() => Ok(Some(format!("{element} is no longer there"))),
                read => Ok(Some(read?.value)
                    .filter(|holds| holds != wanted)
                    .map(|holds| format!("{element} holds {}, not {}", shown(&holds), shown(wanted)))),
            };
        }
    };
    Ok((!holds).then(|| format!("{} is not on the page", condition.subject())))
}

async fn amiss_of_new_text(parts: &Parts, words: &str, start: Start, call: &Call) -> Result<Option<String>> {
    let locator = Locator::text(words, false);
    let is_shown = async |new_since| {
        let query = Query { words: true, new_since, ..locator.query() };
        parts.resolver.search(&locator, query, None, call).await.map(|matches| matches.visible)
    };
    if is_shown(Some(start)).await? {
        return Ok(None);
    }
    // It may have come and gone.
    parts.settler.gather_news(call).await;
    if call.outcome().messages.iter().any(|message| text::has_words(&message.text, words)) {
        return Ok(None);
    }
    let why = if is_shown(None).await? { "was there before, and did not come anew" } else { "is not on the page" };
    Ok(Some(format!("the text {} {why}", text::excerpt(words))))
}

/// A query often names another address, as in `/login?next=/home`. So it counts only for a pattern that asks for one.
fn address_has(url: &str, pattern: &str) -> bool {
    let without_query = |part| str::split(part, '?').next().unwrap_or_default();
    let bare = url.split('#').map(without_query).collect::<Vec<_>>().join("#");
    url_matches(pattern, if pattern.contains(['?', '=']) { url } else { &bare })
}
