//! IE mode through the default tools, on the stand-ins for its driver and for Trident.

use std::{fs, process::Command};

use crate::harness::*;

/// A server in IE mode. `options` go to the stand-in driver.
pub fn in_ie(options: Value, configure: impl FnOnce(&mut Command) -> &mut Command) -> Server {
    let home = tempfile::tempdir().unwrap();
    let driver = IeDriver::start(home.path(), options);
    let mut server =
        Server::on(Engine::Unset, |command| configure(command.args(["--browser", "ie", "--webdriver", driver.url()])));
    (server.beside.ie, server.beside.folder) = (Some(driver), Some(home));
    server
}

fn showing(interaction: &str, site: &Site) -> (Server, Reply) {
    let server = in_ie(json!({}), |command| command.env("IE_INTERACTION_MODE", interaction));
    let page = server.go(&site.url("/"));
    (server, page)
}

pub fn seen(server: &Server) -> Value {
    server.beside.ie.as_ref().unwrap().seen()
}

#[test]
fn the_target_opens_once_as_the_session_starts_after_failed_attaches() {
    let site = Site::start();
    site.answer("/a%20b", Answer::in_mode(7, "<title>Claims</title><p>Hello"));
    let proxy = r#"{"proxy": {"proxyType": "direct"}}"#;
    let server = in_ie(json!({ "failedAttaches": 2 }), |command| command.args(["--capabilities", proxy]));
    server
        .go(&site.url("/a b?q=\"x y\""))
        .has("on try 3")
        .has("on Trident, in document mode 7")
        .has("Claims")
        .has("Hello");
    assert_eq!(site.bodies("/a%20b?q=%22x%20y%22").len(), 1);
    assert_eq!(seen(&server)["requested"][2]["se:ieOptions"]["initialBrowserUrl"], site.url("/a%20b?q=%22x%20y%22"));
    assert_eq!(server.call("session", json!({})).has("Edge in IE mode").structured["document_mode"], 7);

    server.go(&site.url("/a b")).has("Hello").lacks("document mode");
    assert_eq!(seen(&server)["requested"].as_array().unwrap().len(), 3, "the session is kept");
}

#[test]
fn a_start_without_a_site_is_made_again_for_the_first_one() {
    let site = Site::start();
    site.answer("/", Answer::in_mode(5, "<p>Hello"));
    let server = in_ie(json!({}), |command| command);
    server.go("about:blank").has("initial start page");
    server.go(&site.url("/")).has("Hello");

    // A browser that may have been signed in to is kept, however it came to its site.
    let server = in_ie(json!({}), |command| command);
    server.call("tabs", json!({ "action": "new", "url": site.url("/?tab") })).has("Hello");
    server.go(&site.url("/"));
    assert_eq!((site.bodies("/?tab").len(), seen(&server)["requested"].as_array().unwrap().len()), (1, 1));
}

#[test]
fn a_start_that_cannot_work_says_why() {
    let site = Site::start();
    site.page("/", "Hello");
    let open = |server: Server| server.refused("navigate", json!({ "url": site.url("/") }));
    open(in_ie(json!({ "failedAttaches": 9 }), |command| command.env("IE_ATTACH_RETRIES", "2")))
        .has("Could not start Edge IE mode after 2 tries")
        .has("Could not find an Internet Explorer window");
    open(in_ie(json!({}), |command| command.args(["--capabilities", r#"{"nativeEvents": true}"#])))
        .has("unknown capability")
        .lacks("tries");
    assert!(!site.was_asked("/"));
    open(in_ie(json!({ "noTrident": true }), |command| command))
        .has("not in IE mode")
        .has("Chrome/")
        .lacks("site list");
    if cfg!(not(windows)) {
        open(Server::on(Engine::Unset, |command| command.args(["--browser", "ie"])))
            .has("needs Edge on Windows")
            .has("--webdriver");
    }
}

#[test]
fn the_site_list_is_checked_before_the_start() {
    let (site, folder) = (Site::start(), tempfile::tempdir().unwrap());
    site.answer("/", Answer::in_mode(5, "<p>Hello"));
    let list = folder.path().join("sites.xml");
    let server = in_ie(json!({}), |command| command.env("IE_SITE_LIST", &list));
    server.refused("navigate", json!({ "url": site.url("/") })).has("Cannot use the site list").has("sites.xml");
    fs::write(&list, "<site-list><site url='app.example'></site-list>").unwrap();
    server.refused("navigate", json!({ "url": site.url("/") })).has("it is not XML").has("1:");
    assert_eq!(seen(&server)["requested"], json!([]));

    // The driver forces IE mode, so only an entry that says otherwise matters.
    for (host, warns) in [("app.example", false), ("127.0.0.1", true)] {
        let xml =
            format!("\u{feff}<site-list version='1'><site url='{host}'><open-in>MSEdge</open-in></site></site-list>");
        fs::write(&list, xml.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
        assert_eq!(server.go(&site.url("/")).has("Hello").text.contains("site list"), warns);
        server.call("session", json!({ "action": "close" }));
    }
}

const CLAIM: &str = r##"<form onsubmit="log('sent ' + this.item.value + ' ' + this.site.selectedIndex); return false"><table>
    <tr><td>Item:<td><input name=item onchange="log('changed ' + this.value)">
    <tr><td><label for=code>Code</label><td><input id=code class="short code" value=A maxlength=3 onkeypress="return event.keyCode != 45">
    <tr><td>Site:<td><select name=site><option>Lima<option>Oslo</select>
    <tr><td>Urgent:<td><input type=checkbox name=urgent onclick="log('urgent ' + this.checked)"></table><input type=submit value=Send></form>
    <div onmouseover="document.getElementById('menu').style.display = ''">Menu</div>
    <div id=menu style="display: none"><a href="javascript:later()"><b>Later</b></a></div>
    <span id=more ondblclick="log('double')" oncontextmenu="log('right'); return false">More</span><p id=out></p>
    <div style="height: 3000px"></div><a href="#" onclick="ask(); return false" title="Far away">Ask</a>
    <script>
      function show(text) { document.getElementById("out").innerHTML = text; }
      function later() { setTimeout("show('Late')", 300); }
      function ask() {
        var request = new ActiveXObject("Microsoft.XMLHTTP");
        request.onreadystatechange = function () { if (request.readyState == 4) show(request.responseText); };
        request.open("GET", "/answer", true);
        request.send();
      }
    </script>"##;

fn work_through_every_mode(interaction: &str) {
    let server = in_ie(json!({}), |command| command.env("IE_INTERACTION_MODE", interaction));
    for mode in [5, 8, 9, 11] {
        let site = Site::start();
        site.answer("/", Answer::in_mode(mode, CLAIM)).answer("/answer", Answer::text("Answered").held());
        server
            .go(&site.url("/"))
            .has(&format!("document mode {mode}."))
            .has("textbox \"Code\" [e] = \"A\"")
            .has("(Lima, Oslo)");
        let filled = server.fill(&[("name=item", "Pümp"), ("label=Site", "Oslo"), ("label=Urgent", "true")]);
        assert_eq!(filled.text.contains("synthetic"), interaction == "background");
        server.call("type", json!({ "target": "class=code", "text": "-bcd" })).has("= \"Abc\"");
        server.call("press", json!({ "key": "Backspace" })).has("= \"Ab\"");
        server.call("press", json!({ "key": "Enter" }));
        server.call("press", json!({ "key": "Tab" })).has("The focus is now on select \"Site\"");
        server.call("hover", json!({ "target": "text=Menu" })).has("+ link \"Later\"");
        server.click("link=Later").has("+ \"Late\"");
        server.call("click", json!({ "target": "id=more", "count": 2 }));
        server.call("click", json!({ "target": "id=more", "button": "right" }));
        assert_eq!(site.log(), ["changed Pümp", "urgent true", "sent Pümp 1", "double", "right"]);

        let clicking = server.begin("click", json!({ "target": "[title^=Far]" }));
        server.await_progress();
        eventually("the request is out", || site.was_asked("/answer"));
        site.release();
        server.end(clicking).has("+ \"Answered\"");
        server.call("scroll", json!({ "to": "top" })).has("Scrolled the page to 0 of");
        server.call("read", json!({ "target": "#code", "attribute": "class" })).has("short code");
        let script = "return { json: typeof JSON, list: [1, new Date(0)], field: element.name }";
        let result =
            server.call("evaluate", json!({ "script": script, "target": "name=item" })).structured["result"].take();
        let json = if mode < 8 { "undefined" } else { "object" };
        assert_eq!(result, json!({ "json": json, "list": [1, "1970-01-01T00:00:00.000Z"], "field": "item" }));
    }
    assert_eq!(seen(&server)["actions"] == 0, interaction == "background");
}

#[test]
fn background_input_works_in_every_document_mode() {
    work_through_every_mode("background");
}

#[test]
fn native_input_works_in_every_document_mode() {
    work_through_every_mode("native");
}

#[test]
fn a_click_that_is_lost_or_would_go_astray_is_no_success() {
    let site = Site::start();
    let page = "<button id=a onclick=log(1)>Plain</button><p><button id=b onclick=log(2) onmousemove=\"cover.style.display = ''\">Shy</button>
        <div id=cover onclick=log(3) style='display: none; position: absolute; left: 0; top: 0; width: 100%; height: 100%'>Offer</div>";
    site.answer("/", Answer::in_mode(5, page));
    let native = in_ie(json!({ "lostClicks": 1 }), |command| command);
    native.go(&site.url("/"));
    native.refused_click("#a").has("did not receive it");
    native.refused_click("#b").has("is covered by").has("Offer");
    showing("background", &site).0.refused_click("#b").has("is covered by").has("Offer");
    assert_eq!(site.log(), [""; 0]);
}

#[test]
fn no_command_answers_an_alert_or_a_leave_page_prompt() {
    let site = Site::start();
    let page = "<button onclick=\"log(confirm('Sure?'))\">Delete</button><a href=/next>Next</a>
        <script>window.onbeforeunload = function () { return 'Unsaved'; }</script>";
    site.answer("/", Answer::in_mode(5, page)).answer("/next", Answer::in_mode(5, "Arrived"));
    for interaction in ["background", "native"] {
        let (server, _) = showing(interaction, &site);
        for (target, question) in [("button", "Sure?"), ("a", "Unsaved")] {
            server.click(target).has("Dialog open").has(question);
            server.refused("snapshot", json!({})).has(question);
            server.call("tabs", json!({})).has(question);
            server.call("dialog", json!({ "accept": false })).lacks("Still waiting");
        }
        server.go(&site.url("/next")).has("Unsaved");
        server.call("dialog", json!({ "accept": true })).has("Arrived");
    }
    assert_eq!(site.log(), ["false", "false"]);
}

#[test]
fn popups_and_modal_dialogs_are_followed_and_their_opener_is_remembered() {
    let site = Site::start();
    let page = "<input id=who><button id=modal onclick=\"who.value = showModalDialog('/lookup', 'A')\">Look up</button>
        <button id=help onclick=\"window.open('/help')\">Help</button>
        <select id=kind onchange=\"showModalDialog('/lookup')\"><option>Known<option>Other</select>";
    site.answer("/", Answer::in_mode(5, page))
        .answer("/help", Answer::in_mode(5, "<button onclick=window.close()>Close</button>"));
    site.answer(
        "/lookup",
        Answer::in_mode(
            5,
            "<button onclick=\"window.returnValue = dialogArguments + 'cme'; window.close()\">Pick</button>",
        ),
    );
    let (server, _) = showing("background", &site);
    server.click("#help").has("A new tab, t2, opened").has("button \"Close\"");
    server.call("tabs", json!({})).has("t1 ").has("t2 ");
    server.click("text=Close").has("Tab t2 closed. The current tab is t1");

    let pick = server.click("#modal").has("t3, opened").find("Pick");
    server.call("tabs", json!({ "action": "select", "tab": "t1" }));
    server.refused_click("#help").has("waits for a modal dialog").lacks("Clicked");
    server.call("click", json!({ "target": pick, "expect_url": "/" })).has("Tab t3 closed");
    eventually("the answer arrives", || server.js("document.getElementById('who').value") == "Acme");
    server.call("tabs", json!({})).lacks("t4");
    server.fill(&[("#kind", "Other")]).has("t4, opened").has("Pick");
}

#[test]
fn files_pictures_and_an_editors_frame_keep_to_the_drivers_rules() {
    let site = Site::start();
    let page = "<input type=file id=file multiple><iframe name=notes id=notes title=Notes></iframe>
        <script>notes.document.designMode = 'on'</script>";
    site.answer("/", Answer::in_mode(7, page));
    let (server, page) = showing("background", &site);
    page.has("textbox \"Notes\"");
    server.fill(&[("label=Notes", "Dear all")]);
    assert_eq!(
        server.js("[frames[0].document.designMode, frames[0].document.body.innerText]"),
        json!(["on", "Dear all"])
    );

    fs::create_dir(server.root().join("other")).unwrap();
    ["a.txt", "other/b.txt"].iter().for_each(|name| fs::write(server.root().join(name), "x").unwrap());
    server.refused_click("#file").has("Use browser_upload");
    server.refused("upload", json!({ "target": "#file", "paths": ["a.txt", "other/b.txt"] })).has("one folder");
    server.call("upload", json!({ "target": "#file", "paths": ["a.txt"] })).has("= \"a.txt\"");
    assert_eq!(server.call("screenshot", json!({})).pngs.len(), 1, "the first picture is empty");
    server.refused("evaluate", json!({ "script": "return (" })).has("does not compile");
}

/// The stand-in notes a fault for each script that runs too long.
#[test]
fn a_long_page_is_read_in_chunks() {
    let site = Site::start();
    site.answer("/", Answer::in_mode(5, &long_table(4000)));
    let server = in_ie(json!({}), |command| command.args(["--toolset", "ie"]));
    server.call("ie_open", json!({ "url": site.url("/") })).has("4,000 rows");
    server
        .call("ie_text", json!({ "limit": 200_000 }))
        .has("Id\tItem\tAction\n1\tItem 1\tEdit\n")
        .has("3999\tItem 3999\tEdit\n4000\tItem 4000");
    for (by, value) in [("xpath", "//tr[td[1] = 3999]/td[2]"), ("css", "tbody tr:nth-child(3999) > td + td")] {
        assert_eq!(server.call("ie_get", json!({ "by": by, "value": value, "timeout": 60 })).text, "Item 3999");
    }
    let grid = server.call("ie_grid", json!({ "limit": 5000, "out_limit": 1_000_000 })).json();
    assert_eq!((&grid["row_count"], &grid["rows"][3999]["Item"]), (&json!(4000), &json!("Item 4000")));
}

#[test]
fn a_passing_message_is_told_and_a_recycled_row_is_refused() {
    let (site, server) = (Site::start(), in_ie(json!({}), |command| command));
    let html = "<table><tr><td id=bill>Invoice 17<td>120.00<td><button onclick=\"log('void')\">Void</button></table>
        <button onclick=save()>Save</button><div id=note class=error></div><script>function save() {
        var request = new ActiveXObject('Microsoft.XMLHTTP');
        request.onreadystatechange = function () { if (request.readyState == 4) { note.innerHTML = ''; bill.innerHTML = 'Invoice 42' } };
        note.innerHTML = 'Could not save'; setTimeout(function () { request.open('GET', '/answer', true); request.send() }, 1) }</script>";
    site.answer("/", Answer::in_mode(8, html)).answer("/answer", Answer::text("").held());
    let page = server.go(&site.url("/"));
    let clicking = server.begin("click", json!({ "target": "text=Save" }));
    server.await_progress();
    site.release();
    server.end(clicking).has("The page said \"Could not save\"");
    server.refused_click(&page.find("Void")).has("Invoice 42");
    assert_eq!(site.log(), [""; 0]);
}
