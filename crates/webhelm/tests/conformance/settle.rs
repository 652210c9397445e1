//! Waiting on evidence: for what the action started, and for nothing else.

use crate::harness::*;

/// So long that a call which waits for something endless outlasts the test's own patience, or ends as "Still busy".
const FOREVER: u64 = 600_000;

#[test]
fn the_reply_has_the_result_of_whatever_chain_the_click_started() {
    let site = Site::start();
    site.answer("/data", Answer::text("Result")).answer("/late.js", Answer::text("show('Result')"));
    let server = Server::pooled();
    let chains = [
        "setTimeout(() => fetch('/data').then(r => r.text()).then(show), 300)",
        "(async () => { await pause(300); await pause(300); show(await (await fetch('/data')).text()) })()",
        "var x = new XMLHttpRequest(); x.onload = () => setTimeout(show, 200, x.responseText); x.open('GET', '/data'); x.send()",
        "setTimeout('show(`Result`)', 200)",
        "document.head.appendChild(document.createElement('script')).src = '/late.js'",
        "var n = 0; (function step() { if ((out.style.zIndex = ++n) < 4) requestAnimationFrame(step); else show('Result') })()",
        "var n = 0, t = setInterval(() => { if ((out.style.zIndex = ++n) == 4) { clearInterval(t); show('Result') } }, 13)",
        "out.animate({ opacity: [0, 1] }, 300).onfinish = () => show('Result')",
        "var c = new MessageChannel(); c.port1.onmessage = () => setTimeout(show, 100, 'Result'); c.port2.postMessage(0)",
    ];
    for chain in chains {
        let helpers =
            "function show(text) { out.textContent = text } var pause = ms => new Promise(r => setTimeout(r, ms))";
        site.page("/", &format!("<button onclick=\"{chain}\">Go</button><p id=out>…</p><script>{helpers}</script>"));
        server.go(&site.url("/"));
        server.click("button").has("+ \"Result\"").lacks("busy");
    }
}

#[test]
fn a_debounced_search_returns_with_its_results() {
    let (site, server, _) = open(
        "<input id=q><ul id=found></ul><script>var timer; q.onkeyup = () => { clearTimeout(timer);
        timer = setTimeout(async () => found.innerHTML = await (await fetch('/search?' + q.value)).text(), 400) }</script>",
    );
    site.answer("/search", Answer::text("<li>Pump"));
    server.fill(&[("#q", "pu")]).has("+ \"Pump\"");
    site.answer("/search", Answer::text("<li>Pumpkin"));
    server.call("type", json!({ "target": "#q", "text": "mpk" })).has("+ \"Pumpkin\"");
    assert!(site.was_asked("/search?pumpk"));
}

#[test]
fn clocks_polls_and_spinners_do_not_hold_an_action_up() {
    let site = Site::start();
    site.answer("/tick", Answer::text("")).answer("/longpoll", Answer::text("").held()).page(
        "/",
        "<p id=clock></p><p id=spin>*</p><button onclick=\"textContent = 'Done'\">Go</button><script>
        function tick() { clock.textContent = Date.now() }
        setInterval(tick, 5); setInterval(() => fetch('/tick').then(tick), 60);
        (function again() { tick(); setTimeout(again, 100) })(); (function draw() { tick(); requestAnimationFrame(draw) })();
        (async () => { for (;;) { await (await fetch('/tick')).text(); await new Promise(r => setTimeout(r, 80)); tick() } })();
        (function poll() { var x = new XMLHttpRequest(); x.onload = () => setTimeout(poll, 70); x.open('GET', '/tick'); x.send() })();
        fetch('/longpoll'); spin.animate({ rotate: ['0deg', '360deg'] }, { duration: 500, iterations: Infinity })</script>",
    );
    let server = Server::pooled();
    server.call("navigate", json!({ "url": site.url("/"), "timeout_ms": FOREVER }));
    server.call("click", json!({ "target": "button", "timeout_ms": FOREVER })).has("button \"Done\"").lacks("busy");
}

#[test]
fn a_clock_that_the_click_starts_does_not_hold_it_up() {
    let (site, server) = (Site::start(), Server::pooled());
    site.answer("/tick", Answer::text(""));
    let clocks = [
        "setInterval(tick, 20)",
        "(function again() { tick(); setTimeout(again, 200) })()",
        "(function draw() { tick(); requestAnimationFrame(draw) })()",
        "(function poll() { tick(); fetch('/tick').then(poll) })()",
    ];
    for clock in clocks {
        site.page("/", &format!("<button onclick=\"{clock}\">Go</button><p id=out></p><script>function tick() {{ out.textContent = Date.now() }}</script>"));
        server.go(&site.url("/"));
        server.call("click", json!({ "target": "button", "timeout_ms": FOREVER })).lacks("busy");
    }
}

#[test]
fn at_the_cap_the_reply_says_what_is_still_busy_and_a_wait_goes_on() {
    let (site, server, _) = open(
        "<button onclick=\"fetch('/slow', { method: 'POST' }).then(() => out.textContent = 'At last')\">Go</button><p id=out>",
    );
    site.answer("/slow", Answer::text("").held());
    server.click("button").has("! Still busy: waiting for POST /slow");
    let wait = server.begin("wait", json!({ "timeout_ms": FOREVER }));
    server.await_progress();
    site.release();
    server.end(wait).succeeded().has("Settled").has("+ \"At last\"");
}

#[test]
fn a_long_timer_is_named_when_nothing_has_changed_yet() {
    let (_site, server, _) = open("<button id=go onclick='setTimeout(() => {}, 25000)'>Go</button><input disabled>");
    server.click("#go").has("Nothing changed yet; it started a timer of 25 s");
    server.refused("click", json!({ "target": "input", "timeout_ms": 100 })).has("disabled");
    server.attempt("wait", json!({ "timeout_ms": 300 })).has("a timer of 25 s");
}

#[test]
fn a_page_that_builds_itself_after_loading_is_shown_built() {
    let site = Site::start();
    site.answer("/data", Answer::text("<button>Ready</button>"));
    site.page("/", "<body><script>setTimeout(async () => document.body.innerHTML = await (await fetch('/data')).text(), 200)</script>");
    Server::pooled().go(&site.url("/")).shows(&["button \"Ready\" [e]"]);
}

#[test]
fn failed_requests_and_errors_that_an_action_causes_are_named() {
    let (site, server, _) = open("<button onclick=\"fetch('/save', { method: 'POST' }); missing()\">Save</button>");
    site.answer("/save", Answer::text("").status(500));
    let reply = server.click("button");
    reply.has(&format!("! HTTP 500 from POST {}", site.url("/save"))).has("threw \"ReferenceError: ").has("missing");
    server.snapshot().lacks("!");
}

#[test]
fn wait_ends_on_text_an_element_an_address_or_their_going() {
    let site = Site::start();
    site.answer("/poll", Answer::text("").held()).page(
        "/",
        "<p id=s>Working</p><script>fetch('/poll').then(() => { s.outerHTML = '<button id=b>Finished</button>'; location.hash = 'done' })</script>",
    );
    let server = Server::pooled();
    server.go(&site.url("/"));
    let refusal = server.refused("wait", json!({ "text": "Finished", "timeout_ms": 200 }));
    refusal.has("the text \"Finished\" is not on the page");
    server.refused("wait", json!({ "target": "#s", "gone": true, "timeout_ms": 200 })).has("still there");

    let wait = server.begin("wait", json!({ "text": "finished", "url": "#done" }));
    server.await_progress();
    site.release();
    server.end(wait).succeeded().has("+ button \"Finished\" [e]");
    server.call("wait", json!({ "target": "#b" }));
    server.call("wait", json!({ "text": "Working", "gone": true })).has("Gone");
}

#[test]
fn workers_run_unhindered() {
    let site = Site::start();
    let worker = Answer::text("fetch('/log', { method: 'POST', body: self.constructor.name })");
    site.answer("/worker.js", worker.header("content-type", "text/javascript"));
    site.page("/", "<script>new Worker('/worker.js'); new SharedWorker('/worker.js'); navigator.serviceWorker.register('/worker.js')</script>");
    let server = Server::pooled();
    server.go(&site.url("/")).lacks("busy");
    eventually("all three workers have run", || site.log().len() == 3);
}
