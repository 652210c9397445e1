//! Tells a download that was confirmed from one that was not, by the action that it followed.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use webhelm_engine::monitor::Download;

use crate::{
    Call,
    client::PageClient,
    policy::{DOWNLOAD, Downloading},
};

const KNOWN_ACTIONS: usize = 50;

/// How long a site gets to prepare a file whose download was confirmed.
const PREPARING: Duration = Duration::from_secs(120);

#[derive(Default)]
struct Causes {
    /// The actions that a download may yet be put down to, oldest first, and whether each may start one.
    actions: Vec<(Instant, String, bool)>,
    /// Actions that turned out to start one. Next time, they are judged as downloads beforehand.
    known: Vec<String>,
    /// When a download was confirmed that has not come yet. Other actions may lie between.
    awaited: Option<Instant>,
}

pub(crate) struct Downloads {
    client: Arc<PageClient>,
    causes: Mutex<Causes>,
}

impl Downloads {
    pub fn new(client: &Arc<PageClient>) -> Self {
        Self { client: client.clone(), causes: Mutex::default() }
    }

    pub fn is_known_for(&self, action: &str) -> bool {
        self.causes.lock().known.iter().any(|known| known == action)
    }

    pub fn expect(&self, downloading: Downloading, action: String, call: &Call) {
        let allowed = downloading != Downloading::Forbidden;
        let Causes { actions, awaited, .. } = &mut *self.causes.lock();
        *awaited =
            (downloading == Downloading::Awaited).then(Instant::now).or(awaited.filter(|at| at.elapsed() < PREPARING));
        let idle = self.client.engine.monitor().update(|state| {
            state.refuses_downloads_until = (!allowed && awaited.is_none()).then(|| call.deadline());
            state.awaits_download_until = awaited.map(|at| at + PREPARING);
            state.downloads.is_empty()
        });
        if idle {
            actions.clear();
        }
        actions.push((Instant::now(), action, allowed));
    }

    pub fn may_keep(&self, download: &Download) -> bool {
        let Causes { actions, known, awaited } = &mut *self.causes.lock();
        if awaited.take_if(|at| (*at..*at + PREPARING).contains(&download.started)).is_some() {
            self.client.engine.monitor().update(|state| state.awaits_download_until = None);
            return true;
        }
        match actions.iter().rfind(|(at, ..)| *at <= download.started) {
            Some((_, action, false)) => {
                known.drain(..known.len().saturating_sub(KNOWN_ACTIONS));
                known.push(action.clone());
                false
            }
            cause => cause.is_some() || !self.client.policy.confirmed_kinds().contains(&DOWNLOAD),
        }
    }
}
