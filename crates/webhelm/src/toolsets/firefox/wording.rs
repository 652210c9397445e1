//! Advice, in this toolset's own terms.

use webhelm_page::{Advice, Wording};

pub const WORDING: Wording = Wording {
    snapshot: "snapshot",
    find: Some("snapshot"),
    read: "snapshot",
    navigate: "navigate",
    click: "click",
    fill: "fill",
    typing: "type",
    upload: "upload_files",
    wait: "wait_for",
    dialog: "press_key: Enter accepts, and Escape dismisses",
    tabs: Some("select_tab"),
    drag: None,
    logs: None,
    close: None,
    own,
    ..Wording::USUAL
};

fn own(advice: &Advice) -> Option<String> {
    Some(match advice {
        Advice::ReadOn(line) => format!("snapshot has the rest: give it a selector. This ends at line {line}."),
        Advice::ClickThenType => "Click it, then use type without a ref.".into(),
        Advice::UploadToChooser => "Give it with upload_files, without a ref.".into(),
        Advice::EscapeDialogs { .. } => "If they never end, turn to another tab with select_tab.".into(),
        _ => return None,
    })
}
