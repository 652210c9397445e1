//! Being a guest in a Chromium that the person started.

#![cfg(target_os = "linux")]

use std::{fs, net::TcpListener};

use crate::harness::*;

fn attach(endpoint: &str) -> Server {
    Server::with(&["--cdp", endpoint])
}

/// Tells the site, again and again, whether webhelm's hooks are in it.
fn watchful(name: &str) -> String {
    format!(
        "<title>{name}</title>{name} page<script>setInterval(() => log('{name} ' + !!window.__webhelmHooks), 100)</script>"
    )
}

#[test]
fn it_attaches_by_url_port_profile_or_auto_and_again_after_leaving() {
    let (site, home) = (Site::start(), tempfile::tempdir().unwrap());
    site.page("/", "<button onclick='this.textContent++'>0</button><script>log('loaded')</script>");
    let mut browser = RunningChromium::start(&home.path().join("chromium"), &[&site.url("/")]);
    eventually("the page is there", || !site.log().is_empty());
    let port = browser.port().unwrap();
    let route =
        fs::read_to_string(browser.profile.join("DevToolsActivePort")).unwrap().lines().last().unwrap().to_owned();
    let endpoints = [
        format!("http://localhost:{port}"),
        format!("ws://127.0.0.1:{port}{route}"),
        port.to_string(),
        browser.profile.display().to_string(),
        "auto".into(),
    ];
    for (count, endpoint) in (1..).zip(endpoints) {
        let mut server =
            Server::configured(|command| command.args(["--cdp", &endpoint]).env("XDG_CONFIG_HOME", home.path()));
        server.click("button").has(&format!("button \"{count}\""));
        server.call("session", json!({ "action": "close" })).has("stays open");
        assert!(server.leave().success());
    }
    assert!(browser.process.try_wait().unwrap().is_none());
}

#[test]
fn only_the_chosen_tab_is_touched_and_the_persons_tabs_are_never_closed() {
    let (site, home) = (Site::start(), tempfile::tempdir().unwrap());
    site.page("/back", &watchful("Back")).page("/front", &watchful("Front")).page("/late", &watchful("Late"));
    let browser = RunningChromium::start(&home.path().join("profile"), &[&site.url("/back")]);
    let heard = |what: &str| site.log().iter().any(|line| line == what);
    eventually("the first tab runs", || heard("Back false"));
    browser.open_tab(&site.url("/front"));
    eventually("the second tab runs", || heard("Front false"));

    let server = attach(browser.profile.to_str().unwrap());
    server.snapshot().has("Front page");
    browser.open_tab(&site.url("/late"));
    eventually("the third tab runs", || heard("Late false") && heard("Front true"));
    server.call("tabs", json!({})).has("t1 \"Front\"").has("/front (current)").has("t2 \"Back\"").has("t3 \"Late\"");
    assert!(!heard("Back true") && !heard("Late true"));

    server.call("tabs", json!({ "action": "select", "tab": "t2" })).has("Back page");
    server.refused("tabs", json!({ "action": "close" })).has("the user's own");
    server.call("tabs", json!({ "action": "new" }));
    server.call("tabs", json!({ "action": "close" })).has("The current tab is t2").has("Nothing else changed");
    server.call("tabs", json!({ "action": "select", "tab": "t1" })).has("Front page");
}

#[test]
fn what_was_listening_before_we_came_is_clickable() {
    let (site, home) = (Site::start(), tempfile::tempdir().unwrap());
    site.page(
        "/",
        "<p><span id=s>Archive</span><p>Text<script>s.addEventListener('click', () => {}); log('loaded')</script>",
    );
    let browser = RunningChromium::start(&home.path().join("profile"), &[&site.url("/")]);
    eventually("the page is there", || !site.log().is_empty());
    attach(browser.profile.to_str().unwrap()).snapshot().shows(&["clickable \"Archive\" [e]", "\"Text\""]);
}

#[test]
fn a_stale_port_file_is_an_error_with_the_way_out_and_the_next_call_reconnects() {
    let home = tempfile::tempdir().unwrap();
    let profile = home.path().join("profile");
    let server = attach(profile.to_str().unwrap());
    server.refused("snapshot", json!({})).has("DevToolsActivePort cannot be read").has("chrome://inspect");

    let browser = RunningChromium::start(&profile, &["about:blank"]);
    server.snapshot();
    let family = descendants(browser.process.id().into());
    drop(browser);
    eventually("the browser is gone", || !family.iter().any(|&pid| runs(pid)));
    server.refused("snapshot", json!({})).has("had exited").has("nothing is listening").has("--remote-debugging-port");

    let _browser = RunningChromium::start(&profile, &["about:blank"]);
    server.go("data:text/html,Back").has("\"Back\"");
}

#[test]
fn another_protocol_on_the_port_and_a_remote_host_are_refused() {
    let (site, silent) = (Site::start(), TcpListener::bind("127.0.0.1:0").unwrap());
    for endpoint in [site.url(""), silent.local_addr().unwrap().to_string()] {
        attach(&endpoint).refused("snapshot", json!({})).has("is not the debugging port").has("edge://inspect");
    }
    let output = Engine::Cdp
        .command(tempfile::tempdir().unwrap().path())
        .0
        .args(["--cdp", "http://debug.invalid:9222"])
        .output()
        .unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("not on loopback"));
}

/// The mode that `chrome://inspect` turns on has no `/json`, and asks the person about each connection.
#[test]
fn in_the_inspect_page_mode_the_person_declines_or_allows_once() {
    let (screen, home) = (Screen::start(), tempfile::tempdir().unwrap());
    let profile = home.path().join("profile");
    let mut command = RunningChromium::command(&profile);
    fs::write(
        profile.join("Local State"),
        json!({ "devtools": { "remote_debugging": { "user-enabled": true } } }).to_string(),
    )
    .unwrap();
    let _browser =
        RunningChromium::start_as(&profile, command.env("DISPLAY", &screen.display).arg("data:text/html,Signed in"));
    let server = attach(profile.to_str().unwrap());

    assert!(
        screen
            .during(&server, |screen| screen.xdotool("mousemove 640 250 click 1 key Escape"))
            .has("was declined")
            .has("choose Allow")
            .failed
    );
    // Allow is the prompt's last button. Its height depends on the fonts.
    let allow: String = (0..6).map(|step| format!("mousemove 825 {} click 1 ", 256 + step * 20)).collect();
    screen.during(&server, |screen| screen.xdotool(&allow)).succeeded().has("Signed in");
    assert_eq!(server.js("navigator.webdriver"), false);
}

#[test]
fn the_browsers_own_pages_are_not_read_or_worked() {
    let home = tempfile::tempdir().unwrap();
    let browser = RunningChromium::start(&home.path().join("profile"), &["about:blank"]);
    let server = attach(browser.profile.to_str().unwrap());
    server.snapshot();
    browser.open_tab("chrome://version/");
    eventually("the page is listed", || server.call("tabs", json!({})).text.contains("About Version"));
    server.refused("tabs", json!({ "action": "select", "tab": "t2" })).has("the browser's own pages");
    for (tool, arguments) in [
        ("read", json!({})),
        ("screenshot", json!({})),
        ("press", json!({ "key": "Tab" })),
        ("evaluate", json!({ "script": "1" })),
    ] {
        server.refused(tool, arguments).has("the browser's own pages");
    }
    server.go("data:text/html,Free").has("\"Free\"");
}

#[test]
fn history_cannot_lead_the_persons_tab_out_of_the_policy() {
    let (home, site) = (tempfile::tempdir().unwrap(), Site::start());
    let onward = format!(
        "onload = () => setTimeout(() => {{ history.pushState(0, '', '?1'); location = '{}' }})",
        site.url("/")
    );
    site.page("/private", &format!("<title>Private</title><script>{onward}</script>"));
    site.page("/", "<button onclick=history.back()>Return</button><script>log('arrived')</script>");
    let person = RunningChromium::start(&home.path().join("person"), &[&site.other_origin("/private")]);
    eventually("the person has moved on", || !site.log().is_empty());
    let server = Server::on(Engine::Unset, |command| {
        command.args(["--allow-origin", &site.url(""), "--cdp"]).arg(&person.profile)
    });
    server.snapshot();
    server.refused("navigate", json!({ "history": "back" })).has("outside").lacks("rivate");
    server.attempt("click", json!({ "target": "text=Return" })).lacks("Private");
    assert!(!site.was_asked("/private?1"));
}
