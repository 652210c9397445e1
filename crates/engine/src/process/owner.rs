//! This server's session on the machine: a folder with its log, its lease and its owner record.

use std::{
    fs::{self, File, OpenOptions, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use parking_lot::Mutex;

use super::{
    Identity, Table, orphans,
    record::{Record, Started},
    scratch::{is_own_folder, private_folders},
};
use crate::{Error, Result, account};

const LEASE: &str = "session.lock";

/// A larger log is set aside when its session is next claimed.
const LOG_BYTES: u64 = 5 << 20;

/// Whoever looks whether a session lives holds its lease for a moment.
const LEASE_TRIES: u32 = 20;

/// A session's name, which is also its folder's.
#[derive(Clone, Debug)]
pub struct SessionId(String);

impl FromStr for SessionId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let plain = |character: char| character.is_alphanumeric() || "-_.".contains(character);
        let name: String = text.chars().map(|character| if plain(character) { character } else { '_' }).collect();
        match name.trim_matches('.') {
            "" => Err(format!("{text:?} cannot name a session: give letters or digits")),
            name if name.len() > 100 => Err("a session's name has at most 100 bytes".into()),
            name => Ok(Self(name.to_owned())),
        }
    }
}

/// Where a session keeps its files. Relative paths for the log and the lease start in its folder.
#[derive(Clone, Debug)]
pub struct Claim {
    /// `None` names it by our pid.
    pub id: Option<SessionId>,
    pub root: PathBuf,
    pub log: PathBuf,
    pub lease: Option<PathBuf>,
    pub leased: bool,
}

#[derive(Debug)]
pub struct Owner {
    claim: Claim,
    pub id: String,
    pub folder: PathBuf,
    held: Mutex<Option<Held>>,
}

#[derive(Debug)]
struct Held {
    record: Record,
    log: Option<File>,
    _lease: Option<File>,
}

impl Owner {
    /// Touches nothing yet.
    pub fn new(claim: Claim) -> Self {
        let id = claim.id.as_ref().map_or_else(|| unnamed(&claim.root), |id| id.0.clone());
        Self { folder: claim.root.join(&id), id, claim, held: Mutex::default() }
    }

    pub fn root(&self) -> &Path {
        &self.claim.root
    }

    /// Takes the session, unless we have it. Ends what a dead owner has left running.
    pub fn claim(&self) -> Result<()> {
        let mut held = self.held.lock();
        if held.is_some() {
            return Ok(());
        }
        let unusable =
            |error: io::Error| Error::SessionFolder { folder: self.folder.clone(), reason: error.to_string() };
        // A server that exits removes the root if it is empty, which it may be just now.
        private_folders(&self.folder).or_else(|_| private_folders(&self.folder)).map_err(unusable)?;
        if !is_own_folder(&self.folder) {
            return Err(unusable(io::Error::other("it belongs to another user")));
        }
        let path = self.folder.join(self.claim.lease.as_deref().unwrap_or(Path::new(LEASE)));
        let lease = match self.claim.leased {
            true => Some(lock(&path).map_err(unusable)?.ok_or_else(|| self.owned(&path))?),
            false => None,
        };
        // An owner may have gone without a lease, or have had another.
        match Record::read(&self.folder) {
            Some(before) if before.owner_runs() && lease.is_some() => return Err(self.owned(&path)),
            Some(before) if lease.is_some() || !before.is_live(self.root()) => drop(orphans::end_processes(&before)),
            _ => {}
        }
        let us = Table::identify(std::process::id()).unwrap_or(Identity { pid: std::process::id(), started: 0 });
        let record = Record::new(self.id.clone(), self.claim.id.is_some(), us, lease.as_ref().map(|_| path));
        record.write(&self.folder).map_err(unusable)?;
        let log = self.folder.join(&self.claim.log);
        let opened = open_log(&log).inspect_err(|error| eprintln!("webhelm: cannot write {}: {error}", log.display()));
        *held = Some(Held { record, log: opened.ok(), _lease: lease });
        Ok(())
    }

    fn owned(&self, lease: &Path) -> Error {
        // A lease that the user has placed may be another session's.
        let holder = super::record::records(&self.claim.root).find(|(folder, record)| {
            (*folder == self.folder || record.lease.as_deref() == Some(lease)) && record.owner_runs()
        });
        let owner = holder.map_or_else(
            || format!("the process that holds {}", lease.display()),
            |(folder, record)| format!("process {}, whose record is in {}", record.owner.pid, folder.display()),
        );
        Error::Owned { session: self.id.clone(), owner }
    }

    /// Adds to the session's log, once we have the session.
    pub fn log(&self, bytes: &[u8]) {
        // What is logged while the session is being claimed goes to stderr alone.
        if let Some(Held { log: Some(log), .. }) = self.held.try_lock().as_deref_mut().and_then(Option::as_mut) {
            let _ = log.write_all(bytes);
        }
    }

    pub(crate) fn note(&self, pid: u32, program: &Path, profile: &Path) {
        let Some(identity) = Table::identify(pid) else { return };
        let program = program.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.amend(|processes| processes.push(Started { identity, program, profile: profile.to_owned() }));
    }

    /// Forgets the processes that were in this profile.
    pub(crate) fn forget(&self, profile: &Path) {
        self.amend(|processes| processes.retain(|process| !process.profile.starts_with(profile)));
    }

    fn amend(&self, change: impl FnOnce(&mut Vec<Started>)) {
        let written = self.held.lock().as_mut().map(|Held { record, .. }| {
            change(&mut record.processes);
            record.write(&self.folder)
        });
        if let Some(Err(error)) = written {
            tracing::warn!("could not write the owner record in {}: {error}", self.folder.display());
        }
    }

    /// Gives the session up. Only a named one keeps its folder.
    pub fn release(&self) {
        let Some(Held { record, .. }) = self.held.lock().take() else { return };
        if !record.named && record.processes.is_empty() {
            let _ = fs::remove_dir_all(&self.folder);
            let _ = fs::remove_dir(&self.claim.root);
        }
    }
}

/// Servers in containers may share both a pid and a folder.
fn unnamed(root: &Path) -> String {
    let name = format!("pid-{}", std::process::id());
    let taken = |name: &String| Record::read(&root.join(name)).is_some_and(|record| record.is_live(root));
    std::iter::once(name.clone()).chain((2..).map(|n| format!("{name}-{n}"))).find(|name| !taken(name)).unwrap_or(name)
}

/// The system lifts the lock however we end. `None` if another holds it.
fn lock(path: &Path) -> io::Result<Option<File>> {
    path.parent().map(private_folders).transpose()?;
    let lease = OpenOptions::new().create(true).truncate(false).write(true).open(path)?;
    for _ in 0..LEASE_TRIES {
        match lease.try_lock() {
            Ok(()) => return Ok(Some(lease)),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
    Ok(None)
}

fn open_log(path: &Path) -> io::Result<File> {
    path.parent().map(private_folders).transpose()?;
    let old = path.with_added_extension("old");
    if path.metadata().is_ok_and(|log| log.len() > LOG_BYTES) {
        fs::rename(path, &old)?;
    }
    let _ = account::make_private(&old);
    account::open_private_log(path)
}
