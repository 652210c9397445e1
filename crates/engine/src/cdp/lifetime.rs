//! How a session comes by its Chromium, or by a context in one that runs, and how it leaves.

use std::{any::Any, path::Path, sync::Arc};

use futures::future::{join_all, try_join_all};
use parking_lot::Mutex;
use serde_json::json;
use tokio_tungstenite::WebSocketStream;

use super::{
    Cdp,
    contexts::Contexts,
    launch,
    targets::{Targets, auto_attach},
    trust::LentTrust,
};
use crate::{
    Description, Endpoint, Error, Launch, Monitor, Quirks, Result,
    connection::{Connection, Duplex, Reply},
    host::{Host, RemoteEnd},
    monitor::State,
    process::await_launch,
    sign_in,
    wire::text,
};

/// What the sessions in one browser share.
pub(super) struct Browser {
    pub contexts: Arc<Contexts>,
    pub host: Host,
    description: Description,
    downloads: Option<std::path::PathBuf>,
    trust: Mutex<Option<LentTrust>>,
}

impl Cdp {
    async fn first(
        contexts: Arc<Contexts>,
        description: Description,
        host: Host,
        trust: Option<LentTrust>,
    ) -> Result<Self> {
        let targets = contexts.first().ok_or(Error::BrowserGone)?;
        let (description, downloads) = (Description { takes_logins: true, ..description }, targets.downloads.clone());
        Ok(Self::new(Browser { contexts, host, description, downloads, trust: trust.into() }.into(), targets)
            .checked()
            .await)
    }

    fn new(browser: Arc<Browser>, targets: Arc<Targets>) -> Self {
        let lasting_profile = browser.description.lasting_profile && targets.context.is_none();
        Self { description: Description { lasting_profile, ..browser.description.clone() }, browser, targets }
    }

    async fn checked(mut self) -> Self {
        self.description.remarks.extend(self.targets.check_socket_rules().await);
        self
    }

    /// A context in the browser that runs with these settings, or else that browser.
    pub(crate) async fn launch(executable: &Path, launch: &Launch) -> Result<Self> {
        let slot = launch.slot(executable);
        let mut slot = slot.lock().await;
        if let Some(browser) = slot.as_ref().and_then(|running| running.upgrade()?.downcast().ok())
            // The browser may be ending, or its administrator may forbid contexts.
            && let Ok(joined) = await_launch(Self::join(browser, launch)).await
        {
            return Ok(joined);
        }
        let started = Self::start(executable, launch).await?;
        *slot = Some(Arc::downgrade(&(started.browser.clone() as Arc<dyn Any + Send + Sync>)));
        Ok(started)
    }

    async fn start(executable: &Path, launch: &Launch) -> Result<Self> {
        let (process, (pipes, trust)) = launch::start(executable, launch).await?;
        let contexts = Connection::over_pipes(pipes, |connection| {
            Contexts::new(Targets::new(connection, Monitor::default(), launch, Some(process.downloads())))
        });
        match await_launch(set_up(&contexts)).await {
            Ok(product) => {
                Self::first(contexts, launch.describe(product, "cdp", &process), Host::us(process), trust).await
            }
            Err(error) => {
                contexts.connection.close();
                Err(process.explain_failure(error).await)
            }
        }
    }

    async fn join(browser: Arc<Browser>, launch: &Launch) -> Result<Self> {
        let connection = browser.contexts.connection.clone();
        let context = match browser.description.lasting_profile && browser.contexts.first().is_none() {
            true => None,
            false => {
                let made = connection.send(None, "Target.createBrowserContext", json!({})).await?;
                Some(text(&made["browserContextId"]).to_owned())
            }
        };
        let targets = Targets::new(connection, Monitor::default(), launch, browser.downloads.clone());
        let targets = Arc::new(Targets { context, ..targets });
        if !browser.contexts.join(&targets) {
            return Err(Error::BrowserGone);
        }
        let mut joined = Self::new(browser, targets);
        let tab =
            joined.targets.send_in_context("Target.createTarget", json!({ "url": "about:blank", "newWindow": true }));
        tokio::try_join!(joined.targets.watch_downloads(), tab, await_tab(&joined.targets))?;
        if joined.browser.description.lasting_profile && !joined.description.lasting_profile {
            let remark = "Another session has the user's profile, so this one starts signed out, and keeps nothing.";
            joined.description.remarks.push(remark.into());
        }
        Ok(joined.checked().await)
    }

    pub(crate) async fn attach(endpoint: &Endpoint, launch: &Launch) -> Result<Self> {
        let socket = endpoint.connect(launch).await?;
        let contexts = Connection::over_socket(socket, |connection| {
            Contexts::new(Targets::new(connection, Monitor::default(), launch, None))
        });
        let greet = async {
            let targets = contexts.first().ok_or(Error::BrowserGone)?;
            let version = targets.connection.send(None, "Browser.getVersion", json!({})).await?;
            targets.watch_downloads().await?;
            targets.join().await.map(|()| version)
        };
        let version = await_launch(greet).await.map_err(|error| {
            contexts.connection.close();
            Error::Attach(format!("it does not work as Chrome or Edge does ({error})"))
        })?;
        let description = Description {
            headless: text(&version["userAgent"]).contains("Headless"),
            ..Description::attached(text(&version["product"]).to_owned(), "cdp")
        };
        Self::first(contexts, description, Host::Person, None).await
    }

    /// Takes over the browser that a WebDriver session has started.
    pub(crate) async fn drive(
        socket: WebSocketStream<impl Duplex>,
        session: Arc<dyn RemoteEnd>,
        launch: &Launch,
    ) -> Result<Self> {
        let contexts = Connection::over_socket(socket, |connection| {
            Contexts::new(Targets::new(connection, session.monitor(), launch, session.local_downloads()))
        });
        session.tie(contexts.connection.clone());
        let product = await_launch(set_up(&contexts)).await.inspect_err(|_| contexts.connection.close())?;
        let description = Description { product, ..session.describe("cdp", launch, Quirks::default()) };
        Self::first(contexts, description, Host::Driver(session), None).await
    }

    /// Takes this session out of the browser. With others left there, these are the commands that remove what it had.
    fn leave(&self) -> Option<Vec<Reply>> {
        if self.browser.contexts.leave(&self.targets)? == 0 {
            return Some(Vec::new());
        }
        let mut commands = vec![self.browser.contexts.intercept()];
        if self.targets.context.is_some() {
            commands.push(self.targets.send_in_context("Target.disposeBrowserContext", json!({})));
        } else {
            let tabs = self.targets.monitor.tab_ids().into_iter();
            commands.extend(tabs.map(|tab| self.send(None, "Target.closeTarget", json!({ "targetId": *tab.0 }))));
            commands.extend(
                (!self.description.lasting_profile).then(|| self.send(None, "Storage.clearCookies", json!({}))),
            );
        }
        Some(commands)
    }

    pub(super) async fn end(&self) {
        if self.description.lasting_profile {
            let _ = tokio::time::timeout(sign_in::PATIENCE, self.keep_session_cookies()).await;
        }
        match self.leave() {
            Some(commands) if commands.is_empty() => {
                self.browser.host.end(|| self.send(None, "Browser.close", json!({}))).await;
                // All that we set belongs to the connection, and ends with it.
                self.targets.connection.close();
                self.browser.trust.lock().take();
            }
            commands => drop(tokio::time::timeout(sign_in::PATIENCE, join_all(commands.unwrap_or_default())).await),
        }
        self.targets.monitor.update(|state| state.gone = true);
    }
}

impl Drop for Cdp {
    fn drop(&mut self) {
        self.leave();
    }
}

async fn await_tab(targets: &Targets) -> Result<()> {
    let ready =
        |state: &State| if state.gone { Some(Err(Error::BrowserGone)) } else { state.tabs.first().map(|_| Ok(())) };
    targets.monitor.until(ready).await
}

/// Turns on what we need of the whole browser, and returns its name and version.
async fn set_up(contexts: &Contexts) -> Result<String> {
    let targets = contexts.first().ok_or(Error::BrowserGone)?;
    let send = |method, params| contexts.connection.send(None, method, params);
    let replies = try_join_all([
        send("Browser.getVersion", json!({})),
        contexts.intercept(),
        targets.watch_downloads(),
        send("Target.setAutoAttach", auto_attach(&["page"])),
    ])
    .await?;
    await_tab(&targets).await.map(|()| text(&replies[0]["product"]).to_owned())
}
