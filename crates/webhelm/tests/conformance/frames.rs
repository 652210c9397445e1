//! Frames: nested, cross-origin, slow and stuck.

use crate::harness::*;

fn frameset() -> (Site, Server, Reply) {
    let site = Site::start();
    site.page("/", "<frameset rows='60,*'><frame name=banner src=/banner><frame name=main src=/main></frameset>")
        .page("/banner", "Claims <button onclick=log('banner')>Save</button>")
        .page("/main", "<frameset cols='200,*'><frame name=menu src=/menu><frame name=work src=/work></frameset>")
        .page("/menu", "<a href=/second target=work>Second</a>")
        .page("/work", "<label>Account <input></label><button onclick=log('work')>Save</button>")
        .page("/second", "<h1>Second page</h1>");
    let server = Server::start();
    let page = server.go(&site.url("/"));
    (site, server, page)
}

#[test]
fn one_snapshot_spans_nested_framesets() {
    let (_site, server, page) = frameset();
    page.shows(&[
        "frame \"banner\"",
        "  \"Claims\" button \"Save\" [e]",
        "frame \"main\"",
        "  frame \"menu\"",
        "    link \"Second\" [e]",
        "  frame \"work\"",
        "    textbox \"Account\" [e]",
        "    button \"Save\" [e]",
    ]);
    server.call("read", json!({})).has("Claims Save\nSecond\nAccount");
}

#[test]
fn a_link_that_loads_another_frame_reports_that_frame() {
    let (_site, server, page) = frameset();
    server.click("link=Second").has("frame \"work\"").has("+     heading \"Second page\"").lacks("banner");
    server.refused_fill(&[(&page.find("Account"), "1")]).has("stale");
}

#[test]
fn frame_narrows_a_locator_by_index_or_name() {
    let (site, server, _) = frameset();
    server.refused_click("text=Save").has("matches 2 elements");
    for frame in [json!("1/1"), json!("main/work"), json!("work"), json!(0)] {
        server.call("click", json!({ "target": "text=Save", "frame": frame }));
    }
    assert_eq!(site.log(), ["work", "work", "work", "banner"]);
    let path = server.call("evaluate", json!({ "script": "location.pathname", "frame": "menu" }));
    assert_eq!(path.structured["result"], "/menu");
    server.refused("snapshot", json!({ "frame": "nope" })).has("1/1 \"work\"");
}

#[test]
fn a_frame_that_never_loads_is_named_and_the_rest_is_usable() {
    let site = Site::start();
    site.page("/", "<frameset cols='*,*,*'><frame name=slow src=/slow><frame name=half src=/half><frame name=work src=/work></frameset>")
        .answer("/slow", Answer::page("Finally").held())
        .answer("/half", Answer::page("<p>First half</p>").unfinished())
        .page("/work", "<button onclick=\"textContent = 'Saved'\">Save</button>");
    let server = Server::pooled();
    let page = server.go(&site.url("/"));
    page.has("frame \"slow\" still loading")
        .has("frame \"half\" still loading\n  \"First half\"")
        .has("! Still busy")
        .has(&site.url("/slow"));
    server.call("click", json!({ "target": "text=Save", "timeout_ms": 600_000 })).has("button \"Saved\"").lacks("busy");
    site.release();
    server.call("wait", json!({})).has("Finally");
}

#[test]
fn a_cross_origin_frame_below_the_fold_takes_clicks_and_text() {
    let site = Site::start();
    let frame = |url: String| {
        format!("<iframe title=pay src={url} style='border:9px solid;padding:5px;width:500px;height:250px'></iframe>")
    };
    site.page("/", &format!("<input aria-label=Outer><div style='height:3000px'></div>{}", frame(site.other_origin("/middle"))))
        .page("/middle", &format!("<div style='height:700px'></div>{}", frame(site.url("/inner")).replace("500", "400")))
        .page("/inner", "<input id=card aria-label=Card><button onclick=\"log(card.value); setTimeout(() => textContent = 'Paid', 200)\">Pay</button>");
    let server = Server::pooled();
    let page = server.go(&site.url("/"));
    server.fill(&[(&page.find("Card"), "4242"), (&page.find("Outer"), "top")]);
    server.click(&page.find("button \"Pay\"")).has("button \"Paid\"");
    assert_eq!(site.log(), ["4242"]);
    server.call("press", json!({ "key": "Shift+Tab" })).has("The focus is now on textbox \"Card\"");
}

#[test]
fn a_frame_that_moves_to_another_process_and_back_stays_usable() {
    let site = Site::start();
    site.page("/", "<iframe name=f src=/home></iframe>")
        .page("/home", &format!("<a href={}>Away</a>", site.other_origin("/away")))
        .page("/away", &format!("<a href={}>Home</a>", site.url("/home")));
    let server = Server::pooled();
    server.go(&site.url("/"));
    for _ in 0..2 {
        server.click("link=Away").has("+   link \"Home\"").lacks("busy");
        server.click("link=Home").has("+   link \"Away\"").lacks("busy");
    }
}

#[test]
fn an_overlay_over_a_frame_covers_what_is_in_it() {
    let site = Site::start();
    site.page("/", "<iframe src=/inner></iframe><div style='position:fixed;inset:0'>Please wait</div>")
        .page("/inner", "<button onclick=log(1)>Pay</button>");
    let server = Server::pooled();
    let page = server.go(&site.url("/"));
    server
        .refused("click", json!({ "target": page.find("Pay"), "timeout_ms": 300 }))
        .has("covered by element \"Please wait\"");
    assert_eq!(site.log(), [""; 0]);
}

#[test]
fn written_sandboxed_and_strict_frames_are_read() {
    let site = Site::start();
    site.answer("/strict", Answer::page("<button>Strict</button>").header("content-security-policy", "default-src 'none'")).page(
        "/",
        "<iframe name=a></iframe><iframe name=b sandbox srcdoc='<a href=#x>Sandboxed</a>'></iframe><iframe name=c src=/strict></iframe>
        <script>a.document.write('<span id=s>Written</span>'); a.document.close(); a.s.addEventListener('click', () => log('written'))</script>",
    );
    let server = Server::pooled();
    let page = server.go(&site.url("/"));
    page.has("clickable \"Written\"").has("link \"Sandboxed\"").has("button \"Strict\"");
    server.click(&page.find("Written"));
    server.click(&page.find("Strict"));
    assert_eq!(site.log(), ["written"]);
}

#[test]
fn a_page_or_frame_that_may_run_no_scripts_is_used_all_the_same() {
    let (site, server) = (Site::start(), Server::pooled());
    let form = "<form action=/sent><input name=q aria-label=Query><button>Send</button></form>";
    site.answer("/form", Answer::page(form).header("content-security-policy", "sandbox allow-forms"));
    site.page("/framed", "<iframe sandbox=allow-forms src=/form></iframe>").page("/sent", "Thanks");
    for path in ["/form", "/framed"] {
        server.go(&site.url(path));
        server.fill(&[("label=Query", &path[1..])]);
        server.click("text=Send").has("Thanks");
        assert!(site.was_asked(&format!("/sent?q={}", &path[1..])));
    }
}

#[test]
fn a_stuck_frame_is_named_and_the_rest_is_usable() {
    let site = Site::start();
    site.page("/ad", "Ad<script>onmessage = () => { log('stuck'); for (;;); }</script>");
    site.page(
        "/",
        &format!(
            "<iframe name=ad src={}></iframe><button onclick=\"textContent = 'Done'\">Go</button>",
            site.other_origin("/ad")
        ),
    );
    let server = Server::start();
    server.go(&site.url("/"));
    server.js("frames[0].postMessage(0, '*')");
    eventually("the frame is stuck", || site.log() == ["stuck"]);
    server.snapshot().has("frame \"ad\" not responding");
    server.click("text=Go").has("button \"Done\"");
}
