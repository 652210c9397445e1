//! Tables behind pagers that we know, and pagers that we can only suspect.

use super::Trial;
use crate::harness::*;

pub fn round(trial: &mut Trial) {
    trial.site.page("/rows", "");
    let dice = &mut trial.dice;
    let pager = dice.pick(&["words", "words", "numbers", "arrows", "more", "scroll", "plain", "foreign", "icon"]);
    let size = if pager == "scroll" { 20 } else { 2 + dice.below(6) };
    let (count, discounts) = (2 + dice.below(size * 3), !matches!(pager, "more" | "scroll") && dice.one_in(3));
    let row = |at: usize| {
        let (item, paid) = (["Pump", "Hose", "Valve"][at % 3], ["yes", ""][at % 2]);
        let mut row =
            json!({ "Id": format!("{:03}", at + 1), "Item": item, "Price": format!("{}.50", at % 4), "Paid": paid });
        if discounts && at >= size {
            row["Discount"] = json!(format!("{at}%"));
        }
        row
    };
    let rows: Vec<_> = (0..count).map(row).collect();
    let plan = json!({
        "pager": pager, "size": size, "states": dice.one_in(2), "reloads": dice.one_in(2), "keeps_ends": dice.one_in(2),
        "hides": dice.one_in(3), "delay": dice.pick(&[0, 0, 150]), "rows": rows,
    });
    let (all, names_next) = (!dice.one_in(6), dice.one_in(2));
    let named =
        [("plain", "Next"), ("foreign", "Volgende"), ("icon", "Seuraava")].into_iter().find(|named| named.0 == pager);
    let next = named.filter(|_| all && names_next && count > size).map(|(_, name)| format!("text={name}"));
    let possible = all && (named.is_none() || next.is_some());
    trial.open(plan);
    let (reply, _) = trial.act("table", json!({ "all": all, "next": next, "save_as": "rows.json" }), possible);
    if reply.structured["complete"] != true {
        if possible && !reply.failed {
            trial.refuse("to call it complete", &reply);
        }
        return trial.require(reply.text.contains("incomplete"), "nothing says that it is incomplete", &reply);
    }
    let saved: Vec<Value> =
        serde_json::from_slice(&std::fs::read(trial.server.root().join("rows.json")).unwrap()).unwrap();
    let filled = |row: &Value| {
        let cells = row.as_object().unwrap().iter().filter(|(_, cell)| *cell != "");
        cells.map(|(name, cell)| (name.clone(), cell.to_string())).collect::<std::collections::BTreeMap<_, _>>()
    };
    trial.require(saved.iter().map(filled).eq(rows.iter().map(filled)), "the file is not the table", &reply);
}
