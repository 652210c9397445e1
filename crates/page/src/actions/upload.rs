//! Gives files to a file input, or to the chooser that a click opens, or else drops them.

use std::{path::PathBuf, sync::Arc, time::Instant};

use webhelm_engine::{FileInput, FrameId, monitor::State};

use crate::{
    Call, Error, Result,
    client::NodeScript,
    element::{Element, Frame},
    input::Presses,
    operation::Upload,
    outcome::Done,
    parts::Parts,
    pipeline::{Action, Ending, Resolved},
    policy::Permit,
    protocol::{Dropped, Way, request},
    resolve::{Aimed, Need},
    safeguards::Act,
    settle::Watch,
    text,
};

pub(crate) struct UploadPlan {
    files: Permit<Vec<PathBuf>>,
    frame: Arc<Frame>,
    target: Option<Element>,
    receiver: Receiver,
}

enum Receiver {
    Input {
        input: Element,
        multiple: bool,
    },
    /// The chooser that this opens.
    Button(Aimed),
    OpenChooser,
}

impl Action for Upload {
    type Plan = UploadPlan;
    type Permit = Permit<FrameId>;

    async fn resolve(&self, parts: &Parts, call: &Call) -> Result<Resolved<Self::Plan>> {
        if self.paths.is_empty() {
            return Err(Error::Usage("paths is empty. Give at least one file.".into()));
        }
        let files = parts.policy.authorize_upload(&self.paths)?;
        let (frame, target) = parts.resolver.resolve_scope(self.target.as_ref(), self.frame.as_deref(), call).await?;
        let receiver = match &target {
            Some(target) => receiver(parts, target, call).await?,
            None => Receiver::OpenChooser,
        };
        let subject = if let Receiver::Input { input, .. } = &receiver { Some(input.clone()) } else { None };
        Ok(Resolved { subject, ..Resolved::in_frame(&frame.clone(), UploadPlan { files, frame, target, receiver }) })
    }

    async fn authorize(&self, plan: &UploadPlan, parts: &Parts, call: &Call) -> Result<Self::Permit> {
        let click = matches!(plan.receiver, Receiver::Button(_));
        let act = Act::Upload { files: plan.files.get(), element: plan.target.as_ref(), click };
        parts.safeguards.authorize(&plan.frame, act, call).await
    }

    async fn act(
        &self,
        plan: UploadPlan,
        permit: Self::Permit,
        watch: &mut Watch,
        parts: &Parts,
        call: &Call,
    ) -> Result<Ending> {
        let files = plan.files.get();
        let (to, multiple, node) = match &plan.receiver {
            Receiver::Input { input, multiple } => (input.to_string(), *multiple, Some(&input.node)),
            Receiver::Button(aimed) => {
                parts.input.press_on(&permit, aimed, &Presses::CLICK, call).await?;
                match await_chooser(parts, watch.since, call).await {
                    Some(multiple) => ("its file chooser".into(), multiple, None),
                    None => return drop_on(parts, &aimed.element, files, call).await,
                }
            }
            Receiver::OpenChooser => {
                let none =
                    || Error::Usage("No file chooser is open. Give the file input, or its button, as target.".into());
                (
                    "the file chooser".into(),
                    parts.tabs.read(|tab| tab.chooser).flatten().ok_or_else(none)?.multiple,
                    None,
                )
            }
        };
        if files.len() > 1 && !multiple {
            return Err(Error::BadValue { target: to, wanted: "one file".into(), given: files.len().to_string() });
        }
        let script = node.map(NodeScript::new);
        let input = match node.zip(script.as_ref()) {
            Some((node, script)) => FileInput::Element(&node.frame().id, script.script()),
            None => FileInput::Chooser(&permit.get().tab),
        };
        let given = call.deliver(parts.engine.set_files(input, files)).await;
        given.or_else(|error| if error.is_dialog() { Ok(()) } else { Err(error) })?;
        call.did(Done::Uploaded { names: names(files), to, dropped: false });
        Ok(Ending::default())
    }
}

fn names(files: &[PathBuf]) -> Vec<String> {
    files.iter().filter_map(|path| Some(text::excerpt(&path.file_name()?.to_string_lossy()))).collect()
}

async fn drop_on(parts: &Parts, zone: &Element, files: &[PathBuf], call: &Call) -> Result<Ending> {
    let (frame, refusal) = (zone.node.frame(), || Error::NoChooser(zone.to_string()));
    let tray = parts.client.ask_about(zone, request::Tray {}).await.ok().flatten().ok_or_else(refusal)?;
    let script = NodeScript::new(&zone.node.document.node(&tray));
    let given = parts.engine.set_files(FileInput::Element(&frame.id, script.script()), files).await;
    let since = parts.settler.arm(frame, call).await?;
    let dropped = call.deliver(parts.client.ask_about(zone, request::DropFiles {})).await?;
    given?;
    let idle = parts.settler.settle(since, call).await?.idle && call.outcome().sent.is_none();
    if dropped == Dropped::Refused || (dropped == Dropped::Page && idle) {
        return Err(refusal());
    }
    call.did(Done::Uploaded { names: names(files), to: zone.to_string(), dropped: true });
    Ok(Ending::default())
}

/// The file input that a target is, labels or holds, which may well be hidden. Else the target is a button.
async fn receiver(parts: &Parts, target: &Element, call: &Call) -> Result<Receiver> {
    let inspected = parts.client.ask_about(target, request::Inspect { widgets: false, several: false }).await?;
    let input = parts.client.issue(&target.node.document, inspected.element);
    match inspected.way {
        Some(Way::File) if input.facts.is("disabled") => Err(Error::Disabled(input.to_string())),
        Some(Way::File) => Ok(Receiver::Input { input, multiple: inspected.multiple }),
        Some(_) => Err(Error::NoChooser(input.to_string())),
        None if parts.client.quirks().real_chooser => Err(Error::RealChooser(target.to_string())),
        None => parts.resolver.await_ready(target, Need::Click, call).await.map(Receiver::Button),
    }
}

/// Whether the chooser that opens takes several files.
async fn await_chooser(parts: &Parts, since: Instant, call: &Call) -> Option<bool> {
    let opened = |state: &State| state.tab(&parts.tabs.current())?.chooser.filter(|chooser| chooser.opened >= since);
    let monitor = parts.engine.monitor();
    tokio::select! {
        chooser = monitor.until(opened) => Some(chooser.multiple),
        _ = parts.settler.settle(since, call) => monitor.read(opened).map(|chooser| chooser.multiple),
    }
}
