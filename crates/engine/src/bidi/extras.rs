//! Cookies, printing, emulation and mocks in a Firefox that we start.

use async_trait::async_trait;
use futures::future::{join_all, try_join_all};
use serde_json::{Value, json};
use url::Url;

use super::{Bidi, events::Contexts};
use crate::{
    Cookie, Emulation, Engine, Error, Extras, FrameId, Paper, Result, TabId, connection::Reply, picture, sign_in,
    wire::text,
};

impl Contexts {
    fn permit_location(&self, origin: &str, state: &str) -> Reply {
        let permission = json!({ "descriptor": { "name": "geolocation" }, "state": state, "origin": origin });
        self.connection.send(None, "permissions.setPermission", permission)
    }

    /// Lets the site at an address ask for the location, while that is emulated.
    pub(super) fn share_location(&self, url: &str) -> Option<Reply> {
        let mut routes = self.routes.lock();
        routes.emulation.location?;
        let origin = Url::parse(url).ok().filter(|url| url.origin().is_tuple())?.origin().ascii_serialization();
        routes.located.insert(origin.clone()).then(|| self.permit_location(&origin, "granted"))
    }

    /// A profile would keep the permissions, and give those sites the real place.
    pub(super) async fn withdraw_location(&self) {
        let origins = std::mem::take(&mut self.routes.lock().located);
        join_all(origins.iter().map(|origin| self.permit_location(origin, "prompt"))).await;
    }
}

impl Bidi {
    pub(super) async fn keep_session_cookies(&self) -> Result<()> {
        let listed = self.send("storage.getCookies", json!({})).await?;
        let cookies = sign_in::made_to_last(&listed["cookies"], "expiry");
        join_all(cookies.into_iter().map(|cookie| self.send("storage.setCookie", json!({ "cookie": cookie })))).await;
        Ok(())
    }
}

#[async_trait]
impl Extras for Bidi {
    async fn cookies(&self, _: &TabId) -> Result<Vec<Cookie>> {
        Ok(Cookie::all_of(&self.send("storage.getCookies", json!({})).await?["cookies"]))
    }

    async fn set_cookie(&self, _: &TabId, cookie: &Cookie) -> Result<()> {
        let mut wire = cookie.to_plain_wire("expiry")?;
        wire["value"] = json!({ "type": "string", "value": cookie.value });
        if let Some(Value::String(same_site)) = wire.get_mut("sameSite") {
            same_site.make_ascii_lowercase();
        }
        self.send("storage.setCookie", json!({ "cookie": wire })).await.map(drop)
    }

    async fn remove_cookie(&self, _: &TabId, cookie: &Cookie) -> Result<()> {
        let filter = json!({ "name": cookie.name, "domain": cookie.domain, "path": cookie.path });
        self.send("storage.deleteCookies", json!({ "filter": filter })).await.map(drop)
    }

    async fn print(&self, tab: &TabId, paper: Paper) -> Result<Vec<u8>> {
        let mut params = paper.for_webdriver();
        params["context"] = (*tab.0).into();
        picture::decode(text(&self.send_to_page(&FrameId::top(tab), "browsingContext.print", params).await?["data"]))
    }

    async fn emulate(&self, emulation: &Emulation) -> Result<()> {
        let Emulation { device, locale, time_zone, color_scheme, location, offline, .. } = emulation;
        emulation.require_full_speed()?;
        if color_scheme.is_some() {
            return Err(Error::Unsupported("emulate a colour scheme"));
        }
        let needs_later = locale.is_some() || time_zone.is_some() || device.is_some() || *offline;
        if !self.has_whole_bidi() && needs_later {
            return Err(Error::Unsupported("emulate more than a location, before Firefox 149"));
        }
        let viewport = {
            let mut routes = self.contexts.routes.lock();
            routes.emulation = emulation.clone();
            routes.screen()
        };
        let for_all = |(method, mut params): (_, Value)| {
            params["userContexts"] = json!(["default"]);
            self.send(method, params)
        };
        let commands = [
            ("emulation.setLocaleOverride", json!({ "locale": locale })),
            ("emulation.setTimezoneOverride", json!({ "timezone": time_zone })),
            ("emulation.setGeolocationOverride", json!({ "coordinates": location })),
            ("emulation.setUserAgentOverride", json!({ "userAgent": device.map(|device| device.agent) })),
            (
                "emulation.setNetworkConditions",
                json!({ "networkConditions": offline.then(|| json!({ "type": "offline" })) }),
            ),
        ];
        let known = |(method, _): &(&str, _)| self.has_whole_bidi() || *method == "emulation.setGeolocationOverride";
        let mut replies: Vec<_> = commands.into_iter().filter(known).map(for_all).collect();
        let tabs: Vec<_> =
            self.monitor().read(|state| state.tabs.iter().map(|tab| (tab.id.clone(), tab.url.clone())).collect());
        for (tab, url) in tabs {
            let mut params = viewport.clone();
            params["context"] = (*tab.0).into();
            replies.push(self.send("browsingContext.setViewport", params));
            replies.extend(self.contexts.share_location(&url));
        }
        if location.is_none() {
            self.contexts.withdraw_location().await;
        }
        try_join_all(replies).await.map(drop)
    }

    async fn intercept(&self, on: bool) -> Result<()> {
        if on == self.contexts.routes.lock().intercept.is_some() {
            return Ok(());
        }
        let intercept = self.contexts.routes.lock().intercept.take();
        if let Some(intercept) = intercept {
            self.send("network.removeIntercept", json!({ "intercept": intercept })).await?;
        } else {
            let mut added = self.send("network.addIntercept", json!({ "phases": ["beforeRequestSent"] })).await?;
            self.contexts.routes.lock().intercept = Some(added["intercept"].take());
        }
        let behavior = json!({ "cacheBehavior": if on { "bypass" } else { "default" } });
        self.send("network.setCacheBehavior", behavior).await.map(drop)
    }
}
