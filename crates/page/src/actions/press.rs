//! Presses the pointer under a guard in the page, which stops the press if anything else comes to be at its point.

use std::time::{Duration, Instant};

use futures::FutureExt;
use webhelm_engine::{Button, Chord, Error as Refusal, FrameId, Input, Key, Point};

use crate::{
    Browser, Call, Error, Result,
    call::Patience,
    element::Element,
    policy::Permit,
    protocol::{Guard, Verdict, request},
    resolve::Aimed,
    settle::{Unsettled, Watch},
};

/// How long a press gets to arrive, where the engine does not wait for that.
const LATE_INPUT: Duration = Duration::from_secs(1);

/// How to press.
pub(super) struct Presses {
    pub button: Button,
    pub count: u8,
    pub modifiers: Vec<Key>,
    /// What the reply says from the moment that the press leaves, in case the page never answers.
    pub verb: Option<&'static str>,
}

impl Presses {
    /// A click that is a step of something else.
    pub const UNTOLD: Self = Self { button: Button::Left, count: 1, modifiers: Vec::new(), verb: None };
    pub const CLICK: Self = Self { button: Button::Left, count: 1, modifiers: Vec::new(), verb: Some("Clicked") };
}

impl Browser {
    pub(super) async fn guard(&self, element: &Element) -> Result<Guard> {
        self.page().ask_about(element, request::Guard { synthetic: self.presses_by_script(element)? }).await
    }

    /// Aims at an element, guards it and begins to watch, all in one round trip. `None` unless it is in the top frame and
    /// ready as it stands, and the page is at rest.
    pub(super) async fn prepare_at_once(&self, element: &Element, call: &Call) -> Option<(Point, Guard, Watch)> {
        let (frame, watch) = (Some(element.node.frame()).filter(|frame| frame.id.is_top())?, Watch::begin());
        let prepare = request::Prepare { synthetic: self.presses_by_script(element).ok()? };
        let (armed, prepared) = tokio::join!(self.arm_tab(frame, true, call), self.page().ask_about(element, prepare));
        let (point, guard) = prepared.ok()??;
        armed.ok()?.then_some((point, guard, watch))
    }

    /// Whether the press will be synthetic. One that would open a chooser on the screen is refused.
    fn presses_by_script(&self, element: &Element) -> Result<bool> {
        if self.description().quirks.real_chooser && element.facts.kind == "file" {
            return Err(Error::RealChooser(element.to_string()));
        }
        Ok(!self.description().trusted_input)
    }

    pub(super) async fn press_on(
        &self,
        permit: &Permit<FrameId>,
        aimed: &Aimed,
        presses: &Presses,
        call: &Call,
    ) -> Result<()> {
        self.press_under(self.guard(&aimed.element).await?, permit, aimed, presses, None, call).await.map(drop)
    }

    /// With a `watch`, the wait for the effects may go out with the question to the guard. Its outcome is then returned.
    pub(super) async fn press_under(
        &self,
        guard: Guard,
        permit: &Permit<FrameId>,
        aimed: &Aimed,
        presses: &Presses,
        watch: Option<&Watch>,
        call: &Call,
    ) -> Result<Option<Unsettled>> {
        let Aimed { element, point } = aimed;
        let quirks = self.description().quirks;
        if let Some(offset) = guard.rests_at {
            self.send(permit, &[Input::Move(Point { x: point.x + offset.x, y: point.y + offset.y })]).await?;
        }
        let stoppable = guard.stops && (element.node.frame().id.is_top() || quirks.input_per_frame);
        if !stoppable && !element.is_frame() {
            self.await_pointer(permit, aimed, call).await?;
        }
        let button = presses.button;
        let strokes =
            (1..=presses.count).flat_map(|count| [Input::Down { button, count }, Input::Up { button, count }]);
        let events = Chord::holding(&presses.modifiers, [Input::Move(*point)].into_iter().chain(strokes));
        let said = call.draft.lock().lead.len();
        if let Some(verb) = presses.verb {
            call.say(format!("{verb} {element}."));
        }
        let unsay = |error| {
            call.draft.lock().lead.truncate(said);
            error
        };
        match self.send(permit, &events).await {
            // This dialog came first, and nothing was sent.
            Err(error) if error.is_dialog() => return Err(unsay(error)),
            Err(error @ Error::Engine(Refusal::NotDrawn | Refusal::Modal | Refusal::NotInIe(_))) => {
                return Err(unsay(error));
            }
            Err(error) => return Err(error),
            Ok(false) => return Ok(None),
            Ok(true) => {}
        }
        let judge = async {
            match self.unless_leaving(self.verdict(element)).await {
                Ok(Verdict::Missed) => return Err(unsay(Error::Missed(element.to_string()))),
                Ok(verdict) => call.draft.lock().slipped = presses.verb.is_some() && verdict == Verdict::Slipped,
                Err(error) if error.is_reaction() => {}
                // The click was sent, and the page died of it or with it.
                Err(error @ Error::Engine(_)) => return Err(error),
                Err(error) => return Err(unsay(error)),
            }
            Ok(())
        };
        match watch.filter(|_| !quirks.late_input) {
            // Only the verdict may cut the other short.
            Some(watch) => tokio::try_join!(biased; judge, self.settle(watch.since, call).map(Ok))?.1.map(Some),
            None => judge.await.map(|()| None),
        }
    }

    pub(super) async fn verdict(&self, element: &Element) -> Result<Verdict> {
        let mut patience = Patience::until(Instant::now() + LATE_INPUT);
        while self.description().quirks.late_input
            && !self.page().ask_about(element, request::Pressed {}).await?
            && patience.again().await
        {}
        self.page().ask_about(element, request::Verdict {}).await
    }

    /// The browser routes input to a frame in another process by what it last drew, and the guard cannot stop a press
    /// that goes astray. So the pointer must be seen to arrive first.
    async fn await_pointer(&self, permit: &Permit<FrameId>, aimed: &Aimed, call: &Call) -> Result<()> {
        let mut patience = call.patience();
        loop {
            self.send(permit, &[Input::Move(aimed.point)]).await?;
            if self.page().ask_about(&aimed.element, request::Hovered {}).await? {
                return Ok(());
            }
            if !patience.again().await {
                return Err(Error::Unreachable(aimed.element.to_string()));
            }
        }
    }
}
