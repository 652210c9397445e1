//! Waiting for what only today's browsers have: observers, workers and IndexedDB.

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
