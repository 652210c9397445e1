//! One call of a tool, with its arguments in their declared types.

use std::{marker::PhantomData, time::Duration};

use serde_json::{Map, Value};
use webhelm_page::operation::History;

use super::{
    Context,
    json::{list, string},
};
use crate::tools::{self, Tool};

/// A toolset that adds methods names itself as `Of`, which keeps them apart from another's.
pub(super) struct Given<'a, Of = ()> {
    pub arguments: Map<String, Value>,
    pub context: Context<'a>,
    of: PhantomData<Of>,
}

impl<'a, Of> Given<'a, Of> {
    pub fn new(tool: &Tool, arguments: Map<String, Value>, context: Context<'a>) -> Result<Self, String> {
        Ok(Self { arguments: tools::read_arguments(tool, arguments)?, context, of: PhantomData })
    }

    pub fn word(&self, name: &str) -> Option<String> {
        Some(self.arguments.get(name)?.as_str()?.to_owned())
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.arguments.get(name)?.as_f64()
    }

    pub fn count(&self, name: &str, default: usize) -> usize {
        self.number(name).map_or(default, |count| count as usize)
    }

    /// A limit on characters or rows. Clients that fill in every argument send 0 for "none".
    pub fn limit(&self, name: &str, default: usize) -> usize {
        Some(self.count(name, default)).filter(|limit| *limit > 0).unwrap_or(default)
    }

    pub fn time(&self, name: &str, default_ms: usize) -> Result<Duration, String> {
        let time = Some(Duration::from_millis(self.limit(name, default_ms) as u64));
        time.filter(|time| *time <= tools::LONGEST_TIMEOUT)
            .ok_or_else(|| format!("{name} is at most 3600000, which is an hour."))
    }

    pub fn words(&self, name: &str) -> Vec<String> {
        list(self.arguments.get(name).unwrap_or(&Value::Null)).iter().map(|word| string(word).to_owned()).collect()
    }

    pub fn history(&self) -> Option<History> {
        serde_json::from_value(self.arguments.get("history")?.clone()).ok()
    }

    pub fn flag(&self, name: &str, default: bool) -> bool {
        self.arguments.get(name).and_then(Value::as_bool).unwrap_or(default)
    }
}
