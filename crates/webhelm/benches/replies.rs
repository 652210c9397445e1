//! How long calls take through MCP, and how large their replies are. Run with `cargo bench`.

#![expect(clippy::unwrap_used, clippy::print_stdout, reason = "this is a measurement, and it prints its table")]

#[expect(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../tests/harness/mod.rs"]
mod harness;

use std::time::{Duration, Instant};

use harness::*;

/// Prints the median time of `work`, and the size of that reply. What else it returns is dropped after the timing.
fn measure<T>(what: &str, rounds: usize, mut work: impl FnMut() -> (Reply, T)) {
    let mut runs: Vec<(Duration, usize)> = (0..rounds)
        .map(|_| {
            let started = Instant::now();
            let (reply, _rest) = work();
            (started.elapsed(), reply.text.len())
        })
        .collect();
    runs.sort();
    let (time, bytes) = runs[rounds / 2];
    println!("| {what} | {:.0} | {bytes} |", time.as_secs_f64() * 1000.0);
}

fn main() {
    let site = Site::start();
    let menu: String = (0..40).map(|number| format!("<li><a href=/{number}>Section {number}</a>")).collect();
    let menu = format!("<nav style='float:left'><ul>{menu}</ul></nav>");
    let inputs: String =
        (0..6).map(|number| format!("<p><label>Field {number} <input id=f{number} name=f{number}></label>")).collect();
    let later = "setTimeout(() => fetch('/data').then(r => r.text()).then(() => n.textContent++), 300)";
    site.page(
        "/",
        &format!(
            "{menu}<p id=n>0</p><button onclick=n.textContent++>Now</button><button onclick=\"{later}\">Later</button>"
        ),
    )
    .answer("/data", Answer::text("data"))
    .page("/form", &format!("{menu}<form action=/sent method=post>{inputs}<button>Send</button></form>"))
    .page("/sent", &format!("{menu}<h1>Receipt</h1>"))
    .page("/table", &long_table(5000));

    println!("| Work | ms | Bytes |\n|---|---|---|");
    measure("Start the server, and see the first page", 7, || {
        let server = Server::start();
        (server.go(&site.url("/")), server)
    });

    let server = Server::start();
    let page = server.go(&site.url("/"));
    let (now, later) = (page.find("Now"), page.find("Later"));
    measure("Click, and see its instant result", 101, || (server.click(&now), ()));
    measure("Click, and see the result of a 300 ms timer and a request", 11, || (server.click(&later), ()));
    let fields: Vec<_> = (0..6).map(|number| json!({ "target": format!("#f{number}"), "value": "text" })).collect();
    measure("Open a six-field form, fill it, send it, see the receipt (2 calls)", 11, || {
        let form = server.go(&site.url("/form"));
        let receipt = server.call("fill", json!({ "fields": fields, "submit": true }));
        (Reply { text: form.text + &receipt.text, ..receipt }, ())
    });
    measure("Open and see a 5,000-row table", 5, || (server.go(&site.url("/table")), ()));

    println!("\n`tools/list`: {} bytes", server.request("tools/list", json!({})).to_string().len());
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap_or_default();
    if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
        println!("The server's peak memory: {}", peak.trim());
    }
}
