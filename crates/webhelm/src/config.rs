//! The settings, each of which is a flag, a `WEBHELM_` variable and a key of the config file.

use std::{
    convert::Infallible,
    fs,
    path::{Path, PathBuf},
    str::FromStr,
    sync::Arc,
};

use anyhow::{Context, anyhow, ensure};
use clap::builder::BoolishValueParser;
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;
use tracing::Level;
use webhelm_engine::{
    Address, Capabilities, Endpoint, Launch, Route, Size,
    process::{self, Brand},
};
use webhelm_page::{PRELOAD, Policy, VIEWPORT_SIDES, policy::Origin};

/// The config file's format.
const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, clap::Args, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    #[arg(skip)]
    version: Option<u32>,

    /// chromium, chrome, edge, firefox, webkit or safari [default: the first that is installed]
    #[arg(long, env = "WEBHELM_BROWSER", value_name = "NAME", global = true)]
    #[serde(deserialize_with = "parsed")]
    browser: Option<Brand>,

    /// Attach to a running Chrome or Edge: auto, its debugging URL, or its user data directory
    #[arg(long, env = "WEBHELM_CDP", value_name = "WHERE", global = true)]
    #[serde(deserialize_with = "parsed")]
    cdp: Option<Endpoint>,

    /// Attach to a running Firefox: HOST:PORT, ws://HOST:PORT, or the path of its socket
    #[arg(long, env = "WEBHELM_RDP", value_name = "WHERE", global = true)]
    #[serde(deserialize_with = "parsed")]
    rdp: Option<Address>,

    /// Get browsers from this WebDriver server or Selenium Grid; the URL may hold user:password@
    // This and the next are read later, because clap's errors would repeat their secrets.
    #[arg(long, env = "WEBHELM_WEBDRIVER", hide_env_values = true, value_name = "URL", global = true)]
    webdriver: Option<String>,

    /// More WebDriver capabilities, as a JSON object
    #[arg(long, env = "WEBHELM_CAPABILITIES", hide_env_values = true, value_name = "JSON", global = true)]
    #[arg(value_parser = |text: &str| Ok::<_, Infallible>(Value::from(text)))]
    capabilities: Option<Value>,

    /// Show no window [default where there is no display]
    #[arg(long, env = "WEBHELM_HEADLESS", value_parser = BoolishValueParser::new(), global = true)]
    pub headless: bool,

    /// Show a window [default where there is a display]
    #[arg(long, env = "WEBHELM_HEADED", value_parser = BoolishValueParser::new(), global = true)]
    pub headed: bool,

    /// The browser's executable
    #[arg(long, env = "WEBHELM_EXECUTABLE_PATH", value_name = "FILE", global = true)]
    #[serde(alias = "executable_path")]
    executable_path: Option<PathBuf>,

    /// The driver of webkit or safari
    #[arg(long, env = "WEBHELM_DRIVER_PATH", value_name = "FILE", global = true)]
    #[serde(alias = "driver_path")]
    driver_path: Option<PathBuf>,

    /// A flag for the browser; repeat it for more
    #[arg(long, env = "WEBHELM_BROWSER_ARG", value_name = "FLAG", allow_hyphen_values = true, global = true)]
    #[serde(alias = "browser_arg", deserialize_with = "one_or_more")]
    browser_arg: Vec<String>,

    /// Keep the browser's profile here [default: a temporary one]
    #[arg(long, env = "WEBHELM_USER_DATA_DIR", value_name = "DIR", global = true)]
    #[serde(alias = "user_data_dir")]
    user_data_dir: Option<PathBuf>,

    /// The page's size, such as 1280x720 [default: that, or the window's]
    #[arg(long, env = "WEBHELM_VIEWPORT", value_name = "WxH", global = true)]
    #[serde(deserialize_with = "parsed")]
    viewport: Option<Viewport>,

    /// Load nothing but this origin, such as https://*.example.com; repeat it for more
    #[arg(long, env = "WEBHELM_ALLOW_ORIGIN", value_name = "ORIGIN", value_delimiter = ',', global = true)]
    #[serde(alias = "allow_origin", deserialize_with = "one_or_more")]
    allow_origin: Vec<Origin>,

    /// Read and write files only under this folder [default: the working directory]
    #[arg(long, env = "WEBHELM_FILE_ROOT", value_name = "DIR", global = true)]
    #[serde(alias = "file_root")]
    file_root: Option<PathBuf>,

    /// How much goes to stderr: error, warn, info, debug or trace [default: warn]
    #[arg(long, env = "WEBHELM_LOG", value_name = "LEVEL", global = true)]
    #[serde(deserialize_with = "parsed")]
    log: Option<Level>,
}

#[derive(Clone, Copy, Debug)]
struct Viewport(Size);

impl FromStr for Viewport {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |text: &str| text.trim().parse().ok().filter(|side| VIEWPORT_SIDES.contains(side));
        let size = text
            .split_once(['x', 'X', '×', ','])
            .and_then(|(width, height)| Some(Size { width: side(width)?, height: side(height)? }));
        size.map(Self)
            .ok_or_else(|| format!("{text:?} is not a viewport: write 1280x720, with sides from 100 to 10000"))
    }
}

fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err: std::fmt::Display>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    String::deserialize(deserializer)?.trim().parse().map(Some).map_err(de::Error::custom)
}

fn one_or_more<'de, D: Deserializer<'de>, T: FromStr<Err: std::fmt::Display>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string, or a list of strings")]
    enum Written {
        One(String),
        More(Vec<String>),
    }
    let texts = match Written::deserialize(deserializer)? {
        Written::One(text) => vec![text],
        Written::More(texts) => texts,
    };
    texts.iter().map(|text| text.parse().map_err(de::Error::custom)).collect()
}

impl Settings {
    /// Reads a config file. Its relative paths start at its own folder.
    pub fn load(path: &Path) -> anyhow::Result<Self> {
        let read = || {
            let bytes = fs::read(path)?;
            // A byte order mark overrides the encoding, which covers what Windows editors save.
            let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
            ensure!(!malformed && !text.contains('\0'), "it is not UTF-8 text: save it as UTF-8");
            // The whole error would quote the line, which may hold a password.
            let masked = |error: toml::de::Error| {
                let before = text.get(..error.span().unwrap_or_default().start).unwrap_or_default();
                anyhow!("line {}: {}", before.split('\n').count(), error.message())
            };
            let mut settings: Self = toml::from_str(&text).map_err(masked)?;
            let version = settings.version.unwrap_or(VERSION);
            ensure!(version == VERSION, "it has version = {version}, and this webhelm reads version {VERSION}");
            ensure!(!(settings.headless && settings.headed), "headless and headed are both set: keep one");
            let listed = toml::from_str::<toml::Table>(&text)?.keys().any(|key| key.starts_with("allow"));
            ensure!(
                !listed || !settings.allow_origin.is_empty(),
                "allow-origin is empty: name an origin, or remove the key to allow all"
            );
            let folder = path.parent().unwrap_or(Path::new(""));
            // A bare command name is looked up on PATH.
            let programs = [&mut settings.executable_path, &mut settings.driver_path].into_iter().flatten();
            let folders = [&mut settings.user_data_dir, &mut settings.file_root].into_iter().flatten();
            for relative in programs.filter(|path| path.components().count() > 1).chain(folders) {
                *relative = folder.join(&*relative);
            }
            if let Some(Endpoint::Profile(relative)) = &mut settings.cdp {
                *relative = folder.join(&*relative);
            }
            if let Some(Address::Socket(relative)) = &mut settings.rdp {
                *relative = folder.join(&*relative);
            }
            settings.route()?;
            settings.capabilities()?;
            Ok(settings)
        };
        read().with_context(|| format!("cannot use the config file {}", path.display()))
    }

    /// These settings, with the gaps filled from `lower`.
    pub fn over(self, lower: Self) -> Self {
        let window_set = self.headless || self.headed;
        let routed = self.cdp.is_some() || self.rdp.is_some() || self.webdriver.is_some();
        Self {
            version: None,
            cdp: if routed { self.cdp } else { lower.cdp },
            rdp: if routed { self.rdp } else { lower.rdp },
            webdriver: if routed { self.webdriver } else { lower.webdriver },
            capabilities: self.capabilities.or(lower.capabilities),
            driver_path: self.driver_path.or(lower.driver_path),
            browser: self.browser.or(lower.browser),
            headless: if window_set { self.headless } else { lower.headless },
            headed: if window_set { self.headed } else { lower.headed },
            executable_path: self.executable_path.or(lower.executable_path),
            browser_arg: if self.browser_arg.is_empty() { lower.browser_arg } else { self.browser_arg },
            user_data_dir: self.user_data_dir.or(lower.user_data_dir),
            viewport: self.viewport.or(lower.viewport),
            allow_origin: if self.allow_origin.is_empty() { lower.allow_origin } else { self.allow_origin },
            file_root: self.file_root.or(lower.file_root),
            log: self.log.or(lower.log),
        }
    }

    pub fn log_level(&self) -> Level {
        self.log.unwrap_or(Level::WARN)
    }

    pub fn policy(&self) -> anyhow::Result<Policy> {
        let root = self.file_root.as_deref().unwrap_or(Path::new("."));
        Policy::new(root, self.allow_origin.clone())
            .with_context(|| format!("cannot use {} as the file root", root.display()))
    }

    fn route(&self) -> anyhow::Result<Route> {
        let server = self
            .webdriver
            .as_deref()
            .map(str::parse)
            .transpose()
            .map_err(|reason| anyhow!("cannot use webdriver: {reason}"))?;
        let mut routes =
            [self.cdp.clone().map(Route::Cdp), self.rdp.clone().map(Route::Rdp), server.map(Route::WebDriver)]
                .into_iter()
                .flatten();
        let route = routes.next().unwrap_or_default();
        ensure!(routes.next().is_none(), "more than one of cdp, rdp and webdriver is set: keep one");
        Ok(route)
    }

    /// They are JSON text, or a table of the config file.
    fn capabilities(&self) -> anyhow::Result<Capabilities> {
        let value = match &self.capabilities {
            None => return Ok(Capabilities::default()),
            Some(Value::String(text)) => {
                serde_json::from_str(text).context("cannot use capabilities: it is not JSON")?
            }
            Some(table) => table.clone(),
        };
        Capabilities::new(value).map_err(|reason| anyhow!("cannot use capabilities: {reason}"))
    }

    pub fn launch(&self, policy: Arc<Policy>) -> anyhow::Result<Launch> {
        let headless = self.headless || !(self.headed || process::has_display());
        // A variable holds all its flags in one string.
        let split = |flags: &String| {
            flags.trim().replace(" --", "\0--").split('\0').map(|flag| flag.trim().to_owned()).collect::<Vec<_>>()
        };
        Ok(Launch {
            route: self.route()?,
            brand: self.browser,
            executable: self.executable_path.clone(),
            driver: self.driver_path.clone(),
            capabilities: self.capabilities()?,
            headless,
            arguments: self.browser_arg.iter().flat_map(split).filter(|flag| !flag.is_empty()).collect(),
            user_data_dir: self.user_data_dir.as_deref().map(std::path::absolute).transpose()?,
            viewport: self.viewport.map(|viewport| viewport.0),
            preload: PRELOAD,
            filter: policy,
        })
    }
}
