//! The real Windows executable, under Wine. `scripts/windows` builds it, and runs these one at a time: they share a
//! registry.

#![cfg(target_os = "linux")]

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use tempfile::TempDir;

use crate::harness::*;

const POLICY: &str = r"HKCU\SOFTWARE\Policies\Microsoft\Edge";

fn built(name: &str) -> PathBuf {
    in_repository("target/cross/x86_64-pc-windows-gnu/debug").join(name)
}

fn windows(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', "\\")
}

fn printed(command: &mut Command) -> String {
    String::from_utf8_lossy(&command.stdin(Stdio::null()).stderr(Stdio::inherit()).output().unwrap().stdout)
        .into_owned()
}

fn wine(arguments: &[&str]) -> String {
    printed(Command::new("wine").args(arguments))
}

/// A desktop with Edge in its usual place, and the driver in Selenium's cache.
struct Desktop {
    driver: IeDriver,
    site: Site,
    home: TempDir,
}

impl Desktop {
    fn new(options: Value) -> Self {
        let (home, site) = (tempfile::tempdir().unwrap(), Site::start());
        let edge = Path::new(&env::var("WINEPREFIX").expect("scripts/windows runs these"))
            .join("drive_c/Program Files (x86)/Microsoft/Edge/Application");
        let cache = home.path().join("cache/IEDriverServer/win32");
        for folder in [edge.join("140.0.1.2"), cache.join("4.14.0"), cache.join("4.8.1"), home.path().join("Ann Lee")] {
            fs::create_dir_all(folder).unwrap();
        }
        for program in [edge.join("msedge.exe"), cache.join("4.14.0/IEDriverServer.exe")] {
            let _ = fs::remove_file(&program);
            fs::copy(built("examples/stand-in.exe"), program).unwrap();
        }
        fs::write(cache.join("4.8.1/IEDriverServer.exe"), "an older one").unwrap();
        site.answer("/", Answer::in_mode(5, "<title>Claims</title><button onclick=log(1)>Go</button>"));
        Self { driver: IeDriver::start(home.path(), options), site, home }
    }

    /// Its temporary folder has a space in its name. Only `cmd` can set that: Wine takes it from the registry.
    fn command(&self, flags: &str) -> Command {
        let path = |name| windows(&self.home.path().join(name));
        let mut command = Command::new("wine");
        command.args([
            "cmd",
            "/c",
            &format!("set TMP=%SPACED%&& {} {flags}", windows(&built("webhelm.exe").canonicalize().unwrap())),
        ]);
        command.current_dir(self.home.path()).env("SPACED", path("Ann Lee")).env("SE_CACHE_PATH", path("cache"));
        command.env("STAND_IN_LOG", path("started")).env("STAND_IN_DRIVER", &self.driver.url()["http://".len()..]);
        command.env("__COMPAT_LAYER", "RunAsInvoker").env("IE_INTERACTION_MODE", "background");
        command
    }

    fn server(&self, variables: &[(&str, &str)]) -> Server {
        Server::on(Engine::Unset, |command| {
            *command = self.command("--toolset ie");
            command.envs(variables.iter().copied())
        })
    }

    fn open(&self, server: &Server) -> Reply {
        server.call("ie_open", json!({ "url": self.site.url("/?a b") }))
    }

    /// What each stand-in was started with.
    fn started(&self) -> Vec<Value> {
        let log = fs::read_to_string(self.home.path().join("started")).unwrap_or_default();
        log.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The Linux pids of this desktop's programs of that name.
    fn running(&self, name: &str) -> Vec<u64> {
        let has = |pid: u64, file: &str, text: &str| {
            fs::read(format!("/proc/{pid}/{file}")).is_ok_and(|bytes| {
                let all = String::from_utf8_lossy(&bytes);
                if file == "cmdline" { all.split('\0').next().unwrap().ends_with(text) } else { all.contains(text) }
            })
        };
        let pids = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        pids.filter(|&pid| runs(pid) && has(pid, "cmdline", name) && has(pid, "environ", &windows(self.home.path())))
            .collect()
    }

    fn await_programs(&self, drivers: usize, edges: usize) {
        eventually("just those programs run", || {
            [self.running("IEDriverServer.exe").len(), self.running("msedge.exe").len()] == [drivers, edges]
        });
    }
}

#[test]
#[ignore = "scripts/windows runs it"]
fn edge_is_started_after_failed_attaches_that_leave_nothing_and_ends_with_its_session() {
    let desktop = Desktop::new(json!({ "failedAttaches": 2 }));
    desktop.server(&[("IE_DRIVER_PATH", r"C:\none\driver.exe")]).refused("ie_open", json!({})).has(r"C:\none");
    let server = desktop.server(&[]);
    desktop.open(&server).has("title: Claims").has("on try 3");
    server.call("ie_click", json!({ "by": "tag", "value": "button" }));
    assert_eq!(desktop.site.log(), ["1"]);
    desktop.await_programs(1, 2);

    let (status, started) = (server.call("ie_status", json!({})).json(), desktop.started());
    let [driver, edge] =
        ["driver_pid", "edge_pid"].map(|pid| started.iter().rfind(|line| line["pid"] == status[pid]).unwrap());
    let (temporary, profile) =
        (driver["variables"][0].as_str().unwrap(), status["profile_directory"].as_str().unwrap());
    assert_eq!(status["profile"], "00000000-0000-0000-0000-000000000000");
    assert_eq!(driver["variables"], json!([temporary, temporary, null]));
    assert_eq!(
        edge["arguments"],
        json!(["--ie-mode-force", format!("--user-data-dir={profile}"), desktop.site.url("/?a%20b")])
    );
    assert!(status["session_directory"].as_str().unwrap().contains(r"Ann Lee\ie-mcp\sessions\pid-"), "{status}");
    let profiles = || {
        // Windows' own folder is used if the path of the user's is too long for the driver.
        let shared = Path::new(&env::var("WINEPREFIX").unwrap()).join("drive_c/windows/temp");
        let entries = [desktop.home.path().join("Ann Lee"), shared].map(fs::read_dir).into_iter().flatten().flatten();
        entries.flatten().filter(|entry| entry.path().join("profile").exists()).count()
    };
    assert_eq!(profiles(), 1, "{temporary}");
    let browsers = server.call("ie_browsers", json!({})).json();
    assert_eq!(
        json!([browsers["ie_browsers"][0]["mine"], browsers["iedriver_processes"]]),
        json!([true, [status["driver_pid"]]])
    );

    server.call("ie_close", json!({}));
    desktop.await_programs(0, 0);
    assert_eq!(profiles(), 0);
}

#[test]
#[ignore = "scripts/windows runs it"]
fn the_drivers_reason_is_told_though_it_takes_twice_its_timeout_to_fail() {
    let desktop = Desktop::new(json!({ "failedAttaches": 1, "sleeps": true }));
    let server = desktop.server(&[("IE_ATTACH_RETRIES", "1")]);

    let replies = std::iter::repeat_with(|| server.refused("ie_open", json!({ "url": desktop.site.url("/") })));
    replies
        .take(5)
        .find(|reply| !reply.text.contains("keeps trying"))
        .unwrap()
        .has("Could not find an Internet Explorer window");
}

#[test]
#[ignore = "scripts/windows runs it"]
fn a_program_that_the_person_opened_from_edge_outlives_the_server() {
    let desktop = Desktop::new(json!({}));
    let program = desktop.home.path().join("sheets.exe");
    fs::copy(built("examples/stand-in.exe"), &program).unwrap();
    let mut server = desktop.server(&[("STAND_IN_OPENS", &windows(&program))]);
    desktop.open(&server);
    eventually("it is open", || desktop.running("sheets.exe").len() == 1);
    server.leave();
    desktop.await_programs(0, 0);
    let left = desktop.running("sheets.exe");
    assert_eq!(left.len(), 1);
    signal("KILL", left[0]);
}

#[test]
#[ignore = "scripts/windows runs it"]
fn a_killed_server_takes_its_job_along_and_frees_its_lease() {
    let desktop = Desktop::new(json!({}));
    let first = desktop.server(&[("IE_SESSION_ID", "qa")]);
    let pid = desktop.running("webhelm.exe")[0];
    desktop.open(&first);
    desktop.await_programs(1, 2);
    let second = desktop.server(&[("IE_SESSION_ID", "qa")]);
    second.refused("ie_open", json!({})).has("'qa' is already owned by process");
    assert!(printed(&mut desktop.command("sessions clean")).contains("left 1 live session alone"));

    signal("KILL", pid);
    desktop.await_programs(0, 0);
    let cleaned = printed(&mut desktop.command("sessions clean"));
    assert!(cleaned.contains("swept 2 profiles"), "{cleaned}");
    desktop.open(&second).has("title: Claims");
}

#[test]
#[ignore = "scripts/windows runs it"]
fn an_edge_that_a_dead_record_proves_is_ended_and_the_persons_is_not() {
    let desktop = Desktop::new(json!({}));
    let server = desktop.server(&[("IE_SESSION_ID", "live")]);
    desktop.open(&server);
    let mut persons = Command::new("wine");
    persons.arg(r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe").arg("--ie-mode-force");
    let mut persons = persons.env("STAND_IN_LOG", windows(&desktop.home.path().join("started"))).spawn().unwrap();
    desktop.await_programs(1, 3);
    assert_eq!(
        server.call("ie_browsers", json!({})).json()["other_agent_or_untracked_edge_pids"].as_array().unwrap().len(),
        1
    );
    assert_eq!(server.call("ie_kill_orphans", json!({})).json()["ended"], json!([]));

    // The job leaves no orphan here, so a dead session is given the live one's Edge.
    let sessions = desktop.home.path().join("Ann Lee/ie-mcp/sessions");
    let mut record: Value = serde_json::from_slice(&fs::read(sessions.join("live/owner.json")).unwrap()).unwrap();
    (record["owner"]["started"], record["lease"]) = (1.into(), Value::Null);
    record["processes"].as_array_mut().unwrap().retain(|process| process["program"] == "msedge.exe");
    fs::create_dir(sessions.join("dead")).unwrap();
    fs::write(sessions.join("dead/owner.json"), record.to_string()).unwrap();
    assert_eq!(server.call("ie_kill_orphans", json!({})).json()["ended"], record["processes"]);
    desktop.await_programs(1, 1);
    assert!(persons.try_wait().unwrap().is_none());
    persons.kill().unwrap();
}

#[test]
#[ignore = "scripts/windows runs it"]
fn edges_policy_is_repaired_only_with_a_site_list_and_else_spelled_out() {
    let desktop = Desktop::new(json!({}));
    let clear = || wine(&["reg", "delete", r"HKCU\SOFTWARE\Policies\Microsoft", "/f"]);
    clear();
    desktop.open(&desktop.server(&[])).lacks("policy");
    assert!(!wine(&["reg", "query", POLICY]).contains("Integration"));

    let list = desktop.home.path().join("my sites.xml");
    fs::write(&list, "<site-list version='1'><site url='127.0.0.1'><open-in>IE11</open-in></site></site-list>")
        .unwrap();
    let url = format!("file:///Z:{}", list.display()).replace(' ', "%20");
    wine(&["reg", "add", POLICY, "/f", "/v", "InternetExplorerIntegrationLevel", "/t", "REG_DWORD", "/d", "0"]);
    let server = desktop.server(&[("IE_SITE_LIST", &windows(&list))]);
    desktop.open(&server).has("Set Edge's policy").has("IntegrationLevel /t REG_DWORD /d 0").lacks("site list");
    let values = wine(&["reg", "query", POLICY]).split_whitespace().collect::<Vec<_>>().join(" ");
    for value in ["Level REG_DWORD 0x1", &format!("SiteList REG_SZ {url}"), "ReloadInIEModeAllowed REG_DWORD 0x1"] {
        assert!(values.contains(&format!("InternetExplorerIntegration{value}")), "{values}");
    }

    server.call("ie_close", json!({}));
    wine(&[built("examples/stand-in.exe").to_str().unwrap(), "/block-policy"]);
    let reply = desktop.open(&server);
    clear();
    reply.has("title: Claims").has("could not be written");
    reply.has(&format!(r#"reg add "{POLICY}" /f /v InternetExplorerIntegrationLevel /t REG_DWORD /d 1"#));
    reply.has(&format!(r#"/v InternetExplorerIntegrationSiteList /t REG_SZ /d "{url}""#));
}

#[test]
#[ignore = "scripts/windows runs it"]
fn the_doctor_passes_and_its_scripts_run_in_jscript() {
    let desktop = Desktop::new(json!({ "keepScripts": true }));
    let missing = printed(
        desktop.command("doctor --browser ie").env("SE_CACHE_PATH", "none").env("IE_EDGE_PATH", r"C:\no\msedge.exe"),
    );
    for wanted in [
        "FAIL Found no IEDriverServer.exe",
        "https://www.selenium.dev/downloads/",
        r"no program C:\no\msedge.exe",
        "RESULT: FAIL",
    ] {
        assert!(missing.contains(wanted), "{missing}");
    }
    let report = printed(&mut desktop.command("doctor --browser ie --report report.txt"));
    let file = fs::read_to_string(desktop.home.path().join("report.txt")).unwrap();
    for wanted in ["4.14.0.0", "Windows: CurrentBuild", "scaling", "D Creating session in <folder>"] {
        assert!(file.contains(wanted), "{file}");
    }
    assert!(!file.contains("Ann Lee") && !file.contains(&windows(desktop.home.path())), "{file}");
    for wanted in
        ["4.14.0.0", "(140.0.1.2)", "the driver is 64-bit", "Trident/7.0", "ok   document mode 11", "RESULT: PASS"]
    {
        assert!(report.contains(wanted), "{report}");
    }

    let source =
        format!("var scripts = {};\n{}", desktop.driver.seen()["scripts"], include_str!("../windows/jscript.js"));
    let file = desktop.home.path().join("all.js");
    let ascii = |unit: u16| if unit < 128 { char::from(unit as u8).to_string() } else { format!("\\u{unit:04x}") };
    fs::write(&file, source.encode_utf16().map(ascii).collect::<String>()).unwrap();
    // It exits with success whatever happens.
    let said = wine(&["cscript", "//nologo", &windows(&file)]);
    let lines: Vec<_> = said.lines().map(str::trim).collect();
    assert!(lines.len() == 5 && lines[4] == "installed: function function function", "{said}");
    let [snapshot, read, by_css, by_xpath] =
        [0, 1, 2, 3].map(|line| serde_json::from_str::<Value>(lines[line]).unwrap()["value"].take());
    assert_eq!(snapshot["lines"][2]["parts"][0]["kind"], "clickable", "{snapshot}");
    assert_eq!(read["pieces"], json!(["Claims\n\nSay \"hi\" e'\n\nSave"]));
    assert_eq!([&by_css["matches"][0]["name"], &by_xpath["matches"][0]["name"]], ["Say \"hi\" e'", "Save"]);
}

#[test]
#[ignore = "scripts/windows runs it"]
fn the_host_runs_in_the_background_until_it_is_stopped() {
    let (home, port) = (tempfile::tempdir().unwrap(), free_port().to_string());
    let host = |action: &str| {
        let mut command = Command::new("wine");
        command.arg(built("webhelm.exe")).args(["host", action, "--http", &port, "--toolset", "simscale"]);
        printed(command.current_dir(home.path()))
    };
    let url = format!("http://127.0.0.1:{port}/mcp");
    let started = host("start");
    assert!(started.contains(&url) && started.contains(r"AppData\Local\webhelm\hosts"), "{started}");
    // No Windows process has this test's own socket, so nothing says whose that is.
    let unplaced = http("POST", &url, &[], &greeting()).status;
    let call = json!({ "name": "simscale_edge_diagnostics", "_meta": stateless_meta(json!({})) });
    let body = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call }).to_string();
    let request = format!(
        "POST /mcp HTTP/1.0\r\nHost: 127.0.0.1\r\nAccept: application/json, text/event-stream\r\n\
         Content-Type: application/json\r\nMCP-Protocol-Version: 2026-07-28\r\nMcp-Method: tools/call\r\n\
         Mcp-Name: simscale_edge_diagnostics\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let mut client = Command::new("wine");
    let body = printed(
        client.arg(built("examples/stand-in.exe")).arg(format!("/client={port}")).env("STAND_IN_REQUEST", request),
    );
    assert_eq!(host("status"), started);
    assert!(host("stop").starts_with("Stopped") && host("status").starts_with("No host"));
    let found = Reply::new(HttpAnswer { status: 200, head: String::new(), body }.message()).json();
    assert_eq!(unplaced, 401);
    let profile = found["diagnostics"]["managed"]["profileDir"].as_str().unwrap();
    assert!(profile.ends_with(r"AppData\Local\SimScaleMCP\edge-profile"), "{profile}");
}

#[test]
#[ignore = "scripts/windows runs it"]
fn commands_share_a_background_server_until_it_is_closed() {
    let desktop = Desktop::new(json!({}));
    let run = |words: &str| printed(&mut desktop.command(words));
    let page = run(&format!("navigate {} --browser ie", desktop.site.url("/")));
    assert!(page.contains("button \"Go\" [e1]"), "{page}");
    assert!(run("click e1").contains("Clicked"));
    assert_eq!(desktop.site.log(), ["1"]);
    assert_eq!([run("close").trim(), run("close").trim()], ["Closed.", "No browser is open here."]);
}
