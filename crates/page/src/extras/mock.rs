//! `browser_mock`: blocks requests, or answers them in their server's place.

use serde_json::json;
use webhelm_engine::monitor::{self, Canned};

use crate::{
    Call, Error, Result,
    operation::{Mock, MockAction},
    parts::Parts,
    text,
};

const MOST_MOCKS: usize = 100;

impl Mock {
    fn answer(&self) -> Result<Canned> {
        // Clients that fill in every argument send 0 for "none".
        let status = match self.status.unwrap_or_default() {
            0 => 200,
            status @ (200..300 | 400..600) => status as u16,
            _ => return Err(Error::Usage("status must be from 200 to 299, or from 400 to 599.".into())),
        };
        let body = self.body.clone().unwrap_or_default();
        let guess = match body.trim_start().chars().next() {
            Some('{' | '[') => "application/json",
            Some('<') => "text/html",
            _ => "text/plain",
        };
        let mut content_type = self.content_type.clone().unwrap_or(guess.into());
        if !content_type.contains('/') || !content_type.chars().all(|one| one.is_ascii_graphic() || one == ' ') {
            return Err(Error::Usage("content_type must be a media type, such as application/json.".into()));
        }
        if !content_type.contains("charset") {
            content_type.push_str("; charset=utf-8");
        }
        Ok(Canned { status, content_type, body })
    }
}

pub(crate) async fn mock(parts: &Parts, asked: &Mock, call: &Call) -> Result<()> {
    let mut mocks = parts.engine.monitor().read(|state| state.mocks.clone());
    let before = mocks.len();
    match (asked.action, &asked.url) {
        (MockAction::List, _) => {}
        (MockAction::Remove, url) => {
            mocks.retain(|mock| url.as_ref().is_some_and(|url| *url != mock.pattern));
            call.say(format!("Removed {}.", text::counted(before - mocks.len(), "mock")));
        }
        (_, None) => return Err(Error::Usage("Give url: a part of the address, in which * is anything.".into())),
        (action, Some(url)) => {
            let answer = (action == MockAction::Answer).then(|| asked.answer()).transpose()?;
            if answer.is_some() {
                parts.policy.authorize_answering()?;
            }
            mocks.retain(|mock| mock.pattern != *url);
            if mocks.len() == MOST_MOCKS {
                return Err(Error::Usage(format!("There can be {MOST_MOCKS} mocks at once. Remove some.")));
            }
            mocks.push(monitor::Mock { pattern: url.clone(), answer, hits: 0 });
        }
    }
    if asked.action != MockAction::List {
        parts.engine.intercept(!mocks.is_empty()).await?;
        parts.policy.audit("mocks", &call.consent, json!({ "count": mocks.len() }))?;
        parts.engine.monitor().update(|state| state.mocks.clone_from(&mocks));
    }
    call.say(if mocks.is_empty() { "No request is mocked." } else { "For requests from now on, the first that fits:" });
    for monitor::Mock { pattern, answer, hits } in mocks.iter().rev() {
        let fate = answer.as_ref().map_or("is blocked".to_owned(), |Canned { status, content_type, body }| {
            format!("gets {status}, {} of {}", text::counted(body.len(), "byte"), text::cut(content_type, 40))
        });
        call.say(format!(
            "  {} {fate} ({} so far)",
            text::quote(&text::cut(pattern, 80)),
            text::counted(*hits, "time")
        ));
    }
    Ok(())
}
