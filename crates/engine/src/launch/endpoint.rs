//! Finds the debugging endpoint of a running Chrome or Edge, on loopback only.

use std::{
    env, fs,
    net::SocketAddr,
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::timeout,
};
use tokio_tungstenite::tungstenite;
use url::Url;

use super::Launch;
use crate::{
    Error, Result,
    connection::{Socket, handshake},
    loopback,
    process::{Brand, Snap},
};

/// How long a port gets to answer plain HTTP.
const ANSWER_PATIENCE: Duration = Duration::from_secs(3);

/// How long the person gets to answer "Allow remote debugging?".
const PROMPT_PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Endpoint {
    /// The first default profile whose browser is listening.
    Auto,
    Url(Url),
    Profile(PathBuf),
}

impl FromStr for Endpoint {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let has_port = text.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
        let url = match text {
            "" => return Err("it is empty: give auto, a URL, or the browser's user data directory".into()),
            "auto" => return Ok(Self::Auto),
            _ if text.contains("://") => text.to_owned(),
            _ if text.parse::<u16>().is_ok() => format!("http://127.0.0.1:{text}"),
            _ if has_port => format!("http://{text}"),
            _ => return Ok(Self::Profile(text.into())),
        };
        let url = Url::parse(&url).ok().filter(|url| matches!(url.scheme(), "http" | "ws"));
        let url = url.ok_or_else(|| format!("{text:?} is not a debugging endpoint: write http://127.0.0.1:9222"))?;
        loopback::require(url).map(Self::Url)
    }
}

impl Endpoint {
    /// Opens the one connection that we keep: in the inspect-page mode, each one makes the browser ask the person.
    pub(crate) async fn connect(&self, launch: &Launch) -> Result<Socket> {
        let Listener { address, route } = self.find(launch.brand).await?;
        let patience = launch.attach_patience.unwrap_or(PROMPT_PATIENCE);
        match timeout(patience, handshake(address, &route)).await {
            Ok(Ok(socket)) => Ok(socket),
            Ok(Err(tungstenite::Error::Http(response))) if response.status() == 403 => {
                Err(Error::NotAllowed("was declined".into()))
            }
            Ok(Err(_)) => Err(foreign(address)),
            Err(_) => Err(Error::NotAllowed(format!("got no answer in {} s", patience.as_secs()))),
        }
    }

    /// Where a browser listens. This makes it ask the person nothing.
    pub async fn probe(&self, brand: Option<Brand>) -> Result<SocketAddr> {
        Ok(self.find(brand).await?.address)
    }

    async fn find(&self, brand: Option<Brand>) -> Result<Listener> {
        match self {
            Self::Url(url) => listener(url).await,
            Self::Profile(profile) => listener(&read_port_file(profile)?).await,
            Self::Auto => {
                let brands = Brand::ALL.into_iter().filter(|candidate| brand.is_none_or(|wanted| wanted == *candidate));
                let variable = |name: &str| env::var_os(name).map(PathBuf::from);
                let profiles = brands.flat_map(|brand| {
                    let snap = Snap::named("chromium").filter(|_| brand == Brand::Chromium);
                    [brand.default_profile(env::consts::OS, variable), snap.map(|snap| snap.folder().join("chromium"))]
                });
                for profile in profiles.flatten().collect::<Vec<_>>() {
                    // The file outlives its browser.
                    if let Ok(found) = async { listener(&read_port_file(&profile)?).await }.await {
                        return Ok(found);
                    }
                }
                Err(Error::Attach("no Chrome, Chromium or Edge with its default profile is listening".into()))
            }
        }
    }
}

struct Listener {
    address: SocketAddr,
    route: String,
}

fn foreign(place: impl std::fmt::Display) -> Error {
    Error::Attach(format!("what listens at {place} is not the debugging port of Chrome or Edge"))
}

/// Reads the only file of the person's profile that we ever open.
fn read_port_file(profile: &Path) -> Result<Url> {
    let path = profile.join("DevToolsActivePort");
    let content = fs::read_to_string(&path)
        .map_err(|error| Error::Attach(format!("{} cannot be read ({error})", path.display())))?;
    let mut lines = content.lines().map(str::trim);
    let port = lines.next().and_then(|port| port.parse::<u16>().ok());
    let route = lines.next().filter(|route| route.starts_with("/devtools/browser"));
    let url = port.zip(route).and_then(|(port, route)| Url::parse(&format!("ws://127.0.0.1:{port}{route}")).ok());
    url.ok_or_else(|| Error::Attach(format!("{} names no port", path.display())))
}

/// Asking over HTTP first finds a silent port at once; the handshake may rightly wait for minutes.
async fn listener(url: &Url) -> Result<Listener> {
    let (place, stream) = (loopback::place(url), loopback::connect(url).await.map_err(Error::Attach)?);
    let address = stream.peer_addr().map_err(|_| foreign(&place))?;
    let announced = timeout(ANSWER_PATIENCE, announced_route(stream, address)).await;
    let announced = announced.ok().flatten().ok_or_else(|| foreign(&place))?;
    let route = if url.scheme() == "ws" && url.path() != "/" { url.path().to_owned() } else { announced };
    Ok(Listener { address, route })
}

/// The browser's WebSocket path, or `None` if the port does not speak HTTP. The inspect-page mode has no `/json`, and
/// takes the path without its id.
async fn announced_route(mut stream: TcpStream, address: SocketAddr) -> Option<String> {
    const ROUTE: &str = "/devtools/browser";
    stream
        .write_all(format!("GET /json/version HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n").as_bytes())
        .await
        .ok()?;
    let mut answer = Vec::new();
    // The browser keeps the connection open, whatever it is asked.
    while answer.len() < 16_384 && stream.read_buf(&mut answer).await.ok()? > 0 {
        let answer = String::from_utf8_lossy(&answer);
        match answer.split_once(ROUTE).and_then(|(_, rest)| rest.split_once('"')) {
            Some((id, _)) => return Some(format!("{ROUTE}{id}")),
            None if answer.starts_with("HTTP/1.1 404") => return Some(ROUTE.to_owned()),
            None => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endpoint_is_auto_a_loopback_address_or_a_folder() {
        let url = |text: &str| Ok(Endpoint::Url(text.parse().unwrap()));
        assert_eq!("9222".parse(), url("http://127.0.0.1:9222"));
        assert_eq!("localhost:9222".parse(), url("http://localhost:9222"));
        assert_eq!("ws://[::1]:1/devtools/browser/x".parse(), url("ws://[::1]:1/devtools/browser/x"));
        assert_eq!(r"C:\Edge Data".parse(), Ok(Endpoint::Profile(r"C:\Edge Data".into())));
        for remote in ["192.0.2.1:9222", "http://localhost.example:9222", "http://localhost@example.com"] {
            assert!(remote.parse::<Endpoint>().unwrap_err().contains("not on loopback"), "{remote}");
        }
    }
}
