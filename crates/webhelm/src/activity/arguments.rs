//! A call's arguments as the console shows them. Typed text is masked until its field is known to be an ordinary one.

use serde_json::{Map, Value};
use webhelm_page::{Policy, policy::MASK};

use crate::{
    tools::{Effect, Tool},
    toolsets::{Offer, ToolCall},
};

/// The arguments that carry what is typed. `fields` and `steps` do when they come as one string of JSON.
const TYPED: [&str; 6] = ["text", "value", "key", "expect_value", "fields", "steps"];

pub(super) fn shown(tool_call: &ToolCall, offer: &Offer) -> String {
    let tool = offer.all_tools().find(|tool| tool.name == tool_call.tool);
    let takes = |tool: &Tool, name: &str| tool.parameters.iter().chain(tool.shared).any(|known| known.name == name);
    let is_typed = |name: &str| match name {
        _ if tool.is_some_and(|tool| tool.effect != Effect::Changes) => false,
        // Beside `by`, it is the locator.
        "value" => !tool.is_some_and(|tool| takes(tool, "by")),
        "do" => false,
        // An argument that no tool has may be a password under a name that the agent guessed.
        _ => TYPED.contains(&name) || !offer.all_tools().any(|tool| takes(tool, name)),
    };
    let mut arguments = tool_call.arguments.clone();
    mask_fields(&mut arguments, &is_typed, offer.sessions.policy());
    Value::from(arguments).to_string()
}

fn mask_fields(fields: &mut Map<String, Value>, is_typed: &dyn Fn(&str) -> bool, policy: &Policy) {
    for (name, value) in fields {
        let is_key_name = name == "key"
            && value
                .as_str()
                .is_some_and(|key| key.parse::<webhelm_engine::Chord>().is_ok() && key.chars().count() > 1);
        mask(value, is_typed(name) && !is_key_name && !name.starts_with("expected_"), is_typed, policy);
    }
}

fn mask(value: &mut Value, typed: bool, is_typed: &dyn Fn(&str) -> bool, policy: &Policy) {
    let text = match value {
        Value::Object(fields) => return mask_fields(fields, is_typed, policy),
        Value::Array(items) => return items.iter_mut().for_each(|item| mask(item, typed, is_typed, policy)),
        Value::String(text) => text.clone(),
        Value::Number(number) if typed => number.to_string(),
        _ => return,
    };
    let names_secret = policy.secrets().is_stand_in(&text);
    *value = match typed && !text.is_empty() && !names_secret && !policy.is_ordinary_entry(&text) {
        true => MASK.into(),
        false => policy.mask_credentials(&text).into(),
    };
}
