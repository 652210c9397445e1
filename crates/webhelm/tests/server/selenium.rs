//! The selenium toolset, over MCP and over selenium-mcp's own protocol.

use std::{fs, io::Write, process::Stdio};

use crate::harness::*;

const PAGE: &str = "<h1>Example <b>Domain</b></h1><input id=search-box name=q value=old onchange=log(value)>
    <button id=submit-button class='wide go' onclick=\"log('clicked')\" ondblclick=\"log('double')\">Go</button>
    <button class=go oncontextmenu=\"log('right'); return false\" onmouseover=\"this.title = 'seen'\">Other</button>
    <p id=from onmousedown='window.held = true'>From</p><p id=to onmouseup=\"held && log('dropped')\">To</p>
    <input type=file onchange=\"log(files[0].name)\"><form action=/sent><input name=word></form>
    <a id=ask href=# onclick=\"log(confirm('Sure?')); return false\">Ask</a><span></span>";

#[test]
fn the_manuals_commands_run_as_printed_and_bad_lines_get_errors() {
    let (site, home) = (Site::start(), tempfile::tempdir().unwrap());
    site.page("/", PAGE);
    let commands = [
        ("start_browser", json!({ "browser": "chrome", "options": { "headless": false } })),
        ("navigate", json!({ "url": site.url("/") })),
        ("find_element", json!({ "by": "css", "value": "h1" })),
        ("get_element_text", json!({ "by": "css", "value": "h1" })),
        ("click_element", json!({ "by": "id", "value": "submit-button" })),
        ("send_keys", json!({ "by": "id", "value": "search-box", "text": "search query" })),
        ("take_screenshot", json!({ "outputPath": "screenshot.png" })),
        ("close_session", json!({})),
    ];
    let mut printed: Vec<_> = (1..)
        .zip(commands)
        .map(|(number, (name, params))| {
            format!(
                "{:#}\r\n\r\n",
                json!({ "type": "tool_call", "tool_call_id": format!("call-{number}"), "name": name, "params": params })
            )
            .into_bytes()
        })
        .collect();
    let status = b"{\"type\": \"resource_request\", \"request_id\": 7, \"uri\": \"browser-status://current\"}\n";
    let bad: [&[u8]; 6] = [
        b"hello\n",
        b"\xff\n",
        b"[1]\n",
        b"{\n  \"type\": tool_call,\n  \"params\": {\n  }\n}\n",
        b"{\"type\": \"tool_call\", \"params\":\n",
        status,
    ];
    printed.insert(7, bad.concat());
    printed.push([status, &b"{\"type\": \"tool_call\", \"tool_call_id\": 1, \"name\": \"hoover\"}"[..]].concat());

    let (mut command, _) = Engine::Cdp.command(home.path());
    let mut server = command
        .args(["--toolset", "selenium", "--protocol", "lines"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    server.stdin.take().unwrap().write_all(&printed.concat()).unwrap();
    let output = String::from_utf8(server.wait_with_output().unwrap().stdout).unwrap();
    let lines: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let of_type = |kind: &str| lines.iter().filter(|line| line["type"] == kind).collect::<Vec<_>>();

    assert_eq!(
        (lines[0]["tools"].as_array().unwrap().len(), &lines[0]["tools"][0]["parameters"]["required"]),
        (14, &json!(["browser"]))
    );
    assert_eq!(lines[0]["name"], "MCP Selenium");
    let responses = of_type("tool_response");
    for (number, response) in (1..=8).zip(&responses) {
        assert_eq!(
            (&response["tool_call_id"], &response["isError"]),
            (&json!(format!("call-{number}")), &json!(false)),
            "{output}"
        );
    }
    assert_eq!(responses[3]["content"], json!([{ "type": "text", "text": "Example Domain" }]));
    assert!(responses[8]["content"][0]["text"].as_str().unwrap().contains(", hover, "));
    assert_eq!((of_type("error").len(), site.log()), (5, vec!["clicked".into(), "search query".into()]), "{output}");
    assert_eq!(size(&fs::read(home.path().join("root/screenshot.png")).unwrap()), (1280, 720));
    let states: Vec<_> =
        of_type("resource_response").iter().map(|line| &line["contents"][0]["text"].as_str().unwrap()[..9]).collect();
    assert_eq!(states, ["Active br", "No active"]);
}

#[test]
fn every_command_and_strategy_works_in_chrome_and_in_firefox() {
    for (browser, engine) in [("chrome", Engine::Cdp), ("firefox", Engine::Bidi)] {
        let site = Site::start();
        site.page("/", PAGE).page("/sent", "Sent");
        let server = Server::on(engine, |command| command.args(["--toolset", "selenium"]));
        let on = |tool: &str, by: &str, value: &str, mut more: Value| {
            (more["by"], more["value"]) = (by.into(), value.into());
            server.attempt(&format!("/{tool}"), more)
        };
        let does = |tool, by, value, more| on(tool, by, value, more).succeeded();
        server.refused("/navigate", json!({ "url": site.url("/") })).has("Call start_browser first");
        server.call("/start_browser", json!({ "browser": browser, "options": { "headless": true } }));
        let status = server.request("resources/read", json!({ "uri": "browser-status://current" }));
        assert!(status["result"]["contents"][0]["text"].as_str().unwrap().contains(browser), "{status}");
        server.call("/navigate", json!({ "url": site.url("/") }));

        for (by, value) in
            [("id", "submit-button"), ("css", "button.go"), ("xpath", "//button"), ("tag", "button"), ("class", "go")]
        {
            assert_eq!(does("get_element_text", by, value, json!({})).text, "Go");
        }
        assert_eq!(does("get_element_text", "tag", "span", json!({})).text, "");
        assert!(on("find_element", "name", "absent", json!({ "timeout": 50 })).lacks("browser_").failed);
        assert!(on("click_element", "id", "absent", json!({ "timeout": 50 })).lacks("browser_").failed);
        does("send_keys", "name", "q", json!({ "text": "new" }));
        does("double_click", "class", "wide", json!({}));
        does("hover", "xpath", "//button[2]", json!({}));
        does("find_element", "css", "[title=seen]", json!({}));
        does("right_click", "xpath", "//button[2]", json!({}));
        does("drag_and_drop", "id", "from", json!({ "targetBy": "css", "targetValue": "#to" }));
        let outside = server.home.path().join("anywhere.txt");
        fs::write(&outside, "text").unwrap();
        does("upload_file", "css", "[type=file]", json!({ "filePath": outside }));
        does("click_element", "id", "ask", json!({})).has("Answer it with press_key");
        server.call("/press_key", json!({ "key": "ENTER" }));
        assert_eq!(site.log(), ["new", "clicked", "clicked", "double", "right", "dropped", "anywhere.txt", "true"]);

        does("click_element", "name", "word", json!({}));
        server.call("/press_key", json!({ "key": "BACK_SPACE" }));
        does("send_keys", "name", "word", json!({ "text": "pump\n" })).has("/sent?word=pump");
        assert_eq!(server.call("/take_screenshot", json!({})).pngs.len(), 1);
        server.call("/close_session", json!({}));
    }
}

#[test]
fn arguments_reach_the_browser_unless_they_run_a_program() {
    let site = Site::start();
    site.page("/", "<script>log(navigator.userAgent + ' ' + innerWidth)</script>");
    let server = Server::on(Engine::Cdp, |command| command.args(["--toolset", "selenium"]));
    assert_eq!(
        server.request("resources/list", json!({}))["result"]["resources"][0]["uri"],
        "browser-status://current"
    );
    let start = |arguments: &[&str]| {
        server.attempt("/start_browser", json!({ "browser": "chrome", "options": { "arguments": arguments } }))
    };
    assert!(start(&["--renderer-cmd-prefix=touch ran"]).has("could run another program").failed);
    start(&[]).succeeded();
    start(&["--user-agent=Ours", "window-size=900,600"]).has("earlier browser session was closed");
    server.call("/navigate", json!({ "url": site.url("/") }));
    assert!(site.log() == ["Ours 900"] && !server.root().join("ran").exists());
}

#[test]
fn every_reply_begins_as_selenium_mcps_does() {
    let site = Site::start();
    site.page("/", &format!("{PAGE}<input id=secret type=password>"));
    let server = Server::on(Engine::Cdp, |command| command.args(["--toolset", "selenium"]));
    fs::write(server.root().join("a.txt"), "a").unwrap();
    let status = || {
        server.request("resources/read", json!({ "uri": "browser-status://current" }))["result"]["contents"][0]["text"]
            .take()
    };
    let first_line = |command: &str, arguments| {
        let reply = server.attempt(&format!("/{command}"), arguments);
        assert_eq!(reply.failed, reply.text.starts_with("Error "));
        reply.text.lines().next().unwrap().to_owned()
    };
    assert_eq!(status(), "No active browser session");
    assert!(first_line("navigate", json!({ "url": site.url("/") })).starts_with("Error navigating: No active browser"));
    assert!(first_line("start_browser", json!({ "browser": "lynx" })).starts_with("Error starting browser: "));
    let started = first_line("start_browser", json!({ "browser": "chrome" }));
    let id = started.strip_prefix("Browser started with session_id: ").unwrap();
    assert_eq!(status(), format!("Active browser session: {id}"));

    let on = |css: &str, mut more: Value| {
        (more["by"], more["value"]) = ("css".into(), css.into());
        more
    };
    let none = || json!({});
    let table = [
        ("navigate", json!({ "url": site.url("/") }), &*format!("Navigated to {}", site.url("/")), "navigating"),
        ("find_element", on("h1", none()), "Element found", "finding element"),
        ("click_element", on("h1", none()), "Element clicked", "clicking element"),
        (
            "send_keys",
            on("#search-box", json!({ "text": "a b" })),
            "Text \"a b\" entered into element",
            "entering text",
        ),
        (
            "send_keys",
            on("#secret", json!({ "text": "sesame" })),
            "Text \"(masked)\" entered into element",
            "entering text",
        ),
        ("get_element_text", on("h1", none()), "Example Domain", "getting element text"),
        ("hover", on("h1", none()), "Hovered over element", "hovering over element"),
        (
            "drag_and_drop",
            on("#from", json!({ "targetBy": "id", "targetValue": "to" })),
            "Drag and drop completed",
            "performing drag and drop",
        ),
        ("double_click", on("h1", none()), "Double click performed", "performing double click"),
        ("right_click", on("button + button", none()), "Right click performed", "performing right click"),
        ("press_key", json!({ "key": "Tab" }), "Key 'Tab' pressed", "pressing key"),
        ("upload_file", on("[type=file]", json!({ "filePath": "a.txt" })), "File upload initiated", "uploading file"),
        ("take_screenshot", json!({ "outputPath": "a.png" }), "Screenshot saved to a.png", "taking screenshot"),
        ("take_screenshot", none(), "Screenshot captured as base64:", "taking screenshot"),
        ("close_session", none(), &format!("Browser session {id} closed"), "closing session"),
        ("close_session", none(), "No active session to close", "closing session"),
    ];
    for (command, arguments, opening, doing) in table {
        let mut faulty = arguments.clone();
        match faulty.get("value") {
            Some(_) => (faulty["value"], faulty["timeout"]) = ("#absent".into(), 1.into()),
            None => faulty["unknown"] = true.into(),
        }
        assert!(first_line(command, faulty).starts_with(&format!("Error {doing}: ")));
        assert_eq!(first_line(command, arguments), opening);
    }
}
