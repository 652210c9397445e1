//! The tools as commands, and the server that they start.

#![cfg(target_os = "linux")]

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
};

use crate::harness::*;

struct Shell(tempfile::TempDir);

impl Shell {
    fn new() -> Self {
        Self(visible_folder())
    }

    fn folder(&self, name: &str) -> PathBuf {
        let folder = self.0.path().join(name);
        fs::create_dir_all(&folder).unwrap();
        folder
    }

    fn command(&self, folder: &str, words: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_webhelm"));
        command
            .args(words)
            .current_dir(self.folder(folder))
            .envs(NO_NETWORK)
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command.envs(["HOME", "TMPDIR", "XDG_STATE_HOME"].map(|name| (name, self.folder(name))));
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn attempt_in(&self, folder: &str, words: &[&str]) -> Reply {
        said(self.command(folder, words).output().unwrap())
    }

    #[track_caller]
    fn run(&self, words: &[&str]) -> Reply {
        self.attempt_in("one", words).succeeded()
    }

    #[track_caller]
    fn refused(&self, words: &[&str]) -> Reply {
        self.attempt_in("one", words).refused()
    }

    /// Each project's record.
    fn records(&self) -> Vec<(PathBuf, Value)> {
        let folders = fs::read_dir(self.folder("XDG_STATE_HOME").join("webhelm/shells")).into_iter().flatten();
        let read = |file: PathBuf| Some((file.clone(), serde_json::from_slice(&fs::read(file).ok()?).ok()?));
        folders.filter_map(|folder| read(folder.unwrap().path().join("server.json"))).collect()
    }

    fn pid(&self) -> u64 {
        self.records()[0].1["process"]["pid"].as_u64().unwrap()
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        for (file, record) in self.records() {
            fs::remove_file(file).unwrap();
            eventually("the server ends", || !runs(record["process"]["pid"].as_u64().unwrap()));
        }
    }
}

fn said(Output { status, stdout, stderr }: Output) -> Reply {
    assert!(matches!(status.code(), Some(0 | 1)), "{status}: {}", String::from_utf8_lossy(&stderr));
    let text = String::from_utf8([stdout, stderr].concat()).unwrap();
    Reply::new(json!({ "result": { "content": [{ "text": text }], "isError": !status.success() } }))
}

const FORM: &str = "<form action=/sent method=post><label>Name <input name=name></label><label>Change <input name=change></label>
    <label>Note <input name=note></label><button>Send</button></form><input type=file onchange='log(files[0].name)'><p>Bell&#7; &#27;[2J";

#[test]
fn commands_do_a_job_in_one_browser_and_text_stays_text() {
    let (site, shell) = (Site::start(), Shell::new());
    site.page("/", FORM).page("/sent", "Thanks");
    let page = shell.run(&["navigate", &site.url("/")]);
    shell.run(&["read"]).has("Bell").lacks("\u{1b}").lacks("\u{7}");
    shell.run(&["snapshot", "--find", "Change"]).has("Change").lacks("Bell");
    fs::write(shell.folder("one").join("a b.txt"), "x").unwrap();
    shell.run(&["upload", "[type=file]", "a b.txt"]);
    let picture = shell.run(&["screenshot", "--json"]).json();
    assert!(fs::read(picture["pictures"][0].as_str().unwrap()).unwrap().starts_with(b"\x89PNG"));
    let piped = shell.command("one", &["browser_evaluate", "[1, 'ø']"]).output().unwrap();
    assert_eq!(piped.stdout, "[1,\"ø\"]\n".as_bytes());

    shell.refused(&["fill", "label=Name", "Ann", "Lee"]).has("\"Lee\" is left over");
    shell.refused(&["fill", "label=Name", "Ann", "van", "Lee"]).has("\"van\" is no target").lacks("Filled");
    shell.refused(&["click", "text=Send", "it"]).has("one word too many");
    let missed = shell.refused(&["click", "text=Nothing", "--timeout-ms", "1", "--json"]).json();
    assert_eq!((&missed["failed"], &missed["input"]), (&json!(true), &json!("not sent")));
    shell.run(&["flow", "start"]);
    shell.run(&["call", "browser_navigate", &json!({ "url": site.url("/") }).to_string()]);
    shell.refused(&["click", &page.find("Send")]);
    let fields = ["label=Name", "Ann $HOME \"Lee\"", "label=Change", "-5", "label=Note"];
    shell.run(&[&["fill", "--submit", "--expect-text", "Thanks"], &fields[..], &["--", "--help"]].concat());
    shell.run(&["flow", "save", "job.toml", "--inputs", "Change", "-5"]).has("{{Change}}");
    assert_eq!(
        (site.bodies("/sent"), site.log()),
        (vec!["name=Ann+%24HOME+%22Lee%22&change=-5&note=--help".into()], vec!["a b.txt".into()])
    );

    fs::write(shell.folder("one").join("rows.csv"), "Change\n-5\n6\n").unwrap();
    shell
        .refused(&["flow", "run", "job.toml", "--rows", "rows.csv"])
        .has("row 2 from its recording")
        .has("--skip-done");
    shell.run(&["flow", "run", "job.toml", "--rows", "rows.csv", "--skip-done"]);
    assert_eq!(Vec::from_iter(site.bodies("/sent").iter().map(|body| body.contains("change=6"))), [false, true]);

    let family = descendants(shell.pid());
    shell.run(&["close"]).has("Closed");
    assert!(!family.is_empty() && !family.into_iter().any(runs));
    shell.run(&["close"]).has("No browser is open");
}

#[test]
fn each_project_has_one_server_and_its_own_files() {
    let (site, shell) = (Site::start(), Shell::new());
    site.page("/", "<script>log(document.cookie); document.cookie = 'seen=1'</script>Shop");
    shell.folder("one/.git");
    let firsts = [(); 4].map(|()| shell.command("one", &["session", "list"]).spawn().unwrap());
    firsts.into_iter().for_each(|first| drop(said(first.wait_with_output().unwrap()).succeeded()));
    assert_eq!(fs::read_dir(shell.folder("XDG_STATE_HOME").join("webhelm/consoles")).unwrap().count(), 1);
    for folder in ["one", "one/below", "two"] {
        shell.attempt_in(folder, &["navigate", &site.url("/")]).succeeded();
        shell.attempt_in(folder, &["read", "--save-as", "page.txt"]).succeeded();
        assert!(shell.folder(folder).join("page.txt").exists());
    }
    assert_eq!(site.log(), ["", "seen=1", ""]);
    shell.attempt_in("two", &["read", "--save-as", "../one/other.txt"]).refused().has("outside");

    let (file, record) = &shell.records()[0];
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(file.parent().unwrap()).unwrap()) & 0o77, 0);
    let mut stranger = TcpStream::connect(("127.0.0.1", record["port"].as_u64().unwrap() as u16)).unwrap();
    let order = json!({ "tool": "browser_navigate", "arguments": { "url": site.url("/strange") } });
    writeln!(stranger, "{}", json!({ "token": "", "folder": "/", "order": order })).unwrap();
    let mut answer = String::new();
    stranger.read_to_string(&mut answer).unwrap();
    assert!(answer == "\n" && !site.was_asked("/strange"));
}

#[test]
fn other_settings_another_build_and_an_ended_server_are_noticed() {
    let shell = Shell::new();
    let policy = shell.folder("one").join("rules.toml");
    fs::write(&policy, "version = 1\nextends = 'guarded'").unwrap();
    shell.refused(&["session", "list", "--policy", "none.toml"]).has("none.toml");
    shell.run(&["session", "list", "--policy", "rules.toml"]);
    shell.run(&["session", "list"]);
    shell.refused(&["flow", "run", "job.toml", "--rows", "rows.csv"]).has("was started with --policy");
    said(shell.command("one", &["session", "list"]).env("WEBHELM_POLICY", &policy).output().unwrap()).succeeded();
    shell.refused(&["session", "list", "--policy", "simscale"]).has("another --policy").has("webhelm close");
    said(shell.command("one", &["tabs"]).env("WEBHELM_HEADED", "1").output().unwrap()).refused().has("--headed");
    fs::File::options().write(true).open(&policy).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    shell.refused(&["session", "list"]).has("A file of settings has changed");

    let (file, mut record) = shell.records().remove(0);
    record["build"] = "0.0.1".into();
    fs::write(file, record.to_string()).unwrap();
    shell.refused(&["session", "list"]).has("another build");
    signal("KILL", shell.pid());
    eventually("the server is gone", || !runs(shell.pid()));
    shell.refused(&["evaluate", "1"]).has("has ended, and it had --policy");

    shell.run(&["session", "list", "--policy", "guarded", "--idle-timeout", "1"]).has("a new browser");
    eventually("the server ends when idle", || !runs(shell.pid()));
    shell.refused(&["session", "list"]).has("--idle-timeout, --policy");
    shell.run(&["close"]);
    shell.run(&["session", "list"]).lacks("a new browser");
}

#[test]
fn an_interrupted_command_cancels_its_call() {
    let (site, shell) = (Site::start(), Shell::new());
    site.page("/", "Shop").answer("/held", Answer::page("Late").held());
    let mut waiting =
        shell.command("one", &["navigate", &site.url("/held"), "--timeout-ms", "3000000"]).spawn().unwrap();
    eventually("the page is asked for", || site.was_asked("/held"));
    waiting.kill().and_then(|()| waiting.wait()).unwrap();
    shell.run(&["navigate", &site.url("/")]).has("Shop");
}

#[test]
fn a_slow_page_is_diagnosed_in_six_commands() {
    let (site, shell) = (Site::start(), Shell::new());
    let script =
        "function crunch() { for (const end = performance.now() + 700; performance.now() < end; ); }\ncrunch();";
    site.answer("/late.css", Answer::text("h1 { color: navy }").header("content-type", "text/css"));
    site.answer("/heavy.js", Answer::text(script).header("content-type", "text/javascript")).page(
        "/",
        "<title>Shop</title><link rel=stylesheet href=/late.css><script src=/heavy.js></script><div id=ad style=height:1px></div>
        <main style=height:400px><h1>The largest heading of all</h1><input id=q></main><script>
        function searchAll() { for (const end = performance.now() + 250; performance.now() < end; ); }
        q.addEventListener('keydown', function onKey() { searchAll() });
        new PerformanceObserver(() => requestAnimationFrame(() => { ad.style.height = '300px' })).observe({ type: 'largest-contentful-paint', buffered: true });
        new PerformanceObserver(() => { ad.textContent = 'Ad' }).observe({ type: 'layout-shift' });</script>",
    );
    shell.run(&["record", "start"]);
    let page = shell.run(&["navigate", &site.url("/"), "--expect-text", "Ad"]);
    shell.run(&["type", "ab", "--target", &page.find("textbox")]);
    let slow = shell.run(&["record", "stop"]);
    slow.has("LCP ")
        .has("The largest heading of all")
        .has("Rendering waited for:")
        .has("/late.css")
        .has("moved 299 px down");
    slow.has(&format!("crunch ({}:1)", site.url("/heavy.js")))
        .has("keydown on textbox \"q\" [e] (input#q)")
        .has("Most went to searchAll");
    slow.has("from onKey").has("trace.json").lacks("CLS 0:");
    shell.run(&["audit"]).has("critical label").has(&format!("[{}] (input#q)", page.find("textbox")));
    shell.run(&["close"]);
}

#[test]
fn the_skill_names_real_commands_and_is_installed_without_loss() {
    let shell = Shell::new();
    let skill = shell.run(&["skill"]).text;
    let listed = skill
        .split("## Commands")
        .nth(1)
        .unwrap()
        .lines()
        .filter_map(|line| line.strip_prefix("- `")?.split([' ', '`']).next());
    assert!(listed.inspect(|name| drop(shell.run(&[name, "--help"]))).count() > 20);

    let [own, shared] =
        [".claude", ".agents"].map(|folder| shell.folder("HOME").join(folder).join("skills/webhelm/SKILL.md"));
    shell.run(&["install", "--skill", "--dry-run"]).has("Would write");
    assert!(!own.exists());
    shell.run(&["install", "--skill"]);
    let read = |file: &Path| fs::read_to_string(file).unwrap();
    assert_eq!([read(&own), read(&shared)], [skill.clone(), skill]);
    fs::write(&own, "Mine").unwrap();
    shell.run(&["install", "--skill"]).has("backup");
    fs::write(&own, "An older one").unwrap();
    shell.run(&["uninstall", "--skill"]).has("backup");
    assert!(!own.exists() && !shared.parent().unwrap().exists());
    assert_eq!(read(&own.with_added_extension("webhelm-backup")), "Mine");
}

#[test]
fn a_command_gives_the_id_that_a_policy_pins() {
    let (site, shell) = (Site::start(), Shell::new());
    site.page("/7", "<button onclick=log(1)>Go</button>");
    let policy = "version = 1\npin = 'order'\n[[identity]]\nname = 'order'\npart = 'path'\npattern = '^/(\\d+)'";
    fs::write(shell.folder("one").join("rules.toml"), policy).unwrap();
    shell.run(&["navigate", &site.url("/7"), "--policy", "rules.toml", "--expected-id", "7"]);
    shell.refused(&["click", "e1", "--expected-id", "8"]);
    shell.run(&["click", "e1", "--expected-id", "7"]);
    assert_eq!(site.log(), ["1"]);
}
