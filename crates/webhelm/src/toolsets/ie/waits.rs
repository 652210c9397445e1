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
        let mut reply =
            self.run_for(Operation::Wait(wait), self.seconds("timeout", if for_text { 45.0 } else { 20.0 })?).await;
        let facts = reply.facts.clone();
        let met = facts["met"] == true;
        let seen = facts["met"].as_bool().map(|met| met != gone);
        let mut outcome = json!({ "ok": met, (if for_text { "found" } else { "present" }): seen == Some(true) });
        if for_text {
            let path = facts["frame"].as_str().filter(|path| !path.is_empty());
            (outcome["frame"], outcome["frame_path"]) = (self.outermost_index(path).await.into(), path.into());
            outcome["preview"] = json::string(&facts["preview"]).into();
            if gone {
                outcome["gone"] = met.into();
            }
            if facts["met"] == false {
                let look =
                    self.run_for(Operation::Frames(Frames { frame: self.frame(), signs: false }), ONE_LOOK).await;
                outcome["last_preview"] = progress(&look)["sample"].take();
                reply.notices_too(look.notices);
            }
        }
        (outcome["after_seconds"], outcome["timed_out"]) =
            (seconds_since(started).into(), (facts["met"] == false).into());
        // The effect has been told once this is, so it must not be dropped.
        outcome["note"] = text::cut(&reply.text, 4000).into();
        Ok(json::reply(outcome, !met))
    }

    /// The index of the page's own frame that a path leads into. The agent may have named that.
    async fn outermost_index(&self, path: Option<&str>) -> Option<u64> {
        let first = path?.split('/').next()?;
        if let Ok(index) = first.parse() {
            return Some(index);
        }
        let all = self.run_for(Operation::Frames(Frames::default()), ONE_LOOK).await.facts;
        let named = json::list(&all["frames"]).iter().find(|frame| frame["name"] == first || frame["id"] == first)?;
        json::string(&named["path"]).split('/').next()?.parse().ok()
    }

    /// Old pages fill themselves in by timers that cannot be followed, so only time shows that they have finished.
    pub(super) async fn wait_ready(&self) -> Outcome {
        let (started, timeout) = (Instant::now(), self.seconds("timeout", 60.0)?);
        let interval = self.seconds("interval", 2.0)?.max(Duration::from_millis(10));
        let settles = self.flag("settle", true);
        let (rounds, least) = (if settles { self.count("stable_rounds", 2) } else { 0 }, self.count("min_chars", 1));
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
            same = if now == last { same + 1 } else { 0 };
            last = now.clone();
            let loaded = now["readyState_all_complete"] == true && now["text_len"].as_u64() >= Some(least as u64);
            let done = loaded && same >= rounds;
            let blocked = look.has_notice(EventKind::DialogOpen) || !self.context.is_open();
            if done || blocked || left.is_zero() {
                (now["loaded"], now["timed_out"]) = (done.into(), (!done && !blocked).into());
                now["stage"] = [("ready", done), ("settling", loaded), ("loading", true)]
                    .into_iter()
                    .find_map(|(stage, holds)| holds.then_some(stage))
                    .into();
                (now["stable_rounds"], now["after_seconds"]) = (same.into(), seconds_since(started).into());
                now["note"] = text::cut(if look.failed { &look.text } else { &note }, 4000).into();
                look.notices.retain(|notice| !noted.contains(notice));
                return Ok(json::reply(json::with_notices(now, &look), !done));
            }
            // A round that the timeout cuts short is no round.
            tokio::time::sleep(interval.min(left)).await;
            if left < interval {
                last = Value::Null;
            }
        }
    }

    pub(super) async fn sleep(&self) -> Outcome {
        let time = self.seconds("seconds", 1.0)?;
        tokio::time::sleep(time).await;
        Ok(Reply { text: format!("slept {:?}s", time.as_secs_f64()), ..Reply::default() })
    }
}

/// The frames' counts, added up, and the start of the longest text.
fn progress(look: &Reply) -> Value {
    let frames = json::list(&look.facts["frames"]);
    let sum = |name: &str| frames.iter().filter_map(|frame| frame[name].as_u64()).sum::<u64>();
    let complete = frames.iter().filter(|frame| frame["ready"] == true).count();
    let longest = frames.iter().max_by_key(|frame| frame["chars"].as_u64());
    json!({
        "readyState_all_complete": !look.failed && complete == frames.len(), "frames": frames.len(),
        "cross_origin_frames": frames.iter().filter(|frame| frame["cross_origin"] == true).count(),
        "text_len": sum("chars"), "elements": sum("elements"),
        "sample": longest.map_or("", |frame| json::string(&frame["sample"])),
        "frames_complete": complete, "chars": sum("chars"),
    })
}
