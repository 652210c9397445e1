//! One connection of Firefox's DevTools protocol. Replies carry no id: each actor answers its requests in order.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use futures::StreamExt;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use super::transport::Transport;
use crate::{
    Error, Result,
    connection::{Listener, write_while},
    wire::{self, text},
};

const EVALUATE: &str = "evaluateJSAsync";

struct Waiting {
    kind: &'static str,
    reply: oneshot::Sender<Result<Value>>,
}

#[derive(Default)]
struct Calls {
    by_actor: HashMap<String, VecDeque<Waiting>>,
    /// Evaluations that have been accepted, by console actor and result id.
    running: HashMap<(String, String), Waiting>,
    /// `None` once the connection has closed.
    outgoing: Option<mpsc::UnboundedSender<String>>,
}

#[derive(Clone)]
pub(super) struct Client(Arc<Mutex<Calls>>);

impl Client {
    /// The listener gets each event with its actor in the place of a session.
    pub fn start<L: Listener>(transport: Transport, listener: impl FnOnce(Self) -> Arc<L>) -> Arc<L> {
        let Transport { mut incoming, mut outgoing } = transport;
        let (sender, mut queue) = mpsc::unbounded_channel();
        let client = Self(Arc::new(Mutex::new(Calls { outgoing: Some(sender), ..Calls::default() })));
        let listener = listener(client.clone());
        let reader = listener.clone();
        tokio::spawn(async move {
            let read = async {
                while let Some(packet) = incoming.next().await {
                    match wire::parse(packet) {
                        Ok(packet) => client.receive(packet, &*reader),
                        Err(error) => tracing::warn!("unreadable packet from Firefox: {error}"),
                    }
                }
            };
            write_while(read, &mut queue, &mut outgoing).await;
            reader.closed();
            client.close();
        });
        listener
    }

    /// Sends a request at once. Dropping the reply does not withdraw it.
    pub fn send(&self, to: &str, kind: &'static str, mut packet: Value) -> impl Future<Output = Result<Value>> + use<> {
        let (reply, receiver) = oneshot::channel();
        (packet["to"], packet["type"]) = (to.into(), kind.into());
        tracing::trace!(to, kind, "sent");
        let mut calls = self.0.lock();
        if calls.outgoing.as_ref().is_some_and(|outgoing| outgoing.send(packet.to_string()).is_ok()) {
            calls.by_actor.entry(to.to_owned()).or_default().push_back(Waiting { kind, reply });
        }
        async { receiver.await.unwrap_or(Err(Error::BrowserGone)) }
    }

    /// Sends a request that is never answered.
    pub fn tell(&self, to: &str, kind: &'static str, mut packet: Value) {
        (packet["to"], packet["type"]) = (to.into(), kind.into());
        self.0.lock().outgoing.as_ref().map(|outgoing| outgoing.send(packet.to_string()));
    }

    /// Evaluates an expression, awaits it if it is a promise, and returns the grip of its value.
    pub async fn evaluate(&self, console: &str, source: String) -> Result<Value> {
        let request = json!({ "text": source, "mapped": { "await": true }, "disableBreaks": true });
        let mut outcome = self.send(console, EVALUATE, request).await?;
        match outcome["exceptionMessage"].take() {
            Value::Null => Ok(outcome["result"].take()),
            message => Err(Error::Script(self.string(message).await?.unwrap_or_default())),
        }
    }

    /// The whole of a string, which may be a long one that Firefox still holds. `None` for any other grip.
    pub async fn string(&self, mut grip: Value) -> Result<Option<String>> {
        if grip["type"] == "longString" {
            let actor = text(&grip["actor"]);
            let whole = self.send(actor, "substring", json!({ "start": 0, "end": grip["length"] }));
            drop(self.send(actor, "release", json!({})));
            grip = whole.await?["substring"].take();
        }
        Ok(if let Value::String(string) = grip { Some(string) } else { None })
    }

    /// Fails what the actors that `gone` picks will never answer.
    pub fn abandon(&self, gone: impl Fn(&str) -> bool, error: &Error) {
        let Calls { by_actor, running, .. } = &mut *self.0.lock();
        let queued = by_actor.extract_if(|actor, _| gone(actor)).flat_map(|(_, queue)| queue);
        for waiting in queued.chain(running.extract_if(|(actor, _), _| gone(actor)).map(|(_, waiting)| waiting)) {
            let _ = waiting.reply.send(Err(error.clone()));
        }
    }

    pub fn close(&self) {
        *self.0.lock() = Calls::default();
    }

    fn receive(&self, packet: Value, listener: &impl Listener) {
        let from = text(&packet["from"]).to_owned();
        let result = || (from.clone(), text(&packet["resultID"]).to_owned());
        let waiting = match packet["type"].as_str() {
            Some("evaluationResult") => self.0.lock().running.remove(&result()),
            Some("forwardingCancelled") => {
                return self.abandon(|actor| actor.starts_with(text(&packet["prefix"])), &Error::DocumentGone);
            }
            Some(kind) => {
                tracing::trace!(from = %packet["from"], kind = %packet["type"], "event");
                return listener.event(Some(&from), kind, &packet);
            }
            // From a popup, Firefox can pass each packet on twice. The copy must not pass for the next request's reply.
            None if self.0.lock().running.contains_key(&result()) => return,
            None => {
                let mut calls = self.0.lock();
                let waiting = calls.by_actor.get_mut(&from).and_then(VecDeque::pop_front);
                if calls.by_actor.get(&from).is_some_and(VecDeque::is_empty) {
                    calls.by_actor.remove(&from);
                }
                match waiting {
                    Some(waiting) if waiting.kind == EVALUATE && packet["error"].is_null() => {
                        return drop(calls.running.insert(result(), waiting));
                    }
                    waiting => waiting,
                }
            }
        };
        let Some(Waiting { kind, reply }) = waiting else { return };
        tracing::trace!(from, kind, error = %packet["message"], "answered");
        let _ = reply.send(match packet["error"].as_str() {
            None => Ok(packet),
            Some("noSuchActor") => Err(Error::DocumentGone),
            Some("noTab" | "tabDestroyed") => Err(Error::TabGone),
            Some(code) => {
                Err(Error::Protocol { method: kind, message: format!("{code}: {}", text(&packet["message"])) })
            }
        });
    }
}
