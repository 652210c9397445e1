//! The current tab's console and network logs.

use serde_json::{Value, json};
use webhelm_engine::monitor::{Failure, Request, Tab};

use super::{data_room, fitting};
use crate::{
    Browser, Call, Error, Result,
    operation::{LogKind, Logs},
    text,
};

const LISTED_HEADERS: usize = 30;

/// One entry, as a line and as structured content.
type Entry = (String, Value);

impl Browser {
    pub(crate) async fn logs(&mut self, logs: &Logs, call: &Call) -> Result<()> {
        self.tell_events(call);
        if self.description().quirks.errors_only {
            call.notice(
                "IE mode shows no console and no requests: only uncaught errors, and pages that failed to load.",
            );
        }
        let kind = match (logs.id, logs.kind) {
            (Some(_), Some(LogKind::Console)) => {
                return Err(Error::Usage("id names a request: leave kind out.".into()));
            }
            (Some(id), _) => return self.show_request(id, call).await,
            (None, kind) => kind.unwrap_or(LogKind::Console),
        };
        let log = self.engine.monitor().read(|state| state.tab(&self.current).map(|tab| self.entries(tab, kind)));
        let (mut entries, dropped) = log.ok_or(webhelm_engine::Error::TabGone)?;
        let filter = logs.filter.as_deref().unwrap_or_default().to_lowercase();
        let all = entries.len();
        entries.retain(|(line, _)| line.to_lowercase().contains(&filter));

        let mut left = data_room(call);
        let fits = entries.iter().rev().take_while(|(_, entry)| {
            left = left.saturating_sub(entry.to_string().chars().count() + 1);
            left > 0
        });
        let earlier = entries.len() - fits.count();
        match (entries.is_empty(), earlier, dropped) {
            (true, ..) if all > 0 => call.say(format!("None of {} has that text.", text::counted(all, "line"))),
            (true, ..) => call.say("The log is empty."),
            (false, 0, 0) => {}
            (false, 0, _) => call.say(format!("… {} no longer kept.", text::counted(dropped, "earlier line"))),
            (false, ..) => call.say(format!("… {}: narrow them with filter.", text::counted(earlier, "earlier line"))),
        }
        let (lines, entries): (Vec<_>, Vec<_>) = entries.into_iter().skip(earlier).unzip();
        lines.into_iter().for_each(|line| call.restate(line));
        call.structure(json!({ "entries": entries, "left_out": earlier + dropped }));
        Ok(())
    }

    /// A log's entries, and how many older ones it has dropped.
    fn entries(&self, tab: &Tab, kind: LogKind) -> (Vec<Entry>, usize) {
        if kind == LogKind::Network {
            let entries = tab.requests.iter().map(|(id, request)| self.request_entry(id, request));
            return (entries.collect(), tab.requests.dropped() as usize);
        }
        let entries = tab.console.iter().map(|(_, line)| {
            let (message, source) = (self.passwords.mask(&line.text), self.shown_url(&line.source));
            let shown = format!("{} {} {source}", text::inline(&line.level), text::quote(&message));
            (shown.trim_end().to_owned(), json!({ "level": line.level, "text": message, "source": source }))
        });
        (entries.collect(), tab.console.dropped() as usize)
    }

    fn request_entry(&self, id: u64, request: &Request) -> Entry {
        let outcome = match (&request.failure, request.status) {
            (Some(Failure::Network(reason)), _) => format!("failed: {}", text::inline(reason)),
            (Some(Failure::Blocked), _) => "blocked".to_owned(),
            (_, Some(status)) => status.to_string(),
            (Some(Failure::Cancelled), None) => "cancelled".to_owned(),
            (None, None) => "pending".to_owned(),
        };
        let (method, url) = (text::brief(&request.method, 20), self.shown_url(&request.url));
        let mut entry = json!({ "id": id, "method": method, "url": url, "status": request.status });
        if request.status.is_none_or(|status| status.to_string() != outcome) {
            entry["outcome"] = outcome.clone().into();
        }
        (format!("#{id} {method} {url} {outcome}"), entry)
    }

    async fn show_request(&self, id: u64, call: &Call) -> Result<()> {
        let logged = || self.engine.monitor().read(|state| state.tab(&self.current)?.requests.get(id).cloned());
        logged().ok_or(Error::NoRequest(id))?;
        self.await_answer(call).await?;
        let bodies = self.engine.bodies(&self.current, id).await?;
        let request = logged().ok_or(Error::NoRequest(id))?;
        let (line, mut entry) = self.request_entry(id, &request);
        call.restate(line);
        let sides = [
            ("request", &request.request_headers, bodies.request, 3),
            ("response", &request.response_headers, bodies.response, 1),
        ];
        for (side, headers, body, share) in sides {
            let mut listed = serde_json::Map::new();
            call.restate(format!("{side} headers:"));
            for (name, value) in headers.iter().take(LISTED_HEADERS) {
                let (name, value) = (text::cut(name, 40), text::cut(&self.passwords.mask_header(name, value), 150));
                call.restate(text::inline(&format!("  {name}: {value}")));
                listed.insert(name, value.into());
            }
            entry[format!("{side}_headers")] = listed.into();
            let Some(body) = body.filter(|body| !body.is_empty()) else { continue };
            // Masking sees a little more than is shown, so that the cut cannot halve a password.
            let room = data_room(call).saturating_sub(600) / share;
            let masked = self.passwords.mask(fitting(&body, room + 1000));
            let shown = fitting(&masked, room);
            let cut = shown.len() < masked.len();
            let more = if cut {
                format!(" … of {}", text::counted(body.chars().count(), "character"))
            } else {
                String::new()
            };
            call.restate(format!("{side} body: {}{more}", text::quote(shown)));
            entry[format!("{side}_body")] = shown.into();
            entry[format!("{side}_body_truncated")] = cut.into();
        }
        call.structure(entry);
        Ok(())
    }
}
