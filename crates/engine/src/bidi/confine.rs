//! Holds Firefox to the filter where BiDi cannot: in what a local page loads, and in requests that belong to no tab.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::json;

use super::parent::Parent;
use crate::{Error, Result, UrlFilter};

/// The file from which the browser reads which files a local page may load.
pub(super) struct ScopeFile(PathBuf);

impl ScopeFile {
    pub fn write(&self, filter: &dyn UrlFilter) -> Result<()> {
        let scope = serde_json::to_vec(&filter.file_scope()).unwrap_or_default();
        fs::write(&self.0, scope).map_err(|error| Error::Scratch { folder: self.0.clone(), reason: error.to_string() })
    }
}

/// `scratch` is a folder that only this account can enter.
pub(super) async fn confine(parent: &Parent<'_>, filter: &dyn UrlFilter, scratch: &Path) -> Result<ScopeFile> {
    let scope = ScopeFile(scratch.join("file-scope.json"));
    scope.write(filter)?;
    let settings = json!({
        "scopeFile": scope.0.to_string_lossy(), "origins": filter.restricts_network().then(|| filter.origin_patterns()),
    });
    let purpose = "to be kept to the allowed files and origins";
    parent.run(include_str!("../../js/firefox/confine.js"), settings, purpose).await.map(|()| scope)
}
