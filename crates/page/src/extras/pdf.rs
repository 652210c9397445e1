//! `browser_pdf`.

use webhelm_engine::Paper;

use crate::{
    Call, Error, Result,
    operation::{Pdf, Sheet},
    parts::Parts,
    text,
    veil::{unveil, veil},
};

pub(crate) async fn pdf(parts: &Parts, pdf: &Pdf, call: &Call) -> Result<()> {
    if !pdf.save_as.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdf")) {
        return Err(Error::Usage("Give save_as a name that ends in .pdf.".into()));
    }
    let destination = parts.policy.authorize_file(&pdf.save_as)?;
    parts.resolver.resolve_scope(None, None, call).await?;
    let (width, height) = match pdf.paper {
        Sheet::A4 => (21.0, 29.7),
        Sheet::A3 => (29.7, 42.0),
        Sheet::Letter => (21.59, 27.94),
        Sheet::Legal => (21.59, 35.56),
    };
    let veiled = veil(parts, call).await?;
    call.waiting_for("the page to print".to_owned());
    let printed = parts.engine.print(&parts.tabs.current(), Paper { width, height, landscape: pdf.landscape }).await;
    unveil(parts, veiled).await;
    let printed = printed?;
    call.say(format!("Saved {} to {}", text::counted(printed.len(), "byte"), destination.write(&printed)?));
    Ok(())
}
