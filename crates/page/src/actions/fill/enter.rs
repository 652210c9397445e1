//! Gives one field its value: with keys, a click or a script.

use serde_json::json;
use webhelm_engine::{Button, FrameId};

use super::{
    cells,
    entered::{Entered, Standing, read_back},
    fields,
    insert::{commit, insert, put_back, put_in, retype},
    slider::wiggle,
    widgets::{Widget, fill_widget},
};
use crate::{
    Advice, Call, Error, Event, Result, Target,
    element::Element,
    input::Presses,
    operation::{Field, OptionBy},
    parts::Parts,
    pipeline::click_step,
    policy::{Denied, Expanded, Permit},
    protocol::{Activity, Inspected, Way, request},
    resolve::{Aimed, Need},
    safeguards::Act,
    settle::{Reading, Watch},
    text,
};

/// What is to be done to a field that is ready for it.
struct Entry {
    element: Element,
    way: Way,
    /// What it is to hold. For a select, the labels of the options at `indexes`.
    value: String,
    indexes: Vec<usize>,
    before: String,
    /// The page's, before a select is set.
    activity: Option<Activity>,
    aimed: Aimed,
    drawn: bool,
}

/// The field that comes next, and what it looked like when the one before had been read back.
#[derive(Default)]
pub(super) struct Upcoming<'a> {
    pub field: Option<&'a Field>,
    pub seen: Option<Inspected>,
}

fn inspect(field: &Field) -> request::Inspect {
    request::Inspect { widgets: true, several: fields::list(&field.value).is_some() }
}

/// Reads a field back, and looks at the next in the same round trip.
struct Check<'a> {
    parts: &'a Parts,
    entered: &'a mut Entered,
    next: Option<&'a Field>,
}

impl Reading for Check<'_> {
    type Read = (Result<()>, Option<Inspected>);

    async fn take(&mut self) -> Self::Read {
        let Self { parts, next, .. } = *self;
        let look = async {
            let field @ Field { target: Target::Ref(reference), .. } = next? else { return None };
            let element = parts.client.refs.lock().get(*reference).ok()?;
            (*element.node.tab() == parts.tabs.current()).then_some(())?;
            parts.tabs.unless_leaving(parts.client.ask_about(&element, inspect(field))).await.ok()
        };
        tokio::join!(biased; read_back(parts, self.entered), look)
    }
}

/// Begins `watch` before it acts, unless an earlier field has. `upcoming` has what was seen of this field, and gets that
/// of the next.
pub(super) async fn fill_field(
    parts: &Parts,
    field: &Field,
    frame: Option<&str>,
    watch: &mut Option<Watch>,
    upcoming: &mut Upcoming<'_>,
    call: &Call,
) -> Result<Entered> {
    let seen = upcoming.seen.take().filter(|_| parts.tabs.fetching().is_none());
    let mut target = parts.resolver.resolve_unchecked(&field.target, frame, call).await?;
    let inspect = inspect(field);
    let inspected = match seen {
        Some(seen) => Ok(seen),
        None => parts.client.ask_about(&target, inspect.clone()).await,
    };
    // That answer may be the first news of a page that is leaving.
    parts.tabs.await_answer(call).await?;
    let inspected = match inspected {
        Err(error) if error.may_pass() => {
            target = parts.resolver.resolve(&field.target, frame, Need::Presence, call).await?.element;
            parts.client.ask_about(&target, inspect.clone()).await?
        }
        inspected => inspected?,
    };
    let element = parts.client.issue(&target.node.document, inspected.element.clone());
    let mut text = parts.passwords.expand(&field.value, &element.node.document.url)?;
    if text.stand_in.is_none() {
        parts.passwords.note_entry(&element.facts, &text.value);
        match fill_widget(parts, &element, &inspected, field, &text.value, watch, call).await? {
            Widget::Filled(entered) => return Ok(*entered),
            Widget::Takes(written) => text.value = written,
            Widget::Opened(inner) => {
                let inner = Field { target: Target::Ref(inner.reference), ..field.clone() };
                let filled = Box::pin(fill_field(parts, &inner, None, watch, &mut Upcoming::default(), call)).await;
                cells::close(parts, &element, filled.is_ok(), call).await?;
                return filled.map(|_| Entered::new(element, Way::Cell, text.value, ""));
            }
        }
    }
    call.record(json!({ "is_field": inspected.way.is_some(), "is_select": inspected.way == Some(Way::Select) }));
    call.record(json!({ "is_confidential": element.facts.is_confidential() }));
    if inspect.several && inspected.way == Some(Way::Keys) && inspected.takes_one_line() {
        call.event(Event::Remark(format!(
            "{element} shows no sign of taking several items, so it got the list as text."
        )));
    }
    let picker = inspected.dates.as_ref().is_some_and(|hints| hints.picker);
    let entry = plan_entry(parts, element, inspected, &text, field.option, call).await?;
    make_entry(parts, entry, text, watch, upcoming, call).await.map(|entered| Entered { picker, ..entered })
}

/// Refuses what the field cannot take, and waits until it is ready.
async fn plan_entry(
    parts: &Parts,
    mut element: Element,
    mut inspected: Inspected,
    text: &Expanded,
    by: Option<OptionBy>,
    call: &Call,
) -> Result<Entry> {
    let way = plain_way(&element, &inspected, by)?;
    let mut value = text.value.clone();
    match way {
        Way::Keys => value = checked_text(&element, &inspected, text)?,
        _ if text.stand_in.is_some() => return Err(Denied::SecretMisplaced.into()),
        Way::Toggle => (element, value) = toggle_goal(parts, element, &inspected, &value)?,
        _ => {}
    }
    let need = if way == Way::Toggle { Need::Click } else { Need::Entry };
    // A select that a widget stands in for is as ready as that is.
    let opener = inspected.list.as_ref().map(|list| parts.client.issue(&element.node.document, list.opener.clone()));
    let ready =
        inspected.point.filter(|_| element.node.frame().id.is_top() && element.facts.id == inspected.element.id);
    let aimed = match ready {
        Some(point) => Aimed { element: element.clone(), point },
        None => parts.resolver.await_ready(opener.as_ref().unwrap_or(&element), need, call).await?,
    };
    let drawn = inspected.drawn;
    let (mut indexes, before, activity) = (Vec::new(), inspected.held.clone(), inspected.activity.take());
    if way == Way::Select {
        (indexes, value) = options(parts, &element, ready.map(|_| inspected), &value, by, call).await?;
        call.record(json!({ "option": value }));
    }
    Ok(Entry { element, way, value, indexes, before, activity, aimed, drawn })
}

async fn make_entry(
    parts: &Parts,
    entry: Entry,
    text: Expanded,
    watch: &mut Option<Watch>,
    upcoming: &mut Upcoming<'_>,
    call: &Call,
) -> Result<Entered> {
    let Entry { element, way, value, indexes, before, activity, aimed, drawn } = entry;
    let act = match way {
        Way::Toggle => Act::Click(&element, Button::Left),
        Way::Select => Act::Choose(&element, &value),
        _ => Act::Enter(Some(&element), &text),
    };
    let permit = parts.safeguards.authorize(element.node.frame(), act, call).await?;
    parts.safeguards.conceal(&element, text.stand_in.as_deref()).await?;
    if watch.is_none() {
        *watch = Some(parts.settler.watch(element.node.frame(), call).await?);
    }
    let mut uncommitted = false;
    let act = async {
        match way {
            Way::Keys => uncommitted = put_in(parts, &permit, &element, &value, call).await?,
            Way::Toggle => toggle(parts, &permit, &aimed, &value, call).await?,
            Way::Select => {
                call.deliver(parts.client.ask_about(&element, request::Choose { indexes })).await.map(drop)?
            }
            // The field says how it spells the value.
            _ => {
                let set = parts.client.ask_about(&element, request::Set { value: value.trim().to_owned() });
                let taken = call.deliver(set).await?;
                if drawn {
                    wiggle(parts, &element, call).await?;
                }
                return Ok(taken);
            }
        }
        Ok(value.clone())
    };
    let value = match parts.tabs.unless_leaving(act).await {
        // The field's own handler opened a dialog or left the page, so it had the value.
        Err(error) if error.is_reaction() && way != Way::Keys => value,
        taken => taken?,
    };
    let mut entered = Entered { stand_in: text.stand_in, ..Entered::new(element.clone(), way, value, &before) };
    let mut check = Check { parts, entered: &mut entered, next: upcoming.field };
    let (kept, next) = match (way, &watch) {
        // A choice often loads the options of the next field, or draws the form anew.
        (Way::Select | Way::Toggle, Some(watch)) => {
            parts.settler.settle_and_read(watch.since, call, &mut check).await?
        }
        _ => tokio::join!(biased; commit(parts, &element, uncommitted), check.take()).1,
    };
    upcoming.seen = next.filter(|_| kept.is_ok());
    match kept {
        Err(Error::NotKept { .. }) if way == Way::Select && entered.standing == Standing::Wiped => {
            let (_, now) = parts.client.ask(entered.element.node.frame(), "the page", request::Activity {}).await?;
            // With a message, the page may as well have refused the choice.
            if activity.is_some_and(|before| now.digest != before.digest && now.messages == before.messages) {
                entered.standing = Standing::Reset;
            }
        }
        Err(Error::NotKept { .. }) if way == Way::Keys => {
            let since = watch.as_ref().map_or(entered.at, |watch| watch.since);
            parts.settler.settle(since, call).await?;
            // The field may have moved its caret, or put in a default, a moment after it got the focus.
            if read_back(parts, &mut entered).await.is_err() && entered.standing == Standing::Differs {
                insert(parts, &permit, &entered.element, &entered.value, call).await?;
            }
            // A mask may take its text only key by key.
            if read_back(parts, &mut entered).await.is_err() {
                retype(parts, &permit, &entered, call).await?;
                parts.settler.settle(since, call).await?;
            }
            // Text that has become something else goes before the field is left, when a page may save it.
            if let (Err(fault), Standing::Differs) = (read_back(parts, &mut entered).await, entered.standing) {
                return Err(put_back(parts, &entered, fault, call).await);
            }
        }
        // Some pages take a moment to show the value. The second reading decides.
        Ok(()) | Err(Error::NotKept { .. }) => {}
        Err(error) => return Err(error),
    }
    Ok(entered)
}

/// The box to set, and whether to `true` or `false`. A radio button also takes the label of another in its group.
fn toggle_goal(parts: &Parts, element: Element, inspected: &Inspected, value: &str) -> Result<(Element, String)> {
    let chosen = fields::choose(&inspected.choices, value);
    let literal = matches!(value.trim(), "true" | "false");
    if let Some(radio) =
        chosen.as_ref().ok().filter(|_| !literal).and_then(|&index| inspected.choices[index].element.clone())
    {
        return Ok((parts.client.issue(&element.node.document, radio), "true".into()));
    }
    let refuse = |wanted: &str| Error::BadValue {
        target: element.to_string(),
        wanted: wanted.into(),
        given: text::excerpt(value),
    };
    let checked_radio = element.facts.kind == "radio" && element.facts.is("checked");
    match (fields::read_switch(value), chosen) {
        (Some(false), _) if checked_radio => Err(refuse("true, or the label of another in its group")),
        (Some(on), _) => Ok((element, on.to_string())),
        (None, Err((problem, listed))) if !inspected.choices.is_empty() => {
            Err(Error::NoOption { target: element.to_string(), problem, listed })
        }
        (None, _) => Err(refuse("true or false")),
    }
}

async fn toggle(parts: &Parts, permit: &Permit<FrameId>, aimed: &Aimed, value: &str, call: &Call) -> Result<()> {
    let state = async || {
        parts.client.ask_about(&aimed.element, request::Value { secret_too: false }).await.map(|read| read.value)
    };
    // Most likely it is as it was when it was last seen.
    if aimed.element.facts.is("checked") != (value == "true") {
        let (now, guard) = tokio::join!(biased; state(), parts.input.guard(&aimed.element));
        if now.as_ref().is_ok_and(|now| now != value && now != "mixed") {
            return parts.input.press_under(guard?, permit, aimed, &Presses::UNTOLD, None, call).await.map(drop);
        }
        let _ = parts.client.ask_about(&aimed.element, request::Release {}).await;
    }
    let mut now = state().await?;
    // A box that is partly ticked may go either way.
    if now == "mixed" {
        click_step(parts, &aimed.element, call).await?;
        now = state().await?;
    }
    if now == value { Ok(()) } else { parts.input.press_on(permit, aimed, &Presses::UNTOLD, call).await }
}

/// The indexes of the options that a value means, and their labels as the select will read.
async fn options(
    parts: &Parts,
    element: &Element,
    mut just_seen: Option<Inspected>,
    value: &str,
    by: Option<OptionBy>,
    call: &Call,
) -> Result<(Vec<usize>, String)> {
    let (mut patience, by) = (call.patience(), by.filter(|by| *by != OptionBy::Either));
    loop {
        let Inspected { choices, multiple, .. } = match just_seen.take() {
            Some(inspected) => inspected,
            None => parts.client.ask_about(element, request::Inspect { widgets: false, several: false }).await?,
        };
        let wanted =
            if multiple && by.is_none() { fields::split_choices(&choices, value) } else { vec![value.to_owned()] };
        let choose = |wanted: &String| {
            by.map_or_else(|| fields::choose(&choices, wanted), |by| fields::choose_by(&choices, wanted, by))
        };
        match wanted.iter().map(choose).collect::<Result<Vec<_>, _>>() {
            Ok(mut indexes) => {
                indexes.sort_unstable();
                indexes.dedup();
                let labels: Vec<_> = indexes.iter().map(|&index| &*choices[index].label).collect();
                return Ok((indexes, labels.join(", ")));
            }
            // With no more than a placeholder, its options are probably on their way.
            Err(_) if choices.len() <= 1 && patience.again().await => {}
            Err((problem, listed)) => return Err(Error::NoOption { target: element.to_string(), problem, listed }),
        }
    }
}

/// How a field that no widget has filled takes a value, or why it takes none.
fn plain_way(element: &Element, inspected: &Inspected, by: Option<OptionBy>) -> Result<Way> {
    match inspected.way {
        Some(Way::List | Way::Slider | Way::Picked | Way::Group | Way::Segments | Way::Cell) => {
            Err(Denied::SecretMisplaced.into())
        }
        None => Err(Error::NotAField(element.to_string())),
        Some(Way::File) => Err(Error::IsFileInput(element.to_string())),
        Some(_) if inspected.readonly => Err(Error::ReadOnly(element.to_string())),
        Some(way) if way != Way::Select && by.is_some() => {
            Err(Error::Advised(format!("{element} is not a select."), Advice::FillOrClick))
        }
        Some(way) => Ok(way),
    }
}

/// The text as the field can hold it, or why it cannot.
fn checked_text(element: &Element, inspected: &Inspected, text: &Expanded) -> Result<String> {
    let value = text.value.replace("\r\n", "\n");
    let length = value.encode_utf16().count();
    let wanted = match inspected.max_length {
        Some(most) if length > most => format!("at most {}", text::counted(most, "character")),
        _ if inspected.input == "number"
            && !value.is_empty()
            && !value.trim().parse::<f64>().is_ok_and(f64::is_finite) =>
        {
            "a number such as 1200.5".to_owned()
        }
        _ if inspected.takes_one_line() && text.has_lines_of_a_secret() => return Err(Denied::SecretOfLines.into()),
        _ if inspected.takes_one_line() && value.contains('\n') => "one line".to_owned(),
        _ => return Ok(value),
    };
    let given = if element.facts.is_confidential() {
        "what you gave".to_owned()
    } else {
        text::excerpt(text.stand_in.as_ref().unwrap_or(&value))
    };
    Err(Error::BadValue { target: element.to_string(), wanted, given })
}
