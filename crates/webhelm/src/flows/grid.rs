//! Reads the cells of a CSV or XLSX file, and finds its header.

use std::io::Cursor;

use calamine::{Data, Reader, SheetVisible, Xlsx};
use webhelm_page::{text, typed_files};

use super::cells::plain_name;

/// How far down a header may stand.
const TITLE_ROWS: usize = 30;

/// The rows that are not empty. Their text is in one piece, so that a long sheet takes little more memory than its file.
#[derive(Default)]
pub struct Grid {
    text: String,
    /// Where each cell ends in the text.
    ends: Vec<usize>,
    /// Each row's number as a spreadsheet has it, and its first cell.
    rows: Vec<(usize, usize)>,
}

impl Grid {
    fn add(&mut self, number: usize, cells: impl Iterator<Item = String>) {
        let mut cells: Vec<_> = cells.map(|cell| cell.trim().replace("\r\n", "\n")).collect();
        while cells.pop_if(|last| last.is_empty()).is_some() {}
        self.rows.extend((!cells.is_empty()).then_some((number, self.ends.len())));
        for cell in cells {
            self.text += &cell;
            self.ends.push(self.text.len());
        }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn number(&self, at: usize) -> usize {
        self.rows[at].0
    }

    /// Up to the last that is not empty.
    pub fn cells(&self, at: usize) -> impl ExactSizeIterator<Item = &str> {
        let end = self.rows.get(at + 1).map_or(self.ends.len(), |next| next.1);
        let start = |cell: usize| cell.checked_sub(1).map_or(0, |before| self.ends[before]);
        (self.rows.get(at).map_or(end, |row| row.1)..end).map(move |cell| &self.text[start(cell)..self.ends[cell]])
    }

    /// The row near the top that has most of the names, and how many it has.
    pub fn header(&self, names: &[String]) -> (usize, usize) {
        let has =
            |at| names.iter().filter(|name| self.cells(at).any(|cell| plain_name(cell) == plain_name(name))).count();
        let rows = (0..self.len().min(TITLE_ROWS)).rev().map(|at| (at, has(at)));
        rows.max_by_key(|(at, count)| (*count, self.cells(*at).len())).unwrap_or_default()
    }

    fn wider_than(&self, header: usize) -> Option<usize> {
        (header..self.len()).find(|at| self.cells(*at).len() > self.cells(header).len())
    }
}

fn split(file: &str, separator: u8) -> Result<Grid, String> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(file.as_bytes());
    let (mut grid, mut record, mut number) = (Grid::default(), csv::StringRecord::new(), 0);
    loop {
        // The reader passes over empty lines, which a spreadsheet counts.
        let rest = file.get(reader.position().byte() as usize..).unwrap_or_default();
        let rest = rest.strip_prefix('\n').filter(|_| file[..file.len() - rest.len()].ends_with('\r')).unwrap_or(rest);
        number += 1 + rest[..rest.len() - rest.trim_start_matches(['\r', '\n']).len()].matches('\n').count();
        if !reader.read_record(&mut record).map_err(|error| error.to_string())? {
            return Ok(grid);
        } else if reader.position().byte() as usize >= file.len()
            && rest.matches('"').count() % 2 == 1
            && rest.trim().contains('\n')
        {
            return Err(format!("a quotation mark in row {number} is never closed"));
        }
        grid.add(number, record.iter().map(str::to_owned));
    }
}

/// As the cell shows it, where its format adds zeros or a percent sign.
fn number(value: f64, format: &str) -> String {
    let digits = format.trim_start_matches("#,##").trim_end_matches('%');
    let value = if format.ends_with('%') { value * 100.0 } else { value };
    // A spreadsheet has 15 figures.
    let exact = format!("{value:.14e}").parse::<f64>().unwrap_or(value).to_string();
    let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
    let (own_whole, own_decimals) = exact.split_once('.').unwrap_or((&exact, ""));
    let padded = match !digits.is_empty() && digits.chars().all(|one| matches!(one, '0' | '.')) && value >= 0.0 {
        true => format!("{own_whole:0>0$}.{own_decimals:0<1$}", whole.len(), decimals.len())
            .trim_end_matches('.')
            .to_owned(),
        false => exact,
    };
    if format.ends_with('%') { padded + "%" } else { padded }
}

fn shown(cell: &Data, format: &str) -> String {
    match cell {
        Data::Float(value) => number(*value, format),
        Data::Int(value) => number(*value as f64, format),
        Data::DateTime(moment) => {
            let (year, month, day, hour, minute, ..) = moment.to_ymd_hms_milli();
            let (date, time) = (format!("{year:04}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}"));
            match moment.as_f64() {
                days if moment.is_duration() => format!("{:02}:{minute:02}", (days * 24.0 + 1e-6).floor()),
                ..1.0 => time,
                days if days.fract() == 0.0 => date,
                _ => format!("{date} {time}"),
            }
        }
        other => other.to_string(),
    }
}

/// Each sheet of a workbook that is not hidden, with its name.
fn workbook(bytes: Vec<u8>) -> Result<Vec<(String, Grid)>, calamine::XlsxError> {
    let mut book = Xlsx::new(Cursor::new(bytes))?;
    let shown_sheets = book.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    let names: Vec<_> = shown_sheets.map(|sheet| sheet.name.clone()).collect();
    let read = |name: String| {
        let (range, styles, mut grid) = (book.worksheet_range(&name)?, book.worksheet_style(&name)?, Grid::default());
        let (top, left) = range.start().unwrap_or_default();
        for (row, cells) in (top..).zip(range.rows()) {
            let format = |column| styles.get((row, column)).and_then(|style| style.number_format.as_ref());
            let cells = (left..)
                .zip(cells)
                .map(|(column, cell)| shown(cell, format(column).map_or("", |one| &one.format_code)));
            grid.add(row as usize + 1, cells);
        }
        Ok((name, grid))
    };
    names.into_iter().map(read).collect()
}

/// Of a workbook's sheets, or of the ways to split a text, the one with these names in its header.
pub fn read(bytes: Vec<u8>, names: &[String]) -> Result<Grid, String> {
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err("it is an old .xls file, or has a password. Save it as .xlsx or CSV without one".into());
    } else if bytes.starts_with(b"PK\x03\x04") {
        let mut sheets = workbook(bytes).map_err(|error| format!("it cannot be read as .xlsx ({error})"))?;
        let most = sheets.iter().map(|(_, grid)| grid.header(names).1).max();
        sheets.retain(|(_, grid)| Some(grid.header(names).1) == most);
        return match &sheets[..] {
            [(one, _), (other, _), ..] if most == Some(names.len()) => Err(format!(
                "its sheets {} and {} both have the columns. Hide all but one",
                text::excerpt(one),
                text::excerpt(other)
            )),
            _ => Ok(sheets.into_iter().next().unwrap_or_default().1),
        };
    }
    let file = typed_files::decode(&bytes)?;
    // The separator is the one that gives the header, and then no row that is wider than that.
    let fitness = |separator: &u8| {
        let grid = split(&file, *separator).unwrap_or_default();
        let (at, count) = grid.header(names);
        (count, grid.cells(at).len(), grid.wider_than(at).is_none())
    };
    let grid = split(&file, b"|\t;,".iter().max_by_key(|separator| fitness(separator)).map_or(b',', |best| *best))?;
    match grid.wider_than(grid.header(names).0).map(|at| grid.number(at)) {
        Some(number) => Err(format!(
            "row {number} has more cells than the header. Put a cell that has the separator in quotation marks"
        )),
        None => Ok(grid),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_keeps_the_zeros_that_its_cell_shows() {
        for (value, format, shown) in [
            (7.0, "000", "007"),
            (12.5, "#,##0.00", "12.50"),
            (1.005, "0.00", "1.005"),
            (0.1 + 0.2, "General", "0.3"),
            (0.15, "0%", "15%"),
        ] {
            assert_eq!(number(value, format), shown);
        }
    }
}
