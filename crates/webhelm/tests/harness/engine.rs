//! The way of reaching a browser that this run of the tests uses: `WEBHELM_TEST_ENGINE`, by default `cdp`.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use serde_json::json;

use super::eventually;

const LOOPBACK_ONLY: &str = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost";

/// Browsers take their proxy from the environment, and never use it for loopback. Nothing listens here.
const DEAD_PROXY: &str = "http://127.0.0.1:9";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    Cdp,
    CdpAttached,
    Bidi,
}

impl Engine {
    pub fn chosen() -> Self {
        match std::env::var("WEBHELM_TEST_ENGINE").as_deref() {
            Err(_) | Ok("cdp") => Self::Cdp,
            Ok("cdp-attached") => Self::CdpAttached,
            Ok("bidi") => Self::Bidi,
            Ok(other) => panic!("there is no engine {other}"),
        }
    }

    /// The binary, set to run headless in `home` and to reach loopback alone, and the browser that it attaches to.
    pub fn command(self, home: &Path) -> (Command, Option<RunningChromium>) {
        let (root, temporary) = (home.join("root"), home.join("tmp"));
        fs::create_dir_all(&root).unwrap();
        fs::create_dir_all(&temporary).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_webhelm"));
        command.arg("--headless").current_dir(root).env("TMPDIR", temporary);
        let running =
            (self == Self::CdpAttached).then(|| RunningChromium::start(&home.join("person"), &["about:blank"]));
        command.envs(["http_proxy", "https_proxy"].map(|name| (name, DEAD_PROXY)));
        command.args(if self == Self::Bidi { ["--browser", "firefox"] } else { ["--browser-arg", LOOPBACK_ONLY] });
        if let Some(running) = &running {
            command.arg("--cdp").arg(&running.profile);
        }
        (command, running)
    }
}

/// A browser that the person started, with a debugging port.
pub struct RunningChromium {
    pub process: Child,
    pub profile: PathBuf,
}

impl RunningChromium {
    pub fn start(profile: &Path, arguments: &[&str]) -> Self {
        Self::start_as(
            profile,
            Self::command(profile).args(["--headless", "--remote-debugging-port=0"]).args(arguments),
        )
    }

    pub fn command(profile: &Path) -> Command {
        fs::create_dir_all(profile.join("Default")).unwrap();
        let preferences = json!({ "download": { "default_directory": profile.join("Downloads") }, "net": { "network_prediction_options": 2 } });
        fs::write(profile.join("Default/Preferences"), preferences.to_string()).unwrap();
        let mut command = Command::new(webhelm_engine::process::find(None).unwrap().1);
        command.args([
            LOOPBACK_ONLY,
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ]);
        command
            .args(["--window-size=1280,860", "--hide-scrollbars"])
            .arg(format!("--user-data-dir={}", profile.display()));
        command.args(webhelm_engine::process::is_root().then_some("--no-sandbox"));
        command.env("TMPDIR", profile.parent().unwrap()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    pub fn start_as(profile: &Path, command: &mut Command) -> Self {
        let _ = fs::remove_file(profile.join("DevToolsActivePort"));
        let running = Self { process: command.spawn().unwrap(), profile: profile.to_owned() };
        eventually("the browser listens", || running.port().is_some());
        running
    }

    pub fn port(&self) -> Option<u16> {
        fs::read_to_string(self.profile.join("DevToolsActivePort")).ok()?.split_once("\n/devtools/")?.0.parse().ok()
    }
}

impl Drop for RunningChromium {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
