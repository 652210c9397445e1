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

/// Whether a date begins with its day, if it shows that.
fn is_day_first(cell: &str) -> Option<bool> {
    match numbers(cell).filter(|(_, mark)| *mark != '.')?.0 {
        [13..=31, 1..=12, _] => Some(true),
        [1..=12, 13..=31, _] => Some(false),
        _ => None,
    }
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

/// The mark before a number's decimals, if the number shows that. `1,200` and `1.200` do not.
fn decimal_mark(cell: &str) -> Option<char> {
    let (whole, last) = cell.split_at(cell.rfind(['.', ','])?);
    let (mark, other) = if last.starts_with('.') { ('.', ',') } else { (',', '.') };
    let whole = whole.trim_start_matches(['-', '−', '+']);
    let could_group = last.len() == 4 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    if whole.contains(mark) { Some(other) } else { (!could_group).then_some(mark) }
}

/// With a point before its decimals, and nothing between its thousands.
fn number(cell: &str, columns_mark: Option<char>) -> Result<String, &'static str> {
    let mark = decimal_mark(cell).or(columns_mark).or((!cell.contains(',')).then_some('.'));
    let mark = mark.ok_or("could have thousands or decimals after its comma: write it as 1200 or 1.2")?;
    let (whole, decimals) = cell.split_at(cell.find(mark).unwrap_or(cell.len()));
    let is_gap = |one: char| one.is_whitespace() || ".,'’".contains(one);
    let grouped = whole.split(is_gap).skip(1).all(|group| group.len() == 3);
    let plain = whole.replace(is_gap, "").replace('−', "-") + &decimals.replacen(mark, ".", 1);
    (grouped && plain.parse().is_ok_and(f64::is_finite)).then_some(plain).ok_or("is not a plain number such as 1200.5")
}

/// What all that show anything agree on.
fn agreed<T: PartialEq>(mut shown: impl Iterator<Item = T>) -> Option<T> {
    let first = shown.next()?;
    shown.all(|other| other == first).then_some(first)
}

/// How the cells of one column are read.
pub struct Column {
    input: Input,
    day_first: Option<bool>,
    decimal_mark: Option<char>,
}

impl Column {
    pub fn new<'a>(input: &Input, cells: impl Iterator<Item = &'a str> + Clone) -> Self {
        let as_recorded = input.date.as_deref().filter(|format| format.contains('/') && format.ends_with('Y'));
        let day_first =
            agreed(cells.clone().filter_map(is_day_first)).or(as_recorded.map(|format| format.starts_with("%d")));
        Self { input: input.clone(), day_first, decimal_mark: agreed(cells.filter_map(decimal_mark)) }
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
            None if self.input.number => number(cell, self.decimal_mark),
            None => Ok(cell.to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_by_the_marks_of_its_column() {
        for (cells, last) in [
            (&["1,200.5"][..], Some("1200.5")),
            (&["−1.200,50"], Some("-1200.50")),
            (&["1\u{a0}200,5"], Some("1200.5")),
            (&["0,125"], Some("0.125")),
            (&["1.200"], Some("1.200")),
            (&["2,5", "1.200"], Some("1200")),
            (&["2.5", "1,200"], Some("1200")),
            (&["1,200"], None),
            (&["1.3.2027"], None),
            (&["NaN"], None),
        ] {
            let column = Column::new(&Input { number: true, ..Input::default() }, cells.iter().copied());
            assert_eq!(column.read(cells[cells.len() - 1]).ok().as_deref(), last, "{cells:?}");
        }
    }
}
