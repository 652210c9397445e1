//! How a browser gets into a company's sites: through which proxy, trusting which certificates, and as whom.

use std::sync::Arc;

use crate::{Error, Keyring, Proxy, Result};

#[derive(Clone, Debug, Default)]
pub struct Access {
    pub proxy: Option<Proxy>,
    /// Hosts, domains with a dot before them, and ranges of addresses.
    pub bypass: Vec<String>,
    /// The certificates of each file, as DER.
    pub trusted: Vec<Vec<Vec<u8>>>,
    pub ignores_errors: bool,
    /// The origins that may have the account that runs the browser. A host may begin with `*`.
    pub account_origins: Vec<String>,
    pub keyring: Arc<Keyring>,
}

impl Access {
    pub const PROXY: &str = "--proxy";
    pub const TRUST: &str = "--trust-cert";
    pub const IGNORE: &str = "--ignore-https-errors";
    pub const ACCOUNT: &str = "--windows-auth";

    /// Fails if a setting is given that is not among those that a browser takes. To pass over one would send requests
    /// where the user did not mean them to go.
    pub(crate) fn require_only(&self, taken: &[&str], browser: &'static str) -> Result<()> {
        let given = [
            (Self::PROXY, self.proxy.is_some()),
            (Self::TRUST, !self.trusted.is_empty()),
            (Self::IGNORE, self.ignores_errors),
            (Self::ACCOUNT, !self.account_origins.is_empty()),
        ];
        let refused = given.into_iter().find(|(flag, given)| *given && !taken.contains(flag));
        refused.map_or(Ok(()), |(flag, _)| Err(Error::NoSetting { flag, browser }))
    }
}
