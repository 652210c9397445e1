//! The policy file: its format, and the rules that it comes to.

use std::{collections::BTreeMap, fmt, ops::Range, path::Component};

use serde::Deserialize;
use toml::Spanned;
use url::Url;

use super::{
    Origin,
    confirm::{self, Level, Rule},
    identity::{Pattern, Source},
};
use crate::{text, typed_files};

const VERSION: u32 = 1;

const EMBEDDED: [(&str, &str); 2] = [
    ("guarded", include_str!("../../policies/guarded.toml")),
    ("simscale", include_str!("../../policies/simscale.toml")),
];

/// What a policy can take from the agent, because it could leak a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Feature {
    Evaluate,
    /// Markup, and what hidden elements hold.
    Html,
    /// Cookies and the page's storage.
    Storage,
    /// Headers and bodies.
    Network,
    /// CSS and XPath, which can probe attributes.
    Selectors,
}

/// Through these, any password could be read.
const REVEALING: [Feature; 2] = [Feature::Evaluate, Feature::Network];

/// What may go into a password field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum PasswordRule {
    #[default]
    Allow,
    /// Only a `{{NAME}}` of the secrets file.
    Secrets,
    Forbid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Scheme {
    Https,
    Http,
    File,
    Data,
    About,
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// What a toolset for one site needs to know of it. The patterns are for an address's path.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Site {
    pub home: Option<String>,
    workspace: Option<Pattern>,
    signed_in: Option<Pattern>,
}

impl Site {
    /// Whether the work is done at this address. Without a pattern, it is everywhere.
    pub fn is_workspace(&self, url: &str) -> bool {
        path_fits(self.workspace.as_ref(), url)
    }

    /// Whether this address is one for those who are signed in.
    pub fn is_signed_in(&self, url: &str) -> bool {
        path_fits(self.signed_in.as_ref(), url)
    }
}

fn path_fits(pattern: Option<&Pattern>, url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| url.has_host() && pattern.is_none_or(|pattern| pattern.find(url.path()).is_some()))
}

/// A limit in bytes, and the setting that it comes from.
pub type UploadLimit = (u64, &'static str);

/// The default restricts nothing.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub(super) passwords: PasswordRule,
    pub(super) removed: Vec<Feature>,
    /// Empty allows all, as it does for the origins.
    pub(super) schemes: Vec<Scheme>,
    pub(super) allowed: Vec<Origin>,
    /// Pages may load from these, but none of their own is shown.
    pub(super) resources: Vec<Origin>,
    pub(super) downloads: Option<String>,
    pub(super) max_upload_mb: Option<u64>,
    pub(super) upload_limits: Option<[UploadLimit; 2]>,
    pub(super) confirm: Vec<Rule>,
    /// Phrases in which a word of `confirm` means nothing.
    pub(super) harmless: Vec<confirm::Phrase>,
    /// Those that the words cover. A control in another needs confirmation, unless this is empty.
    pub(super) languages: Vec<String>,
    pub(super) identity: Vec<Source>,
    pub(super) pin: Option<String>,
    pub(super) site: Site,
}

type Table<T> = BTreeMap<Spanned<String>, T>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    version: Option<Spanned<u32>>,
    extends: Option<Spanned<String>>,
    passwords: Option<PasswordRule>,
    remove: Vec<Feature>,
    restore: Vec<Spanned<Feature>>,
    pin: Option<Spanned<String>>,
    harmless: Vec<confirm::Phrase>,
    languages: Vec<Spanned<String>>,
    origins: Origins,
    files: Files,
    confirm: Table<Level>,
    words: Table<Vec<confirm::Phrase>>,
    keys: Table<Vec<confirm::Shortcut>>,
    identity: Vec<Source>,
    site: Site,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Origins {
    schemes: Option<Spanned<Vec<Scheme>>>,
    allow: Option<Spanned<Vec<Origin>>>,
    resources: Option<Spanned<Vec<Origin>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Files {
    downloads: Option<Spanned<String>>,
    max_upload_mb: Option<u32>,
}

/// Where in the file, and what.
type Fault = (Range<usize>, String);

fn ensure<T>(holds: bool, at: &Spanned<T>, fault: impl FnOnce() -> String) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err((at.span(), fault())) }
}

/// An empty list would allow everything, which nobody means by it.
fn filled<T>(key: &str, list: Option<Spanned<Vec<T>>>) -> Result<Option<Vec<T>>, Fault> {
    let Some(list) = list else { return Ok(None) };
    ensure(!list.get_ref().is_empty(), &list, || format!("{key} is empty: name one, or remove the key"))?;
    Ok(Some(list.into_inner()))
}

impl Rules {
    /// `guarded` or `simscale`.
    pub fn embedded(name: &str) -> Option<Self> {
        EMBEDDED.iter().find(|(known, _)| *known == name).and_then(|(_, file)| Self::parse(file).ok())
    }

    /// An error starts with its line.
    pub fn parse(file: &str) -> Result<Self, String> {
        let read = toml::from_str(file).map_err(|error| typed_files::explain_toml(file, &error))?;
        Self::of(read).map_err(|(at, fault)| format!("line {}: {fault}", typed_files::line_at(file, at.start)))
    }

    /// Adds to the allowed origins.
    pub fn allow(&mut self, origins: &[Origin]) {
        self.allowed.extend_from_slice(origins);
    }

    pub fn allowed(&self) -> &[Origin] {
        &self.allowed
    }

    pub fn limit_uploads(&mut self, each_file: UploadLimit, in_all: UploadLimit) {
        self.upload_limits = Some([each_file, in_all]);
    }

    pub fn restore_selectors(&mut self) {
        self.removed.retain(|feature| *feature != Feature::Selectors);
    }

    fn of(file: File) -> Result<Self, Fault> {
        // A file that was cut short, or is another one, must not pass for a policy without rules.
        let version = file.version.ok_or_else(|| (0..0, format!("a policy starts with version = {VERSION}")))?;
        ensure(*version.get_ref() == VERSION, &version, || format!("this webhelm reads version {VERSION}"))?;
        let base = file.extends.map(|name| {
            Self::embedded(&name.get_ref().trim().to_lowercase())
                .ok_or_else(|| (name.span(), "extends takes guarded or simscale".into()))
        });
        let mut rules = base.transpose()?.unwrap_or_default();

        rules.passwords = file.passwords.unwrap_or(rules.passwords);
        let implied = if rules.passwords == PasswordRule::Allow { &[][..] } else { &REVEALING };
        rules.removed.extend(file.remove.iter().chain(implied));
        for feature in file.restore {
            ensure(!implied.contains(feature.get_ref()), &feature, || {
                "that could read passwords: it can be restored only with passwords = \"allow\"".into()
            })?;
            rules.removed.retain(|removed| removed != feature.get_ref());
        }

        rules.schemes = filled("schemes", file.origins.schemes)?.unwrap_or(rules.schemes);
        rules.allowed.extend(filled("allow", file.origins.allow)?.into_iter().flatten());
        if let Some(resources) = file.origins.resources {
            ensure(!rules.allowed.is_empty(), &resources, || "resources needs an allow list beside it".into())?;
            rules.resources = resources.into_inner();
        }
        if let Some(folder) = file.files.downloads {
            ensure(!folder.get_ref().contains(char::is_control), &folder, || typed_files::BACKSLASH_CURE.into())?;
            let mut parts = std::path::Path::new(folder.get_ref()).components();
            let plain = parts.all(|part| matches!(part, Component::Normal(name) if name != "~"));
            ensure(plain, &folder, || "downloads is a folder under the file root, such as \"results\"".into())?;
            rules.downloads = Some(folder.into_inner());
        }
        rules.max_upload_mb = file.files.max_upload_mb.map(u64::from).or(rules.max_upload_mb);

        rules.add_confirmations(file.confirm, file.words, file.keys)?;
        rules.harmless.extend(file.harmless);
        for tag in file.languages {
            let code = language_of(tag.get_ref());
            let is_code = (2..=3).contains(&code.len()) && code.chars().all(|letter| letter.is_ascii_lowercase());
            ensure(is_code, &tag, || "languages takes codes such as \"nl\" or \"ja\"".into())?;
            rules.languages.push(code);
        }
        rules.identity.splice(..0, file.identity);
        if let Some(pin) = file.pin {
            let known = rules.identity.iter().any(|source| source.name() == pin.get_ref());
            ensure(known, &pin, || format!("no [[identity]] has name = {}", text::excerpt(pin.get_ref())))?;
            rules.pin = Some(pin.into_inner());
        }
        rules.site = Site {
            home: file.site.home.or(rules.site.home),
            workspace: file.site.workspace.or(rules.site.workspace),
            signed_in: file.site.signed_in.or(rules.site.signed_in),
        };
        Ok(rules)
    }

    /// The user names these kinds, so a misspelt one shows only as a level or as words without the other.
    fn add_confirmations(
        &mut self,
        levels: Table<Level>,
        words: Table<Vec<confirm::Phrase>>,
        keys: Table<Vec<confirm::Shortcut>>,
    ) -> Result<(), Fault> {
        for (kind, level) in &levels {
            match self.confirm.iter_mut().find(|rule| rule.kind == *kind.get_ref()) {
                Some(rule) => rule.level = *level,
                None => self.confirm.push(Rule::new(kind.get_ref(), *level)),
            }
        }
        let phrases = words.into_iter().map(|(kind, phrases)| (kind, phrases, Vec::new()));
        for (kind, phrases, keys) in phrases.chain(keys.into_iter().map(|(kind, keys)| (kind, Vec::new(), keys))) {
            let rule = self.confirm.iter_mut().find(|rule| rule.kind == *kind.get_ref());
            let rule = rule.ok_or_else(|| {
                (kind.span(), format!("[confirm] has no level for {}", text::excerpt(kind.get_ref())))
            })?;
            rule.phrases.extend(phrases);
            rule.shortcuts.extend(keys);
        }
        levels.keys().try_for_each(|kind| {
            let applies = self.confirm.iter().any(|rule| rule.kind == *kind.get_ref() && rule.can_apply());
            ensure(applies, kind, || {
                let (kind, own) = (text::excerpt(kind.get_ref()), confirm::BUILT_IN.join(", "));
                format!("nothing is ever {kind}: give it [words] or [keys], or write one of {own}")
            })
        })
    }
}

/// The language of a tag such as `de-CH`.
pub(super) fn language_of(tag: &str) -> String {
    tag.trim().split(['-', '_']).next().unwrap_or_default().to_lowercase()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn the_embedded_policies_load() {
        for (name, file) in EMBEDDED {
            let rules = Rules::parse(file).unwrap();
            assert!(rules.removed.contains(&Feature::Evaluate) && rules.confirm.len() == 8, "{name}");
        }
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        for (rest, fault) in [
            ("pasword = 'forbid'", "line 2: unknown field `pasword`"),
            ("[origins]\nallow = [\n'https://a.example',\n'https://*']", "is not an origin"),
            ("[origins]\nallow = []", "line 3: allow is empty"),
            ("[origins]\nresources = ['a.example']", "line 3: resources needs"),
            ("[confirm]\nuplaod = 'approve'", "line 3: nothing is ever \"uplaod\""),
            ("[confirm]\nupload = 'aprove'", "line 3: unknown variant `aprove`"),
            ("extends = 'guarded'\n[words]\ndelte = ['drop']", "line 4: [confirm] has no level for \"delte\""),
            ("extends = 'guarded'\n[words]\ndelete = ['*']", "line 4: \"*\" has no word"),
            ("extends = 'guarded'\n[keys]\nsave = ['Ctl+s']", "line 4: \"Ctl\" is not a modifier"),
            ("extends = 'guarded'\nrestore = ['evaluate']", "line 3: that could read passwords"),
            ("extends = 'gaurded'", "line 2: extends takes"),
            ("pin = 'project'", "line 2: no [[identity]]"),
            ("[[identity]]\nname = 'a'\npart = 'path'\npattern = '('", "line 5: \"(\" is not a pattern"),
            ("[[identity]]\nname = 'a'\npart = 'query'", "line 4: \"query\" is not a part"),
            ("[files]\ndownloads = '../out'", "line 3: downloads is a folder under"),
            ("[files]\ndownloads = '~/out'", "line 3: downloads is a folder under"),
            ("[files]\ndownloads = \"out\\new\"", "line 3: between double quotation marks, a backslash"),
            ("[[identity]]\npattern = \"(\\d+)\"", "line 3: between double quotation marks, a backslash"),
            ("[[identity]]\npattern = \"\\bid\"", "line 3: between double quotation marks, a backslash"),
            ("extends = “guarded”", "line 2: it has curly quotation marks"),
        ] {
            let error = Rules::parse(&format!("version = 1\n{rest}")).unwrap_err();
            assert!(error.contains(fault), "{error}");
        }
        assert!(Rules::parse("").unwrap_err().contains("starts with version = 1"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_misspelt_key_loads(file in 0..2usize, line in any::<prop::sample::Index>(), at in 0..12usize) {
            let mut lines: Vec<_> = EMBEDDED[file].1.lines().map(str::to_owned).collect();
            let is_key = |line: &String| line.starts_with(|first: char| first == '[' || first.is_ascii_lowercase());
            let keyed: Vec<_> = (0..lines.len()).filter(|&index| is_key(&lines[index])).collect();
            let line = &mut lines[*line.get(&keyed)];
            line.insert(at % line.find([' ', ']']).unwrap(), 'q');
            prop_assert!(Rules::parse(&lines.join("\n")).is_err());
        }
    }
}
