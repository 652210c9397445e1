//! Tells whether the policy's words can speak for a control: only if it is in a language that they cover.

use std::{collections::HashSet, sync::LazyLock};

use super::confirm::{Label, Signs, assents, words};

/// The languages of the vocabulary.
const BUILT_IN: [&str; 4] = ["en", "de", "fr", "es"];
const THEIR_LETTERS: &str = "äöüßàâçéèêëîïôùûœáíóúñ";

static VOCABULARY: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let lines = include_str!("../../policies/vocabulary.txt").lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).collect()
});

/// A control that shows only these moves the view. A cross or a bin may delete.
const MOVING_SIGNS: &str = "<>‹›«»←→↑↓▲▼◀▶▴▾▸◂⌃⌄…⋯⋮☰?+-−.";

/// How many different words of a page must be known, and what share of them, for the page to vouch for a command in it.
/// Many pages keep a template's `lang="en"`, so that alone proves nothing.
const DECLARED: (usize, f64) = (6, 0.3);
const UNDECLARED: (usize, f64) = (10, 0.45);

/// The same for a choice or an entry, which is mostly named for a thing.
const FOR_A_NAME: (usize, f64) = (1, 0.25);

/// The language of a tag such as `de-CH`.
pub(super) fn of_tag(tag: &str) -> String {
    tag.trim().split(['-', '_']).next().unwrap_or_default().to_lowercase()
}

/// Why the policy cannot tell what an action does from its words, if that is so. `is_listed` knows the policy's own.
pub(super) fn why_unread(
    signs: &Signs,
    languages: &[String],
    is_listed: impl Fn(&str) -> bool,
) -> Option<&'static str> {
    let declared = of_tag(&signs.language);
    let own_languages = languages.iter().any(|language| !BUILT_IN.contains(&&**language));
    let is_known = |word: &String| {
        let stems = ["", "s", "es", "d", "ed", "ing"].iter().filter_map(|end| word.strip_suffix(end));
        let stems = stems.map(str::to_owned).chain([word.replace("ies", "y"), word.replace("ing", "e")]);
        stems.filter(|stem| stem == word || stem.len() > 2).any(|stem| VOCABULARY.contains(&*stem) || is_listed(&stem))
    };
    let page: HashSet<_> = lettered(&signs.page_text).into_iter().collect();
    let known = page.iter().filter(|word| is_known(word)).count();
    let page_has = |(least, share): (usize, f64)| known >= least && known as f64 >= share * page.len() as f64;
    let understood = |text: &str, kind: &str| {
        let said = lettered(text);
        let familiar = said.concat().chars().all(|letter| letter.is_ascii() || THEIR_LETTERS.contains(letter));
        match &*declared {
            _ if words(text).concat().chars().all(char::is_numeric) => true,
            "" if own_languages => true,
            declared if !declared.is_empty() && !languages.iter().any(|language| language == declared) => false,
            declared if !declared.is_empty() && !BUILT_IN.contains(&declared) => true,
            _ if said.is_empty()
                || (familiar && 2 * said.iter().filter(|word| is_known(word)).count() > said.len()) =>
            {
                true
            }
            _ if matches!(kind, "option" | "treeitem" | "tab" | "checkbox" | "radio") => page_has(FOR_A_NAME),
            declared => familiar && page_has(if declared.is_empty() { UNDECLARED } else { DECLARED }),
        }
    };
    let shown =
        || signs.labels.iter().filter(|label| !label.hint && !matches!(&*words(&label.text).concat(), "" | "x"));
    let asks = signs.labels.iter().any(|label| assents(&words(&label.text)));
    let moves = |label: &Label| label.text.chars().all(|sign| MOVING_SIGNS.contains(sign) || sign.is_whitespace());
    let explains = |label: &Label| match label.hint {
        true => lettered(&label.text)
            .iter()
            .any(|word| is_known(word) && !matches!(&**word, "button" | "icon" | "row" | "item" | "action")),
        false => moves(label),
    };
    if languages.is_empty() {
        None
    } else if shown().any(|label| !understood(&label.text, &label.kind))
        || (asks && !understood(&signs.dialog, "dialog"))
    {
        Some("a possible change, since it does not know this control's words")
    } else if signs.command && shown().next().is_none() && !signs.labels.iter().any(explains) {
        Some("a possible change, since no word says what this control does")
    } else {
        None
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

    const ENGLISH: &str = "Home Projects Help My account Search Overview Activity Issues Calendar Settings Acme Oslo";
    const DUTCH: &str =
        "Home Projecten Help Mijn account Zoeken Overzicht Activiteit Kalender Instellingen Details Status";

    #[test]
    fn a_control_is_read_only_on_evidence_of_its_language() {
        for (language, page, kind, text, read) in [
            ("", "", "button", "Next page", true),
            ("", "", "button", "Weiter", true),
            ("", "", "link", "12", true),
            ("", "", "button", "›", true),
            ("", ENGLISH, "link", "Acme Oslo", true),
            ("en-GB", ENGLISH, "button", "Isosurface", true),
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
            assert_eq!(why_unread(&signs, &BUILT_IN.map(Into::into), |_| false).is_none(), read, "{language} {text}");
        }
    }
}
