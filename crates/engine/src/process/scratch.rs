//! A browser's temporary folder, which the next server sweeps away if this one is killed.

use std::{
    env,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use super::Snap;
use crate::{Error, Result};

const PREFIX: &str = "webhelm-";

/// A separator, the prefix, and six random characters.
const NAME_LENGTH: usize = PREFIX.len() + 7;

/// Locked for as long as the owner lives. The system lifts the lock however the owner ends.
const LEASE: &str = "webhelm.lease";

pub(crate) struct Scratch {
    path: PathBuf,
    _lease: File,
}

impl Scratch {
    pub fn create() -> Result<Self> {
        Self::create_in(&env::temp_dir())
    }

    /// One that a snap can see.
    pub fn inside(snap: &Snap) -> Result<Self> {
        let parent = snap.folder();
        private_folders(&parent)
            .map_err(|error| Error::Scratch { folder: parent.clone(), reason: error.to_string() })?;
        Self::create_in(&parent)
    }

    /// One whose path has no space and at most `longest` characters, for a program that takes no other.
    pub fn plain(longest: usize) -> Result<Self> {
        let fits = |parent: &PathBuf| {
            parent.to_str().is_some_and(|text| !text.contains(' ') && text.chars().count() + NAME_LENGTH <= longest)
        };
        let unfit = || Error::Scratch {
            folder: env::temp_dir(),
            reason: "IEDriverServer needs a short path without spaces, so set TEMP to one".into(),
        };
        Self::create_in(&parents().into_iter().find(fits).ok_or_else(unfit)?)
    }

    fn create_in(parent: &Path) -> Result<Self> {
        let create = || -> io::Result<Self> {
            let mut builder = tempfile::Builder::new();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
            let folder = builder.prefix(PREFIX).tempdir_in(parent)?;
            // The lease gets its name only once locked, so that a sweep never sees it free.
            let unnamed = folder.path().join("lease");
            let lease = File::create(&unnamed)?;
            lease.lock()?;
            fs::rename(unnamed, folder.path().join(LEASE))?;
            Ok(Self { path: folder.keep(), _lease: lease })
        };
        create().map_err(|error| Error::Scratch { folder: parent.to_owned(), reason: error.to_string() })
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

/// Where scratch folders may be, the usual place first. In Windows' own, a user's folder is private too.
fn parents() -> Vec<PathBuf> {
    let usual = env::temp_dir();
    #[cfg(windows)]
    let others =
        [super::windows::short_path(&usual), env::var_os("SystemRoot").map(|root| Path::new(&root).join("Temp"))];
    #[cfg(not(windows))]
    let others = [None];
    [usual].into_iter().chain(others.into_iter().flatten()).collect()
}

/// Removes the temporary folders of servers that have ended, and counts them.
pub fn sweep() -> usize {
    let parents = parents().into_iter().chain(Snap::all().map(|snap| snap.folder()));
    let entries = parents.filter_map(|parent| fs::read_dir(parent).ok()).flatten().flatten();
    let ours =
        entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)).map(|entry| entry.path());
    let abandoned = |folder: &PathBuf| {
        is_own_folder(folder) && File::open(folder.join(LEASE)).is_ok_and(|lease| lease.try_lock().is_ok())
    };
    let removed = |folder: &PathBuf| {
        remove(folder).inspect_err(|error| tracing::warn!("could not sweep {}: {error}", folder.display())).is_ok()
    };
    ours.filter(abandoned).filter(removed).count()
}

/// A link to a folder is none.
pub(super) fn is_own_folder(path: &Path) -> bool {
    let Ok(metadata) = path.symlink_metadata() else { return false };
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&metadata) != rustix::process::geteuid().as_raw() {
        return false;
    }
    metadata.is_dir()
}

/// Makes a folder, and those above it, for this user alone.
pub(super) fn private_folders(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
