//! `browser_table` on third-party grids, and on the ways in which pages show records.

use std::{fs, process::Command};

use crate::harness::*;

/// Two rows in each hundred are alike, and some cells would not survive being read as numbers.
fn records(count: usize, columns: usize) -> Vec<Vec<String>> {
    let record = |row: usize| {
        let row = if row % 100 == 51 { row - 1 } else { row };
        let own = [format!("{row:05}"), format!("Item \"{row}\", größer"), format!("1.{:03},50", row % 1000)];
        own.into_iter().chain((3..columns).map(|column| format!("{row}/{column}"))).collect()
    };
    (0..count).map(record).collect()
}

fn saved(server: &Server, name: &str) -> Vec<Vec<String>> {
    let rows: Vec<serde_json::Map<String, Value>> =
        serde_json::from_slice(&fs::read(server.root().join(name)).unwrap()).unwrap();
    rows.iter().map(|row| row.values().map(|cell| cell.as_str().unwrap().to_owned()).collect()).collect()
}

fn whole(server: &Server) -> Reply {
    server.call("table", json!({ "all": true, "save_as": "all.json", "timeout_ms": 85_000 }))
}

#[test]
fn ag_grid_is_read_whole_down_and_across() {
    let (site, server) = (Site::start(), Server::start());
    for (count, columns, options) in [(5000, 3, "rowHeight: 20"), (130, 24, "pagination: true, paginationPageSize: 50")]
    {
        let source = records(count, columns);
        site.page("/", &format!(
            "{}<div id=grid style='height: 680px'></div><script>const rows = {};
            const columnDefs = rows[0].map((_, at) => ({{ headerName: 'C' + at, valueGetter: cell => cell.data[at], pinned: !at }}));
            agGrid.createGrid(grid, {{ rowData: rows, columnDefs, {options} }})</script>",
            site.libraries(&["ag-grid-community/dist/ag-grid-community.min.js"]), json!(source)
        ));
        server.call("navigate", json!({ "url": site.url("/"), "expect_text": "Item \"1\"" }));
        server.call("table", json!({})).has("It is incomplete").has("all: true");
        let counted = if count == 5000 { "5,000 of 5,000" } else { "130 of 130" };
        whole(&server).has(counted).has("C0 | C1 | C2").fits(3000);
        assert!(saved(&server, "all.json") == source);
    }
}

#[test]
fn datatables_is_read_from_its_first_page_to_its_last() {
    let (site, server, source) = (Site::start(), Server::start(), records(5000, 3));
    site.page(
        "/",
        &format!(
        "{}<table id=t></table><script>new DataTable('#t', {{ data: {}, pageLength: 100, displayStart: 300, order: [],
        columns: ['No.', 'Item', 'Price'].map(title => ({{ title }})) }})</script>",
        site.libraries(&["jquery/dist/jquery.min.js", "datatables.net/js/dataTables.min.js"]), json!(source)
    ),
    );
    server.go(&site.url("/"));
    whole(&server).has("5,000 of 5,000").has("over 50 pages");
    assert!(saved(&server, "all.json") == source);
}

#[test]
fn a_virtual_table_without_indexes_keeps_rows_that_are_alike() {
    let (_site, server, _) = open(
        "<div id=view style='height: 400px; overflow: auto'><table style='border-spacing: 0'><thead><tr><th>Group<th>Kind<tbody id=body></table></div>
        <script>const rows = Array.from({ length: 16 }, () => Object.assign(body.insertRow(), { innerHTML: '<td><td>Same', style: 'height: 30px' }));
        const [above, below] = [body.insertRow(0), body.insertRow()];
        (view.onscroll = () => {
            const first = Math.min(Math.max(0, Math.floor(view.scrollTop / 30) - 1), 600 - 16);
            [above.style.height, below.style.height] = [first * 30 + 'px', (600 - 16 - first) * 30 + 'px'];
            rows.forEach((row, at) => row.cells[0].textContent = Math.floor((first + at) / 40));
        })()</script>",
    );
    server.call("table", json!({})).has("It is incomplete");
    whole(&server).has("600 of 600");
    assert!(
        saved(&server, "all.json")
            == (0..600).map(|row| vec![(row / 40).to_string(), "Same".into()]).collect::<Vec<_>>()
    );
}

#[test]
fn cards_are_read_with_those_that_a_button_or_scrolling_brings() {
    let add = "<nav><a href=#>One <b>1</b></a><a href=#>Two <b>2</b></a><a href=#>Three <b>3</b></a></nav>
        <div id=list style='display: grid; grid-template-columns: 1fr 1fr 1fr'></div><script>let count = 0;
        function add() { for (let at = 0; at < 20 && count < 50; at++) list.insertAdjacentHTML('beforeend', `<article class=card style='height: 200px'>
            <h3>Pump ${++count}</h3>${count % 2 ? '<span class=badge>Sale</span>' : ''}<p class=price>€ 0${count}</p><p>Depot: Oslo</p></article>`) } add()</script>";
    for more in [
        "<button onclick='setTimeout(() => { add(); this.hidden = count == 50 }, 50)'>Load more</button>",
        "<script>onscroll = () => scrollY + innerHeight > document.body.offsetHeight - 50 && fetch('/log').then(add)</script>",
    ] {
        let (_site, server, _) = open(&format!("{add}{more}"));
        let read = server.call("table", json!({ "all": true }));
        read.has("50 of 50").has("title | badge | price | Depot").has("Pump 50 |  | € 050 | Oslo");
        assert_eq!(read.structured["rows"].as_array().unwrap().len(), 50);
    }
}

#[test]
fn a_failure_midway_keeps_the_rows_and_a_form_or_a_book_has_no_pager() {
    let site = Site::start();
    let page = |number: usize| {
        let pager =
            format!("<p class=pager>{0}-{1} of 8 <a href=/{2}>Next</a>", number * 2 - 1, number * 2, number + 1);
        format!("<table><tr><th>No.<th>Item<tr><td>{number}a<td>x<tr><td>{number}b<td>y</table>{pager}")
    };
    site.page("/1", &page(1)).page("/2", &page(2)).answer("/3", Answer::page("Sorry").status(500));
    site.page("/cart", "<form method=post action=/pay><table><tr><th>Item<th>Sum<tr><td>Pump<td>5</table><button>Previous</button><button>Next</button></form>");
    let server = Server::start();
    server.go(&site.url("/1"));
    server.call("table", json!({ "all": true, "max_rows": 1 })).has("Read 1 of 8").has("max_rows");
    server
        .refused("table", json!({ "all": true, "save_as": "part.json" }))
        .has("Read 4 of 8")
        .has("It is incomplete")
        .has("HTTP 500");
    assert_eq!(saved(&server, "part.json").len(), 4);
    server.go(&site.url("/cart"));
    server.call("table", json!({ "all": true })).has("Read 1 row,").has("\"Next\" [e] may lead to more");
    server.refused("table", json!({ "save_as": "cart.xls" })).has(".csv, .json or .xlsx");
    assert!(!site.was_asked("/pay"));
    let links = "<a rel=prev href=/types.html>Previous</a> <a rel=next href=/traits.html>Next</a>";
    server.go(&site.page("/book.html", &format!("{}{links}", long_table(3))).url("/book.html"));
    server.call("table", json!({ "all": true })).has("Read 3 rows").has("may be incomplete");
    assert!(!site.was_asked("/types.html") && !site.was_asked("/traits.html"));
}

#[test]
fn spreadsheets_get_every_cell_as_text() {
    let (_site, server, _) =
        open("<table><tr><th>Code<th>=Note<tr><td>007<td>=1+1<tr><td>-1.204,50<td>Ünï \"a\", b</table>");
    for name in ["t.csv", "t.xlsx"] {
        server.call("table", json!({ "save_as": name })).has("2 of 2");
    }
    let csv = fs::read_to_string(server.root().join("t.csv")).unwrap();
    assert_eq!(csv, "\u{feff}Code,'=Note\r\n007,'=1+1\r\n\"-1.204,50\",\"Ünï \"\"a\"\", b\"\r\n");
    let script = "import openpyxl, sys; print([(c.value, c.data_type) for row in openpyxl.load_workbook(sys.argv[1]).active for c in row])";
    let python = in_repository("target/venv/bin/python");
    let read =
        Command::new(python).args(["-X", "utf8", "-c", script]).arg(server.root().join("t.xlsx")).output().unwrap();
    let cells =
        "[('Code', 's'), ('=Note', 's'), ('007', 's'), ('=1+1', 's'), ('-1.204,50', 's'), ('Ünï \"a\", b', 's')]\n";
    assert_eq!(String::from_utf8_lossy(&read.stdout), cells, "{read:?}");
}

#[test]
fn tabulator_loses_no_row_though_it_guesses_their_heights() {
    let (site, server, source) = (Site::start(), Server::pooled(), records(400, 3));
    let page = format!(
        "{}<div id=grid></div><script>new Tabulator('#grid', {{ height: 400, data: {}.map(row => ({{ a: row[0], b: row[1], c: row[2] }})),
        columns: ['a', 'b', 'c'].map(field => ({{ field, title: field }})) }})</script>",
        site.libraries(&["tabulator-tables/dist/js/tabulator.min.js", "tabulator-tables/dist/css/tabulator.min.css"]),
        json!(source)
    );
    server.go(&site.page("/", &page).url("/"));
    whole(&server).has("400 of 400");
    assert!(saved(&server, "all.json") == source);
}

#[test]
fn groups_icons_and_figures_are_kept_and_hidden_text_is_not() {
    let tick =
        "<span title=Paid style='display: inline-block; width: 9px; height: 9px; background: url(/tick.png)'></span>";
    let (_site, server, page) = open(&format!(
        "<table><thead><tr><th>Item<th>Price<th>State<tbody><tr><td colspan=3>North
        <tr class=selected><td>Pump<div style='position: relative; left: -9999em'>Retire</div><td><del>120</del><ins>95</ins><td>{tick}
        <tr><td colspan=3>South<tr><td>Hose<span hidden>Locked</span><td>12<td></table>"
    ));
    page.has("Paid");
    let rows = |arguments| server.call("table", arguments).structured["rows"].take();
    assert_eq!(rows(json!({})), json!([["North", "Pump", "120 (struck out) 95", "Paid"], ["South", "Hose", "12", ""]]));
    assert_eq!(rows(json!({ "columns": ["Item", "group"] })), json!([["Pump", "North"], ["Hose", "South"]]));
    server.refused("table", json!({ "columns": ["Cost"] })).has("\"Price\"");
}

#[test]
fn neither_an_overlong_cell_nor_a_cancellation_loses_an_export() {
    let (site, server) = (Site::start(), Server::start());
    let table = format!("<table><tr><th>Id<th>Log<tr><td>1<td>{}<tr><td>2<td>last</table>", "word ".repeat(8000));
    site.page("/", &format!("{table}<p class=pager><a href=/slow>Next</a>")).answer("/slow", Answer::page("").held());
    server.go(&site.url("/"));
    server.call("table", json!({ "save_as": "long.xlsx" })).has("Read 2 rows").has("Cut at 32,767 characters");

    let call = server.begin("table", json!({ "all": true, "save_as": "part.json" }));
    eventually("the next page is asked for", || site.was_asked("/slow"));
    server.notify("notifications/cancelled", json!({ "requestId": call }));
    eventually("the rows so far are saved", || server.root().join("part.json").exists());
    site.release();
    server.snapshot().has("part.json is incomplete: it has the first 2 rows");
    assert_eq!(saved(&server, "part.json")[1], ["2", "last"]);
}

#[test]
fn words_that_hint_at_more_rows_keep_a_table_from_being_called_complete() {
    let (site, server) = (Site::start(), Server::pooled());
    for (before, inside, after, complete) in [
        ("<h2>Orders (57)</h2>", "", "", false),
        ("<p>Total records: 57</p>", "", "", false),
        ("<p>Only the first 2 matches are shown</p>", "", "", false),
        ("", "<tfoot><tr><td colspan=2>57 orders", "", false),
        ("", "<tr><td colspan=2><button aria-expanded=false>Closed</button>", "", false),
        ("", "", "<a href=/all>Show all</a>", false),
        ("<h2>Invoice 1042 (2)</h2>", "<tfoot><tr><td>Total<td>57", "<p>Total: $57.00</p>", true),
    ] {
        let html =
            format!("{before}<table><tr><th>Id<th>Item<tr><td>1<td>Pump<tr><td>2<td>Hose{inside}</table>{after}");
        server.go(&site.page("/", &html).url("/"));
        assert_eq!(server.call("table", json!({ "all": true })).structured["complete"], complete, "{html}");
    }
}

#[test]
fn a_pager_that_is_busy_or_has_failed_is_not_the_end() {
    let table = "<table id=t><tr><th>Id<th>Item<tr><td>1<td>Pump</table>";
    let add = "t.insertRow().innerHTML = `<td>${t.rows.length}<td>Hose`; disabled = t.rows.length == 4";
    let (site, server, _) = open(&format!(
        "{table}<button onclick='disabled = true; setTimeout(() => {{ {add} }}, 1200)'>Load more</button>"
    ));
    server.call("table", json!({ "all": true })).has("Read 3 of 3");
    server.go(&site
        .page("/", &format!("{table}<button onclick=\"this.remove(); fetch('/missing')\">Load more</button>"))
        .url("/"));
    server.call("table", json!({ "all": true })).has("may be incomplete: a request failed");
}

#[test]
fn another_tables_pager_is_left_alone_and_an_empty_page_is_no_end() {
    let table = |id, rows| format!("<table id={id}><tr><th>Id<th>Item{}</table>", "<tr><td>1<td>Pump".repeat(rows));
    let pager = "<nav class=pagination><a href=/expired>Next</a></nav>";
    let (site, server, _) = open(&format!("{}{}{pager}", table("team", 3), table("log", 2)));
    site.page("/expired", &table("log", 0));
    server.call("table", json!({ "target": "#team", "all": true })).has("Read 3 of 3");
    assert!(!site.was_asked("/expired"));
    server.attempt("table", json!({ "target": "#log", "all": true })).has("Read 2 rows").has("incomplete");
}
