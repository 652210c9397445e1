//! Holds changing calls to one project, account or record: the one whose id the agent gives.

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::json;

use crate::{Advice, Call, Event, Policy, Result, policy::Denied, tabs::TabTracker, text};

pub(crate) struct Pin {
    policy: Arc<Policy>,
    tabs: Arc<TabTracker>,
    pinned: Mutex<Option<String>>,
}

impl Pin {
    pub fn new(policy: &Arc<Policy>, tabs: &Arc<TabTracker>) -> Self {
        Self { policy: policy.clone(), tabs: tabs.clone(), pinned: Mutex::default() }
    }

    fn id_at(&self, url: &str) -> Option<String> {
        self.policy.identity(url).get(self.policy.pin()?).map(str::to_owned)
    }

    /// The id that the call gives, if that is the pinned one. It may give none only where none is in play.
    fn expected_id<'a>(&self, in_play: bool, call: &'a Call) -> Result<Option<&'a str>, Denied> {
        let (Some(name), pinned) = (self.policy.pin(), self.pinned.lock().clone()) else { return Ok(None) };
        match (call.consent.expected_id.as_deref(), pinned) {
            (None, pinned) if in_play || pinned.is_some() => Err(Denied::IdMissing { name: name.into() }),
            (Some(expected), Some(pinned)) => {
                self.require_id(expected, Some(&pinned), "the pinned", &Advice::PinAnother).map(|()| Some(expected))
            }
            (expected, _) => Ok(expected),
        }
    }

    fn require_id(
        &self,
        expected: &str,
        actual: Option<&str>,
        whose: &str,
        remedy: &'static Advice,
    ) -> Result<(), Denied> {
        let name = self.policy.pin().unwrap_or_default().to_owned();
        let shown = |id: &str| text::bare_or_quoted(&text::cut(id, 200), &[]);
        if actual == Some(expected) {
            return Ok(());
        }
        let (whose, actual) = (format!("{whose} {name}"), actual.map_or_else(|| "none".to_owned(), shown));
        Err(Denied::IdDiffers { name, expected: shown(expected), whose, actual, remedy })
    }

    /// For a change to the page at `url`. The first such change pins its id.
    pub fn check(&self, url: &str, call: &Call) -> Result<()> {
        let here = self.id_at(url);
        if let Some(expected) = self.expected_id(here.is_some(), call)? {
            self.require_id(expected, here.as_deref(), "this page's", &Advice::GoToPinned)?;
            *self.pinned.lock() = here;
        }
        Ok(())
    }

    /// A page that has drifted from the pinned id can be left, or there would be no way back.
    pub fn check_leaving(&self, to: Option<&str>, call: &Call) -> Result<()> {
        let (here, there) = (self.id_at(&self.tabs.raw_url()), to.and_then(|url| self.id_at(url)));
        let Some(expected) = self.expected_id(here.is_some() || there.is_some(), call)? else { return Ok(()) };
        match (there, here.filter(|_| self.pinned.lock().is_none())) {
            (Some(there), _) => Ok(self.require_id(expected, Some(&there), "that address's", &Advice::PinAnother)?),
            (None, Some(here)) => Ok(self.require_id(expected, Some(&here), "this page's", &Advice::PinAnother)?),
            (None, None) => Ok(()),
        }
    }

    /// Turning to another tab, which has or is to load `url`, pins the id that the call gives, or else none.
    pub fn pin_anew(&self, url: &str, loads: bool, call: &Call) -> Result<()> {
        let (Some(name), there) = (self.policy.pin(), self.id_at(url)) else { return Ok(()) };
        match &call.consent.expected_id {
            Some(expected) => self.require_id(expected, there.as_deref(), "that tab's", &Advice::ListTabs)?,
            None if loads && there.is_some() => Err(Denied::IdMissing { name: name.into() })?,
            None => {}
        }
        self.policy.audit("pinned", &call.consent, json!({ "id": call.consent.expected_id }))?;
        let before = std::mem::replace(&mut *self.pinned.lock(), call.consent.expected_id.clone());
        if let Some(before) = before.filter(|_| call.consent.expected_id.is_none()) {
            call.event(Event::Unpinned { name: name.into(), before });
        }
        Ok(())
    }

    pub fn pinned(&self) -> Option<String> {
        self.pinned.lock().clone()
    }

    /// Says so if the call has ended outside what is pinned.
    pub fn tell_drift(&self, call: &Call) {
        let identity = self.policy.identity(&self.tabs.raw_url());
        if let Some((name, pinned)) = self.policy.pin().zip(self.pinned())
            && identity.get(name) != Some(&pinned)
        {
            call.event(Event::OutsidePin { name: name.into(), pinned });
        }
    }
}
