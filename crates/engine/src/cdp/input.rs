//! Spells input events as protocol commands.

use serde_json::{Value, json};

use crate::{Button, Input, Key, Modifiers, Point};

/// A tab's mouse and keyboard: the protocol wants their whole state with every event.
#[derive(Default)]
pub(super) struct Devices {
    pointer: Point,
    held: Option<Button>,
    modifiers: Modifiers,
}

impl Devices {
    pub fn command(&mut self, event: &Input) -> (&'static str, Value) {
        match *event {
            Input::Move(point) => {
                self.pointer = point;
                self.mouse("mouseMoved", self.held, 0)
            }
            Input::Down { button, count } => {
                self.held = Some(button);
                self.mouse("mousePressed", Some(button), count)
            }
            Input::Up { button, count } => {
                self.held = None;
                self.mouse("mouseReleased", Some(button), count)
            }
            Input::Wheel { dx, dy } => {
                let (method, mut params) = self.mouse("mouseWheel", None, 0);
                (params["deltaX"], params["deltaY"]) = (dx.into(), dy.into());
                (method, params)
            }
            Input::KeyDown(ref key) => self.key(key, true),
            Input::KeyUp(ref key) => self.key(key, false),
            Input::Insert(ref text) => ("Input.insertText", json!({ "text": text })),
        }
    }

    fn mouse(&self, kind: &str, button: Option<Button>, count: u8) -> (&'static str, Value) {
        let buttons = self.held.map_or(0, |button| match button {
            Button::Left => 1,
            Button::Right => 2,
            Button::Middle => 4,
        });
        let params = json!({
            "type": kind, "x": self.pointer.x, "y": self.pointer.y, "modifiers": self.modifier_bits(),
            "button": button.map_or(json!("none"), |button| json!(button)), "buttons": buttons, "clickCount": count,
            "force": if buttons == 0 { 0.0 } else { 0.5 },
        });
        ("Input.dispatchMouseEvent", params)
    }

    fn key(&mut self, key: &Key, down: bool) -> (&'static str, Value) {
        self.modifiers.track(key, down);
        let Modifiers { alt, control, meta, shift } = self.modifiers;
        let text = key.text.filter(|_| down && !(alt || control || meta));
        let kind = match (down, text) {
            (false, _) => "keyUp",
            (true, None) => "rawKeyDown",
            (true, Some(_)) => "keyDown",
        };
        let mut params = json!({
            "type": kind, "key": key.key, "code": key.code, "windowsVirtualKeyCode": key.key_code,
            "modifiers": self.modifier_bits(), "text": text.map(String::from).unwrap_or_default(),
        });
        // On macOS these shortcuts belong to the menu bar, which protocol events never reach.
        if cfg!(target_os = "macos") && down && (meta || control) {
            let command = match key.code.as_str() {
                "KeyA" => Some("selectAll"),
                "KeyC" => Some("copy"),
                "KeyX" => Some("cut"),
                "KeyV" => Some("paste"),
                "KeyZ" => Some(if shift { "redo" } else { "undo" }),
                _ => None,
            };
            params["commands"] = json!(command.as_slice());
        }
        ("Input.dispatchKeyEvent", params)
    }

    fn modifier_bits(&self) -> u8 {
        let Modifiers { alt, control, meta, shift } = self.modifiers;
        u8::from(alt) | u8::from(control) << 1 | u8::from(meta) << 2 | u8::from(shift) << 3
    }
}
