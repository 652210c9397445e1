//! The words with which selenium-mcp's replies begin. Its protocol has no error flag, so scripts go by them.

use webhelm_page::{Reply, policy::MASK, text};

use crate::toolsets::given::Given;

/// What the server calls itself in the `lines` protocol.
pub const NAME: &str = "MCP Selenium";

const LONGEST_ECHO: usize = 2000;

/// For a command that has succeeded. `None` where the reply is data alone.
pub(super) fn opening(command: &str, given: &Given, session_id: &str, reply: &Reply) -> Option<String> {
    let word = |name| given.word(name).map(|word| text::cut(&word, LONGEST_ECHO));
    Some(match command {
        "start_browser" => format!("Browser started with session_id: {session_id}"),
        "navigate" => format!("Navigated to {}", word("url")?),
        "find_element" => "Element found".into(),
        "click_element" => "Element clicked".into(),
        "send_keys" => {
            let text = if reply.facts["is_confidential"] == true { MASK.into() } else { word("text")? };
            format!("Text \"{text}\" entered into element")
        }
        "hover" => "Hovered over element".into(),
        "drag_and_drop" => "Drag and drop completed".into(),
        "double_click" => "Double click performed".into(),
        "right_click" => "Right click performed".into(),
        "press_key" => format!("Key '{}' pressed", word("key")?),
        "upload_file" => "File upload initiated".into(),
        "take_screenshot" => match word("outputPath") {
            Some(path) => format!("Screenshot saved to {path}"),
            None => "Screenshot captured as base64:".into(),
        },
        "close_session" if session_id.is_empty() => "No active session to close".into(),
        "close_session" => format!("Browser session {session_id} closed"),
        _ => return None,
    })
}

pub fn failure(command: &str, reply: &mut Reply) {
    let doing = match command {
        "start_browser" => "starting browser",
        "navigate" => "navigating",
        "find_element" => "finding element",
        "click_element" => "clicking element",
        "send_keys" => "entering text",
        "get_element_text" => "getting element text",
        "hover" => "hovering over element",
        "drag_and_drop" => "performing drag and drop",
        "double_click" => "performing double click",
        "right_click" => "performing right click",
        "press_key" => "pressing key",
        "upload_file" => "uploading file",
        "take_screenshot" => "taking screenshot",
        "close_session" => "closing session",
        _ => "running command",
    };
    reply.text = format!("Error {doing}: {}", reply.text);
}
