//! Stuck pages, crashes and kills. Every process that is ended here descends from the test's own server.

#![cfg(target_os = "linux")]

use std::{fs, path::PathBuf, process::Command};

use crate::harness::*;

/// The browser's process and profile.
fn browser(server: &Server) -> (u64, PathBuf) {
    let status = server.call("session", json!({})).structured;
    (status["pid"].as_u64().unwrap(), status["profile"].as_str().unwrap().into())
}

fn signal(name: &str, pid: u64) {
    Command::new("sh").args(["-c", &format!("kill -{name} {pid}")]).status().unwrap();
}

fn runs(pid: u64) -> bool {
    fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

fn descendants(pid: u64) -> Vec<u64> {
    let parent = |pid: u64| {
        fs::read_to_string(format!("/proc/{pid}/stat"))
            .ok()?
            .rsplit(") ")
            .next()?
            .split(' ')
            .nth(1)?
            .parse::<u64>()
            .ok()
    };
    let all = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    all.filter(|&candidate| std::iter::successors(parent(candidate), |&up| parent(up)).any(|up| up == pid)).collect()
}

#[test]
fn an_endless_loop_is_a_timely_error_and_the_next_navigation_works() {
    let (site, server) = (Site::start(), Server::start());
    site.page("/next", "Alive");
    for handler in ["for (;;);", "setInterval(() => { for (;;); }); for (;;);"] {
        server.go(&site.page("/", &format!("<button onclick='{handler}'>Spin</button>")).url("/"));
        let refusal = server.refused("click", json!({ "target": "button", "timeout_ms": 1500 }));
        refusal.has("Clicked button").has("not responding").has("browser_navigate");
        server.refused("snapshot", json!({ "timeout_ms": 600_000 })).has("not responding");
        server.go(&site.url("/next")).has("stuck in a script").has("Alive");
    }
}

#[test]
fn a_killed_browser_is_restarted_and_the_reply_says_so() {
    let (site, server, page) = open("<button onclick=log(1)>Go</button>");
    for meant_for_the_old_page in [true, false] {
        let (pid, profile) = browser(&server);
        signal("KILL", pid);
        eventually("the server sees the exit", || server.call("session", json!({})).structured["state"] == "exited");
        if meant_for_the_old_page {
            server
                .refused_click(&page.find("Go"))
                .has("The browser had exited")
                .has(&site.url("/"))
                .has("browser_navigate");
        } else {
            server.go(&site.url("/")).has("was restarted").has("button \"Go\"");
        }
        assert!(!profile.exists());
    }
    server.refused_click(&page.find("Go")).has("stale");
    assert_eq!(site.log(), [""; 0]);
}

#[test]
fn a_browser_killed_during_a_call_ends_that_call() {
    let (_site, server, _) = open("Page");
    let (pid, _) = browser(&server);
    let wait = server.begin("wait", json!({ "text": "never", "timeout_ms": 600_000 }));
    server.await_progress();
    signal("KILL", pid);
    assert!(server.end(wait).has("The browser has exited").failed);
}

#[test]
fn a_crashed_page_is_named_and_can_be_loaded_again() {
    let (_site, server, _) = open("Page");
    let is_renderer = |pid: &u64| {
        fs::read_to_string(format!("/proc/{pid}/cmdline")).is_ok_and(|line| line.contains("--type=renderer"))
    };
    descendants(browser(&server).0).into_iter().filter(is_renderer).for_each(|pid| signal("KILL", pid));
    eventually("the server sees the crash", || server.call("tabs", json!({})).text.contains("(crashed)"));
    server.refused("snapshot", json!({})).has("crashed").has("browser_navigate");
    server.call("navigate", json!({ "history": "reload" })).has("\"Page\"");
}

#[test]
fn a_killed_server_takes_its_browser_along_and_the_next_sweeps_its_profile() {
    let (_site, mut server, _) = open("Page");
    let (pid, profile) = browser(&server);
    let family = [descendants(pid), vec![pid]].concat();
    let temporary = server.home.path().join("tmp");
    let start_beside = || Server::configured(|command| command.env("TMPDIR", &temporary)).leave();

    start_beside();
    assert!(profile.exists(), "a living server's profile is not swept");
    server.process.kill().unwrap();
    eventually("the browser exits", || !family.iter().any(|&pid| runs(pid)));
    assert!(profile.exists());
    start_beside();
    assert!(!profile.parent().unwrap().exists());
}

#[test]
fn a_server_that_is_left_or_told_to_stop_leaves_nothing() {
    for by_signal in [false, true] {
        let (_site, mut server, _) = open("Page");
        let (pid, _) = browser(&server);
        server.begin("wait", json!({ "text": "never", "timeout_ms": 600_000 }));
        if by_signal {
            signal("TERM", server.process.id().into());
            eventually("the server exits", || !runs(server.process.id().into()));
        }
        assert!(server.leave().success());
        assert!(!runs(pid));
        assert_eq!(fs::read_dir(server.home.path().join("tmp")).unwrap().count(), 0);
    }
}

#[test]
fn two_servers_with_the_default_profile_both_work() {
    let (site, first, _) = open("Page");
    let second = Server::configured(|command| command.env("TMPDIR", first.home.path().join("tmp")));
    second.go(&site.url("/")).has("Page");
    first.snapshot().has("Page");
    assert_ne!(browser(&first).1, browser(&second).1);
}

#[test]
fn a_chosen_profile_keeps_its_state_and_says_when_it_is_taken() {
    let (site, profile) = (Site::start(), tempfile::tempdir().unwrap());
    site.page("/", "<body><script>document.write(localStorage.visits = (+localStorage.visits || 0) + 1)</script>");
    let start = || Server::with(&["--user-data-dir", profile.path().to_str().unwrap()]);
    let (mut first, second) = (start(), start());
    first.go(&site.url("/")).shows(&["\"1\""]);
    second.refused("navigate", json!({ "url": site.url("/") })).has("Another browser is using the profile");
    first.leave();
    second.go(&site.url("/")).shows(&["\"2\""]);
}
