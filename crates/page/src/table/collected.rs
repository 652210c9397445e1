//! The rows that have been read so far: in their file, and the first of them for the reply.

use super::{
    columns::Columns,
    export::{Export, Saved},
};
use crate::{
    Error, Event, Result,
    events::EventReporter,
    protocol::{Column, Row},
    text,
};

/// Why a reading cannot be called complete.
pub(super) enum Stop {
    /// It has `max_rows`.
    Full,
    Unscrolled,
    Unpaged,
    /// Nothing says how many rows there are, and this is a sign that there may be more.
    Doubt(String),
    Because(String),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) struct CollectedRows<'a> {
    events: &'a EventReporter,
    columns: Columns,
    /// The headers that the agent has asked for, if not all.
    wanted: &'a [String],
    export: Option<Export>,
    /// What is left of the characters for `shown`.
    room: usize,
    pub shown: Vec<Vec<String>>,
    pub count: usize,
    pub most: usize,
    /// How many of the next rows have been read before.
    pub skip: usize,
    /// Titles, totals and the like.
    pub notes: Vec<String>,
    /// How many rows the page says that there are.
    pub stated: Option<usize>,
    /// And how many columns.
    pub stated_width: usize,
    pub pages: usize,
}

impl<'a> CollectedRows<'a> {
    pub fn new(
        events: &'a EventReporter,
        wanted: &'a [String],
        export: Option<Export>,
        room: usize,
        most: usize,
    ) -> Self {
        let (columns, shown, notes) = Default::default();
        Self {
            events,
            columns,
            wanted,
            export,
            room,
            shown,
            count: 0,
            most,
            skip: 0,
            notes,
            stated: None,
            stated_width: 0,
            pages: 0,
        }
    }

    /// How many columns have been met, wanted or not.
    pub fn columns_met(&self) -> usize {
        self.columns.names.len()
    }

    pub fn width(&self) -> usize {
        if self.wanted.is_empty() { self.columns_met() } else { self.wanted.len() }
    }

    /// Empty for a table without a header.
    pub fn names(&self) -> Vec<String> {
        if self.columns.has_header() { self.chosen(self.columns.names.clone()) } else { Vec::new() }
    }

    fn chosen(&self, cells: Vec<String>) -> Vec<String> {
        let cell = |name: &String| self.columns.place_of(name).map(|place| cells[place].clone()).unwrap_or_default();
        if self.wanted.is_empty() { cells } else { self.wanted.iter().map(cell).collect() }
    }

    pub fn is_full(&self) -> bool {
        self.count >= self.most
    }

    pub fn add(&mut self, header: &[Column], mut rows: Vec<Row>) -> Result<()> {
        self.columns.follow(header, &rows);
        if let Some(wanted) = self.wanted.iter().find(|name| self.columns.place_of(name).is_none()) {
            let names: Vec<_> =
                self.columns.names.iter().filter(|name| !name.is_empty()).map(|name| text::excerpt(name)).collect();
            let listed = if names.is_empty() { "no header".into() } else { text::list(&names, 40, ", ") };
            return Err(Error::NoColumn { wanted: text::excerpt(wanted), listed });
        }
        self.skip -= rows.drain(..self.skip.min(rows.len())).count();
        for row in rows.into_iter().take(self.most - self.count) {
            let cells = self.chosen(self.columns.arrange(row));
            self.export.as_mut().map(|export| export.add(&cells)).transpose()?;
            self.room =
                self.room.saturating_sub(serde_json::Value::from(&cells[..]).to_string().chars().count() + cells.len());
            if self.room > 0 {
                self.shown.push(cells);
            }
            self.count += 1;
        }
        Ok(())
    }

    pub fn save(&mut self, replaces: bool) -> Result<Option<Saved>> {
        Ok(self.export.take().map(|export| export.finish(&self.names(), self.width(), replaces)).transpose()?)
    }

    pub fn discard(&mut self) {
        self.export = None;
    }
}

/// A call that is cancelled drops this unsaved. Its rows are kept, and the next reply says so.
impl Drop for CollectedRows<'_> {
    fn drop(&mut self) {
        if self.count > 0
            && let Ok(Some(Saved { path, .. })) = self.save(false)
        {
            self.events.tell_later(Event::PartlySaved { rows: self.count, path });
        }
    }
}
