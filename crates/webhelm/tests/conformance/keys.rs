//! The keyboard.

use crate::harness::*;

#[test]
fn typing_sends_each_key_after_what_is_there() {
    let (site, server, _) = open(
        "<input id=i value=x onkeydown='log(`${event.key} ${event.keyCode} ${event.isTrusted}`)'><input id=m type=email value=a>",
    );
    server
        .call("type", json!({ "target": "#i", "text": "A1é", "expect_value": "xA1é" }))
        .has("Typed 3 keys")
        .has("= \"xA1é\"");
    assert_eq!(site.log(), ["A 65 true", "1 49 true", "é 0 true"]);
    server.call("type", json!({ "text": "😀" })).has("= \"xA1é😀\"");
    server.call("type", json!({ "target": "#m", "text": "@b" })).has("= \"a@b\"");
}

#[test]
fn typing_follows_the_focus_through_code_boxes() {
    let (_site, server, _) = open(&"<input maxlength=1 oninput='nextSibling?.focus()'>".repeat(3));
    server.call("type", json!({ "target": "input:first-of-type", "text": "427" }));
    assert_eq!(server.js("[...document.querySelectorAll('input')].map(box => box.value)"), json!(["4", "2", "7"]));
}

#[test]
fn keys_and_chords_do_what_they_do_for_a_person() {
    let (site, server, _) =
        open("<form action=/found><input name=q value=old aria-label=Query><button>Go</button></form>");
    site.page("/found", "Results");
    server.call("press", json!({ "key": "Control+a", "target": "name=q" }));
    server.call("press", json!({ "key": "Shift+n" })).has("= \"N\"");
    server.call("press", json!({ "key": "tab" })).has("The focus is now on button \"Go\" [e].");
    server.call("press", json!({ "key": "Enter", "target": "name=q" })).has("/found?q=N").has("Results");
}

#[test]
fn what_cannot_take_keys_is_refused() {
    let (_site, server, _) = open("<input id=r readonly><p id=p>Text</p>");
    server.refused("type", json!({ "target": "#r", "text": "x" })).has("read-only");
    server.refused("type", json!({ "target": "#p", "text": "x" })).has("does not take the focus");
    server.refused("press", json!({ "key": "hello" })).has("browser_type");
    server.call("type", json!({ "text": "x" })).has("no field has the focus");
}

#[test]
fn capitals_are_typed_after_a_click_with_shift() {
    let (_site, server, _) = open_anew("<input id=i>");
    server.call("click", json!({ "target": "#i", "modifiers": ["Shift"] }));
    server.call("type", json!({ "target": "#i", "text": "Ab", "expect_value": "Ab" }));
}
