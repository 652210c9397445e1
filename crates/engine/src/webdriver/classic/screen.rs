//! Sizes the viewport through its window, and pictures a document one viewport at a time.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Driver;
use crate::{
    Clip, Error, FrameId, Result, Script, Size, TabId, World,
    picture::{self, Piece},
    wire::text,
};

/// A page takes its new size a moment after its window.
const RESIZE_LOOKS: u32 = 20;
/// A window's bars may change with its size.
const FITTINGS: u32 = 2;

#[derive(Deserialize)]
struct View {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
    ratio: f64,
    /// With the scroll bars.
    outer_width: u32,
    outer_height: u32,
}

impl Driver {
    async fn view(&self, top: &FrameId, scroll_to: Value) -> Result<View> {
        let script = Script { world: World::Page, function: include_str!("../../../js/view.js"), argument: &scroll_to };
        serde_json::from_value(self.run(top, script).await?).map_err(|error| Error::Script(error.to_string()))
    }

    /// Gives a tab this viewport, as nearly as its window allows, and returns the one that it has.
    pub async fn fit_window(&self, tab: &TabId, wanted: Size) -> Result<Size> {
        let top = FrameId::top(tab);
        let measure = async || {
            let view = self.view(&top, Value::Null).await?;
            Ok::<_, Error>(Size { width: view.outer_width, height: view.outer_height })
        };
        let mut size = measure().await?;
        for _ in 0..FITTINGS {
            let before = size;
            if before == wanted {
                break;
            }
            let window = self.at(&top, || self.session.commands.get("/window/rect")).await?;
            let scale = self.known.lock().scale(tab);
            let side = |name: &str, from: u32, to: u32| {
                window[name].as_i64().unwrap_or_default() + ((f64::from(to) - f64::from(from)) * scale).round() as i64
            };
            let (width, height) =
                (side("width", before.width, wanted.width), side("height", before.height, wanted.height));
            self.post(&top, "/window/rect", json!({ "width": width, "height": height })).await?;
            for _ in 0..RESIZE_LOOKS {
                size = measure().await?;
                if size != before {
                    break;
                }
                tokio::time::sleep(Duration::from_millis(25)).await;
            }
            if size == before {
                break;
            }
        }
        Ok(size)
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
