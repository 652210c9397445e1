//! The stand-in for IEDriverServer in tests/trident, with the chromedriver behind it.

use std::{
    io::{Read, Write},
    net::TcpStream,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::{Value, json};

use super::{Driver, QUICK_START, chromium_arguments};

pub fn trident(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/trident").join(file)
}

/// When it ends, the test fails if it has noted a fault.
pub struct IeDriver {
    front: Driver,
    _behind: Driver,
}

impl IeDriver {
    /// iedriver.mjs says what `options` can be.
    pub fn start(home: &Path, mut options: Value) -> Self {
        let behind = Driver::chromium(home);
        (options["chromedriver"], options["args"]) =
            (json!(behind.url), chromium_arguments().chain([QUICK_START]).collect());
        let mut node = Command::new("node");
        node.arg(trident("iedriver.mjs")).arg(options.to_string());
        Self { front: Driver::start(&mut node, home, "on port "), _behind: behind }
    }

    pub fn url(&self) -> &str {
        &self.front.url
    }

    /// `faults`, the capabilities that were `requested`, the `commands`, and how many native `actions` came.
    pub fn seen(&self) -> Value {
        self.ask("/stand-in")
    }

    /// Windows will ask for a password after the next script.
    pub fn ask_for_password(&self) {
        self.ask("/stand-in/password");
    }

    fn ask(&self, path: &str) -> Value {
        let mut stream = TcpStream::connect(self.url().trim_start_matches("http://")).unwrap();
        stream.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        serde_json::from_str::<Value>(answer.split_once("\r\n\r\n").unwrap().1).unwrap()["value"].take()
    }
}

impl Drop for IeDriver {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.seen()["faults"], json!([]));
        }
    }
}
