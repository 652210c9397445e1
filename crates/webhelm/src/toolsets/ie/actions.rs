//! The tools that act on a page.

use std::time::Duration;

use serde_json::json;
use webhelm_engine::{Button, Size};
use webhelm_page::{
    Call, Operation, Reply,
    operation::{
        Click, Dialog, Edge, Field, Fill, History, Hover, Navigate, OptionBy, Press, Scroll, Type, Upload, Wait,
    },
};

use super::{Asked, OPTIONS, Outcome, json};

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
        let operation = Operation::Navigate(Navigate { url, history, ..Navigate::default() });
        let timeout = self.context.settings.page_timeout().unwrap_or(operation.default_timeout());
        let reply = self.context.run(&operation, Call::new(None, timeout).with_options(OPTIONS)).await;
        let mut reply = self.linger(reply).await?;
        if !reply.failed {
            let status = self.run(Operation::Status, None).await?.facts;
            let fact = |name: &str| status[name].as_str().unwrap_or_default().to_owned();
            reply.text = format!("title: {}\nurl: {}\n{}", fact("title"), fact("url"), reply.text);
        }
        Ok(reply)
    }

    pub(super) async fn act(&self, tool: &str) -> Outcome {
        let (frame, expect) = (self.frame(), Default::default());
        let word = |name| self.word(name).unwrap_or_default();
        let fill = |value, option| {
            let fields = vec![Field { target: self.needed_target()?, value, option }];
            Ok::<_, String>(Operation::Fill(Fill {
                fields,
                frame: self.frame(),
                submit: false,
                submit_with: None,
                expect: Default::default(),
            }))
        };
        let operation = match tool {
            "ie_click" => Operation::Click(Click {
                target: self.target()?,
                frame,
                button: if word("action") == "right" { Button::Right } else { Button::Left },
                count: (word("action") == "double").then_some(2),
                ..Click::default()
            }),
            "ie_fill" if self.flag("clear", true) => fill(word("text"), None)?,
            "ie_fill" => Operation::Type(Type { text: word("text"), target: self.target()?, frame, expect }),
            "ie_select" => {
                let (value, by) = self.option()?;
                fill(value, Some(by))?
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
        };
        self.linger(self.run(operation, None).await?).await
    }

    /// Of several that are given, the first in ie-mcp's order counts. An empty value, which a client may send for
    /// none, comes last.
    fn option(&self) -> Result<(String, OptionBy), String> {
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
                json!({ "ok": true, "did": action, "text": message, "note": "It is still open." }),
                false,
            ));
        }
        let text = self.word("text").filter(|text| action == "sendkeys" || (action == "accept" && !text.is_empty()));
        let answer = Dialog { accept: action != "dismiss", text, expect: Default::default() };
        let done = self.run(Operation::Dialog(answer), None).await?;
        let did = (!done.failed).then_some(action);
        Ok(json::reply(json!({ "ok": !done.failed, "did": did, "text": message, "note": done.text }), done.failed))
    }

    pub(super) async fn close(&self) -> Outcome {
        let was_open = self.context.is_open();
        let mut reply = self.context.close(OPTIONS).await;
        if !reply.failed {
            let said = if was_open { "Closed the session." } else { "No browser was open." };
            reply.say_only([said.to_owned()]);
        }
        Ok(reply)
    }
}
