//! `browser_emulate`: tells pages of another device, language, clock or place, and checks what they see.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use webhelm_engine::{Device, Emulation, FrameId, Location, SURROUNDINGS, Script, Size, World};

use crate::{Browser, Call, Error, Result, actions::Ending, client::garbled, element::Frame, operation::Expect, text};

/// Takes one setting back.
const NONE: &str = "none";

const IPHONE: &str = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) \
                      Version/26.0 Mobile/15E148 Safari/604.1";
const IPAD: &str = "Mozilla/5.0 (iPad; CPU OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/26.0 \
                    Mobile/15E148 Safari/604.1";
const ANDROID: &str =
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/150.0.0.0 Mobile Safari/537.36";

/// What is not given stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Emulate {
    pub device: Option<String>,
    pub locale: Option<String>,
    pub timezone: Option<String>,
    pub color_scheme: Option<String>,
    /// Latitude and longitude.
    pub location: Option<String>,
    pub offline: Option<bool>,
}

#[derive(Deserialize)]
struct Seen {
    width: u32,
    height: u32,
    ratio: f64,
    locale: String,
    zone: String,
    dark: bool,
    online: bool,
    /// Which of the asked values the browser has never heard of.
    unknown: Option<String>,
}

fn change<T>(
    setting: &mut Option<T>,
    given: Option<&str>,
    wanted: &str,
    read: impl Fn(&str) -> Option<T>,
) -> Result<()> {
    let Some(given) = given.map(str::trim) else { return Ok(()) };
    *setting = match read(given) {
        _ if given.eq_ignore_ascii_case(NONE) => None,
        None => return Err(Error::Usage(format!("{} is not {wanted}. Nothing was changed.", text::excerpt(given)))),
        read => read,
    };
    Ok(())
}

impl Emulate {
    fn over(&self, mut emulation: Emulation) -> Result<Emulation> {
        change(&mut emulation.device, self.device.as_deref(), "a device", |name| {
            let (width, height, ratio, agent) = match name {
                "iphone" => (393, 852, 3.0, IPHONE),
                "ipad" => (820, 1180, 2.0, IPAD),
                "android" => (412, 915, 2.625, ANDROID),
                _ => return None,
            };
            Some(Device { size: Size { width, height }, ratio, agent })
        })?;
        change(&mut emulation.locale, self.locale.as_deref(), "", |locale| Some(locale.replace('_', "-")))?;
        change(&mut emulation.time_zone, self.timezone.as_deref(), "", |zone| Some(zone.to_owned()))?;
        change(&mut emulation.color_scheme, self.color_scheme.as_deref(), "light or dark", |scheme| {
            ["light", "dark"].into_iter().find(|known| *known == scheme)
        })?;
        change(
            &mut emulation.location,
            self.location.as_deref(),
            "a latitude and longitude, such as 59.91,10.75",
            |place| {
                let degrees =
                    |text: &str, most: f64| text.trim().parse().ok().filter(|degrees: &f64| degrees.abs() <= most);
                let (latitude, longitude) = place.split_once(',')?;
                Some(Location { latitude: degrees(latitude, 90.0)?, longitude: degrees(longitude, 180.0)? })
            },
        )?;
        Ok(Emulation { offline: self.offline.unwrap_or(emulation.offline), ..emulation })
    }
}

impl Browser {
    async fn surroundings(&self, asked: &Emulation) -> Result<Seen> {
        let argument = serde_json::to_value(asked).unwrap_or(Value::Null);
        let script = Script { world: World::Page, function: SURROUNDINGS, argument: &argument };
        let seen = self.engine.call(&FrameId::top(&self.current), script).await?;
        serde_json::from_str(&seen.unwrap_or_default()).map_err(garbled)
    }

    pub(crate) async fn emulate(&mut self, asked: &Emulate, call: &Call) -> Result<()> {
        let emulation = asked.over(self.extras.emulation.clone())?;
        if emulation.location.is_some() && self.description().attached {
            return Err(Error::Usage(
                "In the user's own browser, a site that may ask for the location would get the real one in their other \
                 tabs. Nothing was changed. Open a separate browser with browser_session."
                    .into(),
            ));
        }
        // This fails on an engine that has no emulation, whose page may not have what the next script needs.
        self.engine.emulate(&self.extras.emulation).await?;
        let (frame, _) = self.resolve_scope(None, None, call).await?;
        if let Some(unknown) = self.surroundings(&emulation).await?.unknown {
            let wanted = if unknown == "locale" {
                "locale. Give one such as de-DE"
            } else {
                "time zone. Give one such as Europe/Oslo"
            };
            return Err(Error::Usage(format!("Nothing was changed: the browser does not know that {wanted}.")));
        }
        let watch = self.watch(&frame, call).await?;
        self.apply(emulation).await?;
        self.await_drawn(&Frame::top(&self.current).id).await?;
        let Seen { width, height, ratio, locale, zone, dark, online, .. } =
            self.surroundings(&Emulation::default()).await?;
        let place = self.extras.emulation.location.map(|at| format!(", at {},{}", at.latitude, at.longitude));
        call.say(format!(
            "The page sees {width} by {height} px at ratio {ratio}, {}, {}, {}, {}{}. Reload a page that reads these only once.",
            text::brief(&locale, 40),
            text::brief(&zone, 40),
            if dark { "dark" } else { "light" },
            if online { "online" } else { "offline" },
            place.unwrap_or_default()
        ));
        self.conclude(watch, Ending { reveals: true, moved: true, ..Ending::default() }, &Expect::default(), call).await
    }

    /// All of it, or none.
    pub(crate) async fn apply(&mut self, emulation: Emulation) -> Result<()> {
        if let Err(error) = self.engine.emulate(&emulation).await {
            let _ = self.engine.emulate(&self.extras.emulation).await;
            return Err(error.into());
        }
        self.extras.emulation = emulation;
        Ok(())
    }
}
