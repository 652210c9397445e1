//! The console: a web page on which a person works in the browser's page, tries calls, and watches and approves the agent's.
//!
//! It has a port of its own on loopback, wherever MCP is served. Its token is in the link's fragment, which no request
//! carries, and the page sends it as a header, which no other site can.

mod live;
mod shortcuts;

use std::{io, sync::Arc};

use axum::{
    Json, Router,
    extract::{Query, Request, State},
    http::{HeaderValue, StatusCode, header},
    middleware::{self, Next},
    response::{Html, IntoResponse, Response},
    routing::{get, post},
};
use base64::{Engine as _, prelude::BASE64_STANDARD};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;

use crate::{
    mcp::{Caller, Service},
    sessions::{Client, DEFAULT_SESSION, Ending, Handover},
    toolsets::ToolCall,
};

const HEADERS: [(header::HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; \
         frame-ancestors 'none'; form-action 'none'; base-uri 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
];

pub struct Console {
    listener: TcpListener,
    pub port: u16,
    token: String,
}

type Served = State<Arc<Service>>;

impl Console {
    pub async fn open() -> io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        Ok(Self { port: listener.local_addr()?.port(), listener, token: uuid::Uuid::new_v4().simple().to_string() })
    }

    pub fn link(&self) -> String {
        format!("http://127.0.0.1:{}/#{}", self.port, self.token)
    }

    pub async fn serve(self, service: Arc<Service>) -> io::Result<()> {
        let file = |kind: &'static str, content: &'static str| get(([(header::CONTENT_TYPE, kind)], content));
        let script = |content| file("text/javascript; charset=utf-8", content);
        let routes = Router::new()
            .route("/", get(Html(include_str!("page/index.html"))))
            .route("/console.css", file("text/css; charset=utf-8", include_str!("page/console.css")))
            .route("/icon.svg", file("image/svg+xml", include_str!("page/icon.svg")))
            .route("/main.js", script(include_str!("page/main.js")))
            .route("/common.js", script(include_str!("page/common.js")))
            .route("/composer.js", script(include_str!("page/composer.js")))
            .route("/hands.js", script(include_str!("page/hands.js")))
            .route("/marks.js", script(include_str!("page/marks.js")))
            .route("/pictures.js", script(include_str!("page/pictures.js")))
            .route("/log.js", script(include_str!("page/log.js")))
            .route("/questions.js", script(include_str!("page/questions.js")))
            .route("/sessions.js", script(include_str!("page/sessions.js")))
            .route("/view.js", script(include_str!("page/view.js")))
            .route("/api/about", get(about))
            .route("/api/news", get(news))
            .route("/api/pictures", get(pictures))
            .route("/api/view", get(live::view))
            .route("/api/input", post(live::input))
            .route("/api/hand-back", post(live::hand_back))
            .route("/api/call", post(call))
            .route("/api/answer", post(answer))
            .layer(middleware::from_fn_with_state(Arc::new((format!("127.0.0.1:{}", self.port), self.token)), admit));
        let mut handovers = service.offer.sessions.handovers.subscribe();
        let tell_of_handovers = async {
            while handovers.changed().await.is_ok() {
                service.console.revise();
            }
        };
        tokio::select! {
            served = axum::serve(self.listener, routes.with_state(service.clone())) => served,
            () = tell_of_handovers => Ok(()),
        }
    }
}

async fn admit(State(own): State<Arc<(String, String)>>, request: Request, next: Next) -> Response {
    let ((host, token), headers) = (&*own, request.headers());
    let given = headers.get("x-console-token").map(HeaderValue::as_bytes).unwrap_or_default();
    let mut response = if headers.get(header::HOST).is_none_or(|given| given != host) {
        (StatusCode::FORBIDDEN, "Open the link that webhelm console prints.").into_response()
    } else if request.uri().path().starts_with("/api/") && !bool::from(given.ct_eq(token.as_bytes())) {
        (StatusCode::UNAUTHORIZED, "This link has the wrong token. Run webhelm console for the right one.")
            .into_response()
    } else {
        next.run(request).await
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

async fn about(State(service): Served) -> Json<Value> {
    let settings = &service.offer.settings;
    let tools =
        service.offer.tools().map(|(tool, schema)| json!({ "name": tool.name, "about": tool.about, "schema": schema }));
    Json(json!({
        "version": env!("CARGO_PKG_VERSION"), "toolset": format!("{:?}", settings.toolset()).to_lowercase(),
        "policy": settings.policy_name().map(|name| name.to_string_lossy()), "tools": tools.collect::<Value>(),
        "shortcuts": shortcuts::of(settings.toolset()),
    }))
}

#[derive(Deserialize)]
struct Since {
    since: Option<u64>,
}

async fn news(State(service): Served, Query(Since { since }): Query<Since>) -> Json<Value> {
    let (mut news, sessions) = (service.console.news(since, &service.offer).await, &service.offer.sessions);
    news["sessions"] = sessions.names().into();
    let held = |(session, its): (&String, &Arc<Handover>)| json!({ "session": session, "reason": its.reason, "scripted": its.seat.is_scripted });
    news["handovers"] = sessions.handovers.borrow().iter().map(held).collect();
    Json(news)
}

fn encoded(pngs: &[Vec<u8>]) -> Value {
    pngs.iter().map(|png| BASE64_STANDARD.encode(png)).collect()
}

#[derive(Deserialize)]
struct OfCall {
    id: u64,
}

async fn pictures(State(service): Served, Query(OfCall { id }): Query<OfCall>) -> Json<Value> {
    Json(encoded(&service.console.pictures(id)))
}

#[derive(Deserialize)]
struct Order {
    tool: String,
    arguments: Map<String, Value>,
    session: String,
}

async fn call(State(service): Served, Json(Order { tool, arguments, session }): Json<Order>) -> Json<Value> {
    let sessions = &service.offer.sessions;
    // Who turns from the page to a tool is done with the page.
    if let Some(taken) = sessions.handover(&session).filter(|handover| handover.reason.is_none()) {
        taken.end(Ending::HandedBack);
        taken.ended().await;
    }
    let client = Client::Shared(Some(session).filter(|session| session != DEFAULT_SESSION));
    let reply = service.reply(&ToolCall { tool, arguments, client, client_root: None }, Caller::Console).await;
    let said = reply.data.iter().chain([&reply.text]).map(String::as_str).collect::<Vec<_>>().join("\n");
    Json(
        json!({ "failed": reply.failed, "text": sessions.policy().mask_credentials(&said), "pictures": encoded(&reply.pngs) }),
    )
}

#[derive(Deserialize)]
struct Answer {
    id: u64,
    approve: bool,
}

async fn answer(State(service): Served, Json(Answer { id, approve }): Json<Answer>) -> Json<bool> {
    Json(service.console.answer(id, approve))
}
