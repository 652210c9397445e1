//! Finds frames, and keeps one that does not answer from holding up the rest.

use std::{
    collections::HashSet,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use serde_json::Value;
use webhelm_engine::{Error as EngineError, FrameId, Point, Script, TabId, World, monitor::Stage};

use crate::{
    Call, Error, Result,
    client::{NodeScript, PageClient},
    element::{Element, Frame, Node},
    machine,
    protocol::{ListedFrame, request},
    tabs::{PROBE_PATIENCE, TabTracker},
    text,
};

/// How long a frame gets to answer, and how long where scripts are slow.
const FRAME_PATIENCE: [Duration; 2] = [Duration::from_secs(3), Duration::from_secs(8)];
/// For a frame that did not answer last time. Where scripts are slow, even one that is well again needs the longer time.
const STUCK_FRAME_PATIENCE: [Duration; 2] = [Duration::from_millis(150), Duration::from_millis(1500)];

/// A frame, as its parent knows it.
pub(crate) struct Place {
    pub frame: Arc<Frame>,
    /// As `frame` takes it.
    pub path: String,
    pub shown: bool,
    pub aliases: Vec<String>,
    pub src: String,
}

pub(crate) fn child_path(parent: &str, index: usize) -> String {
    if parent.is_empty() { index.to_string() } else { format!("{parent}/{index}") }
}

/// What each frame around an element does with a point on its way out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Passage {
    Measure,
    /// The frame must be the topmost thing at that point.
    Test,
    /// That too, after scrolling there if need be.
    Reveal,
}

pub(crate) struct FrameTree {
    client: Arc<PageClient>,
    tabs: Arc<TabTracker>,
    /// Frames that did not answer last time.
    stuck: Mutex<HashSet<FrameId>>,
}

impl FrameTree {
    pub fn new(client: &Arc<PageClient>, tabs: &Arc<TabTracker>) -> Self {
        Self { client: client.clone(), tabs: tabs.clone(), stuck: Mutex::default() }
    }

    /// Time past a deadline in which to say what the page shows. One that is only slow must not be called stuck.
    pub fn grace(&self) -> Duration {
        Duration::from_secs(if self.client.quirks().slow_scripts { 8 } else { 1 })
    }

    pub fn is_stuck(&self, frame: &FrameId) -> bool {
        self.stuck.lock().contains(frame)
    }

    pub fn set_stuck(&self, frame: &FrameId, stuck: bool) {
        if stuck {
            self.stuck.lock().insert(frame.clone())
        } else {
            self.stuck.lock().remove(frame)
        };
    }

    /// The top frame of a tab, and those others that have a document and are not stuck.
    pub async fn answering(&self, tab: &TabId) -> Result<Vec<FrameId>> {
        let mut frames = self.client.engine.frames(tab).await?;
        self.client.engine.monitor().read(|state| {
            let empty = |frame: &FrameId| {
                state.tab(tab).and_then(|tab| tab.loads.get(frame)).is_some_and(|load| load.stage == Stage::Fetching)
            };
            frames.retain(|frame| frame.is_top() || !empty(frame));
        });
        self.stuck.lock().retain(|stuck| stuck.tab != *tab || frames.contains(stuck));
        frames.retain(|frame| frame.is_top() || !self.is_stuck(frame));
        Ok(frames)
    }

    /// The frame that a frame element shows.
    pub async fn enter(&self, holder: &Node) -> Result<Arc<Frame>> {
        let known = self.client.refs.lock().frame_in(holder);
        let open = self.client.engine.frames(holder.tab()).await?;
        let id = match known.filter(|id| open.contains(id)) {
            Some(id) => id,
            None => self.client.engine.content_frame(&holder.frame().id, NodeScript::new(holder).script()).await?,
        };
        self.client.refs.lock().note_frame(holder, id.clone());
        Ok(Arc::new(Frame { id, holder: Some(holder.clone()) }))
    }

    /// Runs work in a frame that the call can do without. `None` if the frame has gone, has crashed, is forbidden or
    /// does not answer.
    pub async fn if_it_answers<T>(
        &self,
        frame: &FrameId,
        call: &Call,
        work: impl Future<Output = Result<T>>,
    ) -> Result<Option<T>> {
        if frame.is_top() {
            return work.await.map(Some);
        }
        let pace = usize::from(self.client.quirks().slow_scripts);
        let briefly = STUCK_FRAME_PATIENCE[pace];
        let patience = if self.is_stuck(frame) { briefly } else { call.share(FRAME_PATIENCE[pace]) };
        let limit = (Instant::now() + patience).min(call.deadline().max(Instant::now() + briefly));
        let Ok(outcome) = tokio::time::timeout_at(limit.into(), work).await else {
            self.stuck.lock().insert(frame.clone());
            return Ok(None);
        };
        self.stuck.lock().remove(frame);
        match outcome {
            Err(Error::Engine(EngineError::DocumentGone | EngineError::Crashed) | Error::Denied(_)) => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// The frame that a path such as `3/0` or `main/work` names in the current tab; without one, the top frame.
    pub async fn frame_at(&self, path: Option<&str>, call: &Call) -> Result<Arc<Frame>> {
        let mut frame = self.tabs.top();
        for step in path.unwrap_or_default().split('/').map(str::trim).filter(|step| !step.is_empty()) {
            frame = self.frame_under(frame, step, call).await?;
            // One that the agent names gets its full time again.
            self.stuck.lock().remove(&frame.id);
        }
        Ok(frame)
    }

    /// An index names a child. A name is looked for at any depth, nearest first.
    async fn frame_under(&self, parent: Arc<Frame>, step: &str, call: &Call) -> Result<Arc<Frame>> {
        let mut known = Vec::new();
        let mut queue = std::collections::VecDeque::from([(parent, String::new())]);
        while let Some((frame, path)) = queue.pop_front() {
            let listing = self.client.ask(&frame, "the frame", request::Frames {});
            let Some((document, children)) = self.if_it_answers(&frame.id, call, listing).await? else { continue };
            for (index, child) in children.into_iter().enumerate() {
                let entered = self.enter(&document.node(&child.element)).await?;
                let path = format!("{path}{index}");
                if path == step || child.aliases.iter().any(|alias| alias == step) {
                    return Ok(entered);
                }
                known.push(format!("{path} {}", text::excerpt(&child.element.name)));
                queue.push_back((entered, format!("{path}/")));
            }
        }
        let hint = match known.is_empty() {
            true => "There are none: leave frame out.".to_owned(),
            false => format!("There are: {}.", text::list(&known, 20, ", ")),
        };
        Err(Error::NoFrame { wanted: text::excerpt(step), hint })
    }

    /// A frame and all under it, parents first.
    pub async fn places(&self, root: Arc<Frame>, path: Option<&str>, call: &Call) -> Result<Vec<Place>> {
        let path = path.unwrap_or_default().to_owned();
        let mut places = vec![Place { frame: root, path, shown: true, aliases: Vec::new(), src: String::new() }];
        let mut next = 0;
        while let Some((frame, path, shown)) = places.get(next).map(|at| (at.frame.clone(), at.path.clone(), at.shown))
        {
            next += 1;
            let listing = self.client.ask(&frame, "the frame", request::Frames {});
            let Some((document, children)) = self.if_it_answers(&frame.id, call, listing).await? else { continue };
            for (index, ListedFrame { element, visible, aliases, src }) in children.into_iter().enumerate() {
                match self.enter(&document.node(&element)).await {
                    Ok(frame) => places.push(Place {
                        frame,
                        path: child_path(&path, index),
                        shown: shown && visible,
                        aliases,
                        src,
                    }),
                    Err(error) if error.is_stale() => {}
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(places)
    }

    /// A point as this engine's input takes it.
    pub fn input_point(&self, in_frame: Point, in_tab: Point) -> Point {
        if self.client.quirks().input_per_frame { in_frame } else { in_tab }
    }

    /// Carries a point from an element's frame out to the tab's viewport.
    pub async fn to_viewport(&self, element: &Element, mut point: Point, passage: Passage) -> Result<Point> {
        let (test, reveal) = (passage != Passage::Measure, passage == Passage::Reveal);
        for holder in element.node.holders() {
            point =
                self.client.ask_node(holder, &element.to_string(), request::Through { point, test, reveal }).await?;
        }
        Ok(point)
    }

    /// Whether the current tab's thread is free. On a machine that is short of processors, it gets longer.
    pub async fn responds(&self) -> bool {
        self.probe(PROBE_PATIENCE).await || (machine::is_overloaded().await && self.probe(PROBE_PATIENCE * 4).await)
    }

    pub async fn responds_at_once(&self) -> bool {
        self.probe(STUCK_FRAME_PATIENCE[0]).await
    }

    /// Any answer will do, even an error.
    async fn probe(&self, patience: Duration) -> bool {
        let top = FrameId::top(&self.tabs.current());
        let probe = Script { world: World::Page, function: "function () { return null; }", argument: &Value::Null };
        let call = self.tabs.unless_leaving(async { Ok(self.client.engine.call(&top, probe).await?) });
        let responds = tokio::time::timeout(patience, call).await.is_ok();
        if responds {
            self.stuck.lock().remove(&top);
        }
        responds
    }
}
