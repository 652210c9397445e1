//! The arguments of the operations that give the agent something.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Target;
pub use crate::protocol::Format;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub target: Option<Target>,
    pub frame: Option<String>,
    pub find: Option<String>,
    /// Lines to skip. With it, even 0, the page is given in its own order.
    pub offset: Option<usize>,
    pub max_chars: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Read {
    pub target: Option<Target>,
    pub frame: Option<String>,
    pub format: Option<Format>,
    pub attribute: Option<String>,
    /// Characters to skip.
    pub offset: Option<usize>,
    /// A PDF, in place of the page.
    pub file: Option<PathBuf>,
    /// The page of a PDF to begin at.
    pub page: Option<usize>,
    pub save_as: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wait {
    pub text: Option<String>,
    pub target: Option<Target>,
    pub frame: Option<String>,
    pub url: Option<String>,
    #[serde(default)]
    pub gone: bool,
    /// The text must be in the same case.
    #[serde(default)]
    pub cased: bool,
    /// The target counts as there even if it is hidden.
    #[serde(default)]
    pub hidden_too: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    /// The table, or what holds it. Without one, the likeliest of all frames.
    pub target: Option<Target>,
    pub frame: Option<String>,
    pub max_rows: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frames {
    pub frame: Option<String>,
    /// Look for signs that it is busy, usable or asks for a password, too.
    #[serde(default)]
    pub signs: bool,
}

/// The page as a flat list of its elements and texts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Items {
    pub target: Option<Target>,
    /// Only those with this text, in any case.
    pub filter: Option<String>,
    /// Only those that can be acted on.
    #[serde(default)]
    pub controls: bool,
    pub offset: usize,
    pub most: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Screenshot {
    pub target: Option<Target>,
    pub frame: Option<String>,
    #[serde(default)]
    pub full_page: bool,
    #[serde(default)]
    pub annotate: bool,
    pub save_as: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evaluate {
    pub script: String,
    pub target: Option<Target>,
    pub frame: Option<String>,
    pub save_as: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LogKind {
    Console,
    Network,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Logs {
    pub kind: Option<LogKind>,
    pub filter: Option<String>,
    pub id: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The table, or what holds it. Without one, the likeliest of all frames.
    pub target: Option<Target>,
    pub frame: Option<String>,
    /// Scroll through it and turn its pages.
    #[serde(default)]
    pub all: bool,
    pub max_rows: Option<usize>,
    /// The control that turns to the next page, or adds more rows. It implies `all`.
    pub next: Option<Target>,
    /// The headers of the columns to keep, in this order. Without any, all.
    #[serde(default)]
    pub columns: Vec<String>,
    pub save_as: Option<PathBuf>,
}
