//! Says from a trace's samples which function a stretch of time went to.

use std::{collections::HashMap, ops::Range};

use serde_json::Value;

use crate::text;

/// By process and id.
#[derive(Default)]
pub(super) struct Profiles(HashMap<(i64, String), Profile>);

#[derive(Default)]
struct Profile {
    /// Only that of a page's main thread gets one.
    start: Option<i64>,
    nodes: HashMap<i64, Node>,
    /// Each one's time after the start, and its node.
    samples: Vec<(i64, i64)>,
}

struct Node {
    parent: Option<i64>,
    name: String,
    /// `None` for the browser's own functions, and empty for a script without an address.
    place: Option<String>,
}

pub(super) fn number(value: &Value) -> i64 {
    value.as_f64().unwrap_or_default() as i64
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

impl Profiles {
    fn of(&mut self, event: &Value) -> &mut Profile {
        self.0.entry((number(&event["pid"]), event["id"].to_string())).or_default()
    }

    pub fn begin(&mut self, event: &Value) {
        self.of(event).start = Some(number(&event["args"]["data"]["startTime"]));
    }

    pub fn add(&mut self, event: &Value) {
        let (profile, data) = (self.of(event), &event["args"]["data"]);
        for node in items(&data["cpuProfile"]["nodes"]) {
            let frame = &node["callFrame"];
            let place = match frame["url"].as_str().filter(|url| !url.is_empty()) {
                Some(url) => Some(format!("{}:{}", text::brief(url, 150), number(&frame["lineNumber"]) + 1)),
                None => (frame["scriptId"] != 0).then(String::new),
            };
            let name = text::brief(frame["functionName"].as_str().unwrap_or_default(), 60);
            profile.nodes.insert(number(&node["id"]), Node { parent: node["parent"].as_i64(), name, place });
        }
        for (node, delta) in items(&data["cpuProfile"]["samples"]).zip(items(&data["timeDeltas"])) {
            let last = profile.samples.last().map_or(0, |(time, _)| *time);
            profile.samples.push((last + number(delta), number(node)));
        }
    }

    /// What a process has spent this time on, with the microseconds of each.
    pub fn spending(&self, process: i64, time: &Range<i64>) -> HashMap<String, i64> {
        let mut spent = HashMap::new();
        for ((_, _), profile) in self.0.iter().filter(|((own, _), _)| *own == process) {
            let Some(start) = profile.start else { continue };
            let first = profile.samples.partition_point(|(at, _)| start + at < time.start);
            let mut by_node = HashMap::<_, i64>::new();
            let mut last = None;
            for pair in profile.samples[first..].windows(2).take_while(|pair| start + pair[0].0 < time.end) {
                // A collection of garbage has no stack, and is owed to what ran before it.
                let collects = profile.nodes.get(&pair[0].1).is_some_and(|node| node.name == "(garbage collector)");
                let node = *last.insert(last.filter(|_| collects).unwrap_or(pair[0].1));
                *by_node.entry(node).or_default() += pair[1].0.min(time.end - start) - pair[0].0;
            }
            by_node.into_iter().for_each(|(node, length)| *spent.entry(profile.blame(node)).or_default() += length);
        }
        spent
    }
}

impl Profile {
    /// The innermost of the page's own functions, and its callers.
    fn blame(&self, id: i64) -> String {
        let stack = || std::iter::successors(self.nodes.get(&id), |node| self.nodes.get(&node.parent?)).take(1000);
        let mut own =
            stack().filter_map(|node| Some((&node.name, node.place.as_ref().filter(|place| !place.is_empty())?)));
        let Some((name, place)) = own.next() else {
            return match stack().any(|node| node.place.is_some()) {
                true => "scripts without an address, such as webhelm's own".into(),
                false => "the browser's own work, such as parsing and layout".into(),
            };
        };
        let mut callers: Vec<_> =
            own.map(|(name, _)| name.as_str()).filter(|caller| !caller.is_empty() && caller != name).collect();
        callers.dedup();
        let callers: String = callers.iter().take(2).map(|caller| format!(", from {caller}")).collect();
        format!("{} ({place}){callers}", if name.is_empty() { "unnamed code" } else { name })
    }
}
