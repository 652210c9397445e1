//! What shows that a step has worked, or was refused. A sign is a line of the page, with `*` for what varies in it.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::template::{self, Piece, Values};

/// One word that changes from row to row: it has a figure in it, or belongs to a date.
const VARYING: &str = r"(?:\S*\d\S*|\*|(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|january|february|march|april|june|july|august|september|october|november|december|(?:mon|tues|wednes|thurs|fri|satur|sun)day|[ap]\.?m)[.,]?)";

const LONGEST: usize = 300;

fn regex(source: &str) -> Option<Regex> {
    Regex::new(source).ok()
}

fn words(list: &str) -> Option<Regex> {
    regex(&format!(r"\b(?:{})", list.split_whitespace().collect::<Vec<_>>().join("|")))
}

static IS_VARYING: LazyLock<Option<Regex>> = LazyLock::new(|| regex(&format!("^{VARYING}$")));

// These lists only choose among lines, and keep a row from being called failed. None of them makes a row done.
static SUCCESS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    words(
        "success saved created added filed received thank sent submitted updated changed deleted removed complete booked \
         registered recorded accepted queued posted done receipt erfolg gespeichert angelegt danke enregistr cré ajout \
         merci guardad cread gracias",
    )
});
static REFUSAL: LazyLock<Option<Regex>> = LazyLock::new(|| {
    words(
        r"error invalid required must cannot can.t couldn.t not\b no\b already fail wrong too\b denied refused rejected
          correct duplicate exceed unknown fehler ungültig nicht muss bereits erreur doit déjà pas\b inválid debe",
    )
});
static FAULT: LazyLock<Option<Regex>> =
    LazyLock::new(|| words(r"timed?.?out server.error unavailable gateway network connection went.wrong unexpected"));
static COMMAND: LazyLock<Option<Regex>> = LazyLock::new(|| {
    regex(concat!(
        r"^(?:approve|accept|reject|confirm|delete|remove|release|pay|send|submit|save|archive|mark as|genehmigen|",
        r"freigeben|löschen|approuver|valider|supprimer|aprobar|eliminar)\b"
    ))
});
static SEARCH: LazyLock<Option<Regex>> = LazyLock::new(|| words(r"search find\b filter look.?up such recherch busca"));

fn says(list: &LazyLock<Option<Regex>>, text: &str) -> bool {
    list.as_ref().is_some_and(|list| list.is_match(&text.to_lowercase()))
}

pub fn sounds_done(text: &str) -> bool {
    says(&SUCCESS, text) && !says(&REFUSAL, text)
}

/// Whether any part of it does, as in "Saved, but no mail was sent".
pub fn sounds_partly_done(text: &str) -> bool {
    text.split([',', '.', ';', ':', '!', '(', '–', '—']).flat_map(|part| part.split(" but ")).any(sounds_done)
}

/// Whether a control's name tells the application to do something, which a link can too.
pub fn sounds_like_command(name: &str) -> bool {
    says(&COMMAND, name)
}

pub fn sounds_refused(text: &str) -> bool {
    says(&REFUSAL, text)
}

/// After such words, the application itself may not know what became of the data.
pub fn sounds_broken(text: &str) -> bool {
    says(&FAULT, text)
}

pub fn sounds_like_search(name: &str) -> bool {
    says(&SEARCH, name)
}

pub fn is_progress(text: &str) -> bool {
    text.ends_with('…') || text.ends_with("...")
}

fn plain(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// A line as a sign. A mere number is left open even if an input has it, which may be chance.
pub fn of_line(line: &str, examples: &[(String, String)]) -> String {
    let worded: Vec<_> = examples.iter().filter(|(_, value)| value.contains(char::is_alphabetic)).cloned().collect();
    let general = template::generalise(line, &worded);
    let mut sign = String::new();
    for piece in template::pieces(&general, |name| worded.iter().any(|(known, _)| known == name)) {
        match piece {
            Piece::Name(name) => sign += &template::placeholder(name),
            Piece::Text(text) => {
                for word in text.split_inclusive(' ') {
                    let (bare, space) = word.split_at(word.trim_end().len());
                    match says(&IS_VARYING, bare) {
                        true if sign.ends_with("* ") => sign.truncate(sign.len() - 1 + space.len()),
                        true => sign += &format!("*{space}"),
                        false => sign += word,
                    }
                }
            }
        }
    }
    sign
}

/// The likeliest confirmation among what an action brought, and whether its words say so.
pub fn choose(
    messages: &[String],
    lines: &[String],
    expected: Option<&str>,
    examples: &[(String, String)],
) -> Option<(String, bool)> {
    let all = messages.iter().map(|text| (text, 3)).chain(lines.iter().map(|text| (text, 0)));
    let scored = all.filter(|(text, _)| text.len() <= LONGEST && !is_progress(text)).filter_map(|(text, marked)| {
        let sign = of_line(text, examples);
        let own = template::pieces(&sign, |_| true).into_iter().filter_map(|piece| match piece {
            Piece::Text(text) => Some(text),
            Piece::Name(_) => None,
        });
        let own: String = own.collect();
        let is_expected = expected.is_some_and(|expected| plain(text).contains(&plain(expected)));
        let (has_input, has_figure) = (own.len() < sign.len(), sign.contains('*'));
        let score = marked
            + 20 * usize::from(is_expected)
            + 4 * usize::from(sounds_done(&own))
            + usize::from(has_input)
            + usize::from(has_figure)
            + usize::from(lines.len() == 1);
        let speaks = has_input || own.contains(char::is_alphabetic);
        let counts = is_expected || (score > usize::from(has_figure) && !sounds_refused(&own));
        (speaks && counts).then(|| (score, sign, is_expected || sounds_done(&own)))
    });
    scored.rev().max_by_key(|(score, ..)| *score).map(|(_, sign, worded)| (sign, worded))
}

/// A piece of a sign's own text, as a regular expression for text in small letters with single spaces.
pub fn source(text: &str) -> String {
    let parts: Vec<_> = text
        .to_lowercase()
        .split('*')
        .map(|part| regex_lite::escape(part).replace(char::is_whitespace, " ?"))
        .collect();
    parts.join(&format!("{VARYING}(?: {VARYING})*")).replace(r"\#", "#").replace(r"\&", "&").replace(r"\~", "~")
}

/// Whether it has no word of its own, so that a page which only repeats a row could fit it.
pub fn is_echo(sign: &str) -> bool {
    let is_worded = |piece: &Piece| matches!(piece, Piece::Text(text) if text.contains(char::is_alphabetic));
    !template::pieces(sign, |_| true).iter().any(is_worded)
}

pub struct Sign(Option<Regex>);

impl Sign {
    fn new(sign: &str, values: &Values, [start, end]: [&str; 2]) -> Self {
        let pieces = template::pieces(sign.trim(), |name| values.contains_key(name));
        let parts = pieces.into_iter().map(|piece| match piece {
            Piece::Text(text) => source(text),
            Piece::Name(name) => regex_lite::escape(&plain(&values[name])),
        });
        Self(regex(&format!("{start}{}{end}", parts.collect::<String>())))
    }

    /// One that a whole line must fit.
    pub fn line(sign: &str, values: &Values) -> Self {
        Self::new(sign, values, ["^", "$"])
    }

    /// One that may be among other words.
    pub fn words(sign: &str, values: &Values) -> Self {
        Self::new(sign, values, [r"(?:^|[^\w-])", r"(?:$|[^\w-])"])
    }

    /// One that has any text for each input, and may be among other words: an application may respell what it was given.
    pub fn loose(sign: &str) -> Self {
        let parts = template::pieces(sign.trim(), |_| true).into_iter().map(|piece| match piece {
            Piece::Text(text) => source(text),
            Piece::Name(_) => ".+".to_owned(),
        });
        Self(regex(&parts.collect::<String>()).filter(|_| !is_echo(sign)))
    }

    pub fn fits(&self, text: &str) -> bool {
        self.0.as_ref().is_some_and(|sign| sign.is_match(&plain(text)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_and_dates_are_left_open_and_nothing_else() {
        let examples = [("item".to_owned(), "Pump".to_owned()), ("count".to_owned(), "1003".to_owned())];
        let sign = of_line("Claim #1003 for “Pump” filed on March 1, 2027.", &examples);
        assert_eq!(sign, "Claim * for “{{item}}” filed on *");
        let sign = Sign::line(&sign, &Values::from([("item".into(), "A.* (b)".into())]));
        assert!(sign.fits("Claim #7 for “a.*  (b)” filed on 2 May 2028"));
        for other in [
            "Claim not for “A.* (b)” filed on 1",
            "Claim 7 for “Ab (b)” filed on 1",
            "No Claim 7 for “A.* (b)” filed on 1",
        ] {
            assert!(!sign.fits(other), "{other}");
        }
    }

    #[test]
    fn a_heading_that_any_answer_would_have_is_no_sign() {
        let lines = |all: &[&str]| all.iter().map(|line| (*line).to_owned()).collect::<Vec<_>>();
        assert_eq!(choose(&[], &lines(&["Result", "Page 1"]), None, &[]), None);
        assert_eq!(choose(&[], &lines(&["Result", "Claim 7 filed"]), None, &[]), Some(("Claim * filed".into(), true)));
    }
}
