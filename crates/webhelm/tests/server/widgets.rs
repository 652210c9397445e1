//! One `browser_fill` for third-party widgets, judged by what their forms would send.

use std::process::Command;

use crate::harness::*;

const JQUERY: &str = "jquery/dist/jquery.min.js";

fn with(libraries: &[&str], html: &str) -> (Site, Server) {
    let (site, server) = (Site::start(), Server::start());
    let send = "<button type=button onclick='log([...new FormData(document.forms[0])].map(pair => pair.join(`=`)).join(`&`))'>Send</button>";
    site.page("/", &format!("{}<form>{html}</form>{send}", site.libraries(libraries)));
    server.go(&site.url("/"));
    (site, server)
}

fn sent(site: &Site, server: &Server) -> String {
    server.click("text=Send");
    site.log().pop().unwrap()
}

#[test]
fn select2_takes_listed_fetched_and_several_options() {
    let (site, server) = with(
        &[JQUERY, "select2/dist/js/select2.min.js", "select2/dist/css/select2.min.css"],
        "<p><label for=a>Country</label><select id=a name=a><option>Chile<option>Norway</select>
        <p><label for=b>City</label><select id=b name=b></select><p><label for=c>Tags</label><select id=c name=c multiple></select>
        <script>const cities = ['Bergen', 'Oslo', 'Oslo Airport', 'Tromsø, Norway'];
        const transport = (asked, done) => { setTimeout(done, 80, { results: cities.filter(city => city.includes(asked.data.term)).map(text => ({ id: text, text })) }) };
        $('#a').select2({ width: 200 }); $('#b, #c').select2({ width: 200, minimumInputLength: 1, ajax: { delay: 250, transport } })</script>",
    );
    server.refused_fill(&[("label=City", "Osloo")]).has("no option \"Osloo\"").has("\"Oslo\", \"Oslo Airport\"");
    let filled = server.fill(&[
        ("label=Country", "Norway"),
        ("label=City", "Oslo"),
        ("label=Tags", "[\"Bergen\", \"Tromsø, Norway\"]"),
    ]);
    filled.has("Chose \"Bergen\", \"Tromsø, Norway\"");
    assert_eq!(sent(&site, &server), "a=Norway&b=Oslo&c=Bergen&c=Tromsø, Norway");
    let shown = server.snapshot().lacks("select \"").has("= \"Norway\" collapsed").find("combobox \"Country\"");
    server.fill(&[(&shown, "Chile")]);
    assert!(sent(&site, &server).starts_with("a=Chile&"));
}

#[test]
fn react_select_and_a_controlled_input_take_their_values() {
    let mut bundler = Command::new(node_modules().join(".bin/esbuild"));
    let entry = in_repository("crates/webhelm/tests/widgets/react.mjs");
    let bundle = bundler.arg(entry).args(["--bundle", "--minify"]).output().unwrap();
    let (site, server) = with(
        &[],
        &format!(
            "<div id=app></div><script>{}</script>",
            String::from_utf8(bundle.stdout).unwrap().replace("</script", "<\\/script")
        ),
    );
    server.refused_fill(&[("label=Flavour", "Vanila")]).has("no option").has("\"Vanilla\"");
    server.fill(&[
        ("label=Flavour", "Vanilla"),
        ("label=Toppings", "[\"Mint\", \"Mint chip\"]"),
        ("label=Size", "Mint"),
        ("label=Code", "ab1"),
    ]);
    assert_eq!(sent(&site, &server), "Flavour=vanilla&Toppings=mint&Toppings=mint chip&Size=mint&code=AB1");
}

#[test]
fn date_pickers_take_any_date_that_has_one_meaning() {
    let (site, server) = with(
        &[JQUERY, "jquery-ui-dist/jquery-ui.min.js", "jquery-ui-dist/jquery-ui.min.css", "flatpickr/dist/flatpickr.min.js", "flatpickr/dist/flatpickr.min.css"],
        "<label>Start <input name=a readonly value=11/20/2025></label><label>End <input name=b value=1.1.2020></label>
        <label>Born <input name=c value=2026-05-01></label><label>Due <input name=d placeholder=dd/mm/yyyy></label><label>Sent <input name=e type=date></label>
        <label>Town <input name=f></label><div style='height: 350px'></div>
        <script>$('[name=a]').datepicker({ maxDate: '03/10/2026', showAnim: '' }); $('[name=b]').datepicker({ dateFormat: 'd.m.yy', changeYear: true });
        flatpickr('[name=c]'); $('[name=f]').autocomplete({ source: ['Oslo', 'Oslofjord'], select: (_, ui) => log('picked ' + ui.item.value) })</script>",
    );
    for field in ["label=Start", "label=Sent"] {
        server
            .refused_fill(&[(field, "11/12/2012")])
            .has("11 December 2012 (2012-12-11) or 12 November 2012 (2012-11-12)");
    }
    server.fill(&[
        ("label=Start", "2026-02-03"),
        ("label=End", "5 March 2024"),
        ("label=Born", "Dec 31, 2025"),
        ("label=Due", "2026-03-05"),
        ("label=Sent", "13/03/2026"),
        ("label=Town", "Oslo"),
    ]);
    assert_eq!(sent(&site, &server), "a=02/03/2026&b=5.3.2024&c=2025-12-31&d=05/03/2026&e=2026-03-13&f=Oslo");
    assert_eq!(site.log()[0], "picked Oslo");
    server.fill(&[("label=Town", "Nowhere")]);
    server.refused_fill(&[("label=Start", "2026-03-11")]).has("that day is disabled");
}

#[test]
fn masks_sliders_editors_and_sortable_lists_work() {
    let (site, server) = with(
        &["imask/dist/imask.min.js", "nouislider/dist/nouislider.min.js", "nouislider/dist/nouislider.min.css", "quill/dist/quill.js", "quill/dist/quill.core.css", "sortablejs/Sortable.min.js"],
        "<label>Phone <input name=phone id=phone></label><div id=slider style='margin: 30px'></div><div id=editor><p>Old</div>
        <ul id=native><li>A1<li>A2<li>A3</ul><ul id=mouse><li>B1<li>B2<li>B3</ul>
        <script>IMask(phone, { mask: '(000) 000-0000', lazy: false }); const quill = new Quill('#editor');
        noUiSlider.create(slider, { start: 10, step: 5, range: { min: 0, max: 500 } });
        new Sortable(native); new Sortable(mouse, { forceFallback: true });
        document.forms[0].onformdata = ({ formData }) => formData.append('rest', [slider.noUiSlider.get(), quill.getText(), native.textContent, mouse.textContent])</script>",
    );
    server.refused_fill(&[("role=slider", "12")]).has("cannot be set to 12");
    server.fill(&[("label=Phone", "5551234567"), ("role=slider", "235"), (".ql-editor", "One\nTwo")]);
    for list in ["A", "B"] {
        server.call("drag", json!({ "target": format!("text={list}1"), "to": format!("text={list}3") }));
    }
    assert_eq!(sent(&site, &server), "phone=(555) 123-4567&rest=235.00,One\nTwo\n,A2A3A1,B2B3B1");
}

#[test]
fn a_menu_that_opens_under_the_pointer_gives_the_item_that_is_clicked() {
    let (site, server) = with(
        &[JQUERY, "jquery-ui-dist/jquery-ui.min.js", "jquery-ui-dist/jquery-ui.min.css"],
        "<input name=land aria-label=Land><p style='margin: 4px; width: 90px'>Rest</p>
        <script>$('input').autocomplete({ source: ['Nepal', 'Netherlands', 'New Zealand'] })</script>",
    );
    server.click("text=Rest");
    server.click(&server.fill(&[("label=Land", "Ne")]).find("New Zealand"));
    assert_eq!(sent(&site, &server), "land=New Zealand");
}

#[test]
fn a_slider_without_a_role_is_set_by_the_number_that_follows_it() {
    let (site, server) = with(
        &[JQUERY, "jquery-ui-dist/jquery-ui.min.js", "jquery-ui-dist/jquery-ui.min.css"],
        "<div><p>From 1 to 90<div id=shown></div><input name=n value=90 readonly></div><div id=mute></div>
        <script>$('#shown').slider({ min: 1, max: 90, value: 90, slide: (_, ui) => $('input').val(ui.value) }); $('#mute').slider()</script>",
    );
    server.fill(&[("#shown span", "37")]).has("= \"37\"");
    server.refused_fill(&[("#mute span", "5")]).has("states no value").has("browser_drag");
    assert_eq!(sent(&site, &server), "n=37");
}

#[test]
fn words_are_selected_for_a_toolbar_or_a_key_and_a_password_is_not() {
    let (site, server) = with(
        &[],
        "<div contenteditable id=editor>cat<i>s and c</i>at</div><textarea name=t>one two one</textarea><input type=password value=abcd>
        <script>document.forms[0].onformdata = ({ formData }) => formData.append('html', editor.innerHTML)</script>",
    );
    let select = |target: &str, text: &str| server.attempt("click", json!({ "target": target, "select": text }));
    select("#editor", "cat").succeeded().has("Selected \"cat\"");
    server.call("type", json!({ "text": "X" }));
    select("textarea", "one").succeeded().has("the first of 2");
    server.call("press", json!({ "key": "Delete", "count": 2 })).has("Pressed Delete 2 times");
    select("textarea", "three").has("does not have the text");
    select("input", "ab").has("its value is never shown");
    assert_eq!(sent(&site, &server), "t=two one&html=cat<i>s and X</i>");
}

#[test]
fn a_mask_that_moves_its_caret_late_gets_its_keys_in_order() {
    let (site, server) = with(
        &[JQUERY, "jquery.maskedinput/src/jquery.maskedinput.js"],
        "<input name=part><input name=late onfocus='setTimeout(() => { if (!value) value = `00:00`; setSelectionRange(0, 2) }, 0)'>
        <script>$('[name=part]').mask('999-99-9999').on('focus', event => setTimeout(() => event.target.setSelectionRange(0, 0), 40))</script>",
    );
    server.call("type", serde_json::json!({ "target": "[name=part]", "text": "123456789" }));
    server.fill(&[("[name=late]", "14:30")]);
    assert_eq!(sent(&site, &server), "part=123-45-6789&late=14:30");
}

#[test]
fn a_field_of_chips_takes_a_list_in_place_of_its_own_and_its_form_is_not_sent() {
    let (site, server) = with(
        &[],
        "<label for=kept>To</label><textarea id=kept name=to tabindex=-1 style=position:absolute;opacity:0;left:-5000px onfocus=real.focus()></textarea>
        <div id=box style='border:1px solid'><input id=real style=border:0></div><button>Save</button>
        <script>const keep = () => kept.value = [...box.querySelectorAll('b')].map(chip => chip.textContent);
        const add = text => { real.insertAdjacentHTML('beforebegin', `<span><b>${text}</b><i onclick='parentNode.remove(); keep()'>×</i></span>`); real.value = ''; keep() };
        add('ann'); real.onkeydown = event => { event.key == 'Enter' && add(real.value) }; real.form.onsubmit = () => { log('sent'); return false }</script>",
    );
    server.snapshot().lacks("off screen").has("textbox \"To\" [e").has("= \"ann\"");
    server.fill(&[("#kept", "[\"bo\", \"kim\"]")]).has("Chose \"bo\", \"kim\"");
    assert_eq!(sent(&site, &server), "to=bo,kim");
    assert_eq!(site.log().len(), 1);
}

/// A list without a library. `pick` runs with `option` when that is clicked.
fn handmade(options: &[&str], several: bool, pick: &str) -> (Site, Server) {
    with(&[], &format!(
        "<input type=hidden name=held id=held value=Chile><div id=face role=combobox tabindex=0 aria-label=Country aria-controls=list style='border:1px solid'>Chile</div>
        <div id=list role=listbox aria-multiselectable={several} hidden style=position:absolute;background:white></div>
        <script>let chosen = ['Chile']; const draw = () => list.replaceChildren(...{options:?}.map(option => Object.assign(document.createElement('div'),
        {{ role: 'option', textContent: option, ariaSelected: chosen.includes(option), onclick: () => {{ {pick}; held.value = chosen; draw() }} }})));
        face.onclick = () => {{ face.ariaExpanded = !(list.hidden = !list.hidden); draw() }}</script>"
    ))
}

#[test]
fn a_list_that_shows_only_a_count_is_judged_by_its_options_and_left_alone_if_one_is_missing() {
    let pick = "chosen = chosen.includes(option) ? chosen.filter(one => one != option) : [...chosen, option]; face.textContent = chosen.length + ' selected'";
    let (site, server) = handmade(&["Chile", "Niger", "Norway"], true, pick);
    server.fill(&[("label=Country", "[\"Niger\", \"Norway\"]")]);
    server.refused_fill(&[("label=Country", "[\"Chile\", \"Narnia\"]")]).has("no option \"Narnia\"");
    assert_eq!(sent(&site, &server), "held=Niger,Norway");
}

#[test]
fn twins_and_a_list_of_values_are_refused_where_one_is_chosen() {
    let pick = "chosen = [option]; face.textContent = option; face.click()";
    let (site, server) = handmade(&["Chile", "Niger", "Norway", "Portland", "Portland"], false, pick);
    server.refused_fill(&[("label=Country", "[\"Niger\", \"Norway\"]")]).has("takes one option");
    server.refused_fill(&[("label=Country", "Portland")]).has("several options").has("option \"Portland\"");
    server.click("#face");
    assert_eq!(sent(&site, &server), "held=Chile");
}

#[test]
fn a_menu_of_commands_is_no_field() {
    let (site, server) = with(
        &[],
        "<button type=button aria-haspopup=menu onclick='list.hidden = !list.hidden'>Actions</button>
        <div role=menu id=list hidden><div role=menuitem onclick=\"log('deleted')\">Delete</div><div role=menuitem>Copy</div></div>",
    );
    server.refused_fill(&[("text=Actions", "Delete")]).has("menu of commands");
    assert_eq!(site.log(), [""; 0]);
}

#[test]
fn a_range_behind_a_drawn_slider_gets_the_keys_that_commit_it() {
    let (site, server) = with(
        &[],
        "<input type=range aria-label=Hours value=0 max=12 style=opacity:0 onkeyup='event.isTrusted && (held.value = value)'><input type=hidden name=held id=held>",
    );
    server.fill(&[("label=Hours", "5")]);
    assert_eq!(sent(&site, &server), "held=5");
}
