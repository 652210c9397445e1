//! Shrinks screenshots, for browsers that cannot.

use std::io::Cursor;

use image::{ImageFormat, imageops::FilterType};

use crate::{Error, Result};

pub(crate) async fn scaled(png: Vec<u8>, scale: f64) -> Result<Vec<u8>> {
    if scale >= 1.0 {
        return Ok(png);
    }
    let shrink = move || {
        let picture = image::load_from_memory_with_format(&png, ImageFormat::Png)?;
        let side = |length: u32| ((f64::from(length) * scale).round() as u32).max(1);
        let mut smaller = Cursor::new(Vec::new());
        picture
            .resize_exact(side(picture.width()), side(picture.height()), FilterType::Triangle)
            .write_to(&mut smaller, ImageFormat::Png)?;
        Ok::<_, image::ImageError>(smaller.into_inner())
    };
    let failed = |message| Error::Protocol { method: "a screenshot", message };
    tokio::task::spawn_blocking(shrink)
        .await
        .map_err(|error| failed(error.to_string()))?
        .map_err(|error| failed(error.to_string()))
}
