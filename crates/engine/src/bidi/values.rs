//! BiDi's spelling of JavaScript values, both ways.

use serde_json::{Value, json};

use crate::wire::text;

/// JSON as an argument.
pub(super) fn local(value: &Value) -> Value {
    match value {
        Value::Null => json!({ "type": "null" }),
        Value::Bool(_) => json!({ "type": "boolean", "value": value }),
        Value::Number(_) => json!({ "type": "number", "value": value }),
        Value::String(_) => json!({ "type": "string", "value": value }),
        Value::Array(items) => json!({ "type": "array", "value": items.iter().map(local).collect::<Value>() }),
        Value::Object(fields) => {
            json!({ "type": "object", "value": fields.iter().map(|(name, field)| json!([name, local(field)])).collect::<Value>() })
        }
    }
}

/// A value that the page logged.
pub(super) fn show(remote: &Value) -> String {
    let list = |each: fn(&Value) -> String| {
        remote["value"].as_array().into_iter().flatten().map(each).collect::<Vec<_>>().join(", ")
    };
    match (text(&remote["type"]), &remote["value"]) {
        (_, Value::String(string)) => string.clone(),
        (_, value @ (Value::Number(_) | Value::Bool(_))) => value.to_string(),
        ("array" | "set", Value::Array(_)) => format!("[{}]", list(show)),
        ("object" | "map", Value::Array(_)) => {
            format!("{{{}}}", list(|field| format!("{}: {}", text(&field[0]), show(&field[1]))))
        }
        (kind, _) => kind.to_owned(),
    }
}
