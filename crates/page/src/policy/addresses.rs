//! Which addresses may be requested, opened and shown.

use url::Url;
use webhelm_engine::{Cookie, FileScope, Login, Navigation, OriginPattern, UrlFilter};

use super::{Denied, Origin, Permit, Policy, origins, rules::PasswordRule};
use crate::{operation::History, text};

impl Policy {
    /// The URL that an address means, if the agent may open it.
    pub fn openable(&self, address: &str) -> Result<String, Denied> {
        match self.authorize_url(address)?.0 {
            Navigation::To(url) => Ok(url),
            _ => Err(Denied::NotAUrl(text::excerpt(address))),
        }
    }

    /// Allows looking at a document, which may be a frame that its page has written.
    pub(crate) fn authorize_reading(&self, url: &str) -> Result<(), Denied> {
        let Ok(url) = Url::parse(url.strip_prefix("blob:").unwrap_or(url)) else { return Ok(()) };
        match url.scheme() {
            // Settings, saved passwords and extensions: an attached browser may have any of them open.
            "chrome" | "edge" | "devtools" | "view-source" | "chrome-extension" | "extension" | "moz-extension" => {
                Err(Denied::BrowserPage)
            }
            _ => self.check(&url, &[]),
        }
    }

    /// Allows looking at a tab.
    pub(crate) fn authorize_tab(&self, url: &str) -> Result<(), Denied> {
        self.authorize_reading(url)?;
        match Url::parse(url) {
            Ok(url) if url.scheme() == "data" => self.check_scheme("data"),
            _ => Ok(()),
        }
    }

    /// Reads an address as a person would write it, and allows the navigation to it.
    pub(crate) fn authorize_url(&self, address: &str) -> Result<Permit<Navigation>, Denied> {
        let url = origins::read_address(address).ok_or_else(|| Denied::NotAUrl(text::excerpt(address)))?;
        if !matches!(url.scheme(), "http" | "https" | "file" | "data") && url.as_str() != "about:blank" {
            return Err(self.wrong_scheme(url.scheme()));
        }
        self.check_scheme(url.scheme())?;
        self.check(&url, &[])?;
        if self.rules.passwords != PasswordRule::Allow && (!url.username().is_empty() || url.password().is_some()) {
            return Err(Denied::Login(url.host_str().unwrap_or_default().to_owned()));
        }
        Ok(Permit(Navigation::To(url.into())))
    }

    /// Whether a cookie goes to any origin that is allowed.
    pub(crate) fn allows_cookie(&self, cookie: &Cookie) -> bool {
        let allowed = &self.rules.allowed;
        allowed.is_empty() || allowed.iter().any(|origin| origin.gets(cookie))
    }

    /// The engine judges the entry where it can see it, and filters its requests again.
    pub(crate) fn authorize_history(&self, history: History) -> Permit<Navigation> {
        Permit(match history {
            History::Back => Navigation::Back,
            History::Forward => Navigation::Forward,
            History::Reload => Navigation::Reload,
        })
    }

    fn check_scheme(&self, scheme: &str) -> Result<(), Denied> {
        let schemes = &self.rules.schemes;
        let allowed = schemes.is_empty() || schemes.iter().any(|allowed| allowed.to_string() == scheme);
        if allowed { Ok(()) } else { Err(self.wrong_scheme(scheme)) }
    }

    fn wrong_scheme(&self, scheme: &str) -> Denied {
        let allowed: Vec<_> =
            self.rules.schemes.iter().map(|scheme| scheme.to_string().replace("about", "about:blank")).collect();
        let allowed =
            if allowed.is_empty() { "http, https, file, data or about:blank".into() } else { allowed.join(" or ") };
        Denied::Scheme { scheme: text::cut(scheme, 40), allowed }
    }

    /// `also` are origins that count as allowed.
    fn check(&self, url: &Url, also: &[Origin]) -> Result<(), Denied> {
        let allowed = &self.rules.allowed;
        match url.scheme() {
            _ if self.is_console(url.as_str()) => Err(Denied::Console),
            "file" => {
                self.check_scheme("file")?;
                let path = url.to_file_path().map_err(|()| Denied::NotAUrl(text::excerpt(url.as_str())))?;
                self.files.openable(&path, None).map(drop)
            }
            "http" | "https" | "ws" | "wss"
                if !allowed.is_empty() && !allowed.iter().chain(also).any(|origin| origin.covers(url)) =>
            {
                let allowed: Vec<_> = allowed.iter().map(Origin::to_string).collect();
                Err(Denied::Origin { url: url.origin().ascii_serialization(), allowed: text::list(&allowed, 20, ", ") })
            }
            "http" | "ws" => self.check_scheme("http"),
            "https" | "wss" => self.check_scheme("https"),
            _ => Ok(()),
        }
    }

    /// The console answers to no other name.
    fn is_console(&self, url: &str) -> bool {
        self.console.is_some_and(|port| url.starts_with(&format!("http://127.0.0.1:{port}/")))
    }

    /// Whether the agent may not even learn the address and title of a tab there.
    pub(crate) fn hides(&self, url: &str) -> bool {
        self.is_console(url) || (self.hides_tabs() && self.authorize_tab(url).is_err())
    }

    /// Whether tabs of some sites are kept from the agent.
    pub(crate) fn hides_tabs(&self) -> bool {
        !self.rules.allowed.is_empty() || !self.rules.schemes.is_empty()
    }
}

impl UrlFilter for Policy {
    fn restricts_network(&self) -> bool {
        !self.rules.allowed.is_empty() || self.check_scheme("http").and(self.check_scheme("https")).is_err()
    }

    fn allows(&self, url: &str) -> bool {
        match Url::parse(url) {
            Ok(url) => self.check(&url, &self.rules.resources).is_ok(),
            Err(_) => !self.restricts_network() && !url.starts_with("file:"),
        }
    }

    /// A blank page is not shown: whoever opened it may have written anything into it.
    fn shows(&self, url: &str) -> bool {
        let sited = ["http:", "https:", "blob:", "file:", "data:"].iter().any(|scheme| url.starts_with(scheme));
        !self.hides(url) && (sited || !self.hides_tabs())
    }

    fn origin_patterns(&self) -> Vec<OriginPattern> {
        let origins: Vec<_> = self.rules.allowed.iter().chain(&self.rules.resources).collect();
        let patterns = |secure| match origins.is_empty() {
            true => vec![OriginPattern { secure, host: "*".into(), port: None }],
            false => origins.iter().filter_map(|origin| origin.pattern(secure)).collect(),
        };
        let schemes =
            [("http", false), ("https", true)].into_iter().filter(|(name, _)| self.check_scheme(name).is_ok());
        schemes.flat_map(|(_, secure)| patterns(secure)).collect()
    }

    fn has_logins(&self) -> bool {
        self.secrets.has_logins()
    }

    fn login(&self, origin: &str) -> Option<Login> {
        self.secrets.login(&Url::parse(origin).ok()?)
    }

    fn file_scope(&self) -> FileScope {
        self.files.scope()
    }
}
