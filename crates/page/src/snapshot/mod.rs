//! What the page shows, as text that fits: whole, or as the lines that changed.

mod diff;
mod items;
mod outline;

use std::sync::Arc;

use self::{
    diff::{Shown, diff},
    outline::{Outline, Plan},
};
use crate::{
    Browser, Call, Error, REPLY_CHARS, Result,
    actions::Ending,
    element::{Document, Element, Frame},
    operation::Snapshot,
    protocol::Line,
    text,
};

const MAX_CHARS: std::ops::RangeInclusive<usize> = 300..=200_000;
/// Room for the line that says what was left out.
const FOOTER_CHARS: usize = 110;
/// Changes shorter than this are told as changes, however much of the page they are.
const SMALL_CHANGE: usize = 400;

/// The snapshot of a tab that the agent has, or has been told the changes to.
pub(crate) struct Seen {
    document: Arc<str>,
    header: String,
    lines: Vec<Shown>,
}

const WHOLE_PAGE: Plan = Plan { skip: 0, ranked: true, fill: false, find: None, test_ids: false };

/// The walk's estimate runs over by up to a line, and gaps take room too.
fn walk_budget(max_chars: usize) -> usize {
    max_chars - (max_chars / 10).max(FOOTER_CHARS + 100)
}

impl Browser {
    pub(crate) async fn snapshot(&mut self, snapshot: &Snapshot, call: &Call) -> Result<()> {
        let max_chars = snapshot
            .max_chars
            .or(call.options.data_chars.filter(|_| !call.options.reports))
            .unwrap_or(REPLY_CHARS)
            .clamp(*MAX_CHARS.start(), *MAX_CHARS.end());
        let find = snapshot.find.as_deref().filter(|find| !find.trim().is_empty());
        let skip = snapshot.offset.unwrap_or_default();
        let (frame, root) = self.resolve_scope(snapshot.target.as_ref(), snapshot.frame.as_deref(), call).await?;
        let ranked = snapshot.offset.is_none() && find.is_none() && root.is_none();
        let plan = Plan { skip, ranked, fill: !ranked || snapshot.max_chars.is_some(), find, test_ids: false };
        let outline = self.steady_outline(&frame, root.as_ref(), plan, walk_budget(max_chars), call).await?;
        self.tell_events(call);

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
        call.draft.lock().page = match (lines.is_empty(), &root) {
            (true, Some(root)) if find.is_none() => format!("{header}\n{root} shows nothing."),
            _ => compose(&header, &lines, resume.map(|line| line + skip)),
        };
        if ranked && frame.id.is_top() {
            self.remember(&outline.document, header, lines);
        }
        Ok(())
    }

    /// Puts an action's effect into the reply: a snapshot after a navigation or a large change, else the changes.
    pub(crate) async fn report(&mut self, ending: &Ending, call: &Call) -> Result<()> {
        if !call.options.reports {
            return Ok(());
        }
        if let Some(url) = self.fetching() {
            call.notice(format!("Still waiting for {} to answer. Wait on with browser_wait.", self.shown_url(&url)));
            if self.description().quirks.unseen_downloads {
                call.notice("If that is a download, Edge handles it on the screen: IE mode's driver cannot see one.");
            }
            return Ok(());
        }
        let chars = call.options.report_chars.unwrap_or(REPLY_CHARS);
        let outline =
            match self.steady_outline(&Frame::top(&self.current), None, WHOLE_PAGE, walk_budget(chars), call).await {
                // A window that closes itself loses its document a moment before it goes.
                Err(error) if error.is_reaction() && !error.is_dialog() && self.is_closing().await => {
                    let moved = self.sync_tabs(false, call).await?;
                    return if moved { Box::pin(self.report(ending, call)).await } else { Ok(()) };
                }
                // The next reply, or the dialog's notice, says so.
                Err(error) if error.is_reaction() => return Ok(()),
                outline => outline?,
            };
        for (document, complaint) in &outline.complaints {
            let field = self.issue(document, complaint.field.clone());
            call.notice(format!("The browser finds {field} invalid: {}", text::excerpt(&complaint.message)));
        }
        self.tell_events(call);
        let header = self.header(&outline, true);
        let room = call.room(chars.saturating_sub(ending.reserve));
        let (lines, resume) = self.fit(&outline.lines, room.saturating_sub(header.chars().count()), true);
        let whole = compose(&header, &lines, resume);

        let seen = self.seen.get_mut(&self.current).filter(|seen| seen.document == outline.document.token);
        let changes = seen.map(|seen| {
            for line in &mut seen.lines {
                let alone = |told: &&Element| {
                    line.key == Some(told.reference) && line.text.trim_start().starts_with(&told.facts.label(line.key))
                };
                if let Some(told) = ending.told.iter().find(alone).filter(|_| !line.text.contains(" | ")) {
                    line.text = "  ".repeat(line.depth) + &told.facts.in_full(line.key);
                }
                line.vanished =
                    outline.vanished.get(&line.origin.0).is_none_or(|anchors| anchors.contains(&line.origin.1));
            }
            let moved = (seen.header != header).then(|| format!("~ {header}"));
            moved.into_iter().chain(diff(&seen.lines, &lines, ending.reveals)).collect::<Vec<_>>().join("\n")
        });
        if call.draft.lock().slipped && changes.as_ref().is_some_and(String::is_empty) {
            call.notice("The element moved or was replaced between press and release, so the page had no click on it.");
        }
        call.draft.lock().changed = changes.as_ref().is_none_or(|changes| !changes.is_empty());
        let eventful = !call.draft.lock().notices.is_empty() || !ending.told.is_empty() || ending.moved;
        call.draft.lock().page = match changes {
            Some(changes) if changes.is_empty() => unchanged(&outline, resume.is_some(), eventful, &ending.later),
            Some(changes) if changes.len() < SMALL_CHANGE.max(whole.len() * 2 / 3) => changes,
            _ => whole,
        };
        self.remember(&outline.document, header, lines);
        Ok(())
    }

    /// The elements that a snapshot of the current tab gives refs to.
    pub(crate) async fn listed_elements(&self, call: &Call) -> Result<Vec<Element>> {
        let outline =
            self.steady_outline(&Frame::top(&self.current), None, WHOLE_PAGE, walk_budget(REPLY_CHARS), call).await?;
        let listed =
            outline.lines.iter().flat_map(|(document, line)| line.elements().map(move |facts| (document, facts)));
        let listed = listed.filter(|(_, facts)| facts.id.is_some() && facts.kind != "frame");
        Ok(listed.map(|(document, facts)| self.issue(document, facts.clone())).collect())
    }

    /// An outline, taken again if the document is replaced meanwhile.
    async fn steady_outline(
        &self,
        frame: &Arc<Frame>,
        root: Option<&Element>,
        plan: Plan<'_>,
        budget: usize,
        call: &Call,
    ) -> Result<Outline> {
        let mut patience = call.patience();
        loop {
            match self.unless_leaving(self.outline(frame, root, plan, budget, call)).await {
                Err(error) if error.is_stale() && root.is_none() && patience.again().await => {
                    self.await_answer(call).await?
                }
                outline => return outline,
            }
        }
    }

    fn header(&self, outline: &Outline, titled: bool) -> String {
        match &*outline.title {
            title if title.is_empty() || !titled => self.url(),
            title => format!("{} — {}", text::bare_or_quoted(&text::cut(title, 200), &[]), self.url()),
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
                let reference = self.issue(document, facts.clone()).reference;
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
                    key,
                    origin: (document.token.clone(), line.anchor),
                    vanished: false,
                    record: line.record().map(text::quote),
                });
            }
        }
        (shown, resume)
    }

    fn remember(&mut self, document: &Document, header: String, lines: Vec<Shown>) {
        let earlier = self.seen.insert(self.current.clone(), Seen { document: document.token.clone(), header, lines });
        if earlier.is_none_or(|earlier| earlier.document != document.token) {
            self.refs.lock().forget(&self.current, Some(&document.token));
        }
    }
}

fn compose(header: &str, lines: &[Shown], resume: Option<usize>) -> String {
    let footer = resume.map(|line| {
        format!("… Not all is shown. browser_snapshot has the rest: use find, target, or offset={line} to read on.")
    });
    let body = lines.iter().map(|line| &*line.text).filter(|text| !text.is_empty());
    [header].into_iter().chain(body).chain(footer.as_deref()).collect::<Vec<_>>().join("\n")
}

fn unchanged(outline: &Outline, partial: bool, eventful: bool, later: &[String]) -> String {
    let what = if eventful { "Nothing else changed" } else { "Nothing changed" };
    let place = match (partial && outline.touched, outline.restyled && !eventful) {
        (true, _) => " in the part of the page that a snapshot shows",
        (false, true) => " but the place or look of something",
        (false, false) => "",
    };
    match later.first() {
        Some(timer) => format!("{what}{place} yet; it started {timer}, for which there is browser_wait."),
        None => format!("{what}{place}."),
    }
}
