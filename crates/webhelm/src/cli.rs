//! The command line.

use std::{
    collections::BTreeMap,
    env,
    path::{self, Path, PathBuf},
};

use anyhow::{Context, ensure};
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand, parser::ValueSource};
use sha2::{Digest, Sha256};

use crate::{
    config::{self, Settings},
    install, shell,
};

const EXAMPLES: &str = "\
Examples:
  webhelm install --headless            Register with each MCP client, to start a browser without a window
  webhelm install --cdp auto --policy guarded --allow-origin https://shop.example
                                        The same, to work safely in your own Chrome or Edge
  webhelm navigate https://example.com  Work in a browser from this shell, until webhelm close
  webhelm flow run claim.toml --rows claims.xlsx
                                        Repeat a recorded job for each row, with no model
  webhelm console                       Try the tools by hand, or watch a running host
  webhelm host start --toolset simscale Serve HTTP in the background
  webhelm doctor --browser firefox      Check that a browser works";

/// An MCP server that lets an AI agent work in a browser. Without a command, it serves MCP on stdin and stdout.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// The same as the doctor command
    #[arg(long, group = "alias")]
    selftest: bool,
    /// The same as the install command
    #[arg(long = "install", group = "alias")]
    installs: bool,
    /// The same as the uninstall command
    #[arg(long, group = "alias")]
    uninstall: bool,
    #[command(flatten, next_help_heading = "With --install or --uninstall")]
    options: install::Options,
    /// A TOML file with any of these flags as keys. Flags and variables override it
    #[arg(long, env = "WEBHELM_CONFIG", value_name = "FILE", global = true, help_heading = "Settings")]
    config: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Settings")]
    settings: Settings,
}

#[derive(Subcommand)]
pub enum Command {
    /// Register this binary, with the flags given, with each MCP client that is found
    Install(install::Options),
    /// Take it out of those clients again
    Uninstall(install::Options),
    /// Print the link to a web page for making calls by hand, and for watching and approving an agent's
    Console,
    /// Drive a small built-in site through a real server and browser, printing each call and reply
    Demo,
    /// Check paths, versions and policy, then work through a few built-in pages in the chosen browser
    Doctor {
        /// Also write a new file for a maintainer: versions, settings, times and the driver's log, with nothing private
        #[arg(long, value_name = "FILE")]
        report: Option<PathBuf>,
    },
    /// Run a recorded job for each row of a sheet, or export it
    #[command(subcommand)]
    Flow(crate::flows::shell::Action),
    /// Run the HTTP server in the background
    #[command(subcommand)]
    Host(crate::host::Action),
    /// The servers' sessions on this machine
    #[command(subcommand)]
    Sessions(crate::owners::Action),
    /// Print the tool reference as Markdown
    Tools,
    /// Print the script that completes commands and flags in a shell
    Completions { shell: clap_complete::Shell },
    /// Print a SKILL.md that teaches a coding agent the commands
    Skill,
    /// End the browser that the commands have opened in this project
    Close,
    #[command(hide = true)]
    ServeShell,
}

pub struct Invocation {
    pub command: Option<Command>,
    /// A tool's command, and whether it asks for JSON.
    pub order: Option<(shell::Order, bool)>,
    /// From flags, variables and the config file, in that order of rank.
    pub settings: Settings,
    matches: ArgMatches,
}

fn command() -> clap::Command {
    shell::commands::add_to(Cli::command())
}

pub fn read() -> anyhow::Result<Invocation> {
    let matches = command().get_matches();
    let (order, mut rest) = (shell::commands::read(&matches)?, matches.clone());
    if order.is_some() {
        rest.remove_subcommand();
    }
    let Cli { command, config, selftest, installs, uninstall, options, mut settings } = Cli::from_arg_matches(&rest)?;
    if settings.headless && settings.headed {
        let typed = |flag| matches.value_source(flag) == Some(ValueSource::CommandLine);
        ensure!(typed("headless") != typed("headed"), "headless and headed are both set: keep one");
        (settings.headless, settings.headed) = (typed("headless"), typed("headed"));
    }
    // Were these ignored, a dry run would be a real one.
    let by_flag = command.is_none() && (installs || uninstall);
    ensure!(by_flag || !options.are_given(), "--client, --dry-run, --name and --skill go after install or uninstall");
    let command = command.or(match (installs, uninstall) {
        (true, _) => Some(Command::Install(options)),
        (_, true) => Some(Command::Uninstall(options)),
        _ => selftest.then_some(Command::Doctor { report: None }),
    });
    let file = config
        .as_deref()
        .map(config::expand_path)
        .transpose()?
        .as_deref()
        .map(Settings::load)
        .transpose()?
        .unwrap_or_default();
    let denied = |id: &str| matches.value_source(id) == Some(ValueSource::EnvVariable) && !matches.get_flag(id);
    Ok(Invocation { command, order, settings: settings.complete(file)?.switched_off(denied), matches })
}

pub fn completions(shell: clap_complete::Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(), "webhelm", &mut script);
    script
}

impl Invocation {
    /// The settings that were typed, spelt so that they mean the same in any working directory.
    pub fn flags(&self) -> anyhow::Result<Vec<String>> {
        let mut flags = Vec::new();
        for (flag, value) in self.given(&[ValueSource::CommandLine])? {
            flags.extend(match value {
                None => vec![flag],
                Some(value) if value.starts_with('-') => vec![format!("{flag}={value}")],
                Some(value) => vec![flag, value],
            });
        }
        Ok(flags)
    }

    /// For each setting that a flag or a variable gives, what tells its value from another without showing it.
    pub fn digests(&self) -> anyhow::Result<BTreeMap<String, String>> {
        let mut given = self.given(&[ValueSource::CommandLine, ValueSource::EnvVariable])?;
        let variables =
            env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok())));
        let prefix = format!("{:?}_", self.settings.toolset()).to_uppercase();
        given.extend(variables.filter(|(name, _)| name.starts_with(&prefix) && prefix != "BROWSER_"));
        let mut digests = BTreeMap::<_, Sha256>::new();
        given.into_iter().for_each(|(name, value)| digests.entry(name).or_default().update(format!("{value:?}")));
        Ok(digests.into_iter().map(|(name, digest)| (name, hex::encode(digest.finalize()))).collect())
    }

    /// Each flag with each of its values, whose paths are absolute.
    fn given(&self, sources: &[ValueSource]) -> anyhow::Result<Vec<(String, Option<String>)>> {
        let mut flags = Vec::new();
        for argument in Cli::command().get_arguments().filter(|argument| argument.is_global_set()) {
            let (id, flag) = (argument.get_id().as_str(), format!("--{}", argument.get_long().unwrap_or_default()));
            if self.matches.value_source(id).is_none_or(|source| !sources.contains(&source)) {
                continue;
            } else if !argument.get_action().takes_values() {
                flags.push((flag, (!self.matches.get_flag(id)).then(|| "false".to_owned())));
                continue;
            }
            for value in self.matches.get_raw(id).into_iter().flatten().map(Path::new) {
                let expanded = config::expand_path(value);
                let is_path =
                    match (id, argument.get_value_names().and_then(|names| names.first()).map(|name| name.as_str())) {
                        // A bare command name is looked up on PATH.
                        ("executable_path" | "driver_path", _) => {
                            expanded.as_deref().unwrap_or(value).components().count() > 1
                        }
                        ("policy", _) => !config::is_embedded(value),
                        ("cdp" | "rdp" | "site_list", _) => expanded.as_ref().is_ok_and(|path| path.exists()),
                        (_, name) => matches!(name, Some("FILE" | "DIR")),
                    };
                let value = if is_path { path::absolute(expanded?)? } else { value.to_owned() };
                let value = value.to_str().with_context(|| format!("the value of {flag} is not Unicode"))?;
                flags.push((flag.clone(), Some(value.to_owned())));
            }
        }
        Ok(flags)
    }
}
