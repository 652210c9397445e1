//! One session, and how it comes by its browser.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::{task::JoinSet, time::timeout_at};
use webhelm_engine::{Engine, Launch, Route};
use webhelm_page::{Browser, Call, Event, Policy, Result};

/// How long one call waits for a queue or a prompt, unless the agent gives a timeout.
const COMING_PATIENCE: Duration = Duration::from_secs(30);

/// How long our exit waits for a browser that a WebDriver server is starting, and would otherwise keep.
const LEAVING_PATIENCE: Duration = Duration::from_secs(3);

pub(super) struct Session {
    pub launch: Launch,
    pub policy: Arc<Policy>,
    pub browser: Option<Browser>,
    /// A browser that an earlier call ran out of time for. It keeps its place in a queue, or its prompt.
    coming: Option<Coming>,
    /// A browser that must start at a site has none yet, and shows its driver's page.
    pub siteless: bool,
}

/// Dropping it gives the browser up.
type Coming = JoinSet<webhelm_engine::Result<Box<dyn Engine>>>;

impl Session {
    pub fn new(launch: Launch, policy: Policy) -> Self {
        Self { launch, policy: policy.into(), browser: None, coming: None, siteless: false }
    }

    /// Whether it has a browser, or waits for one.
    pub fn is_open(&self) -> bool {
        self.browser.is_some() || self.coming.is_some()
    }

    /// Sets how its next browser is started, and gives up one that is on its way.
    pub fn set_launch(&mut self, launch: Launch) {
        (self.launch, self.coming) = (launch, None);
    }

    /// Makes sure that the session has a running browser. True if the one that it had is gone.
    pub async fn start(&mut self, first_url: Option<String>, call: &Call) -> Result<bool> {
        let started = Instant::now();
        if let Some(browser) = self.browser.take_if(|_| self.siteless && first_url.is_some()) {
            browser.close(call).await;
        }
        let exited = self.browser.take_if(|browser| browser.has_exited());
        let restarted = exited.is_some();
        let left = exited.as_ref().map(Browser::url);
        if let Some(browser) = exited {
            browser.close(call).await;
        }
        if self.browser.is_none() {
            let engine = self.connect(first_url, call).await;
            if let Some(url) = left {
                let attached = engine.as_ref().ok().map(|engine| engine.description().attached);
                call.event(Event::BrowserExited { url, attached });
            }
            let engine = engine?;
            engine.description().remarks.iter().for_each(|remark| call.event(Event::Remark(remark.clone())));
            engine.description().unlisted.iter().for_each(|remark| call.event(Event::UnlistedSite(remark.clone())));
            self.browser = Some(Browser::new(engine, self.policy.clone())?);
            call.waiting_for(None);
            call.extend(started.elapsed());
        }
        Ok(restarted)
    }

    async fn connect(&mut self, first_url: Option<String>, call: &Call) -> Result<Box<dyn Engine>> {
        let what = match self.launch.route {
            Route::Start => "the browser to start",
            Route::WebDriver(_) => "the WebDriver server to start a browser, or a Grid's queue",
            Route::Cdp(_) | Route::Rdp(_) => "the browser, where the user may have to allow remote debugging",
        };
        call.waiting_for(what.to_owned());
        self.launch.filter = self.policy.clone();
        let Some(overdue) = self.launch.overdue() else { return Ok(webhelm_engine::connect(&self.launch).await?) };
        let coming = self.coming.get_or_insert_with(|| {
            let mut launch = self.launch.clone();
            self.siteless = launch.starts_at_a_site() && first_url.is_none();
            launch.ie.first_url = first_url;
            JoinSet::from_iter([async move { webhelm_engine::connect(&launch).await }])
        });
        let came = timeout_at(call.allowance(COMING_PATIENCE).into(), coming.join_next()).await.map_err(|_| overdue)?;
        self.coming = None;
        Ok(came.and_then(Result::ok).unwrap_or(Err(webhelm_engine::Error::BrowserGone))?)
    }

    /// For the server's exit.
    pub async fn end(&mut self) {
        if let Some(browser) = self.browser.take() {
            browser.close(&Call::new(None, Duration::ZERO)).await;
        }
        if let Some(coming) = &mut self.coming
            && let Ok(Some(Ok(Ok(engine)))) = tokio::time::timeout(LEAVING_PATIENCE, coming.join_next()).await
        {
            engine.close().await;
        }
    }
}
