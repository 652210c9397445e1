//! Reads stdin's lines for either protocol, up to a limit on their length.

use std::io::{self, BufRead, Read};

pub const LONGEST_LINE: usize = 16 << 20;

pub enum Line {
    Whole(Vec<u8>),
    /// It has been skipped to its end.
    TooLong,
}

/// `None` at the end of the input.
pub fn next_line(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut line = Vec::new();
    Ok(match input.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', &mut line)? {
        0 => None,
        LONGEST_LINE if !line.ends_with(b"\n") => {
            input.skip_until(b'\n')?;
            Some(Line::TooLong)
        }
        _ => Some(Line::Whole(line)),
    })
}
