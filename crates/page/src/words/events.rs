//! The line for each event.

use crate::{Advice, Event, Wording, outcome::DownloadFate, text};

pub(super) fn line(event: &Event, wording: &Wording) -> String {
    let few = |urls| text::list(urls, 4, ", ");
    let advise = |sentence: &str, advice| wording.advise(sentence, &advice);
    match event {
        Event::DialogOpen { dialog, tab } => {
            let place = tab.as_ref().map(|tab| format!(" in tab {tab}")).unwrap_or_default();
            advise(&format!("Dialog open{place}: {dialog}."), Advice::AnswerDialog)
        }
        &Event::DialogFlood { attached } => {
            advise("The page opens one dialog after another.", Advice::EscapeDialogs { attached })
        }
        Event::DialogInTab(tab) => format!("The dialog was in tab {tab}, which is now current."),
        Event::ChooserOpened => advise("The page asks for a file.", Advice::UploadToChooser),
        Event::PrintSkipped => "The page asked to be printed. Nothing was printed.".into(),
        Event::ProgramSkipped(address) => format!("{address} is for another program, which was not opened."),
        Event::PermissionLacking(what) => format!("The page asked for permission to use {what}, and has not got it."),
        Event::FolderRefused => {
            "The page asked for a folder, which cannot be given. It was told that none was picked.".into()
        }
        Event::ScrolledInVain => "The page was scrolled to the element first.".into(),
        Event::Invalid { field, message } => format!("The browser finds {field} invalid: {message}"),
        Event::Slipped => {
            "The element moved or was replaced between press and release, so the page had no click on it.".into()
        }
        Event::SyntheticInput { background: true } => "The input was synthetic, as background mode is.".into(),
        Event::SyntheticInput { .. } => {
            "The input was synthetic: this browser has no other, and some pages ignore it.".into()
        }

        Event::Said(message) => format!("The page said {message}"),
        Event::Sent { request, status, times } => {
            let times = if *times > 1 { format!(" {times} times") } else { String::new() };
            format!("Sent {request}{times}{}", status.map(|status| format!(": {status}")).unwrap_or_default())
        }
        Event::MoreSent(count) => format!("… and {}.", text::counted(*count, "more request")),
        Event::PartlySaved { rows, path } => {
            format!(
                "A table's reading was cancelled. {path} is incomplete: it has the first {}.",
                text::counted(*rows, "row")
            )
        }
        Event::HttpError { status, request } => format!("HTTP {status} from {request}"),
        Event::RequestFailed { request, reason } => format!("{request} failed: {reason}"),
        Event::MoreRequestsFailed(count) => {
            format!(
                "{count} more requests failed{}.",
                wording.logs.map(|logs| format!(": see {logs}")).unwrap_or_default()
            )
        }
        Event::Mocked(urls) => format!("Mocked, so no server heard of it: {}", few(urls)),
        Event::Blocked(urls) => format!("Blocked by policy: {}", few(urls)),
        Event::UnstoppableSockets(urls) => {
            format!("Outside the allowed origins, but not stoppable: a WebSocket to {}", few(urls))
        }
        Event::ScriptThrew { message, more } => {
            let threw = format!("The page's script threw {message}.");
            if *more { advise(&threw, Advice::SeeLogs) } else { threw }
        }
        Event::Download { name, fate } => download(name, fate),
        Event::DownloadedPdf => wording.advise("That is a PDF.", &Advice::ReadPdf),
        Event::ShowsPdf => wording.advise("The page shows a PDF.", &Advice::ReadPdf),
        Event::MoreDownloads(count) => format!("… and {count} more downloads."),

        Event::StillBusy(what) => {
            format!("Still busy: waiting for {}. {} waits on.", text::list(what, 4, "; "), wording.wait)
        }
        Event::StillFetching(url) => advise(&format!("Still waiting for {url} to answer."), Advice::WaitOn),
        Event::UnseenDownload => {
            "If that is a download, the browser deals with it by itself: this driver cannot see one.".into()
        }
        Event::NotBegun => "The browser has not begun to load that, so this is the page from before. Try again.".into(),
        Event::ScriptStopped => "The page was stuck in a script, which was stopped.".into(),
        Event::FrameLeftOut(frame) => format!("{frame} is left out: it does not answer, or is outside the policy."),
        Event::DocumentMode(mode) => format!("This page runs on Trident, in document mode {mode}."),

        Event::TabFollowed { tab, opener } => {
            format!("A new tab, {tab}, opened and is now current. {opener} is still open.")
        }
        Event::TabsOpened(tabs) => {
            advise(&format!("Opened in the background: tab {}.", text::list(tabs, 5, ", ")), Advice::SwitchTab)
        }
        Event::TabEmpty(tab) => format!("A new tab, {tab}, stays empty."),
        Event::TabOutside => {
            "A tab has gone to an address outside the policy. It stays open, and is closed to you.".into()
        }
        Event::TabsClosed(tabs) => format!("Tab {} closed.", text::list(tabs, 10, ", ")),
        Event::CurrentTabClosed { closed, current } => format!("Tab {closed} closed. The current tab is {current}."),
        Event::TabReplaced { crashed: true } => "The page had crashed, so its tab was replaced.".into(),
        Event::TabReplaced { .. } => "The page was stuck in a script, so its tab was replaced.".into(),
        Event::PersonsTabSpared { ours, theirs } => {
            format!("This is in a new tab, {ours}. The user's own, {theirs}, is left as it was.")
        }
        Event::RefInTab(tab) => format!("That ref is in tab {tab}, which is now current."),
        Event::OutsidePin { name, pinned } => {
            format!("This page is not in the pinned {name}, {pinned}, so it cannot be changed.")
        }
        Event::Unpinned { name, before } => {
            format!("No {name} is pinned any more; {before} was. The next change pins its own.")
        }

        Event::BrowserExited { url, attached } => {
            let then =
                attached.map_or("", |attached| if attached { ", and is attached anew" } else { ", and was restarted" });
            format!("The browser had exited, at {url}{then}. Its tabs and refs are gone.")
        }
        Event::SessionLost { server } => {
            format!("The session on {server} is lost: its node or its browser died, or it was ended there.")
        }
        Event::UnlistedSite(remark) | Event::Remark(remark) => remark.clone(),
    }
}

pub(crate) fn download(name: &str, fate: &DownloadFate) -> String {
    match fate {
        DownloadFate::Saved { path, bytes } => {
            format!("Downloaded {} ({})", text::inline(path), text::counted(*bytes, "byte"))
        }
        DownloadFate::Unconfirmed { stays } => format!(
            "The download of {name} was not confirmed, and {}. If the user wants it, do the same again with \
             confirm_action: true.",
            if *stays { "stays in the user's own folder" } else { "was thrown away" }
        ),
        DownloadFate::Unsaved(why) => format!("The download of {name} could not be saved: {why}"),
        DownloadFate::Stranded => format!(
            "The download of {name} is on the browser's machine, which does not hand it over. Ask the user to start the \
             Grid's node with --enable-managed-downloads true."
        ),
        DownloadFate::Failed => format!("The download of {name} failed, and nothing was saved."),
    }
}
