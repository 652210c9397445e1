//! Makes a command of each tool in the catalog, and reads its words into the tool's arguments.

use std::io;

use anyhow::{Context, bail, ensure};
use clap::{Arg, ArgAction, ArgMatches, Command};
use serde_json::{Map, Value};
use webhelm_page::text;

use super::Order;
use crate::tools::{EXTRAS, Effect, Kind, Parameter, TOOLS, Tool, optional};

const WORDS: &str = "words";
const JSON: &str = "json";

/// What a policy may ask of a call that acts.
const FOR_POLICY: &[Parameter] = &[
    optional("confirm_action", Kind::Flag, "The user has asked for this, which the policy guards"),
    optional("expected_id", Kind::Word, "The id that the policy pins"),
];

/// The tool's actions are subcommands, beside those of `webhelm flow` that need no server.
const FLOW: &str = "flow";

pub(super) fn tools() -> impl Iterator<Item = &'static Tool> {
    TOOLS.iter().chain(EXTRAS)
}

pub(super) fn dashed(name: &str) -> String {
    name.replace('_', "-")
}

fn parameters(tool: &Tool) -> impl Iterator<Item = &'static Parameter> {
    let for_policy = if matches!(tool.effect, Effect::Reads | Effect::Saves) { &[] } else { FOR_POLICY };
    tool.parameters.iter().skip(usize::from(tool.verb() == FLOW)).chain(tool.shared).chain(for_policy)
}

/// `--browser` is a setting of the server.
fn has_flag(parameter: &Parameter) -> bool {
    parameter.name != "browser"
}

/// Those that need no flag: the first, and the required ones.
pub(super) fn positional(tool: &Tool) -> impl Iterator<Item = &'static Parameter> {
    parameters(tool).enumerate().filter(|(at, one)| *at == 0 || one.required || !has_flag(one)).map(|(_, one)| one)
}

/// The words of one item.
fn parts(parameter: &Parameter) -> Vec<&'static str> {
    match parameter.kind {
        Kind::Objects(inner) => inner.iter().filter(|part| part.required).map(|part| part.name).collect(),
        _ => vec![parameter.name],
    }
}

fn is_list(parameter: &Parameter) -> bool {
    matches!(parameter.kind, Kind::Words | Kind::Objects(_))
}

/// Such as ` [TARGET] PATHS…`
pub(super) fn usage(tool: &Tool) -> String {
    let spelt = |parameter: &Parameter| {
        let words = match parameter.kind {
            Kind::Choice(choices) => choices.join("|"),
            Kind::Flag => "yes|no".into(),
            _ => parts(parameter).join(" ").to_uppercase() + if is_list(parameter) { "…" } else { "" },
        };
        if parameter.required { format!(" {words}") } else { format!(" [{words}]") }
    };
    positional(tool).map(spelt).collect()
}

fn flag(parameter: &Parameter) -> Arg {
    let Parameter { name, kind, about, .. } = *parameter;
    let flag = Arg::new(name).long(dashed(name)).help_heading("Arguments").help(about);
    let flag = if name.contains('_') { flag.alias(name) } else { flag };
    let named = |flag: Arg| flag.value_names(parts(parameter).iter().map(|part| part.to_uppercase()));
    match kind {
        Kind::Flag => flag.num_args(0..=1).require_equals(true).default_missing_value("true").value_name("no"),
        Kind::Choice(choices) => flag.value_name(choices.join("|")),
        _ if is_list(parameter) => named(flag).action(ArgAction::Append).allow_negative_numbers(true),
        _ => named(flag).allow_negative_numbers(true),
    }
}

fn json_flag() -> Arg {
    Arg::new(JSON).long(JSON).action(ArgAction::SetTrue).help_heading("Arguments").help("Print the outcome as JSON")
}

fn command(name: &str, path: &str, tool: &Tool) -> Command {
    let words = Arg::new(WORDS).num_args(1..).allow_negative_numbers(true).hide(true);
    Command::new(name.to_owned())
        .about(tool.about)
        .override_usage(format!("webhelm {path}{} [OPTIONS]", usage(tool)))
        .args(parameters(tool).filter(|parameter| has_flag(parameter)).map(flag))
        .args([words, json_flag()])
}

pub fn add_to(cli: Command) -> Command {
    let call = Command::new("call").about("Call a tool of any toolset, by its name in MCP").args([
        Arg::new("tool").value_name("TOOL").required(true),
        Arg::new("arguments").value_name("JSON").help("An object, or - to read it from stdin"),
        json_flag(),
    ]);
    let with = |cli: Command, tool: &Tool| match (dashed(tool.verb()), tool.parameters[0].kind) {
        (name, Kind::Choice(actions)) if name == FLOW => cli.mut_subcommand(FLOW, |flow| {
            let missing: Vec<_> = actions.iter().filter(|action| flow.find_subcommand(action).is_none()).collect();
            flow.subcommands(missing.into_iter().map(|action| command(action, &format!("flow {action}"), tool)))
        }),
        // Replies give a tool's name in MCP.
        (name, _) => cli.subcommand(command(&name, &name, tool).alias(tool.name)),
    };
    tools().fold(cli, with).subcommand(call)
}

fn value(parameter: &Parameter, words: Vec<String>) -> anyhow::Result<Value> {
    let parts = parts(parameter);
    Ok(match parameter.kind {
        Kind::Objects(_) => {
            let last = text::excerpt(words.last().map_or("", String::as_str));
            ensure!(
                words.len().is_multiple_of(parts.len()),
                "{} go in pairs, and {last} is left over. Put quotes around what has spaces",
                parts.join(" and ")
            );
            // As CSS, one plain word would name a tag.
            let is_stray = |word: &&String| {
                let is_ref = word.strip_prefix('e').is_some_and(|number| number.parse::<u64>().is_ok());
                word.chars().all(char::is_alphanumeric)
                    && !is_ref
                    && !["input", "select", "textarea"].contains(&word.as_str())
            };
            if let Some(stray) = words.iter().step_by(2).skip(1).find(is_stray).filter(|_| parts[0] == "target") {
                bail!("{} is no target. Put quotes around what has spaces", text::excerpt(stray));
            }
            words.chunks(parts.len()).map(|item| Value::from_iter(parts.iter().copied().zip(item.to_vec()))).collect()
        }
        Kind::Words => words.into(),
        Kind::Steps(_) => or_stdin(words.concat())?.into(),
        _ => words.concat().into(),
    })
}

fn or_stdin(word: String) -> io::Result<String> {
    if word == "-" { io::read_to_string(io::stdin()) } else { Ok(word) }
}

fn arguments(tool: &Tool, matches: &ArgMatches) -> anyhow::Result<Map<String, Value>> {
    let given = |name| Vec::from_iter(matches.get_many::<String>(name).into_iter().flatten().cloned());
    let mut read = Map::new();
    for parameter in parameters(tool).filter(|parameter| has_flag(parameter) && matches.contains_id(parameter.name)) {
        read.insert(parameter.name.into(), value(parameter, given(parameter.name))?);
    }
    let mut words = given(WORDS).into_iter();
    let open: Vec<_> = positional(tool).filter(|parameter| !read.contains_key(parameter.name)).collect();
    // Too few words go to what is required.
    let are_spare = words.len() > open.iter().filter(|parameter| parameter.required).count();
    for parameter in open.into_iter().filter(|parameter| parameter.required || are_spare) {
        let own: Vec<_> = words.by_ref().take(if is_list(parameter) { usize::MAX } else { 1 }).collect();
        if !own.is_empty() {
            read.insert(parameter.name.into(), value(parameter, own)?);
        }
    }
    if let Some(extra) = words.next() {
        let (name, extra) = (dashed(tool.verb()), text::excerpt(&extra));
        bail!("{extra} is one word too many for {name}{}. Put quotes around what has spaces", usage(tool));
    }
    Ok(read)
}

/// The call that a command stands for, if it is one of these, and whether it asks for JSON.
pub fn read(matches: &ArgMatches) -> anyhow::Result<Option<(Order, bool)>> {
    let Some((name, own)) = matches.subcommand() else { return Ok(None) };
    let (action, own) = own.subcommand().map_or((None, own), |(action, own)| (Some(action), own));
    let Ok(Some(&as_json)) = own.try_get_one::<bool>(JSON) else { return Ok(None) };
    let order = match tools().find(|tool| dashed(tool.verb()) == name) {
        Some(tool) => {
            let mut arguments = arguments(tool, own)?;
            arguments.extend(action.map(|action| ("action".into(), action.into())));
            Order { tool: tool.name.into(), arguments }
        }
        None => {
            let word = |name| own.get_one::<String>(name).cloned();
            let written = or_stdin(word("arguments").unwrap_or("{}".into()))?;
            let arguments = serde_json::from_str(&written).context("the arguments are no JSON object")?;
            Order { tool: word("tool").unwrap_or_default(), arguments }
        }
    };
    Ok(Some((order, as_json)))
}
