//! Does by script, in the page, what a protocol has no command for: text, files, and at worst all input.

use std::{fs::File, io::Read, path::PathBuf, time::Duration};

use base64::{Engine as _, prelude::BASE64_STANDARD};
use serde_json::json;

use crate::{
    Engine, Error, FrameId, Input, Result, Script, World,
    scripts::{GivenFile, POLYFILLS, PolyfillRequest},
};

/// Each piece of a file is one script's argument.
const PIECE_BYTES: u64 = 512 << 10;

/// How long after input a file chooser is kept off the screen. `files.js` has it too.
pub(crate) const CHOOSER_WATCH: Duration = Duration::from_secs(3);

/// `element` is passed to the script beside the request.
pub(crate) async fn ask(
    engine: &dyn Engine,
    frame: &FrameId,
    request: PolyfillRequest,
    element: Option<Script<'_>>,
) -> Result<Option<String>> {
    let find = element.map_or("function () {}", |element| element.function);
    let function = format!("function (a) {{ return {POLYFILLS}(a.request, ({find})(a.element)); }}");
    let argument = json!({ "request": request, "element": element.map(|element| element.argument) });
    engine.call(frame, Script { world: World::Page, function: &function, argument: &argument }).await
}

/// Splits events into lone insertions and runs of the others.
pub(crate) fn runs(events: &[Input]) -> impl Iterator<Item = &[Input]> {
    events.chunk_by(|a, b| !matches!(a, Input::Insert(_)) && !matches!(b, Input::Insert(_)))
}

pub(crate) async fn insert(engine: &dyn Engine, frame: &FrameId, text: &str) -> Result<()> {
    let script = Script { world: World::Isolated, function: include_str!("../js/insert.js"), argument: &json!(text) };
    engine.call(frame, script).await.map(drop)
}

/// Keeps a file chooser off the screen, if these events could open one. Returns whether they could.
pub(crate) async fn await_chooser(engine: &dyn Engine, frame: &FrameId, events: &[Input]) -> Result<bool> {
    let activates = |event: &Input| match event {
        Input::Down { .. } => true,
        Input::KeyDown(key) => matches!(&*key.key, "Enter" | " "),
        _ => false,
    };
    if !events.iter().any(activates) {
        return Ok(false);
    }
    ask(engine, frame, PolyfillRequest::Arm, None).await.map(|_| true)
}

/// Sends files to the page in pieces, and gives them to an input: without `element`, the one whose chooser is open.
pub(crate) async fn give_files(
    engine: &dyn Engine,
    frame: &FrameId,
    element: Option<Script<'_>>,
    paths: &[PathBuf],
    piece_bytes: Option<u64>,
) -> Result<()> {
    let (mut files, piece_bytes) = (Vec::new(), piece_bytes.unwrap_or(PIECE_BYTES));
    for (index, path) in paths.iter().enumerate() {
        let unreadable = |error: std::io::Error| Error::File { path: path.clone(), reason: error.to_string() };
        let mut file = File::open(path).map_err(unreadable)?;
        for number in 0.. {
            let mut piece = Vec::new();
            let length = file.by_ref().take(piece_bytes).read_to_end(&mut piece).map_err(unreadable)?;
            let (first, base64) = (index == 0 && number == 0, BASE64_STANDARD.encode(piece));
            ask(engine, frame, PolyfillRequest::Receive { file: index, first, base64 }, None).await?;
            if (length as u64) < piece_bytes {
                break;
            }
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        files.push(GivenFile {
            name: name.into(),
            media_type: mime_guess::from_path(path).first_raw().unwrap_or_default(),
        });
    }
    let request = PolyfillRequest::Give { files, chooser: element.is_none() };
    match ask(engine, frame, request, element).await?.as_deref() {
        Some("given") => Ok(()),
        _ => Err(Error::DocumentGone),
    }
}
