//! The tools that give the agent text, data or a picture.

use serde_json::{Value, json};
use webhelm_page::{
    Operation, Reply, Target,
    operation::{Evaluate, Format, Frames, Grid, Read, Screenshot},
    text,
};

use super::{Asked, Outcome, json};

impl Asked<'_> {
    pub(super) async fn read(&self, tool: &str) -> Outcome {
        let attr = self.word("attr").map(|name| name.trim().to_owned());
        let (format, limit) = match (tool, attr.as_deref()) {
            ("ie_text", _) => (Format::Text, 8000),
            ("ie_html", _) => (Format::Html, 12_000),
            (_, None | Some("text" | "innerText")) => (Format::Text, 4000),
            (_, Some("value")) => (Format::Value, 4000),
            (_, Some("outerHTML")) => (Format::Html, 4000),
            _ => (Format::Attribute, 4000),
        };
        let attribute = attr.filter(|_| format == Format::Attribute).map(|name| name.replace("className", "class"));
        let read =
            Read { target: self.target()?, frame: self.frame(), format: Some(format), attribute, ..Read::default() };
        let mut reply = self.run(Operation::Read(read), Some(usize::MAX)).await?;
        reply.failed &= reply.error_code != Some("no_attribute");
        if reply.failed {
            return Ok(reply);
        }
        let (limit, whole) = (self.limit("limit", limit), reply.data.take().unwrap_or_default());
        let more = whole.chars().count().checked_sub(limit).filter(|more| *more > 0);
        let more =
            more.map(|more| format!("… {} more. Raise limit, or read one frame.", text::counted(more, "character")));
        reply.say_only(more);
        reply.data = Some(whole.chars().take(limit).collect());
        Ok(reply)
    }

    pub(super) async fn evaluate(&self) -> Outcome {
        let script = self.word("script").unwrap_or_default();
        let evaluate = Evaluate { script, target: None, frame: self.frame(), save_as: None };
        let mut reply = self.run(Operation::Evaluate(evaluate), Some(usize::MAX)).await?;
        if !reply.failed {
            // A script that meets a dialog has no value, and the text says why.
            let value = reply.structured.take().map_or(Value::Null, |mut all| all["result"].take());
            reply.data = Some(json::within(value, self.limit("limit", 8000)).to_string());
        }
        Ok(reply)
    }

    pub(super) async fn frames(&self) -> Outcome {
        let reply = self.run(Operation::Frames(Frames::default()), None).await?;
        let all = json::list(&reply.facts["frames"]);
        Ok(Reply { data: (!reply.failed).then(|| frames_under("", all).to_string()), ..reply })
    }

    pub(super) async fn grid(&self) -> Outcome {
        let target = self.word("table_id").map(|id| Target::by("id", &id)).transpose()?;
        let table = Grid { target, frame: self.frame(), max_rows: self.limit("limit", 500) };
        let reply = self.run(Operation::Grid(table), None).await?;
        if reply.error_code == Some("no_table") {
            let none = json!({ "rows": 0, "row_count": 0, "note": format!("no table found. {}", reply.text) });
            return Ok(json::reply(none, false));
        } else if reply.failed {
            return Ok(reply);
        }
        let read = &reply.facts;
        let list = |value: &Value| json::list(value).to_vec();
        let mut given = list(self.arguments.get("headers").unwrap_or(&Value::Null));
        // The manual does not say what this argument is, so it may be given as a switch too.
        let unkeyed = given == ["false"];
        if unkeyed || given == ["true"] {
            given.clear();
        }
        let found = list(&read["headers"]);
        let names: Vec<_> = given.iter().chain(found.iter().skip(given.len())).filter_map(Value::as_str).collect();
        let headers = text::distinct(&names, read["columns"].as_u64().unwrap_or_default() as usize);
        let keyed = |row: Value| headers.iter().cloned().zip(list(&row)).collect::<Value>();
        let rows: Vec<_> = list(&read["rows"])
            .into_iter()
            .map(|row| if unkeyed || headers.is_empty() { row } else { keyed(row) })
            .collect();
        let total = read["total"].as_u64().unwrap_or_default() as usize;
        let with_rows = |count: usize| {
            let mut grid = json!({
                "columns": read["columns"], "headers": Some(&headers).filter(|names| !names.is_empty()), "row_count": count, "rows": rows[..count],
                "total_rows": total, "complete": count == total && read["virtual"] != true,
                "table_id": read["id"], "frame": read["frame"],
            });
            if count < total {
                grid["note"] =
                    format!("Raise {} for the rest.", if count < rows.len() { "out_limit" } else { "limit" }).into();
            } else if read["virtual"] == true {
                grid["note"] = "The page makes more rows as it scrolls.".into();
            }
            if read["notes"] != json!([]) {
                grid["other_rows"] = read["notes"].clone();
            }
            json::with_notices(grid, &reply)
        };
        Ok(json::reply(json::fullest(rows.len(), self.limit("out_limit", 12_000), with_rows), false))
    }

    pub(super) async fn screenshot(&self) -> Outcome {
        let (target, save_as) = (self.target()?, self.word("save_path").map(Into::into));
        let inline = save_as.is_none() || !self.flag("no_inline", false);
        let screenshot = Screenshot { target, frame: self.frame(), save_as, ..Screenshot::default() };
        let mut reply = self.run(Operation::Screenshot(screenshot), None).await?;
        if !inline && !reply.failed {
            reply.pngs.clear();
            let (bytes, path) = (reply.facts["saved_bytes"].take(), self.word("save_path").unwrap_or_default());
            reply = reply.opening_with(&format!("screenshot saved ({bytes} bytes) -> {path}"));
        }
        Ok(reply)
    }
}

/// The children of the frame at a path, each with its own.
fn frames_under(parent: &str, all: &[Value]) -> Value {
    let child = |frame: &Value| {
        let path = frame["path"].as_str()?;
        let (above, index) = path.rsplit_once('/').unwrap_or(("", path));
        let index: u64 = index.parse().ok().filter(|_| above == parent)?;
        let preview = frame["sample"].as_str().map(|sample| sample.chars().take(120).collect::<String>());
        // A frame's src stays as it was written, wherever the frame has gone since.
        let mut listed = json!({
            "index": index, "url": frame["url"], "title": frame["title"], "text_preview": preview,
            "name": frame["name"], "id": frame["id"], "src": frame["src"], "path": path,
        });
        let inner = frames_under(path, all);
        if inner != json!([]) {
            listed["frames"] = inner;
        }
        Some(listed)
    };
    all.iter().filter_map(child).collect()
}
