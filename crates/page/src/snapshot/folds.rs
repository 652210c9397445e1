//! Puts one line in place of many that the agent has already, or cannot use now.

use std::collections::HashSet;

use super::diff::Shown;

/// Fewer links of a menu are shorter as they are.
const FEWEST_LINKS: usize = 3;
/// Fewer characters behind a dialog are shown.
const FEWEST_COVERED: usize = 400;

/// On a new page, each run of lines that its menus share with those of the page before is one line.
pub(super) fn known_menus(before: &[Shown], lines: &[Shown]) -> Vec<Shown> {
    let known: HashSet<_> = before
        .iter()
        .filter(|line| !line.gap && (line.menu_link || line.key.is_none()))
        .map(|line| &line.text)
        .collect();
    let runs = lines.chunk_by(|one, next| known.contains(&one.text) && known.contains(&next.text));
    let shorten = |run: &[Shown]| {
        let links: Vec<_> = (0..run.len()).filter(|&index| run[index].menu_link).collect();
        match links[..] {
            [first, .., last] if links.len() >= FEWEST_LINKS => {
                let (from, to) = (run[first].text.trim_start(), run[last].text.trim_start());
                let text =
                    format!("{}… {} links as before, from {from} to {to}", "  ".repeat(run[first].depth), links.len());
                [&run[..first], &[Shown { text, ..Shown::default() }], &run[last + 1..]].concat()
            }
            _ => run.to_vec(),
        }
    };
    runs.flat_map(shorten).collect()
}

/// What is in front of an open dialog's backdrop, then the rest or a line for it, and whether that was folded. `resume` is
/// where to read on. That counts in the page's own order, which does not have the dialog first.
pub(super) fn behind_dialog(lines: &[Shown], resume: Option<usize>) -> (Vec<Shown>, Option<usize>, bool) {
    let (behind, mut front): (Vec<_>, Vec<_>) = lines.iter().cloned().partition(|line| line.covered);
    if behind.iter().map(|line| line.text.len()).sum::<usize>() < FEWEST_COVERED {
        return (lines.to_vec(), resume.map(|line| if behind.is_empty() { line } else { 0 }), false);
    }
    let resume = resume.filter(|_| front.iter().any(|line| line.gap)).map(|_| 0);
    let text = "… and the page behind the dialog".to_owned();
    front.push(Shown { text, gap: true, ..Shown::default() });
    (front, resume, true)
}
