//! Edits a cell of a grid: brings up its field, and confirms or cancels that.

use webhelm_engine::Chord;

use super::insert::confirm;
use crate::{
    Call, Error, Result, element::Element, input::Presses, parts::Parts, pipeline::press_step, protocol::request,
    safeguards::Act,
};

async fn field_in(parts: &Parts, cell: &Element) -> Result<Option<Element>> {
    let found = parts.client.ask_about(cell, request::CellField {}).await?;
    Ok(found.map(|facts| parts.client.issue(&cell.node.document, facts)))
}

/// The field that a click brings up, or else a double click.
pub(super) async fn open(parts: &Parts, cell: &Element, call: &Call) -> Result<Element> {
    for count in [1, 2] {
        press_step(parts, cell, &Presses { count, ..Presses::UNTOLD }, call).await?;
        if let Some(field) = field_in(parts, cell).await? {
            return Ok(field);
        }
    }
    Err(Error::NoCellField(cell.to_string()))
}

pub(super) async fn close(parts: &Parts, cell: &Element, keeps: bool, call: &Call) -> Result<()> {
    // A choice may have ended the edit.
    let Ok(Some(field)) = field_in(parts, cell).await else { return Ok(()) };
    if keeps {
        confirm(parts, &field, call).await?;
        return parts.client.ask_about(&field, request::Blur {}).await.map(drop).or(Ok(()));
    }
    let escape: Chord = "Escape".parse()?;
    let permit = parts.safeguards.authorize(cell.node.frame(), Act::Key(Some(&field), &escape), call).await?;
    parts.input.send(&permit, &escape.events(), call).await.map(drop)
}
