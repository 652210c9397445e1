//! Why an operation failed. Each message names the cause. A next step that names a tool is its [`Advice`].

use webhelm_engine as engine;

use crate::{
    Advice, Wording,
    element::Ref,
    policy::{Denied, Unwritten},
    text,
};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Text fields hold words that are ready to show: page text in them is already quoted.
#[derive(Clone, Debug, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Error {
    #[error(transparent)]
    Engine(#[from] engine::Error),
    #[error(transparent)]
    Denied(#[from] Denied),
    #[error(transparent)]
    Key(#[from] engine::KeyError),
    /// The arguments do not go together.
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    #[strum(serialize = "usage")]
    Advised(String, Advice),
    #[error(transparent)]
    Unwritten(#[from] Unwritten),

    #[error("There is no {0}: no reply has named it.")]
    UnknownRef(Ref),
    #[error("{0} is stale: it belongs to a page that is no longer shown here.")]
    PageLeft(String),
    #[error("{0} is stale: it is no longer on the page.")]
    Gone(String),
    #[error("{was} is stale, and was refused: that element is now {now}.")]
    /// With `unsure`, only figures differ, which may yet be seen to tick.
    Changed { was: String, now: String, unsure: bool },

    #[error("Nothing matches {target}.{}", if .nearest.is_empty() { String::new() } else { format!(" The nearest are {}.", .nearest.join(", ")) })]
    /// With `partly`, it is a part of some name.
    NoMatch { target: String, nearest: Vec<String>, partly: bool },
    #[error("{target} matches {} elements.", text::thousands(*.count))]
    Ambiguous { target: String, count: usize, listed: Vec<String> },
    #[error("{target} is not a valid selector: {reason}")]
    BadSelector { target: String, reason: String },
    #[error("There is no frame {wanted} here. {hint}")]
    NoFrame { wanted: String, hint: String },
    #[error("That frame does not answer: it is loading, busy or has crashed.")]
    FrameSilent,
    #[error("There is no tab {wanted}. The tabs are {open}.")]
    NoTab { wanted: String, open: String },
    #[error("Nothing was done, because the tab that this call was meant for has closed.")]
    TabClosed,
    #[error("Nothing was done: {tab} is the user's own tab, and may hold their unsaved work.{why}")]
    PersonsTab { tab: String, why: String },
    #[error("Nothing was done, because the page that this call was meant for is gone.")]
    Restarted,
    #[error(
        "Nothing was done, because an earlier call in this session is still running. Send this one again after it."
    )]
    Queued,

    #[error(
        "{0} is not visible. Open or hover over what holds it first, or use the widget that is shown in its place."
    )]
    Hidden(String),
    #[error("{0} is disabled. The page may want something else done first.")]
    Disabled(String),
    #[error("{0} is still moving.")]
    Moving(String),
    #[error("{target} is covered by {cover}, so nothing was done. Close that first, or scroll it away.")]
    Covered { target: String, cover: String },
    #[error(
        "The pointer cannot reach {0}: it is off the screen, clipped, or takes no clicks. Open what holds it, or close an open dialog."
    )]
    Unreachable(String),
    #[error("{target} is filled by other controls, such as {inner}. Give the one that you mean.")]
    Crowded { target: String, inner: String },
    #[error("The click was sent, but {0} did not receive it.")]
    Missed(String),
    #[error("The click was meant for {target}, but landed on {hit}, and this document mode cannot stop one.")]
    Astray { target: String, hit: String },
    #[error("{0} moved away between the press and the release, so the page had no click on it. Click it again.")]
    Slipped(String),
    #[error("{0} has no table with data in it.")]
    NoTable(String),
    #[error("Do not take these rows for the whole table.")]
    Incomplete,
    #[error("Stopped at step {step} of {total}. {before}")]
    StepFailed { step: usize, total: usize, before: &'static str },
    #[error("That point is outside the viewport, which is {width} by {height} px. Scroll first, or give a target.")]
    OutsideViewport { width: u32, height: u32 },
    #[error("{0} is an option of a select.")]
    IsOption(String),
    #[error("{target} does not take the focus{instead}.")]
    Unfocused { target: String, instead: String },

    #[error("{0} is not a field that can be filled.")]
    NotAField(String),
    #[error("{0} was clicked, and no options came up.")]
    NoList(String),
    #[error("{0} has opened a menu of commands, and holds no value. Click the one that you mean.")]
    Commands(String),
    #[error(
        "{target} has several options {wanted}, so none was chosen. Its list is open: click the one that you mean."
    )]
    TwinOptions { target: String, wanted: String },
    #[error("{0} was clicked and double-clicked, and no field came up in it.")]
    NoCellField(String),
    #[error(
        "The page did not receive the first key, so the rest were not sent. A prompt of the browser's may be in the way."
    )]
    KeysLost,
    #[error("{target} does not have the text {wanted}, in that case.")]
    NoText { target: String, wanted: String },
    #[error("{0} states no value, and no number near it follows its arrow keys.")]
    NoReadout(String),
    #[error("{0} takes files.")]
    IsFileInput(String),
    #[error("{0} would open a file dialog on the screen, which nothing here can answer.")]
    RealChooser(String),
    #[error("{0} is read-only, so it was left as it is.")]
    ReadOnly(String),
    #[error("{target} was left as it is: it takes {wanted}, not {given}.")]
    BadValue { target: String, wanted: String, given: String },
    #[error("{target} has no {problem}. Give one of these: {listed}.")]
    NoOption { target: String, problem: String, listed: String },
    #[error("{target} did not keep the value: it {}.", if *.put_back { format!("held {holds}, and is now as it was before") } else { format!("holds {holds}") })]
    NotKept { target: String, holds: String, put_back: bool },
    #[error(
        "The page acted when {0} was left, and emptied it. It may have taken the value, so look before you enter it again."
    )]
    Consumed(String),
    #[error("{0} left the page before the last field was filled, and its value with it.")]
    FieldGone(String),
    #[error("{target} has no option {item}, and was left without that text.")]
    NotListed { target: String, item: String },
    #[error("The fields were filled, but not submitted: {why}.")]
    NotSubmitted { why: String, buttons: Vec<String> },
    #[error("The fields were filled, but not submitted: {0}")]
    #[strum(serialize = "not_submitted")]
    ButtonUnusable(Box<Error>),
    #[error("The table has no column {wanted}. It has: {listed}.")]
    NoColumn { wanted: String, listed: String },
    #[error("{target} was left as it is: {given} is {one} or {other}. Give the one that you mean, as YYYY-MM-DD.")]
    AmbiguousDate { target: String, given: String, one: String, other: String },
    #[error("The calendar of {target} cannot give {date}: {why}.")]
    Calendar { target: String, date: String, why: String },
    #[error("{target} cannot be set to {goal}, and is now at {now}. Its range or its steps do not allow that.")]
    SliderMissed { target: String, goal: f64, now: f64 },
    #[error("{failed} of {total} failed{unsubmitted}. Fill only those again.")]
    FieldsFailed { failed: usize, total: String, unsubmitted: &'static str },
    #[error(
        "{0} opened no file chooser, and takes no dropped files. Give the file input itself, or the button that opens it."
    )]
    NoChooser(String),
    #[error(
        "{0} holds a password, a code or a secret, and its value is never shown. A snapshot says whether it is filled."
    )]
    Secret(String),
    #[error("{target} has no such attribute. It has: {present}.")]
    NoAttribute { target: String, present: String },

    #[error("Could not load {url}: {reason}. {}", .cure.as_deref().unwrap_or("Check the address, and that its server is running."))]
    LoadFailed { url: String, reason: String, cure: Option<String> },
    #[error("Could not read the PDF {name}: {why}.")]
    UnreadablePdf { name: String, why: String },
    #[error(
        "Nothing was done or seen, because the user has this session's page. Call again when they have handed it back."
    )]
    HandedOver,
    #[error("No dialog is open. If you mean one that is part of the page, click its button.")]
    NoDialog,
    #[error("The action was done, but {0}. Look at the page before you repeat it.")]
    Unexpected(String),
    #[error("Waited {waited}, but {unmet}.")]
    WaitedInVain { waited: String, unmet: String },
    #[error("Timed out after {waited}, waiting for {what}.")]
    TimedOut { waited: String, what: String },
    #[error("The page is not responding: its script may be busy, or stuck.")]
    Unresponsive,
    #[error("The script threw {0}. Mend it and run it again; what it did before that stays done.")]
    ScriptThrew(String),
    #[error("The script does not compile: {0}. Give an expression, or statements that end in return.")]
    ScriptSyntax(String),
    #[error("There is no request {0} in this tab's log. List them with kind=network.")]
    NoRequest(u64),
    #[error("The page's answer could not be read ({0}). Try again, or load the page anew.")]
    Garbled(String),
}

impl Error {
    /// A name for programs to know it by, such as `covered`. It is the variant's, so those keep their names.
    pub fn code(&self) -> &'static str {
        if let Self::Engine(error) = self { error.into() } else { self.into() }
    }

    /// The cause, and the next step as this toolset says it.
    pub fn words(&self, wording: &Wording) -> String {
        self.advice().map_or_else(|| self.to_string(), |advice| wording.advise(self, &advice))
    }

    fn advice(&self) -> Option<Advice> {
        use engine::Error::{BrowserPage, Crashed, Dialog, DocumentGone, Modal, NotDrawn, TabGone};
        Some(match self {
            Self::Denied(denied) => denied.advice()?,
            Self::Advised(_, advice) => advice.clone(),
            Self::ButtonUnusable(error) => error.advice()?,
            Self::Key(engine::KeyError::Unknown(_)) => Advice::TypeText,
            Self::Engine(BrowserPage) => Advice::LeavePage,
            Self::Engine(Crashed) => Advice::LoadAgain,
            Self::Engine(Dialog) => Advice::AnswerDialog,
            Self::Engine(Modal) => Advice::DialogIsTab,
            Self::Engine(NotDrawn) => Advice::Wait,
            Self::Engine(TabGone) | Self::TabClosed => Advice::Look(" of the current one"),
            Self::Engine(DocumentGone) | Self::PageLeft(_) | Self::Gone(_) => Advice::LookAgain,
            Self::UnknownRef(_) => Advice::UseShownRef,
            Self::Changed { .. } => Advice::UseNewRef,
            Self::NoMatch { partly: true, .. } => Advice::AskForPart,
            Self::NoMatch { nearest, .. } if !nearest.is_empty() => Advice::LookForRest,
            Self::NoMatch { .. } | Self::NoTable(_) => Advice::Look(" to see what is there"),
            Self::Ambiguous { count, listed, .. } => {
                Advice::ChooseMatch(listed.clone(), count.saturating_sub(listed.len()))
            }
            Self::BadSelector { .. } => Advice::FindByWords,
            Self::FrameSilent => Advice::RetryLonger,
            Self::PersonsTab { .. } => Advice::LookIfWanted,
            Self::Restarted => Advice::StartAgain,
            Self::Moving(_) => Advice::RetryAfterWait,
            Self::Missed(_) => Advice::Look(" before you try again"),
            Self::Astray { .. } => Advice::Look(" to see what it did"),
            Self::IsOption(_) => Advice::FillSelect,
            Self::Unfocused { .. } => Advice::ClickThenType,
            Self::NotAField(_) | Self::NoCellField(_) => Advice::ClickThenKeys,
            Self::NoText { .. } => Advice::ReadText,
            Self::NoReadout(_) => Advice::Drag,
            Self::IsFileInput(_) => Advice::Upload,
            Self::RealChooser(_) => Advice::UploadOnInput,
            Self::ReadOnly(_) => Advice::OpenPicker,
            Self::NotKept { .. } => Advice::TypeInstead,
            Self::NotListed { .. } => Advice::TypeItems,
            Self::NotSubmitted { buttons, .. } if !buttons.is_empty() => Advice::ClickOneOf(buttons.clone()),
            Self::WaitedInVain { .. } => Advice::WaitLonger,
            Self::TimedOut { .. } => Advice::WaitOnOrLonger,
            Self::Unresponsive => Advice::LeaveStuckPage,
            _ => return None,
        })
    }

    /// Whether the engine or the in-page script has declined what it was sent, so that the page had none of it.
    pub(crate) fn is_refusal(&self) -> bool {
        use engine::Error::{Modal, NoHistory, NotDrawn, NotInIe, Unsupported};
        match self {
            Self::Engine(error) => matches!(error, Modal | NoHistory(_) | NotDrawn | NotInIe(_) | Unsupported(_)),
            other => !matches!(other, Self::PageLeft(_) | Self::Garbled(_) | Self::Denied(_)),
        }
    }

    /// Whether a target has found no element, or several.
    pub(crate) fn is_mismatch(&self) -> bool {
        match self {
            Self::ButtonUnusable(error) => error.is_mismatch(),
            other => matches!(other, Self::NoMatch { .. } | Self::Ambiguous { .. }),
        }
    }

    /// The cause alone, for one who is not at the page. Of the advice, only the candidates are left.
    pub(crate) fn cause(&self) -> Option<String> {
        match self {
            Self::FieldsFailed { .. } => None,
            Self::Ambiguous { listed, .. } => Some(format!("{self} Among them are {}.", listed.join(", "))),
            other => Some(other.to_string()),
        }
    }

    /// Whether the element may become ready if we wait.
    pub(crate) fn may_pass(&self) -> bool {
        matches!(
            self,
            Self::NoMatch { .. }
                | Self::Changed { unsure: true, .. }
                | Self::NoFrame { .. }
                | Self::Hidden(_)
                | Self::Disabled(_)
                | Self::Moving(_)
                | Self::Covered { .. }
                | Self::Unreachable(_)
        )
    }

    /// Whether the element, or its whole document, is no longer what it was.
    pub(crate) fn is_stale(&self) -> bool {
        matches!(
            self,
            Self::PageLeft(_) | Self::Gone(_) | Self::Changed { .. } | Self::Engine(engine::Error::DocumentGone)
        )
    }

    /// Whether the browser or its driver has failed at a command, and the page may or may not have had any of it.
    pub(crate) fn is_browsers_fault(&self) -> bool {
        use engine::Error::{AnswerLost, Protocol, Script};
        matches!(self, Self::Engine(AnswerLost(_) | Protocol { .. } | Script(_)))
    }

    pub(crate) fn is_dialog(&self) -> bool {
        matches!(self, Self::Engine(engine::Error::Dialog))
    }

    /// Whether this is the page reacting to input: with a dialog, by leaving, or by closing its window.
    pub(crate) fn is_reaction(&self) -> bool {
        use engine::Error::{Dialog, DocumentGone, TabGone};
        matches!(self, Self::PageLeft(_) | Self::Engine(Dialog | DocumentGone | TabGone))
    }
}
