//! The requests to the in-page scripts, and their replies.
//!
//! `js/protocol.d.ts` is made from these types, and `tsc` checks the scripts against it.

mod arguments;
mod documents;
mod elements;
mod fields;
mod fingerprint;
mod problem;
pub(crate) mod request;
mod saved;
mod standalone;
mod tables;
#[cfg(test)]
mod typescript;

use serde::{Serialize, de::DeserializeOwned};

pub(crate) use self::{
    arguments::{Caption, Caret, Direction, Query, Start, Trigger},
    documents::*,
    elements::*,
    fields::*,
    fingerprint::Fingerprint,
    problem::Problem,
    standalone::*,
    tables::*,
};
pub use self::{
    arguments::{Edge, Format},
    saved::{SavedTarget, Sighting},
};

pub(crate) trait Request: Serialize {
    /// Its key in the script's table of operations.
    const OP: &str;
    const EFFECTS: &[Effect];
    type Reply: DeserializeOwned;
}

/// A request to the injected script about one element.
pub(crate) trait OnNode: Request {}

/// A request to the injected script about a whole document.
pub(crate) trait OnDocument: Request {}

pub(crate) trait ToHooks: Request {}

/// What the injected script does around a request.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    /// It first tells what the password fields hold, where the policy guards those.
    Scans,
    /// It may stop after a chunk, and go on when it is asked again.
    Pauses,
    /// It first takes away the guard of an earlier click.
    Unguards,
}
