//! What the guarded policy makes of widgets that scripts drive. The judging is the same code on every engine.

use std::fs;

use crate::harness::*;

fn guarded(html: &str, files: &[(&str, &str)]) -> (Site, Server) {
    let site = Site::start();
    site.page("/", html);
    let flags = ["--policy", "guarded", "--allow-origin", &site.url("")];
    let server = Server::on(Engine::Cdp, |command| give_files(command, files).args(flags));
    server.go(&site.url("/"));
    (site, server)
}

#[test]
fn keys_and_assents_are_judged_by_what_they_would_set_off() {
    let (site, server) = guarded(
        "<textarea aria-label=Message></textarea>
        <form action=/x><input aria-label='Research title'></form>
        <form method=post><textarea aria-label=Essay></textarea></form>
        <input role=combobox aria-label=Command aria-activedescendant=active><p role=option id=active>Delete project</p>
        <select aria-label=Actions><option>Choose<option>Delete selected</select>
        <div role=dialog aria-label=Sure tabindex=0>Delete it? <button>I understand</button></div>
        <div><p>Delete this for ever?</p><div><button>Yes</button><button>No</button></div></div>
        <input type=date aria-label=Due><button>Remove all</button>
        <script>onkeydown = onmousedown = event => log(event.target.ariaLabel ?? event.target.textContent)</script>",
        &[],
    );
    for (target, key, kind) in [
        ("label=Message", "Enter", "submit"),
        ("label=Research title", "Enter", "submit"),
        ("label=Command", "Enter", "delete"),
        ("label=Actions", "ArrowDown", "delete"),
        ("role=dialog", "Enter", "delete"),
        ("text=I understand", "Space", "delete"),
        ("text=Yes", "Enter", "delete"),
    ] {
        server.refused("press", json!({ "target": target, "key": key })).has(&format!("counts that as {kind}"));
    }
    server.refused("type", json!({ "target": "text=Remove all", "text": "\n\n\n" })).has("3 times");
    server.refused("click", json!({ "target": "text=Remove all", "count": 2 })).has("2 times");
    assert_eq!(site.log(), [""; 0]);
    for (target, key) in
        [("label=Essay", "Enter"), ("label=Due", "Backspace"), ("text=No", "Enter"), ("label=Message", "Shift+Enter")]
    {
        server.call("press", json!({ "target": target, "key": key }));
    }
    server.call("click", json!({ "target": "text=Remove all", "button": "right" }));
    assert_eq!(site.log(), ["Essay", "Due", "No", "Message", "Message", "Remove all"]);
}

#[test]
fn a_confirmed_download_may_come_after_other_actions() {
    let (site, server) = guarded(
        "<button onclick='window.wanted = true'>Export</button><button onclick=\"if (window.wanted) location = '/file'\">Next</button>",
        &[],
    );
    site.answer("/file", Answer::attachment("late.txt", "late"));
    server.call("click", json!({ "target": "text=Export", "confirm_action": true }));
    server.click("text=Next").has("Downloaded");
    assert_eq!(fs::read_to_string(server.root().join("downloads/late.txt")).unwrap(), "late");
    server.click("text=Next").has("was not confirmed");
}

#[test]
fn regrouped_secrets_and_passwords_that_were_shown_before_stay_unseen() {
    let (_site, server) = guarded(
        "<input aria-label=Card oninput=\"preview.textContent = value.replace(/(....)/g, '$1 ')\"><p id=preview></p>
        <input name=loginPassword value=first-phrase><input autocomplete=current-password value=second-phrase>
        <label>Password (required) <input value=third-phrase></label><input autocomplete=new-password value=Oslo>",
        &[("--secrets", "CARD=4242424242424242")],
    );
    server.fill(&[("label=Card", "{{CARD}}")]).lacks("4242");
    server.snapshot().has("\"{{CARD}}\"").has("Oslo").lacks("4242").lacks("phrase");
}

#[test]
fn each_step_of_a_batch_and_each_option_of_a_list_is_judged() {
    let (site, server) = guarded(
        "<button onclick=\"log('deleted')\">Delete</button>
        <div role=combobox aria-label=Action tabindex=0 onclick='list.hidden = false'>None</div><p id=list hidden role=option onclick=log(1)>Archive all</p>",
        &[],
    );
    let steps = json!([{ "do": "click", "target": "text=Delete", "confirm_action": true }, { "do": "click", "target": "text=Delete" }]);
    server.refused("batch", json!({ "steps": steps })).has("2. Failed: Did not click");
    server.refused("batch", json!({ "steps": [{ "do": "evaluate", "script": "log(2)" }] })).has("has removed scripts");
    server.refused_fill(&[("label=Action", "Archive all")]).has("counts that as delete");
    assert_eq!(site.log(), ["deleted"]);
}

#[test]
fn a_control_whose_words_the_policy_cannot_read_needs_acknowledgement() {
    let logging = "<script>onclick = event => log(event.target.textContent)</script>";
    let (site, server) = guarded("", &[]);
    for (html, name) in [
        ("<html lang=pl><button>Kasuj</button>", "Kasuj"),
        ("<button>削除</button>", "削除"),
        ("<html lang=en><h1>Mijn facturen</h1><a href=#>Verwijderen</a>", "Verwijderen"),
        ("<div role=dialog>Factuur definitief verwijderen?<button>OK</button></div>", "OK"),
        ("<html lang=en><h1>Invoices</h1><button>🗑</button>", "🗑"),
    ] {
        server.go(&site.page("/", &format!("{html}{logging}")).url("/"));
        let (target, before) = (format!("text={name}"), site.log().len());
        server.refused_click(&target).has("a possible change").has("confirm_action: true");
        server.refused("press", json!({ "target": target, "key": "Enter" })).has("a possible change");
        server.call("click", json!({ "target": target, "confirm_action": true }));
        assert_eq!(site.log()[before..], [name]);
    }
    server.go(&site.page("/", "<html lang=de><button>Weiter</button><button>Archivieren</button>").url("/"));
    server.click("text=Weiter");
    server.refused_click("text=Archivieren").has("counts that as delete");
}

#[test]
fn an_unread_control_needs_the_highest_level_until_the_policy_has_its_language() {
    let site = Site::start();
    site.page("/", "<html lang=nl><button onclick=log(1)>Verwijderen</button><button onclick=log(2)>Volgende</button>");
    let start = |more: &str| {
        let policy = format!("version = 1\nextends = 'guarded'\nconfirm.delete = 'approve'\n{more}");
        let server = Server::on(Engine::Cdp, |command| give_files(command, &[("--policy", &policy)]));
        server.go(&site.url("/"));
        server
            .refused("click", json!({ "target": "text=Verwijderen", "confirm_action": true }))
            .has("a person must approve");
        server
    };
    start("").refused_click("text=Volgende");
    start("languages = ['nl']\nwords.delete = ['verwijderen']").click("text=Volgende");
    assert_eq!(site.log(), ["2"]);
}
