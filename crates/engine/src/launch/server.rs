//! A WebDriver server or a Selenium Grid, as its URL names it. The URL's credentials are sent, and never shown.

use std::{fmt, str::FromStr};

use percent_encoding::percent_decode_str;
use url::Url;

use crate::{Error, loopback};

#[derive(Clone, PartialEq, Eq)]
pub struct Server {
    /// Without the credentials, and without a slash at its end.
    pub(crate) url: Url,
    pub(crate) credentials: Option<(String, String)>,
}

impl FromStr for Server {
    type Err = String;

    /// The error does not repeat the text, which may hold a password.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let whole = match text {
            _ if text.contains("://") => text.to_owned(),
            _ if text.parse::<u16>().is_ok() => format!("http://127.0.0.1:{text}"),
            _ => format!("http://{text}"),
        };
        // A `/`, `?` or `#` in a password would end the host, and put the rest where it is shown.
        let sound =
            |url: &Url| matches!(url.scheme(), "http" | "https") && !url[url::Position::BeforePath..].contains('@');
        let mut url = Url::parse(&whole).ok().filter(sound).ok_or(
            "it is not an http or https URL: write http://127.0.0.1:4444, and percent-encode a password's / ? # and %",
        )?;
        let plain = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let credentials = (!url.username().is_empty() || url.password().is_some())
            .then(|| (plain(url.username()), plain(url.password().unwrap_or_default())));
        let _ = (url.set_username(""), url.set_password(None));
        url.set_query(None);
        url.set_fragment(None);
        Ok(Self { url, credentials })
    }
}

impl fmt::Display for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.url.as_str().trim_end_matches('/'))
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Server {
    pub fn addresses(&self) -> Vec<std::net::SocketAddr> {
        self.url.socket_addrs(|| None).unwrap_or_default()
    }

    pub(crate) fn is_local(&self) -> bool {
        loopback::is_local(&self.url)
    }

    pub(crate) fn unusable(&self, reason: impl ToString) -> Error {
        Error::Driver { server: self.to_string(), reason: reason.to_string() }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn a_server_is_a_url_a_host_or_a_port() {
        let server: Server = "https://ann:p%40ss@grid.example/wd/hub/".parse().unwrap();
        assert_eq!(server.to_string(), "https://grid.example/wd/hub");
        assert_eq!(server.credentials, Some(("ann".into(), "p@ss".into())));
        assert_eq!("4444".parse::<Server>().unwrap().to_string(), "http://127.0.0.1:4444");
        assert_eq!("grid:4444".parse::<Server>().unwrap().to_string(), "http://grid:4444");
        assert!("ws://grid".parse::<Server>().is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_password_is_shown(scheme in "(https?://|ftp://)?", before in "[0-9/?#@:%\\\\]{0,3}", after in "[0-9/?#@:%]{0,3}") {
            let shown = format!("{:?}", format!("{scheme}ann:{before}secret{after}@grid.example:4444/hub").parse::<Server>());
            prop_assert!(!shown.contains("secret"), "{shown}");
        }
    }
}
