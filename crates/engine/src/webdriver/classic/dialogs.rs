//! Finds and answers dialogs: the browser's own, and those that a page puts to the proxy. Finding only reads, so no
//! dialog is ever answered unasked.

use std::{sync::Weak, time::Duration};

use serde_json::json;
use tokio::{sync::mpsc, time::sleep};

use super::{Driver, place::Place};
use crate::{
    Error, FrameId, Result, TabId,
    monitor::{Dialog, Stage, State, Tab},
    webdriver::proxy::Question,
    wire::text,
};

/// How often a command that hangs is suspected of having met a dialog.
const SUSPICION: Duration = Duration::from_millis(150);

impl Driver {
    /// Ends if a dialog holds up the present command. WebKit's driver then never answers that, but does answer others.
    pub async fn suspect_dialog(&self, tab: &TabId) {
        if !self.webkit {
            return std::future::pending().await;
        }
        loop {
            sleep(SUSPICION).await;
            if let Ok(message) = self.session.commands.get("/alert/text").await {
                return self.note_dialog(tab, Some(read(text(&message))));
            }
        }
    }

    /// Looks whether a tab has a dialog of the browser's own open.
    pub async fn find_dialog(&self, place: &mut Place, tab: &TabId) -> Result<()> {
        if !self.questions.lock().contains_key(tab) {
            self.enter_window(place, tab).await?;
            // chromedriver answers null for a window that is closing.
            let message = self.session.commands.get("/alert/text").await.ok();
            let mut dialog = message.filter(|told| !(self.chromium && told.is_null())).map(|told| read(text(&told)));
            // IE's driver reads no text from Windows' prompt for a password.
            if let Some(dialog) = dialog.as_mut().filter(|dialog| self.trident.is_some() && dialog.message.is_empty()) {
                dialog.kind = Dialog::SIGN_IN.into();
            }
            self.note_dialog(tab, dialog);
        }
        Ok(())
    }

    pub async fn answer(&self, tab: &TabId, accept: bool, text: Option<&str>) -> Result<()> {
        let question = self.questions.lock().remove(tab);
        if let Some(reply) = question {
            self.note_dialog(tab, None);
            let _ = reply.send(accept.then(|| text.unwrap_or_default().to_owned()));
            return Ok(());
        }
        let is_sign_in = |state: &State| Some(state.tab(tab)?.dialog.as_ref()?.kind == Dialog::SIGN_IN);
        if accept && self.session.monitor.read(is_sign_in) == Some(true) {
            return Err(Error::NotInIe(
                "accepting this would send an empty password, which can lock an account. Ask the user to answer it in \
                 the window, or dismiss it.",
            ));
        }
        let mut place = self.place.lock().await;
        self.enter_window(&mut place, tab).await?;
        if let Some(text) = text.filter(|_| accept) {
            self.session.commands.post("/alert/text", json!({ "text": text })).await?;
        }
        self.session.commands.post(if accept { "/alert/accept" } else { "/alert/dismiss" }, json!({})).await?;
        self.be_wary();
        let mut known = self.known.lock();
        known.stays = self.trident.is_some() && !accept && known.prompts_on_leaving(tab);
        if known.stays {
            self.session.monitor.update_tab(tab, |tab| tab.loads.retain(|_, load| load.stage == Stage::Loading));
        }
        self.note_dialog(tab, None);
        Ok(())
    }

    fn note_dialog(&self, tab: &TabId, dialog: Option<Dialog>) {
        self.session.monitor.update_tab(tab, |tab| tab.dialog = dialog);
    }
}

/// Enters the dialogs that come to the proxy into the monitor.
pub(super) async fn run(driver: Weak<Driver>, mut questions: mpsc::UnboundedReceiver<Question>) {
    while let Some((question, driver)) = questions.recv().await.zip(driver.upgrade()) {
        let _ = driver.list_windows().await;
        let active = driver.active.lock().clone();
        if let Some(tab) = driver.session.monitor.read(|state| asker(state, &question, active.as_ref())) {
            driver.questions.lock().insert(tab.clone(), question.reply);
            driver.note_dialog(&tab, Some(question.dialog));
        }
    }
}

/// The tab that a question most likely comes from. Its document may be too new to have reported.
fn asker(state: &State, question: &Question, active: Option<&TabId>) -> Option<TabId> {
    let likelihood = |tab: &&Tab| {
        let arriving = matches!(tab.stage(&FrameId::top(&tab.id)), Some(Stage::Asked | Stage::Fetching));
        (!question.opened || tab.opener.is_some(), tab.url == question.url, arriving, Some(&tab.id) == active)
    };
    state.tabs.iter().filter(|tab| tab.dialog.is_none()).max_by_key(likelihood).map(|tab| tab.id.clone())
}

/// A driver tells only the message. The kind is known if `page-events` was there to add it.
fn read(message: &str) -> Dialog {
    let (message, mark) = message.rsplit_once('\u{2063}').unwrap_or((message, ""));
    let digits: Vec<_> = mark.encode_utf16().map(|selector| selector & 15).collect();
    let units: Vec<_> = digits.chunks(4).map(|digits| digits.iter().fold(0, |unit, digit| unit << 4 | digit)).collect();
    let facts = String::from_utf16_lossy(&units);
    let (kind, default_text) = facts.split_once(' ').unwrap_or_default();
    Dialog::of_page(kind, message, default_text)
}
