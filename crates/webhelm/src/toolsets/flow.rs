//! `browser_flow`: records a job, saves and repairs it, and runs it for the rows of a sheet.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};
use toml_edit::DocumentMut;
use webhelm_page::{Call, Operation, Policy, Recording, Reply, Target, operation::Record, text};

use super::{Context, Outcome};
use crate::flows::{
    Ledger, Order, Repeats, Run, Status, check_results,
    compose::{self, Examples},
    file::{self, Check, Flow},
    outline, usual_results,
};

/// How long a call waits for a run, before that goes on in the background.
const RUN_PATIENCE: Duration = Duration::from_secs(45);

const CHOICES: [&str; 2] = ["skip_done", "again"];

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Start,
    Save,
    Repair,
    Run,
    Status,
    Stop,
    Mark,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments {
    action: Option<Action>,
    file: Option<PathBuf>,
    inputs: Vec<Example>,
    found: Option<String>,
    missing: Option<String>,
    step: Option<usize>,
    field: Option<usize>,
    target: Option<Target>,
    shows: Option<String>,
    commits: Option<bool>,
    rows: Option<PathBuf>,
    save_as: Option<PathBuf>,
    dry_run: bool,
    jobs: usize,
    skip_done: bool,
    again: bool,
    row: Option<usize>,
    status: Option<Status>,
}

#[derive(Deserialize)]
struct Example {
    name: String,
    value: String,
    #[serde(default)]
    optional: bool,
}

struct Asked<'a> {
    given: Arguments,
    timeout: Option<Duration>,
    context: Context<'a>,
    /// With the root of the client that asks.
    files: Policy,
}

pub(super) async fn call(arguments: Map<String, Value>, timeout: Option<Duration>, context: Context<'_>) -> Outcome {
    let given: Arguments =
        serde_json::from_value(arguments.into()).map_err(|error| format!("browser_flow: {error}"))?;
    let files = context.sessions.policy().clone();
    files.follow_client(context.client_root);
    let asked = Asked { given, timeout, context, files };
    match asked.given.action.unwrap_or(Action::Status) {
        Action::Status => asked.follow(timeout.unwrap_or_default()).await,
        Action::Stop => {
            context.runs.of(context.session()).inspect(|run| run.stop("you stopped it"));
            asked.follow(timeout.unwrap_or(RUN_PATIENCE)).await
        }
        _ if context.runs.holds(context.session()) => Err(HELD.into()),
        Action::Start => asked.start().await,
        Action::Save => asked.save().await,
        Action::Repair => asked.repair().await,
        Action::Run => asked.run().await,
        Action::Mark => asked.mark().map(said),
    }
}

pub(super) const HELD: &str =
    "A flow is running in this session. Wait for it with browser_flow action=status, stop it, or use another session.";

fn said(text: String) -> Reply {
    Reply { text, ..Reply::default() }
}

fn needed<'a, T>(value: &'a Option<T>, what: &str) -> Result<&'a T, String> {
    value.as_ref().ok_or_else(|| format!("This action needs {what}."))
}

impl Asked<'_> {
    async fn recorder<T: DeserializeOwned>(&self, asked: Record, fact: &str) -> Result<T, String> {
        let operation = Operation::Record(asked);
        let mut reply = self.context.run(&operation, Call::new(self.timeout, operation.default_timeout())).await;
        if reply.failed {
            Err(reply.text)
        } else {
            T::deserialize(reply.facts[fact].take()).map_err(|error| error.to_string())
        }
    }

    fn readable(&self, path: &Option<PathBuf>, what: &str) -> Result<PathBuf, String> {
        self.files.readable(needed(path, what)?).map_err(|denied| denied.to_string())
    }

    fn examples(&self) -> Result<Examples, String> {
        let mut all = Examples::new();
        for Example { name, value, .. } in &self.given.inputs {
            let name = name.trim();
            if !name.contains(char::is_alphanumeric)
                || name.contains(['{', '}', '\n'])
                || all.iter().any(|(other, _)| other.eq_ignore_ascii_case(name))
            {
                return Err(format!(
                    "{} cannot name an input: each needs a name of its own, without braces.",
                    text::excerpt(name)
                ));
            } else if value.trim().is_empty() {
                return Err(format!("The input {name} needs the value that the job had."));
            }
            all.push((name.to_owned(), value.trim().to_owned()));
        }
        Ok(all)
    }

    async fn start(&self) -> Outcome {
        // Its first site would start the browser anew, and end the recording.
        if self.context.sessions.launch().starts_at_a_site() && !self.context.is_running() {
            return Err("In IE mode, open the site with browser_navigate before you start.".into());
        }
        let (url, signed_in): (String, bool) = self.recorder(Record::Start, "started").await?;
        let first = if url == "about:blank" {
            "Begin with browser_navigate".into()
        } else {
            format!("Each row will begin at {url}, unless you navigate first")
        };
        let setup = if signed_in { " Your sign-in is its set-up." } else { "" };
        Ok(said(format!("Recording. {first}. Do the job once, up to its confirmation, and then save it.{setup}")))
    }

    async fn save(&self) -> Outcome {
        let (path, examples) = (needed(&self.given.file, "file, such as claim.toml")?, self.examples()?);
        if path.extension().is_none_or(|end| !end.eq_ignore_ascii_case("toml")) {
            return Err("A flow's file ends in .toml.".into());
        }
        let recording: Option<Recording> = self.recorder(Record::Recording, "recording").await?;
        let recording =
            recording.ok_or("Nothing is being recorded in this browser. Use action=start, and do the job once.")?;
        let left_out = recording
            .left_out
            .iter()
            .map(|what| format!("The job had {what}, which a flow cannot repeat. It is left out."));
        let mut warnings: Vec<_> = left_out.collect();
        let mut lines = Vec::new();
        if self.given.found.is_some() || self.given.missing.is_some() {
            let words =
                |given: &Option<String>, name| needed(given, name).map(|words| compose::words(words, &examples));
            let (found, missing) = (words(&self.given.found, "found too")?, words(&self.given.missing, "missing too")?);
            let check = Check { steps: compose::plain_steps(recording.steps, &examples)?, found, missing };
            let (path, _) = self.edit(|document| {
                document["check"] = check.to_item();
                Ok(())
            })?;
            lines.extend([format!("Saved the check in {path}"), outline::steps(&check.steps)]);
            lines.push(format!(
                "A row is there if the page then has {}, and not {}.",
                text::excerpt(&check.found),
                text::excerpt(&check.missing)
            ));
        } else {
            let mut flow = compose::flow(recording, &examples)?;
            flow.inputs
                .iter_mut()
                .zip(&self.given.inputs)
                .for_each(|((_, input), given)| input.optional = given.optional);
            let written = flow.to_document().to_string();
            Flow::parse(&written).map_err(|fault| format!("The job cannot be a flow: {fault}."))?;
            lines
                .extend([format!("Saved {}", self.files.save(path, written.as_bytes())?), outline::steps(&flow.steps)]);
            lines.extend((!flow.setup.is_empty()).then(|| {
                format!("A set-up of {} signs in when that is asked for.", text::counted(flow.setup.len(), "step"))
            }));
            let lacking = [&flow.setup, &flow.steps]
                .into_iter()
                .flat_map(|steps| flow.lacking_secrets(steps, self.files.secrets()));
            warnings.extend(lacking.map(|name| format!("What you typed is not saved. To enter it, the flow needs the secret {name}, which the user gives with --secrets.")));
            warnings.extend(outline::warnings(&flow));
            lines.push("The recorded job is done already. If the sheet has its row, give skip_done.".into());
        }
        // A flow that lacks an input is saved anew from the same recording.
        if !warnings.iter().any(|warning| warning.starts_with("No step uses")) {
            self.recorder::<Value>(Record::Stop, "").await?;
        }
        lines.extend(warnings.iter().map(|warning| format!("! {warning}")));
        Ok(said(lines.join("\n")))
    }

    /// Changes a flow's file, and keeps its comments.
    fn edit(&self, change: impl FnOnce(&mut DocumentMut) -> Result<(), String>) -> Result<(String, Flow), String> {
        let path = self.readable(&self.given.file, "file")?;
        // Its faults are better told than the editor would.
        Flow::load(&path)?;
        let mut document: DocumentMut = file::read_text(&path)?.parse().map_err(|error| format!("{error}"))?;
        change(&mut document)?;
        let written = document.to_string();
        let flow = Flow::parse(&written).map_err(|fault| format!("Nothing was changed: {fault}."))?;
        self.files.adopt(&path);
        Ok((self.files.save(&path, written.as_bytes())?, flow))
    }

    async fn repair(&self) -> Outcome {
        let Arguments { field, target, shows, commits, .. } = &self.given;
        let (number, examples) = (*needed(&self.given.step, "step, by its number")?, self.examples()?);
        let flow = Flow::load(&self.readable(&self.given.file, "file")?)?;
        let mut step = number
            .checked_sub(1)
            .and_then(|at| flow.steps.get(at))
            .cloned()
            .ok_or_else(|| format!("There is no step {number}. The steps are:\n{}", outline::steps(&flow.steps)))?;
        if let Some(target) = target {
            let reads = matches!(step.operation, Operation::Read(_));
            let sighting = self.recorder(Record::Sight { target: target.clone(), reads }, "sighting").await?;
            let new =
                compose::target(&sighting, &examples).map_err(|fault| format!("Nothing was changed: {fault}."))?;
            let mut targets = step.operation.targets_mut();
            let count = targets.len();
            let at = field.filter(|field| *field > 0).or((count == 1).then_some(1)).filter(|field| *field <= count);
            let old = &mut targets[at.ok_or_else(|| {
                format!("Step {number} has {}. Say which with field, from 1.", text::counted(count, "target"))
            })? - 1];
            if old.to_string().contains("{{") && !new.to_string().contains("{{") {
                return Err(format!(
                    "An input picks {old}. Give inputs, with the value that picks the new target on this page."
                ));
            }
            **old = new;
        } else if shows.is_none() && commits.is_none() {
            return Err("Say what to repair: target, shows or commits.".into());
        }
        step.notes.commits = commits.unwrap_or(step.notes.commits || shows.is_some());
        step.notes.shows = shows
            .as_ref()
            .map(|line| compose::words(line, &examples))
            .or(step.notes.shows)
            .filter(|_| step.notes.commits);
        if !step.notes.commits
            && flow.steps.iter().enumerate().all(|(at, other)| at + 1 == number || !other.notes.commits)
            && flow.steps[number - 1].notes.shows.is_some()
        {
            return Err(format!(
                "Nothing was changed: step {number} is the only one that commits, and has a confirmation. Without that, a row could be sent twice."
            ));
        }
        let (path, flow) = self.edit(|document| {
            let table = document["steps"].as_array_of_tables_mut().and_then(|all| all.get_mut(number - 1));
            let (table, new) =
                (table.ok_or("Its steps are not written as [[steps]], so repair it by hand.")?, step.to_table());
            table.retain(|key, _| new.contains_key(key));
            new.into_iter().for_each(|(key, item)| table[&*key] = item);
            Ok(())
        })?;
        let warnings = outline::warnings(&flow).into_iter().map(|warning| format!("\n! {warning}"));
        Ok(said(format!(
            "Saved {path}\n{number}. {}\nRun it again to go on.{}",
            outline::step(&step),
            warnings.collect::<String>()
        )))
    }

    fn ledger(&self, repeats: Repeats, dry: bool) -> Result<(Ledger, PathBuf), String> {
        let (flow, rows) =
            (self.readable(&self.given.file, "file")?, self.readable(&self.given.rows, "rows, a CSV or XLSX file")?);
        Ok((Ledger::open(&flow, &rows, repeats, dry, CHOICES)?, rows))
    }

    fn mark(&self) -> Result<String, String> {
        let (row, status) = (needed(&self.given.row, "row")?, needed(&self.given.status, "status, done or failed")?);
        self.ledger(Repeats::Skip, true)?.0.mark(*row, *status)
    }

    async fn run(&self) -> Outcome {
        let Arguments { dry_run, skip_done, again, jobs, .. } = self.given;
        let repeats = match (skip_done, again) {
            (true, true) => return Err("Give skip_done or again, not both.".into()),
            (true, _) => Repeats::Skip,
            (_, true) => Repeats::Again,
            _ => Repeats::Ask,
        };
        let (ledger, rows) = self.ledger(repeats, dry_run)?;
        let out = self.given.save_as.clone().unwrap_or_else(|| usual_results(&rows));
        let out = self.files.place(&out).map_err(|denied| denied.to_string())?;
        check_results(&out, &rows)?;
        let (context, mut consent) = (self.context, self.context.consent.for_step(false));
        consent.run_approved = self.files.needs_approvals();
        consent.acknowledged |= consent.run_approved;
        let client_root = context.client_root.map(Path::to_owned);
        let order = Order { out, files: self.files.clone(), jobs: jobs.max(1), dry: dry_run, consent, client_root };
        let run = Run::new(ledger, order, context.sessions)?;
        self.require_consent(&run, &rows)?;
        if context.is_running() {
            self.recorder::<Value>(Record::Stop, "").await?;
        }
        context.runs.begin(run, context.sessions.clone());
        self.follow(self.timeout.unwrap_or(RUN_PATIENCE)).await
    }

    /// One answer covers a run, so the question has all of its steps and how many rows it has.
    fn require_consent(&self, run: &Run, rows: &Path) -> Result<(), String> {
        let (consent, count) = (self.context.consent, text::counted(run.most_rows(), "row"));
        if self.files.needs_approvals() && run.most_rows() > 0 {
            let Flow { setup, steps, check, .. } = &run.ledger.flow;
            let lists = [
                ("To sign in", &**setup),
                ("For each row", steps),
                ("To look a row up", check.as_ref().map_or(&[], |check| &check.steps)),
            ];
            let lists = lists
                .iter()
                .filter(|(_, steps)| !steps.is_empty())
                .map(|(when, steps)| format!("\n{when}:\n{}", outline::whole(steps)));
            let how = if run.order.dry { "try, up to the step that commits," } else { "run" };
            let question = format!(
                "The agent wants to {how} a flow for {count} of {}, in session {}, without asking about each.{}",
                text::inline(&rows.to_string_lossy()),
                text::quote(&consent.session),
                lists.collect::<String>()
            );
            if !consent.approved.contains(&question) {
                *consent.question.lock() = Some(question);
                return Err(format!("No row was run: the policy needs a person's approval for a run of {count}."));
            }
        } else if !self.files.confirmed_kinds().is_empty() && !consent.acknowledged && run.most_rows() > 0 {
            return Err(format!(
                "No row was run. If the user has asked for these {count}, call again with confirm_action: true."
            ));
        }
        Ok(())
    }

    /// Waits for the session's run, and says how it stands.
    async fn follow(&self, patience: Duration) -> Outcome {
        let run = self.context.runs.of(self.context.session()).ok_or("No flow has been run in this session.")?;
        let (call, began, mut ended) =
            (self.context.follow(Call::new(None, patience)), Instant::now(), run.ended.subscribe());
        while let Some(left) = patience.checked_sub(began.elapsed()).filter(|_| !run.is_over()) {
            let (finished, total) = run.progress();
            call.waiting_for(format!("the flow, at {} of {}", text::thousands(finished), text::counted(total, "row")));
            let _ = tokio::time::timeout(left.min(Duration::from_millis(500)), ended.changed()).await;
        }
        let mut text = run.report("action=mark");
        if !run.is_over() {
            text += "\nIt goes on in the background. action=status with timeout_ms waits for it.";
        } else if run.needs_repair() {
            text += "\nIf the page has changed, action=repair gives a step a new target. The same run then goes on.";
        }
        let [done, failed, unknown, not_run] = run.counts();
        let structured = json!({ "running": !run.is_over(), "done": done, "failed": failed, "unknown": unknown, "not_run": not_run });
        Ok(Reply { text, failed: run.is_over() && !run.is_whole(), structured: Some(structured), ..Reply::default() })
    }
}
