//! Where IEDriverServer and Windows are awkward. Every test of IE mode also meets a driver that takes one command at a
//! time, drops kept connections, reads one spelling of `Content-Length` and is blind at first.

use crate::{
    harness::*,
    ie_mode::{in_ie, seen},
};

fn showing(options: Value, mode: u8, html: &str) -> (Site, Server, Reply) {
    let site = Site::start();
    site.answer("/", Answer::in_mode(mode, html));
    let server = in_ie(options, |command| command);
    let page = server.go(&site.url("/"));
    (site, server, page)
}

#[test]
fn clicks_pictures_and_sizes_are_right_on_a_scaled_display() {
    let html = "<div style='height: 300px'></div><button style='margin-left: 400px' onclick=log(1)>Far</button>
        <div id=red style='margin-left: 200px; width: 100px; height: 40px; background: red'></div>";
    for (mode, scale) in [(5, 1.25), (11, 1.5)] {
        let (site, server, _) = showing(json!({ "scale": scale }), mode, html);
        server.click("text=Far");
        assert_eq!(site.log(), ["1"]);
        let picture = server.call("screenshot", json!({ "target": "#red" })).pngs.remove(0);
        let picture = image::load_from_memory(&picture).unwrap().into_rgb8();
        assert_eq!(picture.dimensions(), (100, 40));
        assert_eq!([picture[(3, 3)].0, picture[(96, 36)].0], [[255, 0, 0]; 2]);
        server.call("session", json!({ "action": "resize", "width": 900, "height": 500 })).has("900 by 500");
    }
}

#[test]
fn no_command_answers_the_prompt_for_a_password() {
    let html = "<a href=/report>Report</a><button onclick=\"var r = new ActiveXObject('Microsoft.XMLHTTP'); \
        r.open('GET', '/held', true); r.send()\">Fetch</button>";
    for target in ["a", "button"] {
        let (site, server, _) = showing(json!({}), 8, html);
        site.answer("/held", Answer::text("").held()).answer("/report", Answer::in_mode(8, "<img src=/held>"));
        let clicking = server.begin("click", json!({ "target": target, "timeout_ms": 80_000 }));
        eventually("the request is out", || site.was_asked("/held"));
        server.beside.ie.as_ref().unwrap().ask_for_password();
        let clicked = server.end(clicking);
        // The click may have stopped waiting before the prompt came.
        let told = if clicked.text.contains("Dialog open") { clicked } else { server.attempt("wait", json!({})) };
        told.has("Windows asking for a password");
        server.refused("dialog", json!({ "accept": true })).has("empty password");
        site.release();
        server.call("dialog", json!({ "accept": false }));
    }
}

#[test]
fn a_window_that_is_lost_as_it_starts_costs_one_try() {
    let (_site, server, page) = showing(json!({ "lostWindows": 1 }), 5, "Hello");
    page.has("on try 2").has("Hello");
    assert_eq!(seen(&server)["requested"].as_array().unwrap().len(), 2);
}

#[test]
fn the_parts_of_a_drawing_are_told_apart() {
    let html = "<svg width=300 height=60><rect width=0 height=0 style='display: none'/>
        <text x=10 y=30 onclick=\"log('north')\">North</text><text x=150 y=30 onclick=\"log('south')\">South</text></svg>";
    let (site, server, page) = showing(json!({}), 9, html);
    for target in [&page.find("South"), &page.find("North"), "xpath=(//*[@onclick])[2]"] {
        server.click(target);
    }
    assert_eq!(site.log(), ["south", "north", "south"]);
}

#[test]
fn keys_go_by_script_while_another_program_keeps_the_focus() {
    let (site, server, _) = showing(json!({ "focusRefused": true }), 8, "<input id=word onchange=log(this.value)>");
    server.fill(&[("#word", "sesame")]);
    server.refused("press", json!({ "key": "Meta+l" })).has("Meta key");
    assert_eq!(site.log(), ["sesame"]);
}

#[test]
fn a_request_that_the_server_refuses_is_told() {
    let html = "<button onclick=\"var r = new ActiveXObject('Microsoft.XMLHTTP'); r.open('POST', '/save', true); r.send()\">Save</button>";
    let (site, server, _) = showing(json!({}), 5, html);
    site.answer("/save", Answer::text("").status(500));
    server.click("button").has("HTTP 500");
}
