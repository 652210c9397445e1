//! What came of an operation, as values. `words` turns it into a reply.
//!
//! Its strings have been masked and quoted where they came from a page.

use serde_json::{Map, Value};
use webhelm_engine::{Button, Size};

use crate::{
    Advice, Effects, Error, Target,
    element::Element,
    protocol::{Message, Sighting},
};

/// It grows as the operation goes on, so what was done before an error or a timeout is not lost.
#[derive(Default)]
pub(crate) struct Outcome {
    pub done: Vec<Done>,
    pub input: Delivery,
    pub events: Vec<Event>,
    /// Text that came onto the page, and has not been told yet.
    pub messages: Vec<Message>,
    /// What the page's hooks saw the action send to a server, in words.
    pub sent: Option<String>,
    pub page: Option<PageReport>,
    /// `page` tells of a change.
    pub changed: bool,
    /// What the agent asked to have: a page's text, or a script's result.
    pub data: Option<String>,
    pub structured: Option<Map<String, Value>>,
    /// The lines that only spell out `structured`.
    pub restated: Vec<String>,
    pub pngs: Vec<Vec<u8>>,
    /// For a toolset to put into its own form.
    pub facts: Map<String, Value>,
    pub effects: Effects,
    /// The targets that the recorder asks about, and what each has turned out to be.
    pub sightings: Vec<(Target, Option<Sighting>)>,
    pub error: Option<Error>,
}

/// Whether input has reached the page. Only after `NotSent` is it safe to make a call again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Delivery {
    #[default]
    NotSent,
    Sent,
    /// The last input left, and nothing showed that it arrived.
    Unknown,
}

pub(crate) enum Done {
    /// With `slipped`, the page had the press but no click.
    Clicked {
        element: Element,
        button: Button,
        count: u8,
        slipped: bool,
    },
    Hovered(Element),
    Dragged {
        element: Element,
        goal: Option<Box<Element>>,
        by: (f64, f64),
        synthetic: bool,
    },
    /// `stand_in` is the name of the secret that the keys spell.
    Typed {
        into: Option<Element>,
        sent: usize,
        total: usize,
        stand_in: Option<String>,
    },
    /// `key` is `None` for one that is part of a password.
    Pressed {
        key: Option<String>,
        on: Option<Element>,
        sent: usize,
        total: usize,
    },
    FocusMoved(Element),
    Selected {
        element: Element,
        text: String,
        places: usize,
    },
    ScrolledIntoView(Element),
    Scrolled {
        what: String,
        moved: bool,
        at: usize,
        end: usize,
    },
    TurnedWheel(Element),
    Resized(Size),
    Uploaded {
        names: Vec<String>,
        to: String,
        dropped: bool,
    },
    Answered {
        dialog: String,
        accepted: bool,
    },
    /// One of `total` fields.
    Field {
        number: usize,
        total: usize,
        result: FieldResult,
    },
    /// One step of a batch, and how many characters its own lines and its data may have.
    Step {
        number: usize,
        outcome: Box<Outcome>,
        line_chars: usize,
        data_chars: usize,
    },
    /// A line that no code needs to understand, such as how much of a text is left.
    Remark(String, Option<Advice>),
}

pub(crate) enum FieldResult {
    /// The element has the value and state that were read back.
    Holds {
        element: Element,
        by_script: bool,
        toggle: bool,
    },
    Chosen {
        element: Element,
        labels: Vec<String>,
    },
    /// The page acted on the choice, and then set the select back.
    Reset {
        element: Element,
        chosen: String,
    },
    /// The page opened a dialog or moved on first. `given` is `None` for a password.
    Unread {
        element: Element,
        given: Option<String>,
    },
    /// Into a terminal.
    Typed(Element),
    Failed(Error),
}

/// Something that happened besides what was asked for.
#[derive(Clone, Debug, PartialEq, Eq, strum::EnumDiscriminants)]
#[strum_discriminants(name(EventKind))]
pub enum Event {
    DialogOpen {
        dialog: String,
        tab: Option<String>,
    },
    DialogFlood {
        attached: bool,
    },
    DialogInTab(String),
    ChooserOpened,
    PrintSkipped,
    /// The address that was for another program.
    ProgramSkipped(String),
    PermissionLacking(String),
    FolderRefused,
    /// The action scrolled to its element, and was then refused.
    ScrolledInVain,
    Invalid {
        field: String,
        message: String,
    },
    Slipped,
    /// A message that the lines on the page do not show.
    Said(String),
    /// A request that the action sent. It has no status while it is open, or where that cannot be seen.
    Sent {
        request: String,
        status: Option<u16>,
        times: usize,
    },
    MoreSent(usize),
    /// What a cancelled reading of a table had saved.
    PartlySaved {
        rows: usize,
        path: String,
    },
    SyntheticInput {
        background: bool,
    },

    HttpError {
        status: u16,
        request: String,
    },
    RequestFailed {
        request: String,
        reason: String,
    },
    MoreRequestsFailed(usize),
    Mocked(Vec<String>),
    Blocked(Vec<String>),
    UnstoppableSockets(Vec<String>),
    ScriptThrew {
        message: String,
        more: bool,
    },
    Download {
        name: String,
        fate: DownloadFate,
    },
    MoreDownloads(usize),
    DownloadedPdf,
    ShowsPdf,

    StillBusy(Vec<String>),
    StillFetching(String),
    UnseenDownload,
    NotBegun,
    ScriptStopped,
    FrameLeftOut(String),
    DocumentMode(u64),

    TabFollowed {
        tab: String,
        opener: String,
    },
    TabsOpened(Vec<String>),
    TabEmpty(String),
    TabOutside,
    TabsClosed(Vec<String>),
    CurrentTabClosed {
        closed: String,
        current: String,
    },
    TabReplaced {
        crashed: bool,
    },
    PersonsTabSpared {
        ours: String,
        theirs: String,
    },
    RefInTab(String),
    OutsidePin {
        name: String,
        pinned: String,
    },
    Unpinned {
        name: String,
        before: String,
    },

    /// `attached` says how it came back, if it did.
    BrowserExited {
        url: String,
        attached: Option<bool>,
    },
    SessionLost {
        server: String,
    },
    /// IE mode's site list does not open the first address in IE.
    UnlistedSite(String),
    /// A line that no code needs to understand, such as a remark on the browser's start.
    Remark(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DownloadFate {
    Saved {
        path: String,
        bytes: usize,
    },
    /// With `stays`, it is in the person's own folder.
    Unconfirmed {
        stays: bool,
    },
    Unsaved(String),
    /// It is on a Grid's node, which does not hand it over.
    Stranded,
    Failed,
}

pub(crate) enum PageReport {
    /// A snapshot, its changed lines, or rows. `resume` is the first line that was left out.
    Lines { text: String, resume: Option<usize> },
    /// `eventful` says that the reply tells of something else, and `timer` names one that was too long to wait for.
    Unchanged { eventful: bool, except: Option<Unshown>, timer: Option<String> },
}

/// A change that a snapshot does not show.
pub(crate) enum Unshown {
    LeftOut,
    Style,
}

impl Event {
    /// Whether it is an effect of the action, and so stays with its step of a batch.
    pub(crate) fn is_effect(&self) -> bool {
        use EventKind::{HttpError, Invalid, MoreSent, RequestFailed, Said, Sent};
        matches!(self.into(), Said | Sent | MoreSent | HttpError | RequestFailed | Invalid)
    }
}

impl Done {
    /// Whether it is noted before its input is sent, and tells of nothing else.
    pub fn is_told_ahead(&self) -> bool {
        matches!(
            self,
            Self::Clicked { .. } | Self::Hovered(_) | Self::Pressed { sent: 1, .. } | Self::Typed { sent: 1, .. }
        )
    }
}

impl Outcome {
    /// Its own error, and those of its fields.
    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        let of_fields = self.done.iter().filter_map(|done| match done {
            Done::Field { result: FieldResult::Failed(error), .. } => Some(error),
            _ => None,
        });
        of_fields.chain(&self.error)
    }

    pub fn slipped(&self) -> bool {
        self.done.iter().any(|done| match done {
            Done::Clicked { slipped, .. } => *slipped,
            Done::Step { outcome, .. } => outcome.slipped(),
            _ => false,
        })
    }
}
