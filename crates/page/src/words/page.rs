//! The lines on the page.

use crate::{
    Advice, Wording,
    outcome::{Outcome, PageReport, Unshown},
};

pub(super) fn page(outcome: &Outcome, wording: &Wording) -> Option<String> {
    let words = match outcome.page.as_ref()? {
        PageReport::Lines { text, resume: None } => text.clone(),
        PageReport::Lines { text, resume: Some(line) } => {
            format!("{text}\n{}", wording.advise("… Not all is shown.", &Advice::ReadOn(*line)))
        }
        PageReport::Unchanged { eventful, except, timer } => {
            let what = if *eventful { "Nothing else changed" } else { "Nothing changed" };
            let except = match except {
                Some(Unshown::LeftOut) => " in the part of the page that a snapshot shows",
                Some(Unshown::Style) => " but the place or look of something",
                None => "",
            };
            match timer {
                Some(timer) => format!("{what}{except} yet; it started {timer}, for which there is {}.", wording.wait),
                None => format!("{what}{except}."),
            }
        }
    };
    Some(words).filter(|words| !words.is_empty())
}
