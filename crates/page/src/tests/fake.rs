//! An engine with one tab, whose page has one button and does what a test tells it to.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use async_trait::async_trait;
use futures::{FutureExt, future::BoxFuture};
use parking_lot::Mutex;
use serde_json::{Value, json};
use webhelm_engine::{
    Bodies, Clip, Cookie, Description, Emulation, Engine, Error, Extras, FileInput, FrameId, Input, Monitor,
    Navigation, Paper, Result, Script, Size, TabId,
    monitor::{Load, Stage, Tab},
};

use crate::{Browser, Call, CallOptions, Operation, Policy, Reply, policy::Rules, scripts::INJECTED_NAME};

type Handler = Box<dyn FnMut(&Fake) -> BoxFuture<'static, Result<Value>> + Send>;

#[derive(Clone)]
pub struct Fake {
    description: Arc<Description>,
    monitor: Monitor,
    handlers: Arc<Mutex<HashMap<&'static str, Handler>>>,
    /// The name of each request to the page, and `input` for each sending of input.
    heard: Arc<Mutex<Vec<String>>>,
    /// The line of text that the page shows beside its button.
    pub text: Arc<Mutex<&'static str>>,
}

fn button() -> Value {
    json!({ "id": 1, "kind": "button", "name": "Save" })
}

impl Fake {
    pub fn new() -> Self {
        let monitor = Monitor::default();
        let tab = Tab { url: "http://app.example/".into(), ..Tab::new(TabId("only".into()), None) };
        monitor.update(|state| state.tabs.push(tab));
        let description = Arc::new(Description { trusted_input: true, ..Description::default() });
        Self { description, monitor, handlers: Arc::default(), heard: Arc::default(), text: Arc::new("Draft".into()) }
    }

    pub fn browser(&self) -> Browser {
        self.browser_under(Rules::default())
    }

    pub fn browser_under(&self, rules: Rules) -> Browser {
        let policy = Policy::new(None, rules, Default::default()).unwrap();
        Browser::new(Box::new(self.clone()), policy.into()).unwrap()
    }

    /// Answers a request, or `input`, in place of the usual. An answer with a `problem` is the script's refusal.
    pub fn on(&self, name: &'static str, mut answer: impl FnMut(&Self) -> Result<Value> + Send + 'static) {
        self.handlers.lock().insert(name, Box::new(move |fake| std::future::ready(answer(fake)).boxed()));
    }

    pub fn never_answer(&self, name: &'static str) {
        self.handlers.lock().insert(name, Box::new(|_| std::future::pending().boxed()));
    }

    pub fn heard(&self) -> Vec<String> {
        self.heard.lock().clone()
    }

    pub fn count(&self, name: &str) -> usize {
        self.heard().iter().filter(|heard| *heard == name).count()
    }

    pub fn change_tab(&self, change: impl FnOnce(&mut Tab)) {
        self.monitor.update(|state| change(&mut state.tabs[0]));
    }

    pub fn begin_load(&self, stage: Stage) {
        let load = Load { url: "http://app.example/next".into(), stage, since: Instant::now() };
        self.change_tab(|tab| drop(tab.loads.insert(FrameId::top(&tab.id), load)));
    }

    async fn answer(&self, name: &str) -> Result<Value> {
        self.heard.lock().push(name.to_owned());
        let handled = self.handlers.lock().get_mut(name).map(|handler| handler(self));
        if let Some(answer) = handled {
            return answer.await;
        }
        let (point, guard) = (json!({ "x": 5, "y": 5 }), json!({ "stops": true }));
        let news = json!({ "messages": [], "complaints": [] });
        Ok(match name {
            "news" => news,
            "find" => json!({ "visible": true, "rank": 1, "count": 1, "matches": [button()], "frames": [] }),
            "prepare" => json!([point, guard]),
            "aim" => json!({ "point": point, "scrolled": false }),
            "guard" => guard,
            "verdict" => json!("landed"),
            "wait" => json!({ "waiting": false }),
            "read" => json!({ "pieces": [*self.text.lock()], "frames": [] }),
            "purpose" => json!({
                "labels": [{ "kind": "button", "text": "Save" }], "submits": true, "downloads": false, "editing": false,
                "secret": false, "dialog": "", "language": "en", "page_text": "", "command": true,
            }),
            "snapshot" => json!({
                "title": "Desk", "lines": [{ "parts": [*self.text.lock()] }, { "parts": [button()] }], "matches": 0,
                "news": news, "touched": false, "restyled": false, "vanished": [],
            }),
            "arm" | "watch" | "release" | "drawn" | "alive" | "input" | "probe" => json!(true),
            other => panic!("the fake page has no answer to {other}"),
        })
    }
}

/// Runs an operation, given as JSON. What is to fail gets a few milliseconds, where a browser would get seconds.
pub async fn run(browser: &mut Browser, operation: Value) -> Reply {
    let options = CallOptions { element_patience: Some(Duration::from_millis(20)), ..CallOptions::USUAL };
    run_call(browser, operation, &Call::new(None, Duration::from_secs(60)).with_options(options)).await
}

pub async fn run_call(browser: &mut Browser, operation: Value, call: &Call) -> Reply {
    browser.run(&serde_json::from_value::<Operation>(operation).unwrap(), call).await
}

pub fn click() -> Value {
    json!({ "do": "click", "target": "text=Save" })
}

#[async_trait]
impl Engine for Fake {
    fn description(&self) -> &Description {
        &self.description
    }

    fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    async fn frames(&self, tab: &TabId) -> Result<Vec<FrameId>> {
        Ok(vec![FrameId::top(tab)])
    }

    async fn call(&self, _: &FrameId, script: Script<'_>) -> Result<Option<String>> {
        if self.monitor.read(|state| state.tabs[0].dialog.is_some()) {
            return Err(Error::Dialog);
        }
        let value = self.answer(script.argument["op"].as_str().unwrap_or("probe")).await?;
        let url = self.monitor.read(|state| state.tabs[0].url.clone());
        let wrapped = json!({ "doc": "one", "url": url, "problem": value.get("problem"), "value": value });
        Ok(Some(if script.argument["to"] == INJECTED_NAME { wrapped } else { value }.to_string()))
    }

    async fn input(&self, _: &FrameId, _: &[Input]) -> Result<()> {
        self.answer("input").await.map(drop)
    }

    async fn read_titles(&self) -> Result<()> {
        Ok(())
    }

    async fn select_tab(&self, _: &TabId) -> Result<()> {
        Ok(())
    }

    async fn close(&self) {}

    async fn open_tab(&self) -> Result<TabId> {
        lacking()
    }

    async fn close_tab(&self, _: &TabId) -> Result<()> {
        lacking()
    }

    async fn navigate(&self, _: &TabId, _: &Navigation) -> Result<()> {
        lacking()
    }

    async fn content_frame(&self, _: &FrameId, _: Script<'_>) -> Result<FrameId> {
        lacking()
    }

    async fn set_files(&self, _: FileInput<'_>, _: &[PathBuf]) -> Result<()> {
        lacking()
    }

    async fn screenshot(&self, _: &TabId, _: Clip) -> Result<Vec<u8>> {
        lacking()
    }

    async fn answer_dialog(&self, _: &TabId, _: bool, _: Option<&str>) -> Result<()> {
        lacking()
    }

    async fn resize(&self, _: Size) -> Result<Size> {
        lacking()
    }

    async fn bodies(&self, _: &TabId, _: u64) -> Result<Bodies> {
        lacking()
    }
}

#[async_trait]
impl Extras for Fake {
    async fn cookies(&self, _: &TabId) -> Result<Vec<Cookie>> {
        lacking()
    }

    async fn set_cookie(&self, _: &TabId, _: &Cookie) -> Result<()> {
        lacking()
    }

    async fn remove_cookie(&self, _: &TabId, _: &Cookie) -> Result<()> {
        lacking()
    }

    async fn print(&self, _: &TabId, _: Paper) -> Result<Vec<u8>> {
        lacking()
    }

    async fn emulate(&self, _: &Emulation) -> Result<()> {
        lacking()
    }

    async fn intercept(&self, _: bool) -> Result<()> {
        lacking()
    }
}

fn lacking<T>() -> Result<T> {
    Err(Error::Unsupported("do that"))
}
