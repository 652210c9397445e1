//! The rules that always hold, and the origin allow-list.

use std::fs;

use crate::harness::*;

#[test]
fn a_password_appears_in_no_reply() {
    let (site, server, page) = open_anew(
        "<form action=/in><label>Old <input id=old type=password value=prefilled-sesame></label>
        <label>New <input id=neu name=k type=password></label><button>Go</button></form>
        <button onclick=\"neu.type = 'text'; console.log(neu.value); fetch('/check', { method: 'POST', body: JSON.stringify({ k: neu.value }) })\">Show</button>",
    );
    site.page("/in", "In").answer("/check", Answer::text(""));
    page.has("password \"Old\" [e] filled").has("password \"New\" [e]\n");
    let mut replies = vec![
        page,
        server.call("type", json!({ "target": "#old", "text": "typed-sesame" })),
        server.fill(&[("#neu", "filled sesame!")]),
        server.click("text=Show"),
        server.snapshot(),
        server.call("read", json!({})),
        server.call("read", json!({ "format": "markdown" })),
        server.call("read", json!({ "format": "html" })),
        server.refused("read", json!({ "target": "#neu", "format": "value" })),
        server.refused("read", json!({ "target": "#old", "attribute": "value" })),
        server.refused("click", json!({ "target": "#old", "expect_value": "guess" })),
        server.call("logs", json!({})),
    ];
    let check = server.call("logs", json!({ "kind": "network", "filter": "/check" }));
    replies.push(server.call("logs", json!({ "id": check.structured["entries"][0]["id"] })));
    server.call("snapshot", json!({ "find": "sesame" })).has("0 lines");
    replies.extend([
        server.click("text=Go"),
        server.call("tabs", json!({})),
        server.call("logs", json!({ "kind": "network" })),
    ]);
    for reply in replies {
        reply.lacks("sesame");
    }
    assert!(site.was_asked("/in?k=filled+sesame%21"));
}

#[test]
#[cfg(unix)]
fn no_file_outside_the_root_is_read_or_written() {
    let (_site, server, _) = open_anew("<input type=file>");
    let outside = server.home.path().join("private.txt");
    fs::write(&outside, "private").unwrap();
    std::os::unix::fs::symlink(server.home.path(), server.root().join("link")).unwrap();
    for path in [outside.to_str().unwrap(), "../private.txt", "link/private.txt", "new/../../private.txt"] {
        server.refused("upload", json!({ "target": "input", "paths": [path] })).has("outside the file root");
        server.refused("read", json!({ "save_as": path })).has("outside the file root");
        server.refused("evaluate", json!({ "script": "1", "save_as": path })).has("outside the file root");
        server.refused("screenshot", json!({ "save_as": path.replace("txt", "png") })).has("outside the file root");
    }
    let url = format!("file://{}", outside.display());
    server.refused("navigate", json!({ "url": url })).has("outside the file root");
    server.refused("tabs", json!({ "action": "new", "url": url })).has("outside the file root");
    for url in [format!("view-source:{url}"), "chrome://version".into(), "javascript:alert(1)".into()] {
        server.refused("navigate", json!({ "url": url })).has("cannot be opened");
    }
    assert_eq!(fs::read_to_string(outside).unwrap(), "private");
}

#[test]
fn a_file_inside_the_root_cannot_lead_out_of_it() {
    let server = Server::start();
    fs::write(server.home.path().join("private.txt"), "top secret").unwrap();
    fs::write(
        server.root().join("page.html"),
        "<h1>Local</h1><iframe src=../private.txt></iframe><a href=../private.txt>Out</a>",
    )
    .unwrap();
    let page = server.go(url::Url::from_file_path(server.root().join("page.html")).unwrap().as_str());
    page.has("heading \"Local\"").has("Blocked by policy").lacks("top secret");
    let click = server.attempt("click", json!({ "target": "link=Out" }));
    click.has("Clicked link \"Out\"").has("Blocked by policy").lacks("top secret");
    // These cannot stop a file from loading. Caught before they have left it again, the call is refused.
    assert!(!click.failed || matches!(Engine::chosen(), Engine::Bidi | Engine::Rdp | Engine::Webkit));
}

#[test]
fn saving_replaces_only_what_this_server_saved() {
    let (_site, server, _) = open("Page");
    fs::write(server.root().join("notes.txt"), "mine").unwrap();
    server.refused("read", json!({ "save_as": "notes.txt" })).has("left alone");
    assert_eq!(fs::read_to_string(server.root().join("notes.txt")).unwrap(), "mine");
    for number in ["1", "2"] {
        server.call("evaluate", json!({ "script": number, "save_as": "n.json" }));
        assert_eq!(fs::read_to_string(server.root().join("n.json")).unwrap(), number);
    }
}

#[test]
fn the_allow_list_stops_redirects_scripts_forms_frames_popups_and_sockets() {
    let (site, other) = (Site::start(), Site::start());
    let out = other.url("/out");
    site.answer("/away", Answer::redirect(&out)).page(
        "/",
        &format!(
            "<h1>Home</h1><a id=a href=/away>a</a><button id=b onclick=\"location = '{out}'\">b</button>
            <button id=c onclick=\"fetch('{out}').catch(() => {{}})\">c</button>
            <button id=d onclick=\"document.body.appendChild(document.createElement('iframe')).src = '{out}'\">d</button>
            <button id=e onclick=\"window.open('/away')\">e</button>
            <form method=post action={out}><button id=g>g</button></form>
            <button id=f onclick=\"new WebSocket('{}')\">f</button>",
            other.url("/socket").replace("http", "ws")
        ),
    );
    let server = Server::with(&["--allow-origin", &site.url("")]);
    server.go(&site.url("/"));
    server.refused("navigate", json!({ "url": out })).has("outside the allowed origins");
    server.refused("navigate", json!({ "url": site.url("/away") })).has("outside the allowed origins");
    server.click("#f").has("Blocked by policy").has("/socket");
    for target in ["#a", "#b", "#c", "#d", "#g", "#e"] {
        server.click(target).has(&format!("! Blocked by policy: {out}"));
    }
    assert!(!other.was_asked("/out") && !other.was_asked("/socket"));
}

#[test]
fn the_allow_list_holds_for_workers_and_prefetching() {
    let (site, other) = (Site::start(), Site::start());
    let out = other.url("/out");
    let worker = format!("fetch('{out}').catch(() => fetch('/log', {{ method: 'POST', body: 'stopped' }}))");
    site.answer("/worker.js", Answer::text(&worker).header("content-type", "text/javascript")).page(
        "/",
        &format!(
            r#"<script type=speculationrules>{{"prefetch": [{{"urls": ["{out}"]}}]}}</script><link rel=prefetch href={out}>
            <script>new Worker('/worker.js'); navigator.serviceWorker.register('/worker.js')</script>"#
        ),
    );
    let server = Server::with(&["--allow-origin", &site.url("")]);
    server.go(&site.url("/"));
    eventually("both workers have tried", || site.log().len() == 2 || other.was_asked("/out"));
    assert!(!other.was_asked("/out"));
}
