//! Runs the agent's own script in the page's world.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Deserialize;
use serde_json::{Value, json};
use webhelm_engine::{Error as EngineError, FrameId, Script, World};

use super::{data_room, fitting};
use crate::{
    Browser, Call, Error, Result, client::garbled, operation::Evaluate, protocol::request, safeguards::Act,
    scripts::HOOKS_NAME, text,
};

/// Evaluates to the runner. Its names stay in its own scope, so that they hide none of the page's from the script.
const RUNNER: &str = concat!(
    "(function () {\n",
    include_str!("../../js/util.js"),
    include_str!("../../js/evaluate.js"),
    "return evaluate;\n})()"
);

/// How a function starts, after any comments.
#[expect(clippy::unwrap_used, reason = "the pattern is a constant")]
static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)^(\s|\(|//[^\n]*\n|/\*.*?\*/)*(async\b|function\b|[\w$]+\s*=>|\(.*?\)\s*=>)").unwrap()
});

#[derive(Default, Deserialize)]
#[serde(default)]
struct Outcome {
    /// As `typeof` has it, or `null` or `array`.
    r#type: String,
    value: Value,
    thrown: Option<String>,
    /// Why it does not compile.
    complaint: Option<String>,
}

impl Browser {
    pub(crate) async fn evaluate(&mut self, evaluate: &Evaluate, call: &Call) -> Result<()> {
        let policy = self.policy.clone();
        let destination = policy.authorize_save(evaluate.save_as.as_deref())?;
        let (frame, element) = self.resolve_scope(evaluate.target.as_ref(), evaluate.frame.as_deref(), call).await?;
        self.authorize(&frame, Act::Script, call).await?;
        let watch = self.watch(&frame, call).await?;
        if let Some(element) = &element {
            self.page().ask_about(element, request::Lend {}).await?;
        }
        call.waiting_for("the script to end".to_owned());
        let mut outcome = match self.run_script(&frame.id, &evaluate.script, element.is_some(), call).await {
            Err(error) if error.is_reaction() => {
                call.say(if error.is_dialog() {
                    "The script has no result yet: it waits for a dialog."
                } else {
                    "The script has no result: its page went away."
                });
                return self.conclude(watch, Default::default(), &Default::default(), call).await;
            }
            outcome => outcome?,
        };
        call.waiting_for(None);
        if let Some(thrown) = outcome.thrown {
            return Err(Error::ScriptThrew(text::quote(&text::cut(&thrown, 1000))));
        }
        self.sync_tabs(false, call).await?;
        self.tell_events(call);

        self.passwords.scrub_value(&mut outcome.value);
        call.record(json!({ "type": outcome.r#type }));
        let json = if outcome.r#type != "undefined" { outcome.value.to_string() } else { "undefined".to_owned() };
        if let Some(destination) = destination {
            let content = outcome.value.as_str().unwrap_or(&json);
            let path = destination.write(content.as_bytes())?;
            call.say(format!("Saved {} to {path}", text::counted(content.chars().count(), "character")));
            call.structure(json!({ "path": path }));
            return Ok(());
        }
        let shown = fitting(&json, data_room(call));
        if shown.len() < json.len() {
            let more = text::counted(json[shown.len()..].chars().count(), "character");
            call.say(format!("… {more} more. Return less, or use save_as."));
            call.structure(json!({ "result_start": shown, "truncated": true }));
        } else {
            call.structure(json!({ "result": outcome.value }));
        }
        call.draft.lock().data = Some(shown.to_owned());
        Ok(())
    }

    /// Tries the script as an expression, then as a body. The runner catches all that a script throws, so an error
    /// from the engine means that it did not compile, and nothing runs twice.
    async fn run_script(&self, frame: &FrameId, script: &str, with_element: bool, call: &Call) -> Result<Outcome> {
        let literal = call.options.calls_functions && LITERAL.is_match(script);
        let mut argument = json!({ "hooks": with_element.then_some(HOOKS_NAME), "literal": literal });
        let kind = if script.contains("await") { "async function" } else { "function" };
        let expression = format!("return (\n{}\n);", script.trim().trim_end_matches(';'));
        if self.description().quirks.loud_syntax_errors {
            argument["bodies"] = json!([expression, script]);
            let function = format!("function () {{ return {RUNNER}(arguments[0]); }}");
            let answer =
                self.engine.call(frame, Script { world: World::Page, function: &function, argument: &argument });
            let outcome: Outcome = serde_json::from_str(&answer.await?.unwrap_or_default()).map_err(garbled)?;
            return match &outcome.complaint {
                Some(complaint) => Err(Error::ScriptSyntax(text::excerpt(complaint) + ", in IE's old JavaScript")),
                None => Ok(outcome),
            };
        }
        let mut complaint = String::new();
        for body in [&*expression, script] {
            let function = format!("function () {{ return {RUNNER}(arguments[0], {kind} (element) {{\n{body}\n}}); }}");
            match self.engine.call(frame, Script { world: World::Page, function: &function, argument: &argument }).await
            {
                Err(EngineError::Script(message)) => (complaint, argument["literal"]) = (message, false.into()),
                answer => return serde_json::from_str(&answer?.unwrap_or_default()).map_err(garbled),
            }
        }
        Err(Error::ScriptSyntax(text::excerpt(&complaint)))
    }
}
