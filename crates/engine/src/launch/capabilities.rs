//! The WebDriver capabilities that the user has given.

use serde_json::{Map, Value};

use crate::process::Brand;

/// The user's own capabilities: a JSON object, bare or inside `capabilities` or `alwaysMatch`.
#[derive(Clone, Default)]
pub struct Capabilities(pub(crate) Map<String, Value>);

impl Capabilities {
    /// The error does not repeat the value, which may hold an access key.
    pub fn new(mut value: Value) -> Result<Self, String> {
        for wrapper in ["capabilities", "alwaysMatch"] {
            if value.get("firstMatch").is_some() {
                return Err("firstMatch is not supported: give the one set that you want".into());
            }
            value = value.get_mut(wrapper).map(Value::take).unwrap_or(value);
        }
        if !matches!(value["se:ieOptions"]["ie.ensureCleanSession"], Value::Null | Value::Bool(false)) {
            return Err(
                "ie.ensureCleanSession would erase the user's cookies, history and saved passwords: remove it".into()
            );
        }
        match value {
            Value::Object(fields) => Ok(Self(fields)),
            _ => Err(r#"it is not a JSON object such as {"browserVersion": "140"}"#.into()),
        }
    }

    /// The browser that `browserName` asks for.
    pub fn brand(&self) -> Option<Brand> {
        brand_of(self.get("browserName").as_str()?)
    }

    pub(crate) fn get(&self, name: &str) -> &Value {
        self.0.get(name).unwrap_or(&Value::Null)
    }
}

impl std::fmt::Debug for Capabilities {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_list().entries(self.0.keys()).finish()
    }
}

/// The brand of a `browserName`, or of a driver's own name.
pub(crate) fn brand_of(name: &str) -> Option<Brand> {
    let signs = [
        ("edge", Brand::Edge),
        ("chrom", Brand::Chrome),
        ("firefox", Brand::Firefox),
        ("minibrowser", Brand::Webkit),
        ("safari", Brand::Safari),
        ("internet explorer", Brand::Ie),
    ];
    signs.into_iter().find(|(sign, _)| name.to_lowercase().contains(sign)).map(|(_, brand)| brand)
}
