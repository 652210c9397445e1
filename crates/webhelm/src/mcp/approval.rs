//! Asks a person, through the client, to approve what a call is about to do.
//!
//! Up to MCP's revision of 2025-11-25 the server sends a request while the call waits. From 2026-07-28 it answers the
//! call with its question, and the client makes the call again with the answer.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use rmcp::{
    RoleServer,
    model::{
        CancelledNotificationParam, ClientResult, ElicitRequest, InputRequest, InputRequiredResult, ProtocolVersion,
        RequestId, ServerRequest,
    },
    service::{Peer, PeerRequestOptions, RequestContext},
};
use serde_json::{Value, json};
use webhelm_page::Notice;

use crate::toolsets::ToolCall;

pub const PATIENCE: Duration = Duration::from_secs(600);
const MOST_OPEN: usize = 100;

/// The name of the question, and of its one field.
const APPROVE: &str = "approve";

const ALLOW: &str = "Allow this, once";

/// How far a call has come with the person.
#[derive(Default)]
pub struct Standing {
    pub approved: Vec<String>,
    /// Events that the earlier attempts told, and the agent has yet to hear.
    pub notices: Vec<Notice>,
}

pub enum Way {
    Request,
    Result,
}

/// How this client can put a form before a person.
pub fn way(context: &RequestContext<RoleServer>) -> Option<Way> {
    context.client_capabilities()?.elicitation.filter(|elicitation| elicitation.supports_form())?;
    let by_result = context.protocol_version().is_some_and(|revision| revision >= ProtocolVersion::V_2026_07_28);
    Some(if by_result { Way::Result } else { Way::Request })
}

/// A client that accepts every form without showing it leaves the field false.
fn form(question: &str, title: &str) -> Option<ElicitRequest> {
    let field = json!({ "type": "boolean", "title": title, "default": false });
    let schema = json!({ "type": "object", "properties": { APPROVE: field }, "required": [APPROVE] });
    serde_json::from_value(json!({ "mode": "form", "message": question, "requestedSchema": schema }))
        .map(ElicitRequest::new)
        .ok()
}

fn is_yes(answer: &Value) -> bool {
    answer["action"] == "accept" && answer["content"][APPROVE] == true
}

/// Withdraws a question whose call has ended.
struct Shown(Option<(Peer<RoleServer>, RequestId)>);

impl Drop for Shown {
    fn drop(&mut self) {
        if let Some((peer, id)) = self.0.take() {
            tokio::spawn(async move { peer.notify_cancelled(CancelledNotificationParam::new(Some(id), None)).await });
        }
    }
}

/// Whether the person agreed. `None` if no answer came.
pub async fn request(question: &str, peer: &Peer<RoleServer>) -> Option<bool> {
    answer(form(question, ALLOW)?, peer).await.map(|answer| is_yes(&answer))
}

/// Whether the person is done with the page, or declines to take it. `None` for any other answer.
pub async fn request_hand_back(question: &str, peer: &Peer<RoleServer>) -> Option<bool> {
    let answer = answer(form(question, "I am done: hand the page back")?, peer).await?;
    (is_yes(&answer) || answer["action"] == "decline").then(|| is_yes(&answer))
}

async fn answer(form: ElicitRequest, peer: &Peer<RoleServer>) -> Option<Value> {
    let request = ServerRequest::ElicitRequest(form);
    let sent = peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await.ok()?;
    let mut shown = Shown(Some((peer.clone(), sent.id.clone())));
    let answer = tokio::time::timeout(PATIENCE, sent.await_response()).await.ok()?;
    shown.0 = None;
    match answer.ok()? {
        ClientResult::ElicitResult(answer) => Some(json!(answer)),
        _ => None,
    }
}

struct Open {
    key: String,
    since: Instant,
    tool_call: ToolCall,
    question: String,
    standing: Standing,
}

/// The questions that were sent as results. The client holds only a random key, which is good for one use.
#[derive(Default)]
pub struct Questions(Mutex<VecDeque<Open>>);

impl Questions {
    pub fn ask(&self, tool_call: ToolCall, question: String, standing: Standing) -> InputRequiredResult {
        let key = uuid::Uuid::new_v4().to_string();
        let requests =
            form(&question, ALLOW).map(|form| [(APPROVE.to_owned(), InputRequest::Elicitation(form))].into());
        let mut open = self.0.lock();
        if open.len() == MOST_OPEN {
            open.pop_front();
        }
        open.push_back(Open { key: key.clone(), since: Instant::now(), tool_call, question, standing });
        InputRequiredResult::new(requests, Some(key))
    }

    /// The question, whether the person agreed, and what went before. `None` unless the key is for this very call.
    pub fn answer(&self, key: &str, tool_call: &ToolCall, answers: &Value) -> Option<(String, bool, Standing)> {
        let mut all = self.0.lock();
        let index = all.iter().position(|open| open.key == key)?;
        let open = all.remove(index).filter(|open| open.tool_call == *tool_call && open.since.elapsed() < PATIENCE)?;
        Some((open.question, is_yes(&answers[APPROVE]), open.standing))
    }
}
