//! What users stored with an earlier release still opens, whole. `tests/stored` has the files: never edit one.

#![cfg(target_os = "linux")]

use std::{fs, path::Path};

use webhelm_engine::process::Table;

use crate::harness::*;

fn stored(name: &str) -> String {
    fs::read_to_string(in_repository("crates/webhelm/tests/stored/version-1").join(name)).unwrap()
}

fn restore(name: &str, to: &Path, change: impl FnOnce(String) -> String) {
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    fs::write(to, change(stored(name))).unwrap();
}

fn printed(home: &Path, arguments: &[&str]) -> String {
    String::from_utf8(Engine::Unset.command(home).0.args(arguments).output().unwrap().stdout).unwrap()
}

#[test]
fn version_1_of_the_config_policy_secrets_and_audit_log_opens() {
    let site = Site::start();
    let page = "<input type=password id=a onchange=log(value)><input id=b onchange=log(value)><button>Pay back</button>
        <a href=/file download>Get</a><script>log(innerWidth)</script>";
    site.page("/orders/7", page).answer("/file", Answer::attachment("a.txt", "A"));
    let server = Server::on(Engine::Unset, |command| {
        let root = command.get_current_dir().unwrap();
        for name in ["config.toml", "policy.toml", "secrets.env", "audit.jsonl"] {
            restore(name, &root.join(name), |text| text);
        }
        command.args(["--config", "config.toml"])
    });
    server.go(&site.url("/orders/7")).has("Current order 7.");
    server.fill(&[("id=a", "{{SHOP_PASSWORD}}"), ("id=b", "{{SHOP_KEY}}")]);
    server.refused_click("text=Pay back").has("pay and refund, which a person must approve");
    server.call("click", json!({ "target": "link=Get", "confirm_action": true })).has(".results/a.txt");
    assert_eq!(site.log(), ["640", "correct horse #7", "a\"b\\c“d”"]);

    let audit = fs::read_to_string(server.root().join("audit.jsonl")).unwrap();
    let added = audit.strip_prefix(&stored("audit.jsonl")).unwrap();
    let shapes =
        |log: &str| {
            let entries = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
            Vec::from_iter(entries.map(|entry| {
                json!([entry["version"], entry["event"], Vec::from_iter(entry.as_object().unwrap().keys())])
            }))
        };
    assert!(shapes(&stored("audit.jsonl")).iter().all(|shape| shapes(added).contains(shape)), "{added}");
    assert!(server.root().join(r"logs\old.txt").exists() && server.root().join("sessions/daily/owner.json").exists());
}

#[test]
fn version_1_of_the_storage_state_opens() {
    let (site, server) = (Site::start(), Server::on(Engine::Cdp, |command| command.args(["--caps", "storage"])));
    site.page("/", "<script>log([document.cookie.split('; ').sort(), localStorage.token].join(' '))</script>");
    // The site's port is new each time, and the cookie must not expire.
    let current = |text: String| text.replace("35545", &site.port.to_string()).replace("1828679036", "4828679036");
    restore("state.json", &server.root().join("state.json"), current);
    server.call("storage", json!({ "action": "load", "file": "state.json" }));
    server.go(&site.url("/"));
    assert_eq!(site.log(), ["lasting=2,session=1 t"]);
}

#[test]
fn version_1_of_the_owner_and_host_records_opens() {
    let home = tempfile::tempdir().unwrap();
    let sessions = home.path().join("sessions");
    restore("owner.json", &sessions.join("daily/owner.json"), |text| text);
    let listed = printed(home.path(), &["sessions", "list", "--session-root", sessions.to_str().unwrap()]);
    assert!(listed.contains("daily: dead, server pid 26971"), "{listed}");

    // Only the record of a process that runs is shown.
    let us = Table::identify(std::process::id()).unwrap();
    let alive =
        |text: String| text.replace("1798679036", &us.started.to_string()).replace("27109", &us.pid.to_string());
    restore("host.json", &home.path().join(format!("state/webhelm/hosts/{}.json", us.pid)), alive);
    let record: Value = serde_json::from_str(&stored("host.json")).unwrap();
    let shown = printed(home.path(), &["host", "status"]);
    assert!(["url", "log"].iter().all(|field| shown.contains(record[field].as_str().unwrap())), "{shown}");
}
