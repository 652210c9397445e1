//! Flows: a job that was done once, run for each row of a sheet with no model, and never twice.
//!
//! `compose` makes a `Flow` of what the page layer has recorded. A `Run` takes each row of a `Ledger` through it: `player`
//! plays the steps, `row` judges what came of them, and the `journal` keeps that.

mod cells;
pub mod compose;
mod export;
pub mod file;
mod grid;
mod journal;
mod ledger;
pub mod outline;
mod player;
mod row;
mod run;
mod sheet;
pub mod shell;
mod signs;
mod template;

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::task::JoinHandle;

pub use self::{
    journal::Status,
    ledger::{Ledger, Repeats},
    run::{Order, Run, check_results, usual_results},
};
use crate::sessions::Sessions;

/// How long the server's exit waits for the rows that are under way.
const LEAVING_PATIENCE: Duration = Duration::from_secs(3);

/// The last run of each session of a server.
#[derive(Default)]
pub struct Runs(Mutex<HashMap<String, Running>>);

type Running = (Arc<Run>, JoinHandle<()>);

impl Runs {
    pub fn of(&self, session: &str) -> Option<Arc<Run>> {
        self.0.lock().get(session).map(|(run, _)| run.clone())
    }

    /// Whether a run is using this session.
    pub fn holds(&self, session: &str) -> bool {
        let first = session.rsplit_once("/flow-").map_or(session, |(first, _)| first);
        self.0.lock().get(first).is_some_and(|(_, task)| !task.is_finished())
    }

    pub fn are_any(&self) -> bool {
        self.0.lock().values().any(|(_, task)| !task.is_finished())
    }

    /// It goes on in the background.
    pub fn begin(&self, run: Run, sessions: Arc<Sessions>) -> Arc<Run> {
        let run = Arc::new(run);
        let working = run.clone();
        let task = tokio::spawn(async move { working.work(&sessions).await });
        self.0.lock().insert(run.order.consent.session.clone(), (run.clone(), task));
        run
    }

    pub async fn end_all(&self) {
        let all = std::mem::take(&mut *self.0.lock());
        all.values().for_each(|(run, _)| run.stop("the server is stopping"));
        for (_, mut task) in all.into_values() {
            let _ = tokio::time::timeout(LEAVING_PATIENCE, &mut task).await;
            task.abort();
        }
    }
}
