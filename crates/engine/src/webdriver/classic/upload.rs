//! Gives files to an input with the driver's Send Keys, or by script where the driver cannot have them.

use std::path::PathBuf;

use serde_json::json;

use super::{Classic, frames::element_id};
use crate::{Error, FrameId, Result, Script, polyfills};

impl Classic {
    pub(super) async fn send_files(&self, frame: &FrameId, element: Script<'_>, paths: &[PathBuf]) -> Result<()> {
        let driver = &self.driver;
        let by_script = driver.trident.is_none();
        let placed = match driver.session.send_files(paths).await {
            Ok(placed) => placed,
            Err(_) if by_script => return polyfills::give_files(self, frame, Some(element), paths, None).await,
            Err(_) => return Err(Error::NotInIe("files reach another machine only through a Selenium Grid.")),
        };
        // IE's driver types the names into the real dialog.
        if !by_script
            && (placed.iter().any(|path| path.parent() != placed[0].parent())
                || placed.len() > 1 && driver.session.grid)
        {
            return Err(Error::NotInIe("files that go to one input must be in one folder on the browser's machine."));
        }
        // The driver adds to the files that the input has.
        let function =
            format!("function (a) {{ var el = ({})(a); if (el) el.value = ''; return el; }}", element.function);
        let input = driver.run(frame, Script { function: &function, ..element }).await?;
        let input = driver.at(frame, || driver.reference(input)).await?;
        let command = format!("/element/{}/value", element_id(&input).ok_or(Error::DocumentGone)?);
        let lines: Vec<_> = placed.iter().map(|path| path.to_string_lossy()).collect();
        let given = driver.post(frame, &command, json!({ "text": lines.join("\n") })).await;
        driver.be_wary();
        match given {
            // A driver on loopback may be at the far end of a tunnel, without our files.
            Err(Error::Protocol { .. }) if by_script => {
                polyfills::give_files(self, frame, Some(element), paths, None).await
            }
            given => given.map(drop),
        }
    }
}
