//! Turns console calls, uncaught exceptions and the browser's own complaints into lines of text.

use serde_json::Value;

use crate::{console, monitor::ConsoleLine, wire::text};

pub(super) fn line(method: &str, params: &Value) -> Option<ConsoleLine> {
    let (level, message, place) = match method {
        "Runtime.consoleAPICalled" => (
            text(&params["type"]),
            console::format(params["args"].as_array()?.iter().map(show)),
            &params["stackTrace"]["callFrames"][0],
        ),
        "Runtime.exceptionThrown" => ("exception", exception(&params["exceptionDetails"]), &params["exceptionDetails"]),
        "Log.entryAdded" if params["entry"]["level"] != "verbose" => {
            (text(&params["entry"]["level"]), text(&params["entry"]["text"]).to_owned(), &params["entry"])
        }
        _ => return None,
    };
    Some(console::line(level, &message, place))
}

/// An exception's message, without its stack.
pub(super) fn exception(details: &Value) -> String {
    let whole = details.get("exception").map_or_else(|| text(&details["text"]).to_owned(), show);
    whole.split("\n    at ").next().unwrap_or_default().to_owned()
}

fn show(object: &Value) -> String {
    let array = object["subtype"] == "array";
    if let Some(properties) = object["preview"]["properties"].as_array()
        && (array || object["subtype"].is_null())
    {
        let item = |property: &Value| match (array, text(&property["value"])) {
            (true, value) => value.to_owned(),
            (false, value) => format!("{}: {value}", text(&property["name"])),
        };
        let more = (object["preview"]["overflow"] == true).then(|| "…".to_owned());
        let items = properties.iter().map(item).chain(more).collect::<Vec<_>>().join(", ");
        return if array { format!("[{items}]") } else { format!("{{{items}}}") };
    }
    match (object.get("value"), object["description"].as_str()) {
        (Some(Value::String(string)), _) => string.clone(),
        (_, Some(description)) => description.to_owned(),
        (Some(value), None) => value.to_string(),
        (None, None) => text(&object["type"]).to_owned(),
    }
}
