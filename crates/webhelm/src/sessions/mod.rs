//! The named sessions of this process. Each has its own browser or context, and takes one call at a time.

mod client;
mod describe;
mod handover;
mod launches;
mod manage;
mod session;

use std::{collections::BTreeMap, sync::Arc, time::Instant};

use futures::future::join_all;
use tokio::{
    sync::{Mutex, OwnedMutexGuard, watch},
    time::timeout_at,
};
use webhelm_engine::Launch;
use webhelm_page::{
    Browser, Call, Error, Operation, Policy, Reply, Result, View, Viewer,
    operation::{Navigate, TabAction, Tabs},
    policy::Identity,
};

use self::session::Session;
pub use self::{
    client::{Client, LONGEST_NAME, profiles_beside},
    handover::{Ending, Handover},
    manage::Manage,
};

pub const DEFAULT_SESSION: &str = "default";

/// Each costs memory, and a misspelt name makes another.
const MOST_SESSIONS: usize = 32;

pub struct Sessions {
    launch: Launch,
    policy: Arc<Policy>,
    named: parking_lot::Mutex<BTreeMap<String, Arc<Mutex<Session>>>>,
    /// Where each session's last operation ended, for when the next one already holds it.
    identities: parking_lot::Mutex<BTreeMap<String, Identity>>,
    /// What a predecessor's toolset calls each session's browser.
    labels: parking_lot::Mutex<BTreeMap<String, String>>,
    /// The sessions whose page the person has.
    pub handovers: watch::Sender<BTreeMap<String, Arc<Handover>>>,
    viewers: parking_lot::Mutex<BTreeMap<String, Viewer>>,
    untold_endings: parking_lot::Mutex<BTreeMap<String, Ending>>,
    /// Several clients use these, so no two may share a profile.
    shared: bool,
}

impl Sessions {
    pub fn new(launch: Launch, policy: Arc<Policy>) -> Self {
        let (named, identities, labels, handovers, viewers, untold_endings) = Default::default();
        Self { launch, policy, named, identities, labels, handovers, viewers, untold_endings, shared: false }
    }

    pub fn shared(self, shared: bool) -> Self {
        Self { shared, ..self }
    }

    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// What the session's current tab is about.
    pub fn identity(&self, name: &str) -> Identity {
        let known = self.named.lock().get(name).and_then(|session| match session.try_lock() {
            Ok(idle) if self.handover(name).is_none() => {
                idle.browser.as_ref().filter(|browser| !browser.has_exited()).map(Browser::identity)
            }
            _ => self.identities.lock().get(name).cloned(),
        });
        known.unwrap_or_else(|| self.policy.identity(""))
    }

    pub fn label(&self, name: &str) -> Option<String> {
        self.labels.lock().get(name).cloned()
    }

    /// It lasts until the session is closed.
    pub fn set_label(&self, name: &str, label: String) {
        self.labels.lock().insert(name.to_owned(), label);
    }

    pub fn launch(&self) -> &Launch {
        &self.launch
    }

    /// Whether a session has a browser, waits for one, or is in a call.
    pub fn is_open(&self, name: &str) -> bool {
        self.peek(name, |session| session.is_none_or(Session::is_open))
    }

    /// Whether a session that is in no call lacks a running browser.
    pub fn has_exited(&self, name: &str) -> bool {
        self.peek(name, |session| session.is_some_and(|idle| idle.browser.as_ref().is_none_or(Browser::has_exited)))
    }

    /// `look` gets `None` for a session that is in a call.
    fn peek(&self, name: &str, look: impl FnOnce(Option<&Session>) -> bool) -> bool {
        self.named.lock().get(name).is_some_and(|session| look(session.try_lock().ok().as_deref()))
    }

    /// Runs an operation, starting the session's browser if need be.
    pub async fn run(&self, name: &str, operation: &Operation, call: &Call) -> Reply {
        let ready = async {
            let mut session = self.turn(name, call).await?;
            let first_url = match operation.first() {
                Operation::Navigate(Navigate { url: Some(url), .. })
                | Operation::Tabs(Tabs { action: TabAction::New, url: Some(url), .. })
                    if session.launch.starts_at_a_site() =>
                {
                    Some(session.policy.openable(url)?)
                        .filter(|url| url != "about:blank" && session.policy.is_expected(url, call.expected_id()))
                }
                _ => None,
            };
            let restarted = self.start(name, &mut session, first_url, call).await?;
            // A script can reach a site too, and a browser that is signed in there must not be started anew.
            session.siteless &= !matches!(operation, Operation::Evaluate(_) | Operation::Batch(_));
            let starts_anew = match operation.first() {
                Operation::Navigate(navigate) => navigate.url.is_some(),
                Operation::Tabs(tabs) => tabs.action == TabAction::New,
                _ => false,
            };
            if restarted && !starts_anew { Err(Error::Restarted) } else { Ok(session) }
        };
        match ready.await.as_deref_mut() {
            Ok(Session { browser: Some(browser), .. }) => {
                let reply = browser.run(operation, call).await;
                self.identities.lock().insert(name.to_owned(), browser.identity());
                reply
            }
            other => call.finish(other.err().as_deref()),
        }
    }

    /// Ends every browser. Calls under way have been cancelled, and give up their sessions at once.
    pub async fn close_all(&self) {
        let sessions = std::mem::take(&mut *self.named.lock());
        join_all(sessions.into_values().map(|session| async move { session.lock().await.end().await })).await;
    }

    /// Waits for the session's earlier calls.
    async fn turn(&self, name: &str, call: &Call) -> Result<OwnedMutexGuard<Session>> {
        let session = {
            let mut named = self.named.lock();
            // Only the map holds a session that no call uses.
            named.retain(|_, session| {
                Arc::strong_count(session) > 1 || session.try_lock().is_ok_and(|idle| idle.is_open())
            });
            if named.len() >= MOST_SESSIONS && !named.contains_key(name) {
                return Err(Error::Usage(format!(
                    "There are already {MOST_SESSIONS} sessions. Close one with browser_session."
                )));
            }
            let new = || Arc::new(Mutex::new(Session::new(self.usual_launch(name), self.policy().clone())));
            named.entry(name.to_owned()).or_insert_with(new).clone()
        };
        call.waiting_for("an earlier call in this session".to_owned());
        let turn = timeout_at(call.deadline().into(), session.lock_owned()).await;
        call.waiting_for(None);
        if self.handover(name).is_some() {
            return Err(Error::HandedOver);
        }
        self.take_untold_ending(name);
        turn.inspect(|session| session.policy.follow_client(call.client_root.as_deref())).map_err(|_| Error::Queued)
    }

    pub fn names(&self) -> Vec<String> {
        let names: Vec<_> = self.named.lock().keys().cloned().collect();
        names.into_iter().filter(|name| self.is_open(name)).collect()
    }

    /// What a session's browser shows. `None` during a long call, or without a browser.
    pub async fn view(&self, name: &str) -> Option<Result<View>> {
        self.handover(name).inspect(|handover| *handover.watched.lock() = Instant::now());
        let viewer = self.viewers.lock().get(name)?.clone();
        viewer.view().await
    }

    /// Makes sure that a session has a running browser. True if the one that it had is gone.
    async fn start(&self, name: &str, session: &mut Session, first_url: Option<String>, call: &Call) -> Result<bool> {
        let restarted = session.start(first_url, call).await?;
        self.viewers.lock().extend(session.browser.as_ref().map(|browser| (name.to_owned(), browser.viewer())));
        Ok(restarted)
    }
}
