//! Classic WebDriver, which has no events. The `page-events` script in each document stands in for them.

mod dialogs;
mod errands;
mod extras;
mod frames;
mod input;
mod navigation;
mod news;
mod place;
mod polling;
mod screen;
mod trident;
mod trident_input;
mod upload;

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{
        Arc, Weak,
        atomic::{AtomicU64, Ordering},
    },
    time::Instant,
};

use async_trait::async_trait;
use futures::TryFutureExt;
use parking_lot::Mutex;
use reqwest::Method;
use serde_json::{Value, json};
use tokio::{
    sync::{mpsc, oneshot},
    time::sleep,
};

use self::{errands::Gathered, frames::Known, place::Place, trident::Trident};
use super::{
    DriverSession,
    commands::{REATTACH_PATIENCE, REATTACH_PAUSE},
    proxy::{Proxy, Traffic},
};
use crate::{
    Bodies, Clip, Description, Engine, Error, FileInput, FrameId, Input, Launch, Monitor, Navigation, Quirks, Remedy,
    Result, Script, Size, TabId, UrlFilter, World,
    host::RemoteEnd,
    ie::Interaction,
    launch::brand_of,
    monitor::{Stage, State},
    polyfills,
    process::Brand,
    scripts::{PAGE_EVENTS, POLYFILLS},
    wire::text,
};

const DIALOGS: &str = include_str!("../../../js/dialogs.js");
const UNSEEN: &str = include_str!("../../../js/unseen.js");
const PROXIED: &str = include_str!("../../../js/proxied.js");

pub(super) struct Classic {
    driver: Arc<Driver>,
    pub description: Description,
}

/// What the callers and the polling task share. `known` is locked before the monitor, never after.
struct Driver {
    itself: Weak<Self>,
    session: Arc<DriverSession>,
    /// Held for as long as a command is awaited.
    place: tokio::sync::Mutex<Place>,
    /// Where the answer goes, for each tab whose dialog came to the proxy.
    questions: Mutex<HashMap<TabId, oneshot::Sender<Option<String>>>>,
    /// The driver is that of WebKitGTK or of Safari.
    webkit: bool,
    chromium: bool,
    trident: Option<Trident>,
    known: Mutex<Known>,
    /// Scripts that are about to go out together.
    gathered: Mutex<Gathered>,
    /// Statements that go to each document with `page-events`. Each script among them saves a command or two.
    preloads: Mutex<Vec<String>>,
    /// The tab that the agent works in. New windows and the proxy's requests are taken to be its own.
    active: Arc<Mutex<Option<TabId>>>,
    viewport: Mutex<Option<Size>>,
    traffic: Option<Arc<Traffic>>,
    filter: Arc<dyn UrlFilter>,
    numbers: AtomicU64,
}

impl Driver {
    fn next_number(&self) -> u64 {
        self.numbers.fetch_add(1, Ordering::Relaxed)
    }

    async fn post(&self, frame: &FrameId, command: &str, parameters: Value) -> Result<Value> {
        self.at(frame, || self.session.commands.post(command, parameters)).await
    }
}

impl Classic {
    pub async fn new(session: Arc<DriverSession>, launch: &Launch, proxy: Option<Proxy>) -> Result<Self> {
        let active = Arc::<Mutex<_>>::default();
        let preload =
            [PAGE_EVENTS, POLYFILLS, DIALOGS, launch.preload, PROXIED, if launch.headless { UNSEEN } else { "" }]
                .join(";\n");
        let (ask, questions) = mpsc::unbounded_channel();
        let traffic = proxy.map(|proxy| proxy.serve(&session, launch, &preload, active.clone(), ask)).transpose()?;
        let brand = brand_of(text(&session.granted["browserName"]));
        let trident = (brand == Some(Brand::Ie)).then(|| Trident::new(&launch.ie));
        let interaction_mode = trident.as_ref().map(|trident| trident.interaction);
        let by_script = interaction_mode == Some(Interaction::Background);
        let quirks = Quirks {
            input_per_frame: brand == Some(Brand::Firefox) || by_script,
            no_html5_drag: true,
            no_change_after_insert: matches!(brand, Some(Brand::Firefox | Brand::Ie)),
            stuck: Remedy::None,
            few_requests: traffic.is_none(),
            late_input: interaction_mode == Some(Interaction::Native),
            real_chooser: trident.is_some(),
            loud_syntax_errors: trident.is_some(),
            cookies_per_page: true,
            errors_only: trident.is_some(),
            unseen_downloads: traffic.is_none(),
            slow_scripts: trident.is_some(),
            calls_in_order: true,
            fills_by_script: !matches!(brand, Some(Brand::Webkit | Brand::Safari | Brand::Ie)),
            background_input: by_script,
        };
        let description = Description {
            interaction_mode,
            trusted_input: !by_script,
            remarks: Vec::from_iter(launch.unfiltered().filter(|_| traffic.is_none())),
            ..session.describe("webdriver", launch, quirks)
        };
        // IE needs other scripts, which the page layer sends.
        let preloads = Vec::from_iter(trident.is_none().then(|| format!("{POLYFILLS};\n{}", launch.preload))).into();
        let driver = Arc::new_cyclic(|itself| Driver {
            itself: itself.clone(),
            chromium: brand.is_some_and(|brand| brand.family() == Brand::Chromium),
            webkit: matches!(brand, Some(Brand::Webkit | Brand::Safari)),
            trident,
            session,
            active,
            traffic,
            viewport: Mutex::new(launch.viewport),
            filter: launch.filter.clone(),
            place: Default::default(),
            questions: Default::default(),
            known: Default::default(),
            gathered: Default::default(),
            preloads,
            numbers: Default::default(),
        });
        if driver.webkit {
            // WebKit's driver times each script with a timer of the page's, which would look like the page's own doing.
            driver.session.commands.post("/timeouts", json!({ "script": null })).await?;
        }
        driver.session.spawn(dialogs::run(Arc::downgrade(&driver), questions));
        driver.session.spawn(polling::run(Arc::downgrade(&driver), driver.session.monitor.clone()));
        let began = Instant::now();
        let first = loop {
            match driver.list_windows().await?.into_iter().next() {
                None if driver.trident.is_some() && began.elapsed() < REATTACH_PATIENCE => sleep(REATTACH_PAUSE).await,
                first => break first.ok_or(Error::BrowserGone)?,
            }
        };
        let engine = Self { driver, description };
        engine.select_tab(&first).await?;
        Ok(engine)
    }

    /// WebKit draws nothing of some pages until they have loaded, and input or a screenshot would hang its driver.
    async fn require_drawn(&self, tab: &TabId) -> Result<()> {
        let top = FrameId::top(tab);
        if !self.driver.webkit || self.monitor().read(|state| state.tab(tab)?.stage(&top)) != Some(Stage::Loading) {
            return Ok(());
        }
        let script =
            Script { world: World::Page, function: include_str!("../../../js/drawn.js"), argument: &Value::Null };
        self.call(&top, script).await?.map(drop).ok_or(Error::NotDrawn)
    }
}

#[async_trait]
impl Engine for Classic {
    fn description(&self) -> &Description {
        &self.description
    }

    fn monitor(&self) -> &Monitor {
        &self.driver.session.monitor
    }

    async fn refresh(&self, tab: &TabId, answered: Option<Instant>) -> Result<()> {
        *self.driver.active.lock() = Some(tab.clone());
        if answered.is_none() {
            self.driver.be_wary();
        }
        self.driver.survey(tab, answered).await
    }

    async fn refresh_with_next_call(&self, tab: &TabId) -> Result<()> {
        let at_rest =
            |state: &State| matches!(&state.tabs[..], [only] if only.dialog.is_none() && only.loads.is_empty());
        if !self.monitor().read(at_rest) {
            return self.refresh(tab, None).await;
        }
        self.driver.be_wary();
        Ok(())
    }

    async fn read_titles(&self) -> Result<()> {
        for tab in self.driver.list_windows().await? {
            let _ = self.driver.look(&FrameId::top(&tab)).await;
        }
        Ok(())
    }

    async fn open_tab(&self) -> Result<TabId> {
        let Driver { session, place, .. } = &*self.driver;
        let mut place = place.lock().await;
        // The command needs a window that is still open.
        let open = self.driver.list_windows().await?;
        let any = place.window.clone().filter(|window| open.contains(window)).or(open.first().cloned());
        self.driver.enter_window(&mut place, &any.ok_or(Error::BrowserGone)?).await?;
        // Input never reaches a tab of WebKitGTK's.
        let kind = if self.driver.webkit { "window" } else { "tab" };
        let tab = TabId(text(&session.commands.post("/window/new", json!({ "type": kind })).await?["handle"]).into());
        self.driver.list_windows().await?;
        self.monitor().update_tab(&tab, |tab| (tab.opener, tab.loads) = Default::default());
        Ok(tab)
    }

    async fn select_tab(&self, tab: &TabId) -> Result<()> {
        *self.driver.active.lock() = Some(tab.clone());
        let (top, viewport) = (FrameId::top(tab), *self.driver.viewport.lock());
        let fit = async |()| match viewport {
            Some(size) => self.driver.fit_window(tab, size).await.map(drop),
            None => Ok(()),
        };
        match self.driver.at(&top, || async { Ok(()) }).and_then(fit).await {
            Err(Error::Dialog | Error::DocumentGone) => Ok(()),
            outcome => outcome,
        }
    }

    async fn close_tab(&self, tab: &TabId) -> Result<()> {
        // Without its answer, the page would keep the driver out.
        self.driver.questions.lock().remove(tab).map(|reply| reply.send(None));
        let mut place = self.driver.place.lock().await;
        self.driver.enter_window(&mut place, tab).await?;
        place.lose();
        self.driver.session.commands.send(Method::DELETE, "/window", Value::Null).await?;
        self.monitor().remove_tab(tab);
        self.driver.list_windows().await.map(drop)
    }

    async fn navigate(&self, tab: &TabId, navigation: &Navigation) -> Result<()> {
        self.start_navigation(tab, navigation).await
    }

    async fn frames(&self, tab: &TabId) -> Result<Vec<FrameId>> {
        Ok(self.driver.known.lock().frames(tab))
    }

    async fn content_frame(&self, parent: &FrameId, element: Script<'_>) -> Result<FrameId> {
        let element = self.driver.run(parent, element).await?;
        self.driver.known.lock().child(parent, &element).ok_or(Error::DocumentGone)
    }

    async fn call(&self, frame: &FrameId, script: Script<'_>) -> Result<Option<String>> {
        let result = self.monitor().while_there(&frame.tab, self.driver.run_gathered(frame, script)).await?;
        Ok(if let Value::String(string) = result { Some(string) } else { None })
    }

    fn preload_isolated(&self, _: &TabId, source: &str) {
        let mut preloads = self.driver.preloads.lock();
        if self.driver.trident.is_none() && preloads.iter().all(|known| known != source) {
            preloads.push(source.to_owned());
        }
    }

    async fn input(&self, frame: &FrameId, events: &[Input]) -> Result<()> {
        *self.driver.active.lock() = Some(frame.tab.clone());
        match &self.driver.trident {
            Some(trident) => self.driver.trident_input(trident, frame, events).await,
            None => self.send_input(frame, events).await,
        }
    }

    async fn set_files(&self, input: FileInput<'_>, paths: &[PathBuf]) -> Result<()> {
        let (frame, element) = match input {
            FileInput::Element(frame, element) => (frame, element),
            FileInput::Chooser(tab) => {
                self.monitor().update_tab(tab, |tab| tab.chooser = None);
                let frame = self.driver.known.lock().choosers.remove(tab).ok_or(Error::DocumentGone)?;
                return polyfills::give_files(self, &frame, None, paths, None).await;
            }
        };
        self.send_files(frame, element, paths).await
    }

    async fn screenshot(&self, tab: &TabId, clip: Clip) -> Result<Vec<u8>> {
        self.require_drawn(tab).await?;
        self.driver.picture(&FrameId::top(tab), clip).await
    }

    async fn answer_dialog(&self, tab: &TabId, accept: bool, text: Option<&str>) -> Result<()> {
        self.driver.answer(tab, accept, text).await
    }

    async fn resize(&self, size: Size) -> Result<Size> {
        *self.driver.viewport.lock() = Some(size);
        let active = self.driver.active.lock().clone();
        self.driver.fit_window(&active.ok_or(Error::TabGone)?, size).await
    }

    async fn bodies(&self, tab: &TabId, request: u64) -> Result<Bodies> {
        Ok(self.driver.traffic.as_ref().map(|traffic| traffic.bodies(tab, request)).unwrap_or_default())
    }

    async fn close(&self) {
        self.driver.session.end().await;
    }
}
