//! Browsers that are snaps, as Ubuntu's are. A snap has a `/tmp` of its own, and of the rest it sees only the person's
//! home folder, without what is hidden at the top of that.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

const BROWSERS: [&str; 2] = ["chromium", "firefox"];

/// Ubuntu's commands are short scripts that start the snap.
const LONGEST_SCRIPT: u64 = 16 << 10;

#[derive(Clone, Debug)]
pub(crate) struct Snap {
    home: PathBuf,
    name: &'static str,
}

impl Snap {
    pub fn named(name: &'static str) -> Option<Self> {
        Some(Self { home: env::var_os("HOME").filter(|_| cfg!(target_os = "linux"))?.into(), name })
    }

    pub fn all() -> impl Iterator<Item = Self> {
        BROWSERS.into_iter().filter_map(Self::named)
    }

    /// The snap that a command starts, if it starts one.
    pub fn of(executable: &Path) -> Option<Self> {
        let is_short = executable.metadata().is_ok_and(|about| about.len() < LONGEST_SCRIPT);
        let script = is_short.then(|| fs::read_to_string(executable).ok()).flatten().unwrap_or_default();
        let link = fs::read_link(executable).unwrap_or_default();
        Self::all().find(|snap| {
            let command = format!("/snap/bin/{}", snap.name);
            executable.ends_with(&command[1..]) || link == Path::new(&command) || script.contains(&command)
        })
    }

    /// The folder of its own that outlasts its updates.
    pub fn folder(&self) -> PathBuf {
        self.home.join("snap").join(self.name).join("common")
    }

    pub fn sees(&self, path: &Path) -> bool {
        let homes = [fs::canonicalize(&self.home).unwrap_or_default(), self.home.clone()];
        let inside = homes.iter().filter(|home| home.is_absolute()).find_map(|home| path.strip_prefix(home).ok());
        inside.is_some_and(|inside| !inside.to_string_lossy().starts_with('.'))
    }
}
