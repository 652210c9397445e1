//! Holds Firefox to the filter where BiDi cannot: in what a local page loads, and in requests that belong to no tab.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::json;

use super::values;
use crate::{Error, Result, UrlFilter, connection::Connection, wire::text};

/// Lets BiDi run a script in the browser's own window. The script takes that right away again.
pub(super) const ALLOW_SYSTEM_ACCESS: (&str, &str) = ("MOZ_REMOTE_ALLOW_SYSTEM_ACCESS", "1");

/// The file from which the browser reads which files a local page may load.
pub(super) struct ScopeFile(PathBuf);

impl ScopeFile {
    pub fn write(&self, filter: &dyn UrlFilter) -> Result<()> {
        let scope = serde_json::to_vec(&filter.file_scope()).unwrap_or_default();
        fs::write(&self.0, scope).map_err(|error| Error::Scratch { folder: self.0.clone(), reason: error.to_string() })
    }
}

/// `scratch` is a folder that only this account can enter.
pub(super) async fn confine(connection: &Connection, filter: &dyn UrlFilter, scratch: &Path) -> Result<ScopeFile> {
    let scope = ScopeFile(scratch.join("file-scope.json"));
    scope.write(filter)?;
    let windows = || connection.send(None, "browsingContext.getTree", json!({ "maxDepth": 0, "moz:scope": "chrome" }));
    let settings = json!({
        "scopeFile": scope.0.to_string_lossy(), "origins": filter.restricts_network().then(|| filter.origin_patterns()),
    });
    let request = json!({ "source": include_str!("../../js/firefox/confine.js"), "settings": settings });
    let window = windows().await.map(|mut tree| tree["contexts"][0]["context"].take())?;
    let call = json!({
        "functionDeclaration": format!("({}\n)", include_str!("../../js/firefox/start.js")), "arguments": [values::local(&request)],
        "target": { "context": window }, "awaitPromise": true,
    });
    let outcome = connection.send(None, "script.callFunction", call).await?;
    match (outcome.get("exceptionDetails"), windows().await) {
        (None, Err(Error::Protocol { .. })) => Ok(scope),
        (fault, _) => Err(Error::Protocol {
            method: "to be kept to the allowed files and origins (it may be too old)",
            message: fault.map_or("its own pages stay open to scripts", |fault| text(&fault["text"])).to_owned(),
        }),
    }
}
