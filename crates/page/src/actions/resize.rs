//! Sets the size of the viewport.

use webhelm_engine::{Device, Emulation, Size};

use super::Ending;
use crate::{Browser, Call, Error, Result, element::Frame, operation::Expect};

/// How wide, and how high, a viewport can be.
pub const VIEWPORT_SIDES: std::ops::RangeInclusive<u32> = 100..=10_000;

impl Browser {
    pub(crate) async fn resize(&mut self, size: Size, call: &Call) -> Result<()> {
        if !VIEWPORT_SIDES.contains(&size.width) || !VIEWPORT_SIDES.contains(&size.height) {
            return Err(Error::Usage("width and height must each be from 100 to 10,000 px.".into()));
        }
        self.await_answer(call).await?;
        let watch = self.watch(&Frame::top(&self.current), call).await?;
        match self.extras.emulation.device {
            Some(device) => {
                self.apply(Emulation { device: Some(Device { size, ..device }), ..self.extras.emulation.clone() })
                    .await?
            }
            None => self.engine.resize(size).await?,
        }
        call.say(format!("The viewport is now {} by {} px.", size.width, size.height));
        self.conclude(watch, Ending { reveals: true, ..Ending::default() }, &Expect::default(), call).await
    }
}
