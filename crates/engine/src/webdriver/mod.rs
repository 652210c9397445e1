//! Browsers behind a WebDriver server or a Selenium Grid.
//!
//! The server starts and ends the browser. Where its session offers CDP or BiDi, the engine for that takes over, since
//! classic WebDriver has no events and runs one command at a time.

mod capabilities;
mod classic;
mod commands;
mod content_filter;
mod http;
mod ie;
mod local;
mod proxy;
mod session;
mod transfer;

use std::{fs, path::Path, sync::Arc};

use serde_json::{Value, json};
use url::Url;

use self::{classic::Classic, http::Http};
pub(crate) use self::{ie::start as start_ie, local::start, session::DriverSession};
use crate::{
    Endpoint, Engine, Error, Launch, Result, Server, bidi::Bidi, cdp::Cdp, firefox, host::RemoteEnd, launch::brand_of,
    loopback, process::Brand, wire::text,
};

pub(crate) async fn connect(server: &Server, launch: &Launch) -> Result<Box<dyn Engine>> {
    if let Some(profile) = launch.user_data_dir.as_deref().filter(|profile| is_untouched_by_drivers(profile)) {
        return Err(Error::ProfileAtRisk(profile.to_owned()));
    }
    let session = DriverSession::create(server, launch, json!({})).await?;
    let engine = async {
        if brand_of(text(&session.granted["browserName"])) == Some(Brand::Firefox) {
            firefox::require_supported(text(&session.granted["browserVersion"]))?;
        }
        if *launch.capabilities.get("webSocketUrl") != false
            && let Some(engine) = upgrade(&session, launch).await?
        {
            session.keep_alive();
            if !session.shares_disk() {
                session.fetch_downloads();
            }
            return Ok(engine);
        }
        Ok(Box::new(Classic::new(session.clone(), launch, None).await?) as Box<dyn Engine>)
    };
    let engine = engine.await;
    if engine.is_err() {
        session.end().await;
    }
    engine
}

/// Whether this is a profile in use that still has Safe Browsing on. Drivers turn that and much else off, for good.
fn is_untouched_by_drivers(profile: &Path) -> bool {
    let read = |file| fs::read_to_string(profile.join(file)).ok();
    let chromium = read("Default/Preferences").and_then(|settings| serde_json::from_str::<Value>(&settings).ok());
    chromium.is_some_and(|settings| settings["safebrowsing"]["enabled"] != false)
        || read("prefs.js").is_some_and(|settings| !settings.contains("app.update.disabledForTesting"))
}

/// The engine for the richer protocol that a session offers, if we can reach it.
async fn upgrade(session: &Arc<DriverSession>, launch: &Launch) -> Result<Option<Box<dyn Engine>>> {
    let granted = &session.granted;
    let firefox = brand_of(text(&granted["browserName"])) == Some(Brand::Firefox);
    let offer = Url::parse(text(&granted[if firefox { "webSocketUrl" } else { "se:cdp" }])).ok();
    let socket = match offer {
        // A Grid's own idea of its address is often not the one that reaches it, and only that one gets our credentials.
        Some(url) if url.path().contains("/se/") => {
            session
                .commands
                .http
                .socket(&format!("{}/se/{}", session.commands.path, if firefox { "bidi" } else { "cdp" }))
                .await
        }
        Some(url) if url.scheme() == "wss" || (loopback::is_local(&url) && session.shares_disk()) => {
            let origin = url.origin().ascii_serialization().replacen("ws", "http", 1);
            let Ok(server) = origin.parse() else { return Ok(None) };
            Http::new(&server)?.socket(&url[url::Position::BeforePath..]).await
        }
        _ => None,
    };
    match socket {
        Some(socket) if firefox => {
            let version = text(&granted["browserVersion"]);
            return Ok(Some(Box::new(Bidi::drive(socket, session.clone(), version, launch).await?)));
        }
        Some(socket) => return Ok(Some(Box::new(Cdp::drive(socket, session.clone(), launch).await?))),
        None => {}
    }
    let address =
        ["goog:chromeOptions", "ms:edgeOptions"].iter().find_map(|vendor| granted[vendor]["debuggerAddress"].as_str());
    let endpoint = address.filter(|_| session.shares_disk()).and_then(|address| address.parse().ok());
    match endpoint {
        Some(endpoint @ Endpoint::Url(_)) if let Ok(socket) = endpoint.connect(launch).await => {
            Ok(Some(Box::new(Cdp::drive(socket, session.clone(), launch).await?)))
        }
        _ => Ok(None),
    }
}
