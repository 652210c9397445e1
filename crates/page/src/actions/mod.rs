//! The actions. Each resolves its target, gets a permit, acts, and hands over to [`Browser::conclude`].

mod dialog;
mod drag;
mod fill;
mod keyboard;
mod navigate;
mod pointer;
mod press;
mod resize;
mod scroll;
mod select;
mod upload;

use webhelm_engine::{FrameId, Input};

pub use self::resize::VIEWPORT_SIDES;
use crate::{
    Browser, Call, Error, Result, element::Element, observe::Condition, operation::Expect, policy::Permit,
    settle::Watch, text,
};

/// How many windows in a row one action is followed through.
const HOPS: usize = 3;

/// What the report of an action needs to know.
#[derive(Default)]
pub(crate) struct Ending {
    /// What `expect_value` is about.
    pub subject: Option<Element>,
    /// Elements whose new state the reply has already given.
    pub told: Vec<Element>,
    /// The action was meant to bring other parts of the page into view.
    pub reveals: bool,
    /// The reply has said that the view or the focus moved, which a snapshot does not show.
    pub moved: bool,
    /// Long timers that the action left.
    pub later: Vec<String>,
    /// Characters to keep free for an error that follows.
    pub reserve: usize,
}

impl Ending {
    pub fn about(element: &Element) -> Self {
        Self { subject: Some(element.clone()), ..Self::default() }
    }
}

impl Browser {
    /// Sends input, once. Returns false if the page cut it short with a dialog, or by closing.
    async fn send(&self, permit: &Permit<FrameId>, events: &[Input]) -> Result<bool> {
        self.require_no_dialog(&permit.get().tab)?;
        match self.engine.input(permit.get(), events).await.map_err(Error::from) {
            Err(error) if error.is_reaction() => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }

    /// Settles, following the action into a window that it opens and back out of one that it closes. Says what is
    /// still busy, and returns the long timers that are left.
    async fn follow(&mut self, watch: Watch, call: &Call) -> Result<Vec<String>> {
        let mut unsettled = match watch.settled {
            Some(unsettled) => unsettled,
            None => self.settle(watch.since, call).await?,
        };
        for _ in 0..HOPS {
            if !self.sync_tabs(true, call).await? {
                break;
            }
            unsettled = self.settle(watch.since, call).await?;
        }
        if !unsettled.busy.is_empty() && self.fetching().is_none() {
            call.notice(format!(
                "Still busy: waiting for {}. browser_wait waits on.",
                text::list(&unsettled.busy, 4, "; ")
            ));
        }
        Ok(unsettled.later)
    }

    /// The end of every action: settle, check what the agent expects, report.
    pub(crate) async fn conclude(
        &mut self,
        watch: Watch,
        mut ending: Ending,
        expect: &Expect,
        call: &Call,
    ) -> Result<()> {
        ending.later = self.follow(watch, call).await?;
        let value = expect.expect_value.as_deref().zip(ending.subject.as_ref());
        let conditions: Vec<_> = [
            expect.expect_url.as_deref().map(Condition::Url),
            expect.expect_text.as_deref().map(Condition::Text),
            value.map(|(wanted, element)| Condition::Value(element, wanted)),
        ]
        .into_iter()
        .flatten()
        .collect();
        let unmet = match self.await_conditions(&conditions, false, None, call.patience_for_expected(), call).await {
            Err(error) if error.is_dialog() => {
                call.say("What you expect cannot be checked until the dialog is answered.");
                None
            }
            unmet => unmet?,
        };
        if !conditions.is_empty() {
            self.sync_tabs(false, call).await?;
        }
        ending.reserve += unmet.as_ref().map_or(0, |unmet| unmet.len() + 100);
        self.report(&ending, call).await?;
        unmet.map_or(Ok(()), |unmet| Err(Error::Unexpected(unmet)))
    }
}

/// Refuses an expectation that there would be no element to check.
fn require_subject(expect: &Expect, subject: Option<&Element>) -> Result<()> {
    match (&expect.expect_value, subject) {
        (Some(_), None) => Err(Error::Usage("expect_value needs a target whose value it can check.".into())),
        (Some(_), Some(element)) if element.is_password() => Err(Error::Secret(element.to_string())),
        _ => Ok(()),
    }
}
