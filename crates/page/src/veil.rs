//! Keeps passwords, secrets and frames from outside the policy out of a screenshot.

use std::{sync::Arc, time::Instant};

use crate::{
    Call, Result,
    element::Frame,
    parts::Parts,
    protocol::{Format, request},
    text,
};

/// Blanks what must not be pictured, and returns the frames in which something is.
pub(crate) async fn veil(parts: &Parts, call: &Call) -> Result<Vec<Arc<Frame>>> {
    let conceals = parts.passwords.conceals();
    if !conceals && parts.policy.origins().is_empty() {
        return Ok(Vec::new());
    }
    let (mut open, mut closed) = (Vec::new(), Vec::new());
    for place in parts.frames.places(parts.tabs.top(), None, call).await?.into_iter().filter(|place| place.shown) {
        let texts = async {
            if !conceals {
                return parts.client.ask(&place.frame, "the page", request::Metrics {}).await.map(|_| Vec::new());
            }
            let read = request::Read { format: Format::Text, attribute: None, only_shown: false, holds: false };
            Ok(parts.client.ask(&place.frame, "the page", read).await?.1.pieces)
        };
        match parts.frames.if_it_answers(&place.frame.id, call, texts).await? {
            Some(texts) => open.push((place.frame, texts)),
            None => closed.extend(place.frame.holder.clone()),
        }
    }
    let (mut veiled, mut count) = (Vec::new(), 0);
    // If the call is cancelled, the page must not stay so.
    let ms = call.deadline().saturating_duration_since(Instant::now()).as_millis() + 5000;
    for (frame, texts) in open {
        // A frame is sent only what it has itself.
        let pieces: Vec<_> = texts.iter().flatten().flat_map(|text| parts.passwords.found_in(text)).collect();
        let frames: Vec<_> =
            closed.iter().filter(|holder| holder.frame().id == frame.id).map(|holder| holder.id).collect();
        let request = request::Veil { pieces, frames, fields: conceals, ms };
        let (_, blanked) = parts.client.ask(&frame, "the page", request).await?;
        if blanked > 0 {
            // A frame in another process is pictured as it last drew itself.
            parts.client.await_drawn(&frame.id).await?;
            veiled.push(frame);
            count += blanked;
        }
    }
    if count > 0 {
        let count = text::counted(count, "element");
        call.say(format!("Left blank, for showing a password or secret, or a frame that is closed to you: {count}."));
    }
    Ok(veiled)
}

pub(crate) async fn unveil(parts: &Parts, frames: Vec<Arc<Frame>>) {
    for frame in frames {
        let _ = parts.client.ask(&frame, "the page", request::Unveil {}).await;
    }
}
