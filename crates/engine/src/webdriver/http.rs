//! Sends commands to a WebDriver server over HTTP, and opens its WebSockets.

use std::{fmt, time::Duration};

use reqwest::{Client, ClientBuilder, Method, RequestBuilder, StatusCode, header, redirect};
use serde_json::Value;
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{handshake::client::generate_key, protocol::Role},
};

use crate::{
    Result, Server,
    connection::unlimited,
    wire::{self, clipped, text},
};

const CONNECT_PATIENCE: Duration = Duration::from_secs(10);

/// The pauses before a command whose answer was lost is sent again.
const RETRIES_MS: [u64; 4] = [50, 250, 700, 2000];

/// A client that trusts the system's certificates, and follows no redirect. It uses the environment's proxy, unless it
/// is for loopback.
pub(super) fn http_client(local: bool) -> ClientBuilder {
    #[cfg(not(any(windows, target_os = "macos")))]
    #[expect(deprecated, reason = "the other provider adds minutes of C to the build")]
    let _ = tokio_rustls::rustls::crypto::ring::default_provider().install_default();
    let builder = Client::builder().redirect(redirect::Policy::none()).connect_timeout(CONNECT_PATIENCE).http1_only();
    if local { builder.no_proxy() } else { builder }
}

/// The innermost cause, which says the most and has no URL in it.
pub(super) fn cause(error: &(dyn std::error::Error + 'static)) -> String {
    let innermost = std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error);
    innermost.to_string().split(" (os error").next().unwrap_or_default().to_owned()
}

/// Why a command has no value.
#[derive(Debug)]
pub(super) enum Fault {
    /// No answer came, or none from a WebDriver server.
    Transport(String),
    /// The server may well be there, but this answer was lost: to a gateway's error, or with a dropped connection.
    Lost(String),
    Refused {
        code: String,
        message: String,
    },
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Transport(reason) | Self::Lost(reason) => formatter.write_str(reason),
            Self::Refused { code, message } if message.starts_with(code) => formatter.write_str(message),
            Self::Refused { code, message } => write!(formatter, "{code}: {message}"),
        }
    }
}

#[derive(Clone)]
pub(super) struct Http {
    pub server: Server,
    client: Client,
}

impl Http {
    pub fn new(server: &Server) -> Result<Self> {
        Self::with(server, http_client(server.is_local()))
    }

    /// IEDriverServer drops idle connections, and before version 4 reads `Content-Length` only in that letter case.
    pub fn for_ie(server: &Server) -> Result<Self> {
        Self::with(server, http_client(server.is_local()).pool_max_idle_per_host(0).http1_title_case_headers())
    }

    fn with(server: &Server, mut builder: ClientBuilder) -> Result<Self> {
        if server.url.scheme() == "http" {
            // A system without certificates can still speak plain HTTP.
            builder = builder.tls_certs_only([]);
        }
        Ok(Self { server: server.clone(), client: builder.build().map_err(|error| server.unusable(cause(&error)))? })
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.client.request(method, format!("{}{path}", self.server));
        match &self.server.credentials {
            Some((user, password)) => request.basic_auth(user, Some(password)),
            None => request,
        }
    }

    /// Sends a command, with its parameters if it is a POST, and returns its value.
    pub async fn send(&self, method: Method, path: &str, parameters: Value) -> Result<Value, Fault> {
        let mut request = self.request(method.clone(), path);
        if method == Method::POST {
            request =
                request.header(header::CONTENT_TYPE, "application/json; charset=utf-8").body(parameters.to_string());
        }
        let broken = |error: reqwest::Error| {
            (if error.is_connect() { Fault::Transport } else { Fault::Lost })(cause(&error.without_url()))
        };
        let response = request.send().await.map_err(broken)?;
        let status = response.status();
        if matches!(status, StatusCode::BAD_GATEWAY | StatusCode::SERVICE_UNAVAILABLE | StatusCode::GATEWAY_TIMEOUT) {
            return Err(Fault::Lost(format!("a gateway answered HTTP {status}")));
        }
        let body = wire::parse::<Value>(response.bytes().await.map_err(broken)?.into()).ok();
        let Some(value) = body.and_then(|mut body| body.get_mut("value").map(Value::take)).filter(|_| status != 401)
        else {
            return Err(Fault::Transport(match status {
                StatusCode::UNAUTHORIZED if self.server.credentials.is_none() => {
                    "it wants a user and a password in the URL".into()
                }
                StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                    format!("it refused the URL's credentials (HTTP {status})")
                }
                _ => format!("it answered HTTP {status}, and not as a WebDriver server does"),
            }));
        };
        if status.is_success() {
            return Ok(value);
        }
        let message = text(&value["message"]).split("\nHost info").next().unwrap_or_default();
        // A server may quote a URL that has credentials.
        let words = message.split("\nBuild info").next().unwrap_or_default().split_whitespace();
        let message = words.map(without_credentials).collect::<Vec<_>>().join(" ");
        Err(Fault::Refused { code: text(&value["error"]).to_owned(), message: clipped(&message, 600) })
    }

    /// The same for a command that does no harm if it arrives twice. It is sent again while its answer gets lost.
    pub async fn send_until_answered(&self, method: Method, path: &str, parameters: Value) -> Result<Value, Fault> {
        for pause in RETRIES_MS {
            match self.send(method.clone(), path, parameters.clone()).await {
                Err(Fault::Lost(_)) => tokio::time::sleep(Duration::from_millis(pause)).await,
                answered => return answered,
            }
        }
        self.send(method, path, parameters).await
    }

    /// Opens a WebSocket by the same way as the commands go: with their TLS, proxy and credentials.
    pub async fn socket(&self, path: &str) -> Option<WebSocketStream<reqwest::Upgraded>> {
        let request =
            self.request(Method::GET, path).header(header::CONNECTION, "Upgrade").header(header::UPGRADE, "websocket");
        let request =
            request.header(header::SEC_WEBSOCKET_VERSION, "13").header(header::SEC_WEBSOCKET_KEY, generate_key());
        let stream = request.send().await.ok()?.upgrade().await.ok()?;
        Some(WebSocketStream::from_raw_socket(stream, Role::Client, Some(unlimited())).await)
    }
}

/// Text without what stands between a `://` and the last `@`.
fn without_credentials(text: &str) -> String {
    match text.split_once("://").and_then(|(scheme, rest)| Some((scheme, rest.rsplit_once('@')?.1))) {
        Some((scheme, rest)) => format!("{scheme}://{rest}"),
        None => text.to_owned(),
    }
}
