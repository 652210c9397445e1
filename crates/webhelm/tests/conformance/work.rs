//! Whole jobs in one call: a table over its pages, widgets that the page draws, and batches.

use crate::harness::*;

#[test]
fn a_table_is_found_in_a_frame_and_read_over_its_pages() {
    let site = Site::start();
    for (page, rows, pager) in [
        ("/1", "<tr><td rowspan=2>Oslo<td>007<td>1.204,50<tr><td>008<td>", "<b>1</b> <a href='/2?page=2'>2</a>"),
        ("/2", "<tr><td>Bergen<td>009<td>5<tr><td>Bergen<td>009<td>5", "<a href='/1?page=1'>1</a> <b>2</b>"),
    ] {
        site.page(page, &format!(
            "<table><tr><td>Menu<td><table><tr><td colspan=3>Stock<tr><th rowspan=2>Depot<th colspan=2>Part<tr><th>No.<th>Price{rows}
            <tr><td colspan=3>{pager}</table></table>"
        ));
    }
    site.page("/", "<h1>Desk</h1><iframe src=/2 width=600 height=300></iframe>");
    let server = Server::pooled();
    server.go(&site.url("/"));
    server.call("table", json!({})).has("Read 2 rows").has("it has other pages");
    let read = server.call("table", json!({ "all": true }));
    read.has("Read 4 of 4 rows").has("over 2 pages").has("Depot | Part No. | Part Price");
    assert_eq!(
        read.structured["rows"],
        json!([["Oslo", "007", "1.204,50"], ["Oslo", "008", ""], ["Bergen", "009", "5"], ["Bergen", "009", "5"]])
    );
}

#[test]
fn a_batch_resolves_each_step_in_turn_and_stops_at_a_failure() {
    let (site, server) = (Site::start(), Server::pooled());
    site.page("/", "<a href=/form>New</a>").page(
        "/form",
        "<div role=combobox aria-label=City tabindex=0 id=city onclick=\"list.style.display = ''\">None</div>
        <div id=list style='display: none' onclick=\"city.innerHTML = (event.target || event.srcElement).innerHTML; this.style.display = 'none'\">
        <p role=option>Bergen<p role=option>Oslo</div>
        <button onclick=\"if (confirm('File it?')) { log(city.innerHTML); said.innerHTML = 'Filed 7' }\">File</button><p id=said></p>",
    );
    let steps = json!([
        { "do": "navigate", "url": site.url("/") }, { "do": "click", "target": "link=New" },
        { "do": "fill", "fields": [{ "target": "label=City", "value": "Oslo" }] }, { "do": "click", "target": "text=File" },
        { "do": "dialog", "accept": true, "expect_text": "Filed" }, { "do": "read", "target": "#said" },
    ]);
    let done = server.call("batch", json!({ "steps": steps }));
    done.has("3. Chose \"Oslo\"").has("6. \"Filed 7\"").has("button \"File\" [e]\n\"Filed 7\"").lacks("Dialog open");

    let again = json!({ "do": "click", "target": "text=File" });
    server
        .refused("batch", json!({ "steps": [again, { "do": "clik" }] }))
        .has("Nothing was done. In step 2")
        .has("browser_click");
    let steps = json!([{ "do": "hover", "target": "#said" }, { "do": "click", "target": "text=Absent", "timeout_ms": 100 }, again]);
    server
        .refused("batch", json!({ "steps": steps }))
        .has("1. ")
        .has("2. Failed: Nothing matches")
        .has("Stopped at step 2 of 3")
        .lacks("Dialog");
    assert_eq!(site.log(), ["Oslo"]);
}

fn claims_of_1999() -> Site {
    let site = Site::start();
    let layout =
        |inner: &str| format!("<table width=100%><tr><td bgcolor=silver><table><tr><td>{inner}</table></table>");
    let form = "<script>function lookUp() { window.open('/lookup', 'lookup', 'width=400,height=300') }
        function file() { if (confirm('File this claim?')) document.forms[0].submit() }</script>
        <form action=/filed method=post><table><tr><td><font size=2>Policy:</font><td><input name=policy readonly>
        <img src=/img/lookup.gif width=16 height=16 onclick=lookUp()><tr><td>Kind:<td><select name=kind><option>Fire<option>Flood</select>
        <tr><td>Amount:<td><input name=amount><tr><td onclick=file()><b>File</b><td onclick=document.forms[0].reset()>Clear</table></form>";
    let lookup = "<script>function pick(policy) { opener.document.forms[0].policy.value = policy; window.close() }</script>
        <table border=1><tr><th>Policy<th>Holder<tr><td onclick=\"pick('P-007')\">P-007<td>North Mill<tr><td onclick=\"pick('P-008')\">P-008<td>South Mill</table>";
    site.answer("/", Answer::text("<frameset cols=150,*><frame name=menu src=/menu><frame name=work src=/welcome></frameset>").header("content-type", "text/html"))
        .page("/menu", &layout("<table><tr><td onclick=\"parent.work.location = '/claim'\">New claim<tr><td onclick=\"top.close()\">Log off</table>"))
        .page("/welcome", &layout("Welcome"))
        .page("/claim", &layout(form))
        .page("/lookup", &layout(lookup))
        .page("/filed", &layout("Claim C-4471 is filed."));
    site
}

fn file_a_claim(site: &Site, server: &Server) {
    let desk = server.go(&site.url("/"));
    let form = server.click(&desk.find("clickable \"New claim"));
    let popup = server.click(&form.find("clickable \"lookup"));
    popup.has("clickable \"P-008\" [e] | South Mill");
    server.click(&popup.find("clickable \"P-008")).has("= \"P-008\"");
    server.fill(&[(&form.find("select \"Kind"), "Flood"), (&form.find("textbox \"Amount"), "1204.50")]);
    server.click(&form.find("clickable \"File")).has(&dialog("confirm", "File this claim?"));
    server.call("dialog", json!({ "accept": true })).has("Claim C-4471 is filed.");
    assert_eq!(site.bodies("/filed"), ["policy=P-008&kind=Flood&amount=1204.50"]);
}

#[test]
fn a_claim_is_filed_in_a_frameset_of_1999_in_seven_calls() {
    file_a_claim(&claims_of_1999(), &Server::start());
}

#[test]
fn a_flow_files_further_claims_there() {
    let (site, server) = (claims_of_1999(), Server::start());
    server.go(&site.url("/"));
    server.call("flow", json!({ "action": "start" }));
    file_a_claim(&site, &server);
    let inputs = [("policy", "P-008"), ("kind", "Flood"), ("amount", "1204.50")];
    let inputs = inputs.map(|(name, value)| json!({ "name": name, "value": value }));
    server.call("flow", json!({ "action": "save", "file": "claim.toml", "inputs": inputs })).has("Claim * is filed.");
    std::fs::write(server.root().join("rows.csv"), "policy,kind,amount\nP-007,Fire,1\nP-00,Fire,2\nP-008,Fire,3")
        .unwrap();
    let run = json!({ "action": "run", "file": "claim.toml", "rows": "rows.csv" });
    server.run_flow(run).has("2 done, 1 failed").has("Row 3 failed");
    assert_eq!(site.bodies("/filed")[1..], ["policy=P-007&kind=Fire&amount=1", "policy=P-008&kind=Fire&amount=3"]);
}
