//! The protocols' messages as they arrive.

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use crate::Error;

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Message {
    pub id: Option<u64>,
    pub result: Value,
    /// An object with a message in CDP. In BiDi, a code beside `message`.
    pub error: Option<Value>,
    pub message: String,
    pub session_id: Option<String>,
    pub method: String,
    pub params: Value,
}

/// The protocols have no code for a document that went away during a command, only these phrases.
const DOCUMENT_GONE: &[&str] = &[
    "Cannot find context",
    "uniqueContextId not found",
    "Execution context was destroyed",
    "Inspected target navigated or closed",
    "No frame for given id",
    "Session with given id not found",
    "Not attached to an active page",
    "Could not find object with given id",
    "no such frame",
    "no such node",
    "destroyed before query",
    "no longer exists",
    "right-hand side of 'in' should be an object, got null",
];

impl Message {
    pub fn outcome(self, method: &'static str) -> Result<Value, Error> {
        let message = match self.error {
            None => return Ok(self.result),
            Some(Value::String(code)) => format!("{code}: {}", self.message),
            Some(error) => text(&error["message"]).to_owned(),
        };
        Err(match message {
            _ if DOCUMENT_GONE.iter().any(|phrase| message.contains(phrase)) => Error::DocumentGone,
            _ if message.contains("Target crashed") => Error::Crashed,
            _ => Error::Protocol { method, message },
        })
    }
}

pub(crate) fn parse<T: DeserializeOwned>(bytes: Vec<u8>) -> serde_json::Result<T> {
    serde_json::from_slice(&bytes).or_else(|_| serde_json::from_str(&mend(bytes)))
}

/// Replaces what a Rust string cannot hold, but a page's can: half a surrogate pair.
fn mend(mut json: Vec<u8>) -> String {
    let unit = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while at < json.len() {
        at += match (unit(&json, at), unit(&json, at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 12,
            (Some(0xD800..=0xDFFF), _) => {
                json[at..at + 6].copy_from_slice(b"\\ufffd");
                6
            }
            _ if json[at] == b'\\' => 2,
            _ => 1,
        };
    }
    String::from_utf8_lossy(&json).into_owned()
}

/// A string field, or nothing.
pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// At most `limit` characters of a text, and an ellipsis if it had more.
pub(crate) fn clipped(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn an_escaped_backslash_does_not_start_an_escape() {
        let message: Message = parse(br#"{"method":"\\ud83d \ud83d"}"#.to_vec()).unwrap();
        assert_eq!(message.method, "\\ud83d \u{fffd}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_javascript_string_is_read(units in prop::collection::vec(prop_oneof![0xD7F0..0xE010u16, 0..128u16], 0..12)) {
            let escaped: String = units.iter().map(|unit| format!("\\u{unit:04x}")).collect();
            let message: Message = parse(format!(r#"{{"method":"{escaped}"}}"#).into_bytes()).unwrap();
            prop_assert_eq!(message.method, String::from_utf16_lossy(&units));
        }
    }
}
