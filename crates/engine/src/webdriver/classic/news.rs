//! Writes what `page-events` reports from each document into the monitor.

use std::{
    fs::{self, OpenOptions},
    io::{self, Write},
    time::{Duration, Instant, UNIX_EPOCH},
};

use base64::{Engine as _, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::{
    Driver,
    frames::{self, items},
};
use crate::{
    FrameId, console,
    monitor::{Download, DownloadState, Failure, Load, Request, RequestKind, Stage, State, Tab},
    webdriver::proxy::file_name,
    wire::text,
};

impl Driver {
    pub fn digest(&self, frame: &FrameId, report: &Value) {
        if report["fired"] == true {
            self.be_wary();
        }
        let mut known = self.known.lock();
        known.last_report = Some(Instant::now());
        self.session.monitor.update(|state| {
            let url = text(&report["url"]);
            let arrived = state.tab_mut(&frame.tab).is_some_and(|tab| frames::document(&mut known, tab, frame, report));
            if let Some(tab) = state.tab_mut(&frame.tab).filter(|_| arrived && self.traffic.is_none()) {
                let arrival = &report["arrival"];
                log(tab, frame, RequestKind::Document, "GET", arrival, text(&arrival["failure"]));
            }
            if arrived && state.must_leave(frame, url, &*self.filter) {
                drop(self.session.commands.post("/url", json!({ "url": "about:blank" })));
            }
            let stays = report["prompts"] == true && std::mem::take(&mut known.stays);
            for item in items(&report["news"]).filter(|item| !stays || item["type"] != "leaving") {
                if item["type"] == "leaving" {
                    known.departures.insert(frame.clone(), text(&item["method"]).to_owned());
                }
                self.item(state, frame, text(&report["doc"]), item);
            }
            if let Some(traffic) = &self.traffic {
                traffic.reconcile(state);
            }
        });
    }

    fn item(&self, state: &mut State, frame: &FrameId, document: &str, item: &Value) -> Option<()> {
        let (url, download) = (text(&item["url"]), format!("{document}-{}", item["id"]));
        let tab = state.tab_mut(&frame.tab)?;
        match text(&item["type"]) {
            "console" => {
                let message = console::format(items(&item["args"]).map(|argument| text(argument).to_owned()));
                let place =
                    json!({ "url": url, "lineNumber": item["line"].as_u64().map(|line| line.saturating_sub(1)) });
                let stack = text(&item["stack"]).lines().map(|frame| frame.trim().trim_start_matches("at ").to_owned());
                tab.console.push(console::line(text(&item["level"]), &message, &place).with_stack(stack));
            }
            "request" if self.traffic.is_none() => {
                log(tab, frame, RequestKind::Data, text(&item["method"]), item, "no answer")
            }
            "opening" => tab.opening = Some(Instant::now()),
            "leaving" if tab.stage(frame) != Some(Stage::Fetching) => {
                let url = if url.is_empty() { "the next page" } else { url }.to_owned();
                // A proxy knows whether a request has followed. It shares the page's clock, so it can tell which.
                let at = UNIX_EPOCH + Duration::from_millis(item["at"].as_u64().unwrap_or_default());
                let then = Instant::now().checked_sub(at.elapsed().unwrap_or_default().min(Duration::from_secs(1)))?;
                let (stage, since) =
                    if self.traffic.is_some() { (Stage::Asked, then) } else { (Stage::Fetching, Instant::now()) };
                tab.loads.insert(frame.clone(), Load { url, stage, since });
            }
            "save" => {
                let path = self.session.downloads.join(format!("saved-{}", self.next_number()));
                state.downloads.push(Download { path, ..Download::new(download, text(&item["name"])) });
            }
            kind @ ("name" | "piece") => {
                let download = state.downloads.iter_mut().find(|running| running.id == download)?;
                if kind == "name" {
                    download.name = file_name(text(&item["disposition"]))?;
                } else if item["failed"] == true || append(download, text(&item["base64"])).is_err() {
                    download.state = DownloadState::Failed;
                } else if item["last"] == true {
                    download.state = DownloadState::Complete;
                }
            }
            _ => {}
        }
        Some(())
    }
}

/// Logs a request that has ended, as the page saw it: with a `status`, or else with the failure if there is one.
fn log(tab: &mut Tab, frame: &FrameId, kind: RequestKind, method: &str, seen: &Value, failure: &str) {
    let mut request = Request::new(frame.clone(), kind, method, text(&seen["url"]), std::iter::empty());
    match seen["status"].as_u64() {
        Some(status @ 1..) => request.answer(Some(status), std::iter::empty()),
        _ if failure.is_empty() => return,
        _ => request.failure = Some(Failure::Network(failure.to_owned())),
    }
    request.ended = Some(Instant::now());
    tab.requests.push(request);
}

/// Logs a navigation after which the old page has stayed. How its request ended is not known.
pub(super) fn log_pageless(tab: &mut Tab, frame: FrameId, method: &str, load: &Load) {
    let (method, url) = if method.is_empty() { ("a request", "for another page") } else { (method, &*load.url) };
    let mut request = Request::new(frame, RequestKind::Document, method, url, std::iter::empty());
    (request.started, request.ended) = (load.since, Some(Instant::now()));
    tab.requests.push(request);
}

fn append(download: &Download, base64: &str) -> io::Result<()> {
    download.path.parent().map(fs::create_dir_all).transpose()?;
    let bytes = BASE64_STANDARD.decode(base64).map_err(io::Error::other)?;
    OpenOptions::new().create(true).append(true).open(&download.path)?.write_all(&bytes)
}
