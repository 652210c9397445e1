//! Widgets that offer a choice, made by hand. They have no library's classes.

use crate::harness::*;

#[test]
fn a_dropdown_of_divs_is_opened_and_its_item_clicked() {
    let (site, server, _) = open(
        "<div id=d style='cursor:pointer' onclick=\"m.style.display = m.style.display ? '' : 'none'\">Pick one</div>
        <div id=m style='display:none;position:absolute;background:white'><div onclick='pick(this)'>Chile</div><div onclick='pick(this)'>Norway</div></div>
        <p><button id=b type=button onclick=\"log('pressed')\">Delete</button>
        <script>function pick(item) { log(d.innerHTML = item.innerHTML); m.style.display = 'none' }</script>",
    );
    server.refused_fill(&[("#d", "Norwa")]).has("no option \"Norwa\"").has("\"Chile\", \"Norway\"");
    server.snapshot().lacks("Chile");
    server.fill(&[("#d", "Norway")]).has("Chose \"Norway\"");
    server.refused_fill(&[("#b", "Norway")]).has("not a field");
    assert_eq!(site.log(), ["Norway"]);
}

#[test]
fn a_group_takes_the_labels_of_its_members() {
    let (site, server, page) = open(
        "<fieldset><legend>Extras</legend><input type=checkbox id=a checked><label for=a>Crane</label>
        <input type=checkbox id=b><label for=b>Escort</label><input type=checkbox id=c><label for=c>Rope</label></fieldset>
        <div role=group aria-label=Payment id=g><button type=button aria-pressed=true onclick='press(this)'>Cash</button>
        <button type=button aria-pressed=false onclick='press(this)'>Card</button></div>
        <ul role=listbox aria-label=Size><li role=option id=s aria-selected=true onclick='take(this)'>Small</li><li role=option id=l aria-selected=false onclick='take(this)'>Large</li></ul>
        <button id=send type=button onclick=\"log([a.checked, b.checked, c.checked].join())\">Send</button>
        <script>function press(button) { for (var all = g.getElementsByTagName('button'), i = 0; i < 2; i++) all[i].setAttribute('aria-pressed', '' + (all[i] == button)); log(button.innerHTML) }
        function take(item) { s.setAttribute('aria-selected', '' + (item == s)); l.setAttribute('aria-selected', '' + (item == l)); log(item.innerHTML) }</script>",
    );
    server.refused_fill(&[("label=Extras", "[\"Escort\", \"Ropes\"]")]).has("no option \"Ropes\"");
    let size = page.find("listbox \"Size\"");
    server.fill(&[("label=Extras", "[\"Escort\", \"Rope\"]"), ("label=Payment", "Card"), (&size, "Large")]);
    server.fill(&[("text=Card", "true")]).has("pressed");
    server.click("#send");
    assert_eq!(site.log(), ["Card", "Large", "false,true,true"]);
}

#[test]
fn a_cell_is_edited_in_the_field_that_it_brings_up() {
    let (site, server, _) = open(
        "<form onsubmit=\"log('sent'); return false\"><table><tr><th>Part<th>Count<tr><td id=part>Bolt<td id=count ondblclick='edit(this)'>4</td></table></form>
        <script>function edit(cell) { cell.innerHTML = '<input size=3>'; var field = cell.firstChild; field.focus();
        field.onblur = function () { log(field.value); cell.innerHTML = Math.min(field.value, 50) } }</script>",
    );
    server.refused_fill(&[("#part", "Nut")]).has("not a field");
    server.fill(&[("#count", "12")]).has("Filled");
    server.refused_fill(&[("#count", "99")]).has("holds \"50\"");
    assert_eq!(site.log(), ["12", "99"]);
}
