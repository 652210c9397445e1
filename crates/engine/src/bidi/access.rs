//! Gives a Firefox that we start the user's proxy, certificates and logins.

use base64::{Engine as _, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::{events::Contexts, parent::Parent};
use crate::{
    Access, Error, Result,
    logins::{Answer, Asker, Challenge},
    wire::text,
};

pub(super) fn require_supported(access: &Access) -> Result<()> {
    match &access.proxy {
        Some(proxy) if proxy.scheme == "https" => {
            Err(Error::NoSetting { flag: "an https:// proxy", browser: "Firefox" })
        }
        _ => Ok(()),
    }
}

pub(super) fn settings(access: &Access) -> Value {
    let mut settings = json!({});
    if let Some(proxy) = &access.proxy {
        for kind in if proxy.is_socks() { &["socks"][..] } else { &["http", "ssl"] } {
            settings[format!("network.proxy.{kind}")] = proxy.host.trim_matches(['[', ']']).into();
            settings[format!("network.proxy.{kind}_port")] = proxy.port.into();
        }
        settings["network.proxy.type"] = 1.into();
        settings["network.proxy.failover_direct"] = false.into();
        settings["network.proxy.no_proxies_on"] = access.bypass.join(",").into();
    }
    if !access.account_origins.is_empty() {
        let origins = access.account_origins.join(",").replace('*', "");
        for way in ["automatic-ntlm", "negotiate"] {
            settings[format!("network.{way}-auth.trusted-uris")] = origins.as_str().into();
        }
    }
    settings
}

pub(super) async fn trust(parent: &Parent<'_>, access: &Access) -> Result<()> {
    let certificates: Vec<_> = access.trusted.iter().flatten().map(|der| BASE64_STANDARD.encode(der)).collect();
    if certificates.is_empty() {
        return Ok(());
    }
    let source = include_str!("../../js/firefox/trust.js");
    parent.run(source, json!({ "certificates": certificates }), "to trust a certificate").await
}

pub(super) async fn split_domains(parent: &Parent<'_>) -> Result<()> {
    parent.run(include_str!("../../js/firefox/domains.js"), Value::Null, "to take a Windows domain").await
}

impl Contexts {
    pub(super) fn challenged(&self, params: &Value) {
        let (request, response) = (text(&params["request"]["request"]).to_owned(), &params["response"]);
        let asker = if response["status"] == 407 { Asker::Proxy(None) } else { Asker::Site };
        let [url, realm] =
            [&params["request"]["url"], &response["authChallenges"][0]["realm"]].map(|part| text(part).to_owned());
        let (connection, headless) = (self.connection.clone(), self.headless);
        self.logins.answer(Challenge { request: request.clone(), url, asker, realm }, move |answer| {
            let mut answer = match answer {
                Answer::Give(login) => {
                    let credentials = json!({ "type": "password", "username": login.user, "password": login.password });
                    json!({ "action": "provideCredentials", "credentials": credentials })
                }
                Answer::Unknown if !headless => json!({ "action": "default" }),
                // Nobody could answer a prompt, and the page would wait for ever.
                _ => json!({ "action": "cancel" }),
            };
            answer["request"] = request.into();
            drop(connection.send(None, "network.continueWithAuth", answer));
        });
    }
}
