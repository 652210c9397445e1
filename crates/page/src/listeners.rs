//! Those who hear of every operation, and of every step of a batch. The operations know nothing of them.

use std::sync::Arc;

use serde_json::json;

use crate::{
    Error, Operation, Policy, Wording,
    outcome::Outcome,
    policy::{Consent, Denied, Passwords},
};

pub(crate) trait Listener: Send + Sync {
    fn before(&self, _operation: &Operation) {}

    fn after(&self, operation: &Operation, outcome: &Outcome, consent: &Consent);
}

/// Puts the policy's refusals into the audit log.
pub(crate) struct RefusalAudit {
    pub policy: Arc<Policy>,
    pub passwords: Arc<Passwords>,
}

impl Listener for RefusalAudit {
    fn after(&self, _operation: &Operation, outcome: &Outcome, consent: &Consent) {
        // What is not an address may be anything that the agent typed.
        let is_refusal =
            |error: &&Error| matches!(error, Error::Denied(denied) if !matches!(denied, Denied::NotAUrl(_)));
        for refusal in outcome.errors().filter(is_refusal) {
            let reason = self.passwords.scrub(&refusal.words(&Wording::USUAL));
            let _ = self.policy.audit("refused", consent, json!({ "reason": reason }));
        }
    }
}

/// Writes the debug log, which has no arguments and no page text.
pub(crate) struct DebugLog;

impl Listener for DebugLog {
    fn before(&self, operation: &Operation) {
        tracing::debug!(operation = <&str>::from(operation), "begins");
    }

    fn after(&self, operation: &Operation, outcome: &Outcome, _consent: &Consent) {
        let error = outcome.error.as_ref().map(Error::code);
        tracing::debug!(operation = <&str>::from(operation), input = ?outcome.input, error, "ends");
    }
}
