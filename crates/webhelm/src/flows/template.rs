//! Text with `{{input}}` in it: how a recorded value becomes that, and how a row's cells take its place.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// A row's cells and what its steps have read, by name.
pub type Values = BTreeMap<String, String>;

const IN_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Text(&'a str),
    Name(&'a str),
}

/// Braces around anything that `is_name` declines stay text, as those of a secret do.
pub fn pieces(mut template: &str, is_name: impl Fn(&str) -> bool) -> Vec<Piece<'_>> {
    let mut found = Vec::new();
    loop {
        let place = template.match_indices('{').find_map(|(at, _)| {
            let (name, rest) = template[at..].strip_prefix("{{")?.split_once("}}")?;
            (is_name(name.trim()) && !template[..at].ends_with('\\')).then_some((&template[..at], name.trim(), rest))
        });
        let (text, name, rest) = place.unwrap_or((template, "", ""));
        found.extend((!text.is_empty()).then_some(Piece::Text(text)));
        if place.is_none() {
            return found;
        }
        found.push(Piece::Name(name));
        template = rest;
    }
}

/// Everything that stands in braces and could be a name.
pub fn names(template: &str) -> impl Iterator<Item = &str> {
    let is_word = |name: &str| !name.is_empty() && !name.contains(['{', '\n']);
    pieces(template, is_word)
        .into_iter()
        .filter_map(|piece| if let Piece::Name(name) = piece { Some(name) } else { None })
}

pub fn is_secret(name: &str) -> bool {
    name.chars().all(|one| one.is_ascii_uppercase() || one.is_ascii_digit() || one == '_')
}

pub fn placeholder(name: &str) -> String {
    format!("{{{{{name}}}}}")
}

/// `spell` gets each run of cells whole, so that two cannot make up what one may not say.
pub fn fill_with(template: &str, values: &Values, spell: impl Fn(&str) -> String) -> String {
    let (mut whole, mut cells) = (String::new(), String::new());
    for piece in pieces(template, |name| values.contains_key(name)) {
        match piece {
            Piece::Name(name) => cells += &values[name],
            Piece::Text(text) => whole += &(spell(&std::mem::take(&mut cells)) + text),
        }
    }
    whole + &spell(&cells)
}

pub fn fill(template: &str, values: &Values) -> String {
    fill_with(template, values, str::to_owned)
}

/// A cell that is the whole address stays as it is.
pub fn fill_url(template: &str, values: &Values) -> String {
    match pieces(template, |name| values.contains_key(name))[..] {
        [Piece::Name(name)] => values[name].clone(),
        _ => fill_with(template, values, |cell| utf8_percent_encode(cell, IN_URL).to_string()),
    }
}

/// `L-1` does not stand whole in `L-12` or `L-1-2`.
fn stands_whole(text: &str, at: usize, length: usize) -> bool {
    let joins = |mut side: std::iter::Take<&mut dyn Iterator<Item = char>>| match (side.next(), side.next()) {
        (Some(next), _) if next.is_alphanumeric() => true,
        (Some('-' | '_' | '.' | '@' | '/'), Some(beyond)) => beyond.is_alphanumeric(),
        _ => false,
    };
    let (before, after): (&mut dyn Iterator<Item = char>, &mut dyn Iterator<Item = char>) =
        (&mut text[..at].chars().rev(), &mut text[at + length..].chars());
    !joins(before.take(2)) && !joins(after.take(2))
}

/// Puts names in place of values: of one that is the whole text, and of longer ones that stand whole in it.
pub fn generalise(text: &str, examples: &[(String, String)]) -> String {
    if let Some((name, _)) = examples.iter().find(|(_, value)| value.to_lowercase() == text.trim().to_lowercase()) {
        return placeholder(name);
    }
    let is_distinct = |value: &str| value.chars().count() >= 3 && !matches!(value, "true" | "false");
    let places = examples.iter().filter(|(_, value)| is_distinct(value)).filter_map(|(name, value)| {
        let (at, _) = text.match_indices(&**value).find(|(at, _)| stands_whole(text, *at, value.len()))?;
        Some((at, value.len(), name))
    });
    match places.max_by_key(|(_, length, _)| *length) {
        Some((at, length, name)) => {
            let [before, after] = [&text[..at], &text[at + length..]].map(|rest| {
                let inner = rest.trim();
                if inner.is_empty() { rest.to_owned() } else { rest.replacen(inner, &generalise(inner, examples), 1) }
            });
            format!("{before}{}{after}", placeholder(name))
        }
        None => text.to_owned(),
    }
}

/// The same for the steps of an address's path, and the values of its query.
pub fn generalise_url(url: &str, examples: &[(String, String)]) -> String {
    let named = |part: &str| {
        let spellings = [part.to_owned(), part.replace('+', " ")];
        let is_value =
            |value: &String| spellings.iter().any(|one| percent_decode_str(one).decode_utf8_lossy() == *value);
        examples.iter().find(|(_, value)| is_value(value)).map(|(name, _)| placeholder(name))
    };
    let parts = url.split_inclusive(['/', '?', '&', '=', '#']).map(|part| {
        let (body, end) = part.split_at(part.trim_end_matches(['/', '?', '&', '=', '#']).len());
        named(body).filter(|_| end != "=").map_or_else(|| part.to_owned(), |name| name + end)
    });
    named(url).unwrap_or_else(|| parts.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn examples() -> Vec<(String, String)> {
        [("lot", "L-1"), ("who", "Ann & Bo"), ("count", "2")].map(|(name, value)| (name.into(), value.into())).into()
    }

    #[test]
    fn only_a_value_that_stands_whole_is_an_input() {
        for (text, general) in [
            ("l-1", "{{lot}}"),
            ("Edit L-1 for Ann & Bo.", "Edit {{lot}} for {{who}}."),
            ("L-12, L-1-2 and XL-1", "L-12, L-1-2 and XL-1"),
            ("2", "{{count}}"),
            ("Step 2 of 3", "Step 2 of 3"),
        ] {
            assert_eq!(generalise(text, &examples()), general);
        }
        let url = generalise_url("http://a.test/L-1/L-12?q=Ann+%26+Bo&L-1=x", &examples());
        assert_eq!(url, "http://a.test/{{lot}}/L-12?q={{who}}&L-1=x");
    }

    #[test]
    fn a_cell_stays_data() {
        let values = Values::from([("a".into(), "{{b}}/..?".into()), ("b".into(), "x".into())]);
        assert_eq!(fill("{{a}} {{ b }} {{PIN}} \\{{b}}", &values), "{{b}}/..? x {{PIN}} \\{{b}}");
        assert_eq!(fill_url("http://a.test/{{a}}", &values), "http://a.test/%7B%7Bb%7D%7D%2F..%3F");
    }
}
