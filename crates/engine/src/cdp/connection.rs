//! One DevTools connection: numbered commands out, replies and events in.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Write},
    pin::Pin,
    sync::{Arc, mpsc},
    task::{Context, Poll},
    thread,
};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::wire::{self, Message};
use crate::{Error, Result, process::Pipes};

/// A debugging session: one tab, or one out-of-process frame.
pub(super) type SessionId = Arc<str>;

/// Takes events in order, each before any later reply is delivered. It must not wait.
pub(super) trait Listener: Send + Sync + 'static {
    fn event(&self, session: Option<&str>, method: &str, params: &Value);
    fn closed(&self);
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
    outgoing: Option<mpsc::Sender<Vec<u8>>>,
}

#[derive(Clone)]
pub(super) struct Connection(Arc<Mutex<Calls>>);

impl Connection {
    /// Serves the pipes from two threads: anonymous pipes cannot be polled on Windows.
    pub fn over_pipes<L: Listener>(pipes: Pipes, listener: impl FnOnce(Self) -> Arc<L>) -> Arc<L> {
        let Pipes { mut to_browser, from_browser } = pipes;
        let (outgoing, queue) = mpsc::channel::<Vec<u8>>();
        let connection =
            Self(Arc::new(Mutex::new(Calls { last_id: 0, waiting: HashMap::new(), outgoing: Some(outgoing) })));
        let listener = listener(connection.clone());

        thread::spawn(move || {
            queue.into_iter().try_for_each(|mut message| {
                message.push(0);
                to_browser.write_all(&message)
            })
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
        if calls.outgoing.as_ref().is_some_and(|outgoing| outgoing.send(message.to_string().into_bytes()).is_ok()) {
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
            Ok(Message { id: Some(id), result, error, .. }) => {
                tracing::trace!(id, error = error.as_ref().map(|error| &error.message), "answered");
                let Some(Waiting { method, reply, .. }) = self.0.lock().waiting.remove(&id) else { return };
                let _ = reply.send(error.map_or(Ok(result), |error| Err(error.explain(method))));
            }
            Ok(Message { session_id, method, params, .. }) => {
                tracing::trace!(method, "event");
                listener.event(session_id.as_deref(), &method, &params);
            }
            Err(error) => tracing::warn!("unreadable message from the browser: {error}"),
        }
    }
}

/// The answer to a command that has been sent.
pub(super) struct Reply {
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
