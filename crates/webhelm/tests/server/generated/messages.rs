//! Saves that are taken, refused or met with silence, alone and in a batch.

use super::{BRIEFLY_MS, Trial};
use crate::harness::*;

const SAVES: usize = 5;
const SAVED: &str = "Record saved";

/// Where a save is sent, and what the page then says.
const ANSWERS: [(&str, &str); 6] = [
    ("/stored", SAVED),
    ("/stored", SAVED),
    ("/stored", SAVED),
    ("/stored", ""),
    ("/refused", "The code is malformed"),
    ("/ignored", "There are unsaved changes"),
];

pub fn round(trial: &mut Trial) {
    trial.site.page("/stored", "").page("/ignored", "").answer("/refused", Answer::text("").status(422));
    let dice = &mut trial.dice;
    let answers = [(); SAVES].map(|()| dice.pick(&ANSWERS));
    let plan = json!({
        "mark": dice.pick(&["role", "live", "named", "plain"]), "lasts": dice.pick(&["piles", "stays", "flashes", "leaves"]),
        "answers": answers.map(|(path, says)| json!({ "path": path, "says": says })),
    });
    let in_batch = dice.one_in(3);
    trial.open(plan);
    if in_batch {
        return batch(trial, &answers);
    }
    for (path, says) in answers {
        let expects = trial.dice.one_in(2);
        let possible = !expects || says == SAVED;
        let mut arguments = json!({ "target": "#save" });
        if expects {
            arguments["expect_text"] = json!("saved");
            arguments["timeout_ms"] = json!(if possible { 30_000 } else { BRIEFLY_MS * 3 });
        }
        let (reply, logged) = trial.act("click", arguments, possible);
        trial.require(possible || reply.failed, &format!("expect_text passed on {says:?}"), &reply);
        if logged.is_empty() {
            // Time ran out before the page had its answer, so the next call would start in the midst of this one.
            return trial.require(reply.failed, "a click that never came was called done", &reply);
        }
        let told = reply.text.contains(path) && reply.text.contains(says) && !reply.text.contains("Nothing changed");
        trial.require(told || reply.failed, &format!("{path} and {says:?} were not told"), &reply);
    }
}

fn batch(trial: &mut Trial, answers: &[(&str, &str)]) {
    let steps = vec![json!({ "do": "click", "target": "#save" }); SAVES];
    let (reply, logged) = trial.act("batch", json!({ "steps": steps }), true);
    trial.actions += SAVES as u64 - 1;
    trial.require(reply.failed || logged.len() == SAVES, &format!("the site got {logged:?}"), &reply);
    for (number, (path, says)) in (1..).zip(&answers[..logged.len()]) {
        let from_step = reply.text.split_once(&format!("{number}. Clicked")).unwrap_or_default().1;
        let own = from_step.split(&format!("\n{}. ", number + 1)).next().unwrap();
        trial.require(own.contains(path) && own.contains(says), &format!("step {number} lacks {says:?}"), &reply);
    }
}
