//! Scrolls the page, a region of it, or to an element.

use webhelm_engine::Input;

use super::Ending;
use crate::{
    Browser, Call, Error, Result,
    operation::{Edge, Scroll},
    protocol::{ScrollOutcome, request},
    resolve::Need,
    text,
};

/// How far the wheel turns for `to`, over something that has no ends.
const WHEEL_TURN: f64 = 1000.0;

impl Browser {
    pub(crate) async fn scroll(&mut self, scroll: &Scroll, call: &Call) -> Result<()> {
        let by = scroll.dx.or(scroll.dy).is_some();
        if (by && scroll.to.is_some()) || (!by && scroll.to.is_none() && scroll.target.is_none()) {
            return Err(Error::Usage(
                "Give to (top or bottom), or dx and dy, or just a target to bring into view.".into(),
            ));
        }
        let (mut frame, target) = self.resolve_scope(scroll.target.as_ref(), scroll.frame.as_deref(), call).await?;
        let permit = self.authorize_moving(&frame)?;
        let watch = self.watch(&frame, call).await?;
        let (dx, dy) = (scroll.dx.unwrap_or_default(), scroll.dy.unwrap_or_default());
        let request = request::Scroll { edge: scroll.to, dx, dy };

        let (mut document, mut outcome) = match &target {
            Some(element) if !by && scroll.to.is_none() => {
                self.page().ask_about(element, request::Reveal {}).await?;
                call.say(format!("Scrolled {element} into view."));
                return self.conclude(watch, scrolled(), &scroll.expect, call).await;
            }
            Some(element) => (element.node.document.clone(), self.page().ask_about(element, request.clone()).await?),
            None => self.page().ask(&frame, "the page", request.clone()).await?,
        };
        while let ScrollOutcome::Frame { element } = &outcome {
            frame = self.enter(&document.node(element)).await?;
            (document, outcome) = self.page().ask(&frame, "the frame", request.clone()).await?;
        }
        match (outcome, target) {
            (ScrollOutcome::Scrolled { element, moved, at, end }, _) => {
                let whole = if frame.id.is_top() { "the page" } else { "the frame" };
                let what = element.map_or_else(|| whole.to_owned(), |facts| self.issue(&document, facts).to_string());
                let place = format!("{} of {} px", text::thousands(at.unsigned_abs() as usize), text::thousands(end));
                call.say(if moved {
                    format!("Scrolled {what} to {place}.")
                } else {
                    format!("Did not move: {what} is already at {place}.")
                });
            }
            // Maps and canvases listen to the wheel instead.
            (_, Some(element)) => {
                let point = self.aim(&element, Need::Hover).await?;
                let dy = scroll.to.map_or(dy, |edge| if edge == Edge::Top { -WHEEL_TURN } else { WHEEL_TURN });
                call.say(format!("{element} has no scroll bar, so the wheel was turned over it."));
                self.send(&permit, &[Input::Move(point), Input::Wheel { dx, dy }]).await?;
            }
            (_, None) => call.say("Did not move: nothing here scrolls that way."),
        }
        self.conclude(watch, scrolled(), &scroll.expect, call).await
    }
}

fn scrolled() -> Ending {
    Ending { reveals: true, moved: true, ..Ending::default() }
}
