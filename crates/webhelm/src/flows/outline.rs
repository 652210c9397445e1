//! A flow in a few lines, with what its author should know of it.

use webhelm_page::{Operation, Target, text};

use super::file::{Flow, Step};

fn name(target: &Target) -> String {
    match target.saved() {
        Some(saved) if saved.row.is_none() && saved.name.is_some() => {
            text::excerpt(saved.name.as_deref().unwrap_or_default())
        }
        _ => text::inline(&target.to_string()),
    }
}

pub fn step(step: &Step) -> String {
    let (notes, targets) = (
        &step.notes,
        step.targets().iter().map(|one| format!(" {}", text::inline(&one.to_string()))).collect::<String>(),
    );
    let what = match &step.operation {
        Operation::Navigate(navigate) => format!(" {}", text::inline(navigate.url.as_deref().unwrap_or("in history"))),
        Operation::Fill(fill) => {
            let fields = fill
                .fields
                .iter()
                .map(|field| format!("{} = {}", name(&field.target), text::inline(&text::cut(&field.value, 60))));
            let sends = fill.submit_with.as_ref().map(|button| format!(", and submit with {}", name(button)));
            format!(
                " {}{}",
                fields.collect::<Vec<_>>().join(", "),
                sends.unwrap_or(if fill.submit { ", and submit" } else { "" }.into())
            )
        }
        Operation::Type(typing) => format!(" {}{targets}", text::excerpt(&typing.text)),
        Operation::Press(press) => format!(" {}{targets}", text::inline(&press.key)),
        Operation::Dialog(dialog) => format!(": {}", if dialog.accept { "accept" } else { "dismiss" }),
        Operation::Wait(wait) => format!(" for {}", text::excerpt(wait.text.as_deref().unwrap_or_default())),
        _ => targets,
    };
    let more = [(" ", &notes.asks), (" the line ", &notes.like), (" as ", &notes.column)];
    let more: String =
        more.iter().filter_map(|(how, words)| Some(format!("{how}{}", text::excerpt(words.as_ref()?)))).collect();
    let shows = notes.shows.as_ref().map(|shows| format!(", shows {}", text::excerpt(shows))).unwrap_or_default();
    let commits = if notes.commits { format!(" (commits{shows})") } else { String::new() };
    format!("{}{what}{more}{commits}", <&str>::from(&step.operation))
}

pub fn whole(steps: &[Step]) -> String {
    (1..).zip(steps).map(|(number, one)| format!("{number}. {}", step(one))).collect::<Vec<_>>().join("\n")
}

/// As much as fits in a reply.
pub fn steps(steps: &[Step]) -> String {
    text::cut(&whole(steps), 8000)
}

pub fn warnings(flow: &Flow) -> Vec<String> {
    let is_used = |name: &String| flow.steps.iter().any(|step| step.names().contains(name));
    let unused = flow.inputs.iter().filter(|(name, _)| !is_used(name));
    let mut warnings: Vec<_> = unused
        .map(|(name, _)| format!("No step uses the input {name}. Give its value just as it was entered."))
        .collect();
    let commits: Vec<_> = (1..).zip(&flow.steps).filter(|(_, step)| step.notes.commits).collect();
    if let Some((number, _)) = commits.last().filter(|(_, step)| step.notes.shows.is_none()) {
        warnings.push(format!(
            "Nothing showed that step {number} worked, so a row that writes will end as unknown. Repair it with shows: the \
             line that confirms it."
        ));
    }
    let is_question = |at: usize| matches!(flow.steps.get(at).map(|next| &next.operation), Some(Operation::Dialog(_)));
    if let Some((number, _)) =
        commits.iter().rev().skip(1).rfind(|(number, step)| step.notes.shows.is_none() && !is_question(*number))
    {
        warnings.push(format!(
            "Step {number} may commit too, so a row that fails after it is unknown, and a dry run stops there. If it saves \
             nothing, repair it with commits false."
        ));
    }
    warnings
}
