//! The browsers that a server has started, in which a further session can be a context.

use std::{
    any::Any,
    path::{Path, PathBuf},
    sync::{Arc, Weak},
};

use tokio::sync::Mutex;

use crate::{FileScope, Launch};

/// What two sessions must agree on to share a browser.
#[derive(Debug, PartialEq)]
struct Settings {
    executable: PathBuf,
    headless: bool,
    arguments: Vec<String>,
    profile: Option<PathBuf>,
    files: FileScope,
}

/// It is locked while its browser starts, so sessions that begin at once start one.
pub(crate) type Slot = Arc<Mutex<Option<Weak<dyn Any + Send + Sync>>>>;

#[derive(Debug, Default)]
pub struct StartedBrowsers(parking_lot::Mutex<Vec<(Settings, Slot)>>);

impl StartedBrowsers {
    pub(crate) fn slot(&self, executable: &Path, launch: &Launch) -> Slot {
        // A browser gives the person's account to no context but its first.
        if !launch.access.account_origins.is_empty() {
            return Slot::default();
        }
        let settings = Settings {
            executable: executable.to_owned(),
            headless: launch.headless,
            arguments: launch.arguments.clone(),
            profile: launch.user_data_dir.clone(),
            files: launch.filter.file_scope(),
        };
        let mut all = self.0.lock();
        let known = all.iter().find(|(its, _)| *its == settings).map(|(_, slot)| slot.clone());
        known.unwrap_or_else(|| all.push_mut((settings, Slot::default())).1.clone())
    }
}
