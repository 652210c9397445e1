//! A session's owner record: who has the session, and which processes it started.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{Identity, Table, scratch::is_own_folder};

const NAME: &str = "owner.json";
const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    pub session: String,
    /// The user chose the name.
    pub named: bool,
    pub owner: Identity,
    /// The file that the owner keeps locked.
    pub lease: Option<PathBuf>,
    pub processes: Vec<Started>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Started {
    #[serde(flatten)]
    pub identity: Identity,
    pub program: String,
    /// A folder that the process was told of, and that is the session's alone.
    pub profile: PathBuf,
}

impl Record {
    pub(super) fn new(session: String, named: bool, owner: Identity, lease: Option<PathBuf>) -> Self {
        Self { version: VERSION, session, named, owner, lease, processes: Vec::new() }
    }

    /// `None` for a record that is missing, damaged or of another version, which proves nothing.
    pub(super) fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(NAME)).ok()?)
            .ok()
            .filter(|record: &Self| record.version == VERSION)
    }

    /// A reader sees the old record or the new, never a part.
    pub(super) fn write(&self, folder: &Path) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&serde_json::to_vec_pretty(self)?)?;
        Ok(file.persist(folder.join(NAME)).map(drop)?)
    }

    /// Either sign will do: the owner may run without a lease, or where we cannot see its process. A lease that the user
    /// has placed may since have passed to another session under `root`.
    pub(super) fn is_live(&self, root: &Path) -> bool {
        let passed_on = || records(root).any(|(_, other)| other.lease == self.lease && other.owner_runs());
        let held = |lease: &PathBuf| match File::open(lease) {
            Ok(lease) => matches!(lease.try_lock_shared(), Err(TryLockError::WouldBlock)),
            Err(error) => error.kind() != io::ErrorKind::NotFound,
        };
        self.owner_runs() || (self.lease.as_ref().is_some_and(held) && !passed_on())
    }

    pub(super) fn owner_runs(&self) -> bool {
        Table::identify(self.owner.pid) == Some(self.owner)
    }

    /// The recorded processes that still run: with the same pid and start time, and in the same profile.
    pub(super) fn proven(&self, table: &Table) -> Vec<Started> {
        let proven = |started: &&Started| {
            table.get(started.identity).is_some_and(|process| process.mentions(&started.profile.to_string_lossy()))
        };
        self.processes.iter().filter(proven).cloned().collect()
    }
}

/// Another user's record proves nothing to us.
pub(super) fn records(root: &Path) -> impl Iterator<Item = (PathBuf, Record)> + use<> {
    let mut folders: Vec<_> = fs::read_dir(root).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    folders.sort();
    let own = folders.into_iter().filter(|folder| is_own_folder(folder));
    own.filter_map(|folder| Record::read(&folder).map(|record| (folder, record)))
}
