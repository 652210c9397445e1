//! Greets a running Firefox, and gets ready to work in the tab that is in front.

use std::{sync::Arc, time::Duration};

use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use super::{Rdp, client::Client, parent::Parent, refresh::THROTTLE, tabs::Tabs, transport};
use crate::{
    Address, Description, Engine, Error, Launch, Quirks, Result, firefox,
    process::await_launch,
    wire::{self, text},
};

/// Firefox greets at once, unless it first asks the person.
const GREETING_PATIENCE: Duration = Duration::from_secs(120);

impl Rdp {
    pub(crate) async fn attach(address: &Address, launch: &Launch) -> Result<Self> {
        let mut transport = match (transport::connect(address).await, address) {
            (Err(_), Address::WebSocket(url)) if launch.falls_back => {
                transport::connect(&Address::Tcp(url.clone())).await?
            }
            (transport, _) => transport?,
        };
        let greet = async {
            // A server of another protocol would wait in silence for our first word. Firefox ignores or refuses this one.
            transport.outgoing.send(json!({ "to": "nobody", "type": "hello" }).to_string()).await.ok()?;
            wire::parse::<Value>(transport.incoming.next().await?).ok().filter(|greeting| greeting["from"] == "root")
        };
        timeout(GREETING_PATIENCE, greet).await.map_err(|_| address.silent())?.ok_or_else(|| {
            Error::AttachFirefox(format!("{address} declined the connection, or is not Firefox's debugger server"))
        })?;
        let tabs = Client::start(transport, |client| Arc::new(Tabs::new(client, launch.filter.clone())));
        // A call that is cancelled here must not leave the connection behind.
        let mut engine = Self {
            tabs,
            description: Description::attached(String::new(), "rdp"),
            screenshots: String::new(),
            upload_piece: launch.upload_piece,
        };
        match await_launch(engine.set_up(launch)).await {
            Ok(()) => Ok(engine),
            Err(error @ Error::OldFirefox { .. }) => Err(error),
            Err(error) => Err(Error::AttachFirefox(format!("it does not work as Firefox does ({error})"))),
        }
    }

    async fn set_up(&mut self, launch: &Launch) -> Result<()> {
        let Tabs { client, parent, .. } = &*self.tabs;
        let root = client.send("root", "getRoot", json!({})).await?;
        let device = client.send(text(&root["deviceActor"]), "getDescription", json!({})).await.unwrap_or_default();
        let version = text(&device["value"]["version"]);
        firefox::require_supported(version)?;
        // A Firefox that has only just started has no window yet.
        while client.send("root", "listTabs", json!({})).await?["tabs"][0].is_null() {
            sleep(THROTTLE).await;
        }
        match Parent::start(client, launch).await {
            Ok(started) => drop(parent.set(started)),
            Err(error) => tracing::warn!("Firefox's parent process is closed to us, so input is synthetic: {error}"),
        }
        tokio::spawn(self.tabs.clone().run());
        self.tabs.list().await?;
        if let Some(size) = launch.viewport.filter(|_| parent.get().is_some()) {
            self.resize(size).await?;
        }
        let front = match self.monitor().read(|state| state.first_shown(&*launch.filter)) {
            Some(front) => front,
            None => self.open_tab().await?,
        };
        self.monitor().update(|state| state.put_first(&front));
        self.tabs.choose(&front).await?;
        let quirks =
            Quirks { input_per_frame: true, no_html5_drag: true, no_change_after_insert: true, ..Quirks::default() };
        self.description = Description {
            trusted_input: parent.get().is_some_and(|parent| parent.trusted_input),
            quirks,
            remarks: Vec::from_iter(launch.unfiltered().filter(|_| parent.get().is_none())),
            ..Description::attached(format!("Firefox/{version}"), "rdp")
        };
        self.screenshots = text(&root["screenshotActor"]).to_owned();
        Ok(())
    }
}
