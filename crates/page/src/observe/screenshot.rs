//! Pictures of the viewport, an element or the whole page, in sizes that clients take.

use webhelm_engine::Clip;

use crate::{
    Advice, Call, Error, Result,
    element::{Document, Element},
    frames::Passage,
    operation::Screenshot,
    outcome::Done,
    parts::Parts,
    protocol::{Caption, request},
    text,
    veil::{unveil, veil},
};

/// Model APIs refuse a larger side.
const INLINE_SIDE: f64 = 2000.0;
/// Shrunk further, text cannot be read; a wider page is cut instead.
const SMALLEST_SCALE: f64 = 0.5;
const MOST_TILES: usize = 3;
/// Model APIs refuse an image of more than 5 MB, once encoded.
const INLINE_BYTES: usize = 3_500_000;
/// The browser cannot picture more at once.
const FILE_SIDE: f64 = 65_000.0;

pub(crate) async fn screenshot(parts: &Parts, screenshot: &Screenshot, call: &Call) -> Result<()> {
    if screenshot.full_page && screenshot.target.is_some() {
        return Err(Error::Usage("Give either target or full_page.".into()));
    }
    if screenshot
        .save_as
        .as_ref()
        .and_then(|path| path.extension())
        .is_some_and(|extension| !extension.eq_ignore_ascii_case("png"))
    {
        return Err(Error::Advised("Screenshots are PNG files.".into(), Advice::SaveAsPng));
    }
    let destination = parts.policy.authorize_save(screenshot.save_as.as_deref())?;
    let (_, element) =
        parts.resolver.resolve_scope(screenshot.target.as_ref(), screenshot.frame.as_deref(), call).await?;
    let (area, ratio) = area(parts, element.as_ref(), screenshot.full_page).await?;
    let subject = element.map_or_else(
        || if screenshot.full_page { "the whole page" } else { "the viewport" }.to_owned(),
        |element| element.to_string(),
    );
    call.say(format!("Screenshot of {subject}, {} by {} px.", area.width, area.height));

    let annotated = if screenshot.annotate { annotate(parts, call).await? } else { Vec::new() };
    let veiled = veil(parts, call).await?;
    let pictures = async {
        add_inline(parts, area, ratio, if destination.is_some() { 1 } else { MOST_TILES }, call).await?;
        let Some(destination) = destination else { return Ok(()) };
        let height = area.height.min((FILE_SIDE / ratio).floor());
        let png = parts.engine.screenshot(&parts.tabs.current(), Clip { height, ..area }).await?;
        let path = destination.write(&png)?;
        call.record(serde_json::json!({ "saved_bytes": png.len() }));
        call.say(if height < area.height {
            format!("Saved the top {height} px, the most that a picture holds, to {path}")
        } else {
            format!("Saved all of it to {path}")
        });
        Ok(())
    };
    let outcome = pictures.await;
    unveil(parts, veiled).await;
    for document in annotated {
        let _ = parts.client.ask(&document.frame, "the page", request::Annotate { labels: Vec::new() }).await;
    }
    outcome
}

/// The part of the top document to picture, and the device's pixel ratio.
pub(super) async fn area(parts: &Parts, element: Option<&Element>, full_page: bool) -> Result<(Clip, f64)> {
    let top = parts.tabs.top();
    let mut corners = None;
    if let Some(element) = element {
        let [from, to] = parts.client.ask_about(element, request::Reveal {}).await?;
        parts.client.await_drawn(&top.id).await?;
        corners = Some((
            parts.frames.to_viewport(element, from, Passage::Measure).await?,
            parts.frames.to_viewport(element, to, Passage::Measure).await?,
        ));
    }
    let (_, page) = parts.client.ask(&top, "the page", request::Metrics {}).await?;
    let (x, y, right, bottom) = match corners {
        Some((from, to)) => ((from.x + page.x).max(0.0), (from.y + page.y).max(0.0), to.x + page.x, to.y + page.y),
        None if full_page => (0.0, 0.0, page.page_width, page.page_height),
        None => (page.x, page.y, page.x + page.width, page.y + page.height),
    };
    let beyond_viewport = x < page.x || y < page.y || right > page.x + page.width || bottom > page.y + page.height;
    let (width, height) = ((right - x).round().max(1.0), (bottom - y).round().max(1.0));
    Ok((Clip { x, y, width, height, scale: 1.0, beyond_viewport }, page.ratio))
}

/// Adds the area in tiles from the top, one image pixel to a CSS pixel where it can be: shrunk to fit in one
/// image, a tall page could not be read.
async fn add_inline(parts: &Parts, area: Clip, ratio: f64, most: usize, call: &Call) -> Result<()> {
    let scale = (INLINE_SIDE / area.width).clamp(SMALLEST_SCALE, 1.0);
    let side = (INLINE_SIDE / scale).floor();
    let width = area.width.min(side);
    let (mut covered, mut tiles, mut smallest) = (0.0, 0, scale);
    while covered < area.height && tiles < most {
        let mut tile = Clip {
            y: area.y + covered,
            width,
            height: (area.height - covered).min(side),
            scale: scale / ratio,
            ..area
        };
        let mut png = parts.engine.screenshot(&parts.tabs.current(), tile).await?;
        while png.len() > INLINE_BYTES {
            tile.scale *= 0.7;
            png = parts.engine.screenshot(&parts.tabs.current(), tile).await?;
        }
        call.outcome().pngs.push(png);
        (covered, tiles, smallest) = (covered + tile.height, tiles + 1, smallest.min(tile.scale * ratio));
    }
    if smallest < 0.999 {
        call.say(format!("It is shown at {:.0}% of its size.", smallest * 100.0));
    }
    if covered < area.height || width < area.width {
        let shown = format!("Shown here: the top {width} by {covered} px, in {}.", text::counted(tiles, "image"));
        call.did(Done::Remark(shown, (most > 1).then_some(Advice::SaveRest)));
    } else if tiles > 1 {
        call.say(format!("It comes in {tiles} images, from the top down."));
    }
    Ok(())
}

/// Draws each ref on its element, and returns the documents that were drawn on.
async fn annotate(parts: &Parts, call: &Call) -> Result<Vec<Document>> {
    let mut elements = parts.snapshots.listed_elements(call).await?;
    elements.sort_by(|a, b| a.node.document.token.cmp(&b.node.document.token));
    let mut documents = Vec::new();
    for group in elements.chunk_by(|a, b| a.node.document.token == b.node.document.token) {
        let labels: Vec<_> = group
            .iter()
            .map(|element| Caption { node: element.node.id, text: element.reference.to_string() })
            .collect();
        parts.client.ask_about(&group[0], request::Annotate { labels }).await?;
        documents.push(group[0].node.document.clone());
    }
    Ok(documents)
}
