//! Serves HTTP so that each request can tell whether it comes from this account.

use std::io;

use axum::{
    Router,
    extract::{ConnectInfo, Request, State, connect_info::Connected},
    http::StatusCode,
    middleware::{self, Next},
    response::{IntoResponse, Response},
    serve::IncomingStream,
};
use tokio::net::{TcpListener, TcpStream};
use webhelm_engine::account::Peer;

#[derive(Clone)]
struct Connection(Peer);

impl Connected<IncomingStream<'_, TcpListener>> for Connection {
    fn connect_info(stream: IncomingStream<'_, TcpListener>) -> Self {
        // An event stream writes small pieces, and each would wait for the last one's acknowledgement.
        let _ = stream.io().set_nodelay(true);
        Self(Peer::of(stream.io()))
    }
}

/// Serves everyone.
pub async fn serve(listener: TcpListener, routes: Router) -> io::Result<()> {
    axum::serve(listener, routes.into_make_service_with_connect_info::<Connection>()).await
}

/// For a request that came through [`serve`].
pub async fn is_from_this_account(request: &axum::http::Extensions) -> bool {
    let Some(ConnectInfo(Connection(peer))) = request.get() else { return false };
    peer.is_same_account().await
}

/// Serves pages that hold nothing of the person's: to this account alone, where the system can tell.
pub async fn serve_samples(listener: TcpListener, routes: Router) -> io::Result<()> {
    let routes = routes.layer(middleware::from_fn_with_state(can_tell().await.unwrap_or(false), admit_own_account));
    serve(listener, routes).await
}

async fn can_tell() -> io::Result<bool> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let _ours = TcpStream::connect(listener.local_addr()?).await?;
    let (accepted, _) = listener.accept().await?;
    Ok(Peer::of(&accepted).is_same_account().await)
}

async fn admit_own_account(State(can_tell): State<bool>, request: Request, next: Next) -> Response {
    match !can_tell || is_from_this_account(request.extensions()).await {
        true => next.run(request).await,
        false => (StatusCode::FORBIDDEN, "This serves only the account that started it.").into_response(),
    }
}
