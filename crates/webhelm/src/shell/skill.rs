//! `SKILL.md`, which teaches a coding agent the commands.

use super::commands::{dashed, positional, tools, usage};
use crate::tools::{Kind, Parameter, Tool};

fn entry(tool: &Tool) -> String {
    let flag = |parameter: &Parameter| match parameter.kind {
        Kind::Choice(choices) => format!(" --{} {}", dashed(parameter.name), choices.join("|")),
        _ => format!(" --{}", dashed(parameter.name)),
    };
    let flagged = tool.parameters.iter().filter(|one| positional(tool).all(|other| other.name != one.name));
    let about = tool.about.replace("browser_", "");
    format!("- `{}{}{}`: {about}\n", dashed(tool.verb()), usage(tool), flagged.map(flag).collect::<String>())
}

pub fn skill() -> String {
    // The page itself shows a flow's commands.
    include_str!("skill.md").to_owned() + &tools().filter(|tool| tool.verb() != "flow").map(entry).collect::<String>()
}
