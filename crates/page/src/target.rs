//! The ways in which an agent names an element.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    element::Ref,
    protocol::{Query, SavedTarget},
    text,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub enum Target {
    Ref(Ref),
    Locator(Locator),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Locator {
    /// One of [`STRATEGIES`].
    pub(crate) by: &'static str,
    pub(crate) value: String,
    /// The name that goes with a role.
    pub(crate) name: Option<String>,
    /// Text must be in the same case.
    pub(crate) cased: bool,
    /// A part of the name will do.
    pub(crate) part: bool,
    /// Text that its row, item or card must have.
    pub(crate) row: Option<String>,
    /// A flow's, in place of all those.
    pub(crate) saved: Option<Box<SavedTarget>>,
}

const STRATEGIES: [&str; 11] =
    ["css", "xpath", "id", "name", "class", "tag", "link", "text", "label", "testid", "region"];

impl Locator {
    fn new(by: &'static str, value: String) -> Self {
        Self { by, value, name: None, cased: false, part: false, row: None, saved: None }
    }

    /// Whatever has this text in it.
    pub(crate) fn text(text: &str, cased: bool) -> Self {
        Self { cased, part: true, ..Self::new("text", text.to_owned()) }
    }

    pub(crate) fn query(&self) -> Query {
        let Self { by, value, name, cased, part, row, saved } = self.clone();
        Query { by, value, name, cased, part, row, words: false, new_since: None, saved: saved.map(|saved| *saved) }
    }

    /// The words to compare with the names on the page, when nothing matches.
    pub(crate) fn words(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.value).trim_start_matches(['#', '.'])
    }

    pub(crate) fn is_selector(&self) -> bool {
        matches!(self.by, "css" | "xpath")
    }

    /// Whether a selector may test what a field holds. Escapes can spell any attribute's name.
    pub(crate) fn tests_values(&self) -> bool {
        let selector = self.value.to_lowercase().split_whitespace().collect::<String>();
        match self.by {
            "css" => selector.split_once('[').is_some_and(|(_, tests)| tests.contains("value") || tests.contains('\\')),
            by => by == "xpath" && ["@value", "@*", "@node", "attribute::"].iter().any(|test| selector.contains(test)),
        }
    }

    /// Reads what follows `row=`: the row's text, `>>`, and a locator.
    fn in_row(text: &str) -> Result<Self, String> {
        let wrong = || "row= takes a text and a locator, as in row=Invoice 17 >> text=Save.".to_owned();
        let is_whole = |row: &str| !row.starts_with('"') || requote(&unquote(row)) == row;
        let splits = text.match_indices(">>").map(|(at, _)| (text[..at].trim(), &text[at + 2..]));
        let (row, inner) = splits.into_iter().find(|(row, _)| is_whole(row)).ok_or_else(wrong)?;
        match (unquote(row), inner.parse()?) {
            (row, Target::Locator(inner)) if !row.trim().is_empty() && inner.row.is_none() => {
                Ok(Self { row: Some(row), ..inner })
            }
            _ => Err(wrong()),
        }
    }

    fn role(text: &str) -> Result<Self, String> {
        let wrong =
            || format!("{} is not a role. Write role=button, or role=button[name=\"Save\"].", text::excerpt(text));
        let (role, name, part) = match text.split_once('[') {
            Some((role, filter)) => {
                let (key, name) =
                    filter.strip_suffix(']').and_then(|filter| filter.split_once('=')).ok_or_else(wrong)?;
                let name = matches!(key.trim(), "name" | "name*").then(|| unquote(name.trim())).ok_or_else(wrong)?;
                (role.trim(), Some(name), key.contains('*'))
            }
            None => (text, None, false),
        };
        if role.is_empty() || !role.chars().all(|character| character.is_ascii_alphabetic()) {
            return Err(wrong());
        }
        Ok(Self { name, part, ..Self::new("role", role.to_ascii_lowercase()) })
    }
}

/// Takes off one pair of quotes, and the backslashes that they called for.
fn unquote(text: &str) -> String {
    let inner = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    let Some(inner) = inner('"').or(inner('\'')) else { return text.to_owned() };
    let mut characters = inner.chars();
    std::iter::from_fn(|| {
        characters.next().map(|first| if first == '\\' { characters.next().unwrap_or(first) } else { first })
    })
    .collect()
}

fn requote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

impl From<SavedTarget> for Target {
    fn from(saved: SavedTarget) -> Self {
        let (kind, name) = (saved.kind.clone(), saved.name.clone());
        Self::Locator(Locator { name, saved: Some(saved.into()), ..Locator::new("saved", kind) })
    }
}

impl Target {
    pub fn saved(&self) -> Option<&SavedTarget> {
        if let Self::Locator(locator) = self { locator.saved.as_deref() } else { None }
    }

    /// With each of its texts rewritten. Those of a selector are code, and stay.
    pub fn with_words(&self, mut rewrite: impl FnMut(&str) -> String) -> Self {
        let Self::Locator(mut locator) = self.clone() else { return self.clone() };
        if let Some(mut saved) = locator.saved {
            saved.words_mut().for_each(|words| *words = rewrite(words));
            return (*saved).into();
        }
        let value = (!locator.is_selector()).then_some(&mut locator.value);
        value.into_iter().chain(&mut locator.name).chain(&mut locator.row).for_each(|words| *words = rewrite(words));
        Self::Locator(locator)
    }

    /// An element of this role, and with this name if there is one.
    pub fn role(role: &str, name: Option<&str>) -> Result<Self, String> {
        Ok(Self::Locator(Locator { name: name.map(str::to_owned), ..Locator::role(role.trim())? }))
    }

    /// A locator whose value is taken as it is, whatever it looks like. `by` is a prefix such as `id` or `css`.
    pub fn by(by: &str, value: &str) -> Result<Self, String> {
        let literal = matches!(by, "css" | "xpath");
        format!("{by}={}", if literal { value.to_owned() } else { requote(value) }).parse()
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if let Some(reference) = Ref::parse(text) {
            return Ok(Self::Ref(reference));
        }
        let prefixed = text.split_once('=').map(|(prefix, rest)| (prefix.trim().to_ascii_lowercase(), rest.trim()));
        if let Some(("row", rest)) = prefixed.as_ref().map(|(prefix, rest)| (&**prefix, *rest)) {
            return Locator::in_row(rest).map(Self::Locator);
        }
        let part = prefixed.as_ref().is_some_and(|(prefix, _)| matches!(&**prefix, "text*" | "label*" | "link*"));
        let named = |prefix: &str| STRATEGIES.into_iter().find(|by| *by == &prefix[..prefix.len() - usize::from(part)]);
        let strategy = prefixed.as_ref().and_then(|(prefix, rest)| Some((named(prefix)?, *rest)));
        let (by, value) = match (strategy, prefixed) {
            (Some((by @ ("css" | "xpath"), rest)), _) => (by, rest.to_owned()),
            (Some((by, rest)), _) => (by, unquote(rest)),
            (None, Some((prefix, rest))) if prefix == "role" => return Locator::role(rest).map(Self::Locator),
            _ if text.starts_with("//") || text.starts_with("(//") => ("xpath", text.to_owned()),
            // A snapshot's own words, pasted whole: `button "Save" [e4]`.
            _ => match text.rsplit_once("\" ").and_then(|(_, last)| Ref::parse(last)) {
                Some(reference) => return Ok(Self::Ref(reference)),
                None => ("css", text.to_owned()),
            },
        };
        if value.trim().is_empty() {
            return Err("the target is empty. Give a ref such as e4, or a locator such as text=Save.".into());
        }
        Ok(Self::Locator(Locator { part, ..Locator::new(by, value) }))
    }
}

impl fmt::Display for Locator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { by, value, name, .. } = self;
        if let Some(SavedTarget { kind, name, row, header, under, after, attribute, frame, .. }) = self.saved.as_deref()
        {
            let facts = [("", name), (" in row", row), (" in column", header), (" under", under), (" after", after)];
            let facts = facts.into_iter().chain([(" with", attribute), (" in frame", frame)]);
            let mut told = facts.filter_map(|(how, words)| Some((how, requote(words.as_ref()?))));
            return f.write_str(kind).and_then(|()| told.try_for_each(|(how, words)| write!(f, "{how} {words}")));
        }
        if let Some(row) = &self.row {
            write!(f, "row={} >> ", requote(row))?;
        }
        let part = if self.part { "*" } else { "" };
        let literal = matches!(*by, "css" | "xpath") || (!value.starts_with(['"', '\'']) && value.trim() == value);
        match name {
            Some(name) => write!(f, "{by}={value}[name{part}={}]", requote(name)),
            None if literal => write!(f, "{by}{part}={value}"),
            None => write!(f, "{by}{part}={}", requote(value)),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ref(reference) => reference.fmt(f),
            Self::Locator(locator) => locator.fmt(f),
        }
    }
}

impl TryFrom<Value> for Target {
    type Error = String;

    fn try_from(written: Value) -> Result<Self, String> {
        match written {
            Value::String(text) => text.parse(),
            facts => serde_json::from_value::<SavedTarget>(facts).map(Into::into).map_err(|error| error.to_string()),
        }
    }
}

impl From<Target> for Value {
    fn from(target: Target) -> Self {
        target.saved().map_or_else(|| target.to_string().into(), |saved| json!(saved))
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn canonical(text: &str) -> String {
        text.parse::<Target>().unwrap().to_string()
    }

    #[test]
    fn refs_are_read_in_every_spelling() {
        for text in ["e4", "@e4", "[e4]", "ref=e4", " E4 ", "[ref=e4]", "button \"Save\" [e4]"] {
            assert_eq!(canonical(text), "e4");
        }
    }

    #[test]
    fn locators_are_told_from_css() {
        assert_eq!(canonical("input[name=q]"), "css=input[name=q]");
        assert_eq!(canonical("Text = 'a=b'"), "text=a=b");
        assert_eq!(canonical("//a[@id='x']"), "xpath=//a[@id='x']");
        assert_eq!(canonical("role=Button[name='It\\'s [ok]']"), "role=button[name=\"It's [ok]\"]");
        assert_eq!(canonical("em"), "css=em");
        assert_eq!(canonical("[title*=x]"), "css=[title*=x]");
        assert_eq!(canonical("Row=L-1>>Link*=Edit"), "row=\"L-1\" >> link*=Edit");
        assert_eq!(canonical("row=\"a >> b\" >> role=button[name*=x]"), "row=\"a >> b\" >> role=button[name*=\"x\"]");
    }

    #[test]
    fn broken_targets_say_what_to_write() {
        for text in ["", "text=", "role=button[title=x]", "role=button[name=x", "role=", "row=Ann", "row=Ann >> e4"] {
            assert!(text.parse::<Target>().unwrap_err().contains("Save"), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn a_target_survives_being_written_and_read(
            text in "(text=|text\\*=|row=a>>id=|css=|id=|role=a\\[name=|@e|)(\"|'|\\\\|\\]|\\[|=| |1|\\PC){0,8}\\]?"
        ) {
            if let Ok(target) = text.parse::<Target>() {
                prop_assert_eq!(target.to_string().parse::<Target>(), Ok(target));
            }
        }
    }
}
