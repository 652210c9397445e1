//! Who is asked to take the page, and what the agent can do before and after.

#![cfg(target_os = "linux")]

use crate::harness::*;

const PAGE: &str = "<label>PIN <input id=pin></label><label>Word <input oninput='echo.textContent = value; log(value)'></label><p id=echo>";

#[test]
fn what_the_person_has_typed_cannot_be_read_back() {
    let (_site, server, _) = open_anew(PAGE);
    server.js("1");
    server.refused("handover", json!({ "reason": "Type" })).has("run a script");
    server.call("navigate", json!({ "history": "reload" }));
    let console = ConsoleApi::of(&server);
    console.click("PIN");
    console.type_in("471");
    console.click("Word");
    console.type_in("sesame");
    server.refused("snapshot", json!({})).has("browser_handover waits");
    console.post("hand-back", json!({}));
    server.snapshot().has("The user has worked in this page").lacks("471").lacks("sesame");
    server.refused("read", json!({ "target": "#pin", "format": "value" }));
    server.call("read", json!({ "format": "html" })).lacks("sesame");
    server.refused("evaluate", json!({ "script": "btoa(pin.value)" })).has("reload");
    server.call("screenshot", json!({})).has("Left blank");
}

#[test]
fn a_client_that_can_ask_does_and_a_refusal_gives_the_page_back() {
    let (site, server) =
        (Site::start(), Server::ungreeted(Engine::Cdp, |command| command).greeted(json!({ "elicitation": {} })));
    server.refused("handover", json!({ "reason": "Sign in" })).has("no page");
    server.go(&site.page("/", PAGE).url("/"));
    for (result, said) in [
        (json!({ "action": "decline" }), "declined"),
        (json!({ "action": "accept", "content": { "approve": true } }), "handed the page back"),
    ] {
        let call = server.begin("handover", json!({ "reason": "Sign in" }));
        let question = server.receive(|message| message["method"] == "elicitation/create");
        assert!(
            question["params"]["message"].as_str().unwrap().contains("\"Sign in\". Run `webhelm console`"),
            "{question}"
        );
        server.write_line(json!({ "jsonrpc": "2.0", "id": question["id"], "result": result }).to_string().as_bytes());
        server.end(call).has(said);
        server.snapshot();
    }
    server.refused("handover", json!({ "reason": "Sign in", "timeout_ms": 100 })).has("has not touched");
    server.refused("snapshot", json!({}));
    ConsoleApi::of(&server).post("hand-back", json!({}));
    server.call("handover", json!({ "reason": "Sign in" })).has("handed the page back");
}

#[test]
fn in_a_window_the_person_types_and_hands_back_there() {
    for engine in [Engine::Cdp, Engine::Bidi] {
        let (site, screen) = (Site::start(), Screen::start());
        // It is sent by its last key, and tells where the bar's button is on the screen.
        site.page(
            "/",
            "<form action=/in method=post><input name=v autofocus oninput='value.length > 5 && form.submit()'></form>",
        );
        site.page("/in", "<h1>Got sesame</h1><script>const look = setInterval(() => { const at = document.querySelector('button')?.getBoundingClientRect();
            if (!at) return; clearInterval(look);
            log([at.x + 9 + (window.mozInnerScreenX ?? screenX + (outerWidth - innerWidth) / 2), at.y + 9 + (window.mozInnerScreenY ?? screenY + outerHeight - innerHeight)].map(Math.round).join(' ')) }, 50)</script>");
        let server = Server::headed(engine, &screen);
        server.go(&site.url("/"));
        server.click("input");
        let waiting = server.begin("handover", json!({ "reason": "Type the word" }));
        server.await_progress();
        screen.xdotool("mousemove 400 400 type sesame");
        eventually("the bar is on the next page", || !site.log().is_empty());
        screen.xdotool(&format!("mousemove {} click 1", site.log()[0]));
        server.end(waiting).succeeded().has("Got (masked)").lacks("Hand back");
        assert_eq!(site.bodies("/in"), ["v=sesame"]);
    }
}
