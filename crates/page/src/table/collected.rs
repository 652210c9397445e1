//! The rows that have been read so far: in their file, and the first of them for the reply.

use std::{fs::File, io};

use super::sink::{Kind, Sink};
use crate::{
    Error,
    protocol::{Cell, Column, Key, Row},
};

/// Why a reading ended before the table did.
pub(super) enum Stop {
    /// It has `max_rows`.
    Full,
    Unscrolled,
    Unpaged,
    Because(String),
    Failed(Error),
    Unwritten(std::io::Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

#[derive(Default)]
pub(super) struct CollectedRows {
    pub columns: Vec<Column>,
    /// How many of the columns came too late for the file's header.
    pub late_columns: usize,
    pub count: usize,
    pub most: usize,
    /// The first rows, while they have at most `room` characters.
    pub shown: Vec<Vec<String>>,
    pub room: usize,
    pub file: Option<(Kind, File)>,
    pub sink: Option<Sink>,
    /// Titles, totals and the like.
    pub notes: Vec<String>,
    /// How many rows the page says that there are.
    pub stated: Option<usize>,
    /// And how many columns.
    pub width: usize,
    pub pages: usize,
}

impl CollectedRows {
    /// Empty for a table without a header.
    pub fn names(&self) -> Vec<String> {
        let named = self.columns.iter().any(|column| !column.name.is_empty());
        self.columns.iter().filter(|_| named).map(|column| column.name.clone()).collect()
    }

    pub fn is_full(&self) -> bool {
        self.count >= self.most
    }

    pub fn add(&mut self, header: &[Column], rows: Vec<Row>) -> io::Result<()> {
        let (known, first) = (self.columns.len(), self.count == 0 && self.sink.is_none());
        let unheaded = |cell: &Cell| Column {
            key: cell.key.clone(),
            name: if let Key::Name(name) = &cell.key { name.clone() } else { String::new() },
        };
        for column in header.iter().cloned().chain(rows.iter().flat_map(|row| &row.cells).map(unheaded)) {
            if self.columns.iter().all(|known| known.key != column.key) {
                self.columns.push(column);
            }
        }
        if first {
            // A card's fields stay in the order in which they were met.
            self.columns.sort_by_key(|column| if let Key::Place(place) = column.key { place } else { 0 });
            self.sink = self.file.take().map(|(kind, file)| Sink::begin(kind, file, &self.names())).transpose()?;
        } else {
            self.late_columns += self.columns.len() - known;
        }
        for mut row in rows.into_iter().take(self.most - self.count) {
            let mut text = |column: &Column| {
                row.cells.iter_mut().find(|cell| cell.key == column.key).map(|cell| std::mem::take(&mut cell.text))
            };
            let cells: Vec<_> = self.columns.iter().map(|column| text(column).unwrap_or_default()).collect();
            self.sink.as_mut().map(|sink| sink.add(&cells)).transpose()?;
            self.room =
                self.room.saturating_sub(serde_json::Value::from(&cells[..]).to_string().chars().count() + cells.len());
            if self.room > 0 {
                self.shown.push(cells);
            }
            self.count += 1;
        }
        Ok(())
    }
}
