//! The tools that act on a page.

use std::time::{Duration, Instant};

use serde_json::json;
use webhelm_engine::Button;
use webhelm_page::{
    Operation, Reply, Target,
    operation::{Click, Expect, Field, Fill, Navigate, OptionBy, Press, Upload},
    text,
};

use super::{Asked, Outcome, list, said};

/// How long a site gets to prepare a file, unless the agent says otherwise.
const BEGINNING_MS: usize = 30_000;

impl Asked<'_> {
    fn expect(&self) -> Expect {
        Expect {
            find: None,
            expect_text: self.word("expect_text"),
            expect_url: self.word("expect_url"),
            expect_value: self.word("expect_value"),
        }
    }

    fn filling(&self, option: Option<OptionBy>) -> Result<Operation, String> {
        let field = Field { target: self.needed_target()?, value: self.word("value").unwrap_or_default(), option };
        Ok(Operation::Fill(Fill {
            fields: vec![field],
            frame: None,
            submit: false,
            submit_with: None,
            expect: self.expect(),
        }))
    }

    pub(super) async fn navigate(&self) -> Outcome {
        self.run(Operation::Navigate(Navigate {
            url: self.word("url"),
            history: self.history(),
            expect: self.expect(),
        }))
        .await
    }

    pub(super) async fn act(&self, verb: &str) -> Outcome {
        let operation = match verb {
            "fill" => self.filling(None)?,
            "upload_file" => {
                let paths = Vec::from_iter(self.word("path").map(Into::into));
                Operation::Upload(Upload { target: self.target()?, frame: None, paths, expect: self.expect() })
            }
            _ => Operation::Click(Click {
                target: Some(self.needed_target()?),
                button: if self.word("button").as_deref() == Some("right") { Button::Right } else { Button::Left },
                count: self.flag("double", false).then_some(2),
                expect: self.expect(),
                ..Click::default()
            }),
        };
        self.run(operation).await
    }

    pub(super) async fn press(&self) -> Outcome {
        let press = Press {
            count: None,
            key: self.word("key").unwrap_or_default(),
            target: self.target()?,
            frame: None,
            expect: self.expect(),
        };
        let (operation, notices) = self.context.key_or_answer(press, self.word("value")).await;
        Ok(self.run(operation).await?.after(notices))
    }

    /// A select takes the value. A list that the page draws itself is opened, and its option clicked.
    pub(super) async fn select(&self) -> Outcome {
        let filled = self.run(self.filling(Some(OptionBy::Either))?).await?;
        if filled.facts["is_select"] != false {
            return Ok(filled);
        }
        let click = |target, expect| Operation::Click(Click { target: Some(target), expect, ..Click::default() });
        let opened = self.run(click(self.needed_target()?, Expect::default())).await?.after(filled.notices);
        if opened.failed {
            return Ok(opened);
        }
        let option = Target::role("option", self.word("value").as_deref())?;
        let chosen = self.run(click(option, Expect { expect_value: None, ..self.expect() })).await?;
        Ok(Reply { text: format!("{}\n{}", opened.text, chosen.text), ..chosen })
    }

    pub(super) async fn download(&self) -> Outcome {
        let (started, timeout) = (Instant::now(), self.time("download_timeout_ms", 300_000)?);
        let beginning = self.time("download_timeout_ms", BEGINNING_MS)?;
        // One that ended earlier is not this one.
        let mut notices = self.look(Operation::Status).await.notices;
        let mut last = self.act("click").await?;
        if last.failed && last.facts["downloads"].is_null() {
            return Ok(last.after(notices));
        }
        let (click, told, failed) = (last.text.clone(), last.notices.clone(), last.failed);
        let fault = loop {
            if !last.facts["downloads"].is_null() {
                break list(&last.facts["downloads"]).is_empty().then(|| "No file was saved.".to_owned());
            } else if last.failed || !last.facts["dialog"].is_null() {
                break Some("No file has been saved yet.".to_owned());
            } else if last.facts["downloading"] == 0 && started.elapsed() >= beginning {
                break Some(format!(
                    "The click started no download in {}. If it opened a menu, name its entry.",
                    text::seconds(beginning)
                ));
            } else if started.elapsed() >= timeout {
                break Some(format!(
                    "The download goes on after {}. A later result will name its file.",
                    text::seconds(timeout)
                ));
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
            last = self.look(Operation::Status).await;
            notices.extend(last.notices.iter().filter(|notice| !told.contains(notice)).cloned());
        };
        let files = list(&last.facts["downloads"]);
        let fields = files.first().map_or(json!({}), |first| json!({ "path": first["path"], "bytes": first["bytes"] }));
        let message = fault.iter().chain([&click]).cloned().collect::<Vec<_>>().join("\n");
        Ok(said(message, fields, failed || fault.is_some(), notices))
    }
}
