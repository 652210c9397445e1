//! Looks for what classic WebDriver does not tell: new windows, and the progress of loads.

use std::{
    sync::Weak,
    time::{Duration, Instant},
};

use reqwest::Method;
use serde_json::Value;
use tokio::time::{sleep, timeout};

use super::{Driver, news};
use crate::{
    Error, FrameId, Monitor, Result, Script, TabId, World,
    monitor::{DownloadState, Stage, State, Tab},
    webdriver::session::HEARTBEAT,
    wire::text,
};

/// How long a wish to navigate, or to open a window, may come to nothing before it is forgotten.
const WISH_PATIENCE: Duration = Duration::from_secs(2);

/// Nothing tells a slow server from a navigation that was dropped, so after this long the old page counts again.
const FETCH_PATIENCE: Duration = Duration::from_secs(10);

/// How long a page that may be stuck gets to report.
const REPORT_PATIENCE: Duration = Duration::from_millis(700);

const SURVEYED_FRAMES: usize = 24;

impl Driver {
    /// Brings the monitor's tabs up to date, and returns them. A dialog does not hold this up.
    pub async fn list_windows(&self) -> Result<Vec<TabId>> {
        self.known.lock().windows_in_doubt = false;
        let handles = self.session.commands.get("/window/handles").await?;
        let mut open: Vec<_> =
            handles.as_array().into_iter().flatten().map(|handle| TabId(text(handle).into())).collect();
        self.remember_unlisted(&mut open);
        self.known.lock().forget_closed(&open);
        let opener = self.active.lock().clone();
        self.session.monitor.update(|state| {
            state.tabs.retain(|tab| open.contains(&tab.id));
            for tab in &open {
                if state.tab(tab).is_none() {
                    state.add_tab(Tab::new(tab.clone(), opener.clone()), opener.is_some());
                }
            }
            if let Some(traffic) = &self.traffic {
                traffic.reconcile(state);
            }
        });
        Ok(open)
    }

    /// Has a frame report, unless it takes too long.
    pub async fn look(&self, frame: &FrameId) -> Result<()> {
        let script = Script { world: World::Page, function: "function () {}", argument: &Value::Null };
        // IE's driver is slower at everything.
        let patience = if self.trident.is_some() { REPORT_PATIENCE * 4 } else { REPORT_PATIENCE };
        timeout(patience, self.run(frame, script)).await.unwrap_or(Err(Error::Silent)).map(drop)
    }

    /// Looks at the windows, and at each frame of a tab. What reports have shown since `current` is not looked at again.
    pub async fn survey(&self, tab: &TabId, current: Option<Instant>) -> Result<()> {
        let calm = |frame: &FrameId| self.known.lock().is_calm(frame, current);
        let frames = self.known.lock().frames(tab);
        // A window may close another.
        let alone = self.session.monitor.read(|state| state.tabs.len() == 1);
        if !alone || self.known.lock().windows_in_doubt || !frames.iter().all(calm) {
            let Ok(listed) = timeout(REPORT_PATIENCE * 3, self.list_windows()).await else { return Ok(()) };
            listed?;
            let _ = timeout(REPORT_PATIENCE * 3, self.visit_unlisted()).await;
        }
        let asking: Vec<_> = self
            .session
            .monitor
            .read(|state| state.tabs.iter().filter(|tab| tab.dialog.is_some()).map(|tab| tab.id.clone()).collect());
        for tab in asking {
            // Somebody at the screen may have answered.
            let _ =
                timeout(REPORT_PATIENCE, async { self.find_dialog(&mut *self.place.lock().await, &tab).await }).await;
        }
        let mut seen = Vec::new();
        while let Some(frame) = { self.known.lock().frames(tab).into_iter().find(|frame| !seen.contains(frame)) } {
            if (!calm(&frame) && self.look(&frame).await.is_err() && frame.is_top()) || seen.len() == SURVEYED_FRAMES {
                break;
            }
            seen.push(frame);
        }
        Ok(())
    }

    /// Closes a window that was opened only to fetch a download, as browsers do.
    async fn close_if_unused(&self, tab: &TabId) {
        let unused = self.traffic.as_ref().is_some_and(|traffic| traffic.only_downloaded(tab));
        if unused
            && self
                .at(&FrameId::top(tab), || self.session.commands.send(Method::DELETE, "/window", Value::Null))
                .await
                .is_ok()
        {
            self.place.lock().await.lose();
            let _ = self.list_windows().await;
        }
    }
}

/// The frames that are worth another look, and since when the newest has been.
fn unsettled(state: &State, active: Option<&TabId>) -> Option<(Vec<FrameId>, Instant)> {
    let free = state.tabs.iter().filter(|tab| tab.dialog.is_none() && !tab.crashed && !state.gone);
    let mut frames = Vec::new();
    for tab in free {
        frames.extend(tab.loads.iter().map(|(frame, load)| (frame.clone(), load.since)));
        frames.extend(tab.opening.map(|since| (FrameId::top(&tab.id), since)));
        let saving = state
            .downloads
            .iter()
            .filter(|download| download.state == DownloadState::Running && active == Some(&tab.id));
        frames.extend(saving.map(|download| (FrameId::top(&tab.id), download.started)));
    }
    let newest = frames.iter().map(|(_, since)| *since).max()?;
    Some((frames.into_iter().map(|(frame, _)| frame).take(SURVEYED_FRAMES).collect(), newest))
}

/// Polls while anything is under way, and less often the longer that takes. Of an idle browser only the windows are
/// listed, which also keeps its session on a Grid.
pub(super) async fn run(driver: Weak<Driver>, monitor: Monitor) {
    loop {
        let Some(active) = driver.upgrade().map(|driver| driver.active.clone()) else { return };
        let look = |state: &State| unsettled(state, active.lock().as_ref());
        let Ok((_, newest)) = timeout(HEARTBEAT, monitor.until(look)).await else {
            let Some(driver) = driver.upgrade() else { return };
            if driver.known.lock().last_report.is_none_or(|last| last.elapsed() > HEARTBEAT / 2) {
                let _ = driver.list_windows().await;
            }
            continue;
        };
        let pause = (newest.elapsed() / 10).clamp(Duration::from_millis(15), Duration::from_secs(2));
        tokio::select! {
            () = sleep(pause) => {}
            () = monitor.until(|state| look(state).filter(|(_, now)| *now > newest).map(drop)) => continue,
        }
        let (Some(driver), Some((frames, _))) = (driver.upgrade(), monitor.read(look)) else { continue };
        if !monitor.read(|state| matches!(&state.tabs[..], [only] if only.opening.is_none())) {
            let _ = driver.list_windows().await;
        }
        let mut answered = true;
        for frame in frames {
            answered &= driver.look(&frame).await.is_ok();
            driver.close_if_unused(&frame.tab).await;
        }
        let fetching = driver.traffic.as_ref().is_some_and(|traffic| traffic.awaits_document());
        // chromedriver runs no script while a navigation is pending, so there an answer says that it is over.
        let patience = if driver.chromium && answered { WISH_PATIENCE } else { FETCH_PATIENCE };
        let mut known = driver.known.lock();
        monitor.update(|state| {
            for tab in state.tabs.iter_mut().filter(|tab| tab.dialog.is_none()) {
                tab.opening = tab.opening.filter(|since| since.elapsed() < WISH_PATIENCE);
                let lapsed = tab.loads.extract_if(|frame, load| !match load.stage {
                    Stage::Asked => load.since.elapsed() < WISH_PATIENCE,
                    Stage::Fetching => {
                        fetching || load.since.elapsed() < if frame.is_top() { patience } else { FETCH_PATIENCE }
                    }
                    Stage::Loading => true,
                });
                // The proxy logs its own.
                for (frame, load) in lapsed.collect::<Vec<_>>().into_iter().filter(|_| driver.traffic.is_none()) {
                    if let Some(method) = known.departures.remove(&frame) {
                        news::log_pageless(tab, frame, &method, &load);
                    }
                }
            }
        });
    }
}
