//! A person's own tab and profile stay as they were.

#![cfg(target_os = "linux")]

use std::{collections::BTreeMap, fs, path::Path};

use crate::harness::*;

/// It tells of each load, and of what it holds whenever the site asks.
const LETTER: &str =
    "<title>Letter</title><textarea id=letter></textarea><script>letter.value = 'half a letter'; log('loaded');
    setInterval(() => fetch('/ask').then(answer => answer.ok && log(letter.value)), 100)</script>";

fn navigations_spare_their_tab(site: &Site, attach: impl Fn() -> Server) {
    eventually("their page is there", || site.log() == ["loaded"]);
    let server = attach();
    server.call("tabs", json!({})).has("Letter");
    server.refused("navigate", json!({ "history": "reload" })).has("t1 is the user's own tab");
    server.go(&site.url("/one")).has("This is in a new tab, t2. The user's own, t1, is left as it was.");
    server.go(&site.url("/two")).lacks("new tab");
    // To fall back to their tab is not to choose it.
    server.call("tabs", json!({ "action": "close" })).has("The current tab is t1");
    server.call("batch", json!({ "steps": [{ "do": "navigate", "url": site.url("/one") }] })).has("new tab, t3");
    site.answer("/ask", Answer::text(""));
    eventually("their page still has its text", || site.log().contains(&"half a letter".to_owned()));
    assert_eq!(site.log().iter().filter(|line| *line == "loaded").count(), 1);

    server.call("tabs", json!({ "action": "select", "tab": "t1" }));
    server.go(&site.url("/two")).lacks("new tab");
    drop(server);
    let next = attach();
    next.snapshot();
    next.go(&site.url("/one")).lacks("new tab");
}

fn site() -> Site {
    let site = Site::start();
    site.page("/", LETTER).page("/one", "One").page("/two", "Two");
    site
}

#[test]
fn in_their_chromium_the_agent_gets_a_tab_of_its_own_until_it_chooses_or_reads_theirs() {
    let (site, home) = (site(), tempfile::tempdir().unwrap());
    let browser = RunningChromium::start(&home.path().join("profile"), &[&site.url("/")]);
    navigations_spare_their_tab(&site, || {
        Server::on(Engine::Unset, |command| command.arg("--cdp").arg(&browser.profile))
    });
}

#[test]
fn so_it_does_in_their_firefox() {
    let (site, home) = (site(), tempfile::tempdir().unwrap());
    let browser = RunningFirefox::start(&home.path().join("profile"), &[&site.url("/")]);
    navigations_spare_their_tab(&site, || {
        Server::on(Engine::Unset, |command| command.arg("--rdp").arg(&browser.socket))
    });
}

#[test]
fn a_blank_tab_of_theirs_is_used_only_while_it_is_empty() {
    let (site, home) = (site(), tempfile::tempdir().unwrap());
    let browser = RunningChromium::start(&home.path().join("profile"), &["about:blank"]);
    let attach = || Server::on(Engine::Unset, |command| command.arg("--cdp").arg(&browser.profile));
    let first = attach();
    first.go("about:blank").lacks("new tab");
    first.js("document.body.textContent = 'A draft'");
    drop(first);
    attach().go(&site.url("/one")).has("new tab, t2");
}

fn settings(profile: &Path) -> BTreeMap<String, String> {
    let file = fs::read_to_string(profile.join("prefs.js")).unwrap_or_default();
    let setting = |line: &str| {
        let (name, value) = line.strip_prefix("user_pref(\"")?.strip_suffix(");")?.split_once("\", ")?;
        Some((name.to_owned(), value.to_owned()))
    };
    file.lines().filter_map(setting).collect()
}

/// Those that automation, or webhelm, has a use for.
fn automation_in(profile: &Path) -> Vec<String> {
    let sources =
        ["automation-settings.txt", "profile.rs"].map(|file| in_repository("crates/engine/src/bidi").join(file));
    let sources = sources.map(|file| fs::read_to_string(file).unwrap()).concat();
    // Firefox itself writes these at any start.
    let ours = |name: &String| sources.contains(&format!("\"{name}\"")) && !name.starts_with("browser.startup.");
    settings(profile).into_keys().filter(ours).collect()
}

fn firefox_in(profile: &Path) -> Server {
    Server::on(Engine::Bidi, |command| command.arg("--user-data-dir").arg(profile))
}

#[test]
fn firefox_leaves_a_profiles_settings_as_they_were_even_when_it_is_killed() {
    let (site, profile) = (Site::start(), tempfile::tempdir().unwrap());
    let profile = profile.path();
    site.page("/", "<label>Note <input onfocus=log('focus')></label><button onclick=log(1)>Go</button>");
    // One of theirs is also one of ours for the run.
    let theirs =
        "user_pref(\"general.smoothScroll\", false);\nuser_pref(\"browser.startup.homepage\", \"about:robots\");\n";
    fs::write(profile.join("prefs.js"), theirs).unwrap();
    for killed in [true, false] {
        let mut server = firefox_in(profile);
        server.go(&site.url("/")).lacks("!");
        server.fill(&[("label=Note", "a")]);
        server.click("text=Go");
        eventually("Firefox has written its settings", || settings(profile).len() > 10);
        if killed {
            let browser = server.browser_pid();
            server.process.kill().unwrap();
            eventually("the browser has ended", || !runs(browser));
        }
        server.leave();
        assert_eq!(automation_in(profile), ["general.smoothScroll"]);
        assert!(
            settings(profile)["browser.startup.homepage"] == "\"about:robots\"" && !profile.join("user.js").exists()
        );
    }
    assert_eq!(site.log(), ["focus", "1", "focus", "1"]);
}

#[test]
fn a_profile_that_an_earlier_release_weakened_is_mended() {
    let profile = tempfile::tempdir().unwrap();
    let weakened =
        fs::read_to_string(in_repository("crates/webhelm/tests/stored/version-1/firefox-prefs.txt")).unwrap();
    fs::write(profile.path().join("prefs.js"), &weakened).unwrap();
    let mut server = firefox_in(profile.path());
    server.go("data:text/html,Page").has("Safe Browsing, updates and other protections off");
    server.leave();
    assert_eq!(
        automation_in(profile.path()),
        ["datareporting.policy.dataSubmissionEnabled", "datareporting.usage.uploadEnabled"]
    );
    assert_eq!(fs::read_to_string(profile.path().join("prefs.js.webhelm-backup")).unwrap(), weakened);
}

#[test]
fn a_driver_is_not_given_a_profile_that_it_would_weaken() {
    for (file, content) in [("prefs.js", "user_pref(\"a\", 1);"), ("Default/Preferences", "{}")] {
        let profile = tempfile::tempdir().unwrap();
        fs::create_dir(profile.path().join("Default")).unwrap();
        fs::write(profile.path().join(file), content).unwrap();
        let server = Server::on(Engine::Chromedriver, |command| command.arg("--user-data-dir").arg(profile.path()));
        server.refused("snapshot", json!({})).has("would turn off Safe Browsing");
        assert_eq!(fs::read_to_string(profile.path().join(file)).unwrap(), content);
    }
}
