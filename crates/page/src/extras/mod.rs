//! Storage, PDF and mocks, which are behind `--caps`.

mod local_storage;
mod mock;
mod pdf;
mod state;
mod state_file;
mod storage;

pub(crate) use self::local_storage::{close_spare, spare_at};
pub use self::state::SignIn;
pub(crate) use self::{mock::mock, pdf::pdf, storage::storage};
