//! Flags, variables, the config file, and the commands.

use std::{fs, process::Output};

use crate::harness::*;

fn run(arguments: &[&str]) -> Output {
    Engine::Cdp.command(tempfile::tempdir().unwrap().path()).0.args(arguments).output().unwrap()
}

#[test]
fn the_demo_does_its_job() {
    let output = run(&["demo"]);
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
    assert!(printed.contains("> browser_fill") && printed.contains("1003 | Boiler | Oslo | 2027-03-01"), "{printed}");
}

#[test]
fn the_tool_reference_in_the_docs_is_current() {
    for toolset in ["browser", "ie", "simscale", "selenium", "firefox"] {
        let page = format!("{toolset}-tools.md").replace("browser-", "");
        let written = fs::read(in_repository("docs").join(&page)).unwrap();
        let printed = run(&["tools", "--toolset", toolset]).stdout;
        assert!(printed == written, "run: cargo run -- tools --toolset {toolset} > docs/{page}");
    }
}

#[test]
#[cfg(unix)]
fn a_missing_or_broken_browser_is_an_error_with_the_next_step() {
    let navigate = |server: Server| server.refused("navigate", json!({ "url": "about:blank" }));
    navigate(Server::with(&["--executable-path", "/no/such/browser"])).has("/no/such/browser").has("--executable-path");
    navigate(Server::with(&["--executable-path", "false"])).has("it ended at once");

    let server = Server::configured(|command| command.env("PATH", "/no/such/folder"));
    let opened = server.attempt("session", json!({ "action": "open", "browser": "edge" }));
    if std::path::Path::new("/opt/microsoft/msedge").exists() {
        opened.has("Edg");
    } else {
        assert!(opened.has("Found no Edge").has("install").failed);
    }
    assert_eq!(server.request("ping", json!({}))["result"], json!({}));
}

#[test]
fn flags_outrank_variables_which_outrank_the_config_file() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("webhelm.toml");
    fs::create_dir(folder.path().join("files")).unwrap();
    let text = "\u{feff}version = 1\r\nviewport = '500x500'\r\nfile_root = 'files'\r\nheaded = true\r\n";
    fs::write(&config, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    let width = |variable: Option<&str>, flags: &[&str]| {
        let server = Server::configured(|command| {
            command.env("WEBHELM_CONFIG", &config).envs(variable.map(|size| ("WEBHELM_VIEWPORT", size))).args(flags)
        });
        server.call("evaluate", json!({ "script": "innerWidth", "save_as": "width" }));
        let saved = folder.path().join("files/width");
        (fs::read_to_string(&saved).unwrap(), fs::remove_file(saved).unwrap()).0
    };
    assert_eq!(width(None, &[]), "500");
    assert_eq!(width(Some("600x500"), &[]), "600");
    assert_eq!(width(Some("600x500"), &["--viewport", "700x500"]), "700");
}

#[test]
fn a_variable_turns_off_what_the_config_file_turns_on() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("webhelm.toml");
    fs::write(&config, "version = 1\npolicy = 'simscale'\nallow-selectors = true").unwrap();
    for (variable, off) in [(None, false), (Some("0"), true)] {
        let server = Server::configured(|command| {
            command.env("WEBHELM_CONFIG", &config).envs(variable.map(|value| ("WEBHELM_ALLOW_SELECTORS", value)))
        });
        let reply = server.refused("snapshot", json!({ "target": "#none", "timeout_ms": 100 }));
        assert_eq!(reply.text.contains("policy"), off);
    }
}

#[test]
fn bad_settings_stop_the_start_and_name_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("webhelm.toml");
    let fails_with = |arguments: &[&str], cause: &str| {
        let output = run(arguments);
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && output.stdout.is_empty() && complaint.contains(cause), "{complaint}");
        assert!(!complaint.contains("sesame"), "{complaint}");
    };
    let files = [
        ("\nallow-origins = []", "line 2"),
        ("allow-origin = 'https://a.example/path'", "is not an origin"),
        ("allow-origin = []", "allow-origin is empty"),
        ("version = 2", "reads version 1"),
        ("version = 1\nwebdriver = 'ann:sesame@grid.invalid", "line 2"),
        ("webdriver = 'https://ann:open/sesame@grid.invalid'", "percent-encode"),
        ("capabilities = { key = 'sesame' x }", "line 1"),
    ];
    for (text, cause) in files {
        fs::write(&config, text).unwrap();
        fails_with(&["--config", config.to_str().unwrap()], cause);
    }
    fails_with(&["--config", "missing.toml"], "missing.toml");
    fails_with(&["--file-root", "missing"], "file root");
    fails_with(&["--viewport", "big"], "1280x720");
    fails_with(&["--browser", "lynx"], "chromium, chrome, edge, firefox, webkit, safari or ie");
    fails_with(&["--rdp", "debug.invalid:6000"], "not on loopback");
    fails_with(&["--rdp", "6000", "--cdp", "9222"], "keep one");
    fails_with(&["--webdriver", "ftp://ann:sesame@grid.invalid"], "not an http or https URL");
    fails_with(&["--capabilities", "{key: sesame}"], "it is not JSON");
    fails_with(&["--capabilities", "[]"], "not a JSON object");
    fails_with(&["--capabilities", r#"{"se:ieOptions": {"ie.ensureCleanSession": true}}"#], "would erase");
    fails_with(&["--toolset", "lynx"], "browser, ie, simscale, selenium or firefox");
    fails_with(&["--interaction-mode", "quiet"], "background or native");
    fails_with(&["--session-id", ".."], "cannot name a session");
    fails_with(&["--page-timeout", "0"], "number of seconds");
    fails_with(&["--headed"], "keep one");
}

#[test]
fn at_pixel_ratio_two_inline_pictures_keep_their_size() {
    check_tall_page(&Server::with(&["--viewport", "1200x600", "--browser-arg", "--force-device-scale-factor=2"]), 2);

    let profile = tempfile::tempdir().unwrap();
    let preferences = [r#""layout.css.devPixelsPerPx", "2""#, r#""ui.useOverlayScrollbars", 1"#];
    fs::write(
        profile.path().join("user.js"),
        preferences.map(|preference| format!("user_pref({preference});\n")).concat(),
    )
    .unwrap();
    let firefox = Server::on(Engine::Bidi, |command| {
        command.args(["--viewport", "1200x600", "--user-data-dir"]).arg(profile.path())
    });
    check_tall_page(&firefox, 2);
}

#[test]
fn help_has_examples_and_completions_know_the_commands() {
    let printed = |arguments: &[&str]| String::from_utf8(run(arguments).stdout).unwrap();
    assert!(printed(&["--help"]).contains("Examples:\n  webhelm install"));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = printed(&["completions", shell]);
        assert!(script.contains("uninstall") && script.contains("allow-origin"), "{shell}");
    }
}

#[test]
fn the_registry_entry_and_the_configuration_page_are_current() {
    let read = |name: &str| fs::read_to_string(in_repository(name)).unwrap();
    let (entry, version): (Value, _) = (serde_json::from_str(&read("server.json")).unwrap(), env!("CARGO_PKG_VERSION"));
    assert_eq!(json!([entry["version"], entry["packages"][0]["version"]]), json!([version, version]));
    assert!(read("crates/webhelm/README.md").contains(&format!("mcp-name: {}", entry["name"].as_str().unwrap())));
    let (help, page) = (String::from_utf8(run(&["--help"]).stdout).unwrap(), read("docs/configuration.md"));
    let flags = help.split_once("Settings:").unwrap().1.lines().filter_map(|line| line.split_whitespace().next());
    assert_eq!(
        flags.filter(|flag| flag.starts_with("--") && !page.contains(&format!("`{flag}"))).collect::<Vec<_>>(),
        [""; 0]
    );
}
