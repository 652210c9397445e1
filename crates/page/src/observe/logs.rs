//! The current tab's console and network logs.

use serde_json::{Value, json};
use webhelm_engine::monitor::{Cost, Failure, Message, Request, RequestKind, Socket, Tab};

use crate::{
    Call, Error, Event, Result,
    operation::{LogKind, Logs},
    parts::Parts,
    text,
};

const LISTED_HEADERS: usize = 30;

/// One entry, as a line and as structured content.
type Entry = (String, Value);

pub(crate) async fn logs(parts: &Parts, logs: &Logs, call: &Call) -> Result<()> {
    parts.events.tell(call);
    if parts.client.quirks().errors_only {
        let limit = "IE mode shows no console and no requests: only uncaught errors, and pages that failed to load.";
        call.event(Event::Remark(limit.into()));
    }
    let kind = match (logs.id, logs.kind) {
        (Some(_), Some(LogKind::Console)) => {
            return Err(Error::Usage("id names a request: leave kind out.".into()));
        }
        (Some(id), _) => return show_request(parts, id, call).await,
        (None, kind) => kind.unwrap_or(LogKind::Console),
    };
    let log = parts.tabs.read(|tab| entries(parts, tab, kind));
    let (mut entries, dropped) = log.ok_or(webhelm_engine::Error::TabGone)?;
    let filter = logs.filter.as_deref().unwrap_or_default().to_lowercase();
    let all = entries.len();
    entries.retain(|(line, _)| line.to_lowercase().contains(&filter));

    let earlier = entries.len() - fitting(&entries, call.data_room());
    match (entries.is_empty(), earlier, dropped) {
        (true, ..) if all > 0 => call.say(format!("None of {} has that text.", text::counted(all, "line"))),
        (true, ..) => call.say("The log is empty."),
        (false, 0, 0) => {}
        (false, 0, _) => call.say(format!("… {} no longer kept.", text::counted(dropped, "earlier line"))),
        (false, ..) => call.say(format!("… {}: narrow them with filter.", text::counted(earlier, "earlier line"))),
    }
    let (mut lines, entries): (Vec<_>, Vec<_>) = entries.into_iter().skip(earlier).unzip();
    if let former @ 1.. = entries.iter().take_while(|entry| entry["earlier_page"] == true).count() {
        lines.insert(former, "The lines above are from earlier pages.".into());
    }
    lines.into_iter().for_each(|line| call.restate(line));
    call.structure(json!({ "entries": entries, "left_out": earlier + dropped }));
    Ok(())
}

/// A log's entries, and how many older ones it has dropped.
fn entries(parts: &Parts, tab: &Tab, kind: LogKind) -> (Vec<Entry>, usize) {
    let is_current = |request: &&Request| {
        request.kind == RequestKind::Document && request.frame.is_top() && Some(request.started) <= tab.committed
    };
    let page_began =
        tab.requests.iter().rev().map(|(_, request)| request).find(is_current).map(|request| request.started);
    let dated = |at, (line, mut entry): Entry| {
        if Some(at) < page_began {
            entry["earlier_page"] = true.into();
        }
        (line, entry)
    };
    if kind == LogKind::Network {
        let entries = tab
            .requests
            .iter()
            .filter(|(_, request)| parts.may_log(request.started))
            .map(|(id, request)| dated(request.started, request_entry(parts, id, request)));
        return (entries.collect(), tab.requests.dropped() as usize);
    }
    let entries = tab.console.iter().filter(|(_, line)| parts.may_log(line.at)).map(|(_, line)| {
        let (message, source) = (parts.passwords.mask(&line.text), parts.passwords.shown_url(&line.source));
        let mut shown =
            format!("{} {} {source}", text::inline(&line.level), text::quote(&message)).trim_end().to_owned();
        let mut entry = json!({ "level": line.level, "text": message, "source": source });
        // A lone frame adds little to the source.
        if line.stack.len() > 1 {
            let stack = line.stack.iter().map(|frame| text::inline(&parts.passwords.mask_url(frame)));
            entry["stack"] = stack.inspect(|frame| shown += &format!("\n  at {frame}")).collect();
        }
        dated(line.at, (shown, entry))
    });
    (entries.collect(), tab.console.dropped() as usize)
}

fn request_entry(parts: &Parts, id: u64, request: &Request) -> Entry {
    let outcome = match (&request.failure, request.status) {
        (Some(Failure::Network(reason)), _) => format!("failed: {}", text::inline(reason)),
        (Some(Failure::Blocked), _) => "blocked".to_owned(),
        (_, Some(status)) => status.to_string(),
        (Some(Failure::Cancelled), None) => "cancelled".to_owned(),
        (None, None) => "pending".to_owned(),
    };
    let (method, url) = (text::brief(&request.method, 20), parts.passwords.shown_url(&request.url));
    let mut entry = json!({ "id": id, "method": method, "url": url, "status": request.status });
    if request.status.is_none_or(|status| status.to_string() != outcome) {
        entry["outcome"] = outcome.clone().into();
    }
    let mut line = format!("#{id} {method} {url} {outcome}");
    let mut add = |name: &str, value: Value, words: String| {
        entry[name] = value;
        line += &format!(", {words}");
    };
    let Cost { took, bytes, cached, .. } = request.cost;
    took.inspect(|took| add("ms", json!(took.as_millis()), text::milliseconds(*took)));
    match bytes {
        _ if cached => add("cached", true.into(), "cached".into()),
        Some(bytes) => add("bytes", bytes.into(), text::size(bytes)),
        None => {}
    }
    if let Some(socket) = &request.socket {
        add("message_count", socket.count.into(), text::counted(socket.count, "message"));
        let is_open = !socket.closed && request.failure.is_none();
        add("open", is_open.into(), if is_open { "open" } else { "closed" }.into());
    }
    (line, entry)
}

/// The last that fit, in their order.
fn show_messages(parts: &Parts, socket: &Socket, call: &Call) -> Value {
    let show = |message: &Message| {
        let way = if message.is_sent { "sent" } else { "received" };
        let words = message.text.as_ref().map(|words| parts.passwords.mask(words));
        let shown = words
            .as_deref()
            .map_or_else(|| format!("{} of binary data", text::size(message.bytes as u64)), text::quote);
        (format!("{way} {shown}"), json!({ "way": way, "text": words, "bytes": message.bytes }))
    };
    let mut all: Vec<_> = socket.messages.iter().filter(|message| parts.may_log(message.at)).map(show).collect();
    all.drain(..all.len() - fitting(&all, call.data_room() / 2));
    if all.len() < socket.count {
        call.say(format!("… {} left out.", text::counted(socket.count - all.len(), "message")));
    }
    let (lines, entries): (Vec<_>, Vec<_>) = all.into_iter().unzip();
    lines.into_iter().for_each(|line| call.restate(line));
    entries.into()
}

/// How many of the last entries fit in this many characters.
fn fitting(entries: &[Entry], mut left: usize) -> usize {
    let fits = entries.iter().rev().take_while(|(_, entry)| {
        left = left.saturating_sub(entry.to_string().chars().count() + 1);
        left > 0
    });
    fits.count()
}

async fn show_request(parts: &Parts, id: u64, call: &Call) -> Result<()> {
    let logged = || {
        parts.tabs.read(|tab| tab.requests.get(id).cloned()).flatten().filter(|request| parts.may_log(request.started))
    };
    logged().ok_or(Error::NoRequest(id))?;
    parts.tabs.await_answer(call).await?;
    let bodies = parts.engine.bodies(&parts.tabs.current(), id).await?;
    let request = logged().ok_or(Error::NoRequest(id))?;
    let (line, mut entry) = request_entry(parts, id, &request);
    call.restate(line);
    let sides = [
        ("request", &request.request_headers, bodies.request, 3),
        ("response", &request.response_headers, bodies.response, 1),
    ];
    for (side, headers, body, share) in sides {
        let mut listed = serde_json::Map::new();
        call.restate(format!("{side} headers:"));
        for (name, value) in headers.iter().take(LISTED_HEADERS) {
            let (name, value) = (text::cut(name, 40), text::cut(&parts.passwords.mask_header(name, value), 150));
            call.restate(text::inline(&format!("  {name}: {value}")));
            listed.insert(name, value.into());
        }
        entry[format!("{side}_headers")] = listed.into();
        let Some(body) = body.filter(|body| !body.is_empty()) else { continue };
        // Masking sees a little more than is shown, so that the cut cannot halve a password.
        let room = call.data_room().saturating_sub(600) / share;
        let masked = parts.passwords.mask(text::fitting(&body, room + 1000));
        let shown = text::fitting(&masked, room);
        let cut = shown.len() < masked.len();
        let more =
            if cut { format!(" … of {}", text::counted(body.chars().count(), "character")) } else { String::new() };
        call.restate(format!("{side} body: {}{more}", text::quote(shown)));
        entry[format!("{side}_body")] = shown.into();
        entry[format!("{side}_body_truncated")] = cut.into();
    }
    match &request.socket {
        Some(socket) => entry["messages"] = show_messages(parts, socket, call),
        None if request.status == Some(101) => {
            call.say("This browser does not show a WebSocket's messages. Chromium does.")
        }
        None => {}
    }
    call.structure(entry);
    Ok(())
}
