//! The operations that give the agent something: text, pictures, a script's result, logs, or the end of a wait.

mod evaluate;
mod grid;
mod logs;
mod read;
mod screenshot;
mod status;
pub(crate) mod view;
mod wait;

pub(crate) use self::wait::Condition;
use crate::{Call, REPLY_CHARS};

/// How many characters of data fit in a reply, beside its other lines and the JSON around them.
pub(crate) fn data_room(call: &Call) -> usize {
    call.options.data_chars.unwrap_or_else(|| call.room(REPLY_CHARS).saturating_sub(400))
}

/// How many of the first characters fit in `room`, counted as they will be in the structured content, which escapes.
fn fitting(text: &str, room: usize) -> &str {
    let mut left = room;
    let end = text.char_indices().find(|&(_, character)| {
        let cost = match character {
            '"' | '\\' | '\n' | '\t' | '\r' => 2,
            '\0'..' ' => 6,
            _ => 1,
        };
        left = left.saturating_sub(cost);
        left == 0
    });
    end.map_or(text, |(end, _)| &text[..end])
}
