//! Downloads and uploads.

use std::fs;

use crate::harness::*;

#[test]
fn every_kind_of_download_is_named_with_its_path_and_none_overwrites() {
    let (site, server, _) = open_anew(
        "<a id=a href=/report>a</a><a id=b href=/report download>b</a><a id=c href=/report target=_blank>c</a>
        <button id=d onclick=\"var a = document.createElement('a'); a.href = window.URL.createObjectURL(new Blob(['a,b'])); a.download = 'report.csv'; a.click()\">d</button>",
    );
    site.answer("/report", Answer::attachment("report.csv", "a,b"));
    let folder = fs::canonicalize(server.root()).unwrap().join("downloads");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("report.csv"), "mine").unwrap();
    for (number, target) in (2..).zip(["#a", "#b", "#c", "#d"]) {
        let path = folder.join(format!("report ({number}).csv"));
        server.click(target).has(&format!("! Downloaded {} (3 bytes)", path.display()));
        assert_eq!(fs::read_to_string(path).unwrap(), "a,b");
    }
    server.go(&site.url("/report")).has("report (6).csv");
    assert_eq!(fs::read_to_string(folder.join("report.csv")).unwrap(), "mine");
}

#[test]
fn an_unfinished_download_is_not_passed_off_as_a_file() {
    let (site, server, _) = open_anew("<a href=/big>Get</a>");
    site.answer(
        "/big",
        Answer::attachment("big.bin", &"x".repeat(5000)).header("content-type", "application/zip").unfinished(),
    );
    server
        .call("click", json!({ "target": "a", "timeout_ms": 3000 }))
        .has("Still busy")
        .has("big.bin")
        .lacks("Downloaded");
    assert!(!server.root().join("downloads").exists());
    site.release();
    server.call("wait", json!({})).has("big.bin (5,000 bytes)");
}

#[test]
fn a_file_goes_to_the_chooser_of_the_current_tab() {
    let (site, server) = (Site::start(), Server::start());
    let page = "<input type=file id=f hidden onchange=log(location.pathname)><button onclick=f.click()>Attach</button>";
    site.page("/a", page).page("/b", page);
    fs::write(server.root().join("a.txt"), "A").unwrap();
    server.go(&site.url("/a"));
    server.click("button").has("asks for a file");
    server.call("tabs", json!({ "action": "new", "url": site.url("/b") }));
    server.click("button").has("asks for a file");
    server.call("tabs", json!({ "action": "select", "tab": "t1" }));
    server.call("upload", json!({ "paths": ["a.txt"] }));
    eventually("a page has the file", || !site.log().is_empty());
    assert_eq!(site.log(), ["/a"]);
}

#[test]
fn files_reach_an_input_a_label_a_button_and_an_open_chooser() {
    let (site, server, page) = open_anew(
        "<input type=file multiple aria-label=Many><label>Styled<input type=file hidden></label>
        <button onclick=\"var i = document.createElement('input'); i.type = 'file'; i.onchange = read; i.click()\">Attach</button>
        <script>async function read(e) { for (var f of [...e.target.files]) log(f.name + ':' + await f.text()) } onchange = read</script>",
    );
    fs::write(server.root().join("a ü.txt"), "A").unwrap();
    fs::write(server.root().join("b.txt"), "B").unwrap();
    let mut expected = Vec::new();
    let mut received = |files: &[&'static str]| {
        expected.extend_from_slice(files);
        eventually("the page has read the files", || site.log() == expected);
    };
    server
        .call("upload", json!({ "target": page.find("Many"), "paths": ["a ü.txt", "b.txt"] }))
        .has("= \"a ü.txt, b.txt\"");
    received(&["a ü.txt:A", "b.txt:B"]);
    server.call("upload", json!({ "target": page.find("Styled"), "paths": "b.txt" }));
    received(&["b.txt:B"]);
    server.call("upload", json!({ "target": "text=Attach", "paths": ["b.txt"] }));
    received(&["b.txt:B"]);
    server.click("text=Attach").has("browser_upload");
    server.call("upload", json!({ "paths": ["a ü.txt"] }));
    received(&["a ü.txt:A"]);
}

#[test]
fn a_large_file_and_an_empty_one_arrive_whole_and_with_their_types() {
    let (site, server, _) = open(
        "<input type=file multiple><script>onchange = async e => { for (var file of e.target.files) {
        var bytes = new Uint8Array(await file.arrayBuffer());
        log([file.type, bytes.length, bytes.every((byte, at) => byte == at % 251)]) } }</script>",
    );
    fs::write(server.root().join("large.png"), (0..3u32 << 20).map(|at| (at % 251) as u8).collect::<Vec<_>>()).unwrap();
    fs::write(server.root().join("empty.txt"), "").unwrap();
    server.call("upload", json!({ "target": "input", "paths": ["large.png", "empty.txt"] }));
    eventually("the page has read both", || site.log().len() == 2);
    assert_eq!(site.log(), ["image/png,3145728,true", "text/plain,0,true"]);
}

#[test]
fn a_large_file_that_a_page_makes_is_saved_whole() {
    let (_site, server, _) = open_anew(
        "<a id=a download=made.bin>Save</a><script>
        a.href = URL.createObjectURL(new Blob([new Uint8Array(7e6).map((_, at) => at % 251)]))</script>",
    );
    server.call("click", json!({ "target": "a", "timeout_ms": 60_000 })).has("made.bin (7,000,000 bytes)");
    let saved = fs::read(server.root().join("downloads/made.bin")).unwrap();
    assert!(saved.iter().enumerate().all(|(at, byte)| usize::from(*byte) == at % 251));
}

#[test]
fn an_upload_that_cannot_work_says_why() {
    let (_site, server, _) = open_anew("<input type=file id=one><button>Idle</button>");
    fs::write(server.root().join("a.txt"), "A").unwrap();
    let refused = |target: &str, paths: &[&str]| server.refused("upload", json!({ "target": target, "paths": paths }));
    refused("#one", &["missing.txt"]).has("missing.txt").has("No such file");
    refused("#one", &["."]).has("not a file");
    refused("#one", &["a.txt", "a.txt"]).has("takes one file");
    refused("button", &["a.txt"]).has("opened no file chooser");
    server.refused_fill(&[("#one", "a.txt")]).has("browser_upload");
}
