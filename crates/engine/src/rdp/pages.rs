//! Runs scripts and input in a frame's document, and never in one of Firefox's own.

use std::time::{Duration, Instant};

use serde_json::Value;
use tokio::time::sleep;

use super::{Rdp, routes::TabRoute, routes::Target, tabs::about};
use crate::{Engine, Error, FrameId, Result, Script, monitor::Chooser};

/// How long a tab may be without a document, as it changes process.
const SWITCH_PATIENCE: Duration = Duration::from_secs(5);

const GUARD: &str = include_str!("../../js/firefox/guard.js");
const RUN: &str = include_str!("../../js/firefox/run.js");

impl Rdp {
    /// The frame's present document, unless that or its tab is one of Firefox's own pages.
    pub(super) async fn target(&self, frame: &FrameId) -> Result<Target> {
        let started = Instant::now();
        loop {
            match self.monitor().read(|state| state.tab(&frame.tab).map(|tab| (state.gone, tab.crashed))) {
                None => return Err(Error::TabGone),
                Some((true, _)) => return Err(Error::BrowserGone),
                Some((_, true)) => return Err(Error::Crashed),
                Some(_) => {}
            }
            let find = |frame: &FrameId| self.tabs.routes.lock().get(&frame.tab)?.targets.get(frame).cloned();
            match (find(frame), find(&FrameId::top(&frame.tab))) {
                (Some(target), Some(top)) if target.is_page() && top.is_page() => return Ok(target),
                (Some(_), Some(_)) => return Err(Error::BrowserPage),
                _ if !frame.is_top() || started.elapsed() > SWITCH_PATIENCE => return Err(Error::DocumentGone),
                _ => {}
            }
            sleep(Duration::from_millis(5)).await;
        }
    }

    /// Runs work that needs a frame's page.
    pub(super) async fn in_page<T>(&self, frame: &FrameId, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.monitor().in_page(&frame.tab, self.monitor().while_there(&frame.tab, work)).await
    }

    /// Has our script in the frame's content process do something.
    pub(super) async fn relay(&self, frame: &FrameId, op: &'static str, mut request: Value) -> Result<()> {
        let work = async {
            let Target { context, window, .. } = self.target(frame).await?;
            (request["tab"], request["context"], request["window"]) =
                (about(&frame.tab)["tab"].take(), context, window);
            self.ask_parent(op, request, "send input").await.map(drop)
        };
        self.in_page(frame, work).await
    }

    /// Notes what a script's result tells besides its value.
    fn overhear(&self, frame: &FrameId, target: &Target, chooser: &str, url: &str) {
        let mut routes = self.tabs.routes.lock();
        let current = |route: &&mut TabRoute| route.targets.get(frame).is_some_and(|now| now.actor == target.actor);
        let Some(route) = routes.get_mut(&frame.tab).filter(current) else { return };
        self.monitor().update(|state| {
            let Some(tab) = state.tab_mut(&frame.tab) else { return };
            if !chooser.is_empty() {
                route.chooser = Some(frame.clone());
                tab.chooser = Some(Chooser { multiple: chooser == "many", opened: Instant::now() });
            }
            if frame.is_top() && tab.url != url {
                tab.move_within(frame, url);
            }
        });
    }

    pub(super) async fn run(&self, frame: &FrameId, script: Script<'_>) -> Result<Option<String>> {
        let client = &self.tabs.client;
        let work = async {
            let target = self.target(frame).await?;
            let source = format!("{GUARD}({RUN})({}\n, {})", script.function, script.argument);
            let result = client.evaluate(&target.console, source).await.map_err(|error| match error {
                Error::Script(thrown) if thrown.contains("webhelm: closed page") => Error::BrowserPage,
                error => error,
            });
            let told = client.string(result?).await?.ok_or(Error::DocumentGone)?;
            let (head, value) = told.split_once('\n').unwrap_or_default();
            let mut head = head.splitn(3, ' ');
            let [outcome, chooser, url] = std::array::from_fn(|_| head.next().unwrap_or_default());
            self.overhear(frame, &target, chooser, url);
            match outcome {
                "error" => Err(Error::Script(value.to_owned())),
                _ => Ok((outcome == "string").then(|| value.to_owned())),
            }
        };
        self.in_page(frame, work).await
    }
}
