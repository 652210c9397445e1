//! A tab's console lines and requests, kept in rings.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use crate::{FrameId, wire::clipped};

/// How many console lines, and how many requests, each tab keeps.
pub const LOG_LENGTH: usize = 1000;

const URL_LENGTH: usize = 2000;
const HEADER_LENGTH: usize = 500;
const MESSAGE_LENGTH: usize = 1000;
const MESSAGES: usize = 100;

#[derive(Clone, Debug)]
pub struct ConsoleLine {
    /// `log`, `warning`, `error` and so on, or `exception` for an uncaught one.
    pub level: String,
    pub text: String,
    /// The script and line, where known.
    pub source: String,
    /// Of an error, innermost first.
    pub stack: Vec<String>,
    pub at: Instant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestKind {
    Document,
    /// Scripts and style sheets: what the page shows may wait for them.
    Code,
    /// `fetch` and `XMLHttpRequest`.
    Data,
    Other,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub frame: FrameId,
    pub kind: RequestKind,
    pub method: String,
    pub url: String,
    pub request_headers: Vec<(String, String)>,
    pub status: Option<u16>,
    pub response_headers: Vec<(String, String)>,
    /// Why it got no answer, or no whole one.
    pub failure: Option<Failure>,
    pub started: Instant,
    pub answered: Option<Instant>,
    /// For a WebSocket, that of its handshake.
    pub ended: Option<Instant>,
    pub cost: Cost,
    pub socket: Option<Box<Socket>>,
}

/// As far as the browser says. A busy page tells of events late, so their arrival is no measure.
#[derive(Clone, Debug, Default)]
pub struct Cost {
    /// Until the answer's headers.
    pub waited: Option<Duration>,
    pub took: Option<Duration>,
    /// As they came over the network.
    pub bytes: Option<u64>,
    pub cached: bool,
    /// Such as `h2`.
    pub protocol: String,
}

#[derive(Clone, Debug, Default)]
pub struct Socket {
    /// The last few.
    pub messages: VecDeque<Message>,
    pub count: usize,
    pub closed: bool,
}

#[derive(Clone, Debug)]
pub struct Message {
    pub is_sent: bool,
    /// Its start, unless it is binary.
    pub text: Option<String>,
    pub bytes: usize,
    pub at: Instant,
}

impl Socket {
    pub(crate) fn add(&mut self, is_sent: bool, text: Option<&str>, bytes: usize) {
        if self.messages.len() == MESSAGES {
            self.messages.pop_front();
        }
        let text = text.map(|text| clipped(text, MESSAGE_LENGTH));
        self.messages.push_back(Message { is_sent, text, bytes, at: Instant::now() });
        self.count += 1;
    }
}

/// Browsers give -1 for a time that they do not know.
pub(crate) fn span(milliseconds: Option<f64>) -> Option<Duration> {
    Duration::try_from_secs_f64(milliseconds? / 1000.0).ok()
}

impl Request {
    pub(crate) fn new<'a>(
        frame: FrameId,
        kind: RequestKind,
        method: &str,
        url: &str,
        headers: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Self {
        Self {
            frame,
            kind,
            method: method.to_owned(),
            url: clipped(url, URL_LENGTH),
            request_headers: kept_headers(headers),
            status: None,
            response_headers: Vec::new(),
            failure: None,
            started: Instant::now(),
            answered: None,
            ended: None,
            cost: Cost::default(),
            socket: None,
        }
    }

    pub(crate) fn answer<'a>(&mut self, status: Option<u64>, headers: impl Iterator<Item = (&'a str, &'a str)>) {
        self.status = status.and_then(|status| status.try_into().ok());
        self.response_headers = kept_headers(headers);
        self.answered = Some(Instant::now());
    }
}

pub(crate) fn kept_headers<'a>(headers: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<(String, String)> {
    headers.map(|(name, value)| (name.to_owned(), clipped(value, HEADER_LENGTH))).collect()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// Given up by the page or the browser: no fault.
    Cancelled,
    /// Stopped by the URL filter.
    Blocked,
    Network(String),
}

/// The newest [`LOG_LENGTH`] entries, numbered from 1. Numbers are never reused.
pub struct Log<T> {
    entries: VecDeque<T>,
    dropped: u64,
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self { entries: VecDeque::new(), dropped: 0 }
    }
}

impl<T> Log<T> {
    /// Adds an entry, and returns its number.
    pub fn push(&mut self, entry: T) -> u64 {
        if self.entries.len() == LOG_LENGTH {
            self.entries.pop_front();
            self.dropped += 1;
        }
        self.entries.push_back(entry);
        self.dropped + self.entries.len() as u64
    }

    pub fn get(&self, number: u64) -> Option<&T> {
        self.entries.get(self.index(number)?)
    }

    pub fn get_mut(&mut self, number: u64) -> Option<&mut T> {
        let index = self.index(number)?;
        self.entries.get_mut(index)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (u64, &T)> {
        self.entries.iter().enumerate().map(|(index, entry)| (self.dropped + 1 + index as u64, entry))
    }

    pub fn entries_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.iter_mut()
    }

    /// How many old entries made room for newer ones.
    pub fn dropped(&self) -> u64 {
        self.dropped
    }

    fn index(&self, number: u64) -> Option<usize> {
        usize::try_from(number.checked_sub(self.dropped + 1)?).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_log_drops_its_oldest_entries_and_keeps_the_numbers() {
        let mut log = Log::default();
        for entry in 1..=LOG_LENGTH as u64 + 5 {
            assert_eq!(log.push(entry), entry);
        }
        assert_eq!((log.dropped(), log.get(5), log.get(6)), (5, None, Some(&6)));
        assert!(log.iter().all(|(number, entry)| number == *entry));
    }
}
