//! What classic WebDriver has of the extras: the cookies of the page that it shows, and printing. Mocks need our proxy.

use async_trait::async_trait;
use reqwest::Method;
use serde_json::{Value, json};

use super::Classic;
use crate::{Cookie, Emulation, Error, Extras, FrameId, Paper, Result, TabId, picture, wire::text};

#[async_trait]
impl Extras for Classic {
    async fn cookies(&self, tab: &TabId) -> Result<Vec<Cookie>> {
        Ok(Cookie::all_of(&self.driver.at(&FrameId::top(tab), || self.driver.session.commands.get("/cookie")).await?))
    }

    async fn set_cookie(&self, tab: &TabId, cookie: &Cookie) -> Result<()> {
        let mut wire = cookie.to_plain_wire("expiry")?;
        // Any domain that is named would take in its subdomains.
        if let Some(wire) = wire.as_object_mut().filter(|_| !cookie.domain.starts_with('.')) {
            wire.remove("domain");
        }
        self.driver.post(&FrameId::top(tab), "/cookie", json!({ "cookie": wire })).await.map(drop)
    }

    async fn remove_cookie(&self, tab: &TabId, cookie: &Cookie) -> Result<()> {
        let name = url::form_urlencoded::byte_serialize(cookie.name.as_bytes()).collect::<String>().replace('+', "%20");
        // These would make another command of it, or one for every cookie.
        if matches!(&*name, "" | "." | "..") {
            return Err(Error::Unsupported("remove a cookie of that name"));
        }
        let remove = || self.driver.session.commands.send(Method::DELETE, &format!("/cookie/{name}"), Value::Null);
        self.driver.at(&FrameId::top(tab), remove).await.map(drop)
    }

    async fn print(&self, tab: &TabId, paper: Paper) -> Result<Vec<u8>> {
        if self.driver.webkit || self.driver.trident.is_some() {
            return Err(Error::Unsupported("print to a PDF"));
        }
        picture::decode(text(&self.driver.post(&FrameId::top(tab), "/print", paper.for_webdriver()).await?))
    }

    async fn emulate(&self, _: &Emulation) -> Result<()> {
        Err(Error::Unsupported("emulate anything"))
    }

    async fn intercept(&self, _: bool) -> Result<()> {
        self.driver.traffic.as_ref().map(drop).ok_or(Error::Unsupported("block or answer requests"))
    }
}
