//! Serves the tools: over MCP on stdio or HTTP, or over selenium-mcp's own protocol.

mod approval;
mod handler;
mod http;
mod input;
mod lines;
mod roots;
mod service;
mod stdio;

use std::{io, sync::Arc};

use rmcp::ServiceExt;
use tokio::sync::watch;
use webhelm_engine::process::{self, Owner};

use self::{handler::Handler, stdio::Stdio};
pub use self::{
    http::Door,
    service::{Caller, Service},
};
use crate::{
    activity::ConsoleState,
    config::{Protocol, Settings},
    logging,
    sessions::Sessions,
    toolsets::Offer,
};

/// A server whose settings are sound, and that has no client yet.
pub struct Server {
    pub service: Arc<Service>,
    owner: Arc<Owner>,
}

impl Server {
    /// `console` is its port, if it has one. A `shared` one is for several clients.
    pub fn new(settings: Settings, console: Option<u16>, shared: bool, owner: Arc<Owner>) -> anyhow::Result<Self> {
        let mut policy = settings.audited_policy()?;
        console.into_iter().for_each(|port| policy.close_console(port));
        let policy = Arc::new(policy);
        logging::mask_secrets(policy.clone());
        let sessions = Sessions::new(settings.launch(policy.clone(), owner.clone())?, policy).shared(shared);
        let service = Service {
            offer: Offer { sessions: sessions.into(), runs: Default::default(), settings },
            console: ConsoleState::default(),
            questions: Default::default(),
            stopping: watch::Sender::new(false),
        };
        Ok(Self { service: Arc::new(service), owner })
    }

    /// Serves one client on stdin and stdout, until it leaves.
    pub async fn serve_client(&self) -> io::Result<()> {
        match self.service.offer.settings.protocol() {
            Protocol::Mcp => serve_stdio(Handler::new(self.service.clone())).await,
            Protocol::Lines => lines::serve(&self.service).await,
        }
    }

    /// Goes on until `serving` ends, or we are told to stop. Then ends the browsers.
    pub async fn run(&self, serving: impl Future<Output = io::Result<()>>) -> anyhow::Result<()> {
        let Self { service, owner } = self;
        // A client shows nothing of a server that exits, so each call that needs the session tries again, and says this.
        match owner.claim() {
            Ok(()) => tracing::info!("webhelm {} has the session {}", env!("CARGO_PKG_VERSION"), owner.id),
            Err(error) => tracing::error!("{error}"),
        }
        let root = owner.root().to_owned();
        let sweep = tokio::task::spawn_blocking(move || {
            process::sweep();
            process::orphans::forget_old(&root);
        });
        let served = tokio::select! {
            served = serving => served,
            signal = stop_signal() => signal,
        };
        service.stopping.send_replace(true);
        service.offer.runs.end_all().await;
        service.offer.sessions.close_all().await;
        let swept = sweep.await;
        owner.release();
        Ok(served.and(Ok(swept?))?)
    }
}

async fn serve_stdio(handler: Handler) -> io::Result<()> {
    let (transport, output) = Stdio::open();
    match handler.serve(transport).await {
        Ok(running) => drop(running.waiting().await),
        Err(error) => tracing::info!("the client left before it began: {error}"),
    }
    output.flush().await;
    Ok(())
}

#[cfg(unix)]
pub async fn stop_signal() -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut terminate, mut hang_up) = (signal(SignalKind::terminate())?, signal(SignalKind::hangup())?);
    // Unless it is handled, SIGXFSZ ends a process whose file passes the user's limit. Now the write fails instead.
    let _file_too_large = signal(SignalKind::from_raw(25))?;
    tokio::select! {
        interrupt = tokio::signal::ctrl_c() => interrupt,
        _ = terminate.recv() => Ok(()),
        _ = hang_up.recv() => Ok(()),
    }
}

#[cfg(not(unix))]
pub async fn stop_signal() -> io::Result<()> {
    tokio::signal::ctrl_c().await
}
