//! Types text key by key, and presses keys.

use std::sync::Arc;

use serde_json::json;
use webhelm_engine::{Chord, Key};

use super::{Ending, fields::Inspected, require_subject};
use crate::{
    Browser, Call, Error, Result, Target,
    element::{Element, Facts, Frame},
    operation::{Press, Type},
    resolve::Need,
    text,
};

const LONGEST_TYPING: usize = 10_000;

impl Browser {
    pub(crate) async fn type_text(&mut self, typing: &Type, call: &Call) -> Result<()> {
        let keys: Vec<_> = typing.text.replace("\r\n", "\n").chars().map(Key::typing).collect();
        if keys.len() > LONGEST_TYPING {
            return Err(Error::Usage("browser_type takes up to 10,000 characters. For more, use browser_fill.".into()));
        }
        let (frame, mut element) = self.keyboard_target(typing.target.as_ref(), typing.frame.as_deref(), call).await?;
        if let Some(target) = &element {
            let inspected: Inspected = self.ask_about(target, "inspect", json!({})).await?;
            let field = self.issue(&target.node.document, inspected.element);
            if inspected.readonly {
                return Err(Error::ReadOnly(field.to_string()));
            }
            if field.is_password() {
                self.passwords.remember(&typing.text);
            }
            element = Some(field);
        }
        require_subject(&typing.expect, element.as_ref())?;
        let permit = self.authorize(&frame)?;
        let watch = self.watch(&frame, call).await?;
        if let (Some(element), Some(_)) = (&element, &typing.target) {
            self.ask_about::<bool>(element, "focus", json!({ "select": "end" })).await?;
        }

        let place =
            element.as_ref().map_or_else(|| "the page, where no field has the focus".to_owned(), Element::to_string);
        let total = keys.len();
        call.say(String::new());
        for (index, key) in keys.into_iter().enumerate() {
            let count =
                if index + 1 == total { text::counted(total, "key") } else { format!("{} of {total} keys", index + 1) };
            call.resay(format!("Typed {count} into {place}."));
            // Each key waits for the last: masks and code boxes move the caret in between. What is left when the
            // page opens a dialog or leaves is not sent.
            if !self.send(&permit, &key.stroke()).await? || self.fetching().is_some() {
                break;
            }
        }
        self.conclude(watch, Ending { subject: element, ..Ending::default() }, &typing.expect, call).await
    }

    pub(crate) async fn press(&mut self, press: &Press, call: &Call) -> Result<()> {
        let chord: Chord = press.key.parse()?;
        let (frame, element) = self.keyboard_target(press.target.as_ref(), press.frame.as_deref(), call).await?;
        require_subject(&press.expect, element.as_ref())?;
        let permit = self.authorize(&frame)?;
        let watch = self.watch(&frame, call).await?;
        if let (Some(element), Some(_)) = (&element, &press.target) {
            self.ask_about::<bool>(element, "focus", json!({ "select": "end" })).await?;
        }

        let secret = element.as_ref().is_some_and(Element::is_password) && press.key.chars().count() == 1;
        let name = if secret { "a key".to_owned() } else { text::inline(&press.key) };
        call.say(
            element
                .as_ref()
                .map_or_else(|| format!("Pressed {name}."), |element| format!("Pressed {name} on {element}.")),
        );
        let mut ending = Ending { subject: element, reveals: chord.key.text.is_none(), ..Ending::default() };
        if self.send(&permit, &chord.events()).await?
            && let Ok(Some(now)) = self.unless_leaving(self.focused(Frame::top(&self.current))).await
            && ending.subject.as_ref().is_none_or(|before| before.reference != now.reference)
        {
            call.say(format!("The focus is now on {now}."));
            ending.moved = true;
        }
        self.conclude(watch, ending, &press.expect, call).await
    }

    /// Where keys will go: to the target, or else to whatever has the focus.
    async fn keyboard_target(
        &mut self,
        target: Option<&Target>,
        frame: Option<&str>,
        call: &Call,
    ) -> Result<(Arc<Frame>, Option<Element>)> {
        let element = match target {
            Some(target) => Some(self.resolve(target, frame, Need::Entry, call).await?.element),
            None if frame.is_some() => {
                return Err(Error::Usage("Keys go to whatever has the focus. With frame, give a target too.".into()));
            }
            None => {
                self.await_answer(call).await?;
                self.focused(Frame::top(&self.current)).await?
            }
        };
        Ok((
            element.as_ref().map_or_else(|| Frame::top(&self.current), |element| element.node.frame().clone()),
            element,
        ))
    }

    async fn focused(&self, mut frame: Arc<Frame>) -> Result<Option<Element>> {
        loop {
            let (document, facts): (_, Option<Facts>) = self.ask(&frame, "the page", "focused", json!({})).await?;
            match facts.map(|facts| self.issue(&document, facts)) {
                Some(element) if element.is_frame() => frame = self.enter(&element.node).await?,
                element => return Ok(element),
            }
        }
    }
}
