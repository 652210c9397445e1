//! An action's effects are all that happened during it, and an expectation is met only by those.

use crate::harness::*;

#[test]
fn a_message_that_came_and_went_is_told() {
    let (site, server) = (Site::start(), Server::pooled());
    for (markup, shows, hides) in [
        ("<div id=note role=alert></div>", "note.innerHTML = 'Could not save'", "note.innerHTML = ''"),
        ("<p id=note style=display:none>Could not save</p>", "note.style.display = ''", "note.style.display = 'none'"),
        ("", "this.innerHTML = 'Could not save'", "this.innerHTML = 'Save'"),
    ] {
        let html = format!("<button onclick=\"{shows}; setTimeout(() => {hides}, 400)\">Save</button>{markup}");
        server.go(&site.page("/", &html).url("/"));
        server.click("button").has("The page said \"Could not save\"").lacks("Nothing changed");
    }
}

#[test]
fn a_passing_message_is_told_once_and_as_it_was_drawn() {
    let (site, server) = (Site::start(), Server::pooled());
    let part = "note.innerHTML = '<div><p>Not stored</p></div>'; note.firstChild.firstChild.firstChild.data += '.'";
    let cases: [(&str, &[&str]); 5] = [
        ("note.innerHTML = '<div><p>Too late</p><p>Try again</p><p hidden>Stored</p></div>'", &["Too late Try again"]),
        (part, &["Not stored."]),
        (
            "note.innerHTML = '<p role=alert>12 rows lost</p><p role=alert>2 rows lost</p>'",
            &["12 rows lost", "2 rows lost"],
        ),
        ("note.innerHTML = '<p>Summary:</p>'", &[]),
        ("grid.createTHead().innerHTML = '<tr><th>Date<th>Hours'", &[]),
    ];
    for (shows, wanted) in cases {
        let hides = "setTimeout(() => note.innerHTML = grid.innerHTML = '', 400)";
        let html =
            format!("<button onclick=\"{shows}; {hides}\">Save</button><div id=note></div><table id=grid></table>");
        server.go(&site.page("/", &html).url("/"));
        let reply = server.click("button");
        let said = reply.text.lines().filter_map(|line| line.strip_prefix("! The page said "));
        assert_eq!(said.map(|text| text.trim_matches('"')).collect::<Vec<_>>(), wanted, "{shows}");
    }
}

#[test]
fn transparent_text_counts_only_while_it_shows() {
    let (_site, server, _) = open(
        "<button id=flashes onclick='note.style.opacity = 1; setTimeout(() => note.style.opacity = 0, 400)'>One</button>
        <button id=fails onclick=\"state.innerHTML = 'Failed <b style=opacity:0>Saved</b>'\">Two</button>
        <p id=note style=opacity:0>Quota exceeded</p><p id=state></p>",
    );
    server.click("#flashes").has("The page said \"Quota exceeded\"");
    server.refused("click", json!({ "target": "#fails", "expect_text": "Saved" }));
}

#[test]
fn a_passing_message_in_another_frame_or_a_shadow_root_is_told_and_so_is_a_beacon() {
    let (site, server) = (Site::start(), Server::pooled());
    site.page("/order", "").page("/status", "<p>Ready</p>").page("/", "<iframe src=/status></iframe><div id=host></div>
        <button id=frame onclick=\"say(frames[0].document.body)\">One</button><button id=shadow onclick=say(root)>Two</button>
        <button id=beacon onclick=\"navigator.sendBeacon('/order', 'one')\">Three</button><script>root = host.attachShadow({ mode: 'open' });
        function say(box) { const note = box.appendChild(document.createElement('p')); note.textContent = 'Quota exceeded'; setTimeout(() => note.remove(), 300) }</script>");
    server.go(&site.url("/"));
    server.click("#frame").has("Quota exceeded");
    server.click("#shadow").has("Quota exceeded");
    server.click("#beacon").has("! Sent ");
    eventually("the site has the order", || site.bodies("/order") == ["one"]);
}

#[test]
fn a_write_and_its_message_are_told_though_the_page_then_leaves() {
    let (site, server, _) = open(
        "<button onclick=\"log('sent'); note.innerHTML = 'Letter posted'; setTimeout(() => location = '/tray', 500)\">Post</button>
        <div id=note role=status></div>",
    );
    site.page("/tray", "<h1>Tray</h1>");
    server.click("button").has("Letter posted").has("Sent POST /log").has("Tray");
}

#[test]
fn expect_text_is_met_only_by_whole_words_that_the_action_brought() {
    let (site, server, _) = open(
        "<p>Record saved</p><p id=note></p><button id=fails onclick=\"note.innerHTML = 'Unsaved changes'\">One</button>
        <button id=works onclick=\"note.innerHTML = 'Record saved'\">Two</button><a href=/home>Home</a>",
    );
    server.refused("click", json!({ "target": "#fails", "expect_text": "saved" })).has("was there before");
    server.call("click", json!({ "target": "#works", "expect_text": "saved" }));

    site.answer("/home", Answer::redirect("/login?next=/home")).page("/login", "Sign in");
    server.refused("click", json!({ "target": "a", "expect_url": "/home" })).has("outside its query");
}

#[test]
fn each_step_of_a_long_batch_keeps_its_own_message() {
    let (_site, server, _) = open(
        "<input id=code><button onclick=\"note.innerHTML = code.value == 'C9' ? 'C9 is malformed' : 'Stored'\">Put</button>
        <div id=note class=flash></div>",
    );
    let steps = (1..=12).flat_map(|record| {
        let fields = json!([{ "target": "#code", "value": format!("C{record}") }]);
        [json!({ "do": "fill", "fields": fields }), json!({ "do": "click", "target": "button" })]
    });
    let reply = server.call("batch", json!({ "steps": steps.collect::<Vec<_>>() }));
    let step = reply.text.split("\n18. ").nth(1).unwrap().split("\n19. ").next().unwrap();
    assert!(step.contains("C9 is malformed"), "{step}");
}
