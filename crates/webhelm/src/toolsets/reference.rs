//! The tool reference, made from the catalog.

use std::fmt::Write;

use super::simscale;
use crate::{
    config::Toolset,
    tools::{Cap, EXTRAS, Effect, ON_FIELD, Parameter, expected},
};

const PREAMBLE: &str = "# Tools

<!-- Generated: cargo run -- tools > docs/tools.md -->

[Working with pages](pages.md) explains targets, snapshots and replies. Arguments are read generously: `\"5\"` is a
number, `\"true\"` a flag, one item a list, and null or an empty string counts as not given.
";

/// `replaced` is the server that the toolset stands for, and `page` is about switching from it.
fn preamble(name: &str, replaced: &str, page: &str) -> String {
    format!(
        "# The {name} toolset's tools\n\n<!-- Generated: cargo run -- tools --toolset {name} > docs/{name}-tools.md -->\n\n\
         [Switching from {replaced}]({page}.md) explains the replies, and what differs.\n"
    )
}

pub fn reference(toolset: Toolset) -> String {
    let shared = |preamble: &str, parameters| format!("{preamble}\n## Shared arguments\n\n{}", table(parameters));
    let mut page = match toolset {
        Toolset::Browser => shared(PREAMBLE, ON_FIELD),
        Toolset::Ie => preamble("ie", "ie-mcp", "ie-toolset"),
        Toolset::Simscale => {
            let also =
                "The tools that navigate or change a page also take `expected_project_id` and `confirm_action`.\n";
            shared(&(preamble("simscale", "SimScale Edge MCP", "simscale") + also), simscale::ON_FIELD)
        }
        Toolset::Selenium => preamble("selenium", "selenium-mcp", "selenium"),
        Toolset::Firefox => preamble("firefox", "Firefox RDP MCP", "firefox"),
    };
    let extras = if toolset == Toolset::Browser { EXTRAS } else { &[] };
    for tool in super::tools(toolset).iter().chain(extras) {
        let effect = match tool.effect {
            Effect::Reads => "read-only",
            Effect::Saves | Effect::Moves => "not destructive",
            Effect::Changes => "destructive",
        };
        let shared: Vec<_> = tool.shared.iter().map(|parameter| format!("`{}`", parameter.name)).collect();
        let also = if shared.is_empty() { String::new() } else { format!("Also {}. ", shared.join(", ")) };
        let arguments = if tool.parameters.is_empty() { String::new() } else { table(tool.parameters) + "\n" };
        let extra = extras.iter().any(|extra| extra.name == tool.name);
        let also = if extra { format!("{also}Needs `--caps {}`. ", Cap::of(tool)) } else { also };
        let _ = write!(page, "\n## `{}`\n\n{}\n\n{arguments}{also}Annotated as {effect}.\n", tool.name, tool.about);
    }
    format!(
        "{page}\n## Instructions\n\nThe server gives these to every client.\n\n> {}\n",
        super::instructions(toolset, Default::default()).replace('\n', "\n>\n> ")
    )
}

fn table(parameters: &[Parameter]) -> String {
    parameters.iter().fold("| Argument | Takes | Notes |\n|---|---|---|\n".to_owned(), |table, parameter| {
        let Parameter { name, kind, about, required } = parameter;
        format!("{table}| `{name}`{} | {} | {about} |\n", if *required { " (required)" } else { "" }, expected(*kind))
    })
}
