//! Drives the built binary over MCP against a real browser, and asserts on the replies and on what the site saw.

#![expect(clippy::unwrap_used, reason = "a panic is how a test fails")]

#[expect(dead_code, unused_imports, reason = "the server's tests use the rest")]
#[path = "../harness/mod.rs"]
mod harness;

mod caps;
mod choices;
mod clicks;
mod dialogs;
mod django;
mod documents;
mod effects;
mod files;
mod fill;
mod frames;
#[cfg(target_os = "linux")]
mod grid;
mod guarded;
mod handover;
mod keys;
mod navigation;
mod observe;
mod policy;
mod reach;
mod recovery;
mod refs;
mod settle;
mod snapshot;
mod submit;
mod tabs;
mod targets;
mod widgets;
mod work;
