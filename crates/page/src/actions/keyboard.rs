//! Types text key by key, and presses keys.

use std::sync::Arc;

use webhelm_engine::{Chord, FrameId, Key};

use super::{Ending, require_subject};
use crate::{
    Browser, Call, Error, Result, Target,
    element::{Element, Facts, Frame},
    operation::{Press, Type},
    policy::{Denied, Expanded, Permit},
    protocol::{Caret, request},
    resolve::Need,
    safeguards::Act,
    text,
};

const LONGEST_TYPING: usize = 10_000;
const MOST_PRESSES: usize = 1000;

impl Browser {
    pub(crate) async fn type_text(&mut self, typing: &Type, call: &Call) -> Result<()> {
        let written = typing.text.replace("\r\n", "\n");
        if written.chars().count() > LONGEST_TYPING {
            return Err(Error::Usage("browser_type takes up to 10,000 characters. For more, use browser_fill.".into()));
        }
        let (frame, mut element) = self.keyboard_target(typing.target.as_ref(), typing.frame.as_deref(), call).await?;
        if let Some(target) = &element {
            let inspected = self.page().ask_about(target, request::Inspect { widgets: false }).await?;
            let lines = self.policy.secrets().expand(&written, &target.node.document.url)?.has_lines_of_a_secret();
            if lines && inspected.takes_one_line() {
                return Err(Denied::SecretOfLines.into());
            }
            let field = self.issue(&target.node.document, inspected.element);
            if inspected.readonly {
                return Err(Error::ReadOnly(field.to_string()));
            }
            element = Some(field);
        }
        require_subject(&typing.expect, element.as_ref())?;
        let (mut permit, text) = self.authorize_typing(element.as_ref(), &written, 0, call).await?;
        self.note_keys(element.as_ref(), &text, 0);
        let watch = self.watch(&frame, call).await?;
        if let (Some(element), Some(_)) = (&element, &typing.target) {
            self.page().ask_about(element, request::Focus { select: Some(Caret::End) }).await?;
        }

        let place =
            element.as_ref().map_or_else(|| "the page, where no field has the focus".to_owned(), Element::to_string);
        let (total, mut judged, mut after_tab) = (text.value.chars().count(), element.clone(), false);
        for (index, key) in text.value.chars().map(Key::typing).enumerate() {
            match self.focus_if_moved(judged.as_ref(), std::mem::replace(&mut after_tab, key.key == "Tab")).await {
                Ok(None) => {}
                Ok(Some(now)) => {
                    if index == 0 || text.value.chars().nth(index - 1) == Some('\t') {
                        self.note_keys(now.as_ref(), &text, index);
                    }
                    (permit, judged) = (self.authorize_typing(now.as_ref(), &written, index, call).await?.0, now)
                }
                Err(error) if error.is_reaction() && index > 0 => break,
                Err(error) => return Err(error),
            }
            let count = match (&text.stand_in, index + 1 == total) {
                (Some(stand_in), true) => text::excerpt(stand_in),
                (Some(stand_in), false) => format!("a part of {}", text::excerpt(stand_in)),
                (None, true) => text::counted(total, "key"),
                (None, false) => format!("{} of {total} keys", index + 1),
            };
            call.resay(format!("Typed {count} into {place}."));
            call.draft.lock().unrepeatable = true;
            // Each key waits for the last: masks and code boxes move the caret in between. What is left when the
            // page opens a dialog or leaves is not sent.
            if !self.send(&permit, &key.stroke()).await? || self.fetching().is_some() {
                break;
            }
        }
        self.conclude(watch, Ending { subject: element, ..Ending::default() }, &typing.expect, call).await
    }

    /// Notes the keys from number `from` on, up to a Tab, as going to this element.
    fn note_keys(&self, element: Option<&Element>, text: &Expanded, from: usize) {
        if let Some(element) = element.filter(|_| text.stand_in.is_none()) {
            let keys: String = text.value.chars().skip(from).take_while(|key| *key != '\t').collect();
            self.passwords.note_entry(&element.facts, &keys);
        }
    }

    /// Judges the keys from number `from` on, up to a Tab, as going to this element.
    async fn authorize_typing(
        &self,
        element: Option<&Element>,
        written: &str,
        from: usize,
        call: &Call,
    ) -> Result<(Permit<FrameId>, Expanded)> {
        let frame = self.frame_of(element);
        let text = self.policy.secrets().expand(written, element.map_or("", |element| &element.node.document.url))?;
        let mut permit = self.authorize(&frame, Act::Enter(element, &text), call).await?;
        let keys = || text.value.chars().skip(from).take_while(|key| *key != '\t');
        let takes_text = element.is_some_and(|element| matches!(&*element.facts.kind, "textbox" | "password"));
        // These two can press a button, or send a form.
        for key in [' ', '\n'].into_iter().filter(|key| self.policy.judges_elements() && !(*key == ' ' && takes_text)) {
            if let times @ 1.. = keys().filter(|&typed| typed == key || (typed, key) == ('\r', '\n')).count() {
                let chord = Chord { modifiers: Vec::new(), key: Key::typing(key) };
                permit = self.authorize_times(&frame, Act::Key(element, &chord), times, call).await?;
            }
        }
        if let Some(element) = element {
            self.conceal(element, text.stand_in.as_deref()).await?;
        }
        Ok((permit, text))
    }

    /// What has the focus, if the policy cares and that is not what it has judged. A page can move it at any key. After a
    /// Tab it always matters, as a password may follow.
    async fn focus_if_moved(&self, judged: Option<&Element>, after_tab: bool) -> Result<Option<Option<Element>>> {
        if !self.policy.judges_elements() && !after_tab {
            return Ok(None);
        }
        let now = self.unless_leaving(self.focused(Frame::top(&self.current))).await?;
        Ok((now.as_ref().map(|now| now.reference) != judged.map(|judged| judged.reference)).then_some(now))
    }

    fn frame_of(&self, element: Option<&Element>) -> Arc<Frame> {
        element.map_or_else(|| Frame::top(&self.current), |element| element.node.frame().clone())
    }

    pub(crate) async fn press(&mut self, press: &Press, call: &Call) -> Result<()> {
        let (chord, times): (Chord, _) = (press.key.parse()?, press.count.unwrap_or(1));
        if !(1..=MOST_PRESSES).contains(&times) {
            return Err(Error::Usage("count is from 1 to 1,000.".into()));
        }
        let (frame, element) = self.keyboard_target(press.target.as_ref(), press.frame.as_deref(), call).await?;
        require_subject(&press.expect, element.as_ref())?;
        let mut permit = self.authorize_times(&frame, Act::Key(element.as_ref(), &chord), times, call).await?;
        let mut judged = element.clone();
        let watch = self.watch(&frame, call).await?;
        if let (Some(element), Some(_)) = (&element, &press.target) {
            self.page().ask_about(element, request::Focus { select: Some(Caret::End) }).await?;
        }

        let field = element.as_ref().filter(|_| press.key.chars().count() == 1).map(|element| &element.facts);
        field.inspect(|field| self.passwords.note_entry(field, &press.key));
        let secret = field.is_some_and(Facts::is_confidential);
        let name = if secret { "a key".to_owned() } else { text::inline(&press.key) };
        let place = element.as_ref().map(|element| format!(" on {element}")).unwrap_or_default();
        let mut stayed = true;
        for done in 0..times {
            match self.focus_if_moved(judged.as_ref(), false).await {
                Ok(None) => {}
                Ok(Some(now)) => {
                    let (frame, act) = (self.frame_of(now.as_ref()), Act::Key(now.as_ref(), &chord));
                    permit = self.authorize_times(&frame, act, times - done, call).await?;
                    judged = now;
                }
                Err(error) if error.is_reaction() && done > 0 => break,
                Err(error) => return Err(error),
            }
            call.resay(match done + 1 {
                _ if times == 1 => format!("Pressed {name}{place}."),
                done if done == times => format!("Pressed {name} {times} times{place}."),
                done => format!("Pressed {name} {done} of {times} times{place}."),
            });
            call.draft.lock().unrepeatable = true;
            stayed = self.send(&permit, &chord.events()).await?;
            if !stayed || self.fetching().is_some() {
                break;
            }
        }
        let mut ending = Ending { subject: element, reveals: chord.key.text.is_none(), ..Ending::default() };
        if stayed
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
        Ok((self.frame_of(element.as_ref()), element))
    }

    async fn focused(&self, mut frame: Arc<Frame>) -> Result<Option<Element>> {
        loop {
            let (document, facts) = self.page().ask(&frame, "the page", request::Focused {}).await?;
            match facts.map(|facts| self.issue(&document, facts)) {
                Some(element) if element.is_frame() => frame = self.enter(&element.node).await?,
                element => return Ok(element),
            }
        }
    }
}
