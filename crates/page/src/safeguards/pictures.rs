//! Keeps passwords, secrets and frames from outside the policy out of a screenshot.

use std::{sync::Arc, time::Instant};

use serde_json::{Value, json};

use crate::{Browser, Call, Result, element::Frame, text};

impl Browser {
    /// Blanks what must not be pictured, and returns the frames in which something is.
    pub(crate) async fn veil(&self, call: &Call) -> Result<Vec<Arc<Frame>>> {
        let conceals = self.policy.conceals();
        if !conceals && self.policy.origins().is_empty() {
            return Ok(Vec::new());
        }
        let (mut open, mut closed) = (Vec::new(), Vec::new());
        for place in self.places(Frame::top(&self.current), None, call).await?.into_iter().filter(|place| place.shown) {
            let (op, request) = if conceals { ("read", json!({ "format": "text" })) } else { ("metrics", json!({})) };
            match self
                .if_it_answers(&place.frame.id, call, self.ask::<Value>(&place.frame, "the page", op, request))
                .await?
            {
                Some((_, read)) => open.push((place.frame, read)),
                None => closed.extend(place.frame.holder.clone()),
            }
        }
        let (mut veiled, mut count) = (Vec::new(), 0);
        // If the call is cancelled, the page must not stay so.
        let ms = call.deadline().saturating_duration_since(Instant::now()).as_millis() + 5000;
        for (frame, read) in open {
            // A frame is sent only what it has itself.
            let texts = read["pieces"].as_array().into_iter().flatten().filter_map(Value::as_str);
            let pieces: Vec<_> = texts.flat_map(|text| self.passwords.found_in(text)).collect();
            let frames: Vec<_> =
                closed.iter().filter(|holder| holder.frame().id == frame.id).map(|holder| holder.id).collect();
            let request = json!({ "pieces": pieces, "frames": frames, "fields": conceals, "ms": ms });
            let (_, blanked): (_, usize) = self.ask(&frame, "the page", "veil", request).await?;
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
            let _ = self.ask::<u64>(&frame, "the page", "unveil", json!({})).await;
        }
    }
}
