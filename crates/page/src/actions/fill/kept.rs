//! Whether a text field holds what it was given.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::dates;

/// A number with one of the two decimal signs, and the other or an apostrophe between its thousands.
#[expect(clippy::unwrap_used, reason = "the patterns are constants")]
static NUMBERS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [(",", r"\."), (r"\.", ",")].map(|(group, point)| {
        Regex::new(&format!(
            r"^[^\w.,-]*(-?)[^\w.,]*(\d*|\d{{1,3}}(?:['’{group}]\d{{2,3}})*['’{group}]\d{{3}})(?:{point}(\d*))?[^\w.,]*$"
        ))
        .unwrap()
    })
});

/// The numbers that a text can be, as sign, whole part and fraction. The first is with a decimal point.
fn readings(text: &str) -> Vec<(bool, String, String)> {
    let read = |number: &Regex| {
        let found = number.captures(text).filter(|_| text.contains(|one: char| one.is_ascii_digit()))?;
        let digits =
            |index| found.get(index).map_or("", |part| part.as_str()).replace(|one: char| !one.is_ascii_digit(), "");
        Some((
            !found[1].is_empty() || (text.starts_with('(') && text.ends_with(')')),
            digits(2).trim_start_matches('0').to_owned(),
            digits(3).trim_end_matches('0').to_owned(),
        ))
    };
    NUMBERS.iter().filter_map(read).collect()
}

fn currency(text: &str) -> Option<char> {
    text.chars().find(|one| "$€£¥₹".contains(*one))
}

/// A mask may take a number's punctuation out, or put its country's code before it.
fn is_same_phone(given: &str, holds: &str) -> bool {
    let digits = |text: &str| {
        let is_phone = text.chars().all(|one| one.is_ascii_digit() || "+-()".contains(one)) && !text.starts_with('-');
        Some(text.replace(|one: char| !one.is_ascii_digit(), "")).filter(|digits| is_phone && digits.len() >= 7)
    };
    let code_digits = if holds.starts_with('+') && !given.starts_with('+') { 3 } else { 0 };
    digits(given)
        .zip(digits(holds))
        .is_some_and(|(given, held)| held.ends_with(&given) && held.len() <= given.len() + code_digits)
}

/// An amount without the currency or the unit that stands apart from it, as in `USD 5` and `5 kg`.
fn without_unit(text: &str) -> &str {
    let is_unit = |word: &str| {
        word.chars().count() <= 3
            && word.chars().all(char::is_alphabetic)
            && !["k", "m", "bn", "mio", "am", "pm"].contains(&&*word.to_lowercase())
    };
    let text = text.split_once(char::is_whitespace).filter(|(word, _)| is_unit(word)).map_or(text, |(_, rest)| rest);
    text.rsplit_once(char::is_whitespace).filter(|(_, word)| is_unit(word)).map_or(text, |(rest, _)| rest)
}

fn line_kept(given: &str, holds: &str) -> bool {
    let (numbers, held) = (readings(given), readings(holds));
    // A code's leading zeros count.
    let is_code = given.starts_with('0') && given[1..].starts_with(|one: char| one.is_ascii_digit());
    if let (Some(number), false, false) = (numbers.first(), held.is_empty(), is_code) {
        return held.contains(number)
            && currency(given).is_none_or(|given| currency(holds).is_none_or(|held| held == given));
    }
    if is_same_phone(given, holds) || (given.contains(':') && holds.strip_prefix('0') == Some(given)) {
        return true;
    }
    let mut wanted = given.chars().peekable();
    holds.chars().all(|character| wanted.next_if_eq(&character).is_some() || !character.is_alphanumeric())
        && wanted.next().is_none()
}

/// A page may change case and spacing, add punctuation as a mask does, and spell a number or a date its own way.
/// It may not drop or add a letter or digit, make
/// one number into another, or run lines together.
pub(super) fn kept(given: &str, holds: &str) -> bool {
    let (day, is_number) = (dates::readings(given), given.parse::<f64>().is_ok());
    if day.len() == 1 && dates::readings(holds) == day {
        return true;
    }
    let holds = if is_number { without_unit(holds) } else { holds };
    let lines = |text: &str| {
        let plain = text.lines().map(|line| line.to_lowercase().split_whitespace().collect::<String>());
        plain.filter(|line| !line.is_empty()).collect::<Vec<_>>()
    };
    match (lines(given), lines(holds)) {
        (given, holds) if given.len() <= 1 && holds.len() <= 1 => line_kept(&given.concat(), &holds.concat()),
        (given, holds) => {
            given.len() == holds.len() && given.iter().zip(&holds).all(|(one, held)| line_kept(one, held))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_may_dress_a_value() {
        let phones = [("5551234567", "(555) 123-4567"), ("5551234567", "555.123.4567"), ("01022027", "01.02.2027")];
        let texts = [("ab c", "AB C"), ("", "__/__"), ("a\n\nb", "a\nb\n"), ("1230", "12:30")];
        let respelt = [
            ("555-123-4567", "5551234567"),
            ("5551234567", "+1 (555) 123-4567"),
            ("9:30", "09:30"),
            (".5", "0.50"),
            ("-45", "(45.00)"),
            ("2027-03-01", "Mar 1, 2027"),
        ];
        let amounts = ["USD 1,250.00", "1250 kg", "$1,250.00", "1.250", "1.250,00 €", "1 250", "1’250.0"]
            .map(|holds| ("1250", holds));
        for (given, holds) in
            phones.into_iter().chain(texts).chain(respelt).chain(amounts).chain([("12.5", "12,50"), ("-5", "-$5.00")])
        {
            assert!(kept(given, holds), "{given} {holds}");
        }
    }

    #[test]
    fn a_page_may_not_change_a_value() {
        let numbers = [("1.5", "15"), ("15", "0.15"), ("-5", "5"), ("5", "-5"), ("1,5", "15"), ("1.250", "1250")];
        let respelt =
            [("€50", "$50.00"), ("9:30", "9:30 PM"), ("2027-03-01", "Jan 3, 2027"), ("5551234567", "15551234567")];
        let amounts =
            ["(1,250.00)", "1250 k", "12,50", "12.50", "$12.50", "125,0 €", "1,250,000"].map(|holds| ("1250", holds));
        let texts = [("abc1", "1"), ("ab", "abc"), ("x", ""), ("007", "7"), ("a.\nb.", "a.b."), ("a b", "a\nb")];
        for (given, holds) in numbers
            .into_iter()
            .chain(amounts)
            .chain(texts)
            .chain(respelt)
            .chain([("4111111111111111111", "4111111111111111112")])
        {
            assert!(!kept(given, holds), "{given} {holds}");
        }
    }
}
