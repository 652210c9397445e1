//! The doctor's short pass in a real browser. What it enters is checked against what the site receives.

use std::{
    cell::RefCell,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use webhelm_page::{Call, EventKind, Operation, Reply, text};

use super::{Report, USUAL_FIX, site::Site};
use crate::sessions::{DEFAULT_SESSION, Sessions};

/// The document modes that applications most often need, and that differ most.
const IE_MODES: [u64; 4] = [5, 7, 8, 11];

struct Pass<'a> {
    sessions: &'a Sessions,
    site: Site,
    /// How long each operation took, since that was last told.
    times: RefCell<Vec<String>>,
}

pub async fn run(sessions: &Sessions, report: &mut Report) {
    let launch = sessions.launch();
    let pass = match Site::start(&launch.route).await {
        Ok(site) => Pass { sessions, site, times: RefCell::default() },
        Err(error) => {
            return report.fail(&format!("cannot serve the test pages: {error}"), "let webhelm listen on loopback.");
        }
    };
    let modes = if launch.is_ie() { IE_MODES.map(Some).to_vec() } else { vec![None] };
    let attached = launch.route.attaches();
    // The person's own tab is not ours to load over.
    let opened = match attached {
        true => pass.run(json!({ "do": "tabs", "action": "new", "url": pass.site.url(modes[0], "hello") })).await,
        false => pass.run(json!({ "do": "navigate", "url": pass.site.url(modes[0], "hello") })).await,
    };
    let about = async {
        Ok::<_, String>((
            opened?,
            pass.run(json!({ "do": "status" })).await?.facts,
            pass.evaluate("navigator.userAgent").await?,
            pass.evaluate("screen.deviceXDPI / screen.logicalXDPI || window.devicePixelRatio || 1").await?,
        ))
    };
    let about = about.await;
    pass.tell_times(report);
    match about {
        Ok((opened, status, agent, scale)) => {
            report.ok(&format!("opened {}", status["product"].as_str().unwrap_or_default()));
            opened
                .notices
                .iter()
                .filter(|notice| notice.kind != EventKind::UnlistedSite)
                .for_each(|notice| report.line("", &notice.text));
            report.line("", &format!("userAgent: {}", text::inline(agent.as_str().unwrap_or_default())));
            report.line("", &format!("scaling: {:.0}%", scale.as_f64().unwrap_or(1.0) * 100.0));
        }
        Err(error) => return report.fail_with(&error),
    }
    for mode in modes {
        let place = mode.map(|mode| format!("document mode {mode}: ")).unwrap_or_default();
        match pass.pages(mode).await {
            Ok(()) => report.ok(&format!("{place}frameset, form, select, dialog and table")),
            Err((step, error)) => {
                let other = "try the other --interaction-mode, with the desktop unlocked and hands off the mouse.";
                report.fail(
                    &format!("{place}{step}: {}", text::cut(&error, 600)),
                    if mode.is_some() { other } else { USUAL_FIX },
                );
                let _ = pass.run(json!({ "do": "dialog", "accept": false })).await;
            }
        }
        pass.tell_times(report);
    }
    if attached {
        let _ = pass.run(json!({ "do": "tabs", "action": "close" })).await;
    }
}

impl Pass<'_> {
    fn tell_times(&self, report: &Report) {
        report.detail(&format!("times: {}", self.times.take().join(", ")));
    }

    async fn run(&self, operation: Value) -> Result<Reply, String> {
        let (name, began) = (operation["do"].as_str().unwrap_or_default().to_owned(), Instant::now());
        let operation: Operation = serde_json::from_value(operation).map_err(|error| error.to_string())?;
        // IE's driver may need several tries of a minute.
        let starting = (!self.sessions.is_open(DEFAULT_SESSION) && self.sessions.launch().is_ie())
            .then_some(Duration::from_secs(300));
        let reply =
            self.sessions.run(DEFAULT_SESSION, &operation, &Call::new(starting, operation.default_timeout())).await;
        self.times.borrow_mut().push(format!("{name} {} ms", began.elapsed().as_millis()));
        if reply.failed { Err(reply.text) } else { Ok(reply) }
    }

    async fn evaluate(&self, script: &str) -> Result<Value, String> {
        let reply = self.run(json!({ "do": "evaluate", "script": script })).await?;
        Ok(reply.structured.unwrap_or_default()["result"].take())
    }

    /// Runs an operation whose reply must have these words.
    async fn shows(&self, operation: Value, words: &[&str]) -> Result<(), String> {
        let reply = self.run(operation).await?.text;
        words
            .iter()
            .find(|word| !reply.contains(**word))
            .map_or(Ok(()), |word| Err(format!("{word:?} is missing from:\n{reply}")))
    }

    /// An error names its step.
    async fn pages(&self, mode: Option<u64>) -> Result<(), (&'static str, String)> {
        let step = |name| move |error| (name, error);
        let same =
            |got: Value, wanted: Value| if got == wanted { Ok(()) } else { Err(format!("got {got}, not {wanted}")) };

        let open = json!({ "do": "navigate", "url": self.site.url(mode, "frameset") });
        self.shows(open, &["frame \"form\"", "textbox \"Item\"", "frame \"list\"", "1001 | Valve"])
            .await
            .map_err(step("frameset"))?;
        let seen = self.evaluate("({ mode: document.documentMode || null, list: [1, \"two\"] })").await;
        seen.and_then(|seen| same(seen, json!({ "mode": mode, "list": [1, "two"] }))).map_err(step("script"))?;
        let fields = [("label=Item", "Pump"), ("name=urgent", "true"), ("css=select[name=site]", "Oslo")];
        let fields = fields.map(|(target, value)| json!({ "target": target, "value": value }));
        let fill = json!({ "do": "fill", "frame": "form", "fields": fields });
        self.shows(fill, &["\"Pump\"", "checked", "\"Oslo\""]).await.map_err(step("form and select"))?;
        let click = json!({ "do": "click", "frame": "form", "target": "xpath=//td[.='File']" });
        self.shows(click, &["File this claim?"]).await.map_err(step("dialog"))?;
        self.shows(json!({ "do": "dialog", "accept": true, "expect_text": "Filed" }), &[])
            .await
            .map_err(step("dialog"))?;
        same(self.site.take_posts().into(), json!(["item=Pump&urgent=yes&site=OSL"])).map_err(step("form"))?;
        let table = self.run(json!({ "do": "grid", "max_rows": 10 })).await.map_err(step("table"))?.facts;
        let wanted = json!([["No.", "Item", "Cost"], [["1001", "Valve", "007"], ["1002", "Boiler", "1.204,50"]]]);
        same(json!([table["headers"], table["rows"]]), wanted).map_err(step("table"))
    }
}
