//! Reads text, markdown, HTML, a value or an attribute, a page at a time.

use std::sync::Arc;

use futures::{FutureExt, future::BoxFuture};
use serde_json::json;

use super::pdfs;
use crate::{
    Call, Error, Event, Result,
    element::{Element, Frame},
    operation::{Format, Read},
    parts::Parts,
    pdf,
    policy::Feature,
    protocol::{Embedded, request},
    text,
};

pub(crate) async fn read(parts: &Parts, read: &Read, call: &Call) -> Result<()> {
    let format = read.format.unwrap_or(if read.attribute.is_some() { Format::Attribute } else { Format::Text });
    if (format == Format::Attribute) != read.attribute.is_some() {
        return Err(Error::Usage("format=attribute and attribute go together, as in attribute=href.".into()));
    }
    if matches!(format, Format::Value | Format::Attribute) && read.target.is_none() {
        return Err(Error::Usage("Give the target whose value or attribute you want.".into()));
    }
    let destination = parts.policy.authorize_save(read.save_as.as_deref())?;
    // To read on in a long PDF does not read it anew.
    let same = Read { offset: None, page: None, ..read.clone() };
    let kept =
        parts.last_pdfs.lock().take().filter(|(its, _)| *its == same && (read.offset > Some(0) || read.page.is_some()));
    let mut pdfs = kept.map(|(_, text)| text);
    let mut text = match &read.file {
        Some(_) if read.target.is_some() || read.frame.is_some() => {
            return Err(Error::Usage("Give file or a target, not both.".into()));
        }
        Some(file) if pdfs.is_none() => {
            pdfs = Some(pdfs::of_file(parts, file, call).await?);
            String::new()
        }
        Some(_) => String::new(),
        None => Box::pin(read_page(parts, read, format, &mut pdfs, call)).await?,
    };
    let pdfs = pdfs.unwrap_or_default();
    let rest = if pdfs.is_empty() || text.is_empty() { "" } else { "[The web page]\n" };
    text.insert_str(0, &format!("{pdfs}{rest}"));
    let whole = parts.passwords.scrub(&text);
    *parts.last_pdfs.lock() = (!pdfs.is_empty()).then_some((same, pdfs));
    let total = whole.chars().count();
    parts.events.tell(call);

    if let Some(destination) = destination {
        let path = destination.write(whole.as_bytes())?;
        call.say(format!("Saved {} to {path}", text::counted(total, "character")));
        call.structure(json!({ "path": path, "total_chars": total }));
        return Ok(());
    }
    let offset = match read.page.filter(|page| *page > 0) {
        None => read.offset.unwrap_or_default(),
        Some(page) => {
            let start = whole
                .find(&pdf::heading(page))
                .ok_or_else(|| Error::Usage(format!("No PDF here has a page {page}.")))?;
            whole[..start].chars().count()
        }
    };
    let rest = match whole.char_indices().nth(offset) {
        Some((start, _)) => &whole[start..],
        None if offset == 0 => "",
        None => {
            return Err(Error::Usage(format!(
                "offset={offset} is past the end: there are {}.",
                text::counted(total, "character")
            )));
        }
    };
    let mut page = text::fitting(rest, call.data_room());
    if page.len() < rest.len() {
        // End with a PDF's whole page, or a whole line, where that costs little.
        let line_end = page.rfind('\n').filter(|&end| end > page.len() * 3 / 4);
        page =
            page.rfind("\n[Page ").filter(|&end| end > page.len() / 2).or(line_end).map_or(page, |end| &page[..=end]);
    }
    let next = Some(offset + page.chars().count()).filter(|&next| next < total);
    match next {
        Some(next) => call.say(format!(
            "… {} more: read on with offset={next}, or use save_as.",
            text::counted(total - next, "character")
        )),
        None if whole.is_empty() => call.say("It is empty."),
        None => {}
    }
    call.structure(json!({ "text": page, "total_chars": total, "next_offset": next }));
    call.outcome().data = Some(page.to_owned()).filter(|page| !page.is_empty());
    Ok(())
}

/// Unless it is given the text of the PDFs there, it reads those too.
async fn read_page(
    parts: &Parts,
    read: &Read,
    format: Format,
    pdfs: &mut Option<String>,
    call: &Call,
) -> Result<String> {
    let (only_shown, mut embedded) = (parts.policy.require(Feature::Html).is_err(), Vec::new());
    let request = request::Read { format, attribute: read.attribute.clone(), only_shown };
    let (frame, element) = parts.resolver.resolve_scope(read.target.as_ref(), read.frame.as_deref(), call).await?;
    let text = read_frame(parts, &frame, element.as_ref(), &request, &mut embedded, call).await;
    let is_whole = element.is_none() && frame.id.is_top();
    if pdfs.is_none() && matches!(format, Format::Text | Format::Markdown) {
        parts.events.tell_downloads(call);
        *pdfs = Some(pdfs::of_page(parts, embedded, is_whole, call).await);
    }
    // A browser's own viewer may be closed to scripts.
    text.or_else(
        |error| if pdfs.as_ref().is_some_and(|pdfs| !pdfs.is_empty()) { Ok(String::new()) } else { Err(error) },
    )
}

/// The text of all frames, with no event told.
pub(crate) async fn whole_text(parts: &Parts, call: &Call) -> Result<String> {
    parts.tabs.require_no_dialog()?;
    let request = request::Read { format: Format::Text, attribute: None, only_shown: true };
    Ok(parts.passwords.scrub(&read_frame(parts, &parts.tabs.top(), None, &request, &mut Vec::new(), call).await?))
}

fn read_frame<'a>(
    parts: &'a Parts,
    frame: &'a Arc<Frame>,
    root: Option<&'a Element>,
    request: &'a request::Read,
    embedded: &'a mut Vec<Embedded>,
    call: &'a Call,
) -> BoxFuture<'a, Result<String>> {
    async move {
        let (document, read) = match root {
            Some(root) => (root.node.document.clone(), parts.client.ask_about(root, request.clone()).await?),
            None => {
                let read = parts.client.ask(frame, "the page", request.clone());
                parts.frames.if_it_answers(&frame.id, call, read).await?.ok_or(Error::FrameSilent)?
            }
        };
        embedded.extend(read.embedded);
        let mut whole = String::new();
        let mut frames = read.frames.iter();
        for piece in read.pieces {
            if whole.is_empty() {
                whole = piece
            } else {
                whole.push_str(&piece)
            }
            let Some(facts) = frames.next() else { continue };
            let inner = async {
                read_frame(parts, &parts.frames.enter(&document.node(facts)).await?, None, request, embedded, call)
                    .await
            };
            match inner.await {
                Err(error) if error.is_stale() || matches!(error, Error::FrameSilent) => {
                    call.event(Event::FrameLeftOut(facts.label(None)))
                }
                text => whole.push_str(&text?),
            }
        }
        Ok(whole)
    }
    .boxed()
}
