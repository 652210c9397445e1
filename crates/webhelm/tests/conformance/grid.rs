//! On a real Selenium Grid. These are slow, so only `scripts/test --engines` runs them.

use std::{collections::HashSet, env, fs, process::Command};

use crate::harness::*;

fn on(grid: &Grid, flags: &[&str]) -> Server {
    Server::on(Engine::Unset, |command| command.envs(grid.variables()).args(flags))
}

#[test]
#[ignore = "starts a Grid"]
fn the_smaller_pass_runs_in_three_sessions_at_once() {
    let (grid, tests) = (Grid::start(3), include_str!("smaller.txt").lines().filter(|line| !line.starts_with('#')));
    let mut suite = Command::new(env::current_exe().unwrap());
    suite.args(["--exact", "--test-threads=3"]).args(tests.clone());
    let output = suite
        .env("WEBHELM_TEST_ENGINE", "grid")
        .envs(grid.variables())
        .env("WEBHELM_BROWSER", "chromium")
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(printed.contains(&format!("ok. {} passed", tests.count())), "{printed}");
    eventually("every session has ended", || grid.load() == (0, 0));
}

#[test]
#[ignore = "starts a Grid"]
fn one_server_uses_cdp_bidi_and_classic_there_and_files_go_both_ways() {
    let (grid, site) = (Grid::start(2), Site::start());
    site.answer("/report", Answer::attachment("report.csv", "a,b"))
        .page("/", "<input type=file onchange='files[0].text().then(log)'><a href=/report download>Report</a>");
    let log = tempfile::NamedTempFile::new().unwrap();
    let server = Server::on(Engine::Unset, |command| {
        command.envs(grid.variables()).args(["--log", "trace"]).stderr(log.reopen().unwrap())
    });
    let mut replies = Vec::new();
    let mut exchange = |server: &Server, browser: &str, protocol: &str| {
        let call = |tool, mut arguments: Value| {
            (arguments["session"], arguments["timeout_ms"]) = (browser.into(), 80_000.into());
            server.call(tool, arguments)
        };
        let opened = call("session", json!({ "action": "open", "browser": browser }));
        assert_eq!(opened.has(&format!("on the Grid at https://{}", grid.front.host)).structured["protocol"], protocol);
        call("navigate", json!({ "url": site.url("/") }));
        fs::write(server.root().join("note.txt"), protocol).unwrap();
        call("upload", json!({ "target": "input", "paths": ["note.txt"] }));
        eventually("the page has read the file", || site.log().last().is_some_and(|read| read == protocol));
        let clicked = call("click", json!({ "target": "a" }));
        let path = clicked.text.split_once("Downloaded ").unwrap().1.split_once(" (3 bytes)").unwrap().0;
        assert_eq!(fs::read_to_string(path).unwrap(), "a,b");
        replies.extend([opened.text, opened.structured.to_string()]);
    };
    exchange(&server, "chromium", "cdp");
    exchange(&server, "firefox", "bidi");
    assert_eq!(grid.load(), (2, 0));
    drop(server);
    exchange(&on(&grid, &["--capabilities", r#"{"webSocketUrl": false}"#]), "chromium", "webdriver");

    let log = fs::read_to_string(log.path()).unwrap();
    assert!(log.contains("/se/file"), "the files went through the Grid");
    assert!(!(log + &replies.concat()).contains("sesame"));
}

#[test]
#[ignore = "starts a Grid"]
fn a_request_keeps_its_place_in_the_queue_and_a_dead_node_is_named() {
    let (mut grid, site) = (Grid::start(1), Site::start());
    site.page("/", "Page");
    let stranger = on(&grid, &["--webdriver", &format!("https://ann:wrong@{}", grid.front.host)]);
    stranger.refused("snapshot", json!({})).has("refused the URL's credentials").lacks("wrong");
    let distrustful = Server::on(Engine::Unset, |command| command.envs(grid.variables()).env_remove("SSL_CERT_FILE"));
    distrustful.refused("snapshot", json!({})).has("certificate").lacks("sesame");

    let server = on(&grid, &["--browser", "chromium"]);
    let visit =
        |session: &str, timeout: u32| json!({ "url": site.url("/"), "session": session, "timeout_ms": timeout });
    server.call("navigate", visit("first", 80_000));
    for _ in 0..2 {
        server.refused("navigate", visit("second", 1000)).has("waits in the queue").has("keeps its place");
    }
    eventually("one request is queued", || grid.load() == (1, 1));
    server.call("session", json!({ "action": "close", "session": "first" }));
    server.call("navigate", visit("second", 80_000)).has("Page");

    let wait = server.begin("wait", json!({ "text": "never", "session": "second", "timeout_ms": 600_000 }));
    server.receive(|message| message["params"]["message"].as_str().is_some_and(|what| what.contains("never")));
    grid.kill_nodes();
    assert!(server.end(wait).has("The session on the Grid at https://").has("its node").failed);
    grid.start_node(1);
    server.call("navigate", visit("second", 80_000)).has("was restarted").has("Page");
}

#[test]
#[ignore = "starts a Grid"]
fn a_flows_two_jobs_work_on_two_nodes() {
    let (mut grid, site) = (Grid::start(1), Site::start());
    grid.start_node(1);
    // Each browser keeps a mark of its own.
    let form =
        "<form action=/filed method=post><label>Item <input name=item></label><input type=hidden name=mark id=mark>
        <button>File</button></form><script>mark.value = sessionStorage.mark ||= Math.random()</script>";
    site.page("/", form).page("/filed", "<p>It is filed.");
    let server = on(&grid, &["--browser", "chromium"]);
    server.call("navigate", json!({ "url": site.url("/"), "timeout_ms": 80_000 }));
    server.call("flow", json!({ "action": "start" }));
    server.call("fill", json!({ "fields": [{ "target": "label=Item", "value": "Boiler" }], "submit": true }));
    let inputs = json!([{ "name": "item", "value": "Boiler" }]);
    server.call("flow", json!({ "action": "save", "file": "claim.toml", "inputs": inputs }));
    let items: Vec<_> = (10..20).map(|number| format!("item={number}")).collect();
    fs::write(server.root().join("rows.csv"), format!("item\n{}", items.join("\n").replace("item=", ""))).unwrap();
    site.answer("/filed", Answer::page("<p>It is filed.").held());
    let run = server.begin(
        "flow",
        json!({ "action": "run", "file": "claim.toml", "rows": "rows.csv", "jobs": 2, "timeout_ms": 80_000 }),
    );
    eventually("both jobs have sent a row", || site.bodies("/filed").len() == 3);
    assert_eq!(grid.load(), (2, 0));
    site.release();
    server.end(run).has("10 done");
    let bodies = site.bodies("/filed");
    let (mut filed, marks): (Vec<_>, HashSet<_>) = bodies[1..].iter().filter_map(|body| body.split_once('&')).unzip();
    filed.sort();
    assert!(filed == items && marks.len() == 2, "{bodies:?}");
    eventually("the second job's session has ended", || grid.load() == (1, 0));
}
