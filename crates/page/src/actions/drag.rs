//! Drags an element to another, or by a distance.

use webhelm_engine::{Button, Error as Refusal, FrameId, Input, Point};

use super::{Ending, require_subject};
use crate::{
    Browser, Call, Error, Result,
    element::Element,
    frames::Passage,
    operation::Drag,
    policy::Permit,
    protocol::{Verdict, request},
    resolve::{Aimed, Need},
    safeguards::Act,
};

/// How many moves a drag makes on its way. Pages tell a drag from a click by the first few.
const DRAG_STEPS: u8 = 8;

/// How many pixels a drag goes past the middle of its goal, which is where a sorted list makes room.
const PAST_MIDDLE: f64 = 3.0;

impl Browser {
    pub(crate) async fn drag(&mut self, drag: &Drag, call: &Call) -> Result<()> {
        let frame = drag.frame.as_deref();
        let goal = match (&drag.to, drag.dx.or(drag.dy)) {
            (Some(to), None) => Some(self.resolve(to, frame, Need::Hover, call).await?.element),
            (None, Some(_)) => None,
            _ => return Err(Error::Usage("Give either to, or dx and dy.".into())),
        };
        let Aimed { element, point: from } = self.resolve(&drag.target, frame, Need::Click, call).await?;
        if goal.as_ref().is_some_and(|goal| goal.node.tab() != element.node.tab()) {
            return Err(Error::Usage("A drag cannot leave its tab. Give two elements of one tab.".into()));
        }
        if self.description().quirks.input_per_frame
            && goal.as_ref().is_some_and(|goal| goal.node.frame().id != element.node.frame().id)
        {
            return Err(Refusal::Unsupported("drag from one frame into another").into());
        }
        require_subject(&drag.expect, Some(&element))?;
        let permit = self.authorize(element.node.frame(), Act::Drag(&element, goal.as_ref()), call).await?;
        let watch = self.watch(element.node.frame(), call).await?;

        let (dx, dy) = (drag.dx.unwrap_or_default(), drag.dy.unwrap_or_default());
        let to = match &goal {
            Some(goal) => self.visible_point(goal).await?,
            None => Some(Point { x: from.x + dx, y: from.y + dy }),
        };
        let done = goal.as_ref().map_or_else(
            || format!("Dragged {element} by {dx}, {dy} px"),
            |goal| format!("Dragged {element} to {goal}"),
        );
        let by_script = request::Carry { from, point: to, goal: goal.as_ref().map(|goal| goal.node.id) };
        if self.description().quirks.no_html5_drag && self.page().ask_about(&element, by_script).await? {
            call.say(format!("{done}, with synthetic events."));
            return self.conclude(watch, Ending::about(&element), &drag.expect, call).await;
        }
        self.guard(&element).await?;
        self.dragging = Some((self.authorize_moving(element.node.frame())?, from));
        let carry = async {
            self.send(&permit, &[Input::Move(from), Input::Down { button: Button::Left, count: 1 }]).await?;
            if self.verdict(&element).await? == Verdict::Missed {
                return Err(Error::Missed(element.to_string()));
            }
            let to = match (to, &goal) {
                (Some(to), _) => to,
                // The goal is out of view: pick the element up, then scroll there.
                (None, goal) => {
                    self.travel(&permit, from, Point { x: from.x + 8.0, y: from.y + 8.0 }).await?;
                    self.aim(goal.as_ref().unwrap_or(&element), Need::Hover).await?
                }
            };
            self.travel(&permit, from, to).await?;
            // A list that sorts as the pointer passes ignores it for a moment after each move.
            self.settle(watch.since, call).await?;
            let past = |from: f64, to: f64| {
                if goal.is_some() { to + (to - from).clamp(-PAST_MIDDLE, PAST_MIDDLE) } else { to }
            };
            self.send(&permit, &[Input::Move(Point { x: past(from.x, to.x), y: past(from.y, to.y) })]).await?;
            self.send(&permit, &[Input::Up { button: Button::Left, count: 1 }]).await
        };
        if let Err(error) = carry.await {
            self.abandon_drag().await;
            return Err(error);
        }
        self.dragging = None;
        call.say(format!("{done}."));
        self.conclude(watch, Ending::about(&element), &drag.expect, call).await
    }

    /// Ends a drag that failed or was cancelled on its way, by putting the element back down where it was.
    pub(crate) async fn abandon_drag(&mut self) {
        let Some((permit, from)) = &self.dragging else { return };
        let put_back = self.send(permit, &[Input::Move(*from), Input::Up { button: Button::Left, count: 1 }]).await;
        if !put_back.is_err_and(|error| error.is_dialog()) {
            self.dragging = None;
        }
    }

    /// Where the pointer reaches an element as things stand, without scrolling.
    async fn visible_point(&self, element: &Element) -> Result<Option<Point>> {
        let Some(point) = self.page().ask_about(element, request::Spot {}).await? else { return Ok(None) };
        Ok(self.to_viewport(element, point, Passage::Test).await.ok().map(|in_tab| self.input_point(point, in_tab)))
    }

    /// Each move waits for the last, or the browser would merge them. The goal comes twice: a drop zone hears
    /// `dragenter` from the first, and accepts on the second.
    async fn travel(&self, permit: &Permit<FrameId>, from: Point, to: Point) -> Result<()> {
        for step in (1..=DRAG_STEPS).chain([DRAG_STEPS]) {
            let share = f64::from(step) / f64::from(DRAG_STEPS);
            let point = Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
            self.send(permit, &[Input::Move(point)]).await?;
        }
        Ok(())
    }
}
