//! webhelm: an MCP server that lets an AI agent work in a browser.

mod activity;
mod cli;
mod config;
mod console;
mod demo;
mod doctor;
mod flows;
mod host;
mod install;
mod listener;
mod logging;
mod mcp;
mod owners;
mod sessions;
mod shell;
mod tools;
mod toolsets;

use std::{io::Write, process::ExitCode, sync::Arc};

use tokio::runtime::Runtime;
use webhelm_engine::process::{Claim, Owner};

use crate::cli::{Command, Invocation};

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    give_large_blocks_back();
    // Windows gives the first thread 1 MB of stack, and a call's futures need more.
    let ran =
        std::thread::Builder::new().name("main".into()).stack_size(16 << 20).spawn(run).map(|thread| thread.join());
    let ran =
        ran.map_err(Into::into).and_then(|joined| joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
    ran.unwrap_or_else(|error| {
        eprintln!("webhelm: {error:#}");
        ExitCode::FAILURE
    })
}

/// Once glibc has freed a large block, such as a page's whole text, it would keep the next ones for good.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "std has no mallopt")]
fn give_large_blocks_back() {
    // SAFETY: It only sets a number, and no other thread runs yet.
    unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, 512 << 10) };
}

fn run() -> anyhow::Result<ExitCode> {
    if std::env::args_os().nth(1).is_some_and(|flag| flag == webhelm_page::PDF_READER_FLAG) {
        return Ok(webhelm_page::serve_pdf_reader().map(|()| ExitCode::SUCCESS)?);
    }
    let mut invocation = cli::read()?;
    if let Some((order, as_json)) = invocation.order.take() {
        return shell::run(order, as_json, shell::Given { flags: invocation.flags()?, digests: invocation.digests()? });
    }
    let (command, settings) = (&invocation.command, &invocation.settings);
    let claim = match command {
        // The doctor must work beside a running agent that has the named session.
        Some(Command::Doctor { .. }) => Claim { id: None, lease: None, ..settings.claim()? },
        _ => settings.claim()?,
    };
    let owner = Arc::new(Owner::new(claim));
    logging::start(settings.log_level(), owner.clone());
    // One thread: the work is waiting, and calls then reach their session in the order in which they were sent.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let ended = execute(&invocation, owner, &runtime);
    // On Windows a thread reads a child's stderr, and never ends while a program that the child has started holds that.
    runtime.shutdown_background();
    ended
}

fn execute(invocation: &Invocation, owner: Arc<Owner>, runtime: &Runtime) -> anyhow::Result<ExitCode> {
    let settings = invocation.settings.clone();
    match &invocation.command {
        None if settings.http().is_some() => return runtime.block_on(host::run(host::IN_FOREGROUND, settings, owner)),
        None => runtime.block_on(host::serve_stdio(settings, owner))?,
        Some(Command::Host(action)) => return runtime.block_on(host::run(*action, settings, owner)),
        Some(Command::Console) => {
            let configured = invocation.flags()?.chunks(2).any(|flag| flag[0] != "--http");
            runtime.block_on(host::console(settings, configured, owner))?;
        }
        Some(Command::Install(options)) => {
            return runtime.block_on(install::install(options, &settings, invocation.flags()?, owner));
        }
        Some(Command::Uninstall(options)) => return runtime.block_on(install::uninstall(options)),
        Some(Command::Demo) => runtime.block_on(demo::run(invocation.flags()?))?,
        Some(Command::Doctor { report }) => {
            let report = report.as_deref().map(config::expand_path).transpose()?;
            return runtime.block_on(doctor::run(&settings, owner, report.as_deref()));
        }
        Some(Command::Flow(action)) => {
            if matches!(action, flows::shell::Action::Run { .. }) {
                shell::require_settings(&invocation.digests()?)?;
            }
            let stop = async || drop(mcp::stop_signal().await);
            return runtime.block_on(flows::shell::run(action, &settings, owner, stop));
        }
        Some(Command::Sessions(action)) => owners::run(*action, &settings.session_roots()?)?,
        Some(Command::Skill) => std::io::stdout().write_all(shell::skill().as_bytes())?,
        Some(Command::Close) => shell::close()?,
        Some(Command::ServeShell) => runtime.block_on(shell::serve(settings, invocation.digests()?, owner))?,
        Some(Command::Tools) => std::io::stdout().write_all(toolsets::reference(settings.toolset()).as_bytes())?,
        Some(Command::Completions { shell }) => std::io::stdout().write_all(&cli::completions(*shell))?,
    }
    Ok(ExitCode::SUCCESS)
}
