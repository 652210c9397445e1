//! `browser_record`: starts and stops a trace, a HAR or a video of one tab.

use std::{
    io::{self, Write},
    path::Path,
    time::Instant,
};

use webhelm_engine::{Capture as Native, Error as EngineError};

use super::{har, summary, trace};
use crate::{
    Call, Error, Result,
    operation::{Capture, CaptureAction, RecordingKind},
    parts::{Parts, Recording},
    policy::Destination,
    text,
};

impl RecordingKind {
    fn usual_file(self) -> &'static Path {
        Path::new(match self {
            Self::Trace => "trace.json",
            Self::Har => "network.har",
            Self::Video => "video.mp4",
        })
    }

    fn native(self) -> Option<Native> {
        match self {
            Self::Trace => Some(Native::Trace),
            Self::Har => None,
            Self::Video => Some(Native::Video),
        }
    }
}

pub(crate) async fn capture(parts: &Parts, asked: &Capture, call: &Call) -> Result<()> {
    match asked.action {
        CaptureAction::Start => start(parts, asked, call).await,
        CaptureAction::Stop => stop(parts, asked, call).await,
    }
}

fn destination(parts: &Parts, kind: RecordingKind, save_as: Option<&Path>) -> Result<Destination> {
    let Some(path) = save_as else { return Ok(parts.policy.files.destination_beside(kind.usual_file())?) };
    let wanted = kind.usual_file().extension().unwrap_or_default();
    if !path.extension().is_some_and(|given| given.eq_ignore_ascii_case(wanted)) {
        return Err(Error::Usage(format!("For a {kind}, give save_as a name that ends in .{}.", wanted.display())));
    }
    Ok(parts.policy.authorize_file(path)?)
}

/// A screenshot is blanked just before it is taken, which a video cannot be.
fn would_reveal(parts: &Parts, kind: RecordingKind) -> bool {
    let may_stray = parts.engine.description().attached && !parts.policy.origins().is_empty();
    match kind {
        RecordingKind::Har => false,
        RecordingKind::Trace => may_stray,
        RecordingKind::Video => may_stray || parts.passwords.conceals(),
    }
}

async fn start(parts: &Parts, asked: &Capture, call: &Call) -> Result<()> {
    let (kind, tab) = (asked.kind.unwrap_or(RecordingKind::Trace), parts.tabs.current());
    parts.recordings.lock().retain(|known| parts.engine.monitor().read(|state| state.tab(&known.tab).is_some()));
    if parts.recordings.lock().iter().any(|known| known.kind == kind) {
        return Err(Error::Usage(format!("A {kind} is being recorded already. Stop that first.")));
    } else if would_reveal(parts, kind) {
        return Err(Error::Usage(format!(
            "No {kind} is recorded here: it could show a password, a secret or a page that is closed to you."
        )));
    }
    destination(parts, kind, asked.save_as.as_deref())?;
    match kind.native() {
        Some(native) => parts.engine.start_capture(&tab, native).await?,
        None if parts.client.quirks().few_requests => Err(EngineError::Unsupported("see every request"))?,
        None => {}
    }
    let earlier_requests =
        parts.tabs.read(|tab| tab.requests.iter().next_back().map(|(number, _)| number)).flatten().unwrap_or_default();
    call.say(format!("Recording a {kind} of this tab. Open or reload the page, use it, and then stop."));
    let save_as = asked.save_as.clone();
    parts.recordings.lock().push(Recording { kind, tab, since: Instant::now(), earlier_requests, save_as });
    Ok(())
}

async fn stop(parts: &Parts, asked: &Capture, call: &Call) -> Result<()> {
    let running = parts.recordings.lock().clone();
    let recording = match Vec::from_iter(running.iter().filter(|one| asked.kind.is_none_or(|kind| kind == one.kind)))[..]
    {
        [one] => one,
        _ if running.is_empty() => return Err(Error::Usage("Nothing is being recorded.".into())),
        _ => {
            let kinds = Vec::from_iter(running.iter().map(|one| one.kind.to_string())).join(", ");
            return Err(Error::Usage(format!("Give the kind of one that is being recorded: {kinds}.")));
        }
    };
    // A name that will not do leaves the recording running.
    let (kind, save_as) = (recording.kind, asked.save_as.as_deref().or(recording.save_as.as_deref()));
    let destination = destination(parts, kind, save_as)?;
    let (mut draft, failed) = (destination.draft()?, |error| destination.failed(error));
    parts.recordings.lock().retain(|known| known.kind != kind);
    call.waiting_for(format!("the {kind}"));
    match kind.native() {
        None => har::write(parts, recording, &mut draft, call)?.map_err(failed)?,
        Some(Native::Video) => fetch(parts, recording, Native::Video, &mut draft, call).await?.map_err(failed)?,
        Some(Native::Trace) => {
            let mut raw = tempfile::tempfile().map_err(failed)?;
            fetch(parts, recording, Native::Trace, &mut raw, call).await?.map_err(failed)?;
            let (out, passwords, policy) =
                (draft.reopen().map_err(failed)?, parts.passwords.clone(), parts.policy.clone());
            let sifted = tokio::task::spawn_blocking(move || trace::sift(&raw, out, &passwords, &policy)).await;
            let findings = sifted.map_err(io::Error::from).flatten().map_err(failed)?;
            summary::tell(parts, findings, recording.tab == parts.tabs.current(), call).await;
        }
    }
    let size = text::size(draft.as_file().metadata().map_err(failed)?.len());
    let path = if save_as.is_some() { destination.keep(draft) } else { destination.keep_beside(draft) }?;
    call.say(format!("Saved the {kind}, {size}, to {path}"));
    Ok(())
}

async fn fetch(
    parts: &Parts,
    recording: &Recording,
    native: Native,
    out: &mut (impl Write + Send),
    call: &Call,
) -> Result<io::Result<()>> {
    let mut written = Ok(());
    let mut take =
        |piece: Vec<u8>| written = std::mem::replace(&mut written, Ok(())).and_then(|()| out.write_all(&piece));
    if !parts.engine.stop_capture(&recording.tab, native, &mut take).await? {
        call.say("The browser ran out of room, so the end is missing.");
    }
    let kind = recording.kind;
    if would_reveal(parts, kind) || parts.handed_over.lock().iter().any(|time| time.end > recording.since) {
        return Err(Error::Usage(format!(
            "The {kind} was thrown away: it may show a password, or what the user did in the page."
        )));
    }
    Ok(written)
}
