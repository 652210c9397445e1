//! Makes a line of text of a console call.

use std::time::Instant;

use serde_json::Value;

use crate::{
    monitor::ConsoleLine,
    wire::{clipped, text},
};

const LINE_LENGTH: usize = 2000;
const FRAMES: usize = 10;

/// `place` has the script's `url`, and a `lineNumber` from 0.
pub(crate) fn line(level: &str, message: &str, place: &Value) -> ConsoleLine {
    let source = match (clipped(text(&place["url"]), 200), place["lineNumber"].as_u64()) {
        (url, Some(line)) if !url.is_empty() => format!("{url}:{}", line + 1),
        (url, _) => url,
    };
    ConsoleLine { level: level.to_owned(), text: fit(message), source, stack: Vec::new(), at: Instant::now() }
}

pub(crate) fn fit(message: &str) -> String {
    clipped(message, LINE_LENGTH)
}

/// Each of a list of frames, which are spelt as `line`'s places are.
pub(crate) fn frames(listed: &Value) -> impl Iterator<Item = String> {
    listed.as_array().into_iter().flatten().map(|frame| {
        let [line, column] = ["lineNumber", "columnNumber"].map(|field| frame[field].as_u64().unwrap_or_default() + 1);
        let place = format!("{}:{line}:{column}", text(&frame["url"]));
        Some(text(&frame["functionName"]))
            .filter(|name| !name.is_empty())
            .map_or(place.clone(), |name| format!("{name} ({place})"))
    })
}

impl ConsoleLine {
    /// A frame without an address is of our own scripts.
    pub(crate) fn with_stack(mut self, frames: impl Iterator<Item = String>) -> Self {
        if matches!(&*self.level, "exception" | "error" | "assert" | "trace") {
            self.stack =
                frames.filter(|frame| frame.contains("://")).take(FRAMES).map(|frame| clipped(&frame, 300)).collect();
        }
        self
    }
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
