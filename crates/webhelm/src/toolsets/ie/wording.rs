//! Advice, in this toolset's own terms.

use webhelm_page::{Advice, Wording};

pub const WORDING: Wording = Wording {
    snapshot: "ie_html",
    find: Some("ie_text"),
    read: "ie_text",
    navigate: "ie_open",
    click: "ie_click",
    fill: "ie_fill",
    typing: "ie_fill with clear=false",
    upload: "ie_upload",
    wait: "ie_wait_ready",
    dialog: "ie_dialog",
    tabs: None,
    drag: None,
    logs: None,
    close: Some("ie_close"),
    timeout: "timeout",
    save_as: "save_path",
    reference: "ref",
    own,
};

fn own(advice: &Advice) -> Option<String> {
    Some(match advice {
        Advice::Look(purpose) => format!("Use ie_text or ie_html{purpose}."),
        Advice::LookAgain | Advice::UseShownRef => "Look again with ie_text or ie_html.".into(),
        Advice::LookForRest => "ie_html shows the rest.".into(),
        Advice::LookIfWanted => "If they want you to work in it, use ie_text first.".into(),
        Advice::ReadOn(line) => format!("ie_text and ie_grid have the rest, from line {line}."),
        Advice::FindByWords => String::new(),
        Advice::WaitOnOrLonger => "Wait on with ie_wait_ready.".into(),
        Advice::SwitchTab => "Go there with ie_wait_ready's window.".into(),
        Advice::DialogIsTab => "ie_status lists a dialog as a window, and ie_wait_ready goes there.".into(),
        Advice::ChooseOption => "To choose an option, use ie_select.".into(),
        Advice::FillSelect => "Use ie_select on that.".into(),
        Advice::ClickThenType => "Click it, then use ie_press_key.".into(),
        Advice::UploadToChooser => "Give it with ie_upload.".into(),
        _ => return None,
    })
}
