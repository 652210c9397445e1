//! Reads a field back, to see whether it holds what it was given.

use super::{dates, fields};
use crate::{
    Error, Result,
    element::Element,
    outcome::FieldResult,
    parts::Parts,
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

impl Entered {
    pub fn result(&self) -> FieldResult {
        let (element, way) = (self.element.clone(), self.way);
        if !self.read {
            let given = text::excerpt(self.stand_in.as_ref().unwrap_or(&self.value));
            FieldResult::Unread { given: (!element.facts.is_confidential()).then_some(given), element }
        } else if way == Way::List {
            FieldResult::Chosen { element, labels: self.value.split('\n').map(text::excerpt).collect() }
        } else {
            // No engine has trusted input for a select's list or a date's picker.
            FieldResult::Holds {
                element,
                by_script: matches!(way, Way::Select | Way::Value),
                toggle: way == Way::Toggle,
            }
        }
    }
}

/// Updates the field's facts, and fails if it does not hold its value. A field that has left with its page, or that
/// a dialog hides, keeps its last reading.
pub(super) async fn read_back(parts: &Parts, entered: &mut Entered) -> Result<()> {
    let read = async {
        let holder = entered.holder.as_ref().unwrap_or(&entered.element);
        let read = match entered.way {
            Way::List => parts.client.ask_about(holder, request::Chosen {}).await?,
            _ => parts.client.ask_about(holder, request::Value { secret_too: true }).await?,
        };
        if parts.policy.secrets().is_empty() || entered.stand_in.is_some() || read.value != entered.value {
            return Ok(read);
        }
        // The agent's own text has replaced any secret.
        parts.safeguards.conceal(&entered.element, Some("")).await?;
        parts.client.ask_about(&entered.element, request::Value { secret_too: false }).await
    };
    let read = match parts.tabs.unless_leaving(read).await {
        Err(error) if error.is_reaction() || error.is_stale() => return Ok(()),
        read => read?,
    };
    entered.element = parts.client.issue(&entered.element.node.document, read.element);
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
    let shown = entered.element.facts.value.as_ref().filter(|_| !parts.policy.secrets().is_empty());
    let holds = if secret { "something else".to_owned() } else { text::excerpt(shown.unwrap_or(&read.value)) };
    Err(Error::NotKept { target: entered.element.to_string(), holds })
}
