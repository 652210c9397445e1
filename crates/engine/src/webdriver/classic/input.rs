//! Sends input as WebDriver actions, and makes up for WebKit's driver.

use std::time::{Duration, Instant};

use serde_json::json;

use super::{Classic, Driver};
use crate::{Error, FrameId, Input, Key, Result, actions, polyfills};

/// Each report keeps file choosers off the screen for three seconds.
const STILL_ARMED: Duration = Duration::from_millis(500);

impl Classic {
    pub(super) async fn send_input(&self, frame: &FrameId, events: &[Input]) -> Result<()> {
        self.require_drawn(&frame.tab).await?;
        if !self.driver.known.lock().is_calm(frame, Instant::now().checked_sub(STILL_ARMED)) {
            polyfills::await_chooser(self, frame, events).await?;
        }
        let points =
            events.iter().any(|event| !matches!(event, Input::KeyDown(_) | Input::KeyUp(_) | Input::Insert(_)));
        if self.driver.webkit && (!points || events.iter().any(|event| matches!(event, Input::Down { .. }))) {
            self.driver.focus_frame(frame).await?;
        }
        let place =
            if points && !self.description.quirks.input_per_frame { FrameId::top(&frame.tab) } else { frame.clone() };
        for run in polyfills::runs(events) {
            if let [Input::Insert(text)] = run {
                polyfills::insert(self, frame, text).await?;
            } else {
                // WebKit types the key that WebDriver has for no key. Shift gives the page its `keyup` just as well.
                let known = |event: &Input| match event {
                    Input::KeyDown(key) if self.driver.webkit && *key == Key::unidentified() => {
                        Input::KeyDown(Key::shift())
                    }
                    Input::KeyUp(key) if self.driver.webkit && *key == Key::unidentified() => {
                        Input::KeyUp(Key::shift())
                    }
                    other => other.clone(),
                };
                let actions = actions::sources(&run.iter().map(known).collect::<Vec<_>>())
                    .ok_or(Error::Unsupported("press that key"))?;
                self.driver.post(&place, "/actions", json!({ "actions": actions })).await?;
            }
        }
        Ok(())
    }
}

impl Driver {
    /// WebKit's driver moves the focus to each frame that it enters, so the frames around one that gets input do not
    /// learn that it has the focus. This tells them. Coming back to the top does not move it, so that must take it.
    async fn focus_frame(&self, frame: &FrameId) -> Result<()> {
        if frame.is_top() && self.known.lock().frames(&frame.tab).len() > 1 {
            self.post(frame, "/execute/sync", json!({ "script": "window.focus();", "args": [] })).await?;
        }
        let mut inner = frame.clone();
        while let Some((parent, element)) = { self.known.lock().holder(&inner).cloned() } {
            let script = json!({ "script": format!("({})(arguments[0]);", include_str!("../../../js/focus.js")), "args": [element] });
            self.post(&parent, "/execute/sync", script).await?;
            inner = parent;
        }
        Ok(())
    }
}
