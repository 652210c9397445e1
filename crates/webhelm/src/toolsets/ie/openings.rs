//! The words with which ie-mcp's text replies begin. Its users' scripts go by them.

use webhelm_page::{Reply, text};

use super::Asked;

/// A JSON reply stays JSON, even if it failed.
pub fn failure(tool: &str, reply: &mut Reply) {
    if reply.data.is_none() {
        reply.text = format!("ERROR in {}: {}", text::inline(&text::cut(tool, 60)), reply.text);
    }
}

impl Asked<'_> {
    /// For an action that has succeeded.
    pub(super) fn opening(&self, tool: &str, reply: &Reply) -> String {
        let word = |name| text::cut(&self.word(name).unwrap_or_default(), 2000);
        let element = self.word("value").map(|_| format!("{}={}", word("by"), word("value")));
        let whole = |name| self.number(name).unwrap_or_default() as i64;
        match (tool, element, self.word("to")) {
            ("ie_click", Some(element), _) => {
                format!("{}-clicked {element}", self.word("action").as_deref().unwrap_or("click"))
            }
            ("ie_fill", Some(element), _) => format!("filled {element}"),
            ("ie_upload", Some(element), _) => format!("uploaded {} -> {element}", word("path")),
            ("ie_hover", Some(element), _) => format!("hovered {element}"),
            ("ie_select", ..) => {
                let given = self.option().map(|(value, by)| format!("{}={value}", format!("{by:?}").to_lowercase()));
                let label = reply.facts["option"].as_str().map_or_else(|| word("label"), text::inline);
                format!("selected {} -> {label}", given.unwrap_or_default())
            }
            ("ie_press_key", element, _) => {
                format!("pressed {} on {}", word("key"), element.as_deref().unwrap_or("active element"))
            }
            ("ie_scroll", Some(element), None) => format!("scrolled into view: {element}"),
            ("ie_scroll", Some(_), Some(edge)) => format!("scrolled container to {edge}"),
            ("ie_scroll", None, Some(edge)) => format!("scrolled page to {edge}"),
            ("ie_scroll", None, None) => format!("scrolled by ({},{})", whole("dx"), whole("dy")),
            _ => format!("resized to {}x{}", reply.facts["width"], reply.facts["height"]),
        }
    }
}
