//! Waits for what an action started, on evidence from the browser and from the hooks in each frame.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use futures::future::join_all;
use parking_lot::Mutex;
use tokio::time::timeout_at;
use webhelm_engine::{
    FrameId, TabId,
    monitor::{Failure, RequestKind, Stage, State},
};

use crate::{
    Call, Error, Event, Result,
    call::Patience,
    client::PageClient,
    element::Frame,
    frames::FrameTree,
    news,
    protocol::{Prompt, PromptKind, Status, request},
    tabs::TabTracker,
    text,
};

/// How long the effects of an action, or the loading of a page that has arrived, may take.
const CAP: Duration = Duration::from_secs(5);
/// How long the browser gets to follow up on a page's wish for a navigation, a window or a download.
const FOLLOW_UP: Duration = Duration::from_millis(700);
/// How long the hooks wait before they report back, so that we can look at the browser's side again.
const SLICE_MS: u64 = 100;
/// How many frames are followed. Further ones are still waited for as they load.
const WATCHED_FRAMES: usize = 24;

/// Loads that began longer ago than this are not waited for.
const OLDEST_LOAD: Duration = Duration::from_secs(600);

/// Made before acting: what starts from then on is the action's doing.
pub(crate) struct Watch {
    pub since: Instant,
    /// How the first wait ended, if the action has already made it.
    pub settled: Option<Unsettled>,
}

impl Watch {
    pub fn since(since: Instant) -> Self {
        Self { since, settled: None }
    }

    pub fn begin() -> Self {
        Self::since(Instant::now())
    }

    /// One that takes all that is under way for the action's doing. The clock may not reach far back.
    pub fn from_long_ago() -> Self {
        let mut ages = std::iter::successors(Some(OLDEST_LOAD), |age| Some(*age / 2));
        Self::since(ages.find_map(|age| Instant::now().checked_sub(age)).unwrap_or_else(Instant::now))
    }
}

/// What was still going on when we stopped waiting.
#[derive(Default)]
pub(crate) struct Unsettled {
    pub busy: Vec<String>,
    /// Timers too long to wait for.
    pub later: Vec<String>,
    /// Whatever has changed in the page since it was armed, the action has not caused it.
    pub idle: bool,
}

/// Questions to a page that change nothing there, so that they can be asked too early, and again.
pub(crate) trait Reading {
    type Read: Send;

    fn take(&mut self) -> impl Future<Output = Self::Read> + Send;
}

struct Nothing;

impl Reading for Nothing {
    type Read = ();

    async fn take(&mut self) {}
}

/// Something that the browser is still doing.
struct Hold {
    /// Empty for what is not worth naming.
    what: String,
    until: Instant,
}

/// The limits for one look at the browser.
#[derive(Clone, Copy)]
struct Limits {
    since: Instant,
    cap: Instant,
    deadline: Instant,
    download_asked: bool,
}

pub(crate) struct Settler {
    client: Arc<PageClient>,
    tabs: Arc<TabTracker>,
    frames: Arc<FrameTree>,
    /// The child frame that the latest action was in.
    acting: Mutex<Option<Arc<Frame>>>,
}

impl Settler {
    pub fn new(client: &Arc<PageClient>, tabs: &Arc<TabTracker>, frames: &Arc<FrameTree>) -> Self {
        Self { client: client.clone(), tabs: tabs.clone(), frames: frames.clone(), acting: Mutex::default() }
    }

    /// For a further step of an action that is being watched: the changes so far stay on record.
    pub async fn arm(&self, acting: &Frame, call: &Call) -> Result<Instant> {
        let since = Instant::now();
        self.frames
            .if_it_answers(&acting.id, call, self.client.ask_hooks(&acting.id, request::Arm { if_idle: false }))
            .await
            .map(|_| since)
    }

    /// Arms the hooks of the current tab, and has the injected script in `acting` note what changes.
    pub async fn watch(&self, acting: &Arc<Frame>, call: &Call) -> Result<Watch> {
        let watch = Watch::begin();
        let noting = self.client.ask(acting, "the page", request::Watch {});
        // An application often answers in its top page what is done in a frame.
        let at_top = async {
            if !acting.id.is_top() {
                let _ = self.client.ask(&Frame::top(&acting.id.tab), "the page", request::Watch {}).await;
            }
        };
        let (armed, noted, ()) = tokio::join!(self.arm_tab(acting, false, call), noting, at_top);
        armed.and(noted).map(|_| watch)
    }

    /// Takes what the top frame and the acting one have said so far. One that has gone, or does not answer, has said nothing.
    pub async fn gather_news(&self, call: &Call) {
        let acting = self.acting.lock().clone().filter(|frame| frame.id.tab == self.tabs.current());
        for frame in [self.tabs.top()].into_iter().chain(acting) {
            let gathering = self.tabs.unless_leaving(news::gather(&self.client, &frame, call));
            let _ = self.frames.if_it_answers(&frame.id, call, gathering).await;
        }
    }

    /// Arming forgets what the last action left unfinished. With `if_idle`, a frame that has any such thing to wait
    /// for or to tell of declines, and this is false.
    pub async fn arm_tab(&self, acting: &Arc<Frame>, if_idle: bool, call: &Call) -> Result<bool> {
        *self.acting.lock() = Some(acting.clone()).filter(|frame| !frame.id.is_top());
        let frames = self.watched_frames(&acting.id.tab, Some(&acting.id)).await?;
        let request = request::Arm { if_idle };
        let arm = |frame| self.frames.if_it_answers(frame, call, self.client.ask_hooks(frame, request.clone()));
        let armed = join_all(frames.iter().map(arm)).await;
        armed.into_iter().try_fold(true, |all, armed| Ok(armed? != Some(false) && all))
    }

    async fn watched_frames(&self, tab: &TabId, first: Option<&FrameId>) -> Result<Vec<FrameId>> {
        let mut frames = self.frames.answering(tab).await?;
        frames.sort_by_key(|frame| (!frame.is_top(), Some(frame) != first));
        frames.truncate(WATCHED_FRAMES);
        Ok(frames)
    }

    /// Returns when the current tab has finished what began at or after `since`, or can go no further.
    pub async fn settle(&self, since: Instant, call: &Call) -> Result<Unsettled> {
        self.settle_with(false, since, call).await
    }

    /// With `streams`, an answer that is still coming in pieces is among what is busy.
    pub async fn settle_with(&self, streams: bool, since: Instant, call: &Call) -> Result<Unsettled> {
        self.wait_out(streams, since, call, &mut Nothing).await.map(|(unsettled, _)| unsettled)
    }

    /// Settles, and then takes a reading. Where that saves a command, it is taken right behind each look, and the last
    /// counts.
    pub async fn settle_and_read<R: Reading>(&self, since: Instant, call: &Call, reading: &mut R) -> Result<R::Read> {
        match self.wait_out(false, since, call, reading).await? {
            (_, Some(read)) => Ok(read),
            (_, None) => Ok(reading.take().await),
        }
    }

    async fn wait_out<R: Reading>(
        &self,
        streams: bool,
        since: Instant,
        call: &Call,
        reading: &mut R,
    ) -> Result<(Unsettled, Option<R::Read>)> {
        let monitor = self.client.engine.monitor();
        let (tab, began) = (&self.tabs.current(), Instant::now());
        let mut download_asked = false;
        let mut between_pages = Patience::until(call.deadline());
        while let Some(committed) = monitor.read(|state| self.tabs.live(state).map(|tab| tab.committed)) {
            let cap = call.limit(committed.map_or(began, |committed| committed.max(began)), CAP);
            let limits = Limits { since, cap, deadline: call.deadline(), download_asked };
            let look = |state: &State| {
                self.holds(state, limits)
                    .into_iter()
                    .filter(|hold| hold.until > Instant::now())
                    .max_by_key(|hold| hold.until)
            };
            if let Some(hold) = monitor.read(look) {
                call.waiting_for(if hold.what.is_empty() {
                    "the page to settle".to_owned()
                } else {
                    hold.what.clone()
                });
                let moved_on =
                    monitor.until(|state| look(state).is_none_or(|now| now.until != hold.until).then_some(()));
                let _ = timeout_at(hold.until.into(), moved_on).await;
                continue;
            }

            call.waiting_for(None);
            let looked = Instant::now();
            let behind =
                async { Ok(if self.client.quirks().calls_in_order { Some(reading.take().await) } else { None }) };
            let look_and_read = async { tokio::try_join!(biased; self.statuses(streams, call), behind) };
            let (statuses, read) = match self.tabs.fetching() {
                Some(_) => Default::default(),
                None => match self.tabs.unless_leaving(look_and_read).await {
                    Err(Error::Engine(webhelm_engine::Error::DocumentGone))
                        if self.tabs.fetching().is_some() || between_pages.again().await =>
                    {
                        continue;
                    }
                    Err(error) if error.is_reaction() => {
                        // A window that closes itself stops answering a moment before it is known to have gone.
                        let _ = error.is_dialog() || self.tabs.is_closing().await;
                        break;
                    }
                    statuses => statuses?,
                },
            };
            let asked = statuses.iter().any(|status| status.download) && !std::mem::replace(&mut download_asked, true);
            // What one frame has just finished may have set another going.
            let active = statuses.iter().any(|status| status.waiting || (status.stirred && statuses.len() > 1));
            if let Some(sent) = statuses.iter().find_map(|status| status.sent.as_deref()) {
                call.outcome().sent = Some(text::brief(sent, 40));
            }
            for refused in statuses.iter().filter_map(|status| status.refused) {
                let effects = &mut call.outcome().effects;
                *(if refused < 500 { &mut effects.rejected } else { &mut effects.fault }) = true;
            }
            for Prompt { kind, detail } in statuses.iter().flat_map(|status| status.prompts.iter().take(5)) {
                call.event(match kind {
                    PromptKind::Print => Event::PrintSkipped,
                    PromptKind::Program => Event::ProgramSkipped(text::excerpt(detail)),
                    PromptKind::Permission => Event::PermissionLacking(text::brief(detail, 40)),
                    PromptKind::Folder => Event::FolderRefused,
                });
            }
            // The page may yet leave, and take its messages with it.
            if active && (!self.client.quirks().slow_scripts || statuses.iter().any(|status| status.stirred)) {
                self.gather_news(call).await;
            }
            if !active {
                self.client.engine.refresh(tab, Some(looked)).await?;
            } else if let Some(pause @ 1..) = statuses.iter().map(|status| status.pause).max() {
                tokio::time::sleep(Duration::from_millis(pause.min(SLICE_MS))).await;
            }
            let moved_on = monitor
                .read(|state| look(state).is_some() || state.tab(tab).is_some_and(|tab| tab.committed != committed));
            if Instant::now() < limits.deadline && (moved_on || asked || (active && Instant::now() < cap)) {
                continue;
            }
            let mut busy: Vec<_> =
                monitor.read(|state| self.holds(state, limits)).into_iter().map(|hold| hold.what).collect();
            busy.retain(|what| !what.is_empty());
            let labels = |labels: &[String]| labels.iter().map(|label| text::brief(label, 150)).collect::<Vec<_>>();
            busy.extend(statuses.iter().flat_map(|status| labels(&status.busy)));
            let later = statuses.iter().flat_map(|status| labels(&status.later)).collect();
            let idle = !statuses.is_empty() && statuses.iter().all(|status| status.idle);
            return Ok((Unsettled { busy, later, idle }, read));
        }
        call.waiting_for(None);
        Ok((Unsettled::default(), None))
    }

    async fn statuses(&self, streams: bool, call: &Call) -> Result<Vec<Status>> {
        let frames = self.watched_frames(&self.tabs.current(), None).await?;
        let request = request::Wait { slice: SLICE_MS, ahead: !self.client.quirks().late_input, streams };
        let wait = |frame| self.frames.if_it_answers(frame, call, self.client.ask_hooks(frame, request.clone()));
        join_all(frames.iter().map(wait)).await.into_iter().filter_map(Result::transpose).collect()
    }

    fn holds(&self, state: &State, limits: Limits) -> Vec<Hold> {
        let Some(tab) = self.tabs.live(state) else { return Vec::new() };
        let Limits { since, cap, deadline, download_asked } = limits;
        let hold = |what: String, until: Instant| Hold { what, until: until.min(deadline) };
        let requests = || tab.requests.iter().map(|(_, request)| request).filter(|request| request.started >= since);
        let mut holds = Vec::new();

        for (frame, load) in tab.loads.iter().filter(|(_, load)| load.since >= since) {
            let url = self.client.passwords.shown_url(&load.url);
            holds.push(match (load.stage, frame.is_top()) {
                (Stage::Asked, _) => hold(String::new(), load.since + FOLLOW_UP),
                (Stage::Fetching, true) => hold(format!("{url} to answer"), deadline),
                // With nothing left to fetch, a page that still loads is only large.
                (Stage::Loading, true)
                    if !self.client.quirks().few_requests && requests().all(|request| request.ended.is_some()) =>
                {
                    hold("the page to load".into(), deadline)
                }
                (Stage::Loading, true) => hold("the page to finish loading".into(), cap),
                (_, false) => hold(format!("the frame at {url} to load"), cap),
            });
        }
        let code = requests().filter(|request| request.kind == RequestKind::Code && request.ended.is_none());
        holds.extend(code.map(|request| hold(self.client.passwords.shown_url(&request.url), cap)));
        holds.extend(tab.opening.filter(|at| *at >= since).map(|at| hold(String::new(), at + FOLLOW_UP)));

        let mut downloads = state.downloads.iter().filter(|download| download.started >= since).peekable();
        if downloads.peek().is_none() {
            // A navigation that turns into a download is cancelled first.
            let dropped = requests().filter(|request| {
                request.kind == RequestKind::Document
                    && request.failure == Some(Failure::Cancelled)
                    && request.status == Some(200)
            });
            holds.extend(dropped.filter_map(|request| Some(hold(String::new(), request.ended? + FOLLOW_UP))));
            holds.extend(download_asked.then(|| hold("a download to begin".into(), cap)));
        }
        let running = downloads.filter(|download| !download.state.has_ended());
        holds.extend(running.map(|download| hold(format!("the download of {}", text::excerpt(&download.name)), cap)));
        holds
    }
}
