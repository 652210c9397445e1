//! Reaches a running Firefox, and carries its packets: over TCP, a Unix socket or a WebSocket.

use std::{pin::Pin, time::Duration};

use futures::{Sink, SinkExt, Stream, StreamExt, future::ready, sink, stream};
use tokio::{
    io::{AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader},
    time::timeout,
};

use crate::{Address, Error, Result, connection::handshake, hurried::Hurried, loopback};

/// How long a WebSocket's handshake may take.
const HANDSHAKE_PATIENCE: Duration = Duration::from_secs(5);

/// No packet is this long, so such a length is another protocol's.
const LONGEST_PACKET: usize = 1 << 30;

/// The stream ends with the connection, or with the first thing that is no packet.
pub(super) struct Transport {
    pub incoming: Pin<Box<dyn Stream<Item = Vec<u8>> + Send>>,
    pub outgoing: Pin<Box<dyn Sink<String, Error = ()> + Send>>,
}

pub(super) async fn connect(address: &Address) -> Result<Transport> {
    match address {
        Address::Tcp(url) => {
            let stream = loopback::connect(url).await.map_err(Error::AttachFirefox)?;
            let (reader, writer) = tokio::io::split(Hurried::new(stream));
            Ok(framed(reader, writer))
        }
        Address::WebSocket(url) => {
            let peer = loopback::connect(url).await.map_err(Error::AttachFirefox)?.peer_addr();
            let socket = async { timeout(HANDSHAKE_PATIENCE, handshake(peer.ok()?, "/")).await.ok()?.ok() };
            let (outgoing, incoming) = socket.await.ok_or_else(|| address.foreign())?.split();
            let texts = incoming.scan((), |(), message| ready(message.ok())).filter(|message| ready(message.is_text()));
            Ok(Transport {
                incoming: Box::pin(texts.map(|message| message.into_data().into())),
                outgoing: Box::pin(outgoing.sink_map_err(drop).with(|packet: String| ready(Ok(packet.into())))),
            })
        }
        #[cfg(unix)]
        Address::Socket(path) => {
            let absent = |_| Error::AttachFirefox(format!("nothing is listening at {address}"));
            let (reader, writer) = tokio::net::UnixStream::connect(path).await.map_err(absent)?.into_split();
            Ok(framed(reader, writer))
        }
        #[cfg(not(unix))]
        Address::Socket(_) => Err(Error::AttachFirefox(format!("{address} is a path, and this system needs a port"))),
    }
}

fn framed(
    reader: impl AsyncRead + Unpin + Send + 'static,
    writer: impl AsyncWrite + Unpin + Send + 'static,
) -> Transport {
    let incoming =
        stream::unfold(
            BufReader::new(reader),
            |mut reader| async move { Some((read_packet(&mut reader).await?, reader)) },
        );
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
