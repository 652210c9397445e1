//! What a call answers: words for the agent, and the same as values for a toolset.

use std::collections::HashSet;

use serde_json::Value;

use crate::{Delivery, Effects, EventKind, text};

/// How many characters a reply has at most, unless the agent asks for more.
pub const REPLY_CHARS: usize = 16_000;

/// An event, in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub kind: EventKind,
    pub text: String,
}

impl Notice {
    /// As a reply's text has it.
    pub fn line(&self) -> String {
        format!("! {}", self.text)
    }

    /// Whether it is told anew for as long as it is true.
    fn stands(&self) -> bool {
        matches!(self.kind, EventKind::DialogOpen | EventKind::OutsidePin)
    }
}

#[derive(Debug, Default)]
pub struct Reply {
    /// What the agent asked to have: a page's text or a script's result, as it is. Kept apart from our own words.
    pub data: Option<String>,
    /// Our own words: what was done, what went wrong, what happened besides, and what the page shows.
    pub text: String,
    pub structured: Option<Value>,
    pub pngs: Vec<Vec<u8>>,
    pub failed: bool,
    /// The [code](crate::Error::code) of the operation's error.
    pub error_code: Option<&'static str>,
    /// What went wrong, field by field, without advice.
    pub causes: Vec<String>,
    /// A target has found no element, or several.
    pub mismatched: bool,
    pub input: Delivery,
    /// What the operation found, for a toolset to put into its own form. No client gets this.
    pub facts: Value,
    pub effects: Effects,
    /// The lines of `text` on what happened besides.
    pub notices: Vec<Notice>,
    /// The lines of `text` on the page, if an action or a wait has seen it change.
    pub change: Option<String>,
    /// The lines of `text` that only spell out the structured content.
    pub restated: Vec<String>,
}

impl Reply {
    /// With the events that earlier operations of the same call have told. Each is told once, so none may be dropped.
    pub fn after(mut self, earlier: Vec<Notice>) -> Self {
        self.notices_too(earlier.into_iter().filter(|notice| !notice.stands()));
        self
    }

    /// Puts a line before all else that the text says.
    pub fn opening_with(self, line: &str) -> Self {
        Self { text: format!("{line}\n{}", self.text).trim_end().to_owned(), ..self }
    }

    pub fn has_notice(&self, kind: EventKind) -> bool {
        self.notices.iter().any(|notice| notice.kind == kind)
    }

    /// Makes the text these lines and the notices, without whatever else it said.
    pub fn say_only(&mut self, lines: impl IntoIterator<Item = String>) {
        self.text =
            lines.into_iter().chain(self.notices.drain(..).map(|notice| notice.line())).collect::<Vec<_>>().join("\n");
    }

    pub fn notices_too(&mut self, notices: impl IntoIterator<Item = Notice>) {
        for notice in notices {
            if !self.notices.contains(&notice) {
                self.text = format!("{}\n{}", self.text, notice.line()).trim_start().to_owned();
                self.notices.push(notice);
            }
        }
    }

    /// Puts all else that the text says into the structured content, which is all that some clients show the model.
    pub fn complete_structured(&mut self) {
        let Some(structured) = &mut self.structured else { return };
        let notices: Vec<_> = self.notices.iter().map(Notice::line).collect();
        let known: HashSet<_> = self.restated.iter().chain(&notices).flat_map(|lines| lines.lines()).collect();
        let notes: Vec<_> = self.text.lines().filter(|line| !known.contains(line)).collect();
        for (name, lines) in [("notes", notes), ("notices", notices.iter().map(String::as_str).collect())] {
            if !lines.is_empty() {
                structured[name] = lines.into();
            }
        }
    }

    /// Passes all of its text through `mask`.
    pub(crate) fn mask(&mut self, mask: &dyn Fn(&str) -> String) {
        let texts =
            [&mut self.text].into_iter().chain(&mut self.data).chain(&mut self.change).chain(&mut self.restated);
        let texts = texts.chain(self.effects.texts_mut()).chain(&mut self.causes);
        texts.chain(self.notices.iter_mut().map(|notice| &mut notice.text)).for_each(|text| *text = mask(text));
        self.structured.iter_mut().chain([&mut self.facts]).for_each(|value| text::each_string(value, mask));
    }

    pub fn failure(message: impl ToString) -> Self {
        Self { text: text::cut(&message.to_string(), REPLY_CHARS), failed: true, ..Self::default() }
    }
}
