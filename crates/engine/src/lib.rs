//! Browser engines behind one narrow trait.
//!
//! An [`Engine`] offers primitives only: tabs, frames, scripts, input, files, pictures and dialogs. What the browser
//! does of its own accord lands in its [`Monitor`]. Everything that an agent would call behaviour lives above.

pub mod cdp;
mod engine;
mod error;
mod input;
mod keys;
pub mod monitor;
pub mod process;

pub use engine::*;
pub use error::{Error, Result};
pub use input::{Button, Input, Modifiers, Point};
pub use keys::{Chord, Key, KeyError};
pub use monitor::Monitor;
