//! A browser process that we started, from its start to the removal of what it left.

use std::{
    collections::VecDeque,
    io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::Arc,
    time::Duration,
};

use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, ChildStderr},
    sync::watch,
    time::timeout,
};

use super::{Owner, Scratch, Snap, tie::Tie};
use crate::{Error, Result, wire::clipped};

/// How long a browser gets to become ready.
const LAUNCH_PATIENCE: Duration = Duration::from_secs(45);

/// How long a browser gets to exit by itself.
const EXIT_PATIENCE: Duration = Duration::from_secs(3);

/// Chromium's exit code when another process holds the profile.
const PROFILE_IN_USE: i32 = 21;

const KEPT_LINES: usize = 20;

pub(crate) struct Process {
    child: Child,
    executable: PathBuf,
    /// The end of its stderr.
    said: watch::Receiver<VecDeque<String>>,
    scratch: Scratch,
    own_profile: bool,
    snap: Option<Snap>,
    tie: Tie,
    owner: Arc<Owner>,
    pub profile: PathBuf,
}

impl Process {
    /// `spawn` gets a command with its standard streams set, and the profile's folder, which is a temporary one unless
    /// `profile` names one.
    pub async fn start<T>(
        executable: &Path,
        owner: &Arc<Owner>,
        profile: Option<&Path>,
        spawn: impl FnOnce(Command, &Path) -> io::Result<(Child, T)>,
    ) -> Result<(Self, T)> {
        let Some(snap) = Snap::of(executable) else {
            return Self::start_in(Scratch::create()?, executable, owner, profile, spawn).await;
        };
        if let Some(profile) =
            profile.filter(|profile| !std::path::absolute(profile).is_ok_and(|path| snap.sees(&path)))
        {
            return Err(Error::ProfileOutsideSnap(profile.to_owned()));
        }
        let (process, extra) = Self::start_in(Scratch::inside(&snap)?, executable, owner, profile, spawn).await?;
        Ok((Self { snap: Some(snap), ..process }, extra))
    }

    pub async fn start_in<T>(
        scratch: Scratch,
        executable: &Path,
        owner: &Arc<Owner>,
        profile: Option<&Path>,
        spawn: impl FnOnce(Command, &Path) -> io::Result<(Child, T)>,
    ) -> Result<(Self, T)> {
        let own_profile = profile.is_some();
        let profile = profile.map_or_else(|| scratch.path().join("profile"), Path::to_owned);
        let mut command = Command::new(executable);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        let executable = executable.to_owned();
        Tie::prepare();
        match spawn(command, &profile) {
            Ok((mut child, extra)) => {
                let (lines, said) = watch::channel(VecDeque::new());
                child.stderr.take().map(|stderr| tokio::spawn(drain(stderr, lines)));
                let (tie, owner) = (Tie::to(&child), owner.clone());
                child.id().inspect(|pid| owner.note(*pid, &executable, &profile));
                Ok((Self { child, executable, said, scratch, own_profile, snap: None, tie, owner, profile }, extra))
            }
            Err(error) => {
                scratch.remove().await;
                Err(Error::Launch { path: executable, reason: error.to_string() })
            }
        }
    }

    pub fn id(&self) -> Option<u32> {
        self.child.id()
    }

    /// A private folder that goes with the process.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub fn downloads(&self) -> PathBuf {
        self.scratch().join("downloads")
    }

    /// Where it can read a file: there, or else in a copy that lasts as long as it does.
    pub fn place(&self, file: &Path) -> Result<PathBuf> {
        if self.snap.as_ref().is_none_or(|snap| snap.sees(file)) {
            return Ok(file.to_owned());
        }
        let copy = || {
            let place = tempfile::tempdir_in(self.scratch())?.keep().join(file.file_name().unwrap_or_default());
            std::fs::copy(file, &place).map(|_| place)
        };
        copy().map_err(|error| Error::File { path: file.to_owned(), reason: error.to_string() })
    }

    /// What `read` finds in a line of its stderr, once there is such a line.
    pub async fn await_line<T>(&mut self, read: impl Fn(&str) -> Option<T>) -> Result<T> {
        let find = |lines: &VecDeque<String>| lines.iter().find_map(|line| read(line));
        let lines = self.said.wait_for(|lines| find(lines).is_some()).await;
        lines.ok().and_then(|lines| find(&lines)).ok_or(Error::BrowserGone)
    }

    pub fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    /// Ends a browser that never became ready, and says why it did not.
    pub async fn explain_failure(mut self, error: Error) -> Error {
        let status = timeout(EXIT_PATIENCE, self.child.wait()).await.ok().and_then(io::Result::ok);
        let mut reason = status.map_or_else(|| error.to_string(), |status| format!("it ended at once ({status})"));
        let _ = timeout(Duration::from_millis(500), self.said.wait_for(|_| false)).await;
        let said = Vec::from(self.said.borrow().clone());
        let words = said[said.len().saturating_sub(3)..].join(" ");
        if !words.is_empty() {
            reason = format!("{reason}, saying {words:?}");
        }
        // A second Chromium on a profile hands its window to the first, and exits with success.
        let handed_over = status.is_some_and(|status| matches!(status.code(), Some(0 | PROFILE_IN_USE)));
        let error = match self.own_profile && (handed_over || words.contains("already running")) {
            true => Error::ProfileInUse(self.profile.clone()),
            false => Error::Launch { path: self.executable.clone(), reason },
        };
        self.end().await;
        error
    }

    /// Ends a process that takes no command to exit, with its group if it leads one.
    pub async fn stop(mut self) {
        #[cfg(unix)]
        if let Some(pid) = self.child.id().and_then(|id| rustix::process::Pid::from_raw(id.cast_signed())) {
            use rustix::process::{Signal, kill_process, kill_process_group};
            // We have not reaped it, so a group with its id can only be the one that it leads.
            let _ = kill_process_group(pid, Signal::KILL).or_else(|_| kill_process(pid, Signal::TERM));
        }
        if cfg!(not(unix)) {
            let _ = self.child.start_kill();
        }
        self.end().await;
    }

    /// Waits for the exit that the caller has asked for, or forces it.
    pub async fn end(mut self) {
        if timeout(EXIT_PATIENCE, self.child.wait()).await.is_err() {
            let _ = self.child.kill().await;
        }
        self.tie.end(&self.profile);
        // The helpers of a browser that was killed could make its profile anew. They hold its stderr until they end.
        if !matches!(self.child.try_wait(), Ok(Some(status)) if status.success()) {
            let _ = timeout(EXIT_PATIENCE, self.said.wait_for(|_| false)).await;
        }
        self.scratch.remove().await;
        self.owner.forget(&self.profile);
    }
}

/// Awaits a step in getting a browser ready, but not for ever.
pub(crate) async fn await_launch<T>(step: impl Future<Output = Result<T>>) -> Result<T> {
    timeout(LAUNCH_PATIENCE, step).await.unwrap_or(Err(Error::Silent))
}

/// Reads the browser's stderr, which would block it once full.
async fn drain(stderr: ChildStderr, kept: watch::Sender<VecDeque<String>>) {
    let mut lines = BufReader::new(stderr).split(b'\n');
    while let Ok(Some(line)) = lines.next_segment().await {
        let line = clipped(String::from_utf8_lossy(&line).trim(), 300);
        tracing::debug!("browser: {line}");
        kept.send_modify(|kept| {
            kept.drain(..kept.len().saturating_sub(KEPT_LINES));
            kept.push_back(line);
        });
    }
}
