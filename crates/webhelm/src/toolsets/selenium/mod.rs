//! selenium-mcp's commands, on any engine and with no driver.

mod catalog;
mod openings;
mod options;
mod wording;

use std::time::Duration;

use serde_json::{Map, Value};
use webhelm_engine::{Button, process::Brand};
use webhelm_page::{
    Call, CallOptions, Event, Operation, Reply, Target,
    operation::{Click, Drag, Hover, Navigate, Press, Read, Screenshot, Upload, Wait},
    text,
};

pub use self::{
    catalog::{INSTRUCTIONS, TOOLS},
    openings::{NAME, failure},
};
use self::{openings::opening, options::Options};
use super::{
    Context, Outcome,
    given::Given,
    json::{list, string},
    send_keys::send_keys,
};
use crate::{sessions::Sessions, tools};

pub const STATUS_URI: &str = "browser-status://current";

const OPTIONS: CallOptions = CallOptions { first_match: true, wording: &wording::WORDING, ..CallOptions::USUAL };
const NO_SESSION: &str = "No active browser session";

/// The manual does not say what follows the scheme, so anything may.
pub(super) fn status(uri: &str, sessions: &Sessions, session: &str) -> Option<String> {
    let id = sessions.label(session).filter(|_| sessions.is_open(session));
    let about = id.map_or(NO_SESSION.into(), |id| format!("Active browser session: {id}"));
    uri.starts_with("browser-status://").then_some(about)
}

pub(super) async fn call(name: &str, arguments: Map<String, Value>, context: Context<'_>) -> Outcome {
    let given: &Given = &Given::new(tools::find(TOOLS, name)?, arguments, context)?;
    if !matches!(name, "start_browser" | "close_session") && !context.is_open() {
        return Err(format!("{NO_SESSION}. Call start_browser first."));
    }
    let id_before = context.sessions.label(context.session());
    let reply = match name {
        "start_browser" => start(given).await,
        "close_session" => Ok(context.close(OPTIONS).await),
        "send_keys" => {
            let text = given.word("text").unwrap_or_default();
            send_keys(element(given)?, None, &text, |operation| run(given, operation)).await
        }
        "get_element_text" => read_text(given).await,
        "press_key" => {
            // Selenium's names have underscores, as in ARROW_DOWN.
            let key = given.word("key").unwrap_or_default();
            let key = if key.ends_with('_') { key } else { key.replace('_', "") };
            let (operation, notices) = context.key_or_answer(Press { key, ..Press::default() }, None).await;
            Ok(run(given, operation).await?.after(notices))
        }
        "find_element" => {
            let wait = Operation::Wait(Wait { target: Some(element(given)?), hidden_too: true, ..Wait::default() });
            let timeout = given.time("timeout", 10_000)?;
            let reply = context.run(&wait, Call::new(Some(timeout), timeout).with_options(OPTIONS)).await;
            Ok(Reply { failed: reply.facts["met"] != true, ..reply })
        }
        "take_screenshot" => {
            let save_as = given.word("outputPath").map(Into::into);
            let inline = save_as.is_none();
            let mut reply = run(given, Operation::Screenshot(Screenshot { save_as, ..Screenshot::default() })).await?;
            reply.pngs.retain(|_| inline);
            Ok(reply)
        }
        _ => run(given, action(name, given)?).await,
    }?;
    let id = context.sessions.label(context.session()).or(id_before).unwrap_or_default();
    let opening = opening(name, given, &id, &reply).filter(|_| !reply.failed);
    // Some clients would show the structured content in place of the text.
    Ok(opening.iter().fold(Reply { structured: None, ..reply }, |reply, opening| reply.opening_with(opening)))
}

fn target(given: &Given, by: &str, value: &str) -> Result<Target, String> {
    let (by, value) = (given.word(by).unwrap_or_default(), given.word(value).unwrap_or_default());
    match (&*by, value.parse()) {
        ("ref", Ok(target @ Target::Ref(_))) => Ok(target),
        ("ref", _) => Err(format!("{} is not a ref such as e4.", text::excerpt(&value))),
        _ => Target::by(&by, &value),
    }
}

fn element(given: &Given) -> Result<Target, String> {
    target(given, "by", "value")
}

fn action(name: &str, given: &Given) -> Result<Operation, String> {
    let (frame, expect) = (None, Default::default());
    Ok(match name {
        "navigate" => Operation::Navigate(Navigate { url: given.word("url"), ..Navigate::default() }),
        "hover" => Operation::Hover(Hover { target: element(given)?, frame, expect }),
        "drag_and_drop" => {
            let to = Some(target(given, "targetBy", "targetValue")?);
            Operation::Drag(Drag { target: element(given)?, to, dx: None, dy: None, frame, expect })
        }
        "upload_file" => {
            let paths = Vec::from_iter(given.word("filePath").map(Into::into));
            Operation::Upload(Upload { target: Some(element(given)?), paths, frame, expect })
        }
        _ => Operation::Click(Click {
            target: Some(element(given)?),
            button: if name == "right_click" { Button::Right } else { Button::Left },
            count: (name == "double_click").then_some(2),
            ..Click::default()
        }),
    })
}

async fn run(given: &Given<'_>, operation: Operation) -> Outcome {
    let patience = given.time("timeout", 10_000)?;
    let own = given.context.settings.page_timeout().filter(|_| matches!(operation, Operation::Navigate(_)));
    let call = Call::new(None, own.unwrap_or(operation.default_timeout() + patience));
    Ok(given
        .context
        .run(&operation, call.with_options(CallOptions { element_patience: Some(patience), ..OPTIONS }))
        .await)
}

async fn start(given: &Given<'_>) -> Outcome {
    let Context { sessions, .. } = given.context;
    let brand = given.word("browser").unwrap_or_default().parse::<Brand>()?;
    let written = given.arguments.get("options").unwrap_or(&Value::Null);
    let arguments = list(&written["arguments"]).iter().map(|argument| string(argument).to_owned()).collect();
    let options =
        Options::read(brand, written["headless"].as_bool(), arguments, sessions.policy().depends_on_browser_flags())?;
    let call = given.context.follow(Call::new(None, Duration::from_secs(30)).with_options(OPTIONS));
    let started = sessions.reopen(given.context.session(), brand, |launch| options.apply(launch), &call).await;
    let id = format!("{}_{}", given.word("browser").unwrap_or_default(), uuid::Uuid::new_v4().simple());
    sessions.set_label(given.context.session(), id);
    if started.is_ok()
        && written["headless"] == false
        && sessions.launch().headless
        && !sessions.launch().route.attaches()
    {
        call.event(Event::Remark("It shows no window: there is no display, or the server was told --headless.".into()));
    }
    Ok(call.finish(started.err().as_ref()))
}

/// The text has the first block to itself. Events, and how much was left out, come in another.
async fn read_text(given: &Given<'_>) -> Outcome {
    let mut reply = run(given, Operation::Read(Read { target: Some(element(given)?), ..Read::default() })).await?;
    if !reply.failed {
        let cut = reply.structured.as_ref().is_some_and(|read| !read["next_offset"].is_null());
        let more = cut.then(|| "… The text goes on. Read the elements inside it.".to_owned());
        reply.say_only(more);
        reply.data.get_or_insert_default();
    }
    Ok(reply)
}
