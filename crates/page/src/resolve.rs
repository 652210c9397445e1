//! Turns a target into one element, waiting until it is ready for what is to be done.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use serde_json::json;
use webhelm_engine::Point;

use crate::{
    Call, Error, Result, Target,
    client::PageClient,
    element::{Document, Element, Facts, Frame, Ref},
    frames::{FrameTree, Passage, child_path},
    policy::{Denied, Feature},
    protocol::{Caret, Control, Query, SavedTarget, Sighting, request},
    tabs::TabTracker,
    target::Locator,
    text,
};

const LISTED_MATCHES: usize = 8;
const NEAREST_NAMES: usize = 5;

/// Long enough to see a clock's next second.
const TICK_PATIENCE: Duration = Duration::from_millis(1250);

/// What an element must be ready for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    /// Just to be there.
    Presence,
    Hover,
    Click,
    /// To take keys or a value: enabled, and not under a layer.
    Entry,
}

pub(crate) struct Aimed {
    pub element: Element,
    /// Where the pointer reaches it. Meaningless for `Presence` and `Entry`.
    pub point: Point,
}

/// The best matches of all frames.
#[derive(Default)]
pub(crate) struct Matches {
    pub visible: bool,
    rank: u32,
    pub count: usize,
    listed: Vec<(Document, Facts)>,
    searched: Vec<Arc<Frame>>,
    /// The path to the frame of the first.
    path: String,
}

impl Matches {
    /// Where the first is, and what it says.
    pub fn facts(&self) -> serde_json::Value {
        let first = self.listed.first().map(|(_, facts)| (&self.path, &facts.name));
        json!({ "matches": self.count, "frame": first.map(|first| first.0), "preview": first.map(|first| first.1) })
    }
}

pub(crate) struct Resolver {
    client: Arc<PageClient>,
    tabs: Arc<TabTracker>,
    frames: Arc<FrameTree>,
    /// The field that a fill has left last.
    left: Mutex<Option<Element>>,
    /// Aiming has scrolled since this was last asked.
    scrolled: Mutex<bool>,
}

impl Resolver {
    pub fn new(client: &Arc<PageClient>, tabs: &Arc<TabTracker>, frames: &Arc<FrameTree>) -> Self {
        Self {
            client: client.clone(),
            tabs: tabs.clone(),
            frames: frames.clone(),
            left: Mutex::default(),
            scrolled: Mutex::default(),
        }
    }

    pub async fn resolve(&self, target: &Target, frame: Option<&str>, need: Need, call: &Call) -> Result<Aimed> {
        if let Target::Ref(reference) = target {
            self.tabs.follow_ref(*reference, call).await?;
        }
        let (mut patience, mut carried) = (call.patience(), false);
        loop {
            self.tabs.await_answer(call).await?;
            let error = match self.try_resolve(target, frame, need, call).await {
                Ok(aimed) => {
                    self.sight_if_asked(target, &aimed.element, call).await;
                    return Ok(aimed);
                }
                Err(error) => error,
            };
            if let (Error::PageLeft(_), Target::Ref(reference), false) = (&error, target, carried) {
                carried = self.carry_over(*reference).await.unwrap_or(false);
                if carried {
                    continue;
                }
            }
            let may_pass = match (&error, target) {
                // A locator may find another element, which a ref must not.
                (_, Target::Locator(_)) => error.may_pass() || error.is_stale(),
                (Error::Changed { unsure, .. }, _) => *unsure && patience.waited() < TICK_PATIENCE,
                _ => error.may_pass(),
            };
            call.waiting_for(format!("{} to be ready", text::cut(&target.to_string(), 200)));
            let again = may_pass && patience.again().await;
            call.waiting_for(None);
            match (again, error, target) {
                (true, ..) => {}
                (false, Error::NoMatch { target, .. }, Target::Locator(locator)) => {
                    return Err(self.no_match(target, locator, frame, call).await?);
                }
                (false, error, _) => return Err(error),
            }
        }
    }

    /// The same for an element that has been found already.
    pub async fn await_ready(&self, element: &Element, need: Need, call: &Call) -> Result<Aimed> {
        self.resolve(&Target::Ref(element.reference), None, need, call).await
    }

    /// Saves a round trip where the next question to the page checks a ref anyway.
    pub async fn resolve_unchecked(&self, target: &Target, frame: Option<&str>, call: &Call) -> Result<Element> {
        let Target::Ref(reference) = target else {
            return Ok(self.resolve(target, frame, Need::Presence, call).await?.element);
        };
        let element = self.tabs.follow_ref(*reference, call).await?;
        self.tabs.await_answer(call).await?;
        self.sight_if_asked(target, &element, call).await;
        Ok(element)
    }

    /// Outside a recording this asks the page nothing: a sign-in, which is all that is kept then, needs only names.
    async fn sight_if_asked(&self, target: &Target, element: &Element, call: &Call) {
        let is_open =
            |(asked, seen): &(Target, Option<Sighting>)| asked == target && seen.as_ref().is_none_or(|seen| !seen.sure);
        let Some(at) = call.outcome().sightings.iter().position(is_open) else { return };
        let (Facts { kind, name, .. }, sights) = (&element.facts, *call.sights.lock());
        let sighting = match sights {
            Some(reads) => Box::pin(self.sight(element, reads, call)).await.ok(),
            None => {
                let kind = if kind == "element" { "text" } else { kind }.to_owned();
                let target = SavedTarget { kind, name: Some(name.clone()), ..SavedTarget::default() };
                Some(Sighting {
                    target,
                    sure: true,
                    confidential: element.facts.is_confidential(),
                    ..Sighting::default()
                })
            }
        };
        call.outcome().sightings[at].1 = sighting;
    }

    /// What a flow would know an element by, in whichever frame.
    pub async fn sight(&self, element: &Element, reads: bool, call: &Call) -> Result<Sighting> {
        let mut sighting = self.client.ask_about(element, request::Sight { reads }).await?;
        let places = self.frames.places(self.tabs.top(), None, call).await?;
        let is_alone = async |saved: &SavedTarget| {
            let Target::Locator(locator) = saved.clone().into() else { return Ok(false) };
            self.matches(&locator, None, call).await.map(|matches| matches.count == 1)
        };
        if sighting.sure && places.len() > 1 && !is_alone(&sighting.target).await? {
            let own = places.iter().find(|place| place.frame.id == element.node.frame().id);
            let lasts =
                |alias: &&String| !alias.is_empty() && !alias.contains(|one: char| one.is_ascii_digit() || one == '/');
            sighting.target.frame = own.and_then(|place| place.aliases.iter().find(lasts)).cloned();
            sighting.sure = sighting.target.frame.is_some() && is_alone(&sighting.target).await?;
        }
        Ok(sighting)
    }

    /// The element that an optional target names, and the frame to work in.
    pub async fn resolve_scope(
        &self,
        target: Option<&Target>,
        frame: Option<&str>,
        call: &Call,
    ) -> Result<(Arc<Frame>, Option<Element>)> {
        let Some(target) = target else {
            self.tabs.await_answer(call).await?;
            return Ok((self.frames.frame_at(frame, call).await?, None));
        };
        let element = self.resolve(target, frame, Need::Presence, call).await?.element;
        Ok((element.node.frame().clone(), Some(element)))
    }

    /// One attempt, with no waiting.
    pub async fn try_resolve(&self, target: &Target, frame: Option<&str>, need: Need, call: &Call) -> Result<Aimed> {
        let element = match target {
            Target::Ref(reference) => self.client.refs.lock().get(*reference)?,
            Target::Locator(locator) => self.only_match(locator, frame, call).await?,
        };
        match (need, target) {
            (Need::Presence, Target::Ref(_)) => {
                Ok(Aimed { element: self.refresh(&element).await?, point: Point::default() })
            }
            (Need::Presence, _) => Ok(Aimed { element, point: Point::default() }),
            _ => Ok(Aimed { point: self.aim(&element, need).await?, element }),
        }
    }

    /// The element with its present value and state, if it is still the same element.
    pub async fn refresh(&self, element: &Element) -> Result<Element> {
        let described = self.client.ask_about(element, request::Describe {}).await?;
        Ok(self.client.issue(&element.node.document, described.element))
    }

    /// Scrolls to an element and hit-tests it, in its own frame and in each around it.
    pub async fn aim(&self, element: &Element, need: Need) -> Result<Point> {
        let mut centre = false;
        loop {
            let enabled = need != Need::Hover;
            let request = request::Aim { enabled, field: need == Need::Entry, centre };
            let mut aim = self.client.ask_about(element, request).await?;
            *self.scrolled.lock() |= aim.scrolled;
            if aim.scrolled && need != Need::Entry {
                // Scroll handlers may move things, and the browser routes input by what it last drew.
                self.client.await_drawn(&Frame::top(element.node.tab()).id).await?;
                aim = self.client.ask_about(element, request::Aim { enabled, field: false, centre: false }).await?;
            }
            let Some(point) = aim.point else { return Ok(Point::default()) };
            match self.frames.to_viewport(element, point, if centre { Passage::Reveal } else { Passage::Test }).await {
                // In view within its frame, but the frame's own place may not be.
                Err(error) if error.may_pass() && !centre => centre = true,
                outcome => return outcome.map(|in_tab| self.frames.input_point(point, in_tab)),
            }
        }
    }

    pub fn take_scrolled(&self) -> bool {
        std::mem::take(&mut self.scrolled.lock())
    }

    pub async fn matches(&self, locator: &Locator, frame: Option<&str>, call: &Call) -> Result<Matches> {
        self.search(locator, locator.query(), frame, call).await
    }

    /// The same, with a query that narrows the locator's own.
    pub async fn search(&self, locator: &Locator, query: Query, frame: Option<&str>, call: &Call) -> Result<Matches> {
        if locator.is_selector() {
            self.client.policy.require(Feature::Selectors)?;
        }
        if locator.tests_values() && self.client.policy.guards_passwords() {
            return Err(Denied::Probe.into());
        }
        let subject = text::brief(&locator.to_string(), 200);
        let frame = frame.or(locator.saved.as_ref().and_then(|saved| saved.frame.as_deref()));
        let mut best = Matches::default();
        let mut stack = vec![(self.frames.frame_at(frame, call).await?, true, frame.unwrap_or_default().to_owned())];
        while let Some((frame, shown, path)) = stack.pop() {
            let search = self.client.ask(&frame, &subject, request::Find { locator: query.clone() });
            let Some((document, found)) = self.frames.if_it_answers(&frame.id, call, search).await? else { continue };
            for (index, child) in found.frames.iter().enumerate().rev() {
                match self.frames.enter(&document.node(&child.element)).await {
                    Ok(entered) => stack.push((entered, shown && child.visible, child_path(&path, index))),
                    Err(error) if error.is_stale() => {}
                    Err(error) => return Err(error),
                }
            }
            let standing = (shown && found.visible, found.rank);
            if standing > (best.visible, best.rank) {
                best = Matches {
                    visible: standing.0,
                    rank: standing.1,
                    searched: best.searched,
                    path,
                    ..Matches::default()
                };
            }
            if standing == (best.visible, best.rank) {
                best.count = best.count.saturating_add(found.count);
                best.listed.extend(found.matches.into_iter().map(|facts| (document.clone(), facts)));
            }
            best.searched.extend(shown.then_some(frame));
        }
        Ok(best)
    }

    async fn only_match(&self, locator: &Locator, frame: Option<&str>, call: &Call) -> Result<Element> {
        let target = text::brief(&locator.to_string(), 200);
        let Matches { count, listed, visible, .. } = self.matches(locator, frame, call).await?;
        let mut elements =
            listed.into_iter().take(LISTED_MATCHES).map(|(document, facts)| self.client.issue(&document, facts));
        if count <= 1 || call.options.first_match {
            return elements.next().ok_or(Error::NoMatch { target, nearest: Vec::new(), partly: false });
        }
        if !visible {
            return Err(Error::Hidden(format!("Each of the {} matches of {target}", text::thousands(count))));
        }
        Err(Error::Ambiguous { target, count, listed: elements.map(|element| element.to_string()).collect() })
    }

    /// The error for a locator that matches nothing. It lists those of whose name it is a part, or else the most alike.
    async fn no_match(&self, target: String, locator: &Locator, frame: Option<&str>, call: &Call) -> Result<Error> {
        let Matches { listed, visible, .. } =
            self.matches(&Locator { part: true, ..locator.clone() }, frame, call).await?;
        let having = listed.into_iter().filter(|(_, facts)| visible && !facts.name.is_empty()).take(NEAREST_NAMES);
        let mut nearest: Vec<_> =
            having.map(|(document, facts)| self.client.issue(&document, facts).to_string()).collect();
        let partly = !nearest.is_empty() && locator.saved.is_none();
        if nearest.is_empty() {
            nearest = self.nearest_names(locator, frame, call).await?;
        }
        Ok(Error::NoMatch { target, nearest, partly })
    }

    /// Points the ref of a menu's link at the same link in the page that is shown now. False if there is none.
    async fn carry_over(&self, reference: Ref) -> Result<bool> {
        let Some(fingerprint) = self.client.refs.lock().get(reference)?.facts.fingerprint else { return Ok(false) };
        let (document, found) =
            self.client.ask(&self.tabs.top(), "the page", request::Seek { fingerprint: *fingerprint }).await?;
        Ok(found.is_some_and(|facts| self.client.issue(&document, facts).reference == reference))
    }

    async fn nearest_names(&self, locator: &Locator, frame: Option<&str>, call: &Call) -> Result<Vec<String>> {
        let mut scored = Vec::new();
        for frame in self.matches(locator, frame, call).await?.searched {
            let listing = self.client.ask(&frame, "the page", request::Controls {});
            let Some((document, controls)) = self.frames.if_it_answers(&frame.id, call, listing).await? else {
                continue;
            };
            for Control { element, aliases } in controls {
                let names = aliases.iter().chain([&element.name]);
                let likeness = names.map(|name| text::likeness(locator.words(), name)).fold(0.0, f64::max);
                scored.push((
                    likeness + if element.kind == locator.value { 0.2 } else { 0.0 },
                    document.clone(),
                    element,
                ));
            }
        }
        // A flow's element has most likely kept its kind.
        if locator.saved.is_some() && scored.iter().any(|(.., element)| element.kind == locator.value) {
            scored.retain(|(.., element)| element.kind == locator.value);
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let good = scored.iter().take_while(|(likeness, ..)| *likeness >= 0.5).count();
        let nearest = scored.into_iter().take(if good == 0 { 3 } else { good.min(NEAREST_NAMES) });
        Ok(nearest.map(|(_, document, facts)| self.client.issue(&document, facts).to_string()).collect())
    }

    /// The element at a point of the viewport, in whichever frame.
    pub async fn under(&self, point: Point, call: &Call) -> Result<Aimed> {
        self.tabs.await_answer(call).await?;
        let (mut frame, mut local) = (self.tabs.top(), point);
        loop {
            let (document, under) = self.client.ask(&frame, "that point", request::Under { point: local }).await?;
            let element = self.client.issue(&document, under.element);
            if !element.is_frame() {
                return Ok(Aimed { element, point: self.frames.input_point(local, point) });
            }
            (frame, local) = (self.frames.enter(&element.node).await?, under.point);
        }
    }

    pub async fn aim_when_still(&self, element: &Element, call: &Call) -> Result<Aimed> {
        let (mut before, mut patience) = (None, call.patience());
        loop {
            let aimed = self.await_ready(element, Need::Click, call).await?;
            if before.replace(aimed.point) == Some(aimed.point) {
                return Ok(aimed);
            }
            if !patience.again().await {
                return Err(Error::Moving(element.to_string()));
            }
            self.client.await_drawn(&element.node.frame().id).await?;
        }
    }

    /// Where the pointer reaches an element as things stand, without scrolling.
    pub async fn visible_point(&self, element: &Element) -> Result<Option<Point>> {
        let Some(point) = self.client.ask_about(element, request::Spot {}).await? else { return Ok(None) };
        Ok(self
            .frames
            .to_viewport(element, point, Passage::Test)
            .await
            .ok()
            .map(|in_tab| self.frames.input_point(point, in_tab)))
    }

    /// Gives an element the focus. In a frame, its own word is not enough: keys go to the frame that the top one has chosen.
    pub async fn focus(&self, element: &Element, select: Option<Caret>) -> Result<()> {
        self.client.ask_about(element, request::Focus { select }).await?;
        let frame = &element.node.frame().id;
        if frame.is_top() || self.client.quirks().input_per_frame {
            return Ok(());
        }
        match self.focused().await? {
            Some(holder) if holder.node.frame().id == *frame => Ok(()),
            other => {
                let instead = other.map(|holder| format!(", which is on {holder}")).unwrap_or_default();
                Err(Error::Unfocused { target: element.to_string(), instead })
            }
        }
    }

    /// Keys without a target will go to this field. It does not get the focus back before then, as a page may clear a field
    /// that is entered.
    pub fn keep_for_keys(&self, field: &Element) {
        *self.left.lock() = Some(field.clone());
    }

    /// Gives that field the focus again, unless something else has it or has been used since.
    pub async fn return_to_field(&self) {
        let field = self.left.lock().take();
        if let Some(field) = field.filter(|field| *field.node.tab() == self.tabs.current()) {
            let _ = self.client.ask_about(&field, request::Return {}).await;
        }
    }

    /// What has the focus, in whichever frame.
    pub async fn focused(&self) -> Result<Option<Element>> {
        let mut frame = self.tabs.top();
        loop {
            let (document, facts) = self.client.ask(&frame, "the page", request::Focused {}).await?;
            match facts.map(|facts| self.client.issue(&document, facts)) {
                Some(element) if element.is_frame() => frame = self.frames.enter(&element.node).await?,
                element => return Ok(element),
            }
        }
    }
}
