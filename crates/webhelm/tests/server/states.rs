//! What a snapshot says of states and layers, and what it does without.

use serde_json::json;

use crate::harness::*;

#[test]
fn a_state_that_only_a_class_or_a_drawing_shows_is_told_as_it_is() {
    let (_site, server, page) = open(
        "<style>div,i{cursor:pointer;display:inline-block;min-width:30px;height:20px}.x1{background:green}.q{font-weight:bold}</style>
        <p>Alerts <i id=w class=switch onclick=\"classList.toggle('on')\"></i><p>Night <i id=n class='toggle x1' onclick=\"classList.toggle('x1')\"></i>
        <ul><li class=is-active><a href=/a>Open</a><li><a href=/b>Closed</a></ul><p>By <a href=/u class='user active'>Ann</a></p>
        <section><div onclick=;>Day</div><div onclick=; class=q>Week</div><div onclick=;>Month</div></section>
        <p><button><i class='far fa-star'></i></button><button><i class='fas fa-star'></i></button>",
    );
    page.has_lines(&["link \"Open\" [e] class=active", "link \"Closed\" [e]", "\"By\" link \"Ann\" [e]"]);
    page.has_lines(&["clickable \"Day\" [e]", "clickable \"Week\" [e] stands out"]);
    page.has_lines(&["button \"star\" [e] class=far", "button \"star\" [e] class=fas"]);
    server.click("#w").has("clickable \"Alerts\" [e").has("class=on");
    server.click("#w").has("~").lacks("class=");
    server.click("#n").has("lost class=x1");
    server.click("#n").has("] class=x1");
}

#[test]
fn stated_states_are_told_wherever_the_markup_has_them() {
    let (_site, server, page) = open(
        "<label aria-checked=true><input type=checkbox hidden>Alerts</label><div role=switch aria-checked=true aria-label=Sound><input type=checkbox style=opacity:0></div>
        <ul role=toolbar><li role=menuitem><a role=button aria-disabled=true>Shred</a></ul><div aria-disabled=true><button>Send</button></div>
        <style>.must::before{content:'*'}</style><label class=must for=a>Topic</label><input id=a><label>Room <b>*</b><input></label>
        <table role=treegrid><tr><th>Name<th>Size<tr aria-level=1 aria-expanded=true><td>src<td>2<tr aria-level=2 aria-selected=true><td>lib<td>1</table>
        <ul id=l role=listbox tabindex=0 aria-label=Town aria-activedescendant=o1 onkeydown=\"setAttribute('aria-activedescendant', 'o2')\"><li id=o1 role=option>Oslo<li id=o2 role=option>Lima</ul>",
    );
    page.has_lines(&[
        "checkbox \"Alerts\" [e] checked",
        "switch \"Sound\" [e] checked",
        "toolbar",
        "  menuitem \"Shred\" [e] disabled",
    ]);
    page.has_lines(&[
        "button \"Send\" [e] disabled",
        "textbox \"Topic\" [e] marked *",
        "textbox \"Room\" [e] marked *",
    ]);
    page.has_lines(&["  row \"src\" [e] expanded level=1 | 2", "  row \"lib\" [e] level=2 selected | 1"]);
    server.call("press", json!({ "target": "#l", "key": "ArrowDown" })).has("active: Lima");
}

#[test]
fn what_is_shut_away_is_left_out_and_what_escapes_a_clip_is_shown() {
    let (site, server, page) = open(
        "<!doctype html><p>Stock<aside style='position:fixed;top:0;right:0;width:200px;transform:translateX(100%)'><button>Reset</button></aside>
        <div style=position:fixed;bottom:0>Console<div style=height:100px;margin-bottom:-100px>Something broke</div></div>
        <div style='position:relative;overflow:hidden;width:200px;height:30px'><div style=position:absolute>Slide one</div><div style=position:absolute;left:200px;width:200px>Slide two</div></div>
        <div style=overflow:hidden;height:0>Folded<div role=alert style=position:fixed;top:9px;right:300px>Not saved <button onclick=\"log('again')\">Retry</button></div></div>
        <ul><li style=display:inline-block>12</li><li style=display:inline-block>34</li></ul><div id=slot style=height:20px></div>
        <script>slot.addEventListener('mousedown', () => {})</script>",
    );
    page.lacks("Reset").lacks("broke").lacks("Folded").lacks("clickable").has("\"12 34\"");
    page.has_lines(&["\"Slide one\"", "off screen", "  \"Slide two\""]);
    server.click(&page.has("Not saved").find("Retry"));
    assert_eq!(site.log(), ["again"]);
}

#[test]
fn a_dialog_comes_first_and_the_page_behind_it_is_folded_until_it_closes() {
    let (_site, server, page) = open(&format!(
        "<!doctype html>{}<div id=back style='position:fixed;inset:0;background:#0008'><div role=dialog aria-label=Terms style='margin:80px;background:white'>
        <div style=height:100px;overflow:auto><p style=height:900px>Read on</div><button onclick=back.remove()>Agree</button></div></div>
        <p role=status style=position:fixed;top:0>Draft kept",
        long_table(60)
    ));
    assert!(page.plain().lines().nth(1).unwrap().starts_with("dialog \"Terms\""));
    page.has("Draft kept").has("the page behind the dialog").lacks("table");
    server.call("scroll", json!({ "dy": 200 })).has("Scrolled region");
    assert_eq!(server.js("scrollY"), 0);
    server.call("snapshot", json!({ "find": "table" })).has("60 rows");
    server.click("text=Agree").has("60 rows").lacks("dialog \"");
}

#[test]
fn a_closed_shadow_root_is_read_and_stays_closed_to_the_page() {
    let (site, server, page) = open(
        "<div id=host></div><script>const root = host.attachShadow({ mode: 'closed' });
        root.innerHTML = `<input aria-label=Note><button>Send off</button>`;
        root.lastChild.onclick = () => log([root.firstChild.value, root.mode, host.shadowRoot].join())</script>",
    );
    server.fill(&[("label=Note", "late")]);
    server.click(&page.find("Send off"));
    assert_eq!(site.log(), ["late,closed,"]);
}

#[test]
fn the_table_that_a_canvas_holds_is_read() {
    let (_site, server, page) =
        open("<canvas><table role=grid><tr><th>Lot<th>Count<tr><td>L-7<td>12<tr><td>L-8<td>5</table></canvas>");
    page.has("L-7 | 12");
    server.call("table", json!({ "target": "canvas" })).has("2 of 2 rows").has("L-8 | 5");
}

#[test]
fn the_parts_of_a_control_are_not_listed_unless_they_act_apart() {
    let (_site, _server, page) = open(
        "<button aria-label=Run><span class=start></span><span class=content>▶</span></button>
        <div role=tab>Notes <span title='Close Notes'>×</span></div>
        <div role=grid><div role=row><div role=gridcell>K1</div><span style='display:block;width:4px;height:9px;cursor:col-resize'></span><div role=gridcell>7</div></div></div>
        <script>document.querySelectorAll('span').forEach(part => part.addEventListener('mousedown', () => {}))</script>",
    );
    page.has_lines(&["button \"Run\" [e]"]).has("clickable \"Close Notes\"").has("K1 | 7");
    assert_eq!(page.plain().matches("clickable").count(), 1);
}

#[test]
fn find_matches_what_a_snapshot_prints_and_a_batch_has_a_tables_rows() {
    let (_site, server, _) = open(&format!(
        "<button disabled>Save</button><hr><p>a<p>b<p>c<p><input aria-label=Room value=12>{}",
        long_table(8)
    ));
    for printed in ["button \"Save\" [e1] disabled", "disabled", "textbox \"Room\" = \"12\""] {
        server.call("snapshot", json!({ "find": printed })).has("1 line with");
    }
    let steps = json!([{ "do": "snapshot", "find": "Save" }, { "do": "read" }, { "do": "table" }]);
    server.call("batch", json!({ "steps": steps })).has("8 of 8 rows").lacks("more row");
}

#[test]
fn a_long_table_is_short_on_a_page_that_a_click_leads_to_and_whole_when_asked_for() {
    let (site, server) = (Site::start(), Server::pooled());
    let row = |row| {
        format!(
            "<tr><td>{row}<td><a href=/{row}>Crane fault in bay {row}.</a><td>Night shift<td><a href=/{row}/edit>Edit</a>"
        )
    };
    site.page("/", "<a href=/list>Faults</a>");
    site.page(
        "/list",
        &format!(
            "<table><thead><tr><th>No.<th>Subject<th>Owner<th><tbody>{}</table>",
            (1..=40).map(row).collect::<String>()
        ),
    );
    server.go(&site.url("/"));
    server.click("text=Faults").has("bay 10.").has("30 more rows");
    server.snapshot().has("bay 40.");
    server.go(&site.url("/list")).has("bay 40.");
}

#[test]
fn what_changes_behind_a_dialog_is_told_and_what_shows_above_it_is_listed() {
    let (_site, server, page) = open(&format!(
        "<!doctype html><p id=state>Open</p>{}<div style='position:fixed;inset:0;background:#0008'><div role=dialog style='margin:80px;background:white'>
        <button onclick=\"state.textContent = 'Shipped'\">Ship</button></div></div><p style='position:fixed;top:0;z-index:9;pointer-events:none'>Card declined",
        long_table(60)
    ));
    page.has("Card declined").lacks("Open");
    server.click("text=Ship").has("+ \"Shipped\"").lacks("table");
}

#[test]
fn only_the_slides_out_of_view_are_marked() {
    let slides: String = ["One", "Two", "Three"]
        .map(|name| format!("<div style='flex:0 0 200px'><a href=/{name}>{name}</a></div>"))
        .concat();
    let (_site, _server, page) = open(&format!(
        "<!doctype html><div style=width:200px;overflow:hidden><div style='display:flex;transform:translateX(-200px)'>{slides}</div></div>
        <div style=height:0;overflow:hidden><button style=position:absolute;top:150px>Undo</button></div>"
    ));
    page.shows(&[
        "off screen",
        "  link \"One\" [e]",
        "link \"Two\" [e]",
        "off screen",
        "  link \"Three\" [e]",
        "button \"Undo\" [e]",
    ]);
}

#[test]
fn an_action_with_find_gives_only_those_lines_of_a_new_page_and_all_of_its_messages() {
    let (site, server) = (Site::start(), Server::pooled());
    let menu: String = (1..9).map(|item| format!("<a href=/{item}>Item {item}</a><br>")).collect();
    site.page("/", "<a href=/list>Orders</a>").page("/1", &format!("<nav>{menu}</nav>"));
    site.page(
        "/list",
        &format!(
            "<nav>{menu}</nav><p role=alert>Stock is low</p>{}<button onclick=\"this.after('Added')\">Add order</button>",
            long_table(30)
        ),
    );
    server.go(&site.url("/"));
    let found = server.call("click", json!({ "target": "text=Orders", "find": "add order" }));
    let button = found.has("Only the 1 line").has("Stock is low").lacks("Item 1").find("Add order");
    server.call("click", json!({ "target": button, "find": "Item" })).has("Added").lacks("Item 1");
    server.call("click", json!({ "target": "text=Item 1", "find": "nowhere" })).has("Item 4").lacks("as before");
}
