//! Starts Chromium, Chrome or Edge.

use std::{fs, io, path::Path, process::Command};

use serde_json::json;

use crate::{
    Launch, Result,
    process::{self, Pipes, Process},
};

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

pub(super) async fn start(executable: &Path, launch: &Launch) -> Result<(Process, Pipes)> {
    let spawn = |command, profile: &Path| {
        if launch.user_data_dir.is_none() {
            write_preferences(profile)?;
        }
        process::spawn_with_pipes(with_flags(command, profile, launch))
    };
    Process::start(executable, launch, spawn).await
}

fn with_flags(mut command: Command, profile: &Path, launch: &Launch) -> Command {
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
    command.arg(disabled).arg("about:blank");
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
