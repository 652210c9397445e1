//! What web developers are told: logs, emulated speeds and screens, recordings and audits.

#![cfg(target_os = "linux")]

use std::{fs, net::TcpListener, thread};

use tokio_tungstenite::tungstenite::{Message, accept};

use crate::harness::*;

const CAPS: [&str; 2] = ["--caps", "devtools,emulate"];

fn saved(server: &Server, name: &str) -> (String, Value) {
    let text = fs::read_to_string(server.root().join(name)).unwrap();
    (text.clone(), serde_json::from_str(&text).unwrap())
}

#[test]
fn logs_audits_and_hars_work_in_each_browser() {
    let site = Site::start();
    site.answer("/big", Answer::text(&"x".repeat(50_000))).page("/frame", "<img src=data:, width=20 height=20>").page(
        "/",
        &format!(
            "<html lang=en><title>Shop</title><main><h1>Shop</h1><input id=q><p id=pale style=color:#ccc>Pale words</p>
            <button onclick=outerStep()>Add</button><iframe title=Part src={}></iframe></main><script>var axe = 'theirs';
            function innerStep() {{ throw new Error('Broken') }}
            function outerStep() {{ console.log('cart', {{ user: {{ tags: ['zed'] }}, count: 2 }}); fetch('/big').then(answer => answer.text()); innerStep() }}</script>",
            site.other_origin("/frame")
        ),
    );
    for engine in [Engine::Cdp, Engine::Bidi, Engine::Rdp, Engine::Webkit] {
        let server = Server::on(engine, |command| command.args(CAPS));
        server.call("record", json!({ "action": "start", "kind": "har" }));
        let page = server.go(&site.url("/"));
        server.click("text=Add");
        let console = server.call("logs", json!({}));
        console.has("innerStep").has("outerStep").has("count: 2");
        // Over RDP, Firefox sends one level.
        assert_eq!(console.text.contains("cart {user: {tags: [zed]}, count: 2}"), engine != Engine::Rdp);
        let big =
            || server.call("logs", json!({ "kind": "network", "filter": "/big" })).structured["entries"][0].take();
        eventually("the request has its time", || big()["ms"].is_u64());
        assert!(engine == Engine::Webkit || (50_000..51_000).contains(&big()["bytes"].as_u64().unwrap()));
        server.call("record", json!({ "action": "stop" })).has("network.har");
        let (_, har) = saved(&server, "network.har");
        let is_big = |entry: &Value| entry["request"]["url"] == site.url("/big") && entry["response"]["status"] == 200;
        assert!(har["log"]["entries"].as_array().unwrap().iter().any(is_big));

        let audit = server.call("audit", json!({}));
        audit
            .has("finds 3 rules broken")
            .has(&format!("[{}] (input#q)", page.find("textbox")))
            .has("image-alt")
            .has("contrast of 1.6");
        server.call("audit", json!({ "target": "#pale" })).has("color-contrast").lacks("label");
        assert_eq!(server.js("axe"), "theirs");
        if engine == Engine::Cdp {
            server.call("audit", json!({ "rule": "Label" })).has("input#q").lacks("image-alt");
            server.call("audit", json!({ "target": "main" })).has("frame is left out");
            server.refused("audit", json!({ "target": "main", "rule": "region" })).has("for a part of a page");
            server.refused("audit", json!({ "rule": "colour-contrast" })).has("Did you mean color-contrast?");
        } else {
            server.refused("record", json!({ "action": "start" })).has("no way to record a trace");
            server.refused("emulate", json!({ "cpu": 4 })).has("no way to");
        }
    }
}

#[test]
fn a_logged_object_is_read_without_its_getters_and_as_it_was() {
    let (site, server, _) = open_anew(
        "<script>var state = { step: 1, get lazy() { log('read') }, inner: { get lazy() { log('read') }, map: new Map([['k', { v: 1 }]]) } };
        state.inner.self = state; console.log(state); state.step = 2; console.log([...Array(500).keys()], { a: 1, b: 2, c: 3, d: 4, e: 5, f: 6 });
        (async function later() { await 0; (function inner() { null.x })() })()</script>",
    );
    let console = server.call("logs", json!({}));
    console
        .has("step: 1")
        .has("map: {k: {v: 1}}, self: (circular)")
        .has("e: 5, f: 6}")
        .has("99, …]")
        .has("at inner")
        .has("at later");
    assert!(site.log().is_empty());
    server.go(&site.page("/next", "<script>console.log('New')</script>").url("/next"));
    server.call("logs", json!({})).has("from earlier pages.\nlog \"New\"");
}

#[test]
fn a_sockets_messages_are_shown_masked_and_not_under_a_policy() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("ws://{}/live", listener.local_addr().unwrap());
    thread::spawn(move || {
        for stream in listener.incoming() {
            let mut socket = accept(stream.unwrap()).unwrap();
            socket.read().unwrap();
            for message in [Message::binary(vec![0; 10]), Message::text("Welcome"), Message::Close(None)] {
                socket.send(message).unwrap();
            }
        }
    });
    let site = Site::start();
    site.page(
        "/",
        &format!(
            "<script>var socket = new WebSocket('{url}'); socket.onclose = () => document.body.append('Over');
        socket.onopen = () => socket.send('{{\"password\":\"sesame\"}}')</script><p>"
        ),
    );
    for flags in [&[][..], &["--policy", "guarded"]] {
        let server = Server::with(flags);
        server.call("navigate", json!({ "url": site.url("/"), "expect_text": "Over" }));
        let listed = server.call("logs", json!({ "kind": "network", "filter": "ws:" }));
        listed.has(&format!("{url} 101, 3 messages, closed"));
        let whole = server.attempt("logs", json!({ "id": listed.structured["entries"][0]["id"] }));
        if flags.is_empty() {
            whole.has_lines(&[
                r#"sent "{\"password\":\"(masked)\"}""#,
                "received 10 bytes of binary data",
                "received \"Welcome\"",
            ]);
        } else {
            whole.refused().lacks("Welcome");
        }
    }
}

#[test]
fn a_phone_is_told_what_overflows_it_and_a_slow_network_is_slow() {
    let (site, server) = (Site::start(), Server::with(&CAPS));
    let phone = "<meta name=viewport content='width=device-width'><body style=margin:0>";
    let scrolled = "<div style=overflow:auto><div class=held style=width:2000px>Scrolls</div></div>";
    site.page("/wide", &format!("{phone}{scrolled}<section><table id=prices style=width:900px><tr><td>Tea</table></section><a href=/word>Next</a>"));
    site.page("/word", &format!("{phone}<p class=code>{}</p>", "m".repeat(60)));
    site.page("/fits", &format!("{phone}{scrolled}")).page("/desk", "Desk");
    server.go(&site.url("/wide")).lacks("overflows");
    server
        .call("emulate", json!({ "device": "iphone" }))
        .has("overflows its 393 px, to 900 px")
        .has("(table#prices) reaches 900 px")
        .lacks("held");
    server.click("text=Next").has("(p.code) reaches");
    server.go(&site.url("/desk")).has("laid out for 980 px");
    server.go(&site.url("/fits")).lacks("overflows").lacks("laid out");

    server.refused("emulate", json!({ "cpu": 21 })).has("to 20");
    server.call("emulate", json!({ "network": "slow-4g", "cpu": 2 })).has("wait 562 ms").has("2 times slower");
    server.go(&site.url("/desk"));
    assert!(server.js("performance.getEntriesByType('navigation')[0].responseEnd").as_f64().unwrap() >= 550.0);
    server.call("emulate", json!({ "network": "none", "cpu": 1 })).lacks("wait").lacks("slower");
}

#[test]
fn recordings_have_no_credentials_and_replace_nothing() {
    let site = Site::start();
    let page = "<label>Key <input id=k></label><button onclick=\"fetch('/api?access_token=T0KEN&q=tea&k=' + k.value,
        { method: 'POST', body: 'B0DY', headers: { authorization: 'Bearer B3ARER', 'x-api-key': 'APIK3Y', 'x-note': k.value } });
        performance.mark(k.value)\">Send</button>";
    site.answer(
        "/",
        Answer::page(page)
            .header("set-cookie", "sid=C00KIE")
            .header("x-csrf-token", "C5RF")
            .header("link", "</more?token=L1NK>; rel=next"),
    );
    let secrets = format!("KEY=hunter-42\nKEY_ORIGINS={}", site.url(""));
    let server = Server::with_files(&[("--secrets", &secrets)], &CAPS);
    server.refused("record", json!({ "action": "stop" })).has("Nothing is being recorded");
    server.refused("record", json!({ "action": "start", "kind": "video" })).has("could show a password, a secret");
    server.call("record", json!({ "action": "start", "kind": "har", "save_as": "out.har" }));
    server.call("record", json!({ "action": "start" }));
    server.refused("record", json!({ "action": "start" })).has("already");
    server.go(&site.url("/"));
    server.fill(&[("label=Key", "{{KEY}}")]);
    server.click("text=Send");
    fs::write(server.root().join("trace.json"), "Mine").unwrap();
    server.refused("record", json!({ "action": "stop" })).has("har, trace");
    server.refused("record", json!({ "action": "stop", "kind": "trace", "save_as": "trace.json" }));
    let name =
        server.call("record", json!({ "action": "stop", "kind": "trace" })).text.rsplit('/').next().unwrap().to_owned();
    server.call("record", json!({ "action": "stop" }));
    assert_eq!(fs::read_to_string(server.root().join("trace.json")).unwrap(), "Mine");
    let [(har_text, har), (trace_text, trace)] = ["out.har", &name].map(|name| saved(&server, name));
    for text in [har_text, trace_text] {
        assert!(text.contains("q=tea"));
        for hidden in ["T0KEN", "B0DY", "B3ARER", "APIK3Y", "C00KIE", "C5RF", "L1NK", "hunter-42", "command_line"] {
            assert!(!text.contains(hidden), "{hidden}");
        }
    }
    assert!(trace["traceEvents"].as_array().unwrap().iter().any(|event| event["name"] == "TracingStartedInBrowser"));
    let first = &har["log"]["entries"][0];
    let parts = ["send", "wait", "receive"].map(|part| first["timings"][part].as_f64().unwrap());
    assert!(
        (parts.iter().sum::<f64>() - first["time"].as_f64().unwrap()).abs() < 0.001
            && parts.iter().all(|part| *part >= 0.0)
    );
    assert_eq!(
        (&har["log"]["version"], &first["response"]["content"]["mimeType"]),
        (&json!("1.2"), &json!("text/html"))
    );

    let guarded = Server::with(&[&CAPS[..], &["--policy", "guarded"]].concat());
    for kind in ["har", "video"] {
        guarded.refused("record", json!({ "action": "start", "kind": kind }));
    }
    guarded.call("record", json!({ "action": "start" }));
    guarded.go(&site.url("/"));
    guarded.call("record", json!({ "action": "stop" }));
    assert!(!saved(&guarded, "trace.json").0.contains("content-length"));
}

#[test]
fn a_video_plays_and_one_of_the_person_is_thrown_away() {
    let (site, server) = (Site::start(), Server::with(&CAPS));
    server.go(&site.page("/", "<body style=background:#f00><label>Word <input></label>").url("/"));
    server.call("record", json!({ "action": "start", "kind": "video" }));
    server.js("new Promise(done => setTimeout(done, 700))");
    server.call("record", json!({ "action": "stop", "save_as": "run.mp4" }));
    fs::write(
        server.root().join("play.html"),
        "<video id=film src=run.mp4 preload=auto onloadeddata=\"this.after('Ready ' + videoWidth)\"></video>",
    )
    .unwrap();
    server
        .call(
            "navigate",
            json!({ "url": format!("file://{}/play.html", server.root().display()), "expect_text": "Ready" }),
        )
        .lacks("Ready 0");

    server.go(&site.url("/"));
    server.call("record", json!({ "action": "start", "kind": "video" }));
    let console = ConsoleApi::of(&server);
    console.click("Word");
    console.type_in("471");
    console.post("hand-back", json!({}));
    server.refused("record", json!({ "action": "stop" })).has("thrown away");
    assert!(!server.root().join("video.mp4").exists());
    server.refused("record", json!({ "action": "start", "kind": "video" }));
    server.call("screenshot", json!({})).has("Left blank");
}
