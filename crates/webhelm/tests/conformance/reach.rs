//! Getting the pointer to what a person could click.

use serde_json::json;

use crate::harness::*;

#[test]
fn what_holds_a_control_is_hovered_over_to_bring_it_out() {
    let (site, server, page) = open(
        "<table><tr><th>Crate<th>Place<tr onmouseover=\"acts.style.left = 0\"><td>One<div id=acts style='position:relative;left:-9999px'><a href=# onclick=\"log('retired')\">Retire</a></div><td>Yard</table>
        <div style='width:80px' onmouseover=\"first.style.display = ''\">File<div id=first style=display:none>
        <div onmouseover=\"second.style.display = ''\">Export<div id=second style=display:none><a href=# onclick=\"log('csv')\">CSV</a></div></div></div></div>",
    );
    server.click(&page.has("(off screen) link \"Retire\"").find("Retire"));
    server.click("text=CSV");
    assert_eq!(site.log(), ["retired", "csv"]);
}

#[test]
fn a_row_is_scrolled_clear_of_bars_that_cover_the_middle_and_both_ends() {
    let rows: String =
        (0..40).map(|row| format!("<p style=height:90px><button onclick='log({row})'>Row {row}.</button>")).collect();
    let bar = "position:fixed;left:0;width:100%;background:gray";
    let (site, server, _) = open(&format!(
        "<!doctype html><div style='{bar};top:0;height:55%'></div><div style='{bar};bottom:0;height:15%'></div><div style=height:600px></div>{rows}<div style=height:600px></div>"
    ));
    for row in [30, 3] {
        server.click(&format!("text=Row {row}."));
    }
    assert_eq!(site.log(), ["30", "3"]);
}

#[test]
fn a_clear_layer_takes_the_click_only_for_what_has_no_use_for_one() {
    let layer = "position:absolute;top:0;left:0;width:200px;height:60px";
    let (site, server, _) = open(&format!(
        "<div style=position:relative><div id=map style='width:200px;height:60px;background:tan'></div><div style='{layer}' onclick=\"log('map')\"></div></div>
        <div style=height:900px></div>
        <div style=position:relative><button id=go style='width:200px;height:60px'>Go</button><div style='{layer}' onclick=\"log('shield')\"></div></div>"
    ));
    server.click("#map");
    server.refused("click", json!({ "target": "#go", "timeout_ms": 700 })).has("covered").has("was scrolled");
    assert_eq!(site.log(), ["map"]);
}
