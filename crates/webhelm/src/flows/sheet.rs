//! The rows of a sheet, all checked against a flow's inputs.

use std::{fs, path::Path};

use webhelm_page::text;

use super::{
    cells::{Column, plain_name},
    file::Input,
    grid::{self, Grid},
    template::Values,
};

const NAMED_FAULTS: usize = 10;

pub struct Sheet {
    pub header: Vec<String>,
    grid: Grid,
    /// Which of the grid's rows are data.
    rows: Vec<usize>,
    /// Each input's name, its place in the header, and how its cells are read.
    inputs: Vec<(String, usize, Column)>,
}

impl Sheet {
    pub fn load(path: &Path, inputs: &[(String, Input)]) -> Result<Self, String> {
        let read = fs::read(path).map_err(|error| error.to_string()).and_then(|bytes| Self::read(bytes, inputs));
        read.map_err(|fault| format!("No row was run. Cannot use {}: {fault}.", path.display()))
    }

    fn read(bytes: Vec<u8>, inputs: &[(String, Input)]) -> Result<Self, String> {
        let names: Vec<_> = inputs.iter().map(|(name, _)| name.clone()).collect();
        let grid = Some(grid::read(bytes, &names)?).filter(|grid| grid.len() > 0).ok_or("it is empty")?;
        let (top, _) = grid.header(&names);
        // Printed lists repeat their header on each page.
        let rows: Vec<_> = (top..grid.len()).filter(|at| grid.cells(*at).ne(grid.cells(top))).collect();
        let mut header: Vec<_> = grid.cells(top).map(str::to_owned).collect();
        header.resize(rows.iter().map(|at| grid.cells(*at).len()).fold(header.len(), usize::max), String::new());
        let mut sheet = Self { header, grid, rows, inputs: Vec::new() };
        for (name, input) in inputs {
            let place = sheet.place(name)?;
            let column = Column::new(input, (0..sheet.len()).map(|at| sheet.cell(at, place)));
            sheet.inputs.push((name.clone(), place, column));
        }
        sheet.check().map(|()| sheet)
    }

    fn place(&self, name: &str) -> Result<usize, String> {
        let mut having = (0..self.header.len()).filter(|at| plain_name(&self.header[*at]) == plain_name(name));
        match (having.next(), having.next()) {
            (Some(place), None) => Ok(place),
            (None, _) => {
                let has: Vec<_> = self.header.iter().map(|cell| text::quote(&text::cut(cell, 40))).collect();
                Err(format!("it has no column {name}. Its header has {}", text::list(&has, 20, ", ")))
            }
            _ => Err(format!("it has two columns named {name}")),
        }
    }

    fn check(&self) -> Result<(), String> {
        let (mut faults, mut cure) = (Vec::new(), "");
        for at in 0..self.len() {
            for (name, place, column) in &self.inputs {
                let cell = self.cell(at, *place);
                let Err(fault) = column.read(cell) else { continue };
                faults.push(format!("{name} in row {} {fault}", self.number(at)));
                if cell.is_empty() {
                    cure = ". An input may be empty if the flow has optional = true for it";
                }
            }
        }
        match (faults.is_empty(), self.len()) {
            (false, _) => Err(text::list(&faults, NAMED_FAULTS, "; ") + cure),
            (_, 0) => Err("it has no row under its header".into()),
            _ => Ok(()),
        }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// As a spreadsheet numbers it.
    pub fn number(&self, at: usize) -> usize {
        self.grid.number(self.rows[at])
    }

    fn cell(&self, at: usize, place: usize) -> &str {
        self.grid.cells(self.rows[at]).nth(place).unwrap_or_default()
    }

    /// One for each of the header's.
    pub fn cells(&self, at: usize) -> impl Iterator<Item = &str> {
        self.grid.cells(self.rows[at]).chain(std::iter::repeat("")).take(self.header.len())
    }

    pub fn values(&self, at: usize) -> Values {
        let value = |(name, place, column): &(String, usize, Column)| {
            (name.clone(), column.read(self.cell(at, *place)).unwrap_or_default())
        };
        self.inputs.iter().map(value).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(file: impl Into<Vec<u8>>) -> Result<Vec<(usize, String)>, String> {
        let due = Input { date: Some("%Y-%m-%d".into()), ..Input::default() };
        let amount = Input { number: true, ..Input::default() };
        let inputs = [("lot no".to_owned(), Input::default()), ("due".to_owned(), due), ("amount".to_owned(), amount)];
        let sheet = Sheet::read(file.into(), &inputs)?;
        let row = |at| inputs.iter().map(|(name, _)| sheet.values(at)[name].clone()).collect::<Vec<_>>().join("|");
        Ok((0..sheet.len()).map(|at| (sheet.number(at), row(at))).collect())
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
            ("a,2027-03-01,\"1,200\"", "could have thousands or decimals"),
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
}
