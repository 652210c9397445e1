//! Drags an element to another, or by a distance.

use webhelm_engine::{Button, Error as EngineError, FrameId, Input, Point};

use crate::{
    Call, Error, Result,
    element::Element,
    operation::Drag,
    outcome::Done,
    parts::Parts,
    pipeline::{Action, Ending, Resolved},
    policy::Permit,
    protocol::{Verdict, request},
    resolve::{Aimed, Need},
    safeguards::Act,
    settle::Watch,
};

/// How many moves a drag makes on its way. Pages tell a drag from a click by the first few.
const DRAG_STEPS: u8 = 8;

/// How many pixels a drag goes past the middle of its goal, which is where a sorted list makes room.
const PAST_MIDDLE: f64 = 3.0;

impl Action for Drag {
    /// What is dragged, and its goal.
    type Plan = (Aimed, Option<Element>);
    type Permit = Permit<FrameId>;

    async fn resolve(&self, parts: &Parts, call: &Call) -> Result<Resolved<Self::Plan>> {
        let frame = self.frame.as_deref();
        let goal = match (&self.to, self.dx.or(self.dy)) {
            (Some(to), None) => Some(parts.resolver.resolve(to, frame, Need::Hover, call).await?.element),
            (None, Some(_)) => None,
            _ => return Err(Error::Usage("Give either to, or dx and dy.".into())),
        };
        let aimed = parts.resolver.resolve(&self.target, frame, Need::Click, call).await?;
        let from = &aimed.element.node.frame().id;
        match goal.as_ref().map(|goal| &goal.node.frame().id) {
            Some(to) if to.tab != from.tab => {
                Err(Error::Usage("A drag cannot leave its tab. Give two elements of one tab.".into()))
            }
            Some(to) if to != from && parts.client.quirks().input_per_frame => {
                Err(EngineError::Unsupported("drag from one frame into another").into())
            }
            _ => Ok(Resolved::on(&aimed.element.clone(), (aimed, goal))),
        }
    }

    async fn authorize(&self, (aimed, goal): &Self::Plan, parts: &Parts, call: &Call) -> Result<Self::Permit> {
        parts.safeguards.authorize(aimed.element.node.frame(), Act::Drag(&aimed.element, goal.as_ref()), call).await
    }

    async fn act(
        &self,
        plan: Self::Plan,
        permit: Self::Permit,
        watch: &mut Watch,
        parts: &Parts,
        call: &Call,
    ) -> Result<Ending> {
        let ((Aimed { element, point: from }, goal), input) = (plan, &parts.input);
        let by = (self.dx.unwrap_or_default(), self.dy.unwrap_or_default());
        let to = match &goal {
            Some(goal) => parts.resolver.visible_point(goal).await?,
            None => Some(Point { x: from.x + by.0, y: from.y + by.1 }),
        };
        let by_script = request::Carry { from, point: to, goal: goal.as_ref().map(|goal| goal.node.id) };
        let synthetic =
            parts.client.quirks().no_html5_drag && call.deliver(parts.client.ask_about(&element, by_script)).await?;
        let carry = async {
            input.send(&permit, &[Input::Move(from), Input::Down { button: Button::Left, count: 1 }], call).await?;
            if input.verdict(&element).await? == Verdict::Missed {
                return Err(Error::Missed(element.to_string()));
            }
            let to = match (to, &goal) {
                (Some(to), _) => to,
                // The goal is out of view: pick the element up, then scroll there.
                (None, goal) => {
                    travel(parts, &permit, from, Point { x: from.x + 8.0, y: from.y + 8.0 }, call).await?;
                    parts.resolver.aim(goal.as_ref().unwrap_or(&element), Need::Hover).await?
                }
            };
            travel(parts, &permit, from, to, call).await?;
            // A list that sorts as the pointer passes ignores it for a moment after each move.
            parts.settler.settle(watch.since, call).await?;
            let past = |from: f64, to: f64| {
                if goal.is_some() { to + (to - from).clamp(-PAST_MIDDLE, PAST_MIDDLE) } else { to }
            };
            input.send(&permit, &[Input::Move(Point { x: past(from.x, to.x), y: past(from.y, to.y) })], call).await?;
            input.send(&permit, &[Input::Up { button: Button::Left, count: 1 }], call).await.map(drop)
        };
        if !synthetic {
            input.guard(&element).await?;
            input.dragging(parts.safeguards.authorize_moving(element.node.frame())?, from, carry).await?;
        }
        call.did(Done::Dragged { element: element.clone(), goal: goal.clone().map(Box::new), by, synthetic });
        Ok(Ending::default())
    }
}

/// Each move waits for the last, or the browser would merge them. The goal comes twice: a drop zone hears
/// `dragenter` from the first, and accepts on the second.
async fn travel(parts: &Parts, permit: &Permit<FrameId>, from: Point, to: Point, call: &Call) -> Result<()> {
    for step in (1..=DRAG_STEPS).chain([DRAG_STEPS]) {
        let share = f64::from(step) / f64::from(DRAG_STEPS);
        let point = Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
        parts.input.send(permit, &[Input::Move(point)], call).await?;
    }
    Ok(())
}
