//! The browser's own dialogs are outcomes: reported at once, and left open.

use crate::harness::*;

#[test]
fn an_alert_on_load_is_reported_and_left_open() {
    let (site, server, page) = open_anew("<script>alert('Welcome'); log('answered')</script><h1>Home</h1>");
    page.has("! Dialog open: alert \"Welcome\"");
    for (tool, arguments) in
        [("snapshot", json!({})), ("click", json!({ "target": "h1" })), ("navigate", json!({ "history": "reload" }))]
    {
        server.refused(tool, arguments).has("alert \"Welcome\"").has("browser_dialog");
    }
    assert_eq!(site.log(), [""; 0]);
    server.call("dialog", json!({ "accept": true })).has("Accepted alert").has("heading \"Home\"");
    server.refused("dialog", json!({ "accept": true })).has("No dialog is open");
}

#[test]
fn a_confirm_from_a_timer_is_reported_and_its_answer_has_the_effect() {
    let (_site, server, _) = open(
        "<button onclick=\"setTimeout(() => { var yes = confirm('Delete?'); setTimeout(() => out.textContent = yes, 200) }, 300)\">Go</button><p id=out>",
    );
    server.click("button").has("Clicked").has(&dialog("confirm", "Delete?"));
    server.call("dialog", json!({ "accept": false })).has("+ \"false\"");
    server.click("button");
    server.call("dialog", json!({ "accept": true })).has("+ \"true\"");
}

#[test]
fn a_dialog_ends_a_wait() {
    let site = Site::start();
    site.answer("/poll", Answer::text("").held())
        .page("/", "<script>fetch('/poll').then(() => confirm('Still there?'))</script>");
    let server = Server::pooled();
    server.go(&site.url("/"));
    let wait = server.begin("wait", json!({ "text": "never", "timeout_ms": 600_000 }));
    server.await_progress();
    site.release();
    server.end(wait).has("Stopped waiting").has(&dialog("confirm", "Still there?"));
}

#[test]
fn a_prompt_takes_text_and_one_dialog_can_lead_to_the_next() {
    let (site, server, _) =
        open("<button onclick=\"log(prompt('Name?', 'Ada')); log(prompt('Again?', 'Bea')); alert('Bye')\">Go</button>");
    server.click("button").has("prompt \"Name?\" = \"Ada\"");
    server.call("dialog", json!({ "accept": true, "text": "Zoë" })).has("! Dialog open: prompt \"Again?\"");
    server.call("dialog", json!({ "accept": true })).has("! Dialog open: alert \"Bye\"");
    server.refused("dialog", json!({ "accept": true, "text": "x" })).has("Only a prompt");
    assert_eq!(site.log(), ["Zoë", "Bea"]);
}

#[test]
fn leaving_a_page_with_unsaved_changes_asks_first() {
    let (site, server, _) = open("<input id=i><script>onbeforeunload = e => e.preventDefault()</script>");
    site.page("/next", "Arrived");
    server.click("#i");
    server.fill(&[("#i", "draft")]);
    server.go(&site.url("/next")).has("Dialog open: beforeunload");
    server.call("dialog", json!({ "accept": false }));
    server.snapshot().has("draft");
    server.go(&site.url("/next"));
    server.call("dialog", json!({ "accept": true })).has("Arrived");
}

#[test]
fn a_dialog_in_a_cross_origin_frame_or_a_popup_is_reported() {
    let site = Site::start();
    site.page("/inner", "<button onclick=\"log(confirm('Framed?'))\">Ask</button>")
        .page("/popup", "<script>alert('Popped')</script>Popup text");
    site.page(
        "/",
        &format!(
            "<iframe src={}></iframe><button onclick=\"window.open('/popup')\">Open</button>",
            site.other_origin("/inner")
        ),
    );
    let server = Server::start();
    server.go(&site.url("/"));
    server.click("text=Ask").has(&dialog("confirm", "Framed?"));
    server.call("dialog", json!({ "accept": true }));
    assert_eq!(site.log(), ["true"]);
    server.click("text=Open").has("alert \"Popped\"");
    server.call("dialog", json!({ "accept": true })).has("Popup text");
}

#[test]
fn a_dialog_in_a_tab_behind_stays_open_while_another_tab_is_used() {
    let (site, server) = (Site::start(), Server::start());
    site.page("/", "<script>fetch('/poll').then(() => log(confirm('Behind?')))</script>Back");
    site.answer("/poll", Answer::text("").held()).page("/front", "<button onclick='this.textContent++'>0</button>");
    server.go(&site.url("/"));
    server.call("tabs", json!({ "action": "new", "url": site.other_origin("/front") }));
    site.release();
    server.click("button").has("button \"1\"");
    server.attempt("tabs", json!({ "action": "select", "tab": "t1" }));
    server.call("wait", json!({ "text": "never" })).has(&dialog("confirm", "Behind?"));
    assert_eq!(site.log(), [""; 0]);
    server.call("dialog", json!({ "accept": true }));
    eventually("the page has the answer", || site.log() == ["true"]);
}

#[test]
fn a_script_that_opens_a_dialog_returns() {
    let (_site, server, _) = open("Page");
    server
        .call("evaluate", json!({ "script": "confirm('Go on?')" }))
        .has("no result yet")
        .has(&dialog("confirm", "Go on?"));
    server.call("dialog", json!({ "accept": true }));
    assert_eq!(server.js("1 + 1"), 2);
}
