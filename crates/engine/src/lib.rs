//! Browser engines behind one narrow trait.
//!
//! An [`Engine`] offers primitives only: tabs, frames, scripts, input, files, pictures and dialogs. What the browser
//! does of its own accord lands in its [`Monitor`]. Everything that an agent would call behaviour lives above.

pub mod account;
mod actions;
mod bidi;
mod cdp;
mod connection;
mod console;
mod engine;
mod error;
mod extras;
mod host;
pub mod ie;
mod input;
mod keys;
mod launch;
mod loopback;
pub mod monitor;
mod picture;
mod polyfills;
pub mod process;
mod rdp;
mod steps;
mod webdriver;
mod wire;

pub use cdp::Endpoint;
pub use engine::*;
pub use error::{Error, Result};
pub use extras::*;
pub use input::{Button, Input, Modifiers, Point};
pub use keys::{Chord, Key, KeyError};
pub use launch::{Launch, Route};
pub use monitor::Monitor;
pub use rdp::Address;
pub use webdriver::{Capabilities, Server};
