//! What a field takes.

use std::fmt;

use crate::{
    Result,
    operation::OptionBy,
    protocol::{Choice, Inspected, ValueFormat},
    text,
};

impl Inspected {
    pub fn takes_one_line(&self) -> bool {
        matches!(&*self.input, "text" | "search" | "email" | "url" | "tel" | "password")
    }
}

impl fmt::Display for ValueFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let range = self.input == "range";
        f.write_str(match &*self.input {
            "date" => "a date as YYYY-MM-DD",
            "time" => "a time as HH:MM, on the 24-hour clock",
            "datetime-local" => "a date and time as YYYY-MM-DDTHH:MM",
            "month" => "a month as YYYY-MM",
            "week" => "a week as YYYY-Www",
            "color" => "a colour as #rrggbb",
            _ => "a number",
        })?;
        let limits = [("from", &self.min, "0"), ("up to", &self.max, "100"), ("in steps of", &self.step, "1")];
        for (words, limit, default) in &limits[..if range { 3 } else { 2 }] {
            match (limit.is_empty(), range) {
                (false, _) => write!(f, " {words} {}", text::brief(limit, 30))?,
                (true, true) => write!(f, " {words} {default}")?,
                (true, false) => {}
            }
        }
        Ok(())
    }
}

pub(super) fn read_switch(value: &str) -> Option<bool> {
    match &*value.trim().to_lowercase() {
        "true" | "yes" | "on" | "1" | "checked" | "check" => Some(true),
        "false" | "no" | "off" | "0" | "unchecked" | "uncheck" | "" => Some(false),
        _ => None,
    }
}

/// A name apart from its case, its spacing and a trailing `:` or `*`.
fn loosely(name: &str) -> String {
    name.trim_end_matches([' ', ':', '*']).split_whitespace().collect::<String>().to_lowercase()
}

fn squash(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The choices that a value means: by label, else by value, else by label in any case, else by their first line.
pub(super) fn matching(choices: &[Choice], wanted: &str) -> Vec<usize> {
    let (label, loose) = (squash(wanted), loosely(wanted));
    let tests: [&dyn Fn(&Choice) -> bool; 4] = [
        &|choice| choice.label == label,
        &|choice| choice.value == wanted,
        &|choice| loosely(&choice.label) == loose,
        &|choice| choice.title.as_ref().is_some_and(|title| !title.is_empty() && loosely(title) == loose),
    ];
    let passing =
        |test: &&dyn Fn(&Choice) -> bool| (0..choices.len()).filter(|&index| test(&choices[index])).collect::<Vec<_>>();
    tests.iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default()
}

/// The one choice that a value means. An error has the words for
/// what is lacking, and the nearest choices.
pub(super) fn choose(choices: &[Choice], wanted: &str) -> Result<usize, (String, String)> {
    let label = squash(wanted);
    let found = matching(choices, wanted);
    let enabled: Vec<_> = found.iter().copied().filter(|&index| !choices[index].disabled).collect();
    let wanted = text::excerpt(wanted);
    match enabled[..] {
        [first, ..] if enabled.iter().all(|&index| choices[index].value == choices[first].value) => Ok(first),
        [_, ..] => {
            let values: Vec<_> = enabled.iter().map(|&index| text::excerpt(&choices[index].value)).collect();
            Err((format!("single option {wanted}, but several with their own values"), text::list(&values, 10, ", ")))
        }
        [] => {
            let mut open: Vec<_> = choices.iter().filter(|choice| !choice.disabled).collect();
            if open.len() > 10 {
                open.sort_by_cached_key(|choice| {
                    std::cmp::Reverse((text::likeness(&label, &choice.label) * 1000.0) as u32)
                });
            }
            let labels: Vec<_> = open.iter().map(|choice| text::excerpt(&choice.label)).collect();
            let listed = if labels.is_empty() { "it has none yet".to_owned() } else { text::list(&labels, 10, ", ") };
            Err((format!("{}option {wanted}", if found.is_empty() { "" } else { "enabled " }), listed))
        }
    }
}

/// The first enabled option that has this label, value or index. An error is as that of [`choose`].
pub(super) fn choose_by(choices: &[Choice], wanted: &str, by: OptionBy) -> Result<usize, (String, String)> {
    let key = |index: usize| match by {
        OptionBy::Label | OptionBy::Either => choices[index].label.clone(),
        OptionBy::Value => choices[index].value.clone(),
        OptionBy::Index => index.to_string(),
    };
    let wanted = if by == OptionBy::Value { wanted.to_owned() } else { squash(wanted) };
    let enabled = || (0..choices.len()).filter(|&index| !choices[index].disabled);
    let loosely =
        || enabled().find(|&index| by == OptionBy::Label && key(index).to_lowercase() == wanted.to_lowercase());
    enabled().find(|&index| key(index) == wanted).or_else(loosely).ok_or_else(|| {
        let keys: Vec<_> = enabled().map(|index| text::excerpt(&key(index))).collect();
        let what = format!("{by:?}").to_lowercase();
        (format!("enabled option with the {what} {}", text::excerpt(&wanted)), text::list(&keys, 20, ", "))
    })
}

/// The items of a value that is a JSON list.
pub(super) fn list(value: &str) -> Option<Vec<String>> {
    serde_json::from_str(value).ok()
}

/// The values in what was given for a multiple select: a JSON list, one option, or several between commas.
pub(super) fn split_choices(choices: &[Choice], value: &str) -> Vec<String> {
    match list(value) {
        Some(list) => list,
        None if value.is_empty() => Vec::new(),
        None if choose(choices, value).is_ok() => vec![value.to_owned()],
        None => value.split([',', '\n']).map(|piece| piece.trim().to_owned()).collect(),
    }
}
