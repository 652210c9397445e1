//! Stuck pages, crashes and kills.

#![cfg(target_os = "linux")]

use crate::harness::*;

#[test]
fn an_endless_loop_is_a_timely_error_and_the_next_navigation_works() {
    let (site, server) = (Site::start(), Server::start());
    site.page("/next", "Alive");
    for handler in ["for (;;);", "setInterval(() => { for (;;); }); for (;;);"] {
        server.go(&site.page("/", &format!("<button onclick='{handler}'>Spin</button>")).url("/"));
        let refusal = server.refused("click", json!({ "target": "button", "timeout_ms": 1500 }));
        refusal.has("Clicked button").has("not responding").has("browser_navigate");
        server.refused("snapshot", json!({ "timeout_ms": 600_000 })).has("not responding");
        server.go(&site.url("/next")).has("stuck in a script").has("Alive");
    }
}

#[test]
fn a_browser_killed_during_a_call_ends_that_call() {
    let (_site, server, _) = open_anew("Page");
    let pid = server.browser_pid();
    let wait = server.begin("wait", json!({ "text": "never", "timeout_ms": 600_000 }));
    server.await_progress();
    signal("KILL", pid);
    assert!(server.end(wait).has("The browser has exited").failed);
}

#[test]
fn a_crashed_page_is_named_and_can_be_loaded_again() {
    let (_site, server, _) = open_anew("Page");
    descendants(server.browser_pid()).into_iter().filter(is_renderer).for_each(|pid| signal("KILL", pid));
    eventually("the server sees the crash", || server.call("tabs", json!({})).text.contains("(crashed)"));
    server.refused("snapshot", json!({})).has("crashed").has("browser_navigate");
    server.call("navigate", json!({ "history": "reload" })).has("\"Page\"");
}
