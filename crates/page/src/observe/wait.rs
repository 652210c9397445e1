//! Waits for text, an element, an address or a value, or for the page to settle.

use std::time::Instant;

use serde_json::json;

use crate::{
    Browser, Call, Error, Result, Target, actions::Ending, call::Patience, element::Element, operation::Wait,
    policy::MASK, protocol::request, settle::Watch, target::Locator, text,
};

pub(crate) enum Condition<'a> {
    /// Visible text, in any case.
    Text(&'a str),
    CasedText(&'a str),
    Visible(&'a Target),
    /// Visible or not.
    Present(&'a Target),
    /// A part of the address, in which `*` stands for anything.
    Url(&'a str),
    Value(&'a Element, &'a str),
}

impl Condition<'_> {
    fn subject(&self) -> String {
        match self {
            Self::Text(words) | Self::CasedText(words) => format!("the text {}", text::excerpt(words)),
            Self::Visible(target) | Self::Present(target) => text::brief(&target.to_string(), 200),
            Self::Url(part) => format!("an address with {}", text::excerpt(part)),
            Self::Value(_, value) => format!("the value {}", text::excerpt(value)),
        }
    }
}

impl Browser {
    pub(crate) async fn wait(&mut self, wait: &Wait, call: &Call) -> Result<()> {
        let conditions = [
            wait.url.as_deref().map(Condition::Url),
            wait.text.as_deref().map(if wait.cased { Condition::CasedText } else { Condition::Text }),
            wait.target.as_ref().map(if wait.hidden_too { Condition::Present } else { Condition::Visible }),
        ];
        let conditions: Vec<_> = conditions.into_iter().flatten().collect();
        if conditions.is_empty() && wait.gone {
            return Err(Error::Usage("gone needs the text, target or url that is to go.".into()));
        }
        let started = Instant::now();
        let outcome = match conditions.is_empty() {
            true => self.await_quiet(call).await,
            false => {
                self.await_conditions(
                    &conditions,
                    wait.gone,
                    wait.frame.as_deref(),
                    Patience::until(call.deadline()),
                    call,
                )
                .await
            }
        };
        let waited = text::seconds(started.elapsed());
        let unmet = match outcome {
            Err(error) if error.is_dialog() => {
                call.say(format!("Stopped waiting after {waited}, because a dialog is open."));
                return Ok(());
            }
            unmet => unmet?,
        };
        call.record(json!({ "met": unmet.is_none() }));
        if unmet.is_none() {
            let subjects: Vec<_> = conditions.iter().map(Condition::subject).collect();
            call.say(match (subjects.is_empty(), wait.gone) {
                (true, _) => format!("Settled after {waited}."),
                (false, false) => format!("Found {} after {waited}.", subjects.join(" and ")),
                (false, true) => format!("Gone after {waited}: {}.", subjects.join(" and ")),
            });
            // What was waited for may be the first sign of a page that is still loading.
            let loading = self.engine.monitor().read(|state| {
                state.tab(&self.current).is_some_and(|tab| tab.loads.values().any(|load| load.since >= started))
            });
            if loading && !subjects.is_empty() {
                self.settle(started, call).await?;
            }
        }
        self.sync_tabs(true, call).await?;
        self.report(&Ending { reserve: 600, ..Ending::default() }, call).await?;
        unmet.map_or(Ok(()), |unmet| Err(Error::WaitedInVain { waited, unmet }))
    }

    /// Settles everything that is under way, whatever started it. Returns what did not end in time.
    async fn await_quiet(&self, call: &Call) -> Result<Option<String>> {
        let since = Watch::from_long_ago().since;
        let mut patience = Patience::until(call.deadline());
        loop {
            let unsettled = self.settle(since, call).await?;
            self.require_no_dialog(&self.current)?;
            let pending: Vec<_> = unsettled.busy.into_iter().chain(unsettled.later).collect();
            if pending.is_empty() {
                return Ok(None);
            }
            let pending = text::list(&pending, 4, "; ");
            call.waiting_for(pending.clone());
            if !patience.again().await {
                return Ok(Some(format!("the page still waits for {pending}")));
            }
        }
    }

    /// Waits until all conditions hold, or with `gone` until none does. Returns what is amiss if time runs out.
    pub(crate) async fn await_conditions(
        &self,
        conditions: &[Condition<'_>],
        gone: bool,
        frame: Option<&str>,
        mut patience: Patience,
        call: &Call,
    ) -> Result<Option<String>> {
        loop {
            let mut unmet = None;
            for condition in conditions {
                call.waiting_for(format!("{}{}", condition.subject(), if gone { " to go" } else { "" }));
                unmet = match self.unless_leaving(self.amiss(condition, frame, call)).await {
                    Ok(None) if gone => Some(format!("{} is still there", condition.subject())),
                    Ok(Some(_)) if gone => None,
                    Ok(amiss) => amiss,
                    // Between two documents nothing can be said to be there, or gone.
                    Err(Error::Engine(webhelm_engine::Error::DocumentGone)) => Some("the page is still loading".into()),
                    Err(error @ Error::NoFrame { .. }) => Some(format!("the frame is missing ({error})")),
                    Err(error) => return Err(error),
                };
                if unmet.is_some() {
                    break;
                }
            }
            if unmet.is_none() || !patience.again().await {
                call.waiting_for(None);
                return Ok(unmet);
            }
        }
    }

    /// How things differ from the condition, or `None` if it holds.
    async fn amiss(&self, condition: &Condition<'_>, frame: Option<&str>, call: &Call) -> Result<Option<String>> {
        let matches =
            async |locator: &Locator| self.matches(locator, frame, call).await.inspect(|all| call.record(all.facts()));
        let holds = match *condition {
            Condition::Text(words) => matches(&Locator::text(words, false)).await?.visible,
            Condition::CasedText(words) => matches(&Locator::text(words, true)).await?.visible,
            Condition::Visible(Target::Locator(locator)) => matches(locator).await?.visible,
            Condition::Present(Target::Locator(locator)) => matches(locator).await?.count > 0,
            Condition::Visible(Target::Ref(reference)) | Condition::Present(Target::Ref(reference)) => {
                let element = self.refs.lock().get(*reference);
                match async { self.page().ask_about(&element?, request::Describe {}).await }.await {
                    Err(error) if error.is_stale() || error.may_pass() => false,
                    described => described?.visible,
                }
            }
            Condition::Url(pattern) => {
                // Nothing else here would notice a dialog, or a tab that has closed.
                self.page().ask_hooks(&webhelm_engine::FrameId::top(&self.current), request::Alive {}).await?;
                let holds = webhelm_engine::monitor::url_matches(pattern, &self.raw_url());
                return Ok(
                    (!holds).then(|| format!("the address is {}, without {}", self.url(), text::excerpt(pattern)))
                );
            }
            Condition::Value(element, wanted) => {
                let code = element.facts.code && !self.policy.conceals();
                let shown = |value: &str| if code { MASK.to_owned() } else { text::excerpt(value) };
                return match self.page().ask_about(element, request::Value { secret_too: code }).await {
                    Err(error) if error.is_stale() => Ok(Some(format!("{element} is no longer there"))),
                    read => Ok(Some(read?.value)
                        .filter(|holds| holds != wanted)
                        .map(|holds| format!("{element} holds {}, not {}", shown(&holds), shown(wanted)))),
                };
            }
        };
        Ok((!holds).then(|| format!("{} is not on the page", condition.subject())))
    }
}
