//! What web developers ask for: recordings, audits, and why a page does not fit a phone.

mod audit;
mod capture;
mod har;
mod overflow;
mod profile;
mod summary;
mod trace;

pub(crate) use self::{audit::audit, capture::capture, overflow::tell_overflow};
