//! Starts Chromium, Chrome or Edge.

use std::{fs, path::Path, process::Command};

use serde_json::{Value, json};

use super::trust::{self, LentTrust};
use crate::{
    Access, Launch, Result,
    process::{self, Pipes, Process},
};

const FLAGS: &[&str] = &[
    // No greetings, prompts or keychains.
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-search-engine-choice-screen",
    "--hide-crash-restore-bubble",
    "--disable-prompt-on-repost",
    "--deny-permission-prompts",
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

/// `RenderDocument` makes a frame anew for each page, which adds a fifth to a small page's load. The last two are the address
/// bar's list as web pages, which take half of the processor time of a start.
const DISABLED_FEATURES: &str = "Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,Prerender2,\
    PaintHolding,NetworkTimeServiceQuerying,AutoDeElevate,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,\
    RenderDocument,WebUIOmniboxPopup,WebUIOmniboxAimPopup";

/// A page's speculation rules fetch past the request filter. A profile that lasts is not ours to turn them off in, so this
/// leaves no room for any to start.
const NO_PREFETCHING: &str = "PrefetchSchedulerTesting:kPrefetchSchedulerTestingActiveSetSizeLimitForBase/0/\
    kPrefetchSchedulerTestingActiveSetSizeLimitForBurst/0";

pub(super) async fn start(executable: &Path, launch: &Launch) -> Result<(Process, (Pipes, Option<LentTrust>))> {
    let spawn = |mut command: Command, profile: &Path| {
        let trust = if launch.user_data_dir.is_some() {
            LentTrust::new(profile, &launch.access)?
        } else {
            fs::create_dir_all(profile.join("Default"))?;
            fs::write(profile.join("Default/Preferences"), preferences(launch).to_string()).map(|()| None)?
        };
        let mut profile_flag = std::ffi::OsString::from("--user-data-dir=");
        profile_flag.push(profile);
        command.arg(profile_flag).args(process::is_root().then_some("--no-sandbox"));
        command.args(flags(launch)).arg("about:blank");
        process::spawn_with_pipes(command).map(|(child, pipes)| (child, (pipes, trust)))
    };
    Process::start(executable, &launch.owner, launch.user_data_dir.as_deref(), spawn).await
}

pub(crate) fn flags(launch: &Launch) -> Vec<String> {
    let mut flags = FLAGS.to_vec();
    if launch.user_data_dir.is_none() {
        flags.extend(["--password-store=basic", "--use-mock-keychain"]);
    }
    if launch.headless {
        // Without a mouse of its own, the browser would give pages their touch layout.
        let mouse =
            "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4";
        flags.extend(["--headless", "--mute-audio", "--hide-scrollbars", "--disable-infobars", mouse]);
    }
    let enabled = launch.filter.restricts_network().then_some(NO_PREFETCHING).into_iter();
    let enabled = Vec::from_iter(enabled.chain(launch.page_tools.then_some("WebMCP")));
    // Edge would sign a new profile in to the person's Windows account.
    let disabled =
        [DISABLED_FEATURES].into_iter().chain(launch.user_data_dir.is_none().then_some("msForceBrowserSignIn"));
    let mut lists = [("--disable-features=", disabled.collect()), ("--enable-features=", enabled)];
    // Only the last of each of these flags counts, so the user's lists join ours.
    for argument in &launch.arguments {
        match lists.iter_mut().find_map(|(flag, list)| Some((argument.strip_prefix(*flag)?, list))) {
            Some((features, list)) => list.push(features),
            None => flags.push(argument),
        }
    }
    let lists =
        lists.iter().filter(|(_, list)| !list.is_empty()).map(|(flag, list)| format!("{flag}{}", list.join(",")));
    access_flags(&launch.access).chain(flags.into_iter().map(str::to_owned)).chain(lists).collect()
}

fn access_flags(access: &Access) -> impl Iterator<Item = String> {
    let listed = |flag, all: &[String]| (!all.is_empty()).then(|| format!("{flag}={}", all.join(",")));
    let flags = [
        access.proxy.as_ref().map(|proxy| format!("--proxy-server={proxy}")),
        listed("--proxy-bypass-list", &access.bypass),
        listed("--auth-server-allowlist", &access.account_origins),
        access.ignores_errors.then(|| "--ignore-certificate-errors".into()),
    ];
    flags.into_iter().flatten()
}

/// Turns off what would put the browser's own windows over the page, or fetch pages that nobody asked for.
pub(crate) fn preferences(launch: &Launch) -> Value {
    let mut settings = json!({
        "credentials_enable_service": false,
        "profile": { "password_manager_leak_detection": false },
        "autofill": { "profile_enabled": false, "credit_card_enabled": false },
        "plugins": { "always_open_pdf_externally": true },
        "net": { "network_prediction_options": 2 },
        "alternate_error_pages": { "enabled": false },
    });
    trust::add(&mut settings, &launch.access);
    settings
}
