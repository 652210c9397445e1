//! What the agent and the person have agreed to for one tool call, and what the policy still asks.

use parking_lot::Mutex;

/// A tool that is for one kind of action, and has its own argument to acknowledge that.
#[derive(Clone, Copy, Debug)]
pub struct Purpose {
    pub kind: &'static str,
    pub argument: &'static str,
    pub acknowledged: bool,
}

impl Purpose {
    /// The button that asks for a file often says "Add" or "Import".
    pub(super) fn covers(&self, kind: &str) -> bool {
        self.kind == kind || (self.kind, kind) == (super::UPLOAD, "create")
    }
}

#[derive(Debug, Default)]
pub struct Consent {
    pub tool: String,
    pub session: String,
    /// `confirm_action`.
    pub acknowledged: bool,
    pub purpose: Option<Purpose>,
    /// The pinned id, as the agent believes it to be.
    pub expected_id: Option<String>,
    /// The questions that a person has agreed to. Each names one action on one element of one page.
    pub approved: Vec<String>,
    /// A person has agreed to the whole run of a flow.
    pub run_approved: bool,
    /// What a person must agree to. The call can then be made again, as it has done nothing that must not be repeated.
    pub question: Mutex<Option<String>>,
}

impl Consent {
    pub fn for_step(&self, acknowledged: bool) -> Self {
        Self {
            tool: self.tool.clone(),
            session: self.session.clone(),
            acknowledged: self.acknowledged || acknowledged,
            purpose: self.purpose,
            expected_id: self.expected_id.clone(),
            approved: self.approved.clone(),
            run_approved: self.run_approved,
            question: Mutex::default(),
        }
    }
}
