//! Starts Firefox with WebDriver BiDi, and no driver.

use std::{fs, io, net::SocketAddr, path::Path, process::Command};

use serde_json::json;
use tokio::process::Child;

use super::{parent, profile};
use crate::{
    Error, Launch, Result,
    connection::{Connection, Socket, handshake},
    process::{Process, spawn_tied},
};

/// With the process comes what the user should hear about their profile.
pub(super) async fn start(executable: &Path, launch: &Launch) -> Result<(Process, Option<String>)> {
    Process::start(executable, &launch.owner, launch.user_data_dir.as_deref(), |command, profile| {
        spawn(command, profile, launch)
    })
    .await
}

pub(super) async fn connect(process: &mut Process) -> Result<Socket> {
    let address =
        process.await_line(|line| Some(line.split_once("WebDriver BiDi listening on ws://")?.1.to_owned())).await?;
    let refused = |message| Error::Protocol { method: "the connection", message };
    let address: SocketAddr = address.parse().map_err(|_| refused(format!("it listens at {address}")))?;
    handshake(address, "/session").await.map_err(|error| refused(error.to_string()))
}

/// The first tab leaves the focus in the address bar, and no page in it would ever get a `focus` event.
pub(super) async fn replace_first_tab(connection: &Connection) -> Result<()> {
    let tree = connection.send(None, "browsingContext.getTree", json!({ "maxDepth": 0 })).await?;
    let mut tabs = tree["contexts"].as_array().into_iter().flatten();
    if let Some(first) = tabs.find(|tab| tab["url"] == "about:blank") {
        connection.send(None, "browsingContext.create", json!({ "type": "tab" })).await?;
        connection.send(None, "browsingContext.close", json!({ "context": first["context"] })).await?;
    }
    Ok(())
}

fn spawn(mut command: Command, profile: &Path, launch: &Launch) -> io::Result<(Child, Option<String>)> {
    fs::create_dir_all(profile)?;
    let mended = profile::mend(profile)?;
    match launch.user_data_dir {
        Some(_) => drop(command.env("MOZ_DEFAULT_PREFS", profile::defaults_for_this_run(launch))),
        None => profile::fill_temporary(profile, launch)?,
    }
    command.envs([parent::ALLOW_SYSTEM_ACCESS]);
    command.args(["--remote-debugging-port", "0", "--no-remote", "--profile"]).arg(profile);
    command.args(launch.headless.then_some("--headless"));
    // Firefox on Windows otherwise starts itself anew, and we would hold only the launcher.
    command.args(cfg!(windows).then_some("--wait-for-browser"));
    command.args(&launch.arguments).arg("about:blank").env("MOZ_CRASHREPORTER_DISABLE", "1");
    Ok((spawn_tied(command)?, mended))
}
