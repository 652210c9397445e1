//! Reads text, markdown, HTML, a value or an attribute, a page at a time.

use std::io::Write;

use serde_json::json;

use super::{
    passages::{self, Passage, pour},
    pdfs,
};
use crate::{
    Call, Error, Result,
    operation::{Format, Read},
    parts::Parts,
    pdf,
    policy::{Destination, Feature},
    protocol::request,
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
    let mut passages = match &read.file {
        Some(_) if read.target.is_some() || read.frame.is_some() => {
            return Err(Error::Usage("Give file or a target, not both.".into()));
        }
        Some(file) if pdfs.is_none() => {
            pdfs = Some(pdfs::of_file(parts, file, call).await?);
            Vec::new()
        }
        Some(_) => Vec::new(),
        None => Box::pin(read_page(parts, read, format, &mut pdfs, call)).await?,
    };
    let pdfs = pdfs.unwrap_or_default();
    let rest = if pdfs.is_empty() || passages.is_empty() { "" } else { "[The web page]\n" };
    passages.insert(0, Passage::Text(format!("{pdfs}{rest}")));
    let offset = match read.page.filter(|page| *page > 0 && destination.is_none()) {
        None => Ok(read.offset.unwrap_or_default()),
        Some(page) => start_of(page, &parts.passwords.scrub(&pdfs)),
    };
    *parts.last_pdfs.lock() = (!pdfs.is_empty()).then_some((same, pdfs));
    parts.events.tell(call);
    match destination {
        Some(destination) => Box::pin(save(parts, passages, destination, call)).await,
        None => Box::pin(show(parts, passages, offset?, call)).await,
    }
}

fn start_of(page: usize, pdfs: &str) -> Result<usize> {
    let start =
        pdfs.find(&pdf::heading(page)).ok_or_else(|| Error::Usage(format!("No PDF here has a page {page}.")))?;
    Ok(pdfs[..start].chars().count())
}

async fn save(parts: &Parts, passages: Vec<Passage>, destination: Destination, call: &Call) -> Result<()> {
    let mut draft = destination.draft()?;
    let write = |text: &str| Ok(draft.write_all(text.as_bytes()).map_err(|source| destination.failed(source))?);
    let total = pour(parts, passages, write).await?;
    let path = destination.keep(draft)?;
    call.say(format!("Saved {} to {path}", text::counted(total, "character")));
    call.structure(json!({ "path": path, "total_chars": total }));
    Ok(())
}

async fn show(parts: &Parts, passages: Vec<Passage>, offset: usize, call: &Call) -> Result<()> {
    let (mut rest, mut seen) = (String::new(), 0);
    let wanted = offset..offset.saturating_add(call.data_room());
    let keep = |text: &str| {
        let within = text.chars().take(wanted.end.saturating_sub(seen)).skip(wanted.start.saturating_sub(seen));
        rest.extend(within);
        seen += text.chars().count();
        Ok(())
    };
    let total = pour(parts, passages, keep).await?;
    if offset > 0 && offset >= total {
        let total = text::counted(total, "character");
        return Err(Error::Usage(format!("offset={offset} is past the end: there are {total}.")));
    }
    let mut page = text::fitting(&rest, call.data_room());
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
        None if total == 0 => call.say("It is empty."),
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
) -> Result<Vec<Passage>> {
    let only_shown = parts.policy.require(Feature::Html).is_err();
    let request = request::Read { format, attribute: read.attribute.clone(), only_shown, holds: true };
    let (frame, element) = parts.resolver.resolve_scope(read.target.as_ref(), read.frame.as_deref(), call).await?;
    let mut all = passages::gather(parts, &frame, element.as_ref(), &request, call).await;
    let embedded = all.as_mut().map(|all| std::mem::take(&mut all.embedded)).unwrap_or_default();
    let is_whole = element.is_none() && frame.id.is_top();
    if pdfs.is_none() && matches!(format, Format::Text | Format::Markdown) {
        parts.events.tell_downloads(call);
        *pdfs = Some(pdfs::of_page(parts, embedded, is_whole, call).await);
    }
    // A browser's own viewer may be closed to scripts.
    match all {
        Err(_) if pdfs.as_ref().is_some_and(|pdfs| !pdfs.is_empty()) => Ok(Vec::new()),
        all => Ok(all?.passages),
    }
}
