//! Loads an address, or moves through history.

use std::time::{Duration, Instant};

use percent_encoding::percent_decode_str;
use url::Url;
use webhelm_engine::{
    FrameId, Login, Navigation, Remedy,
    monitor::{Failure, Request, RequestKind, Stage, State},
};

use crate::{
    Advice, Call, Error, Event, Result,
    call::Patience,
    cures::cure,
    operation::Navigate,
    parts::Parts,
    pipeline::{Action, Ending, Resolved},
    policy::{self, Permit},
    protocol::request,
    settle::Watch,
    snapshot::Report,
    text,
};

/// How often a page that gets stuck again and again is interrupted.
const INTERRUPT_EVERY: Duration = Duration::from_millis(200);

/// How long a busy browser gets to begin a navigation.
const SLOW_START: Duration = Duration::from_secs(5);

impl Action for Navigate {
    type Plan = Permit<Navigation>;
    type Permit = ();

    const MAY_FIND_PAGE_STUCK: bool = true;

    async fn resolve(&self, parts: &Parts, _: &Call) -> Result<Resolved<Self::Plan>> {
        let navigation = match (&self.url, self.history) {
            (Some(url), None) => parts.policy.authorize_url(url)?,
            (None, Some(history)) => parts.policy.authorize_history(history),
            _ => return Err(Error::Usage("Give either url, or history (back, forward or reload).".into())),
        };
        // The page that is to be left may be stuck, so it is not asked to watch.
        Ok(Resolved { watch: Some(Watch::begin()), ..Resolved::in_frame(&parts.tabs.top(), navigation) })
    }

    async fn authorize(&self, navigation: &Self::Plan, parts: &Parts, call: &Call) -> Result<()> {
        let (to, action) = match navigation.get() {
            Navigation::To(url) => (Some(&**url), format!("open {}", policy::bare(url))),
            Navigation::Back => (None, "go back".into()),
            Navigation::Forward => (None, "go forward".into()),
            Navigation::Reload => (None, "reload".into()),
        };
        let reloads = *navigation.get() == Navigation::Reload;
        if reloads && parts.policy.hides_tabs() {
            parts.policy.authorize_tab(&parts.tabs.raw_url())?;
        }
        let resends = reloads && last_document(parts, None).is_some_and(|request| request.method == "POST");
        parts.safeguards.authorize_leaving(to, action, resends, call)
    }

    async fn act(
        &self,
        navigation: Self::Plan,
        (): (),
        watch: &mut Watch,
        parts: &Parts,
        call: &Call,
    ) -> Result<Ending> {
        let tabs = &parts.tabs;
        // A second request could spend a link that works only once.
        if tabs.take_first_address().is_some_and(|url| *navigation.get() == Navigation::To(url)) {
            *watch = Watch::from_long_ago();
            tabs.await_answer(call).await?;
            return check_arrival(parts, watch.since).map(|()| Report { sought: true, ..Report::default() }.into());
        }
        tabs.spare_persons_tab(navigation.get(), call).await?;
        tabs.require_no_dialog()?;
        *watch = Watch::begin();
        let navigation = make_way(parts, lend_login(parts, navigation).await?, call).await?;
        let fetches = matches!(navigation.get(), Navigation::To(url) if url.starts_with("http"))
            && !may_stay(parts, navigation.get());
        call.deliver(parts.engine.navigate(&tabs.current(), navigation.get())).await?;
        let mut patience = Patience::until(call.deadline().min(Instant::now() + SLOW_START));
        loop {
            tabs.await_answer(call).await?;
            parts.engine.refresh(&tabs.current(), None).await?;
            if !fetches || !has_yet_to_begin(parts, watch.since) {
                break;
            } else if !patience.again().await {
                call.event(Event::NotBegun);
                break;
            }
        }
        check_arrival(parts, watch.since)?;
        let stays = tabs.read(|tab| tab.committed < Some(watch.since)) == Some(true);
        Ok(Report { reveals: stays, sought: true, ..Report::default() }.into())
    }
}

/// Takes a login out of an address, to answer its origin's challenges. A page that keeps one there cannot use `fetch`.
async fn lend_login(parts: &Parts, navigation: Permit<Navigation>) -> Result<Permit<Navigation>> {
    let Navigation::To(url) = navigation.get() else { return Ok(navigation) };
    let Some(mut url) = Url::parse(url).ok().filter(|url| url.password().is_some()) else { return Ok(navigation) };
    let [user, password] = [url.username(), url.password().unwrap_or_default()]
        .map(|part| percent_decode_str(part).decode_utf8_lossy().into_owned());
    parts.passwords.remember(&password);
    let _ = (url.set_username(""), url.set_password(None));
    match parts
        .engine
        .lend_login(url.as_str(), Login { name: "the password in the address".into(), user, password })
        .await?
    {
        true => Ok(parts.policy.authorize_url(url.as_str())?),
        false => Ok(navigation),
    }
}

/// Gets the current page ready to be left, even if it is stuck or has crashed. A new tab turns a reload into an address.
async fn make_way(parts: &Parts, mut navigation: Permit<Navigation>, call: &Call) -> Result<Permit<Navigation>> {
    let (stuck, remedy) = (!parts.frames.responds().await, parts.client.quirks().stuck);
    // In a tab that has crashed, such a browser gives no later page the focus.
    let crashed = parts.tabs.read(|tab| tab.crashed) == Some(true);
    if stuck && remedy == Remedy::None {
        let why = "The page is busy or stuck in a script, and this browser cannot leave it until that ends.";
        return Err(Error::Advised(why.into(), Advice::RetryOrClose));
    } else if (stuck || crashed) && remedy == Remedy::ReplaceTab {
        match navigation.get() {
            Navigation::To(_) => {}
            Navigation::Reload => navigation = parts.policy.authorize_url(&parts.tabs.raw_url())?,
            Navigation::Back | Navigation::Forward => {
                let trouble = if crashed { "had crashed" } else { "was stuck in a script" };
                return Err(Error::Usage(format!("The page {trouble}. This browser can only leave it for a url.")));
            }
        }
        call.event(Event::TabReplaced { crashed });
        parts.tabs.replace(call).await?;
    } else if stuck {
        stop_script(parts).await;
        call.event(Event::ScriptStopped);
    } else if may_stay(parts, navigation.get()) {
        // Within one document, the page's router does the work.
        let _ = parts.tabs.unless_leaving(parts.settler.watch(&parts.tabs.top(), call)).await;
    }
    Ok(navigation)
}

/// Whether nothing has come of a navigation to the web: no page, no end of its request, no download and no dialog.
fn has_yet_to_begin(parts: &Parts, since: Instant) -> bool {
    let ended = last_document(parts, Some(since)).is_some_and(|request| request.ended.is_some());
    let idle = |state: &State| {
        let Some(tab) = parts.tabs.live(state) else { return false };
        let asked = tab.loads.get(&FrameId::top(&tab.id)).is_some_and(|load| load.stage == Stage::Asked);
        (asked || tab.url == "about:blank") && state.downloads.iter().all(|download| download.started < since)
    };
    !ended && !parts.client.quirks().few_requests && parts.engine.monitor().read(idle)
}

fn may_stay(parts: &Parts, navigation: &Navigation) -> bool {
    match navigation {
        Navigation::To(url) => {
            url.split_once('#').is_some_and(|(page, _)| parts.tabs.raw_url().split('#').next() == Some(page))
        }
        Navigation::Back | Navigation::Forward => true,
        Navigation::Reload => false,
    }
}

/// Stops the page's script until the page has let us cancel its timers, which could get it stuck again.
async fn stop_script(parts: &Parts) {
    let top = parts.tabs.top();
    let interrupt = async {
        loop {
            let pause = tokio::time::sleep(INTERRUPT_EVERY);
            let _ = tokio::time::timeout(INTERRUPT_EVERY, parts.engine.interrupt(&parts.tabs.current())).await;
            pause.await;
        }
    };
    tokio::select! {
        biased;
        _ = parts.client.ask_hooks(&top.id, request::Halt {  }) => {}
        () = interrupt => {}
    }
    parts.frames.set_stuck(&top.id, false);
}

fn last_document(parts: &Parts, since: Option<Instant>) -> Option<Request> {
    let is_page = |request: &&Request| {
        request.kind == RequestKind::Document && request.frame.is_top() && Some(request.started) >= since
    };
    let monitor = parts.engine.monitor();
    monitor.read(|state| {
        state.tab(&parts.tabs.current())?.requests.iter().rev().map(|(_, request)| request).find(is_page).cloned()
    })
}

/// Fails if the navigation got no page: no server answered, or it was redirected to where it may not go.
fn check_arrival(parts: &Parts, since: Instant) -> Result<()> {
    let Some(request) = last_document(parts, Some(since)) else { return Ok(()) };
    if request.failure.is_some() {
        parts.policy.authorize_reading(&request.url)?;
    }
    match &request.failure {
        Some(Failure::Network(reason)) if request.status.is_none() => {
            // The error says it; a notice would say it again.
            parts.events.skip_to_now();
            let cure =
                parts.engine.monitor().read(|state| cure(&request, state, parts.engine.description().takes_logins));
            Err(Error::LoadFailed { url: parts.passwords.shown_url(&request.url), reason: in_words(reason), cure })
        }
        _ => Ok(()),
    }
}

fn in_words(reason: &str) -> String {
    let words = reason
        .trim_start_matches("net::")
        .trim_start_matches("ERR_")
        .trim_start_matches("NS_ERROR_")
        .replace('_', " ")
        .to_lowercase();
    text::inline(&if reason.contains('_') { format!("{words} ({reason})") } else { words })
}
