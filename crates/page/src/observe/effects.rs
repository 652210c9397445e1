//! Gathers an operation's effects from what the browser has seen.

use std::time::Instant;

use webhelm_engine::monitor::{Failure, RequestKind};

use crate::{Call, Event, origins::origin_of, parts::Parts};

/// How many of a tab's last requests are looked at.
const RECENT: usize = 300;

/// `since` is when the operation began.
pub(crate) fn effects(parts: &Parts, since: Instant, call: &Call) {
    let (outcome, quirks) = (&mut *call.outcome(), parts.client.quirks());
    let effects = &mut outcome.effects;
    parts.engine.monitor().read(|state| {
        for tab in state.tabs.iter().filter(|tab| parts.tabs.is_listed(tab) && !parts.policy.hides(&tab.url)) {
            let requests = tab.requests.iter().rev().map(|(_, request)| request);
            for request in requests.take(RECENT).filter(|one| one.ended.unwrap_or(one.started) >= since) {
                let (is_page, status) = (request.kind == RequestKind::Document, request.status);
                let writes = !matches!(&*request.method, "GET" | "HEAD" | "OPTIONS")
                    && (is_page || request.kind == RequestKind::Data);
                // A tracker that cannot be reached says nothing of the job.
                let is_own = is_page || (writes && origin_of(&request.url) == origin_of(&tab.url));
                effects.fetched |= (is_page || request.kind == RequestKind::Data) && request.started >= since;
                effects.wrote |= writes && request.started >= since;
                effects.sent_form |= writes && is_page && request.started >= since;
                effects.rejected |= writes && is_own && matches!(status, Some(400..500));
                effects.fault |= ((writes || is_page) && status >= Some(500))
                    || (is_own && matches!(request.failure, Some(Failure::Network(_))));
            }
            let dialog = tab.dialog.as_ref().map(|dialog| (dialog.kind.clone(), parts.passwords.mask(&dialog.message)));
            effects.dialog = effects.dialog.take().or(dialog);
        }
    });
    // Where no request is seen, the hooks have a word for one.
    effects.wrote |= quirks.errors_only && outcome.sent.is_some();
    effects.blind = quirks.few_requests;
    for event in &outcome.events {
        match event {
            Event::Invalid { field, message } => effects.messages.push(format!("{field} is invalid: {message}")),
            Event::CurrentTabClosed { .. } => effects.blind = true,
            Event::StillBusy(_) | Event::StillFetching(_) => effects.busy = true,
            _ => {}
        }
    }
    effects.busy |= parts.tabs.fetching().is_some();
}
