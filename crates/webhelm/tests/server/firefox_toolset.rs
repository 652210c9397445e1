//! The firefox toolset, on a Firefox that was started as the manual of Firefox RDP MCP says.

use std::{fs, net::TcpStream, path::Path};

use crate::harness::*;

const PAGE: &str = "<title>Order</title><form action=/sent><label>Item <input name=item></label>
    <label>PIN <input type=password value=sesame-pin></label>
    <input type=file multiple oninput=\"log('input')\" onchange=\"Promise.all([...files].map(file => file.text())).then(log)\">
    <button type=button onclick=\"setTimeout(() => after.textContent = 'Checked', 1500)\">Check</button><button>Send</button></form>
    <p id=after>Some words to read</p><a href=/other target=_blank>Other</a>";

/// `server` is `ws:` or nothing, as it goes before the port.
fn firefox(server: &str, home: &Path, url: &str) -> (RunningFirefox, String) {
    let (port, profile) = (free_port(), home.join("person"));
    let running = RunningFirefox::spawn(
        RunningFirefox::command(&profile, &format!("{server}{port}"), false).args(["--headless", url]),
        &profile,
    );
    eventually("Firefox listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());
    (running, port.to_string())
}

fn attach(port: &str, variables: &[(&str, &str)]) -> Server {
    Server::on(Engine::Unset, |command| {
        command.args(["--toolset", "firefox"]).env("FIREFOX_RDP_PORT", port).envs(variables.iter().copied())
    })
}

#[test]
fn every_tool_works_over_the_websocket() {
    let (site, home) = (Site::start(), visible_folder());
    site.page("/", PAGE).page("/other", "<title>Other</title>").page("/sent", "Sent");
    let (_firefox, port) = firefox("ws:", home.path(), "about:blank");
    let server = attach(&port, &[("FIREFOX_RDP_HOST", "localhost")]);
    assert_eq!(server.request("tools/list", json!({}))["result"]["tools"].as_array().unwrap().len(), 12);
    let call = |tool: &str, arguments| server.call(&format!("/{tool}"), arguments).json();
    let status = call("status", json!({}));
    let limits = json!({
        "max_file_bytes": 26_214_400, "max_upload_bytes": 52_428_800, "upload_chunk_bytes": 262_144, "max_elements": 500,
        "max_text_chars": 50_000, "request_timeout_ms": 30_000,
    });
    assert_eq!((&status["connected"], &status["limits"]), (&json!(true), &limits));
    call("navigate", json!({ "url": site.url("/") }));
    let page = server.call("/snapshot", json!({}));
    let page = page.lacks("sesame").has("Some words to read").json();
    assert_eq!(json!([page["title"], page["elements"][0]["name"], page["truncated"]]), json!(["Order", "Item", false]));

    for (script, result, kind) in [
        ("1 + 1", json!(2), "number"),
        ("const title = document.title; return [title]", json!(["Order"]), "array"),
        ("new Promise(done => setTimeout(done, 5, { a: 1 }))", json!({ "a": 1 }), "object"),
        ("await 0; return null", Value::Null, "null"),
        ("undefined", Value::Null, "undefined"),
        ("2n ** 70n", json!("1180591620717411303424"), "bigint"),
        ("Symbol('tag')", json!("Symbol(tag)"), "symbol"),
        ("function named() { log('called') }", json!("[function named]"), "function"),
        ("0 / 0", json!("NaN"), "number"),
        ("-1 / 0", json!("-Infinity"), "number"),
        ("typeof Services + typeof ChromeUtils", json!("undefinedundefined"), "string"),
    ] {
        assert_eq!(
            call("run_javascript", json!({ "script": script })),
            json!({ "ok": true, "result": result, "result_type": kind })
        );
    }
    assert!(
        server.refused("/run_javascript", json!({ "script": "throw new Error('no')" })).json()["error"]
            .as_str()
            .unwrap()
            .contains("Error: no")
    );

    call("fill", json!({ "ref": page["elements"][0]["ref"], "value": "pum" }));
    call("type", json!({ "selector": "[name=item]", "text": "p" }));
    call("click", json!({ "selector": "button" }));
    call("wait_for", json!({ "text": "Checked" }));
    let files = ["a.txt", "b.txt"].map(|name| home.path().join(name));
    files.iter().zip(["first", "second"]).for_each(|(file, text)| fs::write(file, text).unwrap());
    call("upload_files", json!({ "selector": "[type=file]", "paths": files }));
    eventually("the page has read the files", || site.log() == ["input", "first,second"]);
    assert_eq!(call("status", json!({}))["selected_tab"]["url"], site.url("/"), "the form was not sent");

    call("click", json!({ "selector": "link=Other" }));
    let tabs = call("list_tabs", json!({}))["tabs"].take();
    assert_eq!(json!([tabs[0]["selected"], tabs[1]["title"]]), json!([false, "Other"]));
    call("select_tab", json!({ "tab_id": tabs[0]["tab_id"] }));
    call("press_key", json!({ "selector": "label=Item", "key": "Enter" }));
    assert!(site.was_asked("/sent?item=pump"));
}

#[test]
fn the_variables_set_the_limits_and_plain_tcp_is_the_fallback() {
    let (site, home) = (Site::start(), visible_folder());
    site.page("/", PAGE);
    let (_firefox, port) = firefox("", home.path(), "about:blank");
    let limits = [
        ("FIREFOX_MCP_MAX_FILE_BYTES", "10"),
        ("FIREFOX_MCP_MAX_UPLOAD_BYTES", "15"),
        ("FIREFOX_MCP_UPLOAD_CHUNK_BYTES", "5"),
        ("FIREFOX_MCP_MAX_ELEMENTS", "2"),
        ("FIREFOX_MCP_MAX_TEXT_CHARS", "8"),
        ("FIREFOX_MCP_REQUEST_TIMEOUT_MS", "4000"),
    ];
    let server = attach(&port, &limits);
    server.call("/navigate", json!({ "url": site.url("/"), "timeout_ms": 60_000 }));
    let page = server.call("/snapshot", json!({ "max_elements": 99, "timeout_ms": 60_000 })).json();
    assert_eq!(
        json!([page["text"], page["elements"].as_array().unwrap().len(), page["next_offset"], page["truncated"]]),
        json!(["Item PIN", 2, 2, true])
    );
    let [ten, eleven] = [10, 11].map(|length| {
        let file = home.path().join(format!("{length}.txt"));
        fs::write(&file, &"0123456789x"[..length]).unwrap();
        file
    });
    let upload = |paths: Value| {
        server.attempt("/upload_files", json!({ "selector": "[type=file]", "paths": paths, "timeout_ms": 60_000 }))
    };
    assert!(upload(json!([ten, eleven])).has("11.txt has 11 bytes").has("FIREFOX_MCP_MAX_FILE_BYTES").failed);
    assert!(upload(json!([ten, ten])).has("20 bytes").has("FIREFOX_MCP_MAX_UPLOAD_BYTES").failed);
    assert!(upload(json!([home.path()])).failed && site.log().is_empty());
    upload(json!([ten])).succeeded();
    eventually("the page has read the file", || site.log() == ["input", "0123456789"]);
    server.refused("/run_javascript", json!({ "script": "new Promise(() => {})" })).has("Timed out after 4");
}

#[test]
fn variables_are_checked_at_the_start_and_an_absent_firefox_is_named() {
    let home = tempfile::tempdir().unwrap();
    let start = |name: &str, value: &str| {
        let output =
            Engine::Unset.command(home.path()).0.args(["--toolset", "firefox"]).env(name, value).output().unwrap();
        (output.status.success(), String::from_utf8(output.stderr).unwrap())
    };
    for (name, value) in [
        ("FIREFOX_RDP_HOST", "debug.invalid"),
        ("FIREFOX_RDP_PORT", "70000"),
        ("FIREFOX_MCP_UPLOAD_CHUNK_BYTES", "0"),
        ("FIREFOX_MCP_LOG_LEVEL", "loud"),
    ] {
        let (started, said) = start(name, value);
        assert!(!started && said.contains(name), "{said}");
    }
    assert!(
        start("FIREFOX_MCP_LOG_LEVEL", "").1.contains("INFO") && start("FIREFOX_MCP_LOG_LEVEL", "WARNING").1.is_empty()
    );
    let absent = attach(&free_port().to_string(), &[]).refused("/status", json!({}));
    assert_eq!(absent.has("--start-debugger-server").json()["connected"], false);
}
