//! The operations behind `--caps`, with their arguments.

mod emulate;
mod mock;
mod origins;
mod pdf;
mod state;
mod state_file;
mod storage;

use std::collections::BTreeSet;

use webhelm_engine::Emulation;

pub use self::{emulate::Emulate, mock::Mock, pdf::Pdf, storage::Storage};

/// What these operations remember of one browser.
#[derive(Default)]
pub(crate) struct Memory {
    pub emulation: Emulation,
    /// The origins that have had a page in one of the agent's tabs, or a state loaded.
    origins: BTreeSet<String>,
}
