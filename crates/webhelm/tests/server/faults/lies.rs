//! Fuzzes the reading of the in-page script's answers, from a page that has got hold of that script.

use super::rounds;
use crate::harness::*;

#[test]
#[ignore = "scripts/test --engines runs it"]
fn damaged_answers_end_in_a_reply_that_forges_nothing() {
    let (site, server, mut dice) =
        (Site::start(), Server::on(Engine::Rdp, |command| command), Dice::seeded("FAULT_SEED"));
    let form = "<input id=a aria-label=A><select id=b><option>One<option>Two</select><input id=c type=checkbox><a href=#>Link</a>";
    site.page(
        "/",
        &format!("<script>{}</script>{form}<iframe srcdoc=Inner></iframe>{}", include_str!("lies.js"), long_table(2)),
    );
    let fields = json!([{ "target": "#a", "value": "x" }, { "target": "#b", "value": "Two" }, { "target": "#c", "value": "true" }]);
    let calls = [
        ("snapshot", json!({})),
        ("snapshot", json!({ "find": "Item" })),
        ("read", json!({ "format": "markdown" })),
        ("click", json!({ "target": "text=Link" })),
        ("fill", json!({ "fields": fields })),
        ("table", json!({})),
        ("scroll", json!({ "dy": 10 })),
    ];
    for _ in 0..rounds() {
        server.go(&site.url("/")).has("Link");
        for _ in 0..70 {
            server.js(&format!("lie({})", 1 + dice.below(1 << 30)));
            let (tool, mut arguments) = calls[dice.below(calls.len())].clone();
            arguments["timeout_ms"] = 300.into();
            let reply = server.attempt(tool, arguments);
            reply.fits(16_000).lacks("internal error");
            // A page's text is given as it is.
            assert!(tool == "read" || !reply.text.contains("\n! Forged"), "{}", reply.text);
        }
        assert!(server.js("lies").as_u64() > Some(10));
    }
}
