//! Finds a secret in text, however a page or a reply has spelt it.

use std::{borrow::Cow, ops::Range};

/// A shorter value counts only as a whole word, and a shorter start of one not at all: they would match too much else.
const TELLING: usize = 6;

/// The two characters on either side of a place, in bytes.
const BESIDE: usize = 2 * char::MAX_LEN_UTF8;

const GAPS: [char; 4] = [' ', '-', '\u{a0}', '\u{202f}'];

const ENTITIES: [(char, &str); 7] = [
    ('&', "&amp;"),
    ('<', "&lt;"),
    ('>', "&gt;"),
    ('"', "&quot;"),
    ('\'', "&#39;"),
    ('\'', "&#x27;"),
    ('\u{a0}', "&nbsp;"),
];

/// A value to look for: each of its characters, in every spelling.
#[derive(Clone)]
pub(super) struct Needle {
    characters: Vec<Vec<String>>,
    /// It counts only as all of a word or figure.
    alone: bool,
}

/// Whether the characters beside a place, from the nearest on, make it part of a longer word, a date or an amount.
fn goes_on(mut beside: impl Iterator<Item = char>) -> bool {
    match beside.next() {
        Some('-' | '.' | ',' | '/') => beside.next().is_some_and(char::is_numeric),
        next => next.is_some_and(char::is_alphanumeric),
    }
}

fn spellings(character: char) -> Vec<String> {
    let percent: String = character.encode_utf8(&mut [0; 4]).bytes().map(|byte| format!("%{byte:02X}")).collect();
    let units: String = character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect();
    let mut all = vec![character.to_string(), character.to_lowercase().collect(), character.to_uppercase().collect()];
    if !character.is_ascii_alphanumeric() {
        // Quoting and markdown add a backslash. JSON within JSON has three.
        let escaped = if character == '\n' { 'n' } else { character };
        all.extend([1, 2, 3].map(|count| format!("{}{escaped}", "\\".repeat(count))));
        all.extend([percent.replace('%', "%25"), percent, units]);
        all.extend(ENTITIES.iter().filter(|(plain, _)| *plain == character).map(|(_, entity)| (*entity).to_owned()));
    }
    if character == '-' {
        all.extend([" ", ""].map(str::to_owned));
    }
    if character.is_whitespace() {
        all.extend(["+", " ", "%0D%0A", ""].map(str::to_owned));
    }
    all.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
    all
}

impl Needle {
    pub fn new(value: &str) -> Self {
        Self { characters: value.trim().chars().map(spellings).collect(), alone: false }
    }

    pub fn alone(value: &str) -> Self {
        Self { alone: true, ..Self::new(value) }
    }

    /// Where it ends if it starts at `start`. What was cut short with `…` counts too.
    fn end(&self, text: &str, start: usize) -> Option<usize> {
        let past = |at: usize, spelling: &String| {
            let end = at + spelling.len();
            text.get(at..end).is_some_and(|there| there.eq_ignore_ascii_case(spelling)).then_some(end)
        };
        let mut ends: Vec<_> = self.characters.first()?.iter().filter_map(|spelling| past(start, spelling)).collect();
        for (matched, spellings) in self.characters.iter().enumerate().skip(1) {
            // Card numbers and keys are shown in groups.
            let apart =
                |&at: &usize| text[at..].chars().next().filter(|gap| GAPS.contains(gap)).map(|gap| at + gap.len_utf8());
            let starts =
                ends.iter().copied().chain(ends.iter().filter(|_| self.characters.len() >= TELLING).filter_map(apart));
            let next = starts.flat_map(|at| spellings.iter().filter_map(move |spelling| past(at, spelling)));
            let mut next: Vec<_> = next.collect();
            if next.is_empty() {
                return ends.into_iter().find(|&end| matched >= TELLING && text[end..].starts_with('…'));
            }
            next.sort_unstable();
            next.dedup();
            ends = next;
        }
        let end = ends.into_iter().max()?;
        if self.alone {
            return (!goes_on(text[..start].chars().rev()) && !goes_on(text[end..].chars())).then_some(end);
        }
        let joined = text[..start].ends_with(char::is_alphanumeric) || text[end..].starts_with(char::is_alphanumeric);
        (self.characters.len() >= TELLING || !joined).then_some(end)
    }

    pub fn places<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.places_from(text, 0)
    }

    fn places_from<'a>(&'a self, text: &'a str, from: usize) -> impl Iterator<Item = Range<usize>> + 'a {
        let mut past = from;
        text.char_indices().filter_map(move |(start, _)| {
            past = (start >= past).then(|| self.end(text, start))??;
            Some(start..past)
        })
    }

    /// How many bytes from a start decide whether it is there.
    fn reach(&self) -> usize {
        let longest = |spellings: &Vec<String>| spellings.iter().map(String::len).max().unwrap_or_default();
        self.characters.iter().map(|spellings| longest(spellings) + char::MAX_LEN_UTF8).sum::<usize>() + BESIDE
    }
}

type Found<'a> = Vec<(Range<usize>, &'a str)>;

/// Each needle's places with its stand-in, in order. Of two that start together, the longer one is first.
fn find<'a>(text: &str, from: usize, needles: impl Iterator<Item = (&'a Needle, &'a str)>) -> Found<'a> {
    let mut found = Found::new();
    for (needle, stand_in) in needles {
        found.extend(needle.places_from(text, from).map(|place| (place, stand_in)));
    }
    found.sort_by_key(|(place, _)| (place.start, std::cmp::Reverse(place.end)));
    found
}

/// A part of the text that cuts no place, with the stand-ins put in. Of two places that overlap, the first shows.
fn replace(text: &str, part: Range<usize>, found: Found) -> String {
    let (mut masked, mut past) = (String::new(), part.start);
    for (place, stand_in) in found.into_iter().filter(|(place, _)| place.start < part.end) {
        if let Some(before) = text.get(past..place.start) {
            masked.extend([before, stand_in]);
        }
        past = past.max(place.end);
    }
    masked + &text[past..part.end]
}

/// The text with each needle's places replaced by its stand-in.
pub(super) fn mask<'a, 'b>(text: &'a str, needles: impl Iterator<Item = (&'b Needle, &'b str)>) -> Cow<'a, str> {
    let found = find(text, 0, needles);
    if found.is_empty() { text.into() } else { replace(text, 0..text.len(), found).into() }
}

/// Masks a text that comes in portions, just as it would be masked whole.
#[derive(Default)]
pub(crate) struct Masking {
    held: String,
    /// What is before this has been given out, and only says what stands beside the rest.
    from: usize,
}

impl Masking {
    /// Takes the next portion, or `None` at the end. Gives what no later portion can change.
    pub(super) fn next<'a>(
        &mut self,
        portion: Option<&str>,
        needles: impl Iterator<Item = (&'a Needle, &'a str)>,
    ) -> String {
        let Self { held, from } = self;
        held.extend(portion);
        let mut reach = 0;
        let found = find(held, *from, needles.inspect(|(needle, _)| reach = needle.reach().max(reach)));
        let mut cut = held.floor_char_boundary(held.len().saturating_sub(portion.map_or(0, |_| reach))).max(*from);
        for (place, _) in found.iter().rev() {
            cut = if place.contains(&cut) { place.start } else { cut };
        }
        let masked = replace(held, *from..cut, found);
        let spent = held.floor_char_boundary(cut.saturating_sub(BESIDE));
        held.drain(..spent);
        *from = cut - spent;
        masked
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::text;

    fn masked(text: &str, value: &str) -> String {
        mask(text, [(&Needle::new(value), "\0")].into_iter()).replace('\0', "#")
    }

    #[test]
    fn a_short_value_is_a_whole_word_and_a_long_one_may_be_cut() {
        assert_eq!(masked("e4711 4711, 47110", "4711"), "e4711 #, 47110");
        assert_eq!(masked("xSESAME-99 sesame-… ses…", "sesame-99"), "x# #… ses…");
        assert_eq!(masked("4242 4242-4243, 4 7 1 1", "424242424243"), "#, 4 7 1 1");
        assert_eq!(masked("AB12CD34, ab12 cd34", "AB12-CD34"), "#, #");
        assert_eq!(masked("a&amp;b\\*c&lt;d", "a&b*c<d"), "#");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn portions_are_masked_as_their_whole_is(portions in prop::collection::vec("(sesa|me-9|9|…|47|11|[ ,.x😀]|%2D){0,9}", 0..25)) {
            let needles = [Needle::new("sesame-99"), Needle::new("me-9947"), Needle::new("4711"), Needle::alone("1147")];
            for count in 0..=needles.len() {
                let (needles, mut masking) = (|| needles[count..].iter().map(|needle| (needle, "#")), Masking::default());
                let given = portions.iter().map(|portion| Some(&**portion)).chain([None]);
                let masked: String = given.map(|portion| masking.next(portion, needles())).collect();
                prop_assert_eq!(masked, mask(&portions.concat(), needles()).into_owned());
            }
        }

        #[test]
        fn a_value_is_masked_in_each_spelling(value in "[a-z]([a-z%25+ \"\\\\&é😀]){5,12}[a-z]") {
            let json = |text: &str| serde_json::Value::from(text).to_string();
            let form: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
            for spelt in [value.clone(), value.to_uppercase(), form.replace('+', "%20"), form] {
                prop_assert_eq!(masked(&format!("({spelt})"), &value), "(#)");
            }
            prop_assert_eq!(masked(&text::quote(&value), &value), "\"#\"");
            prop_assert_eq!(masked(&json(&json(&value)), &value), "\"\\\"#\\\"\"");
        }
    }
}
