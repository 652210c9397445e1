//! The lines that differ between two snapshots.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::{refs::Ref, text};

/// How many removed lines in a row are shown.
const REMOVED_SHOWN: usize = 3;

/// A line as the agent was shown it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shown {
    pub text: String,
    pub depth: usize,
    /// It stands for lines that were left out.
    pub gap: bool,
    /// The last action changed it.
    pub fresh: bool,
    /// Its first ref.
    pub key: Option<Ref>,
}

/// `+` marks a new line, `-` one that has gone, and `~` an element whose value or state has changed. Unmarked lines
/// are what those are in.
///
/// On a page that does not fit, lines also come and go as the budget shifts. Those that go are never told as removed,
/// and those that come are told only when `reveals`. Changes to the elements in `told` are left out.
pub(super) fn diff(old: &[Shown], new: &[Shown], reveals: bool, told: &[Ref]) -> Vec<String> {
    let texts = |lines: &'_ [Shown]| lines.iter().map(|line| line.text.clone()).collect::<Vec<_>>();
    let mut changes = Vec::new();
    let mut placed = vec![false; new.len()];
    let operations = capture_diff_slices(Algorithm::Patience, &texts(old), &texts(new));
    for (tag, gone, came) in operations.iter().map(|operation| operation.as_tag_tuple()) {
        if tag == DiffTag::Equal {
            continue;
        }
        let by_gap = |lines: &[Shown], range: &std::ops::Range<usize>| {
            lines[range.start.saturating_sub(1)..lines.len().min(range.end + 1)].iter().any(|line| line.gap)
        };
        let (was_hidden, now_hidden) =
            (by_gap(old, &gone) && gone.len() != came.len(), by_gap(new, &came) && gone.len() != came.len());
        let among =
            |lines: &[Shown], line: &Shown| line.key.is_some() && lines.iter().any(|other| other.key == line.key);
        let (before, after) = (&old[gone], &new[came.clone()]);
        let (was_hidden, now_hidden) =
            (was_hidden || before.iter().any(|line| line.gap), now_hidden || after.iter().any(|line| line.gap));

        let removed: Vec<_> = before.iter().filter(|line| !now_hidden && !line.gap && !among(after, line)).collect();
        let shown = if removed.len() > REMOVED_SHOWN + 1 { REMOVED_SHOWN } else { removed.len() };
        let mut hunk: Vec<_> =
            removed[..shown].iter().map(|line| (came.start, line.depth, format!("- {}", line.text))).collect();
        if let Some(next) = removed.get(shown) {
            let rest = text::counted(removed.len() - shown, "more line");
            hunk.push((came.start, 0, format!("- {}… {rest}", "  ".repeat(next.depth))));
        }
        for (index, line) in came.zip(after) {
            let altered = among(before, line);
            let known = altered && line.key.is_some_and(|key| told.contains(&key));
            if !known && (altered || reveals || (!line.gap && (line.fresh || !was_hidden))) {
                placed[index] = true;
                hunk.push((index, line.depth, format!("{} {}", if altered { '~' } else { '+' }, line.text)));
            }
        }
        for (index, depth, line) in hunk {
            for parent in parents(new, index, depth) {
                if !std::mem::replace(&mut placed[parent], true) {
                    changes.push(format!("  {}", new[parent].text));
                }
            }
            changes.push(line);
        }
    }
    changes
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
        };
        lines.iter().map(line).collect()
    }

    #[test]
    fn a_change_comes_with_what_it_is_in() {
        let old = page(&["a", "frame", "  box [e1]", "  x", "  y"]);
        let new = page(&["a", "frame", "  box [e1] checked", "  x", "  z"]);
        assert_eq!(diff(&old, &new, false, &[]), ["  frame", "~   box [e1] checked", "-   y", "+   z"]);
        assert_eq!(diff(&old, &new, false, &[Ref(1)]), ["  frame", "-   y", "+   z"]);
    }

    #[test]
    fn a_shift_of_the_budget_is_no_change() {
        let old = page(&["1", "2", "3", "… 7 more"]);
        let new = page(&["1", "… 3 more", "5", "6 fresh", "… 4 more"]);
        assert_eq!(diff(&old, &new, false, &[]), ["+ 6 fresh"]);
        assert_eq!(diff(&old, &new, true, &[]), ["+ … 3 more", "+ 5", "+ 6 fresh", "+ … 4 more"]);
    }

    #[test]
    fn a_long_removal_is_counted() {
        let old = page(&["1", "2", "3", "4", "5", "6"]);
        assert_eq!(diff(&old, &old[..1], false, &[]), ["- 2", "- 3", "- 4", "- … 2 more lines"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn whole_pages_differ_exactly_when_something_is_told(
            old in prop::collection::vec("(  ){0,2}[a-d]( \\[e[12]\\])?", 0..10),
            new in prop::collection::vec("(  ){0,2}[a-d]( \\[e[12]\\])?", 0..10),
        ) {
            let lines = |lines: &[String]| page(&lines.iter().map(String::as_str).collect::<Vec<_>>());
            let changes = diff(&lines(&old), &lines(&new), false, &[]);
            prop_assert_eq!(changes.is_empty(), old == new);
            prop_assert!(diff(&lines(&new), &lines(&new), false, &[]).is_empty());
            for line in new.iter().filter(|line| !old.contains(line)) {
                let told = changes.iter().any(|change| change.starts_with(['+', '~']) && change[2..] == **line);
                prop_assert!(told, "{line:?} is missing from {changes:?}");
            }
        }
    }
}
