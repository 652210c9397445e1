//! Masks passwords where they travel on from their field: in URLs, request bodies, headers and logs.

use std::sync::LazyLock;

use parking_lot::Mutex;
use regex_lite::Regex;

pub(crate) const MASK: &str = "(masked)";

/// Shorter passwords are masked only by their field's name: they would match too much else.
const SHORTEST: usize = 4;
const REMEMBERED: usize = 100;

/// A value whose name says that it is a password: in a query or form, in JSON, in a multipart body, or in a URL's login.
#[expect(clippy::unwrap_used, reason = "the patterns are constants")]
static NAMED: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    let name = r"[\w.%\[\]-]*(?:passw(?:or)?d|passphrase|passcode|pwd)[\w%\[\]]*|pass|pw|pin";
    [
        format!(r"(?i)((?:^|[?&;])(?:{name})=)[^&#\s]+()"),
        format!(r#"(?i)("(?:{name})"\s*:\s*")(?:[^"\\]|\\.)+(")"#),
        format!(r#"(?i)(name="(?:{name})"\r\n\r\n)[^\r]+()"#),
        r"(://[^/:@\s]*:)[^/@\s]+(@)".to_owned(),
    ]
    .map(|pattern| Regex::new(&pattern).unwrap())
});

/// The passwords that the agent has entered in this browser, in the spellings in which a page may send them.
#[derive(Default)]
pub(crate) struct Passwords(Mutex<Vec<String>>);

impl Passwords {
    pub fn remember(&self, password: &str) {
        if password.chars().count() < SHORTEST {
            return;
        }
        let form: String = url::form_urlencoded::byte_serialize(password.as_bytes()).collect();
        let uri = form.replace('+', "%20");
        let component = ["!", "'", "(", ")", "~"]
            .iter()
            .fold(uri.clone(), |text, kept| text.replace(&format!("%{:X}", kept.as_bytes()[0]), kept));
        let json = serde_json::Value::from(password).to_string();
        let mut known = self.0.lock();
        for spelling in [json[1..json.len() - 1].to_owned(), password.to_owned(), form, uri, component] {
            if !known.contains(&spelling) {
                known.push(spelling);
            }
        }
        let excess = known.len().saturating_sub(REMEMBERED);
        known.drain(..excess);
    }

    /// For bodies, logs and messages.
    pub fn mask(&self, text: &str) -> String {
        self.0.lock().iter().fold(by_name(text), |text, password| text.replace(password, MASK))
    }

    /// Masks whole query values only, so that the password `admin` leaves `/admin/` alone.
    pub fn mask_url(&self, url: &str) -> String {
        if !url.contains(['=', '@']) {
            return url.to_owned();
        }
        let known = self.0.lock();
        let mask_pair = |pair: &str| match pair.trim_end_matches(['&', '#']).split_once('=') {
            Some((name, value)) if known.iter().any(|password| password == value) => {
                format!("{name}={MASK}{}", &pair[name.len() + 1 + value.len()..])
            }
            _ => pair.to_owned(),
        };
        by_name(url).split_inclusive(['&', '#']).map(mask_pair).collect()
    }

    pub fn mask_header(&self, name: &str, value: &str) -> String {
        let credential = ["authorization", "proxy-authorization", "cookie", "set-cookie"]
            .iter()
            .any(|known| name.eq_ignore_ascii_case(known));
        if credential { MASK.to_owned() } else { self.mask(value) }
    }
}

fn by_name(text: &str) -> String {
    NAMED
        .iter()
        .fold(text.to_owned(), |text, pattern| pattern.replace_all(&text, format!("${{1}}{MASK}${{2}}")).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_masked_by_the_name_of_its_field() {
        let passwords = Passwords::default();
        assert_eq!(
            passwords.mask("user=ada&new_password2=x%26y&passenger=1"),
            "user=ada&new_password2=(masked)&passenger=1"
        );
        assert_eq!(passwords.mask(r#"{"pwd": "a\"b", "n": "c"}"#), r#"{"pwd": "(masked)", "n": "c"}"#);
        assert_eq!(passwords.mask_url("http://ada:secret@host/?pin=12"), "http://ada:(masked)@host/?pin=(masked)");
    }

    #[test]
    fn an_entered_password_is_masked_in_each_spelling() {
        let passwords = Passwords::default();
        passwords.remember("a b!\"");
        passwords.remember("admin");
        assert_eq!(passwords.mask(r#"a+b%21%22 a%20b!%22 a b!\" a b!""#), [MASK; 4].join(" "));
        assert_eq!(passwords.mask_url("http://host/admin/?x=admin&y=admins"), "http://host/admin/?x=(masked)&y=admins");
    }
}
