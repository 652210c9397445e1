//! The tools that `--caps` adds.

use std::str::FromStr;

use super::catalog::ANYWHERE;
use super::schema::{
    Effect::{Changes, Moves, Saves},
    Kind::{Choice, Count, Flag, Text, Word},
    Tool, optional, required, tool,
};

#[rustfmt::skip]
pub const EXTRAS: &[Tool] = &[
    tool("browser_storage", Changes, "The current site's cookies and localStorage. Save or load a signed-in state, for all sites.", ANYWHERE, &[
        optional("action", Choice(&["list", "set", "delete", "clear", "save", "load"]), ""),
        optional("kind", Choice(&["cookie", "local"]), "Default both"),
        optional("name", Word, "With list, gives its whole value"),
        optional("value", Text, ""),
        optional("file", Word, "For save and load: Playwright's storage state"),
    ]),
    tool("browser_pdf", Saves, "Print the page to a PDF file.", ANYWHERE, &[
        required("save_as", Word, "A .pdf file"),
        optional("paper", Choice(&["a4", "a3", "letter", "legal"]), "Default a4"),
        optional("landscape", Flag, ""),
    ]),
    tool("browser_emulate", Moves, "Tell all tabs of another device, language, time zone or place. none takes a setting back; others stay.", ANYWHERE, &[
        optional("device", Choice(&["iphone", "android", "ipad", "none"]), ""),
        optional("locale", Word, "Such as de-DE"),
        optional("timezone", Word, "Such as Europe/Oslo"),
        optional("color_scheme", Choice(&["light", "dark", "none"]), ""),
        optional("location", Word, "Latitude,longitude"),
        optional("offline", Flag, ""),
    ]),
    tool("browser_mock", Moves, "Answer requests in their server's place, or block them. remove without url removes all.", ANYWHERE, &[
        required("action", Choice(&["answer", "block", "list", "remove"]), ""),
        optional("url", Word, "A part of the address; * is anything"),
        optional("status", Count, "Default 200"),
        optional("body", Text, ""),
        optional("content_type", Word, "Default: as the body looks"),
    ]),
];

/// One of the extra tools, by its verb.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cap(pub &'static str);

impl FromStr for Cap {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = EXTRAS.iter().map(Tool::verb).find(|verb| verb.eq_ignore_ascii_case(name.trim()));
        known.map(Self).ok_or_else(|| format!("{name:?} is not one of the caps: use storage, pdf, emulate or mock"))
    }
}

/// The extra tool of this name, if it is one. The error says how to turn it on.
pub fn find(name: &str, caps: &[Cap]) -> Option<Result<&'static Tool, String>> {
    let tool = EXTRAS.iter().find(|tool| tool.name == name)?;
    let off = || format!("{name} is off. Ask the user to start webhelm with --caps {}.", tool.verb());
    Some(if caps.contains(&Cap(tool.verb())) { Ok(tool) } else { Err(off()) })
}
