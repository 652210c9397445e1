//! An element: where it is, what the page says of it, and how we write it.

use std::{
    fmt::{self, Write},
    sync::Arc,
};

use webhelm_engine::{FrameId, TabId};

pub(crate) use crate::protocol::Facts;
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ref(pub(crate) u64);

impl Ref {
    /// Reads `e4`, and the spellings that other servers have taught models: `@e4`, `[e4]`, `ref=e4`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(text);
        let text = text.strip_prefix("ref=").unwrap_or(text);
        let digits = text.strip_prefix('@').unwrap_or(text).strip_prefix(['e', 'E'])?;
        digits.bytes().all(|digit| digit.is_ascii_digit()).then(|| digits.parse().ok().map(Self))?
    }
}

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "e{}", self.0)
    }
}

/// A frame, and the way to it from the top.
#[derive(Debug)]
pub(crate) struct Frame {
    pub id: FrameId,
    /// The `<iframe>` or `<frame>` that shows it.
    pub holder: Option<Node>,
}

impl Frame {
    pub fn top(tab: &TabId) -> Arc<Self> {
        Arc::new(Self { id: FrameId::top(tab), holder: None })
    }
}

/// One document that a frame has shown.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    pub frame: Arc<Frame>,
    /// Made up by the in-page script when it is installed.
    pub token: Arc<str>,
    /// Of a `data:` or `about:` address, only the scheme.
    pub url: Arc<str>,
}

impl Document {
    /// The node that these facts are about. Without a number, it is one that the script has never known.
    pub fn node(&self, facts: &Facts) -> Node {
        Node { document: self.clone(), id: facts.id.unwrap_or_default() }
    }
}

/// An element as the in-page script numbered it. The script withdraws a number when its element changes meaning.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub document: Document,
    pub id: u64,
}

impl Node {
    pub fn frame(&self) -> &Arc<Frame> {
        &self.document.frame
    }

    pub fn tab(&self) -> &TabId {
        &self.frame().id.tab
    }

    /// The frame elements around this node, innermost first.
    pub fn holders(&self) -> impl Iterator<Item = &Node> {
        std::iter::successors(self.frame().holder.as_ref(), |holder| holder.frame().holder.as_ref())
    }
}

/// The in-page script cuts most of what it says, but a page that can reach it need not.
fn short(words: &str) -> String {
    text::cut(words, 500)
}

impl Facts {
    /// Whether it has a state such as `checked`.
    pub fn is(&self, state: &str) -> bool {
        self.state.iter().any(|word| word == state)
    }

    /// Whether it takes a password or a one-time code.
    pub fn is_confidential(&self) -> bool {
        self.kind == "password" || self.code
    }

    /// `kind "name" [ref]`.
    pub fn label(&self, reference: Option<Ref>) -> String {
        let mut label = text::inline(&short(&self.kind));
        let acts = reference.is_some()
            && !matches!(&*self.kind, "table" | "region" | "frame" | "nav" | "dialog" | "listbox" | "menu");
        if acts || !self.name.is_empty() {
            let _ = write!(label, " {}", text::quote(&short(&self.name)));
        }
        if let Some(reference) = reference {
            let _ = write!(label, " [{reference}]");
        }
        label
    }

    /// The label, then value and state, as a snapshot has it.
    pub fn in_full(&self, reference: Option<Ref>) -> String {
        let mut line = self.label(reference);
        if let Some(value) = &self.value {
            let _ = write!(line, " = {}", text::quote(&short(value)));
        }
        if !self.options.is_empty() {
            let mut listed: Vec<_> =
                self.options.iter().map(|option| text::bare_or_quoted(&short(option), &[',', '(', ')'])).collect();
            if self.count > listed.len() {
                listed.push(format!("{} more", text::thousands(self.count - listed.len())));
            }
            let _ = write!(line, " ({})", listed.join(", "));
        }
        if self.kind == "table" && self.count > 0 {
            let _ = write!(line, " {}", text::counted(self.count, "row"));
        }
        self.state.iter().fold(line, |line, word| format!("{line} {}", text::inline(&short(word))))
    }
}

/// An element that has a ref. It displays as `kind "name" [ref]`, with its row if it is in one.
#[derive(Clone, Debug)]
pub(crate) struct Element {
    pub node: Node,
    pub reference: Ref,
    pub facts: Facts,
}

impl Element {
    pub fn is_password(&self) -> bool {
        self.facts.kind == "password"
    }

    pub fn is_frame(&self) -> bool {
        self.facts.kind == "frame"
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.facts.label(Some(self.reference)))?;
        match &self.facts.row {
            Some(row) if row.trim_end_matches([':', '*', ' ']) != self.facts.name => {
                write!(f, " in {}", text::quote(&short(row)))
            }
            _ => Ok(()),
        }
    }
}
