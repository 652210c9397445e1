//! Puts each operation and action before the policy, with what the page and the browser know of it.

mod acts;
mod downloads;
mod pin;

use std::sync::Arc;

use webhelm_engine::FrameId;

pub(crate) use self::{acts::Act, downloads::Downloads};
use self::{acts::Examiner, pin::Pin};
use crate::{
    Call, Operation, Result, Target,
    client::PageClient,
    element::{Element, Frame},
    operation::{Capture, Format, Logs, Read, Record, RecordingKind},
    policy::{DOWNLOAD, Deed, Feature, Permit, SUBMIT, Signs},
    protocol::request,
    tabs::TabTracker,
};

pub(crate) struct Safeguards {
    client: Arc<PageClient>,
    tabs: Arc<TabTracker>,
    pub examiner: Examiner,
    pub pin: Pin,
    pub downloads: Arc<Downloads>,
}

impl Safeguards {
    pub fn new(client: &Arc<PageClient>, tabs: &Arc<TabTracker>) -> Self {
        Self {
            client: client.clone(),
            tabs: tabs.clone(),
            examiner: Examiner::new(client, tabs),
            pin: Pin::new(&client.policy, tabs),
            downloads: Arc::new(Downloads::new(client)),
        }
    }

    /// Refuses what can be refused before the page is touched, even to scroll.
    pub fn admit(&self, operation: &Operation, call: &Call) -> Result<()> {
        match operation {
            Operation::Evaluate(_) => self.client.policy.require(Feature::Evaluate)?,
            Operation::Read(Read { format: Some(Format::Html), .. }) => self.client.policy.require(Feature::Html)?,
            Operation::Logs(Logs { id: Some(_), .. }) => self.client.policy.require(Feature::Network)?,
            Operation::Capture(Capture { kind: Some(RecordingKind::Har), .. }) => {
                self.client.policy.require(Feature::Network)?
            }
            Operation::Storage(_) => self.client.policy.require(Feature::Storage)?,
            // These find their own tab, or lead away from this one.
            Operation::Navigate(_)
            | Operation::Read(Read { file: Some(_), .. })
            | Operation::Tabs(_)
            | Operation::Dialog(_)
            | Operation::Wait(_)
            | Operation::Status
            | Operation::Record(Record::Start | Record::Recording | Record::Stop)
            | Operation::Batch(_) => {
                return Ok(());
            }
            _ => {}
        }
        let url = match operation.target() {
            Some(Target::Ref(reference)) => self.tabs.url_of(self.client.refs.lock().get(*reference)?.node.tab()),
            _ => self.tabs.raw_url(),
        };
        self.client.policy.authorize_tab(&url)?;
        if operation.changes_page() { self.pin.check(&url, call) } else { Ok(()) }
    }

    /// Asks the policy about pointing or scrolling in a frame of the current tab.
    pub fn authorize_moving(&self, frame: &Frame) -> Result<Permit<FrameId>> {
        Ok(self.client.policy.authorize_moving(&frame.id, &self.tabs.raw_url())?)
    }

    /// Asks the policy about an act in a frame of the current tab, which resolving a target has made the target's.
    pub async fn authorize(&self, frame: &Frame, act: Act<'_>, call: &Call) -> Result<Permit<FrameId>> {
        self.authorize_times(frame, act, 1, call).await
    }

    /// A person who approves a click must learn that it is three.
    pub async fn authorize_times(
        &self,
        frame: &Frame,
        act: Act<'_>,
        times: usize,
        call: &Call,
    ) -> Result<Permit<FrameId>> {
        let mut signs = Signs::default();
        if self.client.policy.judges_elements()
            || self.client.passwords.conceals()
            || matches!(act, Act::Script | Act::PageTool { .. })
        {
            self.examiner.examine(act, &mut signs).await?;
        }
        let url = self.tabs.raw_url();
        self.pin.check(&url, call)?;
        let often = if times > 1 { format!(" {times} times") } else { String::new() };
        let deed = self.deed(self.examiner.in_words(act) + &often, signs, &url, call);
        let action = deed.action.clone();
        let (permit, downloading) = self.client.policy.authorize_input(&frame.id, deed, &call.consent)?;
        self.downloads.expect(downloading, action, call);
        Ok(permit)
    }

    /// The same for a navigation, whose address the policy has allowed.
    pub fn authorize_leaving(&self, to: Option<&str>, action: String, resends: bool, call: &Call) -> Result<()> {
        self.pin.check_leaving(to, call)?;
        let (url, signs) =
            (self.tabs.raw_url(), Signs { kinds: Vec::from_iter(resends.then_some(SUBMIT)), ..Signs::default() });
        let shown = if self.client.policy.authorize_tab(&url).is_ok() { &url } else { "" };
        let downloading = self.client.policy.confirm(self.deed(action.clone(), signs, shown, call), &call.consent)?;
        self.downloads.expect(downloading, action, call);
        Ok(())
    }

    /// The same for a change to cookies or storage, which can do whatever the site takes them for.
    pub fn authorize_storing(&self, action: String, call: &Call) -> Result<()> {
        let url = self.tabs.raw_url();
        self.pin.check(&url, call)?;
        let deed = self.deed(action, Signs { anything: true, ..Signs::default() }, &url, call);
        Ok(self.client.policy.confirm(deed, &call.consent).map(drop)?)
    }

    fn deed<'a>(&self, action: String, mut signs: Signs, url: &'a str, call: &Call) -> Deed<'a> {
        let action = self.client.passwords.scrub(&action);
        signs.kinds.extend(self.downloads.is_known_for(&action).then_some(DOWNLOAD));
        Deed { action, signs, url, repeatable: call.is_repeatable() }
    }

    /// From now on, replies have the stand-in for whatever the field holds: an edited secret would match no mask.
    pub async fn conceal(&self, field: &Element, stand_in: Option<&str>) -> Result<()> {
        let Some(stand_in) = stand_in else { return Ok(()) };
        self.client.ask_about(field, request::Conceal { stand_in: stand_in.to_owned() }).await.map(drop)
    }
}
