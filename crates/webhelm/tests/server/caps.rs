//! What of `--caps` belongs to one engine, or to none.

use std::fs;

use crate::harness::*;

/// As Playwright 1.64 writes it.
fn playwright_state(origin: &str) -> Value {
    let cookie = |name: &str, expires: f64| {
        json!({ "name": name, "value": "1", "domain": "127.0.0.1", "path": "/", "expires": expires,
            "httpOnly": false, "secure": false, "sameSite": "Lax" })
    };
    json!({
        "cookies": [cookie("session", -1.0), cookie("lasting", 4e9), cookie("old", 1e9)],
        "origins": [{ "origin": origin, "localStorage": [{ "name": "token", "value": "t" }] }],
    })
}

#[test]
fn a_cap_is_off_until_it_is_asked_for() {
    let server = Server::with(&["--caps", "pdf"]);
    let listed = server.request("tools/list", json!({})).to_string();
    assert!(listed.contains("browser_pdf") && !listed.contains("browser_storage"));
    server.refused("storage", json!({})).has("--caps storage");
    server.refused("batch", json!({ "steps": [{ "do": "storage" }] })).has("Nothing was done");
    server.refused("pdf", json!({ "save_as": "../a.pdf" })).has("outside");
}

#[test]
fn a_toolset_of_one_session_does_not_take_another_name_for_it() {
    let server = Server::with(&["--toolset", "selenium", "--caps", "storage"]);
    server.refused("storage", json!({ "action": "clear", "session": "other" })).has("Leave session out");
}

#[test]
fn playwrights_state_loads_and_a_damaged_one_changes_nothing() {
    let (site, server) = (Site::start(), Server::with(&["--caps", "storage"]));
    site.page("/", "<script>log([document.cookie.split('; ').sort(), localStorage.token].join(' '))</script>");
    let state = playwright_state(&site.url("")).to_string();
    let load = |content: &str| {
        fs::write(server.root().join("state.json"), content).unwrap();
        server.attempt("storage", json!({ "action": "load", "file": "state.json" }))
    };
    load(&state[..state.len() - 20]).has("Nothing was loaded").has("line 1");
    load(r#"{"version": 2, "cookies": []}"#).has("version 2");
    server.go(&site.url("/"));
    server.go("about:blank");
    load(&format!("\u{feff}{state}")).succeeded().has("2 cookies and 1 local").has("expired were left out: 1");
    server.go(&site.url("/"));
    assert_eq!(site.log(), [" ", "lasting=1,session=1 t"]);
    server.call("tabs", json!({})).lacks("t2");
}

#[test]
fn a_guarded_session_gives_out_no_cookies_and_answers_no_requests() {
    let site = Site::start();
    let server = Server::with(&["--caps", "storage,mock", "--policy", "guarded"]);
    server.go(&site.answer("/", Answer::page("Hello").header("set-cookie", "sid=s3cret")).url("/"));
    server.refused("storage", json!({})).has("policy").lacks("s3cret");
    server.refused("storage", json!({ "action": "save", "file": "state.json" })).has("policy");
    server.refused("mock", json!({ "action": "answer", "url": "/", "body": "<script></script>" })).has("policy");
    assert!(!server.root().join("state.json").exists());
}

#[test]
fn a_page_gets_the_emulated_place_and_colours() {
    let page = "<button onclick='navigator.geolocation.getCurrentPosition(at => said.append(at.coords.latitude))'>Find</button><p id=said>At ";
    for engine in [Engine::Cdp, Engine::Bidi] {
        let (site, server) = (Site::start(), Server::on(engine, |command| command.args(["--caps", "emulate"])));
        server.refused("emulate", json!({ "location": "91,0" })).has("latitude and longitude");
        server.call("emulate", json!({ "location": "59.91,10.75" }));
        server.go(&site.page("/", page).url("/"));
        server.call("click", json!({ "target": "text=Find", "expect_text": "59.91" }));
        let dark = server.attempt("emulate", json!({ "color_scheme": "dark" }));
        dark.has(if engine == Engine::Cdp { "dark, online" } else { "has no way to emulate a colour scheme" });
        assert_eq!(server.js("matchMedia('(prefers-color-scheme: dark)').matches"), engine == Engine::Cdp);
    }
}

#[test]
fn a_partitioned_cookie_stays_with_its_embedding_site() {
    let (site, server) = (Site::start(), Server::with(&["--caps", "storage"]));
    let cookie = json!({ "name": "chat", "value": "1", "domain": "localhost", "path": "/", "expires": -1.0, "httpOnly": false,
        "secure": true, "sameSite": "None", "partitionKey": "http://127.0.0.1", "_crHasCrossSiteAncestor": true });
    fs::write(server.root().join("in.json"), json!({ "cookies": [cookie], "origins": [] }).to_string()).unwrap();
    server.call("storage", json!({ "action": "load", "file": "in.json" }));
    site.page("/chat", "<script>log('has ' + document.cookie)</script>");
    server.go(&site.other_origin("/chat"));
    server.go(&site.page("/", &format!("<iframe src={}></iframe>", site.other_origin("/chat"))).url("/"));
    assert_eq!(site.log(), ["has ", "has chat=1"]);
    server.call("storage", json!({ "action": "save", "file": "out.json" }));
    let saved: Value = serde_json::from_slice(&fs::read(server.root().join("out.json")).unwrap()).unwrap();
    assert_eq!(saved["cookies"], json!([cookie]));
}

#[test]
fn an_offline_page_reaches_no_site_until_it_is_online_again() {
    let (site, server) = (Site::start(), Server::with(&["--caps", "emulate"]));
    server.go(&site.page("/", "Page").url("/"));
    for (offline, seen) in [(true, json!([false, "failed"])), (false, json!([true, 200]))] {
        server.call("emulate", json!({ "offline": offline }));
        let asked = format!("fetch('/log', {{ method: 'POST', body: {offline} }}).then(a => a.status, () => 'failed')");
        assert_eq!(server.js(&format!("[navigator.onLine, await {asked}]")), seen);
    }
    assert_eq!(site.log(), ["false"]);
}
