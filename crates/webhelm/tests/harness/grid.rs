//! A real Selenium Grid on loopback: a hub behind HTTPS and a password, and its nodes.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    process::{Child, Command, Stdio},
};

use base64::{Engine as _, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Https, NO_NETWORK, chromium_arguments, eventually, free_port, installed, kill_family};

pub const GRID_PASSWORD: &str = "open@sesame";

pub struct Grid {
    pub front: Https,
    port: u16,
    bus: [String; 2],
    hub: Child,
    nodes: Vec<Child>,
    home: TempDir,
}

impl Grid {
    /// Its first node runs this many Chromiums and Firefoxes at once.
    pub fn start(sessions: u8) -> Self {
        let (home, port) = (tempfile::tempdir().unwrap(), free_port());
        let bus = ["publish", "subscribe"].map(|way| format!("{way} = 'tcp://127.0.0.1:{}'", free_port()));
        let config = format!(
            "[router]\nusername = 'ann'\npassword = '{GRID_PASSWORD}'\n[sessionqueue]\nsession-retry-interval = 100"
        );
        let hub = selenium("hub", port, &bus, &config, &home);
        let mut grid = Self { front: Https::before(port, home.path()), port, bus, hub, nodes: Vec::new(), home };
        grid.start_node(sessions);
        grid
    }

    pub fn start_node(&mut self, sessions: u8) {
        let chromedriver =
            String::from_utf8(Command::new("which").arg("chromedriver").output().unwrap().stdout).unwrap();
        let driver = |name: &str, path: &str| {
            let stereotype = json!({ "browserName": name });
            format!(
                "[[node.driver-configuration]]\ndisplay-name = '{name}'\nwebdriver-executable = '{path}'\nmax-sessions = {sessions}\nstereotype = '{stereotype}'\n"
            )
        };
        // Its own idea of the Grid's address is not the one that the server uses.
        let config = format!(
            "[node]\ngrid-url = 'http://127.0.0.1:{}'\ndetect-drivers = false\nselenium-manager = false\nregister-cycle = 1\n\
             enable-managed-downloads = true\noverride-max-sessions = true\nmax-sessions = {sessions}\n{}{}",
            self.port,
            driver("chrome", chromedriver.trim()),
            driver("firefox", installed("bin/geckodriver").to_str().unwrap()),
        );
        let port = free_port();
        self.nodes.push(selenium("node", port, &self.bus, &config, &self.home));
        eventually("the node has joined", || self.status()["nodes"].to_string().contains(&format!(":{port}\"")));
    }

    pub fn kill_nodes(&mut self) {
        self.nodes.drain(..).for_each(|mut node| kill_family(&mut node));
    }

    fn ask(&self, request: &str, body: &str) -> Value {
        let exchange = || {
            let mut stream = TcpStream::connect(("127.0.0.1", self.port)).ok()?;
            let login = BASE64_STANDARD.encode(format!("ann:{GRID_PASSWORD}"));
            let length = body.len();
            write!(
                stream,
                "{request} HTTP/1.0\r\nAuthorization: Basic {login}\r\nContent-Length: {length}\r\n\r\n{body}"
            )
            .ok()?;
            let mut answer = String::new();
            stream.read_to_string(&mut answer).ok()?;
            serde_json::from_str(answer.split_once("\r\n\r\n")?.1).ok()
        };
        exchange().unwrap_or_default()
    }

    fn status(&self) -> Value {
        self.ask("GET /status", "")["value"].take()
    }

    /// How many sessions run, and how many wait in the queue.
    pub fn load(&self) -> (u64, u64) {
        let counts = self.ask("POST /graphql", r#"{"query": "{ grid { sessionCount sessionQueueSize } }"}"#);
        let count = |name| counts["data"]["grid"][name].as_u64().unwrap();
        (count("sessionCount"), count("sessionQueueSize"))
    }

    /// The variables that send a server here.
    pub fn variables(&self) -> [(&'static str, String); 3] {
        [
            ("WEBHELM_WEBDRIVER", format!("https://ann:{}@{}", GRID_PASSWORD.replace('@', "%40"), self.front.host)),
            ("SSL_CERT_FILE", self.front.certificate.display().to_string()),
            ("WEBHELM_BROWSER_ARG", chromium_arguments().collect::<Vec<_>>().join(" ")),
        ]
    }
}

fn selenium(role: &str, port: u16, bus: &[String; 2], config: &str, home: &TempDir) -> Child {
    let file = home.path().join(format!("{role}.toml"));
    let events = format!("[events]\nbind = {}\n{}", role == "hub", bus.join("\n"));
    fs::write(&file, format!("[server]\nhost = '127.0.0.1'\nport = {port}\n{events}\n{config}")).unwrap();
    let mut java = Command::new("java");
    java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"])
        .arg(format!("-Djava.io.tmpdir={}", home.path().display()));
    java.arg("-jar").arg(installed("selenium-server.jar")).args([role, "--tracing", "false", "--config"]).arg(file);
    java.envs(NO_NETWORK).env("SE_OFFLINE", "true").env("TMPDIR", home.path());
    java.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("scripts/test installs Java")
}

impl Drop for Grid {
    fn drop(&mut self) {
        self.kill_nodes();
        kill_family(&mut self.hub);
    }
}
