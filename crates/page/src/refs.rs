//! The refs that the agent has been given.

use std::{
    collections::{BTreeMap, HashMap, hash_map::Entry},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use webhelm_engine::{FrameId, TabId};

use crate::{
    Error, Result,
    element::{Document, Element, Facts, Node, Ref},
    protocol::Fingerprint,
};

/// How many refs a browser keeps. Past that, the oldest go stale.
const CAPACITY: usize = 20_000;

/// Counts for the whole process, so that a ref from another session, or from before a restart, can mean nothing here.
static LAST: AtomicU64 = AtomicU64::new(0);

/// A page can make its document's token up, but not its frame.
type DocumentKey = (FrameId, Arc<str>);

fn key(node: &Node) -> DocumentKey {
    (node.frame().id.clone(), node.document.token.clone())
}

/// What names an element. Its value and state would soon be stale, and would double the memory.
struct Kept {
    node: Node,
    kind: Box<str>,
    name: Box<str>,
    row: Option<Box<str>>,
    fingerprint: Option<Box<Fingerprint>>,
}

#[derive(Default)]
pub(crate) struct Refs {
    elements: BTreeMap<Ref, Box<Kept>>,
    by_node: HashMap<DocumentKey, BTreeMap<u64, Ref>>,
    /// The links of menus, which keep their refs from page to page.
    menu_links: HashMap<(TabId, Box<Fingerprint>), Ref>,
    /// The frame that each frame element shows.
    frames: HashMap<(DocumentKey, u64), FrameId>,
}

impl Refs {
    /// The element with the ref that it has, or with a new one.
    pub fn issue(&mut self, document: &Document, facts: Facts) -> Element {
        let node = document.node(&facts);
        let link = facts.fingerprint.clone().map(|fingerprint| (node.tab().clone(), fingerprint));
        let of_earlier_page =
            |reference: &&Ref| self.elements.get(reference).is_some_and(|kept| key(&kept.node) != key(&node));
        let carried = link.as_ref().and_then(|link| self.menu_links.get(link)).filter(of_earlier_page).copied();
        let known = self.by_node.entry(key(&node)).or_default().entry(node.id);
        let reference =
            *known.or_insert_with(|| carried.unwrap_or_else(|| Ref(LAST.fetch_add(1, Ordering::Relaxed) + 1)));
        if let Some(link) = link {
            self.menu_links.entry(link).or_insert(reference);
        }
        let (kind, name, row) = ((*facts.kind).into(), (*facts.name).into(), facts.row.as_deref().map(Box::from));
        let kept = Kept { node: node.clone(), kind, name, row, fingerprint: facts.fingerprint.clone() };
        if let Some(earlier) =
            self.elements.insert(reference, Box::new(kept)).filter(|earlier| key(&earlier.node) != key(&node))
        {
            self.unlist(&earlier.node);
        }
        self.keep_newest(CAPACITY);
        Element { node, reference, facts }
    }

    pub fn keep_newest(&mut self, most: usize) {
        while self.elements.len() > most
            && let Some((_, oldest)) = self.elements.pop_first()
        {
            self.unlist(&oldest.node);
        }
    }

    fn unlist(&mut self, node: &Node) {
        if let Entry::Occupied(mut document) = self.by_node.entry(key(node)) {
            document.get_mut().remove(&node.id);
            if document.get().is_empty() {
                document.remove();
            }
        }
    }

    /// The element under the kind, name and row that the agent last saw.
    pub fn get(&self, reference: Ref) -> Result<Element> {
        match self.elements.get(&reference).map(|kept| &**kept) {
            Some(Kept { node, kind, name, row, fingerprint }) => {
                let (kind, name, row) = (kind.to_string(), name.to_string(), row.as_deref().map(String::from));
                let facts =
                    Facts { id: Some(node.id), kind, name, row, fingerprint: fingerprint.clone(), ..Facts::default() };
                Ok(Element { node: node.clone(), reference, facts })
            }
            None if (1..=LAST.load(Ordering::Relaxed)).contains(&reference.0) => {
                Err(Error::PageLeft(reference.to_string()))
            }
            None => Err(Error::UnknownRef(reference)),
        }
    }

    pub fn frame_in(&self, holder: &Node) -> Option<FrameId> {
        self.frames.get(&(key(holder), holder.id)).cloned()
    }

    pub fn note_frame(&mut self, holder: &Node, frame: FrameId) {
        if self.frames.len() >= CAPACITY {
            self.frames.clear();
        }
        self.frames.insert((key(holder), holder.id), frame);
    }

    /// Forgets a tab's refs, but for those under the top document `kept`.
    pub fn forget(&mut self, tab: &TabId, kept: Option<&str>) {
        let stays =
            |node: &Node| node.tab() != tab || Some(&*node.holders().last().unwrap_or(node).document.token) == kept;
        let gone: Vec<_> = self.elements.extract_if(.., |_, kept| !stays(&kept.node)).collect();
        gone.iter().for_each(|(_, kept)| self.unlist(&kept.node));
        self.menu_links.retain(|_, reference| self.elements.contains_key(reference));
        self.frames.retain(|_, frame| frame.tab != *tab);
    }
}
