//! Gathers the text of a frame and of those in it, and passes it on masked, a portion at a time.

use std::sync::Arc;

use futures::{FutureExt, future::BoxFuture};

use crate::{
    Call, Error, Event, Result,
    element::{Document, Element, Frame},
    parts::Parts,
    policy::Masking,
    protocol::{Embedded, Format, request},
};

pub(super) enum Passage {
    Text(String),
    /// A long piece, which its document keeps until it is wanted.
    Held(Document, usize),
}

/// Every frame is asked before any text is passed on, since one may repeat a password that another has in a field.
#[derive(Default)]
pub(super) struct Gathered {
    pub passages: Vec<Passage>,
    pub embedded: Vec<Embedded>,
}

pub(super) fn gather<'a>(
    parts: &'a Parts,
    frame: &'a Arc<Frame>,
    root: Option<&'a Element>,
    request: &'a request::Read,
    call: &'a Call,
) -> BoxFuture<'a, Result<Gathered>> {
    async move {
        let (document, read) = match root {
            Some(root) => (root.node.document.clone(), parts.client.ask_about(root, request.clone()).await?),
            None => {
                let read = parts.client.ask(frame, "the page", request.clone());
                parts.frames.if_it_answers(&frame.id, call, read).await?.ok_or(Error::FrameSilent)?
            }
        };
        let mut all = Gathered { passages: Vec::new(), embedded: read.embedded };
        for (index, piece) in read.pieces.into_iter().enumerate() {
            if !piece.as_ref().is_some_and(String::is_empty) {
                all.passages.push(piece.map_or_else(|| Passage::Held(document.clone(), index), Passage::Text));
            }
            let Some(facts) = read.frames.get(index) else { continue };
            let inner =
                async { gather(parts, &parts.frames.enter(&document.node(facts)).await?, None, request, call).await };
            match inner.await {
                Err(error) if error.is_stale() || matches!(error, Error::FrameSilent) => {
                    call.event(Event::FrameLeftOut(facts.label(None)))
                }
                inner => {
                    let Gathered { passages, embedded } = inner?;
                    all.passages.extend(passages);
                    all.embedded.extend(embedded);
                }
            }
        }
        Ok(all)
    }
    .boxed()
}

/// Gives the text to `take`, and returns how many characters it has.
pub(super) async fn pour(
    parts: &Parts,
    passages: Vec<Passage>,
    mut take: impl FnMut(&str) -> Result<()>,
) -> Result<usize> {
    let (mut masking, mut total) = (Masking::default(), 0);
    let mut pass = |portion: Option<&str>| {
        let masked = parts.passwords.scrub_next(&mut masking, portion);
        total += masked.chars().count();
        take(&masked)
    };
    for passage in passages {
        match passage {
            Passage::Text(text) => pass(Some(&text))?,
            Passage::Held(document, piece) => loop {
                match &*parts.client.ask_again(&document, "the text", request::ReadOn { piece }).await? {
                    "" => break,
                    portion => pass(Some(portion))?,
                }
            },
        }
    }
    pass(None)?;
    Ok(total)
}

/// The text of all frames, with no event told.
pub(crate) async fn whole_text(parts: &Parts, call: &Call) -> Result<String> {
    parts.tabs.require_no_dialog()?;
    let request = request::Read { format: Format::Text, attribute: None, only_shown: true, holds: false };
    let (all, mut whole) = (gather(parts, &parts.tabs.top(), None, &request, call).await?, String::new());
    pour(parts, all.passages, |text| {
        whole.push_str(text);
        Ok(())
    })
    .await?;
    Ok(whole)
}
