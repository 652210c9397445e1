//! What another account on this machine can do with our ports. It takes root, or sudo, to be one.

#![cfg(target_os = "linux")]

use std::{
    fs,
    io::Write,
    net::TcpStream,
    os::unix::process::CommandExt,
    process::{Command, Stdio},
};

use tokio_tungstenite::tungstenite;

use crate::harness::*;

const NOBODY: u32 = 65534;

/// What a port answers to these bytes, up to its first line.
fn first_line(address: &str, request: &str, as_another: bool) -> String {
    let (host, port) = address.rsplit_once(':').unwrap();
    let mut shell = Command::new("env");
    match (as_another, webhelm_engine::process::is_root()) {
        (false, _) => {}
        (true, true) => drop(shell.uid(NOBODY).gid(NOBODY)),
        (true, false) => drop(shell.args(["sudo", "-n", "-u", "nobody"])),
    }
    let script = r#"exec 3<>"/dev/tcp/$1/$2" && echo connected && cat >&3; head -n 1 <&3"#;
    shell.args(["bash", "-c", script, "client", host.trim_matches(['[', ']']), port]).current_dir("/");
    let mut client = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    client.stdin.take().unwrap().write_all(request.as_bytes()).unwrap();
    let said = String::from_utf8(client.wait_with_output().unwrap().stdout).unwrap();
    said.strip_prefix("connected\n").expect("this test needs root, or sudo without a password").to_owned()
}

fn greet(url: &str, token: &str, as_another: bool) -> String {
    let (address, body) = (url.trim_start_matches("http://").trim_end_matches("/mcp"), greeting());
    let head = "Accept: application/json, text/event-stream\r\nContent-Type: application/json";
    let request = format!(
        "POST /mcp HTTP/1.1\r\nHost: {address}\r\n{head}\r\nAuthorization: Bearer {token}\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    first_line(address, &request, as_another)[9..12].to_owned()
}

#[test]
fn another_account_needs_the_token_and_the_owner_does_not() {
    const TOKEN: &str = "a-long-enough-token";
    let open = HttpServer::start(Engine::Cdp, |command| command);
    assert_eq!(
        [greet(&open.url, "", false), greet(&open.url, "", true), greet(&open.url, TOKEN, true)],
        ["200", "401", "401"]
    );
    let keyed = HttpServer::start(Engine::Cdp, |command| command.env("WEBHELM_HTTP_TOKEN", TOKEN));
    assert_eq!([greet(&keyed.url, "", true), greet(&keyed.url, TOKEN, true)], ["401", "200"]);
}

#[test]
fn a_hosts_token_is_not_on_its_command_line() {
    const TOKEN: &str = "a-long-enough-token";
    let home = tempfile::tempdir().unwrap();
    let host = |arguments: &[&str]| {
        let output = Engine::Cdp.command(home.path()).0.arg("host").args(arguments).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    let said = host(&["start", "--http", "0", "--http-token", TOKEN]);
    let words: Vec<_> = said.split([' ', ')']).collect();
    let (statuses, line) = (
        [greet(words[2], "", false), greet(words[2], TOKEN, true)],
        fs::read_to_string(format!("/proc/{}/cmdline", words[4])),
    );
    host(&["stop"]);
    assert_eq!(statuses, ["401", "200"]);
    assert!(!line.unwrap().contains(TOKEN));
}

#[test]
fn webkits_proxy_serves_no_other_account() {
    let (site, server) = (Site::start(), Server::on(Engine::Webkit, |command| command));
    server.go(&site.page("/", "Page").page("/through", "").url("/"));
    let lines = descendants(server.process.id().into())
        .into_iter()
        .filter_map(|pid| fs::read_to_string(format!("/proc/{pid}/cmdline")).ok());
    let proxy = lines
        .filter_map(|line| Some(line.split_once("--proxy=http://")?.1.split('\0').next()?.to_owned()))
        .next()
        .unwrap();
    let request = format!("GET {} HTTP/1.1\r\nHost: site\r\n\r\n", site.url("/through"));
    assert!(first_line(&proxy, &request, true).is_empty() && !site.was_asked("/through"));
    assert!(first_line(&proxy, &request, false).contains("200"));
}

#[test]
fn firefoxs_port_takes_no_second_session() {
    let server = Server::on(Engine::Bidi, |command| command);
    let profile = server.call("session", json!({ "action": "open" })).structured["profile"].take();
    let listening = fs::read(format!("{}/WebDriverBiDiServer.json", profile.as_str().unwrap())).unwrap();
    let address = format!("127.0.0.1:{}", serde_json::from_slice::<Value>(&listening).unwrap()["ws_port"]);
    let (mut socket, _) =
        tungstenite::client(format!("ws://{address}/session"), TcpStream::connect(&address).unwrap()).unwrap();
    for (method, refusal) in [("session.new", "session not created"), ("browsingContext.getTree", "invalid session id")]
    {
        socket.send(json!({ "id": 1, "method": method, "params": { "capabilities": {} } }).to_string().into()).unwrap();
        assert_eq!(serde_json::from_str::<Value>(socket.read().unwrap().to_text().unwrap()).unwrap()["error"], refusal);
    }
}
