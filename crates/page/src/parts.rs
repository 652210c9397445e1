//! The parts of one browser. Each keeps its state to itself, and is given only the parts that it needs.

use std::{ops::Range, path::PathBuf, sync::Arc, time::Instant};

use parking_lot::Mutex;
use webhelm_engine::{Emulation, Engine, TabId};

use crate::{
    Policy, Result,
    client::PageClient,
    events::EventReporter,
    frames::FrameTree,
    input::InputSender,
    operation::{Read, RecordingKind},
    origins::VisitedOrigins,
    policy::Passwords,
    resolve::Resolver,
    safeguards::Safeguards,
    settle::Settler,
    snapshot::{Snapshots, Walker},
    tabs::TabTracker,
};

pub(crate) struct Parts {
    pub engine: Arc<dyn Engine>,
    pub policy: Arc<Policy>,
    pub passwords: Arc<Passwords>,
    pub client: Arc<PageClient>,
    pub tabs: Arc<TabTracker>,
    pub frames: Arc<FrameTree>,
    pub settler: Arc<Settler>,
    pub resolver: Resolver,
    pub safeguards: Safeguards,
    pub input: InputSender,
    pub origins: Arc<VisitedOrigins>,
    pub events: Arc<EventReporter>,
    pub walker: Arc<Walker>,
    pub snapshots: Snapshots,
    pub emulation: Mutex<Emulation>,
    /// The last reading that had PDFs in it, and their text.
    pub last_pdfs: Mutex<Option<(Read, String)>>,
    /// When the person has had the page. The logs leave those times out.
    pub handed_over: Mutex<Vec<Range<Instant>>>,
    pub recordings: Mutex<Vec<Recording>>,
}

/// One that `browser_record` has started.
#[derive(Clone)]
pub(crate) struct Recording {
    pub kind: RecordingKind,
    pub tab: TabId,
    pub since: Instant,
    /// How many requests the tab had made by then.
    pub earlier_requests: u64,
    pub save_as: Option<PathBuf>,
}

impl Parts {
    /// What happened while the person had the page may have anything that they typed in it, in any form.
    pub fn may_log(&self, at: Instant) -> bool {
        !self.handed_over.lock().iter().any(|time| time.contains(&at))
    }

    pub fn new(engine: Arc<dyn Engine>, policy: Arc<Policy>) -> Result<Self> {
        let passwords = Arc::new(Passwords::new(policy.clone()));
        let client = Arc::new(PageClient::new(&engine, &policy, &passwords));
        let tabs = Arc::new(TabTracker::new(&client)?);
        let frames = Arc::new(FrameTree::new(&client, &tabs));
        let settler = Arc::new(Settler::new(&client, &tabs, &frames));
        let safeguards = Safeguards::new(&client, &tabs);
        let origins = Arc::new(VisitedOrigins::new(&tabs));
        let events = Arc::new(EventReporter::new(&client, &tabs, &safeguards.downloads, &origins));
        let walker = Arc::new(Walker::new(&client, &tabs, &frames));
        Ok(Self {
            resolver: Resolver::new(&client, &tabs, &frames),
            input: InputSender::new(&client, &tabs, &settler),
            snapshots: Snapshots::new(&client, &tabs, &walker, &events),
            emulation: Mutex::default(),
            last_pdfs: Mutex::default(),
            handed_over: Mutex::default(),
            recordings: Mutex::default(),
            engine,
            policy,
            passwords,
            client,
            tabs,
            frames,
            settler,
            safeguards,
            origins,
            events,
            walker,
        })
    }
}
