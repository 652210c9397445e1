//! Firefox RDP MCP's tools. The structured part of a reply is the tool's own fields, which become its JSON.

mod catalog;
mod wording;

use serde_json::{Map, Value, json};
use webhelm_page::{
    Call, CallOptions, Operation, Reply, Target,
    operation::{Click, Evaluate, Field, Fill, Items, Navigate, Press, Read, TabAction, Tabs, Type, Upload, Wait},
};

pub use self::catalog::{INSTRUCTIONS, TOOLS};
use super::{
    Context, Outcome,
    given::Given,
    json::{list, said, within},
};
use crate::tools;

const OPTIONS: CallOptions = CallOptions {
    first_match: true,
    calls_functions: false,
    report_chars: Some(8000),
    data_chars: Some(usize::MAX),
    wording: &wording::WORDING,
    ..CallOptions::USUAL
};

pub(super) async fn call(name: &str, mut arguments: Map<String, Value>, context: Context<'_>) -> Outcome {
    let tool = tools::find(TOOLS, name)?;
    tools::rename(tool, catalog::ALIASES, &mut arguments);
    let given: &Given = &Given::new(tool, arguments, context)?;
    match name {
        "status" | "list_tabs" => status(given, name == "status").await,
        "snapshot" => snapshot(given).await,
        "run_javascript" => run_javascript(given).await,
        "press_key" => {
            let press = Press {
                count: None,
                key: given.word("key").unwrap_or_default(),
                target: target(given)?,
                frame: None,
                expect: Default::default(),
            };
            let (operation, notices) = context.key_or_answer(press, given.word("value")).await;
            Ok(run(given, operation).await?.after(notices))
        }
        _ => {
            let reply = run(given, operation(name, given)?).await?;
            // A dialog ends a wait without a verdict.
            Ok(Reply { failed: reply.failed || (name == "wait_for" && reply.facts["met"] != true), ..reply })
        }
    }
}

fn target(given: &Given) -> Result<Option<Target>, String> {
    given.word("ref").or(given.word("selector")).map(|written| written.parse()).transpose()
}

fn operation(name: &str, given: &Given) -> Result<Operation, String> {
    let (target, frame, expect) = (target(given)?, None, Default::default());
    let needed = || target.clone().ok_or("Name the element, by ref or selector.");
    Ok(match name {
        "select_tab" => Operation::Tabs(Tabs { action: TabAction::Select, tab: given.word("tab_id"), url: None }),
        "click" => Operation::Click(Click { target: Some(needed()?), ..Click::default() }),
        "fill" => {
            let field = Field { target: needed()?, value: given.word("value").unwrap_or_default(), option: None };
            Operation::Fill(Fill { fields: vec![field], submit: false, submit_with: None, frame, expect })
        }
        "type" => Operation::Type(Type { text: given.word("text").unwrap_or_default(), target, frame, expect }),
        "navigate" => Operation::Navigate(Navigate { url: given.word("url"), history: given.history(), expect }),
        "upload_files" => Operation::Upload(Upload {
            paths: given.words("paths").into_iter().map(Into::into).collect(),
            target,
            frame,
            expect,
        }),
        _ => Operation::Wait(Wait {
            text: given.word("text"),
            url: given.word("url"),
            gone: given.flag("gone", false),
            target,
            ..Wait::default()
        }),
    })
}

async fn run(given: &Given<'_>, operation: Operation) -> Outcome {
    let asked = Some(given.time("timeout_ms", 0)?).filter(|asked| !asked.is_zero());
    let call = Call::new(asked, given.context.settings.firefox_limits().request_timeout);
    Ok(given.context.run(&operation, call.with_options(OPTIONS)).await)
}

async fn status(given: &Given<'_>, whole: bool) -> Outcome {
    let reply = run(given, Operation::Status).await?;
    let tab = |window: &Value| json!({ "tab_id": window["window"], "title": window["title"], "url": window["url"], "selected": window["current"] });
    let tabs: Vec<_> = list(&reply.facts["windows"]).iter().map(tab).collect();
    let fields = match (whole, reply.failed) {
        (_, true) => return Ok(Reply { structured: Some(json!({ "connected": false })), ..reply }),
        (false, _) => json!({ "tabs": tabs }),
        (true, _) => json!({
            "connected": true, "browser": reply.facts["product"], "trusted_input": reply.facts["trusted_input"],
            "selected_tab": tabs.iter().find(|tab| tab["selected"] == true), "tab_count": tabs.len(),
            "limits": given.context.settings.firefox_limits().to_json(),
        }),
    };
    Ok(said("", fields, false, reply.notices))
}

/// The agent can lower the limits, but not raise them.
async fn snapshot(given: &Given<'_>) -> Outcome {
    let limits = given.context.settings.firefox_limits();
    let [most, chars] = [("max_elements", limits.elements), ("max_text_chars", limits.text_chars)]
        .map(|(name, limit)| given.limit(name, limit).min(limit));
    let (offset, text_offset) = (given.count("offset", 0), given.count("text_offset", 0));
    let items =
        run(given, Operation::Items(Items { target: target(given)?, filter: None, controls: true, offset, most }))
            .await?;
    if items.failed {
        return Ok(items);
    }
    let read = run(given, Operation::Read(Read { target: target(given)?, ..Read::default() })).await?;
    if read.failed {
        return Ok(read.after(items.notices));
    }
    let (facts, whole) = (&items.facts, read.data.unwrap_or_default());
    let total = facts["total"].as_u64().unwrap_or_default() as usize;
    let (next, next_text) = (
        Some(offset + most).filter(|next| *next < total),
        Some(text_offset + chars).filter(|next| *next < whole.chars().count()),
    );
    let fields = json!({
        "url": facts["url"], "title": facts["title"], "text": whole.chars().skip(text_offset).take(chars).collect::<String>(),
        "elements": facts["items"], "total_elements": total, "next_offset": next, "next_text_offset": next_text,
        "truncated": next.is_some() || next_text.is_some() || facts["whole"] == false,
    });
    Ok(said("", fields, false, read.notices).after(items.notices))
}

async fn run_javascript(given: &Given<'_>) -> Outcome {
    let script = given.word("script").unwrap_or_default();
    let mut reply =
        run(given, Operation::Evaluate(Evaluate { script, target: None, frame: None, save_as: None })).await?;
    // A script that meets a dialog, or leaves its page, has no result, and the message says why.
    if let Some(mut all) = reply.structured.take() {
        let result = within(all["result"].take(), given.context.settings.firefox_limits().text_chars);
        reply.structured = Some(json!({ "result": result, "result_type": reply.facts["type"] }));
    }
    Ok(reply)
}
