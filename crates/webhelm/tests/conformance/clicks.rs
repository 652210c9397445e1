//! The pointer: clicks, hovers, drags and scrolling.

use crate::harness::*;

#[test]
fn a_click_is_trusted_and_its_reply_has_only_the_change() {
    let (site, server, page) = open(
        "<h1>Counter</h1><p id=n>0</p><button onclick='log(event.isTrusted); n.textContent++'>Add</button><button>Idle</button>",
    );
    let reply = server.click(&page.find("Add"));
    assert_eq!(reply.plain(), "Clicked button \"Add\" [e].\n! Sent POST /log: 200\n- \"0\"\n+ \"1\"");
    assert_eq!(site.log(), ["true"]);
    server.click(&page.find("Idle")).shows(&["Nothing changed."]);
}

#[test]
fn a_covered_button_is_an_error_that_names_the_overlay() {
    let (site, server, page) = open(
        "<button>Buy</button><div id=consent style='position:fixed;inset:0'><p>We use cookies</p></div>
        <script>onmousedown = () => log('pressed')</script>",
    );
    server.refused_click(&page.find("Buy")).has("covered by element \"We use cookies\" [e] (div#consent)");
    assert_eq!(site.log(), [""; 0]);
}

#[test]
fn an_overlay_that_appears_as_the_pointer_arrives_gets_no_click() {
    let (site, server, page) = open(
        "<button onmouseover='trap.hidden = false' onclick=log('button')>Buy</button>
        <div id=trap hidden style='position:fixed;inset:0' onclick=log('trap')>Subscribe</div>",
    );
    server.refused_click(&page.find("Buy")).has("covered by").has("Subscribe").lacks("Clicked");
    assert_eq!(site.log(), [""; 0]);
    server.click("#trap");
    assert_eq!(site.log(), ["trap"]);
}

#[test]
fn a_modal_dialog_keeps_clicks_and_fills_from_the_page_behind() {
    let (site, server, page) = open(
        "<button onclick=log(1)>Behind</button><input aria-label=Name><dialog id=d>Sure?</dialog><script>d.showModal()</script>",
    );
    server.refused("click", json!({ "target": page.find("Behind"), "timeout_ms": 200 })).has("dialog");
    server.refused_fill(&[(&page.find("Name"), "x")]).has("dialog");
    assert_eq!(site.log(), [""; 0]);
}

#[test]
fn a_link_below_the_fold_is_scrolled_to_and_clicked() {
    let (site, server, page) = open(
        "<style>html { scroll-behavior: smooth }</style><div style='position:fixed;inset:0 0 40% 0;background:#fff'>Banner</div>
        <div style='height:5000px'></div><div style='height:100px;overflow:auto'><div style='height:900px'></div>
        <a href=/next>Far away</a></div><div style='height:2000px'></div>",
    );
    site.page("/next", "<h1>Arrived</h1>");
    server.click(&page.find("Far away")).has("/next").has("heading \"Arrived\"");
}

#[test]
fn a_click_on_a_card_avoids_the_button_in_its_middle() {
    let (site, server, page) = open(
        "<div onclick=log('card') style='width:300px;text-align:center'><button onclick=log('delete')>Delete</button>Card</div>",
    );
    server.click(&page.find("clickable"));
    assert_eq!(site.log(), ["card"]);
}

#[test]
fn hidden_and_disabled_elements_are_refused() {
    let (_site, server, _) =
        open("<button id=a hidden>A</button><button id=b disabled>B</button><select><option id=c>C</select>");
    for (target, reason) in [("#a", "not visible"), ("#b", "is disabled"), ("#c", "browser_fill")] {
        server.refused("click", json!({ "target": target, "timeout_ms": 100 })).has(reason);
    }
}

#[test]
fn buttons_counts_modifiers_and_points_reach_the_page() {
    let (site, server, _) = open_anew(
        "<div id=pad style='position:fixed;left:0;top:0;width:200px;height:200px'>Pad</div><script>
        pad.ondblclick = () => log('double'); pad.oncontextmenu = e => { e.preventDefault(); log('menu') };
        pad.onclick = e => e.shiftKey && log(`shift ${e.ctrlKey} ${e.clientX},${e.clientY}`)</script>",
    );
    server.call("click", json!({ "target": "#pad", "count": 2 })).has("Double-clicked");
    server.call("click", json!({ "target": "#pad", "button": "right" }));
    server.call("click", json!({ "x": 30, "y": 40, "modifiers": ["Shift"] })).has("\"Pad\"");
    assert_eq!(site.log(), ["double", "menu", "shift false 30,40"]);
    server.refused("click", json!({ "x": 5000, "y": 1 })).has("outside the viewport");
    server.refused("click", json!({ "x": 5 })).has("both x and y");
}

#[test]
fn an_area_of_an_image_map_is_a_link() {
    let (site, server, page) = open(
        r##"<img usemap="#m" width=200 height=100 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
        <map name=m><area coords="100,0,200,100" href="/east" alt="East"></map>"##,
    );
    site.page("/east", "Arrived");
    server.click(&page.find("link \"East\"")).has("Arrived");
}

#[test]
fn hovering_opens_a_menu() {
    let (site, server, _) = open(
        "<style>#m a { display: none } #m:hover a { display: block }</style><div id=m>File<a href=# onclick=log(1)>Open</a></div>",
    );
    let menu = server.call("hover", json!({ "target": "text=File" }));
    server.click(&menu.find("+ link \"Open\""));
    assert_eq!(site.log(), ["1"]);
}

#[test]
fn an_html5_drag_drops_its_data() {
    let (site, server, page) = open(
        "<div draggable=true ondragstart=\"event.dataTransfer.setData('text', 'card')\">Card</div>
        <div id=bin style='margin-top:100px;height:80px' ondragover=event.preventDefault()
          ondrop=\"log(event.dataTransfer.getData('text')); this.textContent = 'Full'\">Bin</div>",
    );
    server.call("drag", json!({ "target": page.find("draggable"), "to": "#bin" })).has("+ \"Full\"");
    assert_eq!(site.log(), ["card"]);
}

#[test]
fn a_mouse_drag_moves_by_an_offset_or_to_a_goal_out_of_view() {
    let (site, server, _) = open(
        "<div id=grip style='width:40px;height:40px'>Grip</div><div id=far style='margin-top:3000px'>Far</div><script>
        var start; grip.onmousedown = e => { e.preventDefault(); start = e };
        onmouseup = e => log(e.target.id == 'far' ? 'far' : (e.clientX - start.clientX) + ',' + (e.clientY - start.clientY))</script>",
    );
    server.call("drag", json!({ "target": "#grip", "dx": 120, "dy": 30 }));
    server.call("drag", json!({ "target": "#grip", "to": "#far" }));
    assert_eq!(site.log(), ["120,30", "far"]);
}

#[test]
fn scrolling_reports_the_place_and_what_it_loaded() {
    let (_site, server, page) = open(
        "<div id=list style='height:100px;overflow:auto' onscroll=\"more.textContent = 'Loaded more'\"><p style='height:900px'>Top</p></div>
        <p id=more></p><p style='margin-top:3000px' id=end>End</p>",
    );
    server
        .call("scroll", json!({ "target": page.find("region"), "dy": 200 }))
        .has("to 200 of")
        .has("+ \"Loaded more\"");
    server.call("scroll", json!({ "to": "top" })).has("Did not move");
    server.call("scroll", json!({ "dy": 500 })).has("Scrolled the page to 500 of");
    server.call("scroll", json!({ "target": "#end" })).has("into view");
    assert_eq!(server.js("[list.scrollTop, end.getBoundingClientRect().bottom <= innerHeight]"), json!([200, true]));
}

#[test]
fn scrolling_finds_the_region_in_a_page_that_does_not_scroll_itself() {
    let (site, server, _) = open(
        "<main id=m style='position:fixed;inset:0 0 0 100px;overflow:auto'><p style='height:5000px'>Long</p></main>
        <canvas style='position:fixed;width:90px' onwheel=log(event.deltaY)></canvas>",
    );
    server.call("scroll", json!({ "to": "bottom" })).has("Scrolled region [e]");
    assert_eq!(server.js("m.scrollTop > 4000"), true);
    server.call("scroll", json!({ "target": "canvas", "dy": 120 })).has("wheel");
    eventually("the canvas hears the wheel", || site.log() == ["120"]);
}

#[test]
fn expectations_make_an_action_wait_or_fail() {
    let (site, server, _) = open(
        "<button onclick=\"log(1); setTimeout(() => { out.textContent = 'Saved'; history.pushState(0, '', '/done') }, 1500)\">Save</button><p id=out>",
    );
    let expecting = json!({ "target": "button", "expect_text": "saved", "expect_url": "/done", "timeout_ms": 60_000 });
    server.call("click", expecting).has("+ \"Saved\"");
    let refusal = server.refused("click", json!({ "target": "button", "expect_text": "Paid", "timeout_ms": 500 }));
    refusal.has("Clicked button").has("The action was done, but the text \"Paid\" is not on the page");
    assert_eq!(site.log(), ["1", "1"], "input is never sent twice");
}

#[test]
fn a_change_far_outside_the_shown_part_of_a_large_page_is_reported() {
    let (_site, server, _) = open(&format!(
        "<button id=b onclick=\"document.querySelector('tbody').rows[2500].cells[1].textContent = 'Sold out'\">Sell</button>{}",
        long_table(4000)
    ));
    server.click("#b").has("+   2501 | Sold out").fits(500);
}

#[test]
fn a_panel_that_a_style_shows_and_hides_beside_a_gap_is_reported() {
    let (_site, server, _) = open(&format!(
        "<style>#panel {{ display: none; position: fixed; top: 0; right: 0 }} .open #panel {{ display: block }}</style>
        <button id=b onclick=\"document.body.classList.toggle('open')\">Toggle</button>{}<div id=panel>Details</div>",
        long_table(2000)
    ));
    server.click("#b").shows(&["+ \"Details\""]);
    server.click("#b").shows(&["- \"Details\""]);
}

#[test]
fn a_click_on_a_select_points_to_fill_and_blocks_nothing() {
    let (site, server, _) = open("<button onclick=log(s.value)>Go</button><select id=s><option>a<option>b</select>");
    server.click("#s").has("browser_fill");
    server.fill(&[("#s", "b")]);
    server.click("button");
    assert_eq!(site.log(), ["b"]);
}

#[test]
fn a_drag_that_fails_on_its_way_is_put_back() {
    let (site, server, _) = open(
        "<div id=grip onmousedown='far.hidden = true'>Grip</div><div id=far style='margin-top:3000px'>Far</div>
        <script>onmouseup = e => log(e.target.id)</script>",
    );
    server.refused("drag", json!({ "target": "#grip", "to": "#far" })).has("not visible");
    assert_eq!(site.log(), ["grip"]);
}

#[test]
fn an_element_that_moves_as_the_pointer_comes_gets_one_click_where_it_ends() {
    let (site, server, _) = open(
        "<div style='height: 200px' onclick=\"log('behind')\"><button onmouseover=\"this.style.marginLeft = '300px'\"
        onclick=\"log('button'); event.cancelBubble = true\">Shy</button></div>",
    );
    server.click("button");
    assert_eq!(site.log(), ["button"]);
}

#[test]
fn a_press_that_never_became_a_click_is_an_error() {
    let (site, server, _) = open(
        "<button onmousedown=\"this.style.marginLeft = '300px'\" onclick=log('click')>Shy</button><button id=idle>Idle</button>",
    );
    server.refused_click("text=Shy").has("between the press and the release, so the page had no click on it");
    assert_eq!(site.log(), [""; 0]);
    server.click("#idle").lacks("no click");
}
