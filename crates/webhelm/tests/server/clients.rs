//! What clients go by: a tool's annotations, and a result's structured content alone.

use crate::harness::*;

#[test]
fn no_tool_that_takes_a_file_is_annotated_read_only() {
    for (toolset, saving) in [("browser", 8), ("ie", 4), ("simscale", 3), ("selenium", 4), ("firefox", 3)] {
        let server = Server::on(Engine::Cdp, |command| {
            command.args(["--toolset", toolset, "--caps", "storage,pdf,emulate,mock"])
        });
        let listed = server.request("tools/list", json!({}))["result"]["tools"].take();
        let names_file = |name: &String| ["save", "path", "file"].iter().any(|part| name.to_lowercase().contains(part));
        let takes_file = |tool: &&Value| tool["inputSchema"]["properties"].as_object().unwrap().keys().any(names_file);
        let tools: Vec<_> = listed.as_array().unwrap().iter().filter(takes_file).collect();
        assert_eq!(tools.len(), saving, "{toolset}");
        tools.iter().for_each(|tool| assert_eq!(tool["annotations"]["readOnlyHint"], false, "{}", tool["name"]));
    }
}

#[test]
fn the_structured_content_has_every_warning_of_the_text() {
    let rows: String = (1..=8).map(|row| format!("<tr><td>{row}<td>Item")).collect();
    let (_site, server, _) = open_anew(&format!(
        "<table><tr><td colspan=2>Spare parts<tr><th>Id<th>Item{rows}</table><p>{}",
        "Words. ".repeat(4000)
    ));
    for (tool, arguments, warnings) in [
        (
            "table",
            json!({ "save_as": "rows.csv", "max_rows": 7 }),
            &["It is incomplete", "Left out, as titles", "more rows in the file"][..],
        ),
        ("read", json!({}), &["read on with offset="]),
        (
            "evaluate",
            json!({ "script": "fetch('/missing').then(() => 'x'.repeat(20000))" }),
            &["Return less", "HTTP 404"],
        ),
        ("logs", json!({ "filter": "no such line" }), &["has that text"]),
        ("session", json!({ "session": "other" }), &["No browser is running"]),
    ] {
        let reply = server.call(tool, arguments);
        let said = json!([reply.structured["notes"], reply.structured["notices"]]).to_string();
        assert!(warnings.iter().all(|warning| reply.text.contains(warning) && said.contains(warning)), "{said}");
        reply.fits(16_000);
    }
    assert_eq!(server.call("tabs", json!({})).structured["notes"], Value::Null);
}
