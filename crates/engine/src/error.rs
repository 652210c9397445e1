//! What can go wrong below the page layer.

use std::path::PathBuf;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "Found no {wanted} on PATH or in the usual places. Ask the user to install it, or to start webhelm with \
         --executable-path."
    )]
    NotInstalled { wanted: &'static str },

    #[error("Could not start {}: {reason}. Ask the user to check that browser, or to name another with --executable-path.", .path.display())]
    Launch { path: PathBuf, reason: String },

    #[error(
        "Another browser is using the profile {}. Close that one, or start webhelm without --user-data-dir.",
        .0.display()
    )]
    ProfileInUse(PathBuf),

    #[error("Could not make a temporary profile in {}: {reason}. Ask the user to check that folder.", .folder.display())]
    Scratch { folder: PathBuf, reason: String },

    #[error(
        "Could not attach to the browser: {0}. Ask the user to turn on remote debugging at \
         chrome://inspect/#remote-debugging or edge://inspect, or to start the browser with \
         --remote-debugging-port=9222 and its own --user-data-dir. Then call again."
    )]
    Attach(String),

    #[error("The browser's prompt \"Allow remote debugging?\" {0}. Ask the user to choose Allow, and call again.")]
    NotAllowed(&'static str),

    #[error("That tab is the user's own, so it stays open. Only tabs that were opened through webhelm can be closed.")]
    NotOurs,

    #[error("This browser has no way to {0}. Chromium has.")]
    Unsupported(&'static str),

    #[error("it never answered")]
    Silent,

    #[error("The browser has exited. The next call starts it again, or attaches anew.")]
    BrowserGone,

    #[error("The tab closed during the call. Take a browser_snapshot of the current one.")]
    TabGone,

    #[error("The page has crashed. Load it again with browser_navigate.")]
    Crashed,

    #[error("The page changed during the call. Take a new browser_snapshot.")]
    DocumentGone,

    #[error("A dialog is open, and the page waits for it. Answer it with browser_dialog.")]
    Dialog,

    #[error("There is no page to go {0} to in this tab.")]
    NoHistory(&'static str),

    /// A script did not compile, or threw.
    #[error("A script failed in the page: {0}")]
    Script(String),

    #[error("The browser refused {method}: {message}")]
    Protocol { method: &'static str, message: String },
}
