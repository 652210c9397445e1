//! The operations that give the agent something: text, pictures, logs, or the end of a wait.

mod effects;
mod items;
mod logs;
mod passages;
mod pdfs;
mod read;
mod screenshot;
mod status;
mod view;
mod wait;

pub use self::view::View;
pub(crate) use self::{
    effects::effects,
    items::items,
    logs::logs,
    passages::whole_text,
    read::read,
    screenshot::screenshot,
    status::{frames, status},
    view::view,
    wait::wait,
};
use crate::{Call, Result, operation::Snapshot, parts::Parts};

pub(crate) async fn snapshot(parts: &Parts, asked: &Snapshot, call: &Call) -> Result<()> {
    let (frame, root) = parts.resolver.resolve_scope(asked.target.as_ref(), asked.frame.as_deref(), call).await?;
    parts.snapshots.take(asked, frame, root, call).await
}
