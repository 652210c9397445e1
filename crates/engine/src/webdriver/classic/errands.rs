//! Runs scripts through `page-events`. Those that are asked for at once share a command, and run in order.

use std::{collections::HashMap, time::Duration};

use futures::{FutureExt, future::join_all};
use serde_json::{Value, json};
use tokio::{sync::oneshot, time::sleep};

use super::{Driver, frames::items};
use crate::{
    Error, FrameId, Result, Script, World,
    monitor::Stage,
    scripts::{Errand, PAGE_EVENTS},
};

/// How long a promise is awaited before other commands get their turn.
const SLICE_MS: u64 = 120;

/// How often a promise is looked at, where the driver cannot await it.
const POLL: Duration = Duration::from_millis(25);

/// IE asks the person whether to stop a command's script that runs long.
const MOST_IN_ONE: usize = 12;

/// How often an errand whose answer was lost is asked about again.
const ASKS_AGAIN: usize = 3;

/// For each frame, the scripts that wait to go out, and where each one's result goes.
pub(super) type Gathered = HashMap<FrameId, Vec<(Job, oneshot::Sender<Result<Value>>)>>;

pub(super) struct Job {
    function: String,
    argument: Value,
    may_promise: bool,
}

impl From<Script<'_>> for Job {
    fn from(Script { world, function, argument }: Script) -> Self {
        Self { function: function.to_owned(), argument: argument.clone(), may_promise: world == World::Page }
    }
}

fn result(outcome: &Value) -> Result<Value> {
    outcome["error"].as_str().map_or_else(|| Ok(outcome["value"].clone()), |error| Err(Error::Script(error.to_owned())))
}

impl Driver {
    /// Calls a function that returns no promise, and gives its result as the driver spells that.
    pub async fn run(&self, frame: &FrameId, script: Script<'_>) -> Result<Value> {
        result(&self.run_all(frame, &[Job { may_promise: false, ..script.into() }]).await?["n0"])
    }

    /// The same for any function. It shares its command with those that are asked for before this task next waits.
    pub async fn run_gathered(&self, frame: &FrameId, script: Script<'_>) -> Result<Value> {
        let (sender, reply) = oneshot::channel();
        let is_first = {
            let mut gathered = self.gathered.lock();
            let jobs = gathered.entry(frame.clone()).or_default();
            jobs.push((script.into(), sender));
            jobs.len() == 1
        };
        if let Some(driver) = self.itself.upgrade().filter(|_| is_first) {
            let frame = frame.clone();
            tokio::spawn(async move { driver.send_gathered(&frame).await });
        }
        reply.await.unwrap_or(Err(Error::BrowserGone))
    }

    async fn send_gathered(&self, frame: &FrameId) {
        let mut all = self.gathered.lock().remove(frame).unwrap_or_default();
        all.retain(|(_, sender)| !sender.is_closed());
        while !all.is_empty() {
            let (jobs, mut senders): (Vec<_>, Vec<_>) = all.drain(..all.len().min(MOST_IN_ONE)).unzip();
            let outcomes = tokio::select! {
                biased;
                _ = join_all(senders.iter_mut().map(oneshot::Sender::closed)) => continue,
                outcomes = self.run_all(frame, &jobs) => outcomes,
            };
            let mut each = outcomes.iter().flat_map(items);
            for sender in senders {
                let failure = || Err(outcomes.as_ref().err().cloned().unwrap_or(Error::DocumentGone));
                let _ = sender.send(each.next().map_or_else(failure, result));
            }
        }
    }

    /// Returns their outcomes, numbered.
    async fn run_all(&self, frame: &FrameId, jobs: &[Job]) -> Result<Value> {
        let mut outcome = self.errand(frame, Errand::default(), jobs).await?;
        let within = self.known.lock().document(frame);
        while let Some(promise) = outcome["promise"].as_u64() {
            if self.trident.is_some() {
                sleep(POLL).await;
            }
            let waiting = Errand { promise: Some(promise), within: within.clone(), ..Errand::default() };
            outcome = self.errand(frame, waiting, &[]).await?;
        }
        Ok(outcome["all"].take())
    }

    /// Without jobs, the errand is to wait for a promise.
    async fn errand(&self, frame: &FrameId, mut errand: Errand, jobs: &[Job]) -> Result<Value> {
        let (serial, starts) = (self.trident.is_some(), !jobs.is_empty());
        // When a frame goes, some drivers move to the top without a word.
        if starts && !frame.is_top() {
            errand.within = self.known.lock().document(frame);
        }
        (errand.id, errand.top, errand.serial) = (self.next_number(), frame.is_top(), serial);
        errand.arguments = jobs.iter().map(|job| job.argument.clone()).collect();
        errand.slice = (!serial && (!starts || jobs.iter().any(|job| job.may_promise))).then_some(SLICE_MS);
        // chromedriver runs nothing until the next document is there, and IE's share of the scripts is small.
        let stage = self.session.monitor.read(|state| state.tab(&frame.tab)?.stage(frame));
        let awaits_new = stage == Some(Stage::Fetching) && (self.chromium || serial);
        let (mut installs, mut lost) = (starts && awaits_new && errand.within.is_none(), 0);
        loop {
            let document = self.known.lock().document(frame);
            match self.execute(frame, &errand, jobs, installs).await {
                Ok(mut report) if report.is_object() => return Ok(report["outcome"].take()),
                Ok(told) if starts && lost == 0 && (!installs || errand.within.is_some()) => {
                    if errand.within.take().is_some() || told == "elsewhere" {
                        self.place.lock().await.frame = None;
                    }
                    installs = true;
                }
                // A document runs an errand once, and after that only tells how it went.
                Err(Error::AnswerLost(_)) if lost < ASKS_AGAIN && document.is_some() => {
                    (errand.within, lost) = (errand.within.or(document), lost + 1);
                }
                Err(Error::Dialog)
                    if !self.session.monitor.read(|state| state.tabs.iter().any(|tab| tab.dialog.is_some())) =>
                {
                    return Err(Error::DocumentGone);
                }
                // chromedriver can say this at once of a wait whose page has left.
                Err(Error::Protocol { message, .. })
                    if errand.slice.is_some() && message.contains("script timeout") =>
                {
                    return Err(Error::DocumentGone);
                }
                // Between two documents, IE's driver fails in many words.
                Err(Error::Script(_) | Error::Protocol { .. }) if serial && self.is_loading(&frame.tab) => {
                    return Err(Error::DocumentGone);
                }
                outcome => return outcome.and(Err(Error::DocumentGone)),
            }
        }
    }

    /// One command. It gives a report, or a word on why there is none.
    async fn execute(&self, frame: &FrameId, errand: &Errand, jobs: &[Job], installs: bool) -> Result<Value> {
        let (command, done, absent) = match errand.slice {
            Some(_) => ("/execute/async", "arguments[0]", "arguments[2]('absent')"),
            None => ("/execute/sync", "null", "return 'absent'"),
        };
        let page_events = match installs {
            // A page that breaks one of the others must still be able to report.
            true => format!(
                "window.__webhelmPageEvents || (function () {{ var events = {PAGE_EVENTS}; try {{ {}\n}} catch (broken) {{}} return events; }})()",
                self.preloads.lock().join(";\n")
            ),
            false => "window.__webhelmPageEvents".to_owned(),
        };
        // Old engines take these two for the end of a line.
        let literal = json!(errand).to_string().replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029");
        let functions = jobs.iter().map(|job| &*job.function).collect::<Vec<_>>().join("\n,");
        let source =
            format!("return ({page_events} || function () {{ {absent}; }})({literal}, [{functions}\n], {done});");
        let serial = errand.serial;
        // A report is told only once, so it is digested even if the caller has gone.
        let send = || {
            let reply = self.session.commands.post(command, json!({ "script": source, "args": [] }));
            let (driver, frame) = (self.itself.clone(), frame.clone());
            let digested = tokio::spawn(async move {
                let reply = reply.await?;
                let parsed = reply.as_str().filter(|_| serial).and_then(|text| serde_json::from_str(text).ok());
                match (parsed.unwrap_or(reply), driver.upgrade()) {
                    // A script that meets a dialog ends with null.
                    (Value::Null, _) => Err(Error::Dialog),
                    (report, Some(driver)) if report.is_object() => {
                        driver.digest(&frame, &report);
                        Ok(report)
                    }
                    (other, _) => Ok(other),
                }
            });
            digested.map(|outcome| outcome.unwrap_or(Err(Error::BrowserGone)))
        };
        let told = self.at(frame, send).await;
        // A document that cannot report is new, and may still be loading.
        if !told.as_ref().is_ok_and(Value::is_object) {
            self.be_wary();
        }
        told
    }
}
