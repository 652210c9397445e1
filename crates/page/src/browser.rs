//! One browser as an agent works in it: an operation goes in, and a reply comes out.

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use webhelm_engine::{Description, Engine};

use crate::{
    Call, Delivery, Error, Event, Operation, Policy, Reply, Result, Seat, SignIn, View,
    listeners::{DebugLog, RefusalAudit},
    observe,
    parts::Parts,
    perform::Performer,
    policy::Identity,
};

/// No agent has been told of a flow's refs, and each row makes more.
const REFS_IN_A_FLOW: usize = 1000;

pub struct Browser {
    performer: Arc<Performer>,
}

/// Shows a browser's page to a person.
#[derive(Clone)]
pub struct Viewer(Weak<Performer>);

impl Viewer {
    /// `None` once the browser is closed, or if an operation does not end soon.
    pub async fn view(&self) -> Option<Result<View>> {
        let performer = self.0.upgrade()?;
        let _turn = tokio::time::timeout(Duration::from_secs(1), performer.turn.lock()).await.ok()?;
        Some(observe::view(&performer.parts).await)
    }
}

impl Browser {
    pub fn new(engine: Box<dyn Engine>, policy: Arc<Policy>) -> Result<Self> {
        let parts = Parts::new(engine.into(), policy.clone())?;
        let audit = RefusalAudit { policy, passwords: parts.passwords.clone() };
        let (recorder, turn) = Default::default();
        Ok(Self {
            performer: Performer { parts, listeners: vec![Box::new(audit), Box::new(DebugLog)], recorder, turn }.into(),
        })
    }

    fn parts(&self) -> &Parts {
        &self.performer.parts
    }

    pub fn description(&self) -> &Description {
        self.parts().engine.description()
    }

    pub fn has_exited(&self) -> bool {
        self.parts().engine.monitor().read(|state| state.gone)
    }

    /// The address of the current tab, fit to show.
    pub fn url(&self) -> String {
        self.parts().tabs.url()
    }

    /// What that address is about.
    pub fn identity(&self) -> Identity {
        self.parts().policy.identity(&self.parts().tabs.raw_url())
    }

    /// Which of IE's document modes the current tab is in.
    pub fn document_mode(&self) -> Option<u64> {
        self.parts().tabs.document_mode()
    }

    pub fn viewer(&self) -> Viewer {
        Viewer(Arc::downgrade(&self.performer))
    }

    /// Gives the page to the person. `asked` is whether the agent has asked them to take it.
    pub fn hand_over(&self, asked: bool, call: &Call) -> Result<Seat> {
        Seat::take(self.performer.clone(), asked, call)
    }

    pub async fn sign_in(&self, call: &Call) -> Result<SignIn> {
        call.bound(Duration::ZERO, SignIn::of(self.parts(), call)).await
    }

    /// Returns in words what it has taken.
    pub async fn take_sign_in(&self, sign_in: SignIn, call: &Call) -> Result<String> {
        call.bound(Duration::ZERO, sign_in.give(self.parts(), call)).await
    }

    /// Runs one operation. Dropping the future cancels it, and leaves the browser usable.
    pub async fn run(&mut self, operation: &Operation, call: &Call) -> Reply {
        let Parts { engine, passwords, tabs, frames, safeguards, events, .. } = self.parts();
        let _turn = self.performer.turn.lock().await;
        if call.unrecorded && matches!(operation, Operation::Navigate(_)) {
            self.parts().client.refs.lock().keep_newest(REFS_IN_A_FLOW);
        }
        self.performer.perform(operation, call).await;
        tabs.take_first_address();
        engine.monitor().update(|state| state.refuses_downloads_until = None);
        let error = call.outcome().error.clone();
        match error {
            Some(Error::Unresponsive | Error::TimedOut { .. }) => frames.set_stuck(&tabs.top().id, true),
            Some(Error::Engine(webhelm_engine::Error::TabGone)) => drop(tabs.sync(false, call).await),
            _ => {}
        }
        let Description { server, trusted_input, quirks, .. } = self.description();
        if let Some(server) = server.clone().filter(|_| self.has_exited()) {
            call.event(Event::SessionLost { server });
        }
        if operation.sends_input() && !trusted_input && call.outcome().input != Delivery::NotSent {
            call.event(Event::SyntheticInput { background: quirks.background_input });
        }
        if call.outcome().page.is_some() {
            events.tell_document_mode(call);
        }
        events.tell(call);
        events.tell_dialogs(call);
        safeguards.pin.tell_drift(call);
        let mut reply = call.finish(error.as_ref());
        // A script is how the agent asks for a value on purpose.
        if let Some(mask) = passwords.reply_mask(!matches!(operation, Operation::Evaluate(_))) {
            reply.mask(&mask);
        }
        reply
    }

    /// Ends the browser. Downloads that finished since the last reply are kept, and named to `call`.
    pub async fn close(self, call: &Call) {
        self.parts().events.tell_downloads(call);
        self.parts().engine.close().await;
    }
}
