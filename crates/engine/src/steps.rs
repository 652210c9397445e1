//! Spells input events in the DOM's terms, for the scripts that dispatch them.

use serde_json::json;

use crate::{
    Button, Input, Modifiers, Point,
    scripts::{Step, StepKind},
};

/// Where the pointer is, and what is held down.
#[derive(Default)]
pub(crate) struct InputState {
    pointer: Point,
    buttons: u8,
    modifiers: Modifiers,
}

impl InputState {
    /// Inserted text is not a step, and is left out.
    pub fn steps(&mut self, events: &[Input]) -> Vec<Step> {
        events.iter().filter_map(|event| self.step(event)).collect()
    }

    fn step(&mut self, event: &Input) -> Option<Step> {
        let mut text = None;
        let (kind, mut init) = match event {
            Input::Move(point) => {
                self.pointer = *point;
                (StepKind::Move, json!({ "button": 0, "detail": 0 }))
            }
            Input::Down { button, count } | Input::Up { button, count } => {
                let down = matches!(event, Input::Down { .. });
                let (number, bit) = match button {
                    Button::Left => (0, 1),
                    Button::Middle => (1, 4),
                    Button::Right => (2, 2),
                };
                self.buttons = if down { self.buttons | bit } else { self.buttons & !bit };
                (if down { StepKind::Down } else { StepKind::Up }, json!({ "button": number, "detail": count }))
            }
            Input::Wheel { dx, dy } => (StepKind::Wheel, json!({ "deltaX": dx, "deltaY": dy })),
            Input::KeyDown(key) | Input::KeyUp(key) => {
                let down = matches!(event, Input::KeyDown(_));
                self.modifiers.track(key, down);
                text = key.text;
                let init = json!({ "key": key.key, "code": key.code, "keyCode": key.key_code });
                (if down { StepKind::KeyDown } else { StepKind::KeyUp }, init)
            }
            Input::Insert(_) => return None,
        };
        let Modifiers { alt, control, meta, shift } = self.modifiers;
        for (name, held) in [("altKey", alt), ("ctrlKey", control), ("metaKey", meta), ("shiftKey", shift)] {
            init[name] = held.into();
        }
        (init["clientX"], init["clientY"]) = (self.pointer.x.into(), self.pointer.y.into());
        init["buttons"] = self.buttons.into();
        Some(Step { r#type: kind, init, text: text.map(String::from) })
    }
}
