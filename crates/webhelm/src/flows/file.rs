//! A flow, and the TOML file that holds it.

use std::{collections::BTreeSet, fs, path::Path};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table};
use webhelm_page::{Operation, Target, policy::Secrets, text, typed_files};

use super::{
    journal::Digest,
    template::{self, Values},
};

const VERSION: i64 = 1;

const KINDS: [&str; 12] =
    ["navigate", "click", "fill", "type", "press", "hover", "drag", "upload", "dialog", "wait", "read", "tabs"];

#[derive(Clone, Debug, Default)]
pub struct Flow {
    pub inputs: Vec<(String, Input)>,
    /// Signs in.
    pub setup: Vec<Step>,
    pub steps: Vec<Step>,
    pub check: Option<Check>,
    /// The `like` of the row that was done as the flow was recorded.
    pub recorded: Option<Digest>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Input {
    /// Its cell may be empty. A field that would get nothing else is then left as it is.
    pub optional: bool,
    /// How the application spells a date, such as `%d.%m.%Y`.
    pub date: Option<String>,
    /// It takes a point before its decimals.
    pub number: bool,
}

/// Looks up a row whose fate is unknown.
#[derive(Clone, Debug)]
pub struct Check {
    pub steps: Vec<Step>,
    pub found: String,
    pub missing: String,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub operation: Operation,
    pub notes: Notes,
}

/// What a step has besides a tool's arguments.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    /// It may change the application's data, so it is journalled first and never repeated.
    pub commits: bool,
    /// The line that confirms it.
    pub shows: Option<String>,
    /// What a dialog must say to be answered.
    pub asks: Option<String>,
    /// The result's column for what it reads.
    #[serde(rename = "as")]
    pub column: Option<String>,
    /// The line to read, where no element can be named.
    pub like: Option<String>,
    pub timeout_ms: Option<u64>,
}

/// What a text of a step is for, which decides how a cell is spelt in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Url,
    /// It is entered, and so can name a secret.
    Entry,
    Plain,
}

impl Step {
    /// With each text rewritten that can have an input in it.
    pub fn rewritten(&self, mut rewrite: impl FnMut(&str, Use) -> String) -> Operation {
        let mut operation = self.operation.clone();
        for target in operation.targets_mut() {
            *target = target.with_words(|words| rewrite(words, Use::Plain));
        }
        let texts: Vec<(&mut String, Use)> = match &mut operation {
            Operation::Navigate(navigate) => navigate.url.iter_mut().map(|url| (url, Use::Url)).collect(),
            Operation::Fill(fill) => fill.fields.iter_mut().map(|field| (&mut field.value, Use::Entry)).collect(),
            Operation::Type(typing) => vec![(&mut typing.text, Use::Entry)],
            Operation::Click(click) => click.select.iter_mut().map(|text| (text, Use::Plain)).collect(),
            Operation::Dialog(dialog) => dialog.text.iter_mut().map(|text| (text, Use::Plain)).collect(),
            Operation::Wait(wait) => wait.text.iter_mut().chain(&mut wait.url).map(|text| (text, Use::Plain)).collect(),
            Operation::Upload(upload) => {
                upload.paths.iter_mut().for_each(|path| *path = rewrite(&path.to_string_lossy(), Use::Plain).into());
                Vec::new()
            }
            _ => Vec::new(),
        };
        texts.into_iter().for_each(|(text, usage)| *text = rewrite(text, usage));
        operation
    }

    /// For one row. Where there are secrets, braces in a cell are escaped, and so name none.
    pub fn filled(&self, values: &Values, has_secrets: bool) -> Operation {
        self.rewritten(|text, usage| match usage {
            Use::Url => template::fill_url(text, values),
            Use::Entry if has_secrets => template::fill_with(text, values, |cell| cell.replace("{{", "\\{{")),
            _ => template::fill(text, values),
        })
    }

    /// The inputs and secrets that it acts with.
    pub fn names(&self) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        self.rewritten(|text, _| (found.extend(template::names(text).map(str::to_owned)), String::new()).1);
        found
    }

    pub fn targets(&self) -> Vec<Target> {
        self.operation.clone().targets_mut().into_iter().map(|target| target.clone()).collect()
    }

    fn read(mut written: Map<String, Value>) -> Result<Self, String> {
        let kind = written.get("do").and_then(Value::as_str).unwrap_or_default().trim().to_lowercase();
        if !KINDS.contains(&&*kind) {
            return Err(format!("do must be one of {}", KINDS.join(", ")));
        }
        written.insert("do".into(), kind.into());
        let fields = written.get_mut("fields").and_then(Value::as_array_mut).into_iter().flatten();
        for value in fields.filter_map(|field| field.get_mut("value")).filter(|value| !value.is_string()) {
            *value = value.to_string().into();
        }
        let written = Value::from(written);
        let operation = Operation::deserialize(&written).map_err(|error| error.to_string())?;
        let step = Self { operation, notes: Notes::deserialize(&written).map_err(|error| error.to_string())? };
        let known = step.to_json();
        let is_taken = |key: &str| known.get(key).is_some() && !key.starts_with("expect_") && key != "save_as";
        if let Some(key) = written.as_object().into_iter().flat_map(Map::keys).find(|key| !is_taken(key)) {
            return Err(format!("it takes no {}", text::excerpt(key)));
        }
        for target in step.targets() {
            if let Target::Ref(_) = target {
                return Err(format!("{target} is a ref, which means nothing in a later page. Write a locator"));
            } else if target.with_words(|_| String::new()).to_string().contains("{{") {
                return Err(
                    "an input cannot stand in CSS or XPath, where it would be code. Use row=, text= or label=".into()
                );
            }
        }
        Ok(step)
    }

    fn to_json(&self) -> Map<String, Value> {
        let both = [json!(self.operation), json!(self.notes)];
        both.into_iter()
            .filter_map(|part| if let Value::Object(keys) = part { Some(keys) } else { None })
            .flatten()
            .collect()
    }

    pub fn to_table(&self) -> Table {
        let is_said = |key: &str, value: &Value| match key {
            "accept" => true,
            "button" => value != "left",
            _ => *value != false && *value != json!([]),
        };
        let said = self.to_json().into_iter().filter(|(key, value)| is_said(key, value));
        said.filter_map(|(key, value)| Some((key, to_toml(&value)?))).collect()
    }
}

fn to_toml(value: &Value) -> Option<toml_edit::Value> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number.as_i64().map_or(number.as_f64()?.into(), Into::into),
        Value::String(text) => text.into(),
        Value::Array(items) => {
            let mut list: Array = items.iter().filter_map(to_toml).collect();
            if items.iter().any(Value::is_object) {
                list.iter_mut().for_each(|item| item.decor_mut().set_prefix("\n  "));
                list.set_trailing_comma(true);
                list.set_trailing("\n");
            }
            list.into()
        }
        Value::Object(keys) => {
            let said = keys.iter().filter(|(_, value)| **value != false);
            said.filter_map(|(key, value)| Some((key, to_toml(value)?))).collect::<InlineTable>().into()
        }
    })
}

fn tables(steps: &[Step]) -> Item {
    steps.iter().map(Step::to_table).collect::<ArrayOfTables>().into()
}

impl Check {
    pub fn to_item(&self) -> Item {
        let mut table = Table::from_iter([("found", &self.found), ("missing", &self.missing)]);
        table["steps"] = tables(&self.steps);
        table.into()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[expect(dead_code, reason = "it is read before the rest")]
    version: i64,
    #[serde(default)]
    inputs: Map<String, Value>,
    #[serde(default)]
    setup: Vec<Map<String, Value>>,
    steps: Vec<Map<String, Value>>,
    check: Option<WrittenCheck>,
    recorded: Option<Digest>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenCheck {
    steps: Vec<Map<String, Value>>,
    found: String,
    missing: String,
}

fn read_steps(written: Vec<Map<String, Value>>, what: &str) -> Result<Vec<Step>, String> {
    let numbered = (1..).zip(written);
    let steps = numbered.map(|(number, step)| Step::read(step).map_err(|fault| format!("{what} {number}: {fault}")));
    let steps: Vec<_> = steps.collect::<Result<_, _>>()?;
    match steps.first().map(|step| &step.operation) {
        Some(Operation::Navigate(navigate)) if navigate.url.is_some() => Ok(steps),
        None if what != "step" => Ok(steps),
        _ => Err(format!("{what} 1 must navigate to a url, so that each row starts alike")),
    }
}

/// A flow's text. The error is a whole sentence.
pub fn read_text(path: &Path) -> Result<String, String> {
    let bytes = fs::read(path).map_err(|error| error.to_string());
    bytes.and_then(|bytes| Ok(typed_files::decode(&bytes)?)).map_err(|fault| unusable(path, &fault))
}

fn unusable(path: &Path, fault: &str) -> String {
    format!("Cannot use the flow {}: {fault}.", path.display())
}

impl Flow {
    pub fn load(path: &Path) -> Result<Self, String> {
        Self::parse(&read_text(path)?).map_err(|fault| unusable(path, &fault))
    }

    pub fn parse(file: &str) -> Result<Self, String> {
        let explain = |error| typed_files::explain_toml(file, &error);
        match file.parse::<toml::Table>().map_err(explain)?.get("version").and_then(toml::Value::as_integer) {
            Some(VERSION) => {}
            Some(other) => return Err(format!("it has version {other}, and this webhelm reads version {VERSION}")),
            None => return Err(format!("it needs the line version = {VERSION}")),
        }
        let written: Written = toml::from_str(file).map_err(explain)?;
        let input = |(name, about): (String, Value)| match Input::deserialize(about) {
            Ok(input) => Ok((name, input)),
            Err(error) => Err(format!("the input {name}: {error}")),
        };
        let check = |WrittenCheck { steps, found, missing }| {
            if steps.is_empty() || found.trim().is_empty() || missing.trim().is_empty() {
                return Err("its check needs steps, and words for both found and missing".to_owned());
            }
            Ok(Check { steps: read_steps(steps, "check step")?, found, missing })
        };
        let flow = Self {
            inputs: written.inputs.into_iter().map(input).collect::<Result<_, _>>()?,
            setup: read_steps(written.setup, "setup step")?,
            steps: read_steps(written.steps, "step")?,
            check: written.check.map(check).transpose()?,
            recorded: written.recorded,
        };
        if flow.check.is_some() && flow.steps.iter().filter(|step| step.notes.shows.is_some()).count() > 1 {
            return Err("it has two confirmed steps, and a check cannot tell how far a row has got".into());
        }
        flow.require_known_names().map(|()| flow)
    }

    /// A misspelt name would be typed into every record.
    fn require_known_names(&self) -> Result<(), String> {
        let inputs: Vec<_> = self.inputs.iter().map(|(name, _)| name.as_str()).collect();
        let checks = self.check.as_ref().map_or(&[][..], |check| &check.steps);
        for (steps, mut known) in [(&*self.setup, Vec::new()), (&self.steps, inputs.clone()), (checks, inputs)] {
            for step in steps {
                let signs = [&step.notes.shows, &step.notes.asks, &step.notes.like].into_iter().flatten();
                let used = step.names().into_iter().chain(signs.flat_map(|sign| template::names(sign)).map(Into::into));
                if let Some(name) = { used }.find(|name| !known.contains(&&**name) && !template::is_secret(name)) {
                    let name = template::placeholder(&text::cut(&name, 60));
                    return Err(format!("{name} is no input of that step. The inputs are: {}", known.join(", ")));
                }
                known.extend(step.notes.column.as_deref());
            }
        }
        Ok(())
    }

    /// The secrets that these steps enter, and the user has not given.
    pub fn lacking_secrets(&self, steps: &[Step], given: &Secrets) -> Vec<String> {
        let is_own = |name: &String| self.inputs.iter().any(|(own, _)| own == name) || self.columns().contains(name);
        let names: BTreeSet<_> = steps.iter().flat_map(Step::names).filter(|name| !is_own(name)).collect();
        names.into_iter().filter(|name| !given.is_stand_in(&template::placeholder(name))).collect()
    }

    /// Whether its jobs can work under one sign-in. An application may keep a form of several pages there, and mix two rows.
    pub fn can_share_sign_in(&self) -> bool {
        self.steps.iter().filter(|step| step.notes.commits).count() <= 1
    }

    /// The results' columns for what it reads.
    pub fn columns(&self) -> Vec<String> {
        self.steps.iter().filter_map(|step| step.notes.column.clone()).collect()
    }

    pub fn to_document(&self) -> DocumentMut {
        let mut document = DocumentMut::new();
        document["version"] = VERSION.into();
        document.extend(to_toml(&json!(self.recorded)).map(|digest| ("recorded", digest)));
        let inputs = self.inputs.iter().filter_map(|(name, input)| Some((name, to_toml(&json!(input))?)));
        document["inputs"] = inputs.collect::<Table>().into();
        (document["setup"], document["steps"]) = (tables(&self.setup), tables(&self.steps));
        self.check.iter().for_each(|check| document["check"] = check.to_item());
        document
    }
}
