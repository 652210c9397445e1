//! Settings as people type and save them: read rightly, or refused with the cause and the cure.

#![cfg(target_os = "linux")]

use std::fs;

use crate::harness::*;

/// A text as each of the common editors saves it.
fn as_saved(text: &str) -> [Vec<u8>; 5] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let [little, big] =
        [u16::to_le_bytes, u16::to_be_bytes].map(|order| marked.encode_utf16().flat_map(order).collect());
    [text.into(), format!("\n\n{}\n\n", text.replace('\n', "  \n\n")).into(), marked.into(), little, big]
}

#[test]
fn a_home_folder_and_quotation_marks_are_read_in_flags_variables_and_the_config_file() {
    let home = tempfile::tempdir().unwrap();
    let written = [
        "~/a/audit.jsonl",
        r"~\a\audit.jsonl",
        "$HOME/a/audit.jsonl",
        "${HOME}/a/audit.jsonl",
        r"%USERPROFILE%\a\audit.jsonl",
        "\"~/a/audit.jsonl\" ",
        "“~/a/audit.jsonl”",
    ];
    for (path, source) in written.iter().flat_map(|path| ["flag", "variable", "file"].map(|source| (path, source))) {
        fs::write(home.path().join("webhelm.toml"), format!("audit-log = '{path}'")).unwrap();
        let server = Server::on(Engine::Cdp, |command| match (source, command.env("HOME", home.path())) {
            ("flag", command) => command.args(["--audit-log", path]),
            ("variable", command) => command.env("WEBHELM_AUDIT_LOG", path),
            (_, command) => command.args(["--config", "~/webhelm.toml"]),
        });
        assert!(fs::remove_file(home.path().join("a/audit.jsonl")).is_ok(), "{path} in a {source}");
        assert_eq!([&server.root(), home.path()].map(|folder| fs::read_dir(folder).unwrap().count()), [0, 2]);
    }
}

#[test]
fn what_cannot_be_read_rightly_is_named_with_its_cure() {
    let backslash = "line 2: between double quotation marks, a backslash starts an escape such as \\n. Use single ones";
    for (line, cure) in [
        (r#"log-file = "logs\new.txt""#, backslash),
        (r#"file-root = "\temp""#, backslash),
        (r#"file-root = "C:\Users\ada\claims""#, backslash),
        (r#"file-root = "C:\claims\""#, backslash),
        (r"file-root = C:\Users\ada", "line 2: put the path in single quotation marks"),
        ("http-token = “sesame-sesame-sesame”", "line 2: it has curly quotation marks"),
        ("headless\u{a0}= true", "line 2: it has a no-break"),
        ("headless = true\rheaded = false", "line 2: its lines end in carriage returns"),
        ("```toml", "line 2: take out the lines of ```"),
        ("headless = True", "line 2: write true or false, in small letters"),
        ("headless = 'yes'", "line 2: write true or false, in small letters"),
        ("audit-log = '${workspaceFolder}/audit.jsonl'", "has no variable workspaceFolder"),
        ("audit-log = '~ada/audit.jsonl'", "only ~ alone stands for a home folder"),
    ] {
        let home = tempfile::tempdir().unwrap();
        let mut command = Engine::Cdp.command(home.path()).0;
        fs::write(home.path().join("root/webhelm.toml"), format!("version = 1\n{line}\n")).unwrap();
        let output = command.args(["--config", "webhelm.toml"]).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && said.contains(cure) && !said.contains("sesame"), "{line}: {said}");
        assert_eq!(fs::read_dir(home.path().join("root")).unwrap().count(), 1);
    }
}

#[test]
fn a_line_break_that_a_backslash_has_made_is_named_in_a_flag_and_in_a_secret() {
    let home = tempfile::tempdir().unwrap();
    let output = Engine::Cdp.command(home.path()).0.args(["--audit-log", "logs\new.txt"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("Write each backslash twice") && !output.status.success());

    let site = Site::start();
    site.page("/", "<form onsubmit=log(1)><input oninput=log(value)></form>");
    let server = Server::with_files(&[("--secrets", r#"USER="CORP\nancy""#)], &["--allow-origin", &site.url("")]);
    server.go(&site.url("/"));
    server.refused("type", json!({ "target": "input", "text": "{{USER}}" })).has("single quotation marks");
    server.refused_fill(&[("input", "{{USER}}")]).has("single quotation marks");
    assert!(site.log().is_empty());
}

#[test]
fn the_config_policy_and_secrets_mean_the_same_however_they_were_saved() {
    let site = Site::start();
    site.page("/", "<input type=password onchange=log(value)><button>Rückgabe</button>");
    let files = [
        ("webhelm.toml", "version = 1\npolicy = 'policy.toml'\nsecrets = \"secrets.env\" # mine".to_owned()),
        ("policy.toml", "version = 1\n[confirm]\nrefund = 'acknowledge'\n[words]\nrefund = ['rückgabe']".to_owned()),
        ("secrets.env", format!("# Shop\nWORD = “smørbrød #7”\nWORD_ORIGINS={}", site.url(""))),
    ];
    for way in 0..5 {
        let server = Server::on(Engine::Cdp, |command| {
            let folder = command.get_current_dir().unwrap();
            files.iter().for_each(|(name, text)| fs::write(folder.join(name), &as_saved(text)[way]).unwrap());
            command.args(["--config", "webhelm.toml"])
        });
        server.go(&site.url("/"));
        server.fill(&[("input", "{{WORD}}")]);
        server.refused_click("button").has("counts that as refund");
    }
    assert_eq!(site.log(), ["smørbrød #7"; 5]);
}

#[test]
fn a_storage_state_loads_as_other_tools_write_it() {
    let (site, server) = (Site::start(), Server::on(Engine::Cdp, |command| command.args(["--caps", "storage"])));
    server.go(&site.page("/", "Page").url("/"));
    let load = |bytes: &[u8]| {
        fs::write(server.root().join("state.json"), bytes).unwrap();
        server.attempt("storage", json!({ "action": "load", "file": "state.json" }))
    };
    let cookie = |more: &str| format!(r#"{{"name": "a", "value": "sesame", "domain": "127.0.0.1", {more}}}"#);
    let soon = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() + 86_400;
    for (more, same_site, expires) in [
        (r#""path": "/", "sameSite": "lax", "expires": null"#.to_owned(), "Lax", -1.0),
        (format!(r#""sameSite": "STRICT", "expires": "{soon}", "httpOnly": "false""#), "Strict", soon as f64),
        (format!(r#""sameSite": "unspecified", "expirationDate": {soon}, "storeId": "0""#), "Lax", soon as f64),
        (format!(r#""SameSite": null, "expiry": {soon}000"#), "Lax", soon as f64),
    ] {
        let files = as_saved(&format!("{{\"cookies\":\n[{}]}}", cookie(&more)));
        for bytes in files.into_iter().chain([format!("[{}]", cookie(&more)).into()]) {
            server.call("storage", json!({ "action": "clear" }));
            load(&bytes).succeeded().has("Loaded 1 cookie");
        }
        server.call("storage", json!({ "action": "save", "file": "again.json" }));
        let saved = &serde_json::from_slice::<Value>(&fs::read(server.root().join("again.json")).unwrap()).unwrap()["cookies"]
            [0];
        assert_eq!(json!([saved["value"], saved["sameSite"], saved["expires"]]), json!(["sesame", same_site, expires]));
    }
    for (content, cause) in [
        (
            format!("[{}]", cookie(r#""sameSite": "sesame""#)),
            "in cookie number 1, sameSite must be Strict, Lax or None",
        ),
        (format!("[{}]", cookie(r#""expires": "01/02/2030""#)), "expires must be seconds since 1970"),
        (format!("[{},]", cookie(r#""secure": false"#)), "trailing comma"),
        ("{“cookies”: []}".into(), "Type straight quotation marks"),
        (r#"[{"name": "a", "value": "sesame"}]"#.into(), "domain is missing"),
    ] {
        load(content.as_bytes()).refused().has(cause).lacks("sesame");
    }
}
