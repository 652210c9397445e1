//! Selects some of an element's text, for a toolbar or a key to act on.

use super::Ending;
use crate::{Browser, Call, Error, Result, operation::Click, protocol::request, resolve::Need, text};

impl Browser {
    pub(super) async fn select_text(&mut self, click: &Click, wanted: &str, call: &Call) -> Result<()> {
        let target = click.target.as_ref().filter(|_| !wanted.is_empty());
        let target = target.ok_or_else(|| Error::Usage("select takes some text, and a target that has it.".into()))?;
        let element = self.resolve(target, click.frame.as_deref(), Need::Entry, call).await?.element;
        self.authorize_moving(element.node.frame())?;
        let watch = self.watch(element.node.frame(), call).await?;
        let found = self.page().ask_about(&element, request::Select { text: wanted.to_owned() }).await?;
        let wanted = text::excerpt(wanted);
        call.say(match found.ok_or(webhelm_engine::Error::Unsupported("select text in this document mode"))? {
            0 => return Err(Error::NoText { target: element.to_string(), wanted }),
            1 => format!("Selected {wanted} in {element}, by script."),
            count => format!("Selected the first of {count} places with {wanted} in {element}, by script."),
        });
        self.conclude(watch, Ending { moved: true, ..Ending::about(&element) }, &click.expect, call).await
    }
}
