//! The tool reference, made from the catalog.

use std::fmt::Write;

use super::{
    Effect,
    arguments::expected,
    catalog::{INSTRUCTIONS, ON_FIELD, TOOLS},
    schema::Parameter,
};

const PREAMBLE: &str = "# Tools

<!-- Generated: cargo run -- tools > docs/tools.md -->

[Working with pages](pages.md) explains targets, snapshots and replies. Arguments are read generously: `\"5\"` is a
number, `\"true\"` a flag, one item a list, and null or an empty string counts as not given.
";

pub fn reference() -> String {
    let mut page = format!("{PREAMBLE}\n## Shared arguments\n\n{}", table(ON_FIELD));
    for tool in TOOLS {
        let effect = match tool.effect {
            Effect::Reads => "read-only",
            Effect::Moves => "not destructive",
            Effect::Changes => "destructive",
        };
        let shared: Vec<_> = tool.shared.iter().map(|parameter| format!("`{}`", parameter.name)).collect();
        let (name, about, arguments) = (tool.name, tool.about, table(tool.parameters));
        let _ = write!(
            page,
            "\n## `{name}`\n\n{about}\n\n{arguments}\nAlso {}. Annotated as {effect}.\n",
            shared.join(", ")
        );
    }
    format!(
        "{page}\n## Instructions\n\nThe server gives these to every client.\n\n> {}\n",
        INSTRUCTIONS.replace('\n', "\n>\n> ")
    )
}

fn table(parameters: &[Parameter]) -> String {
    parameters.iter().fold("| Argument | Takes | Notes |\n|---|---|---|\n".to_owned(), |table, parameter| {
        let Parameter { name, kind, about, required } = parameter;
        format!("{table}| `{name}`{} | {} | {about} |\n", if *required { " (required)" } else { "" }, expected(*kind))
    })
}
