//! One CDP or BiDi connection: numbered commands out, replies and events in.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Write},
    net::SocketAddr,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
    thread,
};

use futures::{Sink, SinkExt, StreamExt};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
    sync::{mpsc, oneshot},
};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{self, protocol::WebSocketConfig},
};

use super::wire::{self, Message};
use crate::{Error, Result, hurried::Hurried, process::Pipes};

/// A CDP session: one tab, or one out-of-process frame.
pub(crate) type SessionId = Arc<str>;

pub(crate) type Socket = WebSocketStream<Hurried>;

/// Opens a WebSocket without an `Origin`, which browsers refuse.
pub(crate) async fn handshake(address: SocketAddr, route: &str) -> Result<Socket, tungstenite::Error> {
    let stream = Hurried::new(TcpStream::connect(address).await?);
    Ok(tokio_tungstenite::client_async_with_config(format!("ws://{address}{route}"), stream, Some(unlimited()))
        .await?
        .0)
}

/// Screenshots pass any limit on a message's size.
pub(crate) fn unlimited() -> WebSocketConfig {
    WebSocketConfig::default().max_message_size(None).max_frame_size(None)
}

/// What a WebSocket can run over.
pub(crate) trait Duplex: AsyncRead + AsyncWrite + Unpin + Send + 'static {}

impl<S: AsyncRead + AsyncWrite + Unpin + Send + 'static> Duplex for S {}

/// Takes events in order, each before any later reply is delivered. It must not wait.
pub(crate) trait Listener: Send + Sync + 'static {
    fn event(&self, session: Option<&str>, method: &str, params: &Value);
    fn closed(&self);
}

/// Sends what is queued, until `read` ends, the queue closes or a write fails.
pub(crate) async fn write_while<M: From<String>>(
    read: impl Future<Output = ()>,
    queue: &mut mpsc::UnboundedReceiver<String>,
    outgoing: &mut (impl Sink<M> + Unpin),
) {
    let write = async {
        while let Some(message) = queue.recv().await {
            outgoing.send(message.into()).await?;
        }
        outgoing.close().await
    };
    tokio::select! {
        _ = write => {}
        () = read => {}
    }
}

struct Waiting {
    method: &'static str,
    session: Option<SessionId>,
    reply: oneshot::Sender<Result<Value>>,
}

struct Calls {
    last_id: u64,
    waiting: HashMap<u64, Waiting>,
    /// `None` once the connection has closed.
    outgoing: Option<mpsc::UnboundedSender<String>>,
}

#[derive(Clone)]
pub(crate) struct Connection(Arc<Mutex<Calls>>);

impl Connection {
    fn new() -> (Self, mpsc::UnboundedReceiver<String>) {
        let (outgoing, queue) = mpsc::unbounded_channel();
        (Self(Arc::new(Mutex::new(Calls { last_id: 0, waiting: HashMap::new(), outgoing: Some(outgoing) }))), queue)
    }

    pub fn over_socket<L: Listener>(
        socket: WebSocketStream<impl Duplex>,
        listener: impl FnOnce(Self) -> Arc<L>,
    ) -> Arc<L> {
        let (connection, mut queue) = Self::new();
        let listener = listener(connection.clone());
        let (mut outgoing, mut incoming) = socket.split();
        let reader = listener.clone();
        tokio::spawn(async move {
            let read = async {
                while let Some(Ok(message)) = incoming.next().await {
                    if message.is_text() {
                        connection.receive(message.into_data().into(), &*reader);
                    }
                }
            };
            write_while(read, &mut queue, &mut outgoing).await;
            reader.closed();
            connection.close();
        });
        listener
    }

    /// Serves the pipes from two threads: anonymous pipes cannot be polled on Windows.
    pub fn over_pipes<L: Listener>(pipes: Pipes, listener: impl FnOnce(Self) -> Arc<L>) -> Arc<L> {
        let Pipes { mut to_browser, from_browser } = pipes;
        let (connection, mut queue) = Self::new();
        let listener = listener(connection.clone());
        thread::spawn(move || {
            std::iter::from_fn(|| queue.blocking_recv())
                .try_for_each(|message| to_browser.write_all((message + "\0").as_bytes()))
        });
        let reader = listener.clone();
        thread::spawn(move || {
            for message in BufReader::with_capacity(1 << 16, from_browser).split(0).map_while(Result::ok) {
                connection.receive(message, &*reader);
            }
            reader.closed();
            connection.close();
        });
        listener
    }

    /// Sends a command at once, so that several can be under way. Dropping the reply does not withdraw it.
    pub fn send(&self, session: Option<&SessionId>, method: &'static str, params: Value) -> Reply {
        let (reply, receiver) = oneshot::channel();
        let mut calls = self.0.lock();
        calls.last_id += 1;
        let id = calls.last_id;
        let mut message = json!({ "id": id, "method": method });
        message["params"] = params;
        if let Some(session) = session {
            message["sessionId"] = (**session).into();
        }
        tracing::trace!(id, method, "sent");
        if calls.outgoing.as_ref().is_some_and(|outgoing| outgoing.send(message.to_string()).is_ok()) {
            calls.waiting.insert(id, Waiting { method, session: session.cloned(), reply });
        }
        Reply { id, receiver, connection: self.clone() }
    }

    /// Fails the commands that a session will never answer.
    pub fn abandon(&self, session: &str, error: &Error) {
        let mut calls = self.0.lock();
        for (_, waiting) in calls.waiting.extract_if(|_, waiting| waiting.session.as_deref() == Some(session)) {
            let _ = waiting.reply.send(Err(error.clone()));
        }
    }

    pub fn close(&self) {
        let mut calls = self.0.lock();
        calls.outgoing = None;
        calls.waiting.clear();
    }

    fn receive(&self, bytes: Vec<u8>, listener: &impl Listener) {
        match wire::parse(bytes) {
            Ok(message @ Message { id: Some(id), .. }) => {
                tracing::trace!(id, error = ?message.error, why = message.message, "answered");
                let Some(Waiting { method, reply, .. }) = self.0.lock().waiting.remove(&id) else { return };
                let _ = reply.send(message.outcome(method));
            }
            Ok(Message { session_id, method, params, .. }) => {
                // Its parameters can hold whatever a page or a person has typed, and cookies.
                tracing::trace!(method, session = session_id, "event");
                listener.event(session_id.as_deref(), &method, &params);
            }
            Err(error) => tracing::warn!("unreadable message from the browser: {error}"),
        }
    }
}

/// The answer to a command that has been sent.
pub(crate) struct Reply {
    id: u64,
    receiver: oneshot::Receiver<Result<Value>>,
    connection: Connection,
}

impl Future for Reply {
    type Output = Result<Value>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        Pin::new(&mut self.receiver).poll(context).map(|reply| reply.unwrap_or(Err(Error::BrowserGone)))
    }
}

impl Drop for Reply {
    fn drop(&mut self) {
        self.connection.0.lock().waiting.remove(&self.id);
    }
}
