//! Fills a form's fields, reads each back, and says how each went.

use futures::future::join_all;
use serde::Deserialize;
use serde_json::json;
use webhelm_engine::{Button, Chord, FrameId, Input, Key};

use super::{
    Ending, dates,
    fields::{self, Inspected, Way},
    press::Presses,
    require_subject,
    widgets::Widget,
};
use crate::{
    Browser, Call, Error, REPLY_CHARS, Result,
    element::{Element, Facts},
    operation::{Field, Fill, OptionBy},
    policy::{Denied, Expanded, Permit},
    resolve::{Aimed, Need},
    safeguards::Act,
    settle::Watch,
    text,
};

const MOST_FIELDS: usize = 100;

/// A field that has been given a value.
pub(super) struct Entered {
    element: Element,
    /// What holds its value, if that is another element.
    holder: Option<Element>,
    way: Way,
    /// What it should hold, as the page reads it. A list's options are a line each.
    value: String,
    /// What to say in its place, if it has a secret.
    stand_in: Option<String>,
    /// False if the field left, or a dialog hid it, before it could be read.
    read: bool,
}

impl Entered {
    pub fn in_widget(field: &Element, way: Way, value: String) -> Widget {
        Widget::Filled(Box::new(Self {
            element: field.clone(),
            holder: Some(field.clone()),
            way,
            value,
            stand_in: None,
            read: false,
        }))
    }
}

#[derive(Deserialize)]
pub(crate) struct ReadBack {
    pub value: String,
    /// A slider's `aria-valuenow`.
    now: Option<String>,
    element: Facts,
}

impl Browser {
    pub(crate) async fn fill(&mut self, fill: &Fill, call: &Call) -> Result<()> {
        if !(1..=MOST_FIELDS).contains(&fill.fields.len()) {
            return Err(Error::Usage(format!(
                "fields takes from 1 to {MOST_FIELDS} objects, each with target and value."
            )));
        }
        let mut watch = None;
        let mut results: Vec<Result<Entered>> = Vec::new();
        for (index, field) in fill.fields.iter().enumerate() {
            // Time is kept to tell of the fields so far.
            if index > 0 && std::time::Instant::now() >= call.deadline() {
                break;
            }
            let result = self.fill_field(field, fill.frame.as_deref(), &mut watch, call).await;
            let blocked = matches!(&result, Err(Error::Engine(_) | Error::TimedOut { .. } | Error::Denied(_)));
            // The error of a lone field is the call's, and goes on record as that.
            result.as_ref().err().filter(|_| fill.fields.len() > 1).inspect(|error| self.audit_refusal(error, call));
            // A choice often loads the options of the next field.
            if let (Ok(Entered { way: Way::Select | Way::Toggle | Way::List, .. }), Some(watch), true) =
                (&result, &watch, index + 1 < fill.fields.len())
            {
                self.settle(watch.since, call).await?;
            }
            call.say(outcome_line(&result, index, fill));
            results.push(result);
            if blocked {
                break;
            }
        }
        let Some(watch) = watch else { return Err(failure(results, fill, call)) };

        let last = results.iter().rev().flatten().next().map(|entered| (entered.element.clone(), entered.way));
        let complete = |results: &[Result<Entered>]| results.iter().flatten().count() == fill.fields.len();
        if let (Some((element, Way::Keys)), false) = (&last, fill.submit) {
            let _ = self.unless_leaving(self.ask_about::<bool>(element, "commit", json!({}))).await;
        }
        // The page has the last word: it may clear or change a field in its own time.
        self.settle(watch.since, call).await?;
        let browser = &*self;
        let confirm = |result: Result<Entered>| async move {
            let mut entered = result?;
            browser.read_back(&mut entered).await.map(|()| entered)
        };
        let results = join_all(results.into_iter().map(confirm)).await;
        call.draft.lock().lead.clear();
        results.iter().enumerate().for_each(|(index, result)| call.say(outcome_line(result, index, fill)));
        let told = results.iter().flatten().map(|entered| entered.element.clone()).collect();
        let ending = Ending { subject: last.as_ref().map(|last| last.0.clone()), told, ..Ending::default() };
        if !complete(&results) {
            let error = failure(results, fill, call);
            self.conclude(watch, Ending { reserve: 600, ..ending }, &Default::default(), call).await?;
            return Err(error);
        }
        require_subject(&fill.expect, ending.subject.as_ref())?;
        if let (Some((element, _)), true) = (&last, fill.submit) {
            self.submit(element, call).await?;
        }
        self.conclude(watch, ending, &fill.expect, call).await
    }

    async fn fill_field(
        &mut self,
        field: &Field,
        frame: Option<&str>,
        watch: &mut Option<Watch>,
        call: &Call,
    ) -> Result<Entered> {
        let target = self.resolve_unchecked(&field.target, frame, call).await?;
        let inspected: Inspected = self.ask_about(&target, "inspect", json!({ "widgets": true })).await?;
        let mut element = self.issue(&target.node.document, inspected.element.clone());
        let mut text = self.policy.secrets().expand(&field.value, &element.node.document.url)?;
        if text.stand_in.is_none() {
            match self.fill_widget(&element, &inspected, field, &text.value, watch, call).await? {
                Widget::Filled(entered) => return Ok(*entered),
                Widget::Takes(written) => text.value = written,
            }
        }
        call.record(json!({ "is_field": inspected.way.is_some(), "is_select": inspected.way == Some(Way::Select) }));
        let way = match inspected.way {
            Some(Way::List | Way::Slider | Way::Picked) => return Err(Denied::SecretMisplaced.into()),
            None => return Err(Error::NotAField(element.to_string())),
            Some(Way::File) => return Err(Error::IsFileInput(element.to_string())),
            Some(_) if inspected.readonly => return Err(Error::ReadOnly(element.to_string())),
            Some(way) if way != Way::Select && field.option.is_some() => {
                return Err(Error::Usage(format!("{element} is not a select. Use browser_fill or browser_click.")));
            }
            Some(way) => way,
        };
        let mut value = text.value.clone();
        match way {
            Way::Keys => value = checked_text(&element, &inspected, &text)?,
            _ if text.stand_in.is_some() => return Err(Denied::SecretMisplaced.into()),
            Way::Toggle => (element, value) = self.toggle_goal(element, &inspected, &value)?,
            _ => {}
        }
        let need = if way == Way::Toggle { Need::Click } else { Need::Entry };
        // A select that a widget stands in for is as ready as that is.
        let shown = inspected
            .list
            .as_ref()
            .map_or(element.reference, |list| self.issue(&element.node.document, list.opener.clone()).reference);
        let ready =
            inspected.point.filter(|_| element.node.frame().id.is_top() && element.facts.id == inspected.element.id);
        let aimed = match ready {
            Some(point) => Aimed { element: element.clone(), point },
            None => self.resolve(&crate::Target::Ref(shown), None, need, call).await?,
        };
        let indexes = if way == Way::Select {
            self.options(&element, ready.map(|_| inspected), &value, field.option, call).await?
        } else {
            Default::default()
        };

        let act = match way {
            Way::Toggle => Act::Click(&element, Button::Left),
            Way::Select => Act::Choose(&element, &indexes.1),
            _ => Act::Enter(Some(&element), &text),
        };
        let permit = self.authorize(element.node.frame(), act, call).await?;
        self.conceal(&element, text.stand_in.as_deref()).await?;
        if watch.is_none() {
            *watch = Some(self.watch(element.node.frame(), call).await?);
        }
        let act = async {
            match way {
                Way::Keys => self.insert(&permit, &element, &value, call).await.map(|()| value.clone()),
                Way::Toggle => self.toggle(&permit, &aimed, &value, call).await.map(|()| value.clone()),
                Way::Select => self
                    .ask_about::<bool>(&element, "choose", json!({ "indexes": indexes.0 }))
                    .await
                    .map(|_| indexes.1.clone()),
                _ => self.ask_about(&element, "set", json!({ "value": value.trim() })).await,
            }
        };
        let value = match self.unless_leaving(act).await {
            // The field's own handler opened a dialog or left the page, so it had the value.
            Err(error) if error.is_reaction() && way != Way::Keys => {
                if way == Way::Select {
                    indexes.1
                } else {
                    value
                }
            }
            value => value?,
        };
        let mut entered = Entered { element, holder: None, way, value, stand_in: text.stand_in, read: false };
        match self.read_back(&mut entered).await {
            // A mask may take its text only key by key.
            Err(Error::NotKept { .. }) if way == Way::Keys && self.retype(&permit, &entered, call).await? => {
                Ok(entered)
            }
            // Some pages take a moment to show the value. The second reading decides.
            Ok(()) | Err(Error::NotKept { .. }) => Ok(entered),
            Err(error) => Err(error),
        }
    }

    /// False unless the field shows a mask's blanks, with less of the text than it was given.
    async fn retype(&self, permit: &Permit<FrameId>, entered: &Entered, call: &Call) -> Result<bool> {
        let masked = entered.element.facts.value.as_ref().is_some_and(|shown| shown.contains("__"));
        if !masked || entered.value.len() > 60 || entered.value.contains(char::is_control) {
            return Ok(false);
        }
        self.insert(permit, &entered.element, "", call).await?;
        self.send(permit, &"Home".parse::<Key>()?.stroke()).await?;
        for key in entered.value.chars().map(Key::typing) {
            self.send(permit, &key.stroke()).await?;
        }
        Ok(true)
    }

    /// From now on, replies have the stand-in for whatever the field holds: an edited secret would match no mask.
    pub(super) async fn conceal(&self, field: &Element, stand_in: Option<&str>) -> Result<()> {
        let Some(stand_in) = stand_in else { return Ok(()) };
        self.ask_about::<bool>(field, "conceal", json!({ "as": stand_in })).await.map(drop)
    }

    pub(super) async fn insert(
        &self,
        permit: &Permit<FrameId>,
        element: &Element,
        value: &str,
        call: &Call,
    ) -> Result<()> {
        if element.is_password() {
            self.passwords.remember(value);
        }
        let focus = || self.ask_about::<bool>(element, "focus", json!({ "select": "all" }));
        match focus().await {
            // WebKit lets no script take the focus into a frame of another origin before a click there.
            Err(Error::Unfocused { .. }) if !element.node.frame().id.is_top() => {
                let aimed = Aimed { element: element.clone(), point: self.aim(element, Need::Click).await? };
                self.press_on(permit, &aimed, &Presses::UNTOLD, call).await?;
                focus().await?
            }
            focused => focused?,
        };
        // Key events go around the text, for pages that search on `keyup`.
        let [down, up] = Key::unidentified().stroke();
        let events = match value {
            "" => "Delete".parse::<Key>()?.stroke().to_vec(),
            _ => vec![down, Input::Insert(value.to_owned()), up],
        };
        if self.send(permit, &events).await? && self.description().quirks.no_change_after_insert {
            let _ = self.ask_about::<bool>(element, "commit", json!({})).await;
        }
        Ok(())
    }

    /// The box to set, and whether to `true` or `false`. A radio button also takes the label of another in its group.
    fn toggle_goal(&self, element: Element, inspected: &Inspected, value: &str) -> Result<(Element, String)> {
        let chosen = fields::choose(&inspected.choices, value);
        let literal = matches!(value.trim(), "true" | "false");
        if let Some(radio) =
            chosen.as_ref().ok().filter(|_| !literal).and_then(|&index| inspected.choices[index].element.clone())
        {
            return Ok((self.issue(&element.node.document, radio), "true".into()));
        }
        let refuse = |wanted: &str| Error::BadValue {
            target: element.to_string(),
            wanted: wanted.into(),
            given: text::excerpt(value),
        };
        let checked_radio = element.facts.kind == "radio" && element.facts.state.iter().any(|state| state == "checked");
        match (fields::read_switch(value), chosen) {
            (Some(false), _) if checked_radio => Err(refuse("true, or the label of another in its group")),
            (Some(on), _) => Ok((element, on.to_string())),
            (None, Err((problem, listed))) if !inspected.choices.is_empty() => {
                Err(Error::NoOption { target: element.to_string(), problem, listed })
            }
            (None, _) => Err(refuse("true or false")),
        }
    }

    async fn toggle(&self, permit: &Permit<FrameId>, aimed: &Aimed, value: &str, call: &Call) -> Result<()> {
        if self.ask_about::<ReadBack>(&aimed.element, "value", json!({})).await?.value == value {
            return Ok(());
        }
        self.press_on(permit, aimed, &Presses::UNTOLD, call).await
    }

    /// The indexes of the options that a value means, and their labels as the select will read.
    async fn options(
        &self,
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
                None => self.ask_about(element, "inspect", json!({})).await?,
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

    /// Updates the field's facts, and fails if it does not hold its value. A field that has left with its page, or that
    /// a dialog hides, keeps its last reading.
    async fn read_back(&self, entered: &mut Entered) -> Result<()> {
        let read = async {
            let op = if entered.way == Way::List { "chosen" } else { "value" };
            let read: ReadBack = self
                .ask_about(entered.holder.as_ref().unwrap_or(&entered.element), op, json!({ "secret_too": true }))
                .await?;
            if self.policy.secrets().is_empty() || entered.stand_in.is_some() || read.value != entered.value {
                return Ok(read);
            }
            // The agent's own text has replaced any secret.
            self.conceal(&entered.element, Some("")).await?;
            self.ask_about(&entered.element, "value", json!({})).await
        };
        let read = match self.unless_leaving(read).await {
            Err(error) if error.is_reaction() || error.is_stale() => return Ok(()),
            read => read?,
        };
        entered.element = self.issue(&entered.element.node.document, read.element);
        let holds = match entered.way {
            Way::Keys if !entered.element.is_password() => fields::kept(&entered.value, &read.value),
            // A field may show less of an option than its list does.
            Way::List => entered
                .value
                .split('\n')
                .all(|label| read.value.contains(label) || (!read.value.is_empty() && label.contains(&read.value))),
            Way::Picked => entered.value.parse().is_ok_and(|date| dates::shows(&read.value, date)),
            Way::Slider => read.now.and_then(|now| now.parse::<f64>().ok()) == entered.value.trim().parse().ok(),
            _ => false,
        };
        if holds || read.value == entered.value {
            entered.read = true;
            return Ok(());
        }
        let secret = entered.element.is_password() || entered.stand_in.is_some();
        let shown = entered.element.facts.value.as_ref().filter(|_| !self.policy.secrets().is_empty());
        let holds = if secret { "something else".to_owned() } else { text::excerpt(shown.unwrap_or(&read.value)) };
        Err(Error::NotKept { target: entered.element.to_string(), holds })
    }

    /// Enter in a text field; from any other, a click on its form's button.
    async fn submit(&mut self, last: &Element, call: &Call) -> Result<()> {
        let button: Option<Facts> = match self.unless_leaving(self.ask_about(last, "submitter", json!({}))).await {
            Err(error) if error.is_reaction() => {
                call.say("Not submitted: the page had already reacted.");
                return Ok(());
            }
            button => button?,
        };
        if let Some(button) = button {
            let button = crate::Target::Ref(self.issue(&last.node.document, button).reference);
            let aimed = self.resolve(&button, None, Need::Click, call).await?;
            let permit = self.authorize(last.node.frame(), Act::Click(&aimed.element, Button::Left), call).await?;
            return self.press_on(&permit, &aimed, &Presses::CLICK, call).await;
        }
        let enter = Chord { modifiers: Vec::new(), key: Key::typing('\n') };
        let permit = self.authorize(last.node.frame(), Act::Key(Some(last), &enter), call).await?;
        self.ask_about::<bool>(last, "focus", json!({})).await?;
        call.say("Pressed Enter.");
        self.send(&permit, &enter.events()).await.map(drop)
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
        _ if value.contains('\n')
            && matches!(&*inspected.input, "text" | "search" | "email" | "url" | "tel" | "password") =>
        {
            "one line".to_owned()
        }
        _ => return Ok(value),
    };
    let given = if element.is_password() {
        "what you gave".to_owned()
    } else {
        text::excerpt(text.stand_in.as_ref().unwrap_or(&value))
    };
    Err(Error::BadValue { target: element.to_string(), wanted, given })
}

fn outcome_line(result: &Result<Entered>, index: usize, fill: &Fill) -> String {
    let line = match result {
        Ok(Entered { element, value, stand_in, read: false, .. }) => {
            let value = stand_in.as_ref().unwrap_or(value);
            let given = if element.is_password() { "its value".to_owned() } else { text::excerpt(value) };
            format!("Gave {given} to {element}, but could not read it back: the page opened a dialog, or moved on.")
        }
        Ok(Entered { element, way: Way::List, value, .. }) => {
            format!("Chose {} in {element}", value.split('\n').map(text::excerpt).collect::<Vec<_>>().join(", "))
        }
        Ok(Entered { element, way, .. }) => {
            let mut facts = Facts { options: Vec::new(), ..element.facts.clone() };
            facts.value = facts.value.map(|value| text::cut(&value, 80));
            facts.state.retain(|state| state != "required");
            let unchecked = *way == Way::Toggle && !facts.state.iter().any(|state| state == "checked");
            // No engine has trusted input for a select's list or a date's picker.
            let verb = if matches!(way, Way::Select | Way::Value) { "Set by script:" } else { "Filled" };
            format!("{verb} {}{}", facts.in_full(Some(element.reference)), if unchecked { " unchecked" } else { "" })
        }
        Err(error) => format!("Field {} failed: {}", index + 1, error),
    };
    text::cut(&line, REPLY_CHARS * 2 / 3 / fill.fields.len().max(10))
}

/// The error of a fill in which not every field took its value.
fn failure(mut results: Vec<Result<Entered>>, fill: &Fill, call: &Call) -> Error {
    let total = fill.fields.len();
    if results.len() < total {
        call.say(format!("Not tried: the fields from number {} on.", results.len() + 1));
    }
    let failed = total - results.iter().flatten().count();
    match results.pop() {
        Some(Err(error)) if total == 1 => {
            call.draft.lock().lead.clear();
            error
        }
        _ => Error::FieldsFailed {
            failed,
            total: text::counted(total, "field"),
            unsubmitted: if fill.submit { ", so the form was not submitted" } else { "" },
        },
    }
}
