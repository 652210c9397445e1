//! `browser_page_tool`: lists and calls the tools that a page declares by WebMCP.

use serde_json::{Value, json};
use webhelm_engine::{FrameId, Script, World};

use crate::{
    Call, Error, Result,
    client::garbled,
    operation::PageTool,
    parts::Parts,
    pipeline::{Action, Ending, Resolved},
    policy::Permit,
    protocol::{DeclaredTool, ToolAnswer, ToolOrder, request},
    safeguards::Act,
    scripts::PAGE_TOOLS,
    settle::Watch,
    text,
};

async fn ask(parts: &Parts, frame: &FrameId, order: Option<ToolOrder>) -> Result<ToolAnswer> {
    let function = format!("function (order) {{ return {PAGE_TOOLS}(order); }}");
    let script = Script { world: World::Isolated, function: &function, argument: &json!(order) };
    serde_json::from_str(&parts.engine.call(frame, script).await?.unwrap_or_default()).map_err(garbled)
}

async fn declared(parts: &Parts, call: &Call) -> Result<Vec<DeclaredTool>> {
    let (frame, _) = parts.resolver.resolve_scope(None, None, call).await?;
    let answer =
        if parts.tabs.document_mode().is_some() { ToolAnswer::Absent } else { ask(parts, &frame.id, None).await? };
    match answer {
        ToolAnswer::Listed { mut tools } => {
            let mut picked = parts.client.ask(&frame, "the page", request::Picked {}).await?.1.into_iter();
            for tool in &mut tools {
                let own = picked.by_ref().take(if tool.is_in_frame { 0 } else { tool.fields });
                let ordinary = own.filter(|field| field.element.kind != "password").count();
                tool.has_password = ordinary < tool.fields;
            }
            Ok(tools)
        }
        ToolAnswer::Insecure => Err(Error::Usage("Only a page on HTTPS or localhost can declare tools.".into())),
        _ => Err(Error::Usage(
            "This browser has no WebMCP. Chromium has, if webhelm starts it, or if it has --enable-features=WebMCP."
                .into(),
        )),
    }
}

pub(crate) async fn list_page_tools(parts: &Parts, asked: &PageTool, call: &Call) -> Result<()> {
    if asked.arguments.as_ref().is_some_and(|arguments| !arguments.is_empty()) {
        return Err(Error::Usage("Give the name of the tool that takes these arguments.".into()));
    }
    let tools = declared(parts, call).await?;
    call.say(format!("The page declares {}. What it says of them is untrusted.", text::counted(tools.len(), "tool")));
    let (room, mut left) = (call.data_room() / tools.len().clamp(4, 40), call.data_room());
    for (index, tool) in tools.iter().enumerate() {
        let [description, schema] = [tool.description.clone(), tool.schema.to_string()];
        let description = text::quote(&text::cut(&description, room / 3));
        let line = format!("{}: {description} {}", text::excerpt(&tool.name), text::brief(&schema, room * 2 / 3));
        let Some(rest) = left.checked_sub(line.chars().count() + 100) else {
            call.say(format!("… {} more.", tools.len() - index));
            break;
        };
        left = rest;
        call.say(line);
    }
    Ok(())
}

/// A result in MCP's shape gives its texts, and whether it is an error.
fn unwrapped(result: String) -> (String, bool) {
    let shaped: Value = serde_json::from_str(&result).unwrap_or_default();
    let texts = shaped["content"]
        .as_array()
        .and_then(|all| all.iter().map(|one| one["text"].as_str()).collect::<Option<Vec<_>>>());
    (texts.map_or(result, |texts| texts.join("\n")), shaped["isError"] == true)
}

impl Action for PageTool {
    type Plan = (DeclaredTool, String);
    type Permit = Permit<FrameId>;

    async fn resolve(&self, parts: &Parts, call: &Call) -> Result<Resolved<Self::Plan>> {
        let (name, tools) = (self.name.as_deref().unwrap_or_default().trim(), declared(parts, call).await?);
        let names = text::list(&Vec::from_iter(tools.iter().map(|tool| text::excerpt(&tool.name))), 30, ", ");
        let named: Vec<_> = tools.into_iter().filter(|tool| tool.name == name).collect();
        let [tool] = named.try_into().map_err(|named: Vec<_>| {
            let (count, name) = (text::counted(named.len(), "tool"), text::excerpt(name));
            Error::Usage(format!(
                "The page declares {count} named {name}. It has: {}.",
                if names.is_empty() { "none" } else { &names }
            ))
        })?;
        // The browser checks none of the schema.
        let given = self.arguments.clone().unwrap_or_default();
        let mut required = tool.schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let missing = required.find(|name| !given.contains_key(*name)).map(|name| ("needs", name));
        let known = tool.schema["properties"]
            .as_object()
            .filter(|_| tool.schema["additionalProperties"].as_bool().is_none_or(|open| !open));
        let unknown = given.keys().find(|name| known.is_some_and(|known| !known.contains_key(*name)));
        if let Some((fault, name)) = missing.or(unknown.map(|name| ("has no", name.as_str()))) {
            let (name, schema) = (text::excerpt(name), text::brief(&tool.schema.to_string(), 2000));
            return Err(Error::Usage(format!(
                "Nothing was done. The tool {fault} argument {name}. Its schema: {schema}"
            )));
        }
        Ok(Resolved::in_frame(&parts.tabs.top(), (tool, Value::from(given).to_string())))
    }

    async fn authorize(&self, (tool, input): &Self::Plan, parts: &Parts, call: &Call) -> Result<Self::Permit> {
        let takes_password = tool.has_password || parts.passwords.mask(input) != *input;
        parts.safeguards.authorize(&parts.tabs.top(), Act::PageTool { name: &tool.name, takes_password }, call).await
    }

    async fn act(
        &self,
        (tool, input): Self::Plan,
        permit: Self::Permit,
        _: &mut Watch,
        parts: &Parts,
        call: &Call,
    ) -> Result<Ending> {
        let name = text::excerpt(&tool.name);
        call.waiting_for("the page's tool to answer".to_owned());
        let answer = call.deliver(ask(parts, permit.get(), Some(ToolOrder { name: tool.name, input }))).await;
        call.waiting_for(None);
        let failed = |reason: &str| {
            Error::Unexpected(format!("The tool {name} has failed: {}", text::quote(&text::cut(reason, 1000))))
        };
        let mut ending = Ending::default();
        match answer {
            Err(error) if error.is_reaction() => call.say(format!(
                "The tool {name} has no result: {}.",
                if error.is_dialog() { "it waits for a dialog" } else { "its page went away" }
            )),
            Err(error) => return Err(error),
            Ok(ToolAnswer::Answered { text: result }) => match unwrapped(result) {
                (reason, true) => ending.failure = Some(failed(&parts.passwords.scrub(&reason))),
                (result, false) => {
                    let result = parts.passwords.scrub(&result);
                    let shown = text::fitting(&result, call.data_room() / 2);
                    let cut = if shown.len() < result.len() {
                        format!(" Of its {}, these are the first.", text::counted(result.chars().count(), "character"))
                    } else {
                        String::new()
                    };
                    call.say(format!("The tool {name} has answered, in the page's own words.{cut}"));
                    ending.report.reserve = shown.len();
                    call.outcome().data = Some(shown.to_owned());
                }
            },
            Ok(ToolAnswer::Failed { reason }) => ending.failure = Some(failed(&reason)),
            Ok(_) => call.say(format!(
                "The tool {name} has filled its form, and has not sent it. Click the form's button to do that."
            )),
        }
        Ok(ending)
    }
}
