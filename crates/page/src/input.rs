//! Sends input. The pointer presses under a guard in the page, which stops it if anything else comes to be at its point.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use futures::FutureExt;
use parking_lot::Mutex;
use webhelm_engine::{Button, Chord, FrameId, Input, Key, Point};

use crate::{
    Call, Delivery, Error, Result,
    call::Patience,
    client::PageClient,
    element::Element,
    outcome::Done,
    policy::Permit,
    protocol::{Guard, Verdict, request},
    resolve::Aimed,
    settle::{Settler, Unsettled, Watch},
    tabs::TabTracker,
};

/// How long a press gets to arrive, where the engine does not wait for that.
const LATE_INPUT: Duration = Duration::from_secs(1);

/// How to press.
pub(crate) struct Presses {
    pub button: Button,
    pub count: u8,
    pub modifiers: Vec<Key>,
    /// The reply tells of it, from the moment that the press leaves, in case the page never answers.
    pub told: bool,
}

impl Presses {
    pub const CLICK: Self = Self { button: Button::Left, count: 1, modifiers: Vec::new(), told: true };
    /// A click that is a step of something else.
    pub const UNTOLD: Self = Self { button: Button::Left, count: 1, modifiers: Vec::new(), told: false };
}

pub(crate) struct InputSender {
    client: Arc<PageClient>,
    tabs: Arc<TabTracker>,
    settler: Arc<Settler>,
    /// Where a drag began, while its button is down.
    drag: Mutex<Option<(Arc<Permit<FrameId>>, Point)>>,
}

impl InputSender {
    pub fn new(client: &Arc<PageClient>, tabs: &Arc<TabTracker>, settler: &Arc<Settler>) -> Self {
        Self { client: client.clone(), tabs: tabs.clone(), settler: settler.clone(), drag: Mutex::default() }
    }

    pub async fn guard(&self, element: &Element) -> Result<Guard> {
        self.client.ask_about(element, request::Guard { synthetic: self.presses_by_script(element)? }).await
    }

    /// Aims at an element, guards it and begins to watch, all in one round trip. `None` unless it is in the top frame and
    /// ready as it stands, and the page is at rest.
    pub async fn prepare_at_once(&self, element: &Element, call: &Call) -> Option<(Point, Guard, Watch)> {
        let (frame, watch) = (Some(element.node.frame()).filter(|frame| frame.id.is_top())?, Watch::begin());
        let prepare = request::Prepare { synthetic: self.presses_by_script(element).ok()? };
        let (armed, prepared) =
            tokio::join!(self.settler.arm_tab(frame, true, call), self.client.ask_about(element, prepare));
        let (point, guard) = prepared.ok()??;
        // These answers may be the first news of a page that is leaving.
        (armed.ok()? && self.tabs.fetching().is_none()).then_some((point, guard, watch))
    }

    /// Whether the press will be synthetic. One that would open a chooser on the screen is refused.
    fn presses_by_script(&self, element: &Element) -> Result<bool> {
        if self.client.quirks().real_chooser && element.facts.kind == "file" {
            return Err(Error::RealChooser(element.to_string()));
        }
        Ok(!self.client.engine.description().trusted_input)
    }

    pub async fn press_on(
        &self,
        permit: &Permit<FrameId>,
        aimed: &Aimed,
        presses: &Presses,
        call: &Call,
    ) -> Result<()> {
        self.press_under(self.guard(&aimed.element).await?, permit, aimed, presses, None, call).await.map(drop)
    }

    /// With a `watch`, the wait for the effects may go out with the question to the guard. Its outcome is then returned.
    pub async fn press_under(
        &self,
        guard: Guard,
        permit: &Permit<FrameId>,
        aimed: &Aimed,
        presses: &Presses,
        watch: Option<&Watch>,
        call: &Call,
    ) -> Result<Option<Unsettled>> {
        let Aimed { element, point } = aimed;
        let (quirks, done_before) = (self.client.quirks(), call.outcome().done.len());
        let input_before = call.outcome().input;
        if let Some(offset) = guard.rests_at {
            self.send(permit, &[Input::Move(Point { x: point.x + offset.x, y: point.y + offset.y })], call).await?;
        }
        let stoppable = guard.stops && (element.node.frame().id.is_top() || quirks.input_per_frame);
        if !stoppable && !element.is_frame() {
            self.await_pointer(permit, aimed, call).await?;
        }
        let button = presses.button;
        let strokes =
            (1..=presses.count).flat_map(|count| [Input::Down { button, count }, Input::Up { button, count }]);
        let events = Chord::holding(&presses.modifiers, [Input::Move(*point)].into_iter().chain(strokes));
        if presses.told {
            call.did(Done::Clicked { element: element.clone(), button, count: presses.count, slipped: false });
        }
        let take_back = |error, input| {
            let outcome = &mut call.outcome();
            outcome.done.truncate(done_before);
            outcome.input = input;
            error
        };
        match self.send(permit, &events, call).await {
            // A dialog here is one that came first.
            Err(error) if error.is_dialog() || error.is_refusal() => return Err(take_back(error, input_before)),
            Err(error) => return Err(error),
            Ok(false) => return Ok(None),
            Ok(true) => {}
        }
        let mut came_late = false;
        let judge = async {
            match self.tabs.unless_leaving(self.await_verdict(element, &mut came_late)).await {
                Ok(Verdict::Landed) => {}
                Ok(Verdict::Slipped) => {
                    if let Some(Done::Clicked { slipped, .. }) = call.outcome().done.get_mut(done_before) {
                        *slipped = true;
                    }
                }
                Ok(Verdict::Moved) => return Err(take_back(Error::Slipped(element.to_string()), Delivery::Sent)),
                Ok(Verdict::Missed) => return Err(take_back(Error::Missed(element.to_string()), Delivery::Unknown)),
                Err(error) if error.is_reaction() => {}
                // The click was sent, and the page died of it or with it.
                Err(error @ Error::Engine(_)) => return Err(error),
                // The guard has kept the press from the page.
                Err(error @ (Error::Covered { .. } | Error::Unreachable(_) | Error::Changed { .. })) => {
                    return Err(take_back(error, input_before));
                }
                Err(error) => return Err(take_back(error, Delivery::Unknown)),
            }
            Ok(())
        };
        let Some(watch) = watch else { return judge.await.map(|()| None) };
        // Only the verdict may cut the other short.
        let ((), settled) = tokio::try_join!(biased; judge, self.settler.settle(watch.since, call).map(Ok))?;
        // A wait that began before the press had arrived shows nothing.
        settled.map(|settled| Some(settled).filter(|_| !came_late))
    }

    pub async fn verdict(&self, element: &Element) -> Result<Verdict> {
        self.await_verdict(element, &mut false).await
    }

    async fn await_verdict(&self, element: &Element, came_late: &mut bool) -> Result<Verdict> {
        let (mut patience, mut patient) =
            (Patience::until(Instant::now() + LATE_INPUT), self.client.quirks().late_input);
        loop {
            match self.client.ask_about(element, request::Verdict { patient }).await? {
                None if patient => (*came_late, patient) = (true, patience.again().await),
                verdict => return Ok(verdict.unwrap_or(Verdict::Missed)),
            }
        }
    }

    /// The browser routes input to a frame in another process by what it last drew, and the guard cannot stop a press
    /// that goes astray. So the pointer must be seen to arrive first.
    async fn await_pointer(&self, permit: &Permit<FrameId>, aimed: &Aimed, call: &Call) -> Result<()> {
        let mut patience = call.patience();
        loop {
            self.send(permit, &[Input::Move(aimed.point)], call).await?;
            if self.client.ask_about(&aimed.element, request::Hovered {}).await? {
                return Ok(());
            }
            if !patience.again().await {
                return Err(Error::Unreachable(aimed.element.to_string()));
            }
        }
    }

    /// Sends input, once. Returns false if the page cut it short with a dialog, or by closing.
    pub async fn send(&self, permit: &Permit<FrameId>, events: &[Input], call: &Call) -> Result<bool> {
        let frame = permit.get();
        if self.client.engine.monitor().read(|state| state.tab(&frame.tab).is_some_and(|tab| tab.dialog.is_some())) {
            return Err(webhelm_engine::Error::Dialog.into());
        }
        match call.deliver(self.client.engine.input(frame, events)).await {
            Err(error) if error.is_reaction() => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }

    /// Runs the moves of a drag that begins at `from`. If they fail or are cancelled, the element is put back.
    pub async fn dragging(
        &self,
        permit: Permit<FrameId>,
        from: Point,
        moves: impl Future<Output = Result<()>>,
    ) -> Result<()> {
        *self.drag.lock() = Some((Arc::new(permit), from));
        let outcome = moves.await;
        if outcome.is_ok() {
            *self.drag.lock() = None;
        }
        self.abandon_drag().await;
        outcome
    }

    /// Ends a drag that is still under way, by putting the element down where it was.
    pub async fn abandon_drag(&self) {
        let Some((permit, from)) = self.drag.lock().clone() else { return };
        let (events, aside) =
            ([Input::Move(from), Input::Up { button: Button::Left, count: 1 }], Call::new(None, Duration::ZERO));
        if !self.send(&permit, &events, &aside).await.is_err_and(|error| error.is_dialog()) {
            *self.drag.lock() = None;
        }
    }
}
