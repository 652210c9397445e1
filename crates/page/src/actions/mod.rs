//! The actions. Each has its own stages of the [pipeline](crate::pipeline), and nothing else.

mod dialog;
mod drag;
mod emulate;
mod evaluate;
mod fill;
mod keyboard;
mod navigate;
mod page_tools;
mod pointer;
mod resize;
mod scroll;
mod select;
mod tabs;
mod upload;

pub(crate) use self::page_tools::list_page_tools;
pub use self::resize::VIEWPORT_SIDES;
pub(crate) use self::{select::SelectText, tabs::tabs};
