//! Reads a date in any spelling that has one meaning, and writes it in a field's own.

use jiff::civil::Date;

/// How the months' names start, in English, German, French and Spanish.
const MONTHS: [&[&str]; 12] = [
    &["jan", "jän", "ene"],
    &["feb", "fév", "fev"],
    &["mar", "mär", "mrz"],
    &["apr", "avr", "abr"],
    &["may", "mai"],
    &["jun", "juin"],
    &["jul", "juil"],
    &["aug", "aoû", "aou", "ago"],
    &["sep"],
    &["oct", "okt"],
    &["nov"],
    &["dec", "dez", "déc", "dic"],
];

/// Days of the week that start as a month does.
const NOT_MONTHS: [&str; 2] = ["mardi", "martes"];

fn month_named(word: &str) -> Option<i16> {
    let word = Some(word.to_lowercase()).filter(|word| !NOT_MONTHS.contains(&&**word) && word.chars().count() <= 10)?;
    (1..).zip(MONTHS).find(|(_, starts)| starts.iter().any(|start| word.starts_with(start))).map(|(number, _)| number)
}

fn runs(text: &str, of: fn(char) -> bool) -> impl Iterator<Item = &str> {
    text.split(move |one| !of(one)).filter(|run| !run.is_empty())
}

fn date(year: i16, month: i16, day: i16) -> Option<Date> {
    Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
}

/// The dates that a text can mean: none, one, or two if its day and month could be either way round. The year must have
/// four digits.
pub(super) fn readings(text: &str) -> Vec<Date> {
    let named = runs(text, char::is_alphabetic).find_map(month_named);
    let figures: Vec<_> = runs(text, |one| one.is_ascii_digit()).collect();
    let numbers: Vec<i16> = figures.iter().filter_map(|figure| figure.parse().ok()).collect();
    let wordy = named.is_none() && runs(text, |one| one.is_ascii_alphabetic()).next().is_some();
    let year = figures
        .iter()
        .position(|figure| figure.len() == 4)
        .filter(|_| numbers.len() == figures.len() && !wordy && text.len() < 50);
    let mut found: Vec<_> = match (named, year, &numbers[..]) {
        (Some(month), Some(at), [_, _]) => vec![date(numbers[at], month, numbers[1 - at])],
        (None, Some(0), &[year, month, day]) => vec![date(year, month, day)],
        // Nobody who writes dots puts the month first.
        (None, Some(2), &[day, month, year]) if text.contains('.') => vec![date(year, month, day)],
        (None, Some(2), &[first, second, year]) => vec![date(year, second, first), date(year, first, second)],
        _ => Vec::new(),
    }
    .into_iter()
    .flatten()
    .collect();
    found.dedup();
    found
}

/// The two ends of a range, as people and pickers write one.
pub(super) fn ends(text: &str) -> Option<[&str; 2]> {
    [" to ", " – ", " — ", " - ", "~", "–", "..", ", ", " bis "]
        .iter()
        .find_map(|between| text.split_once(between))
        .map(|(from, to)| [from.trim(), to.trim()])
}

/// The year and the month that a calendar's caption names.
pub(super) fn month_of(caption: &str) -> Option<(i16, i16)> {
    let figures = || runs(caption, |one| one.is_ascii_digit());
    let year = figures().find(|figure| figure.len() == 4)?.parse().ok()?;
    let numbered = || figures().find(|figure| figure.len() <= 2)?.parse().ok().filter(|month| (1..=12).contains(month));
    Some((year, runs(caption, char::is_alphabetic).find_map(month_named).or_else(numbered)?))
}

/// `format` is as a placeholder has it: `dd/mm/yyyy`, `M/D/YY` or `TT.MM.JJJJ`.
pub(super) fn written(date: Date, format: &str) -> String {
    let letters: Vec<_> = format.to_lowercase().chars().collect();
    let part = |run: &[char]| match (run[0], run.len()) {
        ('d' | 't', width) => format!("{:0width$}", date.day()),
        ('m', width) => format!("{:0width$}", date.month()),
        ('y' | 'j', 2) => format!("{:02}", date.year() % 100),
        ('y' | 'j', _) => format!("{:04}", date.year()),
        _ => run.iter().collect(),
    };
    letters.chunk_by(PartialEq::eq).map(part).collect()
}

/// Whether a field's text, whose format is not known, can be this date.
pub(super) fn shows(text: &str, date: Date) -> bool {
    let short = ["dd/mm/yy", "mm/dd/yy", "d/m/yy", "m/d/yy", "yy/mm/dd"].map(|format| written(date, format));
    let dated = text.split_once([' ', 'T']).map_or(text, |(date, _)| date);
    readings(text).contains(&date) || readings(dated).contains(&date) || short.contains(&dated.replace(['.', '-'], "/"))
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn a_spelling_has_no_reading_one_or_two() {
        let read = |text| readings(text).iter().map(Date::to_string).collect::<Vec<_>>().join(" ");
        for text in [
            "2026-03-05",
            "2026/3/5",
            "5 March 2026",
            "Thursday, Mar 5th, 2026",
            "5. März 2026",
            "05.03.2026",
            "2026年3月5日",
        ] {
            assert_eq!(read(text), "2026-03-05", "{text}");
        }
        assert_eq!(
            [read("13/03/2026"), read("3/13/2026"), read("4/4/2026")],
            ["2026-03-13", "2026-03-13", "2026-04-04"]
        );
        assert_eq!(read("11/12/2012"), "2012-12-11 2012-11-12");
        assert!(
            ["31/02/2026", "1/2/26", "Order 12 of 5 in 2026", "March 2026", "2026-03-05T10:00"]
                .iter()
                .all(|text| read(text).is_empty())
        );
        assert_eq!([month_of("Prev Next October 2016 Su Mo"), month_of("2016年10月")], [Some((2016, 10)); 2]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn what_is_written_can_be_read(year in 1000..9999i16, month in 1..=12i16, day in 1..=28i16, format in "(dd/mm/yyyy|M/D/YYYY|yyyy-mm-dd|TT\\.MM\\.JJJJ|mm-dd-yy)") {
            let date = date(year, month, day).unwrap();
            prop_assert!(shows(&written(date, &format), date));
        }
    }
}
