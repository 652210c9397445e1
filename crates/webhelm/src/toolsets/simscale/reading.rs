//! The tools that look at a page, or wait for it.

use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};
use webhelm_page::{
    EventKind, Operation, REPLY_CHARS, Reply, Target,
    operation::{Frames, Items, Screenshot, Wait},
    text,
};

use super::{Asked, Outcome, list, said, string};
use crate::toolsets::json::fullest;

const MOST_ITEMS: usize = 1000;

/// A page is ready once it has looked the same, and usable, for this long.
const STEADY: Duration = Duration::from_millis(400);

/// A usable page that never stops changing or asking its server counts as ready after this long.
const RESTLESS: Duration = Duration::from_secs(5);

const ONE_LOOK: Duration = Duration::from_secs(3);

/// What keeps these frames from being ready.
fn unready(frames: &[Value]) -> Option<String> {
    if frames.first().is_none_or(|top| top["ready"] != true) {
        Some("its document is still loading".into())
    } else if let Some(busy) = frames.iter().find_map(|frame| frame["busy"].as_str()) {
        Some(format!("it shows {}", text::quote(busy)))
    } else {
        frames.iter().all(|frame| frame["usable"] != true).then(|| "it has no controls yet".into())
    }
}

impl Asked<'_> {
    /// A container is written as one string, so its kind shows in how it starts.
    fn container(&self) -> Result<Option<Target>, String> {
        let read = |written: String| match written.parse() {
            Ok(target @ Target::Ref(_)) => Ok(target),
            Ok(target) if written.starts_with(['#', '.', '[', '/']) || written.contains(['=', '>']) => Ok(target),
            _ => Target::by("region", &written),
        };
        self.word("container").map(|written| read(written.trim().to_owned())).transpose()
    }

    pub(super) async fn page_state(&self) -> Outcome {
        let (offset, most) = (self.count("offset", 0), self.limit("max_items", 100).min(MOST_ITEMS));
        let items =
            Items { target: self.container()?, filter: self.word("text_filter"), controls: false, offset, most };
        let reply = self.run(Operation::Items(items)).await?;
        if reply.failed {
            return Ok(reply);
        }
        let renamed = |item: &Value| {
            let fields = item.as_object().into_iter().flatten();
            let field = |(name, value): (&String, &Value)| {
                (if name == "ref" { "element_id".into() } else { name.clone() }, value.clone())
            };
            Value::Object(fields.map(field).collect::<Map<_, _>>())
        };
        let (facts, items) = (&reply.facts, list(&reply.facts["items"]).iter().map(renamed).collect::<Vec<_>>());
        let total = facts["total"].as_u64().unwrap_or_default() as usize;
        // The agent that asks for many gets room for them.
        let fields = fullest(items.len(), REPLY_CHARS.max(most * 130) - 1000, |count| {
            json!({
                "url": facts["url"], "title": facts["title"], "total": total, "offset": offset, "returned": count,
                "next_offset": Some(offset + count).filter(|next| *next < total), "items": items[..count],
            })
        });
        let message = match total {
            _ if facts["whole"] == false => "The page is too large to list to its end. Give a container.",
            0 if self.word("text_filter").is_some() => {
                "Nothing that is shown has that text. A closed branch of a tree is not shown."
            }
            1.. if offset >= total => "offset is past the last item.",
            _ => "",
        };
        Ok(said(message, fields, false, reply.notices))
    }

    pub(super) async fn screenshot(&self) -> Outcome {
        let (target, save_as) = (self.target()?, self.word("path").map(Into::into));
        let full_page = self.flag("full_page", false);
        self.run(Operation::Screenshot(Screenshot { target, full_page, save_as, ..Screenshot::default() })).await
    }

    pub(super) async fn wait_for_text(&self) -> Outcome {
        let wait = Wait { text: self.word("text"), gone: self.flag("gone", false), ..Wait::default() };
        let reply = self.run_for(Operation::Wait(wait), self.time("timeout_ms", 30_000)?).await;
        // A dialog ends a wait without a verdict.
        Ok(Reply { failed: reply.facts["met"] != true, ..reply })
    }

    pub(super) async fn wait_until_ready(&self) -> Outcome {
        let (started, timeout) = (Instant::now(), self.time("timeout_ms", 120_000)?);
        let (mut notices, mut size) = (Vec::new(), 0);
        let (mut changed, mut usable_since, mut elsewhere_since) = (started, None, None);
        let fault = loop {
            let look = self.run_for(Operation::Frames(Frames { signs: true, frame: None }), ONE_LOOK).await;
            notices.extend(look.notices.iter().cloned());
            let frames = list(&look.facts["frames"]);
            let url = frames.first().map_or("", |top| string(&top["url"]));
            let stuck = look.has_notice(EventKind::DialogOpen) || look.has_notice(EventKind::BrowserExited);
            if look.failed && (stuck || !self.context.is_open() || look.error_code == Some("denied")) {
                return Ok(look.after(notices));
            }
            if frames.iter().any(|frame| frame["password"] == true) {
                break Some(
                    "The page asks for a password. Ask the user to sign in, in the browser's window.".to_owned(),
                );
            }
            // A redirect may be on its way to the Workbench.
            let elsewhere = !url.is_empty() && !self.policy().site().is_workspace(url);
            elsewhere_since = elsewhere.then(|| elsewhere_since.unwrap_or_else(Instant::now));
            let lacking = unready(frames);
            if elsewhere_since.is_some_and(|since| {
                (lacking.is_none() && since.elapsed() >= STEADY * 3) || started.elapsed() >= timeout
            }) {
                break Some(format!(
                    "This page is not the Workbench, but {url}. Turn to it with simscale_select_page."
                ));
            }
            let elements = frames.iter().filter_map(|frame| frame["elements"].as_u64()).sum();
            if std::mem::replace(&mut size, elements) != elements || lacking.is_some() {
                changed = Instant::now();
            }
            usable_since = (lacking.is_none() && !elsewhere).then(|| usable_since.unwrap_or_else(Instant::now));
            if let Some(since) = usable_since {
                if since.elapsed() >= RESTLESS {
                    break None;
                } else if changed.elapsed() >= STEADY {
                    let quiet = self.run_for(Operation::Wait(Wait::default()), STEADY).await;
                    notices.extend(quiet.notices);
                    if !quiet.failed && quiet.change.is_none() {
                        break None;
                    }
                }
            }
            if started.elapsed() >= timeout {
                let why = lacking.unwrap_or_else(|| "it is still changing".into());
                let waited = text::seconds(timeout);
                break Some(format!(
                    "After {waited} the Workbench is not ready: {why}. Wait again, or look at simscale_page_state."
                ));
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        };
        let fields = json!({ "ready": fault.is_none(), "waitedMs": started.elapsed().as_millis() as u64 });
        Ok(said(fault.clone().unwrap_or_default(), fields, fault.is_some(), notices))
    }
}
