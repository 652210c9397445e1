//! A flow on pages that are drawn anew for each row, from a seed. The page logs which elements were really used.

use std::fs;

use crate::harness::*;

const PAGE: &str = include_str!("mutations.html");

/// FLOW_STEPS and FLOW_SEED make another run. A row has three steps with a target.
#[test]
fn no_change_of_a_page_leads_to_a_wrong_element() {
    let (site, server) = (Site::start(), Server::start());
    let url = site.page("/", PAGE).url("/?seed=0&lot=L-3");
    server.call("flow", json!({ "action": "start" }));
    server.click(&server.go(&url).find("L-3 | L-12 | button"));
    server.fill(&[("#delivery-city", "Town 0"), ("label=Carrier", "Rail")]);
    server.click("#save");
    let inputs = [("seed", "0"), ("lot", "L-3"), ("city", "Town 0")]
        .map(|(name, value)| json!({ "name": name, "value": value }));
    server.call("flow", json!({ "action": "save", "file": "lots.toml", "inputs": inputs })).lacks("!");

    let (mut dice, count) = (Dice::seeded("FLOW_SEED"), setting("FLOW_STEPS", 90) as usize / 3);
    // With a seed below 0, what the job needs is gone, and something like it is there.
    let seeds = (1..=count as i64)
        .map(|number| (number * 1000 + dice.below(1000) as i64) * if number % 15 == 0 { -1 } else { 1 });
    let rows: Vec<_> =
        seeds.map(|seed| (seed, ["L-1", "L-2", "L-12", "L-1-2"][seed.unsigned_abs() as usize % 4])).collect();
    let sheet: String = rows.iter().map(|(seed, lot)| format!("{seed},{lot},Town {seed}\n")).collect();
    fs::write(server.root().join("lots.csv"), format!("seed,lot,city\n{sheet}")).unwrap();
    let reply = server.run_flow(json!({ "action": "run", "file": "lots.toml", "rows": "lots.csv" }));
    let right: Vec<_> =
        rows.iter().filter(|(seed, _)| *seed > 0).map(|(seed, lot)| format!("{lot} Town {seed} Rail")).collect();
    let log = site.log().split_off(1);
    let wrong: Vec<_> = log.iter().filter(|line| !right.contains(line)).collect();
    println!("Figures: {} of {} cosmetic changes replayed, {} wrong elements", log.len(), right.len(), wrong.len());
    assert!(wrong.is_empty() && log.len() * 100 >= right.len() * 95, "{wrong:?}");
    assert!(reply.text.contains(&format!(" {} done", log.len())) && !reply.text.contains("unknown"));
}
