//! Chooses the engine that goes with a `Launch`.

use crate::{Engine, Error, Launch, Result, Route, Size, bidi::Bidi, cdp::Cdp, process::Brand, rdp::Rdp, webdriver};

const HEADLESS_VIEWPORT: Size = Size { width: 1280, height: 720 };

/// Starts or attaches to the browser, and returns once it has a tab.
pub async fn connect(launch: &Launch) -> Result<Box<dyn Engine>> {
    let sized =
        || Launch { viewport: launch.viewport.or(launch.headless.then_some(HEADLESS_VIEWPORT)), ..launch.clone() };
    launch.owner.claim()?;
    if launch.route.attaches() {
        launch.access.require_only(&[], "A browser that is already running")?;
    }
    match &launch.route {
        _ if launch.is_ie() => {
            webdriver::start_ie(&Launch { headless: false, brand: Some(Brand::Ie), ..launch.clone() }).await
        }
        Route::Start => start(&sized()).await,
        Route::Cdp(endpoint) => match Cdp::attach(endpoint, launch).await {
            Err(Error::Attach(reason)) if launch.falls_back => {
                start_instead(&Launch { route: Route::Start, ..sized() }, reason).await
            }
            attached => Ok(Box::new(attached?)),
        },
        Route::Rdp(address) => Ok(Box::new(Rdp::attach(address, launch).await?)),
        Route::WebDriver(server) => webdriver::connect(server, &sized()).await,
    }
}

/// `reason` is why no browser could be attached to.
async fn start_instead(launch: &Launch, reason: String) -> Result<Box<dyn Engine>> {
    let started = async { Cdp::launch(&launch.program()?.1, launch).await };
    match started.await {
        Ok(mut engine) => {
            engine.description.remarks.push(format!(
                "Could not attach to the user's browser ({reason}), so a separate one was started. It has its own sign-in."
            ));
            Ok(Box::new(engine))
        }
        Err(error) => Err(Error::Attach(format!("{reason}. Nor could a separate one be started ({error})"))),
    }
}

async fn start(launch: &Launch) -> Result<Box<dyn Engine>> {
    let (brand, program) = launch.program()?;
    Ok(match brand {
        Brand::Firefox => Box::new(Bidi::launch(&program, launch).await?),
        Brand::Chromium | Brand::Chrome | Brand::Edge => Box::new(Cdp::launch(&program, launch).await?),
        Brand::Webkit | Brand::Safari => webdriver::start(brand, &program, launch).await?,
        Brand::Ie => webdriver::start_ie(&Launch { brand: Some(brand), ..launch.clone() }).await?,
    })
}
