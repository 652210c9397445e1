//! Reads a field back, to see whether it holds what it was given.

use super::{dates, fields};
use crate::{
    Browser, Error, Result,
    element::Element,
    protocol::{Way, request},
    text,
};

/// A field that has been given a value.
pub(super) struct Entered {
    pub element: Element,
    /// What holds its value, if that is another element.
    pub holder: Option<Element>,
    pub way: Way,
    /// What it should hold, as the page reads it. A list's options are a line each.
    pub value: String,
    /// What to say in its place, if it has a secret.
    pub stand_in: Option<String>,
    /// False if the field left, or a dialog hid it, before it could be read.
    pub read: bool,
}

impl Browser {
    /// Updates the field's facts, and fails if it does not hold its value. A field that has left with its page, or that
    /// a dialog hides, keeps its last reading.
    pub(super) async fn read_back(&self, entered: &mut Entered) -> Result<()> {
        let read = async {
            let holder = entered.holder.as_ref().unwrap_or(&entered.element);
            let read = match entered.way {
                Way::List => self.page().ask_about(holder, request::Chosen {}).await?,
                _ => self.page().ask_about(holder, request::Value { secret_too: true }).await?,
            };
            if self.policy.secrets().is_empty() || entered.stand_in.is_some() || read.value != entered.value {
                return Ok(read);
            }
            // The agent's own text has replaced any secret.
            self.conceal(&entered.element, Some("")).await?;
            self.page().ask_about(&entered.element, request::Value { secret_too: false }).await
        };
        let read = match self.unless_leaving(read).await {
            Err(error) if error.is_reaction() || error.is_stale() => return Ok(()),
            read => read?,
        };
        entered.element = self.issue(&entered.element.node.document, read.element);
        let holds = match entered.way {
            Way::Keys if !entered.element.is_password() => fields::kept(&entered.value, &read.value),
            // A field may show less of an option than its list does.
            Way::List => entered
                .value
                .split('\n')
                .all(|label| read.value.contains(label) || (!read.value.is_empty() && label.contains(&read.value))),
            Way::Picked => entered.value.parse().is_ok_and(|date| dates::shows(&read.value, date)),
            Way::Slider => read.now.and_then(|now| now.parse::<f64>().ok()) == entered.value.trim().parse().ok(),
            _ => false,
        };
        if holds || read.value == entered.value {
            entered.read = true;
            return Ok(());
        }
        let secret = entered.element.facts.is_confidential() || entered.stand_in.is_some();
        let shown = entered.element.facts.value.as_ref().filter(|_| !self.policy.secrets().is_empty());
        let holds = if secret { "something else".to_owned() } else { text::excerpt(shown.unwrap_or(&read.value)) };
        Err(Error::NotKept { target: entered.element.to_string(), holds })
    }
}
