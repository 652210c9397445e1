//! What an agent can do in a browser, written once for every engine.
//!
//! A [`Browser`] runs [`Operation`]s and answers each with a [`Reply`]. Every action takes one path: resolve its
//! target, authorise, act, settle, report.

mod actions;
mod batch;
mod browser;
mod call;
mod client;
mod element;
mod error;
mod extras;
mod frames;
mod notices;
mod observe;
pub mod operation;
pub mod policy;
mod protocol;
mod refs;
mod reply;
mod resolve;
mod safeguards;
mod scripts;
mod settle;
mod snapshot;
mod table;
mod tabs;
mod target;
pub mod text;
pub mod typed_files;

pub use actions::VIEWPORT_SIDES;
pub use browser::Browser;
pub use call::{Call, CallOptions};
pub use error::{Error, Result};
pub use observe::view::View;
pub use operation::Operation;
pub use policy::Policy;
pub use reply::{Notice, NoticeKind, REPLY_CHARS, Reply};
pub use scripts::PRELOAD;
pub use target::Target;
