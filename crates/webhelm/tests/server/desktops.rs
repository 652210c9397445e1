//! The browsers that people have on their desktops, and working beside them there.

#![cfg(target_os = "linux")]

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::Command,
};

use webhelm_engine::process::{Brand, find};

use crate::harness::*;

fn script(path: PathBuf, body: &str) -> PathBuf {
    fs::write(&path, format!("#!/bin/sh\n{body}\n")).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path
}

/// Stands in for Ubuntu's command and its snap: the real browser, which finds `unseen` empty.
fn snap(home: &Path, name: &str, real: &Path, unseen: &Path) -> PathBuf {
    let inside =
        format!(r#"mount -t tmpfs none {} && cd && TMPDIR=$HOME exec {} "$@""#, unseen.display(), real.display());
    let sandbox = if name == "chromium" { "--no-sandbox" } else { "" };
    script(home.join(name), &format!("# /snap/bin/{name}\nexec unshare -rm sh -c '{inside}' - {sandbox} \"$@\""))
}

#[test]
fn a_snap_gets_its_profile_downloads_and_uploads_where_it_can_see_them() {
    let chromium = find(None).unwrap().1;
    for (engine, name, real) in [(Engine::Cdp, "chromium", chromium), (Engine::Bidi, "firefox", quick_firefox())] {
        let (site, home, outside) = (Site::start(), visible_folder(), visible_folder());
        let program = snap(home.path(), name, &real, outside.path());
        let start = |flags: &[&Path]| {
            Server::on(Engine::Unset, |command| {
                command.args(["--browser", name, "--executable-path"]).arg(&program).args(flags);
                command.args((engine == Engine::Cdp).then(|| format!("--browser-arg={LOOPBACK_ONLY}")));
                command.arg("--file-root").arg(outside.path()).env("HOME", home.path()).env("TMPDIR", outside.path())
            })
        };
        site.page("/", "<input type=file onchange='files[0].text().then(log)'><a href=/report>Get</a>");
        site.answer("/report", Answer::attachment("report.csv", "1,2"));
        fs::write(outside.path().join("claim.txt"), "A claim").unwrap();
        let mut server = start(&[]);
        server.go(&site.url("/"));
        server.call("upload", json!({ "target": "input", "paths": ["claim.txt"] }));
        eventually("the page has read the file", || site.log() == ["A claim"]);
        server.click("a").has("report.csv (3 bytes)");
        assert_eq!(fs::read_to_string(outside.path().join("downloads/report.csv")).unwrap(), "1,2");
        server.leave();
        assert_eq!(fs::read_dir(home.path().join("snap").join(name).join("common")).unwrap().count(), 0);

        let hidden = start(&["--user-data-dir".as_ref(), &home.path().join(".profile")]);
        hidden.refused("snapshot", json!({})).has("is a snap").has("not hidden");
    }
}

#[test]
fn a_lasting_profile_stays_signed_in_after_a_restart() {
    for engine in [Engine::Cdp, Engine::Bidi] {
        let (site, profile) = (Site::start(), tempfile::tempdir().unwrap());
        site.answer("/in", Answer::page("In").header("set-cookie", "sid=1").header("set-cookie", "own=2; HttpOnly"));
        site.page("/", "<script>log(document.cookie)</script>");
        for path in ["/in", "/"] {
            let mut server = Server::on(engine, |command| {
                command.args(["--caps", "storage", "--user-data-dir"]).arg(profile.path())
            });
            server.go(&site.url(path));
            server.call("storage", json!({})).has("own");
            server.leave();
        }
        assert_eq!(site.log(), ["sid=1"]);
    }
}

#[test]
fn edge_signs_no_temporary_profile_in_to_the_windows_account() {
    let (folder, real) = (tempfile::tempdir().unwrap(), find(None).unwrap().1);
    let flags = folder.path().join("flags");
    let edge = script(
        folder.path().join("edge"),
        &format!("echo \"$@\" >{}\nexec {} \"$@\"", flags.display(), real.display()),
    );
    Server::on(Engine::Cdp, |command| command.arg("--executable-path").arg(edge)).snapshot();
    let flags = fs::read_to_string(flags).unwrap();
    let disabled = flags.split(' ').rfind(|flag| flag.starts_with("--disable-features=")).unwrap();
    assert!(disabled.contains("msForceBrowserSignIn"), "{flags}");
}

const LETTER: &str = "<title>Letter</title><textarea style='position:fixed;inset:0' onfocus=log('there') \
    oninput=log(value)></textarea><script>log('loaded')</script>";

/// The person is typing a letter, and goes on after each thing that the agent does.
fn keys_stay_with_the_person(screen: &Screen, site: &Site, server: &Server, own: &str) {
    site.page("/form", "<script>function save(body) { fetch('/saved', { method: 'POST', body }) }</script><input onchange=save(value)><input id=b onblur=save(value)><button>Next</button>");
    eventually("the person is in their letter", || {
        screen.xdotool("search --onlyvisible --name Letter windowraise windowfocus mousemove 300 400 click 1");
        site.log().contains(&"there".to_owned())
    });
    let steps = [
        ("navigate", json!({ "url": site.url("/form") })),
        ("type", json!({ "target": "input[onchange]", "text": "Ada" })),
        ("fill", json!({ "fields": [{ "target": "#b", "value": "Bea" }] })),
        ("screenshot", json!({})),
        ("tabs", json!({ "action": "new", "url": site.url("/form") })),
        ("tabs", json!({ "action": "select", "tab": own })),
        ("click", json!({ "target": "button" })),
    ];
    for (count, (tool, arguments)) in (1..).zip(steps) {
        let theirs = screen.xdotool("getwindowfocus -f");
        server.call(tool, arguments);
        assert_eq!(screen.xdotool("getwindowfocus -f"), theirs, "the keyboard was taken by {tool}");
        screen.xdotool("key x");
        eventually(&format!("their key arrives after {tool}"), || site.log().contains(&"x".repeat(count)));
    }
    assert_eq!(site.bodies("/saved"), ["Ada", "Bea"]);
}

/// Their Chromium, with the letter in it.
fn writing(screen: &Screen, site: &Site, home: &Path) -> RunningChromium {
    let mut command = RunningChromium::command(&home.join("profile"));
    command.env("DISPLAY", &screen.display).arg("--remote-debugging-port=0").arg(site.page("/", LETTER).url("/"));
    let browser = RunningChromium::start_as(&home.join("profile"), &mut command);
    eventually("their page is there", || !site.log().is_empty());
    browser
}

#[test]
fn the_person_keeps_the_keyboard_in_their_own_chromium() {
    let (screen, site, home) = (Screen::start(), Site::start(), tempfile::tempdir().unwrap());
    let browser = writing(&screen, &site, home.path());
    let server = Server::on(Engine::Unset, |command| command.arg("--cdp").arg(&browser.profile));
    keys_stay_with_the_person(&screen, &site, &server, "t2");
}

/// An expected failure at the last step: Chromium asks for the keyboard at any press in a window's front tab.
#[test]
#[should_panic(expected = "the keyboard was taken by click")]
fn the_person_keeps_the_keyboard_beside_our_window() {
    let (screen, site, home) = (Screen::start(), Site::start(), tempfile::tempdir().unwrap());
    let server = Server::on(Engine::Cdp, |command| {
        *command = Command::new(command.get_program());
        command.args(["--headed", "--browser-arg", LOOPBACK_ONLY]).current_dir(home.path()).envs(NO_NETWORK);
        command.env("XDG_STATE_HOME", home.path()).env("DISPLAY", &screen.display)
    });
    server.snapshot();
    let _browser = writing(&screen, &site, home.path());
    keys_stay_with_the_person(&screen, &site, &server, "t1");
}

#[test]
fn the_person_keeps_the_keyboard_in_their_own_firefox() {
    let (screen, site, home) = (Screen::start(), Site::start(), tempfile::tempdir().unwrap());
    let socket = home.path().join("socket");
    let mut command = RunningFirefox::command(&home.path().join("profile"), socket.to_str().unwrap(), false);
    command.env("DISPLAY", &screen.display).arg(site.page("/", LETTER).url("/"));
    let _firefox = RunningFirefox::spawn(&mut command, &socket);
    eventually("their page is there", || !site.log().is_empty());
    let server = Server::on(Engine::Unset, |command| command.arg("--rdp").arg(&socket));
    server.call("tabs", json!({}));
    keys_stay_with_the_person(&screen, &site, &server, "t2");
}

#[test]
#[ignore = "scripts/test --engines runs it, with Firefox 128 first on the path"]
fn an_older_firefox_is_told_which_version_is_needed() {
    let (old, home) = (find(Some(Brand::Firefox)).unwrap().1, tempfile::tempdir().unwrap());
    let socket = home.path().join("socket");
    let mut command = RunningFirefox::command_of(&old, &home.path().join("profile"), socket.to_str().unwrap(), false);
    let _running = RunningFirefox::spawn(command.arg("--headless"), &socket);
    eventually("the browser listens", || socket.exists());
    for flags in [["--browser", "firefox"], ["--rdp", socket.to_str().unwrap()]] {
        let server = Server::on(Engine::Unset, |command| command.args(flags));
        server.refused("snapshot", json!({})).has("This is Firefox 128").has("needs 140 or later");
    }
}
