//! How to reach a browser, and the engine that goes with that.

use std::{path::PathBuf, sync::Arc};

use crate::{
    Engine, Result, Size, UrlFilter,
    bidi::Bidi,
    cdp::{Cdp, Endpoint},
    process::{self, Brand},
};

const HEADLESS_VIEWPORT: Size = Size { width: 1280, height: 720 };

#[derive(Clone, Debug)]
pub struct Launch {
    /// A running browser to attach to. With it, the fields on how to start one do not count.
    pub attach: Option<Endpoint>,
    /// `None` takes the first that is installed.
    pub brand: Option<Brand>,
    pub executable: Option<PathBuf>,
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
        if let Some(endpoint) = &self.attach {
            return Ok(Box::new(Cdp::attach(endpoint, self).await?));
        }
        let (brand, executable) = match &self.executable {
            Some(executable) => (self.brand.unwrap_or_else(|| Brand::guess(executable)), executable.clone()),
            None => process::find(self.brand)?,
        };
        let launch = Self { viewport: self.viewport.or(self.headless.then_some(HEADLESS_VIEWPORT)), ..self.clone() };
        Ok(match brand {
            Brand::Firefox => Box::new(Bidi::launch(&executable, &launch).await?),
            Brand::Chromium | Brand::Chrome | Brand::Edge => Box::new(Cdp::launch(&executable, &launch).await?),
        })
    }
}
