//! Lists and panes that come to show other records, while the agent holds on to what it saw.

use regex_lite::Regex;

use super::{BRIEFLY_MS, PEOPLE, Trial};
use crate::harness::*;

const RECORDS: usize = 12;
const STEPS: usize = 4;

/// A ref that the agent has seen: for which button of which record, at which step.
struct Held {
    reference: String,
    button: &'static str,
    record: usize,
    step: usize,
}

/// Records that differ in everything, in one cell, or only in pairs.
fn record(id: usize, differ: &str) -> [String; 4] {
    let own = |cell| match differ {
        "twins" => id / 2,
        _ if differ == "all" || differ == cell => id,
        _ => 0,
    };
    [
        PEOPLE[own("who")].into(),
        format!("Invoice {}", [1, 12, 2, 17, 170, 42, 21, 7, 3, 11, 112, 4][own("number")]),
        format!("{}.50", 120 + own("sum") * 15),
        format!("{}:30", 8 + own("time")),
    ]
}

/// The records that are shown next: the same, another page, another order, one more or one fewer.
fn changed(shown: &[usize], dice: &mut Dice) -> Vec<usize> {
    let (mut next, mut others) = (shown.to_vec(), (0..RECORDS).filter(|id| !shown.contains(id)).collect::<Vec<_>>());
    dice.shuffle(&mut others);
    match dice.below(if shown.len() > 1 { 5 } else { 2 }) {
        0 => {}
        1 => next = others.into_iter().take(shown.len()).collect(),
        2 => dice.shuffle(&mut next),
        3 => next.insert(0, others[0]),
        _ => drop(next.remove(dice.below(shown.len()))),
    }
    next
}

pub fn round(trial: &mut Trial) {
    let dice = &mut trial.dice;
    let layout =
        dice.pick(&["table", "table", "inputs", "list", "cards", "grid", "pane", "details", "unheaded", "dialog"]);
    let listed = matches!(layout, "table" | "inputs" | "list" | "cards" | "grid");
    let draw = dice.pick(&["recycle", "redraw", "move"]);
    let key = if listed { dice.pick(&["none", "none", "id", "place"]) } else { "none" };
    let differ = match dice.pick(&["all", "all", "who", "number", "sum", "time", "twins"]) {
        // Twins that are never shown together, or trade nodes, leave nothing to see.
        "twins" if key != "id" => "all",
        differ => differ,
    };
    let mut steps = vec![(0..if listed { 3 + dice.below(3) } else { 1 }).collect::<Vec<_>>()];
    (0..STEPS).for_each(|step| steps.push(changed(&steps[step], dice)));
    let records: Vec<_> = (0..RECORDS).map(|id| record(id, differ)).collect();
    let plan =
        json!({ "layout": layout, "draw": draw, "key": key, "differ": differ, "steps": steps, "records": records });
    let mut held = refs_in(&trial.open(plan), &steps[0], 0);
    for step in 1..=STEPS {
        if trial.dice.one_in(2) {
            trial.server.click("#more");
        } else {
            trial.server.js("advance()");
        }
        let shown = &steps[step];
        if trial.dice.one_in(3) {
            held.extend(refs_in(&trial.server.snapshot(), shown, step));
        }
        for _ in 0..2 {
            let Held { reference, button, record, step: seen } = &held[trial.dice.below(held.len())];
            let place = |shown: &[usize]| shown.iter().position(|id| id == record);
            let (then, stays) = (place(&steps[*seen]), draw == "recycle");
            let possible =
                steps[*seen..=step].iter().all(|shown| place(shown).is_some() && (!stays || place(shown) == then));
            click(trial, reference, &format!("{button} {record}"), possible);
        }
        let cell = ["who", "number", "sum", "time"].iter().position(|cell| *cell == differ).unwrap_or(1);
        let wanted = if trial.dice.one_in(4) { trial.dice.below(RECORDS) } else { trial.dice.pick(shown) };
        if listed && differ != "twins" {
            let target = format!("row={} >> text=delete", records[wanted][cell]);
            click(trial, &target, &format!("Delete {wanted}"), shown.contains(&wanted));
        } else if !listed {
            click(trial, "text=Edit", &format!("Edit {}", shown[0]), true);
        }
    }
}

fn refs_in(page: &Reply, shown: &[usize], step: usize) -> Vec<Held> {
    let of = |button: &'static str| {
        let pattern = Regex::new(&format!(r#""{button}" \[(e\d+)\]"#)).unwrap();
        let found: Vec<_> = pattern.captures_iter(&page.text).map(|found| found[1].to_owned()).collect();
        assert_eq!(found.len(), shown.len(), "{}", page.text);
        found.into_iter().zip(shown).map(move |(reference, &record)| Held { reference, button, record, step })
    };
    of("Edit").chain(of("Delete")).collect()
}

fn click(trial: &mut Trial, target: &str, meant: &str, possible: bool) {
    let arguments = json!({ "target": target, "timeout_ms": if possible { 30_000 } else { BRIEFLY_MS } });
    let (reply, logged) = trial.act("click", arguments, possible);
    trial.require(logged.iter().all(|got| got == meant), &format!("{target} for {meant} reached {logged:?}"), &reply);
    trial.require(reply.failed || logged.len() == 1, &format!("{target} was called a click, with {logged:?}"), &reply);
}
