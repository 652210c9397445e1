//! PDFs that are long, scanned, damaged or made for a form, and profiles that show them in a viewer.

use std::fs;

use crate::harness::*;

#[test]
fn a_profile_that_lasts_reads_a_forms_pdf_without_sending_the_form_again() {
    for engine in [Engine::Cdp, Engine::Bidi] {
        let (site, profile) = (Site::start(), visible_folder());
        site.answer("/report", invoice("EUR 7"))
            .page("/", "<form method=post action=/report><button>Print</button></form>");
        let server = Server::on(engine, |command| command.arg("--user-data-dir").arg(profile.path()));
        server.go(&site.url("/"));
        server.click("text=Print").has("browser_read gives its text");
        server.call("read", json!({})).has("Total due\tEUR 7");
        assert_eq!(site.bodies("/report").len(), 1);
    }
}

#[test]
fn a_file_is_read_page_by_page_or_its_fault_is_named() {
    let (site, server) = (Site::start(), Server::with(&["--caps", "pdf"]));
    let read = |file: &str, content: &str, mut more: Value| {
        fs::write(server.root().join(file), content).unwrap();
        more["file"] = file.into();
        server.attempt("read", more)
    };
    let page = |page| {
        (0..50).map(|line| text_at(50, 800 - 15 * line, &format!("Entry {line} of sheet {page}, caf\\351"))).collect()
    };
    let long = pdf(&(1..=30).map(page).collect::<Vec<_>>());
    let first = read("long.pdf", &long, json!({}));
    first.has("[Page 1 of 30").has("Entry 49 of sheet 1, café").lacks("sheet 30");
    let next = read("long.pdf", &long, json!({ "offset": first.structured["next_offset"] }));
    assert!(next.structured["text"].as_str().unwrap().starts_with("[Page "));
    read("long.pdf", &long, json!({ "page": 30 })).has("sheet 30").lacks("sheet 29");
    read("long.pdf", &long, json!({ "page": 31 })).refused().has("page 31");

    let scan = pdf(&["595 0 0 842 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI".into()]);
    read("scan.pdf", &scan, json!({})).has("no text").has("scan");
    read("cut.pdf", "%PDF-1.4\n1 0 obj", json!({})).refused().has("damaged");
    read("note.pdf", "Hello", json!({})).refused().has("it is no PDF");
    read(".hidden.pdf", &long, json!({})).refused().lacks("Entry");
    read("slow.pdf", &pdf(&[text_at(1, 1, "a").repeat(300_000)]), json!({ "timeout_ms": 600 }))
        .refused()
        .has("time ran out");

    server.go(&site
        .page("/", "<h1>Größe – офис</h1><table><tr><td width=300>An official file<td>1 204,50 €</table>")
        .url("/"));
    server.call("pdf", json!({ "save_as": "printed.pdf" }));
    server.call("read", json!({ "file": "printed.pdf" })).has("Größe – офис\nAn official file\t1 204,50 €");
}
