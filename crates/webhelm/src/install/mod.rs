//! `webhelm install` and `uninstall`: tells the MCP clients on this machine of this binary, or makes them forget it.

mod clients;
mod file;
mod skill;

use std::{
    env,
    io::Write,
    path::Path,
    process::{ExitCode, Stdio},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, bail, ensure};
use clap::ValueEnum;
use webhelm_engine::process::Owner;
use webhelm_page::text;

use self::{
    clients::{Client, Way},
    file::Layout,
};
use crate::config::{Protocol, Settings};

const COMMAND_PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Default, clap::Args)]
pub struct Options {
    /// Only this client; repeat it for more [default: each that is found]
    #[arg(long, value_name = "NAME", value_delimiter = ',', ignore_case = true)]
    client: Vec<Client>,
    /// Say what would be done, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// The server's name in the clients [default: webhelm]
    #[arg(long, value_name = "NAME")]
    name: Option<String>,
    /// The skill for the commands, in place of the MCP server
    #[arg(long)]
    skill: bool,
}

/// How a client starts the server.
pub struct Entry {
    command: String,
    arguments: Vec<String>,
}

impl Options {
    pub fn are_given(&self) -> bool {
        !self.client.is_empty() || self.dry_run || self.skill || self.name.is_some()
    }

    fn name(&self) -> &str {
        self.name.as_deref().unwrap_or("webhelm")
    }
}

/// `flags` are the server's, with absolute paths.
pub async fn install(
    options: &Options,
    settings: &Settings,
    flags: Vec<String>,
    owner: Arc<Owner>,
) -> anyhow::Result<ExitCode> {
    if options.skill {
        ensure!(
            flags.is_empty(),
            "the skill holds no settings: set them in a config file, and name that in WEBHELM_CONFIG"
        );
        return skill::place(options, true).map(|()| ExitCode::SUCCESS);
    }
    ensure!(
        settings.http().is_none() && settings.protocol() == Protocol::Mcp,
        "clients start the server on stdio, with MCP. For HTTP, run webhelm host start and give the client its URL"
    );
    // A client shows little of a server that will not start.
    settings.launch(Arc::new(settings.policy()?), owner)?;
    let command =
        env::current_exe()?.into_os_string().into_string().ok().context("this program's path is not Unicode")?;
    ensure!(
        !Path::new(&command).iter().any(|folder| folder == "_npx" || folder == "archive-v0"),
        "this copy is in the cache of npx or uvx, which may drop it. Install it with npm install -g or uv tool install first"
    );
    let code = each_client(options, Some(&Entry { command, arguments: flags })).await?;
    let variables = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    let ours: Vec<_> = variables
        .filter(|name| ["WEBHELM_", "IE_", "SIMSCALE_", "FIREFOX_"].iter().any(|start| name.starts_with(start)))
        .collect();
    if !ours.is_empty() {
        writeln!(
            std::io::stdout(),
            "Variables are not registered, so give these as flags or set them in the client: {}",
            ours.join(", ")
        )?;
    }
    Ok(code)
}

pub async fn uninstall(options: &Options) -> anyhow::Result<ExitCode> {
    if options.skill {
        return skill::place(options, false).map(|()| ExitCode::SUCCESS);
    }
    each_client(options, None).await
}

/// One client's failure does not keep the others from their turn.
async fn each_client(options: &Options, entry: Option<&Entry>) -> anyhow::Result<ExitCode> {
    let plain = |one: char| one.is_ascii_alphanumeric() || "-_".contains(one);
    let name = options.name();
    ensure!(name.starts_with(char::is_alphanumeric) && name.chars().all(plain), "a name has letters, digits, - and _");
    let (named, mut found, mut failed) = (!options.client.is_empty(), false, false);
    for &client in Client::value_variants().iter().filter(|client| !named || options.client.contains(client)) {
        let outcomes = match client.way() {
            Way::Command { program, scope } => match which::which(program) {
                Ok(program) => vec![by_command(client, &program, scope, options, entry).await],
                Err(_) if named => vec![Err(anyhow::anyhow!("its command, {program}, is not on PATH"))],
                Err(_) => Vec::new(),
            },
            Way::Files(files, layout) => {
                let present: Vec<_> = files.iter().filter(|file| file.parent().is_some_and(Path::is_dir)).collect();
                let files = if present.is_empty() && named { Vec::from_iter(files.first()) } else { present };
                let left = |file: &Path| format!("{} was left as it is", file.display());
                files
                    .into_iter()
                    .map(|file| by_file(file, layout, options, entry).with_context(|| left(file)))
                    .collect()
            }
        };
        let say = |line: &str| writeln!(std::io::stdout(), "{}: {line}", client.title());
        (found, failed) = (found || !outcomes.is_empty(), failed || outcomes.iter().any(Result::is_err));
        if outcomes.is_empty() {
            say("not found")?;
        }
        outcomes
            .into_iter()
            .map(|outcome| outcome.unwrap_or_else(|error| format!("FAILED: {error:#}")))
            .try_for_each(|line| say(&line))?;
    }
    match entry {
        Some(Entry { command, arguments }) if !found => {
            let entry = serde_json::json!({ "mcpServers": { name: { "command": command, "args": arguments } } });
            bail!("no client was found. Name one with --client, or add this to yours: {entry}")
        }
        Some(_) if !failed && !options.dry_run => writeln!(std::io::stdout(), "Restart any client that is running.")?,
        _ => {}
    }
    Ok(if failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn by_file(path: &Path, layout: Layout, options: &Options, entry: Option<&Entry>) -> anyhow::Result<String> {
    let (before, name, place) = (file::read(path)?, options.name(), path.display());
    let after = file::edited(&before, layout, name, entry)?;
    Ok(match (after == before, options.dry_run, entry) {
        (true, _, Some(_)) => format!("{name} is already in {place}"),
        (true, _, None) => format!("{name} is not in {place}"),
        (false, true, Some(Entry { command, arguments })) => {
            format!("would put {name} in {place}, as {}", shown(command, arguments))
        }
        (false, true, None) => format!("would take {name} out of {place}"),
        (false, false, _) => {
            let backup = skill::kept(file::write(path, &before, &after)?);
            let done = if entry.is_some() { format!("put {name} in") } else { format!("took {name} out of") };
            format!("{done} {place}{backup}")
        }
    })
}

fn shown(program: &str, arguments: &[String]) -> String {
    let words = [program].into_iter().chain(arguments.iter().map(String::as_str));
    words
        .map(|word| if word.contains(' ') { format!("\"{word}\"") } else { word.to_owned() })
        .collect::<Vec<_>>()
        .join(" ")
}

async fn by_command(
    client: Client,
    program: &Path,
    scope: &[&str],
    options: &Options,
    entry: Option<&Entry>,
) -> anyhow::Result<String> {
    let name = options.name();
    let begin = |verb| {
        ["mcp", verb].into_iter().chain(scope.iter().copied()).chain([name]).map(str::to_owned).collect::<Vec<_>>()
    };
    let (remove, mut add) = (begin("remove"), begin("add"));
    if let Some(Entry { command, arguments }) = entry {
        // Gemini takes the command as its own argument, and only the rest after the dashes.
        let middle = if client == Client::Gemini { [command, "--"] } else { ["--", command] };
        add.extend(middle.map(str::to_owned).into_iter().chain(arguments.iter().cloned()));
    }
    if options.dry_run {
        return Ok(format!(
            "would run {}",
            shown(&program.to_string_lossy(), if entry.is_some() { &add } else { &remove })
        ));
    }
    if entry.is_none() {
        // They differ on whether that is a failure.
        let absent = |said: &str| ["No MCP server", "not found in"].iter().any(|words| said.contains(words));
        return match run(program, &remove).await? {
            (_, said) if absent(&said) => Ok(format!("{name} is not registered")),
            (true, _) => Ok(format!("removed {name}")),
            (false, said) => bail!("{said}"),
        };
    }
    let mut outcome = run(program, &add).await?;
    // Claude Code replaces nothing. Trying first shows that the new entry is sound, before the old one goes.
    if !outcome.0 && outcome.1.contains("already exists") {
        run(program, &remove).await?;
        outcome = run(program, &add).await?;
    }
    ensure!(outcome.0, "{}", outcome.1);
    Ok(format!("registered {name}"))
}

/// Whether it succeeded, and what it printed.
async fn run(program: &Path, arguments: &[String]) -> anyhow::Result<(bool, String)> {
    let mut command = tokio::process::Command::new(program);
    let output = command.args(arguments).env("NO_COLOR", "1").stdin(Stdio::null()).kill_on_drop(true).output();
    let output = tokio::time::timeout(COMMAND_PATIENCE, output).await.context("its command did not end in a minute")?;
    let output = output.with_context(|| format!("cannot run {}", program.display()))?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    Ok((output.status.success(), text::cut(&said, 1000)))
}
