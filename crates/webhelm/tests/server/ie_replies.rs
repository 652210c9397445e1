//! What a script that was written for ie-mcp finds in each reply: its first words, or its keys with their types.

use crate::harness::*;

const FORM: &str = "<title>Form</title><form action=/sent><input id=q name=q></form><textarea id=notes></textarea>
    <select id=s><option value=a>Lima<option value=b>Oslo</select><input type=file id=f>
    <button id=ask onclick=\"log(prompt('Name?'))\">Ask</button><p id=text>Ready</p><div style='height: 3000px'></div>";

/// Whether a value has each key of `wanted`. A type's name stands for any value of that type.
fn has_shape(value: &Value, wanted: &Value) -> bool {
    match wanted {
        Value::Object(keys) => {
            keys.iter().all(|(key, wanted)| value.get(key).is_some_and(|value| has_shape(value, wanted)))
        }
        Value::Array(items) if !items.is_empty() => items
            .iter()
            .enumerate()
            .all(|(index, wanted)| value.get(index).is_some_and(|value| has_shape(value, wanted))),
        _ if wanted == "<number>" => value.is_number(),
        _ if wanted == "<string>" => value.is_string(),
        _ if wanted == "<list>" => value.is_array(),
        _ => value == wanted,
    }
}

#[test]
fn every_reply_has_the_opening_or_the_keys_of_ie_mcp() {
    let site = Site::start();
    site.page(
        "/",
        "<title>Desk</title><frameset cols='20%,*'><frame name=menu src=/menu><frame name=main src=/inner></frameset>",
    )
    .page("/inner", "<frameset rows='*'><frame name=work src=/form></frameset>")
    .page("/menu", "<title>Menu</title>Claims")
    .page("/form", FORM)
    .page("/sent", "<table><tr><th>No<th>Item<tr><td>007<td>Pump</table>");
    let server = Server::on(Engine::Cdp, |command| command.args(["--toolset", "ie", "--browser", "chromium"]));
    std::fs::write(server.root().join("a.txt"), "a").unwrap();
    let (url, form) = (site.url("/"), site.url("/form"));
    let on = |id: &str, mut more: Value| {
        (more["by"], more["value"]) = ("id".into(), id.into());
        more
    };
    let (number, string, list) = ("<number>", "<string>", "<list>");
    let browser = json!({ "driver_pid": null, "edge_pid": number, "profile": string });
    let ready = json!({
        "loaded": true, "stage": "ready", "readyState_all_complete": true, "frames": 4, "cross_origin_frames": 0,
        "text_len": number, "elements": number, "stable_rounds": 2, "sample": string, "after_seconds": number,
    });
    #[rustfmt::skip]
    let table = [
        // Any tool that needs a browser starts one.
        ("ie_js", json!({ "script": "return 1 + 1" }), json!("2")),
        ("ie_open", json!({ "url": url, "wait": 0 }), json!(format!("opened {url}\ntitle: Desk\nurl: {url}\n"))),
        ("ie_status", json!({}), json!({
            "active": true, "alive": true, "title": "Desk", "url": url, "window_handles": 1, "interaction_mode": "native",
            "session_id": string, "session_directory": string, "driver_pid": null, "edge_pid": number, "profile": string,
        })),
        ("ie_browsers", json!({}), json!({
            "current": browser, "iedriver_processes": list, "other_agent_or_untracked_edge_pids": list,
            "ie_browsers": [{ "kind": "edge-ie", "pid": number, "profile": string, "url": url, "mine": true }],
        })),
        ("ie_kill_orphans", json!({}),
            json!({ "killed": [], "skipped_live_sessions": [string], "untracked_process_pids": list, "kept_current": number })),
        ("ie_frames", json!({}), json!([{ "index": 0, "url": site.url("/menu"), "title": "Menu", "text_preview": "Claims" }])),
        ("ie_wait_ready", json!({ "interval": 0.05 }), ready),
        ("ie_wait_ready", json!({ "min_chars": 9999, "timeout": 0.1 }), json!({ "loaded": false, "stage": "loading", "timed_out": true })),
        ("ie_text", json!({ "frame": 0 }), json!("Claims")),
        ("ie_get", on("text", json!({ "frame": [1, 0] })), json!("Ready")),
        ("ie_get", on("text", json!({ "frame": ["main", "work"], "timeout": 1 })), json!("Ready")),
        ("ie_wait_text", json!({ "contains": "ready" }),
            json!({ "ok": true, "found": true, "frame": 1, "after_seconds": number, "preview": "Ready" })),
        ("ie_wait_text", json!({ "contains": "claims", "frame": "menu" }), json!({ "frame": 0 })),
        ("ie_wait_text", json!({ "contains": "Never", "frame": 0, "timeout": 0.1 }),
            json!({ "ok": false, "found": false, "after_seconds": number, "timed_out": true, "last_preview": "Claims" })),
        ("ie_wait_text", json!({ "contains": "Never", "gone": true }), json!({ "ok": true, "gone": true, "after_seconds": number })),
        ("ie_wait_element", on("q", json!({})), json!({ "ok": true, "present": true, "after_seconds": number })),
        ("ie_wait_element", on("none", json!({ "timeout": 0.1 })), json!({ "ok": false, "present": false, "timed_out": true })),
        ("ie_goto", json!({ "url": form }), json!(format!("title: Form\nurl: {form}\n"))),
        ("ie_back", json!({}), json!(format!("back -> {url}\n"))),
        ("ie_forward", json!({}), json!(format!("forward -> {form}\n"))),
        ("ie_grid", json!({}), json!({ "rows": 0, "note": string })),
        ("ie_select", on("s", json!({ "option_value": "b", "wait": 0, "timeout": 1 })), json!("selected value=b -> Oslo\n")),
        ("ie_upload", on("f", json!({ "path": "a.txt", "timeout": 1 })), json!("uploaded a.txt -> id=f\n")),
        ("ie_hover", on("text", json!({})), json!("hovered id=text\n")),
        ("ie_click", on("text", json!({ "action": "double" })), json!("double-clicked id=text\n")),
        ("ie_click", on("none", json!({ "timeout": 0 })), json!("ERROR in ie_click: Nothing matches")),
        ("ie_click", on("ask", json!({})), json!("click-clicked id=ask\n")),
        ("ie_dialog", json!({ "action": "text" }), json!({ "ok": true, "text": "Name?" })),
        ("ie_dialog", json!({ "action": "sendkeys", "text": "Oslo" }), json!({ "ok": true, "did": "sent+accepted" })),
        ("ie_press_key", on("ask", json!({ "key": "RETURN" })), json!("pressed RETURN on id=ask\n")),
        ("ie_dialog", json!({}), json!({ "ok": true, "did": "accepted", "text": "Name?" })),
        ("ie_press_key", json!({ "key": "space" }), json!("pressed space on active element\n")),
        ("ie_dialog", json!({ "action": "dismiss" }), json!({ "ok": true, "did": "dismissed", "text": "Name?" })),
        ("ie_dialog", json!({}), json!({ "ok": false, "note": string })),
        ("ie_scroll", json!({ "dy": 50 }), json!("scrolled by (0,50)\n")),
        ("ie_scroll", json!({ "to": "bottom" }), json!("scrolled page to bottom\n")),
        ("ie_scroll", on("q", json!({})), json!("scrolled into view: id=q\n")),
        ("ie_resize", json!({ "width": 900, "height": 500 }), json!("resized to 900x500\n")),
        ("ie_screenshot", json!({ "save_path": "a.png", "no_inline": true }), json!("screenshot saved (")),
        ("ie_fill", on("notes", json!({ "text": "one\ntwo" })), json!("filled id=notes\n")),
        ("ie_get", on("notes", json!({ "attr": "value" })), json!("one\ntwo")),
        ("ie_fill", on("q", json!({ "text": "pump\n" })), json!("filled id=q\n")),
        ("ie_grid", json!({}), json!({ "columns": 2, "headers": ["No", "Item"], "row_count": 1, "rows": [{ "No": "007" }] })),
        ("ie_sleep", json!({ "seconds": 0 }), json!("slept 0.0s")),
    ];
    for (tool, arguments, wanted) in table {
        let reply = server.attempt(tool, arguments);
        let fits =
            wanted.as_str().map_or_else(|| has_shape(&reply.json(), &wanted), |start| reply.text.starts_with(start));
        assert!(fits, "{tool} should give {wanted}");
    }
    assert_eq!(server.call("ie_get", json!({ "by": "tag", "value": "table", "attr": "absent" })).text, "");
    assert_eq!(server.call("ie_close", json!({})).text, "session closed");
    assert!(site.was_asked("/sent?q=pump"));
    assert_eq!(site.log(), ["Oslo", "", "null"]);
}

#[test]
fn a_page_that_fills_itself_in_by_an_old_timer_is_not_ready_at_once() {
    let site = Site::start();
    // An interval is how such pages poll, and nothing waits for one.
    site.page(
        "/",
        "<p id=out>Loading</p><script>var turns = 0; setInterval(function () { if (++turns == 20) out.innerHTML = 'Invoice' }, 100)</script>",
    );
    let server = Server::on(Engine::Cdp, |command| command.args(["--toolset", "ie", "--browser", "chromium"]));
    server.call("ie_open", json!({ "url": site.url("/") }));
    assert_eq!(server.call("ie_wait_ready", json!({})).json()["sample"], "Invoice");
}
