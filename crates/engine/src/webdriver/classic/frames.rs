//! Follows frames and their documents through the reports of `page-events`.

use std::{collections::HashMap, time::Instant};

use serde_json::Value;

use crate::{
    FrameId, TabId,
    monitor::{Chooser, Stage, Tab},
    wire::text,
};

/// The frames that reports have named.
#[derive(Default)]
pub(super) struct Known {
    frames: HashMap<FrameId, Frame>,
    /// For each tab, the frame whose file chooser is open.
    pub choosers: HashMap<TabId, FrameId>,
    /// A leave-page prompt has just been dismissed, so the news that the page is leaving is wrong.
    pub stays: bool,
    /// The method with which each frame last began to leave. It is empty if a script did that.
    pub departures: HashMap<FrameId, String>,
    pub last_report: Option<Instant>,
    /// A page has done something that may have opened a window, since the windows were last listed.
    pub windows_in_doubt: bool,
}

#[derive(Default)]
struct Frame {
    /// The frame around it, and the driver's reference to its element there.
    holder: Option<(FrameId, Value)>,
    /// Its element is in a shadow root, where `page-events` does not look.
    unlisted: bool,
    /// The token that `page-events` has given its document.
    document: Option<String>,
    /// The address that its element names.
    awaits: String,
    /// Its page asks before it leaves.
    prompts: bool,
    /// It waits for the answer to a request.
    requesting: bool,
    /// Device pixels to a CSS pixel, in IE mode.
    scale: Option<f64>,
    /// Its window had the system's focus.
    in_front: bool,
    /// When it last reported that it was going nowhere. Its file choosers were then kept off the screen.
    calm_at: Option<Instant>,
}

impl Known {
    pub fn frames(&self, tab: &TabId) -> Vec<FrameId> {
        let children = self.frames.keys().filter(|frame| frame.tab == *tab && !frame.is_top());
        [FrameId::top(tab)].into_iter().chain(children.cloned()).collect()
    }

    pub fn document(&self, frame: &FrameId) -> Option<String> {
        self.frames.get(frame)?.document.clone()
    }

    pub fn prompts_on_leaving(&self, tab: &TabId) -> bool {
        self.frames.iter().any(|(id, frame)| id.tab == *tab && frame.prompts)
    }

    fn has_request_open(&self, tab: &TabId) -> bool {
        self.frames.iter().any(|(id, frame)| id.tab == *tab && frame.requesting)
    }

    pub fn may_prompt(&self, tab: &TabId) -> bool {
        self.prompts_on_leaving(tab) || self.has_request_open(tab)
    }

    pub fn scale(&self, tab: &TabId) -> f64 {
        let mut scales = self.frames.iter().filter(|(id, _)| id.tab == *tab).filter_map(|(_, frame)| frame.scale);
        self.frames.get(&FrameId::top(tab)).and_then(|top| top.scale).or_else(|| scales.next()).unwrap_or(1.0)
    }

    pub fn is_in_front(&self, frame: &FrameId) -> bool {
        self.frames.get(frame).is_some_and(|frame| frame.in_front)
    }

    /// Whether another look at a frame would only repeat a report that it has made since then.
    pub fn is_calm(&self, frame: &FrameId, since: Option<Instant>) -> bool {
        since.is_some() && self.frames.get(frame).is_some_and(|frame| frame.calm_at >= since)
    }

    pub fn holder(&self, frame: &FrameId) -> Option<&(FrameId, Value)> {
        self.frames.get(frame)?.holder.as_ref()
    }

    /// The frame elements from the top down to a frame.
    pub fn way_to(&self, frame: &FrameId) -> Option<Vec<Value>> {
        if frame.is_top() {
            return Some(Vec::new());
        }
        let (parent, element) = self.holder(frame)?;
        self.way_to(parent).map(|way| [way, vec![element.clone()]].concat())
    }

    /// The frame of a frame element. It has the element's id, which outlives its documents.
    pub fn child(&mut self, parent: &FrameId, element: &Value) -> Option<FrameId> {
        let frame = FrameId { tab: parent.tab.clone(), child: Some(element_id(element)?.into()) };
        let new = || Frame { holder: Some((parent.clone(), element.clone())), unlisted: true, ..Frame::default() };
        self.frames.entry(frame.clone()).or_insert_with(new);
        Some(frame)
    }

    /// Forgets the frames that `gone` picks, and those inside them.
    fn forget(&mut self, tab: &mut Tab, gone: impl Fn(&FrameId, &Frame) -> bool) {
        self.frames.retain(|id, frame| !gone(id, frame));
        let orphans: Vec<_> = self.frames.keys().filter(|frame| self.way_to(frame).is_none()).cloned().collect();
        orphans.iter().for_each(|orphan| drop(self.frames.remove(orphan)));
        tab.loads.retain(|frame, _| frame.is_top() || self.frames.contains_key(frame));
    }

    pub fn forget_closed(&mut self, open: &[TabId]) {
        self.frames.retain(|frame, _| open.contains(&frame.tab));
        self.departures.retain(|frame, _| open.contains(&frame.tab));
        self.choosers.retain(|tab, _| open.contains(tab));
    }
}

pub(super) fn element_id(element: &Value) -> Option<&str> {
    element["element-6066-11e4-a52e-4f735466cecf"].as_str().or(element["held"].as_str())
}

/// Follows a frame's document and the frames in it. True if the document is new.
pub(super) fn document(known: &mut Known, tab: &mut Tab, frame: &FrameId, report: &Value) -> bool {
    let (token, url) = (text(&report["doc"]), text(&report["url"]));
    let entry = known.frames.entry(frame.clone()).or_default();
    let before = entry.document.replace(token.to_owned());
    (entry.prompts, entry.requesting) = (report["prompts"] == true, report["requesting"] == true);
    (entry.scale, entry.in_front) = (report["scale"].as_f64(), report["in_front"] == true);
    entry.calm_at = (report["restless"] != true).then(Instant::now);
    let replaced = before.as_deref() != Some(token);
    // A new window or frame starts with a blank document, while its real one is on the way.
    let placeholder =
        url == "about:blank" && if frame.is_top() { tab.committed.is_none() } else { !entry.awaits.is_empty() };
    let arrived = !placeholder && (replaced || (frame.is_top() && tab.committed.is_none()));
    if placeholder && replaced && !frame.is_top() && before.is_none() {
        tab.enter(frame.clone(), Stage::Fetching, &entry.awaits);
    }
    let inside = |frame_in: &Frame| frame_in.holder.as_ref().is_some_and(|(parent, _)| parent == frame);
    // A new document may have opened a window before `page-events` was there to see it.
    known.windows_in_doubt |= replaced || report["windows"] == true;
    if replaced {
        known.departures.remove(frame);
        known.forget(tab, |_, other| inside(other));
    }
    if arrived && frame.is_top() {
        (tab.url, tab.committed, tab.chooser, tab.crashed) = (url.to_owned(), Some(Instant::now()), None, false);
    }
    match (tab.stage(frame), report["loaded"] == true) {
        (_, false) if arrived => tab.enter(frame.clone(), Stage::Loading, url),
        (stage, true) if arrived || stage == Some(Stage::Loading) => drop(tab.loads.remove(frame)),
        _ => {}
    }
    if frame.is_top() {
        if tab.url != url {
            tab.move_within(frame, url);
        }
        text(&report["title"]).clone_into(&mut tab.title);
        tab.document_mode = report["mode"].as_u64();
    }
    if let Some(kind @ ("one" | "many")) = report["chooser"].as_str() {
        known.choosers.insert(frame.tab.clone(), frame.clone());
        tab.chooser = Some(Chooser { multiple: kind == "many", opened: Instant::now() });
    }
    let mut listed = Vec::new();
    for item in items(&report["frames"]) {
        let Some(child) = known.child(frame, &item["element"]) else { continue };
        // Some drivers cannot look into a frame until its first document has come.
        if item["blank"] == true && known.frames.get(&child).is_some_and(|child| child.unlisted) {
            tab.enter(child.clone(), Stage::Fetching, text(&item["awaits"]));
        }
        known
            .frames
            .entry(child.clone())
            .and_modify(|child| (child.unlisted, child.awaits) = (false, text(&item["awaits"]).to_owned()));
        listed.push(child);
    }
    known.forget(tab, |id, other| inside(other) && !other.unlisted && !listed.contains(id));
    arrived
}

/// The items of a list that `page-events` has numbered. Drivers do not keep the order of keys.
pub(super) fn items(numbered: &Value) -> impl Iterator<Item = &Value> {
    (0..).map_while(|number| numbered.get(format!("n{number}")))
}
