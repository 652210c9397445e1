//! Writes out the values that a page logs, from the previews that Firefox sends.

use serde_json::Value;

use crate::wire::text;

pub(super) fn show(grip: &Value) -> String {
    let preview = &grip["preview"];
    match grip {
        Value::String(string) => string.clone(),
        Value::Object(_) => {
            match (text(&grip["type"]), preview["items"].as_array(), preview["ownProperties"].as_object()) {
                ("longString", ..) => text(&grip["initial"]).to_owned(),
                ("object", ..) if preview["kind"] == "Error" => {
                    format!("{}: {}", show(&preview["name"]), show(&preview["message"]))
                }
                ("object", Some(items), _) => format!("[{}]", items.iter().map(show).collect::<Vec<_>>().join(", ")),
                ("object", _, Some(fields)) => {
                    let fields: Vec<_> =
                        fields.iter().map(|(name, field)| format!("{name}: {}", show(&field["value"]))).collect();
                    format!("{{{}}}", fields.join(", "))
                }
                ("object", ..) => text(&grip["class"]).to_owned(),
                (kind, ..) => kind.to_owned(),
            }
        }
        other => other.to_string(),
    }
}
