//! Selects some of an element's text, for a toolbar or a key to act on.

use webhelm_engine::FrameId;

use crate::{
    Call, Error, Result,
    element::Element,
    operation::Click,
    outcome::Done,
    parts::Parts,
    pipeline::{Action, Ending, Resolved},
    policy::Permit,
    protocol::request,
    resolve::Need,
    settle::Watch,
    snapshot::Report,
    text,
};

/// A click with `select`.
pub(crate) struct SelectText<'a>(pub &'a Click);

impl Action for SelectText<'_> {
    type Plan = (Element, String);
    type Permit = Permit<FrameId>;

    async fn resolve(&self, parts: &Parts, call: &Call) -> Result<Resolved<Self::Plan>> {
        let wanted = self.0.select.clone().filter(|wanted| !wanted.is_empty());
        let Some((target, wanted)) = self.0.target.as_ref().zip(wanted) else {
            return Err(Error::Usage("select takes some text, and a target that has it.".into()));
        };
        let element = parts.resolver.resolve(target, self.0.frame.as_deref(), Need::Entry, call).await?.element;
        Ok(Resolved::on(&element.clone(), (element, wanted)))
    }

    async fn authorize(&self, (element, _): &Self::Plan, parts: &Parts, _: &Call) -> Result<Self::Permit> {
        parts.safeguards.authorize_moving(element.node.frame())
    }

    async fn act(
        &self,
        plan: Self::Plan,
        _: Self::Permit,
        _: &mut Watch,
        parts: &Parts,
        call: &Call,
    ) -> Result<Ending> {
        let (element, wanted) = plan;
        let select = async {
            match parts.client.ask_about(&element, request::Select { text: wanted.clone() }).await? {
                None => Err(webhelm_engine::Error::Unsupported("select text in this document mode").into()),
                Some(0) => Err(Error::NoText { target: element.to_string(), wanted: text::excerpt(&wanted) }),
                Some(places) => Ok(places),
            }
        };
        let places = call.deliver(select).await?;
        call.did(Done::Selected { element, text: text::excerpt(&wanted), places });
        Ok(Report { moved: true, ..Report::default() }.into())
    }
}
