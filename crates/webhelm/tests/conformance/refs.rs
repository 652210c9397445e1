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
fn a_ticking_cell_keeps_the_ref() {
    let (site, server) = (Site::start(), Server::pooled());
    for layout in LAYOUTS {
        let delete = server.go(&site.page("/", &format!("{layout}{LOG_CLICKS}")).url("/")).find("Delete");
        server.js("set('.tick', '12:00:02')");
        assert_eq!(server.snapshot().find("Delete"), delete, "{layout}");
        server.click(&delete);
    }
    assert_eq!(site.log(), ["Alice"; LAYOUTS.len()]);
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
