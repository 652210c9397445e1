//! Sends typed requests to the in-page scripts, and turns their refusals into errors.

use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use webhelm_engine::{Engine, FrameId, Quirks, Script, World};

use crate::{
    Error, Policy, Result,
    element::{Document, Element, Facts, Frame, Node},
    policy::Passwords,
    protocol::{Effect, OnDocument, OnNode, Picked, Problem, Request, ToHooks, request},
    refs::Refs,
    scripts::{Bundles, CALL, HOOKS, HOOKS_NAME, INJECTED, INJECTED_NAME, INJECTED_PRELOAD},
    text,
};

#[derive(Deserialize)]
struct Answer {
    doc: String,
    #[serde(default)]
    url: String,
    #[serde(default)]
    value: Value,
    /// What the document's password fields have held, where the policy guards those.
    #[serde(default)]
    passwords: Vec<String>,
    problem: Option<Problem>,
    /// The reading has stopped after a chunk, and goes on when it is asked again with this.
    resume: Option<u64>,
}

/// A request for a node itself, to pass to the engine.
pub(crate) struct NodeScript(Value);

impl NodeScript {
    pub fn new(node: &Node) -> Self {
        Self(json!({ "to": INJECTED_NAME, "op": "element", "doc": *node.document.token, "node": node.id }))
    }

    pub fn script(&self) -> Script<'_> {
        Script { world: World::Isolated, function: CALL, argument: &self.0 }
    }
}

pub(crate) struct PageClient {
    pub engine: Arc<dyn Engine>,
    pub policy: Arc<Policy>,
    pub passwords: Arc<Passwords>,
    /// A refusal may name other elements, which then get refs.
    pub refs: Mutex<Refs>,
}

fn addressed<R: Request>(to: &str, request: &R) -> Value {
    let mut arguments = json!(request);
    (arguments["to"], arguments["op"]) = (to.into(), R::OP.into());
    arguments
}

impl PageClient {
    pub fn new(engine: &Arc<dyn Engine>, policy: &Arc<Policy>, passwords: &Arc<Passwords>) -> Self {
        Self { engine: engine.clone(), policy: policy.clone(), passwords: passwords.clone(), refs: Mutex::default() }
    }

    pub fn quirks(&self) -> Quirks {
        self.engine.description().quirks
    }

    /// The element with the ref that it has, or with a new one.
    pub fn issue(&self, document: &Document, facts: Facts) -> Element {
        self.refs.lock().issue(document, facts)
    }

    /// In words for a developer, with a ref.
    pub fn name(&self, document: &Document, Picked { element, selector }: Picked) -> String {
        format!("{} ({})", self.issue(document, element), text::inline(&selector))
    }

    /// Sends only the request, unless the document turns out to lack the script.
    async fn send<T: DeserializeOwned>(
        &self,
        frame: &FrameId,
        world: World,
        bundles: &Bundles,
        argument: &Value,
    ) -> Result<T> {
        let call = async |function: &str| self.engine.call(frame, Script { world, function, argument }).await;
        let installing = |bundle| format!("function (request) {{ return {bundle}(request); }}");
        let answer = match call(CALL).await? {
            None => {
                let answer = call(&installing(bundles.modern)).await?.unwrap_or_default();
                if world == World::Isolated && frame.is_top() {
                    self.engine.preload_isolated(&frame.tab, INJECTED_PRELOAD);
                }
                answer
            }
            Some(wish) if wish == "legacy" => call(&installing(bundles.legacy)).await?.unwrap_or_default(),
            Some(answer) => answer,
        };
        serde_json::from_str(&answer).map_err(garbled)
    }

    pub async fn ask_hooks<R: ToHooks>(&self, frame: &FrameId, request: R) -> Result<R::Reply> {
        self.send(frame, World::Page, &HOOKS, &addressed(HOOKS_NAME, &request)).await
    }

    /// Waits until what is in a frame's DOM now has been drawn.
    pub async fn await_drawn(&self, frame: &FrameId) -> Result<()> {
        self.ask_hooks(frame, request::Drawn {}).await.map(drop)
    }

    /// In a page that was open before we attached, has the engine find the click listeners that the hooks missed.
    pub async fn catch_up(&self, frame: &FrameId) -> Result<()> {
        if self.engine.description().attached && self.ask_hooks(frame, request::Late {}).await? {
            // As `isClick` in hooks/listeners.js.
            let events = ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"];
            self.engine.with_listeners(frame, &events, include_str!("../js/listens.js")).await?;
        }
        Ok(())
    }

    /// Asks the injected script in whatever document the frame shows. `subject` is what a refusal is said of.
    pub async fn ask<R: OnDocument>(
        &self,
        frame: &Arc<Frame>,
        subject: &str,
        request: R,
    ) -> Result<(Document, R::Reply)> {
        let (document, value) = self.exchange(frame, subject, self.for_injected(&request)).await?;
        Ok((document, serde_json::from_value(value).map_err(garbled)?))
    }

    /// The same, if the frame still shows this document.
    pub async fn ask_again<R: OnDocument>(&self, document: &Document, subject: &str, request: R) -> Result<R::Reply> {
        self.ask_in(document, subject, self.for_injected(&request)).await
    }

    pub async fn ask_node<R: OnNode>(&self, node: &Node, subject: &str, request: R) -> Result<R::Reply> {
        let mut arguments = self.for_injected(&request);
        arguments["node"] = node.id.into();
        self.ask_in(&node.document, subject, arguments).await
    }

    async fn ask_in<T: DeserializeOwned>(&self, document: &Document, subject: &str, mut arguments: Value) -> Result<T> {
        arguments["doc"] = (*document.token).into();
        match self.exchange(&document.frame, subject, arguments).await {
            Ok((_, value)) => serde_json::from_value(value).map_err(garbled),
            Err(Error::Engine(webhelm_engine::Error::DocumentGone)) => Err(Error::PageLeft(subject.to_owned())),
            Err(error) => Err(error),
        }
    }

    pub async fn ask_about<R: OnNode>(&self, element: &Element, request: R) -> Result<R::Reply> {
        self.ask_node(&element.node, &element.to_string(), request).await
    }

    fn for_injected<R: Request>(&self, request: &R) -> Value {
        let mut arguments = addressed(INJECTED_NAME, request);
        for effect in R::EFFECTS {
            match effect {
                Effect::Scans => arguments["scans"] = self.policy.guards_passwords().into(),
                Effect::Pauses => arguments["pauses"] = true.into(),
                Effect::Unguards => arguments["unguards"] = true.into(),
            }
        }
        arguments
    }

    async fn exchange(&self, frame: &Arc<Frame>, subject: &str, mut arguments: Value) -> Result<(Document, Value)> {
        let mut answer: Answer = self.send(&frame.id, World::Isolated, &INJECTED, &arguments).await?;
        while let Some(reading) = answer.resume {
            arguments["resume"] = reading.into();
            answer = self.send(&frame.id, World::Isolated, &INJECTED, &arguments).await?;
        }
        // Not every engine can stop every load, and a tab of the person's may show anything.
        match answer.problem {
            // Nothing of the new document is read, and a click that led to it has taken place.
            Some(Problem::Replaced) => {}
            _ if frame.id.is_top() => self.policy.authorize_tab(&answer.url)?,
            _ => self.policy.authorize_reading(&answer.url)?,
        }
        answer.passwords.iter().for_each(|password| self.passwords.remember(password));
        let document = Document { frame: frame.clone(), token: answer.doc.into(), url: answer.url.into() };
        match answer.problem {
            Some(problem) => Err(self.explain(problem, subject.to_owned(), &document, &arguments)),
            None => Ok((document, answer.value)),
        }
    }

    fn explain(&self, problem: Problem, target: String, document: &Document, arguments: &Value) -> Error {
        let described = |facts| self.issue(document, facts).to_string();
        match problem {
            Problem::Replaced => Error::PageLeft(target),
            Problem::Gone => Error::Gone(target),
            Problem::Changed { now, unsure } => Error::Changed { was: target, now: described(now), unsure },
            Problem::Hidden => Error::Hidden(target),
            Problem::Disabled => Error::Disabled(target),
            Problem::Moving => Error::Moving(target),
            Problem::Option => Error::IsOption(target),
            Problem::Unreachable => Error::Unreachable(target),
            Problem::Covered { by, selector } => {
                Error::Covered { target, cover: format!("{} ({})", described(by), text::inline(&selector)) }
            }
            Problem::Crowded { by } => Error::Crowded { target, inner: described(by) },
            Problem::Astray { by } => Error::Astray { target, hit: described(by) },
            Problem::Outside { width, height } => Error::OutsideViewport { width, height },
            Problem::Unfocused { instead } => {
                let instead = instead.map(|facts| format!(", which is on {}", described(facts))).unwrap_or_default();
                Error::Unfocused { target, instead }
            }
            Problem::Format(format) => {
                let given = text::excerpt(arguments["value"].as_str().unwrap_or_default());
                Error::BadValue { target, wanted: format.to_string(), given }
            }
            Problem::Secret => Error::Secret(target),
            Problem::Attribute { present } if present.is_empty() => {
                Error::NoAttribute { target, present: "none".into() }
            }
            Problem::Attribute { present } => {
                Error::NoAttribute { target, present: text::inline(&text::list(&present, 30, ", ")) }
            }
            Problem::Syntax { message } => {
                let reason = message.split_once("': ").map_or(&*message, |(_, reason)| reason);
                Error::BadSelector { target, reason: text::brief(reason, 300) }
            }
            Problem::Fault { message } => Error::Garbled(text::excerpt(&message)),
        }
    }
}

pub(crate) fn garbled(error: serde_json::Error) -> Error {
    Error::Garbled(text::excerpt(&error.to_string()))
}
