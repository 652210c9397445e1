//! The actions. Each has its own stages of the [pipeline](crate::pipeline), and nothing else.

mod dialog;
mod drag;
mod emulate;
mod evaluate;
mod fill;
mod keyboard;
mod navigate;
mod pointer;
mod resize;
mod scroll;
mod select;
mod tabs;
mod upload;

pub use self::resize::VIEWPORT_SIDES;
pub(crate) use self::{select::SelectText, tabs::tabs};
