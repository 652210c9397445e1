//! The user's settings on how to reach a browser. `connect` acts on them.

mod access;
mod address;
mod capabilities;
mod endpoint;
mod server;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

pub(crate) use self::capabilities::brand_of;
pub use self::{access::Access, address::Address, capabilities::Capabilities, endpoint::Endpoint, server::Server};
use crate::{
    Description, Error, Result, Size, StartedBrowsers, UrlFilter,
    ie::IeMode,
    process::{self, Brand, Owner, Process},
    started::{Settings, Slot},
};

/// Where the browser comes from.
#[derive(Clone, Debug, Default)]
pub enum Route {
    /// We start it.
    #[default]
    Start,
    /// A running Chrome or Edge.
    Cdp(Endpoint),
    /// A running Firefox.
    Rdp(Address),
    /// A WebDriver server or a Selenium Grid starts it.
    WebDriver(Server),
}

impl Route {
    /// Whether the browser is the person's own. Then the fields on how to start one do not count.
    pub fn attaches(&self) -> bool {
        matches!(self, Self::Cdp(_) | Self::Rdp(_))
    }

    /// What to say when a call's time is up and the browser has not come, where that may rightly take longer.
    pub fn overdue(&self) -> Option<Error> {
        match self {
            Self::Start | Self::Cdp(_) => None,
            Self::Rdp(address) => Some(address.silent()),
            Self::WebDriver(server) => Some(Error::Queued(server.to_string())),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Launch {
    pub route: Route,
    /// `None` takes the first that is installed.
    pub brand: Option<Brand>,
    pub executable: Option<PathBuf>,
    /// The driver of WebKit, Safari or IE mode.
    pub driver: Option<PathBuf>,
    /// What to ask a driver for, beyond what the other fields say.
    pub capabilities: Capabilities,
    pub headless: bool,
    pub arguments: Vec<String>,
    /// Pages can declare tools, by WebMCP.
    pub page_tools: bool,
    /// `None` makes a temporary profile.
    pub user_data_dir: Option<PathBuf>,
    /// `None` follows the window, or is 1280 by 720 in a browser that we start without one.
    pub viewport: Option<Size>,
    /// Runs in the page's world of every new document, before the page's own scripts.
    pub preload: &'static str,
    pub filter: Arc<dyn UrlFilter>,
    pub access: Access,
    pub started: Arc<StartedBrowsers>,
    /// The session that records the processes.
    pub owner: Arc<Owner>,
    pub ie: IeMode,
    /// How long the person gets to allow attaching to Chrome or Edge. `None` is two minutes.
    pub attach_patience: Option<Duration>,
    /// If no Chrome or Edge listens where `route` says, one is started. Firefox's WebSocket port is tried as plain TCP.
    pub falls_back: bool,
    /// How many bytes of a file go to a running Firefox at once.
    pub upload_piece: Option<u64>,
}

impl Launch {
    /// The browser that the user has named, or whose executable or driver they have.
    pub fn named_brand(&self) -> Option<Brand> {
        self.brand.or(self.executable.as_deref().or(self.driver.as_deref()).map(Brand::guess))
    }

    pub fn is_ie(&self) -> bool {
        let asked = || self.capabilities.brand().filter(|_| matches!(self.route, Route::WebDriver(_)));
        let driven = self.driver.as_deref().map(Brand::guess).filter(|brand| *brand == Brand::Ie);
        !self.route.attaches() && self.brand.or(driven).or_else(asked) == Some(Brand::Ie)
    }

    /// Whether the browser must be given its first site as it starts, in `ie.first_url`. The way from a driver's own page
    /// to a site can lose it.
    pub fn starts_at_a_site(&self) -> bool {
        self.is_ie()
    }

    /// What to say when a call's time is up and the browser has not come, where that may rightly take longer.
    pub fn overdue(&self) -> Option<Error> {
        let attaching = Error::NotInIe("the driver has not got hold of Edge yet. It keeps trying: call again.");
        self.route.overdue().or(self.is_ie().then_some(attaching))
    }

    /// What to say of an engine that can stop no request, if there are any to stop.
    pub(crate) fn unfiltered(&self) -> Option<String> {
        let remark = "This browser cannot stop requests to other origins than the allowed ones. Their pages are still \
                      not shown or acted on.";
        self.filter.restricts_network().then(|| remark.to_owned())
    }

    /// The browser to start here, and its executable or driver.
    pub fn program(&self) -> Result<(Brand, PathBuf)> {
        let named = self.named_brand();
        let given = if named.is_some_and(Brand::needs_driver) { &self.driver } else { &self.executable };
        named.zip(given.clone()).map_or_else(|| process::find(named), Ok)
    }

    /// IE mode's driver, and Edge.
    pub fn ie_programs(&self) -> [Result<PathBuf>; 2] {
        let find = |given: &Option<PathBuf>, brand| match given {
            Some(path) => which::which(path).map_err(|_| Error::Missing(path.clone())),
            None => process::find(Some(brand)).map(|(_, path)| path),
        };
        [find(&self.driver, Brand::Ie), find(&self.executable, Brand::Edge)]
    }

    /// Where the browser is noted that sessions with these settings share.
    pub(crate) fn slot(&self, executable: &Path) -> Slot {
        // A browser gives the person's account to no context but its first.
        if !self.access.account_origins.is_empty() {
            return Slot::default();
        }
        self.started.slot(Settings {
            executable: executable.to_owned(),
            headless: self.headless,
            arguments: self.arguments.clone(),
            profile: self.user_data_dir.clone(),
            files: self.filter.file_scope(),
        })
    }

    /// Describes the browser that these settings have started.
    pub(crate) fn describe(&self, product: String, protocol: &'static str, process: &Process) -> Description {
        Description {
            headless: self.headless,
            pid: process.id(),
            profile: Some(process.profile.clone()),
            attached: false,
            lasting_profile: self.user_data_dir.is_some(),
            ..Description::attached(product, protocol)
        }
    }
}
