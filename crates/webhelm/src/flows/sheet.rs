//! Reads the rows of a CSV or XLSX file, and checks all of them against a flow's inputs.

use std::{fs, io::Cursor, path::Path};

use calamine::{Data, Reader, SheetVisible, Xlsx};
use webhelm_page::{text, typed_files};

use super::{
    cells::{self, plain_name},
    file::Input,
    template::Values,
};

/// How far down a header may stand.
const TITLE_ROWS: usize = 30;
const NAMED_FAULTS: usize = 10;

pub struct Sheet {
    pub header: Vec<String>,
    pub rows: Vec<Row>,
    names: Vec<String>,
}

pub struct Row {
    /// As a spreadsheet numbers it.
    pub number: usize,
    pub cells: Vec<String>,
    /// One for each of the flow's inputs.
    inputs: Vec<String>,
}

/// Rows with their numbers, without the empty ones.
type Grid = Vec<(usize, Vec<String>)>;

fn add(grid: &mut Grid, number: usize, cells: impl Iterator<Item = String>) {
    let mut cells: Vec<_> = cells.map(|cell| cell.trim().replace("\r\n", "\n")).collect();
    while cells.pop_if(|last| last.is_empty()).is_some() {}
    grid.extend((!cells.is_empty()).then_some((number, cells)));
}

fn split(file: &str, separator: u8) -> Result<Grid, String> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(file.as_bytes());
    let (mut grid, mut record, mut number) = (Grid::new(), csv::StringRecord::new(), 0);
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
        add(&mut grid, number, record.iter().map(str::to_owned));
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
        let (range, styles, mut grid) = (book.worksheet_range(&name)?, book.worksheet_style(&name)?, Grid::new());
        let (top, left) = range.start().unwrap_or_default();
        for (row, cells) in (top..).zip(range.rows()) {
            let format = |column| styles.get((row, column)).and_then(|style| style.number_format.as_ref());
            let cells = (left..)
                .zip(cells)
                .map(|(column, cell)| shown(cell, format(column).map_or("", |one| &one.format_code)));
            add(&mut grid, row as usize + 1, cells);
        }
        Ok((name, grid))
    };
    names.into_iter().map(read).collect()
}

/// The row near the top that has most of the names, and how many it has.
fn header_of(grid: &Grid, names: &[String]) -> (usize, usize) {
    let has = |cells: &[String]| {
        names.iter().filter(|name| cells.iter().any(|cell| plain_name(cell) == plain_name(name))).count()
    };
    let rows = grid.iter().take(TITLE_ROWS).enumerate().rev();
    rows.map(|(at, (_, cells))| (at, has(cells)))
        .max_by_key(|(at, count)| (*count, grid[*at].1.len()))
        .unwrap_or_default()
}

fn grid_of(bytes: Vec<u8>, names: &[String]) -> Result<Grid, String> {
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err("it is an old .xls file, or has a password. Save it as .xlsx or CSV without one".into());
    } else if bytes.starts_with(b"PK\x03\x04") {
        let mut sheets = workbook(bytes).map_err(|error| format!("it cannot be read as .xlsx ({error})"))?;
        let most = sheets.iter().map(|(_, grid)| header_of(grid, names).1).max();
        sheets.retain(|(_, grid)| Some(header_of(grid, names).1) == most);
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
        let (at, count) = header_of(&grid, names);
        let width = grid.get(at).map_or(0, |(_, cells)| cells.len());
        (count, width, grid.iter().skip(at).all(|(_, cells)| cells.len() <= width))
    };
    let grid = split(&file, b"|\t;,".iter().max_by_key(|separator| fitness(separator)).map_or(b',', |best| *best))?;
    let (at, _) = header_of(&grid, names);
    match grid.iter().skip(at).find(|(_, cells)| cells.len() > grid[at].1.len()) {
        Some((number, _)) => Err(format!(
            "row {number} has more cells than the header. Put a cell that has the separator in quotation marks"
        )),
        None => Ok(grid),
    }
}

impl Sheet {
    pub fn load(path: &Path, inputs: &[(String, Input)]) -> Result<Self, String> {
        let read = fs::read(path).map_err(|error| error.to_string()).and_then(|bytes| Self::read(bytes, inputs));
        read.map_err(|fault| format!("No row was run. Cannot use {}: {fault}.", path.display()))
    }

    fn read(bytes: Vec<u8>, inputs: &[(String, Input)]) -> Result<Self, String> {
        let names: Vec<_> = inputs.iter().map(|(name, _)| name.clone()).collect();
        let mut grid = grid_of(bytes, &names)?;
        let (at, _) = header_of(&grid, &names);
        let (_, mut header) = grid.drain(..(at + 1).min(grid.len())).next_back().ok_or("it is empty")?;
        // Printed lists repeat their header on each page.
        grid.retain(|(_, cells)| *cells != header);
        header.resize(grid.iter().map(|(_, cells)| cells.len()).fold(header.len(), usize::max), String::new());
        grid.iter_mut().for_each(|(_, cells)| cells.resize(header.len(), String::new()));
        let mut rows: Vec<_> =
            grid.into_iter().map(|(number, cells)| Row { number, cells, inputs: Vec::new() }).collect();
        let mut faults = Vec::new();
        for (name, input) in inputs {
            let mut having = (0..header.len()).filter(|at| plain_name(&header[*at]) == plain_name(name));
            let column = match (having.next(), having.next()) {
                (Some(column), None) => column,
                (None, _) => {
                    let has: Vec<_> = header.iter().map(|cell| text::quote(&text::cut(cell, 40))).collect();
                    return Err(format!("it has no column {name}. Its header has {}", text::list(&has, 20, ", ")));
                }
                _ => return Err(format!("it has two columns named {name}")),
            };
            let column_cells: Vec<_> = rows.iter().map(|row| &*row.cells[column]).collect();
            let read = cells::reader(input, column_cells.iter().copied());
            let values: Vec<_> = column_cells.iter().map(|cell| read(cell)).collect();
            drop(read);
            for (row, value) in rows.iter_mut().zip(values) {
                faults.extend(
                    value.as_ref().err().map(|fault| (row.number, format!("{name} in row {} {fault}", row.number))),
                );
                row.inputs.push(value.unwrap_or_default());
            }
        }
        faults.sort_by_key(|(number, _)| *number);
        let faults: Vec<_> = faults.into_iter().map(|(_, fault)| fault).collect();
        let cure = faults
            .iter()
            .any(|fault| fault.ends_with("is empty"))
            .then_some(". An input may be empty if the flow has optional = true for it");
        match (faults.is_empty(), rows.is_empty()) {
            (false, _) => Err(text::list(&faults, NAMED_FAULTS, "; ") + cure.unwrap_or_default()),
            (_, true) => Err("it has no row under its header".into()),
            _ => Ok(Self { header, rows, names }),
        }
    }

    pub fn values(&self, row: &Row) -> Values {
        self.names.iter().cloned().zip(row.inputs.iter().cloned()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(file: impl Into<Vec<u8>>) -> Result<Vec<(usize, String)>, String> {
        let due = Input { date: Some("%Y-%m-%d".into()), ..Input::default() };
        let amount = Input { number: true, ..Input::default() };
        let inputs = [("lot no".to_owned(), Input::default()), ("due".to_owned(), due), ("amount".to_owned(), amount)];
        Ok(Sheet::read(file.into(), &inputs)?.rows.iter().map(|row| (row.number, row.inputs.join("|"))).collect())
    }

    #[test]
    fn a_sheet_as_people_save_it_gives_the_clean_rows() {
        let utf16 = "\u{feff}lot no\tdue\tamount\r\n007\t2027-03-01\t1.5\r\na, b\t2027-03-13\t2\r\n";
        let files: [(Vec<u8>, _); 6] = [
            ("lot no,due,amount\n007,2027-03-01,1.5\n\"a, b\",2027-03-13,2".into(), [2, 3]),
            ("\u{feff}Claims, March\r\n\r\nAMOUNT;Due ;Lot No.;\r\n1,5;1.3.2027;007;\r\n;;;\r\n\r\n2;13.03.2027; a, b ;\r\n".into(), [4, 7]),
            ("sep=;\nlot_no;due;amount\n007;01/03/2027;1.5\nlot_no;due;amount\na, b;13/03/2027;2\n".into(), [3, 5]),
            ("lot no|due|amount\r007|3/1/2027 0:00|1.5\ra, b|3/13/2027|2\r".into(), [2, 3]),
            ("lot no,note,due,amount\n007,\"x\ny\",1 Mar 2027,1.5\n\"a, b\",5\" pipe,\"March 13, 2027\",2\n".into(), [2, 3]),
            (utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(), [2, 3]),
        ];
        for (file, [first, second]) in files {
            let clean = vec![(first, "007|2027-03-01|1.5".to_owned()), (second, "a, b|2027-03-13|2".to_owned())];
            assert_eq!(read(file.clone()), Ok(clean), "{}", String::from_utf8_lossy(&file));
        }
    }

    #[test]
    fn what_is_in_doubt_is_named_with_its_row() {
        for (rows, cause) in [
            ("a,01/03/2027,1", "due in row 2 could begin with its day or its month"),
            ("a,1.3.27,1", "needs a year of four figures"),
            ("a,2027-02-30,1", "is not a date"),
            (",2027-03-01,1\nb,2027-03-01,", "lot no in row 2 is empty; amount in row 3 is empty"),
            ("a,2027-03-01,\"1,200\"", "is not a plain number"),
            ("#N/A,2027-03-01,1", "a formula's error"),
            ("a,b,2027-03-01,1", "row 2 has more cells"),
            ("", "no row under its header"),
        ] {
            let fault = read(format!("lot no,due,amount\n{rows}")).unwrap_err();
            assert!(fault.contains(cause), "{fault}");
        }
        assert!(read("lot,due,amount\n1,2,3").unwrap_err().contains("no column lot no. Its header has \"lot\""));
        assert!(read("lot no,due,amount\n\"a,2027-03-01,1\nb,2027-03-01,1\n").is_err());
        assert!(read(b"lot no,due,amount\n\xe5,2027-03-01,1".to_vec()).unwrap_err().contains("UTF-8"));
    }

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
