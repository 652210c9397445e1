//! Says when a page is wider than the emulated device, and what makes it so.

use crate::{
    Call,
    parts::Parts,
    protocol::{Overflow, request},
    text,
};

/// With `or_fit`, it also says that a page fits.
pub(crate) async fn tell_overflow(parts: &Parts, or_fit: bool, call: &Call) {
    let Some(screen) = parts.emulation.lock().device.map(|device| device.size.width) else { return };
    let measuring = async { parts.client.ask(&parts.tabs.top(), "the page", request::Overflow {}).await };
    let Ok((document, overflow)) = parts.tabs.unless_leaving(measuring).await else { return };
    let Overflow { layout_width, page_width, culprits } = overflow;
    if layout_width > screen + 1 && document.url.as_ref() != "about:" {
        call.say(format!(
            "The screen is {screen} px wide, but the page is laid out for {layout_width} px and shrunk: no viewport tag asks \
             for the device's width."
        ));
    }
    if page_width > layout_width + 1 {
        let named = |(picked, right)| format!("{} reaches {right} px", parts.client.name(&document, picked));
        let culprits = text::list(&Vec::from_iter(culprits.into_iter().map(named)), 3, "; ");
        let cause = if culprits.is_empty() { culprits } else { format!(": {culprits}") };
        call.say(format!("The page overflows its {layout_width} px, to {page_width} px{cause}."));
    } else if or_fit && layout_width <= screen + 1 {
        call.say("The page fits the screen's width.");
    }
}
