//! Firefox's settings: those of a temporary profile, and how a person's own stay as they are.

use std::{fs, io, path::Path};

use serde_json::{Value, json};

use super::access;
use crate::{Launch, account};

const AUTOMATION_SETTINGS: &str = include_str!("automation-settings.txt");

/// Firefox sets this along with them.
const AUTOMATED: &str = r#"user_pref("remote.prefs.recommended.applied", true);"#;

/// What work in any profile needs.
fn for_any_profile(launch: &Launch) -> [Value; 2] {
    let usual = json!({
        // A local page reads no other file, and runs none that is no script.
        "security.fileuri.strict_origin_policy": true,
        "security.block_fileuri_script_with_wrong_mime": true,
        // None of the browser's own windows over the page.
        "browser.download.alwaysOpenPanel": false,
        "browser.preonboarding.enabled": false,
        // A PDF is downloaded, and read from its file.
        "pdfjs.disabled": true,
        // A document that was left is gone, and a scroll ends at once.
        "browser.sessionhistory.max_total_viewers": 0,
        "general.smoothScroll": false,
        // A leave-page prompt is the agent's to answer.
        "dom.disable_beforeunload": false,
    });
    // The ways to the network that no filter sees.
    let closed = json!({
        "media.peerconnection.enabled": false,
        "network.webtransport.enabled": false,
        "network.preconnect": false,
        "network.http.speculative-parallel-limit": 0,
        "network.dns.disablePrefetch": true,
        "network.prefetch-next": false,
    });
    [usual, if launch.filter.restricts_network() { closed } else { json!({}) }]
}

fn joined(own: Value, launch: &Launch) -> serde_json::Map<String, Value> {
    let all = for_any_profile(launch).into_iter().chain([own, access::settings(&launch.access)]);
    all.flat_map(|part| part.as_object().cloned().unwrap_or_default()).collect()
}

/// For a temporary profile, on top of those that Firefox sets for any remote session.
pub(crate) fn preferences(launch: &Launch) -> Value {
    let own = json!({
        // The agent could not answer these prompts.
        "permissions.default.geo": 2,
        "permissions.default.desktop-notification": 2,
        "permissions.default.camera": 2,
        "permissions.default.microphone": 2,
        // No traffic but the pages' own.
        "app.normandy.enabled": false,
        "browser.newtabpage.enabled": false,
        "browser.newtab.preload": false,
        "browser.region.network.url": "",
        "browser.safebrowsing.downloads.enabled": false,
        "browser.safebrowsing.malware.enabled": false,
        "browser.safebrowsing.phishing.enabled": false,
        "browser.topsites.contile.enabled": false,
        "browser.translations.enable": false,
        "datareporting.healthreport.uploadEnabled": false,
        "datareporting.policy.dataSubmissionEnabled": false,
        "datareporting.usage.uploadEnabled": false,
        "dom.push.connection.enabled": false,
        "extensions.getAddons.cache.enabled": false,
        "extensions.systemAddon.update.enabled": false,
        "media.gmp-manager.updateEnabled": false,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        "network.dns.disablePrefetch": true,
        "network.prefetch-next": false,
        "services.settings.server": "data:,#remote-settings-dummy/v1",
        // No question of the browser's own, and no spare processes to slow the start.
        "signon.rememberSignons": false,
        "dom.ipc.processPrelaunch.enabled": false,
        "ui.useOverlayScrollbars": i32::from(launch.headless),
    });
    joined(own, launch).into()
}

pub(super) fn fill_temporary(profile: &Path, launch: &Launch) -> io::Result<()> {
    let preferences = preferences(launch);
    let lines =
        preferences.as_object().into_iter().flatten().map(|(name, value)| format!("user_pref({name:?}, {value});\n"));
    fs::write(profile.join("user.js"), lines.collect::<String>())
}

/// The value of `MOZ_DEFAULT_PREFS` for a profile that lasts. Firefox never writes a default into the profile, however it
/// ends. Without `sticky`, it would drop a setting of the person's that equals one of these.
pub(super) fn defaults_for_this_run(launch: &Launch) -> String {
    let own = json!({
        // These would turn off Safe Browsing, updates and much else, and stay in the profile.
        "remote.prefs.recommended": false,
        // No greetings and no questions.
        "browser.aboutwelcome.enabled": false,
        "browser.shell.checkDefaultBrowser": false,
        "browser.tabs.warnOnClose": false,
        "browser.warnOnQuit": false,
        "datareporting.policy.firstRunURL": "",
        "startup.homepage_override_url": "",
        "startup.homepage_welcome_url": "about:blank",
        "toolkit.startup.max_resumed_crashes": -1,
        // A page takes input at once, in a window that nobody looks at, and may open another.
        "apz.content_response_timeout": 60_000,
        "dom.disable_open_during_load": false,
        "dom.file.createInChild": true,
        "dom.input_events.security.minNumTicks": 0,
        "dom.input_events.security.minTimeElapsedInMS": 0,
        "dom.ipc.reportProcessHangs": false,
        "dom.successive_dialog_time_limit": 0,
        "focusmanager.testmode": true,
        "mousewheel.allow_scrolling_more_than_one_page": true,
        "widget.windows.window_occlusion_tracking.enabled": false,
        "browser.http.blank_page_with_error_response.enabled": true,
    });
    // What the user has given on the command line outranks their profile.
    let given = access::settings(&launch.access);
    let lock = |name: &String| if given.get(name).is_some() { ", locked" } else { "" };
    joined(own, launch).iter().map(|(name, value)| format!("pref({name:?}, {value}, sticky{});", lock(name))).collect()
}

/// Takes Firefox's settings for automation out of a profile that has them. Returns what to say of that.
pub(super) fn mend(profile: &Path) -> io::Result<Option<String>> {
    let (file, backup) = (profile.join("prefs.js"), profile.join("prefs.js.webhelm-backup"));
    let before = fs::read(&file).unwrap_or_default();
    let lines = || before.split_inclusive(|byte| *byte == b'\n');
    if !lines().any(|line| line.trim_ascii() == AUTOMATED.as_bytes()) {
        return Ok(None);
    }
    let automation: Vec<_> = AUTOMATION_SETTINGS.lines().map(|setting| format!("user_pref({setting});")).collect();
    let kept = lines().filter(|line| automation.iter().all(|setting| setting.as_bytes() != line.trim_ascii()));
    if !backup.exists() {
        fs::copy(&file, &backup).and_then(|_| account::make_private(&backup))?;
    }
    let draft = tempfile::NamedTempFile::new_in(profile)?;
    fs::write(&draft, kept.collect::<Vec<_>>().concat())?;
    draft.persist(file)?;
    Ok(Some(format!(
        "Earlier automation had left Safe Browsing, updates and other protections off in this Firefox profile. They are \
         on again. Tell the user, whose former settings are in {}.",
        backup.display()
    )))
}
