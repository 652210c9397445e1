//! Streamable HTTP at `/mcp`, and who is let in.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use axum::{
    Router,
    extract::Request,
    http::{HeaderMap, HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::local::LocalSessionManager,
};
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;
use url::{Host, Url};

use super::{Service, handler::Handler};
use crate::{
    config::{Protocol, Settings},
    listener,
    sessions::Client,
};

const LARGEST_BODY: usize = 16 << 20;

/// How long an MCP session of the older revisions may be idle. Its browser stays in any case.
const IDLE_PATIENCE: Duration = Duration::from_secs(24 * 3600);

pub struct Door {
    listener: TcpListener,
    token: Option<String>,
    pub url: String,
    pub address: SocketAddr,
}

impl Door {
    pub async fn open(address: SocketAddr, settings: &Settings) -> anyhow::Result<Self> {
        anyhow::ensure!(
            settings.protocol() == Protocol::Mcp,
            "the lines protocol is served on stdin and stdout alone: leave http out"
        );
        let token = settings.http_token(address)?;
        let listener = TcpListener::bind(address).await.map_err(|error| {
            anyhow::anyhow!(
                "cannot listen on {address}: {error}. See webhelm host status, or give --http another address"
            )
        })?;
        let address = listener.local_addr()?;
        Ok(Self { listener, token, address, url: format!("http://{address}/mcp") })
    }

    pub async fn serve(self, service: Arc<Service>) -> std::io::Result<()> {
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(IDLE_PATIENCE);
        // `admit` checks the host, for every path.
        let config =
            StreamableHttpServerConfig::default().disable_allowed_hosts().with_max_request_body_bytes(LARGEST_BODY);
        let service = StreamableHttpService::new(move || Ok(Handler::new(service.clone())), Arc::new(sessions), config);
        let token = self.token;
        let answer = async move |request: Request| {
            let same_account = token.is_none() && listener::is_from_this_account(request.extensions()).await;
            let mut response = match admit(&request, same_account, token.as_deref()) {
                Ok(()) => service.handle(request).await.into_response(),
                Err(refusal) => refused(refusal),
            };
            // A browser that is sent here gets no page of our origin, from which a script could call the tools.
            response.headers_mut().insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static("sandbox"));
            response
        };
        listener::serve(self.listener, Router::new().fallback(answer)).await
    }
}

type Refusal = (StatusCode, String);

fn refused((status, reason): Refusal) -> Response {
    let mut response = (status, reason + "\n").into_response();
    if status == StatusCode::UNAUTHORIZED {
        response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response
}

/// A header that is there once, and is text.
fn single(headers: &HeaderMap, name: header::HeaderName) -> Option<&str> {
    let mut all = headers.get_all(name).iter();
    all.next().filter(|_| all.next().is_none())?.to_str().ok()
}

fn is_loopback(host: &str) -> bool {
    let url = Url::parse(&format!("http://{host}")).ok().filter(|_| !host.contains(['@', '/', '\\', '?', '#']));
    match url.as_ref().and_then(Url::host) {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

fn admit(request: &Request, same_account: bool, token: Option<&str>) -> Result<(), Refusal> {
    let require = |holds: bool, status, reason: &str| if holds { Ok(()) } else { Err((status, reason.to_owned())) };
    let headers = request.headers();
    let host = single(headers, header::HOST).unwrap_or_default();
    // A name that an attacker points at this machine does not help them to the token.
    require(
        token.is_some() || is_loopback(host),
        StatusCode::FORBIDDEN,
        "The Host header must name loopback, as 127.0.0.1 does.",
    )?;

    let origin = single(headers, header::ORIGIN).and_then(|origin| origin.split_once("://"));
    let own =
        origin.is_some_and(|(_, place)| place.eq_ignore_ascii_case(host)) || !headers.contains_key(header::ORIGIN);
    let from_page = headers.get("sec-fetch-site").is_some_and(|site| site != "none");
    require(
        own && !from_page,
        StatusCode::FORBIDDEN,
        "Requests from web pages are refused: the Origin is not a client's.",
    )?;

    if let Some(token) = token {
        let given = single(headers, header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        let given =
            given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map_or("", |(_, given)| given.trim());
        let right = given.as_bytes().ct_eq(token.as_bytes()).into();
        require(right, StatusCode::UNAUTHORIZED, "Send the server's token, as Authorization: Bearer TOKEN.")?;
    }
    require(
        token.is_some() || same_account,
        StatusCode::UNAUTHORIZED,
        "Nothing shows that this client runs under the server's account, so it needs a token. Start the server with \
         WEBHELM_HTTP_TOKEN set, and send that as Authorization: Bearer TOKEN.",
    )?;
    require(request.uri().path().trim_end_matches('/') == "/mcp", StatusCode::NOT_FOUND, "MCP is served at /mcp.")?;
    Client::at(request.uri().query().unwrap_or_default()).map(drop).map_err(|fault| (StatusCode::BAD_REQUEST, fault))
}
