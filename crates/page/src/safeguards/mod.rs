//! Puts each operation and action before the policy, with what the page and the browser know of it.

mod acts;
mod downloads;
mod pictures;
mod pin;

use std::{collections::HashMap, time::Instant};

use parking_lot::Mutex;
use serde_json::json;
use webhelm_engine::{FrameId, TabId};

use self::acts::Gift;
pub(crate) use self::{acts::Act, downloads::Downloads};
use crate::{
    Browser, Call, Error, Operation, Result, Target,
    element::{Element, Frame},
    operation::{Format, Logs, Read},
    policy::{DOWNLOAD, Deed, Denied, Feature, Permit, SUBMIT, Signs},
    protocol::request,
};

/// What the safeguards remember of one browser.
#[derive(Default)]
pub(crate) struct Safeguards {
    pub downloads: Mutex<Downloads>,
    pinned: Mutex<Option<String>>,
    /// With the time at which that page came into its tab.
    gifts: Mutex<HashMap<TabId, (Option<Instant>, Gift)>>,
}

impl Browser {
    /// Refuses what can be refused before the page is touched, even to scroll.
    pub(crate) fn admit(&self, operation: &Operation, call: &Call) -> Result<()> {
        match operation {
            Operation::Evaluate(_) => self.policy.require(Feature::Evaluate)?,
            Operation::Read(Read { format: Some(Format::Html), .. }) => self.policy.require(Feature::Html)?,
            Operation::Logs(Logs { id: Some(_), .. }) => self.policy.require(Feature::Network)?,
            Operation::Storage(_) => self.policy.require(Feature::Storage)?,
            // These find their own tab, or lead away from this one.
            Operation::Navigate(_)
            | Operation::Tabs(_)
            | Operation::Dialog(_)
            | Operation::Wait(_)
            | Operation::Status
            | Operation::Batch(_) => {
                return Ok(());
            }
            _ => {}
        }
        let url = match operation.target() {
            Some(Target::Ref(reference)) => self.url_of(self.refs.lock().get(*reference)?.node.tab()),
            _ => self.raw_url(),
        };
        self.policy.authorize_tab(&url)?;
        if operation.changes_page() { self.check_pin(&url, call) } else { Ok(()) }
    }

    /// Asks the policy about pointing or scrolling in a frame of the current tab.
    pub(crate) fn authorize_moving(&self, frame: &Frame) -> Result<Permit<FrameId>> {
        Ok(self.policy.authorize_moving(&frame.id, &self.raw_url())?)
    }

    /// Asks the policy about an act in a frame of the current tab, which resolving a target has made the target's.
    pub(crate) async fn authorize(&self, frame: &Frame, act: Act<'_>, call: &Call) -> Result<Permit<FrameId>> {
        self.authorize_times(frame, act, 1, call).await
    }

    /// A person who approves a click must learn that it is three.
    pub(crate) async fn authorize_times(
        &self,
        frame: &Frame,
        act: Act<'_>,
        times: usize,
        call: &Call,
    ) -> Result<Permit<FrameId>> {
        let mut signs = Signs::default();
        if self.policy.judges_elements() {
            self.examine(act, &mut signs).await?;
        }
        let url = self.raw_url();
        self.check_pin(&url, call)?;
        let often = if times > 1 { format!(" {times} times") } else { String::new() };
        let deed = self.deed(self.in_words(act) + &often, signs, &url, call);
        let action = deed.action.clone();
        let (permit, downloading) = self.policy.authorize_input(&frame.id, deed, &call.consent)?;
        self.expect_download(downloading, action, call);
        Ok(permit)
    }

    /// The same for a navigation, whose address the policy has allowed.
    pub(crate) fn authorize_leaving(&self, to: Option<&str>, action: String, resends: bool, call: &Call) -> Result<()> {
        self.check_pin_for_leaving(to, call)?;
        let (url, signs) =
            (self.raw_url(), Signs { kinds: Vec::from_iter(resends.then_some(SUBMIT)), ..Signs::default() });
        let shown = if self.policy.authorize_tab(&url).is_ok() { &url } else { "" };
        let downloading = self.policy.confirm(self.deed(action.clone(), signs, shown, call), &call.consent)?;
        self.expect_download(downloading, action, call);
        Ok(())
    }

    /// The same for a change to cookies or storage, which can do whatever the site takes them for.
    pub(crate) fn authorize_storing(&self, action: String, call: &Call) -> Result<()> {
        let url = self.raw_url();
        self.check_pin(&url, call)?;
        let deed = self.deed(action, Signs { anything: true, ..Signs::default() }, &url, call);
        Ok(self.policy.confirm(deed, &call.consent).map(drop)?)
    }

    fn deed<'a>(&self, action: String, mut signs: Signs, url: &'a str, call: &Call) -> Deed<'a> {
        let action = self.passwords.scrub(&action);
        signs.kinds.extend(self.safeguards.downloads.lock().is_known_for(&action).then_some(DOWNLOAD));
        Deed { action, signs, url, repeatable: !call.draft.lock().unrepeatable }
    }

    pub(crate) fn audit_refusal(&self, error: &Error, call: &Call) {
        if matches!(error, Error::Denied(_)) {
            call.record(json!({ "refused": true }));
        }
        // What is not an address may be anything that the agent typed.
        if matches!(error, Error::Denied(denied) if !matches!(denied, Denied::NotAUrl(_))) {
            let _ = self.policy.audit(
                "refused",
                &call.consent,
                json!({ "reason": self.passwords.scrub(&error.to_string()) }),
            );
        }
    }

    /// From now on, replies have the stand-in for whatever the field holds: an edited secret would match no mask.
    pub(crate) async fn conceal(&self, field: &Element, stand_in: Option<&str>) -> Result<()> {
        let Some(stand_in) = stand_in else { return Ok(()) };
        self.page().ask_about(field, request::Conceal { stand_in: stand_in.to_owned() }).await.map(drop)
    }
}
