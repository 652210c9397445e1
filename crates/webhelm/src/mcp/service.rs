//! Takes a call from whoever makes it to its reply: past the console, and through a person's approval if need be.

use std::{
    panic::AssertUnwindSafe,
    time::{Duration, Instant},
};

use futures::FutureExt;
use rmcp::{RoleServer, model::InputRequiredResult, service::RequestContext};
use serde_json::{Value, json};
use tokio::sync::watch;
use webhelm_page::{Call, Reply, text};

use super::approval::{self, Questions, Standing, Way};
use crate::{
    activity::ConsoleState,
    sessions::Ending,
    toolsets::{Offer, Progress, ToolCall},
};

/// A page that changes under every question must not keep a person answering.
const MOST_QUESTIONS: usize = 8;

pub struct Service {
    pub offer: Offer,
    pub console: ConsoleState,
    pub(super) questions: Questions,
    /// Turns true when the server stops.
    pub(super) stopping: watch::Sender<bool>,
}

pub enum Caller<'a> {
    /// Over MCP. `answer` is the key of an earlier question, and what the client says to it.
    Client {
        context: &'a RequestContext<RoleServer>,
        answer: Option<(String, Value)>,
    },
    /// Over a protocol that cannot ask a person.
    Lines,
    Console,
}

/// Without a reply, the client would wait for ever.
const PANICKED: &str =
    "webhelm had an internal error, which its stderr names. The call may have acted: look at the page.";

/// A reply, or the question that stands in its place.
type Outcome = Result<Reply, InputRequiredResult>;

impl Service {
    /// Dropping the future cancels the call.
    pub async fn call(&self, tool_call: &ToolCall, caller: Caller<'_>, progress: &Progress) -> Outcome {
        let (started, mut stopping) = (Instant::now(), self.stopping.subscribe());
        let entry = self.console.begin(tool_call, matches!(caller, Caller::Console));
        let outcome = tokio::select! {
            biased;
            _ = stopping.wait_for(|stopping| *stopping) => Ok(Reply::failure("The server is stopping.")),
            outcome = AssertUnwindSafe(self.work(tool_call, caller, progress)).catch_unwind() => {
                outcome.unwrap_or(Ok(Reply::failure(PANICKED)))
            }
        };
        let outcome = outcome.map(|reply| self.offer.present(tool_call, reply));
        tracing::info!(tool = ?tool_call.tool, failed = outcome.as_ref().is_ok_and(|reply| reply.failed), took = ?started.elapsed());
        entry.end(outcome.as_ref().ok());
        outcome
    }

    /// For a caller that is never sent a question.
    pub async fn reply(&self, tool_call: &ToolCall, caller: Caller<'_>) -> Reply {
        self.call(tool_call, caller, &Progress::default())
            .await
            .unwrap_or_else(|_| Reply::failure("A person must approve that."))
    }

    /// Makes the call, and makes it again each time that a person approves what it stopped at.
    async fn work(&self, tool_call: &ToolCall, caller: Caller<'_>, progress: &Progress) -> Outcome {
        let (context, answer) =
            if let Caller::Client { context, answer } = caller { (Some(context), answer) } else { (None, None) };
        let mut standing = Standing::default();
        // An answer with a key that we do not know counts for nothing, and the question is put anew.
        if let Some((question, agreed, earlier)) =
            answer.and_then(|(key, answers)| self.questions.answer(&key, tool_call, &answers))
        {
            standing = earlier;
            if let Some(refusal) = self.record(tool_call, question, Some(agreed), &mut standing) {
                return Ok(refusal);
            }
        }
        loop {
            let (reply, question) = self.attempt(tool_call, &standing.approved, context, progress).await;
            let mut reply = reply.after(std::mem::take(&mut standing.notices));
            let Some(question) = question.filter(|_| standing.approved.len() < MOST_QUESTIONS) else {
                return Ok(reply);
            };
            standing.notices = reply.notices.clone();
            progress.follow(Call::new(None, Duration::ZERO)).waiting_for("a person's approval".to_owned());
            // A person who has the console open is asked there. If they close it, the client asks.
            let at_console = self.console.ask(self.offer.caller(tool_call).session, &question);
            let agreed = match (
                tokio::time::timeout(approval::PATIENCE, at_console).await,
                context.and_then(approval::way).zip(context),
            ) {
                (Err(_), _) => None,
                (Ok(Some(agreed)), _) => Some(agreed),
                (Ok(None), Some((Way::Result, _))) => {
                    return Err(self.questions.ask(tool_call.clone(), question, standing));
                }
                (Ok(None), Some((Way::Request, context))) => approval::request(&question, &context.peer).await,
                (Ok(None), None) => {
                    reply.text += "\nThis client cannot ask one, as it has no elicitation. Ask the user to open webhelm console, or to do \
                                   it in the browser.";
                    return Ok(reply);
                }
            };
            if let Some(refusal) = self.record(tool_call, question, agreed, &mut standing) {
                return Ok(refusal);
            }
        }
    }

    /// Makes the call once. A handover is also put before the person in the client, where that can be withdrawn again.
    async fn attempt(
        &self,
        tool_call: &ToolCall,
        approved: &[String],
        context: Option<&RequestContext<RoleServer>>,
        progress: &Progress,
    ) -> (Reply, Option<String>) {
        let client = context.filter(|context| {
            tool_call.tool == "browser_handover" && matches!(approval::way(context), Some(Way::Request))
        });
        let ask = async {
            let (peer, session) = (&client?.peer, self.offer.caller(tool_call).session);
            let handover =
                self.offer.sessions.handovers.subscribe().wait_for(|all| all.contains_key(&session)).await.ok()?
                    [&session]
                    .clone();
            let place = if handover.seat.has_window() {
                "Work in the browser's window"
            } else {
                "Run `webhelm console`, and open its link"
            };
            let question = format!(
                "The agent asks you to take over its page: {}. {place}. It sees nothing until you are done.",
                text::quote(handover.reason.as_ref()?)
            );
            let done = approval::request_hand_back(&question, peer).await?;
            handover.end(if done { Ending::HandedBack } else { Ending::Declined });
            Some(())
        };
        tokio::select! {
            biased;
            outcome = self.offer.attempt(tool_call, approved, client.is_some() || self.console.is_watched(), progress) => outcome,
            never = ask.then(|_| std::future::pending()) => never,
        }
    }

    /// Notes the person's answer. Unless they agreed, the call ends with this reply.
    fn record(
        &self,
        tool_call: &ToolCall,
        question: String,
        agreed: Option<bool>,
        standing: &mut Standing,
    ) -> Option<Reply> {
        let (event, outcome) = match agreed {
            Some(true) => ("approved", None),
            Some(false) => {
                ("declined", Some("the user did not approve it. Do not try it again, or another way, unless they ask"))
            }
            None => ("unanswered", Some("no person answered the request for approval")),
        };
        let _ =
            self.offer.sessions.policy().audit(event, &self.offer.caller(tool_call), json!({ "question": question }));
        let refusal = outcome.map(|why| format!("That was not done: {why}. They were asked: {question}"));
        standing.approved.push(question);
        refusal.map(|refusal| Reply::failure(refusal).after(std::mem::take(&mut standing.notices)))
    }
}
