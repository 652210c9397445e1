//! `webhelm doctor`.

use std::process::Command;

use crate::harness::*;

/// What it prints, which ends as its exit status does.
fn doctor(engine: Engine, configure: impl FnOnce(&mut Command) -> &mut Command) -> String {
    let home = tempfile::tempdir().unwrap();
    let (mut command, _beside) = engine.command(home.path());
    let output = configure(&mut command).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(printed.ends_with(if output.status.success() { "RESULT: PASS\n" } else { "RESULT: FAIL\n" }), "{printed}");
    printed
}

#[track_caller]
fn has(printed: &str, all: &[&str]) {
    all.iter().for_each(|wanted| assert!(printed.contains(wanted), "{wanted:?} is missing from:\n{printed}"));
}

#[test]
fn a_working_browser_passes_whatever_the_origins() {
    let printed = doctor(Engine::Cdp, |command| command.args(["--selftest", "--allow-origin", "https://app.example"]));
    has(&printed, &["userAgent: Mozilla/5.0", "ok   frameset, form, select, dialog and table", "PASS"]);
}

#[test]
fn ie_mode_passes_in_four_document_modes() {
    let printed = doctor(Engine::IeBackground, |command| command.arg("doctor"));
    has(
        &printed,
        &[
            "Trident/7.0",
            "ok   document mode 5:",
            "ok   document mode 7:",
            "ok   document mode 8:",
            "ok   document mode 11:",
            "PASS",
        ],
    );
}

#[test]
fn each_fault_comes_with_its_fix() {
    let printed = doctor(Engine::Unset, |command| command.args(["doctor", "--executable-path", "/no/browser"]));
    has(&printed, &["FAIL Could not start /no/browser", "fix: check that browser", "RESULT: FAIL"]);
    if cfg!(not(windows)) {
        let printed = doctor(Engine::Unset, |command| {
            command.args(["--selftest", "--toolset", "ie"]).env("IE_SITE_LIST", "/no/list.xml")
        });
        has(
            &printed,
            &["FAIL IE mode needs Edge on Windows", "fix: run IEDriverServer.exe", "FAIL Cannot use the site list"],
        );
    }
    let home = tempfile::tempdir().unwrap();
    let driver = IeDriver::start(home.path(), json!({ "lostClicks": 1 }));
    let printed =
        doctor(Engine::Unset, |command| command.args(["doctor", "--browser", "ie", "--webdriver", driver.url()]));
    has(
        &printed,
        &[
            "FAIL document mode 5: form and select: ",
            "did not receive it",
            "fix: try the other --interaction-mode",
            "ok   document mode 11",
            "RESULT: FAIL",
        ],
    );
}

#[test]
fn the_report_has_versions_and_times_and_nothing_of_the_persons() {
    let folder = tempfile::Builder::new().prefix("claims team").tempdir().unwrap();
    let (file, list) = (folder.path().join("report.txt"), folder.path().join("sites.xml"));
    std::fs::write(&list, "<site-list version='1'><site url='payroll.example'></site-list>").unwrap();
    let run = || {
        doctor(Engine::IeBackground, |command| {
            command.arg("doctor").arg("--report").arg(&file).env("USER", "deskuser").env("HOME", folder.path())
        })
    };
    has(&run(), &["Read it before you send it", "RESULT: PASS"]);
    let report = std::fs::read_to_string(&file).unwrap();
    has(&report, &[env!("CARGO_PKG_VERSION"), "Trident/7.0", "scaling", " ms", "RESULT: PASS", "The driver's log"]);

    let failed = folder.path().join("failed.txt");
    let printed = doctor(Engine::Unset, |command| {
        command.args(["--browser", "ie", "doctor", "--report"]).arg(&failed).env("IE_SITE_LIST", &list)
    });
    has(&printed, &["claims team"]);
    let both = report + &std::fs::read_to_string(failed).unwrap();
    has(&both, &["FAIL the site list cannot be read"]);
    for private in ["claims team", "payroll", "deskuser"] {
        assert!(!both.contains(private), "{both}");
    }
}
