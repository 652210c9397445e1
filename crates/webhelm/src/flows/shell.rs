//! `webhelm flow`: runs, marks and exports flows from a shell.

use std::{
    fs,
    io::Write,
    path::{self, Path, PathBuf},
    process::ExitCode,
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, anyhow};
use clap::{Subcommand, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};
use webhelm_engine::process::{self, Owner};
use webhelm_page::{Policy, policy::Consent};

use super::{
    export::{self, Language},
    file::Flow,
    journal::Status,
    ledger::{Ledger, Repeats},
    run::{Order, Run, check_results, usual_results},
    sheet::Sheet,
};
use crate::{
    config::{Settings, expand_path},
    logging,
    sessions::{DEFAULT_SESSION, Sessions},
};

const CHOICES: [&str; 2] = ["--skip-done", "--again"];

#[derive(Subcommand)]
pub enum Action {
    /// Run it for each row that is not done. The same command again goes on where it ended
    Run {
        flow: PathBuf,
        /// A CSV or XLSX file with a column for each input
        #[arg(long, value_name = "FILE")]
        rows: PathBuf,
        /// A .csv, .xlsx or .json file for the rows with their results [default: beside the rows]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        /// How many browsers work side by side
        #[arg(long, value_name = "N", default_value_t = 1)]
        jobs: usize,
        /// Try each row, but stop short of the step that commits
        #[arg(long)]
        dry_run: bool,
        /// Leave out the rows that the flow has run from another sheet
        #[arg(long, conflicts_with = "again")]
        skip_done: bool,
        /// Run those rows once more
        #[arg(long)]
        again: bool,
        /// The id that the policy pins
        #[arg(long, value_name = "ID")]
        expected_id: Option<String>,
    },
    /// Settle a row whose fate is unknown
    Mark {
        flow: PathBuf,
        #[arg(long, value_name = "FILE")]
        rows: PathBuf,
        /// Its number, as a spreadsheet shows it
        #[arg(long, value_name = "N")]
        row: usize,
        #[arg(long, ignore_case = true)]
        status: Settled,
    },
    /// Print it as a script
    Export {
        flow: PathBuf,
        #[arg(long, ignore_case = true)]
        to: Language,
        /// The rows to put into the script
        #[arg(long, value_name = "FILE")]
        rows: Option<PathBuf>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Settled {
    Done,
    Failed,
}

/// A file's real path, which is how the journal knows a sheet.
fn real(path: &Path) -> anyhow::Result<(PathBuf, Policy)> {
    let path = path::absolute(expand_path(path)?)?;
    let path = fs::canonicalize(&path).unwrap_or(path);
    let unusable = || format!("cannot use {}", path.display());
    let files = Policy::new(path.parent(), Default::default(), Default::default()).with_context(unusable)?;
    Ok((files.file_root().join(path.file_name().with_context(unusable)?), files))
}

/// `stop` ends at each request to stop.
pub async fn run(
    action: &Action,
    settings: &Settings,
    owner: Arc<Owner>,
    stop: impl AsyncFn(),
) -> anyhow::Result<ExitCode> {
    let said = match action {
        Action::Run { flow, rows, out, jobs, dry_run, skip_done, again, expected_id } => {
            let rows = real(rows)?.0;
            let (out, files) = real(&out.clone().unwrap_or_else(|| usual_results(&rows)))?;
            check_results(&out, &rows).map_err(|fault| anyhow!(fault))?;
            files.place(&out)?;
            let repeats = if *again {
                Repeats::Again
            } else if *skip_done {
                Repeats::Skip
            } else {
                Repeats::Ask
            };
            let ledger =
                Ledger::open(&real(flow)?.0, &rows, repeats, *dry_run, CHOICES).map_err(|fault| anyhow!(fault))?;
            // To type the command is to agree to it.
            let consent = Consent {
                tool: "flow run".into(),
                session: DEFAULT_SESSION.into(),
                acknowledged: true,
                run_approved: true,
                expected_id: expected_id.clone(),
                ..Consent::default()
            };
            let order = Order { out, files, jobs: *jobs, dry: *dry_run, consent, client_root: None };
            return run_rows(ledger, order, settings, owner, stop).await;
        }
        Action::Mark { flow, rows, row, status } => {
            let status = if let Settled::Done = status { Status::Done } else { Status::Failed };
            let ledger = Ledger::open(&real(flow)?.0, &real(rows)?.0, Repeats::Skip, true, CHOICES);
            ledger.and_then(|ledger| ledger.mark(*row, status))
        }
        Action::Export { flow, to, rows } => {
            let flow = Flow::load(&expand_path(flow)?).map_err(|fault| anyhow!(fault))?;
            let rows = rows.as_deref().map(expand_path).transpose()?;
            let sheet = rows.map(|rows| Sheet::load(&rows, &flow.inputs)).transpose();
            sheet.and_then(|sheet| export::script(&flow, sheet.as_ref(), *to))
        }
    };
    writeln!(std::io::stdout(), "{}", said.map_err(|fault| anyhow!(fault))?.trim_end())?;
    Ok(ExitCode::SUCCESS)
}

async fn run_rows(
    ledger: Ledger,
    order: Order,
    settings: &Settings,
    owner: Arc<Owner>,
    stop: impl AsyncFn(),
) -> anyhow::Result<ExitCode> {
    let policy = Arc::new(settings.audited_policy()?);
    logging::mask_secrets(policy.clone());
    let sessions = Sessions::new(settings.launch(policy.clone(), owner.clone())?, policy);
    let run = Run::new(ledger, order, &sessions).map_err(|fault| anyhow!(fault))?;
    owner.claim()?;
    let sweep = tokio::task::spawn_blocking(process::sweep);
    let bar = ProgressBar::new(run.progress().1 as u64)
        .with_style(ProgressStyle::with_template("{bar:30} {human_pos}/{human_len} rows, {msg}, {eta} left")?);
    let show = async {
        loop {
            let (finished, [_, failed, unknown, _]) = (run.progress().0, run.counts());
            let rate = finished as f64 * 60.0 / bar.elapsed().as_secs_f64().max(1.0);
            bar.set_message(format!("{failed} failed, {unknown} unknown, {rate:.0} a minute"));
            bar.set_position(finished as u64);
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
    };
    let interrupted = async {
        stop().await;
        run.stop("it was interrupted");
        bar.suspend(|| eprintln!("Finishing the rows that are under way. Interrupt again to stop at once."));
        stop().await;
    };
    tokio::select! {
        biased;
        () = interrupted => run.finish(),
        () = run.work(&sessions) => {}
        () = show => {}
    }
    bar.finish_and_clear();
    sessions.close_all().await;
    let _ = sweep.await;
    owner.release();
    writeln!(std::io::stdout(), "{}", run.report("webhelm flow mark"))?;
    Ok(if run.is_whole() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
