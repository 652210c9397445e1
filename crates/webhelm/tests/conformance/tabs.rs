//! Tabs, popups and sessions.

use crate::harness::*;

#[test]
fn a_popup_is_named_and_followed_and_so_is_its_closing() {
    let (site, server, _) = open_anew(
        "<input id=code aria-label=Code><button onclick=\"window.open('/lookup', 'l', 'width=400,height=300')\">Look up</button>",
    );
    site.page(
        "/lookup",
        "<title>Lookup</title><a href=# onclick=\"opener.code.value = 'P-7'; window.close()\">Pump</a>",
    );
    let popup = server.click("text=Look up");
    popup.has("! A new tab, t2, opened and is now current").has("Lookup — ");
    server
        .click(&popup.find("Pump"))
        .has("! Tab t2 closed. The current tab is t1.")
        .has("textbox \"Code\" [e] = \"P-7\"");
}

#[test]
fn every_way_of_opening_a_tab_is_noticed() {
    let site = Site::start();
    site.page("/new", "New page").page(
        "/",
        &format!(
            "<a id=a href=/new target=_blank>a</a><form action=/new target=_blank><button id=b>b</button></form>
            <button id=c onclick=\"setTimeout(() => window.open('{}', '', 'noopener'), 200)\">c</button>
            <button id=d onclick=\"window.open().document.write('New page')\">d</button>",
            site.other_origin("/new")
        ),
    );
    let server = Server::start();
    server.go(&site.url("/"));
    for target in ["#a", "#b", "#c", "#d"] {
        server.click(target).has("opened and is now current").has("\"New page\"");
        server.call("tabs", json!({ "action": "close" })).has("The current tab is t1");
    }
}

#[test]
fn tabs_are_listed_opened_selected_and_closed() {
    let (site, server, first) = open_anew("<title>One</title><button onclick=log('one')>Go</button>");
    site.page("/two", "<title>Two</title><button onclick=log('two')>Go</button>");
    server.call("tabs", json!({ "action": "new", "url": site.url("/two") })).has("Opened tab t2").has("Two — ");
    let listed = server.call("tabs", json!({}));
    listed.has(&format!("t2 \"Two\" {} (current)", site.url("/two")));
    assert_eq!(
        listed.structured["tabs"][0],
        json!({ "tab": "t1", "title": "One", "url": site.url("/"), "current": false })
    );

    server.click("text=Go");
    server.click(&first.find("Go")).has("That ref is in tab t1");
    assert_eq!(site.log(), ["two", "one"]);
    server.call("tabs", json!({ "action": "select", "tab": 2 })).has("Two — ");
    server.refused("tabs", json!({ "action": "select", "tab": "t9" })).has("t1, t2");
    let third = server.call("tabs", json!({ "action": "new", "url": site.url("/") }));
    server.call("tabs", json!({ "action": "close", "tab": "t2" })).has("Tab t2 closed").lacks("current");
    server.call("tabs", json!({ "action": "close" })).has("The current tab is t1");
    server.refused_click(&third.find("Go")).has("stale");
}

#[test]
fn a_call_meant_for_a_tab_that_has_closed_does_not_land_in_another() {
    let (site, server, _) = open_anew("<button onclick=\"log('opener'); popup = window.open('/popup')\">OK</button>");
    site.answer("/poll", Answer::text("").held())
        .page("/popup", "<button>OK</button><script>fetch('/poll').then(() => close())</script>");
    server.click("text=OK");
    site.release();
    let mut reply = server.attempt("click", json!({ "target": "text=Missing", "timeout_ms": 100 }));
    while !reply.text.contains("Tab t2 closed") {
        reply = server.attempt("click", json!({ "target": "text=Missing", "timeout_ms": 100 }));
    }
    assert!(reply.failed);
    reply.has("closed").has("The current tab is t1");
    assert_eq!(site.log(), ["opener"]);
}

#[test]
fn sessions_have_their_own_browsers_and_run_at_the_same_time() {
    let (site, server, page) = open_anew(
        "<button>Go</button><script>document.write(document.cookie || 'no cookie'); document.cookie = 'seen=1'</script>",
    );
    let waiting = server.begin("wait", json!({ "text": "never", "timeout_ms": 600_000 }));
    server.call("navigate", json!({ "url": site.url("/"), "session": "b" })).has("no cookie");
    server.refused("click", json!({ "target": page.find("Go"), "session": "b" })).has("stale");
    server.call("session", json!({ "action": "list" })).has("Session \"b\": ").has("Session \"default\": busy");
    server.notify("notifications/cancelled", json!({ "requestId": waiting }));
    server.call("session", json!({ "action": "close", "session": "b" })).has("Closed");
    assert_eq!(server.call("session", json!({ "session": "b" })).structured["state"], "closed");
    server.click(&page.find("Go"));
}

#[test]
fn the_viewport_is_set_by_flag_and_by_resize() {
    let site = Site::start();
    site.page("/", "<style>p { display: none } @media (max-width: 500px) { p { display: block } }</style><p>Narrow");
    let server = Server::with(&["--viewport", "900x600"]);
    server.go(&site.url("/"));
    assert_eq!(server.js("[innerWidth, innerHeight]"), json!([900, 600]));
    server.call("session", json!({ "action": "resize", "width": 400, "height": 700 })).has("+ \"Narrow\"");
    server.refused("session", json!({ "action": "resize", "width": 400 })).has("both width and height");
    // No window can be this small.
    let resized = server.call("session", json!({ "action": "resize", "width": 100, "height": 100 }));
    resized.has(&format!("is now {} by {} px", server.js("innerWidth"), server.js("innerHeight")));
}

#[test]
fn a_tab_that_a_page_opens_between_calls_leaves_the_focus_with_the_current_one() {
    let (site, server) = (Site::start(), Server::start());
    site.answer("/poll", Answer::text("").held()).page("/other", "<script>log('opened')</script>").page(
        "/",
        "<input onfocus=log('focus')><script>fetch('/poll').then(() => window.open('/other') || log('opened'))</script>",
    );
    server.go(&site.url("/"));
    site.release();
    eventually("the page has tried to open a tab", || site.log() == ["opened"]);
    server.call("tabs", json!({}));
    server.fill(&[("input", "x")]);
    assert_eq!(site.log(), ["opened", "focus"]);
}
