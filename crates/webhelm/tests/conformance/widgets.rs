//! The habits of component libraries, each in the smallest page that has it.

use crate::harness::*;

#[test]
fn an_animation_in_a_shadow_root_is_waited_for() {
    let (_site, server, _) = open(
        "<div id=host></div><button onclick=\"panel.animate({ opacity: [1, 0] }, 250).onfinish = () => panel.remove()\">Close</button>
        <script>host.attachShadow({ mode: 'open' }).innerHTML = '<p>Panel</p>'; var panel = host.shadowRoot.firstChild</script>",
    );
    server.click("button").shows(&["- \"Panel\""]);
}

#[test]
fn keys_reach_an_editor_that_takes_them_in_a_hidden_textarea() {
    let (_site, server, _) = open(
        "<div id=editor><div style='height:0;overflow:hidden'><textarea oninput='view.textContent += value; value = ``'></textarea></div>
        <div id=view tabindex=-1 onclick=';'>let </div></div>",
    );
    server.call("type", json!({ "target": "#view", "text": "a" })).has("let a");
    server.call("type", json!({ "target": "#editor", "text": "b" })).has("let ab");
    server.click("#editor");
}

#[test]
fn a_wrapper_that_several_controls_fill_is_not_clicked() {
    let (site, server, _) = open(
        "<div id=bar style='display:flex'><button style='flex:1'>Save</button><button style='flex:1'>Delete</button></div><script>onclick = () => log(1)</script>",
    );
    server.refused_click("#bar").has("filled by other controls");
    assert_eq!(site.log(), [""; 0]);
}

#[test]
fn what_a_submit_does_to_the_field_is_told_after_the_fill() {
    let (_site, server, _) = open(
        "<form onsubmit=\"out.textContent = task.value; task.value = ''; return false\"><input id=task aria-label=Task></form><p id=out>",
    );
    let reply = server.call("fill", json!({ "fields": [{ "target": "#task", "value": "Cook" }], "submit": true }));
    reply.shows(&["Pressed Enter.", "~ textbox \"Task\" [e]", "+ \"Cook\""]);
}

#[test]
fn a_virtual_grid_is_shown_as_it_is_on_the_screen_and_says_that_it_has_more() {
    let row = |index, cell: &str| format!("<div role=row aria-rowindex={index}><div role=gridcell>{cell}</div></div>");
    let (_site, server, page) = open(&format!(
        "<div role=grid aria-rowcount=1001><div role=row aria-rowindex=1><div role=columnheader>Id</div>
        <div role=columnheader aria-sort=descending>Item</div></div><div>{}{}</div><div>{}{}</div></div>",
        row(3, "8"),
        row(2, "7"),
        row(3, "Hose"),
        row(2, "Pump")
    ));
    let table = "table [e] 1,000 rows (only some are in the page: scroll it for others)";
    page.shows(&[table, "  Id | Item (sorted descending)", "  7 | Pump", "  8 | Hose"]);
    server.call("snapshot", json!({ "find": "Valve" })).has(table);
}

#[test]
fn a_modal_is_marked_and_named_as_the_cover_and_goes_in_one_line() {
    let (_site, server, page) = open(
        "<button>Behind</button><div id=layer><div style='position:fixed;inset:0'></div>
        <div role=dialog aria-modal=true aria-label=Sure? style='position:fixed;top:50%'><p>Really</p><button onclick=layer.remove()>No</button></div></div>",
    );
    page.has("dialog \"Sure?\" [e] modal");
    let refusal = server.refused("click", json!({ "target": "text=Behind", "timeout_ms": 100 }));
    assert_eq!(refusal.find("covered by dialog"), page.find("dialog"));
    server.click("text=No").shows(&["- dialog \"Sure?\" [e] modal"]);
}

#[test]
fn a_button_that_appears_on_hover_is_told_with_its_item() {
    let (_site, server, _) = open(
        "<style>li:not(:hover) button { display: none }</style><ul><li><p>Cook</p><button>Delete</button><li><p>Shop</p><button>Delete</button></ul>",
    );
    server.call("hover", json!({ "target": "text=Shop" })).shows(&["+ button \"Delete\" [e] in \"Shop\""]);
}

#[test]
fn names_come_from_generated_text_and_helpers_stay_out_of_sight() {
    let (site, server, page) = open(
        "<style>#h::before { content: 'Heading 1' }</style><p><span id=h role=button></span>
        <p><input aria-hidden=true tabindex=-1><button aria-label='Stores the profile' onclick=log(1)>Save</button>
        <p><x-button id=x onclick=''>Send</x-button><script>x.attachShadow({ mode: 'open' }).innerHTML = '<button><slot></slot></button>';
        x.style.cursor = 'pointer'</script>",
    );
    page.shows(&["button \"Heading 1\" [e]", "button \"Stores the profile\" [e] = \"Save\"", "button \"Send\" [e]"]);
    server.click("role=button[name=Save]");
    assert_eq!(site.log(), ["1"]);
}

#[test]
fn a_change_of_place_alone_is_not_told_as_no_change() {
    let (_site, server, page) = open(
        "<span id=handle tabindex=0 style='position:absolute;width:20px;height:20px'></span>
        <script>onmousemove = e => e.buttons && (handle.style.left = e.clientX + 'px')</script>",
    );
    server.call("drag", json!({ "target": page.find("handle"), "dx": 80 })).has("but the place or look");
}
