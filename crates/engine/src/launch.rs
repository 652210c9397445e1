//! How to reach a browser, and the engine that goes with that.

use std::{path::PathBuf, sync::Arc};

use crate::{
    Engine, Error, Result, Size, UrlFilter,
    bidi::Bidi,
    cdp::{Cdp, Endpoint},
    process::{self, Brand},
    rdp::{Address, Rdp},
    webdriver::{self, Capabilities, Server},
};

const HEADLESS_VIEWPORT: Size = Size { width: 1280, height: 720 };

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
    /// The driver of WebKit or Safari.
    pub driver: Option<PathBuf>,
    /// What to ask a driver for, beyond what the other fields say.
    pub capabilities: Capabilities,
    pub headless: bool,
    pub arguments: Vec<String>,
    /// `None` makes a temporary profile.
    pub user_data_dir: Option<PathBuf>,
    /// `None` follows the window, or is 1280 by 720 in a browser that we start without one.
    pub viewport: Option<Size>,
    /// Runs in the page's world of every new document, before the page's own scripts.
    pub preload: &'static str,
    pub filter: Arc<dyn UrlFilter>,
}

impl Launch {
    /// Starts or attaches to the browser, and returns once it has a tab.
    pub async fn connect(&self) -> Result<Box<dyn Engine>> {
        let sized = || Self { viewport: self.viewport.or(self.headless.then_some(HEADLESS_VIEWPORT)), ..self.clone() };
        match &self.route {
            Route::Start => sized().start().await,
            Route::Cdp(endpoint) => Ok(Box::new(Cdp::attach(endpoint, self).await?)),
            Route::Rdp(address) => Ok(Box::new(Rdp::attach(address, self).await?)),
            Route::WebDriver(server) => webdriver::connect(server, &sized()).await,
        }
    }

    /// The browser that the user has named, or whose executable or driver they have.
    pub fn named_brand(&self) -> Option<Brand> {
        self.brand.or(self.executable.as_deref().or(self.driver.as_deref()).map(Brand::guess))
    }

    async fn start(&self) -> Result<Box<dyn Engine>> {
        let named = self.named_brand();
        let given = if named.is_some_and(Brand::needs_driver) { &self.driver } else { &self.executable };
        let (brand, program) = match named.zip(given.clone()) {
            Some(given) => given,
            None => process::find(named)?,
        };
        Ok(match brand {
            Brand::Firefox => Box::new(Bidi::launch(&program, self).await?),
            Brand::Chromium | Brand::Chrome | Brand::Edge => Box::new(Cdp::launch(&program, self).await?),
            Brand::Webkit | Brand::Safari => webdriver::start(brand, &program, self).await?,
        })
    }
}
