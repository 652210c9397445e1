//! The tools that wait, with their outcome as JSON.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use webhelm_page::{
    EventKind, Operation, Reply,
    operation::{Frames, TabAction, Tabs, Wait},
    text,
};

use super::{Asked, Outcome, json};

/// The least time for one look at the page.
const ONE_LOOK: Duration = Duration::from_secs(3);

fn seconds_since(start: Instant) -> f64 {
    (start.elapsed().as_secs_f64() * 100.0).round() / 100.0
}

impl Asked<'_> {
    /// `interval` is taken and not needed: the operation looks as often as is cheap.
    pub(super) async fn wait_for(&self, tool: &str) -> Outcome {
        let (gone, for_text) = (self.flag("gone", false), tool == "ie_wait_text");
        let wait = Wait {
            text: self.word("contains"),
            target: self.target()?,
            frame: self.frame(),
            cased: !self.flag("case_insensitive", true),
            hidden_too: !gone,
            gone,
            url: None,
        };
        let started = Instant::now();
        let reply =
            self.run_for(Operation::Wait(wait), self.seconds("timeout", if for_text { 45.0 } else { 20.0 })?).await;
        let facts = &reply.facts;
        let met = facts["met"] == true;
        let mut outcome = match for_text {
            true => {
                json!({ "ok": met, (if gone { "gone" } else { "found" }): met, "frame": facts["frame"], "preview": facts["preview"] })
            }
            false => json!({ "ok": met, "present": facts["met"].as_bool().map(|met| met != gone) }),
        };
        (outcome["after_seconds"], outcome["timed_out"]) =
            (seconds_since(started).into(), (facts["met"] == false).into());
        // The effect has been told once this is, so it must not be dropped.
        outcome["note"] = text::cut(&reply.text, 4000).into();
        Ok(json::reply(outcome, !met))
    }

    pub(super) async fn wait_ready(&self) -> Outcome {
        let (started, timeout) = (Instant::now(), self.seconds("timeout", 60.0)?);
        let interval = self.seconds("interval", 0.1)?.max(Duration::from_millis(10));
        let settles = self.flag("settle", true);
        let (rounds, least) = (if settles { self.count("stable_rounds", 2) } else { 1 }, self.count("min_chars", 1));
        let (mut note, mut noted) = (String::new(), Vec::new());
        if let Some(window) = self.word("window") {
            let select = Tabs { action: TabAction::Select, tab: Some(window), url: None };
            let selected = self.run_for(Operation::Tabs(select), timeout.max(ONE_LOOK)).await;
            if selected.failed {
                return Ok(selected);
            }
            (note, noted) = (selected.text + "\n", selected.notices);
        }
        if settles {
            let settled = self.run_for(Operation::Wait(Wait::default()), timeout).await;
            note += &settled.text;
            noted.extend(settled.notices);
        }
        let (mut last, mut same) = (Value::Null, 0);
        loop {
            let left = timeout.saturating_sub(started.elapsed());
            let mut look = self.run_for(Operation::Frames(Frames::default()), left.max(ONE_LOOK)).await;
            let mut now = progress(&look);
            same = if now == last { same + 1 } else { 1 };
            last = now.clone();
            let loaded = now["frames"] == now["frames_complete"] && now["chars"].as_u64() >= Some(least as u64);
            let done = loaded && same >= rounds && !look.failed;
            let blocked = look.has_notice(EventKind::DialogOpen) || !self.context.is_open();
            if done || blocked || left.is_zero() {
                (now["loaded"], now["timed_out"]) = (done.into(), (!done && !blocked).into());
                now["after_seconds"] = seconds_since(started).into();
                now["note"] = text::cut(if look.failed { &look.text } else { &note }, 4000).into();
                look.notices.retain(|notice| !noted.contains(notice));
                return Ok(json::reply(json::with_notices(now, &look), !done));
            }
            tokio::time::sleep(interval.min(left)).await;
        }
    }

    pub(super) async fn sleep(&self) -> Outcome {
        let time = self.seconds("seconds", 1.0)?;
        tokio::time::sleep(time).await;
        Ok(Reply { text: format!("Slept {}.", text::seconds(time)), ..Reply::default() })
    }
}

/// The frames' counts, added up, and the start of the longest text.
fn progress(look: &Reply) -> Value {
    let frames = json::list(&look.facts["frames"]);
    let sum = |name: &str| frames.iter().filter_map(|frame| frame[name].as_u64()).sum::<u64>();
    let complete = frames.iter().filter(|frame| frame["ready"] == true).count();
    let longest = frames.iter().max_by_key(|frame| frame["chars"].as_u64());
    json!({
        "frames": frames.len(), "frames_complete": complete, "elements": sum("elements"), "chars": sum("chars"),
        "sample": longest.map(|frame| &frame["sample"]),
    })
}
