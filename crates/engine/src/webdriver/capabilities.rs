//! What to ask a WebDriver server for.

use std::time::Duration;

use serde_json::{Value, json};

use crate::{
    Access, Error, Launch, Result, Route, bidi, cdp, ie::Interaction, launch::brand_of, process::Brand, wire::text,
};

/// How long IE's driver looks for the window of the Edge that it has started. It would look for ever.
pub(super) const ATTACH_PATIENCE: Duration = Duration::from_secs(30);

fn browser_name(brand: Brand) -> &'static str {
    match brand {
        Brand::Chromium | Brand::Chrome => "chrome",
        Brand::Edge => "MicrosoftEdge",
        Brand::Firefox => "firefox",
        Brand::Webkit => "MiniBrowser",
        Brand::Safari => "safari",
        Brand::Ie => "internet explorer",
    }
}

/// What a Grid's nodes offer, from its status.
pub(super) fn stereotypes(status: &Value) -> impl Iterator<Item = &Value> {
    let nodes = status["nodes"].as_array().into_iter().flatten();
    nodes.flat_map(|node| node["slots"].as_array().into_iter().flatten()).map(|slot| &slot["stereotype"])
}

/// The capabilities for a launch: ours, with the user's over them, and then the two that the engine depends on.
pub(super) fn wanted(launch: &Launch, status: &Value) -> Result<Value> {
    let users = &launch.capabilities;
    let offered = stereotypes(status).next().map_or(&status["message"], |first| &first["browserName"]);
    let brand = match (launch.brand, users.get("browserName").as_str()) {
        (Some(brand), _) => Some(brand),
        (None, Some(name)) => brand_of(name),
        (None, None) => brand_of(text(offered)),
    };
    let mut wanted = match brand {
        Some(Brand::Edge) => json!({ "ms:edgeOptions": chromium_options(launch) }),
        Some(Brand::Chromium | Brand::Chrome) => json!({ "goog:chromeOptions": chromium_options(launch) }),
        Some(Brand::Webkit) => json!({ "webkitgtk:browserOptions": webkit_options(launch) }),
        Some(Brand::Safari) => json!({}),
        Some(Brand::Ie) => json!({ "se:ieOptions": ie_options(launch) }),
        // geckodriver does not say what it is.
        Some(Brand::Firefox) | None => json!({ "moz:firefoxOptions": firefox_options(launch), "webSocketUrl": true }),
    };
    merge(&mut wanted, access(launch, brand)?);
    merge(&mut wanted, Value::Object(users.0.clone()));
    let named = |name: &Value| brand.is_some() && brand_of(text(name)).map(browser_name) == brand.map(browser_name);
    if let Some(brand) = brand.filter(|_| !named(&wanted["browserName"])) {
        wanted["browserName"] = browser_name(brand).into();
    }
    // A Grid queues for ever what no node has.
    if stereotypes(status).any(|offer| named(&offer["browserName"]) && offer["se:downloadsEnabled"] == true) {
        wanted.as_object_mut().map(|wanted| wanted.entry("se:downloadsEnabled").or_insert(true.into()));
    }
    if brand == Some(Brand::Ie) {
        // Without this, a proxy would become the whole system's.
        if !wanted["proxy"].is_null() {
            merge(&mut wanted, json!({ "se:ieOptions": { "ie.usePerProcessProxy": true } }));
        }
        wanted["webSocketUrl"] = false.into();
    }
    wanted["pageLoadStrategy"] = "none".into();
    wanted["unhandledPromptBehavior"] = match (wanted["webSocketUrl"] == true, brand) {
        (true, Some(Brand::Firefox) | None) => bidi::prompt_behavior(),
        _ => "ignore".into(),
    };
    if wanted["webSocketUrl"] != true {
        wanted.as_object_mut().map(|wanted| wanted.remove("webSocketUrl"));
    }
    Ok(wanted)
}

/// What the browser's own options do not say of the proxy and the certificates.
fn access(launch: &Launch, brand: Option<Brand>) -> Result<Value> {
    let (access, temporary) = (&launch.access, launch.user_data_dir.is_none());
    let [proxy, trust, ignore, account] = [Access::PROXY, Access::TRUST, Access::IGNORE, Access::ACCOUNT];
    let is_behind_us = brand == Some(Brand::Webkit) && matches!(launch.route, Route::Start);
    let (taken, browser): (&[_], _) = match brand.map(Brand::family) {
        Some(Brand::Chromium) if temporary => return Ok(json!({})),
        Some(Brand::Chromium) => (&[proxy, ignore, account], "A driver's browser with --user-data-dir"),
        // Our own proxy stands before it, and does the rest.
        _ if is_behind_us => (&[proxy, trust, ignore], "WebKit"),
        Some(Brand::Firefox) | None if temporary => (&[proxy, ignore, account], "A driver's Firefox"),
        // Windows' zones decide who gets the account.
        Some(Brand::Ie) => (&[proxy], "IE mode"),
        _ => (&[proxy, ignore], "This driver's browser"),
    };
    access.require_only(taken, browser)?;
    let mut wanted = if access.ignores_errors { json!({ "acceptInsecureCerts": true }) } else { json!({}) };
    match &access.proxy {
        Some(proxy) if proxy.login.is_some() && brand.is_some_and(Brand::needs_driver) => {
            return Err(Error::NoSetting { flag: "a proxy's password", browser });
        }
        _ if brand.map(Brand::family) == Some(Brand::Chromium) || is_behind_us => {}
        Some(proxy) if proxy.scheme == "https" => return Err(Error::NoSetting { flag: "an https:// proxy", browser }),
        Some(proxy) => {
            let at = proxy.address();
            wanted["proxy"] = if proxy.is_socks() {
                json!({ "socksProxy": at, "socksVersion": 5 })
            } else {
                json!({ "httpProxy": at, "sslProxy": at })
            };
            merge(&mut wanted["proxy"], json!({ "proxyType": "manual", "noProxy": access.bypass }));
        }
        None => {}
    }
    Ok(wanted)
}

fn with_binary(mut options: Value, launch: &Launch) -> Value {
    if let Some(executable) = &launch.executable {
        options["binary"] = executable.to_string_lossy().into();
    }
    options
}

fn chromium_options(launch: &Launch) -> Value {
    let mut options = json!({ "args": cdp::flags(launch) });
    match &launch.user_data_dir {
        Some(profile) => merge(&mut options["args"], json!([format!("--user-data-dir={}", profile.display())])),
        None => options["prefs"] = cdp::preferences(launch),
    }
    with_binary(options, launch)
}

fn firefox_options(launch: &Launch) -> Value {
    let headless = launch.headless.then(|| "-headless".to_owned());
    let mut options = json!({ "args": launch.arguments.iter().cloned().chain(headless).collect::<Value>() });
    match &launch.user_data_dir {
        Some(profile) => merge(&mut options["args"], json!(["-profile", profile.to_string_lossy()])),
        None => options["prefs"] = bidi::preferences(launch),
    }
    with_binary(options, launch)
}

fn webkit_options(launch: &Launch) -> Value {
    // A page may open a window from a timer, and a document that was left is gone.
    let mut arguments = json!([
        "--automation",
        "--javascript-can-open-windows-automatically=true",
        "--enable-page-cache=false",
        "--enable-smooth-scrolling=false"
    ]);
    merge(&mut arguments, Value::from_iter(launch.filter.restricts_network().then_some("--enable-webrtc=false")));
    merge(&mut arguments, json!(launch.arguments));
    with_binary(json!({ "args": arguments }), launch)
}

fn ie_options(launch: &Launch) -> Value {
    let mut options = json!({
        "ie.edgechromium": true,
        "browserAttachTimeout": ATTACH_PATIENCE.as_millis() as u64,
        // A locked-down desktop cannot change either. Our points take the zoom into account.
        "ignoreProtectedModeSettings": true,
        "ignoreZoomSetting": true,
        // Never false: the driver's synthetic input has a regular expression that no IE can read.
        "nativeEvents": true,
        "requireWindowFocus": launch.ie.interaction == Interaction::Native,
        "enablePersistentHover": false,
        "ie.fileUploadDialogTimeout": 10_000,
    });
    if let Some(edge) = &launch.executable {
        options["ie.edgepath"] = edge.to_string_lossy().into();
    }
    // The driver puts it on Edge's command line without quotes. With about:blank it finds no window.
    if let Some(url) = launch.ie.first_url.as_ref().filter(|url| url.starts_with("http") || url.starts_with("file:")) {
        options["initialBrowserUrl"] = url.replace(' ', "%20").replace('"', "%22").into();
    }
    options
}

/// Objects are merged, and lists joined.
pub(super) fn merge(lower: &mut Value, upper: Value) {
    match (lower, upper) {
        (Value::Object(lower), Value::Object(upper)) => {
            upper.into_iter().for_each(|(name, value)| merge(lower.entry(name).or_insert(Value::Null), value));
        }
        (Value::Array(lower), Value::Array(upper)) => lower.extend(upper),
        (lower, upper) => *lower = upper,
    }
}
