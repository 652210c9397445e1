//! Sizes the viewport through its window, and pictures a document one viewport at a time.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Driver;
use crate::{
    Clip, Error, FrameId, Result, Script, TabId, World,
    picture::{self, Piece},
    wire::text,
};

/// A page takes its new size a moment after its window.
const RESIZE_LOOKS: u32 = 20;

#[derive(Deserialize)]
struct View {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
    ratio: f64,
    /// With the scroll bars.
    outer_width: i64,
    outer_height: i64,
}

impl Driver {
    async fn view(&self, top: &FrameId, scroll_to: Value) -> Result<View> {
        let script = Script { world: World::Page, function: include_str!("../../../js/view.js"), argument: &scroll_to };
        serde_json::from_value(self.run(top, script).await?).map_err(|error| Error::Script(error.to_string()))
    }

    /// Gives a tab the viewport that was asked for, as nearly as its window allows.
    pub async fn fit_window(&self, tab: &TabId) -> Result<()> {
        let (top, Some(size)) = (FrameId::top(tab), *self.viewport.lock()) else { return Ok(()) };
        let lack = async || {
            let view = self.view(&top, Value::Null).await?;
            Ok::<_, Error>((i64::from(size.width) - view.outer_width, i64::from(size.height) - view.outer_height))
        };
        let before = lack().await?;
        if before == (0, 0) {
            return Ok(());
        }
        let window = self.at(&top, || self.session.commands.get("/window/rect")).await?;
        let scale = self.known.lock().scale(tab);
        let side = |name: &str, more| window[name].as_i64().unwrap_or_default() + (more as f64 * scale).round() as i64;
        self.post(
            &top,
            "/window/rect",
            json!({ "width": side("width", before.0), "height": side("height", before.1) }),
        )
        .await?;
        for _ in 0..RESIZE_LOOKS {
            if lack().await? != before {
                break;
            }
            tokio::time::sleep(Duration::from_millis(25)).await;
        }
        Ok(())
    }

    pub async fn picture(&self, top: &FrameId, clip: Clip) -> Result<Vec<u8>> {
        let start = self.view(top, Value::Null).await?;
        let shoot = async |view: &View| {
            let mut base64 = self.at(top, || self.session.commands.get("/screenshot")).await?;
            // IE's driver reports a failure as an empty success.
            if base64 == "" {
                base64 = self.at(top, || self.session.commands.get("/screenshot")).await?;
            }
            if base64 == "" {
                return Err(Error::NotInIe(
                    "the driver got no picture. Ask the user to unlock the desktop and restore the window.",
                ));
            }
            let png = picture::decode(text(&base64))?;
            Ok::<_, Error>(Piece { png, x: view.x, y: view.y })
        };
        if !clip.beyond_viewport {
            return picture::assemble(vec![shoot(&start).await?], clip, start.ratio).await;
        }
        let mut pieces = Vec::new();
        for (x, y) in picture::grid(clip, start.width, start.height) {
            pieces.push(shoot(&self.view(top, json!({ "x": x, "y": y })).await?).await?);
        }
        self.view(top, json!({ "x": start.x, "y": start.y })).await?;
        picture::assemble(pieces, clip, start.ratio).await
    }
}
