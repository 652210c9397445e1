//! Edits a cell of a grid: brings up its field, fills that, and confirms it.

use webhelm_engine::Chord;

use super::{enter::fill_field, insert::confirm};
use crate::{
    Call, Error, Result, Target, element::Element, input::Presses, operation::Field, parts::Parts,
    pipeline::press_step, protocol::request, safeguards::Act, settle::Watch,
};

async fn field_in(parts: &Parts, cell: &Element) -> Result<Option<Element>> {
    let found = parts.client.ask_about(cell, request::CellField {}).await?;
    Ok(found.map(|facts| parts.client.issue(&cell.node.document, facts)))
}

pub(super) async fn edit(
    parts: &Parts,
    cell: &Element,
    asked: &Field,
    watch: &mut Option<Watch>,
    call: &Call,
) -> Result<()> {
    let mut field = None;
    for count in [1, 2] {
        if field.is_none() {
            press_step(parts, cell, &Presses { count, ..Presses::UNTOLD }, call).await?;
            field = field_in(parts, cell).await?;
        }
    }
    let field = field.ok_or_else(|| Error::NoCellField(cell.to_string()))?;
    let asked = Field { target: Target::Ref(field.reference), ..asked.clone() };
    let filled = Box::pin(fill_field(parts, &asked, None, watch, call)).await;
    // A choice may have ended the edit.
    let Ok(Some(field)) = field_in(parts, cell).await else { return filled.map(drop) };
    if filled.is_ok() {
        confirm(parts, &field, call).await?;
        return parts.client.ask_about(&field, request::Blur {}).await.map(drop).or(Ok(()));
    }
    let escape: Chord = "Escape".parse()?;
    let permit = parts.safeguards.authorize(cell.node.frame(), Act::Key(Some(&field), &escape), call).await?;
    parts.input.send(&permit, &escape.events(), call).await.and(filled).map(drop)
}
