//! Keeps a local page in WebKit from loading files that the agent may not see. Files never reach our proxy.

use std::{fs, io, path::Path};

use serde_json::{Value, json};
use url::Url;

use crate::FileScope;

/// Documents are left out: the engine judges those, and tells the agent.
const LOADED_BY_A_PAGE: [&str; 7] = ["image", "style-sheet", "script", "font", "media", "raw", "svg-document"];

/// Writes the rules into `folder`, and returns the capabilities that give them to the browser.
pub(super) fn write(scope: &FileScope, folder: &Path) -> io::Result<Value> {
    let rule = |pattern: String, action: &str| {
        let trigger =
            json!({ "url-filter": pattern, "url-filter-is-case-sensitive": true, "resource-type": LOADED_BY_A_PAGE });
        json!({ "trigger": trigger, "action": { "type": action } })
    };
    // A dot or a slash may be percent-encoded.
    let hidden_below = |start: &str| {
        ["\\.", "%2[eEfF]", ".*/\\.", ".*/%2[eE]", ".*%2[fF]"].map(|rest| rule(format!("{start}{rest}"), "block"))
    };
    let mut rules = if scope.confined { vec![rule("^file:".into(), "block")] } else { hidden_below("^file:").into() };
    for url in scope.folders.iter().filter_map(|folder| Url::from_directory_path(folder).ok()) {
        let escaped = |mark: char| if "\\.+*?()|[]{}^$".contains(mark) { format!("\\{mark}") } else { mark.into() };
        let start = format!("^{}", url.as_str().chars().map(escaped).collect::<String>());
        rules.push(rule(start.clone(), "ignore-previous-rules"));
        rules.extend(hidden_below(&start));
    }
    let file = folder.join("content-filter.json");
    fs::write(&file, Value::from(rules).to_string())?;
    Ok(json!({ "webkitgtk:browserOptions": { "args": [format!("--content-filter={}", file.display())] } }))
}
