//! The `Engine` trait.

use std::{path::PathBuf, time::Instant};

use async_trait::async_trait;

use crate::{
    Bodies, Clip, Description, Error, Extras, FileInput, FrameId, Input, Login, Monitor, Navigation, Result, Script,
    Size, TabId,
};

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

    /// Brings the monitor up to date, for an engine whose events come late or not at all. `answered` is a time since
    /// which the tab's frames have been called, and have had no input.
    async fn refresh(&self, _tab: &TabId, _answered: Option<Instant>) -> Result<()> {
        Ok(())
    }

    /// The same for a caller who will call the page before it relies on the monitor. The engine may leave it to that.
    async fn refresh_with_next_call(&self, tab: &TabId) -> Result<()> {
        self.refresh(tab, None).await
    }

    /// Brings the tabs' titles in the monitor up to date, without needing their pages to answer.
    async fn read_titles(&self) -> Result<()>;

    /// Opens a blank tab, which may stay in the background.
    async fn open_tab(&self) -> Result<TabId>;

    /// Makes a tab the one that we work in. It comes to the front, unless that could take the keyboard from a person.
    async fn select_tab(&self, tab: &TabId) -> Result<()>;

    async fn close_tab(&self, tab: &TabId) -> Result<()>;

    /// Starts a navigation, and returns once the monitor shows it.
    async fn navigate(&self, tab: &TabId, navigation: &Navigation) -> Result<()>;

    /// From now on, answers the challenges of an address's origin with this login. False if it answers none.
    async fn lend_login(&self, _url: &str, _login: Login) -> Result<bool> {
        Ok(false)
    }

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
    /// Returns the size that it came to, which a window may limit.
    async fn resize(&self, size: Size) -> Result<Size>;

    /// Stops the script that a tab is stuck in.
    async fn interrupt(&self, _tab: &TabId) -> Result<()> {
        Err(Error::Unsupported("stop a page's script"))
    }

    /// The bodies of a request in the monitor's log. Its headers may enter the log only now.
    async fn bodies(&self, tab: &TabId, request: u64) -> Result<Bodies>;

    /// Ends a browser that we started, and removes what it left on disk. Only lets go of one that we attached to.
    async fn close(&self);
}
