//! Makes a flow of a recording: inputs take the place of their values, and the steps that commit get their signs.

use webhelm_page::{
    Operation, RecordedStep, Recording, SavedTarget, Sighting, Target,
    operation::{Click, Expect, Fill, Read},
    text,
};

use super::{
    cells,
    file::{Flow, Input, Notes, Step, Use},
    journal, signs, template,
};

/// Each input's name, and its value in the recorded job.
pub type Examples = Vec<(String, String)>;

/// A step, and what was seen when it was recorded.
struct Draft {
    step: Step,
    seen: RecordedStep,
    /// The text that the agent has waited for after it.
    expected: Option<String>,
}

/// The target as a flow has it. If an input is in its record, that is what picks the record.
pub fn target(sighting: &Sighting, examples: &Examples) -> Result<Target, String> {
    let mut saved = sighting.target.clone();
    let general = |words: &str| template::generalise(words, examples);
    let is_input = |words: &str| examples.iter().any(|(name, _)| general(words) == template::placeholder(name));
    let is_picked = saved.name.as_deref().is_some_and(|name| general(name) != name);
    let cells = || sighting.cells.iter();
    let cell =
        cells().find(|cell| is_input(&cell.text)).or_else(|| cells().find(|cell| general(&cell.text) != cell.text));
    // A field's label is a cell too, in a form that is laid out as a table.
    match cell.filter(|cell| saved.name.as_deref() != Some(cell.text.trim_end_matches([':', '*', ' ']))) {
        _ if is_picked => (saved.row, saved.column, saved.header) = (None, None, sighting.header.clone()),
        Some(cell) => (saved.row, saved.column) = (Some(cell.text.clone()), cell.column.clone()),
        None if !sighting.sure => {
            return Err(format!("nothing but its place tells {} from others", Target::from(saved)));
        }
        None => {}
    }
    // A field that is called like its value is not picked by that.
    let labels = matches!(&*saved.kind, "textbox" | "select" | "combobox" | "number" | "date" | "password");
    let name = saved.name.clone().filter(|_| labels);
    saved.words_mut().for_each(|words| *words = general(words));
    Ok(SavedTarget { name: name.or(saved.name), ..saved }.into())
}

/// Words of a page as the agent gives them, with their inputs named.
pub fn words(given: &str, examples: &Examples) -> String {
    template::generalise(given.trim(), examples)
}

fn expect(operation: &mut Operation) -> Option<&mut Expect> {
    Some(match operation {
        Operation::Navigate(one) => &mut one.expect,
        Operation::Click(one) => &mut one.expect,
        Operation::Fill(one) => &mut one.expect,
        Operation::Type(one) => &mut one.expect,
        Operation::Press(one) => &mut one.expect,
        Operation::Hover(one) => &mut one.expect,
        Operation::Drag(one) => &mut one.expect,
        Operation::Upload(one) => &mut one.expect,
        Operation::Dialog(one) => &mut one.expect,
        _ => return None,
    })
}

/// Which input a field was given. Where two have one value, or a value as short as `true` is in two fields, the names
/// decide.
fn entry(value: &str, field: Option<&str>, examples: &Examples, fields: &[String]) -> Result<String, String> {
    let having: Vec<_> = examples.iter().filter(|(_, its)| its == value.trim()).map(|(name, _)| name).collect();
    let is_called = |name: &str, field: &str| cells::plain_name(field).contains(&cells::plain_name(name));
    match (having.iter().find(|name| field.is_some_and(|field| is_called(name, field))), &having[..]) {
        (Some(name), _) => Ok(template::placeholder(name)),
        (None, [name]) if value.len() <= 5 && fields.iter().any(|field| is_called(name, field)) => Ok(value.to_owned()),
        (None, [one, other, ..]) => Err(format!(
            "the inputs {one} and {other} have the same value, and a field with it is named for neither. Name each \
             input as its field is named"
        )),
        _ => Ok(template::generalise(value, examples)),
    }
}

fn draft(seen: RecordedStep, examples: &Examples, fields: &[String]) -> Result<Draft, String> {
    let (mut operation, mut notes) = (seen.operation.clone(), Notes::default());
    let expected = expect(&mut operation).and_then(|expect| std::mem::take(expect).expect_text);
    let sighting = |at: usize| seen.sightings.get(at).and_then(Option::as_ref);
    match &mut operation {
        Operation::Click(Click { target: None, .. }) => return Err("it clicks a point, and no element".into()),
        Operation::Read(read) => {
            let saved = sighting(0).map(|sighting| &sighting.target);
            let called = saved.and_then(|saved| saved.header.as_ref().or(saved.after.as_ref()).or(saved.name.as_ref()));
            let attribute = saved.and_then(|saved| Some(saved.attribute.as_ref()?.split_once('=')?.1));
            notes.column =
                Some(called.map(|name| name.trim_end_matches([':', ' '])).or(attribute).unwrap_or("value").into());
            (read.save_as, read.offset) = (None, None);
            if let ([line], false) = (&seen.lines[..], sighting(0).is_some_and(|sighting| sighting.sure)) {
                (*read, notes.like) = (Read::default(), Some(signs::of_line(line, examples)));
            }
        }
        Operation::Fill(fill) => {
            for (at, field) in fill.fields.iter_mut().enumerate() {
                let name = sighting(at).and_then(|sighting| sighting.target.name.as_deref());
                field.value = entry(&field.value, name, examples, fields)?;
            }
        }
        _ => {}
    }
    let is_fill = matches!(operation, Operation::Fill(_));
    let mut operation = Step { operation, notes: Notes::default() }.rewritten(|text, usage| match usage {
        Use::Url => template::generalise_url(text, examples),
        Use::Entry if is_fill => text.to_owned(),
        _ => template::generalise(text, examples),
    });
    if !matches!(operation, Operation::Wait(_)) {
        for (at, place) in operation.targets_mut().into_iter().enumerate() {
            *place = target(sighting(at).ok_or("its element had gone before it could be described")?, examples)?;
        }
    }
    // An index is a place, and the saved target names its frame where that matters.
    let mut written = serde_json::json!(operation);
    written["frame"] = serde_json::Value::Null;
    let operation = serde_json::from_value(written).map_err(|error| error.to_string())?;
    Ok(Draft { step: Step { operation, notes }, seen, expected })
}

impl Draft {
    fn news(&self) -> (Vec<String>, Vec<String>) {
        let effects = &self.seen.effects;
        let alert = effects.dialog.iter().filter(|(kind, _)| !matches!(&**kind, "confirm" | "prompt" | "beforeunload"));
        let messages = effects.messages.iter().chain(alert.map(|(_, text)| text)).cloned().collect();
        let passing = effects.texts.iter().filter(|text| !self.seen.lines.iter().any(|line| line.contains(*text)));
        (messages, self.seen.lines.iter().chain(passing).cloned().collect())
    }

    fn sign(&self, examples: &Examples) -> Option<(String, bool)> {
        let (messages, lines) = self.news();
        signs::choose(&messages, &lines, self.expected.as_deref(), examples)
    }

    /// Whether it is more than setting a value, which can be done twice without harm.
    fn sets_off(&self) -> bool {
        match &self.step.operation {
            Operation::Fill(fill) => fill.submits() || self.seen.effects.sent_form,
            Operation::Type(typing) => typing.text.contains('\n'),
            Operation::Dialog(dialog) => dialog.accept,
            other => {
                matches!(other, Operation::Click(_) | Operation::Press(_) | Operation::Drag(_) | Operation::Upload(_))
            }
        }
    }

    fn searches(&self) -> bool {
        let last = self.seen.sightings.last().and_then(Option::as_ref).map(|sighting| &sighting.target);
        let is_search = |saved: &SavedTarget| {
            saved.kind == "searchbox" || saved.name.as_deref().is_some_and(signs::sounds_like_search)
        };
        last.is_some_and(is_search)
    }

    fn may_commit(&self) -> bool {
        let effects = &self.seen.effects;
        let is_button = self.seen.sightings.iter().flatten().any(|sighting| sighting.target.kind == "button");
        let submits = matches!(&self.step.operation, Operation::Fill(_) | Operation::Dialog(_));
        let sends = effects.wrote || submits || effects.dialog.is_some() || (effects.blind && is_button);
        let confirms = self.news().0.iter().any(|text| signs::sounds_done(text));
        self.sets_off() && ((sends && !self.searches()) || confirms || self.commands_by_get())
    }

    /// An old application may act on a link. One that only leads to a question has not yet.
    fn commands_by_get(&self) -> bool {
        let mut names = self.seen.sightings.iter().flatten().filter_map(|sighting| sighting.target.name.as_deref());
        let is_asked = self.seen.lines.iter().any(|line| line.contains('?'));
        self.seen.effects.fetched && !is_asked && names.any(signs::sounds_like_command)
    }

    fn was_refused(&self) -> bool {
        let (messages, lines) = self.news();
        let said = if messages.is_empty() && lines.len() <= 3 { lines } else { messages };
        said.iter().any(|text| signs::sounds_refused(text)) && !said.iter().any(|text| signs::sounds_done(text))
    }

    /// What sends the form. `None` for a fill's own button.
    fn sender(&self) -> Option<Target> {
        match &self.step.operation {
            Operation::Fill(fill) => fill.submit_with.clone(),
            _ => self.step.targets().pop(),
        }
    }
}

fn drafts(recorded: Vec<RecordedStep>, examples: &mut Examples) -> Result<Vec<Draft>, String> {
    let sightings = recorded.iter().flat_map(|step| step.sightings.iter().flatten());
    let fields: Vec<_> = sightings.filter_map(|sighting| sighting.target.name.clone()).collect();
    let mut all: Vec<Draft> = Vec::new();
    for seen in recorded {
        let what = <&str>::from(&seen.operation);
        let mut next =
            draft(seen, examples, &fields).map_err(|fault| format!("A {what} cannot be repeated: {fault}."))?;
        if let Some(column) = &mut next.step.notes.column {
            let taken: Vec<_> = examples.iter().map(|(name, _)| name.as_str()).chain([&**column]).collect();
            *column = text::distinct(&taken, taken.len()).pop().unwrap_or_default();
            examples.push((column.clone(), next.seen.lines.join(" ")));
        }
        match (&next.step.operation, all.last_mut()) {
            // What came while the agent waited is the last action's doing.
            (Operation::Wait(wait), Some(last)) => {
                last.seen.lines = next.seen.lines.clone();
                last.seen.effects.add(next.seen.effects.clone());
                if let Operation::Wait(asked) = &next.seen.operation {
                    last.expected = asked.text.clone().filter(|_| !wait.gone).or(last.expected.take());
                }
                let words = wait
                    .text
                    .as_ref()
                    .filter(|text| wait.target.is_none() && !text.contains(|one: char| one.is_ascii_digit()));
                if words.is_none() || last.may_commit() {
                    continue;
                }
            }
            (Operation::Dialog(_), Some(last)) => {
                next.step.notes.asks =
                    last.seen.effects.dialog.as_ref().map(|(_, text)| signs::of_line(text, examples));
            }
            // The page that the recording began on is not needed.
            (Operation::Navigate(navigate), Some(_)) if navigate.url.is_some() => {
                all.pop_if(|last| {
                    matches!(last.step.operation, Operation::Navigate(_)) && last.seen.effects.dialog.is_none()
                });
            }
            _ => {}
        }
        all.push(next);
    }
    Ok(all)
}

/// A form that was refused, mended and sent again is sent once, with its last values.
fn drop_refused(drafts: &mut Vec<Draft>) {
    for at in (0..drafts.len()).rev() {
        let mending =
            drafts[at + 1..].iter().take_while(|later| !matches!(later.step.operation, Operation::Navigate(_)));
        let again = { mending }.find(|later| later.sets_off()).map(Draft::sender);
        let same =
            |again: &Option<Target>| again.is_none() || drafts[at].sender().is_none_or(|own| Some(own) == *again);
        if drafts[at].sets_off() && drafts[at].was_refused() && again.as_ref().is_some_and(same) {
            drafts[at].seen.effects = Default::default();
            match &mut drafts[at].step.operation {
                Operation::Fill(fill) => (fill.submit, fill.submit_with) = (false, None),
                _ => drop(drafts.remove(at)),
            }
        }
    }
    for at in (0..drafts.len()).rev() {
        let mut later = Vec::new();
        for draft in &drafts[at + 1..] {
            let Operation::Fill(fill) = &draft.step.operation else { break };
            later.extend(fill.fields.iter().map(|field| field.target.clone()));
            if draft.sets_off() {
                break;
            }
        }
        let sets_off = drafts[at].sets_off();
        if let (Operation::Fill(Fill { fields, .. }), false) = (&mut drafts[at].step.operation, sets_off) {
            fields.retain(|field| !later.contains(&field.target));
            if fields.is_empty() {
                drafts.remove(at);
            }
        }
    }
}

fn mark_commits(drafts: &mut [Draft], examples: &Examples) {
    drafts.iter_mut().for_each(|draft| draft.step.notes.commits = draft.may_commit());
    // An old application may take its data by GET, and a grid as soon as a cell is left.
    if drafts.iter().all(|draft| !draft.step.notes.commits) {
        let changes = |draft: &&mut Draft| {
            draft.sets_off() || matches!(draft.step.operation, Operation::Fill(_) | Operation::Type(_))
        };
        drafts.iter_mut().rfind(changes).into_iter().for_each(|last| last.step.notes.commits = true);
    }
    let mut is_last = true;
    for at in (0..drafts.len()).rev() {
        let (earlier, [draft, ..]) = drafts.split_at_mut(at) else { continue };
        if !draft.step.notes.commits {
            continue;
        }
        let sign = draft.sign(examples).filter(|(_, worded)| *worded || is_last);
        let is_confirmed = |one: &Draft| one.step.notes.commits && one.sign(examples).is_some_and(|(_, worded)| worded);
        // It only closes the confirmation of the step before.
        if is_last
            && !draft.seen.effects.wrote
            && !sign.as_ref().is_some_and(|sign| sign.1)
            && earlier.iter().any(is_confirmed)
        {
            draft.step.notes.commits = false;
        } else {
            (draft.step.notes.shows, is_last) = (sign.map(|(sign, _)| sign), false);
        }
    }
}

/// Steps that commit nothing: a sign-in, or a lookup.
pub fn plain_steps(recorded: Vec<RecordedStep>, examples: &Examples) -> Result<Vec<Step>, String> {
    let mut drafts = drafts(recorded, &mut examples.clone())?;
    drop_refused(&mut drafts);
    Ok(drafts.into_iter().map(|draft| draft.step).collect())
}

pub fn flow(recording: Recording, given: &Examples) -> Result<Flow, String> {
    let mut examples = given.clone();
    let mut drafts = drafts(recording.steps, &mut examples)?;
    drop_refused(&mut drafts);
    if drafts.len() < 2 {
        return Err("Nothing has been done since start.".into());
    }
    // A sign that is recorded before a value is read cannot have that value.
    mark_commits(&mut drafts, given);
    let steps: Vec<_> = drafts.into_iter().map(|draft| draft.step).collect();
    let input = |(name, value): &(String, String)| {
        let fields = steps
            .iter()
            .filter_map(|step| if let Operation::Fill(fill) = &step.operation { Some(&fill.fields) } else { None });
        let mut taking = fields.flatten().filter(|field| field.value == template::placeholder(name));
        let number = taking.any(|field| field.target.saved().is_some_and(|saved| saved.kind == "number"));
        (name.clone(), Input { date: cells::date_format(value), number, optional: false })
    };
    let inputs = given.iter().map(input).collect();
    let setup = plain_steps(recording.sign_in, &Vec::new())?;
    let starts = matches!(setup.first(), Some(Step { operation: Operation::Navigate(to), .. }) if to.url.is_some());
    // A sign-in that no navigation led to is asked for by the job's own first page.
    let opening = steps.first().filter(|first| !starts && !setup.is_empty() && first.names().is_empty()).cloned();
    let setup = if starts || opening.is_some() { opening.into_iter().chain(setup).collect() } else { Vec::new() };
    let recorded = journal::keys([given.iter().cloned().collect()].into_iter()).pop().map(|key| key.like);
    Ok(Flow { inputs, setup, steps, check: None, recorded })
}
