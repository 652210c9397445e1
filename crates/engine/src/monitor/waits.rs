//! The waits that every engine with events needs.

use std::time::{Duration, Instant};

use super::{Monitor, Stage, State};
use crate::{Error, FrameId, Result, TabId};

/// A window shares its opener's process when both are of one site, and then its dialog blocks both. We cannot tell
/// which, so a call in such a tab gets this long to answer.
const RELATED_DIALOG_PATIENCE: Duration = Duration::from_millis(400);

impl Monitor {
    /// Runs work that needs the page's thread, unless a dialog holds that thread or comes to.
    pub(crate) async fn in_page<T>(&self, tab: &TabId, work: impl Future<Output = Result<T>>) -> Result<T> {
        let own = |state: &State| state.tab(tab).and_then(|tab| tab.dialog.as_ref().map(drop));
        let related = async {
            loop {
                self.until(|state| related_dialog(state, tab)).await;
                tokio::time::sleep(RELATED_DIALOG_PATIENCE).await;
                if self.read(|state| related_dialog(state, tab)).is_some() {
                    break;
                }
            }
        };
        tokio::select! {
            biased;
            () = self.until(own) => Err(Error::Dialog),
            result = work => result,
            () = related => Err(Error::Dialog),
        }
    }

    /// Runs work, unless the tab closes or crashes.
    pub(crate) async fn while_there<T>(&self, tab: &TabId, work: impl Future<Output = Result<T>>) -> Result<T> {
        let lost = self
            .until(|state| state.tab(tab).map_or(Some(Error::TabGone), |tab| tab.crashed.then_some(Error::Crashed)));
        tokio::select! {
            biased;
            error = lost => Err(error),
            result = work => result,
        }
    }

    /// Notes a navigation, and sends it. The command may be answered only when the server has, so this returns as soon
    /// as the request is out.
    pub(crate) async fn navigating(&self, tab: &TabId, command: impl Future<Output = Result<()>>) -> Result<()> {
        let (top, asked) = (FrameId::top(tab), Instant::now());
        self.update_tab(tab, |tab| tab.enter(top.clone(), Stage::Asked, ""));
        let under_way = self.until(|state| {
            let Some(tab) = state.tab(tab) else { return Some(()) };
            let fetching = tab.loads.get(&top).is_some_and(|load| load.stage == Stage::Fetching && load.since >= asked);
            (fetching || tab.dialog.is_some()).then_some(())
        });
        tokio::select! {
            biased;
            reply = command => reply,
            () = under_way => Ok(()),
        }
    }

    /// Waits until a tab is there, or until it is not.
    pub(crate) async fn await_tab(&self, tab: &TabId, open: bool) {
        self.until(|state| (state.gone || state.tab(tab).is_some() == open).then_some(())).await;
    }
}

/// The window that a tab descends from.
fn root(state: &State, tab: &TabId) -> Option<TabId> {
    let openers = std::iter::successors(Some(tab.clone()), |tab| state.tab(tab)?.opener.clone());
    openers.take(state.tabs.len() + 1).last()
}

/// Whether a dialog is open in a tab that descends from the same window as this one.
fn related_dialog(state: &State, tab: &TabId) -> Option<()> {
    state.tabs.iter().any(|other| other.dialog.is_some() && root(state, &other.id) == root(state, tab)).then_some(())
}
