//! Waiting for what only today's browsers have: observers, workers, IndexedDB, sockets and streams.

use std::{net::TcpListener, thread, time::Duration};

use serde_json::json;
use tokio_tungstenite::tungstenite::accept;

use crate::harness::*;

const PAGE: &str = "<p id=out style='position:fixed;right:0'></p><p id=far style='margin-top:3000px'>Far</p><script>
    function show() { out.textContent = 'Result' }
    var db, worker = new Worker('/worker.js');
    worker.onmessage = () => {
        var opening = indexedDB.open('db');
        opening.onupgradeneeded = () => opening.result.createObjectStore('rows');
        opening.onsuccess = () => { db = opening.result; out.textContent = 'Ready' };
    };
    </script>";

#[test]
fn the_reply_has_what_follows_a_change_that_the_click_made_at_once() {
    let site = Site::start();
    let worker = Answer::text("onmessage = () => setTimeout(() => postMessage(0), 50); postMessage(0)");
    site.answer("/worker.js", worker.header("content-type", "text/javascript"));
    let reactions = [
        "window.onscroll = show; far.scrollIntoView()",
        "new ResizeObserver(show).observe(far)",
        "new IntersectionObserver(show).observe(far)",
        "new IntersectionObserver(() => { far.title = 'Seen'; new IntersectionObserver(show).observe(out) }).observe(far)",
        "worker.onmessage = show; worker.postMessage(0)",
        "var rows = db.transaction('rows').objectStore('rows'); (function read(left) { rows.get(1).onsuccess = () => left ? read(left - 1) : show() })(30)",
    ];
    for engine in [Engine::Cdp, Engine::Bidi] {
        let server = Server::on(engine, |command| command);
        for reaction in reactions {
            site.page("/", &format!("<button onclick=\"textContent = 'Busy'; {reaction}\">Go</button>{PAGE}"));
            server.call("navigate", json!({ "url": site.url("/"), "expect_text": "Ready", "timeout_ms": 60_000 }));
            server.click("button").has("\"Result\"");
        }
    }
}

/// Answers each message with its words, one at a time, after the pause that the first names.
fn socket_address() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("ws://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        let mut socket = accept(listener.accept().unwrap().0).unwrap();
        while let Ok(asked) = socket.read().map(|message| message.to_string()) {
            let Some((pause, words)) = asked.split_once(' ') else { continue };
            for word in words.split(' ') {
                thread::sleep(Duration::from_millis(pause.parse().unwrap()));
                socket.send(word.into()).unwrap();
            }
        }
    });
    address
}

#[test]
fn a_load_awaits_its_sockets_answer_and_a_wait_outlasts_a_stream() {
    let (_site, server, page) = open_anew(&format!(
        "<button onclick=\"socket.send('150 a b c d e f g h finished')\">Ask</button><p id=out></p><script>var socket = new WebSocket('{}');
        socket.onopen = () => socket.send('650 Welcome back'); socket.onmessage = event => out.append(event.data + ' ')</script>",
        socket_address()
    ));
    page.has("Welcome back");
    let replies = [server.click("button"), server.call("wait", json!({}))];
    assert!(replies.iter().any(|reply| reply.plain().contains("finished")));
}

#[test]
fn a_wait_outlasts_a_response_that_comes_in_pieces() {
    let (_site, server, _) = open_anew(
        "<button onclick=ask()>Ask</button><p id=out></p><script>let count = 0;
        const reader = new ReadableStream({ start: stream => setInterval(() => window.asked && count < 12 && stream.enqueue(++count), 200) }).getReader();
        async function ask() { for (window.asked = true; ;) out.textContent = 'Piece ' + (await reader.read()).value }</script>",
    );
    let replies = [server.click("button"), server.call("wait", json!({}))];
    assert!(replies.iter().any(|reply| reply.plain().contains("Piece 12")));
}

#[test]
fn a_load_is_followed_from_request_to_request_through_any_timers() {
    let (site, server) = (Site::start(), Server::start());
    site.answer("/settings", Answer::text("")).answer("/files", Answer::text("rates.py")).page(
        "/",
        "<h1>Shell</h1><p id=out></p><script>const frames = async count => { while (count--) await new Promise(requestAnimationFrame) };
        setTimeout(() => {}, 480); frames(12).then(() => fetch('/settings')).then(() => new Promise(done => setTimeout(done, 450)))
        .then(() => fetch('/files')).then(answer => answer.text()).then(text => out.append(text))</script>",
    );
    server.go(&site.url("/")).has("rates.py");
}

#[test]
fn a_long_poll_is_known_by_its_return_and_not_by_its_address() {
    let (site, server) = (Site::start(), Server::start());
    site.answer("/apollo/poll", Answer::text("Saved").held()).answer("/news", Answer::text("").held()).page(
        "/",
        "<button id=save onclick=\"fetch('/apollo/poll').then(answer => answer.text()).then(text => out.append(text))\">Save</button><p id=out></p>
        <button id=join onclick=\"listen(7, 1e6); out.append('Joined')\">Join</button>
        <script>const listen = (since, most) => fetch('/news?since=' + since, { signal: AbortSignal.timeout(most) });
        listen(1, 1100).catch(() => { listen(2, 1e6); log('again') })</script>",
    );
    server.go(&site.url("/"));
    eventually("the second poll", || site.log() == ["again"]);
    server.call("click", json!({ "target": "#join", "timeout_ms": 600_000 })).has("Joined").lacks("busy");
    let saving = server.begin("click", json!({ "target": "#save", "timeout_ms": 600_000 }));
    server.await_progress();
    site.release();
    server.end(saving).has("Saved");
}

#[test]
fn a_chain_of_pages_is_not_taken_for_a_poll() {
    let (site, server) = (Site::start(), Server::start());
    site.answer("/rows", Answer::text("")).page(
        "/",
        "<button onclick=load()>Load</button><p id=out></p><script>async function load() { for (let page = 0; page < 5; page++) {
        await fetch('/rows?page=' + page); for (const end = Date.now() + 550; Date.now() < end;); } out.append('All rows') }</script>",
    );
    server.go(&site.url("/"));
    server.call("click", json!({ "target": "button", "timeout_ms": 60_000 })).has("All rows");
}
