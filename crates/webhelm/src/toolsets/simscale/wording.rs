//! Advice, in this toolset's own terms.

use webhelm_page::{Advice, Wording};

pub const WORDING: Wording = Wording {
    snapshot: "simscale_page_state",
    find: Some("simscale_page_state with text_filter"),
    read: "simscale_page_state",
    navigate: "simscale_navigate",
    click: "simscale_click",
    fill: "simscale_fill",
    typing: "simscale_press",
    upload: "simscale_upload_file",
    wait: "simscale_wait_for_text",
    dialog: "simscale_press: Enter accepts, and Escape dismisses",
    tabs: Some("simscale_select_page"),
    drag: None,
    logs: None,
    close: Some("simscale_edge_close"),
    timeout: "timeout_ms",
    save_as: "path",
    reference: "element_id",
    own,
};

fn own(advice: &Advice) -> Option<String> {
    Some(match advice {
        Advice::ReadOn(line) => {
            format!("simscale_page_state has the rest: use text_filter or container. This ends at line {line}.")
        }
        Advice::UseShownRef => "Take a simscale_page_state, and use an element_id from it.".into(),
        Advice::NoSelectors => {
            "Use element_id, test_id, role and name, or label; only the user can set SIMSCALE_ALLOW_CSS_SELECTORS."
                .into()
        }
        Advice::EscapeDialogs { attached: true } => {
            "If they never end, turn to another page with simscale_select_page.".into()
        }
        Advice::ListTabs => "simscale_edge_status lists the pages.".into(),
        Advice::PinAnother => "To work on another, pin it: give its project_id to simscale_select_page.".into(),
        Advice::ChooseOption => "To choose an option, give its label to simscale_select.".into(),
        Advice::FillSelect => "Give its label to simscale_select.".into(),
        Advice::MoveFileRoot => "Use a path inside it; only the user can move it, with SIMSCALE_FILE_ROOT.".into(),
        _ => return None,
    })
}
