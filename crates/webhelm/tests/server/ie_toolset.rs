//! ie-mcp's tools, on Chromium and in IE mode.

use std::fs;

use crate::{harness::*, ie_mode::in_ie};

fn on_chromium() -> Server {
    Server::on(Engine::Cdp, |command| command.args(["--toolset", "ie", "--browser", "chromium"]))
}

#[test]
fn all_28_tools_are_listed_with_the_advice_on_interaction_modes() {
    let server = Server::on(Engine::Unset, |command| {
        command.args(["--toolset", "ie"]).env("IE_INTERACTION_MODE", " Background ").env("IE_PYDEPS", "/none")
    });
    let listed = server.request("tools/list", json!({}))["result"]["tools"].take();
    let mut names: Vec<_> =
        listed.as_array().unwrap().iter().map(|tool| &tool["name"].as_str().unwrap()[3..]).collect();
    names.sort_unstable();
    let wanted = "back browsers click close dialog fill forward frames get goto grid hover html js kill_orphans open \
        press_key resize screenshot scroll select sleep status text upload wait_element wait_ready wait_text";
    assert_eq!(names.join(" "), wanted);
    let advice = server.greeting["instructions"].as_str().unwrap();
    assert!(advice.contains("mode is background") && advice.contains("Use native only after"), "{advice}");

    let status = server.call("ie_status", json!({})).json();
    assert_eq!(
        json!([status["active"], status["alive"], status["interaction_mode"]]),
        json!([false, false, "background"])
    );
    server.refused("ie_clik", json!({})).has("ie_click");
    server.refused("ie_sleep", json!({ "seconds": -1 })).has("from 0 to 3600");
    server.refused("ie_close", json!({ "force": true })).has("takes no arguments");
    server.call("ie_sleep", json!({ "seconds": 0.01 })).has("slept 0.01s");
}

/// Every tool that needs a page, on a frameset in a frameset.
fn work_through(site: &Site, server: &Server) {
    let form = "<title>Form</title><input name=q id=q value=old onkeydown='if (event.keyCode == 27) log(this.value)'>
        <select id=s><option value=2>1<option value=1>2<option value=3>Three</select><input type=file id=f>
        <button class=go onclick=\"log('first')\">Go</button><button class=go onclick=\"log('second')\">Go</button>
        <a href=# onclick=\"log(prompt('Name?', '')); return false\" onmouseover=\"log('over')\">Ask me</a><input type=hidden id=h>
        <p id=busy>Loading</p><div style='height: 3000px'></div>";
    site.answer(
        "/",
        Answer::in_mode(
            5,
            "<title>Desk</title><frameset cols='20%,*'><frame name=menu id=m src=/menu><frame src=/inner></frameset>",
        ),
    );
    site.answer("/inner", Answer::in_mode(5, "<frameset rows='*'><frame name=work src=/form></frameset>"));
    site.answer("/menu", Answer::in_mode(5, "Menu é")).answer("/form", Answer::in_mode(5, form));
    let call = |tool: &str, arguments| server.call(tool, arguments);

    assert!(
        call("ie_open", json!({})).text.starts_with(&format!("opened {0}\ntitle: Desk\nurl: {0}\n", site.url("/")))
    );
    let frames = call("ie_frames", json!({})).json();
    let menu = json!({ "index": 0, "name": "menu", "id": "m", "src": "/menu", "path": "0", "url": site.url("/menu"), "title": "", "text_preview": "Menu é" });
    assert_eq!(frames[0], menu);
    assert_eq!(frames[1]["frames"][0]["path"], "1/0");
    let ready = call("ie_wait_ready", json!({ "interval": 0.05 })).json();
    assert_eq!(json!([ready["loaded"], ready["frames"], ready["frames_complete"]]), json!([true, 4, 4]));
    assert_eq!(server.refused("ie_wait_ready", json!({ "min_chars": 9999, "timeout": 0.1 })).json()["timed_out"], true);
    assert_eq!(call("ie_text", json!({ "frame": 0 })).text, "Menu é");
    call("ie_text", json!({ "limit": 3 })).has("Men\n… ").has("Raise limit");
    call("ie_html", json!({ "frame": "1/0" })).has("<select id=\"s\">");

    call("ie_fill", json!({ "by": "name", "value": "q", "text": "new", "frame": "work" })).has("= \"new\"");
    call("ie_fill", json!({ "by": "id", "value": "q", "text": "er", "clear": false }));
    call("ie_press_key", json!({ "key": "ESC" }));
    call("ie_click", json!({ "by": "class", "value": "go" }));
    call("ie_hover", json!({ "by": "link_text", "value": "Ask me", "wait": 0.01 }));
    assert_eq!(site.log(), ["newer", "first", "over"]);
    for (argument, given, index) in [("option_value", json!("1"), 1), ("label", json!("1"), 0), ("index", json!(2), 2)]
    {
        call("ie_select", json!({ "by": "tag", "value": "select", argument: given }));
        assert_eq!(
            call("ie_js", json!({ "script": "return document.getElementById('s').selectedIndex", "frame": "work" }))
                .json(),
            index
        );
    }
    let filled_in = json!({ "by": "id", "value": "s", "label": "", "option_value": "", "index": 3 });
    server.refused("ie_select", filled_in).has("index \"3\"");
    assert_eq!(call("ie_get", json!({ "by": "xpath", "value": "//input[@name='q']", "attr": "value" })).text, "newer");
    assert_eq!(call("ie_get", json!({ "by": "css", "value": "button", "attr": "class" })).text, "go");
    server
        .refused("ie_click", json!({ "by": "id", "value": "nope", "timeout": 0 }))
        .has("Nothing matches id=nope")
        .lacks("browser_");

    call("ie_click", json!({ "by": "tag", "value": "a" })).has("Answer it with ie_dialog");
    assert_eq!(call("ie_dialog", json!({ "action": "text" })).json()["text"], "Name?");
    assert_eq!(call("ie_dialog", json!({ "action": "sendkeys", "text": "Ann" })).json()["did"], "sent+accepted");
    assert_eq!(server.refused("ie_dialog", json!({})).json()["ok"], false);
    assert_eq!(site.log().last().unwrap(), "Ann");

    let found = call("ie_wait_text", json!({ "contains": "loading" })).json();
    assert_eq!(
        json!([found["ok"], found["found"], found["frame_path"], found["preview"]]),
        json!([true, true, "1/0", "Loading"])
    );
    let cased = json!({ "contains": "loading", "case_insensitive": false, "timeout": 0.3, "interval": 1 });
    assert_eq!(server.refused("ie_wait_text", cased).json()["timed_out"], true);
    assert_eq!(call("ie_wait_element", json!({ "by": "id", "value": "h" })).json()["present"], true);
    call(
        "ie_js",
        json!({ "frame": "work", "script": "setTimeout(function () { busy.style.display = 'none'; }, 200)" }),
    );
    assert_eq!(call("ie_wait_element", json!({ "by": "id", "value": "busy", "gone": true })).json()["present"], false);
    assert_eq!(call("ie_wait_text", json!({ "contains": "Loading", "gone": true })).json()["gone"], true);
    let cut = call("ie_js", json!({ "script": "return { text: new Array(500).join('\"') }", "limit": 100 }));
    assert!(cut.json()["truncated"] == true && cut.text.len() <= 100);

    // Both files are outside the working directory.
    let (upload, picture) = (server.home.path().join("a.txt"), server.home.path().join("shot.png"));
    fs::write(&upload, "x").unwrap();
    call("ie_upload", json!({ "by": "id", "value": "f", "path": upload })).has("a.txt");
    assert!(call("ie_screenshot", json!({ "save_path": picture, "no_inline": true })).pngs.is_empty());
    assert!(fs::read(&picture).unwrap().starts_with(b"\x89PNG"));
    assert_eq!(call("ie_screenshot", json!({ "by": "id", "value": "q" })).pngs.len(), 1);
    call("ie_scroll", json!({ "frame": "work", "dy": 100 })).has("to 100 of");
    call("ie_resize", json!({ "width": 900, "height": 500 })).has("900 by 500");

    call("ie_goto", json!({ "url": site.url("/form") })).has("title: Form");
    call("ie_back", json!({})).has("title: Desk");
    call("ie_forward", json!({})).has("title: Form");
    let status = call("ie_status", json!({})).json();
    assert_eq!(json!([status["alive"], status["title"], status["url"]]), json!([true, "Form", site.url("/form")]));
    assert_eq!(status["window_handles"], 1);
    assert_eq!(call("ie_browsers", json!({})).json()["current"]["session_id"], status["session_id"]);
    call("ie_close", json!({})).has("session closed");
    assert_eq!(call("ie_status", json!({})).json()["active"], false);
}

#[test]
fn every_tool_works_on_chromium() {
    let site = Site::start();
    let flags = ["--toolset", "ie", "--browser", "chromium"];
    work_through(
        &site,
        &Server::on(Engine::Cdp, |command| {
            command.args(flags).env("IE_DEFAULT_URL", site.url("/")).env("IE_EDGE_PATH", "/no/edge")
        }),
    );
}

#[test]
fn every_tool_works_in_ie_mode() {
    let site = Site::start();
    let variables = [("IE_DEFAULT_URL", &*site.url("/")), ("IE_INTERACTION_MODE", "background")];
    work_through(&site, &in_ie(json!({}), |command| command.args(["--toolset", "ie"]).envs(variables)));
}

#[test]
fn the_page_timeout_and_the_file_root_hold() {
    let site = Site::start();
    site.answer("/slow", Answer::page("Late").held()).page("/", "Hello");
    let flags = ["--toolset", "ie", "--browser", "chromium", "--file-root", "."];
    let server = Server::on(Engine::Cdp, |command| command.args(flags).env("IE_PAGE_TIMEOUT", "1.5"));
    server.refused("ie_open", json!({ "url": site.url("/slow") })).has("Timed out after 1.5 s").has("ie_wait_ready");
    site.release();
    server.refused("ie_screenshot", json!({ "save_path": "../shot.png" })).has("outside the file root");
}

#[test]
fn the_grid_is_found_among_layout_tables_with_its_header() {
    let (site, server) = (Site::start(), on_chromium());
    let grid = |html: &str, arguments| {
        site.page("/", "<p id=empty></p><table><tr><td>Home<td>Claims<td>Help<tr><td colspan=3><iframe src=/inner></iframe></table>");
        site.page(
            "/inner",
            &format!(
                "<table><tr><td>From:<td><input><tr><td>To:<td><input></table><table><tr><td>Menu<td>{html}</table>"
            ),
        );
        server.call("ie_open", json!({ "url": site.url("/") }));
        server.call("ie_grid", arguments).json()
    };
    let rows = "<tr><td>007<td>Pump<td>1.204,50<tr><td>008<td>Valve<td>=1+1";
    let keyed =
        json!([{ "No": "007", "Item": "Pump", "Cost": "1.204,50" }, { "No": "008", "Item": "Valve", "Cost": "=1+1" }]);
    for html in [
        format!("<table><tr><th>No<th>Item<th>Cost{rows}</table>"),
        format!(
            "<table><tr><td colspan=3>Open claims<tr class=top><td>No<td>Item<td>Cost<tr><td colspan=3>{rows}<tr><td colspan=3>Page 1</table>"
        ),
        format!(
            "<table><tr><td>No<td>Item<td>Cost<td></table><div style='overflow: auto'><table>{rows}<tr style='display: none'><td>0<td>x<td>0</table></div>"
        ),
    ] {
        let read = grid(&html, json!({}));
        assert_eq!(
            json!([read["rows"], read["columns"], read["row_count"], read["complete"], read["frame"]]),
            json!([keyed, 3, 2, true, "0"])
        );
    }

    let stacked = "<table id=t><thead><tr><th rowspan=2>Site<th colspan=2>Cost<th rowspan=2><tr><th>Net<th>Net<tbody>
        <tr><td rowspan=2>Oslo<td>1<td>2<td><input type=checkbox checked><tr><td colspan=2>n/a<td><img alt=Locked></table>";
    let read = grid(stacked, json!({ "table_id": "t" }));
    assert_eq!(read["headers"], json!(["Site", "Cost Net", "Cost Net 2", "column 4"]));
    assert_eq!(read["rows"][0]["column 4"], "true");
    assert_eq!(read["rows"][1], json!({ "Site": "Oslo", "Cost Net": "n/a", "Cost Net 2": "", "column 4": "Locked" }));

    let plain = format!("<table>{rows}</table>");
    assert_eq!(grid(&plain, json!({}))["rows"][0], json!(["007", "Pump", "1.204,50"]));
    assert_eq!(grid(&plain, json!({ "headers": ["No", "Item", "Cost"] }))["rows"], keyed);
    let few = grid(&long_table(600), json!({ "limit": 2 }));
    assert_eq!(json!([few["row_count"], few["total_rows"], few["complete"]]), json!([2, 600, false]));
    let cut = server.call("ie_grid", json!({ "out_limit": 700 }));
    assert!(cut.text.len() <= 700 && cut.json()["note"] == "Raise out_limit for the rest.", "{}", cut.text);
    server.call("ie_grid", json!({ "table_id": "empty" })).has("no table with data").lacks("browser_");
}
