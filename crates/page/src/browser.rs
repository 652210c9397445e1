//! One browser as an agent works in it: an operation goes in, and a reply comes out.

use std::sync::Arc;

use webhelm_engine::{Description, Engine};

use crate::{
    Call, Delivery, Error, Event, Operation, Policy, Reply, Result, View,
    listeners::{DebugLog, RefusalAudit},
    observe,
    parts::Parts,
    perform::Performer,
    policy::Identity,
};

pub struct Browser {
    performer: Performer,
}

impl Browser {
    pub fn new(engine: Box<dyn Engine>, policy: Arc<Policy>) -> Result<Self> {
        let parts = Parts::new(engine.into(), policy.clone())?;
        let audit = RefusalAudit { policy, passwords: parts.passwords.clone() };
        let recorder = Default::default();
        Ok(Self { performer: Performer { parts, listeners: vec![Box::new(audit), Box::new(DebugLog)], recorder } })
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

    pub async fn view(&self) -> Result<View> {
        observe::view(self.parts()).await
    }

    /// Runs one operation. Dropping the future cancels it, and leaves the browser usable.
    pub async fn run(&mut self, operation: &Operation, call: &Call) -> Reply {
        let Parts { engine, passwords, tabs, frames, safeguards, events, .. } = self.parts();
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
