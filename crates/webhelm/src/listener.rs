//! Accepts HTTP connections, and knows of each whether it comes from this account.

use std::{io, net::SocketAddr};

use axum::{
    Router,
    extract::{ConnectInfo, Request, State, connect_info::Connected},
    http::StatusCode,
    middleware::{self, Next},
    response::{IntoResponse, Response},
    serve::{IncomingStream, Listener},
};
use tokio::net::{TcpListener, TcpStream};
use webhelm_engine::account;

#[derive(Clone, Copy, Debug)]
pub struct Peer {
    /// The system has said so. False where it says otherwise, or nothing.
    pub same_account: bool,
}

struct Identifying(TcpListener);

impl Listener for Identifying {
    type Io = TcpStream;
    type Addr = Peer;

    async fn accept(&mut self) -> (TcpStream, Peer) {
        let (stream, address): (_, SocketAddr) = Listener::accept(&mut self.0).await;
        // An event stream writes small pieces, and each would wait for the last one's acknowledgement.
        let _ = stream.set_nodelay(true);
        let here = |ours: SocketAddr| ours.ip() == address.ip() || address.ip().to_canonical().is_loopback();
        let same_account = stream.local_addr().is_ok_and(here) && account::is_same_account(&stream).await;
        (stream, Peer { same_account })
    }

    fn local_addr(&self) -> io::Result<Peer> {
        Ok(Peer { same_account: true })
    }
}

impl Connected<IncomingStream<'_, Identifying>> for Peer {
    fn connect_info(stream: IncomingStream<'_, Identifying>) -> Self {
        *stream.remote_addr()
    }
}

/// Serves everyone. Each request has a `ConnectInfo<Peer>`.
pub async fn serve(listener: TcpListener, routes: Router) -> io::Result<()> {
    axum::serve(Identifying(listener), routes.into_make_service_with_connect_info::<Peer>()).await
}

/// Serves pages that hold nothing of the person's: to this account alone, where the system can tell.
pub async fn serve_samples(listener: TcpListener, routes: Router) -> io::Result<()> {
    let routes = routes.layer(middleware::from_fn_with_state(can_tell().await.unwrap_or(false), admit_own_account));
    serve(listener, routes).await
}

async fn can_tell() -> io::Result<bool> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let _ours = TcpStream::connect(listener.local_addr()?).await?;
    Ok(account::is_same_account(&listener.accept().await?.0).await)
}

async fn admit_own_account(
    State(can_tell): State<bool>,
    ConnectInfo(peer): ConnectInfo<Peer>,
    request: Request,
    next: Next,
) -> Response {
    match peer.same_account || !can_tell {
        true => next.run(request).await,
        false => (StatusCode::FORBIDDEN, "This serves only the account that started it.").into_response(),
    }
}
