//! The tools that act on a page.

use std::time::Duration;

use serde_json::json;
use webhelm_engine::{Button, Size};
use webhelm_page::{
    Call, Operation, Reply,
    operation::{Click, Dialog, Edge, History, Hover, Navigate, OptionBy, Press, Scroll, Type, Upload, Wait},
};

use super::{Asked, OPTIONS, Outcome, json};
use crate::toolsets::send_keys::{fill, send_keys};

impl Asked<'_> {
    pub(super) async fn navigate(&self, tool: &str) -> Outcome {
        let (url, history) = match tool {
            "ie_back" => (None, Some(History::Back)),
            "ie_forward" => (None, Some(History::Forward)),
            _ => (
                Some(
                    self.word("url")
                        .unwrap_or_else(|| self.context.settings.default_url(self.context.sessions.policy().site())),
                ),
                None,
            ),
        };
        let operation = Operation::Navigate(Navigate { url: url.clone(), history, ..Navigate::default() });
        let timeout = self.context.settings.page_timeout().unwrap_or(operation.default_timeout());
        let reply = self.context.run(&operation, Call::new(None, timeout).with_options(OPTIONS)).await;
        let reply = self.linger(reply).await?;
        if reply.failed {
            return Ok(reply);
        }
        let status = self.run(Operation::Status, None).await?;
        let (title, now) = (json::string(&status.facts["title"]), json::string(&status.facts["url"]));
        let opening = match tool {
            "ie_open" => format!("opened {}\ntitle: {title}\nurl: {now}", url.unwrap_or_default()),
            "ie_goto" => format!("title: {title}\nurl: {now}"),
            _ => format!("{} -> {now}\ntitle: {title}", tool.trim_start_matches("ie_")),
        };
        Ok(reply.opening_with(&opening).after(status.notices))
    }

    pub(super) async fn act(&self, tool: &str) -> Outcome {
        let reply = if tool == "ie_fill" && self.flag("clear", true) {
            let (text, run) = (self.word("text").unwrap_or_default(), |operation| self.run(operation, None));
            send_keys(self.needed_target()?, self.frame(), &text, run).await?
        } else {
            self.run(self.action(tool)?, None).await?
        };
        let opening = (!reply.failed).then(|| self.opening(tool, &reply));
        self.linger(opening.iter().fold(reply, |reply, opening| reply.opening_with(opening))).await
    }

    fn action(&self, tool: &str) -> Result<Operation, String> {
        let (frame, expect) = (self.frame(), Default::default());
        let word = |name| self.word(name).unwrap_or_default();
        Ok(match tool {
            "ie_click" => Operation::Click(Click {
                target: self.target()?,
                frame,
                button: if word("action") == "right" { Button::Right } else { Button::Left },
                count: (word("action") == "double").then_some(2),
                ..Click::default()
            }),
            "ie_fill" => Operation::Type(Type { text: word("text"), target: self.target()?, frame, expect }),
            "ie_select" => {
                let (value, by) = self.option()?;
                fill(self.needed_target()?, frame, value, Some(by))
            }
            "ie_upload" => {
                Operation::Upload(Upload { target: self.target()?, frame, paths: vec![word("path").into()], expect })
            }
            "ie_press_key" => {
                let target = self.target()?;
                // Without an element, keys go to the focus, in whichever frame.
                Operation::Press(Press {
                    key: word("key"),
                    count: None,
                    frame: frame.filter(|_| target.is_some()),
                    target,
                    expect,
                })
            }
            "ie_hover" => Operation::Hover(Hover { target: self.needed_target()?, frame, expect }),
            "ie_scroll" => {
                let to = self.word("to").map(|to| if to == "top" { Edge::Top } else { Edge::Bottom });
                let [dx, dy] = ["dx", "dy"].map(|name| self.number(name).filter(|by| *by != 0.0 && to.is_none()));
                Operation::Scroll(Scroll { target: self.target()?, frame, to, dx, dy, expect })
            }
            _ => {
                Operation::Resize(Size { width: self.count("width", 0) as u32, height: self.count("height", 0) as u32 })
            }
        })
    }

    /// Of several that are given, the first in ie-mcp's order counts. An empty value, which a client may send for
    /// none, comes last.
    pub(super) fn option(&self) -> Result<(String, OptionBy), String> {
        let index = self.number("index").map(|index| index.to_string());
        let given = [
            (self.word("label"), OptionBy::Label),
            (self.word("option_value").filter(|value| !value.is_empty() || index.is_none()), OptionBy::Value),
            (index, OptionBy::Index),
        ];
        let first = given.into_iter().find_map(|(value, by)| Some((value?, by)));
        first.ok_or_else(|| "ie_select needs one of label, option_value and index.".to_owned())
    }

    /// Sleeps for an explicit `wait`, and adds what has changed meanwhile.
    async fn linger(&self, mut reply: Reply) -> Outcome {
        let wait = self.seconds("wait", 0.0)?;
        if !wait.is_zero() && !reply.failed {
            tokio::time::sleep(wait).await;
            let later = self.run_for(Operation::Wait(Wait::default()), Duration::from_millis(500)).await;
            reply.notices_too(later.notices);
            reply.text = later.change.iter().fold(reply.text, |text, change| format!("{text}\n{change}"));
        }
        Ok(reply)
    }

    pub(super) async fn dialog(&self) -> Outcome {
        let action = self.word("action").unwrap_or_else(|| "accept".into());
        let status = self.run(Operation::Status, None).await?;
        let message = &status.facts["dialog"];
        if message.is_null() {
            let note = if status.failed { &status.text } else { "No dialog is open." };
            return Ok(json::reply(json!({ "ok": false, "did": null, "text": null, "note": note }), true));
        }
        if action == "text" {
            return Ok(json::reply(
                json!({ "ok": true, "did": null, "text": message, "note": "It is still open." }),
                false,
            ));
        }
        let text = self.word("text").filter(|text| action == "sendkeys" || (action == "accept" && !text.is_empty()));
        let answer = Dialog { accept: action != "dismiss", text, expect: Default::default() };
        let done = self.run(Operation::Dialog(answer), None).await?;
        let did = (!done.failed).then_some(match &*action {
            "dismiss" => "dismissed",
            "sendkeys" => "sent+accepted",
            _ => "accepted",
        });
        Ok(json::reply(json!({ "ok": !done.failed, "did": did, "text": message, "note": done.text }), done.failed))
    }

    pub(super) async fn close(&self) -> Outcome {
        let was_open = self.context.is_open();
        let mut reply = self.context.close(OPTIONS).await;
        if !reply.failed {
            let said = if was_open { "session closed" } else { "session closed\nNo browser was open." };
            reply.say_only([said.to_owned()]);
        }
        Ok(reply)
    }
}
