//! Pointer and key events, as every engine takes them.

mod keys;

use serde::{Deserialize, Serialize};

pub use self::keys::{Chord, Key, KeyError};

/// CSS pixels from the top left corner of the tab's viewport, or with the quirk `input_per_frame`, the frame's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ts_rs::TS)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

/// The modifier keys that are held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub alt: bool,
    pub control: bool,
    pub meta: bool,
    pub shift: bool,
}

impl Modifiers {
    /// Notes that a key went down or up. Other keys than modifiers change nothing.
    pub fn track(&mut self, key: &Key, down: bool) {
        match key.key.as_str() {
            "Alt" => self.alt = down,
            "Control" => self.control = down,
            "Meta" => self.meta = down,
            "Shift" => self.shift = down,
            _ => {}
        }
    }
}

/// Buttons and modifier keys stay down until their `Up`, across calls.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Move(Point),
    /// `count` is 2 for the second press of a double click.
    Down {
        button: Button,
        count: u8,
    },
    Up {
        button: Button,
        count: u8,
    },
    Wheel {
        dx: f64,
        dy: f64,
    },
    KeyDown(Key),
    KeyUp(Key),
    /// Text that arrives whole, as from an input method.
    Insert(String),
}
