//! The tools as commands. The first in a project starts a background server, which keeps the browser between them.

mod client;
pub mod commands;
mod place;
mod server;
mod skill;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use self::{
    client::{Given, close, require_settings, run},
    server::serve,
    skill::skill,
};

/// A call, as a command has given it.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub tool: String,
    pub arguments: Map<String, Value>,
}

/// A command sends this as one line, once the server has greeted it with an empty one. One line of [`Answer`] follows.
#[derive(Serialize, Deserialize)]
struct Request {
    token: String,
    /// The command's working directory, which is its file root.
    folder: PathBuf,
    order: Order,
}

/// Also what `--json` prints.
#[derive(Default, Serialize, Deserialize)]
struct Answer {
    failed: bool,
    code: Option<String>,
    /// Whether input has reached the page.
    input: String,
    text: String,
    data: Option<String>,
    structured: Option<Value>,
    pictures: Vec<PathBuf>,
}
