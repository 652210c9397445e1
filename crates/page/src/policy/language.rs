//! Tells whether the policy's words can speak for a control: only if it is in a language that they cover.

use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

use super::{
    confirm::{Signs, assents, words},
    rules::{Rules, language_of},
};
use crate::protocol::Label;

/// The letters beyond ASCII of the vocabulary's languages.
const THEIR_LETTERS: &str = "äöüßàâçéèêëîïôùûœáíóúñ";

/// The words of each language, and under [`ANY`] those of many.
static VOCABULARY: LazyLock<HashMap<&str, HashSet<&str>>> = LazyLock::new(|| {
    let groups = include_str!("../../policies/vocabulary.txt").split("\n[").skip(1);
    groups
        .filter_map(|group| group.split_once(']'))
        .map(|(name, words)| (name, words.split_whitespace().collect()))
        .collect()
});
const ANY: &str = "any";

/// A control that shows only these moves the view. A cross or a bin may delete.
const MOVING_SIGNS: &str = "<>‹›«»←→↑↓▲▼◀▶▴▾▸◂⌃⌄…⋯⋮☰?+-−.";

/// How many different words of a page must be in one language, and what share of them, for the page to count as in it.
type Evidence = (usize, f64);

/// Many pages keep a template's `lang="en"`, so that alone proves nothing.
const DECLARED: Evidence = (5, 0.3);
const UNDECLARED: Evidence = (10, 0.45);

/// For a choice or an entry, which is mostly named for a thing.
const FOR_A_NAME: Evidence = (1, 0.25);

fn stems(word: &str) -> impl Iterator<Item = String> {
    let shorter = ["s", "es", "d", "ed", "ing"].into_iter().filter_map(|end| word.strip_suffix(end).map(str::to_owned));
    let others = shorter.chain([word.replace("ies", "y"), word.replace("ing", "e")]).filter(|stem| stem.len() > 2);
    others.chain([word.to_owned()])
}

fn is_in(group: &str, word: &str) -> bool {
    VOCABULARY.get(group).is_some_and(|words| stems(word).any(|stem| words.contains(&*stem)))
}

/// Reads one action's labels.
pub(super) struct Reader<'a> {
    signs: &'a Signs,
    rules: &'a Rules,
    /// The language that the page names, if any.
    declared: String,
}

impl<'a> Reader<'a> {
    pub fn new(signs: &'a Signs, rules: &'a Rules) -> Self {
        Self { signs, rules, declared: language_of(&signs.language) }
    }

    /// Why the policy cannot tell from its words what the action does, if that is so.
    pub fn why_unread(&self) -> Option<&'static str> {
        let Signs { labels, dialog, command, .. } = self.signs;
        let shown = || labels.iter().filter(|label| !label.hint && !matches!(&*words(&label.text).concat(), "" | "x"));
        let asks = labels.iter().any(|label| assents(&words(&label.text)));
        if self.rules.languages.is_empty() {
            None
        } else if shown().any(|label| !self.reads(&label.text, &label.kind)) || (asks && !self.reads(dialog, "dialog"))
        {
            Some("a possible change, since it does not know this control's words")
        } else if *command && shown().next().is_none() && !labels.iter().any(|label| self.explains_icon(label)) {
            Some("a possible change, since no word says what this control does")
        } else {
            None
        }
    }

    fn reads(&self, text: &str, kind: &str) -> bool {
        let (languages, built_in) = (&self.rules.languages, |language: &str| VOCABULARY.contains_key(language));
        if words(text).concat().chars().all(char::is_numeric) {
            return true;
        } else if self.declared.is_empty() && !languages.iter().all(|language| built_in(language)) {
            // The user has added a language, and its words.
            return true;
        } else if !self.declared.is_empty() && !built_in(&self.declared) {
            return languages.contains(&self.declared);
        }
        let said = lettered(text);
        let known = said.iter().filter(|word| self.knows(word)).count();
        let letters = || said.iter().flat_map(|word| word.chars());
        let familiar = letters().all(|letter| letter.is_ascii() || THEIR_LETTERS.contains(letter));
        // A person's name has two words, and may have any Latin letter.
        let could_be_name = said.len() > 1 && letters().all(|letter| letter < '\u{250}');
        let page_is_known = || self.page_has(if self.declared.is_empty() { UNDECLARED } else { DECLARED });
        match kind {
            _ if said.is_empty() || (familiar && 2 * known > said.len()) => true,
            "option" | "treeitem" | "tab" | "checkbox" | "radio" => self.page_has(FOR_A_NAME),
            "button" | "menuitem" | "dialog" => familiar && known > 0 && page_is_known(),
            _ => (familiar || could_be_name) && page_is_known(),
        }
    }

    fn knows(&self, word: &str) -> bool {
        VOCABULARY.keys().any(|group| is_in(group, word))
            || stems(word).any(|stem| self.rules.confirm.iter().any(|rule| rule.has_word(&stem)))
    }

    fn page_has(&self, (least, share): Evidence) -> bool {
        let page: HashSet<_> = lettered(&self.signs.page_text).into_iter().filter(|word| !is_in(ANY, word)).collect();
        let candidates = VOCABULARY.keys().filter(|group| self.declared.is_empty() || **group == self.declared);
        let known =
            candidates.map(|group| page.iter().filter(|word| is_in(group, word)).count()).max().unwrap_or_default();
        known >= least && known as f64 >= share * page.len() as f64
    }

    fn explains_icon(&self, label: &Label) -> bool {
        let tells =
            |word: &String| self.knows(word) && !matches!(&**word, "button" | "icon" | "row" | "item" | "action");
        match label.hint {
            true => lettered(&label.text).iter().any(tells),
            false => label.text.chars().all(|sign| MOVING_SIGNS.contains(sign) || sign.is_whitespace()),
        }
    }
}

/// The words that can show a language: no figures, and no lone Latin letters.
fn lettered(text: &str) -> Vec<String> {
    let mut all = words(text);
    all.retain(|word| word.len() > 1 && word.chars().all(|letter| !letter.is_numeric()));
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    const ENGLISH: &str =
        "Home Projects Help My account Search Overview Activity Issues Calendar Settings Sign out Last week Acme Oslo";
    const DUTCH: &str =
        "Home Dashboard Account Contact Status Help Support Team Info Project Details Klanten Zoeken Instellingen";
    const PORTUGUESE: &str =
        "Clientes Pedidos Produtos Editar Nome Data Sair Ajuda Buscar Filtrar Cancelar Lista Perfil Conta";

    #[test]
    fn a_control_is_read_only_on_evidence_of_its_language() {
        let rules = Rules::embedded("guarded").unwrap();
        for (language, page, kind, text, read) in [
            ("", "", "button", "Next page", true),
            ("", "", "button", "Weiter", true),
            ("", "", "link", "12", true),
            ("", "", "button", "›", true),
            ("", ENGLISH, "link", "Acme Oslo", true),
            ("en-GB", ENGLISH, "button", "Show isosurface", true),
            ("en", ENGLISH, "link", "Søren Holm", true),
            ("en", ENGLISH, "button", "Verwijderen", false),
            ("en", ENGLISH, "link", "Usuń", false),
            ("en", DUTCH, "link", "Verwijderen", false),
            ("en", PORTUGUESE, "link", "Excluir", false),
            ("", PORTUGUESE, "link", "Excluir", false),
            ("", ENGLISH, "option", "Łódź", true),
            ("nl", ENGLISH, "button", "Details", false),
            ("", "", "button", "Verwijderen", false),
            ("", "", "button", "Item verwijderen", false),
            ("", DUTCH, "link", "Verwijderen", false),
            ("en", DUTCH, "button", "Verwijderen", false),
            ("en", ENGLISH, "button", "Usuń", false),
            ("en", ENGLISH, "button", "削除", false),
            ("", "Удалить Выбрать", "option", "Удалить", false),
            ("en", ENGLISH, "button", "🗑", false),
            ("en", ENGLISH, "button", "×", false),
            ("en", ENGLISH, "link", "X", false),
        ] {
            let labels = vec![Label::shown(kind, text)];
            let signs =
                Signs { labels, language: language.into(), page_text: page.into(), command: true, ..Signs::default() };
            assert_eq!(Reader::new(&signs, &rules).why_unread().is_none(), read, "{language} {text}");
        }
    }
}
