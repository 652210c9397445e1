//! `browser_emulate`: tells pages of another device, language, clock or place, and checks what they see.

use serde::Deserialize;
use serde_json::Value;
use webhelm_engine::{Device, Emulation, FrameId, Location, SURROUNDINGS, Script, Size, Throttle, World};

use crate::{
    Call, Error, Result,
    client::garbled,
    devtools,
    operation::Emulate,
    parts::Parts,
    pipeline::{Action, Ending, Resolved},
    policy::Permit,
    settle::Watch,
    snapshot::Report,
    text,
};

/// Takes one setting back.
const NONE: &str = "none";

const IPHONE: &str = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) \
                      Version/26.0 Mobile/15E148 Safari/604.1";
const IPAD: &str = "Mozilla/5.0 (iPad; CPU OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/26.0 \
                    Mobile/15E148 Safari/604.1";
const ANDROID: &str =
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/150.0.0.0 Mobile Safari/537.36";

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
        // As DevTools has them.
        change(&mut emulation.network, self.network.as_deref(), "a network", |name| match name {
            "3g" => Some(Throttle { latency: 2000, down: 50_000, up: 50_000 }),
            "slow-4g" => Some(Throttle { latency: 562, down: 180_000, up: 84_375 }),
            "fast-4g" => Some(Throttle { latency: 165, down: 1_012_500, up: 168_750 }),
            _ => None,
        })?;
        match self.cpu {
            // Clients that fill in every argument send 0.
            None | Some(0) => {}
            Some(times @ ..=20) => emulation.slowdown = (times > 1).then_some(times),
            Some(_) => {
                return Err(Error::Usage("cpu is from 1, which is full speed, to 20. Nothing was changed.".into()));
            }
        }
        Ok(Emulation { offline: self.offline.unwrap_or(emulation.offline), ..emulation })
    }
}

impl Action for Emulate {
    type Plan = Emulation;
    type Permit = Permit<FrameId>;

    async fn resolve(&self, parts: &Parts, call: &Call) -> Result<Resolved<Emulation>> {
        let before = parts.emulation.lock().clone();
        let emulation = self.over(before.clone())?;
        if emulation.location.is_some() && parts.engine.description().attached {
            return Err(Error::Usage(
                "In the user's own browser, a site that may ask for the location would get the real one in their other \
                 tabs. Nothing was changed. Open a separate browser with browser_session."
                    .into(),
            ));
        }
        // This fails on an engine that has no emulation, whose page may not have what the next script needs.
        parts.engine.emulate(&before).await?;
        let (frame, _) = parts.resolver.resolve_scope(None, None, call).await?;
        if let Some(unknown) = surroundings(parts, &emulation).await?.unknown {
            let wanted = if unknown == "locale" {
                "locale. Give one such as de-DE"
            } else {
                "time zone. Give one such as Europe/Oslo"
            };
            return Err(Error::Usage(format!("Nothing was changed: the browser does not know that {wanted}.")));
        }
        Ok(Resolved::in_frame(&frame, emulation))
    }

    async fn authorize(&self, _: &Emulation, parts: &Parts, _: &Call) -> Result<Self::Permit> {
        parts.safeguards.authorize_moving(&parts.tabs.top())
    }

    async fn act(
        &self,
        emulation: Emulation,
        _: Self::Permit,
        _: &mut Watch,
        parts: &Parts,
        call: &Call,
    ) -> Result<Ending> {
        let place = emulation.location.map(|at| format!(", at {},{}", at.latitude, at.longitude));
        let network = emulation.network.map(|Throttle { latency, down, .. }| {
            format!("Requests wait {latency} ms, and get {} a second.", text::size(down.into()))
        });
        let processor = emulation.slowdown.map(|times| format!("The processor is {times} times slower."));
        apply(parts, emulation).await?;
        parts.client.await_drawn(&parts.tabs.top().id).await?;
        let Seen { width, height, ratio, locale, zone, dark, online, .. } =
            surroundings(parts, &Emulation::default()).await?;
        call.say(format!(
            "The page sees {width} by {height} px at ratio {ratio}, {}, {}, {}, {}{}. Reload a page that reads these only once.",
            text::brief(&locale, 40),
            text::brief(&zone, 40),
            if dark { "dark" } else { "light" },
            if online { "online" } else { "offline" },
            place.unwrap_or_default()
        ));
        network.into_iter().chain(processor).for_each(|line| call.say(line));
        devtools::tell_overflow(parts, self.device.is_some(), call).await;
        Ok(Report { reveals: true, moved: true, ..Report::default() }.into())
    }
}

async fn surroundings(parts: &Parts, asked: &Emulation) -> Result<Seen> {
    let argument = serde_json::to_value(asked).unwrap_or(Value::Null);
    let script = Script { world: World::Page, function: SURROUNDINGS, argument: &argument };
    let seen = parts.engine.call(&FrameId::top(&parts.tabs.current()), script).await?;
    serde_json::from_str(&seen.unwrap_or_default()).map_err(garbled)
}

/// All of it, or none.
pub(super) async fn apply(parts: &Parts, emulation: Emulation) -> Result<()> {
    let before = parts.emulation.lock().clone();
    if let Err(error) = parts.engine.emulate(&emulation).await {
        let _ = parts.engine.emulate(&before).await;
        return Err(error.into());
    }
    *parts.emulation.lock() = emulation;
    Ok(())
}
