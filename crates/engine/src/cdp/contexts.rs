//! One browser's contexts, each of which is a session's. It passes each event to the one that it belongs to.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::targets::{Targets, held_requests};
use crate::{
    UrlFilter,
    connection::{Connection, Listener, Reply, SessionId},
    wire::text,
};

pub(super) struct Contexts {
    pub connection: Connection,
    /// For requests that belong to none.
    filter: Arc<dyn UrlFilter>,
    members: Mutex<Members>,
}

#[derive(Default)]
struct Members {
    open: Vec<Arc<Targets>>,
    /// Every context that we have made. A tab of one that has closed is no other's.
    made: HashSet<String>,
    /// With the id of each session's target.
    sessions: HashMap<SessionId, (String, Arc<Targets>)>,
}

impl Members {
    fn of_context(&self, id: &str) -> Option<Arc<Targets>> {
        let context = self.made.contains(id).then_some(id);
        self.open.iter().find(|targets| targets.context.as_deref() == context).cloned()
    }

    /// A service worker's request has its target's id for a frame's.
    fn of_frame(&self, id: &str) -> Option<Arc<Targets>> {
        if self.made.is_empty() {
            return self.open.first().cloned();
        }
        let by_target = self.sessions.values().find(|(target, _)| target == id).map(|(_, targets)| targets);
        by_target.or_else(|| self.open.iter().find(|targets| targets.knows_frame(id))).cloned()
    }
}

impl Contexts {
    pub fn new(first: Targets) -> Arc<Self> {
        let (connection, filter) = (first.connection.clone(), first.filter.clone());
        Arc::new(Self {
            connection,
            filter,
            members: Members { open: vec![first.into()], ..Members::default() }.into(),
        })
    }

    /// The browser's own context, if a session has it.
    pub fn first(&self) -> Option<Arc<Targets>> {
        self.members.lock().of_context("")
    }

    /// False if the last has left, and so the browser ends.
    pub fn join(&self, targets: &Arc<Targets>) -> bool {
        let members = &mut *self.members.lock();
        let is_running = members.open.first().is_some_and(|other| !other.monitor.read(|state| state.gone));
        if is_running {
            members.made.extend(targets.context.clone());
            members.open.push(targets.clone());
        }
        is_running
    }

    /// How many remain. `None` if it had left already.
    pub fn leave(&self, targets: &Arc<Targets>) -> Option<usize> {
        let members = &mut *self.members.lock();
        members.open.remove(members.open.iter().position(|other| Arc::ptr_eq(other, targets))?);
        for (session, _) in members.sessions.extract_if(|_, (_, owner)| Arc::ptr_eq(owner, targets)) {
            self.connection.abandon(&session, &crate::Error::TabGone);
        }
        Some(members.open.len())
    }

    /// On the browser's session this covers every tab, frame and worker, from its first request.
    pub fn intercept(&self) -> Reply {
        let all = self.members.lock().open.iter().any(|targets| targets.holds_all(targets.routes.lock().intercepting));
        self.connection.send(None, "Fetch.enable", held_requests(all))
    }

    /// Who has an event. An event of the whole browser may be for several.
    fn owners(&self, session: Option<&str>, method: &str, params: &Value) -> Vec<Arc<Targets>> {
        let members = &mut *self.members.lock();
        let (named, info) = (text(&params["sessionId"]), &params["targetInfo"]);
        let owner = match (method, session) {
            ("Target.detachedFromTarget", _) => members.sessions.remove(named).map(|(_, targets)| targets),
            (_, Some(session)) => members.sessions.get(session).map(|(_, targets)| targets.clone()),
            ("Target.attachedToTarget", None) => members.of_context(text(&info["browserContextId"])),
            _ if params["frameId"].is_string() => members.of_frame(text(&params["frameId"])),
            _ => return members.open.clone(),
        };
        if let ("Target.attachedToTarget", Some(targets)) = (method, &owner) {
            members.sessions.insert(named.into(), (text(&info["targetId"]).to_owned(), targets.clone()));
        }
        Vec::from_iter(owner)
    }

    /// Nothing may be left waiting for an answer.
    fn unowned(&self, session: Option<&str>, method: &str, params: &Value) {
        let (request, session) = (&params["requestId"], session.map(SessionId::from));
        let send = |method, params| drop(self.connection.send(session.as_ref(), method, params));
        match method {
            "Fetch.requestPaused" if self.filter.allows(text(&params["request"]["url"])) => {
                send("Fetch.continueRequest", json!({ "requestId": request }))
            }
            "Fetch.requestPaused" => {
                send("Fetch.failRequest", json!({ "requestId": request, "errorReason": "BlockedByClient" }))
            }
            "Fetch.authRequired" => send(
                "Fetch.continueWithAuth",
                json!({ "requestId": request, "authChallengeResponse": { "response": "CancelAuth" } }),
            ),
            "Target.attachedToTarget" => {
                let session = SessionId::from(text(&params["sessionId"]));
                drop(self.connection.send(Some(&session), "Runtime.runIfWaitingForDebugger", json!({})));
            }
            _ => {}
        }
    }
}

impl Listener for Contexts {
    fn event(&self, session: Option<&str>, method: &str, params: &Value) {
        match &self.owners(session, method, params)[..] {
            [] => self.unowned(session, method, params),
            owners => owners.iter().for_each(|targets| targets.event(session, method, params)),
        }
    }

    fn closed(&self) {
        self.members.lock().open.iter().for_each(|targets| targets.monitor.update(|state| state.gone = true));
    }
}
