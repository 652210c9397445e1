//! Decodes screenshots and PDFs. Cuts, joins and shrinks screenshots, for browsers that cannot.

use std::io::Cursor;

use base64::{Engine as _, prelude::BASE64_STANDARD};
use image::{
    DynamicImage, ImageFormat, ImageResult, RgbImage,
    imageops::{self, FilterType},
};

use crate::{Clip, Error, Result};

/// A picture of a part of the document, and where its top left corner is, in CSS pixels.
pub(crate) struct Piece {
    pub png: Vec<u8>,
    pub x: f64,
    pub y: f64,
}

fn failed(reason: impl ToString) -> Error {
    Error::Protocol { method: "a screenshot", message: reason.to_string() }
}

/// A screenshot or a PDF, as every protocol sends them.
pub(crate) fn decode(base64: &str) -> Result<Vec<u8>> {
    let failed = |message| Error::Protocol { method: "to capture the page", message };
    match BASE64_STANDARD.decode(base64).map_err(|error| failed(error.to_string()))? {
        bytes if bytes.is_empty() => Err(failed("it gave nothing".to_owned())),
        bytes => Ok(bytes),
    }
}

/// The corners of the pieces that cover a clip.
pub(crate) fn grid(clip: Clip, width: f64, height: f64) -> Vec<(f64, f64)> {
    let along = |from: f64, length: f64, step: f64| {
        (0..(length / step.max(1.0)).ceil() as u32).map(move |index| from + f64::from(index) * step)
    };
    along(clip.y, clip.height, height).flat_map(|y| along(clip.x, clip.width, width).map(move |x| (x, y))).collect()
}

pub(crate) async fn scaled(png: Vec<u8>, scale: f64) -> Result<Vec<u8>> {
    if scale >= 1.0 {
        return Ok(png);
    }
    draw(scale, move || image::load_from_memory_with_format(&png, ImageFormat::Png)).await
}

/// The clip, from pieces that have `ratio` pixels to a CSS pixel.
pub(crate) async fn assemble(pieces: Vec<Piece>, clip: Clip, ratio: f64) -> Result<Vec<u8>> {
    let pixels = move |length: f64| (length * ratio).round();
    let join = move || {
        let mut whole = RgbImage::from_pixel(pixels(clip.width) as u32, pixels(clip.height) as u32, [255; 3].into());
        for Piece { png, x, y } in pieces {
            let piece = image::load_from_memory_with_format(&png, ImageFormat::Png)?.into_rgb8();
            imageops::replace(&mut whole, &piece, pixels(x - clip.x) as i64, pixels(y - clip.y) as i64);
        }
        Ok(whole.into())
    };
    draw(clip.scale, join).await
}

/// Makes a picture and shrinks it, off the thread that serves calls.
async fn draw(scale: f64, make: impl FnOnce() -> ImageResult<DynamicImage> + Send + 'static) -> Result<Vec<u8>> {
    let work = move || {
        let mut picture = make()?;
        if scale < 1.0 {
            let side = |length: u32| ((f64::from(length) * scale).round() as u32).max(1);
            picture = picture.resize_exact(side(picture.width()), side(picture.height()), FilterType::Triangle);
        }
        let mut png = Cursor::new(Vec::new());
        picture.write_to(&mut png, ImageFormat::Png).map(|()| png.into_inner())
    };
    tokio::task::spawn_blocking(work).await.map_err(failed)?.map_err(failed)
}
