//! Reads from an address which project, account or record it is about.

use std::fmt;

use regex_lite::Regex;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use crate::{text, typed_files};

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Pattern(Regex);

impl Pattern {
    /// Its first group, or without one all that it matches.
    pub fn find<'a>(&self, text: &'a str) -> Option<&'a str> {
        let found = self.0.captures(text)?;
        Some(found.get(1).or(found.get(0))?.as_str())
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        // A backspace is what TOML has made of `\b`.
        if written.contains('\u{8}') {
            return Err(typed_files::BACKSLASH_CURE.into());
        }
        Regex::new(&written).map(Self).map_err(|error| format!("{} is not a pattern: {error}", text::excerpt(&written)))
    }
}

/// A pattern sees one part alone, so that no other part can pose as it.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
enum Part {
    Host,
    Path,
    Fragment,
    Parameter(String),
}

impl TryFrom<String> for Part {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        match (&*written, written.strip_prefix('?')) {
            ("host", _) => Ok(Self::Host),
            ("path", _) => Ok(Self::Path),
            ("fragment", _) => Ok(Self::Fragment),
            (_, Some(name)) if !name.is_empty() => Ok(Self::Parameter(name.to_owned())),
            _ => Err(format!("{} is not a part: write host, path, fragment, or ?name", text::excerpt(&written))),
        }
    }
}

/// It becomes part of an argument's name.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct Name(String);

impl TryFrom<String> for Name {
    type Error = &'static str;

    fn try_from(written: String) -> Result<Self, &'static str> {
        let plain =
            (1..=30).contains(&written.len()) && written.chars().all(|one| one.is_ascii_lowercase() || one == '_');
        plain.then_some(Self(written)).ok_or("a name has up to 30 of a to z and _")
    }
}

/// One place where an address may have one id.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Source {
    name: Name,
    part: Part,
    pattern: Option<Pattern>,
}

impl Source {
    pub fn name(&self) -> &str {
        &self.name.0
    }

    /// A parameter that is given twice, with different values, makes an id that equals neither.
    fn read(&self, url: &Url) -> Option<String> {
        let mut parts: Vec<String> = match &self.part {
            Part::Host => url.host_str().map(Into::into).into_iter().collect(),
            Part::Path => vec![url.path().into()],
            Part::Fragment => url.fragment().map(Into::into).into_iter().collect(),
            Part::Parameter(name) => {
                url.query_pairs().filter(|(key, _)| key == name).map(|(_, value)| value.into()).collect()
            }
        };
        parts.dedup();
        let id = match (&parts[..], &self.pattern) {
            ([part], Some(pattern)) => pattern.find(part)?.to_owned(),
            _ => parts.join(" or "),
        };
        Some(text::brief(&id, 200)).filter(|id| !id.is_empty())
    }
}

/// Each name that the policy knows, with its id if the address has one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identity(Vec<(String, Option<String>)>);

impl Identity {
    pub(super) fn read(sources: &[Source], url: &str) -> Self {
        let (url, mut identity) = (Url::parse(url).ok(), Self::default());
        for source in sources {
            let id = url.as_ref().and_then(|url| source.read(url));
            match identity.0.iter_mut().find(|(name, _)| name == source.name()) {
                Some((_, earlier)) => *earlier = earlier.take().or(id),
                None => identity.0.push((source.name().to_owned(), id)),
            }
        }
        identity
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| known == name)?.1.as_deref()
    }

    /// Whether the policy reads none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn to_json(&self) -> Value {
        self.0.iter().cloned().collect()
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = |(name, id): &(String, Option<String>)| {
            format!("{name} {}", id.as_ref().map_or_else(|| "none".to_owned(), |id| text::bare_or_quoted(id, &[','])))
        };
        f.write_str(&self.0.iter().map(named).collect::<Vec<_>>().join(", "))
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::policy::Rules;

    fn read(query: &str) -> Identity {
        Identity::read(
            &Rules::embedded("simscale").unwrap().identity,
            &format!("https://www.simscale.com/workbench/?{query}"),
        )
    }

    #[test]
    fn each_form_of_a_workbench_address_is_read() {
        let [a, b] = ["a", "b"].map(|digit| "00000000-0000-0000-0000-000000000000".replace('0', digit));
        for (query, expected) in [
            (String::new(), "simulation none, run none".to_owned()),
            (format!("&mi=spec:{a}%2Cservice:SIMULATION%2Cstrategy:1"), format!("simulation {a}, run none")),
            (format!("&mi=spec:{a}%2Cservice:MESHING"), "simulation none, run none".to_owned()),
            (format!("&rru={b}&ci={a}&mt=SIMULATION_RESULT"), format!("simulation none, run {b}")),
            (format!("&location=simulationRun:{a}:{b}"), format!("simulation {a}, run {b}")),
            (format!("&location=simulationRun%3A{b}"), format!("simulation none, run {b}")),
        ] {
            let identity = read(&format!("pid=8284097056428431001{query}"));
            assert_eq!(identity.to_string(), format!("project 8284097056428431001, {expected}"));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

        #[test]
        fn no_other_part_of_an_address_poses_as_the_id(before in "(x=|\\?|%26|%3F|pid=1|&){0,4}", after in "(#|&|\\?|pid=1){0,3}") {
            prop_assert_ne!(read(&format!("{before}&pid=2&{after}")).get("project").map(str::to_owned), Some("1".to_owned()));
        }
    }
}
