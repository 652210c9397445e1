//! The person takes the page through the console, and hands it back.

#![cfg(target_os = "linux")]

use crate::harness::*;

#[test]
fn the_person_signs_in_where_the_agent_may_not_and_it_learns_nothing_of_that() {
    let site = Site::start();
    let form = "<form method=post action=/in target=_top><label>User <input name=user></label><label>Password <input name=pw type=password></label>
        <label>Site <select name=site><option>Lima<option>Oslo</select></label><button>Sign in</button></form>";
    site.page(
        "/",
        &format!(
            "<label>PIN <input></label><iframe src={} style='margin: 90px' width=700></iframe>",
            site.other_origin("/form")
        ),
    );
    site.page("/form", form).page(
        "/in",
        "<h1>Welcome, kit.marlow</h1><script>console.log('hunter-22'.split('').reverse().join(''))</script>",
    );
    let server = Server::with(&["--policy", "guarded"]);
    server.go(&site.url("/"));
    server.refused("handover", json!({ "reason": "Sign in", "timeout_ms": 2000 })).has("webhelm console");
    for tool in ["snapshot", "screenshot", "logs"] {
        server.refused(tool, json!({})).has("the user has this session's page");
    }
    server.refused("session", json!({ "action": "close" }));
    server.refused("session", json!({ "action": "open", "session": "b", "from": "default" }));
    server.call("session", json!({})).has("with the user").lacks("127.0.0.1");

    let console = ConsoleApi::of(&server);
    let waiting = server.begin("handover", json!({ "reason": "Sign in" }));
    console.click("User");
    console.type_in("kit.marlow");
    console.click("Password");
    console.send(json!([{ "kind": "paste", "text": "hunter-22" }, { "kind": "choose", "target": console.mark("Site")["reference"], "index": 1 }]));
    console.click("Sign in");
    eventually("the site has the form", || site.bodies("/in") == ["user=kit.marlow&pw=hunter-22&site=Oslo"]);
    eventually("the next page is there", || {
        console.get("view?session=default")["view"]["url"] == site.other_origin("/in")
    });
    console.post("hand-back", json!({}));
    server.end(waiting).succeeded().has("handed the page back").has("Welcome, (masked)");
    server.call("logs", json!({})).lacks("retnuh");
    server.call("logs", json!({ "kind": "network" })).lacks("POST");
}
