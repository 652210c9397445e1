//! What the injected script says of tables, grids and lists of cards.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Facts;

/// A frame's best table.
#[derive(Deserialize, TS)]
pub(crate) struct Candidate {
    pub element: Facts,
    pub weight: f64,
}

/// A column's index or place, or the name of a card's field.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, TS)]
#[serde(untagged)]
pub(crate) enum Key {
    Place(i64),
    Name(String),
}

#[derive(Clone, Debug, Deserialize, TS)]
pub(crate) struct Column {
    pub key: Key,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Hash, Deserialize, TS)]
pub(crate) struct Cell {
    pub key: Key,
    pub text: String,
}

#[derive(Debug, PartialEq, Deserialize, TS)]
pub(crate) struct Row {
    pub order: i64,
    pub cells: Vec<Cell>,
    /// False while it may be a placeholder.
    pub whole: bool,
}

/// The rows that are in the page after a known one.
#[derive(Deserialize, TS)]
#[ts(optional_fields = nullable)]
pub(crate) struct Stretch {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    /// Some rows are missing before the first of these.
    pub gap: bool,
    /// More are in the page already.
    pub more: bool,
    pub notes: Vec<String>,
    pub stated: Option<usize>,
    /// How many columns it says that it has, or 0.
    pub width: usize,
    /// It scrolls much further than its rows go.
    pub r#virtual: bool,
    /// How many rows are in the page, of any kind.
    pub count: usize,
    /// The last of those is in view, or above it.
    pub end_seen: bool,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields = nullable)]
pub(crate) struct Turned {
    pub moved: bool,
    /// The next place across.
    pub next: Option<u64>,
}

#[derive(Default, Deserialize, TS)]
#[ts(optional_fields = nullable)]
pub(crate) struct Pager {
    pub next: Option<Facts>,
    /// `next` adds rows to those that are there.
    pub appends: bool,
    /// To the first page, or else to the one before.
    pub back: Option<Facts>,
    pub stated: Option<usize>,
    /// Which page it says that this is.
    pub says: String,
    /// It says that this is not the last page.
    pub pages_left: bool,
    /// A control that may lead on, though nothing shows that it is a pager's.
    pub stray: Option<Facts>,
    /// Words near the table that may mean that it has more rows.
    pub hints: Vec<Hint>,
}

#[derive(Deserialize, TS)]
pub(crate) struct Hint {
    pub words: String,
    /// How many rows they may speak of. Without one, they speak of more than are shown.
    pub count: Option<usize>,
}

/// The rows that an HTML table has now.
#[derive(Serialize, Deserialize, TS)]
pub(crate) struct GridRows {
    pub id: Option<String>,
    pub columns: usize,
    pub rows: Vec<Vec<String>>,
    pub headers: Vec<String>,
    pub total: usize,
    /// Titles and pagers.
    pub notes: Vec<String>,
    pub r#virtual: bool,
}
