//! The browser's own prompts and pickers, and files that are dropped.

use serde_json::json;

use crate::harness::*;

fn asks_nothing_of_a_person(server: &Server) {
    let site = Site::start();
    site.page("/slip", "<h1>Slip 5</h1><script>onload = () => print()</script>").page(
        "/",
        "<a href=tel:+100>Call</a> <a href=yardmeet://join/5 target=_blank>Join</a> <button onclick=\"location = 'sip:gate'\">Ring</button>
        <button onclick=\"print(); log('printed')\">Print</button> <button onclick=\"window.open('/slip')\">Slip</button>
        <button onclick=\"navigator.geolocation.getCurrentPosition(() => log('found'), () => log('refused'))\">Locate</button>
        <button onclick=\"document.body.append(Object.assign(document.createElement('iframe'), { src: 'yardmeet:frame' }))\">Launch</button>
        <button onclick=\"navigator.mediaDevices.getDisplayMedia().catch(() => {})\">Share</button><input id=note onchange=log(value)>",
    );
    server.go(&site.url("/"));
    for (control, address) in
        [("Call", "tel:+100"), ("Join", "yardmeet://join/5"), ("Ring", "sip:gate"), ("Launch", "yardmeet:frame")]
    {
        server.click(&format!("text={control}")).has(&format!("\"{address}\" is for another program"));
    }
    server.click("text=Share").has("permission to use the screen");
    server.click("text=Print").has("Nothing was printed");
    server.click("text=Locate").has("permission to use the location");
    eventually("the refusal", || site.log().len() == 2);
    server.call("type", json!({ "target": "#note", "text": "on\n" }));
    assert_eq!(site.log(), ["printed", "refused", "on"]);
    server.click("text=Slip").has("Slip 5").has("Nothing was printed");
}

#[test]
fn no_prompt_comes_up_without_a_window() {
    asks_nothing_of_a_person(&Server::start());
}

#[test]
#[cfg(target_os = "linux")]
fn no_prompt_comes_up_in_a_window() {
    let screen = Screen::start();
    let server = Server::headed(Engine::chosen(), &screen);
    asks_nothing_of_a_person(&server);
}

#[test]
fn keys_that_a_prompt_keeps_from_the_page_are_not_told_as_typed() {
    let (site, server) = (Site::start(), Server::start());
    site.answer("/away", Answer::redirect("yardmeet://join/5"))
        .page("/", "<a href=/away>Join</a><input id=note oninput=log(value)>");
    server.go(&site.url("/"));
    server.click("text=Join");
    let typed = server.attempt("type", json!({ "target": "#note", "text": "x" }));
    assert_eq!(typed.plain().contains("Typed"), site.log() == ["x"]);
}

#[test]
fn the_pickers_take_a_file_and_give_a_download() {
    let (site, server, _) = open_anew(
        "<button onclick=\"showOpenFilePicker().then(([handle]) => handle.getFile()).then(file => file.text()).then(log)\">Import</button>
        <button onclick=\"showSaveFilePicker({ suggestedName: 'out.csv' }).then(handle => handle.createWritable()).then(async file => {
        await file.write('a,x'); await file.write({ type: 'write', position: 2, data: 'b' }); await file.write(new Blob([',c'])); await file.close() })\">Export</button>
        <button onclick=\"showDirectoryPicker().catch(error => log(error.name))\">Folder</button>",
    );
    std::fs::write(server.root().join("note.txt"), "tide table").unwrap();
    server.call("upload", json!({ "target": "text=Import", "paths": ["note.txt"] }));
    eventually("the file's text", || site.log() == ["tide table"]);
    let exported = server.click("text=Export").has("Downloaded ").lacks("browser_upload").plain();
    let path = exported.split_once("Downloaded ").unwrap().1.split_once(" (").unwrap().0;
    assert_eq!(std::fs::read_to_string(server.root().join(path)).unwrap(), "a,b,c");
    server.click("text=Folder").has("asked for a folder");
    assert_eq!(site.log(), ["tide table", "AbortError"]);
}

#[test]
fn files_are_dropped_on_a_zone_that_has_no_input() {
    let (site, server, _) = open_anew(
        "<div id=zone style=padding:40px ondragover=event.preventDefault()
        ondrop=\"event.preventDefault(); log([...event.dataTransfer.files].map(file => file.name + file.size).join())\">Drop here</div><p id=plain>Not here</p>
        <script>document.ondragover = document.ondrop = event => event.preventDefault(); onchange = () => log('change')</script>",
    );
    for name in ["a.txt", "b.txt"] {
        std::fs::write(server.root().join(name), "tide").unwrap();
    }
    server.refused("upload", json!({ "target": "#plain", "paths": ["a.txt"] })).has("takes no dropped files");
    server
        .call("upload", json!({ "target": "#zone", "paths": ["a.txt", "b.txt"] }))
        .has("Dropped \"a.txt\", \"b.txt\"");
    assert_eq!(site.log(), ["a.txt4,b.txt4"]);
}
