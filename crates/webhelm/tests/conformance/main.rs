//! Drives the built binary over MCP against a real browser, and asserts on the replies and on what the site saw.

#![expect(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod harness;

mod clicks;
mod command_line;
mod dialogs;
mod django;
mod files;
mod fill;
mod frames;
mod keys;
mod navigation;
mod observe;
mod policy;
mod protocol;
mod recovery;
mod refs;
mod settle;
mod snapshot;
mod tabs;
mod targets;
mod widgets;
