//! Gathers the lines of every frame into one outline of the page.

use std::{collections::HashMap, sync::Arc};

use futures::{
    FutureExt, TryFutureExt,
    future::{BoxFuture, try_join_all},
};
use webhelm_engine::monitor::Stage;

use crate::{
    Call, Error, Result,
    client::PageClient,
    element::{Document, Element, Facts, Frame, Ref},
    frames::FrameTree,
    news,
    protocol::{Gap, Line, Part, request},
    tabs::TabTracker,
    text,
};

/// A frame that would get less than this is left out.
const SMALLEST_SHARE: usize = 200;
/// The most frames that are walked at once.
const WAVE: usize = 12;
/// Deeper lines are not indented further.
const DEEPEST: usize = 12;

/// What to walk for.
#[derive(Clone, Copy)]
pub(crate) struct Plan<'a> {
    /// Lines that will be skipped, and so cost nothing.
    pub skip: usize,
    /// What matters first, instead of page order.
    pub ranked: bool,
    /// Spend the whole budget, even on a table that cannot fit.
    pub fill: bool,
    pub passing: bool,
    pub find: Option<&'a str>,
    pub test_ids: bool,
}

pub(crate) struct Outline {
    pub document: Document,
    pub title: String,
    pub lines: Vec<(Document, Line)>,
    pub matches: usize,
    /// Whether the last action changed the DOM at all.
    pub touched: bool,
    /// Whether it changed an inline style, which is how a home-made slider moves.
    pub restyled: bool,
    /// For each document that was walked, the anchors of earlier lines that have left it.
    pub vanished: HashMap<Arc<str>, Vec<u64>>,
}

impl Outline {
    fn of(document: Document) -> Self {
        let (title, lines, vanished) = Default::default();
        Self { document, title, lines, matches: 0, touched: false, restyled: false, vanished }
    }

    /// Takes in what was found in a frame, and gives its lines.
    fn absorb(&mut self, inner: Self) -> Vec<(Document, Line)> {
        self.matches = self.matches.saturating_add(inner.matches);
        self.touched |= inner.touched;
        self.restyled |= inner.restyled;
        self.vanished.extend(inner.vanished);
        inner.lines
    }
}

impl Line {
    /// The line as the agent reads it. `name` gives a ref to each element that takes one.
    pub fn render(&self, mut name: impl FnMut(&Facts) -> Ref) -> String {
        let indent = "  ".repeat(self.depth.min(DEEPEST));
        let words = match &self.gap {
            Some(Gap { noun, count }) if noun.is_empty() || *count == 0 => "… more".to_owned(),
            Some(Gap { noun, count }) => {
                format!("… {}", text::counted(*count, &format!("more {}", text::inline(noun))))
            }
            None => {
                // Text goes bare only where the borders show that it is a cell.
                let cells = self.row && self.parts.iter().any(|part| matches!(part, Part::Border));
                let parts = self.parts.iter().map(|part| match part {
                    Part::Border => "|".to_owned(),
                    Part::Text(words) if cells => text::bare_or_quoted(words, &['|']),
                    Part::Text(words) => text::quote(words),
                    Part::Element(facts) => {
                        let takes_ref = facts.id.is_some() && (facts.kind != "frame" || facts.name.is_empty());
                        facts.in_full(takes_ref.then(|| name(facts)))
                    }
                });
                parts.collect::<Vec<_>>().join(" ")
            }
        };
        indent + &words
    }

    pub fn elements(&self) -> impl Iterator<Item = &Facts> {
        self.parts.iter().filter_map(|part| if let Part::Element(facts) = part { Some(facts) } else { None })
    }

    /// What the record says that this line's one element is in, since the line itself does not.
    pub fn record(&self) -> Option<&str> {
        if let [Part::Element(facts)] = &self.parts[..] { facts.row.as_deref() } else { None }
    }

    fn cost(&self) -> usize {
        self.render(|_| Ref(1000)).chars().count() + 1
    }

    fn frame(&mut self) -> Option<&mut Facts> {
        match self.parts.first_mut() {
            Some(Part::Element(facts)) if facts.kind == "frame" => Some(facts),
            _ => None,
        }
    }
}

pub(crate) struct Walker {
    client: Arc<PageClient>,
    tabs: Arc<TabTracker>,
    frames: Arc<FrameTree>,
}

impl Walker {
    pub fn new(client: &Arc<PageClient>, tabs: &Arc<TabTracker>, frames: &Arc<FrameTree>) -> Self {
        Self { client: client.clone(), tabs: tabs.clone(), frames: frames.clone() }
    }

    /// Walks a frame, or one element of it, and then the frames in that with what is left of the budget.
    fn outline<'a>(
        &'a self,
        frame: &'a Arc<Frame>,
        root: Option<&'a Element>,
        plan: Plan<'a>,
        budget: usize,
        call: &'a Call,
    ) -> BoxFuture<'a, Result<Outline>> {
        async move {
            let Plan { skip, ranked, fill, passing, find, test_ids } = plan;
            let request =
                request::Snapshot { budget, skip, ranked, fill, passing, find: find.map(str::to_owned), test_ids };
            let (document, mut walked) = match root {
                Some(root) => (root.node.document.clone(), self.client.ask_about(root, request).await?),
                None => {
                    let walk = async {
                        self.client.catch_up(&frame.id).await?;
                        self.client.ask(frame, "the page", request).await
                    };
                    self.frames.if_it_answers(&frame.id, call, walk).await?.ok_or(Error::FrameSilent)?
                }
            };
            // Where there is no isolated world, a page can make any number up.
            walked.lines.iter_mut().for_each(|line| line.depth = line.depth.min(u16::MAX.into()));
            news::note(&self.client, &document, walked.news, call);
            let mut outline = Outline {
                title: walked.title,
                matches: walked.matches,
                touched: walked.touched,
                restyled: walked.restyled,
                vanished: HashMap::from([(document.token.clone(), walked.vanished)]),
                ..Outline::of(document)
            };

            // Small frames go first, so that the largest gets whatever they do not use.
            let mut left = budget.saturating_sub(walked.lines.iter().map(Line::cost).sum());
            let areas =
                walked.lines.iter_mut().enumerate().filter_map(|(index, line)| Some((line.frame()?.count, index)));
            let mut frames: Vec<_> = areas.collect();
            frames.sort_unstable();
            let mut inner = HashMap::new();
            let mut done = 0;
            while done < frames.len() {
                let even = left / (frames.len() - done);
                let share = if plan.ranked { even.max(SMALLEST_SHARE.min(left)) } else { budget };
                let affordable = if plan.ranked { left / share.max(1) } else { usize::MAX };
                let wave = &frames[done..][..self.wave_size(frames.len() - done).min(affordable).max(1)];
                let in_wave =
                    walked.lines.iter_mut().enumerate().filter(|(at, _)| wave.iter().any(|(_, its)| its == at));
                let parent = &outline.document;
                let walks: Vec<_> = in_wave
                    .filter_map(|(index, line)| Some((index, line.frame()?)))
                    .map(|(index, facts)| {
                        self.in_frame(facts, parent, plan, share, call).map_ok(move |its| (index, its))
                    })
                    .collect();
                for (index, its) in try_join_all(walks).await? {
                    let lines = its.map(|its| outline.absorb(its)).unwrap_or_default();
                    left = left.saturating_sub(lines.iter().map(|(_, line)| line.cost() + 2).sum());
                    inner.insert(index, lines);
                }
                done += wave.len();
            }
            for (index, line) in walked.lines.into_iter().enumerate() {
                let (depth, behind, content) = (line.depth + 1, line.covered, inner.remove(&index));
                if plan.find.is_none() || content.as_ref().is_none_or(|lines| !lines.is_empty()) {
                    outline.lines.push((outline.document.clone(), line));
                }
                let indented = |(document, line): (_, Line)| {
                    (document, Line { depth: line.depth + depth, covered: behind, ..line })
                };
                outline.lines.extend(content.into_iter().flatten().map(indented));
            }
            Ok(outline)
        }
        .boxed()
    }

    /// How many frames are walked at once. The largest go one by one, each with what those before it have left.
    fn wave_size(&self, remaining: usize) -> usize {
        let quirks = self.client.quirks();
        if quirks.slow_scripts || quirks.calls_in_order { 1 } else { remaining.saturating_sub(WAVE).min(WAVE) }
    }

    /// What is inside a frame. If it has trouble, that goes into its state.
    async fn in_frame(
        &self,
        facts: &mut Facts,
        parent: &Document,
        plan: Plan<'_>,
        share: usize,
        call: &Call,
    ) -> Result<Option<Outline>> {
        if share < SMALLEST_SHARE {
            let lines = vec![(parent.clone(), Line { gap: Some(Gap::default()), ..Line::default() })];
            return Ok(Some(Outline { lines, ..Outline::of(parent.clone()) }));
        }
        let frame = match self.frames.enter(&parent.node(facts)).await {
            Err(error) if error.is_stale() => return Ok(None),
            frame => frame?,
        };
        let stage =
            self.client.engine.monitor().read(|state| Some(state.tab(&frame.id.tab)?.loads.get(&frame.id)?.stage));
        match stage {
            Some(Stage::Fetching | Stage::Loading) => facts.state.push("still loading".into()),
            Some(Stage::Asked) | None => {}
        }
        match self.outline(&frame, None, plan, share, call).await {
            Err(Error::FrameSilent) => {
                if facts.state.is_empty() {
                    let open = self.client.policy.origins().is_empty();
                    facts
                        .state
                        .push(if open { "not responding" } else { "not responding, or outside the policy" }.into());
                }
                Ok(None)
            }
            outline => outline.map(Some),
        }
    }

    /// An outline, taken again if the document is replaced meanwhile.
    pub async fn steady_outline(
        &self,
        frame: &Arc<Frame>,
        root: Option<&Element>,
        plan: Plan<'_>,
        budget: usize,
        call: &Call,
    ) -> Result<Outline> {
        let mut patience = call.patience();
        loop {
            match self.tabs.unless_leaving(self.outline(frame, root, plan, budget, call)).await {
                Err(error) if error.is_stale() && root.is_none() && patience.again().await => {
                    self.tabs.await_answer(call).await?
                }
                outline => return outline,
            }
        }
    }
}
