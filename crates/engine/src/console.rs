//! Makes a line of text of a console call.

use std::time::Instant;

use serde_json::Value;

use crate::{
    monitor::ConsoleLine,
    wire::{clipped, text},
};

const LINE_LENGTH: usize = 2000;

/// `place` has the script's `url`, and a `lineNumber` from 0.
pub(crate) fn line(level: &str, message: &str, place: &Value) -> ConsoleLine {
    let source = match (clipped(text(&place["url"]), 200), place["lineNumber"].as_u64()) {
        (url, Some(line)) if !url.is_empty() => format!("{url}:{}", line + 1),
        (url, _) => url,
    };
    ConsoleLine { level: level.to_owned(), text: clipped(message, LINE_LENGTH), source, at: Instant::now() }
}

/// Joins a call's arguments, filling in the format that the first may hold.
pub(crate) fn format(mut rest: impl Iterator<Item = String>) -> String {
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
