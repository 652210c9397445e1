//! Finds the table that holds a page's data, in whichever frame, and reads the rows that it has now.

use std::sync::Arc;

use serde_json::json;

use crate::{
    Browser, Call, Error, Result,
    element::{Element, Frame},
    operation::Grid,
    protocol::{Candidate, OnDocument, OnNode, request},
};

impl Browser {
    /// The reply's facts are `columns`, `headers`, `rows`, `total`, `notes` (titles and pagers), `virtual`, `id` and
    /// `frame`.
    pub(crate) async fn grid(&mut self, table: &Grid, call: &Call) -> Result<()> {
        let (frame, scope) = self.resolve_scope(table.target.as_ref(), table.frame.as_deref(), call).await?;
        let (element, path) =
            self.likeliest_table(frame, scope, table.frame.as_deref(), request::FindGrid {}, call).await?;
        let read = self.page().ask_about(&element, request::Grid { rows: table.max_rows.max(1) }).await?;
        let mut read = json!(read.ok_or_else(|| Error::Gone(element.to_string()))?);
        read["frame"] = path.into();
        call.record(read);
        Ok(())
    }

    /// The table that the request weighs highest, in the scope or else in all frames, and its frame's path.
    pub(crate) async fn likeliest_table(
        &self,
        frame: Arc<Frame>,
        scope: Option<Element>,
        path: Option<&str>,
        weigh: impl OnNode<Reply = Option<Candidate>> + OnDocument + Clone,
        call: &Call,
    ) -> Result<(Element, Option<String>)> {
        let mut best: Option<(f64, Element, Option<String>)> = None;
        if let Some(scope) = &scope {
            let found = self.page().ask_about(scope, weigh).await?;
            best = found.map(|found| (found.weight, self.issue(&scope.node.document, found.element), None));
        } else {
            for place in self.places(frame, path, call).await?.into_iter().filter(|place| place.shown) {
                let weighed = self.page().ask(&place.frame, "the page", weigh.clone());
                if let Some((document, Some(found))) = self.if_it_answers(&place.frame.id, call, weighed).await?
                    && best.as_ref().is_none_or(|(weight, ..)| found.weight > *weight)
                {
                    best = Some((found.weight, self.issue(&document, found.element), Some(place.path)));
                }
            }
        }
        let none = || Error::NoTable(scope.map_or_else(|| "This page".to_owned(), |scope| scope.to_string()));
        best.map(|(_, element, path)| (element, path)).ok_or_else(none)
    }
}
