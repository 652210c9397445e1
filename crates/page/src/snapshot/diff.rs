//! The lines that differ between two snapshots.

use std::{ops::Range, sync::Arc};

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::{element::Ref, text};

/// How many removed lines in a row are shown.
const REMOVED_SHOWN: usize = 3;
/// The agent has had a removed line, and needs only enough to know it by.
const REMOVED_CHARS: usize = 140;

/// A line as the agent was shown it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shown {
    pub text: String,
    pub depth: usize,
    /// It stands for lines that were left out.
    pub gap: bool,
    /// The last action changed it.
    pub fresh: bool,
    /// It is behind an open dialog.
    pub covered: bool,
    /// Its first ref.
    pub key: Option<Ref>,
    /// Its document, and its anchor there.
    pub origin: (Arc<str>, u64),
    /// A later walk found that it has left the page.
    pub vanished: bool,
    /// It has a link of a menu, which keeps its ref from page to page.
    pub menu_link: bool,
    /// The quoted start of the list item that its element is in.
    pub record: Option<String>,
}

/// `+` marks a new line, `-` one that has gone with all that was in it, and `~` an element whose value, state or place
/// has changed. Unmarked lines are what those are in, or beside.
///
/// On a page that does not fit, lines also come and go as the budget shifts. Beside a gap, a line is told as removed
/// only if it has vanished, and as new only if it is fresh or the action `reveals`.
pub(super) fn diff(old: &[Shown], new: &[Shown], reveals: bool) -> Vec<String> {
    let texts = |lines: &'_ [Shown]| lines.iter().map(|line| line.text.clone()).collect::<Vec<_>>();
    let operations = capture_diff_slices(Algorithm::Patience, &texts(old), &texts(new));
    let hunks = operations.iter().map(|operation| operation.as_tag_tuple()).filter(|hunk| hunk.0 != DiffTag::Equal);
    let keyed =
        |lines: &'_ [Shown], line: &Shown| lines.iter().position(|other| line.key.is_some() && other.key == line.key);
    let mut changes = Changes { new, placed: vec![false; new.len()], lines: Vec::new() };

    for (_, gone, came) in hunks {
        let (was_hidden, now_hidden) = (by_gap(old, &gone, came.len()), by_gap(new, &came, gone.len()));
        let mut inside = None;
        let removed = old[gone.clone()].iter().filter(|line| {
            inside = inside.filter(|&depth| line.depth > depth);
            let told = inside.is_none() && (line.vanished || !now_hidden) && !line.gap && keyed(new, line).is_none();
            inside = inside.or(told.then_some(line.depth));
            told
        });
        let removed: Vec<_> = removed.collect();
        let shown = if removed.len() > REMOVED_SHOWN + 1 { REMOVED_SHOWN } else { removed.len() };
        removed[..shown].iter().for_each(|line| {
            changes.add(came.start, line.depth, format!("- {}", text::cut(&line.text, REMOVED_CHARS)))
        });
        if let Some(next) = removed.get(shown) {
            let rest = text::counted(removed.len() - shown, "more line");
            changes.lines.push(format!("- {}… {rest}", "  ".repeat(next.depth)));
        }
        for (index, line) in came.clone().zip(&new[came.clone()]) {
            match keyed(old, line) {
                Some(was) if !gone.contains(&was) && old[was].text == line.text => {
                    changes.context(index.checked_sub(1).filter(|before| !came.contains(before)), line.depth);
                    changes.mark(index, '~', " (moved)");
                    changes.context(Some(index + 1).filter(|after| *after == came.end), line.depth);
                }
                Some(_) => changes.mark(index, '~', ""),
                None if reveals || (!line.gap && (line.fresh || !was_hidden)) => {
                    let record = line.record.as_ref().filter(|_| came.len() <= 2 && index == came.start);
                    changes.mark(index, '+', &record.map(|record| format!(" in {record}")).unwrap_or_default());
                }
                None => {}
            }
        }
    }
    changes.lines
}

/// Whether a hunk could come from the budget alone: it has a gap, or adds or takes lines at the edge of one.
fn by_gap(lines: &[Shown], hunk: &Range<usize>, other_length: usize) -> bool {
    let reach = usize::from(hunk.len() != other_length);
    lines[hunk.start.saturating_sub(reach)..lines.len().min(hunk.end + reach)].iter().any(|line| line.gap)
}

struct Changes<'a> {
    new: &'a [Shown],
    /// The lines of `new` that have been told.
    placed: Vec<bool>,
    lines: Vec<String>,
}

impl Changes<'_> {
    /// Adds a line that belongs at this place and depth of the new snapshot, after the lines that it is in.
    fn add(&mut self, index: usize, depth: usize, line: String) {
        for parent in parents(self.new, index, depth) {
            if !std::mem::replace(&mut self.placed[parent], true) {
                self.lines.push(format!("  {}", self.new[parent].text));
            }
        }
        self.lines.push(line);
    }

    fn mark(&mut self, index: usize, mark: char, note: &str) {
        self.placed[index] = true;
        self.add(index, self.new[index].depth, format!("{mark} {}{note}", self.new[index].text));
    }

    fn context(&mut self, index: Option<usize>, depth: usize) {
        if let Some(index) =
            index.filter(|&index| self.placed.get(index) == Some(&false) && self.new[index].depth == depth)
        {
            self.mark(index, ' ', "");
        }
    }
}

/// The lines that a line at this place and depth is inside, outermost first.
fn parents(lines: &[Shown], index: usize, mut depth: usize) -> Vec<usize> {
    let mut found = Vec::new();
    for above in (0..index).rev() {
        if lines[above].depth < depth {
            depth = lines[above].depth;
            found.insert(0, above);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn page(lines: &[&str]) -> Vec<Shown> {
        let line = |text: &&str| Shown {
            text: text.to_string(),
            depth: (text.len() - text.trim_start().len()) / 2,
            gap: text.contains('…'),
            fresh: text.contains("fresh"),
            key: text.split(' ').find_map(Ref::parse),
            vanished: text.contains("closed"),
            ..Shown::default()
        };
        lines.iter().map(line).collect()
    }

    #[test]
    fn a_change_comes_with_what_it_is_in() {
        let old = page(&["a", "frame", "  box [e1]", "  x", "  y"]);
        let new = page(&["a", "frame", "  box [e1] checked", "  x", "  z"]);
        assert_eq!(diff(&old, &new, false), ["  frame", "~   box [e1] checked", "-   y", "+   z"]);
        assert_eq!(diff(&old, &old[..1], false), ["- frame"]);
    }

    #[test]
    fn a_shift_of_the_budget_is_no_change() {
        let old = page(&["1", "2", "3", "… 7 more"]);
        let new = page(&["1", "… 3 more", "5", "6 fresh", "… 4 more"]);
        assert_eq!(diff(&old, &new, false), ["+ 6 fresh"]);
        assert_eq!(diff(&old, &new, true), ["+ … 3 more", "+ 5", "+ 6 fresh", "+ … 4 more"]);
    }

    #[test]
    fn a_line_that_vanishes_beside_a_gap_is_removed() {
        let old = page(&["1", "… 7 more", "closed dialog"]);
        assert_eq!(diff(&old, &old[..2], false), ["- closed dialog"]);
    }

    #[test]
    fn a_moved_element_comes_with_its_new_neighbours() {
        let old = page(&["a [e1]", "b [e2]", "c [e3]", "d [e4]"]);
        let new = page(&["b [e2]", "c [e3]", "a [e1]", "d [e4]"]);
        assert_eq!(diff(&old, &new, false), ["  c [e3]", "~ a [e1] (moved)", "  d [e4]"]);
    }

    #[test]
    fn a_long_removal_is_counted() {
        let old = page(&["1", "2", "3", "4", "5", "6"]);
        assert_eq!(diff(&old, &old[..1], false), ["- 2", "- 3", "- 4", "- … 2 more lines"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn whole_pages_differ_exactly_when_something_is_told(
            old in prop::collection::vec("(  ){0,2}[a-d]( \\[e[12]\\])?", 0..10),
            new in prop::collection::vec("(  ){0,2}[a-d]( \\[e[12]\\])?", 0..10),
        ) {
            // A snapshot has each ref once.
            let distinct = |lines: Vec<String>| {
                let first = |(index, line): &(usize, &String)| !line.ends_with(']') || !lines[..*index].iter().any(|earlier| earlier.ends_with(&line[line.len() - 4..]));
                lines.iter().enumerate().filter(first).map(|(_, line)| line.clone()).collect::<Vec<_>>()
            };
            let (old, new) = (distinct(old), distinct(new));
            let lines = |lines: &[String]| page(&lines.iter().map(String::as_str).collect::<Vec<_>>());
            let changes = diff(&lines(&old), &lines(&new), false);
            prop_assert_eq!(changes.is_empty(), old == new);
            prop_assert!(diff(&lines(&new), &lines(&new), false).is_empty());
            for line in new.iter().filter(|line| !old.contains(line)) {
                let told = changes.iter().any(|change| change.starts_with(['+', '~']) && change[2..] == **line);
                prop_assert!(told, "{line:?} is missing from {changes:?}");
            }
        }
    }
}
