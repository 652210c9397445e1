//! What does not depend on the engine, or belongs to one alone: the command line, MCP, processes, attaching.

#![expect(clippy::unwrap_used, reason = "a panic is how a test fails")]

#[expect(dead_code, unused_imports, reason = "the conformance suite uses the rest")]
#[path = "../harness/mod.rs"]
mod harness;

mod accounts;
mod approval;
mod attach;
mod caps;
mod clients;
mod command_line;
mod confinement;
mod console;
mod console_page;
mod contexts;
mod credentials;
mod desktops;
mod devtools;
mod doctor;
mod documents;
mod drivers;
mod editors;
#[cfg(target_os = "linux")]
mod faults;
mod files;
mod firefox;
mod firefox_toolset;
mod flows;
mod generated;
mod getting_in;
mod handover;
mod http;
mod ie_driver;
mod ie_mode;
mod ie_replies;
mod ie_toolset;
mod imports;
mod install;
mod judging;
mod legacy_locators;
mod mcp_conformance;
mod miniwob;
mod names;
mod ownership;
mod page_tools;
mod policy_files;
mod processes;
mod prompts;
mod protocol;
mod selenium;
mod settling;
mod shell;
#[cfg(target_os = "linux")]
mod simscale;
#[cfg(target_os = "linux")]
mod simscale_safety;
mod states;
mod stored;
mod tables;
mod their_browser;
mod typed_settings;
mod widgets;
mod wine;
#[cfg(target_os = "linux")]
mod workbench;
