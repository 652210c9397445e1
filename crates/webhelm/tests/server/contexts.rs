//! Sessions that share one browser, and nothing else.

use std::fs;

use crate::harness::*;

const PAGE: &str = "<script>log(location.search + ':' + document.cookie + ':' + localStorage.who)</script>
    <button onclick=\"document.cookie = 'who=' + (localStorage.who = location.search.slice(1))\">Sign in</button>
    <button onclick=\"alert('Mine')\">Ask</button><a href=/file>File</a><iframe src=/inner></iframe>";

fn call(server: &Server, session: &str, tool: &str, mut arguments: Value) -> Reply {
    arguments["session"] = session.into();
    server.call(tool, arguments)
}

#[test]
fn sessions_share_no_cookies_storage_downloads_dialogs_or_mocks() {
    let (site, server) = (Site::start(), Server::with(&["--caps", "mock,storage"]));
    site.page("/", PAGE).page("/inner", "Real").answer("/file", Answer::attachment("a.txt", "a"));
    let go = |session: &str| call(&server, session, "navigate", json!({ "url": site.url(&format!("/?{session}")) }));
    let click =
        |session: &str, text: &str| call(&server, session, "click", json!({ "target": format!("text={text}") }));
    for session in ["a", "b", "c"] {
        go(session);
        click(session, "Sign in");
    }
    assert_eq!(site.log(), ["?a::undefined", "?b::undefined", "?c::undefined"]);
    let pids = ["a", "b", "c"].map(|session| call(&server, session, "session", json!({})).structured["pid"].take());
    assert!(pids.iter().all(|pid| pid.is_u64() && *pid == pids[0]));
    call(&server, "b", "storage", json!({ "action": "list" })).lacks("\"a\"");

    click("b", "File").has("Downloaded");
    click("b", "Ask").has("Mine");
    call(&server, "c", "mock", json!({ "action": "answer", "url": "/inner", "body": "Mocked" }));
    go("a").has("Real").lacks("Mine").lacks("Downloaded");
    go("c").has("Mocked").lacks("Mine");
    call(&server, "c", "tabs", json!({})).lacks("t2");

    // The first has the browser's own context.
    for session in ["a", "b"] {
        call(&server, session, "session", json!({ "action": "close" }));
        go("c");
        assert_eq!(site.log().last().unwrap(), "?c:who=c:c");
    }
    go("a");
    assert_eq!(site.log().last().unwrap(), "?a::undefined");
    for session in ["a", "c"] {
        call(&server, session, "session", json!({ "action": "close" }));
    }
    assert_eq!(
        fs::read_dir(server.home.path().join("tmp"))
            .unwrap()
            .filter(|entry| entry.as_ref().unwrap().path().join("profile").exists())
            .count(),
        0
    );
}

#[test]
fn from_copies_a_sign_in_also_from_a_profile_that_lasts() {
    for engine in [Engine::Cdp, Engine::Bidi] {
        let (site, profile) = (Site::start(), visible_folder());
        site.page("/", PAGE).page("/inner", "Real");
        let lasting =
            Vec::from_iter((engine == Engine::Cdp).then(|| format!("--user-data-dir={}", profile.path().display())));
        let server = Server::on(engine, |command| command.args(lasting).args(["--policy", "guarded"]));
        let open = json!({ "action": "open", "session": "b", "from": "default", "timeout_ms": 60_000 });
        server.refused("session", open.clone()).has("no sign-in to copy");
        server.go(&site.url("/?kit"));
        server.call("click", json!({ "target": "text=Sign in", "confirm_action": true }));
        server.call("session", open.clone()).has("Copied 1 cookie and 1 localStorage item");
        server.refused("session", open).has("open already");
        call(&server, "b", "navigate", json!({ "url": site.url("/?other") }));
        assert_eq!(site.log().last().unwrap(), "?other:who=kit:kit");
        call(&server, "b", "click", json!({ "target": "text=Sign in", "confirm_action": true }));
        if engine == Engine::Cdp {
            server.call("session", json!({ "action": "close" }));
        }
        server.go(&site.url("/?again"));
        assert_eq!(site.log().last().unwrap(), "?again:who=kit:kit");
    }
}
