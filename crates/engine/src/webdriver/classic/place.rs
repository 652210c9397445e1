//! Takes the driver to a window and a frame, and runs commands there. A driver is in one place at a time.

use futures::{FutureExt, future::BoxFuture};
use serde_json::{Value, json};

use super::Driver;
use crate::{
    Error, FrameId, Result, Script, TabId,
    scripts::{Errand, PAGE_EVENTS},
    webdriver::DriverSession,
};

/// How long a promise is awaited before other commands get their turn.
const SLICE_MS: u64 = 120;

/// How often a promise is looked at, where the driver cannot await it.
const POLL: std::time::Duration = std::time::Duration::from_millis(25);

/// Where the driver is. `None` is unknown.
#[derive(Default)]
pub(super) struct Place {
    pub window: Option<TabId>,
    pub frame: Option<FrameId>,
    /// A move that nobody waited for. It may still take effect, so the next must come after it.
    moving: Option<BoxFuture<'static, Result<Value>>>,
}

impl Place {
    pub fn lose(&mut self) {
        (self.window, self.frame) = (None, None);
    }

    async fn go(&mut self, session: &DriverSession, command: &str, to: Value) -> Result<()> {
        if let Some(earlier) = &mut self.moving {
            let _ = earlier.await;
        }
        let moved = self.moving.insert(session.post(command, to).boxed()).await;
        self.moving = None;
        moved.map(drop)
    }
}

impl Driver {
    /// Goes to a tab's window, in any of its frames.
    pub async fn enter_window(&self, place: &mut Place, tab: &TabId) -> Result<()> {
        if place.window.as_ref() != Some(tab) {
            place.lose();
            place.go(&self.session, "/window", json!({ "handle": *tab.0 })).await?;
            (place.window, place.frame) = (Some(tab.clone()), Some(FrameId::top(tab)));
        }
        Ok(())
    }

    async fn enter_frame(&self, place: &mut Place, frame: &FrameId) -> Result<()> {
        if place.frame.as_ref() == Some(frame) {
            return Ok(());
        }
        let from_child = place.frame.take().is_none_or(|from| !from.is_top());
        let way = self.known.lock().way_to(frame).ok_or(Error::DocumentGone)?;
        for step in from_child.then_some(Value::Null).into_iter().chain(way) {
            place.go(&self.session, "/frame", json!({ "id": self.reference(step).await? })).await?;
        }
        place.frame = Some(frame.clone());
        Ok(())
    }

    /// Goes to a frame, and does work there. What goes wrong lands in the monitor too.
    pub async fn at<T, F: Future<Output = Result<T>>>(&self, frame: &FrameId, work: impl FnOnce() -> F) -> Result<T> {
        let monitor = &self.session.monitor;
        monitor.read(|state| state.tab(&frame.tab).map(drop)).ok_or(Error::TabGone)?;
        monitor.in_page(&frame.tab, self.take_turn(frame, work)).await
    }

    async fn take_turn<T, F: Future<Output = Result<T>>>(
        &self,
        frame: &FrameId,
        work: impl FnOnce() -> F,
    ) -> Result<T> {
        let (mut place, monitor) = (self.place.lock().await, &self.session.monitor);
        let command = async {
            self.enter_window(&mut place, &frame.tab).await?;
            let in_frame = async {
                self.spare_leave_prompt(&frame.tab).await?;
                self.enter_frame(&mut place, frame).await?;
                work().await
            };
            tokio::select! {
                biased;
                outcome = in_frame => outcome,
                () = self.suspect_dialog(&frame.tab) => Err(Error::Dialog),
            }
        };
        let outcome = command.await;
        place.frame.take_if(|_| outcome.is_err());
        match &outcome {
            Err(Error::Dialog) => drop(self.find_dialog(&mut place, &frame.tab).await),
            // A dialog that opens during a command can make that fail in any way.
            Err(Error::Protocol { .. }) => {
                self.find_dialog(&mut place, &frame.tab).await?;
                if monitor.read(|state| state.tab(&frame.tab).is_some_and(|tab| tab.dialog.is_some())) {
                    return Err(Error::Dialog);
                }
            }
            // Some drivers say so of a frame that has gone.
            Err(Error::TabGone) => {
                place.lose();
                self.list_windows().await?;
                if self.trident.is_some()
                    && matches!(self.enter_window(&mut place, &frame.tab).await, Err(Error::TabGone))
                {
                    monitor.remove_tab(&frame.tab);
                }
                place.frame = None;
                if monitor.read(|state| state.tab(&frame.tab).is_some()) {
                    return Err(Error::DocumentGone);
                }
            }
            _ => {}
        }
        outcome
    }

    /// Calls a function through `page-events`, and returns whatever it gives, as the driver spells that.
    pub async fn run(&self, frame: &FrameId, script: Script<'_>) -> Result<Value> {
        let mut outcome = self
            .errand(frame, Errand { argument: script.argument.clone(), ..Errand::default() }, Some(script.function))
            .await?;
        let within = self.known.lock().document(frame);
        while let Some(promise) = outcome["promise"].as_u64() {
            if self.trident.is_some() {
                tokio::time::sleep(POLL).await;
            }
            outcome = self
                .errand(
                    frame,
                    Errand { promise: Some(promise), slice: SLICE_MS, within: within.clone(), ..Errand::default() },
                    None,
                )
                .await?;
        }
        match outcome["error"].as_str() {
            Some(error) => Err(Error::Script(error.to_owned())),
            None => Ok(outcome["value"].take()),
        }
    }

    fn is_loading(&self, tab: &TabId) -> bool {
        self.session.monitor.read(|state| state.tab(tab).is_some_and(|tab| !tab.loads.is_empty()))
    }

    /// Without a function, the errand is to wait for a promise.
    async fn errand(&self, frame: &FrameId, mut errand: Errand, function: Option<&str>) -> Result<Value> {
        // When a frame goes, some drivers move to the top without a word.
        if function.is_some() && !frame.is_top() {
            errand.within = self.known.lock().document(frame);
        }
        errand.top = frame.is_top();
        let serial = self.trident.is_some();
        errand.serial = serial;
        let (command, last, absent) = match function.or(serial.then_some("null")) {
            Some(function) => ("/execute/sync", function, "return 'absent'"),
            None => ("/execute/async", "arguments[0]", "arguments[1]('absent')"),
        };
        let mut page_events = "window.__webhelmPageEvents";
        loop {
            // Old engines take these two for the end of a line.
            let literal = json!(errand).to_string().replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029");
            let source = format!("return ({page_events} || function () {{ {absent}; }})({literal}, {last}\n);");
            // A report is told only once, so it is digested even if the caller has gone.
            let execute = || {
                let reply = self.session.post(command, json!({ "script": source, "args": [] }));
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
            match self.at(frame, execute).await {
                Ok(mut report) if report.is_object() => return Ok(report["outcome"].take()),
                Ok(told) if function.is_some() && (page_events != PAGE_EVENTS || errand.within.is_some()) => {
                    if errand.within.take().is_some() || told == "elsewhere" {
                        self.place.lock().await.frame = None;
                    }
                    page_events = PAGE_EVENTS;
                }
                Err(Error::Dialog)
                    if !self.session.monitor.read(|state| state.tabs.iter().any(|tab| tab.dialog.is_some())) =>
                {
                    return Err(Error::DocumentGone);
                }
                // chromedriver can say this at once of a wait whose page has left.
                Err(Error::Protocol { message, .. }) if function.is_none() && message.contains("script timeout") => {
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
}
