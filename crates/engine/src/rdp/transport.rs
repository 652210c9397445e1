//! Reaches a running Firefox, and carries its packets: over TCP, a Unix socket or a WebSocket.

use std::{path::PathBuf, pin::Pin, str::FromStr, time::Duration};

use futures::{Sink, SinkExt, Stream, StreamExt, future::ready, sink, stream};
use tokio::{
    io::{AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader},
    net::TcpStream,
    time::timeout,
};
use url::Url;

use crate::{Error, Result, connection::handshake, loopback};

/// How long a WebSocket's handshake may take.
const HANDSHAKE_PATIENCE: Duration = Duration::from_secs(5);

/// No packet is this long, so such a length is another protocol's.
const LONGEST_PACKET: usize = 1 << 30;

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

/// The stream ends with the connection, or with the first thing that is no packet.
pub(super) struct Transport {
    pub incoming: Pin<Box<dyn Stream<Item = Vec<u8>> + Send>>,
    pub outgoing: Pin<Box<dyn Sink<String, Error = ()> + Send>>,
}

impl Address {
    pub(super) async fn connect(&self) -> Result<Transport> {
        match self {
            Self::Tcp(url) => {
                let stream = loopback::connect(url).await.map_err(Error::AttachFirefox)?;
                let _ = stream.set_nodelay(true);
                let (reader, writer) = stream.into_split();
                Ok(framed(reader, writer, |reader| hurry(reader.as_ref())))
            }
            Self::WebSocket(url) => {
                let peer = loopback::connect(url).await.map_err(Error::AttachFirefox)?.peer_addr();
                let socket = async { timeout(HANDSHAKE_PATIENCE, handshake(peer.ok()?, "/")).await.ok()?.ok() };
                let (outgoing, incoming) = socket.await.ok_or_else(|| self.foreign())?.split();
                let texts =
                    incoming.scan((), |(), message| ready(message.ok())).filter(|message| ready(message.is_text()));
                Ok(Transport {
                    incoming: Box::pin(texts.map(|message| message.into_data().into())),
                    outgoing: Box::pin(outgoing.sink_map_err(drop).with(|packet: String| ready(Ok(packet.into())))),
                })
            }
            #[cfg(unix)]
            Self::Socket(path) => {
                let absent = |_| Error::AttachFirefox(format!("nothing is listening at {self}"));
                let (reader, writer) = tokio::net::UnixStream::connect(path).await.map_err(absent)?.into_split();
                Ok(framed(reader, writer, |_| {}))
            }
            #[cfg(not(unix))]
            Self::Socket(_) => Err(Error::AttachFirefox(format!("{self} is a path, and this system needs a port"))),
        }
    }

    pub(crate) fn silent(&self) -> Error {
        Error::AttachFirefox(format!(
            "{self} has sent no greeting, so Firefox waits for the user or is not what listens there"
        ))
    }

    pub(super) fn foreign(&self) -> Error {
        let form = if matches!(self, Self::WebSocket(_)) { "WebSocket " } else { "" };
        Error::AttachFirefox(format!("what listens at {self} is not Firefox's {form}debugger server"))
    }
}

/// Firefox holds the second of two packets back until the first is acknowledged, which Linux delays by 40 ms.
fn hurry(_stream: &TcpStream) {
    #[cfg(target_os = "linux")]
    let _ = _stream.set_quickack(true);
}

fn framed<R: AsyncRead + Unpin + Send + 'static>(
    reader: R,
    writer: impl AsyncWrite + Unpin + Send + 'static,
    before_read: fn(&R),
) -> Transport {
    let incoming = stream::unfold(BufReader::new(reader), move |mut reader| async move {
        before_read(reader.get_ref());
        Some((read_packet(&mut reader).await?, reader))
    });
    let outgoing = sink::unfold(writer, |mut writer, packet: String| async move {
        writer.write_all(format!("{}:{packet}", packet.len()).as_bytes()).await.map(|()| writer).map_err(drop)
    });
    Transport { incoming: Box::pin(incoming), outgoing: Box::pin(outgoing) }
}

/// Reads `<length in bytes>:<JSON>`.
async fn read_packet(reader: &mut (impl AsyncBufRead + Unpin)) -> Option<Vec<u8>> {
    let mut header = Vec::new();
    (&mut *reader).take(11).read_until(b':', &mut header).await.ok()?;
    let length: usize = str::from_utf8(header.strip_suffix(b":")?).ok()?.parse().ok()?;
    let mut packet = Vec::new();
    reader.take(length.min(LONGEST_PACKET) as u64).read_to_end(&mut packet).await.ok()?;
    (packet.len() == length).then_some(packet)
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;
    use proptest::{prelude::*, test_runner::RngSeed};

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

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn whole_packets_are_read_in_any_pieces(
            packets in prop::collection::vec("[0-9:é😀]{0,20}", 0..5),
            rest in "(9:short|HTTP/1.1 400|[0-9]{0,12})",
            piece in 1..9usize,
        ) {
            let bytes: String = packets.iter().map(|packet| format!("{}:{packet}", packet.len())).chain([rest]).collect();
            let mut reader = BufReader::with_capacity(piece, bytes.as_bytes());
            let read = std::iter::from_fn(|| read_packet(&mut reader).now_or_never().unwrap());
            prop_assert_eq!(read.map(|packet| String::from_utf8(packet).unwrap()).collect::<Vec<_>>(), packets);
        }
    }
}
