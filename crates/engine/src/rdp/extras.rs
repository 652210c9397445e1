//! Cookies, printing, emulation and mocks in a running Firefox. Our script in its parent process does them all.

use async_trait::async_trait;
use serde_json::json;

use super::{Rdp, tabs::about};
use crate::{Cookie, Emulation, Extras, Paper, Result, TabId, picture, wire::text};

impl Rdp {
    async fn about_cookie(&self, op: &'static str, tab: &TabId, cookie: &Cookie) -> Result<()> {
        let mut request = about(tab);
        request["cookie"] = if op == "setCookie" { cookie.to_plain_wire("expiry")? } else { cookie.to_wire("expiry") };
        self.ask_parent(op, request, "change cookies").await.map(drop)
    }
}

#[async_trait]
impl Extras for Rdp {
    async fn cookies(&self, tab: &TabId) -> Result<Vec<Cookie>> {
        Ok(Cookie::all_of(&self.ask_parent("cookies", about(tab), "read cookies").await?))
    }

    async fn set_cookie(&self, tab: &TabId, cookie: &Cookie) -> Result<()> {
        self.about_cookie("setCookie", tab, cookie).await
    }

    async fn remove_cookie(&self, tab: &TabId, cookie: &Cookie) -> Result<()> {
        self.about_cookie("removeCookie", tab, cookie).await
    }

    async fn print(&self, tab: &TabId, paper: Paper) -> Result<Vec<u8>> {
        let mut request = about(tab);
        request["paper"] = paper.for_webdriver();
        picture::decode(text(&self.ask_parent("print", request, "print").await?))
    }

    async fn emulate(&self, emulation: &Emulation) -> Result<()> {
        emulation.require_full_speed()?;
        self.ask_parent("emulate", json!({ "emulation": emulation }), "emulate anything").await.map(drop)
    }

    async fn intercept(&self, on: bool) -> Result<()> {
        self.ask_parent("intercept", json!({ "on": on }), "hold requests").await.map(drop)
    }
}
