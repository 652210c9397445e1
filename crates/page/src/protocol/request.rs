//! Every request: its name in the script, what it is about, its fields, its reply and its effects.

use serde::Serialize;
use ts_rs::TS;
use webhelm_engine::Point;

use super::{
    self as reply, Caption, Caret, Direction, Edge, Effect, Facts, Fingerprint, Format, OnDocument, OnNode, Query,
    Request, ToHooks, Trigger,
};

macro_rules! requests {
    ($(
        $(#[$doc:meta])*
        $name:ident = $op:literal, $($subject:ident)|+ { $($(#[$field_doc:meta])* $field:ident: $kind:ty),* $(,)? }
            -> $reply:ty $(, $effect:ident)*;
    )*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Serialize, TS)]
            pub(crate) struct $name { $($(#[$field_doc])* pub $field: $kind),* }

            impl Request for $name {
                const OP: &str = $op;
                const EFFECTS: &[Effect] = &[$(Effect::$effect),*];
                type Reply = $reply;
            }

            $(impl $subject for $name {})+
        )*

        #[cfg(test)]
        pub(super) fn declare(all: &mut super::typescript::Declarations) {
            $(all.request::<$name>(&[$(stringify!($subject)),+]);)*
        }
    };
}

requests! {
    // Finding elements.

    Find = "find", OnDocument { locator: Query } -> reply::Found, Scans, Pauses, Unguards;
    /// The one element that has it.
    Seek = "seek", OnDocument { fingerprint: Fingerprint } -> Option<Facts>;
    /// Notes where a text stands before action number `serial`.
    Expect = "expect", OnDocument { text: String, serial: u64 } -> bool, Pauses;
    /// What a flow would know it by. With `reads`, that cannot be its text.
    Sight = "sight", OnNode { reads: bool } -> reply::Sighting;
    Controls = "controls", OnDocument {} -> Vec<reply::Control>, Scans, Pauses;
    Frames = "frames", OnDocument {} -> Vec<reply::ListedFrame>;
    Describe = "describe", OnNode {} -> reply::Described, Unguards;
    Focused = "focused", OnDocument {} -> Option<Facts>;
    /// What is at a point; for a frame, also where the point is inside it.
    Under = "under", OnDocument { point: Point } -> reply::Under;
    /// Hands the element to the hooks, for the agent's own script.
    Lend = "lend", OnNode {} -> bool;
    /// What setting it off would do. With `access`, a key may press whatever has that as its access key.
    Purpose = "purpose", OnNode | OnDocument { by: Option<Trigger>, access: Option<String> } -> reply::Purpose;

    // The pointer.

    /// Scrolls to it and hit-tests it. With `field`, it is for the keyboard.
    Aim = "aim", OnNode { enabled: bool, field: bool, centre: bool } -> reply::Aim, Unguards;
    /// A point on it as things stand.
    Spot = "spot", OnNode {} -> Option<Point>;
    /// Carries a point out of the frame that this element shows.
    Through = "through", OnNode { point: Point, test: bool, reveal: bool } -> Point;
    /// Plays an HTML5 drag, if it is one.
    Carry = "carry", OnNode { from: Point, point: Option<Point>, goal: Option<u64> } -> bool;
    /// What to hover over, in case that brings it out.
    Revealer = "revealer", OnNode {} -> Option<Facts>;
    /// Makes a file input, whose files `DropFiles` then drops.
    Tray = "tray", OnNode {} -> Option<Facts>;
    DropFiles = "drop", OnNode {} -> reply::Dropped;
    /// Stops the next press unless it reaches this element.
    Guard = "guard", OnNode { synthetic: bool } -> reply::Guard;
    /// `Aim` and `Guard` at once, if it is ready as it stands.
    Prepare = "prepare", OnNode { synthetic: bool } -> Option<(Point, reply::Guard)>, Scans;
    Hovered = "hovered", OnNode {} -> bool;
    /// Ends the guard. With `patient`, it stays and gives none while no press has arrived.
    Verdict = "verdict", OnNode { patient: bool } -> Option<reply::Verdict>;
    Release = "release", OnNode {} -> bool;

    // Fields.

    /// With `widgets`, what the page draws itself counts as a field too. With `several`, it is to take a list.
    Inspect = "inspect", OnNode { widgets: bool, several: bool } -> reply::Inspected;
    Value = "value", OnNode { secret_too: bool } -> reply::ReadBack;
    Focus = "focus", OnNode { select: Option<Caret> } -> bool;
    /// Gives it the focus, and puts this in place of its text, between the events of a key without a name.
    Replace = "replace", OnNode { text: String } -> bool;
    Blur = "blur", OnNode {} -> bool;
    Choose = "choose", OnNode { indexes: Vec<usize> } -> bool;
    /// The reply is the value as the field spells it.
    Set = "set", OnNode { value: String } -> String;
    /// What the browser would say of it, were its form sent.
    Validity = "validity", OnNode {} -> String;
    Commit = "commit", OnNode {} -> bool;
    /// Takes the focus out of it; unless `always`, not while it shows suggestions.
    Leave = "leave", OnNode { always: bool } -> reply::Departure;
    /// Gives it the focus again, unless something else has taken that.
    Return = "return", OnNode {} -> bool;
    /// Of this field, which is the last, and the others.
    Submitter = "submitter", OnNode { others: Vec<u64> } -> reply::Submitter;
    /// Selects a text. The reply is in how many places it stands.
    Select = "select", OnNode { text: String } -> Option<usize>;
    /// Notes what is on the page before its list opens.
    Before = "before", OnNode {} -> bool;
    Options = "options", OnNode {} -> reply::ShownOptions;
    /// Scrolls its list on, or back to the top. The reply is whether that moved.
    TurnList = "turnList", OnNode { to_top: bool } -> bool;
    /// Those of a group, or the parts of a date with their units as values.
    Members = "members", OnNode {} -> Vec<reply::Choice>;
    /// The field that has come up in this cell, or over it.
    CellField = "cellField", OnNode {} -> Option<Facts>;
    /// Replaces an editor's text. The reply is false if it is read-only.
    Write = "write", OnNode { text: String } -> bool;
    /// Keeps Enter in this field from sending its form. The reply is whether that can be done.
    HoldForm = "holdForm", OnNode | OnDocument { held: bool } -> bool;
    /// Whether a key has arrived since the watch began.
    Keyed = "keyed", OnDocument {} -> bool;
    Chosen = "chosen", OnNode {} -> reply::ReadBack;
    Calendar = "calendar", OnNode { day: i8 } -> Option<reply::Calendar>;
    /// The numbers near a slider.
    Readouts = "readouts", OnNode {} -> Vec<String>;
    /// Says which of those shows its value.
    Readout = "readout", OnNode { place: usize } -> bool;
    Conceal = "conceal", OnNode { stand_in: String } -> bool;

    // Reading.

    Snapshot = "snapshot", OnNode | OnDocument {
        budget: usize,
        skip: usize,
        ranked: bool,
        fill: bool,
        /// The agent may only be passing through, so a long table shows only its first rows.
        passing: bool,
        find: Option<String>,
        test_ids: bool,
    } -> reply::Walked, Scans, Pauses, Unguards;
    /// Begins to note what changes.
    Watch = "watch", OnDocument {} -> bool, Scans;
    News = "news", OnDocument {} -> reply::News, Scans;
    Activity = "activity", OnDocument {} -> reply::Activity;
    /// With `holds`, the page keeps each long piece until `ReadOn` has fetched it.
    Read = "read", OnNode | OnDocument { format: Format, attribute: Option<String>, only_shown: bool, holds: bool }
        -> reply::Pieces, Scans, Pauses;
    /// The next portion of such a piece. After the last, it is empty.
    ReadOn = "readOn", OnDocument { piece: usize } -> String;
    /// With `signs`, also what takes a look at every element.
    Progress = "progress", OnDocument { signs: bool } -> reply::Progress, Scans;

    // Tables.

    /// The likeliest table, grid or list of cards.
    Survey = "survey", OnNode | OnDocument {} -> Option<reply::Candidate>, Scans;
    Rows = "rows", OnNode { after: Option<i64>, most: usize } -> reply::Stretch;
    Turn = "turn", OnNode { way: Direction, x: u64, after: Option<i64> } -> reply::Turned;
    Pager = "pager", OnNode {} -> reply::Pager;
    /// The likeliest HTML table.
    FindGrid = "findGrid", OnNode | OnDocument {} -> Option<reply::Candidate>, Scans, Pauses;
    Grid = "grid", OnNode { rows: usize } -> Option<reply::GridRows>, Scans, Pauses;

    // The view.

    Scroll = "scroll", OnNode | OnDocument { edge: Option<Edge>, dx: f64, dy: f64 } -> reply::ScrollOutcome;
    /// Brings it into view. The reply is two corners of its box there.
    Reveal = "reveal", OnNode {} -> [Point; 2];
    Metrics = "metrics", OnDocument {} -> reply::Metrics;
    Overflow = "overflow", OnDocument {} -> reply::Overflow;
    /// The elements that another script of ours has left in `__webhelmPicked`.
    Picked = "picked", OnDocument {} -> Vec<reply::Picked>, Scans;
    /// Leaves it there for another script.
    Pick = "pick", OnNode {} -> bool;
    Marks = "marks", OnDocument {} -> Vec<reply::Marked>;
    Annotate = "annotate", OnNode | OnDocument { labels: Vec<Caption> } -> bool;
    /// Blanks these frames and texts for a picture, for at most `ms`. The reply is how many elements that took.
    Veil = "veil", OnDocument { frames: Vec<u64>, pieces: Vec<String>, fields: bool, ms: u128 } -> usize;
    Unveil = "unveil", OnDocument {} -> u64;
    /// Follows what the person does, for a few seconds more. It waits up to `ms` for more than `known` events. With `bar`,
    /// the page has those words and a button over it.
    Attend = "attend", OnDocument { known: u64, ms: u64, bar: Option<String> } -> reply::Attended, Unguards;
    EndAttending = "endAttending", OnDocument {} -> reply::Attended;

    // The hooks.

    /// Begins to follow what the next input starts. With `if_idle`, it declines while anything is unfinished.
    Arm = "arm", ToHooks { if_idle: bool } -> bool;
    /// Ends when the page is quiet, or after `slice` milliseconds. `ahead` says that all input has arrived. With
    /// `streams`, an answer that comes in pieces counts as busy.
    Wait = "wait", ToHooks { slice: u64, ahead: bool, streams: bool } -> reply::Status;
    Drawn = "drawn", ToHooks {} -> bool;
    Alive = "alive", ToHooks {} -> bool;
    /// Cancels every timer and animation frame.
    Halt = "halt", ToHooks {} -> bool;
    /// Whether the page had run before the hooks came. It is said once.
    Late = "late", ToHooks {} -> bool;
}
