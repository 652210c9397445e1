//! A login, and a proxy with its own.

use std::{fmt, str::FromStr};

use percent_encoding::percent_decode_str;
use url::Url;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Login {
    /// What the user knows it as.
    pub name: String,
    pub user: String,
    pub password: String,
}

impl fmt::Debug for Login {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// It shows without its login.
#[derive(Clone, Debug)]
pub struct Proxy {
    pub(crate) scheme: &'static str,
    pub(crate) host: String,
    pub(crate) port: u16,
    pub login: Option<Login>,
}

impl Proxy {
    pub(crate) fn address(&self) -> String {
        format!("{}:{}", self.host, self.port)
    }

    pub(crate) fn is_socks(&self) -> bool {
        self.scheme.starts_with("socks")
    }
}

impl fmt::Display for Proxy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}", self.scheme, self.address())
    }
}

impl FromStr for Proxy {
    /// It never repeats what was written, which may have a password.
    type Err = &'static str;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        const USAGE: &str = "write it as http://HOST:PORT, or http://USER:PASSWORD@HOST:PORT";
        let (scheme, rest) = written.trim().split_once("://").unwrap_or(("http", written.trim()));
        let (scheme, usual_port) = match &*scheme.to_lowercase() {
            "http" => ("http", 80),
            "https" => ("https", 443),
            "socks5" | "socks5h" => ("socks5", 1080),
            _ => return Err("its scheme must be http, https or socks5"),
        };
        // People do not escape the marks in a password.
        let (login, address) = rest.rsplit_once('@').map_or((None, rest), |(login, address)| (Some(login), address));
        let url = Url::parse(&format!("proxy://{address}")).ok().filter(|url| url.path().len() <= 1).ok_or(USAGE)?;
        let login = login.map(|login| {
            let parts = <[_; 2]>::from(login.split_once(':').unwrap_or((login, "")));
            let [user, password] = parts.map(|part| percent_decode_str(part).decode_utf8_lossy().into_owned());
            Login { name: "the password in the proxy's address".into(), user, password }
        });
        if login.is_some() && scheme == "socks5" {
            return Err("browsers give no password to a SOCKS proxy");
        }
        let host = url.host_str().filter(|host| !host.is_empty()).ok_or(USAGE)?.to_lowercase();
        Ok(Self { scheme, host, port: url.port().unwrap_or(usual_port), login })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proxy_is_read_as_people_write_it() {
        let proxy: Proxy = r" HTTP://CORP\kit:p%40s@#/s@Gate.test:3128/".parse().unwrap();
        let login = proxy.login.clone().unwrap();
        assert_eq!([proxy.to_string(), login.user, login.password], ["http://gate.test:3128", r"CORP\kit", "p@s@#/s"]);
        assert!(!format!("{proxy:?}").contains("p@s"));
        assert_eq!("gate.test".parse::<Proxy>().unwrap().to_string(), "http://gate.test:80");
        for wrong in ["", "ftp://gate.test", "http://gate.test/proxy.pac", "socks5://a:b@gate.test", "gate.test:x"] {
            assert!(wrong.parse::<Proxy>().is_err(), "{wrong}");
        }
    }
}
