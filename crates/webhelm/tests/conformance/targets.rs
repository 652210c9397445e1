//! Locators.

use crate::harness::*;

#[test]
fn every_target_form_finds_its_element() {
    let (site, server, _) = open(
        r#"<button id="1st:x" name="go" class="big red" data-testid="t">It's "here"</button><a href=#>Read more</a>
        <label>Age <input></label><input type=submit value=Send><em>plain <b>words</b></em>
        <script>addEventListener('click', e => e.isTrusted && log(e.target.localName), true)</script>"#,
    );
    let forms = [
        ("css=.big", "button"),
        ("button.red", "button"),
        ("xpath=//button", "button"),
        ("//a/text()", "a"),
        ("id=1st:x", "button"),
        ("name=go", "button"),
        ("class=red big", "button"),
        ("tag=A", "a"),
        ("link=read more", "a"),
        ("link*=read", "a"),
        ("text=It's \"here\"", "button"),
        ("text=Send", "input"),
        ("text=words", "b"),
        ("text*=ord", "b"),
        ("label*=ag", "input"),
        ("label=Age", "input"),
        ("testid=t", "button"),
        ("role=link", "a"),
        ("role=button[name=\"Send\"]", "input"),
    ];
    for (target, _) in forms {
        server.click(target);
    }
    assert_eq!(site.log(), forms.map(|(_, tag)| tag));
}

#[test]
fn visible_and_exact_matches_and_controls_are_preferred() {
    let (site, server, _) = open(
        "<h1>Save</h1><button hidden onclick=log('hidden')>Save</button><button onclick=log('all')>Save all</button>
        <button onclick=log('exact')><span>Save</span></button>",
    );
    server.click("text=Save");
    server.click("role=button[name=save]");
    assert_eq!(site.log(), ["exact", "exact"]);
}

#[test]
fn equal_matches_are_listed_with_refs_and_none_is_clicked() {
    let (site, server, _) = open(
        "<ul><li>Alice <button onclick=log('a')>Delete</button><li>Bob <button onclick=log('b')>Delete</button></ul>",
    );
    let refusal = server.refused_click("text=Delete");
    refusal
        .has("matches 2 elements")
        .shows(&["  button \"Delete\" [e] in \"Alice\"", "  button \"Delete\" [e] in \"Bob\""]);
    assert_eq!(site.log(), [""; 0]);
    server.click(refusal.text.lines().last().unwrap().split(" in ").next().unwrap());
    assert_eq!(site.log(), ["b"]);
}

#[test]
fn no_match_lists_the_nearest_names() {
    let (_site, server, _) = open("<a href=#>Home</a><button>Submit order</button><input id=username>");
    let refused = |target| server.refused("click", json!({ "target": target, "timeout_ms": 200 }));
    refused("text=Sumbit order")
        .has("Nothing matches text=Sumbit order")
        .has("button \"Submit order\" [e]")
        .lacks("Home");
    refused("#user_name").has("textbox \"username\" [e]");
}

#[test]
fn a_bad_selector_is_named_and_the_page_is_untouched() {
    let (_site, server, _) = open("<input id=i>");
    server.fill(&[("#i", "kept")]);
    server.refused_click("div[[").has("not a valid selector").has("text=");
    server.refused_click("xpath=//[").has("not a valid selector");
    server.refused_click("role=button[level=2]").has("role=button[name=\"Save\"]");
    server.snapshot().has("= \"kept\"");
}

#[test]
fn a_locator_waits_for_its_element_to_appear_and_be_enabled() {
    let site = Site::start();
    site.answer("/poll", Answer::text("").held()).page(
        "/",
        "<body><script>fetch('/poll').then(() => { document.body.innerHTML = '<button disabled onclick=log(1)>Late</button>';
        setTimeout(() => document.body.firstChild.disabled = false, 200) })</script>",
    );
    let server = Server::pooled();
    server.go(&site.url("/"));
    let click = server.begin("click", json!({ "target": "text=Late", "timeout_ms": 60_000 }));
    server.receive(|message| message["params"]["message"] == "Waiting for text=Late to be ready");
    site.release();
    server.end(click).succeeded();
    assert_eq!(site.log(), ["1"]);
}

#[test]
fn a_part_of_a_name_matches_only_when_a_part_is_asked_for() {
    let (site, server, _) = open(
        "<button onclick=log('all')>Delete all</button><button onclick=log('revoke')>Revoke access</button>
        <label for=s>Status: <a href=/help>Help</a></label><select id=s onchange=log(value)><option>Open<option value=no>Not approved</select>",
    );
    server.refused_click("text=Delete").has("button \"Delete all\" [e]").has("must match whole");
    server.refused("click", json!({ "target": "text=OK", "timeout_ms": 300 }));
    server.refused_fill(&[("label=status", "Approved")]).has("Not approved");
    server.click("text*=delete");
    assert_eq!(site.log(), ["all"]);
}

#[test]
fn a_control_is_named_by_the_row_that_has_a_text() {
    let rows = ["L-12", "L-1", "L-1 copy", "L-7-2"]
        .map(|id| format!("<tr><td>{id}<td>Pump<td><button onclick=\"log('{id}')\"><img alt=Edit> Edit</button>"));
    let (site, server, _) = open(&format!("<table>{}</table>", rows.concat()));
    server.click("row=L-1 >> text=Edit");
    server.click("row=copy >> button");
    server.refused_click("row=Pump >> text=Edit").has("4 ");
    server.refused("click", json!({ "target": "row=L-7 >> text=Edit", "timeout_ms": 300 }));
    assert_eq!(site.log(), ["L-1", "L-1 copy"]);
}
