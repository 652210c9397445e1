//! A proxy on loopback for a WebKit that we start, whose driver shows nothing of the network.
//!
//! It gives the request log, the allow-list and downloads, and puts the preload script into each page. For that it must
//! see inside HTTPS too. So the browser accepts any certificate, and the proxy checks the sites' own in its place.

mod documents;
mod forward;
mod questions;
mod tls;
mod traffic;

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
};

use futures::{FutureExt, future::BoxFuture};
use hyper::{Method, Request, Response, body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use reqwest::Body;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    net::TcpListener,
    sync::mpsc::UnboundedSender,
    task::JoinSet,
};

use self::forward::Forwarder;
pub(super) use self::{documents::file_name, questions::Question, traffic::Traffic};
use super::DriverSession;
use crate::{Error, Launch, Result, TabId, account::Peer, connection::Duplex};

/// The first byte of a TLS handshake.
const HANDSHAKE: u8 = 0x16;

pub(super) struct Proxy {
    listener: std::net::TcpListener,
    address: SocketAddr,
}

impl Proxy {
    pub fn bind() -> io::Result<Self> {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        Ok(Self { address: listener.local_addr()?, listener })
    }

    /// WebDriver's own `proxy` capability would have the browser speak TLS to the proxy itself. And as these are both
    /// flags of one program, no browser can take the second without the first.
    pub fn capabilities(&self) -> Value {
        json!({ "webkitgtk:browserOptions": { "args": [format!("--proxy=http://{}", self.address), "--ignore-tls-errors"] } })
    }

    /// Serves until the session ends. Requests are logged for the `active` tab.
    pub fn serve(
        self,
        session: &DriverSession,
        launch: &Launch,
        preload: &str,
        active: Arc<Mutex<Option<TabId>>>,
        questions: UnboundedSender<Question>,
    ) -> Result<Arc<Traffic>> {
        let failed = |reason: String| Error::Protocol { method: "its proxy", message: reason };
        let traffic = Arc::new(Traffic::new(session.monitor.clone(), active));
        let forwarder =
            Arc::new(Forwarder::new(traffic.clone(), launch, preload, &session.downloads, questions).map_err(failed)?);
        let listener = TcpListener::from_std(self.listener).map_err(|error| failed(error.to_string()))?;
        session.spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((stream, _)) = listener.accept().await {
                let _ = stream.set_nodelay(true);
                while connections.try_join_next().is_some() {}
                let forwarder = forwarder.clone();
                // Another account could raise dialogs and downloads here that would pass for the page's.
                connections.spawn(async move {
                    if Peer::of(&stream).is_same_account().await {
                        serve(stream, None, forwarder).await;
                    }
                });
            }
        });
        Ok(traffic)
    }
}

/// Serves one connection: from the browser to us, or inside a tunnel to `origin`.
fn serve(stream: impl Duplex, origin: Option<String>, forwarder: Arc<Forwarder>) -> BoxFuture<'static, ()> {
    let service = service_fn(move |request: Request<Incoming>| {
        let (origin, forwarder) = (origin.clone(), forwarder.clone());
        async move {
            if request.method() == Method::CONNECT {
                tokio::spawn(tunnel(request, forwarder));
                return Ok(Response::new(Body::default()));
            }
            if request.uri().path() == questions::PATH {
                return questions::ask(request, &forwarder.questions).await;
            }
            let url = format!("{}{}", origin.unwrap_or_default(), request.uri());
            forwarder.forward(&url, request).await
        }
    });
    http1::Builder::new().serve_connection(TokioIo::new(stream), service).with_upgrades().map(drop).boxed()
}

/// Ends a tunnel here, so that each request in it is judged by its whole address.
async fn tunnel(request: Request<Incoming>, forwarder: Arc<Forwarder>) -> Option<()> {
    let authority = request.uri().authority()?.to_string();
    let mut stream = BufReader::new(TokioIo::new(hyper::upgrade::on(request).await.ok()?));
    if stream.fill_buf().await.ok()?.first() == Some(&HANDSHAKE) {
        serve(forwarder.tls.accept(stream).await.ok()?, Some(format!("https://{authority}")), forwarder).await;
    } else {
        serve(stream, Some(format!("http://{authority}")), forwarder).await;
    }
    Some(())
}
