//! The built binary over Streamable HTTP, and a client that writes its requests by hand.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    path::PathBuf,
    process::{Child, Command, Stdio},
    thread,
};

use serde_json::{Value, json};
use tempfile::TempDir;
use url::{Position, Url};

use super::{Engine, PATIENCE, Reply, hello, server::full_name, signal, stateless_meta, transcribe};

pub struct HttpServer {
    process: Child,
    pub url: String,
    pub home: TempDir,
}

impl HttpServer {
    /// On a free port of loopback.
    pub fn start(engine: Engine, configure: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let home = tempfile::tempdir().unwrap();
        let (mut command, _) = engine.command(home.path());
        command.env("WEBHELM_HTTP", "0").stdin(Stdio::null()).stderr(Stdio::piped());
        let mut process = configure(&mut command).spawn().unwrap();
        let mut lines = BufReader::new(process.stderr.take().unwrap()).lines().map(Result::unwrap);
        let first = lines.next().unwrap();
        let url = first.strip_prefix("webhelm serves MCP at ").unwrap_or_else(|| panic!("{first}")).to_owned();
        thread::spawn(move || lines.for_each(|line| transcribe(format_args!("{line}"))));
        Self { process, url, home }
    }

    pub fn root(&self) -> PathBuf {
        self.home.path().join("root")
    }

    /// What `webhelm console` prints for this server.
    pub fn console_link(&self) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_webhelm"));
        let output = command.arg("console").env("XDG_STATE_HOME", self.home.path().join("state")).output().unwrap();
        String::from_utf8(output.stdout).unwrap().split_whitespace().last().unwrap().to_owned()
    }

    pub fn end(&mut self, by: &str) {
        if self.process.try_wait().unwrap().is_none() {
            signal(by, self.process.id().into());
            self.process.wait().unwrap();
        }
    }
}

impl Drop for HttpServer {
    fn drop(&mut self) {
        self.end("TERM");
    }
}

pub struct HttpAnswer {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: String,
}

impl HttpAnswer {
    /// The response among the body's events, or the body itself.
    pub fn message(&self) -> Value {
        let mut messages =
            self.body.lines().filter_map(|line| serde_json::from_str::<Value>(line.trim_start_matches("data:")).ok());
        messages
            .find(|message| message.get("id").is_some() && message.get("method").is_none())
            .unwrap_or_else(|| panic!("{}: {}", self.status, self.body))
    }
}

/// One request on a connection of its own. A header that is given replaces the usual one.
pub fn http(method: &str, url: &str, headers: &[(&str, &str)], body: &str) -> HttpAnswer {
    http_hearing(method, url, headers, body, |_| {})
}

/// The same. `hear` gets each line of the answer as it comes.
fn http_hearing(method: &str, url: &str, headers: &[(&str, &str)], body: &str, hear: impl Fn(&str)) -> HttpAnswer {
    let url = Url::parse(url).unwrap();
    let (host, length) = (&url[Position::BeforeHost..Position::AfterPort], body.len().to_string());
    let usual = [
        ("Host", host),
        ("Accept", "application/json, text/event-stream"),
        ("Content-Type", "application/json"),
        ("Content-Length", &length),
    ];
    let kept = usual.iter().filter(|(name, _)| headers.iter().all(|(given, _)| given != name));
    let lines: String = kept.chain(headers).map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let mut stream = TcpStream::connect(host).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream
        .write_all(format!("{method} {} HTTP/1.0\r\n{lines}\r\n{body}", &url[Position::BeforePath..]).as_bytes())
        .unwrap();
    let (mut answer, mut stream) = (String::new(), BufReader::new(stream));
    while let read @ 1.. = stream.read_line(&mut answer).unwrap() {
        hear(&answer[answer.len() - read..]);
    }
    let (head, body) = answer.split_once("\r\n\r\n").unwrap();
    HttpAnswer { status: head[9..12].parse().unwrap(), head: head.to_lowercase(), body: body.to_owned() }
}

pub fn greeting() -> String {
    greeting_of(json!({}))
}

fn greeting_of(capabilities: Value) -> String {
    json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello(capabilities) }).to_string()
}

pub struct HttpClient {
    url: String,
    /// `None` speaks the revision that has no sessions.
    session: Option<String>,
    /// Its answer to `roots/list`.
    roots: Value,
}

impl HttpClient {
    pub fn greet(url: &str) -> Self {
        Self::greet_with_roots(url, Value::Null)
    }

    pub fn greet_with_roots(url: &str, roots: Value) -> Self {
        let capabilities = if roots.is_null() { json!({}) } else { json!({ "roots": {} }) };
        let head = http("POST", url, &[], &greeting_of(capabilities)).head;
        let session = head.lines().find_map(|line| line.strip_prefix("mcp-session-id: ")).unwrap();
        let begun = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }).to_string();
        assert_eq!(http("POST", url, &[("Mcp-Session-Id", session)], &begun).status, 202);
        Self { url: url.to_owned(), session: Some(session.to_owned()), roots }
    }

    pub fn stateless(url: &str) -> Self {
        Self { url: url.to_owned(), session: None, roots: Value::Null }
    }

    pub fn leave(self) {
        assert!(http("DELETE", &self.url, &[("Mcp-Session-Id", &self.session.unwrap())], "").status < 300);
    }

    pub fn request(&self, method: &str, mut params: Value) -> Value {
        let name = params["name"].as_str().map(str::to_owned);
        let headers = match &self.session {
            Some(session) => vec![("Mcp-Session-Id", &**session)],
            None => {
                params["_meta"] = stateless_meta(json!({}));
                let named = name.as_deref().map(|name| ("Mcp-Name", name));
                [("MCP-Protocol-Version", "2026-07-28"), ("Mcp-Method", method)].into_iter().chain(named).collect()
            }
        };
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let answer_roots = |line: &str| {
            let asked = serde_json::from_str::<Value>(line.trim_start_matches("data:")).unwrap_or_default();
            if asked["method"] == "roots/list" {
                let answer = json!({ "jsonrpc": "2.0", "id": asked["id"], "result": self.roots });
                http("POST", &self.url, &headers, &answer.to_string());
            }
        };
        http_hearing("POST", &self.url, &headers, &request.to_string(), answer_roots).message()
    }

    pub fn attempt(&self, tool: &str, arguments: Value) -> Reply {
        transcribe(format_args!("> {tool} {:.300}", arguments.to_string()));
        Reply::new(self.request("tools/call", json!({ "name": full_name(tool), "arguments": arguments })))
    }

    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Reply {
        self.attempt(tool, arguments).succeeded()
    }
}
