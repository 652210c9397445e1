//! What every test needs: a site on loopback, a server to call, and replies to check.

#[cfg(target_os = "linux")]
mod company;
mod console;
mod dice;
mod drivers;
mod engine;
mod firefox;
mod gateway;
#[cfg(target_os = "linux")]
mod grid;
mod http;
mod iedriver;
mod pdf;
mod pictures;
mod pool;
mod processes;
mod reply;
mod running;
mod screen;
mod server;
mod site;
#[cfg(target_os = "linux")]
mod tls;

use std::{
    path::{Path, PathBuf},
    sync::atomic::{AtomicU32, Ordering},
    time::{Duration, Instant},
};

#[cfg(target_os = "linux")]
pub use company::*;
pub use console::ConsoleApi;
pub use dice::*;
pub use drivers::*;
pub use engine::*;
pub use firefox::quick_firefox;
pub use gateway::Gateway;
#[cfg(target_os = "linux")]
pub use grid::*;
pub use http::*;
pub use iedriver::*;
pub use pdf::*;
pub use pictures::*;
pub use pool::PooledServer;
pub use processes::*;
pub use reply::Reply;
pub use running::*;
pub use screen::Screen;
pub use serde_json::{Value, json};
pub use server::{Server, audit_in, give_files, hello, stateless_meta};
pub use site::{Answer, Site, node_modules};
#[cfg(target_os = "linux")]
pub use tls::Https;

/// Only a test that is failing anyway waits this long.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// Calls and replies go into a test's output, which is shown if it fails.
#[expect(clippy::print_stdout, reason = "the test runner captures only this")]
pub fn transcribe(line: std::fmt::Arguments) {
    println!("{line}");
}

/// A file or folder, by its path from the top of the repository.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// A temporary folder whose name does not start with a dot, as the usual ones do.
pub fn visible_folder() -> tempfile::TempDir {
    tempfile::TempDir::with_prefix("test").unwrap()
}

/// A server whose browser shows this page.
pub fn open(html: &str) -> (Site, PooledServer, Reply) {
    let (site, server) = (Site::start(), Server::pooled());
    let page = server.go(&site.page("/", html).url("/"));
    (site, server, page)
}

/// The same, in a browser that has shown nothing else.
pub fn open_anew(html: &str) -> (Site, Server, Reply) {
    let (site, server) = (Site::start(), Server::start());
    let page = server.go(&site.page("/", html).url("/"));
    (site, server, page)
}

fn comes_true(mut holds: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !holds() {
        if started.elapsed() > PATIENCE {
            return false;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    true
}

#[track_caller]
pub fn eventually(what: &str, holds: impl FnMut() -> bool) {
    assert!(comes_true(holds), "it never came true that {what}");
}

/// A port on loopback at which nothing listens. It is below those that the system hands out, so it stays free.
pub fn free_port() -> u16 {
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    let next = || (12_000 + (std::process::id() % 20 * 1000 + TAKEN.fetch_add(1, Ordering::Relaxed)) % 20_000) as u16;
    std::iter::repeat_with(next).find(|port| std::net::TcpListener::bind(("127.0.0.1", *port)).is_ok()).unwrap()
}

/// A table of numbered rows, each with an Edit button.
pub fn long_table(rows: usize) -> String {
    let rows: String = (1..=rows).map(|row| format!("<tr><td>{row}<td>Item {row}<td><button>Edit</button>")).collect();
    format!("<table><caption>Stock</caption><thead><tr><th>Id<th>Item<th>Action<tbody>{rows}</table>")
}
