//! `webhelm doctor`: checks the set-up, and then works through a few built-in pages in the chosen browser.

mod checks;
mod pass;
mod site;

use std::{io::Write, process::ExitCode, sync::Arc};

use webhelm_engine::process::Owner;
use webhelm_page::{
    Policy,
    policy::{Rules, Secrets},
};

use crate::{config::Settings, mcp, sessions::Sessions};

const USUAL_FIX: &str = "run this again with --log debug, and report the output if it stays.";

/// Prints each finding as it is made.
#[derive(Default)]
struct Report {
    failed: bool,
}

impl Report {
    fn line(&self, mark: &str, text: &str) {
        let _ = writeln!(std::io::stdout(), "{mark:<5}{}", text.replace('\n', "\n     "));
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

pub async fn run(settings: &Settings, owner: Arc<Owner>) -> anyhow::Result<ExitCode> {
    let mut report = Report::default();
    report.ok(&format!(
        "webhelm {} on {} ({})",
        env!("CARGO_PKG_VERSION"),
        std::env::consts::OS,
        std::env::consts::ARCH
    ));
    if let Err(error) = settings.policy() {
        report.fail(&format!("{error:#}"), "mend or make what that names, or correct its setting.");
    }
    // The user's policy would keep the built-in pages out.
    let policy = Arc::new(Policy::new(Some(&std::env::temp_dir()), Rules::default(), Secrets::default())?);
    let launch = settings.launch(policy.clone(), owner.clone())?;
    checks::all(settings, &launch, &mut report)?;
    if !report.failed {
        let sessions = Sessions::new(launch, policy);
        let stopped = tokio::select! {
            () = pass::run(&sessions, &mut report) => false,
            _ = mcp::stop_signal() => true,
        };
        report.failed |= stopped;
        sessions.close_all().await;
    }
    owner.release();
    writeln!(std::io::stdout(), "RESULT: {}", if report.failed { "FAIL" } else { "PASS" })?;
    Ok(if report.failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
