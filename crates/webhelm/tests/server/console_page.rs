//! The console's live page, as a person uses it in Chromium and in Firefox. A second server plays the person.

#![cfg(target_os = "linux")]

use std::fs;

use crate::harness::*;

const PAGE: &str = "<style>body { font: 18px sans-serif } td { padding: 0 } td button { display: block }</style><h1>Claims</h1>
    <form action=/filed method=post><label>Item <input name=item></label> <label>Site <select name=site><option>Lima<option>Oslo</select></label>
    <button>File</button></form><table cellspacing=0><tr><td>Pump<td><button title=Pump>Delete</button><tr><td>Valve<td><button title=Valve>Delete</button></table>
    <button onclick=\"log(prompt('Which bay?'))\">Ask</button><p style='height: 3000px'><script>onscroll = () => log('scrolled')</script>";

fn person(engine: Engine, agent: &Server, size: &str) -> Server {
    let person = Server::on(engine, |command| command.args(["--viewport", size]));
    person.call("navigate", json!({ "url": ConsoleApi::of(agent).link, "expect_text": "Live", "timeout_ms": 60_000 }));
    person
}

fn sees(person: &Server, condition: &str) {
    eventually(condition, || person.js(&format!("!!({condition})")) == true);
}

/// Clicks the middle of a control in the picture.
fn click_in_page(person: &Server, title: &str) {
    let mark = format!("[...marks.children].find(mark => mark.title.includes('{title}'))");
    sees(person, &mark);
    let at = person.js(&format!(
        "const [box, {{ style }}] = [picture.getBoundingClientRect(), {mark}];
        const middle = (start, size) => (parseFloat(start) + parseFloat(size) / 2) / 100;
        return {{ x: box.x + box.width * middle(style.left, style.width), y: box.y + box.height * middle(style.top, style.height) }};"
    ));
    person.call("click", at);
}

/// CONSOLE_PICTURES names a folder, for looking at them.
fn keep_picture(person: &Server, name: &str) {
    if let Some(folder) = std::env::var_os("CONSOLE_PICTURES") {
        person.call("screenshot", json!({ "save_as": name }));
        fs::copy(person.root().join(name), std::path::Path::new(&folder).join(name)).unwrap();
    }
}

#[test]
fn an_address_that_is_written_outlasts_a_move_of_the_page_and_of_the_focus() {
    let (site, agent, _) = open_anew(PAGE);
    site.page("/next", "<button>Onward</button>");
    let person = person(Engine::Cdp, &agent, "1400x800");
    person.fill(&[("label=Address", "intranet.example")]);
    person.call("press", json!({ "key": "Tab" }));
    agent.call("navigate", json!({ "url": site.url("/next") }));
    sees(&person, "marks.querySelector('[title*=Onward]')");
    assert_eq!(person.js("url.value"), "intranet.example");
}

#[test]
fn the_person_fills_a_form_in_the_page_itself() {
    for (engine, name) in [(Engine::Cdp, "chromium.png"), (Engine::Bidi, "firefox.png")] {
        let (site, agent, _) = open_anew(PAGE);
        site.page("/filed", "Filed");
        let person = person(engine, &agent, "1400x800");
        let waiting = agent.begin("handover", json!({ "reason": "File the claim for the pump" }));
        person.call("wait", json!({ "text": "File the claim for the pump", "timeout_ms": 60_000 }));

        click_in_page(&person, "Ask");
        person.call("wait", json!({ "text": "Which bay?", "timeout_ms": 60_000 }));
        person.call(
            "fill",
            json!({ "fields": [{ "target": "label=Your answer", "value": "Nine" }], "submit_with": "text=OK" }),
        );
        eventually("the dialog is answered", || site.log() == ["Nine"]);
        sees(&person, "asked.hidden");
        click_in_page(&person, "Item");
        person.call("type", json!({ "text": "Pumpé x" }));
        person.call("press", json!({ "key": "Backspace" }));
        person.js("document.execCommand('insertText', false, '№ 7')");
        person.js("const [select] = selects.children; select.selectedIndex = 1; select.dispatchEvent(new Event('change')); return 1");
        keep_picture(&person, name);
        person.js("keys.dispatchEvent(new WheelEvent('wheel', { deltaY: 5, clientX: 300, clientY: 400 }))");
        eventually("the page has scrolled", || site.log().contains(&"scrolled".to_owned()));
        click_in_page(&person, "File");
        eventually("the form has come", || site.bodies("/filed") == ["item=Pump%C3%A9+%E2%84%96+7&site=Oslo"]);
        sees(&person, "url.value.endsWith('/filed')");
        person.click("text=Hand back");
        agent.end(waiting).succeeded().has("Filed");
        sees(&person, "held.hidden && !calls.textContent.includes('Pumpé')");
    }
}

#[test]
fn refs_pictures_and_failures_are_within_reach_in_a_narrow_window() {
    let (site, agent, _) = open_anew(PAGE);
    let person = person(Engine::Cdp, &agent, "900x700");
    person.click("label=Pick a ref");
    sees(&person, "marks.children.length > 4");
    // The lower edge of the first row's button, where the second's tag lies.
    let [first, second] =
        [0, 1].map(|row| format!("[...marks.children].filter(mark => mark.title.includes('Delete'))[{row}]"));
    let at = person.js(&format!(
        "const tag = {second}.firstChild.getBoundingClientRect(); return {{ x: tag.right - 3, y: tag.bottom - 3 }}"
    ));
    person.call("click", at);
    sees(&person, &format!("JSON.parse(document.querySelector('#arguments').value).target === {first}.dataset.key"));

    person.js("target.focus()");
    agent.js("document.body.prepend(document.createElement('button'))");
    sees(&person, "marks.children.length > 6 && document.activeElement === target");

    person.fill(&[("label=Arguments", r#"{"target": "text=Absent", "timeout_ms": 1}"#)]);
    person.click("text=Send");
    sees(&person, "failed.textContent.includes('Absent') && failure.getBoundingClientRect().bottom <= innerHeight");
    keep_picture(&person, "narrow.png");
    person.click("text=Dismiss");

    agent.call("screenshot", json!({ "full_page": true, "session": "default", "timeout_ms": 60_000 }));
    person.call("click", json!({ "target": "text=Show picture", "expect_text": "Save", "timeout_ms": 60_000 }));
    person.click("link=Save").has("Downloaded");
    assert!(
        image::open(person.root().join("downloads/screenshot.png"))
            .or(image::open(person.root().join("screenshot.png")))
            .unwrap()
            .height()
            > 3000
    );
    sees(&person, "[...document.querySelectorAll('.given')].some(given => given.textContent.includes('60000'))");
    assert_eq!(site.log().iter().filter(|line| *line != "scrolled").count(), 0);
}
