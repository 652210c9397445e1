//! What the settings come to, with the toolset's defaults: an address, a session's place, and a way to a browser.

use std::{
    env,
    net::SocketAddr,
    path::{self, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, anyhow, ensure};
use serde_json::Value;
use tracing::Level;
use webhelm_engine::{
    Capabilities, Endpoint, Launch, Route,
    ie::IeMode,
    process::{self, Brand, Claim, Owner},
};
use webhelm_page::{PRELOAD, Policy, policy::Site};

use super::Toolset;
use super::{FirefoxLimits, Listen, Protocol, Settings};

const SHORTEST_TOKEN: usize = 16;

impl Settings {
    pub fn toolset(&self) -> Toolset {
        self.toolset.unwrap_or(if self.protocol() == Protocol::Lines { Toolset::Selenium } else { Toolset::Browser })
    }

    pub fn protocol(&self) -> Protocol {
        self.protocol.unwrap_or_default()
    }

    pub fn firefox_limits(&self) -> FirefoxLimits {
        self.firefox_limits.unwrap_or(FirefoxLimits::USUAL)
    }

    pub fn log_level(&self) -> Level {
        self.log.unwrap_or(if self.toolset() == Toolset::Firefox { Level::INFO } else { Level::WARN })
    }

    pub fn default_url(&self, site: &Site) -> String {
        self.default_url.clone().or(site.home.clone()).unwrap_or_else(|| "about:blank".into())
    }

    pub fn page_timeout(&self) -> Option<Duration> {
        self.page_timeout.map(|seconds| seconds.0)
    }

    pub fn idle_timeout(&self) -> Duration {
        self.idle_timeout.map_or(Duration::from_secs(1800), |seconds| seconds.0)
    }

    /// A toolset asks for its own browser, unless the settings lead to another.
    pub(super) fn brand(&self) -> Option<Brand> {
        let other = self.rdp.is_some() || self.capabilities().is_ok_and(|all| all.brand().is_some());
        let program = self.executable_path.is_some() || self.driver_path.is_some();
        self.browser.or(match self.toolset() {
            Toolset::Ie if !other && self.cdp.is_none() => Some(Brand::Ie),
            Toolset::Simscale if !other && !program => Some(Brand::Edge),
            _ => None,
        })
    }

    /// The simscale toolset keeps its sign-in where SimScale Edge MCP did.
    pub(super) fn profile(&self) -> Option<PathBuf> {
        let program = self.executable_path.as_deref().or(self.driver_path.as_deref());
        let family = self.brand().or(program.map(Brand::guess)).map(Brand::family);
        let managed =
            self.toolset() == Toolset::Simscale && self.webdriver.is_none() && family == Some(Brand::Chromium);
        let usual = || Some(dirs::data_local_dir().filter(|_| managed)?.join("SimScaleMCP").join("edge-profile"));
        self.user_data_dir.clone().or_else(usual)
    }

    /// Where to serve HTTP, if that is asked for.
    pub fn http(&self) -> Option<SocketAddr> {
        self.http.and_then(|listen| listen.0)
    }

    /// These settings, with HTTP at this address.
    pub fn at(self, address: SocketAddr) -> Self {
        Self { http: Some(Listen(Some(address))), ..self }
    }

    /// The token that clients of this address must send.
    pub fn http_token(&self, address: SocketAddr) -> anyhow::Result<Option<String>> {
        let token = self.http_token.as_ref().map(|token| token.0.clone());
        ensure!(
            token.is_some() || address.ip().is_loopback(),
            "other machines can reach {address}, so it needs a token: set WEBHELM_HTTP_TOKEN, or listen on 127.0.0.1"
        );
        let strong = |token: &String| token.len() >= SHORTEST_TOKEN && token.chars().all(|one| one.is_ascii_graphic());
        ensure!(
            token.as_ref().is_none_or(strong),
            "http-token needs at least {SHORTEST_TOKEN} ASCII characters, without spaces"
        );
        Ok(token)
    }

    /// This server's own first, then the usual ones.
    pub fn session_roots(&self) -> anyhow::Result<Vec<PathBuf>> {
        let ie = if cfg!(windows) { env::temp_dir().join("ie-mcp") } else { process::temporary_root("ie-mcp") };
        let mut usual = [process::temporary_root("webhelm-sessions"), ie.join("sessions")];
        if self.toolset() == Toolset::Ie {
            usual.reverse();
        }
        let chosen = self.session_root.as_deref().map(path::absolute).transpose()?;
        let others = usual.into_iter().filter(|root| Some(root) != chosen.as_ref()).collect::<Vec<_>>();
        Ok(chosen.into_iter().chain(others).collect())
    }

    pub fn claim(&self) -> anyhow::Result<Claim> {
        let absolute = |file: &Option<PathBuf>| file.as_deref().map(path::absolute).transpose();
        let usual_log = if self.toolset() == Toolset::Ie { "ie-mcp.log" } else { "webhelm.log" };
        Ok(Claim {
            id: self.session_id.clone(),
            root: self.session_roots()?.swap_remove(0),
            log: absolute(&self.log_file)?.unwrap_or_else(|| usual_log.into()),
            lease: absolute(&self.lock_file)?,
            leased: !self.no_lock,
        })
    }

    pub(super) fn route(&self) -> anyhow::Result<Route> {
        let server = self
            .webdriver
            .as_deref()
            .map(str::parse)
            .transpose()
            .map_err(|reason| anyhow!("cannot use webdriver: {reason}"))?;
        let mut routes =
            [self.cdp.clone().map(Route::Cdp), self.rdp.clone().map(Route::Rdp), server.map(Route::WebDriver)]
                .into_iter()
                .flatten();
        // The firefox toolset attaches, unless the settings say which browser to start.
        let attaches = self.toolset() == Toolset::Firefox && self.browser.is_none() && self.executable_path.is_none();
        let usual = "ws://127.0.0.1:6000/".parse().ok().filter(|_| attaches).map(Route::Rdp);
        let route = routes.next().or(usual).unwrap_or_default();
        ensure!(routes.next().is_none(), "more than one of cdp, rdp and webdriver is set: keep one");
        Ok(route)
    }

    /// They are JSON text, or a table of the config file.
    pub(super) fn capabilities(&self) -> anyhow::Result<Capabilities> {
        let value = match &self.capabilities {
            None => return Ok(Capabilities::default()),
            Some(Value::String(text)) => {
                serde_json::from_str(text).context("cannot use capabilities: it is not JSON")?
            }
            Some(table) => table.clone(),
        };
        Capabilities::new(value).map_err(|reason| anyhow!("cannot use capabilities: {reason}"))
    }

    pub fn launch(&self, policy: Arc<Policy>, owner: Arc<Owner>) -> anyhow::Result<Launch> {
        let headless = self.headless || !(self.headed || process::has_display());
        // A variable holds all its flags in one string.
        let split = |flags: &String| {
            flags.trim().replace(" --", "\0--").split('\0').map(|flag| flag.trim().to_owned()).collect::<Vec<_>>()
        };
        let (usual, simscale) = (IeMode::default(), self.toolset() == Toolset::Simscale);
        Ok(Launch {
            route: self.route()?,
            brand: self.brand(),
            executable: self.executable_path.clone(),
            driver: self.driver_path.clone(),
            capabilities: self.capabilities()?,
            headless,
            arguments: self.browser_arg.iter().flat_map(split).filter(|flag| !flag.is_empty()).collect(),
            page_tools: self.caps.contains(&crate::tools::Cap::WEBMCP),
            user_data_dir: self.profile().map(path::absolute).transpose()?,
            viewport: self.viewport.map(|viewport| viewport.0),
            preload: PRELOAD,
            access: self.access(&policy)?,
            started: Arc::default(),
            filter: policy,
            owner,
            attach_patience: self
                .connect_timeout
                .map(|seconds| seconds.0)
                .or(simscale.then_some(Duration::from_secs(30))),
            // An address names one browser, for which no other may stand in.
            falls_back: (simscale && !matches!(self.cdp, Some(Endpoint::Url(_))))
                || (self.toolset() == Toolset::Firefox && self.cdp.is_none()),
            upload_piece: self.firefox_limits.map(|limits| limits.chunk_bytes),
            ie: IeMode {
                interaction: self.interaction_mode.unwrap_or(usual.interaction),
                attach_tries: self.attach_retries.map_or(usual.attach_tries, |tries| tries.0),
                site_list: self.site_list.clone(),
                ..usual
            },
        })
    }
}
