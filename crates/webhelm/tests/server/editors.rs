//! Code editors and a terminal, from their packages: read whole, and written exactly.

use std::process::Command;

use serde_json::json;

use crate::harness::*;

const AWKWARD: &str = "if (a) {\n  b(\"第二\", [\n\n\tc;\n}\n";

/// `make` is a module that puts an editor with the text `old` into `box`, and defines `held`.
fn open_editor(make: &str) -> (Site, Server, Reply) {
    let folder = tempfile::tempdir().unwrap();
    let entry = folder.path().join("page.js");
    std::fs::write(&entry, format!("{make}; document.querySelector('button').onclick = () => fetch('/held', {{ method: 'POST', body: held() }})")).unwrap();
    let mut bundler = Command::new(node_modules().join(".bin/esbuild"));
    bundler.env("NODE_PATH", node_modules()).arg(entry).args([
        "--bundle",
        "--log-level=error",
        "--loader:.ttf=empty",
        "--outdir=out",
    ]);
    assert!(bundler.current_dir(&folder).status().unwrap().success());
    let made = |name: &str| std::fs::read_to_string(folder.path().join("out").join(name)).unwrap_or_default();
    let (site, server) = (Site::start(), Server::start());
    site.answer("/page.js", Answer::text(&made("page.js"))).answer("/held", Answer::text("")).page("/", &format!(
        "<!doctype html><style>{}</style><div id=box style=height:300px;width:700px></div><button>Save</button>
        <script>var old = Array.from({{ length: 400 }}, (_, row) => `row_${{row}} = 1`).join('\\n')</script><script src=/page.js charset=utf-8></script>",
        made("page.css")
    ));
    let page = server.call("navigate", json!({ "url": site.url("/"), "timeout_ms": 60_000 }));
    (site, server, page)
}

fn is_read_whole_and_written_exactly(make: &str) -> Server {
    let (site, server, page) = open_editor(make);
    let editor = page.lacks("\"12\"").fits(500).find("textbox");
    for format in ["value", "text"] {
        server
            .call("read", json!({ "target": editor, "format": format }))
            .has("row_0 = 1\nrow_1 = 1")
            .has("row_399 = 1");
    }
    let long: String = (0..300).map(|row| format!("  new_{row} = (\n")).collect();
    for text in [AWKWARD, &long, ""] {
        server.fill(&[(&editor, text)]).has("Filled");
        server.click("text=Save");
        assert_eq!(site.bodies("/held").pop().unwrap(), text);
    }
    server.fill(&[(&editor, &long)]);
    server
}

#[test]
fn code_mirror_5() {
    let server = is_read_whole_and_written_exactly(
        "import CodeMirror from 'codemirror5'; import 'codemirror5/lib/codemirror.css';
        box.innerHTML = '<label for=t>Script</label><textarea id=t></textarea>'; box.style.height = 'auto'; t.value = old;
        const editor = window.editor = CodeMirror.fromTextArea(t, { lineNumbers: true }), held = () => editor.getValue()",
    );
    server.call("snapshot", json!({ "find": "new_299" })).has("textbox \"Script\"").has("new_299");
    server.js("editor.setOption('readOnly', true)");
    server.refused_fill(&[("label=Script", "x")]).has("read-only");
}

#[test]
fn code_mirror_6() {
    is_read_whole_and_written_exactly(
        "import { basicSetup, EditorView } from 'codemirror';
        const extensions = [basicSetup, EditorView.theme({ '&': { height: '300px' } })];
        const view = new EditorView({ parent: box, doc: old, extensions }), held = () => '' + view.state.doc",
    );
}

#[test]
fn ace() {
    is_read_whole_and_written_exactly(
        "import ace from 'ace-builds'; const editor = ace.edit(box, { value: old }), held = () => editor.getValue()",
    );
}

const MONACO: &str = "import * as monaco from 'monaco-editor/esm/vs/editor/edcore.main.js';
    const editor = monaco.editor.create(box, { value: old }), held = () => editor.getValue()";

#[test]
fn monaco_that_the_page_publishes() {
    is_read_whole_and_written_exactly(&format!("{MONACO}; window.monaco = monaco"));
}

#[test]
fn monaco_that_the_page_keeps_to_itself() {
    is_read_whole_and_written_exactly(MONACO).snapshot().has("(the lines in view)");
}

#[test]
fn a_terminal_is_read_with_its_scrollback_and_takes_lines() {
    let (site, server, page) = open_editor(
        "import { Terminal } from '@xterm/xterm'; import '@xterm/xterm/css/xterm.css';
        const terminal = new Terminal({ rows: 10, convertEol: true }); let typed = ''; const held = () => typed;
        terminal.open(box); terminal.write(old + '\\n$ '); terminal.onData(keys => { typed += keys; terminal.write(keys.replace('\\r', '\\n')) })",
    );
    let terminal = page.has("terminal").has("row_399").lacks("row_300").find("textbox");
    server
        .call("read", json!({ "target": terminal }))
        .has("row_0 = 1\nrow_1 = 1")
        .has("row_399 = 1")
        .lacks("Only the lines");
    let fields = json!([{ "target": terminal, "value": "cd 'my files'\nmake | cat" }]);
    server
        .call("fill", json!({ "fields": fields, "submit": true }))
        .has("Typed it into the terminal")
        .has("make | cat");
    server.click("text=Save");
    assert_eq!(site.bodies("/held"), ["cd 'my files'\rmake | cat\r"]);
}

#[test]
fn the_ref_of_one_of_two_editors_outlives_its_focus() {
    let (site, server, page) = open_editor(
        "import CodeMirror from 'codemirror5'; import 'codemirror5/lib/codemirror.css';
        box.innerHTML = '<input aria-label=Name><div></div><div hidden></div>'; box.style.height = 'auto';
        const [editor] = [...box.querySelectorAll('div')].map(tab => CodeMirror(tab, { value: 'old' })), held = () => editor.getValue(); editor.focus()",
    );
    let editor = page.find("textbox \"\"");
    server.fill(&[("label=Name", "VAT"), (&editor, "new")]).has(&format!("[{editor}] = \"new\""));
    server.click("text=Save");
    assert_eq!(site.bodies("/held"), ["new"]);
}
