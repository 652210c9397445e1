//! Who started the browser that CDP or BiDi speaks to, and so who has its files and ends it.

use std::{path::PathBuf, sync::Arc};

use parking_lot::Mutex;

use crate::{Result, process::Process, webdriver::DriverSession};

pub(crate) enum Host {
    /// The person did.
    Person,
    /// We did. `None` once it has ended.
    Us(Mutex<Option<Box<Process>>>),
    Driver(Arc<DriverSession>),
}

impl Host {
    pub fn us(process: Process) -> Self {
        Self::Us(Mutex::new(Some(Box::new(process))))
    }

    /// The paths under which the browser finds these files.
    pub async fn place(&self, paths: &[PathBuf]) -> Result<Vec<String>> {
        let placed = match self {
            Self::Driver(session) => session.place(paths).await?,
            Self::Person | Self::Us(_) => paths.to_vec(),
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
