//! Why an operation failed. Each message names the cause and gives the next step.

use std::path::PathBuf;

use webhelm_engine as engine;

use crate::{policy::Denied, refs::Ref};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Text fields hold words that are ready to show: page text in them is already quoted.
#[derive(Debug, thiserror::Error)]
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

    #[error("There is no {0}: no reply has named it. Take a browser_snapshot, and use a ref from it.")]
    UnknownRef(Ref),
    #[error("{0} is stale: it belongs to a page that is no longer shown here. Take a new browser_snapshot.")]
    PageLeft(String),
    #[error("{0} is stale: it is no longer on the page. Take a new browser_snapshot.")]
    Gone(String),
    #[error("{was} is stale, and was refused: that element is now {now}. Use the new ref only if you mean that one.")]
    Changed { was: String, now: String },

    #[error("Nothing matches {target}. {hint}")]
    NoMatch { target: String, hint: String },
    #[error("{target} matches {count} elements. Use the ref of the one you mean:\n{listed}")]
    Ambiguous { target: String, count: String, listed: String },
    #[error("{target} is not a valid selector: {reason} To find an element by its words, write text=… or label=….")]
    BadSelector { target: String, reason: String },
    #[error("There is no frame {wanted} here. {hint}")]
    NoFrame { wanted: String, hint: String },
    #[error("That frame does not answer: it is loading, busy or has crashed. Try again with a longer timeout_ms.")]
    FrameSilent,
    #[error("There is no tab {wanted}. The tabs are {open}.")]
    NoTab { wanted: String, open: String },
    #[error(
        "Nothing was done, because the tab that this call was meant for has closed. Take a browser_snapshot of the current one."
    )]
    TabClosed,
    #[error(
        "Nothing was done: {tab} is the user's own tab, and may hold their unsaved work.{why} If they want you to work \
         in it, take a browser_snapshot first."
    )]
    PersonsTab { tab: String, why: String },
    #[error(
        "Nothing was done, because the page that this call was meant for is gone. Start again with browser_navigate."
    )]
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
    #[error("{0} is still moving. Try again after browser_wait.")]
    Moving(String),
    #[error("{target} is covered by {cover}, so nothing was done. Close that first, or scroll it away.")]
    Covered { target: String, cover: String },
    #[error(
        "The pointer cannot reach {0}: it is off the screen, clipped, or takes no clicks. Open what holds it, or close an open dialog."
    )]
    Unreachable(String),
    #[error("{target} is filled by other controls, such as {inner}. Give the one that you mean.")]
    Crowded { target: String, inner: String },
    #[error("The click was sent, but {0} did not receive it. Take a browser_snapshot before you try again.")]
    Missed(String),
    #[error(
        "The click was meant for {target}, but landed on {hit}, and this document mode cannot stop one. Take a \
         browser_snapshot to see what it did."
    )]
    Astray { target: String, hit: String },
    #[error("{0} has no table with data in it. Take a browser_snapshot to see what is there.")]
    NoTable(String),
    #[error("Do not take these rows for the whole table.")]
    Incomplete,
    #[error("Stopped at step {step} of {total}. {before}")]
    StepFailed { step: usize, total: usize, before: &'static str },
    #[error("That point is outside the viewport, which is {width} by {height} px. Scroll first, or give a target.")]
    OutsideViewport { width: u32, height: u32 },
    #[error("{0} is an option of a select. Give its label as the select's value in browser_fill.")]
    IsOption(String),
    #[error("{target} does not take the focus{instead}. Click it, then use browser_type without a target.")]
    Unfocused { target: String, instead: String },

    #[error("{0} is not a field that browser_fill can set. Use browser_click, and then browser_type if it takes keys.")]
    NotAField(String),
    #[error("{target} does not have the text {wanted}, in that case. browser_read shows what it has.")]
    NoText { target: String, wanted: String },
    #[error("{0} states no value, and no number near it follows its arrow keys. Move it with browser_drag.")]
    NoReadout(String),
    #[error("{0} takes files. Use browser_upload.")]
    IsFileInput(String),
    #[error(
        "{0} would open a file dialog on the screen, which nothing here can answer. Use browser_upload on the file input."
    )]
    RealChooser(String),
    #[error("{0} is read-only, so it was left as it is. If it has a picker, open that with browser_click.")]
    ReadOnly(String),
    #[error("{target} was left as it is: it takes {wanted}, not {given}.")]
    BadValue { target: String, wanted: String, given: String },
    #[error("{target} has no {problem}. Give one of these: {listed}.")]
    NoOption { target: String, problem: String, listed: String },
    #[error(
        "{target} did not keep the value: it holds {holds}. The page may want another format, or keys from browser_type."
    )]
    NotKept { target: String, holds: String },
    #[error("{target} was left as it is: {given} is {one} or {other}. Give the one that you mean, as YYYY-MM-DD.")]
    AmbiguousDate { target: String, given: String, one: String, other: String },
    #[error("The calendar of {target} cannot give {date}: {why}.")]
    Calendar { target: String, date: String, why: String },
    #[error("{target} cannot be set to {goal}, and is now at {now}. Its range or its steps do not allow that.")]
    SliderMissed { target: String, goal: f64, now: f64 },
    #[error("{failed} of {total} failed{unsubmitted}. Fill only those again.")]
    FieldsFailed { failed: usize, total: String, unsubmitted: &'static str },
    #[error("{0} opened no file chooser. Give the file input itself, or the button that opens it.")]
    NoChooser(String),
    #[error(
        "{0} holds a password, a code or a secret, and its value is never shown. A snapshot says whether it is filled."
    )]
    Secret(String),
    #[error("{target} has no such attribute. It has: {present}.")]
    NoAttribute { target: String, present: String },

    #[error("Could not load {url}: {reason}. Check the address, and that its server is running.")]
    LoadFailed { url: String, reason: String },
    #[error("No dialog is open. If you mean one that is part of the page, click its button.")]
    NoDialog,
    #[error("The action was done, but {0}. Look at the page before you repeat it.")]
    Unexpected(String),
    #[error("Waited {waited}, but {unmet}. Look at the page, or wait again with a longer timeout_ms.")]
    WaitedInVain { waited: String, unmet: String },
    #[error("Timed out after {waited}, waiting for {what}. Wait on with browser_wait, or give a longer timeout_ms.")]
    TimedOut { waited: String, what: String },
    #[error(
        "The page is not responding: its script is busy, or stuck. Try again later, or use browser_navigate, which stops the script."
    )]
    Unresponsive,
    #[error("The script threw {0}. Mend it and run it again; what it did before that stays done.")]
    ScriptThrew(String),
    #[error("The script does not compile: {0}. Give an expression, or statements that end in return.")]
    ScriptSyntax(String),
    #[error("There is no request {0} in this tab's log. List them with kind=network.")]
    NoRequest(u64),
    #[error("Could not write {}: {source}. Give another path.", .path.display())]
    Write { path: PathBuf, source: std::io::Error },
    #[error("The page's answer could not be read ({0}). Try again, or load the page anew.")]
    Garbled(String),
}

impl Error {
    /// Whether the element may become ready if we wait.
    pub(crate) fn may_pass(&self) -> bool {
        matches!(
            self,
            Self::NoMatch { .. }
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

    pub(crate) fn is_dialog(&self) -> bool {
        matches!(self, Self::Engine(engine::Error::Dialog))
    }

    /// Whether this is the page reacting to input: with a dialog, by leaving, or by closing its window.
    pub(crate) fn is_reaction(&self) -> bool {
        use engine::Error::{Dialog, DocumentGone, TabGone};
        matches!(self, Self::PageLeft(_) | Self::Engine(Dialog | DocumentGone | TabGone))
    }
}
