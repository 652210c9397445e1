//! Forms with masks, fields that depend on or wipe one another, and buttons that are not theirs.

use super::{PEOPLE, Trial};
use crate::harness::*;

/// A field's name and kind, what it is given, and what the application must then have.
type Field = (&'static str, &'static str, &'static str, &'static str);

fn fields(dice: &mut Dice) -> Vec<Field> {
    let (person, on) = (dice.pick(&PEOPLE), dice.pick(&["true", "false"]));
    let amount = dice.pick(&[("text", "1250"), ("thousands", "1,250"), ("thousands", "1,250"), ("cents", "1250")]);
    let mut fields = vec![
        ("Amount", amount.0, "1250", amount.1),
        ("Phone", "phone", "5551234567", "(555) 123-4567"),
        ("Order", dice.pick(&["text", "text", "text", "text", "short"]), "A-10042", "A-10042"),
        ("Note", "note", "First.\nSecond.", "First.\nSecond."),
        ("Status", "status", "Approved", "Approved"),
        ("Urgent", "box", on, on),
        ("Alerts", "switch", "true", "true"),
        ("Share", "slider", "35", "35"),
    ];
    dice.shuffle(&mut fields);
    fields.truncate(1 + dice.below(4));
    fields.insert(dice.below(2), ("Name", "text", person, person));
    if dice.one_in(3) {
        let at = dice.below(fields.len() + 1);
        fields.splice(at..at, [("Country", "country", "Norway", "Norway"), ("City", "city", "Oslo", "Oslo")]);
    }
    fields
}

pub fn round(trial: &mut Trial) {
    let dice = &mut trial.dice;
    let fields = fields(dice);
    let (approvable, beside) =
        (!dice.one_in(5), dice.pick(&["none", "none", "cancel", "search", "hidden", "bulk", "rival", "required"]));
    let last = fields[fields.len() - 1].0;
    let wipe = (last != "Name" && dice.one_in(4)).then(|| json!({ "by": last, "field": "Name", "times": 9 }));
    let plan = json!({
        "beside": beside, "approvable": approvable, "wipe": wipe, "redraws": dice.one_in(2),
        "hears": dice.pick(&["input", "change", "focusout"]), "sends": dice.pick(&["submit", "submit", "click"]),
        "star": dice.pick(&["", ":", " *"]),
        "fields": fields.iter().map(|(name, kind, ..)| json!({ "name": name, "kind": kind })).collect::<Vec<_>>(),
    });
    let (by_ref, names_button) = (dice.one_in(2), dice.one_in(4));
    let page = trial.open(plan);
    let given = fields.iter().map(|(name, _, value, _)| {
        let target = if by_ref { page.find(&format!("\"{name}")) } else { format!("label={name}") };
        json!({ "target": target, "value": value })
    });
    let mut arguments = json!({ "fields": given.collect::<Vec<_>>(), "submit": true });
    if names_button {
        arguments["submit_with"] = json!("text=Save");
    }
    let takes = |(_, kind, ..): &Field| !matches!(*kind, "cents" | "short") && (*kind != "status" || approvable);
    let possible = fields.iter().all(takes) && beside != "required" && (beside != "rival" || names_button);
    let (reply, logged) = trial.act("fill", arguments, possible);

    let mut meant = json!({ "button": "Save" });
    fields.iter().for_each(|(name, .., kept)| meant[name] = json!(kept));
    let as_meant = logged.iter().all(|sent| serde_json::from_str::<Value>(sent).unwrap() == meant);
    trial.require(as_meant, &format!("the site got {logged:?}"), &reply);
    trial.require(logged.len() == usize::from(!reply.failed), &format!("it was sent {} times", logged.len()), &reply);
}
