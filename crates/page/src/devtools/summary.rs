//! Puts into words what a trace shows to have been slow.

use std::{cmp::Reverse, collections::HashMap, ops::Range, time::Duration};

use serde_json::Value;

use super::{profile::number, trace::Findings};
use crate::{Call, parts::Parts, protocol::request, text};

const PAGES: usize = 3;
const LISTED: usize = 5;

const PICK: &str = "function () { window.__webhelmPicked = [this.nodeType === 1 ? this : this.parentElement]; }";

fn ms(microseconds: i64) -> String {
    text::milliseconds(Duration::from_micros(microseconds.max(0) as u64))
}

/// By the limits of the Core Web Vitals.
fn rating(value: f64, good: f64, poor: f64) -> &'static str {
    match value {
        _ if value <= good => "good",
        _ if value <= poor => "needs improvement",
        _ => "poor",
    }
}

fn data(event: &Value) -> &Value {
    &event["args"]["data"]
}

fn decimal(event: &Value, field: &str) -> f64 {
    data(event)[field].as_f64().unwrap_or_default()
}

fn most_first(spent: HashMap<String, i64>) -> Vec<(String, i64)> {
    let mut spent = Vec::from_iter(spent);
    spent.sort_by_key(|(_, length)| Reverse(*length));
    spent
}

/// The part of a trace in which the tab showed one document.
struct Page<'a> {
    parts: &'a Parts,
    findings: &'a Findings,
    /// Its `navigationStart`, unless that came before the trace.
    start: Option<&'a Value>,
    time: Range<i64>,
    /// It is still there, so its elements can have refs.
    is_shown: bool,
}

pub(super) async fn tell(parts: &Parts, findings: Findings, in_current_tab: bool, call: &Call) {
    let begins_page = |event: &&Value| {
        event["name"] == "navigationStart"
            && event["args"]["frame"] == findings.top_frame
            && data(event)["documentLoaderURL"] != ""
    };
    let starts: Vec<_> = [None].into_iter().chain(findings.events.iter().filter(begins_page).map(Some)).collect();
    let time = |start: Option<&Value>| start.map_or(0, |start| number(&start["ts"]));
    if let earlier @ 1.. = starts.len().saturating_sub(PAGES + 1) {
        call.say(format!("… {} only in the file.", text::counted(earlier, "earlier page")));
    }
    for (index, start) in
        starts.iter().copied().enumerate().skip(if starts.len() > PAGES + 1 { starts.len() - PAGES } else { 0 })
    {
        let next = starts.get(index + 1);
        let time = time(start)..next.map_or(i64::MAX, |next| time(*next));
        let page = Page { parts, findings: &findings, start, time, is_shown: in_current_tab && next.is_none() };
        let (shifts, interaction, tasks) = (page.shifts().await, page.interaction().await, page.long_tasks());
        match start {
            Some(start) => {
                let url = data(start)["documentLoaderURL"].as_str().unwrap_or_default();
                call.say(format!("The load of {}", parts.passwords.shown_url(url)))
            }
            None if next.is_none() => call.say("No page was loaded, so there is no LCP."),
            None if interaction.is_none() => continue,
            None => call.say("Before the first load:"),
        }
        let lines = page.paints().await.into_iter().chain(page.blocking()).chain([
            shifts.unwrap_or("CLS 0: no shift counted.".into()),
            interaction.unwrap_or("No interaction was measured.".into()),
            tasks.unwrap_or("No task took over 50 ms.".into()),
        ]);
        lines.for_each(|line| call.say(line));
    }
}

impl Page<'_> {
    fn events(&self, name: &'static str) -> impl Iterator<Item = &Value> {
        self.findings
            .events
            .iter()
            .filter(move |event| event["name"] == name && self.time.contains(&number(&event["ts"])))
    }

    fn is_in_top(&self, event: &Value) -> bool {
        [&event["args"]["frame"], &data(event)["frame"]].contains(&&self.findings.top_frame)
    }

    async fn element(&self, event: &Value, node: &Value) -> Option<String> {
        let Parts { engine, tabs, client, .. } = self.parts;
        let node = node.as_u64().filter(|_| self.is_shown && self.is_in_top(event))?;
        engine.call_on_traced(&tabs.current(), node, PICK).await.ok()?;
        let (document, picked) = client.ask(&tabs.top(), "the page", request::Picked {}).await.ok()?;
        Some(client.name(&document, picked.into_iter().next()?))
    }

    async fn paints(&self) -> Option<String> {
        let navigation = &data(self.start?)["navigationId"];
        let last = |name| self.events(name).filter(|event| data(event)["navigationId"] == *navigation).last();
        let after = |event: &Value| number(&event["ts"]) - self.time.start;
        let Some(largest) = last("largestContentfulPaint::Candidate") else {
            return Some("No LCP was measured.".into());
        };
        let element = self.element(largest, &data(largest)["nodeId"]).await;
        let element =
            element.unwrap_or_else(|| text::brief(data(largest)["nodeName"].as_str().unwrap_or("an element"), 80));
        let first =
            last("firstContentfulPaint").map(|first| format!(" The first content came at {}.", ms(after(first))));
        let rating = rating(after(largest) as f64, 2.5e6, 4e6);
        Some(format!("LCP {}, {rating}: {element}.{}", ms(after(largest)), first.unwrap_or_default()))
    }

    fn blocking(&self) -> Option<String> {
        let mut own = Vec::from_iter(self.findings.blocking.iter().filter(|(_, time)| self.time.contains(&time.start)));
        own.sort_by_key(|(_, time)| time.start - time.end);
        let named = |(url, time): &(String, Range<i64>)| {
            let length = if time.end == i64::MAX { "unfinished:".into() } else { ms(time.end - time.start) };
            format!("{length} {}", self.parts.passwords.shown_url(url))
        };
        let named = Vec::from_iter(own.into_iter().map(named));
        self.start.map(|_| match named.len() {
            0 => "No request blocked rendering.".into(),
            _ => format!("Rendering waited for:\n  {}", text::list(&named, LISTED, "\n  ")),
        })
    }

    /// The score is that of the worst burst, which ends after a second's calm, or after five seconds.
    async fn shifts(&self) -> Option<String> {
        let score = |event: &Value| decimal(event, "weighted_score_delta");
        let mut bursts = Vec::<Vec<&Value>>::new();
        for shift in self.events("LayoutShift").filter(|event| data(event)["had_recent_input"] == false) {
            let since = |other: &Value| number(&shift["ts"]) - number(&other["ts"]);
            match bursts.last_mut() {
                Some(burst) if since(burst[0]) < 5_000_000 && since(burst[burst.len() - 1]) < 1_000_000 => {
                    burst.push(shift)
                }
                _ => bursts.push(vec![shift]),
            }
        }
        let total = |burst: &Vec<&Value>| burst.iter().map(|shift| score(shift)).sum::<f64>();
        let burst = bursts.iter().max_by(|one, other| total(one).total_cmp(&total(other)))?;
        let worst = burst.iter().max_by(|one, other| score(one).total_cmp(&score(other)))?;
        let mut moved = Vec::new();
        for node in data(worst)["impacted_nodes"].as_array().into_iter().flatten().take(2) {
            let [across, down] = [0, 1].map(|axis| number(&node["new_rect"][axis]) - number(&node["old_rect"][axis]));
            let (distance, ways) =
                if across.abs() > down.abs() { (across, ["left", "right"]) } else { (down, ["up", "down"]) };
            let element = self.element(worst, &node["node_id"]).await.unwrap_or("an element".into());
            moved.push(format!("{element} moved {} px {}", distance.abs(), ways[usize::from(distance > 0)]));
        }
        let when =
            self.start.map(|_| format!(", at {}", ms(number(&worst["ts"]) - self.time.start))).unwrap_or_default();
        Some(format!(
            "CLS {:.3}, {}. In the largest shift{when}: {}.",
            total(burst),
            rating(total(burst), 0.1, 0.25),
            moved.join("; ")
        ))
    }

    async fn interaction(&self) -> Option<String> {
        let handling = |event: &Value| decimal(event, "processingEnd") - decimal(event, "processingStart");
        let measured = || self.events("EventTiming").filter(|event| decimal(event, "interactionId") > 0.0);
        let longest =
            measured().max_by(|one, other| decimal(one, "duration").total_cmp(&decimal(other, "duration")))?;
        let same = measured().filter(|event| data(event)["interactionId"] == data(longest)["interactionId"]);
        let busiest = same.max_by(|one, other| handling(one).total_cmp(&handling(other)))?;
        let [whole, handling] = [decimal(longest, "duration"), handling(busiest)].map(|time| (time * 1000.0) as i64);
        let on = self
            .element(busiest, &data(busiest)["nodeId"])
            .await
            .map(|element| format!(" on {element}"))
            .unwrap_or_default();
        let began = number(&longest["ts"]);
        let spent = most_first(self.findings.profiles.spending(number(&longest["pid"]), &(began..began + whole)));
        let cause = spent.first().filter(|(_, length)| length * 2 > whole && whole > 50_000);
        Some(format!(
            "Slowest interaction {}, {}: {}{on}, whose handlers took {}.{}",
            ms(whole),
            rating(whole as f64, 2e5, 5e5),
            text::brief(data(busiest)["type"].as_str().unwrap_or_default(), 20),
            ms(handling),
            cause.map(|(function, _)| format!(" Most went to {function}.")).unwrap_or_default()
        ))
    }

    fn long_tasks(&self) -> Option<String> {
        let own = Vec::from_iter(self.findings.long_tasks.iter().filter(|(_, time)| self.time.contains(&time.start)));
        let longest = own.iter().map(|(_, time)| time.end - time.start).max()?;
        let mut spent = HashMap::new();
        for (function, length) in own.iter().flat_map(|(process, time)| self.findings.profiles.spending(*process, time))
        {
            *spent.entry(function).or_default() += length;
        }
        let named = most_first(spent).into_iter().filter(|(_, length)| *length >= 10_000).take(LISTED);
        let named: String = named.map(|(function, length)| format!("\n  {} {function}", ms(length))).collect();
        Some(format!("{} over 50 ms, the longest {}.{named}", text::counted(own.len(), "task"), ms(longest)))
    }
}
