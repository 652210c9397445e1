//! The `Engine` trait, and the values that cross it.

use std::{path::PathBuf, sync::Arc};

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, Extras, Input, Launch, Monitor, Result, ie::Interaction, process::Process};

/// The engine's own name for a tab or window.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TabId(pub Arc<str>);

/// A frame of a tab. It outlives the documents that load in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FrameId {
    pub tab: TabId,
    /// The engine's own name for a child frame; `None` is the tab's top frame.
    pub child: Option<Arc<str>>,
}

impl FrameId {
    pub fn top(tab: &TabId) -> Self {
        Self { tab: tab.clone(), child: None }
    }

    pub fn is_top(&self) -> bool {
        self.child.is_none()
    }
}

/// Whose globals a script sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum World {
    Page,
    /// Out of the page's reach. An engine that has no such world uses the page's.
    Isolated,
}

/// A function to call in a frame. Values travel in `argument`, never in the source.
#[derive(Clone, Copy, Debug)]
pub struct Script<'a> {
    pub world: World,
    /// The source of a function expression that takes one argument.
    pub function: &'a str,
    pub argument: &'a Value,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Navigation {
    To(String),
    Back,
    Forward,
    Reload,
}

/// Where chosen files go.
#[derive(Clone, Copy, Debug)]
pub enum FileInput<'a> {
    /// The `<input type=file>` that the script returns.
    Element(&'a FrameId, Script<'a>),
    /// The file chooser that the tab has open.
    Chooser(&'a TabId),
}

/// A size in CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

/// A part of the top document to picture, in CSS pixels from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clip {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    /// 1 gives one image pixel for each device pixel.
    pub scale: f64,
    pub beyond_viewport: bool,
}

/// The parts of a request that are too large to keep in the log.
#[derive(Clone, Debug, Default)]
pub struct Bodies {
    pub request: Option<String>,
    /// `None` when the browser no longer has it, or when it is not text.
    pub response: Option<String>,
}

/// What an engine is, and what it can do.
#[derive(Clone, Debug, Serialize)]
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
    /// The browser is the person's own, and outlives us.
    pub attached: bool,
    /// Its profile outlives it, and so may bring back the person's tabs.
    #[serde(skip)]
    pub lasting_profile: bool,
    /// The WebDriver server or Grid that has the browser, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server: Option<String>,
    /// How input is sent in IE mode.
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
    pub(crate) fn launched(product: String, protocol: &'static str, launch: &Launch, process: &Process) -> Self {
        Self {
            headless: launch.headless,
            pid: process.id(),
            profile: Some(process.profile.clone()),
            attached: false,
            lasting_profile: launch.user_data_dir.is_some(),
            ..Self::attached(product, protocol)
        }
    }

    pub(crate) fn attached(product: String, protocol: &'static str) -> Self {
        let quirks = Quirks::default();
        Self {
            product,
            protocol,
            headless: false,
            pid: None,
            profile: None,
            trusted_input: true,
            attached: true,
            lasting_profile: false,
            server: None,
            interaction_mode: None,
            driver_pid: None,
            opened: None,
            remarks: Vec::new(),
            quirks,
        }
    }
}

/// Decides which URLs the browser may request.
pub trait UrlFilter: Send + Sync + std::fmt::Debug {
    /// Whether network URLs need checking. `file:` URLs always do.
    fn restricts_network(&self) -> bool;
    fn allows(&self, url: &str) -> bool;
    /// Whether a document at this address may be loaded, and a tab of the person's that shows one may be taken up.
    fn shows(&self, url: &str) -> bool;
    /// The origins that it allows, for requests that a browser cannot hold while it asks us.
    fn origin_patterns(&self) -> Vec<OriginPattern>;
    /// The same for the files that a local page loads.
    fn file_scope(&self) -> FileScope;
}

/// It covers WebSockets as it does HTTP.
#[derive(Clone, Debug, Serialize)]
pub struct OriginPattern {
    pub secure: bool,
    /// As in a URL. A `*` at its start stands for anything.
    pub host: String,
    /// `None` is any.
    pub port: Option<u16>,
}

#[derive(Clone, Debug, Serialize)]
pub struct FileScope {
    /// Real paths. Below them, and elsewhere, no name may start with a dot.
    pub folders: Vec<PathBuf>,
    /// Files outside those folders are closed.
    pub confined: bool,
}

/// One running browser.
///
/// No handle to a page object crosses this trait: an element is named by a script that returns it, and results are
/// strings. That is the common ground of CDP, BiDi, Firefox's DevTools protocol and classic WebDriver.
///
/// A call that needs a page ends with [`Error::Dialog`] when a dialog blocks that page, and never
/// answers the dialog. Calls set no time limit of their own: the caller drops the future.
#[async_trait]
pub trait Engine: Extras {
    fn description(&self) -> &Description;

    /// What the browser has done, and is doing.
    fn monitor(&self) -> &Monitor;

    /// Brings the monitor up to date, for an engine whose events come late or not at all.
    async fn refresh(&self, _tab: &TabId) -> Result<()> {
        Ok(())
    }

    /// Brings the tabs' titles in the monitor up to date, without needing their pages to answer.
    async fn read_titles(&self) -> Result<()>;

    /// Opens a blank tab, which may stay in the background.
    async fn open_tab(&self) -> Result<TabId>;

    /// Brings a tab to the front.
    async fn select_tab(&self, tab: &TabId) -> Result<()>;

    async fn close_tab(&self, tab: &TabId) -> Result<()>;

    /// Starts a navigation, and returns once the monitor shows it.
    async fn navigate(&self, tab: &TabId, navigation: &Navigation) -> Result<()>;

    /// The frames of a tab that can run scripts, in no order.
    async fn frames(&self, tab: &TabId) -> Result<Vec<FrameId>>;

    /// The frame inside the `<iframe>` or `<frame>` that the script returns.
    async fn content_frame(&self, parent: &FrameId, element: Script<'_>) -> Result<FrameId>;

    /// Calls a function that returns a string or null, or a promise of either.
    async fn call(&self, frame: &FrameId, script: Script<'_>) -> Result<Option<String>>;

    /// From now on, runs `source` in the isolated world of each new document of a tab, if that saves time here. It is the
    /// same each time.
    fn preload_isolated(&self, _tab: &TabId, _source: &str) {}

    /// Calls a function in the page's world, with `this` set to each element that listens for one of `events`. This is for
    /// documents that the preload script came too late for. An engine that cannot tell does nothing.
    async fn with_listeners(&self, _frame: &FrameId, _events: &[&str], _function: &str) -> Result<()> {
        Ok(())
    }

    /// Sends the events in order, without a pause between them, and returns when the page has handled the last.
    /// `frame` is where they are meant to land.
    async fn input(&self, frame: &FrameId, events: &[Input]) -> Result<()>;

    async fn set_files(&self, input: FileInput<'_>, paths: &[PathBuf]) -> Result<()>;

    /// A PNG.
    async fn screenshot(&self, tab: &TabId, clip: Clip) -> Result<Vec<u8>>;

    async fn answer_dialog(&self, tab: &TabId, accept: bool, text: Option<&str>) -> Result<()>;

    /// Sets the viewport of every tab, present and future.
    async fn resize(&self, size: Size) -> Result<()>;

    /// Stops the script that a tab is stuck in.
    async fn interrupt(&self, _tab: &TabId) -> Result<()> {
        Err(Error::Unsupported("stop a page's script"))
    }

    /// The bodies of a request in the monitor's log. Its headers may enter the log only now.
    async fn bodies(&self, tab: &TabId, request: u64) -> Result<Bodies>;

    /// Ends a browser that we started, and removes what it left on disk. Only lets go of one that we attached to.
    async fn close(&self);
}
