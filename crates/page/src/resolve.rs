//! Turns a target into one element, waiting until it is ready for what is to be done.

use std::sync::Arc;

use serde_json::json;
use webhelm_engine::Point;

use crate::{
    Browser, Call, Error, Result, Target,
    element::{Document, Element, Facts, Frame},
    frames::{Passage, child_path},
    policy::{Denied, Feature},
    protocol::{Control, request},
    target::Locator,
    text,
};

const LISTED_MATCHES: usize = 8;
const NEAREST_NAMES: usize = 5;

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

impl Browser {
    pub(crate) async fn resolve(
        &mut self,
        target: &Target,
        frame: Option<&str>,
        need: Need,
        call: &Call,
    ) -> Result<Aimed> {
        if let Target::Ref(reference) = target {
            self.follow_ref(*reference, call).await?;
        }
        let mut patience = call.patience();
        loop {
            self.await_answer(call).await?;
            let error = match self.try_resolve(target, frame, need, call).await {
                Ok(aimed) => return Ok(aimed),
                Err(error) => error,
            };
            // A locator may find the element's successor. A ref has none.
            let may_pass = error.may_pass() || (error.is_stale() && matches!(target, Target::Locator(_)));
            call.waiting_for(format!("{} to be ready", text::cut(&target.to_string(), 200)));
            let again = may_pass && patience.again().await;
            call.waiting_for(None);
            match (again, error, target) {
                (true, ..) => {}
                (false, Error::NoMatch { target, .. }, Target::Locator(locator)) => {
                    return Err(Error::NoMatch { target, hint: self.nearest_names(locator, frame, call).await? });
                }
                (false, error, _) => return Err(error),
            }
        }
    }

    /// The same for an element that has been found already.
    pub(crate) async fn await_ready(&mut self, element: &Element, need: Need, call: &Call) -> Result<Aimed> {
        self.resolve(&Target::Ref(element.reference), None, need, call).await
    }

    /// Saves a round trip where the next question to the page checks a ref anyway.
    pub(crate) async fn resolve_unchecked(
        &mut self,
        target: &Target,
        frame: Option<&str>,
        call: &Call,
    ) -> Result<Element> {
        let Target::Ref(reference) = target else {
            return Ok(self.resolve(target, frame, Need::Presence, call).await?.element);
        };
        let element = self.follow_ref(*reference, call).await?;
        self.await_answer(call).await.map(|()| element)
    }

    /// The element that an optional target names, and the frame to work in.
    pub(crate) async fn resolve_scope(
        &mut self,
        target: Option<&Target>,
        frame: Option<&str>,
        call: &Call,
    ) -> Result<(Arc<Frame>, Option<Element>)> {
        let Some(target) = target else {
            self.await_answer(call).await?;
            return Ok((self.frame_at(frame, call).await?, None));
        };
        let element = self.resolve(target, frame, Need::Presence, call).await?.element;
        Ok((element.node.frame().clone(), Some(element)))
    }

    async fn try_resolve(&self, target: &Target, frame: Option<&str>, need: Need, call: &Call) -> Result<Aimed> {
        let element = match target {
            Target::Ref(reference) => self.refs.lock().get(*reference)?,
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
    pub(crate) async fn refresh(&self, element: &Element) -> Result<Element> {
        let described = self.page().ask_about(element, request::Describe {}).await?;
        Ok(self.issue(&element.node.document, described.element))
    }

    /// Scrolls to an element and hit-tests it, in its own frame and in each around it.
    pub(crate) async fn aim(&self, element: &Element, need: Need) -> Result<Point> {
        let mut centre = false;
        loop {
            let enabled = need != Need::Hover;
            let request = request::Aim { enabled, field: need == Need::Entry, centre };
            let mut aim = self.page().ask_about(element, request).await?;
            if aim.scrolled && need != Need::Entry {
                // Scroll handlers may move things, and the browser routes input by what it last drew.
                self.await_drawn(&Frame::top(element.node.tab()).id).await?;
                aim = self.page().ask_about(element, request::Aim { enabled, field: false, centre: false }).await?;
            }
            let Some(point) = aim.point else { return Ok(Point::default()) };
            match self.to_viewport(element, point, if centre { Passage::Reveal } else { Passage::Test }).await {
                // In view within its frame, but the frame's own place may not be.
                Err(error) if error.may_pass() && !centre => centre = true,
                outcome => return outcome.map(|in_tab| self.input_point(point, in_tab)),
            }
        }
    }

    pub(crate) async fn matches(&self, locator: &Locator, frame: Option<&str>, call: &Call) -> Result<Matches> {
        if locator.is_selector() {
            self.policy.require(Feature::Selectors)?;
        }
        if locator.tests_values() && self.policy.guards_passwords() {
            return Err(Denied::Probe.into());
        }
        let subject = text::brief(&locator.to_string(), 200);
        let mut best = Matches::default();
        let mut stack = vec![(self.frame_at(frame, call).await?, true, frame.unwrap_or_default().to_owned())];
        while let Some((frame, shown, path)) = stack.pop() {
            let search = self.page().ask(&frame, &subject, request::Find { locator: locator.query() });
            let Some((document, found)) = self.if_it_answers(&frame.id, call, search).await? else { continue };
            for (index, child) in found.frames.iter().enumerate().rev() {
                match self.enter(&document.node(&child.element)).await {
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
            listed.into_iter().take(LISTED_MATCHES).map(|(document, facts)| self.issue(&document, facts));
        if count <= 1 || call.options.first_match {
            return elements.next().ok_or(Error::NoMatch { target, hint: String::new() });
        }
        if !visible {
            return Err(Error::Hidden(format!("Each of the {} matches of {target}", text::thousands(count))));
        }
        let mut listed: Vec<_> = elements.map(|element| format!("  {element}")).collect();
        if count > listed.len() {
            listed.push(format!(
                "  … {} more: browser_snapshot with find shows them",
                text::thousands(count - listed.len())
            ));
        }
        Err(Error::Ambiguous { target, count: text::thousands(count), listed: listed.join("\n") })
    }

    async fn nearest_names(&self, locator: &Locator, frame: Option<&str>, call: &Call) -> Result<String> {
        let mut scored = Vec::new();
        for frame in self.matches(locator, frame, call).await?.searched {
            let listing = self.page().ask(&frame, "the page", request::Controls {});
            let Some((document, controls)) = self.if_it_answers(&frame.id, call, listing).await? else { continue };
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
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let good = scored.iter().take_while(|(likeness, ..)| *likeness >= 0.5).count();
        let nearest = scored.into_iter().take(if good == 0 { 3 } else { good.min(NEAREST_NAMES) });
        let nearest: Vec<_> = nearest.map(|(_, document, facts)| self.issue(&document, facts).to_string()).collect();
        Ok(match nearest.is_empty() {
            true => "Take a browser_snapshot to see what is there.".to_owned(),
            false => format!("The nearest are {}. A browser_snapshot shows the rest.", nearest.join(", ")),
        })
    }
}
