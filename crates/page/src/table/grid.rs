//! Finds the table that holds a page's data, in whichever frame, and reads the rows that it has now.

use std::sync::Arc;

use serde_json::json;

use crate::{
    Call, Error, Result,
    element::{Element, Frame},
    operation::Grid,
    parts::Parts,
    protocol::{Candidate, OnDocument, OnNode, request},
};

/// The reply's facts are `columns`, `headers`, `rows`, `total`, `notes` (titles and pagers), `virtual`, `id` and
/// `frame`.
pub(crate) async fn grid(parts: &Parts, table: &Grid, call: &Call) -> Result<()> {
    let (frame, scope) = parts.resolver.resolve_scope(table.target.as_ref(), table.frame.as_deref(), call).await?;
    let (element, path) =
        likeliest_table(parts, frame, scope, table.frame.as_deref(), request::FindGrid {}, call).await?;
    let read = parts.client.ask_about(&element, request::Grid { rows: table.max_rows.max(1) }).await?;
    let mut read = json!(read.ok_or_else(|| Error::Gone(element.to_string()))?);
    read["frame"] = path.into();
    call.record(read);
    Ok(())
}

/// The table that the request weighs highest, in the scope or else in all frames, and its frame's path.
pub(crate) async fn likeliest_table(
    parts: &Parts,
    frame: Arc<Frame>,
    scope: Option<Element>,
    path: Option<&str>,
    weigh: impl OnNode<Reply = Option<Candidate>> + OnDocument + Clone,
    call: &Call,
) -> Result<(Element, Option<String>)> {
    let mut best: Option<(f64, Element, Option<String>)> = None;
    if let Some(scope) = &scope {
        let found = parts.client.ask_about(scope, weigh).await?;
        best = found.map(|found| (found.weight, parts.client.issue(&scope.node.document, found.element), None));
    } else {
        for place in parts.frames.places(frame, path, call).await?.into_iter().filter(|place| place.shown) {
            let weighed = parts.client.ask(&place.frame, "the page", weigh.clone());
            if let Some((document, Some(found))) = parts.frames.if_it_answers(&place.frame.id, call, weighed).await?
                && best.as_ref().is_none_or(|(weight, ..)| found.weight > *weight)
            {
                best = Some((found.weight, parts.client.issue(&document, found.element), Some(place.path)));
            }
        }
    }
    let none = || Error::NoTable(scope.map_or_else(|| "This page".to_owned(), |scope| scope.to_string()));
    best.map(|(_, element, path)| (element, path)).ok_or_else(none)
}
