//! Starts Chromium, Chrome or Edge, and ends it.

use std::{
    collections::VecDeque,
    fs, io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::Arc,
    time::Duration,
};

use serde_json::json;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, ChildStderr},
    task::JoinHandle,
    time::timeout,
};

use crate::{
    Error, Result, Size, UrlFilter,
    process::{self, Brand, Pipes, Scratch},
};

/// How to start a browser.
#[derive(Clone, Debug)]
pub struct Launch {
    /// `None` takes the first that is installed.
    pub brand: Option<Brand>,
    pub executable: Option<PathBuf>,
    pub headless: bool,
    pub arguments: Vec<String>,
    /// `None` makes a temporary profile.
    pub user_data_dir: Option<PathBuf>,
    /// `None` follows the window.
    pub viewport: Option<Size>,
    /// Runs in the page's world of every new document, before the page's own scripts.
    pub preload: &'static str,
    pub filter: Arc<dyn UrlFilter>,
}

const FLAGS: &[&str] = &[
    // No greetings, prompts or keychains.
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-search-engine-choice-screen",
    "--hide-crash-restore-bubble",
    "--disable-prompt-on-repost",
    // No traffic but the pages' own.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-client-side-phishing-detection",
    "--disable-breakpad",
    "--disable-sync",
    "--metrics-recording-only",
    "--no-pings",
    // A window that nobody looks at keeps its pace.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-smooth-scrolling",
    // A page takes input as soon as it is there, and a document that was left is gone.
    "--allow-pre-commit-input",
    "--disable-back-forward-cache",
    // Edge on Windows otherwise starts itself anew, and the new process lacks our pipes.
    "--edge-skip-compat-layer-relaunch",
];

const DISABLED_FEATURES: &str = "Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,Prerender2,\
    PaintHolding,NetworkTimeServiceQuerying,AutoDeElevate,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable";

/// Chromium's exit code when another process holds the profile.
const PROFILE_IN_USE: i32 = 21;

/// How long a browser gets to exit by itself.
const EXIT_PATIENCE: Duration = Duration::from_secs(3);

/// A browser that we started.
pub(super) struct Process {
    child: Child,
    executable: PathBuf,
    last_words: Option<JoinHandle<String>>,
    scratch: Scratch,
    pub profile: PathBuf,
}

impl Process {
    pub async fn start(launch: &Launch) -> Result<(Self, Pipes)> {
        let executable = launch.executable.clone().map_or_else(|| process::find(launch.brand), Ok)?;
        let scratch = Scratch::create()?;
        let profile = launch.user_data_dir.clone().unwrap_or_else(|| scratch.path().join("profile"));
        let spawn = || {
            if launch.user_data_dir.is_none() {
                write_preferences(&profile)?;
            }
            process::spawn_with_pipes(command(&executable, &profile, launch))
        };
        match spawn() {
            Ok((mut child, pipes)) => {
                let last_words = child.stderr.take().map(|stderr| tokio::spawn(last_lines(stderr)));
                Ok((Self { child, executable, last_words, scratch, profile }, pipes))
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

    pub fn downloads(&self) -> PathBuf {
        self.scratch.path().join("downloads")
    }

    /// Ends a browser that never became ready, and says why it did not.
    pub async fn explain_failure(mut self, error: Error, own_profile: bool) -> Error {
        let status = timeout(EXIT_PATIENCE, self.child.wait()).await.ok().and_then(io::Result::ok);
        let mut reason = status.map_or_else(|| error.to_string(), |status| format!("it ended at once ({status})"));
        if let Some(task) = self.last_words.take()
            && let Ok(Ok(words)) = timeout(Duration::from_millis(500), task).await
            && !words.is_empty()
        {
            reason = format!("{reason}, saying {words:?}");
        }
        // A second browser on a profile hands its window to the first and exits with success.
        let in_use = own_profile && status.is_some_and(|status| matches!(status.code(), Some(0 | PROFILE_IN_USE)));
        let error = if in_use {
            Error::ProfileInUse(self.profile.clone())
        } else {
            Error::Launch { path: self.executable.clone(), reason }
        };
        self.end().await;
        error
    }

    /// Waits for the exit that the caller has asked for, or forces it.
    pub async fn end(mut self) {
        if timeout(EXIT_PATIENCE, self.child.wait()).await.is_err() {
            let _ = self.child.kill().await;
        }
        self.scratch.remove().await;
    }
}

fn command(executable: &Path, profile: &Path, launch: &Launch) -> Command {
    let mut command = Command::new(executable);
    let mut profile_flag = std::ffi::OsString::from("--user-data-dir=");
    profile_flag.push(profile);
    command.args(FLAGS).arg(profile_flag);
    if launch.user_data_dir.is_none() {
        command.args(["--password-store=basic", "--use-mock-keychain"]);
    }
    if launch.headless {
        // Without a mouse of its own, the browser would give pages their touch layout.
        let mouse = "primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4";
        command.args(["--headless", "--mute-audio", "--hide-scrollbars"]).arg(format!("--blink-settings={mouse}"));
    }
    if process::is_root() {
        command.arg("--no-sandbox");
    }
    // Only the last `--disable-features` counts, so the user's list joins ours.
    let mut disabled = format!("--disable-features={DISABLED_FEATURES}");
    for argument in &launch.arguments {
        match argument.strip_prefix("--disable-features=") {
            Some(features) => disabled = format!("{disabled},{features}"),
            None => drop(command.arg(argument)),
        }
    }
    command.arg(disabled).arg("about:blank").stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    command
}

/// Turns off what would put the browser's own windows over the page, or fetch pages that nobody asked for.
fn write_preferences(profile: &Path) -> io::Result<()> {
    let preferences = json!({
        "credentials_enable_service": false,
        "profile": { "password_manager_leak_detection": false },
        "autofill": { "profile_enabled": false, "credit_card_enabled": false },
        "plugins": { "always_open_pdf_externally": true },
        "net": { "network_prediction_options": 2 },
        "alternate_error_pages": { "enabled": false },
    });
    let folder = profile.join("Default");
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("Preferences"), preferences.to_string())
}

/// Drains the browser's stderr, which would block it once full, and keeps the end for a failed launch.
async fn last_lines(stderr: ChildStderr) -> String {
    let mut lines = BufReader::new(stderr).split(b'\n');
    let mut last = VecDeque::new();
    while let Ok(Some(line)) = lines.next_segment().await {
        let line = super::wire::clipped(String::from_utf8_lossy(&line).trim(), 300);
        tracing::debug!("browser: {line}");
        if last.len() == 3 {
            last.pop_front();
        }
        last.push_back(line);
    }
    Vec::from(last).join(" ")
}
