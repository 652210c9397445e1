//! Servers that one test hands on to the next. Starting a browser takes longer than most tests do.

use std::{fs, ops::Deref, sync::Once, thread};

use parking_lot::Mutex;
use serde_json::json;

use super::Server;

static IDLE: Mutex<Vec<Server>> = Mutex::new(Vec::new());

/// The tools that a pooled server takes. The others show or change what outlasts a page.
pub(super) const PAGE_TOOLS: [&str; 17] = [
    "navigate",
    "snapshot",
    "read",
    "click",
    "fill",
    "type",
    "press",
    "hover",
    "drag",
    "scroll",
    "upload",
    "dialog",
    "wait",
    "screenshot",
    "evaluate",
    "table",
    "batch",
];

/// The pointer stays where it was from page to page, so it is put into a corner.
const CORNER: &str = "data:text/html,<p style='position:fixed;right:0;bottom:0;margin:0'>Corner";

/// A server with the default flags and one tab. Its history may hold pages of earlier tests.
///
/// A test that opens tabs, downloads, leaves a file chooser open or hangs a page takes a server of its own.
pub struct PooledServer(Option<Server>);

impl Server {
    pub fn pooled() -> PooledServer {
        let idle = IDLE.lock().pop();
        let server = idle.unwrap_or_else(Self::start);
        server.pooled.set(true);
        PooledServer(Some(server))
    }
}

impl Deref for PooledServer {
    type Target = Server;

    fn deref(&self) -> &Server {
        self.0.as_ref().unwrap()
    }
}

impl Drop for PooledServer {
    fn drop(&mut self) {
        let Some(server) = self.0.take().filter(|_| !thread::panicking()) else { return };
        server.pooled.set(false);
        let succeeds = |tool, arguments| !server.attempt(tool, arguments).failed;
        let has_one_tab = || server.attempt("tabs", json!({ "action": "list" })).structured["total"] == 1;
        if succeeds("navigate", json!({ "url": CORNER }))
            && succeeds("hover", json!({ "target": "p" }))
            && has_one_tab()
            && fs::read_dir(server.root()).unwrap().next().is_none()
        {
            end_idle_at_exit();
            IDLE.lock().push(server);
        }
    }
}

#[expect(unsafe_code, reason = "the test runner has no hook for its end")]
fn end_idle_at_exit() {
    unsafe extern "C" {
        safe fn atexit(callback: extern "C" fn()) -> std::ffi::c_int;
    }
    extern "C" fn end() {
        IDLE.lock().clear();
    }
    static ONCE: Once = Once::new();
    ONCE.call_once(|| assert_eq!(atexit(end), 0));
}
