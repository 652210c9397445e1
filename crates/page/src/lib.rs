//! What an agent can do in a browser, written once for every engine.
//!
//! A [`Browser`] runs [`Operation`]s and answers each with a [`Reply`]. `perform` carries one out, `pipeline` takes an
//! action through its stages, and `words` says what came of it.

mod actions;
mod advice;
mod browser;
mod call;
mod client;
mod conditions;
mod cures;
mod devtools;
mod effects;
mod element;
mod error;
mod events;
mod extras;
mod frames;
mod handover;
mod input;
mod listeners;
mod machine;
mod news;
mod observe;
pub mod operation;
mod origins;
mod outcome;
mod parts;
mod pdf;
mod perform;
mod pipeline;
pub mod policy;
mod protocol;
mod recorder;
mod refs;
mod reply;
mod resolve;
mod roster;
mod safeguards;
mod scripts;
mod settle;
mod snapshot;
mod table;
mod tabs;
mod target;
#[cfg(test)]
mod tests;
pub mod text;
pub mod typed_files;
mod veil;
mod words;

pub use actions::VIEWPORT_SIDES;
pub use advice::{Advice, Wording};
pub use browser::{Browser, Viewer};
pub use call::{Call, CallOptions, Gate};
pub use effects::Effects;
pub use error::{Error, Result};
pub use extras::SignIn;
pub use handover::{PersonsInput, Seat};
pub use observe::View;
pub use operation::Operation;
pub use outcome::{Delivery, DownloadFate, Event, EventKind};
pub use pdf::{PDF_READER_FLAG, serve_pdf_reader};
pub use policy::Policy;
pub use protocol::{SavedTarget, Sighting};
pub use recorder::{RecordedStep, Recording, lines_of, new_lines};
pub use reply::{Notice, REPLY_CHARS, Reply};
pub use scripts::PRELOAD;
pub use table::save_rows;
pub use target::Target;
