//! WebDriver servers that the person started.

use std::{
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
};

use webhelm_engine::process::is_root;

use super::{LOOPBACK_ONLY, NO_NETWORK, descendants, in_repository, signal};

/// What `scripts/test` has installed.
pub fn installed(name: &str) -> PathBuf {
    let path = in_repository("target/drivers").join(name);
    assert!(path.exists(), "run scripts/test once: it installs {name}");
    path
}

/// The flags for a Chromium that another program starts.
pub fn chromium_arguments() -> impl Iterator<Item = &'static str> {
    [LOOPBACK_ONLY].into_iter().chain(is_root().then_some("--no-sandbox"))
}

pub struct Driver {
    pub process: Child,
    pub url: String,
}

impl Driver {
    pub fn chromium(home: &Path) -> Self {
        Self::start(Command::new("chromedriver").arg("--port=0"), home, "successfully on port ")
    }

    pub fn firefox(home: &Path) -> Self {
        Self::start(
            Command::new(installed("bin/geckodriver")).args(["--port=0", "--websocket-port=0"]),
            home,
            "Listening on 127.0.0.1:",
        )
    }

    /// Waits for the line in which the port follows `words`.
    pub(super) fn start(command: &mut Command, home: &Path, words: &str) -> Self {
        command.env("TMPDIR", home).envs(NO_NETWORK).stdout(Stdio::piped()).stderr(Stdio::null());
        // chromedriver gets a free port for IPv6, and exits if that is taken for IPv4.
        let attempt = |_| {
            let mut process = command.spawn().expect("scripts/test installs the driver");
            let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map_while(Result::ok);
            let Some(port) = lines.find_map(|line| Some(line.split_once(words)?.1.trim_end_matches('.').to_owned()))
            else {
                process.wait().unwrap();
                return None;
            };
            thread::spawn(move || lines.count());
            Some(Self { process, url: format!("http://127.0.0.1:{port}") })
        };
        (0..5).find_map(attempt).expect("the driver starts")
    }
}

/// Kills a process that a test started, and all that it started in turn.
pub fn kill_family(process: &mut Child) {
    let family = descendants(process.id().into());
    let _ = process.kill();
    let _ = process.wait();
    family.into_iter().for_each(|pid| signal("KILL", pid));
}

impl Drop for Driver {
    fn drop(&mut self) {
        kill_family(&mut self.process);
    }
}
