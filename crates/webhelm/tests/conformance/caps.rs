//! The tools behind `--caps`, judged by what the site and its pages see.

use std::fs;

use crate::harness::*;

const SIGN_IN: &str = "<script>document.cookie = 'theme=dark'; localStorage.setItem('token', 'ø\"1')</script>Signed in";
const REPORT: &str = "<script>log(document.cookie + ' ' + localStorage.getItem('token'))</script>";

#[test]
fn a_signed_in_state_is_saved_and_loaded_again() {
    let (site, server) = (Site::start(), Server::with(&["--caps", "storage"]));
    site.answer("/in", Answer::page(SIGN_IN).header("set-cookie", "sid=s3; HttpOnly")).page("/report", REPORT);
    server.go(&site.url("/in"));
    server.call("storage", json!({})).has("2 cookies and 1 localStorage item").has("\"sid\" = \"s3\"").has("httpOnly");
    server.call("storage", json!({ "action": "set", "kind": "cookie", "name": "theme", "value": "light" }));
    server.go(&site.other_origin("/report"));
    server.call("storage", json!({ "action": "save", "file": "state.json" })).has("Saved 2 cookies and 1 local");

    let file = server.root().join("state.json");
    let state: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    let items = json!([{ "name": "token", "value": "ø\"1" }]);
    assert_eq!(state["origins"], json!([{ "origin": site.url(""), "localStorage": items }]));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(&file).unwrap()) & 0o777, 0o600);

    server.go(&site.url("/report"));
    server.call("storage", json!({ "action": "clear" })).has("Removed 2 cookies and 1 localStorage item");
    server.go(&site.url("/report"));
    server.go(&site.other_origin("/report"));
    server.call("storage", json!({ "action": "load", "file": "state.json" })).has("Loaded 2 cookies and 1 local");
    server.go(&site.url("/report"));
    server.call("storage", json!({ "name": "sid" })).has("\"s3\"").has("httpOnly");
    assert_eq!(site.log(), [" null", "theme=light ø\"1", " null", " null", "theme=light ø\"1"]);
}

#[test]
fn mocks_answer_and_block_until_they_are_removed() {
    let (site, server) = (Site::start(), Server::with(&["--caps", "mock"]));
    site.answer("/price", Answer::text("real")).answer("/ad", Answer::text("ad")).page(
        "/",
        "<script>function get(path) { var request = new XMLHttpRequest(); request.open('GET', path, true);
        request.onreadystatechange = function () { if (request.readyState == 4) said.innerHTML += ' ' + request.status + ':' + request.responseText };
        request.send() }</script><button onclick=\"get('/price')\">Price</button><button onclick=\"get('/ad')\">Ad</button><p id=said>Got</p>",
    );
    server.go(&site.url("/"));
    server.call("mock", json!({ "action": "answer", "url": "/pri*e", "status": 503, "body": "{\"ø\": 1}" }));
    server.call("mock", json!({ "action": "block", "url": "/ad" }));
    server.click("text=Price").has("Got 503:{\\\"ø\\\": 1}");
    server.call("click", json!({ "target": "text=Ad", "expect_text": "1} 0:" }));
    assert!(!site.was_asked("/price") && !site.was_asked("/ad"));
    // WebKit may try a blocked request again.
    let times = if Engine::chosen() == Engine::Webkit { "" } else { "1 time so far)" };
    server
        .call("mock", json!({ "action": "list" }))
        .has(&format!("\"/ad\" is blocked ({times}"))
        .has("(1 time so far)");
    server.call("mock", json!({ "action": "remove" })).has("Removed 2 mocks");
    server.click("text=Price").has("200:real");
}

#[test]
fn a_page_is_printed_and_told_of_another_place() {
    let (site, server) = (Site::start(), Server::with(&["--caps", "pdf,emulate"]));
    let report = "<meta name=viewport content='width=device-width'><script>function report() {
        log([innerWidth, /iPhone/.test(navigator.userAgent), navigator.language, (1204.5).toLocaleString(), new Date(0).getHours()].join(' ')) }
        report()</script><h1>Invoice</h1>";
    server.go(&site.page("/", report).url("/"));
    let (print, abroad) =
        (json!({ "save_as": "a.pdf" }), json!({ "device": "iphone", "locale": "de-DE", "timezone": "Asia/Tokyo" }));
    server.call("pdf", print).has("a.pdf");
    let printed = fs::read(server.root().join("a.pdf")).unwrap();
    assert!(printed.starts_with(b"%PDF-") && printed.trim_ascii_end().ends_with(b"%%EOF"));

    server.refused("emulate", json!({ "timezone": "Mars/Olympus" })).has("Nothing was changed");
    server.call("emulate", abroad).has("393 by 852");
    server.call("tabs", json!({ "action": "new", "url": site.url("/") }));
    server.call("emulate", json!({ "offline": true })).has("offline");
    assert_eq!(
        server.js("fetch('/data').then(function () { return 'reached' }, function () { return navigator.onLine })"),
        false
    );
    server.call("emulate", json!({ "device": "none", "locale": "none", "timezone": "none", "offline": false }));
    server.go(&site.url("/"));
    let seen = site.log();
    assert_eq!(seen[1..], ["393 true de-DE 1.204,5 9", &seen[0]]);
}
