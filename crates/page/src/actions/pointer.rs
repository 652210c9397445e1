//! Clicks and hovers.

use webhelm_engine::{Chord, FrameId, Input, Point};

use crate::{
    Advice, Call, Error, Result,
    input::Presses,
    operation::{Click, Hover},
    outcome::Done,
    parts::Parts,
    pipeline::{Action, Ending, Resolved, reach},
    policy::Permit,
    protocol::{Guard, request},
    resolve::{Aimed, Need},
    safeguards::Act,
    settle::Watch,
};

/// How often a click that its guard has stopped is aimed anew.
const FURTHER_TRIES: usize = 3;

impl Action for Hover {
    type Plan = Aimed;
    type Permit = Permit<FrameId>;

    async fn resolve(&self, parts: &Parts, call: &Call) -> Result<Resolved<Self::Plan>> {
        let aimed = parts.resolver.resolve(&self.target, self.frame.as_deref(), Need::Hover, call).await?;
        Ok(Resolved::on(&aimed.element.clone(), aimed))
    }

    async fn authorize(&self, aimed: &Aimed, parts: &Parts, _: &Call) -> Result<Self::Permit> {
        parts.safeguards.authorize_moving(aimed.element.node.frame())
    }

    async fn act(
        &self,
        aimed: Aimed,
        permit: Self::Permit,
        _: &mut Watch,
        parts: &Parts,
        call: &Call,
    ) -> Result<Ending> {
        call.did(Done::Hovered(aimed.element));
        parts.input.send(&permit, &[Input::Move(aimed.point)], call).await?;
        Ok(Ending::default())
    }
}

pub(crate) struct ClickPlan {
    aimed: Aimed,
    presses: Presses,
    /// The guard, if aiming has set it in the same round trip.
    guard: Option<Guard>,
}

impl Action for Click {
    type Plan = ClickPlan;
    type Permit = Permit<FrameId>;

    async fn resolve(&self, parts: &Parts, call: &Call) -> Result<Resolved<Self::Plan>> {
        let modifiers = Chord::modifiers(self.modifiers.iter().flat_map(|names| names.split(['+', ','])))?;
        let presses = Presses { button: self.button, count: self.count.unwrap_or(1), modifiers, told: true };
        if !(1..=3).contains(&presses.count) {
            return Err(Error::Usage("count is 1, 2 for a double click, or 3 for a triple click.".into()));
        }
        let (aimed, prepared) = match (&self.target, self.x, self.y) {
            (Some(target), None, None) => {
                let element = parts.resolver.resolve_unchecked(target, self.frame.as_deref(), call).await?;
                if let Some((point, guard, watch)) = parts.input.prepare_at_once(&element, call).await {
                    (Aimed { element, point }, Some((guard, watch)))
                } else if parts.tabs.fetching().is_none()
                    && let Some(aimed) = reach(parts, &element, call).await
                {
                    (aimed, None)
                } else {
                    (parts.resolver.resolve(target, self.frame.as_deref(), Need::Click, call).await?, None)
                }
            }
            (None, Some(x), Some(y)) => (parts.resolver.under(Point { x, y }, call).await?, None),
            _ => return Err(Error::Usage("Give either target, or both x and y.".into())),
        };
        let (guard, watch) = prepared.unzip();
        Ok(Resolved { watch, ..Resolved::on(&aimed.element.clone(), ClickPlan { aimed, presses, guard }) })
    }

    async fn authorize(&self, plan: &ClickPlan, parts: &Parts, call: &Call) -> Result<Self::Permit> {
        let (element, times) = (&plan.aimed.element, plan.presses.count.into());
        parts.safeguards.authorize_times(element.node.frame(), Act::Click(element, self.button), times, call).await
    }

    /// A guard that stayed would stop the person's own clicks.
    async fn abandon(&self, plan: &ClickPlan, parts: &Parts) {
        if plan.guard.is_some() {
            let _ = parts.client.ask_about(&plan.aimed.element, request::Release {}).await;
        }
    }

    async fn act(
        &self,
        plan: ClickPlan,
        permit: Self::Permit,
        watch: &mut Watch,
        parts: &Parts,
        call: &Call,
    ) -> Result<Ending> {
        let ClickPlan { aimed, presses, guard } = plan;
        let guard = if let Some(guard) = guard { guard } else { parts.input.guard(&aimed.element).await? };
        let mut outcome = parts.input.press_under(guard, &permit, &aimed, &presses, Some(watch), call).await;
        // The guard has kept the press from the page. The element may move, or change as the pointer comes over it.
        for _ in 0..FURTHER_TRIES {
            let stopped = matches!(
                outcome,
                Err(Error::Covered { .. } | Error::Unreachable(_) | Error::Changed { unsure: true, .. })
            );
            if self.target.is_none() || !stopped {
                break;
            }
            let aimed = parts.resolver.aim_when_still(&aimed.element, call).await?;
            outcome = parts.input.press_on(&permit, &aimed, &presses, call).await.map(|()| None);
        }
        watch.settled = outcome?;
        if aimed.element.facts.kind == "select" {
            call.did(Done::Remark(String::new(), Some(Advice::ChooseOption)));
        }
        Ok(Ending::default())
    }
}
