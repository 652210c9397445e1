//! Finding, starting, owning and cleaning up after browser processes.

mod channels;
mod detach;
mod find;
pub mod orphans;
mod owner;
mod pipes;
mod record;
mod running;
mod scratch;
mod snap;
mod table;
mod tie;
#[cfg(windows)]
mod windows;

use std::path::PathBuf;

pub use channels::Channel;
pub use detach::spawn_detached;
pub use find::{Brand, find};
pub use owner::{Claim, Owner, SessionId};
pub(crate) use pipes::{Pipes, spawn_with_pipes};
pub use record::Started;
pub(crate) use running::{Process, await_launch};
pub(crate) use scratch::Scratch;
pub use scratch::sweep;
pub(crate) use snap::Snap;
pub use table::{Identity, Running, Table, kill};
pub(crate) use tie::spawn_tied;

/// A folder of this name in the temporary folder. Where users share that, each has their own.
pub fn temporary_root(name: &str) -> PathBuf {
    #[cfg(unix)]
    let name = format!("{name}-{}", rustix::process::geteuid().as_raw());
    std::env::temp_dir().join(name)
}

/// Whether a browser could show a window here.
pub fn has_display() -> bool {
    let set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || set("DISPLAY") || set("WAYLAND_DISPLAY")
}

pub fn is_root() -> bool {
    #[cfg(unix)]
    return rustix::process::geteuid().is_root();
    #[cfg(not(unix))]
    false
}
