//! Key names and chords such as `Control+a`, on a US keyboard.

use std::str::FromStr;

use super::Input;

/// One key, in the terms of the DOM's `KeyboardEvent`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    pub key: String,
    pub code: String,
    pub key_code: u32,
    /// What it types.
    pub text: Option<char>,
}

/// Name, legacy key code, and the other spellings that we take.
const NAMED: &[(&str, u32, &[&str])] = &[
    ("Enter", 13, &["return"]),
    ("Tab", 9, &[]),
    ("Escape", 27, &["esc"]),
    ("Backspace", 8, &[]),
    ("Delete", 46, &["del"]),
    ("Insert", 45, &["ins"]),
    ("ArrowLeft", 37, &["left"]),
    ("ArrowUp", 38, &["up"]),
    ("ArrowRight", 39, &["right"]),
    ("ArrowDown", 40, &["down"]),
    ("Home", 36, &[]),
    ("End", 35, &[]),
    ("PageUp", 33, &["pgup"]),
    ("PageDown", 34, &["pgdn"]),
    ("CapsLock", 20, &[]),
    ("ContextMenu", 93, &[]),
    ("Shift", 16, &[]),
    ("Control", 17, &["ctrl"]),
    ("Alt", 18, &["option"]),
    ("Meta", 91, &["cmd", "command", "win", "super"]),
];

/// Code, legacy key code, and the characters without and with Shift.
const PUNCTUATION: &[(&str, u32, char, char)] = &[
    ("Semicolon", 186, ';', ':'),
    ("Equal", 187, '=', '+'),
    ("Comma", 188, ',', '<'),
    ("Minus", 189, '-', '_'),
    ("Period", 190, '.', '>'),
    ("Slash", 191, '/', '?'),
    ("Backquote", 192, '`', '~'),
    ("BracketLeft", 219, '[', '{'),
    ("Backslash", 220, '\\', '|'),
    ("BracketRight", 221, ']', '}'),
    ("Quote", 222, '\'', '"'),
    ("Space", 32, ' ', ' '),
];

const SHIFTED_DIGITS: [char; 10] = [')', '!', '@', '#', '$', '%', '^', '&', '*', '('];

/// The physical key that types a character: its code, its legacy code, and its two characters.
fn physical(character: char) -> Option<(String, u32, char, char)> {
    if character.is_ascii_alphabetic() {
        let upper = character.to_ascii_uppercase();
        return Some((format!("Key{upper}"), upper.into(), character.to_ascii_lowercase(), upper));
    }
    let mut digits = ('0'..='9').zip(SHIFTED_DIGITS);
    if let Some((digit, shifted)) = digits.find(|&(digit, shifted)| character == digit || character == shifted) {
        return Some((format!("Digit{digit}"), digit.into(), digit, shifted));
    }
    let found = PUNCTUATION.iter().find(|key| character == key.2 || character == key.3);
    found.map(|&(code, key_code, plain, shifted)| (code.to_owned(), key_code, plain, shifted))
}

impl Key {
    /// The key that types a character. Characters that a US keyboard lacks have no code.
    pub fn typing(character: char) -> Self {
        match character {
            '\n' | '\r' => Self::special("Enter", 13),
            '\t' => Self::special("Tab", 9),
            _ => {
                let (code, key_code) = physical(character).map(|key| (key.0, key.1)).unwrap_or_default();
                Self { key: character.to_string(), code, key_code, text: Some(character) }
            }
        }
    }

    /// The key that on-screen keyboards report around the text that they insert.
    pub fn unidentified() -> Self {
        Self { key: "Unidentified".into(), code: String::new(), key_code: 0, text: None }
    }

    pub(crate) fn shift() -> Self {
        Self::special("Shift", 16)
    }

    pub fn is_modifier(&self) -> bool {
        matches!(self.key.as_str(), "Shift" | "Control" | "Alt" | "Meta")
    }

    /// The events of one stroke.
    pub fn stroke(self) -> [Input; 2] {
        [Input::KeyDown(self.clone()), Input::KeyUp(self)]
    }

    fn special(name: &str, key_code: u32) -> Self {
        let mut key = Self { key: name.into(), code: name.into(), key_code, text: (name == "Enter").then_some('\r') };
        if key.is_modifier() {
            key.code.push_str("Left");
        }
        key
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum KeyError {
    #[error(
        "{0:?} is not a key. Give one character, or Enter, Tab, Escape, Backspace, Delete, Space, ArrowUp, Home, End, \
         PageDown, F1 and the like, after modifiers as in Control+a."
    )]
    Unknown(String),
    #[error("{0:?} is not a modifier. Use Control, Shift, Alt or Meta.")]
    NotModifier(String),
}

impl FromStr for Key {
    type Err = KeyError;

    fn from_str(name: &str) -> Result<Self, KeyError> {
        let mut characters = name.chars();
        if let (Some(only), None) = (characters.next(), characters.next()) {
            return Ok(Self::typing(only));
        }
        let plain = name.to_ascii_lowercase().replace(['_', '-', ' '], "");
        let named = NAMED.iter().find(|key| key.0.eq_ignore_ascii_case(&plain) || key.2.contains(&plain.as_str()));
        if let Some(&(name, key_code, _)) = named {
            return Ok(Self::special(name, key_code));
        }
        if let Some(key) = PUNCTUATION.iter().find(|key| key.0.eq_ignore_ascii_case(&plain)) {
            return Ok(Self::typing(key.2));
        }
        if let Some(number @ 1..=24) = plain.strip_prefix('f').and_then(|digits| digits.parse::<u32>().ok()) {
            return Ok(Self::special(&format!("F{number}"), 111 + number));
        }
        match plain.as_str() {
            "plus" => Ok(Self::typing('+')),
            "controlormeta" => if cfg!(target_os = "macos") { "Meta" } else { "Control" }.parse(),
            _ => match plain.strip_prefix("key").or(plain.strip_prefix("digit")) {
                Some(rest) if rest.len() == 1 => rest.parse(),
                _ => Err(KeyError::Unknown(name.to_owned())),
            },
        }
    }
}

/// A key, pressed while modifiers are held.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chord {
    pub modifiers: Vec<Key>,
    pub key: Key,
}

impl Chord {
    /// Reads a list of modifier names.
    pub fn modifiers<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Vec<Key>, KeyError> {
        let modifier = |name: &str| name.trim().parse().ok().filter(Key::is_modifier);
        names.into_iter().map(|name| modifier(name).ok_or_else(|| KeyError::NotModifier(name.to_owned()))).collect()
    }

    /// Wraps events in the press and release of modifiers.
    pub fn holding(modifiers: &[Key], events: impl IntoIterator<Item = Input>) -> Vec<Input> {
        let down = modifiers.iter().cloned().map(Input::KeyDown);
        down.chain(events).chain(modifiers.iter().rev().cloned().map(Input::KeyUp)).collect()
    }

    pub fn events(&self) -> Vec<Input> {
        Self::holding(&self.modifiers, self.key.clone().stroke())
    }
}

impl FromStr for Chord {
    type Err = KeyError;

    fn from_str(text: &str) -> Result<Self, KeyError> {
        let text = if text.trim().is_empty() { text } else { text.trim() };
        // The last character is never a separator, so that `Control++` names the plus key.
        let last = text.char_indices().last().map_or(0, |(index, _)| index);
        let (modifiers, name) = match text[..last].rfind('+') {
            Some(plus) => (Self::modifiers(text[..plus].split('+'))?, text[plus + 1..].trim()),
            None => (Vec::new(), text),
        };
        let mut key: Key = name.parse()?;
        if let Some((_, _, plain, shifted)) = key.text.and_then(physical) {
            if modifiers.iter().any(|key| key.key == "Shift") {
                key = Key::typing(shifted);
            } else if !modifiers.is_empty() && plain.is_ascii_alphabetic() {
                // `Control+A` is how people write the chord; they do not mean Shift.
                key = Key::typing(plain);
            }
        }
        Ok(Self { modifiers, key })
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn read(text: &str) -> (Vec<String>, String, u32) {
        let chord: Chord = text.parse().unwrap();
        (chord.modifiers.into_iter().map(|key| key.key).collect(), chord.key.key, chord.key.key_code)
    }

    #[test]
    fn chords_are_read_in_their_usual_spellings() {
        assert_eq!(read("return"), (vec![], "Enter".into(), 13));
        assert_eq!(read("PAGE_DOWN"), (vec![], "PageDown".into(), 34));
        assert_eq!(read("ctrl + A"), (vec!["Control".into()], "a".into(), 65));
        assert_eq!(read("Control+Shift+1"), (vec!["Control".into(), "Shift".into()], "!".into(), 49));
        assert_eq!(read("Control++"), (vec!["Control".into()], "+".into(), 187));
        assert_eq!(read("+"), (vec![], "+".into(), 187));
        assert_eq!(read(" "), (vec![], " ".into(), 32));
        assert_eq!(read("KeyB"), (vec![], "b".into(), 66));
        assert_eq!(read("f12"), (vec![], "F12".into(), 123));
    }

    #[test]
    fn words_and_misplaced_keys_are_refused() {
        assert_eq!("hello".parse::<Chord>(), Err(KeyError::Unknown("hello".into())));
        assert_eq!("a+b".parse::<Chord>(), Err(KeyError::NotModifier("a".into())));
        assert_eq!("".parse::<Chord>(), Err(KeyError::Unknown(String::new())));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_key_that_goes_down_comes_up(text in "((ctrl|Shift|alt|\\PC)\\+){0,3}(\\PC{0,2}|Enter)") {
            if let Ok(chord) = text.parse::<Chord>() {
                let mut held = Vec::new();
                for event in chord.events() {
                    match event {
                        Input::KeyDown(key) => held.push(key),
                        Input::KeyUp(key) => prop_assert_eq!(held.pop(), Some(key)),
                        other => prop_assert!(false, "{other:?}"),
                    }
                }
                prop_assert!(held.is_empty());
            }
        }

        #[test]
        fn a_lone_character_types_itself(character in "\\PC") {
            prop_assert_eq!(character.parse::<Chord>().unwrap().key.text, character.chars().next());
        }
    }
}
