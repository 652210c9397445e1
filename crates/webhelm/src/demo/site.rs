//! The demo's site: a claims desk with the habits of old intranet applications.

use std::{io, sync::Arc};

use axum::{
    Form, Router,
    extract::State,
    response::{Html, Redirect},
    routing::{get, post},
};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::net::TcpListener;

#[derive(Serialize, Deserialize)]
struct Claim {
    #[serde(default)]
    number: u32,
    item: String,
    site: String,
    due: String,
}

#[derive(Deserialize)]
struct Withdrawal {
    number: u32,
}

/// Newest first.
type Claims = Arc<Mutex<Vec<Claim>>>;

pub struct Site {
    pub url: String,
    claims: Claims,
}

impl Site {
    pub async fn start() -> io::Result<Self> {
        let claim = |number, item: &str, site: &str, due: &str| Claim {
            number,
            item: item.into(),
            site: site.into(),
            due: due.into(),
        };
        let claims = Arc::new(Mutex::new(vec![
            claim(1002, "Pump", "Lima", "2027-02-10"),
            claim(1001, "Valve", "Oslo", "2027-01-15"),
        ]));
        let routes = Router::new()
            .route("/", get(Html(include_str!("site/sign-in.html"))).post(async || Redirect::to("/desk")))
            .route("/desk", get(Html(include_str!("site/desk.html"))))
            .route("/desk.js", get(([("content-type", "text/javascript")], include_str!("site/desk.js"))))
            .route("/new", get(Html(include_str!("site/new.html"))))
            .route("/claims", get(list).post(file))
            .route("/withdraw", post(withdraw))
            .with_state(claims.clone());
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let url = format!("http://{}/", listener.local_addr()?);
        tokio::spawn(crate::listener::serve_samples(listener, routes));
        Ok(Self { url, claims })
    }

    pub fn items(&self) -> Vec<String> {
        self.claims.lock().iter().map(|claim| claim.item.clone()).collect()
    }
}

async fn list(State(claims): State<Claims>) -> String {
    serde_json::json!(*claims.lock()).to_string()
}

async fn file(State(claims): State<Claims>, Form(claim): Form<Claim>) {
    let mut claims = claims.lock();
    let number = claims.first().map_or(1001, |newest| newest.number + 1);
    claims.insert(0, Claim { number, ..claim });
}

async fn withdraw(State(claims): State<Claims>, Form(withdrawal): Form<Withdrawal>) {
    claims.lock().retain(|claim| claim.number != withdrawal.number);
}
