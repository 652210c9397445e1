//! Answers a site's or a proxy's challenge with a login. One that is refused is not sent again, as that locks accounts.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::{
    runtime::Handle,
    sync::{Notify, watch},
    time::timeout,
};
use url::Url;

use crate::{
    Login, Monitor, Proxy, UrlFilter,
    monitor::{RefusedLogin, Request, State},
};

/// How long other requests wait to learn whether a login works.
const TRIAL_PATIENCE: Duration = Duration::from_secs(20);
/// How long a first try waits for the origin's other requests to be challenged too.
const GATHERING: Duration = Duration::from_millis(500);
const REMEMBERED: usize = 500;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Challenge {
    /// The browser's name for the request, which stays when it is sent again.
    pub request: String,
    pub url: String,
    pub asker: Asker,
    pub realm: String,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Asker {
    Site,
    /// With its origin, if the browser says that.
    Proxy(Option<String>),
}

pub(crate) enum Answer {
    Give(Login),
    /// The page gets the refusal.
    Cancel,
    /// The browser does what it would without us.
    Unknown,
}

/// What has become of one login so far.
#[derive(Debug, Default)]
struct Record {
    /// Held while it is tried for the first time: at a site, and at a proxy, which one request may pass both.
    turns: [tokio::sync::Mutex<()>; 2],
    standing: Mutex<Standing>,
    refusal: Notify,
}

#[derive(Debug, Default)]
struct Standing {
    accepted: bool,
    /// Origins and realms. Until it has been accepted somewhere, one refusal counts for all.
    refused: HashSet<(String, String)>,
}

impl Standing {
    fn is_untried(&self) -> bool {
        !self.accepted && self.refused.is_empty()
    }
}

/// One for all of a server's browsers.
#[derive(Debug, Default)]
pub struct Keyring {
    proxies: Vec<Proxy>,
    records: Mutex<HashMap<Login, Arc<Record>>>,
}

impl Keyring {
    /// The proxies are those that a browser may use.
    pub fn new(proxies: Vec<Proxy>) -> Self {
        Self { proxies, records: Mutex::default() }
    }

    /// For a browser that does not say which proxy asks.
    fn only_proxy(&self) -> Option<String> {
        let first = self.proxies.first()?.to_string();
        self.proxies.iter().all(|proxy| proxy.to_string() == first).then_some(first)
    }
}

fn origin_of(url: &str) -> String {
    let url = url.strip_prefix("ws").map_or_else(|| url.to_owned(), |rest| format!("http{rest}"));
    Url::parse(&url).map(|url| url.origin().ascii_serialization()).unwrap_or_default()
}

/// One for each session.
pub(crate) struct Logins {
    keyring: Arc<Keyring>,
    filter: Arc<dyn UrlFilter>,
    monitor: Monitor,
    /// Events come on threads of their own.
    runtime: Handle,
    /// Those that addresses have had in them, by origin.
    lent: Mutex<HashMap<String, Login>>,
    answered: Mutex<VecDeque<Challenge>>,
    /// The addresses whose challenges wait for their turn.
    waiting: Mutex<Vec<String>>,
    /// The origin that has been given a login whose fate is not known yet.
    trying: watch::Sender<Option<String>>,
}

impl Logins {
    pub fn new(keyring: &Arc<Keyring>, filter: &Arc<dyn UrlFilter>, monitor: &Monitor) -> Arc<Self> {
        Arc::new(Self {
            keyring: keyring.clone(),
            filter: filter.clone(),
            monitor: monitor.clone(),
            runtime: Handle::current(),
            lent: Mutex::default(),
            answered: Mutex::default(),
            waiting: Mutex::default(),
            trying: watch::Sender::new(None),
        })
    }

    /// Whether there is any to give. A browser may tell of challenges only if it holds every request for us.
    pub fn are_any(&self) -> bool {
        let for_proxy = self.keyring.proxies.iter().any(|proxy| proxy.login.is_some());
        for_proxy || self.filter.has_logins() || !self.lent.lock().is_empty()
    }

    pub fn lend(&self, url: &str, login: Login) {
        self.lent.lock().insert(origin_of(url), login);
    }

    /// Who asks, and the login for them.
    fn find(&self, challenge: &Challenge) -> Option<(String, Login)> {
        let (origin, given) = match &challenge.asker {
            Asker::Site => {
                let origin = origin_of(&challenge.url);
                (origin.clone(), self.lent.lock().get(&origin).cloned())
            }
            Asker::Proxy(origin) => {
                let origin = origin_of(&origin.clone().or(self.keyring.only_proxy())?);
                let mut proxies = self.keyring.proxies.iter().filter(|proxy| origin_of(&proxy.to_string()) == origin);
                (origin.clone(), proxies.find_map(|proxy| proxy.login.clone()))
            }
        };
        given.or_else(|| self.filter.login(&origin)).map(|login| (origin, login))
    }

    /// A browser uses a login for every request as soon as it has it, so none may leave while that is on trial.
    pub fn let_leave(&self, request: &str, url: &str, go: impl FnOnce() + Send + 'static) {
        let (origin, mut trying) = (origin_of(url), self.trying.subscribe());
        let is_free = move |tried: &Option<String>| tried.as_ref() != Some(&origin);
        if is_free(&trying.borrow()) || self.answered.lock().iter().any(|known| known.request == request) {
            return go();
        }
        self.runtime.spawn(async move {
            drop(trying.wait_for(is_free).await);
            go();
        });
    }

    /// Whether each request to an origin has an answer, or waits for us. One that is challenged later gets the login unasked.
    fn are_gathered(&self, state: &State, origin: &str) -> bool {
        let waiting = self.waiting.lock();
        let mut requests = state.tabs.iter().flat_map(|tab| tab.requests.iter()).map(|(_, request)| request);
        !requests.any(|one| {
            one.ended.or(one.answered).is_none() && !waiting.contains(&one.url) && origin_of(&one.url) == origin
        })
    }

    /// It returns at once. `reply` is called when the answer is known.
    pub fn answer(self: &Arc<Self>, challenge: Challenge, reply: impl FnOnce(Answer) + Send + 'static) {
        let Some((origin, login)) = self.find(&challenge) else { return reply(Answer::Unknown) };
        let record = self.keyring.records.lock().entry(login.clone()).or_default().clone();
        let (this, place) = (self.clone(), (origin, challenge.realm.clone()));
        let is_proxy = challenge.asker != Asker::Site;
        if self.answered.lock().contains(&challenge) {
            record.standing.lock().refused.insert(place.clone());
            record.refusal.notify_waiters();
        }
        self.monitor.update(|_| self.waiting.lock().push(challenge.url.clone()));
        self.runtime.spawn(async move {
            let _turn = record.turns[usize::from(is_proxy)].lock().await;
            let origin = origin_of(&challenge.url);
            if record.standing.lock().is_untried() {
                this.trying.send_replace(Some(origin.clone()));
                let _ = timeout(GATHERING, this.monitor.until(|state| this.are_gathered(state, &origin).then_some(())))
                    .await;
            }
            this.waiting.lock().retain(|url| *url != challenge.url);
            let refusal = record.refusal.notified();
            let (accepted, refused) = {
                let Standing { accepted, refused } = &*record.standing.lock();
                (*accepted, if *accepted { refused.contains(&place) } else { !refused.is_empty() })
            };
            this.monitor.update(|state| {
                state.refused_logins.retain(|known| known.origin != place.0);
                state.refused_logins.extend(refused.then(|| RefusedLogin {
                    origin: place.0,
                    is_proxy,
                    name: login.name.clone(),
                }));
            });
            if refused {
                this.trying.send_replace(None);
                return reply(Answer::Cancel);
            }
            let (since, url) = (Instant::now(), challenge.url.clone());
            {
                let mut answered = this.answered.lock();
                answered.push_front(challenge);
                answered.truncate(REMEMBERED);
            }
            reply(Answer::Give(login));
            if !accepted {
                let ended = this.monitor.until(|state| verdict(state, &url, since, is_proxy));
                tokio::select! {
                    biased;
                    () = refusal => {}
                    past = timeout(TRIAL_PATIENCE, ended) => record.standing.lock().accepted |= past == Ok(true),
                }
                this.trying.send_replace(None);
            }
        });
    }
}

/// Whether the request has got past its challenge, once it has got an answer or has failed.
fn verdict(state: &State, url: &str, since: Instant, is_proxy: bool) -> Option<bool> {
    let is_past = |request: &Request| match request.status {
        _ if request.failure.is_some() && request.ended >= Some(since) => Some(false),
        Some(407) => None,
        Some(401) if !is_proxy => None,
        _ => (request.answered >= Some(since)).then_some(true),
    };
    let requests = state.tabs.iter().flat_map(|tab| tab.requests.iter().rev()).map(|(_, request)| request);
    let mut own = requests.filter(|request| request.url.split('#').next() == url.split('#').next());
    own.find_map(is_past).or(state.gone.then_some(false))
}
