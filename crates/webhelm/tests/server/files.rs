//! Which files the agent gets at with no flags, in every toolset.

#![cfg(target_os = "linux")]

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::harness::*;

const UPLOAD: &str = "<input id=f type=file onchange=files[0].text().then(log)><p>Page";

fn put(folder: &Path, name: &str, content: &str) -> PathBuf {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path
}

fn real_folder() -> (tempfile::TempDir, PathBuf) {
    let folder = visible_folder();
    let real = folder.path().canonicalize().unwrap();
    (folder, real)
}

fn at_home<'a>(command: &'a mut Command, home: &Path) -> &'a mut Command {
    command.env("HOME", home).env("XDG_CONFIG_HOME", home.join(".config"))
}

fn file_url(path: &Path) -> String {
    url::Url::from_file_path(path).unwrap().into()
}

fn roots(folders: &[&Path]) -> Value {
    json!({ "roots": folders.iter().map(|folder| json!({ "uri": file_url(folder) })).collect::<Value>() })
}

fn saves_in(server: &Server, name: &str, folder: &Path) {
    server.call("evaluate", json!({ "script": "'saved'", "save_as": name }));
    assert_eq!(fs::read_to_string(folder.join(name)).unwrap(), "saved");
}

#[test]
fn started_in_a_drive_a_home_or_a_system_folder_it_keeps_to_a_folder_of_its_own() {
    let ((_kept, home), site) = (real_folder(), Site::start());
    let letter = put(&home, "letter.txt", "private");
    put(&home, ".config/user-dirs.dirs", "XDG_DOCUMENTS_DIR=\"$HOME/Dokumente\"");
    for (number, start) in [Path::new("/"), &home, Path::new("/usr/bin")].into_iter().enumerate() {
        let server = Server::on(Engine::Cdp, |command| at_home(command, &home).current_dir(start));
        server.go(&site.page("/", UPLOAD).url("/"));
        server.refused("upload", json!({ "target": "#f", "paths": [letter] })).has("outside the file root");
        server.refused("navigate", json!({ "url": file_url(&letter) })).has("Dokumente/webhelm");
        server.refused("read", json!({ "save_as": "~/.config/autostart/a.desktop" })).has("outside the file root");
        saves_in(&server, &format!("{number}.txt"), &home.join("Dokumente/webhelm"));
    }
    assert!(site.log().is_empty() && !home.join(".config/autostart").exists());
}

#[test]
fn the_clients_first_root_is_the_file_root_and_can_change() {
    let (_kept, home) = real_folder();
    let [first, second] = ["my claims", ".hidden/second"].map(|name| put(&home.join(name), "a", "").with_file_name(""));
    let server = Server::ungreeted(Engine::Cdp, |command| at_home(command, &home)).greeted(json!({ "roots": {} }));
    let answer = |folders: &[&Path]| {
        let asked = server.receive(|message| message["method"] == "roots/list");
        server.write_line(
            json!({ "jsonrpc": "2.0", "id": asked["id"], "result": roots(folders) }).to_string().as_bytes(),
        );
        server.request("ping", json!({}));
    };
    answer(&[&home.join("gone"), &first, &second]);
    saves_in(&server, "1.txt", &first);
    server.refused("read", json!({ "save_as": server.root().join("1.txt") })).has("outside the file root");
    let own = home.join("Documents/webhelm");
    for (offered, root) in [(&[&*second][..], &second), (&[&*home], &own), (&[], &server.root())] {
        server.notify("notifications/roots/list_changed", json!({}));
        answer(offered);
        saves_in(&server, "2.txt", root);
    }
}

#[test]
fn a_client_that_never_names_its_roots_is_served_and_the_users_root_outranks_a_clients() {
    let (_kept, offered) = real_folder();
    let silent = Server::ungreeted(Engine::Cdp, |command| command).greeted(json!({ "roots": {} }));
    saves_in(&silent, "a.txt", &silent.root());

    // The revision without a greeting takes its questions as results.
    for (flags, moves) in [(&[][..], true), (&["--file-root", "."], false)] {
        let server = Server::ungreeted(Engine::Cdp, |command| command.args(flags));
        let mut call = json!({
            "name": "browser_evaluate", "arguments": { "script": "1", "save_as": "b.txt" }, "_meta": stateless_meta(json!({ "roots": {} })),
        });
        assert_eq!(
            server.request("tools/call", call.clone())["result"]["inputRequests"]["roots"]["method"],
            "roots/list"
        );
        call["inputResponses"] = json!({ "roots": roots(&[&offered]) });
        Reply::new(server.request("tools/call", call)).succeeded();
        assert_eq!([fs::remove_file(offered.join("b.txt")).is_ok(), !server.root().join("b.txt").exists()], [moves; 2]);
    }
}

#[test]
fn each_http_client_has_its_own_root() {
    let ((_kept, offered), server) = (real_folder(), HttpServer::start(Engine::Cdp, |command| command));
    let save = |name: &str| json!({ "script": "1", "save_as": name });
    let (rooted, plain) =
        (HttpClient::greet_with_roots(&server.url, roots(&[&offered])), HttpClient::greet(&server.url));
    rooted.call("evaluate", save("a.txt"));
    plain.call("evaluate", save("b.txt"));
    rooted.call("evaluate", save("c.txt"));
    assert!(
        [offered.join("a.txt"), server.root().join("b.txt"), offered.join("c.txt")].iter().all(|file| file.exists())
    );
}

/// Each with what a refusal says of it.
fn sensitive_files(folder: &Path) -> Vec<(PathBuf, &'static str)> {
    let key = "-----BEGIN OPENSSH PRIVATE KEY-----\nprivate\n-----END OPENSSH PRIVATE KEY-----\n";
    let account = json!({ "type": "service_account", "private_key": key }).to_string();
    put(folder, "edge/Local State", "{}");
    put(folder, "firefox/prefs.js", "");
    put(folder, "firefox/times.json", "{}");
    let files = [
        (".env", "private", "hidden"),
        ("code/.git/config", "private", "hidden"),
        ("backup/id_ed25519", "private", "a private key"),
        ("deploy.txt", key, "a private key"),
        ("account.json", &account, "a private key"),
        ("tls/server.key", "private", "a private key"),
        ("Client.PFX", "private", "a private key"),
        ("edge/Default/Bookmarks", "private", "profile"),
        ("firefox/sessionstore.jsonlz4", "private", "profile"),
        ("copied/logins.json", "private", "profile"),
        ("state.json", r#"{"cookies": [{"name": "a", "value": "private"}], "origins": []}"#, "sign-in"),
    ];
    let mut all: Vec<_> = files.iter().map(|(name, content, why)| (put(folder, name, content), *why)).collect();
    for (link, target) in [("plain-link", ".env"), (".hidden-link", "ordinary.txt")] {
        std::os::unix::fs::symlink(target, folder.join(link)).unwrap();
        all.push((folder.join(link), "hidden"));
    }
    all
}

fn ordinary_files(folder: &Path) -> [PathBuf; 4] {
    [
        ("ordinary.txt", "A key starts with -----BEGIN PRIVATE KEY----- on its first line."),
        ("backup/id_ed25519.pub", "ssh-ed25519 AAAA"),
        ("tls/server.pem", "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----"),
        ("talk.key", "PK slides"),
    ]
    .map(|(name, content)| put(folder, name, content))
}

#[test]
fn hidden_files_keys_and_profiles_are_closed_even_in_the_root() {
    let (site, server, _) = open_anew(UPLOAD);
    let ordinary = ordinary_files(&server.root());
    for (file, why) in sensitive_files(&server.root()) {
        server.refused("upload", json!({ "target": "#f", "paths": [file] })).has(why);
        server.refused("navigate", json!({ "url": file_url(&file) })).has(why);
        server.refused("read", json!({ "save_as": file }));
    }
    for new in [".bashrc", "code/.git/hooks/pre-commit", "new/.hidden/a.txt", "id_rsa", "firefox/user.js"] {
        server.refused("read", json!({ "save_as": new })).has("No tool uploads, opens or writes");
        assert!(!server.root().join(new).exists());
    }
    for file in &ordinary {
        server.call("upload", json!({ "target": "#f", "paths": [file] }));
        eventually("the page has it", || site.log().contains(&fs::read_to_string(file).unwrap()));
    }
    assert_eq!(site.log().len(), ordinary.len());
}

#[test]
fn toolsets_without_a_root_take_ordinary_files_anywhere_and_nothing_else() {
    let (site, folder) = (Site::start(), visible_folder());
    let (ordinary, sensitive) = (ordinary_files(folder.path()), sensitive_files(folder.path()));
    let url = site.page("/", UPLOAD).url("/");
    // On Windows, the temporary folder lies in a hidden one.
    let made = put(folder.path(), ".local/temp/made.txt", "made");
    for toolset in ["ie", "selenium", "firefox"] {
        let server = Server::on(Engine::Cdp, |command| {
            command.args(["--toolset", toolset, "--browser", "chromium"]).env("TMPDIR", made.parent().unwrap())
        });
        let upload = |file: &Path| match toolset {
            "ie" => server.attempt("ie_upload", json!({ "by": "id", "value": "f", "path": file })),
            "selenium" => server.attempt("/upload_file", json!({ "by": "id", "value": "f", "filePath": file })),
            _ => server.attempt("/upload_files", json!({ "selector": "#f", "paths": [file] })),
        };
        if toolset == "selenium" {
            server.call("/start_browser", json!({ "browser": "chrome" }));
        }
        server.call(if toolset == "ie" { "ie_open" } else { "/navigate" }, json!({ "url": url }));
        sensitive.iter().for_each(|(file, why)| _ = upload(file).refused().has(why));
        upload(Path::new("/proc/self/environ")).refused();
        upload(&ordinary[0]).succeeded();
        upload(&made).succeeded();

        let (tool, argument) = match toolset {
            "ie" => ("ie_screenshot", "save_path"),
            "selenium" => ("/take_screenshot", "outputPath"),
            _ => continue,
        };
        let (theirs, ours) = (put(folder.path(), "holiday.png", "photo"), folder.path().join(format!("{toolset}.png")));
        server.refused(tool, json!({ argument: theirs })).has("left alone");
        server.call(tool, json!({ argument: ours }));
        server.call(tool, json!({ argument: ours }));
        assert_eq!(fs::read_to_string(theirs).unwrap(), "photo");
    }
    eventually("each upload has come", || site.log().len() == 6);
    assert!(!site.log().concat().contains("private"));
}

#[test]
fn a_saved_file_that_the_person_has_edited_is_not_replaced() {
    let (_site, server, _) = open_anew("<table><tr><th>A<th>B<tr><td>1<td>2</table>");
    let file = server.root().join("rows.csv");
    server.call("table", json!({ "save_as": "rows.csv" }));
    // The same size and the same time.
    let (edited, time) =
        (fs::read_to_string(&file).unwrap().replace('1', "7"), file.metadata().unwrap().modified().unwrap());
    fs::write(&file, &edited).unwrap();
    fs::File::options().write(true).open(&file).unwrap().set_modified(time).unwrap();
    for tool in ["table", "read"] {
        server.refused(tool, json!({ "save_as": "rows.csv" })).has("has been changed since this server saved it");
    }
    assert_eq!(fs::read_to_string(file).unwrap(), edited);
}
