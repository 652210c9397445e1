//! `webhelm doctor`: checks the set-up, and then works through a few built-in pages in the chosen browser.

mod checks;
mod pass;
mod report_file;
mod site;

use std::{cell::RefCell, io::Write, path::Path, process::ExitCode, sync::Arc};

use webhelm_engine::process::Owner;
use webhelm_page::{
    Policy,
    policy::{Rules, Secrets},
};

use self::report_file::ReportFile;
use crate::{config::Settings, mcp, sessions::Sessions};

const USUAL_FIX: &str = "run this again with --report FILE, and open an issue with that file if it stays.";

/// Prints each finding as it is made.
#[derive(Default)]
struct Report {
    failed: bool,
    /// All of them, with details that only a maintainer needs.
    kept: RefCell<String>,
}

impl Report {
    fn line(&self, mark: &str, text: &str) {
        let line = format!("{mark:<5}{}", text.replace('\n', "\n     "));
        let _ = writeln!(std::io::stdout(), "{line}");
        *self.kept.borrow_mut() += &format!("{line}\n");
    }

    /// For the report's file alone.
    fn detail(&self, text: &str) {
        *self.kept.borrow_mut() += &format!("{:<5}{text}\n", "");
    }

    /// A fault in one of the user's own files, whose words may be in the finding. The report's file has only `what`.
    fn fail_privately(&mut self, what: &str, say: impl FnOnce(&mut Self)) {
        let before = self.kept.borrow().len();
        say(self);
        self.kept.borrow_mut().replace_range(before.., &format!("FAIL {what}\n"));
    }

    fn ok(&self, finding: &str) {
        self.line("ok", finding);
    }

    fn warn(&self, finding: &str, fix: &str) {
        self.line("warn", &format!("{finding}\nfix: {fix}"));
    }

    fn fail(&mut self, finding: &str, fix: &str) {
        self.failed = true;
        self.line("FAIL", &format!("{finding}\nfix: {fix}"));
    }

    /// An error's last sentences tell an agent what to ask of the user, who is the reader here.
    fn fail_with(&mut self, error: &str) {
        match error.split_once(" Ask the user ") {
            Some((finding, fix)) => self.fail(
                finding,
                fix.trim_start_matches("to ")
                    .replace("run webhelm doctor --browser ie, to ", "")
                    .replace(" or to ", " or ")
                    .replace(" and to ", " and ")
                    .replace(" and not to ", " and do not ")
                    .trim_end_matches(" Then call again."),
            ),
            None => self.fail(error, USUAL_FIX),
        }
    }
}

pub async fn run(settings: &Settings, owner: Arc<Owner>, report_to: Option<&Path>) -> anyhow::Result<ExitCode> {
    let file = report_to.map(ReportFile::create).transpose()?;
    let mut report = Report::default();
    report.ok(&format!(
        "webhelm {} on {} ({})",
        env!("CARGO_PKG_VERSION"),
        std::env::consts::OS,
        std::env::consts::ARCH
    ));
    if let Err(error) = settings.policy() {
        report.fail_privately("the policy, the secrets or the file root cannot be used", |report| {
            report.fail(&format!("{error:#}"), "mend or make what that names, or correct its setting.");
        });
    }
    // The user's policy would keep the built-in pages out.
    let policy = Arc::new(Policy::new(Some(&std::env::temp_dir()), Rules::default(), Secrets::default())?);
    let mut launch = settings.launch(policy.clone(), owner.clone())?;
    launch.ie.driver_log = file.as_ref().map(ReportFile::driver_log);
    checks::all(settings, &launch, &mut report)?;
    if !report.failed {
        let sessions = Sessions::new(launch.clone(), policy);
        let stopped = tokio::select! {
            () = pass::run(&sessions, &mut report) => false,
            _ = mcp::stop_signal() => true,
        };
        report.failed |= stopped;
        sessions.close_all().await;
    }
    owner.release();
    let result = format!("RESULT: {}", if report.failed { "FAIL" } else { "PASS" });
    if let Some((file, path)) = file.zip(report_to) {
        let findings = format!("{}{result}\n", report.kept.borrow());
        file.write(&findings, &launch, &[settings.default_url(&Default::default())])?;
        report.ok(&format!("the report is in {}. Read it before you send it", path.display()));
    }
    writeln!(std::io::stdout(), "{result}")?;
    Ok(if report.failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
