//! Finding, starting and cleaning up after browser processes.

mod find;
mod pipes;
mod running;
mod scratch;

pub use find::{Brand, find};
pub(crate) use pipes::{Pipes, spawn_with_pipes};
pub(crate) use running::{LAUNCH_PATIENCE, Process, spawn_tied};
pub(crate) use scratch::Scratch;
pub use scratch::sweep;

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
