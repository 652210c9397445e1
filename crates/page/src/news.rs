//! Gathers what a page says during an action, before the page can take it away.

use std::sync::Arc;

use crate::{
    Call, Event,
    client::PageClient,
    element::{Document, Frame},
    protocol::{News, request},
    text,
};

/// A page that never stops talking must not fill the server.
const MOST_MESSAGES: usize = 60;

pub(crate) async fn gather(client: &PageClient, frame: &Arc<Frame>, call: &Call) -> crate::Result<()> {
    let (document, news) = client.ask(frame, "the page", request::News {}).await?;
    note(client, &document, news, call);
    Ok(())
}

pub(crate) fn note(client: &PageClient, document: &Document, news: News, call: &Call) {
    for complaint in news.complaints {
        let field = client.issue(document, complaint.field).to_string();
        call.event(Event::Invalid { field, message: text::excerpt(&complaint.message) });
    }
    let messages = &mut call.outcome().messages;
    for message in news.messages.into_iter().take(MOST_MESSAGES) {
        if !messages.contains(&message) && (message.marked || messages.len() < MOST_MESSAGES / 2) {
            messages.push(message);
        }
    }
    messages.drain(..messages.len().saturating_sub(MOST_MESSAGES));
}
