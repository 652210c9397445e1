//! What can go wrong below the page layer.

use std::path::PathBuf;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A variant's name is its code, so it stays.
#[derive(Clone, Debug, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Error {
    #[error(
        "Found no {wanted} on PATH or in the usual places. Ask the user to {remedy}, or to start webhelm with \
         --executable-path."
    )]
    NotInstalled { wanted: &'static str, remedy: String },

    #[error("Could not start {}: {reason}. Ask the user to check that browser, or to name another with --executable-path.", .path.display())]
    Launch { path: PathBuf, reason: String },

    #[error("There is no program {}. Ask the user to correct that path, or to leave it out.", .0.display())]
    Missing(PathBuf),

    #[error(
        "Another browser is using the profile {}. Close that one, or start webhelm without --user-data-dir.",
        .0.display()
    )]
    ProfileInUse(PathBuf),

    #[error(
        "A WebDriver server would turn off Safe Browsing and other protections in the profile {}, for good. Ask the user \
         to leave out --webdriver, or to give --user-data-dir a new folder.",
        .0.display()
    )]
    ProfileAtRisk(PathBuf),

    #[error("Could not make a temporary profile in {}: {reason}. Ask the user to check that folder.", .folder.display())]
    Scratch { folder: PathBuf, reason: String },

    #[error(
        "The session '{session}' is already owned by {owner}. Ask the user to close that agent, or to give this one \
         another --session-id (IE_SESSION_ID). Then call again."
    )]
    Owned { session: String, owner: String },

    #[error(
        "Could not use the session folder {}: {reason}. Ask the user to check it, or to choose another with \
         --session-root.", .folder.display()
    )]
    SessionFolder { folder: PathBuf, reason: String },

    #[error(
        "IE mode needs Edge on Windows, and this is {}. Ask the user to run IEDriverServer.exe or a Grid node on a Windows \
         machine and give its URL in --webdriver, or to choose another --browser.",
        std::env::consts::OS
    )]
    NotWindows,

    #[error(
        "Could not start Edge IE mode after {tries}: {reason}. Ask the user to run webhelm doctor --browser ie, to check \
         that the site opens in IE mode by hand, and not to run as administrator; or to raise --attach-retries."
    )]
    NoIeMode { tries: String, reason: String },

    #[error(
        "The page opened, but not in IE mode: its browser says {0:?}. Ask the user to run webhelm doctor --browser ie, \
         which shows if Edge's policy forbids IE mode."
    )]
    NotTrident(String),

    #[error("Cannot use the site list {}: {reason}. Ask the user to mend it. Edge's policy is untouched.", .path.display())]
    SiteList { path: PathBuf, reason: String },

    /// What to do instead is part of the text.
    #[error("In IE mode, {0}")]
    NotInIe(&'static str),

    #[error("This window takes no input, so nothing was done: it waits for a modal dialog, or its script is busy.")]
    Modal,

    #[error(
        "Could not attach to the browser: {0}. Ask the user to turn on remote debugging at \
         chrome://inspect/#remote-debugging or edge://inspect, or to start the browser with \
         --remote-debugging-port=9222 and its own --user-data-dir. Then call again."
    )]
    Attach(String),

    #[error("The browser's prompt \"Allow remote debugging?\" {0}. Ask the user to choose Allow, and call again.")]
    NotAllowed(String),

    #[error(
        "Could not attach to Firefox: {0}. Ask the user to set devtools.debugger.remote-enabled and \
         devtools.chrome.enabled to true in about:config, to run firefox --start-debugger-server with the port or \
         socket that --rdp names, and to answer OK if Firefox asks about the connection. Then call again."
    )]
    AttachFirefox(String),

    #[error(
        "This Firefox keeps webhelm out of its parent process, so it cannot {0}. Ask the user to set \
         devtools.chrome.enabled to true in about:config."
    )]
    NoParent(&'static str),

    #[error("This is Firefox {version}, and webhelm needs {oldest} or later. Ask the user to update it.")]
    OldFirefox { version: String, oldest: u32 },

    #[error(
        "This browser is a snap, which cannot use the profile {}. Ask the user to give --user-data-dir a folder in their \
         home folder that is not hidden.",
        .0.display()
    )]
    ProfileOutsideSnap(PathBuf),

    #[error("This tab shows one of the browser's own pages, which are closed to you.")]
    BrowserPage,

    #[error(
        "Could not use the WebDriver server at {server}: {reason}. Ask the user to start it, as with chromedriver \
         --port=9515, geckodriver or a Selenium Grid, and to check the URL in --webdriver. Then call again."
    )]
    Driver { server: String, reason: String },

    #[error(
        "The WebDriver server at {server} started no browser: {reason}. Ask the user to check that it has the one that \
         --browser and --capabilities ask for."
    )]
    NoSession { server: String, reason: String },

    #[error(
        "The WebDriver server at {0} has not started a browser yet. On a Grid, the request waits in the queue for a \
         free node that has that browser. It keeps its place: call again, or close another session."
    )]
    Queued(String),

    #[error(
        "The WebDriver server's answer was lost ({0}), and the session is still there. Look at the page before you send \
         any input again."
    )]
    AnswerLost(String),

    #[error("WebKit has no headless mode, and Xvfb is not on PATH. Ask the user to install xvfb, or to use --headed.")]
    NoScreen,

    #[error(
        "Found no {wanted} on PATH or in the usual places. Ask the user {remedy}, or to start webhelm with --driver-path."
    )]
    NoDriver { wanted: &'static str, remedy: &'static str },

    #[error("This browser has drawn nothing of the page, which still loads, so nothing was done.")]
    NotDrawn,

    #[error("Could not read {}: {reason}.", .path.display())]
    File { path: PathBuf, reason: String },

    #[error("That tab is the user's own, so it stays open. Only tabs that were opened through webhelm can be closed.")]
    NotOurs,

    #[error("This browser has no way to {0}. Chromium has.")]
    Unsupported(&'static str),

    #[error(
        "{browser} cannot be given {flag}. Ask the user to leave that out and set it in the browser or its system, or to \
         have webhelm start Chromium or Firefox."
    )]
    NoSetting { flag: &'static str, browser: &'static str },

    #[error("it never answered")]
    Silent,

    #[error("The browser has exited. The next call starts it again, or attaches anew.")]
    BrowserGone,

    #[error("The tab closed during the call.")]
    TabGone,

    #[error("The page has crashed.")]
    Crashed,

    #[error("The page changed during the call.")]
    DocumentGone,

    #[error("A dialog is open, and the page waits for it.")]
    Dialog,

    #[error("There is no page to go {0} to in this tab.")]
    NoHistory(&'static str),

    #[error("The page to go {0} to is outside the policy, so the tab stays where it is.")]
    HistoryOutside(&'static str),

    /// A script did not compile, or threw.
    #[error("A script failed in the page: {0}")]
    Script(String),

    #[error("The browser refused {method}: {message}")]
    Protocol { method: &'static str, message: String },
}
