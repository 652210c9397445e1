//! Keeps the sign-ins of a profile that lasts. Most are session cookies, which a browser forgets as it ends unless it is
//! to restore its tabs too.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde_json::Value;

/// How long a browser that is about to end gets for this.
pub(crate) const PATIENCE: Duration = Duration::from_secs(2);

const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 3600);

/// The session cookies of a protocol's list, each with an end under the name `expiry`, and otherwise as they are.
pub(crate) fn made_to_last(listed: &Value, expiry: &str) -> Vec<Value> {
    let end = (SystemTime::now() + KEPT_FOR).duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    let mut cookies = listed.as_array().cloned().unwrap_or_default();
    cookies.retain(|cookie| cookie[expiry].as_f64().is_none_or(|time| time < 0.0));
    cookies.iter_mut().for_each(|cookie| cookie[expiry] = end.into());
    cookies
}
