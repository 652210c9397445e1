//! Clicks and hovers.

use webhelm_engine::{Button, Chord, Input, Point};

use super::{Ending, press::Presses, require_subject};
use crate::{
    Browser, Call, Error, Result,
    element::{Element, Frame},
    operation::{Click, Hover},
    protocol::request,
    resolve::{Aimed, Need},
    safeguards::Act,
};

/// How often a click that its guard has stopped is aimed anew.
const FURTHER_TRIES: usize = 3;

impl Browser {
    /// Clicks a part of a widget on the way to something else, and waits for the effect. The policy judges it as any click.
    pub(crate) async fn work_control(&mut self, control: &Element, call: &Call) -> Result<()> {
        let aimed = self.await_ready(control, Need::Click, call).await?;
        let frame = aimed.element.node.frame();
        let permit = self.authorize(frame, Act::Click(&aimed.element, Button::Left), call).await?;
        let since = self.arm(frame, call).await?;
        self.press_on(&permit, &aimed, &Presses::UNTOLD, call).await?;
        self.settle(since, call).await.map(drop)
    }

    pub(crate) async fn click(&mut self, click: &Click, call: &Call) -> Result<()> {
        if let Some(wanted) = &click.select {
            return self.select_text(click, wanted, call).await;
        }
        let presses = presses(click)?;
        let (aimed, prepared) = match (&click.target, click.x, click.y) {
            (Some(target), None, None) => {
                let element = self.resolve_unchecked(target, click.frame.as_deref(), call).await?;
                if let Some((point, guard, watch)) = self.prepare_at_once(&element, call).await {
                    (Aimed { element, point }, Some((guard, watch)))
                } else if let Ok(point) = self.aim(&element, Need::Click).await {
                    (Aimed { element, point }, None)
                } else {
                    (self.resolve(target, click.frame.as_deref(), Need::Click, call).await?, None)
                }
            }
            (None, Some(x), Some(y)) => (self.under(Point { x, y }, call).await?, None),
            _ => return Err(Error::Usage("Give either target, or both x and y.".into())),
        };
        let (element, frame) = (&aimed.element, aimed.element.node.frame());
        let authorize = async {
            require_subject(&click.expect, Some(element))?;
            self.authorize_times(frame, Act::Click(element, presses.button), presses.count.into(), call).await
        };
        let (permit, (guard, mut watch)) = match (authorize.await, prepared) {
            (Ok(permit), Some(prepared)) => (permit, prepared),
            (Ok(permit), None) => {
                let watch = self.watch(frame, call).await?;
                (permit, (self.guard(element).await?, watch))
            }
            (Err(refusal), prepared) => {
                // A guard that stayed would stop the person's own clicks.
                if prepared.is_some() {
                    let _ = self.page().ask_about(element, request::Release {}).await;
                }
                return Err(refusal);
            }
        };
        let mut outcome = self.press_under(guard, &permit, &aimed, &presses, Some(&watch), call).await;
        // The guard has kept the press from the page. The element may move, or change as the pointer comes over it.
        for _ in 0..FURTHER_TRIES {
            if click.target.is_none() || !matches!(outcome, Err(Error::Covered { .. } | Error::Unreachable(_))) {
                break;
            }
            let aimed = self.aim_when_still(element, call).await?;
            outcome = self.press_on(&permit, &aimed, &presses, call).await.map(|()| None);
        }
        watch.settled = outcome?;
        if element.facts.kind == "select" {
            call.say("To choose an option, give its label to browser_fill.");
        }
        self.conclude(watch, Ending::about(element), &click.expect, call).await
    }

    async fn aim_when_still(&mut self, element: &Element, call: &Call) -> Result<Aimed> {
        let (mut before, mut patience) = (None, call.patience());
        loop {
            let aimed = self.await_ready(element, Need::Click, call).await?;
            if before.replace(aimed.point) == Some(aimed.point) {
                return Ok(aimed);
            }
            if !patience.again().await {
                return Err(Error::Moving(element.to_string()));
            }
            self.await_drawn(&element.node.frame().id).await?;
        }
    }

    /// The element at a point of the viewport, in whichever frame.
    async fn under(&self, point: Point, call: &Call) -> Result<Aimed> {
        self.await_answer(call).await?;
        let (mut frame, mut local) = (Frame::top(&self.current), point);
        loop {
            let (document, under) = self.page().ask(&frame, "that point", request::Under { point: local }).await?;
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
}

fn presses(click: &Click) -> Result<Presses> {
    let modifiers = Chord::modifiers(click.modifiers.iter().flat_map(|names| names.split(['+', ','])))?;
    let (button, count) = (click.button, click.count.unwrap_or(1));
    let verb = match (count, button) {
        (0 | 4.., _) => return Err(Error::Usage("count is 1, 2 for a double click, or 3 for a triple click.".into())),
        (2, _) => "Double-clicked",
        (3, _) => "Triple-clicked",
        (_, Button::Left) => "Clicked",
        (_, Button::Right) => "Right-clicked",
        (_, Button::Middle) => "Middle-clicked",
    };
    Ok(Presses { button, count, modifiers, verb: Some(verb) })
}
