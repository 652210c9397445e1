//! webhelm: an MCP server that lets an AI agent work in a browser.

mod cli;
mod config;
mod demo;
mod mcp;
mod sessions;
mod tools;

use std::{io::Write, process::ExitCode};

use crate::cli::Command;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("webhelm: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> anyhow::Result<()> {
    let (command, settings) = cli::read()?;
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(settings.log_level()).init();
    // One thread: the work is waiting, and calls then reach their session in the order in which they were sent.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    match command {
        None => runtime.block_on(mcp::serve(settings)),
        Some(Command::Demo) => runtime.block_on(demo::run()),
        Some(Command::Tools) => Ok(std::io::stdout().write_all(tools::reference().as_bytes())?),
    }
}
