//! Passes the person's pointer, wheel, keys and paste from the console to the page.

use serde::Deserialize;
use webhelm_engine::{Button, Chord, FrameId, Input, Key, Point};

use crate::{Call, Result, Target, parts::Parts, protocol::request};

/// Points are in the viewport's pixels. It has no `Debug`, so that no log can have it.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum PersonsInput {
    Move {
        at: Point,
    },
    Down {
        at: Point,
        button: Button,
        count: u8,
    },
    Up {
        at: Point,
        button: Button,
        count: u8,
    },
    Wheel {
        at: Point,
        dx: f64,
        dy: f64,
    },
    /// A character, or a key's name, with the names of the modifiers that are held.
    Key {
        key: String,
        modifiers: Vec<String>,
    },
    Paste {
        text: String,
    },
    /// In a select, whose list is in no picture.
    Choose {
        target: Target,
        index: usize,
    },
    Answer {
        accept: bool,
        text: Option<String>,
    },
    Go {
        url: String,
    },
}

#[derive(Default)]
pub(super) struct Hand {
    /// While a button is down: the frame that had the press, and how far its points are from the viewport's.
    pressed: Option<(FrameId, Point)>,
    /// Each stretch of typing. Not every page has a field that could tell of it.
    texts: Vec<String>,
    pub has_left: bool,
}

impl Hand {
    fn typing(&mut self) -> &mut String {
        if self.texts.is_empty() {
            self.texts.push(String::new());
        }
        let last = self.texts.len() - 1;
        &mut self.texts[last]
    }

    fn pause(&mut self) {
        if !self.typing().is_empty() {
            self.texts.push(String::new());
        }
    }

    pub fn end(&mut self) -> Vec<String> {
        self.has_left = true;
        std::mem::take(&mut self.texts)
    }

    pub async fn send(&mut self, event: PersonsInput, parts: &Parts, call: &Call) -> Result<()> {
        let tab = parts.tabs.current();
        let (at, then) = match event {
            PersonsInput::Move { at } => (at, None),
            PersonsInput::Down { at, button, count } => (at, Some(Input::Down { button, count })),
            PersonsInput::Up { at, button, count } => (at, Some(Input::Up { button, count })),
            PersonsInput::Wheel { at, dx, dy } => (at, Some(Input::Wheel { dx, dy })),
            PersonsInput::Key { key, modifiers } => return self.press(&key, &modifiers, parts).await,
            PersonsInput::Paste { text } => {
                *self.typing() += &text;
                return Self::send_keys(parts, &[Input::Insert(text)]).await;
            }
            PersonsInput::Choose { target, index } => {
                let select = parts.resolver.resolve_unchecked(&target, None, call).await?;
                return parts.client.ask_about(&select, request::Choose { indexes: vec![index] }).await.map(drop);
            }
            PersonsInput::Answer { accept, text } => {
                self.pause();
                *self.typing() += text.as_deref().unwrap_or_default();
                self.pause();
                return Ok(parts.engine.answer_dialog(&tab, accept, text.as_deref()).await?);
            }
            PersonsInput::Go { url } => {
                return Ok(parts.engine.navigate(&tab, parts.policy.authorize_url(&url)?.get()).await?);
            }
        };
        let (frame, offset) = match self.pressed.clone() {
            Some(pressed) => pressed,
            None if (then.is_some() || parts.client.quirks().input_per_frame)
                && let Ok(aimed) = parts.resolver.under(at, call).await =>
            {
                (aimed.element.node.frame().id.clone(), Point { x: aimed.point.x - at.x, y: aimed.point.y - at.y })
            }
            // Also for a frame that is closed to us.
            None => (FrameId::top(&tab), Point { x: 0.0, y: 0.0 }),
        };
        match then {
            Some(Input::Down { .. }) => {
                self.pause();
                self.pressed = Some((frame.clone(), offset));
            }
            Some(Input::Up { .. }) => self.pressed = None,
            _ => {}
        }
        let events: Vec<_> =
            [Input::Move(Point { x: at.x + offset.x, y: at.y + offset.y })].into_iter().chain(then).collect();
        Ok(parts.engine.input(&frame, &events).await?)
    }

    async fn press(&mut self, key: &str, modifiers: &[String], parts: &Parts) -> Result<()> {
        let (modifiers, mut letters) = (Chord::modifiers(modifiers.iter().map(String::as_str))?, key.chars());
        let key = match (letters.next(), letters.next()) {
            (Some(letter), None) if modifiers.is_empty() => {
                self.typing().push(letter);
                Key::typing(letter)
            }
            _ if key == "Backspace" => {
                self.typing().pop();
                key.parse()?
            }
            _ => {
                self.pause();
                key.parse()?
            }
        };
        Self::send_keys(parts, &Chord { modifiers, key }.events()).await
    }

    async fn send_keys(parts: &Parts, events: &[Input]) -> Result<()> {
        let focused = parts.resolver.focused().await.ok().flatten();
        let frame = focused.map_or_else(|| parts.tabs.top(), |element| element.node.frame().clone());
        parts.safeguards.examiner.note_private_entry();
        Ok(parts.engine.input(&frame.id, events).await?)
    }
}
