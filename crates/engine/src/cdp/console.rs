//! Turns console calls, uncaught exceptions and the browser's own complaints into lines of text.

use futures::future::join_all;
use serde_json::{Value, json};

use super::targets::Targets;
use crate::{TabId, console, monitor::ConsoleLine, wire::text};

const AT: &str = "\n    at ";

impl Targets {
    pub(super) fn log(&self, tab: TabId, session: &str, method: &str, params: &Value) {
        let Some(line) = line(method, params) else { return };
        let Some(number) = self.monitor.update_tab(&tab, |tab| tab.console.push(line)) else { return };
        let Some(arguments) = params["args"].as_array().filter(|all| all.iter().any(is_abridged)) else { return };
        let ask = |object: &Value| {
            let call = json!({
                "objectId": object["objectId"], "functionDeclaration": include_str!("../../js/logged.js"),
                "returnByValue": true, "silent": true,
            });
            let reply = is_abridged(object)
                .then(|| self.connection.send(Some(&session.into()), "Runtime.callFunctionOn", call));
            let object = object.clone();
            async move {
                let Some(reply) = reply else { return show(&object) };
                show_with(&object, &reply.await.unwrap_or_default()["result"]["value"])
            }
        };
        let (shown, monitor) = (join_all(arguments.iter().map(ask)), self.monitor.clone());
        self.runtime.spawn(async move {
            let whole = console::fit(&console::format(shown.await.into_iter()));
            monitor.update_tab(&tab, |tab| tab.console.get_mut(number).map(|line| line.text = whole));
        });
    }
}

fn line(method: &str, params: &Value) -> Option<ConsoleLine> {
    let (level, message, place, details) = match method {
        "Runtime.consoleAPICalled" => (
            text(&params["type"]),
            console::format(params["args"].as_array()?.iter().map(show)),
            &params["stackTrace"]["callFrames"][0],
            params,
        ),
        "Runtime.exceptionThrown" => {
            let details = &params["exceptionDetails"];
            ("exception", exception(details), details, details)
        }
        "Log.entryAdded" if params["entry"]["level"] != "verbose" => {
            let entry = &params["entry"];
            (text(&entry["level"]), text(&entry["text"]).to_owned(), entry, entry)
        }
        _ => return None,
    };
    let line = console::line(level, &message, place);
    // An error knows where it was made, even if it has come by way of a promise.
    Some(match text(&details["exception"]["description"]).split_once(AT) {
        Some((_, frames)) => line.with_stack(frames.split(AT).map(str::to_owned)),
        None => line.with_stack(console::frames(&details["stackTrace"]["callFrames"])),
    })
}

/// An exception's message, without its stack.
pub(super) fn exception(details: &Value) -> String {
    let whole = details.get("exception").map_or_else(|| text(&details["text"]).to_owned(), show);
    whole.split(AT).next().unwrap_or_default().to_owned()
}

fn previewed(object: &Value) -> Option<&Vec<Value>> {
    let is_plain = object["subtype"].is_null() || object["subtype"] == "array";
    object["preview"]["properties"].as_array().filter(|_| is_plain)
}

/// A preview has five fields, and only the names of those that are objects.
fn is_abridged(object: &Value) -> bool {
    let is_nested = |property: &Value| property["type"] == "object" && property["subtype"] != "null";
    matches!(text(&object["subtype"]), "map" | "set" | "proxy")
        || previewed(object).is_some_and(|all| object["preview"]["overflow"] == true || all.iter().any(is_nested))
}

fn show(object: &Value) -> String {
    show_with(object, &Value::Null)
}

/// `later` is what `logged.js` has given. A plain value in the preview counts before that, as it is from the very moment.
fn show_with(object: &Value, later: &Value) -> String {
    let Some(properties) = previewed(object) else {
        return match (later["whole"].as_str(), object.get("value"), object["description"].as_str()) {
            (Some(whole), ..) => whole.to_owned(),
            (_, Some(Value::String(string)), _) => string.clone(),
            (.., Some(description)) => description.to_owned(),
            (_, Some(value), None) => value.to_string(),
            (_, None, None) => text(&object["type"]).to_owned(),
        };
    };
    let (fields, overflows) = (later["fields"].as_object(), object["preview"]["overflow"] == true);
    let then = properties.iter().map(|property| {
        let (name, nested) = (text(&property["name"]), property["type"] == "object" && property["subtype"] != "null");
        (name, later["fields"][name].as_str().filter(|_| nested).unwrap_or(text(&property["value"])))
    });
    let rest = fields.into_iter().flatten().map(|(name, value)| (name.as_str(), text(value)));
    let rest = rest.filter(|(name, _)| overflows && properties.iter().all(|property| property["name"] != *name));
    let more = (overflows && later["more"] != false).then(|| "…".to_owned());
    let array = object["subtype"] == "array";
    let item = |(name, value): (_, &str)| if array { value.to_owned() } else { format!("{name}: {value}") };
    let items = then.chain(rest).map(item).chain(more).collect::<Vec<_>>().join(", ");
    if array { format!("[{items}]") } else { format!("{{{items}}}") }
}
