//! The in-page scripts, and how to ask them something.
//!
//! The *injected* script looks at the DOM, from an isolated world where there is one. The *hooks* follow timers, requests and
//! listeners, which only the page's own world can see.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use webhelm_engine::{FrameId, Script, World};

use crate::{
    Browser, Error, Result,
    element::{Document, Element, Facts, Frame, Node},
    text,
};

/// A function that installs the files as one script, and passes its request on.
macro_rules! bundle {
    ($($folder:literal: $($file:literal)*);*) => {
        concat!(
            "function (request) {\n", include_str!("../js/load.js"), "return load(request, function () {\n",
            include_str!("../js/util.js"),
            $($(include_str!(concat!("../js/", $folder, "/", $file, ".js")),)*)*
            "return install();\n});\n}"
        )
    };
}

macro_rules! hooks {
    () => {
        bundle!("hooks": "tasks" "patch" "page" "ahead" "quiet" "listeners" "main")
    };
}

/// The injected script, over one of the DOM adapters.
macro_rules! injected {
    ($folder:literal: $($adapter:literal)*) => {
        bundle!(
            "injected": "chunks"; $folder: $($adapter)*;
            "injected": "codes" "hidden" "kinds" "tables" "names" "identity" "records" "facts" "nodes" "changes" "priority" "lines" "walk"
                "snapshot" "locate" "aim" "guard" "fields" "read" "grid" "aria-grid" "cards" "rows" "pager" "lists"
                "calendar" "sliders" "selection" "view" "purpose" "progress" "main"
        )
    };
}

/// A script for today's browsers, and the same for IE's document modes. Each frame says which it needs.
struct Bundles {
    modern: LazyLock<String>,
    legacy: LazyLock<String>,
}

/// Takes out a third of what each document is sent: the indents, and the comments that start a line. No ES3 string spans
/// lines, so this cannot cut into one.
fn compact(source: &str) -> String {
    let (mut compacted, mut rest) = (String::new(), source.trim_start());
    while !rest.is_empty() {
        let (piece, after) = rest.split_once(if rest.starts_with("/*") { "*/" } else { "\n" }).unwrap_or((rest, ""));
        if !piece.starts_with("/*") && !piece.starts_with("//") {
            compacted.extend([piece, "\n"]);
        }
        rest = after.trim_start();
    }
    compacted
}

static INJECTED: Bundles = Bundles {
    modern: LazyLock::new(|| compact(injected!("injected": "dom-modern"))),
    legacy: LazyLock::new(|| {
        compact(
            injected!("legacy": "markup" "layout" "css" "xpath-nodes" "xpath-values" "xpath" "listening" "dom-legacy"),
        )
    }),
};
/// Saves sending the injected script to each page. Most frames are never looked into, so those get it when they are.
static INJECTED_PRELOAD: LazyLock<String> =
    LazyLock::new(|| format!("if (window === window.top) ({})({{ to: {INJECTED_NAME:?} }});", *INJECTED.modern));
static HOOKS: Bundles = Bundles {
    modern: LazyLock::new(|| compact(hooks!())),
    legacy: LazyLock::new(|| compact(bundle!("legacy-hooks": "requests" "main"))),
};
static CALL: LazyLock<String> = LazyLock::new(|| compact(include_str!("../js/call.js")));
const INJECTED_NAME: &str = "__webhelm";
pub(crate) const HOOKS_NAME: &str = "__webhelmHooks";

/// What an engine should run in each new document before the page's own scripts, if it can.
pub const PRELOAD: &str = concat!("(", hooks!(), ")({ to: \"__webhelmHooks\" });");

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

/// Why the injected script refused.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Problem {
    Replaced,
    Gone,
    Changed { now: Facts },
    Hidden,
    Disabled,
    Moving,
    Option,
    Unreachable,
    Covered { by: Facts, selector: String },
    Crowded { by: Facts },
    Astray { by: Facts },
    Outside { width: u32, height: u32 },
    Unfocused { instead: Option<Facts> },
    Format(crate::actions::Format),
    Secret,
    Attribute { present: Vec<String> },
    Syntax { message: String },
    Fault { message: String },
}

/// A request for a node itself, to pass to the engine.
pub(crate) struct NodeScript(Value);

impl NodeScript {
    pub fn new(node: &Node) -> Self {
        Self(json!({ "to": INJECTED_NAME, "op": "element", "doc": *node.document.token, "node": node.id }))
    }

    pub fn script(&self) -> Script<'_> {
        Script { world: World::Isolated, function: &CALL, argument: &self.0 }
    }
}

impl Browser {
    /// Sends only the request, unless the document turns out to lack the script.
    async fn request<T: DeserializeOwned>(
        &self,
        frame: &FrameId,
        world: World,
        bundles: &Bundles,
        argument: &Value,
    ) -> Result<T> {
        let call = |function| self.engine.call(frame, Script { world, function, argument });
        let answer = match call(&CALL).await? {
            None => {
                let answer = call(&bundles.modern).await?.unwrap_or_default();
                if world == World::Isolated && frame.is_top() {
                    self.engine.preload_isolated(&frame.tab, &INJECTED_PRELOAD);
                }
                answer
            }
            Some(wish) if wish == "legacy" => call(&bundles.legacy).await?.unwrap_or_default(),
            Some(answer) => answer,
        };
        serde_json::from_str(&answer).map_err(garbled)
    }

    pub(crate) async fn ask_hooks<T: DeserializeOwned>(
        &self,
        frame: &FrameId,
        op: &str,
        mut arguments: Value,
    ) -> Result<T> {
        (arguments["to"], arguments["op"]) = (HOOKS_NAME.into(), op.into());
        self.request(frame, World::Page, &HOOKS, &arguments).await
    }

    /// In a page that was open before we attached, has the engine find the click listeners that the hooks missed.
    pub(crate) async fn catch_up(&self, frame: &FrameId) -> Result<()> {
        if self.description().attached && self.ask_hooks(frame, "late", json!({})).await? {
            // As `isClick` in hooks/listeners.js.
            let events = ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"];
            self.engine.with_listeners(frame, &events, include_str!("../js/listens.js")).await?;
        }
        Ok(())
    }

    /// Asks the injected script in whatever document the frame shows. `subject` is what a refusal is said of.
    pub(crate) async fn ask<T: DeserializeOwned>(
        &self,
        frame: &Arc<Frame>,
        subject: &str,
        op: &str,
        mut arguments: Value,
    ) -> Result<(Document, T)> {
        (arguments["to"], arguments["op"]) = (INJECTED_NAME.into(), op.into());
        if self.policy.guards_passwords() {
            arguments["guard"] = true.into();
        }
        let mut answer: Answer = self.request(&frame.id, World::Isolated, &INJECTED, &arguments).await?;
        while let Some(reading) = answer.resume {
            arguments["resume"] = reading.into();
            answer = self.request(&frame.id, World::Isolated, &INJECTED, &arguments).await?;
        }
        // Not every engine can stop every load, and a tab of the person's may show anything.
        if frame.id.is_top() {
            self.policy.authorize_tab(&answer.url)
        } else {
            self.policy.authorize_reading(&answer.url)
        }?;
        answer.passwords.iter().for_each(|password| self.passwords.remember(password));
        let document = Document { frame: frame.clone(), token: answer.doc.into(), url: answer.url.into() };
        match answer.problem {
            Some(problem) => Err(self.explain(problem, subject.to_owned(), &document, &arguments)),
            None => Ok((document, serde_json::from_value(answer.value).map_err(garbled)?)),
        }
    }

    pub(crate) async fn ask_node<T: DeserializeOwned>(
        &self,
        node: &Node,
        subject: &str,
        op: &str,
        mut arguments: Value,
    ) -> Result<T> {
        (arguments["doc"], arguments["node"]) = ((*node.document.token).into(), node.id.into());
        match self.ask(node.frame(), subject, op, arguments).await {
            Ok((_, value)) => Ok(value),
            Err(Error::Engine(webhelm_engine::Error::DocumentGone)) => Err(Error::PageLeft(subject.to_owned())),
            Err(error) => Err(error),
        }
    }

    pub(crate) async fn ask_about<T: DeserializeOwned>(
        &self,
        element: &Element,
        op: &str,
        arguments: Value,
    ) -> Result<T> {
        self.ask_node(&element.node, &element.to_string(), op, arguments).await
    }

    fn explain(&self, problem: Problem, target: String, document: &Document, arguments: &Value) -> Error {
        let described = |facts| self.issue(document, facts).to_string();
        match problem {
            Problem::Replaced => Error::PageLeft(target),
            Problem::Gone => Error::Gone(target),
            Problem::Changed { now } => Error::Changed { was: target, now: described(now) },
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

#[cfg(test)]
mod tests {
    #[test]
    fn compacting_takes_only_indents_and_leading_comments() {
        let source = "// a /* b\n\n  /** c\n * d */ var e = '//'; /* f */\n  /\\/*/.test(e);";
        assert_eq!(super::compact(source), "var e = '//'; /* f */\n/\\/*/.test(e);\n");
    }
}
