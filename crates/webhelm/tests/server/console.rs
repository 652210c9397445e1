//! The console, as a person uses it in a real browser. A second server plays the person.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
    thread,
};

use crate::harness::*;

const PAGE: &str = "<title>&lt;img src=x onerror=alert(1)&gt;</title><label>Note <input onchange=log(value)></label>
    <button onclick=\"log('deleted')\">Delete &lt;b&gt;all</button><iframe src=/inner style='margin: 200px'></iframe>";

fn site() -> Site {
    let site = Site::start();
    site.page("/", PAGE).page("/inner", "<body style='margin: 0'><button onclick=\"log('inner')\">Inner</button>");
    site
}

fn person(link: &str) -> Server {
    let person = Server::on(Engine::Cdp, |command| command.args(["--viewport", "1400x800"]));
    person.call("navigate", json!({ "url": link, "expect_text": "Live", "timeout_ms": 60_000 }));
    person
}

fn click(person: &Server, target: &str, expected: &str) {
    person.call("click", json!({ "target": target, "expect_text": expected, "timeout_ms": 60_000 }));
}

#[test]
fn a_person_makes_calls_by_hand_and_picks_targets_from_the_picture() {
    let (site, home) = (site(), tempfile::tempdir().unwrap());
    let mut console =
        Engine::Cdp.command(home.path()).0.arg("console").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let printed = BufReader::new(console.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        let person = person(printed.strip_prefix("The console is at ").unwrap());
        assert_eq!(person.js("location.hash"), "");
        click(&person, "text=Start browser", "headless, at about:blank");
        person.fill(&[("label=Address", &site.url("/"))]);
        click(&person, "role=button[name=\"Navigate\"]", "<img src=x onerror=alert(1)>");

        click(&person, "text=Try a tool", "Arguments");
        click(&person, "label=Pick a ref", "");
        person.fill(&[("label=Tool", "browser_fill")]);
        assert_eq!(
            person.js("JSON.parse(document.querySelector('#arguments').value)"),
            json!({ "fields": [{ "target": "", "value": "" }] })
        );
        click(&person, "#marks [title*=Note]", "");
        let written =
            person.js("document.querySelector('#arguments').value").as_str().unwrap().replace("\"\"", "\"by hand\"");
        person.fill(&[("label=Arguments", "{ nonsense")]);
        click(&person, "text=Send", "The arguments are not right");
        person.fill(&[("label=Arguments", &written)]);
        click(&person, "text=Send", "= \"by hand\"");

        person.fill(&[("label=Tool", "browser_tabs")]);
        click(&person, "#marks [title*=Inner]", "");
        let left = person
            .js("parseFloat(document.querySelector('#marks [title*=Inner]').style.left) * 12.8")
            .as_f64()
            .unwrap();
        assert!(left > 200.0, "the mark is where its frame is, not at {left}");
        click(&person, "text=Send", "Clicked button \"Inner\"");
        assert_eq!(site.log(), ["by hand", "inner"]);
        person.snapshot().has(" ms · ").has(" B");
        assert_eq!(person.js("document.querySelectorAll('#calls img, #calls pre *, #marks b').length"), 0);

        click(&person, "role=button[name=\"Screenshot\"]", "Done");
        person.call("wait", json!({ "target": "#tiles img" }));
        click(&person, "role=button[name=\"Done\"]", "");
        click(&person, "text=Close browser", "No browser is running");
        person.call("logs", json!({})).has("The log is empty");
    }));
    signal("TERM", console.id().into());
    assert!(console.wait().unwrap().success() && outcome.is_ok());
}

#[test]
fn a_person_watches_the_agent_and_approves_or_denies() {
    let site = site();
    let policy = "version = 1\nextends = 'guarded'\nconfirm.delete = 'approve'";
    let server = HttpServer::start(Engine::Cdp, |command| give_files(command, &[("--policy", policy)]));
    let agent = HttpClient::greet(&format!("{}?session=work", server.url));
    let delete = || agent.attempt("click", json!({ "target": "text*=Delete" }));
    agent.call("navigate", json!({ "url": site.url("/") }));
    assert!(delete().has("open webhelm console").failed);

    let person = person(&server.console_link());
    click(&person, "label=Pick a ref", "");
    person.call(
        "wait",
        json!({ "text": "browser_navigate in work", "target": "#marks [title*=Delete]", "timeout_ms": 60_000 }),
    );
    for (button, done) in [("Deny", false), ("Approve once", true)] {
        thread::scope(|scope| {
            let waiting = scope.spawn(delete);
            person.call(
                "wait",
                json!({ "text": "The agent wants to click button \"Delete <b>all\"", "timeout_ms": 60_000 }),
            );
            assert!(site.log().is_empty());
            person.click(&format!("role=button[name=\"{button}\"]"));
            assert_eq!(waiting.join().unwrap().failed, !done);
        });
        person.call("wait", json!({ "text": "Needs your approval", "gone": true }));
    }
    assert_eq!(site.log(), ["deleted"]);
}

#[test]
fn the_console_needs_its_token_and_is_closed_to_the_agent() {
    let (site, home) = (site(), tempfile::tempdir().unwrap());
    let browser = RunningChromium::start(&home.path().join("person"), &[&site.url("/")]);
    let server = HttpServer::start(Engine::Unset, |command| command.arg("--cdp").arg(&browser.profile));
    let link = server.console_link();
    let (origin, token) = link.split_once('#').unwrap();
    let status =
        |route: &str, headers: &[(&str, &str)]| http("GET", &format!("{origin}api/{route}"), headers, "").status;
    for route in ["about", "news", "view?session=default", "call", "answer", "input", "hand-back", "pictures?id=1"] {
        assert_eq!([status(route, &[]), status(route, &[("X-Console-Token", &token[1..])])], [401; 2]);
    }
    assert_eq!(status("about", &[("X-Console-Token", token), ("Host", "evil.example")]), 403);
    assert_eq!(status("about", &[("X-Console-Token", token)]), 200);

    let agent = HttpClient::stateless(&server.url);
    assert!(agent.attempt("navigate", json!({ "url": origin })).has("console, which is closed to you").failed);
    agent.call("navigate", json!({ "url": site.url("/") }));
    agent.call("evaluate", json!({ "script": format!("location = {origin:?}") }));
    browser.open_tab(&link);
    eventually("the person has it open", || browser.tabs().iter().any(|tab| tab["title"] == "webhelm console"));
    agent.call("tabs", json!({})).has(&site.url("/")).lacks(token).lacks("t3");
    assert!(agent.attempt("tabs", json!({ "action": "select", "tab": "t3" })).failed);
}

/// Two clicks at one point: as the system counts a double click, or as two that are a moment apart.
fn click_twice(person: &Server, button: &str, slow: bool) {
    let target = format!("role=button[name=\"{button}\"]");
    if !slow {
        return drop(person.attempt("click", json!({ "target": target, "count": 2, "timeout_ms": 60_000 })));
    }
    person.call("hover", json!({ "target": target }));
    let script = "const { x, y } = element.getBoundingClientRect();
        const until = async holds => { while (!holds()) await new Promise(next => setTimeout(next)); };
        await until(() => !element.disabled);
        element.click();
        await until(() => element.form || (!element.isConnected && document.querySelector('.question')));
        document.elementFromPoint(x + 9, y + 9).click();";
    person.call("evaluate", json!({ "target": target, "script": script }));
}

#[test]
fn a_double_click_approves_one_request_which_is_shown_with_its_own_session() {
    let site = Site::start();
    let policy = "version = 1\nextends = 'guarded'\nconfirm.delete = 'approve'";
    let server = HttpServer::start(Engine::Cdp, |command| give_files(command, &[("--policy", policy)]));
    let agents = ["first", "second"].map(|name| {
        let agent = HttpClient::greet(&format!("{}?session={name}", server.url));
        site.page(&format!("/{name}"), &format!("<button onclick=\"log('{name}')\">Delete</button>"));
        agent.call("navigate", json!({ "url": site.url(&format!("/{name}")) }));
        agent
    });
    let person = person(&server.console_link());
    let sees = |text: &str| drop(person.call("wait", json!({ "text": text, "timeout_ms": 60_000 })));
    let sees_request_of = |name: &str| {
        sees(&format!("in session \"{name}\""));
        let shown = "whose.textContent + ' ' + url.value";
        eventually("the picture is of that session", || {
            person.js(shown) == format!("Session {name}. Your calls go to default. {}", site.url(&format!("/{name}")))
        });
    };
    for slow in [false, true] {
        thread::scope(|scope| {
            let ask = |index: usize| {
                scope.spawn({
                    let agent = &agents[index];
                    move || agent.attempt("click", json!({ "target": "text*=Delete" })).failed
                })
            };
            let approved = ask(1);
            sees_request_of("second");
            let unread = ask(0);
            sees("1 more waiting");
            click_twice(&person, "Approve once", slow);
            sees_request_of("first");
            person.call("click", json!({ "target": "role=button[name=\"Deny\"]", "timeout_ms": 60_000 }));
            assert_eq!([approved, unread].map(|call| call.join().unwrap()), [false, true]);
        });
    }
    assert_eq!(site.log(), ["second"; 2]);
}

#[test]
fn the_persons_calls_stay_in_their_session_and_a_double_click_sends_one() {
    let (site, server) = (site(), HttpServer::start(Engine::Cdp, |command| command));
    let agent = HttpClient::greet(&format!("{}?session=work", server.url));
    agent.call("navigate", json!({ "url": site.url("/inner") }));
    let person = person(&server.console_link());
    click(&person, "text=Start browser", "Session \"default\"");
    click(&person, "text=Close browser", "No browser is running");
    person.fill(&[("label=Address", &site.url("/"))]);
    click(&person, "role=button[name=\"Navigate\"]", "<img src=x onerror=alert(1)>");
    agent.call("snapshot", json!({})).has("/inner").lacks("Note");

    click(&person, "text=Try a tool", "Arguments");
    person.fill(&[("label=Tool", "browser_click")]);
    for (slow, target, reply) in
        [(false, "text*=Delete", "Clicked button \"Delete"), (true, "text=Inner", "Clicked button \"Inner")]
    {
        person.fill(&[("label=Arguments", &json!({ "target": target }).to_string())]);
        click_twice(&person, "Send", slow);
        person.call("wait", json!({ "text": reply, "timeout_ms": 60_000 }));
    }
    // Calls run in turn, so a second click would have come before this one ends.
    click(&person, "role=button[name=\"Screenshot\"]", "Done");
    assert_eq!(site.log(), ["deleted", "inner"]);
}
