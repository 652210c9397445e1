//! `webhelm flow`, and what a run survives.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
};

use super::{desk::Desk, recorded, sheet};
use crate::harness::*;

fn command(home: &Path, flags: &[&str]) -> Command {
    let mut command = Engine::Cdp.command(home).0;
    command.args(["flow", "run", "claim.toml", "--rows", "rows.csv", "--secrets", "secrets.txt"]).args(flags);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn start(home: &Path, flags: &[&str]) -> Child {
    command(home, flags).spawn().unwrap()
}

/// Whether it succeeded, and what it printed.
fn end(run: Child) -> (bool, String) {
    let output = run.wait_with_output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn prepared(items: &[&str]) -> (Desk, Server) {
    let (desk, server) = recorded();
    fs::write(server.root().join("rows.csv"), sheet(items)).unwrap();
    (desk, server)
}

/// FLOW_ROWS and FLOW_KILLS make it longer.
#[test]
fn no_kill_makes_a_row_twice_or_loses_one() {
    let (rows, kills) = (setting("FLOW_ROWS", 30) as usize, setting("FLOW_KILLS", 4) as usize);
    let mut items: Vec<_> = (1..=rows).map(|number| format!("L-{number}")).collect();
    let (desk, mut server) = prepared(&items.iter().map(String::as_str).collect::<Vec<_>>());
    desk.record_check(&server);
    server.leave();
    let mut dice = Dice::seeded("FLOW_SEED");
    for _ in 0..kills {
        let goal = desk.items().len() + 1 + dice.below(rows / kills - 3);
        let mut run = start(server.home.path(), &["--jobs", "2"]);
        eventually("the run has got on", || desk.items().len() >= goal);
        // This is where in a row the kill falls, and waits for nothing.
        std::thread::sleep(std::time::Duration::from_millis(dice.below(120) as u64));
        run.kill().unwrap();
        run.wait().unwrap();
    }
    let (whole, printed) = end(start(server.home.path(), &["--jobs", "2", "--out", "out.csv"]));
    let mut filed = desk.items();
    [&mut filed, &mut items].into_iter().for_each(|all| all.sort());
    assert!(whole && filed == items, "{printed}\n{filed:?}");
    assert_eq!(fs::read_to_string(server.root().join("out.csv")).unwrap().matches(",done,").count(), rows);
}

#[test]
fn an_interrupt_finishes_the_row_and_the_same_command_goes_on() {
    let (desk, server) = prepared(&["Slow", "Pump"]);
    desk.records.lock().held = vec!["Slow".into()];
    let mut run = start(server.home.path(), &[]);
    eventually("the first row is sent", || desk.items() == ["Slow"]);
    signal("INT", run.id().into());
    let mut said = String::new();
    BufReader::new(run.stderr.as_mut().unwrap()).read_line(&mut said).unwrap();
    assert!(said.starts_with("Finishing"), "{said}");
    desk.records.lock().held.clear();
    let (whole, printed) = end(run);
    assert!(!whole && printed.contains("1 done, 1 not run"), "{printed}");
    let (whole, printed) = end(start(server.home.path(), &[]));
    assert!(whole && printed.contains("2 done (1 earlier)") && printed.contains("rows-results.csv"), "{printed}");
    assert_eq!(desk.items(), ["Slow", "Pump"]);
}

#[test]
fn a_terminal_shows_the_rate_and_the_time_left() {
    use rustix::pty;

    let (desk, server) = prepared(&["Pump", "Slow"]);
    desk.records.lock().held = vec!["Slow".into()];
    let screen = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY | pty::OpenptFlags::CLOEXEC).unwrap();
    pty::unlockpt(&screen).unwrap();
    let terminal = fs::File::create(pty::ptsname(&screen, []).unwrap().to_str().unwrap()).unwrap();
    let run = command(server.home.path(), &[]).env("TERM", "xterm").stderr(terminal).spawn().unwrap();
    let mut drawings = BufReader::new(fs::File::from(screen)).split(b'\r');
    let bar = regex_lite::Regex::new(r"1/2 rows, 0 failed, 0 unknown, \d+ a minute, \d+[smh] left").unwrap();
    assert!(drawings.any(|drawn| bar.is_match(&String::from_utf8_lossy(&drawn.unwrap()))));
    desk.records.lock().held.clear();
    assert!(end(run).0);
}

#[test]
fn a_lost_browser_costs_no_row_but_the_one_that_was_being_sent() {
    let (desk, server) = prepared(&["Slow", "Pump"]);
    desk.records.lock().held = vec!["Slow".into()];
    let run = start(server.home.path(), &[]);
    eventually("the first row is sent", || desk.items() == ["Slow"]);
    descendants(run.id().into()).into_iter().for_each(|pid| signal("KILL", pid));
    let (_, printed) = end(run);
    assert!(printed.contains("1 done, 1 unknown"), "{printed}");
    assert_eq!(desk.items(), ["Slow", "Pump"]);
}

#[test]
fn a_row_that_the_journal_cannot_take_is_not_sent() {
    let (desk, server) = prepared(&["Pump", "Valve"]);
    // The limit on a file's size stands in for a full disk. The browser's own files stay under it.
    let limit = 32 << 20;
    let journal = format!("{{\"version\":1,\"inputs\":[\"due\",\"item\",\"site\"]}}\n{}\n", " ".repeat(limit - 100));
    fs::write(server.root().join("claim.toml.journal"), journal).unwrap();
    let run = start(server.home.path(), &[]);
    let size = rustix::process::Rlimit { current: Some(limit as u64), maximum: Some(limit as u64) };
    rustix::process::prlimit(Some(rustix::process::Pid::from_child(&run)), rustix::process::Resource::Fsize, size)
        .unwrap();
    let (whole, printed) = end(run);
    assert!(!whole && printed.contains("cannot be written") && desk.items().is_empty(), "{printed}");
    assert!(end(start(server.home.path(), &[])).0);
    assert_eq!(desk.items(), ["Pump", "Valve"]);
}

#[test]
fn a_wrong_password_is_tried_once() {
    let (desk, server) = prepared(&["Pump", "Valve"]);
    fs::write(server.root().join("secrets.txt"), desk.secrets().replace("timber", "tinder")).unwrap();
    let (whole, printed) = end(start(server.home.path(), &["--jobs", "2"]));
    assert!(!whole && printed.contains("did not sign in") && printed.contains("Wrong password"), "{printed}");
    assert_eq!(desk.records.lock().wrong_passwords, 1);
}

#[test]
#[ignore = "scripts/test --engines runs it, with Playwright and Selenium"]
fn the_exported_scripts_do_the_same_job() {
    let (desk, server) = prepared(&["\"It's \"\"$1\"\" \\ ${x}\""]);
    let driver = Driver::chromium(server.home.path());
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let chromium = webhelm_engine::process::find(None).unwrap().1;
    let launch = json!({ "executablePath": chromium, "args": chromium_arguments().collect::<Vec<_>>() });
    fs::write(
        folder.path().join("playwright.config.mjs"),
        format!("export default {{ outputDir: 'results', use: {{ launchOptions: {launch} }} }}"),
    )
    .unwrap();
    let ways = [
        ("playwright", "flow.spec.mjs", vec![node_modules().join(".bin/playwright"), "test".into()]),
        ("selenium", "flow.py", vec![in_repository("target/venv/bin/python"), "flow.py".into()]),
    ];
    for (to, file, runner) in ways {
        let mut export = Engine::Unset.command(server.home.path()).0;
        let script =
            export.args(["flow", "export", "claim.toml", "--rows", "rows.csv", "--to", to]).output().unwrap().stdout;
        fs::write(folder.path().join(file), script).unwrap();
        let mut command = Command::new(&runner[0]);
        command
            .arg(&runner[1])
            .current_dir(&folder)
            .env("PASSWORD", super::desk::PASSWORD)
            .env("SELENIUM_URL", &driver.url);
        command.env("CHROME_FLAGS", chromium_arguments().chain(["--headless"]).collect::<Vec<_>>().join("\n"));
        let (passed, printed) = end(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
        assert!(passed && printed.contains("Receipt: R-"), "{printed}");
    }
    assert_eq!(desk.records.lock().claims[1..], ["It's \"$1\" \\ ${x}|Perth|2027-04-02"; 2]);
}
