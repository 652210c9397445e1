//! The person has the page: what they do there reaches it, and nothing of what they type reaches the agent.

mod input;

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use futures::future::{join_all, select_all};
use parking_lot::Mutex;
use serde_json::json;
use tokio::time::{sleep, timeout};

pub use self::input::PersonsInput;
use crate::{
    Advice, Call, Error, Event, Result,
    element::{Document, Frame},
    parts::Parts,
    perform::Performer,
    policy::{self, Consent},
    protocol::{Attended, request},
    text,
};

/// How often new frames and tabs are looked for.
const ROUND: Duration = Duration::from_millis(400);
const BETWEEN_PAGES: Duration = Duration::from_millis(30);
const PATIENCE: Duration = Duration::from_secs(3);

/// The person's place at a browser. The caller keeps the agent away until [`Seat::leave`] has ended.
pub struct Seat {
    performer: Arc<Performer>,
    consent: Arc<Consent>,
    began: Instant,
    /// The agent has run a script in the page, which could listen.
    pub is_scripted: bool,
    done: Mutex<Done>,
    /// Input is sent in the order in which it came.
    hand: tokio::sync::Mutex<input::Hand>,
}

#[derive(Default)]
struct Done {
    last: Option<Instant>,
    /// By the document's token.
    documents: HashMap<Arc<str>, Attended>,
}

impl Seat {
    /// `asked` is whether the agent has asked for this.
    pub(crate) fn take(performer: Arc<Performer>, asked: bool, call: &Call) -> Result<Self> {
        let parts = &performer.parts;
        let is_scripted = parts.safeguards.examiner.has_script();
        if asked && is_scripted {
            let why = "You have run a script in this page, which could read what the user types.";
            return Err(Error::Advised(why.into(), Advice::Reload));
        } else if asked && parts.engine.monitor().read(|state| !state.mocks.is_empty()) {
            return Err(Error::Usage(
                "Remove your mocks first. They could stand in for the site that the user trusts.".into(),
            ));
        }
        let details = json!({ "url": parts.passwords.scrub(&policy::bare(&parts.tabs.raw_url())), "asked": asked });
        parts.policy.audit("handover", &call.consent, details)?;
        performer.recorder.leave_out("a handover");
        let (done, hand) = Default::default();
        Ok(Self { performer, consent: call.consent.clone(), began: Instant::now(), is_scripted, done, hand })
    }

    fn parts(&self) -> &Parts {
        &self.performer.parts
    }

    pub fn has_window(&self) -> bool {
        !self.parts().engine.description().headless
    }

    /// When the person last did something in the page.
    pub fn touched(&self) -> Option<Instant> {
        self.done.lock().last
    }

    /// An error never has a key in it.
    pub async fn send(&self, events: Vec<PersonsInput>) -> Result<()> {
        let hand = &mut *self.hand.lock().await;
        if hand.has_left {
            return Err(Error::Usage("The page has been handed back.".into()));
        }
        for event in events {
            if !matches!(event, PersonsInput::Move { .. }) {
                self.done.lock().last = Some(Instant::now());
            }
            let call = Call::new(None, PATIENCE * 3);
            match call.bound(Default::default(), hand.send(event, self.parts(), &call)).await {
                Err(Error::Key(_)) => {}
                Err(error) if !error.is_reaction() => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }

    /// Follows the person from page to page. True when they hand back in the window, and false if the browser has gone.
    pub async fn attend(&self, reason: Option<&str>) -> bool {
        let words = reason
            .map_or("webhelm: you have this page.".into(), |reason| format!("The agent asks: {}", text::quote(reason)));
        let (parts, bar) = (self.parts(), self.has_window().then_some(words));
        while !parts.engine.monitor().read(|state| state.gone) {
            if let Ok(Ok(frames)) = timeout(PATIENCE, self.frames()).await {
                let watches =
                    frames.iter().map(|frame| Box::pin(self.follow(frame, bar.clone().filter(|_| frame.id.is_top()))));
                let _ = timeout(ROUND, select_all(watches)).await;
            }
            if self.done.lock().documents.values().any(|seen| seen.handed_back) {
                return true;
            }
            sleep(if self.is_slow() { ROUND } else { BETWEEN_PAGES }).await;
        }
        false
    }

    /// A request that waits would hold up the person's own input there.
    fn is_slow(&self) -> bool {
        let quirks = self.parts().client.quirks();
        quirks.calls_in_order || quirks.slow_scripts
    }

    /// Those of the tab that the person is in by now, with its top frame first.
    async fn frames(&self) -> Result<Vec<Arc<Frame>>> {
        let (parts, call) = (self.parts(), Call::new(None, PATIENCE));
        parts.engine.refresh(&parts.tabs.current(), None).await?;
        parts.tabs.sync(true, &call).await?;
        parts.tabs.require_no_dialog()?;
        let places = parts.frames.places(parts.tabs.top(), None, &call).await?;
        Ok([parts.tabs.top()]
            .into_iter()
            .chain(places.into_iter().map(|place| place.frame).filter(|frame| !frame.id.is_top()))
            .collect())
    }

    /// Ends when there is reason to look for frames anew.
    async fn follow(&self, frame: &Arc<Frame>, bar: Option<String>) {
        let (mut known, ms) = (0, if self.is_slow() { 0 } else { 2 * ROUND.as_millis() as u64 });
        loop {
            match self.parts().client.ask(frame, "the page", request::Attend { known, ms, bar: bar.clone() }).await {
                Ok((document, seen)) => {
                    let is_over = seen.handed_back;
                    known = seen.events;
                    self.note(&document, seen);
                    if is_over {
                        return;
                    } else if self.is_slow() {
                        sleep(ROUND).await;
                    }
                }
                Err(error) if error.is_reaction() => return,
                // A frame that is closed to us, or a page of the browser's.
                Err(_) => sleep(ROUND).await,
            }
        }
    }

    fn note(&self, document: &Document, seen: Attended) {
        let Done { last, documents } = &mut *self.done.lock();
        if seen.events > documents.get(&document.token).map_or(0, |before| before.events) {
            *last = Some(Instant::now());
            if !seen.typed.is_empty() {
                self.parts().safeguards.examiner.note_private_entry();
            }
            documents.insert(document.token.clone(), seen);
        }
    }

    /// Hides all that the person has typed, and leaves the page to the agent.
    pub async fn leave(&self) {
        let (parts, mut hand) = (self.parts(), self.hand.lock().await);
        let end = async |frame| {
            if let Ok((document, seen)) = parts.client.ask(frame, "the page", request::EndAttending {}).await {
                self.note(&document, seen);
            }
        };
        let frames = timeout(PATIENCE, self.frames()).await.ok().and_then(Result::ok).unwrap_or_default();
        let _ = timeout(PATIENCE, join_all(frames.iter().map(end))).await;
        let documents = std::mem::take(&mut self.done.lock().documents);
        for texts in documents.into_values().map(|seen| seen.typed).chain([hand.end()]) {
            // A code may have a box for each of its figures.
            let spelt: String = texts.iter().filter(|text| text.chars().count() == 1).map(String::as_str).collect();
            texts.iter().chain([&spelt]).for_each(|text| parts.passwords.keep_private(text));
        }
        parts.handed_over.lock().push(self.began..Instant::now());
        parts.origins.note();
        parts.events.skip_to_now();
        if self.touched().is_some() {
            parts
                .events
                .tell_later(Event::Remark("The user has worked in this page. What they typed is masked.".into()));
        }
        let _ = parts.policy.audit("handed back", &self.consent, json!({ "touched": self.touched().is_some() }));
    }
}
