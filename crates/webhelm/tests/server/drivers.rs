//! WebDriver servers, and the WebKit that we start through one.

#![cfg(target_os = "linux")]

use std::{
    net::{TcpListener, TcpStream},
    process::{Command, Stdio},
};

use crate::harness::*;

const CLASSIC: &str = r#"{"webSocketUrl": false}"#;

fn through(url: &str, flags: &[&str]) -> Server {
    let own = chromium_arguments().map(|flag| format!("--browser-arg={flag}"));
    Server::on(Engine::Unset, |command| command.args(["--webdriver", url]).args(own).args(flags))
}

#[test]
fn nothing_listening_and_another_protocol_say_how_to_start_a_driver_and_show_no_password() {
    let (site, silent) = (Site::start(), TcpListener::bind("127.0.0.1:0").unwrap());
    let cases = [
        (free_port(), "Connection refused"),
        (site.port, "not as a WebDriver server does"),
        (silent.local_addr().unwrap().port(), "does not answer"),
    ];
    for (port, cause) in cases {
        let refusal = through(&format!("http://ann:sesame@127.0.0.1:{port}"), &[]).refused("snapshot", json!({}));
        refusal.has(cause).has("chromedriver --port").lacks("sesame");
    }
}

#[test]
fn capabilities_reach_the_driver_but_cannot_make_it_answer_dialogs() {
    let (site, home) = (Site::start(), tempfile::tempdir().unwrap());
    site.page("/", "<button onclick=\"log(confirm(navigator.userAgent))\">Ask</button>");
    let driver = Driver::chromium(home.path());
    let capabilities = json!({ "alwaysMatch": {
        "webSocketUrl": false, "unhandledPromptBehavior": "accept", "goog:chromeOptions": { "args": ["--user-agent=Marked"] },
    } });
    let mut server = through(&driver.url, &["--capabilities", &capabilities.to_string()]);
    server.go(&site.url("/"));
    assert_eq!(server.call("session", json!({})).structured["protocol"], "webdriver");
    server.click("button").has("confirm \"Marked\"");
    for (tool, arguments) in
        [("snapshot", json!({})), ("screenshot", json!({})), ("wait", json!({})), ("tabs", json!({}))]
    {
        server.attempt(tool, arguments).has("Dialog open");
    }
    server.call("dialog", json!({ "accept": false }));
    assert_eq!(site.log(), ["false"]);

    let browser = server.browser_pid();
    server.leave();
    eventually("the session's browser has ended", || !runs(browser));
    through(&driver.url, &["--browser", "firefox"])
        .refused("snapshot", json!({}))
        .has("started no browser")
        .has("--browser");
}

#[test]
fn classic_webdriver_alone_tells_a_page_that_failed_from_one_that_loaded() {
    let (site, home) = (Site::start(), tempfile::tempdir().unwrap());
    site.page("/", "<a href=/empty>Ping</a>").answer("/empty", Answer::text("").status(204));
    let driver = Driver::chromium(home.path());
    let server = through(&driver.url, &["--capabilities", CLASSIC]);
    server.refused("navigate", json!({ "url": format!("127.0.0.1:{}", free_port()) })).has("connection refused");
    server.go(&site.url("/missing")).has("! HTTP 404");
    server.go(&site.url("/"));
    server.click("a").has("! Sent GET /empty").has("If that is a download").has("Nothing else changed.");
}

#[test]
fn where_no_request_can_be_stopped_a_page_outside_the_policy_is_not_shown_or_acted_on() {
    let (home, site) = (tempfile::tempdir().unwrap(), Site::start());
    site.page("/", &format!("<a href={}>Away</a>", site.other_origin("/private")));
    site.page("/private", "<title>Private</title><button onclick=log(1)>Private</button>");
    let driver = Driver::chromium(home.path());
    let allow = ["--allow-origin", &site.url("")];
    let classic = through(&driver.url, &[&["--capabilities", CLASSIC], &allow[..]].concat());
    for server in [classic, Server::on(Engine::IeBackground, |command| command.args(allow))] {
        server.go(&site.url("/")).has("cannot stop requests to other origins");
        let replies = [
            server.attempt("click", json!({ "target": "link=Away" })),
            server.refused("snapshot", json!({})),
            server.refused("screenshot", json!({})),
            server.refused("evaluate", json!({ "script": "log(2)" })),
            server.refused_click("tag=button"),
            server.call("tabs", json!({})),
            server.call("session", json!({})),
        ];
        replies[0].has("outside");
        for reply in replies {
            reply.lacks("rivate");
        }
        server.go(&site.url("/")).has("Away");
    }
    assert!(site.was_asked("/private") && site.log().is_empty());
}

#[test]
fn a_driver_that_dies_ends_the_call() {
    for flags in [&[][..], &["--capabilities", CLASSIC]] {
        let home = tempfile::tempdir().unwrap();
        let mut driver = Driver::chromium(home.path());
        let server = through(&driver.url, flags);
        server.snapshot();
        let wait = server.begin("wait", json!({ "text": "never", "timeout_ms": 600_000 }));
        server.receive(|message| message["params"]["message"].as_str().is_some_and(|what| what.contains("never")));
        kill_family(&mut driver.process);
        assert!(server.end(wait).has(&format!("The session on the WebDriver server at {} is lost", driver.url)).failed);
        server.refused("snapshot", json!({})).has("chromedriver --port");
    }
}

#[test]
fn webkit_treats_https_as_it_does_http_and_certificates_are_still_checked() {
    let (site, other, home) = (Site::start(), Site::start(), tempfile::tempdir().unwrap());
    let [trusted, forged] = [&site, &other].map(|site| Https::before(site.port, home.path()));
    site.page("/", "<p><span id=s>Archive</span><p>Text<script>s.onclick = () => fetch('/missing')</script>");
    let server = Server::on(Engine::Webkit, |command| command.env("SSL_CERT_FILE", &trusted.certificate));
    server.go(&format!("https://{}/", trusted.host)).has("clickable \"Archive\"");
    assert_eq!(server.js("isSecureContext && location.protocol"), "https:");
    server.click("#s").has(&format!("HTTP 404 from GET https://{}/missing", trusted.host));
    server.refused("navigate", json!({ "url": format!("https://{}/", forged.host) })).has("certificate");
    assert!(!other.was_asked("/"));
}

#[test]
fn webkit_its_driver_and_its_screen_end_with_the_server_even_when_a_page_is_stuck() {
    for killed in [false, true] {
        let mut server = Server::on(Engine::Webkit, |command| command);
        server.go("data:text/html,<button onclick='for (;;);'>Spin</button>");
        server.refused("click", json!({ "target": "button", "timeout_ms": 500 }));
        server.refused("navigate", json!({ "url": "about:blank" })).has("browser_session action=close");
        let family = descendants(server.process.id().into());
        assert!(family.len() >= 4);
        if killed {
            server.process.kill().unwrap();
        } else {
            assert!(server.leave().success());
            assert_eq!(std::fs::read_dir(server.home.path().join("tmp")).unwrap().count(), 0);
        }
        eventually("they have all ended", || !family.iter().any(|&pid| runs(pid)));
    }
}

#[test]
fn a_webkit_driver_that_the_person_started_works_without_being_named() {
    let (screen, site, port) = (Screen::start(), Site::start(), free_port());
    site.page("/", "<button onclick='this.textContent = event.isTrusted'>Try</button>");
    let mut command = Command::new("WebKitWebDriver");
    let process = command.arg(format!("--port={port}")).env("DISPLAY", &screen.display).stderr(Stdio::null()).spawn();
    let driver = Driver { process: process.unwrap(), url: port.to_string() };
    eventually("the driver listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());
    let server = Server::on(Engine::Unset, |command| command.args(["--webdriver", &driver.url]));
    server.go(&site.url("/"));
    server.click("button").has("button \"true\"");
}

#[test]
fn a_missing_driver_or_screen_is_named() {
    let refusal = |flags: &[&str]| {
        Server::on(Engine::Unset, |command| command.args(flags).env("PATH", "")).refused("snapshot", json!({}))
    };
    refusal(&["--browser", "safari"]).has("safaridriver --enable").has("--driver-path");
    refusal(&["--browser", "webkit"]).has("install xvfb");
    let server = Server::on(Engine::Webkit, |command| command.args(["--driver-path", "/bin/false"]));
    server.refused("snapshot", json!({})).has("Could not start /bin/false");
}

#[cfg(target_os = "linux")]
#[test]
fn webkit_says_that_it_cannot_print_or_emulate() {
    let server = Server::on(Engine::Webkit, |command| command.args(["--caps", "pdf,emulate"]));
    server.go("data:text/html,<h1>Invoice</h1>");
    server.refused("pdf", json!({ "save_as": "a.pdf" })).has("no way to print to a PDF");
    server.refused("emulate", json!({ "device": "iphone" })).has("no way to emulate");
    assert!(!server.root().join("a.pdf").exists());
}

#[test]
fn a_gateways_passing_error_ends_no_session_and_no_input_is_sent_twice() {
    let (site, home) = (Site::start(), tempfile::tempdir().unwrap());
    site.page("/", "<button onclick=\"log('paid'); textContent = 'Paid'\">Pay</button>");
    let driver = Driver::chromium(home.path());
    let gateway = Gateway::before(&driver.url);
    let server = through(&gateway.url, &["--capabilities", CLASSIC]);
    gateway.fail_next("/status", false);
    server.go(&site.url("/"));
    for (words, arrives) in [("/window/handles", false), ("/execute/", false), ("/execute/", true)] {
        gateway.fail_next(words, arrives);
        server.snapshot().has("button \"Pay\"");
        assert!(gateway.has_failed());
    }
    for arrives in [false, true] {
        gateway.fail_next("log('ran')", arrives);
        assert_eq!(server.js("log('ran'), 7"), 7);
    }
    gateway.fail_next("/actions", true);
    server
        .refused_click("button")
        .has("answer was lost (a gateway answered HTTP 502")
        .has("Look at the page")
        .lacks("Clicked");
    server.snapshot().has("button \"Paid\"");
    assert_eq!(site.log(), ["ran", "ran", "paid"]);

    // With CDP, the only commands are those that keep the session.
    let server = through(&gateway.url, &[]);
    server.go(&site.url("/"));
    gateway.fail_next("/window/handles", false);
    eventually("a command has failed", || gateway.has_failed());
    gateway.take();
    eventually("it is sent again", || !gateway.take().is_empty());
    server.snapshot().has("button \"Pay\"").lacks("lost");
}

#[test]
fn a_click_takes_at_most_five_commands() {
    let (site, home) = (Site::start(), tempfile::tempdir().unwrap());
    site.page("/", "<button onclick='out.textContent++'>Add</button><p id=out>0");
    let driver = Driver::chromium(home.path());
    let gateway = Gateway::before(&driver.url);
    let server = through(&gateway.url, &["--capabilities", CLASSIC]);
    let button = server.go(&site.url("/")).find("Add");
    // A slow moment can add a command, so the fewest count.
    let commands = (1..=5).map(|count| {
        gateway.take();
        server.click(&button).has(&format!("+ \"{count}\""));
        gateway.take().len()
    });
    let commands: Vec<_> = commands.collect();
    assert!(commands.iter().min() <= Some(&5), "{commands:?}");
}
