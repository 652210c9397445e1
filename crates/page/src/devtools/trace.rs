//! Reads Chromium's trace events one at a time. It writes those that may be passed on, and notes what was slow.

use std::{
    collections::{HashMap, HashSet},
    fmt,
    fs::File,
    io::{self, BufReader, BufWriter, Seek, Write},
    ops::Range,
};

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::{
    har,
    profile::{Profiles, number},
};
use crate::{
    Policy,
    policy::{Feature, Passwords},
    text,
};

/// In microseconds, as all times here.
pub(super) const LONG_TASK: i64 = 50_000;

/// The events of the browser's own process that are about our tab. Its others may be about any.
const OF_FRAMES: [&str; 4] =
    ["TracingStartedInBrowser", "FrameCommittedInBrowser", "ProcessReadyInBrowser", "FrameDeletedInBrowser"];

/// The events that [`Findings`] has whole.
const NOTED: [&str; 5] =
    ["navigationStart", "firstContentfulPaint", "largestContentfulPaint::Candidate", "LayoutShift", "EventTiming"];

#[derive(Default)]
pub(super) struct Findings {
    pub top_frame: Value,
    /// In the order of time.
    pub events: Vec<Value>,
    /// The requests that the first paint has waited for, with their addresses. One that goes on ends at `i64::MAX`.
    pub blocking: Vec<(String, Range<i64>)>,
    /// With their processes.
    pub long_tasks: Vec<(i64, Range<i64>)>,
    pub profiles: Profiles,
}

/// Walks `{"traceEvents": […]}`. What else it has tells of the machine, and has the browser's command line.
struct Events<'a>(&'a mut dyn FnMut(Value));

impl<'de> Visitor<'de> for Events<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a trace")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<(), M::Error> {
        while let Some(key) = map.next_key::<String>()? {
            if key == "traceEvents" {
                map.next_value_seed(Events(self.0))?
            } else {
                map.next_value::<IgnoredAny>().map(drop)?
            }
        }
        Ok(())
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut events: S) -> Result<(), S::Error> {
        std::iter::from_fn(|| events.next_element().transpose()).try_for_each(|event| event.map(&mut *self.0))
    }
}

impl<'de> DeserializeSeed<'de> for Events<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<(), D::Error> {
        source.deserialize_any(self)
    }
}

fn each_event(mut file: &File, mut take: impl FnMut(Value)) -> io::Result<()> {
    file.rewind()?;
    Ok(Events(&mut take).deserialize(&mut serde_json::Deserializer::from_reader(BufReader::new(file)))?)
}

pub(super) fn sift(raw: &File, out: File, passwords: &Passwords, policy: &Policy) -> io::Result<Findings> {
    // Events come in no order, so it takes a first pass to know whose they are.
    let (mut findings, mut processes, mut main_threads) = (Findings::default(), HashSet::new(), HashSet::new());
    each_event(raw, |event| {
        let data = &event["args"]["data"];
        if OF_FRAMES.iter().any(|name| event["name"] == *name) {
            for frame in data["frames"].as_array().into_iter().flatten().chain([data]) {
                processes.extend(frame["processId"].as_i64());
                if frame["isInPrimaryMainFrame"] == true && frame["parent"].is_null() {
                    findings.top_frame = frame["frame"].clone();
                }
            }
        } else if event["args"]["name"] == "CrRendererMain" {
            main_threads.insert([&event["pid"], &event["tid"]].map(number));
        }
    })?;
    let (mut out, mut written, mut separator) = (BufWriter::new(out), Ok(()), "");
    let (mut sent, mut finished) = (Vec::new(), HashMap::new());
    let shows_headers = policy.require(Feature::Network).is_ok();
    out.write_all(br#"{"traceEvents":["#)?;
    each_event(raw, |mut event| {
        let [process, thread, start, length] = ["pid", "tid", "ts", "dur"].map(|field| number(&event[field]));
        if !processes.contains(&process) && event["ph"] != "M" && OF_FRAMES.iter().all(|name| event["name"] != *name) {
            return;
        }
        if let Some(Value::Array(headers)) = event.pointer_mut("/args/data/headers") {
            headers.retain(|header| shows_headers && !har::is_credential(header["name"].as_str().unwrap_or_default()));
        }
        text::each_string(&mut event, &|text| har::without_credentials(passwords, text));
        written = std::mem::replace(&mut written, Ok(())).and_then(|()| write!(out, "{separator}\n{event}"));
        separator = ",";
        let data = &event["args"]["data"];
        match event["name"].as_str().unwrap_or_default() {
            "RunTask" if length > LONG_TASK && main_threads.contains(&[process, thread]) => {
                findings.long_tasks.push((process, start..start + length))
            }
            "Profile" if main_threads.contains(&[process, thread]) => findings.profiles.begin(&event),
            "ProfileChunk" => findings.profiles.add(&event),
            "ResourceSendRequest" if data["renderBlocking"] == "blocking" && data["frame"] == findings.top_frame => {
                sent.push((data["requestId"].to_string(), data["url"].as_str().unwrap_or_default().to_owned(), start))
            }
            "ResourceFinish" => {
                // The event itself may have waited for a busy page.
                let end =
                    data["finishTime"].as_f64().filter(|time| *time > 0.0).map_or(start, |time| (time * 1e6) as i64);
                finished.insert(data["requestId"].to_string(), end);
            }
            name if NOTED.contains(&name) && event["ph"] != "e" => findings.events.push(event),
            _ => {}
        }
    })?;
    written.and_then(|()| out.write_all(b"\n]}\n")).and_then(|()| out.flush())?;
    findings.blocking =
        sent.into_iter().map(|(id, url, start)| (url, start..finished.get(&id).copied().unwrap_or(i64::MAX))).collect();
    findings.events.sort_by_key(|event| number(&event["ts"]));
    Ok(findings)
}
