//! The processes that run on this machine, and how to end one.

use std::{collections::HashMap, ffi::OsString};

use serde::{Deserialize, Serialize};
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

/// A process, told from a later one that gets the same pid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Identity {
    pub pid: u32,
    /// In seconds since 1970.
    pub started: u64,
}

#[derive(Clone, Debug)]
pub struct Running {
    pub identity: Identity,
    pub name: String,
    pub arguments: Vec<String>,
    parent: Option<u32>,
    environment: Vec<String>,
}

impl Running {
    /// Whether its arguments name this folder, or something in it.
    pub(super) fn was_given(&self, folder: &str) -> bool {
        self.arguments.iter().any(|argument| names(argument, folder))
    }

    /// Whether its arguments or its variables do. Drivers take their folder from a variable.
    pub(super) fn mentions(&self, folder: &str) -> bool {
        self.was_given(folder) || self.environment.iter().any(|variable| names(variable, folder))
    }

    /// The value of a flag such as `--user-data-dir=`.
    pub fn flag(&self, flag: &str) -> Option<&str> {
        self.arguments.iter().find_map(|argument| argument.strip_prefix(flag))
    }
}

fn names(text: &str, folder: &str) -> bool {
    let whole = |at: usize| text[at + folder.len()..].chars().next().is_none_or(|next| "/\\ \"".contains(next));
    !folder.is_empty() && text.match_indices(folder).any(|(at, _)| whole(at))
}

/// The processes at one moment. Those that have exited, and only wait to be reaped, are left out.
#[derive(Default)]
pub struct Table(HashMap<u32, Running>);

impl Table {
    pub fn read() -> Self {
        Self::of(ProcessesToUpdate::All)
    }

    pub fn identify(pid: u32) -> Option<Identity> {
        Self::of(ProcessesToUpdate::Some(&[Pid::from_u32(pid)])).0.get(&pid).map(|process| process.identity)
    }

    /// How many bytes of memory this process holds.
    pub fn own_memory() -> u64 {
        let (Ok(mut system), own) = (System::new(), Pid::from_u32(std::process::id())) else { return 0 };
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[own]),
            false,
            ProcessRefreshKind::nothing().with_memory(),
        );
        system.process(own).map_or(0, sysinfo::Process::memory)
    }

    fn of(which: ProcessesToUpdate) -> Self {
        let Ok(mut system) = System::new() else { return Self::default() };
        let facts = ProcessRefreshKind::nothing().without_tasks();
        let facts = facts.with_cmd(UpdateKind::Always).with_environ(UpdateKind::Always);
        let _ = system.refresh_processes_specifics(which, true, facts);
        let texts = |all: &[OsString]| all.iter().map(|text| text.to_string_lossy().into_owned()).collect();
        let alive = system.processes().values().filter(|process| process.status() != ProcessStatus::Zombie);
        let running = alive.map(|process| Running {
            identity: Identity { pid: process.pid().as_u32(), started: process.start_time() },
            name: process.name().to_string_lossy().into_owned(),
            arguments: texts(process.cmd()),
            parent: process.parent().map(Pid::as_u32),
            environment: texts(process.environ()),
        });
        Self(running.map(|process| (process.identity.pid, process)).collect())
    }

    pub fn all(&self) -> impl Iterator<Item = &Running> {
        self.0.values()
    }

    pub fn get(&self, identity: Identity) -> Option<&Running> {
        self.0.get(&identity.pid).filter(|process| process.identity == identity)
    }

    /// The processes under one. Windows keeps a dead parent's pid, so a child must also be the younger.
    pub(super) fn descendants(&self, of: Identity) -> impl Iterator<Item = &Running> {
        self.all().filter(move |process| {
            let ancestors = std::iter::successors(Some(*process), |child| {
                self.0.get(&child.parent?).filter(|parent| parent.identity.started <= child.identity.started)
            });
            ancestors.take(self.0.len()).skip(1).any(|ancestor| ancestor.identity == of)
        })
    }
}

/// Ends a process, unless its pid has passed to another.
pub fn kill(identity: Identity) {
    // While a handle is open, Windows gives its pid to no other.
    #[cfg(windows)]
    let Some(handle) = super::windows::Victim::open(identity.pid) else { return };
    if Table::identify(identity.pid) == Some(identity) {
        #[cfg(windows)]
        handle.end();
        #[cfg(unix)]
        if let Some(pid) = rustix::process::Pid::from_raw(identity.pid.cast_signed()) {
            let _ = rustix::process::kill_process(pid, rustix::process::Signal::KILL);
        }
    }
}
