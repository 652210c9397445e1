//! Sets the size of the viewport.

use serde_json::json;
use webhelm_engine::{Device, Emulation, FrameId, Size};

use super::emulate;
use crate::{
    Call, Error, Result,
    outcome::Done,
    parts::Parts,
    pipeline::{Action, Ending, Resolved},
    policy::Permit,
    settle::Watch,
    snapshot::Report,
};

/// How wide, and how high, a viewport can be.
pub const VIEWPORT_SIDES: std::ops::RangeInclusive<u32> = 100..=10_000;

impl Action for Size {
    type Plan = ();
    type Permit = Permit<FrameId>;

    async fn resolve(&self, parts: &Parts, call: &Call) -> Result<Resolved<Self::Plan>> {
        if !VIEWPORT_SIDES.contains(&self.width) || !VIEWPORT_SIDES.contains(&self.height) {
            return Err(Error::Usage("width and height must each be from 100 to 10,000 px.".into()));
        }
        parts.tabs.await_answer(call).await?;
        Ok(Resolved::in_frame(&parts.tabs.top(), ()))
    }

    async fn authorize(&self, (): &(), parts: &Parts, _: &Call) -> Result<Self::Permit> {
        parts.safeguards.authorize_moving(&parts.tabs.top())
    }

    async fn act(&self, (): (), _: Self::Permit, _: &mut Watch, parts: &Parts, call: &Call) -> Result<Ending> {
        let (size, emulation) = (*self, parts.emulation.lock().clone());
        let now = match emulation.device {
            Some(device) => {
                emulate::apply(parts, Emulation { device: Some(Device { size, ..device }), ..emulation }).await?;
                size
            }
            None => parts.engine.resize(size).await?,
        };
        call.did(Done::Resized(now));
        call.record(json!({ "width": now.width, "height": now.height }));
        if now != size {
            call.say(format!("The browser's window did not take {} by {}.", size.width, size.height));
        }
        Ok(Report { reveals: true, ..Report::default() }.into())
    }
}
