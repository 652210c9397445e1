//! What only the extra tools ask of a browser: cookies, printing, emulation, mocked requests and recordings.

use async_trait::async_trait;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{Error, Result, Size, TabId, wire::text};

/// A function that takes an [`Emulation`], for a browser that has any. It gives what the page sees, as JSON.
pub const SURROUNDINGS: &str = include_str!("../js/surroundings.js");

/// A cookie, spelt as in Playwright's storage state. A domain with a leading dot takes in its subdomains.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cookie {
    pub name: String,
    pub value: String,
    pub domain: String,
    pub path: String,
    /// In seconds since 1970. Below 0, it ends with the browser.
    pub expires: f64,
    pub http_only: bool,
    pub secure: bool,
    pub same_site: SameSite,
    #[serde(flatten)]
    pub partition: Option<Partition>,
}

/// Says that a cookie holds only under one embedding site.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Partition {
    #[serde(rename = "partitionKey")]
    pub site: String,
    #[serde(rename = "_crHasCrossSiteAncestor")]
    pub across_sites: bool,
}

impl Partition {
    /// As CDP spells it.
    pub(crate) fn to_wire(&self) -> Value {
        json!({ "topLevelSite": self.site, "hasCrossSiteAncestor": self.across_sites })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum SameSite {
    Strict,
    #[default]
    Lax,
    None,
}

impl Cookie {
    pub fn session() -> f64 {
        -1.0
    }

    pub fn host(&self) -> &str {
        self.domain.trim_start_matches('.')
    }

    pub fn is_for(&self, host: &str) -> bool {
        host == self.host() || (self.domain.starts_with('.') && host.ends_with(&self.domain))
    }

    /// From a list in any of the protocols' spellings.
    pub(crate) fn all_of(listed: &Value) -> Vec<Self> {
        let read = |cookie: &Value| Self {
            name: text(&cookie["name"]).to_owned(),
            value: cookie["value"].as_str().unwrap_or(text(&cookie["value"]["value"])).to_owned(),
            domain: text(&cookie["domain"]).to_owned(),
            path: text(&cookie["path"]).to_owned(),
            expires: cookie["expires"].as_f64().or(cookie["expiry"].as_f64()).unwrap_or(Self::session()),
            http_only: cookie["httpOnly"] == true,
            secure: cookie["secure"] == true,
            same_site: match &*text(&cookie["sameSite"]).to_lowercase() {
                "strict" => SameSite::Strict,
                "none" => SameSite::None,
                _ => SameSite::Lax,
            },
            partition: cookie["partitionKey"]["topLevelSite"].as_str().map(|site| Partition {
                site: site.to_owned(),
                across_sites: cookie["partitionKey"]["hasCrossSiteAncestor"] == true,
            }),
        };
        listed
            .as_array()
            .into_iter()
            .flatten()
            .filter(|cookie| cookie["partitionKeyOpaque"] != true)
            .map(read)
            .collect()
    }

    /// With its end under the name `expiry`, if it has one.
    pub(crate) fn to_wire(&self, expiry: &str) -> Value {
        let mut cookie = json!({
            "name": self.name, "value": self.value, "domain": self.domain, "path": self.path,
            "httpOnly": self.http_only, "secure": self.secure,
        });
        // Browsers refuse `None` without `secure`, and some report it for a cookie that names none.
        if self.secure || self.same_site != SameSite::None {
            cookie["sameSite"] = json!(self.same_site);
        }
        if self.expires >= 0.0 {
            cookie[expiry] = (self.expires as u64).into();
        }
        if let Some(partition) = &self.partition {
            cookie["partitionKey"] = partition.to_wire();
        }
        cookie
    }

    /// The same for a protocol without partitions, where such a cookie would come to hold everywhere.
    pub(crate) fn to_plain_wire(&self, expiry: &str) -> Result<Value> {
        self.partition.is_none().then(|| self.to_wire(expiry)).ok_or(Error::Unsupported("set a partitioned cookie"))
    }
}

/// A sheet, upright, in centimetres.
#[derive(Clone, Copy, Debug)]
pub struct Paper {
    pub width: f64,
    pub height: f64,
    pub landscape: bool,
}

impl Paper {
    pub(crate) fn for_webdriver(self) -> Value {
        let orientation = if self.landscape { "landscape" } else { "portrait" };
        json!({ "background": true, "orientation": orientation, "page": { "width": self.width, "height": self.height } })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Device {
    pub size: Size,
    pub ratio: f64,
    pub agent: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Location {
    pub latitude: f64,
    pub longitude: f64,
}

/// What pages are told in place of the truth.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Emulation {
    pub device: Option<Device>,
    pub locale: Option<String>,
    pub time_zone: Option<String>,
    /// `light` or `dark`.
    pub color_scheme: Option<&'static str>,
    pub location: Option<Location>,
    pub offline: bool,
    pub network: Option<Throttle>,
    /// How many times slower the processor is.
    pub slowdown: Option<u64>,
}

impl Emulation {
    pub(crate) fn require_full_speed(&self) -> Result<()> {
        let slowed = self.network.is_some() || self.slowdown.is_some();
        if slowed { Err(Error::Unsupported("slow the network or the processor down")) } else { Ok(()) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Throttle {
    /// In milliseconds.
    pub latency: u32,
    /// In bytes a second.
    pub down: u32,
    pub up: u32,
}

/// What a browser records of a tab by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Capture {
    /// Chromium's trace events, as JSON.
    Trace,
    /// An MP4.
    Video,
}

#[async_trait]
pub trait Extras: Send + Sync {
    /// All of the browser's, or with the quirk `cookies_per_page`, those of the tab's page.
    async fn cookies(&self, tab: &TabId) -> Result<Vec<Cookie>>;

    async fn set_cookie(&self, tab: &TabId, cookie: &Cookie) -> Result<()>;

    async fn remove_cookie(&self, tab: &TabId, cookie: &Cookie) -> Result<()>;

    /// A PDF.
    async fn print(&self, tab: &TabId, paper: Paper) -> Result<Vec<u8>>;

    /// Replaces the emulation of every tab that we work in, present and future.
    async fn emulate(&self, emulation: &Emulation) -> Result<()>;

    /// Whether every request is to wait for the monitor's mocks, and pass the cache by.
    async fn intercept(&self, on: bool) -> Result<()>;

    async fn start_capture(&self, _: &TabId, capture: Capture) -> Result<()> {
        Err(Error::Unsupported(if capture == Capture::Trace { "record a trace" } else { "record a video" }))
    }

    /// Gives `take` the recording piece by piece. Returns whether it is whole.
    async fn stop_capture(&self, _: &TabId, _: Capture, _take: &mut (dyn FnMut(Vec<u8>) + Send)) -> Result<bool> {
        Err(Error::Unsupported("record a tab"))
    }

    /// Calls a function in the top frame's isolated world, with a node that a trace names as `this`.
    async fn call_on_traced(&self, _: &TabId, _node: u64, _function: &str) -> Result<()> {
        Err(Error::Unsupported("record a trace"))
    }
}
