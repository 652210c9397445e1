//! Takes the driver to a window and a frame, and runs commands there. A driver is in one place at a time.

use futures::{FutureExt, future::BoxFuture};
use serde_json::{Value, json};

use super::Driver;
use crate::{Error, FrameId, Result, TabId, webdriver::DriverSession};

/// Where the driver is. `None` is unknown.
#[derive(Default)]
pub(super) struct Place {
    pub window: Option<TabId>,
    pub frame: Option<FrameId>,
    /// A move that nobody waited for. It may still take effect, so the next must come after it.
    moving: Option<BoxFuture<'static, Result<Value>>>,
}

impl Place {
    pub fn lose(&mut self) {
        (self.window, self.frame) = (None, None);
    }

    async fn go(&mut self, session: &DriverSession, command: &str, to: Value) -> Result<()> {
        if let Some(earlier) = &mut self.moving {
            let _ = earlier.await;
        }
        let moved = self.moving.insert(session.commands.post(command, to).boxed()).await;
        self.moving = None;
        moved.map(drop)
    }
}

impl Driver {
    /// Goes to a tab's window, in any of its frames.
    pub async fn enter_window(&self, place: &mut Place, tab: &TabId) -> Result<()> {
        if place.window.as_ref() != Some(tab) {
            place.lose();
            place.go(&self.session, "/window", json!({ "handle": *tab.0 })).await?;
            (place.window, place.frame) = (Some(tab.clone()), Some(FrameId::top(tab)));
        }
        Ok(())
    }

    async fn enter_frame(&self, place: &mut Place, frame: &FrameId) -> Result<()> {
        if place.frame.as_ref() == Some(frame) {
            return Ok(());
        }
        let from_child = place.frame.take().is_none_or(|from| !from.is_top());
        let way = self.known.lock().way_to(frame).ok_or(Error::DocumentGone)?;
        for step in from_child.then_some(Value::Null).into_iter().chain(way) {
            place.go(&self.session, "/frame", json!({ "id": self.reference(step).await? })).await?;
        }
        place.frame = Some(frame.clone());
        Ok(())
    }

    /// Goes to a frame, and does work there. What goes wrong lands in the monitor too.
    pub async fn at<T, F: Future<Output = Result<T>>>(&self, frame: &FrameId, work: impl FnOnce() -> F) -> Result<T> {
        let monitor = &self.session.monitor;
        monitor.read(|state| state.tab(&frame.tab).map(drop)).ok_or(Error::TabGone)?;
        monitor.in_page(&frame.tab, self.take_turn(frame, work)).await
    }

    async fn take_turn<T, F: Future<Output = Result<T>>>(
        &self,
        frame: &FrameId,
        work: impl FnOnce() -> F,
    ) -> Result<T> {
        let (mut place, monitor) = (self.place.lock().await, &self.session.monitor);
        let command = async {
            self.enter_window(&mut place, &frame.tab).await?;
            let in_frame = async {
                self.spare_prompts(&frame.tab).await?;
                self.enter_frame(&mut place, frame).await?;
                work().await
            };
            tokio::select! {
                biased;
                outcome = in_frame => outcome,
                () = self.suspect_dialog(&frame.tab) => Err(Error::Dialog),
            }
        };
        let outcome = command.await;
        place.frame.take_if(|_| outcome.is_err());
        match &outcome {
            Err(Error::Dialog) => drop(self.find_dialog(&mut place, &frame.tab).await),
            // A dialog that opens during a command can make that fail in any way.
            Err(Error::Protocol { .. }) => {
                self.find_dialog(&mut place, &frame.tab).await?;
                if monitor.read(|state| state.tab(&frame.tab).is_some_and(|tab| tab.dialog.is_some())) {
                    return Err(Error::Dialog);
                }
            }
            // Some drivers say so of a frame that has gone.
            Err(Error::TabGone) => {
                place.lose();
                self.list_windows().await?;
                if self.trident.is_some()
                    && matches!(self.enter_window(&mut place, &frame.tab).await, Err(Error::TabGone))
                {
                    monitor.remove_tab(&frame.tab);
                }
                place.frame = None;
                if monitor.read(|state| state.tab(&frame.tab).is_some()) {
                    return Err(Error::DocumentGone);
                }
            }
            _ => {}
        }
        outcome
    }

    pub fn is_loading(&self, tab: &TabId) -> bool {
        self.session.monitor.read(|state| state.tab(tab).is_some_and(|tab| !tab.loads.is_empty()))
    }
}
