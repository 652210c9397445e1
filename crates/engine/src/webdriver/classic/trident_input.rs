//! Input in IE mode: by our own script, or by the driver's native events. The driver's own synthetic input is broken.

use std::time::{Duration, Instant};

use serde_json::json;

use super::{Driver, trident::Trident};
use crate::{
    Button, Error, FrameId, Input, Key, Point, Result, Script, World, actions,
    ie::Interaction,
    polyfills,
    scripts::{InputRequest, SYNTHETIC_INPUT, Step, StepKind},
};

/// Native keys take the driver tens of milliseconds each, so longer text is put in by script.
const LONGEST_TYPED: usize = 100;

/// How long the timer that plays the events gets to fire. A window behind a modal dialog runs none.
const TIMER_PATIENCE: Duration = Duration::from_secs(2);

impl Driver {
    pub async fn trident_input(&self, trident: &Trident, frame: &FrameId, events: &[Input]) -> Result<()> {
        if trident.interaction == Interaction::Background {
            return self.play(trident, frame, events).await;
        }
        if events.iter().any(|event| matches!(event, Input::Wheel { .. })) {
            return Err(Error::NotInIe("the driver has no wheel. Scroll something else, or press PageDown."));
        }
        if events.iter().any(|event| matches!(event, Input::Down { button: Button::Middle, .. })) {
            return Err(Error::NotInIe("the driver has no middle button, and would press the left one."));
        }
        if events.iter().any(|event| matches!(event, Input::KeyDown(key) if key.key == "Meta")) {
            return Err(Error::NotInIe("the driver leaves the Meta key out, and would press the rest without it."));
        }
        let is_key = |event: &Input| matches!(event, Input::KeyDown(_) | Input::KeyUp(_) | Input::Insert(_));
        if events.iter().all(is_key) && !self.take_focus(frame).await? {
            return self.play(trident, frame, events).await;
        }
        for run in polyfills::runs(events) {
            let unnamed =
                |event: &Input| matches!(event, Input::KeyDown(key) | Input::KeyUp(key) if *key == Key::unidentified());
            let sent: Vec<_> = match run {
                [Input::Insert(text)] if text.len() > LONGEST_TYPED || text.chars().any(is_untypable) => {
                    self.play(trident, frame, run).await?;
                    continue;
                }
                [Input::Insert(text)] => text.chars().flat_map(|character| Key::typing(character).stroke()).collect(),
                // The driver leaves out a move to where it last put the pointer, wherever that is by now.
                [Input::Move(to)] => vec![Input::Move(Point { x: (to.x - 1.0).abs(), ..*to }), Input::Move(*to)],
                _ => run.iter().filter(|event| !unnamed(event)).cloned().collect(),
            };
            if sent.is_empty() {
                continue;
            }
            let place = if sent.iter().all(is_key) { frame.clone() } else { FrameId::top(&frame.tab) };
            self.act(&place, sent).await?;
        }
        Ok(())
    }

    async fn act(&self, place: &FrameId, mut events: Vec<Input>) -> Result<()> {
        let scale = self.known.lock().scale(&place.tab);
        for event in &mut events {
            if let Input::Move(point) = event {
                *point = Point { x: point.x * scale, y: point.y * scale };
            }
        }
        let actions = actions::sources(&events).ok_or(Error::Unsupported("press that key"))?;
        // Even if the caller goes before the answer comes.
        let send = || {
            self.be_wary();
            self.session.commands.post("/actions", json!({ "actions": actions }))
        };
        self.at(place, send).await.map(drop)
    }

    /// Whether keys would reach this frame. The driver asks Windows for the focus with each input, and if that is
    /// refused it types into whichever program has it.
    async fn take_focus(&self, frame: &FrameId) -> Result<bool> {
        if !self.known.lock().is_in_front(frame) {
            self.act(frame, Key::shift().stroke().to_vec()).await?;
            self.look(frame).await?;
        }
        Ok(self.known.lock().is_in_front(frame))
    }

    /// The events are played from a timer: a command whose script opens a modal dialog never ends.
    async fn play(&self, trident: &Trident, frame: &FrameId, events: &[Input]) -> Result<()> {
        let mut steps = Vec::new();
        for run in polyfills::runs(events) {
            match run {
                [Input::Insert(text)] => {
                    steps.push(Step { r#type: StepKind::Insert, init: json!({}), text: Some(text.clone()) })
                }
                _ => steps.extend(trident.input.lock().steps(run)),
            }
        }
        let ask = async |function: &str, request: InputRequest| {
            let queues = matches!(request, InputRequest::Play { .. });
            let state = self.run(frame, Script { world: World::Page, function, argument: &json!(request) }).await;
            if queues || !state.as_ref().is_ok_and(|state| state == "played") {
                self.be_wary();
            }
            state
        };
        ask(&format!("function (request) {{ return {SYNTHETIC_INPUT}(request); }}"), InputRequest::Play { steps })
            .await?;
        let queued = Instant::now();
        loop {
            let late = queued.elapsed() > TIMER_PATIENCE;
            let look = "function (request) { return window.__webhelmSyntheticInput && window.__webhelmSyntheticInput(request); }";
            match ask(look, if late { InputRequest::Withdraw } else { InputRequest::Look }).await?.as_str() {
                Some("waiting") if late => return Err(Error::Modal),
                Some("waiting") => tokio::time::sleep(Duration::from_millis(5)).await,
                _ => return Ok(()),
            }
        }
    }
}

/// Keys would move the focus, or be taken for WebDriver's own, or come as half a character.
fn is_untypable(character: char) -> bool {
    character.is_control() || character >= '\u{e000}'
}
