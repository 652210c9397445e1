//! Everything that can be asked of a browser, as plain serialisable values.

mod acting;
mod extras;
mod observing;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use webhelm_engine::Size;

pub use self::{
    acting::{
        Click, Dialog, Drag, Edge, Expect, Field, Fill, History, Hover, Navigate, OptionBy, Press, Scroll, TabAction,
        Tabs, Type, Upload,
    },
    extras::{
        Audit, Capture, CaptureAction, Emulate, Mock, MockAction, PageTool, Pdf, RecordingKind, Sheet, Storage,
        StorageAction, StorageKind,
    },
    observing::{Evaluate, Format, Frames, Grid, Items, LogKind, Logs, Read, Screenshot, Snapshot, Table, Wait},
};
use crate::Target;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(tag = "do", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Operation {
    Navigate(Navigate),
    Snapshot(Snapshot),
    Read(Read),
    Click(Click),
    Fill(Fill),
    Type(Type),
    Press(Press),
    Hover(Hover),
    Drag(Drag),
    Scroll(Scroll),
    Upload(Upload),
    Dialog(Dialog),
    Wait(Wait),
    Screenshot(Screenshot),
    Evaluate(Evaluate),
    Tabs(Tabs),
    Resize(Size),
    Logs(Logs),
    Table(Table),
    Grid(Grid),
    Batch(Batch),
    Items(Items),
    Frames(Frames),
    Storage(Storage),
    Pdf(Pdf),
    Emulate(Emulate),
    Mock(Mock),
    #[serde(rename = "record")]
    Capture(Capture),
    Audit(Audit),
    PageTool(PageTool),
    Status,
    #[serde(rename = "recorder")]
    Record(Record),
}

/// What a flow asks of the recorder. The answer is in the reply's facts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Record {
    Start,
    /// Gives the `recording`, which goes on.
    Recording,
    /// Gives the `sighting` of an element.
    Sight {
        target: Target,
        reads: bool,
    },
    /// Gives the page's text as data, just as the recorder sees it.
    Lines,
    Stop,
}

impl Operation {
    /// How long it may take when the caller does not say.
    pub fn default_timeout(&self) -> Duration {
        match self {
            Self::Wait(Wait { text: None, target: None, url: None, .. }) => Duration::from_secs(10),
            Self::Navigate(_) | Self::Wait(_) | Self::Evaluate(_) | Self::Screenshot(_) | Self::Tabs(_) => {
                Duration::from_secs(30)
            }
            Self::Snapshot(Snapshot { find: Some(_), .. } | Snapshot { offset: Some(_), .. }) | Self::Read(_) => {
                Duration::from_secs(30)
            }
            Self::Table(Table { all: true, .. } | Table { next: Some(_), .. }) => Duration::from_secs(600),
            Self::Capture(_) | Self::Audit(_) => Duration::from_secs(120),
            Self::PageTool(_) => Duration::from_secs(30),
            Self::Table(_) | Self::Grid(_) | Self::Items(_) | Self::Storage(_) | Self::Pdf(_) => {
                Duration::from_secs(60)
            }
            Self::Batch(batch) => {
                batch.steps.iter().map(|step| step.timeout.unwrap_or(step.operation.default_timeout())).sum()
            }
            Self::Type(typing) => Duration::from_millis(10_000 + 20 * typing.text.len() as u64),
            Self::Fill(fill) => Duration::from_millis(10_000 + 2000 * fill.fields.len() as u64),
            _ => Duration::from_secs(10),
        }
    }

    /// What it starts with.
    pub fn first(&self) -> &Self {
        if let Self::Batch(Batch { steps }) = self { steps.first().map_or(self, |step| &step.operation) } else { self }
    }

    /// The element that it starts with.
    pub(crate) fn target(&self) -> Option<&Target> {
        match self {
            Self::Click(Click { target, .. })
            | Self::Type(Type { target, .. })
            | Self::Press(Press { target, .. })
            | Self::Upload(Upload { target, .. })
            | Self::Evaluate(Evaluate { target, .. })
            | Self::Snapshot(Snapshot { target, .. })
            | Self::Read(Read { target, .. })
            | Self::Scroll(Scroll { target, .. })
            | Self::Screenshot(Screenshot { target, .. })
            | Self::Table(Table { target, .. })
            | Self::Grid(Grid { target, .. })
            | Self::Audit(Audit { target, .. })
            | Self::Items(Items { target, .. }) => target.as_ref(),
            Self::Drag(Drag { target, .. }) | Self::Hover(Hover { target, .. }) => Some(target),
            Self::Fill(fill) => fill.fields.first().map(|field| &field.target),
            _ => None,
        }
    }

    /// Every element that it acts on, reads or waits for.
    pub fn targets_mut(&mut self) -> Vec<&mut Target> {
        match self {
            Self::Click(Click { target, .. })
            | Self::Type(Type { target, .. })
            | Self::Press(Press { target, .. })
            | Self::Upload(Upload { target, .. })
            | Self::Read(Read { target, .. })
            | Self::Scroll(Scroll { target, .. })
            | Self::Wait(Wait { target, .. }) => Vec::from_iter(target),
            Self::Hover(Hover { target, .. }) => vec![target],
            Self::Drag(Drag { target, to, .. }) => [target].into_iter().chain(to).collect(),
            Self::Fill(Fill { fields, submit_with, .. }) => {
                fields.iter_mut().map(|field| &mut field.target).chain(submit_with).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether it gives a page something that may change data.
    pub(crate) fn changes_page(&self) -> bool {
        matches!(
            self,
            Self::Click(_)
                | Self::Type(_)
                | Self::Press(_)
                | Self::Upload(_)
                | Self::Evaluate(_)
                | Self::Drag(_)
                | Self::Fill(_)
                | Self::PageTool(PageTool { name: Some(_), .. })
        )
    }

    /// Whether it reads or uses what a page shows.
    pub(crate) fn works_in_page(&self) -> bool {
        self.changes_page()
            || matches!(
                self,
                Self::Snapshot(_)
                    | Self::Read(_)
                    | Self::Hover(_)
                    | Self::Scroll(_)
                    | Self::Screenshot(_)
                    | Self::Table(_)
                    | Self::Grid(_)
                    | Self::Items(_)
            )
    }

    /// Whether it would change the current tab, whichever that is. A ref brings its own tab.
    pub(crate) fn changes_current_tab(&self) -> bool {
        matches!(self, Self::Navigate(_) | Self::Tabs(Tabs { action: TabAction::Close, tab: None, .. }))
            || (self.changes_page() && !matches!(self.target(), Some(Target::Ref(_))))
    }

    /// Whether it is of no use on a page that is stuck.
    pub(crate) fn needs_page(&self) -> bool {
        !matches!(
            self,
            Self::Navigate(_) | Self::Tabs(_) | Self::Logs(_) | Self::Wait(_) | Self::Status | Self::Batch(_)
        )
    }

    /// Whether it needs room for data, as a step of a batch.
    pub(crate) fn gives_data(&self) -> bool {
        matches!(self, Self::Read(_) | Self::Evaluate(_) | Self::Table(_) | Self::Snapshot(_) | Self::Logs(_))
            || matches!(self, Self::Audit(_) | Self::PageTool(PageTool { name: None, .. }))
            || matches!(self, Self::Capture(Capture { action: CaptureAction::Stop, .. }))
    }

    pub(crate) fn sends_input(&self) -> bool {
        match self {
            Self::Batch(batch) => batch.steps.iter().any(|step| step.operation.sends_input()),
            _ => matches!(
                self,
                Self::Click(_) | Self::Fill(_) | Self::Type(_) | Self::Press(_) | Self::Hover(_) | Self::Drag(_)
            ),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub operation: Operation,
    pub timeout: Option<Duration>,
    /// `confirm_action`, for this step alone.
    pub acknowledged: bool,
}
