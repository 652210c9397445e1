//! Reads a dotenv file. The crates for this expand `$name`, which would mangle a password, and quote a bad line whole.

use crate::typed_files::CURLY_QUOTES;

/// A name, its value, and the line that it starts on.
pub(super) type Entry = (String, String, usize);

pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.chars().all(|one| one.is_ascii_alphanumeric() || one == '_')
}

/// An error has the line, and nothing of its text.
pub(super) fn parse(file: &str) -> Result<Vec<Entry>, String> {
    let file = file.replace("\r\n", "\n").replace('\r', "\n");
    let (mut rest, mut entries) = (file.trim_start(), Vec::new());
    while !rest.is_empty() {
        let number = file[..file.len() - rest.len()].split('\n').count();
        let fault = |fault: &str| format!("line {number}: {fault}");
        let (line, after) = split_line(rest);
        if line.starts_with('#') {
            rest = after.trim_start();
            continue;
        }
        let (name, value) = line.split_once('=').unwrap_or_default();
        let name = name.strip_prefix("export ").unwrap_or(name).trim();
        if !is_name(name) {
            return Err(fault("write NAME=value, with letters, digits and _ in the name"));
        }
        let (value, after) = match value.trim_start().chars().next() {
            Some(quote) if CURLY_QUOTES.contains(&quote) => {
                let unclear =
                    "its curly quotation marks leave it unclear where the value ends. Type straight ones around it";
                (uncurl(&value.trim_start()[quote.len_utf8()..]).ok_or_else(|| fault(unclear))?.to_owned(), after)
            }
            Some(quote @ ('"' | '\'')) => {
                let inside = &rest[line.len() - value.trim_start().len() + 1..];
                let (value, end) = unquote(inside, quote)
                    .ok_or_else(|| fault("its quotation mark is never closed by a straight one"))?;
                let (tail, after) = split_line(end);
                if !tail.trim().is_empty() && !tail.trim().starts_with('#') {
                    return Err(fault("something follows the closing quotation mark"));
                }
                (value, after)
            }
            _ => (value[..value.find(" #").or(value.find("\t#")).unwrap_or(value.len())].trim().to_owned(), after),
        };
        entries.push((name.to_owned(), value, number));
        rest = after.trim_start();
    }
    Ok(entries)
}

fn split_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// The value between curly quotation marks. With a third, an editor may have curled one that belongs to the value.
fn uncurl(text: &str) -> Option<&str> {
    let (value, tail) = text.split_once(CURLY_QUOTES)?;
    (tail.trim().is_empty() || (tail.trim().starts_with('#') && !tail.contains(CURLY_QUOTES))).then_some(value)
}

/// The value up to the closing mark, and what follows that. Only double quotes have escapes.
fn unquote(text: &str, quote: char) -> Option<(String, &str)> {
    let (mut value, mut characters) = (String::new(), text.chars());
    loop {
        match characters.next()? {
            end if end == quote => return Some((value, characters.as_str())),
            '\\' if quote == '"' => match characters.next()? {
                'n' => value.push('\n'),
                plain @ ('"' | '\\' | '$') => value.push(plain),
                other => value.extend(['\\', other]),
            },
            other => value.push(other),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn values_are_taken_as_written() {
        let file =
            "# note\r\n\r\nexport A = pa$$w#rd=1 # note\r\nB='x\\n y ' \r\nC=\"two\r\nlines\" # note\nD=corp\\ann";
        let entries: Vec<_> =
            parse(file).unwrap().into_iter().map(|(name, value, line)| format!("{line}{name}{value}")).collect();
        assert_eq!(entries, ["3Apa$$w#rd=1", "4Bx\\n y ", "5Ctwo\nlines", "7Dcorp\\ann"]);
    }

    #[test]
    fn curly_quotation_marks_are_read_as_such_or_named() {
        for written in ["“horse #7”", "‘horse #7’ # note", "„horse #7“", " «horse #7» "] {
            assert_eq!(parse(&format!("A={written}")).unwrap()[0].1, "horse #7");
        }
        for written in ["“horse #7", "“horse\"", "‘it’s’", "\"horse”"] {
            assert!(parse(&format!("A={written}")).unwrap_err().contains("straight"), "{written}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_quoted_value_comes_back_whole(value in "(\"|'|\\\\|\n|#|n| |\\PC){0,12}") {
            let file = format!("A=\"{}\"\nB=1", value.replace('\\', "\\\\").replace('"', "\\\""));
            prop_assert_eq!(parse(&file).unwrap().into_iter().map(|entry| entry.1).collect::<Vec<_>>(), [value, "1".into()]);
        }

        #[test]
        fn an_error_quotes_nothing(file in "(A=|\"|'|\n|#| |é|sesame){0,10}") {
            prop_assert!(parse(&file).err().is_none_or(|error| error.starts_with("line ") && !error.contains("sesame")));
        }
    }
}
