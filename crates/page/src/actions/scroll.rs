//! Scrolls the page, a region of it, or to an element.

use std::sync::Arc;

use webhelm_engine::{FrameId, Input};

use crate::{
    Call, Error, Result,
    element::{Element, Frame},
    operation::{Edge, Scroll},
    outcome::Done,
    parts::Parts,
    pipeline::{Action, Ending, Resolved},
    policy::Permit,
    protocol::{ScrollOutcome, request},
    resolve::Need,
    settle::Watch,
    snapshot::Report,
};

/// How far the wheel turns for `to`, over something that has no ends.
const WHEEL_TURN: f64 = 1000.0;

impl Action for Scroll {
    type Plan = (Arc<Frame>, Option<Element>);
    type Permit = Permit<FrameId>;

    async fn resolve(&self, parts: &Parts, call: &Call) -> Result<Resolved<Self::Plan>> {
        let by = self.dx.or(self.dy).is_some();
        if (by && self.to.is_some()) || (!by && self.to.is_none() && self.target.is_none()) {
            return Err(Error::Usage(
                "Give to (top or bottom), or dx and dy, or just a target to bring into view.".into(),
            ));
        }
        let (frame, target) = parts.resolver.resolve_scope(self.target.as_ref(), self.frame.as_deref(), call).await?;
        Ok(Resolved::in_frame(&frame.clone(), (frame, target)))
    }

    async fn authorize(&self, (frame, _): &Self::Plan, parts: &Parts, _: &Call) -> Result<Self::Permit> {
        parts.safeguards.authorize_moving(frame)
    }

    async fn act(
        &self,
        plan: Self::Plan,
        permit: Self::Permit,
        _: &mut Watch,
        parts: &Parts,
        call: &Call,
    ) -> Result<Ending> {
        let ((mut frame, target), client) = (plan, &parts.client);
        let (dx, dy) = (self.dx.unwrap_or_default(), self.dy.unwrap_or_default());
        let request = request::Scroll { edge: self.to, dx, dy };
        let ending = Report { reveals: true, moved: true, sought: true, ..Report::default() }.into();

        let (mut document, mut outcome) = match &target {
            Some(element) if self.dx.or(self.dy).is_none() && self.to.is_none() => {
                call.deliver(client.ask_about(element, request::Reveal {})).await?;
                call.did(Done::ScrolledIntoView(element.clone()));
                return Ok(ending);
            }
            Some(element) => {
                (element.node.document.clone(), call.deliver(client.ask_about(element, request.clone())).await?)
            }
            None => call.deliver(client.ask(&frame, "the page", request.clone())).await?,
        };
        while let ScrollOutcome::Frame { element } = &outcome {
            frame = parts.frames.enter(&document.node(element)).await?;
            (document, outcome) = client.ask(&frame, "the frame", request.clone()).await?;
        }
        match (outcome, target) {
            (ScrollOutcome::Scrolled { element, moved, at, end }, _) => {
                let whole = if frame.id.is_top() { "the page" } else { "the frame" };
                let what = element.map_or_else(|| whole.to_owned(), |facts| client.issue(&document, facts).to_string());
                call.did(Done::Scrolled { what, moved, at: at.unsigned_abs() as usize, end });
            }
            // Maps and canvases listen to the wheel instead.
            (_, Some(element)) => {
                let point = parts.resolver.aim(&element, Need::Hover).await?;
                let dy = self.to.map_or(dy, |edge| if edge == Edge::Top { -WHEEL_TURN } else { WHEEL_TURN });
                call.did(Done::TurnedWheel(element));
                parts.input.send(&permit, &[Input::Move(point), Input::Wheel { dx, dy }], call).await?;
            }
            (_, None) => call.say("Did not move: nothing here scrolls that way."),
        }
        Ok(ending)
    }
}
