//! How a tool is declared, and the flat JSON Schema that follows from it.

use serde_json::{Map, Value, json};

pub struct Tool {
    pub name: &'static str,
    pub about: &'static str,
    pub effect: Effect,
    pub parameters: &'static [Parameter],
    /// The parameters that many tools have. The server's instructions describe them once.
    pub shared: &'static [Parameter],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Changes nothing in the page or its account.
    Reads,
    /// The same, but it can write a file. Clients run a read-only tool without asking.
    Saves,
    /// Changes what is shown, but no data.
    Moves,
    /// May change or destroy data.
    Changes,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    pub about: &'static str,
    pub required: bool,
}

#[derive(Clone, Copy)]
pub enum Kind {
    /// An empty string counts as not given.
    Word,
    /// An empty string is a value.
    Text,
    /// A word or a number, or a list of those, which is read as one word with `/` between them.
    Path,
    /// A whole number, from 0.
    Count,
    Number,
    Flag,
    Choice(&'static [&'static str]),
    Words,
    /// Any object. Some clients take none without fields, so the schema asks for a string.
    Json,
    Object(&'static [Parameter]),
    Objects(&'static [Parameter]),
    /// Calls of other tools, each of which reads its own. These parameters are only for the schema.
    Steps(&'static [Parameter]),
}

pub const fn tool(
    name: &'static str,
    effect: Effect,
    about: &'static str,
    shared: &'static [Parameter],
    parameters: &'static [Parameter],
) -> Tool {
    Tool { name, about, effect, parameters, shared }
}

pub const fn optional(name: &'static str, kind: Kind, about: &'static str) -> Parameter {
    Parameter { name, kind, about, required: false }
}

pub const fn required(name: &'static str, kind: Kind, about: &'static str) -> Parameter {
    Parameter { name, kind, about, required: true }
}

pub(super) fn verb(name: &str) -> &str {
    ["browser_", "ie_", "simscale_", "firefox_"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name)
}

impl Tool {
    /// The name without its toolset's prefix.
    pub fn verb(&self) -> &'static str {
        verb(self.name)
    }

    pub fn schema(&self) -> Map<String, Value> {
        let shared = self.shared.iter().map(|parameter| Parameter { about: "", ..*parameter });
        object(&self.parameters.iter().copied().chain(shared).collect::<Vec<_>>())
    }
}

fn object(parameters: &[Parameter]) -> Map<String, Value> {
    let property = |parameter: &Parameter| {
        let mut schema = match parameter.kind {
            Kind::Word | Kind::Text | Kind::Json => json!({ "type": "string" }),
            Kind::Path => json!({ "type": ["string", "integer"] }),
            Kind::Count => json!({ "type": "integer" }),
            Kind::Number => json!({ "type": "number" }),
            Kind::Flag => json!({ "type": "boolean" }),
            Kind::Choice(choices) => json!({ "type": "string", "enum": choices }),
            Kind::Words => json!({ "type": "array", "items": { "type": "string" } }),
            Kind::Object(inner) => object(inner).into(),
            Kind::Objects(inner) | Kind::Steps(inner) => json!({ "type": "array", "items": object(inner) }),
        };
        if !parameter.about.is_empty() {
            schema["description"] = parameter.about.into();
        }
        (parameter.name.to_owned(), schema)
    };
    let mut schema = Map::new();
    schema.insert("type".into(), "object".into());
    schema.insert("properties".into(), parameters.iter().map(property).collect());
    let required: Vec<_> =
        parameters.iter().filter(|parameter| parameter.required).map(|parameter| parameter.name).collect();
    if !required.is_empty() {
        schema.insert("required".into(), required.into());
    }
    schema
}
