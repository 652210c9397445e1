//! A ref means what the agent saw.

use crate::harness::*;

/// Each layout has two records, whose `.name` and `.tick` a test changes.
const LAYOUTS: [&str; 5] = [
    "<table><tr><td class=name>Alice<td class=tick>12:00:01<td><button>Delete</button><tr><td>Carol<td>12:00:01<td><button>Delete</button></table>",
    "<ul><li><span class=name>Alice</span> <i class=tick>12:00:01</i> <button>Delete</button><li>Carol <button>Delete</button></ul>",
    "<div><div><b class=name>Alice</b><i class=tick>12:00:01</i><div><button>Delete</button></div></div><div><b>Carol</b><div><button>Delete</button></div></div></div>",
    "<div role=grid><div role=row><div role=gridcell class=tick>12:00:01</div><div role=gridcell class=name>Alice</div><div role=gridcell><button>Delete</button></div></div></div>",
    "<table><tr><td>1<td class=name>Alice<td class=tick>12:00:01<td><ul><li><a href=#>Delete</a><li><a href=#>Edit</a></ul></table>",
];

const LOG_CLICKS: &str =
    "<script>onclick = e => { e.preventDefault(); log(document.querySelector('.name').textContent) }
    function set(what, text) { document.querySelector(what).textContent = text }</script>";

#[test]
fn recycled_row_refuses_the_old_ref() {
    let (site, server) = (Site::start(), Server::pooled());
    for layout in LAYOUTS {
        let old = server.go(&site.page("/", &format!("{layout}{LOG_CLICKS}")).url("/")).find("Delete");
        server.js("set('.name', 'Bob')");
        let refusal = server.refused_click(&old);
        refusal.has("stale").has("Alice").has("Bob");
        assert_eq!(site.log(), [""; 0], "{layout}");

        let new = server.snapshot().find("Delete");
        assert_ne!(new, old);
        assert_eq!(refusal.find("is now"), new);
        server.refused_click(&old);
    }
}

#[test]
fn a_cell_that_is_seen_to_tick_keeps_the_ref() {
    let (site, server) = (Site::start(), Server::pooled());
    let clock = "<script>var ticks = 10; setInterval(() => set('.tick', '12:00:' + ticks++), 300)</script>";
    for layout in LAYOUTS {
        let delete = server.go(&site.page("/", &format!("{layout}{LOG_CLICKS}{clock}")).url("/")).find("Delete");
        server.js("new Promise(done => setTimeout(done, 300))");
        server.click(&delete);
    }
    assert_eq!(site.log(), ["Alice"; LAYOUTS.len()]);
}

#[test]
fn a_time_that_changes_once_is_another_record() {
    let (site, server) = (Site::start(), Server::pooled());
    let delete = server.go(&site.page("/", &format!("{}{LOG_CLICKS}", LAYOUTS[0])).url("/")).find("Delete");
    server.js("set('.tick', '12:30:01')");
    server.refused_click(&delete).has("12:30:01");
    assert_eq!(site.log(), [""; 0]);
}

#[test]
fn a_pane_or_a_dialog_that_shows_another_record_refuses_the_old_ref() {
    let (site, server) = (Site::start(), Server::pooled());
    let (name, buttons) = (
        "<b class=name>Invoice 17</b>",
        "<button onmouseup=\"set('.name', 'Invoice 42')\">Next</button><button>Void</button>",
    );
    for pane in [
        format!("<section><h2>{name}</h2>{buttons}</section>"),
        format!("<aside><h2>Details</h2>{buttons}<dl><dt>Number<dd>{name}</dl></aside>"),
        format!("<div role=dialog><h2>Confirm</h2><p>Void {name}?</p>{buttons}</div>"),
        format!("<h1>Invoice</h1><table><tr><th>Number<td>{name}<tr><td colspan=2>{buttons}</table>"),
        format!("<table><tr><td rowspan=2>{name}<td>Basic<td>Paid<tr><td>Backup<td>{buttons}</table>"),
        format!("<form onsubmit='return false'><h1>Survey</h1><p><label>{name} <input></label></p>{buttons}</form>"),
        format!("<div role=status>Deleted {name} {buttons}</div>"),
        format!("<table><tr><th>Room<th>{name}<tr><td>Blue<td>{buttons}</table>"),
        format!("<div>Open: {name} {buttons}</div>"),
        format!("<h1>Bills</h1><div>Invoice 3 <button>Void</button><br>{name} {buttons}</div>"),
    ] {
        let page = server.go(&site.page("/", &format!("{pane}{LOG_CLICKS}")).url("/"));
        server.click(&page.find("Next"));
        server.refused_click(page.text.rsplit("Void").next().unwrap().split(['[', ']']).nth(1).unwrap()).has("stale");
    }
    assert_eq!(site.log(), ["Invoice 42"; 10]);
}

#[test]
fn a_redraw_keeps_the_refs_of_all_but_twins() {
    let (site, server, page) = open(
        "<button onclick=draw()>Refresh</button><ul id=u></ul><script>function draw() { u.innerHTML = ['Ann', 'Bob', 'Bob']
        .map((who, at) => `<li>${who} <button onclick=log(this.at)>Open</button>`).join('');
        for (var at = 0; at < 3; at++) u.childNodes[at].lastChild.at = at } draw()</script>",
    );
    server.click(&page.find("Refresh")).lacks("Ann");
    server.click(&page.find("Ann"));
    server.refused_click(&page.find("Bob")).has("stale");
    assert_eq!(site.log(), ["0"]);
}

#[test]
fn a_counter_keeps_the_ref_of_the_button_that_works_it() {
    let (site, server, page) =
        open("<div><span id=n>0</span> <button onclick='log(n.innerHTML = +n.innerHTML + 1)'>More</button></div>");
    (0..3).for_each(|_| drop(server.click(&page.find("More"))));
    assert_eq!(site.log(), ["1", "2", "3"]);
}

#[test]
fn a_menu_keeps_its_refs_on_the_next_page_and_is_not_sent_again() {
    let links: String = (1..=9).map(|desk| format!("<li><a href=/desk?{desk}>Desk {desk}</a>")).collect();
    let menu = format!("<div role=navigation><ul>{links}</ul></div>");
    let (site, server, page) = open(&format!("{menu}<p>Start"));
    site.page("/desk", &format!("{menu}<p>A desk"));
    server.click(&page.find("Desk 2")).has("9 links as before").has("A desk").lacks("Desk 5");
    server.click(&page.find("Desk 5"));
    assert!(site.was_asked("/desk?5"));
}

#[test]
fn rows_that_differ_only_in_a_key_a_number_or_a_link_are_told_apart() {
    let (site, server, page) = open(
        "<table><tr id=a data-id=7><td>Pump<td><button>One</button>
        <tr><td>Valve<td id=b>1001<td><button>Two</button>
        <tr><td>Hose<td><a id=c href=/delete/1>Three</a>
        <tr><td><input id=d value=Ada><td><button>Four</button></table><script>onclick = () => log('clicked')</script>",
    );
    server.js("a.dataset.id = 8, b.textContent = 1002, c.href = '/delete/2', d.value = 'Bea'");
    for name in ["One", "Two", "Three", "Four"] {
        server.refused_click(&page.find(name)).has("stale");
    }
    assert_eq!(site.log(), [""; 0]);
}

#[test]
fn a_row_recycled_as_the_pointer_arrives_is_not_clicked() {
    let (site, server, page) =
        open_anew(&format!("{}{LOG_CLICKS}<script>onmouseover = () => set('.name', 'Bob')</script>", LAYOUTS[0]));
    server.refused_click(&page.find("Delete")).has("Bob").lacks("Clicked");
    assert_eq!(site.log(), [""; 0]);
}

#[test]
fn a_ref_follows_its_row_when_the_rows_are_sorted() {
    let (site, server, page) = open(
        "<ul id=u><li>Alice <button onclick=log('Alice')>Delete</button><li>Bob <button onclick=log('Bob')>Delete</button></ul>",
    );
    server.js("u.append(u.firstChild)");
    server.click(&page.find("Alice"));
    assert_eq!(site.log(), ["Alice"]);
}

#[test]
fn a_message_beside_a_field_keeps_its_ref() {
    let row =
        |name| format!("<div class=row><label for={name}>{name}</label><input id={name}><span>Required</span></div>");
    let (_site, server, page) = open(&(row("First") + &row("Last")));
    server.js("First.nextSibling.textContent = 'Too short'");
    server.fill(&[(&page.find("First"), "Ada")]);
}

#[test]
fn a_renamed_removed_or_left_element_is_refused_and_no_ref_comes_twice() {
    let (site, server, page) =
        open_anew("<button id=a onclick=log(1)>Save</button><button id=b>Help</button><button>Other</button>");
    server.js("a.textContent = 'Delete all', b.remove()");
    server.refused_click(&page.find("Save")).has("is now button \"Delete all\" [e]");
    server.refused_click(&page.find("Help")).has("no longer on the page").has("browser_snapshot");
    server.refused_click("e9999").has("There is no e9999");

    let again = server.call("navigate", json!({ "history": "reload" }));
    server.refused_click(&page.find("Other")).has("stale").has("browser_snapshot");
    assert!(["Save", "Help", "Other"].iter().all(|name| !again.text.contains(&format!("[{}]", page.find(name)))));
    assert_eq!(site.log(), [""; 0]);
}

#[test]
fn a_ref_does_not_survive_a_navigation_that_the_agent_has_not_seen() {
    let (site, server, page) = open("<button onclick=log(1)>Pay</button><script>log('loaded')</script>");
    server.js("setTimeout(() => location.reload(), 0)");
    eventually("the page loads again", || site.log().len() == 2);
    server.refused_click(&page.find("Pay")).has("stale");
    assert_eq!(site.log(), ["loaded", "loaded"]);
}
