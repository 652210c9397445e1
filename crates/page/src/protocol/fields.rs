//! What the injected script says of form fields and their widgets.

use serde::Deserialize;
use ts_rs::TS;
use webhelm_engine::Point;

use super::{Activity, Facts};

/// How a field takes a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Way {
    Keys,
    /// A checkbox, radio button or switch.
    Toggle,
    Select,
    /// A date, colour or range.
    Value,
    File,
    /// A combobox, whose options the page draws.
    List,
    /// One that the page draws.
    Slider,
    /// A date that was picked in a calendar.
    Picked,
    /// Radio buttons, checkboxes, toggle buttons, or a list that is always open.
    Group,
    /// A date or a time that has a spin button for each part.
    Segments,
    /// A cell of a grid, which makes a field when it is clicked.
    Cell,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields = nullable)]
pub(crate) struct Inspected {
    /// The field itself, where the target was its label or wrapper.
    pub element: Facts,
    pub way: Option<Way>,
    /// The input's type, or else the tag.
    #[serde(rename = "type")]
    pub input: String,
    /// All of its text, unless that is a secret.
    pub held: String,
    /// For a select.
    pub activity: Option<Activity>,
    pub readonly: bool,
    /// It is a range that is kept out of sight, behind a slider that the page draws.
    pub drawn: bool,
    pub multiple: bool,
    pub max_length: Option<usize>,
    pub choices: Vec<Choice>,
    pub list: Option<List>,
    /// Where a box or a toggle button has others of its kind.
    pub group: Option<Facts>,
    pub dates: Option<DateHints>,
    /// Where the pointer reaches it in its frame, if it is ready as it stands.
    pub point: Option<Point>,
}

#[derive(Deserialize, TS)]
pub(crate) struct List {
    pub opener: Facts,
    /// The opener takes keys.
    pub typed: bool,
    /// It only suggests, and takes any text.
    pub open: bool,
    /// Enter makes a chip of its text.
    pub chips: bool,
    /// It shows what is chosen in the select that it stands in for.
    pub follows: bool,
}

#[derive(Deserialize, TS)]
pub(crate) struct DateHints {
    /// Such as `dd/mm/yyyy`, or empty.
    pub format: String,
    pub picker: bool,
}

/// An option of a select or a list, or a radio button of a group.
#[derive(Clone, Deserialize, TS)]
#[ts(optional_fields = nullable)]
pub(crate) struct Choice {
    pub label: String,
    pub value: String,
    pub disabled: bool,
    pub element: Option<Facts>,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub chosen: bool,
    /// It is marked, which may only mean that the keys are on it.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub selected: bool,
    /// The first of its lines.
    pub title: Option<String>,
    /// Where its words begin. Further right is deeper, in a tree as in a row of columns.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub indent: f64,
    /// What opens its branch, while that is shut.
    pub expander: Option<Facts>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Departure {
    Left,
    /// It keeps the focus, since its suggestions would close.
    Suggesting,
    /// The focus was not in it.
    Elsewhere,
}

/// How to submit some fields.
#[derive(Deserialize, TS)]
pub(crate) struct Submitter {
    /// Only if it is beyond doubt theirs.
    pub button: Option<Facts>,
    /// Where the pointer reaches that, if it is ready as it stands.
    pub point: Option<Point>,
    /// There is no button, and the last field takes Enter.
    pub by_enter: bool,
    /// The last field has submitted the form.
    pub sent_itself: bool,
    /// Those near the fields.
    pub buttons: Vec<Facts>,
    pub activity: Activity,
}

/// What a field that refused a value would take.
#[derive(Deserialize, TS)]
pub(crate) struct ValueFormat {
    pub input: String,
    pub min: String,
    pub max: String,
    pub step: String,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields = nullable)]
pub(crate) struct ReadBack {
    pub value: String,
    /// A slider's `aria-valuenow`.
    pub now: Option<String>,
    /// Each text that a list shows as chosen.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub items: Vec<String>,
    /// Those of them that are beyond doubt one choice each.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub chips: Vec<String>,
    /// What a list's own input holds.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub typed: String,
    /// How many more choices it says that it has.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub unshown: usize,
    pub element: Facts,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields = nullable)]
pub(crate) struct ShownOptions {
    pub choices: Vec<Choice>,
    /// What is chosen already, each with what takes it out.
    pub chips: Vec<Choice>,
    /// As it is now. Its name may be its choice.
    pub opener: Facts,
    /// The list lies over the page.
    pub floats: bool,
    /// The field shows a count in place of some of its choices.
    pub counted: bool,
    /// Enter may take one of the options.
    pub marked: bool,
    /// Nothing shows that they are values.
    pub commands: bool,
    /// The field that has the focus, if it is the list's own.
    pub search: Option<Facts>,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields = nullable)]
pub(crate) struct Calendar {
    pub title: String,
    pub back: Option<Facts>,
    pub on: Option<Facts>,
    /// A select.
    pub year: Option<Facts>,
    pub day: Option<Facts>,
    /// The button that takes the choice, where one must.
    pub apply: Option<Facts>,
}
