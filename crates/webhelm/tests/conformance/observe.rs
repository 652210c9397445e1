//! Reading, screenshots, scripts and logs.

use std::fs;

use crate::harness::*;

#[test]
fn an_element_is_read_in_each_format() {
    let (site, server, _) = open(
        "<article><h2>Pumps</h2><p>See <a href=/list>the <b>list</b></a> of 2*3.<p hidden>no<ul><li>One<li>Two</ul>
        <table><tr><th>Id<th>Item<tr><td>007<td>a|b</table><pre>  x\n  y</pre></article><input value=typed>",
    );
    let read = |arguments| server.call("read", arguments).structured["text"].as_str().unwrap().to_owned();
    assert_eq!(
        read(json!({ "target": "article" })),
        "Pumps\n\nSee the list of 2*3.\n\nOne\nTwo\nId\tItem\n007\ta|b\n  x\n  y"
    );
    let markdown = format!(
        "## Pumps\n\nSee [the **list**]({}) of 2\\*3.\n\n- One\n- Two\n\n| Id | Item |\n| --- | --- |\n| 007 | a\\|b |\n\n```\n  x\n  y\n```",
        site.url("/list")
    );
    assert_eq!(read(json!({ "target": "article", "format": "markdown" })), markdown);
    assert_eq!(read(json!({ "target": "h2", "format": "html" })), "<h2>Pumps</h2>");
    assert_eq!(read(json!({ "target": "input", "format": "value" })), "typed");
    assert_eq!(read(json!({ "target": "a", "attribute": "href" })), "/list");
    server.refused("read", json!({ "target": "a", "attribute": "src" })).has("It has: href");
}

#[test]
fn long_text_comes_in_pages_that_add_up_or_in_a_file() {
    let (_site, server, _) =
        open(&(0..3000).map(|number| format!("<div>Line \"{number}\" é😀</div>")).collect::<String>());
    let expected = (0..3000).map(|number| format!("Line \"{number}\" é😀")).collect::<Vec<_>>().join("\n");
    let (mut whole, mut offset) = (String::new(), Some(0));
    while offset.is_some() {
        let page = server.call("read", json!({ "offset": offset }));
        whole.push_str(page.fits(16_000).structured["text"].as_str().unwrap());
        offset = page.next_offset();
    }
    assert_eq!(whole, expected);
    server.call("read", json!({ "save_as": "out/all.txt" })).fits(300).has("Saved");
    assert_eq!(fs::read_to_string(server.root().join("out/all.txt")).unwrap(), expected);
}

#[test]
fn a_text_that_comes_in_portions_is_whole_and_masked_across_their_edges() {
    let site = Site::start();
    // A portion has 100,000 units. The password is known only from the frame that follows.
    let (first, second) = (format!("{}😀", "a".repeat(99_999)), "é".repeat(99_995));
    let page =
        format!("<p style='word-break: break-all'>{first}{second}sesame-99 end</p><iframe src=/inner></iframe><p>Last");
    let inner = "Inner<input type=password id=pw><script>var poll = setInterval(() => fetch('/pw').then(got => got.text()).then(text => {
        if (text != 'none' && !pw.value) { pw.value = text; clearInterval(poll); log('set') } }), 100)</script>";
    site.page("/", &page).page("/inner", inner).answer("/pw", Answer::text("none"));
    let server = Server::with(&["--policy", "guarded"]);
    server.go(&site.url("/"));
    site.answer("/pw", Answer::text("sesame-99"));
    eventually("the field has it", || site.log() == ["set"]);
    server.call("read", json!({ "save_as": "all.txt" }));
    let saved = fs::read_to_string(server.root().join("all.txt")).unwrap();
    let end = saved.strip_prefix(&(first + &second)).expect("the start is whole");
    assert_eq!(end.split_whitespace().collect::<Vec<_>>(), ["(masked)", "end", "Inner", "Last"]);
    let page = server.call("read", json!({ "offset": 199_993 }));
    assert_eq!(page.structured["text"], format!("éé{end}"));
    assert_eq!(page.structured["total_chars"], saved.chars().count());
}

#[test]
fn a_tall_page_is_inline_in_legible_tiles_and_whole_in_the_file() {
    check_tall_page(&Server::with(&["--viewport", "1200x600"]), 1);
}

#[test]
fn an_element_is_pictured_alone_and_labels_leave_no_trace() {
    let (_site, server, _) =
        open("<button>Go</button><div style='margin-top:2500px;width:300px;height:120px;background:red' id=box></div>");
    let plain = server.call("screenshot", json!({}));
    assert_ne!(server.call("screenshot", json!({ "annotate": true })).pngs, plain.pngs);
    assert_eq!(server.call("screenshot", json!({})).pngs, plain.pngs);
    assert_eq!(size(&server.call("screenshot", json!({ "target": "#box" })).pngs[0]), (300, 120));
    let tiles = server.call("screenshot", json!({ "full_page": true }));
    assert_eq!(tiles.has("2 images").pngs.len(), 2);
}

#[test]
fn a_script_is_an_expression_a_body_or_a_function_in_the_pages_world() {
    let site = Site::start();
    let page = Answer::page("<p id=p>Text</p><script>var secret = 42; let request = 'mine'</script>");
    site.answer("/", page.header("content-security-policy", "script-src 'unsafe-inline'"));
    let server = Server::pooled();
    server.go(&site.url("/"));
    let cases = [
        ("secret + 1; // comment\nreturn secret", json!(42)),
        ("request // comment", json!("mine")),
        ("const a = await Promise.resolve(2); return { a, list: [a, null] };", json!({ "a": 2, "list": [2, null] })),
        ("async () => secret", json!(42)),
        (
            "[new Map([[1, 2]]), 10n, NaN, new Date(0), p]",
            json!([[[1, 2]], "10", "NaN", "1970-01-01T00:00:00.000Z", "<p#p> Text"]),
        ),
        ("var o = {}; o.self = o; return o", json!({ "self": "[circular]" })),
    ];
    for (script, result) in cases {
        assert_eq!(server.js(script), result, "{script}");
    }
    for script in ["window.named = function pay() { log('paid') }", "named", "function f() {} return named"] {
        assert_eq!(server.js(script), "[function pay]");
    }
    for script in ["element.id + secret", "el => el.id + secret"] {
        assert_eq!(server.call("evaluate", json!({ "script": script, "target": "text=Text" })).text, "\"p42\"");
    }
    assert_eq!(server.call("evaluate", json!({ "script": "void 0" })).text, "undefined");
}

#[test]
fn numbers_come_back_to_the_last_digit() {
    let (_site, server, _) =
        open("<script>var numbers = Array.from({ length: 200 }, (_, i) => Math.sqrt(i + 0.5) / 17)</script>");
    assert_eq!(server.call("evaluate", json!({ "script": "numbers" })).text, server.js("JSON.stringify(numbers)"));
}

#[test]
fn a_script_that_fails_says_why_and_runs_once() {
    let (site, server, _) = open("Page");
    let refused = |script| server.refused("evaluate", json!({ "script": script, "timeout_ms": 1000 }));
    refused("log('ran'), JSON.parse('{')").has("threw \"SyntaxError");
    refused("Promise.reject(new RangeError('too far'))").has("RangeError: too far");
    refused("1 +").has("does not compile");
    refused("new Promise(() => {})").has("waiting for the script to end");
    assert_eq!(site.log(), ["ran"]);
}

#[test]
fn a_large_result_is_cut_or_saved() {
    let (_site, server, _) = open("Page");
    server.call("evaluate", json!({ "script": "'\"x'.repeat(50000)" })).fits(16_000).has("save_as");
    server.call("evaluate", json!({ "script": "'x'.repeat(50000)", "save_as": "x.txt" })).fits(300);
    assert_eq!(fs::read_to_string(server.root().join("x.txt")).unwrap(), "x".repeat(50_000));
}

#[test]
fn the_console_log_is_filtered_and_bounded() {
    let (_site, server, _) =
        open_anew("<script>console.warn('%cLow %s', 'color:red', 'stock', { n: 1 }, [2]); null.x</script>");
    server
        .call("logs", json!({ "kind": "console" }))
        .has("warning \"Low stock {n: 1} [2]\"")
        .has("exception \"TypeError");
    server.call("logs", json!({ "filter": "LOW" })).lacks("TypeError");
    server.js("for (var i = 0; i < 1500; i++) console.log('line ' + i + ' of many'); return 0");
    server.call("logs", json!({})).fits(16_000).has("line 1499 ").has("earlier lines");
}

#[test]
fn the_network_log_lists_requests_and_shows_one_in_full() {
    let (site, server, _) = open_anew(
        "<button onclick=\"fetch('/api', { method: 'PUT', body: 'asked', headers: { 'X-Mark': 'm' } }).then(r => r.text())\">Go</button>",
    );
    site.answer("/api", Answer::text(&"answered ".repeat(9000)).status(201).header("content-type", "text/plain"));
    server.click("button");
    let listed = server.call("logs", json!({ "kind": "network", "filter": "/api" }));
    listed.has(&format!("PUT {} 201", site.url("/api")));
    let one = server.call("logs", json!({ "id": listed.structured["entries"][0]["id"] }));
    one.fits(16_000)
        .has("X-Mark: m")
        .has("request body: \"asked\"")
        .has("response body: \"answered")
        .has("of 81,000 characters");
    server.refused("logs", json!({ "id": 999 })).has("no request 999");
}
