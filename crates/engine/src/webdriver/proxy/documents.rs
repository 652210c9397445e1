//! Tells a page from a download, and finds where in a page the preload script can go.

use percent_encoding::percent_decode_str;

/// Whether the browser shows a document of this type, rather than saving it.
pub(super) fn is_shown(content_type: &str, disposition: &str) -> bool {
    let kind = content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    let viewable = kind.is_empty()
        || ["text/", "image/", "audio/", "video/", "multipart/x-mixed"].iter().any(|family| kind.starts_with(family))
        || ["json", "/xml", "+xml", "javascript"].iter().any(|ending| kind.ends_with(ending));
    let data = ["text/csv", "text/calendar", "text/vcard", "text/rtf"].contains(&&*kind);
    viewable && !data && !disposition.trim_start().to_ascii_lowercase().starts_with("attachment")
}

/// The name that a `Content-Disposition` header suggests.
pub fn file_name(disposition: &str) -> Option<String> {
    let parameter = |name: &str| {
        let value = disposition[disposition.to_ascii_lowercase().find(name)? + name.len()..].trim_start();
        value.strip_prefix('"').map_or_else(|| value.split(';').next(), |quoted| quoted.split('"').next())
    };
    let encoded = parameter("filename*=").and_then(|value| value.splitn(3, '\'').nth(2));
    let name = encoded.or_else(|| parameter("filename="))?;
    Some(percent_decode_str(name.trim()).decode_utf8_lossy().into_owned()).filter(|name| !name.is_empty())
}

/// The attributes with which an inline script passes a page's content security policies, if any do.
pub(super) fn script_attributes<'a>(policies: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut attributes = String::new();
    for policy in policies.flat_map(|header| header.split(',')) {
        let sources = |name| {
            policy
                .split(';')
                .map(str::split_whitespace)
                .find_map(|mut words| words.next()?.eq_ignore_ascii_case(name).then_some(words))
        };
        let Some(sources) = ["script-src-elem", "script-src", "default-src"].into_iter().find_map(sources) else {
            continue;
        };
        let sources: Vec<_> = sources.collect();
        let plain = |nonce: &&str| nonce.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=_-".contains(&byte));
        match sources.iter().find_map(|source| source.strip_prefix("'nonce-")?.strip_suffix('\'')).filter(plain) {
            Some(nonce) => attributes = format!(" nonce=\"{nonce}\""),
            None if sources.contains(&"'unsafe-inline'")
                && !sources.iter().any(|source| source.starts_with("'sha")) => {}
            None => return None,
        }
    }
    Some(attributes)
}

/// Where the prologue of an HTML document ends, and a script leaves its mode as it is. `None` until enough has come.
pub(super) fn after_prologue(html: &[u8]) -> Option<usize> {
    const MARK: &[u8] = b"\xef\xbb\xbf";
    let mut at = if html.starts_with(MARK) { MARK.len() } else { 0 };
    loop {
        at += html[at..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let rest = &html[at..];
        let opening = rest.get(..6)?.to_ascii_lowercase();
        let tag = |name: &[u8]| opening.starts_with(name) && (opening[5].is_ascii_whitespace() || opening[5] == b'>');
        let end: &[u8] = match &opening[..] {
            [b'<', b'!', b'-', b'-', ..] => b"-->",
            [b'<', b'!' | b'?', ..] => b">",
            _ if tag(b"<html") || tag(b"<head") => {
                let mut quote = None;
                let closes = |&byte: &u8| {
                    quote = match quote {
                        Some(open) => (byte != open).then_some(open),
                        None => matches!(byte, b'"' | b'\'').then_some(byte),
                    };
                    quote.is_none() && byte == b'>'
                };
                at += rest.iter().position(closes)? + 1;
                continue;
            }
            _ => return Some(at),
        };
        at += rest.windows(end.len()).position(|window| window == end)? + end.len();
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn a_suggested_name_is_read_in_each_spelling() {
        assert_eq!(file_name("attachment; filename=\"a; b.csv\"; size=3").unwrap(), "a; b.csv");
        assert_eq!(file_name("attachment; FileName=plain.txt; x").unwrap(), "plain.txt");
        assert_eq!(file_name("attachment; filename=x; filename*=UTF-8''%C3%BC.pdf").unwrap(), "ü.pdf");
        assert_eq!(file_name("attachment"), None);
    }

    #[test]
    fn the_script_goes_in_only_where_the_policy_lets_it_run() {
        let attributes = |policy| script_attributes([policy].into_iter());
        assert_eq!(attributes("img-src 'none'").unwrap(), "");
        assert_eq!(attributes("default-src 'none'; script-src 'unsafe-inline'").unwrap(), "");
        assert_eq!(attributes("script-src 'nonce-aB3='").unwrap(), " nonce=\"aB3=\"");
        assert_eq!(attributes("script-src 'nonce-\"><b'"), None);
        assert_eq!(attributes("default-src 'self'"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_script_goes_after_the_prologue_however_the_page_arrives(
            prologue in "\u{feff}?( |\n|<!-- <p> -->|<\\?xml\\?>|<!DOCTYPE html>|<HTML a='>'>|<head>){0,5}",
            rest in "(<header>|<script>|<meta a>|Plain text)",
        ) {
            let html = format!("{prologue}{rest}").into_bytes();
            prop_assert_eq!(after_prologue(&html), Some(prologue.len()));
            for length in 0..html.len() {
                prop_assert!(after_prologue(&html[..length]).is_none_or(|at| at == prologue.len()));
            }
        }
    }
}
