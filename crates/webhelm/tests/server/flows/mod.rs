//! Flows: recording a job, and running it for the rows of a sheet.

#![cfg(target_os = "linux")]

mod desk;
mod mutations;
mod shell;

use std::fs;

use self::desk::{Desk, PASSWORD};
use crate::harness::*;

fn recorded() -> (Desk, Server) {
    let desk = Desk::start();
    let server = Server::with_files(&[("--secrets", &desk.secrets())], &[]);
    desk.record(&server);
    (desk, server)
}

fn sheet(items: &[&str]) -> String {
    items.iter().fold("item,site,due\n".to_owned(), |sheet, item| format!("{sheet}{item},Perth,2027-04-02\n"))
}

fn run(server: &Server, rows: &str, mut more: Value) -> Reply {
    fs::write(server.root().join(more["rows"].as_str().unwrap_or("rows.csv")), rows).unwrap();
    (more["action"], more["file"]) = ("run".into(), "claim.toml".into());
    more["rows"] = more["rows"].as_str().unwrap_or("rows.csv").into();
    server.run_flow(more)
}

fn results(server: &Server) -> String {
    fs::read_to_string(server.root().join("rows-results.csv")).unwrap()
}

#[test]
fn a_job_that_was_done_once_runs_for_each_row_and_for_none_twice() {
    let (desk, server) = (Desk::start(), Server::start());
    let saved = desk.record(&server);
    saved
        .has("(commits, shows \"Claim * for {{item}} is filed.\")")
        .has("as \"Receipt\"")
        .has("secret PASSWORD")
        .lacks("4. ");
    let file = fs::read_to_string(server.root().join("claim.toml")).unwrap();
    assert!(!file.contains("timber") && file.contains("{{PASSWORD}}") && !file.contains("Boiler"), "{file}");

    let rows = "Claims for April\n\nDUE;Note;Item;Site\n2.4.2027;a;007;Perth\n;;;\n2027-04-03;b;=1+1;lima\n4.4.2027;c;Ivory;Oslo\n2.4.2027;d;007;Perth\n";
    run(&server, rows, json!({})).refused().has("3 done, 1 failed").has("Row 7 failed: Ivory cannot be insured.");
    let claims = ["007|Perth|2027-04-02", "=1+1|Lima|2027-04-03", "007|Perth|2027-04-02"];
    assert_eq!(desk.records.lock().claims[1..], claims);
    assert!(
        results(&server).contains("b,'=1+1,lima,done,Claim 1003 for =1+1 is filed.,R-1003\r\n"),
        "{}",
        results(&server)
    );
    assert_eq!(fs::read_to_string(server.root().join("rows.csv")).unwrap(), rows);

    let mended =
        "item,site,due\nOak,Oslo,2027-04-04\n007,Perth,2027-04-02\n007,Perth,2027-04-02\n=1+1,lima,2027-04-03\n";
    run(&server, mended, json!({})).succeeded().has("4 done (3 earlier)").has("rows-results.csv");
    // A spreadsheet has saved it again, and taken the zeros.
    run(&server, &mended.replace("007", "7"), json!({})).has("2 unknown").has("how a number is spelt");
    assert_eq!(desk.items(), ["007", "=1+1", "007", "Oak"]);
}

#[test]
fn a_workbook_is_read_as_its_cells_show_and_its_results_stay_text() -> Result<(), rust_xlsxwriter::XlsxError> {
    use calamine::{Data, Reader, Xlsx};
    use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

    let ((desk, server), mut book) = (recorded(), Workbook::new());
    book.add_worksheet().write(0, 0, "How to fill this in")?;
    let sheet = book.add_worksheet().write(1, 1, "Claims for April")?.write_row(3, 1, ["DUE", "Site", "item "])?;
    let shown = |format| Format::new().set_num_format(format);
    sheet.write_with_format(4, 1, &ExcelDateTime::from_ymd(2027, 4, 2)?, &shown("m/d/yy"))?.write(4, 2, "Perth")?;
    sheet.write_with_format(4, 3, 7, &shown("000"))?.write_row(6, 1, ["3 Apr 2027", "Oslo", "=1+1"])?;
    sheet.write_row(7, 1, ["2027-04-04", "Lima", "Ivory"])?;
    book.save(server.root().join("rows.xlsx"))?;
    server.run_flow(json!({ "action": "run", "file": "claim.toml", "rows": "rows.xlsx" })).has("Row 8 failed");
    assert_eq!(desk.records.lock().claims[1..], ["007|Perth|2027-04-02", "=1+1|Oslo|2027-04-03"]);

    let mut results: Xlsx<_> = calamine::open_workbook(server.root().join("rows-results.xlsx")).unwrap();
    let cells = results.worksheet_range_at(0).unwrap().unwrap();
    let texts = ["007", "=1+1", "done"].map(|text| Data::String(text.into()));
    assert_eq!([&cells[(1, 2)], &cells[(2, 2)], &cells[(2, 3)]], texts.each_ref());
    Ok(())
}

#[test]
fn a_row_without_confirmation_or_refusal_is_unknown_until_it_is_marked_or_looked_up() {
    let (desk, server) = recorded();
    let rows = sheet(&["Crash", "Pump", "Queue", "Lost"]);
    run(&server, &rows, json!({})).has("1 done, 3 unknown").has("Passed on for review.");
    run(&server, &rows, json!({})).has("3 unknown");
    assert_eq!(desk.items(), ["Crash", "Pump", "Queue"]);
    let mark = |row, status| json!({ "action": "mark", "file": "claim.toml", "rows": "rows.csv", "row": row, "status": status });
    server.refused("flow", mark(3, "failed")).has("Row 3 is done");
    server.call("flow", mark(2, "done"));
    desk.record_check(&server);
    run(&server, &rows, json!({})).has("3 done").has("Row 5 unknown");
    assert_eq!(desk.items(), ["Crash", "Pump", "Queue"]);
}

#[test]
fn a_complaint_beside_a_success_is_no_refusal() {
    let (desk, server) = recorded();
    for _ in 0..2 {
        run(&server, &sheet(&["Mail", "Respelt"]), json!({})).has("2 unknown").lacks("action=repair");
    }
    assert_eq!(desk.items(), ["Mail", "Respelt"]);
}

#[test]
fn a_link_that_acts_commits_though_a_form_follows() {
    let (site, server) = (Site::start(), Server::start());
    let form =
        "<form action=/noted method=post><label>Note <input name=note maxlength=5></label><button>Save</button></form>";
    site.page("/", "<a href=/approve>Approve</a>").page("/noted", "<p>Note saved");
    site.page("/approve", &format!("<script>log('approved')</script>{form}"));
    server.go(&site.url("/"));
    server.call("flow", json!({ "action": "start" }));
    server.click("text=Approve");
    server.call("fill", json!({ "fields": [{ "target": "label=Note", "value": "Fine" }], "submit": true }));
    let inputs = json!([{ "name": "note", "value": "Fine" }]);
    server.call("flow", json!({ "action": "save", "file": "claim.toml", "inputs": inputs })).has("Step 2 may commit");
    for _ in 0..2 {
        run(&server, "note\nToo long", json!({})).has("1 unknown");
    }
    assert_eq!(site.log(), ["approved"; 2]);
}

#[test]
fn results_that_a_person_has_changed_stay_and_one_other_file_takes_their_place() {
    let (_desk, server) = recorded();
    fs::write(server.root().join("rows-results.csv"), "mine").unwrap();
    for _ in 0..2 {
        run(&server, &sheet(&["Pump"]), json!({})).succeeded().has("rows-results (2).csv");
    }
    assert_eq!(results(&server), "mine");
}

#[test]
fn the_whole_sheet_is_checked_first_and_a_dry_run_sends_nothing() {
    let (desk, server) = recorded();
    run(&server, "item,due\nPump,2027-04-02", json!({})).refused().has("no column site");
    run(&server, &sheet(&["Pump", " "]), json!({})).refused().has("item in row 3 is empty");
    run(&server, &sheet(&["Pump"]), json!({ "save_as": "rows.csv" })).refused().has("never written");
    let rows = sheet(&["Pump", "Oh!"]) + "Valve,Mars,2027-04-02";
    let dry = run(&server, &rows, json!({ "dry_run": true }));
    dry.has("2 failed, 1 not run (1 ready)").has("Row 3 failed").has("invalid").has("Row 4 failed").has("Lima");
    assert_eq!(desk.items(), [""; 0]);
    run(&server, &rows, json!({})).has("1 done, 2 failed");
    assert_eq!(desk.items(), ["Pump"]);
}

#[test]
fn a_cell_names_no_secret_and_an_expired_sign_in_is_renewed() {
    let (desk, server) = recorded();
    run(&server, &sheet(&["{{PASSWORD}}", "Expire", "Pump"]), json!({})).succeeded();
    assert_eq!(desk.items(), ["{{PASSWORD}}", "Expire", "Pump"]);
    assert_eq!(desk.records.lock().sign_ins, 3);
    assert!(!fs::read_to_string(server.root().join("claim.toml.journal")).unwrap().contains(PASSWORD));
}

#[test]
fn jobs_work_under_one_sign_in() {
    let (desk, server) = (Desk::start(), Server::start());
    desk.record(&server);
    run(&server, &sheet(&["A1", "A2", "A3", "A4", "A5", "A6"]), json!({ "jobs": 3 })).succeeded();
    assert_eq!((desk.items().len(), desk.records.lock().sign_ins), (6, 1));
}

#[test]
fn rows_from_another_sheet_need_a_choice() {
    let (desk, server) = recorded();
    run(&server, &sheet(&["Pump"]), json!({})).succeeded();
    let both = sheet(&["Pump", "Valve"]);
    run(&server, &both, json!({ "rows": "b.csv" })).refused().has("already run 1 row").has("skip_done");
    run(&server, &both, json!({ "rows": "b.csv", "skip_done": true })).succeeded();
    for _ in 0..2 {
        run(&server, &both, json!({ "rows": "c.csv", "again": true })).succeeded();
    }
    assert_eq!(desk.items(), ["Pump", "Valve", "Pump", "Valve"]);
    fs::rename(server.root().join("claim.toml"), server.root().join("new.toml")).unwrap();
    server.refused("flow", json!({ "action": "run", "file": "new.toml", "rows": "b.csv" })).has("has been renamed");
}

#[test]
fn a_step_that_finds_no_element_fails_its_row_and_can_be_repaired() {
    let (desk, server) = recorded();
    let path = server.root().join("claim.toml");
    fs::write(&path, format!("# Ask the desk first.\n{}", fs::read_to_string(&path).unwrap())).unwrap();
    desk.records.lock().renamed = true;
    let failed = run(&server, &sheet(&["Pump"]), json!({}));
    failed.has("Row 2 failed: step 2").has("Nothing matches button \"File\"").has("action=repair");
    failed.has("The page was \"Desk\".");
    let repair = json!({ "action": "repair", "file": "claim.toml", "step": 2, "field": 4, "target": failed.find("button \"Send") });
    server.call("flow", repair).has("submit with \"Send\"");
    run(&server, &sheet(&["Pump"]), json!({})).succeeded();
    assert_eq!(desk.items(), ["Pump"]);
    assert!(fs::read_to_string(path).unwrap().starts_with("# Ask the desk first."));
}

#[test]
fn a_run_in_the_background_holds_its_session_and_its_journal() {
    let (desk, server) = recorded();
    desk.records.lock().held = vec!["Slow".into()];
    fs::write(server.root().join("rows.csv"), sheet(&["Slow", "Pump"])).unwrap();
    let begin = json!({ "action": "run", "file": "claim.toml", "rows": "rows.csv", "timeout_ms": 1 });
    server.call("flow", begin).has("in the background");
    eventually("the first row is sent", || desk.items() == ["Slow"]);
    server.refused("snapshot", json!({})).has("A flow is running");
    let shown = ConsoleApi::of(&server).get("view?session=default")["flow"].take();
    assert!(shown["total"] == 2 && shown["standing"].as_str().unwrap().contains("under way"), "{shown}");
    let other = json!({ "action": "run", "file": "claim.toml", "rows": "rows.csv", "session": "b" });
    server.refused("flow", other).has("Another run");
    server.call("flow", json!({ "action": "stop", "timeout_ms": 1 })).has("finishing");
    desk.records.lock().held.clear();
    server.attempt("flow", json!({ "action": "status", "timeout_ms": 80_000 })).has("1 done, 1 not run");
}

#[test]
fn one_approval_covers_a_run_and_names_its_rows() {
    let (desk, first) = recorded();
    let policy = format!("version = 1\n[origins]\nallow = ['{}']\n[confirm]\nsubmit = 'approve'", desk.url);
    let files = [("--policy", &*policy), ("--secrets", &desk.secrets())];
    let server =
        Server::ungreeted(Engine::Cdp, |command| give_files(command, &files)).greeted(json!({ "elicitation": {} }));
    fs::copy(first.root().join("claim.toml"), server.root().join("claim.toml")).unwrap();
    fs::write(server.root().join("rows.csv"), sheet(&["Pump", "Valve"])).unwrap();
    for approve in [false, true] {
        assert_eq!(desk.items(), [""; 0]);
        let call = server.begin("flow", json!({ "action": "run", "file": "claim.toml", "rows": "rows.csv" }));
        let question = server.receive(|message| message["method"] == "elicitation/create");
        assert!(question["params"]["message"].as_str().unwrap().contains("for 2 rows"), "{question}");
        let result = json!({ "action": "accept", "content": { "approve": approve } });
        server.write_line(json!({ "jsonrpc": "2.0", "id": question["id"], "result": result }).to_string().as_bytes());
        assert_eq!(server.end(call).failed, !approve);
    }
    assert_eq!(desk.items(), ["Pump", "Valve"]);
}

#[test]
fn a_refused_try_is_not_recorded_and_what_is_amiss_is_warned_of() {
    let (desk, server) = recorded();
    server.call("flow", json!({ "action": "start" }));
    server.go(&format!("{}/new", desk.url));
    for fields in [
        json!([{ "target": "label=Item", "value": "Ivory" }, { "target": "label=Site", "value": "Oslo" }]),
        json!([{ "target": "label=Item", "value": "Pump" }]),
    ] {
        server.call("fill", json!({ "fields": fields, "submit": true }));
    }
    let inputs = json!([{ "name": "item", "value": "Pump" }, { "name": "colour", "value": "red" }]);
    let saved = server.call("flow", json!({ "action": "save", "file": "b.toml", "inputs": inputs }));
    saved
        .has("2. fill \"Site\" = Oslo\n3. fill \"Item\" = {{item}}, and submit")
        .has("No step uses the input colour")
        .lacks("Ivory");

    let site = Site::start();
    server.go(&site.page("/", "<button onclick=log(1)>Book</button>").url("/"));
    server.call("flow", json!({ "action": "start" }));
    server.click("text=Book");
    server.call("flow", json!({ "action": "save", "file": "c.toml" })).has("Nothing showed that step 2 worked");
}

#[test]
fn a_preview_of_a_refused_form_is_no_confirmation() {
    let (site, server) = (Site::start(), Server::start());
    let page = "<h1 id=shown></h1><form onsubmit='shown.textContent = subject.value; if (subject.value != `Brak`) \
        { log(subject.value); this.remove() } return false'><label>Subject <input name=subject></label><button>OK</button></form>";
    server.go(&site.page("/", page).url("/"));
    server.call("flow", json!({ "action": "start" }));
    server.call("fill", json!({ "fields": [{ "target": "label=Subject", "value": "Boiler" }], "submit": true }));
    let inputs = json!([{ "name": "item", "value": "Boiler" }]);
    server.call("flow", json!({ "action": "save", "file": "claim.toml", "inputs": inputs })).has("shows \"{{item}}\"");
    run(&server, "item\nPump\nBrak", json!({})).has("1 done, 1 ");
    assert_eq!(site.log(), ["Boiler", "Pump"]);
}

#[test]
fn version_1_of_a_flow_and_of_its_journal_knows_the_rows_that_it_has_done() {
    let server = Server::start();
    let root = fs::canonicalize(server.root()).unwrap();
    for end in ["toml", "toml.journal"] {
        let stored = fs::read_to_string(in_repository(&format!("crates/webhelm/tests/stored/version-1/flow.{end}")));
        fs::write(root.join(format!("claim.{end}")), stored.unwrap().replace("ROOT", root.to_str().unwrap())).unwrap();
    }
    run(&server, "summary,description,priority\n007,,Trivial\nGate,2027-03-01,minor", json!({}))
        .has("2 done (2 earlier)");
}

#[test]
fn a_flow_that_a_person_has_edited_is_read_or_its_fault_is_named() {
    let (desk, server) = recorded();
    let path = server.root().join("claim.toml");
    let saved = fs::read_to_string(&path).unwrap();
    for (from, to, cause) in [
        ("version = 1", "version = 2", "it has version 2"),
        ("\"{{site}}\"", "\"{{sight}}\"", "{{sight}} is no input"),
        ("commits = true", "comits = true", "step 2: it takes no \"comits\""),
        ("commits = true", "commits = Yes", "write true or false"),
        ("do = \"read\"", "do = “read”", "curly quotation marks"),
        ("do = \"read\"", "do = \"evaluate\"", "step 3: do must be one of"),
    ] {
        fs::write(&path, saved.replace(from, to)).unwrap();
        run(&server, &sheet(&["Pump"]), json!({})).refused().has(cause);
    }
    fs::write(&path, format!("\u{feff}{}", saved.replace("\"read\"", "'Read'").replace('\n', "\r\n"))).unwrap();
    run(&server, &sheet(&["Pump"]), json!({})).succeeded();
    assert_eq!(desk.items(), ["Pump"]);
}
