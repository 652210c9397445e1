//! Answers the browser's own dialogs: alert, confirm, prompt and beforeunload.

use std::time::Instant;

use webhelm_engine::{
    FrameId,
    monitor::{self, Stage},
};

use crate::{
    Call, Error, Event, Result,
    operation::Dialog,
    outcome::Done,
    parts::Parts,
    pipeline::{Action, Ending, Resolved},
    policy::{Denied, Permit},
    safeguards::Act,
    settle::Watch,
};

impl Action for Dialog {
    type Plan = monitor::Dialog;
    type Permit = Permit<FrameId>;

    const MAY_FIND_PAGE_STUCK: bool = true;

    async fn resolve(&self, parts: &Parts, call: &Call) -> Result<Resolved<Self::Plan>> {
        let tabs = &parts.tabs;
        let open = parts.engine.monitor().read(|state| {
            let candidates = [tabs.current()].into_iter().chain(tabs.known().into_iter().map(|(id, _)| id));
            let tab = candidates.filter_map(|id| state.tab(&id)).find(|tab| tab.dialog.is_some())?;
            // A dialog that opened while the page loaded has held that load up.
            let loading = tab.loads.get(&FrameId::top(&tab.id)).filter(|load| load.stage != Stage::Asked);
            Some((tab.id.clone(), tab.dialog.clone()?, loading.map(|load| load.since)))
        });
        let (tab, dialog, loading) = open.ok_or(Error::NoDialog)?;
        parts.policy.authorize_tab(&tabs.url_of(&tab))?;
        if self.text.as_deref().is_some_and(|text| parts.policy.secrets().expand(text, "").is_err()) {
            return Err(Denied::SecretMisplaced.into());
        }
        if self.text.is_some() && !matches!(&*dialog.kind, "prompt" | monitor::Dialog::UNKNOWN) {
            let dialog = tabs.describe_dialog(&dialog);
            return Err(Error::Usage(format!("Only a prompt takes text, and this is {dialog}. Leave text out.")));
        }
        if tab != tabs.current() {
            call.event(Event::DialogInTab(tabs.name(&tab)));
            tabs.set_current(tab);
        }
        // The page cannot be asked to watch while it waits.
        let watch = Some(Watch::since(loading.unwrap_or_else(Instant::now)));
        Ok(Resolved { watch, ..Resolved::in_frame(&tabs.top(), dialog) })
    }

    async fn authorize(&self, dialog: &Self::Plan, parts: &Parts, call: &Call) -> Result<Self::Permit> {
        let act = Act::Answer { dialog, accept: self.accept, with_text: self.text.is_some() };
        parts.safeguards.authorize(&parts.tabs.top(), act, call).await
    }

    async fn act(
        &self,
        dialog: Self::Plan,
        permit: Self::Permit,
        _: &mut Watch,
        parts: &Parts,
        call: &Call,
    ) -> Result<Ending> {
        let text = self.text.as_deref().or((dialog.kind == "prompt").then_some(&dialog.default_text));
        call.deliver(parts.engine.answer_dialog(&permit.get().tab, self.accept, text)).await?;
        parts.events.note_answered_dialog();
        call.did(Done::Answered { dialog: parts.tabs.describe_dialog(&dialog), accepted: self.accept });
        Ok(Ending::default())
    }
}
