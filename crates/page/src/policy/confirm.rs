//! Tells which actions need confirmation, from what their element is and says.

use serde::Deserialize;
use webhelm_engine::Chord;

use crate::{protocol::Label, text};

pub const UPLOAD: &str = "upload";
pub const DOWNLOAD: &str = "download";
/// Sending a form, or agreeing to the page's question.
pub(crate) const SUBMIT: &str = "submit";

/// The kinds that are known without words.
pub(super) const BUILT_IN: [&str; 3] = [UPLOAD, DOWNLOAD, SUBMIT];

/// A button that starts with one of these means what its dialog asks.
const ASSENT: [&str; 13] =
    ["ok", "okay", "yes", "continue", "proceed", "accept", "agree", "sure", "understood", "i", "ja", "oui", "sí"];

/// A longer link is a sentence or a title, and only its start is taken for a command.
const COMMAND_WORDS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Level {
    None,
    /// The agent says that it means to.
    Acknowledge,
    /// A person agrees.
    Approve,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Phrase(Vec<String>);

impl TryFrom<String> for Phrase {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let phrase = Some(words(&written)).filter(|words| !words.is_empty());
        phrase.map(Self).ok_or_else(|| format!("{} has no word in it", text::excerpt(&written)))
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Shortcut(Chord);

impl TryFrom<String> for Shortcut {
    type Error = webhelm_engine::KeyError;

    fn try_from(written: String) -> Result<Self, Self::Error> {
        written.parse().map(Self)
    }
}

/// Whether a chord has this key, and at least these modifiers.
pub(crate) fn includes(chord: &Chord, part: &Chord) -> bool {
    chord.key.key.eq_ignore_ascii_case(&part.key.key) && part.modifiers.iter().all(|key| chord.modifiers.contains(key))
}

impl Label {
    pub fn shown(kind: &str, text: &str) -> Self {
        Self { kind: kind.into(), text: text.into(), hint: false }
    }
}

/// What is known of an action's consequences.
#[derive(Debug, Default)]
pub(crate) struct Signs {
    pub kinds: Vec<&'static str>,
    pub labels: Vec<Label>,
    /// What the dialog around the element says.
    pub dialog: String,
    /// The `lang` that holds for the element.
    pub language: String,
    /// Some of the page's headings, labels and controls.
    pub page_text: String,
    /// The element is there to do something, as a button is.
    pub command: bool,
    pub chord: Option<Chord>,
    /// The keys go to a text field, where those without a modifier only edit.
    pub editing: bool,
    /// It could do anything, as a script can.
    pub anything: bool,
}

impl Signs {
    /// Takes these phrases out of the labels. Each leaves a word in its place, so that no other becomes the first.
    pub(super) fn forget(&mut self, harmless: &[Phrase]) {
        for label in self.labels.iter_mut().filter(|label| !words(&label.text).is_empty()) {
            let mut said = words(&label.text);
            for Phrase(phrase) in harmless {
                while let Some(at) = said.windows(phrase.len()).position(|there| there == phrase && there != ["the"]) {
                    said.splice(at..at + phrase.len(), ["the".to_owned()]);
                }
            }
            label.text = said.join(" ");
        }
    }
}

pub(super) fn assents(said: &[String]) -> bool {
    said.first().is_some_and(|first| ASSENT.contains(&&**first))
}

#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub kind: String,
    pub level: Level,
    pub phrases: Vec<Phrase>,
    pub shortcuts: Vec<Shortcut>,
}

impl Rule {
    pub fn new(kind: &str, level: Level) -> Self {
        Self { kind: kind.to_owned(), level, phrases: Vec::new(), shortcuts: Vec::new() }
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.phrases.iter().any(|Phrase(phrase)| phrase.iter().any(|own| own == word))
    }

    pub fn can_apply(&self) -> bool {
        BUILT_IN.contains(&&*self.kind) || !self.phrases.is_empty() || !self.shortcuts.is_empty()
    }

    pub fn applies(&self, signs: &Signs) -> bool {
        let pressed = |Shortcut(shortcut): &Shortcut| {
            let edits = signs.editing && shortcut.modifiers.is_empty();
            !edits && signs.chord.as_ref().is_some_and(|chord| includes(chord, shortcut))
        };
        signs.anything
            || signs.kinds.contains(&&*self.kind)
            || self.shortcuts.iter().any(pressed)
            || signs.labels.iter().any(|label| self.is_said(&label.text, &label.kind))
            || (signs.labels.iter().any(|label| assents(&words(&label.text))) && self.is_said(&signs.dialog, "dialog"))
    }

    fn is_said(&self, text: &str, kind: &str) -> bool {
        let said = words(text);
        // An entry of a tree or a tab is often named for a thing, as "Run 1" is.
        let names_things = matches!(kind, "treeitem" | "tab");
        let titled = matches!(kind, "link" | "option");
        let only_first = names_things || (titled && said.len() > COMMAND_WORDS && !assents(&said));
        let counts_things = names_things || (titled && self.kind == "compute" && said.len() == 2);
        let numbered = |at: usize| said.get(at).is_some_and(|word| word.starts_with(|first: char| first.is_numeric()));
        self.phrases.iter().any(|Phrase(phrase)| {
            let mut places = (0..said.len()).take(if only_first { 1 } else { said.len() });
            places.any(|at| said[at..].starts_with(phrase) && !(counts_things && numbered(at + phrase.len())))
        })
    }
}

/// In lower case. `saveAll` has two, and in scripts without spaces each character is one.
pub(super) fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut before = ' ';
    for character in text::inline(text).chars() {
        let unspaced = |character: char| character >= '\u{2e80}';
        if (before.is_lowercase() && character.is_uppercase()) || unspaced(before) || unspaced(character) {
            spaced.push(' ');
        }
        spaced.extend(character.to_lowercase());
        before = character;
    }
    spaced
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::Rules;

    fn kinds(mut signs: Signs) -> String {
        let rules = Rules::parse("version = 1\nextends = 'simscale'\nwords.delete = ['删除']").unwrap();
        signs.forget(&rules.harmless);
        rules.confirm.iter().filter(|rule| rule.applies(&signs)).map(|rule| &*rule.kind).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_label_is_judged_by_whole_words_and_by_its_kind() {
        for (kind, text, expected) in [
            ("button", "Yes, DELETE it", "delete"),
            ("button", "De\u{200b}lete", "delete"),
            ("button", "saveAndRun", "compute save"),
            ("button", "Place order", "pay"),
            ("button", "确认删除项目", "delete"),
            ("button", "Address", ""),
            ("button", "Deleted items", ""),
            ("link", "Really remove", "delete"),
            ("link", "How to save core hours", ""),
            ("treeitem", "Run 12", ""),
            ("treeitem", "Latest run", ""),
            ("treeitem", "Delete mesh", "delete"),
            ("button", "Delete 3 items", "delete"),
            ("button", "Conjugate heat transfer", ""),
            ("button", "Delete heat transfer", "delete"),
            ("tab", "Post-processor", ""),
            ("option", "New York", ""),
            ("link", "Run 1", ""),
            ("link", "Yes, I want to permanently delete this project", "delete"),
            ("button", "I understand", "delete"),
            ("button", "OK", "delete"),
            ("button", "Cancel", ""),
        ] {
            let labels = vec![Label::shown(kind, text)];
            let dialog =
                if matches!(text, "OK" | "Cancel" | "I understand") { "Delete the mesh?" } else { "" }.to_owned();
            assert_eq!(kinds(Signs { labels, dialog, ..Signs::default() }), expected, "{text}");
        }
    }

    #[test]
    fn a_bare_key_counts_only_outside_text() {
        for (key, editing, expected) in
            [("Delete", false, "delete"), ("Delete", true, ""), ("Ctrl+Shift+S", true, "save"), ("s", false, "")]
        {
            assert_eq!(kinds(Signs { chord: key.parse().ok(), editing, ..Signs::default() }), expected, "{key}");
        }
    }
}
