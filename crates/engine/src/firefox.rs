//! Which versions of Firefox work, over either protocol.

use crate::{Error, Result};

/// The ESR before the current one.
const OLDEST: u32 = 140;

/// The first whose BiDi has all that we use.
const WHOLE_BIDI: u32 = 149;

fn major(version: &str) -> Option<u32> {
    version.split('.').next()?.parse().ok()
}

pub(crate) fn require_supported(version: &str) -> Result<()> {
    match major(version) {
        Some(major) if major < OLDEST => Err(Error::OldFirefox { version: version.to_owned(), oldest: OLDEST }),
        _ => Ok(()),
    }
}

pub(crate) fn has_whole_bidi(version: &str) -> bool {
    major(version).is_none_or(|major| major >= WHOLE_BIDI)
}
