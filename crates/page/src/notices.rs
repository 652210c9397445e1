//! Tells the agent what happened besides: dialogs, downloads, failed requests, blocked addresses.

use std::time::Instant;

use serde_json::json;
use webhelm_engine::monitor::{Blocked, Dialog, Download, DownloadState, Failure, Request, RequestKind};

use crate::{Browser, Call, NoticeKind, policy, text};

/// How many events of one kind a reply names.
const NAMED: usize = 4;

/// After this many dialogs in a row, the agent is told of a way out.
const DIALOG_FLOOD: usize = 3;

impl Browser {
    /// Tells what has happened since the agent was last told.
    pub(crate) fn tell_events(&mut self, call: &Call) {
        self.note_origins();
        let since = std::mem::replace(&mut self.told, Instant::now());
        self.tell_downloads(call);
        self.tell_blocked(call);
        self.engine.monitor().read(|state| {
            let Some(tab) = state.tab(&self.current).filter(|tab| !self.is_outside(&tab.url)) else { return };
            let failed: Vec<_> = tab.requests.iter().filter_map(|(_, request)| self.failure(request, since)).collect();
            let mocked = tab.requests.iter().rev().take_while(|(_, request)| request.started >= since);
            let mocked = mocked.filter(|(_, request)| state.mock_for(&request.url).is_some());
            let mocked: Vec<_> = mocked.map(|(_, request)| self.shown_url(&request.url)).collect();
            if !mocked.is_empty() {
                call.notice(format!("Mocked, so no server heard of it: {}", text::list(&mocked, NAMED, ", ")));
            }
            failed.iter().take(NAMED).for_each(|failure| call.notice(failure));
            if failed.len() > NAMED {
                call.notice(format!("{} more requests failed: see browser_logs.", failed.len() - NAMED));
            }
            let mut thrown = tab.console.iter().filter(|(_, line)| line.level == "exception" && line.at > since);
            if let Some((_, line)) = thrown.next() {
                let more = if thrown.next().is_some() { " More are in browser_logs." } else { "" };
                call.notice(format!(
                    "The page's script threw {}.{more}",
                    text::excerpt(&self.passwords.mask(&line.text))
                ));
            }
            if tab.chooser.is_some_and(|chooser| chooser.opened > since) {
                call.notice("The page asks for a file. Give it with browser_upload, without a target.");
            }
        });
    }

    fn failure(&self, request: &Request, since: Instant) -> Option<String> {
        let what = || format!("{} {}", text::inline(&request.method), self.shown_url(&request.url));
        match (&request.failure, request.status) {
            _ if request.kind == RequestKind::Other => None,
            (_, Some(status @ 400..)) => (request.answered? > since).then(|| format!("HTTP {status} from {}", what())),
            (Some(Failure::Network(reason)), _) => {
                (request.ended? > since).then(|| format!("{} failed: {}", what(), text::inline(reason)))
            }
            _ => None,
        }
    }

    fn tell_blocked(&self, call: &Call) {
        let blocked = self.engine.monitor().update(|state| std::mem::take(&mut state.blocked));
        for Blocked { url, stopped } in &blocked {
            let details = json!({ "url": self.passwords.scrub(&policy::bare(url)), "stopped": stopped });
            let _ = self.policy.audit("blocked", &call.consent, details);
        }
        for stopped in [true, false] {
            let urls: Vec<_> = blocked
                .iter()
                .filter(|blocked| blocked.stopped == stopped)
                .map(|blocked| self.shown_url(&blocked.url))
                .collect();
            let listed = text::list(&urls, NAMED, ", ");
            match (urls.is_empty(), stopped) {
                (true, _) => {}
                (false, true) => call.notice(format!("Blocked by policy: {listed}")),
                (false, false) => {
                    call.notice(format!("Outside the allowed origins, but not stoppable: a WebSocket to {listed}"))
                }
            }
        }
    }

    /// Moves finished downloads into the file root, and names them.
    pub(crate) fn tell_downloads(&mut self, call: &Call) {
        let ended: Vec<_> = self
            .engine
            .monitor()
            .update(|state| state.downloads.extract_if(.., |download| download.state.has_ended()).collect());
        for (index, download) in ended.iter().enumerate() {
            let line = self.collect(download, call);
            match index {
                ..20 => call.notice(line),
                20 => call.notice(format!("… and {} more downloads.", ended.len() - index)),
                _ => {}
            }
        }
    }

    /// Keeps a download that has ended, if it may be kept, and says what became of it.
    fn collect(&self, download: &Download, call: &Call) -> String {
        let (name, attached) = (text::excerpt(&download.name), self.description().attached);
        let complete = download.state == DownloadState::Complete;
        let (kept, line) = if !self.may_keep(download) {
            let _ = (complete && !attached).then(|| std::fs::remove_file(&download.path));
            let fate = if complete && attached { "stays in the user's own folder" } else { "was thrown away" };
            let advice = "If the user wants it, do the same again with confirm_action: true.";
            (None, format!("The download of {name} was not confirmed, and {fate}. {advice}"))
        } else if complete {
            match self.policy.files.keep_download(&self.passwords.scrub(&download.name), &download.path, attached) {
                Ok((path, bytes)) => {
                    let line = format!(
                        "Downloaded {} ({})",
                        text::inline(&path.to_string_lossy()),
                        text::counted(bytes, "byte")
                    );
                    (Some(json!({ "path": path.to_string_lossy(), "bytes": bytes })), line)
                }
                Err(error) => (None, format!("The download of {name} could not be saved: {error}")),
            }
        } else if download.state == DownloadState::Stranded {
            let line = format!(
                "The download of {name} is on the browser's machine, which does not hand it over. Ask the user to start \
                 the Grid's node with --enable-managed-downloads true."
            );
            (None, line)
        } else {
            (None, format!("The download of {name} failed, and nothing was saved."))
        };
        let _ = self.policy.audit("download", &call.consent, json!({ "outcome": self.passwords.scrub(&line) }));
        let facts = &mut call.draft.lock().facts;
        facts
            .entry("downloads")
            .or_insert(json!([]))
            .as_array_mut()
            .into_iter()
            .for_each(|all| all.extend(kept.clone()));
        line
    }

    /// The mode decides what the agent's own scripts can use.
    pub(crate) fn tell_document_mode(&mut self, call: &Call) {
        if let Some(mode) = self.document_mode().filter(|mode| self.told_mode.replace(*mode) != Some(*mode)) {
            call.notice(format!("This page runs on Trident, in document mode {mode}."));
        }
    }

    /// Every reply names the dialogs that are open, until they are answered.
    pub(crate) fn tell_dialogs(&mut self, call: &Call) {
        if self.require_no_dialog(&self.current).is_ok() {
            self.dialogs_in_a_row = 0;
        } else if self.dialogs_in_a_row >= DIALOG_FLOOD {
            let way_out = if self.description().attached {
                "leave the tab with browser_tabs action=new"
            } else {
                "start anew with browser_session action=close"
            };
            call.notice(format!("The page opens one dialog after another. If they never end, {way_out}."));
        }
        self.engine.monitor().read(|state| {
            let shown = state.tabs.iter().filter(|tab| self.is_listed(tab) && !self.is_outside(&tab.url));
            for (tab, dialog) in shown.filter_map(|tab| Some((tab, tab.dialog.as_ref()?))).take(NAMED) {
                let place = if tab.id == self.current {
                    String::new()
                } else {
                    format!(" in tab {}", self.roster.name(&tab.id))
                };
                call.notice_of(
                    NoticeKind::DialogOpen,
                    format!("Dialog open{place}: {}. Answer it with browser_dialog.", self.describe_dialog(dialog)),
                );
            }
        });
    }

    pub(crate) fn describe_dialog(&self, dialog: &Dialog) -> String {
        let message = text::quote(&text::cut(&self.passwords.mask(&dialog.message), 1000));
        match &*dialog.kind {
            "beforeunload" => "beforeunload, which asks whether to leave a page with unsaved changes".to_owned(),
            "prompt" if !dialog.default_text.is_empty() => {
                format!("prompt {message} = {}", text::excerpt(&dialog.default_text))
            }
            kind => format!("{kind} {message}"),
        }
    }
}
