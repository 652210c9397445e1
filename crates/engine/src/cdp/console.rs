//! Turns console calls, uncaught exceptions and the browser's own complaints into lines of text.

use std::time::Instant;

use serde_json::Value;

use super::wire::{clipped, text};
use crate::monitor::ConsoleLine;

const LINE_LENGTH: usize = 2000;

pub(super) fn line(method: &str, params: &Value) -> Option<ConsoleLine> {
    let (level, message, place) = match method {
        "Runtime.consoleAPICalled" => {
            (text(&params["type"]), arguments(params["args"].as_array()?), &params["stackTrace"]["callFrames"][0])
        }
        "Runtime.exceptionThrown" => ("exception", exception(&params["exceptionDetails"]), &params["exceptionDetails"]),
        "Log.entryAdded" if params["entry"]["level"] != "verbose" => {
            (text(&params["entry"]["level"]), text(&params["entry"]["text"]).to_owned(), &params["entry"])
        }
        _ => return None,
    };
    let source = match (clipped(text(&place["url"]), 200), place["lineNumber"].as_u64()) {
        (url, Some(line)) if !url.is_empty() => format!("{url}:{}", line + 1),
        (url, _) => url,
    };
    Some(ConsoleLine { level: level.to_owned(), text: clipped(&message, LINE_LENGTH), source, at: Instant::now() })
}

/// An exception's message, without its stack.
pub(super) fn exception(details: &Value) -> String {
    let whole = details.get("exception").map_or_else(|| text(&details["text"]).to_owned(), show);
    whole.split("\n    at ").next().unwrap_or_default().to_owned()
}

/// Joins a call's arguments, filling in the format that the first may hold.
fn arguments(arguments: &[Value]) -> String {
    let mut rest = arguments.iter().map(show);
    let first = rest.next().unwrap_or_default();
    let mut pieces = first.split('%');
    let mut line = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.starts_with(['s', 'd', 'i', 'f', 'o', 'O', 'c']).then(|| rest.next()).flatten() {
            Some(_style) if piece.starts_with('c') => line.push_str(&piece[1..]),
            Some(value) => line.extend([&value, &piece[1..]]),
            None => line.extend(["%", piece]),
        }
    }
    rest.fold(line, |line, argument| format!("{line} {argument}"))
}

fn show(object: &Value) -> String {
    let array = object["subtype"] == "array";
    if let Some(properties) = object["preview"]["properties"].as_array()
        && (array || object["subtype"].is_null())
    {
        let item = |property: &Value| match (array, text(&property["value"])) {
            (true, value) => value.to_owned(),
            (false, value) => format!("{}: {value}", text(&property["name"])),
        };
        let more = (object["preview"]["overflow"] == true).then(|| "…".to_owned());
        let items = properties.iter().map(item).chain(more).collect::<Vec<_>>().join(", ");
        return if array { format!("[{items}]") } else { format!("{{{items}}}") };
    }
    match (object.get("value"), object["description"].as_str()) {
        (Some(Value::String(string)), _) => string.clone(),
        (_, Some(description)) => description.to_owned(),
        (Some(value), None) => value.to_string(),
        (None, None) => text(&object["type"]).to_owned(),
    }
}
