//! What an engine says of itself, so that no code above it need ask which browser it is.

use std::path::PathBuf;

use serde::Serialize;

use crate::ie::Interaction;

/// What an engine is, and what it can do.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Description {
    /// The browser's name and version.
    pub product: String,
    pub protocol: &'static str,
    pub headless: bool,
    /// The browser's process, when we started it.
    pub pid: Option<u32>,
    pub profile: Option<PathBuf>,
    /// Pages see our pointer and key events as a person's.
    pub trusted_input: bool,
    /// It answers HTTP's challenges with the user's logins.
    #[serde(skip)]
    pub takes_logins: bool,
    /// The browser is the person's own, and outlives us.
    pub attached: bool,
    /// Its profile outlives it, and so may bring back the person's tabs.
    #[serde(skip)]
    pub lasting_profile: bool,
    /// The WebDriver server or Grid that has the browser, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server: Option<String>,
    /// How input is sent in IE mode. This is for showing: behaviour follows `quirks`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interaction_mode: Option<Interaction>,
    /// The driver's process, when we started one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub driver_pid: Option<u32>,
    /// The address that the browser opened as it started, in place of a first navigation.
    #[serde(skip)]
    pub opened: Option<String>,
    /// What the user should hear about this start.
    #[serde(skip)]
    pub remarks: Vec<String>,
    /// The same, where IE mode's site list opens the first address outside IE.
    #[serde(skip)]
    pub unlisted: Option<String>,
    #[serde(skip)]
    pub quirks: Quirks,
}

/// Where an engine falls short of a person at the browser, so that the page layer can make up for it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quirks {
    /// Input goes straight to a frame, and its points are from that frame's corner instead of the tab's.
    pub input_per_frame: bool,
    /// The pointer cannot carry out an HTML5 drag.
    pub no_html5_drag: bool,
    /// A field does not fire `change` for inserted text when it loses the focus.
    pub no_change_after_insert: bool,
    pub stuck: Remedy,
    /// The request log lacks documents, scripts and pictures.
    pub few_requests: bool,
    /// Input may reach the page only after the call that sends it has returned.
    pub late_input: bool,
    /// A file chooser opens on the screen, where nothing can answer it.
    pub real_chooser: bool,
    /// A script that does not compile can raise a dialog, so the agent's own must be compiled by another.
    pub loud_syntax_errors: bool,
    /// A cookie can be read or set only from a page that it is for.
    pub cookies_per_page: bool,
    /// The logs have only uncaught errors, and pages that failed to load.
    pub errors_only: bool,
    /// The browser handles a download by itself, and it looks like a page that never comes.
    pub unseen_downloads: bool,
    /// One script takes several slow commands.
    pub slow_scripts: bool,
    /// Calls to a frame that are made at once share a command, and each begins when the one before has ended.
    pub calls_in_order: bool,
    /// A script puts in text anyway, and each key around it would be a command of its own.
    pub fills_by_script: bool,
    /// Input is synthetic because the user chose to keep their mouse and focus.
    pub background_input: bool,
}

/// The way out of a page that is stuck in a script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Remedy {
    /// `interrupt` stops the script.
    #[default]
    Interrupt,
    /// Its tab can be closed.
    ReplaceTab,
    /// It holds up the whole session.
    None,
}

impl Description {
    pub(crate) fn attached(product: String, protocol: &'static str) -> Self {
        Self { product, protocol, trusted_input: true, attached: true, ..Self::default() }
    }
}
