//! The file that a table goes to. Rows wait in a temporary file, since the header is known only after the last page.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Seek, Write},
    path::Path,
};

use tempfile::NamedTempFile;

use super::sink::{Kind, Sink};
use crate::policy::{Destination, Policy, Unwritten};

pub(super) struct Export {
    kind: Kind,
    destination: Destination,
    draft: NamedTempFile,
    /// A line of JSON for each row.
    spool: BufWriter<File>,
}

pub(super) struct Saved {
    pub path: String,
    /// How many cells were too long for the format.
    pub cut_cells: usize,
}

impl Export {
    /// It fails now, rather than after all pages, if the folder takes no file.
    pub fn begin(kind: Kind, destination: Destination) -> Result<Self, Unwritten> {
        let draft = destination.draft()?;
        let spool =
            tempfile::tempfile_in(draft.path().with_file_name("")).map_err(|error| destination.failed(error))?;
        Ok(Self { kind, destination, draft, spool: BufWriter::new(spool) })
    }

    pub fn add(&mut self, cells: &[String]) -> Result<(), Unwritten> {
        writeln!(self.spool, "{}", serde_json::Value::from(cells)).map_err(|error| self.destination.failed(error))
    }

    /// `names` is empty for a table without a header. Unless it `replaces`, an earlier file of that name stays.
    pub fn finish(self, names: &[String], width: usize, replaces: bool) -> Result<Saved, Unwritten> {
        let Self { kind, destination, draft, spool } = self;
        let write = || {
            let mut spool = spool.into_inner()?;
            spool.rewind()?;
            let (mut sink, mut cut_cells) = (Sink::begin(kind, draft.reopen()?, names)?, 0);
            for line in BufReader::new(spool).lines() {
                let mut cells: Vec<String> = serde_json::from_str(&line?)?;
                cells.resize(width, String::new());
                cut_cells += cells.iter_mut().map(|cell| kind.shorten(cell)).filter(|cut| *cut).count();
                sink.add(&cells)?;
            }
            sink.end().map(|()| cut_cells)
        };
        let cut_cells = write().map_err(|error: io::Error| destination.failed(error))?;
        let path = if replaces { destination.keep(draft) } else { destination.keep_beside(draft) }?;
        Ok(Saved { path, cut_cells })
    }
}

/// Writes rows as the file's extension says, and returns its path. It replaces only a file that is ours.
pub fn save_rows(
    policy: &Policy,
    path: &Path,
    names: &[String],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> Result<String, String> {
    let kind = Kind::of(path).ok_or("Give a file that ends in .csv, .xlsx or .json.")?;
    let destination = policy.files.destination_beside(path).map_err(|denied| denied.to_string())?;
    let write = || {
        let mut export = Export::begin(kind, destination)?;
        rows.into_iter().try_for_each(|row| export.add(&row))?;
        export.finish(names, names.len(), true)
    };
    write().map(|saved| saved.path).map_err(|fault| fault.to_string())
}
