//! The sessions on this machine, and the end of what dead ones have left.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use serde::Serialize;

use super::{
    Table,
    record::{Record, Started, records},
    scratch::{self},
    table,
};

const END_PATIENCE: Duration = Duration::from_secs(3);

/// How long the log of a crashed session without a name is kept, unless somebody cleans.
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 3600);

#[derive(Debug, Serialize)]
pub struct Listed {
    pub session: String,
    pub folder: PathBuf,
    pub owner_pid: u32,
    pub live: bool,
    /// What is proven to be its own, and still runs.
    pub processes: Vec<Started>,
}

#[derive(Debug, Default, Serialize)]
pub struct Cleaned {
    pub dead_sessions: Vec<String>,
    pub ended: Vec<Started>,
    /// Proven, but it would not end.
    pub survived: Vec<Started>,
    pub live_sessions: Vec<String>,
    pub swept_profiles: usize,
}

pub fn list(roots: &[PathBuf], table: &Table) -> Vec<Listed> {
    let listed = |(folder, record): (PathBuf, Record)| Listed {
        live: record.is_live(folder.parent().unwrap_or(&folder)),
        processes: record.proven(table),
        owner_pid: record.owner.pid,
        session: record.session,
        folder,
    };
    roots.iter().flat_map(|root| records(root)).map(listed).collect()
}

/// Ends the processes of dead sessions, and removes their temporary profiles and, if they have no name, their folders.
pub fn clean(roots: &[PathBuf]) -> Cleaned {
    let mut cleaned = Cleaned::default();
    for (folder, record) in roots.iter().flat_map(|root| records(root)) {
        if record.is_live(folder.parent().unwrap_or(&folder)) {
            cleaned.live_sessions.push(record.session);
            continue;
        }
        let (ended, survived) = end_processes(&record);
        if !record.named && survived.is_empty() {
            remove(&folder, &record);
        }
        if !record.named || !ended.is_empty() || !survived.is_empty() {
            cleaned.dead_sessions.push(record.session);
        }
        cleaned.ended.extend(ended);
        cleaned.survived.extend(survived);
    }
    cleaned.swept_profiles = scratch::sweep();
    cleaned
}

/// Removes the folders of unnamed sessions that died long ago. It ends no process.
pub fn forget_old(root: &Path) {
    let old = |folder: &Path| folder.metadata().ok()?.modified().ok()?.elapsed().ok().filter(|age| *age > KEPT_FOR);
    for (folder, record) in records(root).filter(|(folder, record)| !record.named && old(folder).is_some()) {
        if !record.is_live(root) && record.proven(&Table::read()).is_empty() {
            remove(&folder, &record);
        }
    }
}

/// A new server with the dead one's pid may have taken the folder meanwhile.
fn remove(folder: &Path, dead: &Record) {
    if Record::read(folder).is_some_and(|now| now.owner == dead.owner) {
        let _ = fs::remove_dir_all(folder);
    }
}

/// Ends what a dead session's record proves, with the helpers under it in the same profile. A program that the person
/// opened from that browser stays. Returns what has ended, and what has not.
pub(super) fn end_processes(record: &Record) -> (Vec<Started>, Vec<Started>) {
    if record.processes.is_empty() {
        return Default::default();
    }
    let running = Table::read();
    let proven = record.proven(&running);
    for started in &proven {
        let profile = started.profile.to_string_lossy();
        let helpers = running.descendants(started.identity).filter(|process| process.was_given(&profile));
        [started.identity].into_iter().chain(helpers.map(|helper| helper.identity)).for_each(table::kill);
    }
    let (asked, gone) =
        (Instant::now(), |started: &Started| Table::identify(started.identity.pid) != Some(started.identity));
    while !proven.iter().all(gone) && asked.elapsed() < END_PATIENCE {
        std::thread::sleep(Duration::from_millis(10));
    }
    proven.into_iter().partition(gone)
}
