//! Who started the browser that CDP or BiDi speaks to, and so who has its files and ends it.

use std::{path::PathBuf, sync::Arc};

use async_trait::async_trait;
use parking_lot::Mutex;

use crate::{Description, Error, Launch, Monitor, Quirks, Result, connection::Connection, process::Process};

/// A WebDriver session, as the engine that takes over its browser needs it.
#[async_trait]
pub(crate) trait RemoteEnd: Send + Sync {
    fn monitor(&self) -> Monitor;

    /// The folder for downloads, if the browser shares our disk.
    fn local_downloads(&self) -> Option<PathBuf>;

    /// Closes a connection to the browser once the session is lost: a hub keeps its side open.
    fn tie(&self, connection: Connection);

    fn describe(&self, protocol: &'static str, launch: &Launch, quirks: Quirks) -> Description;

    /// The paths under which the browser finds these files.
    async fn place(&self, paths: &[PathBuf]) -> Result<Vec<PathBuf>>;

    async fn end(&self);
}

pub(crate) enum Host {
    /// The person did.
    Person,
    /// We did. `None` once it has ended.
    Us(Mutex<Option<Box<Process>>>),
    Driver(Arc<dyn RemoteEnd>),
}

impl Host {
    pub fn us(process: Process) -> Self {
        Self::Us(Mutex::new(Some(Box::new(process))))
    }

    /// The paths under which the browser finds these files.
    pub async fn place(&self, paths: &[PathBuf]) -> Result<Vec<String>> {
        let placed = match self {
            Self::Driver(session) => session.place(paths).await?,
            Self::Us(process) => {
                let process = process.lock();
                let process = process.as_ref().ok_or(Error::BrowserGone)?;
                paths.iter().map(|path| process.place(path)).collect::<Result<_>>()?
            }
            Self::Person => paths.to_vec(),
        };
        Ok(placed.iter().map(|path| path.to_string_lossy().into_owned()).collect())
    }

    /// Ends a browser that is ours to end. `quit` asks one that we started to exit.
    pub async fn end<T>(&self, quit: impl FnOnce() -> T) {
        match self {
            Self::Person => {}
            Self::Us(process) => {
                let Some(process) = process.lock().take() else { return };
                let _asked = quit();
                process.end().await;
            }
            Self::Driver(session) => session.end().await,
        }
    }
}
