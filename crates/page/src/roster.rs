//! The tabs that the agent has been told of, and their names.

use webhelm_engine::TabId;

use crate::{Error, Result, text};

pub(crate) const LISTED_TABS: usize = 40;

#[derive(Default)]
pub(crate) struct Roster {
    known: Vec<KnownTab>,
    last_number: u64,
}

pub(crate) struct KnownTab {
    pub id: TabId,
    pub name: String,
    /// The agent has opened, chosen or read it.
    pub taken: bool,
    /// Where to go when it closes: usually the tab that opened it.
    successor: Option<TabId>,
}

impl Roster {
    pub fn all(&self) -> impl Iterator<Item = &KnownTab> {
        self.known.iter()
    }

    pub fn get(&self, tab: &TabId) -> Option<&KnownTab> {
        self.known.iter().find(|known| known.id == *tab)
    }

    pub fn find(&self, wanted: &str) -> Result<TabId> {
        let name = format!("t{}", wanted.trim().trim_start_matches(['t', 'T']));
        self.known.iter().find(|known| known.name == name).map(|known| known.id.clone()).ok_or_else(|| {
            let open: Vec<_> = self.known.iter().map(|known| known.name.clone()).collect();
            Error::NoTab { wanted: text::excerpt(wanted), open: text::list(&open, LISTED_TABS, ", ") }
        })
    }

    /// Returns its name.
    pub fn add(&mut self, id: TabId, opener: Option<TabId>) -> String {
        self.last_number += 1;
        let name = format!("t{}", self.last_number);
        self.known.push(KnownTab { id, name: name.clone(), taken: false, successor: opener });
        name
    }

    pub fn take(&mut self, tab: &TabId) {
        self.known.iter_mut().filter(|known| known.id == *tab).for_each(|known| known.taken = true);
    }

    pub fn set_successor(&mut self, tab: &TabId, successor: TabId) {
        self.known
            .iter_mut()
            .filter(|known| known.id == *tab)
            .for_each(|known| known.successor = Some(successor.clone()));
    }

    pub fn successor(&self, closed: &KnownTab) -> Option<TabId> {
        closed.successor.as_ref().and_then(|tab| self.get(tab)).or(self.known.last()).map(|known| known.id.clone())
    }

    pub fn remove_closed(&mut self, is_open: impl Fn(&TabId) -> bool) -> Vec<KnownTab> {
        self.known.extract_if(.., |known| !is_open(&known.id)).collect()
    }
}
