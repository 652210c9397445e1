//! `webhelm demo`: a real MCP client does a small job on a built-in site, through a real server and browser.

mod site;

use std::{io::Write, path::Path, time::Instant};

use anyhow::{Context, bail, ensure};
use rmcp::{
    RoleClient, ServiceExt, model::CallToolRequestParams, service::RunningService, transport::TokioChildProcess,
};
use serde_json::{Value, json};

use self::site::Site;

struct Client(RunningService<RoleClient, ()>);

/// The server gets the `flags` that the demo got.
pub async fn run(flags: Vec<String>) -> anyhow::Result<()> {
    let site = Site::start().await.context("cannot serve the demo site on loopback")?;
    let (mut server, folder) = (tokio::process::Command::new(std::env::current_exe()?), tempfile::tempdir()?);
    let has_root = flags.iter().any(|flag| flag.starts_with("--file-root"));
    server.args(flags).env("WEBHELM_FILE_ROOT", folder.path());
    let client = Client(().serve(TokioChildProcess::new(server)?).await.context("the server did not start")?);
    let mut outcome = job(&client, &site).await;
    // Its files must not land among the person's own.
    if outcome.is_ok() && !has_root {
        outcome = flow(&client, &site, folder.path()).await;
    }
    client.0.cancel().await?;
    outcome
}

async fn job(client: &Client, site: &Site) -> anyhow::Result<()> {
    say("Open the site. The reply is the page, with a ref on each thing to act on.")?;
    let page = client.call("browser_navigate", json!({ "url": site.url })).await?;

    say("Sign in. Both fields are read back, and the password is never shown.")?;
    let fields = [field(&page, "\"User\"", "demo")?, field(&page, "\"Password\"", "open sesame")?];
    let page = client.call("browser_fill", json!({ "fields": fields, "submit": true })).await?;

    say("Fill a form in a frame. Its fields have no labels, so they are named from the cells beside them.")?;
    let fields = [
        field(&page, "\"Item\"", "Boiler")?,
        field(&page, "\"Site\"", "Oslo")?,
        field(&page, "\"Due\"", "2027-03-01")?,
    ];
    client.call("browser_fill", json!({ "fields": fields })).await?;

    say("\"File\" is only a table cell with a handler. It starts a timer, then a request; the reply has the result.")?;
    client.call("browser_click", json!({ "target": reference(&page, "clickable \"File\"")? })).await?;

    say("The list reused its rows: the Pump's button now belongs to another claim. Its old ref is refused.")?;
    let (refusal, failed) = client.attempt("browser_click", json!({ "target": reference(&page, "Pump")? })).await?;
    ensure!(failed, "a stale ref was accepted: {refusal}");

    say("Find the Pump again, and withdraw it. The dialog is reported, and stays open until it is answered.")?;
    let found = client.call("browser_snapshot", json!({ "find": "Pump" })).await?;
    client.call("browser_click", json!({ "target": reference(&found, "| Pump")? })).await?;
    client.call("browser_dialog", json!({ "accept": true })).await?;

    let items = site.items();
    ensure!(items == ["Boiler", "Valve"], "the site holds {items:?}");
    say("The site's own records agree: the Boiler is filed, and the Pump withdrawn.")
}

async fn flow(client: &Client, site: &Site, folder: &Path) -> anyhow::Result<()> {
    say("Now a whole sheet of claims. File one more, and save that as a flow.")?;
    client.call("browser_flow", json!({ "action": "start" })).await?;
    let values = [("Item", "Crane"), ("Site", "Perth"), ("Due", "2027-04-01")];
    let fields = values.map(|(name, value)| json!({ "target": format!("label={name}"), "value": value }));
    client.call("browser_fill", json!({ "fields": fields, "submit_with": "text=File" })).await?;
    let inputs = values.map(|(name, value)| json!({ "name": name, "value": value }));
    client.call("browser_flow", json!({ "action": "save", "file": "claim.toml", "inputs": inputs })).await?;

    say("Run it for each row, with no model. The second run finds them all done, and sends none again.")?;
    std::fs::write(
        folder.join("claims.csv"),
        "Item;Site;Due\nDrill;Lima;2.4.2027\nFan;Oslo;3.4.2027\nGate;Oslo;4.4.2027\n",
    )?;
    for _ in 0..2 {
        client.call("browser_flow", json!({ "action": "run", "file": "claim.toml", "rows": "claims.csv" })).await?;
    }
    let items = site.items();
    ensure!(items == ["Gate", "Fan", "Drill", "Crane", "Boiler", "Valve"], "the site holds {items:?}");
    say("Done. The site has each of those claims once.")
}

impl Client {
    /// Prints a call and its reply. Returns the reply, and whether it is an error.
    async fn attempt(&self, tool: &'static str, arguments: Value) -> anyhow::Result<(String, bool)> {
        writeln!(std::io::stdout(), "> {tool} {arguments}")?;
        let started = Instant::now();
        let result = self
            .0
            .call_tool(CallToolRequestParams::new(tool).with_arguments(serde_json::from_value(arguments)?))
            .await?;
        let texts: Vec<_> = result.content.iter().filter_map(|block| Some(&*block.as_text()?.text)).collect();
        let (reply, failed) = (texts.join("\n"), result.is_error == Some(true));
        let cost = format!(
            "{}{} ms, {} bytes",
            if failed { "error, " } else { "" },
            started.elapsed().as_millis(),
            reply.len()
        );
        writeln!(std::io::stdout(), "  {}\n  ({cost})", reply.replace('\n', "\n  "))?;
        Ok((reply, failed))
    }

    async fn call(&self, tool: &'static str, arguments: Value) -> anyhow::Result<String> {
        match self.attempt(tool, arguments).await? {
            (reply, false) => Ok(reply),
            (reply, true) => bail!("{tool} failed: {reply}"),
        }
    }
}

fn say(comment: &str) -> anyhow::Result<()> {
    Ok(writeln!(std::io::stdout(), "\n# {comment}")?)
}

/// The first ref after some words on a line of a reply, as a model would pick it.
fn reference(reply: &str, words: &str) -> anyhow::Result<String> {
    let found = reply.lines().find_map(|line| line.split_once(words)?.1.split_once('[')?.1.split_once(']'));
    found.map(|(reference, _)| reference.to_owned()).with_context(|| format!("the reply has no ref after {words}"))
}

fn field(reply: &str, name: &str, value: &str) -> anyhow::Result<Value> {
    Ok(json!({ "target": reference(reply, name)?, "value": value }))
}
