//! Reads a field back, to see whether it holds what it was given.

use std::time::Instant;

use super::{dates, groups, kept::kept};
use crate::{
    Error, Result,
    element::Element,
    outcome::FieldResult,
    parts::Parts,
    protocol::{ReadBack, Way, request},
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
    /// What it held before.
    pub before: String,
    /// What to say in its place, if it has a secret.
    pub stand_in: Option<String>,
    /// A list is to have these options and no others.
    pub whole: bool,
    /// It looks as if it had a picker of dates or times.
    pub picker: bool,
    /// What a list showed when its options were seen to be right.
    pub witness: Option<String>,
    pub standing: Standing,
    /// When it had been given the value.
    pub at: Instant,
}

/// What the latest reading of a field has shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    /// Its page has left, or a dialog hides it.
    Unread,
    /// It has left a page that is still there.
    Gone,
    Holds,
    /// It is empty, or as it was before.
    Wiped,
    Differs,
    /// The page has acted on a select's choice, and set it back.
    Reset,
    /// It is a terminal, which keeps nothing to read back.
    Typed,
}

impl Entered {
    pub fn new(element: Element, way: Way, value: String, before: &str) -> Self {
        Self {
            element,
            holder: None,
            way,
            value,
            before: before.to_owned(),
            stand_in: None,
            whole: false,
            picker: false,
            witness: None,
            standing: Standing::Unread,
            at: Instant::now(),
        }
    }

    pub fn result(&self) -> FieldResult {
        let (element, way) = (self.element.clone(), self.way);
        match (self.standing, way) {
            (Standing::Reset, _) => FieldResult::Reset { element, chosen: text::excerpt(&self.value) },
            (Standing::Typed, _) => FieldResult::Typed(element),
            (Standing::Holds, _)
                if matches!(way, Way::List | Way::Group) || (way == Way::Picked && self.value.contains('\n')) =>
            {
                FieldResult::Chosen { element, labels: self.value.lines().map(text::excerpt).collect() }
            }
            // No engine has trusted input for a select's list or a date's picker.
            (Standing::Holds, _) => FieldResult::Holds {
                element,
                by_script: matches!(way, Way::Select | Way::Value),
                toggle: way == Way::Toggle,
            },
            _ => {
                let given = text::excerpt(self.stand_in.as_ref().unwrap_or(&self.value));
                FieldResult::Unread { given: (!element.facts.is_confidential()).then_some(given), element }
            }
        }
    }

    pub fn is_held_in(&self, read: &ReadBack) -> bool {
        let is_wanted = |chip: &String| self.value.lines().any(|label| means(chip, label));
        (read.value == self.value && !self.whole)
            || self.witness.as_ref() == Some(&read.value)
            || match self.way {
                Way::Keys if self.element.is_password() || self.element.facts.editor => false,
                // A field of chips makes those of its text as it is left.
                Way::Keys if read.value.is_empty() && !read.items.is_empty() && !self.value.is_empty() => {
                    self.value.split([',', ';']).all(|item| shows_option(read, item))
                }
                Way::Keys | Way::Cell => kept(&self.value, &read.value),
                Way::List | Way::Group => {
                    self.value.lines().all(|label| shows_option(read, label))
                        && (!self.whole || (read.chips.iter().all(is_wanted) && read.unshown == 0))
                }
                Way::Picked => {
                    let shown = match (self.value.lines().count(), &read.items[..]) {
                        (1, _) => vec![&*read.value],
                        (_, [from, to]) => vec![&**from, to],
                        _ => dates::ends(&read.value).map(Vec::from).unwrap_or_default(),
                    };
                    let agrees =
                        |(date, shown): (&str, &&str)| date.parse().is_ok_and(|date| dates::shows(shown, date));
                    !shown.is_empty() && self.value.lines().zip(&shown).all(agrees)
                }
                Way::Slider => {
                    read.now.as_ref().and_then(|now| now.parse::<f64>().ok()) == self.value.trim().parse().ok()
                }
                _ => false,
            }
    }
}

/// A field may show an option without the remark that its list adds, as "Oslo" for "Oslo, Norway" or "Oslo (12)".
pub(super) fn means(shown: &str, label: &str) -> bool {
    let plain = |text: &str| text.trim_matches(|one: char| one.is_whitespace() || "×✕,".contains(one)).to_lowercase();
    let is_remark = |rest: &str| {
        rest.is_empty() || [",", " (", " <", " -", " –", " —", " |", ":"].iter().any(|start| rest.starts_with(start))
    };
    let (shown, label) = (plain(shown), plain(label));
    !shown.is_empty() && (label.strip_prefix(&shown).is_some_and(is_remark) || shown.ends_with(&format!(" / {label}")))
}

pub(super) fn shows_option(read: &ReadBack, label: &str) -> bool {
    read.items.iter().any(|item| means(item, label))
}

/// Finds the field afresh, updates its facts and its standing, and fails if it does not hold its value.
pub(super) async fn read_back(parts: &Parts, entered: &mut Entered) -> Result<()> {
    if entered.element.facts.is("terminal") {
        entered.standing = Standing::Typed;
        return Ok(());
    }
    let read = async {
        let holder = entered.holder.as_ref().unwrap_or(&entered.element);
        let read = match entered.way {
            Way::List => parts.client.ask_about(holder, request::Chosen {}).await?,
            Way::Group => groups::read(parts, holder).await?,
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
        Err(error) if error.is_reaction() || error.is_stale() => {
            entered.standing = if error.is_reaction() { Standing::Unread } else { Standing::Gone };
            return Ok(());
        }
        read => read?,
    };
    entered.element = parts.client.issue(&entered.element.node.document, read.element.clone());
    if entered.is_held_in(&read) {
        entered.standing = Standing::Holds;
        return Ok(());
    }
    entered.standing =
        if read.value.is_empty() || read.value == entered.before { Standing::Wiped } else { Standing::Differs };
    let secret = entered.element.facts.is_confidential() || entered.stand_in.is_some();
    let shown = entered.element.facts.value.as_ref().filter(|_| !parts.policy.secrets().is_empty());
    let holds = if secret { "something else".to_owned() } else { text::excerpt(shown.unwrap_or(&read.value)) };
    Err(Error::NotKept { target: entered.element.to_string(), holds, put_back: false })
}
