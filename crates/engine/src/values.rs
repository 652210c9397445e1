//! The plain values that cross the `Engine` trait.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The engine's own name for a tab or window.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TabId(pub Arc<str>);

/// A frame of a tab. It outlives the documents that load in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FrameId {
    pub tab: TabId,
    /// The engine's own name for a child frame; `None` is the tab's top frame.
    pub child: Option<Arc<str>>,
}

impl FrameId {
    pub fn top(tab: &TabId) -> Self {
        Self { tab: tab.clone(), child: None }
    }

    pub fn is_top(&self) -> bool {
        self.child.is_none()
    }
}

/// Whose globals a script sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum World {
    Page,
    /// Out of the page's reach. An engine that has no such world uses the page's.
    Isolated,
}

/// A function to call in a frame. Values travel in `argument`, never in the source.
#[derive(Clone, Copy, Debug)]
pub struct Script<'a> {
    pub world: World,
    /// The source of a function expression that takes one argument.
    pub function: &'a str,
    pub argument: &'a Value,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Navigation {
    To(String),
    Back,
    Forward,
    Reload,
}

/// Where chosen files go.
#[derive(Clone, Copy, Debug)]
pub enum FileInput<'a> {
    /// The `<input type=file>` that the script returns.
    Element(&'a FrameId, Script<'a>),
    /// The file chooser that the tab has open.
    Chooser(&'a TabId),
}

/// A size in CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

/// A part of the top document to picture, in CSS pixels from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clip {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    /// 1 gives one image pixel for each device pixel.
    pub scale: f64,
    pub beyond_viewport: bool,
}

/// The parts of a request that are too large to keep in the log.
#[derive(Clone, Debug, Default)]
pub struct Bodies {
    pub request: Option<String>,
    /// `None` when the browser no longer has it, or when it is not text.
    pub response: Option<String>,
}
