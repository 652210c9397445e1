//! Reads the cells of one column as an input takes them, however a person or a spreadsheet has spelt them.

use jiff::civil::Date;

use super::file::Input;

const WORDED: [&str; 5] = ["%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%d-%b-%Y"];

/// A name without its case, spaces and marks.
pub fn plain_name(name: &str) -> String {
    name.chars().filter(|one| one.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// How a value spells a date, if it is one and there is no doubt.
pub fn date_format(value: &str) -> Option<String> {
    let formats = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%-d.%-m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y"];
    let spells = |format: &&&str| {
        Date::strptime(format, value).is_ok_and(|date| date.year() > 999 && date.strftime(format).to_string() == value)
    };
    match formats.iter().filter(spells).collect::<Vec<_>>()[..] {
        [first, ..] if first.contains('.') => Some((*first).to_owned()),
        [only] => Some((*only).to_owned()),
        _ => None,
    }
}

/// The three numbers of a date, and the mark between them. A spreadsheet may add midnight.
fn numbers(cell: &str) -> Option<([i16; 3], char)> {
    let day =
        [" 00:00:00", "T00:00:00", " 00:00", " 0:00"].iter().find_map(|end| cell.strip_suffix(end)).unwrap_or(cell);
    let mark = day.chars().find(|one| !one.is_ascii_digit()).filter(|mark| "-/.".contains(*mark))?;
    let parts = day.split(mark).map(|part| part.trim().parse().ok()).collect::<Option<Vec<_>>>()?;
    Some((parts.try_into().ok()?, mark))
}

/// Whether a column's dates begin with the day, where any of them shows that and none shows otherwise.
fn is_day_first<'a>(column: impl Iterator<Item = &'a str>) -> Option<bool> {
    let mut shown =
        column.filter_map(numbers).filter(|(_, mark)| *mark != '.').filter_map(|(numbers, _)| match numbers {
            [13..=31, 1..=12, _] => Some(true),
            [1..=12, 13..=31, _] => Some(false),
            _ => None,
        });
    let first = shown.next()?;
    shown.all(|other| other == first).then_some(first)
}

fn date(cell: &str, day_first: Option<bool>) -> Result<Date, &'static str> {
    let (year, month, day) = match numbers(cell) {
        Some(([year @ 1000..=9999, month, day], _)) => (year, month, day),
        Some(([_, _, 0..=999], _)) => return Err("needs a year of four figures"),
        Some(([day, month, year], mark)) if mark == '.' || day == month || day_first == Some(true) => {
            (year, month, day)
        }
        Some(([month, day, year], _)) if day_first == Some(false) => (year, month, day),
        Some(_) => return Err("could begin with its day or its month: write it as 2027-03-01"),
        None => {
            let read = WORDED.iter().find_map(|format| Date::strptime(format, cell).ok());
            return read.filter(|date| date.year() > 999).ok_or("is not a date");
        }
    };
    let (month, day) = i8::try_from(month).ok().zip(i8::try_from(day).ok()).ok_or("is not a date")?;
    Date::new(year, month, day).map_err(|_| "is not a date")
}

/// How the cells of one column are read.
pub struct Column {
    input: Input,
    day_first: Option<bool>,
}

impl Column {
    pub fn new<'a>(input: &Input, cells: impl Iterator<Item = &'a str>) -> Self {
        let as_recorded = input.date.as_deref().filter(|format| format.contains('/') && format.ends_with('Y'));
        let day_first = is_day_first(cells).or(as_recorded.map(|format| format.starts_with("%d")));
        Self { input: input.clone(), day_first }
    }

    /// The error follows the cell's name in a sentence.
    pub fn read(&self, cell: &str) -> Result<String, &'static str> {
        match &self.input.date {
            _ if cell.is_empty() => self.input.optional.then(String::new).ok_or("is empty"),
            _ if ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"].contains(&cell) => {
                Err("has a formula's error")
            }
            Some(format) => jiff::fmt::strtime::format(format, date(cell, self.day_first)?)
                .map_err(|_| "cannot be spelt as the input's date says"),
            None if self.input.number && cell.parse::<f64>().is_err() => match cell.split_once(',') {
                Some((whole, decimals))
                    if decimals.len() != 3 && format!("{whole}.{decimals}").parse::<f64>().is_ok() =>
                {
                    Ok(format!("{whole}.{decimals}"))
                }
                _ => Err("is not a plain number such as 1200.5"),
            },
            None => Ok(cell.to_owned()),
        }
    }
}
