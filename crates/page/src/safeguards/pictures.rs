//! Keeps passwords, secrets and frames from outside the policy out of a screenshot.

use std::{sync::Arc, time::Instant};

use crate::{
    Browser, Call, Result,
    element::Frame,
    protocol::{Format, request},
    text,
};

impl Browser {
    /// Blanks what must not be pictured, and returns the frames in which something is.
    pub(crate) async fn veil(&self, call: &Call) -> Result<Vec<Arc<Frame>>> {
        let conceals = self.policy.conceals();
        if !conceals && self.policy.origins().is_empty() {
            return Ok(Vec::new());
        }
        let (mut open, mut closed) = (Vec::new(), Vec::new());
        for place in self.places(Frame::top(&self.current), None, call).await?.into_iter().filter(|place| place.shown) {
            let texts = async {
                if !conceals {
                    return self.page().ask(&place.frame, "the page", request::Metrics {}).await.map(|_| Vec::new());
                }
                let read = request::Read { format: Format::Text, attribute: None, only_shown: false };
                Ok(self.page().ask(&place.frame, "the page", read).await?.1.pieces)
            };
            match self.if_it_answers(&place.frame.id, call, texts).await? {
                Some(texts) => open.push((place.frame, texts)),
                None => closed.extend(place.frame.holder.clone()),
            }
        }
        let (mut veiled, mut count) = (Vec::new(), 0);
        // If the call is cancelled, the page must not stay so.
        let ms = call.deadline().saturating_duration_since(Instant::now()).as_millis() + 5000;
        for (frame, texts) in open {
            // A frame is sent only what it has itself.
            let pieces: Vec<_> = texts.iter().flat_map(|text| self.passwords.found_in(text)).collect();
            let frames: Vec<_> =
                closed.iter().filter(|holder| holder.frame().id == frame.id).map(|holder| holder.id).collect();
            let request = request::Veil { pieces, frames, fields: conceals, ms };
            let (_, blanked) = self.page().ask(&frame, "the page", request).await?;
            if blanked > 0 {
                // A frame in another process is pictured as it last drew itself.
                self.await_drawn(&frame.id).await?;
                veiled.push(frame);
                count += blanked;
            }
        }
        if count > 0 {
            let count = text::counted(count, "element");
            call.say(format!(
                "Left blank, for showing a password or secret, or a frame that is closed to you: {count}."
            ));
        }
        Ok(veiled)
    }

    pub(crate) async fn unveil(&self, frames: Vec<Arc<Frame>>) {
        for frame in frames {
            let _ = self.page().ask(&frame, "the page", request::Unveil {}).await;
        }
    }
}
