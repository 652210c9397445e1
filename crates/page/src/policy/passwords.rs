//! Masks passwords and one-time codes where they travel on from their field: in pages, URLs, bodies, headers and logs.

use std::{
    collections::VecDeque,
    hash::{BuildHasher, RandomState},
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use regex_lite::Regex;
use serde_json::Value;

use super::{
    Denied, Expanded, Policy,
    masks::{self, Masking, Needle},
};
use crate::{element::Facts, text};

pub const MASK: &str = "(masked)";

/// Shorter passwords are masked only by their field's name: they would match too much else.
const SHORTEST: usize = 4;
const REMEMBERED: usize = 100;

/// How long a code is masked in what pages show. Later it is spent, and the same digits mean something else.
const CODE_LIFE: Duration = Duration::from_secs(600);

/// A value whose name says that it is a password: in a query or form, in JSON, in a multipart body, or in a URL's login.
#[expect(clippy::unwrap_used, reason = "the patterns are constants")]
static NAMED: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    let password = r"[\w.%\[\]-]*(?:passw(?:or)?d|passphrase|passcode|pwd)[\w%\[\]]*|pass|pw|pin";
    let code = r"(?:\w+[._-])?(?:t?otp|2fa|mfa|cv[vc]2?)(?:[_-]?(?:code|token))?|(?:one[_-]?time|verification|security|sms)[_-]?code";
    let name = format!("{password}|{code}");
    [
        format!(r"(?i)((?:^|[?&;])(?:{name})=)[^&#\s]+()"),
        format!(r#"(?i)("(?:{name})"\s*:\s*")(?:[^"\\]|\\.)+(")"#),
        format!(r#"(?i)("(?:{name})"\s*:\s*)\d+()"#),
        format!(r#"(?i)(name="(?:{name})"\r\n\r\n)[^\r]+()"#),
        r"(://[^/:@\s]*:)[^/@\s]+(@)".to_owned(),
    ]
    .map(|pattern| Regex::new(&pattern).unwrap())
});

#[derive(Clone)]
struct Known {
    value: String,
    needle: Needle,
    /// For a one-time code: when it was entered, and how to find it among a page's other figures.
    code: Option<(Instant, Needle)>,
    /// The person has typed it, so no reply has it, whatever the policy.
    private: bool,
}

impl Known {
    /// What to mask of it in a page's own text. A password such as `admin` is also a word that pages need.
    fn echo(&self) -> Option<&Needle> {
        let distinct = || self.value.chars().count() >= 8 && !self.value.chars().all(char::is_alphabetic);
        match &self.code {
            Some((since, alone)) => (since.elapsed() < CODE_LIFE).then_some(alone),
            None => distinct().then_some(&self.needle),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Password,
    Code,
    Private,
}

fn add(all: &Mutex<Vec<Known>>, value: &str, kind: Kind) {
    let (mut all, private) = (all.lock(), kind == Kind::Private);
    if value.chars().count() >= SHORTEST && all.iter().all(|known| known.value != value || (private && !known.private))
    {
        let code = (kind == Kind::Code).then(|| (Instant::now(), Needle::alone(value)));
        let needle = if private && value.len() < 8 { Needle::alone(value) } else { Needle::new(value) };
        all.push(Known { value: value.to_owned(), needle, code, private });
        // The agent's entries must not push the person's out.
        let mut alike = all.iter().enumerate().filter(|(_, known)| known.private == private).map(|(at, _)| at);
        if let Some(oldest) = alike.next().filter(|_| alike.count() >= REMEMBERED * if private { 10 } else { 1 }) {
            all.remove(oldest);
        }
    }
}

/// What has been entered in any session, for the logs and the console.
#[derive(Default)]
pub(super) struct Entered {
    credentials: Mutex<Vec<Known>>,
    /// Digests of the latest texts that went into ordinary fields.
    ordinary: Mutex<VecDeque<u64>>,
    digests: RandomState,
}

impl std::fmt::Debug for Entered {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Entered").finish_non_exhaustive()
    }
}

impl Policy {
    /// Masks the secrets, and every session's passwords and codes.
    pub fn mask_credentials(&self, text: &str) -> String {
        let known = self.entered.credentials.lock();
        by_name(&masks::mask(text, self.secrets.needles().chain(known.iter().map(|known| (&known.needle, MASK)))))
    }

    /// Keeps a password of the user's settings out of the logs and the console.
    pub fn mask_too(&self, password: &str) {
        add(&self.entered.credentials, password, Kind::Password);
    }

    /// Whether the agent has lately given this very text to a field that takes no password or code.
    pub fn is_ordinary_entry(&self, text: &str) -> bool {
        self.entered.ordinary.lock().contains(&self.entered.digests.hash_one(text))
    }
}

/// The passwords and codes that have been in this browser's fields, and the policy's secrets.
pub(crate) struct Passwords {
    policy: Arc<Policy>,
    known: Mutex<Vec<Known>>,
    /// The characters that were last entered one at a time, as into a row of boxes.
    spelt: Mutex<String>,
    /// The person has typed something, if only too little to be known by.
    has_private: AtomicBool,
}

impl Passwords {
    pub fn new(policy: Arc<Policy>) -> Self {
        Self { policy, known: Mutex::default(), spelt: Mutex::default(), has_private: false.into() }
    }

    pub fn remember(&self, password: &str) {
        self.add(password, Kind::Password);
    }

    /// Notes what the person has typed.
    pub fn keep_private(&self, text: &str) {
        self.has_private.fetch_or(!text.trim().is_empty(), Ordering::Relaxed);
        self.add(text.trim(), Kind::Private);
    }

    /// For a session that is signed in as another is, and may be shown the same.
    pub fn learn_from(&self, other: &Self) {
        let theirs = other.known.lock().clone();
        self.known.lock().extend(theirs);
    }

    /// Whether there are values in pages that the agent must not get at.
    pub fn conceals(&self) -> bool {
        self.policy.conceals()
            || self.has_private.load(Ordering::Relaxed)
            || self.known.lock().iter().any(|known| known.private)
    }

    fn add(&self, value: &str, kind: Kind) {
        [&self.known, &self.policy.entered.credentials].into_iter().for_each(|all| add(all, value, kind));
    }

    /// Puts the secrets into text for the document at `url`.
    pub fn expand(&self, written: &str, url: &str) -> Result<Expanded, Denied> {
        let text = self.policy.secrets.expand(written, url)?;
        text.code.iter().for_each(|code| self.add(code, Kind::Code));
        Ok(text)
    }

    /// Notes what a field is given.
    pub fn note_entry(&self, field: &Facts, text: &str) {
        let mut spelt = self.spelt.lock();
        if !field.is_confidential() {
            let Entered { ordinary, digests, .. } = &*self.policy.entered;
            let mut ordinary = ordinary.lock();
            ordinary.push_front(digests.hash_one(text));
            ordinary.truncate(10 * REMEMBERED);
            return spelt.clear();
        } else if text.chars().count() != 1 || field.first_box {
            spelt.clear();
        }
        spelt.push_str(text);
        self.add(&spelt, if field.code { Kind::Code } else { Kind::Password });
    }

    /// For bodies, logs and messages.
    pub fn mask(&self, text: &str) -> String {
        by_name(&self.with_needles(|_| true, |needles| masks::mask(text, needles).into_owned()))
    }

    /// The same as `scrub`, and also every password of eight characters or more.
    pub fn mask_long(&self, text: &str) -> String {
        let wanted = |known: &Known| self.is_guarded(known) || known.value.chars().count() >= 8;
        self.with_needles(wanted, |needles| masks::mask(text, needles).into_owned())
    }

    /// Masks what no reply may have anywhere: secrets, and passwords if the policy guards them.
    pub fn scrub(&self, text: &str) -> String {
        self.with_needles(|known| self.is_guarded(known), |needles| masks::mask(text, needles).into_owned())
    }

    /// `scrub` for a text that comes in portions, with `None` for its end.
    pub fn scrub_next(&self, masking: &mut Masking, portion: Option<&str>) -> String {
        self.with_needles(|known| self.is_guarded(known), |needles| masking.next(portion, needles))
    }

    /// The pieces of the text that `scrub` would mask.
    pub fn found_in(&self, text: &str) -> Vec<String> {
        self.with_needles(
            |known| self.is_guarded(known),
            |needles| {
                needles
                    .flat_map(|(needle, _)| needle.places(text).take(20).map(|place| text[place].to_owned()))
                    .collect()
            },
        )
    }

    fn is_guarded(&self, known: &Known) -> bool {
        known.private || (self.policy.guards_passwords() && known.code.is_none())
    }

    fn with_needles<T>(
        &self,
        wanted: impl Fn(&Known) -> bool,
        work: impl for<'a> FnOnce(&mut dyn Iterator<Item = (&'a Needle, &'a str)>) -> T,
    ) -> T {
        let known = self.known.lock();
        let known = known.iter().filter(|known| wanted(known)).map(|known| (&known.needle, MASK));
        work(&mut self.policy.secrets.needles().chain(known))
    }

    pub fn scrub_value(&self, value: &mut Value) {
        if self.conceals() {
            text::each_string(value, &|text| self.scrub(text));
        }
    }

    /// What a reply must pass through, if anything is to be masked. With `echoes`, that includes an entered password or
    /// code that a page repeats, where no policy asks for it.
    pub fn reply_mask(&self, echoes: bool) -> Option<impl Fn(&str) -> String> {
        let any = !self.policy.secrets.is_empty() || !self.known.lock().is_empty();
        any.then_some(move |text: &str| {
            let known = self.known.lock();
            let passwords = known.iter().filter_map(|known| match self.is_guarded(known) {
                true => Some(&known.needle),
                false => known.echo().filter(|_| echoes),
            });
            masks::mask(text, self.policy.secrets.needles().chain(passwords.map(|needle| (needle, MASK)))).into_owned()
        })
    }

    /// An address, fit to show.
    pub fn shown_url(&self, url: &str) -> String {
        text::brief(&self.mask_url(url), if url.starts_with("data:") { 40 } else { 300 })
    }

    /// Of a password, it masks whole query values only, so that the password `admin` leaves `/admin/` alone.
    pub fn mask_url(&self, url: &str) -> String {
        let url = self.policy.secrets.mask(url);
        if !url.contains(['=', '@']) {
            return url.into_owned();
        }
        let known = self.known.lock();
        let is_known =
            |value: &str| known.iter().any(|known| known.needle.places(value).next() == Some(0..value.len()));
        let mask_pair = |pair: &str| match pair.trim_end_matches(['&', '#']).split_once('=') {
            Some((name, value)) if is_known(value) => format!("{name}={MASK}{}", &pair[name.len() + 1 + value.len()..]),
            _ => pair.to_owned(),
        };
        by_name(&url).split_inclusive(['&', '#']).map(mask_pair).collect()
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

    fn passwords() -> Passwords {
        Passwords::new(Arc::new(Policy::new(None, Default::default(), Default::default()).unwrap()))
    }

    #[test]
    fn a_password_is_masked_by_the_name_of_its_field() {
        let passwords = passwords();
        assert_eq!(
            passwords.mask("user=ada&new_password2=x%26y&passenger=1"),
            "user=ada&new_password2=(masked)&passenger=1"
        );
        assert_eq!(passwords.mask(r#"{"pwd": "a\"b", "n": "c"}"#), r#"{"pwd": "(masked)", "n": "c"}"#);
        assert_eq!(passwords.mask("app_otp=123456&footprint=2&code=NO"), "app_otp=(masked)&footprint=2&code=NO");
        assert_eq!(passwords.mask(r#"{"verificationCode":123456}"#), r#"{"verificationCode":(masked)}"#);
        assert_eq!(passwords.mask_url("http://ada:secret@host/?pin=12"), "http://ada:(masked)@host/?pin=(masked)");
    }

    #[test]
    fn an_entered_password_is_masked_in_each_spelling() {
        let passwords = passwords();
        passwords.remember("a b!\"");
        passwords.remember("admin");
        assert_eq!(passwords.mask(r#"a+b%21%22 a%20b!%22 a b!\" a b!""#), [MASK; 4].join(" "));
        assert_eq!(passwords.mask_url("http://host/admin/?x=admin&y=admins"), "http://host/admin/?x=(masked)&y=admins");
    }
}
