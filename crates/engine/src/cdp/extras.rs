//! Cookies, printing, emulation and mocks in Chromium.

use async_trait::async_trait;
use futures::future::join_all;
use serde_json::{Value, json};

use super::{Cdp, sockets};
use crate::{
    Capture, Cookie, Emulation, Engine, Error, Extras, Paper, Result, Size, TabId, UrlFilter, picture, sign_in,
    wire::text,
};

const CM_PER_INCH: f64 = 2.54;

/// What a session needs to show an emulation. A frame's own session has no screen.
pub(super) fn emulating(
    emulation: &Emulation,
    viewport: Option<Size>,
    top: bool,
    socket_filter: Option<&dyn UrlFilter>,
) -> Vec<(&'static str, Value)> {
    let Emulation { device, locale, time_zone, color_scheme, location, offline, slowdown, .. } = emulation;
    let screen = match (device, viewport) {
        (Some(device), _) => {
            let Size { width, height } = device.size;
            let metrics = json!({
                "width": width, "height": height, "screenWidth": width, "screenHeight": height,
                "deviceScaleFactor": device.ratio, "mobile": true,
            });
            ("Emulation.setDeviceMetricsOverride", metrics)
        }
        (None, Some(size)) => ("Emulation.setDeviceMetricsOverride", viewport_override(size)),
        (None, None) => ("Emulation.clearDeviceMetricsOverride", json!({})),
    };
    let agent = device.map_or("", |device| device.agent);
    let scheme = json!({ "name": "prefers-color-scheme", "value": color_scheme.unwrap_or_default() });
    let mut commands = vec![
        ("Emulation.setTouchEmulationEnabled", json!({ "enabled": device.is_some() })),
        (
            "Emulation.setUserAgentOverride",
            json!({ "userAgent": agent, "acceptLanguage": locale.as_deref().unwrap_or_default() }),
        ),
        ("Emulation.setLocaleOverride", json!({ "locale": locale.as_deref().unwrap_or_default() })),
        ("Emulation.setTimezoneOverride", json!({ "timezoneId": time_zone.as_deref().unwrap_or_default() })),
        ("Emulation.setCPUThrottlingRate", json!({ "rate": slowdown.unwrap_or(1) })),
        ("Emulation.setEmulatedMedia", json!({ "features": [scheme] })),
        (
            "Network.overrideNetworkState",
            json!({ "offline": offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1 }),
        ),
        match location {
            Some(at) => (
                "Emulation.setGeolocationOverride",
                json!({ "latitude": at.latitude, "longitude": at.longitude, "accuracy": 1 }),
            ),
            None => ("Emulation.clearGeolocationOverride", json!({})),
        },
    ];
    commands.push((sockets::SET_RULES, sockets::rules(socket_filter, emulation)));
    commands.extend(top.then_some(screen));
    commands
}

impl Cdp {
    pub(super) async fn keep_session_cookies(&self) -> Result<()> {
        let listed = self.send(None, "Storage.getCookies", json!({})).await?;
        // One that is refused must not keep the others out.
        let set = |cookie| self.send(None, "Storage.setCookies", json!({ "cookies": [cookie] }));
        join_all(sign_in::made_to_last(&listed["cookies"], "expires").into_iter().map(set)).await;
        Ok(())
    }
}

#[async_trait]
impl Extras for Cdp {
    async fn cookies(&self, _: &TabId) -> Result<Vec<Cookie>> {
        Ok(Cookie::all_of(&self.targets.send_in_context("Storage.getCookies", json!({})).await?["cookies"]))
    }

    async fn set_cookie(&self, _: &TabId, cookie: &Cookie) -> Result<()> {
        self.targets
            .send_in_context("Storage.setCookies", json!({ "cookies": [cookie.to_wire("expires")] }))
            .await
            .map(drop)
    }

    async fn remove_cookie(&self, tab: &TabId, cookie: &Cookie) -> Result<()> {
        let mut which = json!({ "name": cookie.name, "domain": cookie.domain, "path": cookie.path });
        if let Some(partition) = &cookie.partition {
            which["partitionKey"] = partition.to_wire();
        }
        self.send_to_tab(tab, "Network.deleteCookies", which)?.await.map(drop)
    }

    async fn print(&self, tab: &TabId, paper: Paper) -> Result<Vec<u8>> {
        let params = json!({
            "paperWidth": paper.width / CM_PER_INCH, "paperHeight": paper.height / CM_PER_INCH,
            "landscape": paper.landscape, "printBackground": true,
        });
        let printed = self.monitor().in_page(tab, async { self.send_to_tab(tab, "Page.printToPDF", params)?.await });
        picture::decode(text(&printed.await?["data"]))
    }

    async fn emulate(&self, emulation: &Emulation) -> Result<()> {
        let mut replies = Vec::new();
        {
            let mut routes = self.targets.routes.lock();
            let before = std::mem::replace(&mut routes.emulation, emulation.clone());
            for (session, top) in routes.all_sessions() {
                let commands = emulating(emulation, routes.viewport, top, self.targets.socket_filter()).into_iter();
                replies.extend(commands.map(|(method, params)| self.send(Some(&session), method, params)));
            }
            if before.location.is_some() != emulation.location.is_some() {
                let setting = if emulation.location.is_some() { "granted" } else { "prompt" };
                let permission = json!({ "permission": { "name": "geolocation" }, "setting": setting });
                replies.push(self.targets.send_in_context("Browser.setPermission", permission));
            }
        }
        // Tabs that share a process share its locale and its time zone, and only the first may set them.
        let refusal =
            |error: &Error| matches!(error, Error::Protocol { message, .. } if !message.contains("already in effect"));
        join_all(replies).await.into_iter().filter_map(Result::err).find(refusal).map_or(Ok(()), Err)
    }

    async fn intercept(&self, on: bool) -> Result<()> {
        {
            let mut routes = self.targets.routes.lock();
            routes.intercepting = on;
            for (session, _) in routes.all_sessions() {
                drop(self.send(Some(&session), "Network.setCacheDisabled", json!({ "cacheDisabled": on })));
            }
        }
        self.renew_interception().await
    }

    async fn start_capture(&self, tab: &TabId, capture: Capture) -> Result<()> {
        self.begin_capture(tab, capture).await
    }

    async fn stop_capture(
        &self,
        tab: &TabId,
        capture: Capture,
        take: &mut (dyn FnMut(Vec<u8>) + Send),
    ) -> Result<bool> {
        self.end_capture(tab, capture, take).await
    }

    async fn call_on_traced(&self, tab: &TabId, node: u64, function: &str) -> Result<()> {
        self.monitor().in_page(tab, self.call_on_node(tab, node, function)).await
    }
}

pub(super) fn viewport_override(size: Size) -> Value {
    json!({ "width": size.width, "height": size.height, "deviceScaleFactor": 0, "mobile": false })
}
