//! Keeps the agent out of a session for as long as the person has its page.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::sync::watch;
use webhelm_page::{Call, Error, Result, Seat};

use super::Sessions;

/// How long a page that the person has taken unasked stays theirs once no console shows it.
const UNWATCHED: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    HandedBack,
    Declined,
    Untaken,
    BrowserGone,
}

pub struct Handover {
    pub seat: Seat,
    /// The agent's. There is none if the person has taken the page unasked.
    pub reason: Option<String>,
    began: Instant,
    pub watched: Mutex<Instant>,
    wish: watch::Sender<Option<Ending>>,
    ending: watch::Sender<Option<Ending>>,
}

async fn first(ending: &watch::Sender<Option<Ending>>) -> Ending {
    ending.subscribe().wait_for(Option::is_some).await.ok().and_then(|ending| *ending).unwrap_or(Ending::BrowserGone)
}

impl Handover {
    /// How long the person gets to begin, and how long they may then be away before the agent may close the session.
    pub const PATIENCE: Duration = Duration::from_secs(600);

    /// A page that the person has begun to work in goes back only at their word.
    pub fn end(&self, ending: Ending) {
        if ending != Ending::Declined || self.seat.touched().is_none() {
            self.wish.send_modify(|wish| *wish = wish.or(Some(ending)));
        }
    }

    /// Returns once the agent has the page again.
    pub async fn ended(&self) -> Ending {
        first(&self.ending).await
    }

    pub(super) fn is_abandoned(&self) -> bool {
        self.seat.touched().unwrap_or(self.began).elapsed() > Self::PATIENCE
    }

    async fn lapse(&self) -> Ending {
        loop {
            tokio::time::sleep(Duration::from_secs(1)).await;
            match (&self.reason, self.seat.touched()) {
                (Some(_), None) if self.is_abandoned() => return Ending::Untaken,
                (None, touched) if self.watched.lock().max(touched.unwrap_or(self.began)).elapsed() > UNWATCHED => {
                    return Ending::HandedBack;
                }
                _ => {}
            }
        }
    }
}

impl Sessions {
    pub fn handover(&self, name: &str) -> Option<Arc<Handover>> {
        self.handovers.borrow().get(name).cloned()
    }

    /// How the last one ended, unless the agent has been told, or has made another call since.
    pub fn take_untold_ending(&self, name: &str) -> Option<Ending> {
        self.untold_endings.lock().remove(name)
    }

    /// Gives the one that is under way, or begins one. It goes on if the call is cancelled.
    pub async fn hand_over(self: &Arc<Self>, name: &str, reason: Option<String>, call: &Call) -> Result<Arc<Handover>> {
        let session = match self.turn(name, call).await {
            Err(Error::HandedOver) if let Some(begun) = self.handover(name) => return Ok(begun),
            turn => turn?,
        };
        let browser = session.browser.as_ref().filter(|browser| !browser.has_exited());
        let browser =
            browser.ok_or_else(|| Error::Usage("There is no page to hand over. Open the site first.".into()))?;
        let (seat, began, (wish, ending)) =
            (browser.hand_over(reason.is_some(), call)?, Instant::now(), Default::default());
        let handover = Arc::new(Handover { seat, reason, began, watched: began.into(), wish, ending });
        self.handovers.send_modify(|all| drop(all.insert(name.to_owned(), handover.clone())));
        let (sessions, name, kept) = (self.clone(), name.to_owned(), handover.clone());
        tokio::spawn(async move {
            let ending = tokio::select! {
                ending = first(&kept.wish) => ending,
                ending = kept.lapse() => ending,
                by_hand = kept.seat.attend(kept.reason.as_deref()) => if by_hand { Ending::HandedBack } else { Ending::BrowserGone },
            };
            kept.seat.leave().await;
            sessions.untold_endings.lock().extend(kept.reason.as_ref().map(|_| (name.clone(), ending)));
            sessions.handovers.send_modify(|all| drop(all.remove(&name)));
            kept.ending.send_replace(Some(ending));
        });
        Ok(handover)
    }
}
