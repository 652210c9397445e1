//! Passes one request on to its site, and the answer back.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use futures::{StreamExt, TryStreamExt, stream};
use http_body_util::BodyExt;
use hyper::{
    HeaderMap, Request, Response, StatusCode,
    body::{Bytes, Incoming},
    header::{self, HeaderName},
};
use hyper_util::rt::TokioIo;
use reqwest::Body;
use reqwest::Client;
use tokio::sync::mpsc::UnboundedSender;
use url::Url;

use super::{
    Question, documents, tls,
    traffic::{Entry, Traffic},
};
use crate::{
    Launch, UrlFilter, loopback,
    monitor::{Download, Failure, RequestKind, Verdict},
    webdriver::http::{cause, http_client},
};

/// These are about one connection, and end with it.
const HOP_BY_HOP: [&str; 4] = ["connection", "proxy-connection", "keep-alive", "transfer-encoding"];

/// A page whose prologue is longer gets no script.
const LONGEST_PROLOGUE: usize = 64 << 10;

pub(super) struct Forwarder {
    pub tls: tls::Acceptor,
    pub questions: UnboundedSender<Question>,
    traffic: Arc<Traffic>,
    filter: Arc<dyn UrlFilter>,
    /// For loopback, and for the rest.
    clients: [Client; 2],
    preload: String,
    downloads: PathBuf,
    headless: bool,
}

fn header(headers: &HeaderMap, name: HeaderName) -> String {
    headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned()).unwrap_or_default()
}

/// What the browser gets for a request that has no answer to show. An empty answer leaves a tab's page in place.
fn nothing(entry: &Entry) -> io::Result<Response<Body>> {
    let status = match entry.kind {
        RequestKind::Document if entry.framed => StatusCode::BAD_GATEWAY,
        RequestKind::Document => StatusCode::NO_CONTENT,
        _ => return Err(io::ErrorKind::ConnectionAborted.into()),
    };
    Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, "text/html")
        .body(Body::default())
        .map_err(io::Error::other)
}

/// It gives a proxy no password of ours: it would send a wrong one with every request.
fn onward_client(launch: &Launch, local: bool) -> reqwest::Result<Client> {
    let access = &launch.access;
    let insecure = access.ignores_errors || *launch.capabilities.get("acceptInsecureCerts") == true;
    let trusted = access.trusted.iter().flatten().map(|der| reqwest::Certificate::from_der(der));
    let mut builder = http_client(local).http1_title_case_headers().tls_danger_accept_invalid_certs(insecure);
    if let Some(proxy) = access.proxy.as_ref().filter(|_| !local) {
        let bypass = reqwest::NoProxy::from_string(&access.bypass.join(","));
        builder = builder.proxy(reqwest::Proxy::all(proxy.to_string())?.no_proxy(bypass));
    }
    builder.tls_certs_merge(trusted.collect::<Result<Vec<_>, _>>()?).build()
}

impl Forwarder {
    pub fn new(
        traffic: Arc<Traffic>,
        launch: &Launch,
        preload: &str,
        downloads: &Path,
        questions: UnboundedSender<Question>,
    ) -> Result<Self, String> {
        let client = |local| onward_client(launch, local).map_err(|error| cause(&error));
        Ok(Self {
            clients: [client(true)?, client(false)?],
            tls: tls::acceptor()?,
            questions,
            traffic,
            filter: launch.filter.clone(),
            preload: preload.to_owned(),
            downloads: downloads.to_owned(),
            headless: launch.headless,
        })
    }

    pub async fn forward(&self, url: &str, mut request: Request<Incoming>) -> io::Result<Response<Body>> {
        // A socket without TLS may come by its own scheme, and not through a tunnel. It still opens as HTTP.
        let url = url.strip_prefix("ws").map_or_else(|| url.to_owned(), |rest| format!("http{rest}"));
        let url = Url::parse(&url).map_err(io::Error::other)?;
        let socket = request.headers().contains_key(header::UPGRADE).then(|| hyper::upgrade::on(&mut request));
        let (mut head, body) = request.into_parts();
        let shown = if socket.is_some() { url.as_str().replacen("http", "ws", 1) } else { url.to_string() };
        let mut entry = self.traffic.begin(&head.method, &shown, &head.headers);
        let canned = match self
            .traffic
            .monitor
            .update(|state| state.judge(&shown, entry.kind == RequestKind::Document, &*self.filter))
        {
            Verdict::Pass => None,
            Verdict::Stop => {
                entry.fail(Failure::Blocked);
                return nothing(&entry);
            }
            Verdict::Answer(canned) => {
                let headers = canned.headers(&header(&head.headers, header::ORIGIN)).into_iter();
                let answer = headers.fold(Response::builder(), |answer, (name, value)| answer.header(name, value));
                Some(answer.status(canned.status).body(canned.body).map_err(io::Error::other)?)
            }
        };
        let has_body =
            [header::CONTENT_LENGTH, header::TRANSFER_ENCODING].iter().any(|name| head.headers.contains_key(name));
        HOP_BY_HOP
            .iter()
            .filter(|name| socket.is_none() || **name != "connection")
            .for_each(|name| drop(head.headers.remove(*name)));
        if matches!(entry.kind, RequestKind::Document | RequestKind::Data) {
            // We read these, so they must come uncompressed.
            head.headers.insert(header::ACCEPT_ENCODING, header::HeaderValue::from_static("identity"));
        }
        let mut onward = self.clients[usize::from(!loopback::is_local(&url))]
            .request(head.method, url.clone())
            .headers(head.headers);
        if has_body {
            let record = entry.recorder(false);
            onward = onward.body(Body::wrap_stream(body.into_data_stream().inspect_ok(move |bytes| record(bytes))));
        }
        let answer = match canned {
            Some(canned) => Ok(canned.into()),
            None => onward.send().await,
        };
        let answer = match answer {
            Ok(answer) => answer,
            Err(error) => {
                entry.fail(Failure::Network(cause(&error.without_url())));
                return nothing(&entry);
            }
        };

        let (status, mut headers) = (answer.status(), answer.headers().clone());
        let (kind, disposition) =
            (header(&headers, header::CONTENT_TYPE), header(&headers, header::CONTENT_DISPOSITION));
        let document = entry.kind == RequestKind::Document && !status.is_redirection();
        if document && status == StatusCode::OK && !documents::is_shown(&kind, &disposition) {
            let last = url.path_segments().and_then(|mut segments| segments.next_back()).unwrap_or_default();
            let name = documents::file_name(&disposition).or_else(|| documents::file_name(&format!("filename={last}")));
            self.save(answer, entry, &name.unwrap_or_default())?;
            return Response::builder().status(StatusCode::NO_CONTENT).body(Body::default()).map_err(io::Error::other);
        }
        entry.answer(status, &headers, false);
        let body = if let Some(socket) = socket.filter(|_| status == StatusCode::SWITCHING_PROTOCOLS) {
            tokio::spawn(async {
                let (mut browser, mut site) = (TokioIo::new(socket.await.ok()?), answer.upgrade().await.ok()?);
                tokio::io::copy_bidirectional(&mut browser, &mut site).await.ok()
            });
            Body::default()
        } else {
            HOP_BY_HOP.iter().for_each(|name| drop(headers.remove(*name)));
            if self.headless {
                // Nobody could answer a login prompt, and the page would wait for ever.
                headers.remove(header::WWW_AUTHENTICATE);
            }
            let page = document
                && kind.to_ascii_lowercase().starts_with("text/html")
                && !headers.contains_key(header::CONTENT_ENCODING);
            let script =
                page.then(|| self.script(&headers)).flatten().filter(|_| !kind.to_ascii_lowercase().contains("utf-16"));
            if script.is_some() {
                headers.remove(header::CONTENT_LENGTH);
            }
            pass(answer, entry, script).await
        };
        let mut response = Response::new(body);
        (*response.status_mut(), *response.headers_mut()) = (status, headers);
        Ok(response)
    }

    /// The preload script's element, unless the page's policy would refuse it, and report that to its site.
    fn script(&self, headers: &HeaderMap) -> Option<String> {
        let policies =
            headers.get_all(header::CONTENT_SECURITY_POLICY).iter().filter_map(|policy| policy.to_str().ok());
        Some(format!("<script{}>{}</script>", documents::script_attributes(policies)?, self.preload))
    }

    fn save(&self, mut answer: reqwest::Response, mut entry: Entry, name: &str) -> io::Result<()> {
        fs::create_dir_all(&self.downloads)?;
        let (mut file, path): (File, _) = tempfile::NamedTempFile::new_in(&self.downloads)?.keep()?;
        let (id, monitor) = (path.to_string_lossy().into_owned(), self.traffic.monitor.clone());
        monitor.update(|state| state.downloads.push(Download::new(id.clone(), name)));
        entry.answer(answer.status(), answer.headers(), true);
        tokio::spawn(async move {
            let copy = async {
                while let Some(bytes) = answer.chunk().await.ok()? {
                    file.write_all(&bytes).ok()?;
                }
                Some(path)
            };
            let saved = copy.await;
            monitor.update(|state| state.end_download(&id, saved));
            drop(entry);
        });
        Ok(())
    }
}

/// The answer's body as it comes, with the script after its prologue.
async fn pass(mut answer: reqwest::Response, entry: Entry, script: Option<String>) -> Body {
    let (record, mut start) = (entry.recorder(true), Vec::new());
    if let Some(script) = script {
        while start.len() < LONGEST_PROLOGUE && documents::after_prologue(&start).is_none() {
            let Ok(Some(bytes)) = answer.chunk().await else { break };
            start.extend(bytes);
        }
        record(&start);
        let wide = start.starts_with(b"\xff\xfe") || start.starts_with(b"\xfe\xff");
        if let Some(at) = documents::after_prologue(&start).filter(|_| !wide) {
            start.splice(at..at, script.into_bytes());
        }
    }
    let rest = answer.bytes_stream().inspect_ok(move |bytes| {
        // The request lasts as long as its body.
        let _ = &entry;
        record(bytes);
    });
    Body::wrap_stream(stream::iter([Ok(Bytes::from(start))]).chain(rest))
}
