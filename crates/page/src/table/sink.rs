//! Writes rows to a file: CSV, JSON or XLSX. Every cell stays text.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, BufWriter, Write},
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
};

use rust_xlsxwriter::{Format, Workbook};
use serde_json::Value;

use crate::text;

/// In UTF-16 units.
pub(super) const XLSX_CELL: usize = 32_767;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Csv,
    Json,
    Xlsx,
}

impl Kind {
    pub fn of(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_str()?.to_lowercase() {
            "csv" => Some(Self::Csv),
            "json" => Some(Self::Json),
            "xlsx" => Some(Self::Xlsx),
            _ => None,
        }
    }

    /// Cuts a cell to what the format holds. True if it had to.
    pub fn shorten(self, cell: &mut String) -> bool {
        let too_long = self == Self::Xlsx && cell.len() > XLSX_CELL && cell.encode_utf16().count() > XLSX_CELL;
        if too_long {
            let kept: Vec<_> = cell.encode_utf16().take(XLSX_CELL - 1).collect();
            *cell = String::from_utf16_lossy(&kept) + "…";
        }
        too_long
    }
}

pub(super) enum Sink {
    Csv(Box<csv::Writer<File>>),
    Json { file: BufWriter<File>, names: Vec<String>, begun: bool },
    Xlsx { file: File, book: Box<Workbook>, rows: u32 },
}

/// A spreadsheet runs a CSV cell that starts like a formula. An apostrophe stops that, and a signed figure needs none.
fn defused(cell: &str) -> Cow<'_, str> {
    let figure = |rest: &str| rest.chars().all(|one| one.is_ascii_digit() || ".,' \u{a0}%$€£".contains(one));
    let runs =
        cell.starts_with(['=', '@', '\t', '\r']) || cell.strip_prefix(['+', '-']).is_some_and(|rest| !figure(rest));
    if runs { format!("'{cell}").into() } else { cell.into() }
}

/// The XLSX crate panics when the temporary file in which it keeps its rows cannot be written.
fn without_panic(write: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    catch_unwind(AssertUnwindSafe(write)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map_or("", String::as_str);
        Err(io::Error::other(format!("a file in {} failed ({cause})", std::env::temp_dir().display())))
    })
}

impl Sink {
    /// `names` is empty for a table without a header.
    pub fn begin(kind: Kind, mut file: File, names: &[String]) -> io::Result<Self> {
        let mut sink = match kind {
            Kind::Json => return Ok(Self::Json { file: BufWriter::new(file), names: names.to_vec(), begun: false }),
            Kind::Csv => {
                // Without the mark, Excel takes the file for the system's code page.
                file.write_all("\u{feff}".as_bytes())?;
                Self::Csv(Box::new(
                    csv::WriterBuilder::new().flexible(true).terminator(csv::Terminator::CRLF).from_writer(file),
                ))
            }
            Kind::Xlsx => {
                let mut book = Box::new(Workbook::new());
                let sheet = book.add_worksheet_with_constant_memory().map_err(io::Error::other)?;
                if !names.is_empty() {
                    sheet
                        .set_freeze_panes(1, 0)
                        .and_then(|sheet| sheet.set_row_format(0, &Format::new().set_bold()))
                        .map_err(io::Error::other)?;
                    sheet
                        .set_column_range_width(0, names.len().min(16_384) as u16 - 1, 18)
                        .map_err(io::Error::other)?;
                }
                Self::Xlsx { file, book, rows: 0 }
            }
        };
        if !names.is_empty() {
            sink.add(names)?;
        }
        Ok(sink)
    }

    pub fn add(&mut self, cells: &[String]) -> io::Result<()> {
        without_panic(|| self.write(cells))
    }

    pub fn end(self) -> io::Result<()> {
        without_panic(|| self.finish())
    }

    fn write(&mut self, cells: &[String]) -> io::Result<()> {
        match self {
            Self::Csv(writer) => Ok(writer.write_record(cells.iter().map(|cell| defused(cell).into_owned()))?),
            Self::Json { file, names, begun } => {
                let keys = text::distinct(&names.iter().map(String::as_str).collect::<Vec<_>>(), cells.len());
                let row: Value =
                    if keys.is_empty() { cells.into() } else { keys.into_iter().zip(cells.iter().cloned()).collect() };
                write!(file, "{}\n{row}", if std::mem::replace(begun, true) { "," } else { "[" })
            }
            Self::Xlsx { book, rows, .. } => {
                let sheet = book.worksheet_from_index(0).map_err(io::Error::other)?;
                for (column, cell) in (0..).zip(cells).filter(|(_, cell)| !cell.is_empty()) {
                    sheet.write_string(*rows, column, cell).map_err(io::Error::other)?;
                }
                *rows += 1;
                Ok(())
            }
        }
    }

    fn finish(self) -> io::Result<()> {
        match self {
            Self::Csv(mut writer) => writer.flush(),
            Self::Json { mut file, begun, .. } => {
                writeln!(file, "{}", if begun { "\n]" } else { "[]" }).and_then(|()| file.flush())
            }
            Self::Xlsx { file, mut book, .. } => book.save_to_writer(file).map_err(io::Error::other),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn a_formula_is_defused_and_a_figure_is_not() {
        for formula in ["=1+1", "@SUM(A1)", "+1+1", "-2+cmd|' /C calc'!A0", "-A1"] {
            assert_eq!(defused(formula), format!("'{formula}"));
        }
        for plain in ["007", "-1.204,50", "+47 22 33", "-", "-5%", "a=b"] {
            assert_eq!(defused(plain), plain);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

        #[test]
        fn csv_and_json_read_back_as_they_were_written(rows in prop::collection::vec(["[a,\"\n é]{0,4}", "[0-9;]{0,3}"], 0..4)) {
            let written = |kind| {
                let file = tempfile::NamedTempFile::new().unwrap();
                let mut sink = Sink::begin(kind, file.reopen().unwrap(), &[]).unwrap();
                rows.iter().for_each(|row| sink.add(row).unwrap());
                sink.end().unwrap();
                std::fs::read(file).unwrap()
            };
            prop_assert_eq!(&serde_json::from_slice::<Vec<[String; 2]>>(&written(Kind::Json)).unwrap(), &rows);
            let csv = written(Kind::Csv);
            let read: Result<Vec<[String; 2]>, _> = csv::ReaderBuilder::new().has_headers(false).from_reader(&csv[3..]).deserialize().collect();
            prop_assert_eq!(read.unwrap(), rows);
        }
    }
}
