//! A browser's temporary folder, which the next server sweeps away if this one is killed.

use std::{
    env,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use crate::{Error, Result};

const PREFIX: &str = "webhelm-";

/// Locked for as long as the owner lives. The system lifts the lock however the owner ends.
const LEASE: &str = "webhelm.lease";

pub(crate) struct Scratch {
    path: PathBuf,
    _lease: File,
}

impl Scratch {
    pub fn create() -> Result<Self> {
        let create = || -> io::Result<Self> {
            let mut builder = tempfile::Builder::new();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
            let folder = builder.prefix(PREFIX).tempdir()?;
            // The lease gets its name only once locked, so that a sweep never sees it free.
            let unnamed = folder.path().join("lease");
            let lease = File::create(&unnamed)?;
            lease.lock()?;
            fs::rename(unnamed, folder.path().join(LEASE))?;
            Ok(Self { path: folder.keep(), _lease: lease })
        };
        create().map_err(|error| Error::Scratch { folder: env::temp_dir(), reason: error.to_string() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Removes the folder. The browser's helper processes may write to it for a moment after the browser has gone.
    pub async fn remove(self) {
        let path = self.path.clone();
        drop(self);
        for _ in 0..40 {
            if remove(&path).is_ok() || !path.exists() {
                return;
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        tracing::warn!("could not remove {}; the next start will", path.display());
    }
}

/// Removes the lease last, so that whatever is left stays recognisable as ours.
fn remove(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            fs::remove_dir_all(entry.path())?;
        } else if entry.file_name() != LEASE {
            fs::remove_file(entry.path())?;
        }
    }
    fs::remove_dir_all(folder)
}

/// Removes the temporary folders of servers that have ended.
pub fn sweep() {
    let Ok(entries) = fs::read_dir(env::temp_dir()) else { return };
    for entry in entries.flatten() {
        let ours = entry.file_name().to_string_lossy().starts_with(PREFIX) && entry.metadata().is_ok_and(is_own_folder);
        let abandoned = || File::open(entry.path().join(LEASE)).is_ok_and(|lease| lease.try_lock().is_ok());
        if ours
            && abandoned()
            && let Err(error) = remove(&entry.path())
        {
            tracing::warn!("could not sweep {}: {error}", entry.path().display());
        }
    }
}

fn is_own_folder(metadata: fs::Metadata) -> bool {
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&metadata) != rustix::process::geteuid().as_raw() {
        return false;
    }
    metadata.is_dir()
}
