//! Saves and loads a signed-in state, in the format of Playwright's `storageState`.

use std::{
    collections::BTreeSet,
    fs,
    path::Path,
    sync::Arc,
    time::{SystemTime, UNIX_EPOCH},
};

use url::Url;
use webhelm_engine::{Cookie, TabId};

use super::{
    local_storage::{close_spare, local_storage, tab_at},
    state_file::{Origin, State},
};
use crate::{Call, Error, Event, Result, origins::origin_of, parts::Parts, policy::Passwords, text};

const LARGEST_FILE: u64 = 100 << 20;

fn host_of(origin: &str) -> String {
    Url::parse(origin).ok().and_then(|url| url.host_str().map(str::to_owned)).unwrap_or_default()
}

fn is_same(one: &Cookie, other: &Cookie) -> bool {
    (&one.name, one.host(), &one.path, &one.partition) == (&other.name, other.host(), &other.path, &other.partition)
}

fn summary(state: &State) -> String {
    let items = state.origins.iter().map(|origin| origin.items.len()).sum();
    let hosts = state.cookies.iter().map(|cookie| cookie.host().to_owned());
    let hosts: BTreeSet<_> = hosts.chain(state.origins.iter().map(|origin| host_of(&origin.origin))).collect();
    let hosts: Vec<_> = hosts.iter().map(|host| text::brief(host, 100)).collect();
    let of = if hosts.is_empty() { String::new() } else { format!(" of {}", text::list(&hosts, 10, ", ")) };
    format!("{} and {}{of}", text::counted(state.cookies.len(), "cookie"), text::counted(items, "localStorage item"))
}

/// A session's cookies and local storage, on their way to another session.
pub struct SignIn {
    state: State,
    passwords: Arc<Passwords>,
}

impl SignIn {
    pub(crate) async fn of(parts: &Parts, call: &Call) -> Result<Self> {
        let (mut state, mut spare) = (State::empty(), None);
        let gathered = gather(parts, &mut state, &mut spare, call).await;
        close_spare(parts, spare).await.and(gathered).map(|()| Self { state, passwords: parts.passwords.clone() })
    }

    /// Returns in words what the browser has taken.
    pub(crate) async fn give(mut self, parts: &Parts, call: &Call) -> Result<String> {
        parts.passwords.learn_from(&self.passwords);
        let mut spare = None;
        let restored = restore(parts, &mut self.state, &mut spare, call).await;
        close_spare(parts, spare).await?;
        Ok(match restored? {
            0 => summary(&self.state),
            refused => {
                format!("{}, but for {} that it refused", summary(&self.state), text::counted(refused, "cookie"))
            }
        })
    }
}

pub(super) async fn save_state(parts: &Parts, path: &Path, call: &Call) -> Result<()> {
    let destination = parts.policy.authorize_file(path)?;
    let SignIn { state, .. } = SignIn::of(parts, call).await?;
    let path = destination.write_private(&serde_json::to_vec_pretty(&state).unwrap_or_default())?;
    call.say(format!("Saved {} to {path}", summary(&state)));
    call.say("Whoever has that file is signed in as the user. Keep it out of version control.");
    Ok(())
}

async fn gather(parts: &Parts, state: &mut State, spare: &mut Option<TabId>, call: &Call) -> Result<()> {
    let origins: Vec<_> =
        parts.origins.all().into_iter().filter(|origin| parts.policy.authorize_tab(origin).is_ok()).collect();
    let per_page = parts.client.quirks().cookies_per_page;
    if !per_page {
        state.cookies = parts.engine.cookies(&parts.tabs.current()).await?;
    }
    for origin in &origins {
        let tab = tab_at(parts, origin, spare, call).await?;
        match local_storage(parts, &tab, origin, &[], &[]).await {
            Ok(items) if items.is_empty() => {}
            Ok(items) => state.origins.push(Origin { origin: origin.clone(), items, databases: 0 }),
            Err(error @ Error::Usage(_)) => call.event(Event::Remark(error.to_string())),
            Err(error) => return Err(error),
        }
        for cookie in if per_page { parts.engine.cookies(&tab).await? } else { Vec::new() } {
            state.cookies.retain(|known| !is_same(known, &cookie));
            state.cookies.push(cookie);
        }
    }
    // The user's own browser is signed in to much else.
    let hosts: Vec<_> = origins.iter().map(|origin| host_of(origin)).collect();
    let visited =
        |cookie: &Cookie| !parts.engine.description().attached || hosts.iter().any(|host| cookie.is_for(host));
    state.cookies.retain(|cookie| visited(cookie) && parts.policy.allows_cookie(cookie));
    Ok(())
}

pub(super) async fn load_state(parts: &Parts, path: &Path, call: &Call) -> Result<()> {
    let (real, size) = parts.policy.authorize_load(path)?;
    let read = if size > LARGEST_FILE {
        Err("it has more than 100 MB".into())
    } else {
        fs::read(real).map_err(|error| error.to_string())
    };
    let mut state = read.and_then(|bytes| State::read(&bytes)).map_err(|fault| {
        Error::Usage(format!("Nothing was loaded from {}: {fault}.", text::quote(&path.to_string_lossy())))
    })?;
    parts.safeguards.authorize_storing("load a saved state".into(), call)?;
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();
    let expired = state.cookies.extract_if(.., |cookie| (0.0..now).contains(&cookie.expires)).count();
    let outside = state.cookies.extract_if(.., |cookie| !parts.policy.allows_cookie(cookie)).count()
        + state.origins.extract_if(.., |one| parts.policy.authorize_tab(&one.origin).is_err()).count();
    let databases = state.origins.iter().map(|origin| origin.databases).sum();

    let mut spare = None;
    let restored = restore(parts, &mut state, &mut spare, call).await;
    close_spare(parts, spare).await?;
    let refused = restored?;
    call.say(format!("Loaded {}. Pages get them as they load.", summary(&state)));
    let left_out = [
        (expired, "Cookies that have expired"),
        (outside, "Cookies and origins outside the policy"),
        (databases, "IndexedDB databases"),
        (refused, "Cookies that the browser refused"),
    ];
    for (count, what) in left_out.into_iter().filter(|(count, _)| *count > 0) {
        call.say(format!("{what} were left out: {count}."));
    }
    Ok(())
}

/// Leaves in `state` the cookies that the browser took, and returns how many it did not.
async fn restore(parts: &Parts, state: &mut State, spare: &mut Option<TabId>, call: &Call) -> Result<usize> {
    for Origin { origin, items, .. } in &state.origins {
        local_storage(parts, &tab_at(parts, origin, spare, call).await?, origin, items, &[]).await?;
        parts.origins.add(origin);
    }
    let per_page = parts.client.quirks().cookies_per_page;
    // All of a host's cookies are set from one page, where a page is needed.
    let hosts: BTreeSet<_> = state.cookies.iter().map(|cookie| if per_page { cookie.host() } else { "" }).collect();
    let mut taken = Vec::new();
    for host in hosts {
        let cookies: Vec<_> = state.cookies.iter().filter(|cookie| !per_page || cookie.host() == host).collect();
        let mut tab = parts.tabs.current();
        if per_page {
            let known = parts.origins.all().into_iter().find(|origin| cookies[0].is_for(&host_of(origin)));
            let guess = format!("http{}://{host}", if cookies.iter().any(|cookie| cookie.secure) { "s" } else { "" });
            let Some(origin) = known.or(origin_of(&guess).filter(|origin| parts.policy.authorize_tab(origin).is_ok()))
            else {
                continue;
            };
            tab = tab_at(parts, &origin, spare, call).await?;
        }
        let mut sent = Vec::new();
        for cookie in cookies {
            sent.extend(parts.engine.set_cookie(&tab, cookie).await.ok().map(|()| cookie));
        }
        let held = parts.engine.cookies(&tab).await.unwrap_or_default();
        // From that page, the cookies of another path cannot be read back.
        let is_held = |cookie: &&Cookie| {
            (per_page && cookie.path != "/")
                || held.iter().any(|held| is_same(held, cookie) && held.value == cookie.value)
        };
        taken.extend(sent.into_iter().filter(is_held).cloned());
    }
    Ok(std::mem::replace(&mut state.cookies, taken).len() - state.cookies.len())
}
