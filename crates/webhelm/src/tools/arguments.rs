//! Reads arguments generously into their declared types, and names what is wrong with the rest.

use serde_json::{Map, Value};
use webhelm_page::text;

use super::schema::{Kind, Parameter, Tool, optional};

/// Names that other servers have taught models, with ours, for a better hint than spelling gives.
const KNOWN_AS: &[(&str, &str)] = &[
    ("ref", "target"),
    ("selector", "target"),
    ("element", "target"),
    ("uid", "target"),
    ("function", "script"),
    ("expression", "script"),
    ("code", "script"),
    ("filename", "save_as"),
    ("path", "save_as"),
    ("index", "tab"),
    ("action", "accept"),
    ("value", "fields"),
    ("target", "fields"),
];

pub fn read(tool: &Tool, arguments: Map<String, Value>) -> Result<Map<String, Value>, String> {
    object(tool.name, &[tool.parameters, tool.shared].concat(), arguments)
}

/// Gives arguments that came under another name the tool's own. Each pair has the other name first.
pub fn rename(tool: &Tool, aliases: &[(&str, &str)], arguments: &mut Map<String, Value>) {
    let takes = |name: &str| tool.parameters.iter().chain(tool.shared).any(|parameter| parameter.name == name);
    for (alias, own) in aliases.iter().filter(|(alias, own)| takes(own) && !takes(alias)) {
        if !arguments.contains_key(*own)
            && let Some(value) = arguments.remove(*alias)
        {
            arguments.insert((*own).to_owned(), value);
        }
    }
}

/// Takes a flag out of the arguments. One that is not given is false.
pub fn read_flag(name: &'static str, arguments: &mut Map<String, Value>) -> Result<bool, String> {
    let read = object(name, &[optional(name, Kind::Flag, "")], Map::from_iter(arguments.remove_entry(name)))?;
    Ok(read.get(name) == Some(&Value::Bool(true)))
}

/// Takes an id out of the arguments. A float has lost digits, and could name another record.
pub fn read_id(name: &str, arguments: &mut Map<String, Value>) -> Result<Option<String>, String> {
    match arguments.remove(name) {
        None | Some(Value::Null) => Ok(None),
        Some(Value::String(id)) => Ok(Some(id.trim().to_owned()).filter(|id| !id.is_empty())),
        Some(Value::Number(id)) if id.is_u64() => Ok(Some(id.to_string())),
        Some(_) => Err(format!("Nothing was done. {name} must be a string: a long id loses digits as a number.")),
    }
}

fn object(owner: &str, parameters: &[Parameter], given: Map<String, Value>) -> Result<Map<String, Value>, String> {
    let mut read = Map::new();
    for (name, value) in given {
        let parameter = parameters
            .iter()
            .find(|parameter| parameter.name == name)
            .ok_or_else(|| unknown(owner, &name, parameters))?;
        // Some clients fill in every argument, with null or "" for those that they do not mean.
        if !value.is_null() && (value != "" || matches!(parameter.kind, Kind::Text)) {
            let value = coerce(parameter, &value)?.ok_or_else(|| {
                format!(
                    "{name} must be {}, not {}.",
                    expected(parameter.kind),
                    text::inline(&text::cut(&value.to_string(), 100))
                )
            })?;
            read.insert(name, value);
        }
    }
    match parameters.iter().find(|parameter| parameter.required && !read.contains_key(parameter.name)) {
        Some(missing) => Err(format!("{owner} needs {}: {}.", missing.name, expected(missing.kind))),
        None => Ok(read),
    }
}

fn unknown(owner: &str, name: &str, parameters: &[Parameter]) -> String {
    let names: Vec<_> = parameters.iter().map(|parameter| parameter.name).collect();
    if names.is_empty() {
        return format!("{owner} takes no arguments.");
    }
    let meant = KNOWN_AS.iter().find(|(theirs, ours)| *theirs == name && names.contains(ours)).map(|(_, ours)| *ours);
    let alike = || text::nearest(name, names.iter().copied()).filter(|nearest| text::likeness(name, nearest) >= 0.5);
    let guess = meant.or_else(alike).map(|meant| format!(" Did you mean {meant}?")).unwrap_or_default();
    format!("{owner} has no argument {}.{guess} It takes {}.", text::excerpt(name), names.join(", "))
}

/// The value in the parameter's type, if it can be read as that.
fn coerce(parameter: &Parameter, value: &Value) -> Result<Option<Value>, String> {
    let number =
        || scalar(value)?.trim().trim_start_matches('#').parse::<f64>().ok().filter(|number| number.is_finite());
    Ok(match parameter.kind {
        // A list stays JSON, which is how a multiple select takes it.
        Kind::Text if value.is_array() => Some(value.to_string().into()),
        Kind::Word | Kind::Text => scalar(value).map(Value::from),
        Kind::Path => items(value).iter().map(scalar).collect::<Option<Vec<_>>>().map(|steps| steps.join("/").into()),
        Kind::Number => number().map(Value::from),
        Kind::Count => number()
            .filter(|number| (0.0..=f64::from(u32::MAX)).contains(number) && number.fract() == 0.0)
            .map(|number| (number as u64).into()),
        Kind::Flag => scalar(value).and_then(|word| match &*word.trim().to_lowercase() {
            "true" | "yes" | "1" => Some(true.into()),
            "false" | "no" | "0" => Some(false.into()),
            _ => None,
        }),
        Kind::Choice(choices) => scalar(value)
            .and_then(|word| choices.iter().find(|choice| choice.eq_ignore_ascii_case(word.trim())))
            .map(|choice| (*choice).into()),
        Kind::Words => items(value).iter().map(|item| scalar(item).map(Value::from)).collect(),
        Kind::Json => items(value).try_into().ok().map(|[one]: [Value; 1]| one).filter(Value::is_object),
        Kind::Steps(_) => Some(items(value)).filter(|steps| steps.iter().all(Value::is_object)).map(Value::from),
        Kind::Object(inner) => match &items(value)[..] {
            [Value::Object(given)] => Some(object(parameter.name, inner, given.clone())?.into()),
            _ => None,
        },
        Kind::Objects(inner) => {
            let owner = format!("Each of {}", parameter.name);
            let read = |item| {
                if let Value::Object(given) = item { Some(object(&owner, inner, given).map(Value::from)) } else { None }
            };
            items(value).into_iter().map(read).collect::<Option<Result<Value, _>>>().transpose()?
        }
    })
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// A list, a list written as JSON in a string, or a lone item.
fn items(value: &Value) -> Vec<Value> {
    let written = value
        .as_str()
        .and_then(|text| serde_json::from_str(text).ok())
        .filter(|json: &Value| json.is_array() || json.is_object());
    match written.unwrap_or_else(|| value.clone()) {
        Value::Array(items) => items,
        item => vec![item],
    }
}

pub fn expected(kind: Kind) -> String {
    match kind {
        Kind::Word | Kind::Text => "a string".into(),
        Kind::Path => "an index, a name, or a path such as 3/0".into(),
        Kind::Count => "a whole number".into(),
        Kind::Number => "a number".into(),
        Kind::Flag => "true or false".into(),
        Kind::Choice(choices) => format!("one of {}", choices.join(", ")),
        Kind::Json => "a JSON object".into(),
        Kind::Words => "a list of strings".into(),
        Kind::Steps(_) => r#"a list such as [{"do": "click", "target": "e4"}]"#.into(),
        Kind::Object(inner) => {
            format!("{{{}}}", inner.iter().map(|parameter| parameter.name).collect::<Vec<_>>().join(", "))
        }
        Kind::Objects(inner) => format!("a list of {}", expected(Kind::Object(inner))),
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_json::json;

    use super::*;
    use crate::tools::{Job, Request, TOOLS};

    fn example(kind: Kind) -> Value {
        match kind {
            Kind::Word | Kind::Text | Kind::Path => json!("e7"),
            Kind::Count => json!(7),
            Kind::Number => json!(7.5),
            Kind::Flag => json!(true),
            Kind::Choice(choices) => json!(choices[1]),
            Kind::Words => json!(["e7"]),
            Kind::Json => json!({ "a": 7 }),
            Kind::Steps(_) => json!([]),
            Kind::Object(inner) => inner.iter().map(|inner| (inner.name.to_owned(), example(inner.kind))).collect(),
            Kind::Objects(inner) => json!([example(Kind::Object(inner))]),
        }
    }

    /// The catalog and the operations are declared apart; this keeps an argument from being taken and then ignored.
    #[test]
    fn every_declared_argument_reaches_its_operation() {
        for tool in TOOLS.iter().chain(crate::tools::EXTRAS).filter(|tool| tool.verb() != "batch") {
            let parameters = [tool.parameters, tool.shared].concat();
            let given: Map<_, _> =
                parameters.iter().map(|parameter| (parameter.name.to_owned(), example(parameter.kind))).collect();
            let request = Request::read(tool.name, given.clone(), &[crate::tools::Cap::of(tool)]).unwrap();
            assert_eq!(request.timeout.unwrap().as_millis(), 7);
            let Job::Page(operation) = request.job else { continue };
            let operation = json!(operation);
            for (name, value) in given.iter().filter(|(name, _)| !["session", "timeout_ms"].contains(&name.as_str())) {
                assert_eq!(operation[name], *value, "{} {name}", tool.name);
            }
        }
    }

    fn any_json() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            Just(Value::Null),
            any::<bool>().prop_map(Value::from),
            any::<f64>().prop_map(Value::from),
            "(|-?[0-9]{1,12}|true|\\[\\]|.{0,6})".prop_map(Value::from)
        ];
        leaf.prop_recursive(2, 8, 3, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
                prop::collection::vec(("target|value|x", inner), 0..3).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn what_is_read_once_reads_the_same_again(tool in 0..TOOLS.len(), index in 0..12usize, value in any_json()) {
            let parameters = [TOOLS[tool].parameters, TOOLS[tool].shared].concat();
            let parameter = &parameters[index % parameters.len()];
            if let Ok(Some(read)) = coerce(parameter, &value) {
                prop_assert_eq!(coerce(parameter, &read), Ok(Some(read)));
            }
        }
    }
}
