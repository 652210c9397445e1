//! Gives files to a file input, or to the chooser that a click opens.

use std::time::Instant;

use webhelm_engine::{FileInput, monitor::State};

use super::{Ending, press::Presses};
use crate::{
    Browser, Call, Error, Result,
    client::NodeScript,
    element::Element,
    operation::Upload,
    protocol::{Way, request},
    resolve::Need,
    safeguards::Act,
    text,
};

impl Browser {
    pub(crate) async fn upload(&mut self, upload: &Upload, call: &Call) -> Result<()> {
        if upload.paths.is_empty() {
            return Err(Error::Usage("paths is empty. Give at least one file.".into()));
        }
        let files = self.policy.authorize_upload(&upload.paths)?;
        let files = files.get();
        let (frame, target) = self.resolve_scope(upload.target.as_ref(), upload.frame.as_deref(), call).await?;
        let input = match &target {
            Some(target) => self.file_input(target).await?,
            None => None,
        };
        let button = match target.as_ref().filter(|_| input.is_none()) {
            Some(button) if self.description().quirks.real_chooser => {
                return Err(Error::RealChooser(button.to_string()));
            }
            Some(button) => Some(self.await_ready(button, Need::Click, call).await?),
            None => None,
        };
        let act = Act::Upload { files, element: target.as_ref(), click: button.is_some() };
        let permit = self.authorize(&frame, act, call).await?;
        let watch = self.watch(&frame, call).await?;

        let (place, multiple) = match (&input, button) {
            (Some((input, multiple)), _) => (input.to_string(), *multiple),
            (None, Some(aimed)) => {
                self.press_on(&permit, &aimed, &Presses::CLICK, call).await?;
                (
                    "its file chooser".to_owned(),
                    self.await_chooser(watch.since, call).await.ok_or(Error::NoChooser(aimed.element.to_string()))?,
                )
            }
            (None, None) => {
                let open = self.engine.monitor().read(|state| state.tab(&self.current)?.chooser);
                let none =
                    || Error::Usage("No file chooser is open. Give the file input, or its button, as target.".into());
                ("the file chooser".to_owned(), open.ok_or_else(none)?.multiple)
            }
        };
        if files.len() > 1 && !multiple {
            return Err(Error::BadValue { target: place, wanted: "one file".into(), given: files.len().to_string() });
        }
        let given = match &input {
            Some((input, _)) => {
                self.engine
                    .set_files(FileInput::Element(&input.node.frame().id, NodeScript::new(&input.node).script()), files)
                    .await
            }
            None => self.engine.set_files(FileInput::Chooser(&permit.get().tab), files).await,
        };
        given.map_err(Error::from).or_else(|error| if error.is_dialog() { Ok(()) } else { Err(error) })?;
        let names: Vec<_> =
            files.iter().filter_map(|path| Some(text::excerpt(&path.file_name()?.to_string_lossy()))).collect();
        call.say(format!("Gave {} to {place}.", text::list(&names, 10, ", ")));
        self.conclude(watch, Ending::default(), &upload.expect, call).await
    }

    /// The file input that a target is, labels or holds, and whether it takes several files. It may well be hidden.
    async fn file_input(&self, target: &Element) -> Result<Option<(Element, bool)>> {
        let inspected = self.page().ask_about(target, request::Inspect { widgets: false }).await?;
        let input = self.issue(&target.node.document, inspected.element);
        match inspected.way {
            Some(Way::File) if input.facts.is("disabled") => Err(Error::Disabled(input.to_string())),
            Some(Way::File) => Ok(Some((input, inspected.multiple))),
            Some(_) => Err(Error::NoChooser(input.to_string())),
            None => Ok(None),
        }
    }

    /// Whether the chooser that opens takes several files.
    async fn await_chooser(&self, since: Instant, call: &Call) -> Option<bool> {
        let opened = |state: &State| state.tab(&self.current)?.chooser.filter(|chooser| chooser.opened >= since);
        let monitor = self.engine.monitor();
        tokio::select! {
            chooser = monitor.until(opened) => Some(chooser.multiple),
            _ = self.settle(since, call) => monitor.read(opened).map(|chooser| chooser.multiple),
        }
    }
}
