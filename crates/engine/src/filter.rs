//! What an engine asks of the policy before it lets a request out.

use std::path::PathBuf;

use serde::Serialize;

use crate::Login;

/// Decides which URLs the browser may request.
pub trait UrlFilter: Send + Sync + std::fmt::Debug {
    /// Whether network URLs need checking. `file:` URLs always do.
    fn restricts_network(&self) -> bool;
    fn allows(&self, url: &str) -> bool;
    /// Whether a document at this address may be loaded, and a tab of the person's that shows one may be taken up.
    fn shows(&self, url: &str) -> bool;
    /// The origins that it allows, for requests that a browser cannot hold while it asks us.
    fn origin_patterns(&self) -> Vec<OriginPattern>;
    /// The same for the files that a local page loads.
    fn file_scope(&self) -> FileScope;
    fn has_logins(&self) -> bool;
    /// What answers this origin's challenges.
    fn login(&self, origin: &str) -> Option<Login>;
}

/// It covers WebSockets as it does HTTP.
#[derive(Clone, Debug, Serialize)]
pub struct OriginPattern {
    pub secure: bool,
    /// As in a URL. A `*` at its start stands for anything.
    pub host: String,
    /// `None` is any.
    pub port: Option<u16>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FileScope {
    /// Real paths. Below them, and elsewhere, no name may start with a dot.
    pub folders: Vec<PathBuf>,
    /// Files outside those folders are closed.
    pub confined: bool,
}
