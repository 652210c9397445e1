//! Debugging protocols are neither encrypted nor authenticated, so their endpoints must be on this machine.

use tokio::net::{TcpStream, lookup_host};
use url::{Host, Url};

pub(crate) fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

pub(crate) fn require(url: Url) -> Result<Url, String> {
    match is_local(&url) {
        true => Ok(url),
        false => Err(format!(
            "{} is not on loopback, and debugging is not encrypted: forward the port with ssh -L",
            url.host_str().unwrap_or_default()
        )),
    }
}

/// The host and the port.
pub(crate) fn place(url: &Url) -> String {
    format!("{}:{}", url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or_default())
}

/// Connects, whatever else the name resolves to, only to a loopback address. The error says that nothing listens.
pub(crate) async fn connect(url: &Url) -> Result<TcpStream, String> {
    let place = place(url);
    let addresses: Vec<_> =
        lookup_host(&place).await.into_iter().flatten().filter(|address| address.ip().is_loopback()).collect();
    TcpStream::connect(&addresses[..]).await.map_err(|_| format!("nothing is listening at {place}"))
}
