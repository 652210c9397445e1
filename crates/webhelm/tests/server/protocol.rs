//! MCP itself: the tool list, bad requests, progress and cancellation.

use crate::harness::*;

#[test]
fn the_default_tools_fit_in_14000_bytes() {
    let server = Server::start();
    let listed = server.request("tools/list", json!({}));
    let (bytes, tools) = (listed.to_string().len(), listed["result"]["tools"].as_array().unwrap());
    assert!(tools.len() == 22 && bytes <= 14_000, "{bytes} bytes");
    assert!(server.greeting["instructions"].as_str().unwrap().contains("untrusted"));
    assert_eq!(server.call("session", json!({})).structured["state"], "closed", "no browser has started");
}

#[test]
fn schemas_are_flat_and_fully_typed_and_tools_are_annotated() {
    fn check(schema: &Value) {
        for key in schema.as_object().unwrap().keys() {
            assert!(
                ["type", "properties", "required", "items", "enum", "description"].contains(&key.as_str()),
                "{key}"
            );
        }
        match schema["type"].as_str().unwrap() {
            "object" => schema["properties"].as_object().unwrap().values().for_each(check),
            "array" => check(&schema["items"]),
            other => assert!(["string", "integer", "number", "boolean"].contains(&other)),
        }
    }
    for tool in Server::start().request("tools/list", json!({}))["result"]["tools"].as_array().unwrap() {
        check(&tool["inputSchema"]);
        assert!(tool["annotations"]["readOnlyHint"] == true || tool["annotations"]["destructiveHint"].is_boolean());
    }
}

#[test]
fn bad_calls_name_the_next_step_and_the_page_survives() {
    let (_site, server, page) = open_anew("<input aria-label=Draft>");
    server.fill(&[(&page.find("Draft"), "kept")]);
    server.refused("clik", json!({})).has("no tool \"browser_clik\"").has("browser_click");
    server.refused("click", json!({ "targt": "e1" })).has("Did you mean target?");
    server.refused("click", json!({ "selector": "e1" })).has("Did you mean target?");
    server.refused("dialog", json!({ "action": "dismiss" })).has("Did you mean accept?");
    server.refused("click", json!({ "force": true })).has("It takes target").lacks("Did you mean");
    server.refused("click", json!({ "target": "e1", "button": "both" })).has("one of left, right, middle");
    server.refused("snapshot", json!({ "offset": -1 })).has("a whole number");
    server.refused("fill", json!({ "fields": [{ "target": "e1" }] })).has("needs value");
    server.refused("hover", json!({})).has("needs target");
    server.refused("session", json!({ "action": "open", "executable": "/bin/sh" })).has("no argument");
    server.snapshot().has("= \"kept\"");
}

#[test]
fn arguments_are_read_generously() {
    let (site, server, page) = open_anew("<form action=/sent><input name=n aria-label=N></form>");
    site.page("/sent", "Sent");
    let fields = json!([{ "target": format!("@{}", page.find("\"N\"")), "value": 5 }]).to_string();
    let arguments = json!({ "fields": fields, "submit": "true", "timeout_ms": "9000", "frame": "", "session": null });
    server.call("fill", arguments).has("/sent?n=5");
}

#[test]
fn a_malformed_line_gets_an_error_and_the_server_goes_on() {
    let (_site, server, _) = open_anew("Still here");
    let too_long = vec![b'x'; 17 << 20];
    let lines: [(&[u8], i64, Value); 5] = [
        (b"{not json", -32700, Value::Null),
        (b"\xff\xfe", -32700, Value::Null),
        (b"[1, 2]", -32600, Value::Null),
        (br#"{"id": "x", "method": 5}"#, -32600, json!("x")),
        (&too_long, -32600, Value::Null),
    ];
    for (line, code, id) in lines {
        server.write_line(line);
        let answer = server.receive(|message| message.get("error").is_some());
        assert_eq!((&answer["error"]["code"], &answer["id"]), (&json!(code), &id));
        assert!(answer["error"]["message"].as_str().unwrap().contains("Send"));
    }
    assert!(server.request("no/such", json!({})).get("error").is_some());
    assert!(server.request("tools/call", json!({ "name": "browser_click", "arguments": 5 })).get("error").is_some());
    server.snapshot().has("Still here");
}

#[test]
fn a_long_wait_reports_progress_lets_pings_by_and_can_be_cancelled() {
    let (_site, server, _) = open_anew("Page");
    let wait = server.begin("wait", json!({ "text": "never", "timeout_ms": 600_000 }));
    let (first, second) = (server.await_progress(), server.await_progress());
    assert_eq!(first["message"], "Waiting for the text \"never\"");
    assert!(first["progress"].as_f64() < second["progress"].as_f64());
    assert_eq!(server.request("ping", json!({}))["result"], json!({}));
    server.refused("snapshot", json!({ "timeout_ms": 100 })).has("an earlier call");
    server.notify("notifications/cancelled", json!({ "requestId": wait }));
    server.snapshot().has("Page");
}

#[test]
fn a_cancelled_click_is_never_sent() {
    let (site, server, _) = open_anew("<button id=b disabled onclick=log(1)>Pay</button>");
    let click = server.begin("click", json!({ "target": "#b", "timeout_ms": 600_000 }));
    server.await_progress();
    server.notify("notifications/cancelled", json!({ "requestId": click }));
    server.js("b.disabled = false");
    server.call("wait", json!({}));
    assert_eq!(site.log(), [""; 0]);
}

#[test]
fn calls_sent_together_run_in_order() {
    let (site, server, _) = open_anew("<button onclick=log(i.value)>Go</button><input id=i>");
    let calls: Vec<_> = (0..4)
        .flat_map(|number| {
            [
                ("fill", json!({ "fields": [{ "target": "#i", "value": number }] })),
                ("click", json!({ "target": "button" })),
            ]
        })
        .map(|(tool, arguments)| server.begin(tool, arguments))
        .collect();
    calls.into_iter().for_each(|id| drop(server.end(id).succeeded()));
    assert_eq!(site.log(), ["0", "1", "2", "3"]);
}

#[test]
fn the_revision_without_initialize_is_served() {
    let server = Server::ungreeted(Engine::Cdp, |command| command);
    let meta = stateless_meta(json!({}));
    let call = json!({ "name": "browser_navigate", "arguments": { "url": "data:text/html,Hello" }, "_meta": meta });
    Reply::new(server.request("tools/call", call)).succeeded().has("\"Hello\"");
}
