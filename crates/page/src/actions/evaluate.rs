//! Runs the agent's own script in the page's world.

use std::sync::{Arc, LazyLock};

use regex_lite::Regex;
use serde_json::json;
use webhelm_engine::{Error as EngineError, FrameId, Script, World};

use crate::{
    Call, Error, Result,
    client::garbled,
    element::{Element, Frame},
    operation::Evaluate,
    parts::Parts,
    pipeline::{Action, Ending, Resolved},
    policy::{Destination, Permit},
    protocol::request,
    protocol::{Evaluated, Evaluation},
    safeguards::Act,
    scripts::{EVALUATE, HOOKS_NAME},
    settle::Watch,
    text,
};

/// How a function starts, after any comments.
#[expect(clippy::unwrap_used, reason = "the pattern is a constant")]
static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)^(\s|\(|//[^\n]*\n|/\*.*?\*/)*(async\b|function\b|[\w$]+\s*=>|\(.*?\)\s*=>)").unwrap()
});

impl Action for Evaluate {
    type Plan = (Arc<Frame>, Option<Element>, Option<Destination>);
    type Permit = Permit<FrameId>;

    async fn resolve(&self, parts: &Parts, call: &Call) -> Result<Resolved<Self::Plan>> {
        let destination = parts.policy.authorize_save(self.save_as.as_deref())?;
        let (frame, element) = parts.resolver.resolve_scope(self.target.as_ref(), self.frame.as_deref(), call).await?;
        Ok(Resolved::in_frame(&frame.clone(), (frame, element, destination)))
    }

    async fn authorize(&self, (frame, ..): &Self::Plan, parts: &Parts, call: &Call) -> Result<Self::Permit> {
        parts.safeguards.authorize(frame, Act::Script, call).await
    }

    async fn act(
        &self,
        plan: Self::Plan,
        permit: Self::Permit,
        _: &mut Watch,
        parts: &Parts,
        call: &Call,
    ) -> Result<Ending> {
        let (_, element, destination) = plan;
        if let Some(element) = &element {
            parts.client.ask_about(element, request::Lend {}).await?;
        }
        call.waiting_for("the script to end".to_owned());
        let outcome = match call.deliver(run_script(parts, permit.get(), &self.script, element.is_some(), call)).await {
            Err(error) if error.is_reaction() => {
                call.say(if error.is_dialog() {
                    "The script has no result yet: it waits for a dialog."
                } else {
                    "The script has no result: its page went away."
                });
                return Ok(Ending::default());
            }
            outcome => outcome?,
        };
        call.waiting_for(None);
        if let Some(thrown) = outcome.thrown {
            return Err(Error::ScriptThrew(text::quote(&text::cut(&thrown, 1000))));
        }
        parts.tabs.sync(false, call).await?;
        parts.events.tell(call);
        give(parts, outcome, destination, call).map(|()| Ending { gave_data: true, ..Ending::default() })
    }
}

fn give(parts: &Parts, mut outcome: Evaluated, destination: Option<Destination>, call: &Call) -> Result<()> {
    parts.passwords.scrub_value(&mut outcome.value);
    call.record(json!({ "type": outcome.r#type }));
    let json = if outcome.r#type != "undefined" { outcome.value.to_string() } else { "undefined".to_owned() };
    if let Some(destination) = destination {
        let content = outcome.value.as_str().unwrap_or(&json);
        let path = destination.write(content.as_bytes())?;
        call.say(format!("Saved {} to {path}", text::counted(content.chars().count(), "character")));
        call.structure(json!({ "path": path }));
        return Ok(());
    }
    let shown = text::fitting(&json, call.data_room());
    if shown.len() < json.len() {
        let more = text::counted(json[shown.len()..].chars().count(), "character");
        call.say(format!("… {more} more. Return less, or use save_as."));
        call.structure(json!({ "result_start": shown, "truncated": true }));
    } else {
        call.structure(json!({ "result": outcome.value }));
    }
    call.outcome().data = Some(shown.to_owned());
    Ok(())
}

/// Tries the script as an expression, then as a body. The runner catches all that a script throws, so an error
/// from the engine means that it did not compile, and nothing runs twice.
async fn run_script(
    parts: &Parts,
    frame: &FrameId,
    script: &str,
    with_element: bool,
    call: &Call,
) -> Result<Evaluated> {
    let literal = call.options.calls_functions && LITERAL.is_match(script);
    let mut request = Evaluation { hooks: with_element.then_some(HOOKS_NAME), literal, bodies: Vec::new() };
    let kind = if script.contains("await") { "async function" } else { "function" };
    let expression = format!("return (\n{}\n);", script.trim().trim_end_matches(';'));
    if parts.client.quirks().loud_syntax_errors {
        request.bodies = vec![expression, script.to_owned()];
        let argument = json!(request);
        let function = format!("function () {{ return {EVALUATE}(arguments[0]); }}");
        let answer = parts.engine.call(frame, Script { world: World::Page, function: &function, argument: &argument });
        let outcome: Evaluated = serde_json::from_str(&answer.await?.unwrap_or_default()).map_err(garbled)?;
        return match &outcome.complaint {
            Some(complaint) => Err(Error::ScriptSyntax(text::excerpt(complaint) + ", in IE's old JavaScript")),
            None => Ok(outcome),
        };
    }
    let mut complaint = String::new();
    for body in [&*expression, script] {
        let function = format!("function () {{ return {EVALUATE}(arguments[0], {kind} (element) {{\n{body}\n}}); }}");
        match parts
            .engine
            .call(frame, Script { world: World::Page, function: &function, argument: &json!(request) })
            .await
        {
            Err(EngineError::Script(message)) => (complaint, request.literal) = (message, false),
            answer => return serde_json::from_str(&answer?.unwrap_or_default()).map_err(garbled),
        }
    }
    Err(Error::ScriptSyntax(text::excerpt(&complaint)))
}
