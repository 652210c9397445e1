//! What the page shows, as text that fits: whole, or as the lines that changed.

mod diff;
mod folds;
mod outline;

use std::{collections::HashMap, sync::Arc, time::Instant};

use parking_lot::Mutex;
use webhelm_engine::TabId;

pub(crate) use self::outline::{Plan, Walker};
use self::{
    diff::{Shown, diff},
    outline::Outline,
};
use crate::{
    Call, Error, Event, REPLY_CHARS, Result,
    client::PageClient,
    element::{Document, Element, Frame},
    events::{EventReporter, Plain},
    operation::Snapshot,
    outcome::{PageReport, Unshown},
    protocol::Line,
    tabs::TabTracker,
    text,
};

const MAX_CHARS: std::ops::RangeInclusive<usize> = 300..=200_000;
/// Room for the line that says what was left out.
const FOOTER_CHARS: usize = 110;
/// Changes shorter than this are told as changes, however much of the page they are.
const SMALL_CHANGE: usize = 400;

/// What the report of an action needs to know.
#[derive(Default)]
pub(crate) struct Report {
    /// Elements whose new state the reply has already given.
    pub told: Vec<Element>,
    /// The action was meant to bring other parts of the page into view.
    pub reveals: bool,
    /// The agent has asked to see this page: by its address, through history, or by scrolling.
    pub sought: bool,
    /// The reply has said that the view or the focus moved, which a snapshot does not show.
    pub moved: bool,
    /// Long timers that the action left.
    pub later: Vec<String>,
    /// What the agent wants of a page that would be shown whole.
    pub find: Option<String>,
    /// When the action began.
    pub since: Option<Instant>,
    /// Characters to keep free for an error that follows.
    pub reserve: usize,
}

/// The snapshot of a tab that the agent has, or has been told the changes to.
struct Seen {
    document: Arc<str>,
    header: String,
    lines: Vec<Shown>,
    shown: Extent,
}

/// How much of a page the agent has been shown.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    All,
    /// Not what is behind a dialog.
    InFront,
    /// Only the lines that it has asked for.
    Matches,
}

impl Extent {
    fn of(folded: bool) -> Self {
        if folded { Self::InFront } else { Self::All }
    }
}

const WHOLE_PAGE: Plan = Plan { skip: 0, ranked: true, fill: false, passing: false, find: None, test_ids: false };

/// The walk's estimate runs over by up to a line, and gaps take room too.
fn walk_budget(max_chars: usize) -> usize {
    max_chars - (max_chars / 10).max(FOOTER_CHARS + 100)
}

pub(crate) struct Snapshots {
    client: Arc<PageClient>,
    tabs: Arc<TabTracker>,
    walker: Arc<Walker>,
    events: Arc<EventReporter>,
    /// Each tab's last whole snapshot, against which changes are told.
    seen: Mutex<HashMap<TabId, Seen>>,
}

impl Snapshots {
    pub fn new(
        client: &Arc<PageClient>,
        tabs: &Arc<TabTracker>,
        walker: &Arc<Walker>,
        events: &Arc<EventReporter>,
    ) -> Self {
        Self {
            client: client.clone(),
            tabs: tabs.clone(),
            walker: walker.clone(),
            events: events.clone(),
            seen: Mutex::default(),
        }
    }

    pub async fn take(&self, snapshot: &Snapshot, frame: Arc<Frame>, root: Option<Element>, call: &Call) -> Result<()> {
        let max_chars = snapshot
            .max_chars
            .or(call.options.data_chars.filter(|_| !call.options.reports))
            .unwrap_or(REPLY_CHARS)
            .clamp(*MAX_CHARS.start(), *MAX_CHARS.end());
        let find = snapshot.find.as_deref().filter(|find| !find.trim().is_empty());
        let skip = snapshot.offset.unwrap_or_default();
        let ranked = snapshot.offset.is_none() && find.is_none() && root.is_none();
        let plan =
            Plan { skip, ranked, fill: !ranked || snapshot.max_chars.is_some(), passing: false, find, test_ids: false };
        let outline = self.walker.steady_outline(&frame, root.as_ref(), plan, walk_budget(max_chars), call).await?;
        self.events.tell(call);

        let mut header = self.header(&outline, frame.id.is_top());
        if let Some(find) = find {
            header = format!("{header}\n{} with {}", text::counted(outline.matches, "line"), text::excerpt(find));
        }
        if skip > 0 && skip >= outline.lines.len() {
            let length = text::counted(outline.lines.len(), "line");
            return Err(Error::Usage(format!(
                "offset={skip} is past the end: there are {length}. Start again without it."
            )));
        }
        let room = call.room(max_chars).saturating_sub(header.chars().count());
        let (lines, resume) = self.fit(&outline.lines[skip.min(outline.lines.len())..], room, ranked);
        let (in_front, resume, folded) = folds::behind_dialog(&lines, resume);
        match root.filter(|_| lines.is_empty() && find.is_none()) {
            Some(root) => call.show(format!("{header}\n{root} shows nothing."), None),
            None => call.show(compose(&header, &in_front), resume.map(|line| line + skip)),
        }
        if ranked && frame.id.is_top() {
            self.remember(&outline.document, header, lines, Extent::of(folded));
        }
        Ok(())
    }

    /// Puts an action's effect into the reply: a snapshot after a navigation or a large change, else the changes.
    pub async fn report(&self, report: &Report, call: &Call) -> Result<()> {
        let outcome = if call.options.reports { self.report_page(report, call).await } else { Ok(()) };
        // Without the lines on the page, each message is news.
        self.events.tell_messages("", if call.is_step { Plain::Few } else { Plain::None }, call);
        outcome
    }

    async fn report_page(&self, report: &Report, call: &Call) -> Result<()> {
        if let Some(url) = self.tabs.fetching() {
            call.event(Event::StillFetching(self.client.passwords.shown_url(&url)));
            if self.client.quirks().unseen_downloads {
                call.event(Event::UnseenDownload);
            }
            return Ok(());
        }
        let chars = call.options.report_chars.unwrap_or(REPLY_CHARS);
        let plan = Plan { passing: !report.sought, ..WHOLE_PAGE };
        let outline = match self.walker.steady_outline(&self.tabs.top(), None, plan, walk_budget(chars), call).await {
            // A window that closes itself loses its document a moment before it goes.
            Err(error) if error.is_reaction() && !error.is_dialog() && self.tabs.is_closing().await => {
                let moved = self.tabs.sync(false, call).await?;
                return if moved { Box::pin(self.report_page(report, call)).await } else { Ok(()) };
            }
            // The next reply, or the dialog's notice, says so.
            Err(error) if error.is_reaction() => return Ok(()),
            outline => outline?,
        };
        self.events.tell(call);
        let header = self.header(&outline, true);
        let said: usize = call.outcome().messages.iter().filter(|message| message.marked).take(4).map(|_| 230).sum();
        let room = call.room(chars.saturating_sub(report.reserve + said));
        let (lines, resume) = self.fit(&outline.lines, room.saturating_sub(header.chars().count()), true);
        let (in_front, resume_in_front, folded) = folds::behind_dialog(&lines, resume);
        let whole = compose(&header, &self.without_known_menus(&outline.document, &in_front));
        // The agent may have had only what was in front of a dialog.
        let before = self.seen.lock().get(&self.tabs.current()).map_or(Extent::All, |seen| seen.shown);
        let changes = self.changes(&outline, &header, &lines, report).filter(|_| folded || before != Extent::InFront);
        let unchanged = changes.as_ref().is_some_and(String::is_empty);
        // What is only drawn anew is no news, unless it is all that was, or the page marks it as a message.
        let alone = call.outcome().messages.len() == 1;
        let stands = |text: &str| !alone && lines.iter().any(|line| line.text.contains(text));
        call.outcome().messages.retain(|message| message.marked || !stands(&message.text));
        if unchanged {
            report.since.inspect(|since| self.events.tell_sent(*since, true, call));
        }
        call.outcome().changed = !unchanged;
        let changes = changes.filter(|changes| changes.len() < SMALL_CHANGE.max(whole.len() * 2 / 3));
        let found = match report.find.as_deref().filter(|_| changes.is_none()) {
            Some(find) => self.matching_lines(find, &header, room, call).await,
            None => None,
        };
        let (sampled, whole, resume_in_front) = match found {
            Some((found, resume)) => (true, found, resume),
            None => (false, whole, resume_in_front),
        };
        let plain = if unchanged { Plain::All } else { Plain::Few };
        // The answer to a write must not be one line among a whole page's.
        let wrote = call.outcome().events.iter().any(|event| matches!(event, Event::Sent { .. }));
        self.events.tell_messages(changes.as_deref().unwrap_or(if wrote { "" } else { &whole }), plain, call);
        if call.outcome().slipped() && unchanged {
            call.event(Event::Slipped);
        }
        let shown = match (changes.is_some(), sampled) {
            (true, _) => before,
            (_, true) => Extent::Matches,
            _ => Extent::of(folded),
        };
        match changes {
            Some(changes) if changes.is_empty() => {
                let eventful = !call.outcome().events.is_empty() || !report.told.is_empty() || report.moved;
                let except = (resume.is_some() && outline.touched).then_some(Unshown::LeftOut);
                let except = except.or((outline.restyled && !eventful).then_some(Unshown::Style));
                call.outcome().page =
                    Some(PageReport::Unchanged { eventful, except, timer: report.later.first().cloned() });
            }
            Some(changes) => call.show(changes, None),
            None => call.show(whole, resume_in_front),
        }
        self.remember(&outline.document, header, lines, shown);
        Ok(())
    }

    /// `None` if there are none, since the agent then needs the page.
    async fn matching_lines(
        &self,
        find: &str,
        header: &str,
        room: usize,
        call: &Call,
    ) -> Option<(String, Option<usize>)> {
        let plan = Plan { ranked: false, fill: true, find: Some(find), ..WHOLE_PAGE };
        let outline =
            self.walker.steady_outline(&self.tabs.top(), None, plan, walk_budget(REPLY_CHARS), call).await.ok()?;
        let (lines, resume) =
            self.fit(&outline.lines, room.saturating_sub(header.chars().count() + FOOTER_CHARS), false);
        let matches = text::counted(outline.matches, "line");
        let header = format!("{header}\nOnly the {matches} with {}, and what is next to that:", text::excerpt(find));
        (outline.matches > 0).then(|| (compose(&header, &lines), resume.map(|_| 0)))
    }

    fn without_known_menus(&self, document: &Document, lines: &[Shown]) -> Vec<Shown> {
        let seen = self.seen.lock();
        let before =
            seen.get(&self.tabs.current()).filter(|seen| seen.document != document.token && seen.shown == Extent::All);
        folds::known_menus(before.map_or(&[], |seen| &seen.lines), lines)
    }

    /// How the lines differ from those that the agent has. `None` if it has none of this document.
    fn changes(&self, outline: &Outline, header: &str, lines: &[Shown], report: &Report) -> Option<String> {
        let mut seen = self.seen.lock();
        let seen = seen.get_mut(&self.tabs.current()).filter(|seen| seen.document == outline.document.token)?;
        for line in &mut seen.lines {
            let alone = |told: &&Element| {
                line.key == Some(told.reference) && line.text.trim_start().starts_with(&told.facts.label(line.key))
            };
            if let Some(told) = report.told.iter().find(alone).filter(|_| !line.text.contains(" | ")) {
                line.text = "  ".repeat(line.depth) + &told.facts.in_full(line.key);
            }
            line.vanished = outline.vanished.get(&line.origin.0).is_none_or(|anchors| anchors.contains(&line.origin.1));
        }
        let moved = (seen.header != header).then(|| format!("~ {header}"));
        Some(moved.into_iter().chain(diff(&seen.lines, lines, report.reveals)).collect::<Vec<_>>().join("\n"))
    }

    /// The next report of this tab is whole.
    pub fn forget(&self, tab: &TabId) {
        self.seen.lock().remove(tab);
    }

    /// The elements that a snapshot of the current tab gives refs to.
    pub async fn listed_elements(&self, call: &Call) -> Result<Vec<Element>> {
        let outline =
            self.walker.steady_outline(&self.tabs.top(), None, WHOLE_PAGE, walk_budget(REPLY_CHARS), call).await?;
        let listed =
            outline.lines.iter().flat_map(|(document, line)| line.elements().map(move |facts| (document, facts)));
        let listed = listed.filter(|(_, facts)| facts.id.is_some() && facts.kind != "frame");
        Ok(listed.map(|(document, facts)| self.client.issue(document, facts.clone())).collect())
    }

    fn header(&self, outline: &Outline, titled: bool) -> String {
        match &*outline.title {
            title if title.is_empty() || !titled => self.tabs.url(),
            title => format!("{} — {}", text::bare_or_quoted(&text::cut(title, 200), &[]), self.tabs.url()),
        }
    }

    /// Renders the lines that fit, and gives the index of the first that is left out. In page order, the first gap ends it.
    fn fit(&self, lines: &[(Document, Line)], room: usize, ranked: bool) -> (Vec<Shown>, Option<usize>) {
        let mut left = room.saturating_sub(FOOTER_CHARS);
        let mut shown: Vec<Shown> = Vec::new();
        let mut resume = None;
        for (index, (document, line)) in lines.iter().enumerate() {
            let mut key = None;
            let mut text = line.render(|facts| {
                let reference = self.client.issue(document, facts.clone()).reference;
                key.get_or_insert(reference);
                reference
            });
            let (gap, cost) = (line.gap.is_some(), text.chars().count() + 1);
            if gap || (cost > left && index > 0) {
                resume.get_or_insert(index);
            }
            if (cost > left && index > 0) || (gap && !ranked) {
                shown.push(Shown { gap: true, ..Shown::default() });
                break;
            }
            // One line always comes, or paging would never get past it.
            if cost > left {
                text = text::cut(&text, left.max(40));
            }
            if !(gap && shown.last().is_some_and(|last| last.gap && text.ends_with("… more"))) {
                left = left.saturating_sub(cost);
                shown.push(Shown {
                    text,
                    depth: line.depth,
                    gap,
                    fresh: line.fresh,
                    covered: line.covered,
                    key,
                    origin: (document.token.clone(), line.anchor),
                    vanished: false,
                    menu_link: line.elements().any(|facts| facts.fingerprint.is_some()),
                    record: line.record().map(text::quote),
                });
            }
        }
        (shown, resume)
    }

    fn remember(&self, document: &Document, header: String, lines: Vec<Shown>, shown: Extent) {
        let (seen, open) = (&mut *self.seen.lock(), self.tabs.known());
        seen.retain(|tab, _| open.iter().any(|(id, _)| id == tab));
        let earlier = seen.insert(self.tabs.current(), Seen { document: document.token.clone(), header, lines, shown });
        if earlier.is_none_or(|earlier| earlier.document != document.token) {
            self.client.refs.lock().forget(&self.tabs.current(), Some(&document.token));
        }
    }
}

fn compose(header: &str, lines: &[Shown]) -> String {
    let body = lines.iter().map(|line| &*line.text).filter(|text| !text.is_empty());
    [header].into_iter().chain(body).collect::<Vec<_>>().join("\n")
}
