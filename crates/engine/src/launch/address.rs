//! Where a running Firefox's debugger server listens.

use std::{path::PathBuf, str::FromStr};

use url::Url;

use crate::{Error, loopback};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Address {
    Tcp(Url),
    WebSocket(Url),
    Socket(PathBuf),
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let is_port = |port: &str| !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
        // Firefox's own flag takes `6000` and `ws:6000`.
        let (form, place): (fn(Url) -> Self, _) = match (text.split_once("://"), text.rsplit_once(':')) {
            (Some(("ws", place)), _) | (None, Some(("ws", place))) => (Self::WebSocket, place),
            (Some(("tcp", place)), _) => (Self::Tcp, place),
            (Some(_), _) => (Self::Tcp, ""),
            (None, Some((_, port))) if is_port(port) => (Self::Tcp, text),
            _ if is_port(text) || text.is_empty() => (Self::Tcp, text),
            _ => return Ok(Self::Socket(text.into())),
        };
        let host = if is_port(place) { "127.0.0.1:" } else { "" };
        let url = Url::parse(&format!("ws://{host}{place}")).map_err(|_| {
            format!("{text:?} is not a debugger server: write 127.0.0.1:6000, ws://… or a socket's path")
        })?;
        loopback::require(url).map(form)
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Tcp(url) => formatter.write_str(&loopback::place(url)),
            Self::WebSocket(url) => write!(formatter, "ws://{}", loopback::place(url)),
            Self::Socket(path) => path.display().fmt(formatter),
        }
    }
}

impl Address {
    pub(crate) fn silent(&self) -> Error {
        Error::AttachFirefox(format!(
            "{self} has sent no greeting, so Firefox waits for the user or is not what listens there"
        ))
    }

    pub(crate) fn foreign(&self) -> Error {
        let form = if matches!(self, Self::WebSocket(_)) { "WebSocket " } else { "" };
        Error::AttachFirefox(format!("what listens at {self} is not Firefox's {form}debugger server"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_a_loopback_port_a_websocket_or_a_path() {
        let shown = |text: &str| text.parse::<Address>().map(|address| address.to_string());
        assert_eq!(shown("6000").unwrap(), "127.0.0.1:6000");
        assert_eq!(shown("tcp://[::1]:6000").unwrap(), "[::1]:6000");
        assert_eq!(shown("ws:6000").unwrap(), "ws://127.0.0.1:6000");
        assert_eq!(shown("ws://localhost:6000/").unwrap(), "ws://localhost:6000");
        assert_eq!("run/firefox.sock".parse(), Ok(Address::Socket("run/firefox.sock".into())));
        for remote in ["192.0.2.1:6000", "ws://localhost.example:6000", "ws://localhost@example.com"] {
            assert!(shown(remote).unwrap_err().contains("not on loopback"), "{remote}");
        }
        for wrong in ["", "http://127.0.0.1:6000", "99999"] {
            assert!(shown(wrong).unwrap_err().contains("is not a debugger server"), "{wrong}");
        }
    }
}
