//! Replaces a field's text as WebDriver's Clear and Send Keys do, which ie-mcp and selenium-mcp both pass on.

use webhelm_page::{
    Operation, Reply, Target,
    operation::{Field, Fill, OptionBy, Type},
};

use super::Outcome;

pub(super) fn fill(target: Target, frame: Option<String>, value: String, option: Option<OptionBy>) -> Operation {
    let fields = vec![Field { target, value, option }];
    Operation::Fill(Fill { fields, frame, submit: false, submit_with: None, expect: Default::default() })
}

/// Plain text is filled and read back. Text with keys in it is typed into the emptied field, so a newline presses Enter
/// and a tab moves on. The facts are those of the fill.
pub(super) async fn send_keys<Running: Future<Output = Outcome>>(
    target: Target,
    frame: Option<String>,
    text: &str,
    run: impl Fn(Operation) -> Running,
) -> Outcome {
    // WebDriver's codes for Tab, Return and Enter.
    let text = text.replace('\u{e004}', "\t").replace(['\u{e006}', '\u{e007}'], "\n");
    let typed = text.contains(['\n', '\t']);
    let filled =
        run(fill(target.clone(), frame.clone(), if typed { String::new() } else { text.clone() }, None)).await?;
    if filled.facts["is_field"] != false && (filled.failed || !typed) {
        return Ok(filled);
    }
    let typing = Type { text, target: Some(target), frame, expect: Default::default() };
    Ok(Reply { facts: filled.facts, ..run(Operation::Type(typing)).await?.after(filled.notices) })
}
