//! A web server whose pages a test sets, and which remembers what it was asked.

use std::{collections::HashMap, convert::Infallible, net::TcpListener, sync::Arc, thread};

use axum::{
    Router,
    body::{Body, to_bytes},
    extract::{Request, State},
    response::Response,
};
use futures::{StreamExt, stream};
use parking_lot::Mutex;
use tokio::sync::watch;

use super::{Engine, in_repository};

/// Pages tell the site what happened to them with `log(…)`. It is synchronous, so it has arrived when the page goes on.
const LOG_SCRIPT: &str = "<meta charset=utf-8><link rel=icon href=data:,><script>function log(what) {\
    var request = new XMLHttpRequest(); request.open('POST', '/log', false); request.send(String(what)); }</script>";

#[derive(Clone)]
pub struct Answer {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: String,
    /// Nothing is sent until `Site::release`.
    held: bool,
    /// The body is sent, but does not end until `Site::release`.
    unfinished: bool,
}

impl Answer {
    pub fn text(body: &str) -> Self {
        Self { status: 200, headers: Vec::new(), body: body.into(), held: false, unfinished: false }
    }

    pub fn page(html: &str) -> Self {
        let doctype = if Engine::chosen().has_quirks_mode() { "" } else { "<!doctype html>" };
        Self::text(&format!("{doctype}{LOG_SCRIPT}{html}")).header("content-type", "text/html")
    }

    /// A page that is written for one of IE's document modes.
    pub fn in_mode(mode: u8, html: &str) -> Self {
        let head = format!(
            "{}<meta http-equiv=X-UA-Compatible content=IE={mode}>",
            if mode > 5 { "<!doctype html>" } else { "" }
        );
        Self::text(&format!("{head}{LOG_SCRIPT}{html}")).header("content-type", "text/html")
    }

    pub fn redirect(to: &str) -> Self {
        Self::text("").status(302).header("location", to)
    }

    pub fn attachment(name: &str, body: &str) -> Self {
        Self::text(body).header("content-disposition", &format!("attachment; filename=\"{name}\""))
    }

    pub fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub fn held(self) -> Self {
        Self { held: true, ..self }
    }

    pub fn unfinished(self) -> Self {
        Self { unfinished: true, ..self }
    }
}

struct Shared {
    answers: Mutex<HashMap<String, Answer>>,
    /// Path and query, and the body.
    requests: Mutex<Vec<(String, String)>>,
    released: watch::Sender<bool>,
}

pub struct Site {
    pub port: u16,
    shared: Arc<Shared>,
}

impl Site {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let port = listener.local_addr().unwrap().port();
        let shared = Arc::new(Shared {
            answers: Mutex::default(),
            requests: Mutex::default(),
            released: watch::channel(false).0,
        });
        let routes = Router::new().fallback(answer).with_state(shared.clone());
        thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), routes).await })
        });
        let site = Self { port, shared };
        site.answer("/log", Answer::text(""));
        site
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// The same server under a name that the browser takes for another site, and gives another process.
    pub fn other_origin(&self, path: &str) -> String {
        format!("http://localhost:{}{path}", self.port)
    }

    pub fn page(&self, path: &str, html: &str) -> &Self {
        self.answer(path, Answer::page(html))
    }

    pub fn answer(&self, path: &str, answer: Answer) -> &Self {
        self.shared.answers.lock().insert(path.into(), answer);
        self
    }

    /// The tags that load these scripts and style sheets from the installed npm packages.
    pub fn libraries(&self, files: &[&str]) -> String {
        let tag = |file: &&str| {
            let (path, styles) = (format!("/lib/{file}"), file.ends_with(".css"));
            let content =
                std::fs::read_to_string(node_modules().join(file)).expect("scripts/test installs the packages");
            self.answer(
                &path,
                Answer::text(&content).header("content-type", if styles { "text/css" } else { "text/javascript" }),
            );
            if styles { format!("<link rel=stylesheet href={path}>") } else { format!("<script src={path}></script>") }
        };
        files.iter().map(tag).collect()
    }

    /// Lets held and unfinished answers go.
    pub fn release(&self) {
        self.shared.released.send_replace(true);
    }

    /// What the pages passed to `log`.
    pub fn log(&self) -> Vec<String> {
        self.bodies("/log")
    }

    /// The bodies of the requests for a path, with its query.
    pub fn bodies(&self, path: &str) -> Vec<String> {
        self.shared
            .requests
            .lock()
            .iter()
            .filter(|request| request.0 == path)
            .map(|request| request.1.clone())
            .collect()
    }

    pub fn was_asked(&self, path: &str) -> bool {
        !self.bodies(path).is_empty()
    }
}

async fn answer(State(shared): State<Arc<Shared>>, request: Request) -> Response {
    let uri = request.uri().clone();
    let body = to_bytes(request.into_body(), usize::MAX).await.unwrap_or_default();
    shared.requests.lock().push((uri.to_string(), String::from_utf8_lossy(&body).into_owned()));
    let answer =
        shared.answers.lock().get(uri.path()).cloned().unwrap_or_else(|| Answer::page("No such page").status(404));
    let mut released = shared.released.subscribe();
    if answer.held {
        let _ = released.wait_for(|released| *released).await;
    }
    let end = stream::once(async move {
        let _ = released.wait_for(|released| *released).await;
        String::new()
    });
    let body = match answer.unfinished {
        true => Body::from_stream(stream::iter([answer.body]).chain(end).map(Ok::<_, Infallible>)),
        false => Body::from(answer.body),
    };
    let kept = answer.headers.iter().any(|(name, _)| *name == "etag");
    let response =
        Response::builder().status(answer.status).header("cache-control", if kept { "no-cache" } else { "no-store" });
    answer.headers.iter().fold(response, |response, (name, value)| response.header(*name, value)).body(body).unwrap()
}

pub fn node_modules() -> std::path::PathBuf {
    in_repository("node_modules")
}
