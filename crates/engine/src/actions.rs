//! Spells input events as WebDriver actions.

use serde_json::{Value, json};

use crate::{Button, Input, Key, Point};

/// WebDriver gives the keys that type nothing a private-use character each.
const SPECIAL_KEYS: &[(&str, char)] = &[
    ("Backspace", '\u{e003}'),
    ("Tab", '\u{e004}'),
    ("Enter", '\u{e006}'),
    ("Shift", '\u{e008}'),
    ("Control", '\u{e009}'),
    ("Alt", '\u{e00a}'),
    ("Escape", '\u{e00c}'),
    ("PageUp", '\u{e00e}'),
    ("PageDown", '\u{e00f}'),
    ("End", '\u{e010}'),
    ("Home", '\u{e011}'),
    ("ArrowLeft", '\u{e012}'),
    ("ArrowUp", '\u{e013}'),
    ("ArrowRight", '\u{e014}'),
    ("ArrowDown", '\u{e015}'),
    ("Insert", '\u{e016}'),
    ("Delete", '\u{e017}'),
    ("Meta", '\u{e03d}'),
    ("Unidentified", '\u{e000}'),
];

fn key_value(key: &Key) -> Option<char> {
    let special = SPECIAL_KEYS.iter().find(|(name, _)| *name == key.key).map(|(_, value)| *value);
    let function =
        key.key.strip_prefix('F').and_then(|number| number.parse::<u32>().ok()).filter(|number| *number <= 12);
    special.or(function.and_then(|number| char::from_u32(0xe030 + number))).or(key.text)
}

/// The sources for one command, with one event in each tick. `None` if there is a key that WebDriver lacks. Inserted
/// text is not an action, and is left out.
pub(crate) fn sources(events: &[Input]) -> Option<Value> {
    let number = |button| match button {
        Button::Left => 0,
        Button::Middle => 1,
        Button::Right => 2,
    };
    let mut pointer = Point::default();
    let mut ticks = Vec::new();
    for event in events {
        ticks.push(match *event {
            Input::Move(point) => {
                pointer = point;
                ("pointer", json!({ "type": "pointerMove", "x": point.x.round() as i64, "y": point.y.round() as i64, "duration": 0 }))
            }
            Input::Down { button, .. } => ("pointer", json!({ "type": "pointerDown", "button": number(button) })),
            Input::Up { button, .. } => ("pointer", json!({ "type": "pointerUp", "button": number(button) })),
            Input::Wheel { dx, dy } => {
                let [x, y, dx, dy] = [pointer.x, pointer.y, dx, dy].map(|length| length.round() as i64);
                ("wheel", json!({ "type": "scroll", "x": x, "y": y, "deltaX": dx, "deltaY": dy }))
            }
            Input::KeyDown(ref key) => ("key", json!({ "type": "keyDown", "value": key_value(key)? })),
            Input::KeyUp(ref key) => ("key", json!({ "type": "keyUp", "value": key_value(key)? })),
            Input::Insert(..) => continue,
        });
    }
    let source = |kind| {
        let actions = ticks
            .iter()
            .map(|(owner, action)| if *owner == kind { action.clone() } else { json!({ "type": "pause" }) });
        json!({ "type": kind, "id": kind, "actions": actions.collect::<Value>() })
    };
    Some(
        ["pointer", "key", "wheel"]
            .into_iter()
            .filter(|kind| ticks.iter().any(|tick| tick.0 == *kind))
            .map(source)
            .collect(),
    )
}
