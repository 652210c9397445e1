//! The file that holds a signed-in state: Playwright's `storageState`, also as cookie tools and people write it.

use serde::Serialize;
use serde_json::Value;
use webhelm_engine::{Cookie, Partition, SameSite};

use crate::{
    Result,
    origins::origin_of,
    protocol::Item,
    typed_files::{self, CURLY_QUOTES},
};

/// Playwright writes none, and passes over ours.
const VERSION: u64 = 1;

#[derive(Serialize)]
pub(super) struct State {
    version: u64,
    pub cookies: Vec<Cookie>,
    pub origins: Vec<Origin>,
}

#[derive(Serialize)]
pub(super) struct Origin {
    pub origin: String,
    #[serde(rename = "localStorage")]
    pub items: Vec<Item>,
    /// How many IndexedDB databases the file has for it.
    #[serde(skip)]
    pub databases: usize,
}

impl State {
    pub fn empty() -> Self {
        Self { version: VERSION, cookies: Vec::new(), origins: Vec::new() }
    }

    /// The error says where a fault is and what belongs there, and never what stands there.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        let text = typed_files::decode(bytes)?;
        let file: Value = serde_json::from_str(&text).map_err(|error| {
            let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
            let curly = line.get(error.column().saturating_sub(1)..).is_some_and(|rest| rest.starts_with(CURLY_QUOTES));
            format!("it is not JSON: {error}{}", if curly { ". Type straight quotation marks" } else { "" })
        })?;
        let version = field(&file, &["version"]);
        if !version.is_null() && number(version) != Some(VERSION as f64) {
            let version = number(version).map_or("another version".into(), |version| format!("version {version}"));
            return Err(format!("it has {version}, and this webhelm reads version {VERSION}"));
        }
        // Browser extensions and Selenium give a bare list.
        let cookies = if file.is_array() { &file } else { field(&file, &["cookies"]) };
        let origins = field(&file, &["origins"]);
        if cookies.is_null() && origins.is_null() {
            return Err("it has no cookies and no origins, as Playwright's storage state has".into());
        }
        Ok(Self {
            version: VERSION,
            cookies: each("cookie", cookies, cookie)?,
            origins: each("origin", origins, origin)?,
        })
    }
}

/// The first of these that an object has, in any letter case.
fn field<'a>(object: &'a Value, names: &[&str]) -> &'a Value {
    let fields = || object.as_object().into_iter().flatten();
    let find = |name: &&str| fields().find(|(key, value)| key.eq_ignore_ascii_case(name) && !value.is_null());
    names.iter().find_map(find).map_or(&Value::Null, |(_, value)| value)
}

fn each<T>(what: &str, list: &Value, read: fn(&Value) -> Result<T, String>) -> Result<Vec<T>, String> {
    let read = |(index, one)| read(one).map_err(|fault| format!("in {what} number {}, {fault}", index + 1));
    match list {
        Value::Null => Ok(Vec::new()),
        Value::Array(all) => all.iter().enumerate().map(read).collect(),
        _ => Err(format!("the {what}s must be a list, in [ and ]")),
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.is_finite())
}

fn text(object: &Value, name: &str) -> Result<String, String> {
    match field(object, &[name]) {
        Value::String(text) => Ok(text.clone()),
        Value::Null => Err(format!("{name} is missing")),
        _ => Err(format!("{name} must be text, in quotation marks")),
    }
}

fn flag(object: &Value, name: &str) -> Result<bool, String> {
    match field(object, &[name]).to_string().to_lowercase().trim_matches('"') {
        "true" | "1" => Ok(true),
        "false" | "0" | "null" => Ok(false),
        _ => Err(format!("{name} must be true or false")),
    }
}

fn cookie(written: &Value) -> Result<Cookie, String> {
    let end = field(written, &["expires", "expirationDate", "expiry"]);
    let expires = match (number(end), end.as_str().map(str::to_lowercase).as_deref()) {
        // In seconds, that would be after the year 9999: it is in milliseconds.
        (Some(time), _) if time > 3e11 => time / 1000.0,
        (Some(time), _) if time > 0.0 => time,
        (Some(_), _) | (_, Some("" | "session")) => Cookie::session(),
        _ if end.is_null() => Cookie::session(),
        (None, time) => match time.unwrap_or_default().parse::<jiff::Timestamp>() {
            Ok(time) => time.as_second() as f64,
            Err(_) => return Err("expires must be seconds since 1970, or -1 for a session's cookie".into()),
        },
    };
    let same_site = match field(written, &["sameSite"]).to_string().to_lowercase().trim_matches('"') {
        "strict" => SameSite::Strict,
        "none" | "no_restriction" => SameSite::None,
        "lax" | "unspecified" | "default" | "null" | "" => SameSite::Lax,
        _ => return Err("sameSite must be Strict, Lax or None".into()),
    };
    // Playwright names the site, and the browser's own tools write an object.
    let key = field(written, &["partitionKey"]);
    let crossing = [field(written, &["_crHasCrossSiteAncestor"]), field(key, &["hasCrossSiteAncestor"])];
    let site = key.as_str().or(field(key, &["topLevelSite"]).as_str()).filter(|site| !site.is_empty());
    let partition =
        site.map(|site| Partition { site: site.to_owned(), across_sites: crossing.iter().all(|flag| **flag != false) });
    Ok(Cookie {
        partition,
        name: text(written, "name")?,
        value: text(written, "value")?,
        domain: text(written, "domain")?,
        path: if field(written, &["path"]).is_null() { "/".into() } else { text(written, "path")? },
        expires,
        http_only: flag(written, "httpOnly")?,
        secure: flag(written, "secure")?,
        same_site,
    })
}

fn origin(written: &Value) -> Result<Origin, String> {
    let item = |item: &Value| Ok(Item { name: text(item, "name")?, value: text(item, "value")? });
    Ok(Origin {
        origin: origin_of(&text(written, "origin")?).ok_or("origin must be an http or https address")?,
        items: each("localStorage item", field(written, &["localStorage"]), item)?,
        databases: field(written, &["indexedDB"]).as_array().map_or(0, Vec::len),
    })
}
