//! The text of PDFs: in the tab, in a frame, and downloaded.

use crate::harness::*;

#[test]
fn a_pdf_is_read_whether_the_tab_shows_it_or_downloads_it() {
    let (site, server) = (Site::start(), Server::start());
    site.answer("/invoice", invoice("EUR 12.50")).page("/", "<a href=/invoice>Invoice</a>");
    server.go(&site.url("/"));
    server.click("link=Invoice");
    server.call("read", json!({})).has("[Page 1 of 1 in \"invoice").has("Invoice\nPumps\t2\nTotal due\tEUR 12.50");
    server.go(&site.url("/"));
    server.call("read", json!({})).lacks("Total");
}

#[test]
fn the_pdfs_in_a_pages_frames_are_read_with_it() {
    let (site, server) = (Site::start(), Server::start());
    site.answer("/a.pdf", invoice("11")).answer("/b.pdf", invoice("22")).answer("/c", invoice("33"));
    let made = "<iframe id=made></iframe><script>fetch('/c').then(answer => answer.blob()).then(blob => { made.src = URL.createObjectURL(blob); log('made') })</script>";
    site.page(
        "/",
        &format!("<h1>Bills</h1><iframe id=a src=/a.pdf></iframe><embed src={}>{made}", site.other_origin("/b.pdf")),
    );
    server.go(&site.url("/"));
    eventually("the page has made its own", || site.log() == ["made"]);
    server.call("read", json!({})).has("due\t11").has("due\t22").has("due\t33").has("[The web page]\nBills");
    server.call("read", json!({ "target": "#a" })).has("due\t11").lacks("due\t22");
}
