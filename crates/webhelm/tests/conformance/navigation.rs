//! Loading pages.

use crate::harness::*;

fn unused_address() -> String {
    format!("http://127.0.0.1:{}/", free_port())
}

#[test]
fn a_script_that_has_not_changed_since_the_last_visit_has_come() {
    let (site, server) = (Site::start(), Server::pooled());
    let script = |body| Answer::text(body).header("etag", "\"1\"");
    site.page("/", "<body><script src=/app.js></script>").answer("/app.js", script("document.write('Ready')"));
    for visit in 0..5 {
        server.go(&site.url(&format!("/?{visit}"))).has("Ready").lacks("Still busy");
        site.answer("/app.js", script("").status(304));
    }
}

#[test]
fn history_goes_back_forward_and_reloads() {
    let (site, server) = (Site::start(), Server::start());
    site.page("/one", "One").page("/two", "Two").answer("/moved", Answer::redirect("/two"));
    server.refused("navigate", json!({ "history": "back" })).has("no page to go back to");
    server.go(site.url("/one").trim_start_matches("http://"));
    server.go(&site.url("/moved")).has(&site.url("/two"));
    server.call("navigate", json!({ "history": "back" })).shows(&["\"One\""]);
    server.call("navigate", json!({ "history": "forward" })).shows(&["\"Two\""]);
    site.page("/two", "Two, anew");
    server.call("navigate", json!({ "history": "reload" })).shows(&["\"Two, anew\""]);
    server.refused("navigate", json!({})).has("either url, or history");
}

#[test]
fn a_refused_connection_is_an_error_and_the_next_navigation_works() {
    let (site, server, _) = open("Page");
    server
        .refused("navigate", json!({ "url": unused_address() }))
        .has("connection refused")
        .has("its server is running");
    server.go(&site.url("/")).has("Page");
}

#[test]
fn the_page_survives_a_refused_connection() {
    let address = unused_address();
    let (_site, server, page) = open(&format!("<input aria-label=Draft><a href={address}>Dead</a>"));
    server.fill(&[(&page.find("Draft"), "unsaved")]);
    server.refused("navigate", json!({ "url": address }));
    assert!(server.click("link=Dead").has(&format!("{address} failed: ")).text.to_lowercase().contains("refused"));
    server.snapshot().has(&format!("[{}] = \"unsaved\"", page.find("Draft")));
}

#[test]
fn an_http_error_is_named_beside_its_page() {
    let (site, server) = (Site::start(), Server::pooled());
    server.go(&site.url("/missing")).has("! HTTP 404 from GET").has("No such page");
    site.answer("/locked", Answer::page("Who are you?").status(401).header("www-authenticate", "Basic realm=x"));
    server.attempt("navigate", json!({ "url": site.url("/locked"), "timeout_ms": 8000 })).has("401");
}

#[test]
fn routes_within_one_document_are_followed() {
    let (site, server, _) = open_anew(
        "<p id=view>Home</p><script>onhashchange = () => setTimeout(() => view.textContent = location.hash || 'Home', 200)</script>",
    );
    server.go(&site.url("/#orders")).has("+ \"#orders\"");
    server.call("navigate", json!({ "history": "back" })).has("+ \"Home\"");
}

#[test]
fn redirects_by_script_and_by_meta_are_followed_to_the_end() {
    let (site, server) = (Site::start(), Server::pooled());
    site.page("/a", "<script>location = '/b'</script>")
        .page("/b", "<meta http-equiv=refresh content='0;url=/c'>")
        .page("/c", &format!("<body onload=\"setTimeout(() => location = '{}', 100)\">", site.other_origin("/end")))
        .page("/end", "The end");
    server.go(&site.url("/a")).shows(&["\"The end\""]);
}

#[test]
fn a_server_that_does_not_answer_is_named_and_can_be_waited_for_or_left() {
    let (site, server, _) = open("<a href=/slow>Slow</a>");
    site.answer("/slow", Answer::page("At last").held());
    server.refused("navigate", json!({ "url": site.url("/slow"), "timeout_ms": 1500 })).has("/slow to answer");
    server.go(&site.url("/")).has("Slow");
    server
        .call("click", json!({ "target": "a", "timeout_ms": 2000 }))
        .has("Clicked")
        .has("Still waiting for")
        .has("/slow");
    site.release();
    server.call("wait", json!({})).has("At last");
}

#[test]
fn a_page_arrives_in_its_own_encoding_and_mode_and_with_nothing_added() {
    let (site, server) = (Site::start(), Server::pooled());
    let pages = [("<!doctype html>", "CSS1Compat"), ("", "BackCompat")];
    for (doctype, mode) in pages {
        let html = "<html lang=\"de\"><head id=\"h\"><meta charset=\"utf-8\"></head><body>Größe</body></html>";
        site.answer("/", Answer::text(&format!("{doctype}{html}")).header("content-type", "text/html"));
        server.go(&site.url("/")).has("Größe");
        assert_eq!(server.js("[document.compatMode, document.documentElement.outerHTML]"), json!([mode, html]));
    }
}

#[test]
fn an_answer_without_content_leaves_the_page() {
    let (site, server, _) = open("<a href=/empty>Ping</a>");
    site.answer("/empty", Answer::text("").status(204));
    server.click("a").has("Sent GET /empty").has("Nothing else changed.");
}
