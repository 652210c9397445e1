//! PDFs: which ones a page shows, and their text.

mod layout;
mod reader;

use std::{
    fs::File,
    io::Read,
    time::{Duration, Instant},
};

use webhelm_engine::monitor::{Request, RequestKind, Tab};

pub use self::reader::{PDF_READER_FLAG, serve_pdf_reader};
use crate::text;

pub(crate) fn is_file(path: &str) -> bool {
    let mut start = [0; 5];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && is_one(&start)
}

/// Its mark may come after some other bytes.
pub(crate) fn is_one(bytes: &[u8]) -> bool {
    bytes.windows(5).take(1024).any(|window| window == b"%PDF-")
}

/// The requests that have brought a PDF into the tab's page, or into one of its frames, since it last showed another.
pub(crate) fn in_log(tab: &Tab) -> impl Iterator<Item = &Request> {
    let mut frames = Vec::new();
    let documents =
        tab.requests.iter().rev().map(|(_, request)| request).filter(|request| request.kind == RequestKind::Document);
    documents.filter(move |request| {
        let is_last = !frames.contains(&&request.frame);
        frames.extend(is_last.then_some(&request.frame));
        let is_shown = match request.frame.is_top() {
            true => tab.url.split('#').next() == request.url.split('#').next(),
            false => Some(request.started) >= tab.committed,
        };
        let has = |name: &str, start: &str| {
            request
                .response_headers
                .iter()
                .any(|(its, value)| its.eq_ignore_ascii_case(name) && value.to_lowercase().starts_with(start))
        };
        is_last && is_shown && has("content-type", "application/pdf") && !has("content-disposition", "attachment")
    })
}

/// The line that a page's text comes after begins with this.
pub(crate) fn heading(page: usize) -> String {
    format!("[Page {page} of ")
}

/// Each page under its heading, or why there is none. `name` is ready to show.
pub(crate) async fn text(bytes: &[u8], name: &str, deadline: Instant) -> Result<String, String> {
    let allowed = deadline.saturating_duration_since(Instant::now()).saturating_sub(Duration::from_millis(500));
    let read = reader::read(bytes, allowed).await.map_err(|error| format!("its reader did not start ({error})"))?;
    if let (true, Some(why)) = (read.pages.is_empty(), &read.stopped) {
        return Err(why.clone());
    }
    let pages = (1..).zip(&read.pages).map(|(number, (words, has_picture))| {
        let words = match (words.is_empty(), has_picture) {
            (true, true) => "(This page has no text, only a picture. It is probably a scan.)",
            (true, false) => "(This page has no text.)",
            _ => words,
        };
        format!("{}{} in {name}]\n{words}\n", heading(number), read.total)
    });
    let left = read.stopped.map(|why| {
        format!("(The last {} could not be read: {why}.)\n", text::counted(read.total - read.pages.len(), "page"))
    });
    Ok(pages.chain(left).collect::<Vec<_>>().join("\n"))
}
