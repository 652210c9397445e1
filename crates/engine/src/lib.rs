//! Browser engines behind one narrow trait.
//!
//! An [`Engine`] offers primitives only: tabs, frames, scripts, input, files, pictures and dialogs. What the browser
//! does of its own accord lands in its [`Monitor`]. Everything that an agent would call behaviour lives above.

pub mod account;
mod actions;
mod bidi;
mod cdp;
mod connect;
mod connection;
mod console;
mod credentials;
mod description;
mod engine;
mod error;
mod extras;
mod filter;
mod firefox;
mod host;
mod hurried;
pub mod ie;
mod input;
mod launch;
mod logins;
mod loopback;
pub mod monitor;
mod picture;
mod polyfills;
pub mod process;
mod rdp;
mod scripts;
mod sign_in;
mod started;
mod steps;
mod values;
mod webdriver;
mod wire;

pub use connect::connect;
pub use credentials::{Login, Proxy};
pub use description::{Description, Quirks, Remedy};
pub use engine::Engine;
pub use error::{Error, Result};
pub use extras::{
    Capture, Cookie, Device, Emulation, Extras, Location, Paper, Partition, SURROUNDINGS, SameSite, Throttle,
};
pub use filter::{FileScope, OriginPattern, UrlFilter};
pub use input::{Button, Chord, Input, Key, KeyError, Modifiers, Point};
pub use launch::{Access, Address, Capabilities, Endpoint, Launch, Route, Server};
pub use logins::Keyring;
pub use monitor::Monitor;
pub use started::StartedBrowsers;
pub use values::{Bodies, Clip, FileInput, FrameId, Navigation, Script, Size, TabId, World};
