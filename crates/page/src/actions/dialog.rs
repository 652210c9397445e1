//! Answers the browser's own dialogs: alert, confirm, prompt and beforeunload.

use std::time::Instant;

use webhelm_engine::{
    FrameId,
    monitor::{self, Stage},
};

use super::Ending;
use crate::{
    Browser, Call, Error, Result, element::Frame, operation::Dialog, policy::Denied, safeguards::Act, settle::Watch,
};

impl Browser {
    pub(crate) async fn answer_dialog(&mut self, answer: &Dialog, call: &Call) -> Result<()> {
        let open = self.engine.monitor().read(|state| {
            let tab =
                state.tab(&self.current).into_iter().chain(self.roster.tabs(state)).find(|tab| tab.dialog.is_some())?;
            // A dialog that opened while the page loaded has held that load up.
            let loading = tab.loads.get(&FrameId::top(&tab.id)).filter(|load| load.stage != Stage::Asked);
            Some((tab.id.clone(), tab.dialog.clone()?, loading.map(|load| load.since)))
        });
        let (tab, dialog, loading) = open.ok_or(Error::NoDialog)?;
        self.policy.authorize_tab(&self.url_of(&tab))?;
        if answer.text.as_deref().is_some_and(|text| self.policy.secrets().expand(text, "").is_err()) {
            return Err(Denied::SecretMisplaced.into());
        }
        if answer.text.is_some() && !matches!(&*dialog.kind, "prompt" | monitor::Dialog::UNKNOWN) {
            return Err(Error::Usage(format!(
                "Only a prompt takes text, and this is {}. Leave text out.",
                self.describe_dialog(&dialog)
            )));
        }
        if tab != self.current {
            call.notice(format!("The dialog was in tab {}, which is now current.", self.roster.name(&tab)));
            self.current = tab;
        }
        let act = Act::Answer { dialog: &dialog, accept: answer.accept, with_text: answer.text.is_some() };
        let permit = self.authorize(&Frame::top(&self.current), act, call).await?;
        let watch = Watch::since(loading.unwrap_or_else(Instant::now));
        let text = answer.text.as_deref().or((dialog.kind == "prompt").then_some(&dialog.default_text));
        self.engine.answer_dialog(&permit.get().tab, answer.accept, text).await?;
        self.dialogs_in_a_row += 1;
        call.say(format!(
            "{} {}.",
            if answer.accept { "Accepted" } else { "Dismissed" },
            self.describe_dialog(&dialog)
        ));
        self.conclude(watch, Ending::default(), &answer.expect, call).await
    }
}
