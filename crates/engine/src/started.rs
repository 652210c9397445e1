//! The browsers that a server has started, in which a further session can be a context.

use std::{
    any::Any,
    path::PathBuf,
    sync::{Arc, Weak},
};

use tokio::sync::Mutex;

use crate::FileScope;

/// What two sessions must agree on to share a browser.
#[derive(Debug, PartialEq)]
pub(crate) struct Settings {
    pub executable: PathBuf,
    pub headless: bool,
    pub arguments: Vec<String>,
    pub profile: Option<PathBuf>,
    pub files: FileScope,
}

/// It is locked while its browser starts, so sessions that begin at once start one.
pub(crate) type Slot = Arc<Mutex<Option<Weak<dyn Any + Send + Sync>>>>;

#[derive(Debug, Default)]
pub struct StartedBrowsers(parking_lot::Mutex<Vec<(Settings, Slot)>>);

impl StartedBrowsers {
    pub(crate) fn slot(&self, settings: Settings) -> Slot {
        let mut all = self.0.lock();
        let known = all.iter().find(|(its, _)| *its == settings).map(|(_, slot)| slot.clone());
        known.unwrap_or_else(|| all.push_mut((settings, Slot::default())).1.clone())
    }
}
