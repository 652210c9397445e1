//! Replies that are JSON and nothing else, even when they are cut.

use serde_json::{Value, json};
use webhelm_page::{Notice, Reply};

pub fn reply(value: Value, failed: bool) -> Reply {
    Reply { data: Some(value.to_string()), failed, ..Reply::default() }
}

/// A whole reply as one object, whatever went wrong: `ok`, these fields, its text, and its structured content.
pub fn object(first: Value, from: Reply) -> Reply {
    let mut result = json!({ "ok": !from.failed });
    let said = json!({ (if from.failed { "error" } else { "message" }): from.text });
    let parts = [Some(&first), Some(&said).filter(|_| !from.text.is_empty()), from.structured.as_ref()];
    for (name, value) in parts.into_iter().flatten().filter_map(Value::as_object).flatten() {
        result[name] = value.clone();
    }
    Reply { pngs: from.pngs, ..reply(result, from.failed) }
}

/// A reply in a toolset's own words and fields, with the events that the operation behind it has told.
pub fn said(message: impl Into<String>, fields: Value, failed: bool, notices: Vec<Notice>) -> Reply {
    let mut reply = Reply { text: message.into(), structured: Some(fields), failed, ..Reply::default() };
    reply.notices_too(notices);
    reply
}

pub fn list(facts: &Value) -> &[Value] {
    facts.as_array().map(Vec::as_slice).unwrap_or_default()
}

pub fn string(fact: &Value) -> &str {
    fact.as_str().unwrap_or_default()
}

/// An object, with the events of the operation behind it.
pub fn with_notices(mut object: Value, from: &Reply) -> Value {
    if !from.notices.is_empty() {
        object["notices"] = from.notices.iter().map(|notice| &*notice.text).collect();
    }
    object
}

fn size(value: &Value) -> usize {
    value.to_string().chars().count()
}

/// The largest count up to `most` for which `make` gives something within `limit` characters, or else that for 0.
pub fn fullest(most: usize, limit: usize, make: impl Fn(usize) -> Value) -> Value {
    let (mut fits, mut too_many) = (0, most + 1);
    while too_many - fits > 1 {
        let middle = if too_many > most { most } else { fits.midpoint(too_many) };
        *if size(&make(middle)) <= limit { &mut fits } else { &mut too_many } = middle;
    }
    make(fits)
}

/// The value, or if it is too long an object with its start.
pub fn within(value: Value, limit: usize) -> Value {
    let total = size(&value);
    if total <= limit {
        return value;
    }
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let start = |count| text.chars().take(count).collect::<String>();
    fullest(limit, limit, |count| json!({ "truncated": true, "total_chars": total, "start": start(count) }))
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn what_is_cut_fits_and_starts_as_the_whole_does(text in "(\"|\\\\|\n|\\PC){0,200}", limit in 60..200usize) {
            let cut = within(json!(text), limit);
            prop_assert!(size(&cut) <= limit);
            match cut["start"].as_str() {
                Some(start) => prop_assert!(text.starts_with(start) && size(&cut) + 6 >= limit),
                None => prop_assert_eq!(cut, json!(text)),
            }
        }
    }
}
