//! The values that the agent enters as `{{NAME}}` without seeing them, each only on its own origins.

use std::{borrow::Cow, fmt};

use base64::{Engine as _, prelude::BASE64_STANDARD_NO_PAD};
use totp_rs::Totp;
use url::Url;
use webhelm_engine::Login;

use super::{
    Denied, Origin, dotenv,
    masks::{self, Needle},
};
use crate::text;

const HTTP_USER: &str = "_HTTP_USER";

struct Secret {
    /// `{{NAME}}`.
    stand_in: String,
    value: String,
    origins: Vec<Origin>,
    needles: Vec<Needle>,
    /// With this, it answers its origins' challenges.
    http_user: Option<String>,
    /// With this, what is entered is the current code.
    codes: Option<Totp>,
}

#[derive(Default)]
pub struct Secrets(Vec<Secret>);

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|secret| &secret.stand_in)).finish()
    }
}

/// Text to enter, with its secrets put in.
pub(crate) struct Expanded {
    pub value: String,
    /// What replies say in its place, if it has a secret.
    pub stand_in: Option<String>,
    /// It is one secret, and nothing of the agent's.
    pub whole: bool,
    /// The one-time code in it.
    pub code: Option<String>,
}

impl Expanded {
    /// Whether a secret has brought a line break into it.
    pub fn has_lines_of_a_secret(&self) -> bool {
        let breaks = |text: &str| text.matches('\n').count();
        self.stand_in.as_deref().is_some_and(|written| breaks(&self.value) > breaks(written))
    }
}

impl Secrets {
    /// Reads a dotenv file, in which `NAME_ORIGINS` binds `NAME`. A secret without one is bound to `usual`. An error
    /// starts with its line, and has no value in it.
    pub fn parse(file: &str, usual: &[Origin]) -> Result<Self, String> {
        let entries = dotenv::parse(file)?;
        let bound = |name: &str| name.strip_suffix("_ORIGINS").or(name.strip_suffix("_ORIGIN")).map(str::to_owned);
        let value_of = |name: &str| entries.iter().find(|(other, ..)| other == name).map(|(_, value, _)| value.clone());
        let mut secrets = Vec::new();
        for (index, (name, value, line)) in entries.iter().enumerate() {
            let fault = |fault: String| Err(format!("line {line}: {name} {fault}"));
            if entries[..index].iter().any(|(earlier, ..)| earlier == name) {
                return fault("is set twice".into());
            } else if value.trim().is_empty() {
                return fault("is empty. A value that starts with # needs quotation marks".into());
            } else if let Some((secret, end)) = name.rsplit_once('_')
                && bound(name).is_none()
                && end.starts_with(['O', 'o'])
                && strsim::osa_distance(&end.to_uppercase(), "ORIGINS") <= 2
            {
                return fault(format!("looks like a misspelt {secret}_ORIGINS"));
            } else if let Some(secret) = bound(name) {
                if entries.iter().all(|(other, ..)| *other != secret) {
                    return fault(format!("binds {secret}, which the file does not set"));
                }
                continue;
            } else if name.strip_suffix(HTTP_USER).and_then(value_of).is_some()
                && entries.iter().all(|(other, ..)| bound(other).as_ref() != Some(name))
            {
                continue;
            }
            let origins = match entries.iter().find(|(other, ..)| bound(other).as_ref() == Some(name)) {
                None if usual.is_empty() => {
                    return fault(format!(
                        "is bound to no origin: add {name}_ORIGINS=https://app.example, or give --allow-origin"
                    ));
                }
                None => usual.to_vec(),
                Some((binding, origins, line)) => {
                    let origins = origins.split([',', ';', ' ']).filter(|origin| !origin.is_empty()).map(str::parse);
                    origins.collect::<Result<Vec<_>, _>>().ok().filter(|origins| !origins.is_empty()).ok_or_else(
                        || {
                            format!(
                                "line {line}: {binding} takes origins such as https://app.example, with commas between"
                            )
                        },
                    )?
                }
            };
            let http_user = value_of(&format!("{name}{HTTP_USER}"));
            let codes = match value.trim().to_lowercase().starts_with("otpauth://").then(|| codes(value)) {
                Some(None) => return fault("is no otpauth://totp/ address with a secret in Base32".into()),
                codes => codes.flatten(),
            };
            let basic = http_user.iter().map(|user| format!("{user}:{value}"));
            let encoded = basic.chain([value.clone()]).map(|plain| BASE64_STANDARD_NO_PAD.encode(plain));
            let spellings =
                encoded.chain([value.clone()]).chain(codes.as_ref().map(|codes| codes.secret().to_base32()));
            let (stand_in, needles) = (format!("{{{{{name}}}}}"), spellings.map(|one| Needle::new(&one)).collect());
            secrets.push(Secret { stand_in, value: value.clone(), origins, needles, http_user, codes });
        }
        if secrets.is_empty() { Err("line 1: it sets no secret: write NAME=value".into()) } else { Ok(Self(secrets)) }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn has_logins(&self) -> bool {
        self.0.iter().any(|secret| secret.http_user.is_some())
    }

    /// The first that is bound to this origin.
    pub(super) fn login(&self, origin: &Url) -> Option<Login> {
        let mut bound = self.0.iter().filter(|secret| secret.origins.iter().any(|one| one.covers(origin)));
        bound.find_map(|Secret { stand_in, value, http_user, .. }| {
            Some(Login { name: format!("the secret {stand_in}"), user: http_user.clone()?, password: value.clone() })
        })
    }

    pub fn is_stand_in(&self, text: &str) -> bool {
        self.0.iter().any(|secret| secret.stand_in == text.trim())
    }

    /// Each stand-in with its origins, for the agent.
    pub fn listed(&self) -> String {
        let one = |secret: &Secret| {
            let kind = if secret.codes.is_some() { "the current one-time code, " } else { "" };
            format!("{} ({kind}on {})", secret.stand_in, origins(secret))
        };
        text::list(&self.0.iter().map(one).collect::<Vec<_>>(), 30, ", ")
    }

    /// The text with every secret replaced by its stand-in.
    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        masks::mask(text, self.needles())
    }

    pub(super) fn needles(&self) -> impl Iterator<Item = (&Needle, &str)> {
        self.0.iter().flat_map(|secret| secret.needles.iter().map(|needle| (needle, &*secret.stand_in)))
    }

    /// Puts the secrets into text for the document at `url`. Braces stay after a backslash, or around other than capitals.
    pub(crate) fn expand(&self, written: &str, url: &str) -> Result<Expanded, Denied> {
        let (mut value, mut rest, mut used, mut own) = (String::new(), written, 0, false);
        let mut code = None;
        while let Some(first) = rest.chars().next() {
            if let Some(after) = rest.strip_prefix("\\{{").filter(|_| !self.is_empty()) {
                value.push_str("{{");
                (rest, own) = (after, true);
                continue;
            }
            let braced = rest.strip_prefix("{{").and_then(|inside| inside.split_once("}}"));
            let named = braced.filter(|(name, _)| dotenv::is_name(name.trim()) && !self.is_empty());
            let stand_in = named.map(|(name, _)| format!("{{{{{}}}}}", name.trim())).unwrap_or_default();
            match (self.0.iter().find(|secret| secret.stand_in == stand_in), named) {
                (Some(secret), Some((_, after))) => {
                    let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
                    if !url.as_ref().is_some_and(|url| secret.origins.iter().any(|origin| origin.covers(url))) {
                        let here = url.map_or_else(|| "no site".into(), |url| url.origin().ascii_serialization());
                        return Err(Denied::SecretElsewhere { name: stand_in, origins: origins(secret), here });
                    }
                    let current = secret.codes.as_ref().map(|codes| codes.generate_current().to_string());
                    value.push_str(current.as_ref().unwrap_or(&secret.value));
                    code = current.or(code);
                    (rest, used) = (after, used + 1);
                }
                (_, Some((name, _))) if !name.contains(char::is_lowercase) => {
                    return Err(Denied::UnknownSecret { name: text::cut(&stand_in, 60), known: self.listed() });
                }
                _ => {
                    value.push(first);
                    (rest, own) = (&rest[first.len_utf8()..], true);
                }
            }
        }
        Ok(Expanded { value, stand_in: (used > 0).then(|| written.to_owned()), whole: used == 1 && !own, code })
    }
}

/// Sites show their keys in small letters and in groups, and give labels that the format forbids.
fn codes(address: &str) -> Option<Totp> {
    let url = Url::parse(address.trim())
        .ok()
        .filter(|url| url.host_str().is_some_and(|kind| kind.eq_ignore_ascii_case("totp")))?;
    let setting = |(name, value): (Cow<str>, Cow<str>)| {
        let (name, value) = (name.to_lowercase(), value.to_uppercase().replace([' ', '-', '='], ""));
        ["secret", "algorithm", "digits", "period"].contains(&&*name).then(|| format!("{name}={value}"))
    };
    let settings: Vec<_> = url.query_pairs().filter_map(setting).collect();
    let codes = Totp::from_url_unchecked(format!("otpauth://totp/account?{}", settings.join("&"))).ok()?;
    (codes.step() > 0 && (6..=8).contains(&codes.digits()) && !codes.secret().as_bytes().is_empty()).then_some(codes)
}

fn origins(secret: &Secret) -> String {
    text::list(&secret.origins.iter().map(Origin::to_string).collect::<Vec<_>>(), 5, ", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_goes_only_to_its_own_origins() {
        let file = "PIN=sesame\nPIN_ORIGINS=https://a.example, https://b.example\nUSER={{PIN}}";
        let secrets = Secrets::parse(file, &["c.example".parse().unwrap()]).unwrap();
        let expand = |text, url| secrets.expand(text, url).map(|text| text.value).map_err(|denied| denied.to_string());
        assert_eq!(expand("{{{ PIN }}} {{other}}", "https://b.example/").unwrap(), "{sesame} {{other}}");
        assert_eq!(expand(r"Dear \{{NAME}}", "").unwrap(), "Dear {{NAME}}");
        assert_eq!(expand("{{USER}}", "http://c.example/").unwrap(), "{{PIN}}");
        for url in ["http://a.example/", "https://a.example.test/", "https://c.example/", ""] {
            assert!(expand("{{PIN}}", url).unwrap_err().contains("only on https://a.example"), "{url}");
        }
        assert!(expand("{{PINN}}", "https://a.example/").unwrap_err().contains("There is no secret {{PINN}}"));
    }

    #[test]
    fn codes_are_those_of_rfc_6238() {
        let key = "gezd+gnbv+gy3t+qojq+gezd+gnbv+gy3t+qojq";
        let codes = codes(&format!("otpauth://totp/A:b:c?secret={key}&issuer=Other&digits=8")).unwrap();
        assert_eq!([59, 1_111_111_109].map(|time| codes.generate(time).to_string()), ["94287082", "07081804"]);
    }

    #[test]
    fn a_fault_names_its_line_and_no_value() {
        for (file, fault) in [
            ("A=sesame", "line 1: A is bound to no origin"),
            ("A=sesame\nA_ORIGINS=a.example\nB_ORIGINS=a.example", "line 3: B_ORIGINS binds B"),
            ("A=sesame\nA_ORIGINS=https://a.example/sesame", "line 2: A_ORIGINS takes origins"),
            ("A=sesame\nA_ORIGIN=a.example\nA=sesame", "line 3: A is set twice"),
            ("A_ORGINS=a.example\nA=sesame", "line 1: A_ORGINS looks like a misspelt A_ORIGINS"),
            ("A=sesame\nA_ORIGINS=,", "line 2: A_ORIGINS takes origins"),
            ("A=otpauth://totp/a?secret=sesame1\nA_ORIGINS=a.example", "line 1: A is no otpauth"),
            ("A=\n", "line 1: A is empty"),
            ("# none", "sets no secret"),
        ] {
            let error = Secrets::parse(file, &[]).unwrap_err();
            assert!(error.contains(fault) && !error.contains("sesame"), "{error}");
        }
    }
}
