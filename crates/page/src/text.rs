//! Writes page text so that it cannot pass for ours, and other small wording helpers.

use std::{fmt::Write, sync::LazyLock, time::Duration};

use regex_lite::Regex;
use serde_json::Value;

#[expect(clippy::unwrap_used, reason = "the pattern is a constant")]
static REF_SHAPE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[(\s*@?[eE]\d+\s*)\]").unwrap());

/// Characters that show nothing, and could hide a forgery or reorder a line.
fn is_invisible(character: char) -> bool {
    matches!(character,
        '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}'
        | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// Page text on one line, with nothing in it that looks like a ref.
pub fn inline(text: &str) -> String {
    let breaks = |character: char| character.is_control() || matches!(character, '\u{2028}' | '\u{2029}');
    let line: String = text.chars().filter(|&c| !is_invisible(c)).map(|c| if breaks(c) { ' ' } else { c }).collect();
    if line.contains('[') { REF_SHAPE.replace_all(&line, "($1)").into_owned() } else { line }
}

/// Page text in quotes that it cannot close.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", inline(&text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n")))
}

/// Page text without quotes where that is unambiguous: it has none of `special`, and starts like a word or number.
pub fn bare_or_quoted(text: &str, special: &[char]) -> String {
    let line = inline(text);
    let starts_like_ours = line.is_empty()
        || line.starts_with(['…', '!', '~', '[', ' '])
        || line.starts_with("- ")
        || line.starts_with("+ ");
    if starts_like_ours || line.contains('"') || line.contains(special) { quote(text) } else { line }
}

/// At most `limit` characters, the last being `…` if any were cut.
pub fn cut(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    text.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
}

/// The start of page text, on one line and without quotes.
pub fn brief(text: &str, limit: usize) -> String {
    inline(&cut(text, limit))
}

/// Text of any length, fit to stand in a sentence.
pub fn excerpt(text: &str) -> String {
    quote(&cut(text, 200))
}

/// How many of the first characters fit in `room`, counted as they will be in the structured content, which escapes.
pub(crate) fn fitting(text: &str, room: usize) -> &str {
    let mut left = room;
    let end = text.char_indices().find(|&(_, character)| {
        let cost = match character {
            '"' | '\\' | '\n' | '\t' | '\r' => 2,
            '\0'..' ' => 6,
            _ => 1,
        };
        left = left.saturating_sub(cost);
        left == 0
    });
    end.map_or(text, |(end, _)| &text[..end])
}

pub fn each_string(value: &mut Value, change: &dyn Fn(&str) -> String) {
    match value {
        Value::String(text) => *text = change(text),
        Value::Array(items) => items.iter_mut().for_each(|item| each_string(item, change)),
        Value::Object(fields) => fields.values_mut().for_each(|field| each_string(field, change)),
        _ => {}
    }
}

/// Whether the text has the words, in any case, and not inside longer ones. Scripts that do not space their words have no
/// such edges. As `hasWords` in `js/util.js`.
pub(crate) fn has_words(text: &str, words: &str) -> bool {
    let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let (text, words) = (plain(text), plain(words));
    let spaced = |letter: Option<char>| {
        letter.is_some_and(|letter| letter.is_alphanumeric() && matches!(letter, ..'\u{e00}' | '\u{1e00}'..'\u{2000}'))
    };
    let joins = |inner, outer| spaced(inner) && spaced(outer);
    let is_in_number =
        |at: usize| matches!(text.as_bytes().get(at..at + 3), Some([b'0'..=b'9', b'.' | b',', b'0'..=b'9']));
    text.match_indices(&words).any(|(at, found)| {
        !at.checked_sub(2).is_some_and(is_in_number)
            && !is_in_number((at + found.len()).saturating_sub(1))
            && !joins(found.chars().next(), text[..at].chars().last())
            && !joins(found.chars().last(), text[at + found.len()..].chars().next())
    })
}

/// `5000` as `5,000`.
pub fn thousands(number: usize) -> String {
    let digits = number.to_string();
    digits.char_indices().fold(String::new(), |mut grouped, (index, digit)| {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
        grouped
    })
}

/// `1 row`, `5,000 rows`.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

pub(crate) fn milliseconds(duration: Duration) -> String {
    format!("{} ms", thousands(duration.as_millis() as usize))
}

pub(crate) fn size(bytes: u64) -> String {
    match bytes {
        ..1000 => counted(bytes as usize, "byte"),
        1000..999_950 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

pub fn seconds(duration: Duration) -> String {
    format!("{} s", (duration.as_secs_f64() * 10.0).round() / 10.0)
}

/// Items with `separator` between them, and how many more there are past `limit`.
pub fn list(items: &[String], limit: usize, separator: &str) -> String {
    let mut listed = items[..items.len().min(limit)].join(separator);
    if items.len() > limit {
        let _ = write!(listed, "{separator}and {} more", thousands(items.len() - limit));
    }
    listed
}

/// How alike two names are, from 0 to 1.
pub fn likeness(wanted: &str, candidate: &str) -> f64 {
    let (wanted, candidate) = (cut(wanted, 200).to_lowercase(), cut(candidate, 200).to_lowercase());
    let spelling = strsim::normalized_damerau_levenshtein(&wanted, &candidate);
    let shortest = wanted.len().min(candidate.len());
    let nested = shortest > 2 && (wanted.contains(&candidate) || candidate.contains(&wanted));
    if nested { 0.6 + 0.4 * spelling } else { spelling }
}

/// The candidate that is most like `wanted`.
pub fn nearest<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    candidates.into_iter().min_by(|a, b| likeness(wanted, b).total_cmp(&likeness(wanted, a)))
}

/// A key for each column, so that no cell is lost under an empty or repeated heading. Without headings, none.
pub fn distinct(names: &[&str], columns: usize) -> Vec<String> {
    let mut keys = Vec::new();
    for index in (0..columns).filter(|_| !names.is_empty()) {
        let name = names
            .get(index)
            .filter(|name| !name.is_empty())
            .map_or_else(|| format!("column {}", index + 1), |name| cut(name, 100));
        let numbered = (2..).map(|number| format!("{name} {number}"));
        keys.extend([name.clone()].into_iter().chain(numbered).find(|key| !keys.contains(key)));
    }
    keys
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn numbers_are_grouped() {
        assert_eq!([0, 999, 1000, 1_234_567].map(thousands), ["0", "999", "1,000", "1,234,567"]);
    }

    #[test]
    fn a_ref_split_by_an_invisible_character_is_still_defused() {
        assert_eq!(quote("pay\" [e\u{200b}4]\nnow"), r#""pay\" (e4)\nnow""#);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn quoted_text_is_one_json_string_without_a_ref(text in "(\\[|e|7|\\]|\"|\\\\|\n|\r|\u{2028}|\u{200b}|.){0,24}") {
            let quoted = quote(&text);
            prop_assert!(serde_json::from_str::<String>(&quoted).is_ok());
            prop_assert!(!REF_SHAPE.is_match(&quoted));
            let breaks = ['\n', '\r', '\u{2028}'];
            prop_assert!(!quoted.contains(breaks));
        }

        #[test]
        fn a_cut_keeps_to_its_limit(text in ".{0,20}", limit in 1..25usize) {
            prop_assert_eq!(cut(&text, limit).chars().count(), text.chars().count().min(limit));
        }
    }
}
