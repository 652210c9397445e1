//! Addresses, and the patterns of `--allow-origin`.

use std::{fmt, str::FromStr};

use serde::Deserialize;
use url::{Host, Url};
use webhelm_engine::OriginPattern;

/// `https://app.example`, `https://*.example` or `localhost:8000`. Without a scheme, both http and https. Without a
/// port, the scheme's own; `:*` is any.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Origin {
    written: String,
    secure: Option<bool>,
    host: Host,
    subdomains: bool,
    port: Port,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Port {
    Default,
    Any,
    Only(u16),
}

impl Origin {
    pub(super) fn covers(&self, url: &Url) -> bool {
        let secure = matches!(url.scheme(), "https" | "wss");
        let host = match (&self.host, url.host()) {
            (Host::Domain(parent), Some(Host::Domain(name))) if self.subdomains => {
                name.strip_suffix(parent).is_some_and(|prefix| prefix.ends_with('.'))
            }
            (host, other) => other.is_some_and(|other| other.to_owned() == *host),
        };
        let port = match self.port {
            Port::Default => url.port().is_none(),
            Port::Any => true,
            Port::Only(port) => url.port_or_known_default() == Some(port),
        };
        host && port && self.secure.is_none_or(|wanted| wanted == secure)
    }

    /// What it covers of secure origins, or of the others.
    pub fn pattern(&self, secure: bool) -> Option<OriginPattern> {
        let port = match self.port {
            Port::Default => Some(if secure { 443 } else { 80 }),
            Port::Any => None,
            Port::Only(port) => Some(port),
        };
        let host = format!("{}{}", if self.subdomains { "*." } else { "" }, self.host);
        (self.secure != Some(!secure)).then_some(OriginPattern { secure, host, port })
    }

    /// Cookies know no ports.
    pub(super) fn gets(&self, cookie: &webhelm_engine::Cookie) -> bool {
        let host = self.host.to_string();
        cookie.is_for(&host) || (self.subdomains && cookie.host().ends_with(&format!(".{host}")))
    }
}

impl FromStr for Origin {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let written = written.trim();
        let wrong = || {
            format!(
                "{written:?} is not an origin: write https://app.example, https://*.example or localhost:8000, with no path"
            )
        };
        let (secure, rest) = match written.split_once("://") {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("http") => (Some(false), rest),
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("https") => (Some(true), rest),
            Some(_) => return Err(wrong()),
            None => (None, written),
        };
        let rest = rest.strip_suffix('/').unwrap_or(rest);
        let (host, port) = match rest.rsplit_once(':').filter(|_| !rest.ends_with(']')) {
            Some((host, "*")) => (host, Port::Any),
            Some((host, port)) => (host, Port::Only(port.parse().map_err(|_| wrong())?)),
            None => (rest, Port::Default),
        };
        let parent = host.strip_prefix("*.");
        let name = parent.unwrap_or(host);
        let host = Host::parse(name).ok().filter(|_| !name.contains('*')).ok_or_else(wrong)?;
        Ok(Self { written: written.to_owned(), secure, host, subdomains: parent.is_some(), port })
    }
}

impl TryFrom<String> for Origin {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        written.parse()
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

/// Reads a URL that may lack its scheme. Public names get https; local names, addresses and odd ports get http.
pub(super) fn read_address(address: &str) -> Option<Url> {
    let address = address.trim();
    let authority = address.split(['/', '?', '#']).next().unwrap_or_default();
    let has_port = authority.split_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    match Url::parse(address) {
        Ok(url) if !has_port => return Some(url),
        _ if address.starts_with(['/', '.', '\\']) => return None,
        _ => {}
    }
    let plain = Url::parse(&format!("http://{address}")).ok()?;
    let local =
        |name: &str| !name.contains('.') || [".localhost", ".local", ".test"].iter().any(|end| name.ends_with(end));
    let public = plain.domain().is_some_and(|name| !local(name)) && !has_port;
    if public || plain.port() == Some(443) { Url::parse(&format!("https://{address}")).ok() } else { Some(plain) }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn covers(pattern: &str, url: &str) -> bool {
        pattern.parse::<Origin>().unwrap().covers(&url.parse().unwrap())
    }

    #[test]
    fn a_pattern_covers_its_own_origin_and_no_look_alike() {
        assert!(covers("https://App.example/", "https://app.example:443/x"));
        assert!(covers("https://app.example", "wss://app.example/socket"));
        assert!(covers("*.app.example", "http://a.b.app.example/"));
        assert!(covers("[::1]:*", "http://[::1]:8000/"));
        for url in [
            "http://app.example/",
            "https://app.example:444/",
            "https://app.example.evil.test/",
            "https://app.example@evil.test/",
        ] {
            assert!(!covers("https://app.example", url), "{url}");
        }
        assert!(!covers("*.app.example", "https://myapp.example/"));
        assert!(!covers("*.app.example", "https://app.example/"));
    }

    #[test]
    fn what_is_not_an_origin_is_refused() {
        for written in
            ["", "*", "ftp://a.example", "https://a.example/path", "a.*.example", "a.example:http", "u@a.example"]
        {
            assert!(written.parse::<Origin>().is_err(), "{written}");
        }
    }

    #[test]
    fn an_address_gets_the_scheme_that_it_lacks() {
        let read = |address| read_address(address).map(String::from);
        assert_eq!(read("example.com/a?b=c:1").unwrap(), "https://example.com/a?b=c:1");
        assert_eq!(read("localhost:8000/a").unwrap(), "http://localhost:8000/a");
        assert_eq!(read("127.0.0.1:8000").unwrap(), "http://127.0.0.1:8000/");
        assert_eq!(read("intranet/claims").unwrap(), "http://intranet/claims");
        assert_eq!(read("about:blank").unwrap(), "about:blank");
        assert_eq!((read("two words"), read("/etc/hosts"), read("")), (None, None, None));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn only_true_subdomains_are_covered(before in "[a-z.@:/-]{0,6}", after in "[a-z.@:/#-]{0,6}") {
            if let Ok(url) = Url::parse(&format!("https://{before}app.example{after}")) {
                let expected = url.host_str().unwrap().ends_with(".app.example") && url.port().is_none();
                prop_assert_eq!(covers("https://*.app.example", url.as_str()), expected);
            }
        }
    }
}
