//! The doctor's pages, each in any document mode.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket},
    sync::Arc,
};

use axum::{
    Router,
    extract::{Path, State},
    response::{Html, IntoResponse},
    routing::get,
};
use parking_lot::Mutex;
use tokio::net::TcpListener;
use webhelm_engine::Route;

type Posts = Arc<Mutex<Vec<String>>>;

pub struct Site {
    /// It ends in a token, since a WebDriver server's browser may run under any account.
    base: String,
    posts: Posts,
}

impl Site {
    /// It listens on loopback, or on the address that faces a WebDriver server on another machine.
    pub async fn start(route: &Route) -> io::Result<Self> {
        let posts = Posts::default();
        let routes = Router::new().route("/{mode}/{page}", get(page).post(file)).with_state(posts.clone());
        let listener = TcpListener::bind((facing(route).unwrap_or(Ipv4Addr::LOCALHOST.into()), 0)).await?;
        let token = format!("/{}", uuid::Uuid::new_v4().simple());
        let (base, routes) = (format!("http://{}{token}", listener.local_addr()?), Router::new().nest(&token, routes));
        tokio::spawn(async { axum::serve(listener, routes).await });
        Ok(Self { base, posts })
    }

    pub fn url(&self, mode: Option<u64>, page: &str) -> String {
        format!("{}/{}/{page}", self.base, mode.unwrap_or(11))
    }

    pub fn take_posts(&self) -> Vec<String> {
        std::mem::take(&mut self.posts.lock())
    }
}

/// Connecting a UDP socket sends nothing, and picks the route.
fn facing(route: &Route) -> Option<IpAddr> {
    let Route::WebDriver(server) = route else { return None };
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
    socket.connect(server.addresses().into_iter().find(SocketAddr::is_ipv4)?).ok()?;
    Some(socket.local_addr().ok()?.ip())
}

async fn page(Path((mode, page)): Path<(u8, String)>) -> impl IntoResponse {
    let body = match &*page {
        "frameset" => include_str!("pages/frameset.html"),
        "form" => include_str!("pages/form.html"),
        "list" => include_str!("pages/list.html"),
        "filed" => include_str!("pages/filed.html"),
        _ => include_str!("pages/hello.html"),
    };
    let doctype = if mode == 5 { "" } else { "<!DOCTYPE html>" };
    let html = format!(r#"{doctype}<html><meta http-equiv="X-UA-Compatible" content="IE={mode}">{body}"#);
    ([("cache-control", "no-store")], Html(html))
}

async fn file(State(posts): State<Posts>, place: Path<(u8, String)>, form: String) -> impl IntoResponse {
    posts.lock().push(form);
    page(place).await
}
