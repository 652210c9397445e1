//! Says what is wrong with a file that a person has typed, and how to mend it. No message quotes the file, which may hold a
//! password.

pub const BACKSLASH_CURE: &str = "between double quotation marks, a backslash starts an escape such as \\n. Use single ones, \
                                  as in 'C:\\Users\\me', or write each backslash twice";

/// The quotation marks that word processors and phones put in place of straight ones.
pub const CURLY_QUOTES: [char; 8] = ['“', '”', '„', '‘', '’', '‚', '«', '»'];

/// A byte order mark overrides the encoding, which covers what Windows editors save.
pub fn decode(bytes: &[u8]) -> Result<String, &'static str> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.into_owned()),
        _ => Err("it is not UTF-8 text: save it as UTF-8"),
    }
}

/// The number of the line that has the byte at `offset`.
pub fn line_at(file: &str, offset: usize) -> usize {
    file.get(..offset).unwrap_or_default().split('\n').count()
}

/// The line of a fault in TOML, and its cause.
pub fn explain_toml(file: &str, error: &toml::de::Error) -> String {
    let number = line_at(file, error.span().unwrap_or_default().start);
    let line = file.split('\n').nth(number - 1).unwrap_or_default();
    let value = line.split_once('=').map_or(line, |(_, value)| value).trim();
    let is_truth =
        ["true", "false", "yes", "no", "on", "off"].contains(&value.to_lowercase().trim_matches(['"', '\'']));
    let (message, is_toml) = (error.message(), file.parse::<toml::Table>().is_ok());
    let cause = match line {
        line if is_truth && line.is_ascii() && (!is_toml || message.contains("boolean")) => {
            "write true or false, in small letters and without quotation marks"
        }
        _ if message.starts_with("invalid type: string") && message.ends_with("u32") => {
            "write the number without quotation marks"
        }
        _ if is_toml => message,
        line if line.trim_end().contains('\r') => "its lines end in carriage returns alone: save it with LF or CRLF",
        line if line.starts_with("```") => "take out the lines of ``` around the settings",
        line if line.contains(CURLY_QUOTES) => "it has curly quotation marks. Type straight ones: \" or '",
        line if line.contains(['\u{a0}', '\u{200b}', '\u{3000}']) => {
            "it has a no-break, wide or invisible space. Type it anew"
        }
        line if line.contains('\\') && line.contains('"') => BACKSLASH_CURE,
        line if line.contains('\\') && !line.contains('\'') => {
            "put the path in single quotation marks, as in 'C:\\Users\\me'"
        }
        _ => message,
    };
    format!("line {number}: {cause}")
}
