//! Loads an address, or moves through history.

use std::time::{Duration, Instant};

use webhelm_engine::{
    FrameId, Navigation, Remedy,
    monitor::{Failure, Request, RequestKind, Stage, State},
};

use super::Ending;
use crate::{
    Browser, Call, Error, Result,
    call::Patience,
    element::Frame,
    operation::{History, Navigate},
    policy,
    protocol::request,
    settle::{Watch, live},
    text,
};

/// How often a page that gets stuck again and again is interrupted.
const INTERRUPT_EVERY: Duration = Duration::from_millis(200);

/// How long a busy browser gets to begin a navigation.
const SLOW_START: Duration = Duration::from_secs(5);

impl Browser {
    pub(crate) async fn navigate(&mut self, navigate: &Navigate, call: &Call) -> Result<()> {
        let mut permit = match (&navigate.url, navigate.history) {
            (Some(url), None) => self.policy.authorize_url(url)?,
            (None, Some(history)) => self.policy.authorize_history(history),
            _ => return Err(Error::Usage("Give either url, or history (back, forward or reload).".into())),
        };
        let (to, action) = match permit.get() {
            Navigation::To(url) => (Some(&**url), format!("open {}", policy::bare(url))),
            Navigation::Back => (None, "go back".into()),
            Navigation::Forward => (None, "go forward".into()),
            Navigation::Reload => (None, "reload".into()),
        };
        let posted = || self.last_document(None).is_some_and(|request| request.method == "POST");
        if *permit.get() == Navigation::Reload && self.policy.hides_tabs() {
            self.policy.authorize_tab(&self.raw_url())?;
        }
        self.authorize_leaving(to, action, *permit.get() == Navigation::Reload && posted(), call)?;
        // A second request could spend a link that works only once.
        if self.opened.take().is_some_and(|url| *permit.get() == Navigation::To(url)) {
            let watch = Watch::from_long_ago();
            self.await_answer(call).await?;
            self.check_arrival(watch.since)?;
            return self.conclude(watch, Ending::default(), &navigate.expect, call).await;
        }
        self.spare_persons_tab(permit.get(), call).await?;
        self.require_no_dialog(&self.current)?;
        let watch = Watch::begin();
        let stuck = !self.responds().await;
        let remedy = self.description().quirks.stuck;
        // In a tab that has crashed, such a browser gives no later page the focus.
        let crashed = self.engine.monitor().read(|state| state.tab(&self.current).is_some_and(|tab| tab.crashed));
        if stuck && remedy == Remedy::None {
            return Err(Error::Usage(
                "The page is busy or stuck in a script, and this browser cannot leave it until that ends. Try again, or \
                 start anew with browser_session action=close."
                    .into(),
            ));
        } else if (stuck || crashed) && remedy == Remedy::ReplaceTab {
            let trouble = if crashed { "had crashed" } else { "was stuck in a script" };
            permit = match (&navigate.url, navigate.history) {
                (Some(_), _) => permit,
                (_, Some(History::Reload)) => self.policy.authorize_url(&self.raw_url())?,
                _ => {
                    return Err(Error::Usage(format!("The page {trouble}. This browser can only leave it for a url.")));
                }
            };
            call.notice(format!("The page {trouble}, so its tab was replaced."));
            self.replace_tab(call).await?;
        } else if stuck {
            self.stop_script().await;
            call.notice("The page was stuck in a script, which was stopped.");
        } else if self.may_stay(permit.get()) {
            // Within one document, the page's router does the work.
            let _ = self.unless_leaving(self.watch(&Frame::top(&self.current), call)).await;
        }
        let fetches =
            matches!(permit.get(), Navigation::To(url) if url.starts_with("http")) && !self.may_stay(permit.get());
        self.engine.navigate(&self.current, permit.get()).await?;
        let mut patience = Patience::until(call.deadline().min(Instant::now() + SLOW_START));
        loop {
            self.await_answer(call).await?;
            self.engine.refresh(&self.current).await?;
            if !fetches || !self.has_yet_to_begin(watch.since) {
                break;
            } else if !patience.again().await {
                call.notice("The browser has not begun to load that, so this is the page from before. Try again.");
                break;
            }
        }
        self.check_arrival(watch.since)?;
        let stays = |state: &State| state.tab(&self.current).is_some_and(|tab| tab.committed < Some(watch.since));
        let ending = Ending { reveals: self.engine.monitor().read(stays), ..Ending::default() };
        self.conclude(watch, ending, &navigate.expect, call).await
    }

    /// Whether nothing has come of a navigation to the web: no page, no end of its request, no download and no dialog.
    fn has_yet_to_begin(&self, since: Instant) -> bool {
        let ended = self.last_document(Some(since)).is_some_and(|request| request.ended.is_some());
        let idle = |state: &State| {
            let Some(tab) = live(state, &self.current) else { return false };
            let asked = tab.loads.get(&FrameId::top(&tab.id)).is_some_and(|load| load.stage == Stage::Asked);
            (asked || tab.url == "about:blank") && state.downloads.iter().all(|download| download.started < since)
        };
        !ended && !self.description().quirks.few_requests && self.engine.monitor().read(idle)
    }

    fn may_stay(&self, navigation: &Navigation) -> bool {
        match navigation {
            Navigation::To(url) => {
                url.split_once('#').is_some_and(|(page, _)| self.raw_url().split('#').next() == Some(page))
            }
            Navigation::Back | Navigation::Forward => true,
            Navigation::Reload => false,
        }
    }

    /// Stops the page's script until the page has let us cancel its timers, which could get it stuck again.
    async fn stop_script(&self) {
        let top = Frame::top(&self.current);
        let interrupt = async {
            loop {
                let pause = tokio::time::sleep(INTERRUPT_EVERY);
                let _ = tokio::time::timeout(INTERRUPT_EVERY, self.engine.interrupt(&self.current)).await;
                pause.await;
            }
        };
        tokio::select! {
            biased;
            _ = self.page().ask_hooks(&top.id, request::Halt {  }) => {}
            () = interrupt => {}
        }
        self.stuck.lock().remove(&top.id);
    }

    fn last_document(&self, since: Option<Instant>) -> Option<Request> {
        let is_page = |request: &&Request| {
            request.kind == RequestKind::Document && request.frame.is_top() && Some(request.started) >= since
        };
        let monitor = self.engine.monitor();
        monitor.read(|state| {
            state.tab(&self.current)?.requests.iter().rev().map(|(_, request)| request).find(is_page).cloned()
        })
    }

    /// Fails if the navigation got no page: no server answered, or it was redirected to where it may not go.
    fn check_arrival(&mut self, since: Instant) -> Result<()> {
        let Some(request) = self.last_document(Some(since)) else { return Ok(()) };
        if request.failure.is_some() {
            self.policy.authorize_reading(&request.url)?;
        }
        match request.failure {
            Some(Failure::Network(reason)) if request.status.is_none() => {
                // The error says it; a notice would say it again.
                self.told = Instant::now();
                Err(Error::LoadFailed { url: self.shown_url(&request.url), reason: in_words(&reason) })
            }
            _ => Ok(()),
        }
    }
}

fn in_words(reason: &str) -> String {
    let words = reason
        .trim_start_matches("net::")
        .trim_start_matches("ERR_")
        .trim_start_matches("NS_ERROR_")
        .replace('_', " ")
        .to_lowercase();
    text::inline(&if reason.contains('_') { format!("{words} ({reason})") } else { words })
}
