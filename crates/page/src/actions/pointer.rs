//! Clicks, hovers and drags.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;
use webhelm_engine::{Button, Chord, Error as Refusal, FrameId, Input, Key, Point};

use super::{Ending, require_subject};
use crate::{
    Browser, Call, Error, Result,
    call::Patience,
    element::{Element, Facts, Frame},
    frames::Passage,
    operation::{Click, Drag, Hover},
    policy::Permit,
    resolve::{Aimed, Need},
    safeguards::Act,
};

/// How many moves a drag makes on its way. Pages tell a drag from a click by the first few.
const DRAG_STEPS: u8 = 8;

/// How many pixels a drag goes past the middle of its goal, which is where a sorted list makes room.
const PAST_MIDDLE: f64 = 3.0;

/// How often a click that its guard has stopped is aimed anew.
const FURTHER_TRIES: usize = 3;

/// How long a press gets to arrive, where the engine does not wait for that.
const LATE_INPUT: Duration = Duration::from_secs(1);

/// How to press.
pub(super) struct Presses {
    pub button: Button,
    pub count: u8,
    pub modifiers: Vec<Key>,
}

impl Default for Presses {
    fn default() -> Self {
        Self { button: Button::Left, count: 1, modifiers: Vec::new() }
    }
}

#[derive(Deserialize)]
struct Guard {
    /// False if it can only watch, as with a real pointer in IE's modes up to 8.
    stops: bool,
    /// Where the pointer must set out from, counted from its goal.
    rests_at: Option<Point>,
}

/// What became of a press that the guard did not stop.
#[derive(Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Landed,
    /// It reached the element, and the release made no click of it. Many menus act on the press alone.
    Slipped,
    Missed,
}

#[derive(Deserialize)]
struct Under {
    element: Facts,
    point: Point,
}

impl Browser {
    /// Clicks a part of a widget on the way to something else, and waits for the effect. The policy judges it as any click.
    pub(crate) async fn work_control(&mut self, control: &Element, call: &Call) -> Result<()> {
        let aimed = self.resolve(&crate::Target::Ref(control.reference), None, Need::Click, call).await?;
        let frame = aimed.element.node.frame();
        let permit = self.authorize(frame, Act::Click(&aimed.element, Button::Left), call).await?;
        let since = self.arm(frame, call).await?;
        self.press_on(&permit, &aimed, &Presses::default(), None, call).await?;
        self.settle(since, call).await.map(drop)
    }

    pub(crate) async fn click(&mut self, click: &Click, call: &Call) -> Result<()> {
        if let Some(wanted) = &click.select {
            return self.select_text(click, wanted, call).await;
        }
        let modifiers = Chord::modifiers(click.modifiers.iter().flat_map(|names| names.split(['+', ','])))?;
        let presses = Presses { button: click.button, count: click.count.unwrap_or(1), modifiers };
        let verb = match (presses.count, presses.button) {
            (0 | 4.., _) => {
                return Err(Error::Usage("count is 1, 2 for a double click, or 3 for a triple click.".into()));
            }
            (2, _) => "Double-clicked",
            (3, _) => "Triple-clicked",
            (_, Button::Left) => "Clicked",
            (_, Button::Right) => "Right-clicked",
            (_, Button::Middle) => "Middle-clicked",
        };
        let aimed = match (&click.target, click.x, click.y) {
            (Some(target), None, None) => self.resolve(target, click.frame.as_deref(), Need::Click, call).await?,
            (None, Some(x), Some(y)) => self.under(Point { x, y }, call).await?,
            _ => return Err(Error::Usage("Give either target, or both x and y.".into())),
        };
        require_subject(&click.expect, Some(&aimed.element))?;
        let act = Act::Click(&aimed.element, presses.button);
        let permit = self.authorize_times(aimed.element.node.frame(), act, presses.count.into(), call).await?;
        let (watch, guard) = self.watch_with(aimed.element.node.frame(), self.guard(&aimed.element), call).await?;
        let mut outcome = self.press_under(guard, &permit, &aimed, &presses, Some(verb), call).await;
        // The guard has kept the press from the page. The element may move, or change as the pointer comes over it.
        for _ in 0..FURTHER_TRIES {
            if click.target.is_none() || !matches!(outcome, Err(Error::Covered { .. } | Error::Unreachable(_))) {
                break;
            }
            let aimed = self.aim_when_still(&aimed.element, call).await?;
            outcome = self.press_on(&permit, &aimed, &presses, Some(verb), call).await;
        }
        outcome?;
        if aimed.element.facts.kind == "select" {
            call.say("To choose an option, give its label to browser_fill.");
        }
        self.conclude(watch, Ending::about(&aimed.element), &click.expect, call).await
    }

    async fn aim_when_still(&mut self, element: &Element, call: &Call) -> Result<Aimed> {
        let (mut before, mut patience) = (None, call.patience());
        loop {
            let aimed = self.resolve(&crate::Target::Ref(element.reference), None, Need::Click, call).await?;
            if before.replace(aimed.point) == Some(aimed.point) {
                return Ok(aimed);
            }
            if !patience.again().await {
                return Err(Error::Moving(element.to_string()));
            }
            self.ask_hooks::<bool>(&element.node.frame().id, "drawn", json!({})).await?;
        }
    }

    /// Clicks under a guard in the page, which stops the click if anything else comes to be at that point. With a
    /// `verb`, the reply says so from the moment that the click leaves, in case the page never answers.
    pub(super) async fn press_on(
        &self,
        permit: &Permit<FrameId>,
        aimed: &Aimed,
        presses: &Presses,
        verb: Option<&str>,
        call: &Call,
    ) -> Result<()> {
        self.press_under(self.guard(&aimed.element).await?, permit, aimed, presses, verb, call).await
    }

    async fn press_under(
        &self,
        guard: Guard,
        permit: &Permit<FrameId>,
        aimed: &Aimed,
        presses: &Presses,
        verb: Option<&str>,
        call: &Call,
    ) -> Result<()> {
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
        if let Some(verb) = verb {
            call.say(format!("{verb} {element}."));
        }
        let error = match self.send(permit, &events).await {
            // This dialog came first, and nothing was sent.
            Err(error) if error.is_dialog() => error,
            Err(error @ Error::Engine(Refusal::NotDrawn | Refusal::Modal | Refusal::NotInIe(_))) => error,
            Err(error) => return Err(error),
            Ok(false) => return Ok(()),
            Ok(true) => match self.unless_leaving(self.verdict(element)).await {
                Ok(Verdict::Missed) => Error::Missed(element.to_string()),
                Ok(verdict) => {
                    call.draft.lock().slipped = verb.is_some() && verdict == Verdict::Slipped;
                    return Ok(());
                }
                Err(error) if error.is_reaction() => return Ok(()),
                // The click was sent, and the page died of it or with it.
                Err(error @ Error::Engine(_)) => return Err(error),
                Err(error) => error,
            },
        };
        call.draft.lock().lead.truncate(said);
        Err(error)
    }

    async fn verdict(&self, element: &Element) -> Result<Verdict> {
        let mut patience = Patience::until(Instant::now() + LATE_INPUT);
        while self.description().quirks.late_input
            && !self.ask_about::<bool>(element, "pressed", json!({})).await?
            && patience.again().await
        {}
        self.ask_about(element, "verdict", json!({})).await
    }

    async fn guard(&self, element: &Element) -> Result<Guard> {
        if self.description().quirks.real_chooser && element.facts.kind == "file" {
            return Err(Error::RealChooser(element.to_string()));
        }
        self.ask_about(element, "guard", json!({ "synthetic": !self.description().trusted_input })).await
    }

    /// The browser routes input to a frame in another process by what it last drew, and the guard cannot stop a press
    /// that goes astray. So the pointer must be seen to arrive first.
    async fn await_pointer(&self, permit: &Permit<FrameId>, aimed: &Aimed, call: &Call) -> Result<()> {
        let mut patience = call.patience();
        loop {
            self.send(permit, &[Input::Move(aimed.point)]).await?;
            if self.ask_about(&aimed.element, "hovered", json!({})).await? {
                return Ok(());
            }
            if !patience.again().await {
                return Err(Error::Unreachable(aimed.element.to_string()));
            }
        }
    }

    /// The element at a point of the viewport, in whichever frame.
    async fn under(&self, point: Point, call: &Call) -> Result<Aimed> {
        self.await_answer(call).await?;
        let (mut frame, mut local) = (Frame::top(&self.current), point);
        loop {
            let (document, under): (_, Under) =
                self.ask(&frame, "that point", "under", json!({ "point": local })).await?;
            let element = self.issue(&document, under.element);
            if !element.is_frame() {
                return Ok(Aimed { element, point: self.input_point(local, point) });
            }
            (frame, local) = (self.enter(&element.node).await?, under.point);
        }
    }

    pub(crate) async fn hover(&mut self, hover: &Hover, call: &Call) -> Result<()> {
        let Aimed { element, point } = self.resolve(&hover.target, hover.frame.as_deref(), Need::Hover, call).await?;
        let permit = self.authorize_moving(element.node.frame())?;
        let watch = self.watch(element.node.frame(), call).await?;
        call.say(format!("Hovering over {element}."));
        self.send(&permit, &[Input::Move(point)]).await?;
        self.conclude(watch, Ending::about(&element), &hover.expect, call).await
    }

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
        let by_script = json!({ "from": from, "point": to, "goal": goal.as_ref().map(|goal| goal.node.id) });
        if self.description().quirks.no_html5_drag && self.ask_about(&element, "carry", by_script).await? {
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
        let Some(point) = self.ask_about(element, "spot", json!({})).await? else { return Ok(None) };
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
