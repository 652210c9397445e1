//! Starts the driver of WebKitGTK or Safari, which have no other way in.

use std::{
    fs::{self, File},
    io::Read,
    net::{Ipv4Addr, TcpListener},
    path::Path,
    process::Command,
    time::Duration,
};

use serde_json::json;
use tokio::net::TcpStream;

use super::{DriverSession, capabilities::merge, classic::Classic, content_filter, proxy::Proxy};
use crate::{
    Engine, Error, Launch, Result, Server,
    host::RemoteEnd,
    process::{Brand, Process, await_launch, spawn_tied},
};

const TRIES: u32 = 10;

/// WebKit's browser has no window while it compiles its content filter, and the driver may ask for one just then.
fn came_too_early(error: &Error) -> bool {
    matches!(error, Error::NoSession { reason, .. } if reason.contains("failed to create a new browsing context"))
}

pub(crate) async fn start(brand: Brand, driver: &Path, launch: &Launch) -> Result<Box<dyn Engine>> {
    for _ in 1..TRIES {
        match try_to_start(brand, driver, launch).await {
            Err(error) if came_too_early(&error) => tracing::debug!("starting again: {error}"),
            started => return started,
        }
    }
    try_to_start(brand, driver, launch).await
}

async fn try_to_start(brand: Brand, driver: &Path, launch: &Launch) -> Result<Box<dyn Engine>> {
    if launch.user_data_dir.is_some() {
        return Err(Error::Unsupported("keep a profile in --user-data-dir"));
    }
    let screen = match brand == Brand::Webkit && launch.headless {
        true => Some(virtual_screen(launch).await?),
        false => None,
    };
    let failed = |error: std::io::Error| Error::Launch { path: driver.to_owned(), reason: error.to_string() };
    let port = free_port(driver)?;
    let spawn = |mut command: Command, profile: &Path| {
        match brand {
            Brand::Webkit => {
                // The driver would look for its own browser through the system's proxy.
                command.arg(format!("--port={port}")).env("GIO_USE_PROXY_RESOLVER", "dummy");
                command.env("XDG_CACHE_HOME", profile).env("XDG_DATA_HOME", profile)
            }
            _ => command.args(["--port", &port.to_string()]),
        };
        // A stuck page's process would outlive the driver.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        if let Some((screen, display)) = &screen {
            command.env("XAUTHORITY", &screen.profile);
            // There is no desktop on that screen.
            command.env("DISPLAY", display).env("GDK_BACKEND", "x11").env("NO_AT_BRIDGE", "1");
        }
        Ok((spawn_tied(command)?, ()))
    };
    let (mut process, ()) = Process::start(driver, &launch.owner, launch.user_data_dir.as_deref(), spawn).await?;
    let ready = async {
        let server = await_driver(&mut process, port).await?;
        let proxy = (brand == Brand::Webkit).then(Proxy::bind).transpose().map_err(failed)?;
        let mut extra = proxy.as_ref().map_or(json!({}), Proxy::capabilities);
        if brand == Brand::Webkit {
            merge(&mut extra, content_filter::write(&launch.filter.file_scope(), process.scratch()).map_err(failed)?);
        }
        Ok((DriverSession::create(&server, &Launch { brand: Some(brand), ..launch.clone() }, extra).await?, proxy))
    };
    let screen = screen.map(|(screen, _)| screen);
    let (session, proxy) = match await_launch(ready).await {
        Ok(ready) => ready,
        Err(error) if came_too_early(&error) => {
            futures::future::join_all([process].into_iter().chain(screen).map(Process::stop)).await;
            return Err(error);
        }
        Err(error) => {
            let error = process.explain_failure(error).await;
            futures::future::join_all(screen.map(Process::stop)).await;
            return Err(error);
        }
    };
    session.keep([process].into_iter().chain(screen));
    match Classic::new(session.clone(), launch, proxy).await {
        Ok(engine) => Ok(Box::new(engine)),
        Err(error) => {
            session.end().await;
            Err(error)
        }
    }
}

/// None of the drivers that we start can choose a port, and say which.
pub(super) fn free_port(driver: &Path) -> Result<u16> {
    let free = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|free| free.local_addr());
    free.map(|free| free.port()).map_err(|error| Error::Launch { path: driver.to_owned(), reason: error.to_string() })
}

/// Waits until a driver listens.
pub(super) async fn await_driver(process: &mut Process, port: u16) -> Result<Server> {
    let listens = async {
        while TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await.is_err() {
            if process.has_exited() {
                return Err(Error::BrowserGone);
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        port.to_string().parse().map_err(|_| Error::Silent)
    };
    await_launch(listens).await
}

/// WebKitGTK has no headless mode. Returns the X server, whose `profile` is its authority file, and its display.
async fn virtual_screen(launch: &Launch) -> Result<(Process, String)> {
    let xvfb = which::which("Xvfb").map_err(|_| Error::NoScreen)?;
    let spawn = |mut command: Command, authority: &Path| {
        // Without a cookie, every user of this machine could watch the screen. This is an Xauthority entry for any display.
        let mut entry = b"\xff\xff\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10".to_vec();
        File::open("/dev/urandom")?.take(16).read_to_end(&mut entry)?;
        fs::write(authority, entry)?;
        command.arg("-auth").arg(authority);
        command.args(["-displayfd", "2", "-nolisten", "tcp", "-terminate", "-screen", "0", "2560x1600x24"]);
        Ok((spawn_tied(command)?, ()))
    };
    let (mut screen, ()) = Process::start(&xvfb, &launch.owner, launch.user_data_dir.as_deref(), spawn).await?;
    let number = screen.await_line(|line| line.parse::<u16>().ok());
    match await_launch(number).await {
        Ok(number) => Ok((screen, format!(":{number}"))),
        Err(error) => Err(screen.explain_failure(error).await),
    }
}
