//! Advice, in this toolset's own terms.

use webhelm_page::{Advice, Wording};

pub const WORDING: Wording = Wording {
    snapshot: "take_screenshot",
    find: None,
    read: "get_element_text",
    navigate: "navigate",
    click: "click_element",
    fill: "send_keys",
    typing: "send_keys",
    upload: "upload_file",
    wait: "find_element",
    dialog: "press_key: Enter accepts, and Escape dismisses",
    tabs: None,
    drag: Some("drag_and_drop"),
    logs: None,
    close: Some("close_session"),
    timeout: "timeout",
    save_as: "outputPath",
    reference: "ref",
    own,
};

fn own(advice: &Advice) -> Option<String> {
    Some(match advice {
        Advice::Look(purpose) => format!("Use take_screenshot{purpose}."),
        Advice::LookAgain | Advice::UseShownRef => "Name it by a locator.".into(),
        Advice::LookIfWanted => "If they want you to work in it, use take_screenshot first.".into(),
        Advice::ReadOn(line) => format!("get_element_text reads any part. This ends at line {line}."),
        Advice::LookForRest | Advice::FindByWords => String::new(),
        Advice::ClickThenType => "Click it, then use press_key.".into(),
        Advice::UploadToChooser => "Use upload_file on what you clicked.".into(),
        _ => return None,
    })
}
