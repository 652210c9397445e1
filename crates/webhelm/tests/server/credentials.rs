//! Passwords and one-time codes stay out of replies, the console and the logs, with no policy.

#![cfg(target_os = "linux")]

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use crate::harness::*;

/// It repeats and sends all that it is given, under names that say nothing.
fn form(fields: &str) -> String {
    format!(
        "<form onsubmit=\"const all = [...this.querySelectorAll('input')].map(input => input.value).join('');
            out.textContent = all + ' is wrong'; console.log(all); log(all); return false\">{fields}<button>Go</button></form><p id=out>"
    )
}

fn mode(path: &Path) -> u32 {
    path.metadata().unwrap().permissions().mode() & 0o777
}

#[test]
fn a_code_is_in_no_reply_however_its_field_is_made() {
    let (site, server) = (Site::start(), Server::start());
    let boxes = "<input maxlength=1 oninput=nextElementSibling?.focus()>".repeat(6);
    for (number, fields) in [
        "<input autocomplete=one-time-code>",
        "<label>Verification code <input type=tel></label>",
        "<input name=app_otp>",
        "<h1>Two-factor authentication</h1><label>Code <input></label>",
        &format!("Enter the code <div>{boxes}</div>"),
        &format!("<div>{}</div>", boxes.replacen("<input", "<input autocomplete=one-time-code", 1)),
        "<label>Email verification code <input></label>",
        "<input id=txtOTP>",
        "We have sent you a message. <input placeholder='6-digit code'>",
    ]
    .into_iter()
    .enumerate()
    {
        let code = format!("9382{number}7");
        server.go(&site.page("/", &form(fields)).url("/"));
        let mut replies = vec![match number {
            4 => server.call("type", json!({ "target": "input:first-child", "text": code })),
            5 => {
                let targets: Vec<_> = (1..=6).map(|place| format!("input:nth-child({place})")).collect();
                server.fill(&Vec::from_iter(targets.iter().enumerate().map(|(at, target)| (&**target, &code[at..=at]))))
            }
            _ => server.call("fill", json!({ "fields": [{ "target": "input", "value": code }], "expect_value": code })),
        }];
        replies.extend([
            server.click("text=Go"),
            server.snapshot(),
            server.call("read", json!({})),
            server.call("logs", json!({})),
        ]);
        replies[2].has("= \"(masked)\"").has("(masked) is wrong").lacks("\"9\"");
        let sent = server.call("logs", json!({ "kind": "network", "filter": "/log" })).structured["entries"].take();
        replies.push(server.call("logs", json!({ "id": sent.as_array().unwrap().last().unwrap()["id"] })));
        replies.iter().for_each(|reply| _ = reply.lacks(&code));
        assert_eq!(site.log().pop().unwrap(), code);
    }
}

#[test]
fn other_codes_and_plain_words_stay_readable() {
    let (marks, year) = ("<td><input maxlength=1 value=P>".repeat(5), "<input maxlength=1>".repeat(4));
    let (site, server, page) = open_anew(&format!(
        "<label>Code <input value=AB12></label><label>One-time fee <input value=25></label><input name=securityCode value=7203>
        <label>ZIP <input id=zip placeholder='5-digit code'></label><input name=otp_phone_number id=phone>
        Year <div id=year>{year}</div><table><tr>{marks}</table><input type=password><input autocomplete=one-time-code id=code>"
    ));
    page.has("\"AB12\"").has("\"25\"").has("\"7203\"");
    server.fill(&[("#zip", "10001"), ("#phone", "5550100"), ("#year :first-child", "2")]).lacks("(masked)");
    server.fill(&[("[type=password]", "admin"), ("#code", "2026")]);
    let text = "Ask the admin by 2026-03-01 about 12026 and 2026.50";
    server.go(&site.page("/next", text).url("/next")).has(text);
}

#[test]
fn the_console_and_the_logs_have_no_password_and_the_logs_are_private() {
    let site = Site::start();
    let fields = "<input id=user><input id=word type=password><input id=code autocomplete=one-time-code>";
    site.page("/", &form(&format!("{fields}<script>log('what the person typed')</script>")));
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("session.log");
    // As an earlier release left it.
    fs::write(&log, "").and_then(|()| fs::set_permissions(&log, fs::Permissions::from_mode(0o644))).unwrap();
    let server = HttpServer::start(Engine::Cdp, |command| command.args(["--log", "trace", "--log-file"]).arg(&log));
    let agent = HttpClient::greet(&server.url);
    agent.call("navigate", json!({ "url": site.url("/?password=url-sesame") }));
    let fill = |target: &str, value: &str| json!([{ "target": target, "value": value }]);
    agent.call("type", json!({ "target": "#user", "text": "ada\ttabbed-sesame" }));
    agent.call("fill", json!({ "fields": fill("#user", "Ada Lovelace") }));
    agent.call("fill", json!({ "fields": fill("#word", "sesame") }));
    agent.call("fill", json!({ "fields": fill("#word", "in-json-sesame").to_string() }));
    agent.call("batch", json!({ "steps": [{ "do": "fill", "fields": fill("#code", "938217") }, { "do": "press", "target": "#word", "key": "§" }] }));
    agent.attempt("fill", json!({ "fields": fill("#missing", "unsent-opensez"), "timeout_ms": 100 })).refused();
    agent.attempt("fill", json!({ "password": "guessed-opensez" })).refused();
    agent.call("press", json!({ "target": "#user", "key": "Enter" }));
    assert_eq!(site.log()[1], "Ada Lovelacein-json-sesame§938217");

    let link = server.console_link();
    let (origin, token) = link.split_once('#').unwrap();
    let news = http("GET", &format!("{origin}api/news"), &[("X-Console-Token", token)], "").body;
    assert!(["Ada Lovelace", "#word", "Enter", "(masked)"].iter().all(|shown| news.contains(shown)), "{news}");
    let logged = fs::read_to_string(&log).unwrap();
    for hidden in ["sesame", "opensez", "938217", r#"\"§\""#, "the person typed"] {
        assert!(!news.contains(hidden) && !logged.contains(hidden), "{hidden}: {news}");
    }
    assert!(logged.contains("Network.requestWillBeSent") && mode(&log) == 0o600);
}

#[test]
fn the_audit_log_is_rotated_and_servers_that_share_it_lose_no_entry() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("audit.jsonl");
    let filler = format!("{}\n", json!({ "event": "x".repeat((10 << 20) - 2000) }));
    fs::write(&log, filler).unwrap();
    let start = || {
        Server::on(Engine::Cdp, |command| command.arg("--audit-log").arg(&log).arg("--file-root").arg(folder.path()))
    };
    let servers = [start(), start()];
    for _ in 0..30 {
        let calls = servers.each_ref().map(|server| server.begin("session", json!({})));
        servers.iter().zip(calls).for_each(|(server, call)| drop(server.end(call)));
    }
    let parts: Vec<_> = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path()).collect();
    let lines: String = parts.iter().map(|part| fs::read_to_string(part).unwrap()).collect();
    let entries: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!([entries.len(), entries.iter().filter(|entry| entry["event"] == "call").count()], [61, 60]);
    assert!(parts.len() > 1 && log.metadata().unwrap().len() < 10_000);
    for part in parts {
        servers[0].refused("read", json!({ "save_as": part })).has("closed to you");
        assert_eq!(mode(&part), 0o600);
    }
}
