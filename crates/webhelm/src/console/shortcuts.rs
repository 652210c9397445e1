//! What the console's quick buttons call in each toolset, and how each names an element by its ref.

use serde_json::{Value, json};

use crate::config::Toolset;

/// A button is a tool and its arguments. In `target`, null stands for the ref; `act` is the tool to offer for one.
pub fn of(toolset: Toolset) -> Value {
    match toolset {
        Toolset::Browser => json!({
            "start": ["browser_session", { "action": "open" }], "navigate": ["browser_navigate", {}],
            "screenshot": ["browser_screenshot", {}], "close": ["browser_session", { "action": "close" }],
            "target": { "target": null }, "act": "browser_click",
        }),
        Toolset::Ie => json!({
            "start": ["ie_open", {}], "navigate": ["ie_goto", {}], "screenshot": ["ie_screenshot", {}], "close": ["ie_close", {}],
            "target": { "by": "ref", "value": null }, "act": "ie_click",
        }),
        Toolset::Simscale => json!({
            "start": ["simscale_edge_start", {}], "navigate": ["simscale_navigate", {}],
            "screenshot": ["simscale_screenshot", {}], "close": ["simscale_edge_close", {}],
            "target": { "element_id": null }, "act": "simscale_click",
        }),
        Toolset::Selenium => json!({
            "start": ["start_browser", { "browser": "chrome" }], "navigate": ["navigate", {}],
            "screenshot": ["take_screenshot", {}], "close": ["close_session", {}],
            "target": { "by": "ref", "value": null }, "act": "click_element",
        }),
        Toolset::Firefox => {
            json!({ "start": ["status", {}], "navigate": ["navigate", {}], "target": { "ref": null }, "act": "click" })
        }
    }
}
