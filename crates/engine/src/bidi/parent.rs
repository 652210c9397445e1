//! Runs our fixed scripts in Firefox's parent process, before the agent has any say.

use serde_json::{Value, json};

use super::values;
use crate::{Error, Result, connection::Connection, wire::text};

/// Lets BiDi run a script in the browser's own window. `confine.js` takes that right away again.
pub(super) const ALLOW_SYSTEM_ACCESS: (&str, &str) = ("MOZ_REMOTE_ALLOW_SYSTEM_ACCESS", "1");

/// A context whose scripts have the browser's own rights.
pub(super) struct Parent<'a> {
    connection: &'a Connection,
    context: Value,
    /// It is a tab that was opened for this.
    is_tab: bool,
}

impl<'a> Parent<'a> {
    /// An older BiDi knows no browser windows, but it runs scripts in the browser's own pages.
    pub async fn enter(connection: &'a Connection, whole_bidi: bool) -> Result<Self> {
        let send = |method, params| connection.send(None, method, params);
        if whole_bidi {
            let context = browser_windows(connection).await?["contexts"][0]["context"].take();
            return Ok(Self { connection, context, is_tab: false });
        }
        let context =
            send("browsingContext.create", json!({ "type": "tab", "background": true })).await?["context"].take();
        send("browsingContext.navigate", json!({ "context": context, "url": "about:about", "wait": "complete" }))
            .await?;
        Ok(Self { connection, context, is_tab: true })
    }

    /// `purpose` completes "The browser refused".
    pub async fn run(&self, source: &str, settings: Value, purpose: &'static str) -> Result<()> {
        let call = json!({
            "functionDeclaration": format!("({}\n)", include_str!("../../js/firefox/start.js")),
            "arguments": [values::local(&json!({ "source": source, "settings": settings }))],
            "target": { "context": self.context }, "awaitPromise": true,
        });
        match self.connection.send(None, "script.callFunction", call).await?.get("exceptionDetails") {
            Some(fault) => Err(Error::Protocol { method: purpose, message: text(&fault["text"]).to_owned() }),
            None => Ok(()),
        }
    }

    /// Fails if a browser window can still be entered.
    pub async fn leave(self) -> Result<()> {
        if self.is_tab {
            return self
                .connection
                .send(None, "browsingContext.close", json!({ "context": self.context }))
                .await
                .map(drop);
        }
        match browser_windows(self.connection).await {
            Err(Error::Protocol { .. }) => Ok(()),
            _ => {
                Err(Error::Protocol { method: "to be confined", message: "its own pages stay open to scripts".into() })
            }
        }
    }
}

async fn browser_windows(connection: &Connection) -> Result<Value> {
    connection.send(None, "browsingContext.getTree", json!({ "maxDepth": 0, "moz:scope": "chrome" })).await
}
