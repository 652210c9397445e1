//! Types text key by key, and presses keys.

use std::sync::Arc;

use webhelm_engine::{Chord, FrameId, Key};

use crate::{
    Advice, Call, Error, Result, Target,
    element::{Document, Element, Facts, Frame},
    operation::{Press, Type},
    outcome::Done,
    parts::Parts,
    pipeline::{Action, Ending, Resolved},
    policy::{Denied, Expanded, Permit},
    protocol::{Caret, request},
    resolve::Need,
    safeguards::Act,
    settle::Watch,
    snapshot::Report,
};

const LONGEST_TYPING: usize = 10_000;
const MOST_PRESSES: usize = 1000;

impl Action for Type {
    /// What takes the keys, and the text.
    type Plan = (Option<Element>, String);
    type Permit = (Permit<FrameId>, Expanded);

    async fn resolve(&self, parts: &Parts, call: &Call) -> Result<Resolved<Self::Plan>> {
        let written = self.text.replace("\r\n", "\n");
        if written.chars().count() > LONGEST_TYPING {
            return Err(Error::Advised("Up to 10,000 characters can be typed at once.".into(), Advice::FillLongText));
        }
        let mut element = keyboard_target(parts, self.target.as_ref(), self.frame.as_deref(), call).await?;
        if let Some(target) = &element {
            let inspected = parts.client.ask_about(target, request::Inspect { widgets: false, several: false }).await?;
            let lines = parts.policy.secrets().expand(&written, &target.node.document.url)?.has_lines_of_a_secret();
            if lines && inspected.takes_one_line() {
                return Err(Denied::SecretOfLines.into());
            }
            let field = parts.client.issue(&target.node.document, inspected.element);
            if inspected.readonly {
                return Err(Error::ReadOnly(field.to_string()));
            }
            element = Some(field);
        }
        Ok(Resolved {
            frame: frame_of(parts, element.as_ref()),
            subject: element.clone(),
            watch: None,
            plan: (element, written),
        })
    }

    async fn authorize(&self, (element, written): &Self::Plan, parts: &Parts, call: &Call) -> Result<Self::Permit> {
        authorize_typing(parts, element.as_ref(), written, 0, call).await
    }

    async fn act(
        &self,
        plan: Self::Plan,
        permit: Self::Permit,
        watch: &mut Watch,
        parts: &Parts,
        call: &Call,
    ) -> Result<Ending> {
        let ((element, written), (mut permit, text)) = (plan, permit);
        note_keys(parts, element.as_ref(), &text, 0);
        focus(parts, element.as_ref().filter(|_| self.target.is_some())).await?;
        // A mask may place the caret a moment after it gets the focus.
        if self.target.is_some() {
            parts.settler.settle(watch.since, call).await?;
        }
        let (total, mut judged, mut after_tab) = (text.value.chars().count(), element.clone(), false);
        for (index, key) in text.value.chars().map(Key::typing).enumerate() {
            match focus_if_moved(parts, judged.as_ref(), std::mem::replace(&mut after_tab, key.key == "Tab")).await {
                Ok(None) => {}
                Ok(Some(now)) => {
                    if index == 0 || text.value.chars().nth(index - 1) == Some('\t') {
                        note_keys(parts, now.as_ref(), &text, index);
                    }
                    (permit, judged) = (authorize_typing(parts, now.as_ref(), &written, index, call).await?.0, now)
                }
                Err(error) if error.is_reaction() && index > 0 => break,
                Err(error) => return Err(error),
            }
            call.did_so_far(Done::Typed {
                into: element.clone(),
                sent: index + 1,
                total,
                stand_in: text.stand_in.clone(),
            });
            call.mark_unrepeatable();
            // Each key waits for the last: masks and code boxes move the caret in between. What is left when the
            // page opens a dialog or leaves is not sent.
            if !parts.input.send(&permit, &key.stroke(), call).await? || parts.tabs.fetching().is_some() {
                break;
            } else if index == 0 && is_lost(parts, element.as_ref()).await {
                call.outcome().done.clear();
                return Err(Error::KeysLost);
            }
        }
        Ok(Ending::default())
    }
}

impl Action for Press {
    /// What takes the key, the key, and how often it is pressed.
    type Plan = (Option<Element>, Chord, usize);
    type Permit = Permit<FrameId>;

    async fn resolve(&self, parts: &Parts, call: &Call) -> Result<Resolved<Self::Plan>> {
        let (chord, times): (Chord, _) = (self.key.parse()?, self.count.unwrap_or(1));
        if !(1..=MOST_PRESSES).contains(&times) {
            return Err(Error::Usage("count is from 1 to 1,000.".into()));
        }
        let element = keyboard_target(parts, self.target.as_ref(), self.frame.as_deref(), call).await?;
        Ok(Resolved {
            frame: frame_of(parts, element.as_ref()),
            subject: element.clone(),
            watch: None,
            plan: (element, chord, times),
        })
    }

    async fn authorize(
        &self,
        (element, chord, times): &Self::Plan,
        parts: &Parts,
        call: &Call,
    ) -> Result<Self::Permit> {
        authorize_key(parts, element.as_ref(), chord, *times, call).await
    }

    async fn act(
        &self,
        plan: Self::Plan,
        mut permit: Self::Permit,
        _: &mut Watch,
        parts: &Parts,
        call: &Call,
    ) -> Result<Ending> {
        let (element, chord, total) = plan;
        focus(parts, element.as_ref().filter(|_| self.target.is_some())).await?;
        let field = element.as_ref().filter(|_| self.key.chars().count() == 1).map(|element| &element.facts);
        field.inspect(|field| parts.passwords.note_entry(field, &self.key));
        let key = (!field.is_some_and(Facts::is_confidential)).then(|| self.key.clone());
        let (mut judged, mut stayed) = (element.clone(), true);
        for done in 0..total {
            match focus_if_moved(parts, judged.as_ref(), false).await {
                Ok(None) => {}
                Ok(Some(now)) => {
                    (permit, judged) = (authorize_key(parts, now.as_ref(), &chord, total - done, call).await?, now)
                }
                Err(error) if error.is_reaction() && done > 0 => break,
                Err(error) => return Err(error),
            }
            call.did_so_far(Done::Pressed { key: key.clone(), on: element.clone(), sent: done + 1, total });
            call.mark_unrepeatable();
            stayed = parts.input.send(&permit, &chord.events(), call).await?;
            if !stayed || parts.tabs.fetching().is_some() {
                break;
            }
        }
        let mut report = Report { reveals: chord.key.text.is_none(), ..Report::default() };
        if stayed
            && let Ok(Some(now)) = parts.tabs.unless_leaving(parts.resolver.focused()).await
            && element.is_none_or(|before| before.reference != now.reference)
        {
            call.did(Done::FocusMoved(now));
            report.moved = true;
        }
        Ok(report.into())
    }
}

/// Where keys will go: to the target, or else to whatever has the focus.
async fn keyboard_target(
    parts: &Parts,
    target: Option<&Target>,
    frame: Option<&str>,
    call: &Call,
) -> Result<Option<Element>> {
    match target {
        Some(target) => Ok(Some(parts.resolver.resolve(target, frame, Need::Entry, call).await?.element)),
        None if frame.is_some() => {
            Err(Error::Usage("Keys go to whatever has the focus. With frame, give a target too.".into()))
        }
        None => {
            parts.tabs.await_answer(call).await?;
            parts.resolver.return_to_field().await;
            parts.resolver.focused().await
        }
    }
}

/// Whether the frame that was to get a key has had none.
async fn is_lost(parts: &Parts, element: Option<&Element>) -> bool {
    let asking = async { parts.client.ask(&frame_of(parts, element), "the page", request::Keyed {}).await };
    let same = |document: &Document| element.is_some_and(|element| element.node.document.token == document.token);
    !parts.client.quirks().late_input
        && parts.tabs.unless_leaving(asking).await.is_ok_and(|(document, heard)| !heard && same(&document))
}

fn frame_of(parts: &Parts, element: Option<&Element>) -> Arc<Frame> {
    element.map_or_else(|| parts.tabs.top(), |element| element.node.frame().clone())
}

async fn focus(parts: &Parts, target: Option<&Element>) -> Result<()> {
    let Some(target) = target else { return Ok(()) };
    parts.resolver.focus(target, Some(Caret::End)).await
}

/// What has the focus, if the policy cares and that is not what it has judged. A page can move it at any key. After a
/// Tab it always matters, as a password may follow.
async fn focus_if_moved(parts: &Parts, judged: Option<&Element>, after_tab: bool) -> Result<Option<Option<Element>>> {
    if !parts.policy.judges_elements() && !after_tab {
        return Ok(None);
    }
    let now = parts.tabs.unless_leaving(parts.resolver.focused()).await?;
    Ok((now.as_ref().map(|now| now.reference) != judged.map(|judged| judged.reference)).then_some(now))
}

/// Notes the keys from number `from` on, up to a Tab, as going to this element.
fn note_keys(parts: &Parts, element: Option<&Element>, text: &Expanded, from: usize) {
    if let Some(element) = element.filter(|_| text.stand_in.is_none()) {
        let keys: String = text.value.chars().skip(from).take_while(|key| *key != '\t').collect();
        parts.passwords.note_entry(&element.facts, &keys);
    }
}

async fn authorize_key(
    parts: &Parts,
    element: Option<&Element>,
    chord: &Chord,
    times: usize,
    call: &Call,
) -> Result<Permit<FrameId>> {
    parts.safeguards.authorize_times(&frame_of(parts, element), Act::Key(element, chord), times, call).await
}

/// Judges the keys from number `from` on, up to a Tab, as going to this element.
async fn authorize_typing(
    parts: &Parts,
    element: Option<&Element>,
    written: &str,
    from: usize,
    call: &Call,
) -> Result<(Permit<FrameId>, Expanded)> {
    let text = parts.passwords.expand(written, element.map_or("", |element| &element.node.document.url))?;
    let mut permit = parts.safeguards.authorize(&frame_of(parts, element), Act::Enter(element, &text), call).await?;
    let keys = || text.value.chars().skip(from).take_while(|key| *key != '\t');
    let takes_text = element.is_some_and(|element| matches!(&*element.facts.kind, "textbox" | "password"));
    // These two can press a button, or send a form.
    for key in [' ', '\n'].into_iter().filter(|key| parts.policy.judges_elements() && !(*key == ' ' && takes_text)) {
        if let times @ 1.. = keys().filter(|&typed| typed == key || (typed, key) == ('\r', '\n')).count() {
            let chord = Chord { modifiers: Vec::new(), key: Key::typing(key) };
            permit = authorize_key(parts, element, &chord, times, call).await?;
        }
    }
    if let Some(element) = element {
        parts.safeguards.conceal(element, text.stand_in.as_deref()).await?;
    }
    Ok((permit, text))
}
