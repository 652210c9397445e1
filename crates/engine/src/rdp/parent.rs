//! Our fixed script in Firefox's parent process. Only JSON values are ever added to its source.

use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};

use super::client::Client;
use crate::{
    Error, Launch, Result,
    wire::{self, text},
};

pub(super) struct Parent {
    client: Client,
    console: String,
    /// Tells our script from those of other connections.
    name: String,
    /// Whether the content processes took their part of it.
    pub trusted_input: bool,
}

impl Parent {
    pub async fn start(client: &Client, launch: &Launch) -> Result<Self> {
        let process = client.send("root", "getProcess", json!({ "id": 0 })).await?;
        let target = client.send(text(&process["processDescriptor"]["actor"]), "getTarget", json!({})).await?;
        let console = text(&target["process"]["consoleActor"]).to_owned();
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let name = format!("webhelm:{}:{}", std::process::id(), now.as_nanos());
        let settings = json!({
            "name": name, "content": include_str!("../../js/firefox/content.js"), "preload": launch.preload,
            "filtered": launch.filter.restricts_network(),
        });
        let request = json!({
            "source": include_str!("../../js/firefox/parent.js"), "extras": include_str!("../../js/firefox/extras.js"),
            "settings": settings,
        });
        let input =
            client.evaluate(&console, format!("({})({request})", include_str!("../../js/firefox/start.js"))).await?;
        Ok(Self { client: client.clone(), console, name, trusted_input: input == "trusted" })
    }

    pub async fn ask(&self, op: &'static str, mut request: Value) -> Result<Value> {
        (request["name"], request["op"]) = (self.name.as_str().into(), op.into());
        let source = format!("({})({request})", include_str!("../../js/firefox/ask.js"));
        let reply = self.client.string(self.client.evaluate(&self.console, source).await?).await?.unwrap_or_default();
        let refused = |message| Error::Protocol { method: op, message };
        let mut reply: Value = wire::parse(reply.into_bytes()).map_err(|error| refused(error.to_string()))?;
        match reply["error"].as_str() {
            Some("gone") => Err(Error::DocumentGone),
            Some("no places") => Err(Error::Unsupported("emulate a language or a time zone in ESR 140")),
            Some(message) => Err(refused(message.to_owned())),
            None => Ok(reply["value"].take()),
        }
    }
}
