//! The refs that the agent has been given.

use std::{
    collections::{BTreeMap, HashMap},
    fmt,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use webhelm_engine::{FrameId, TabId};

use crate::{
    Error, Result,
    element::{Document, Element, Facts, Node},
};

/// How many refs a browser keeps. Past that, the oldest go stale.
const CAPACITY: usize = 20_000;

/// Counts for the whole process, so that a ref from another session, or from before a restart, can mean nothing here.
static LAST: AtomicU64 = AtomicU64::new(0);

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

type Key = (FrameId, Arc<str>, u64);

fn key(node: &Node) -> Key {
    (node.frame().id.clone(), node.document.token.clone(), node.id)
}

#[derive(Default)]
pub(crate) struct Refs {
    elements: BTreeMap<Ref, Element>,
    by_node: HashMap<Key, Ref>,
    /// The frame that each frame element shows.
    frames: HashMap<Key, FrameId>,
}

impl Refs {
    /// The element with the ref that it has, or with a new one.
    pub fn issue(&mut self, document: &Document, facts: Facts) -> Element {
        let node = document.node(facts.id.unwrap_or_default());
        let reference =
            *self.by_node.entry(key(&node)).or_insert_with(|| Ref(LAST.fetch_add(1, Ordering::Relaxed) + 1));
        let element = Element { node, reference, facts };
        self.elements.insert(reference, element.clone());
        if self.elements.len() > CAPACITY
            && let Some((_, oldest)) = self.elements.pop_first()
        {
            self.by_node.remove(&key(&oldest.node));
        }
        element
    }

    /// The element as the agent last saw it.
    pub fn get(&self, reference: Ref) -> Result<Element> {
        match self.elements.get(&reference) {
            Some(element) => Ok(element.clone()),
            None if (1..=LAST.load(Ordering::Relaxed)).contains(&reference.0) => {
                Err(Error::PageLeft(reference.to_string()))
            }
            None => Err(Error::UnknownRef(reference)),
        }
    }

    pub fn frame_in(&self, holder: &Node) -> Option<FrameId> {
        self.frames.get(&key(holder)).cloned()
    }

    pub fn note_frame(&mut self, holder: &Node, frame: FrameId) {
        if self.frames.len() >= CAPACITY {
            self.frames.clear();
        }
        self.frames.insert(key(holder), frame);
    }

    /// Forgets a tab's refs, but for those under the top document `kept`.
    pub fn forget(&mut self, tab: &TabId, kept: Option<&str>) {
        let stays =
            |node: &Node| node.tab() != tab || Some(&*node.holders().last().unwrap_or(node).document.token) == kept;
        self.elements.retain(|_, element| stays(&element.node));
        self.by_node.retain(|_, reference| self.elements.contains_key(reference));
        self.frames.retain(|_, frame| frame.tab != *tab);
    }
}
