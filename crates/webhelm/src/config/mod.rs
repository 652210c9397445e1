//! The settings, each of which is a flag, a `WEBHELM_` variable and a key of the config file.

mod access;
mod file;
mod paths;
mod policy;
mod ranks;
mod resolve;
mod toolset;
mod values;
mod variables;

use std::{convert::Infallible, path::PathBuf};

use anyhow::Context;
use clap::builder::BoolishValueParser;
use serde::Deserialize;
use serde_json::Value;
use tracing::Level;
use webhelm_engine::{
    Address, Endpoint,
    ie::Interaction,
    process::{Brand, SessionId},
};
use webhelm_page::policy::Origin;

use self::values::{Seconds, Token, Tries, Viewport, names, one_or_more, parsed};
pub use self::{
    paths::expand_path,
    policy::is_embedded,
    toolset::Toolset,
    values::{Listen, Protocol},
    variables::FirefoxLimits,
};
use crate::tools::Cap;

#[derive(Clone, Debug, Default, clap::Args, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    #[arg(skip)]
    version: Option<u32>,

    /// The config file that these came from.
    #[arg(skip)]
    #[serde(skip)]
    source: Option<PathBuf>,

    /// The tools to offer: browser, or those of another server: ie, simscale, selenium or firefox [default: browser]
    #[arg(long, env = "WEBHELM_TOOLSET", value_name = "NAME", global = true)]
    #[serde(deserialize_with = "parsed")]
    toolset: Option<Toolset>,

    /// Extra tools, separated by commas: storage, pdf, emulate, mock, devtools, webmcp
    #[arg(long, env = "WEBHELM_CAPS", value_name = "NAMES", value_delimiter = ',', global = true)]
    #[serde(deserialize_with = "names")]
    pub caps: Vec<Cap>,

    /// mcp, or lines for selenium-mcp's own protocol [default: mcp]
    #[arg(long, env = "WEBHELM_PROTOCOL", value_name = "NAME", global = true)]
    #[serde(deserialize_with = "parsed")]
    protocol: Option<Protocol>,

    #[arg(skip)]
    #[serde(skip)]
    firefox_limits: Option<FirefoxLimits>,

    /// chromium, chrome, edge, firefox, webkit, safari, or ie for Edge's IE mode [default: the first that is installed]
    #[arg(long, env = "WEBHELM_BROWSER", value_name = "NAME", global = true)]
    #[serde(deserialize_with = "parsed")]
    browser: Option<Brand>,

    /// Attach to a running Chrome or Edge: auto, its debugging URL, or its user data directory
    #[arg(long, env = "WEBHELM_CDP", value_name = "WHERE", global = true)]
    #[serde(deserialize_with = "parsed")]
    cdp: Option<Endpoint>,

    /// How long the person gets to allow attaching to Chrome or Edge [default: 120, or 30 with the simscale toolset]
    #[arg(long, env = "WEBHELM_CONNECT_TIMEOUT", value_name = "SECONDS", global = true)]
    #[serde(alias = "connect_timeout", deserialize_with = "parsed")]
    connect_timeout: Option<Seconds>,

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

    /// The driver of webkit, safari or ie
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

    /// Send requests through this proxy; the URL may hold user:password@ [default: the system's, or http_proxy's]
    // It is read later, as `webdriver` is.
    #[arg(long, env = "WEBHELM_PROXY", hide_env_values = true, value_name = "URL", global = true)]
    proxy: Option<String>,

    /// Hosts, .domains and address ranges that go past the proxy, separated by commas
    #[arg(long, env = "WEBHELM_PROXY_BYPASS", value_name = "HOSTS", global = true)]
    #[serde(alias = "proxy_bypass", deserialize_with = "one_or_more")]
    proxy_bypass: Vec<String>,

    /// Trust the certificates in this file: a private authority's, or a server's own; repeat it for more
    #[arg(long, env = "WEBHELM_TRUST_CERT", value_name = "FILE", global = true)]
    #[serde(alias = "trust_cert", deserialize_with = "one_or_more")]
    trust_cert: Vec<PathBuf>,

    /// Accept any certificate, so that anyone on the way can read and change the pages
    #[arg(long, env = "WEBHELM_IGNORE_HTTPS_ERRORS", value_parser = BoolishValueParser::new(), global = true)]
    #[serde(alias = "ignore_https_errors")]
    ignore_https_errors: bool,

    /// Sign in to this origin with the account that runs webhelm, by NTLM or Kerberos; repeat it for more
    #[arg(long, env = "WEBHELM_WINDOWS_AUTH", value_name = "ORIGIN", value_delimiter = ',', global = true)]
    #[serde(alias = "windows_auth", deserialize_with = "one_or_more")]
    windows_auth: Vec<Origin>,

    /// What the agent may do: guarded, simscale, or a policy file [default: anything]
    #[arg(long, env = "WEBHELM_POLICY", value_name = "NAME_OR_FILE", global = true)]
    policy: Option<PathBuf>,

    /// A dotenv file of values that the agent enters as {{NAME}}, and never sees
    #[arg(long, env = "WEBHELM_SECRETS", value_name = "FILE", global = true)]
    secrets: Option<PathBuf>,

    /// Record each action and decision here [default with a policy or secrets: audit.jsonl in the state folder]
    #[arg(long, env = "WEBHELM_AUDIT_LOG", value_name = "FILE", global = true)]
    #[serde(alias = "audit_log")]
    audit_log: Option<PathBuf>,

    /// Allow CSS and XPath targets, though the policy removes them
    #[arg(long, env = "WEBHELM_ALLOW_SELECTORS", value_parser = BoolishValueParser::new(), global = true)]
    #[serde(alias = "allow_selectors")]
    allow_selectors: bool,

    /// Serve Streamable HTTP at /mcp, in place of stdin and stdout [default address: 127.0.0.1:43127]
    #[arg(long, env = "WEBHELM_HTTP", value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "true", global = true)]
    #[serde(deserialize_with = "parsed")]
    http: Option<Listen>,

    /// The bearer token that HTTP clients must send. Without one, only this account is served, on loopback
    #[arg(long, env = "WEBHELM_HTTP_TOKEN", hide_env_values = true, value_name = "TOKEN", global = true)]
    #[serde(alias = "http_token", deserialize_with = "parsed")]
    http_token: Option<Token>,

    /// Load nothing but this origin, such as https://*.example.com; repeat it for more
    #[arg(long, env = "WEBHELM_ALLOW_ORIGIN", value_name = "ORIGIN", value_delimiter = ',', global = true)]
    #[serde(alias = "allow_origin", deserialize_with = "one_or_more")]
    allow_origin: Vec<Origin>,

    /// Read and write files only under this folder [default: the client's first root, or the working directory]
    #[arg(long, env = "WEBHELM_FILE_ROOT", value_name = "DIR", global = true)]
    #[serde(alias = "file_root")]
    file_root: Option<PathBuf>,

    /// How long a navigation may take [default: 30]
    #[arg(long, env = "WEBHELM_PAGE_TIMEOUT", value_name = "SECONDS", global = true)]
    #[serde(alias = "page_timeout", deserialize_with = "parsed")]
    page_timeout: Option<Seconds>,

    /// How long the commands' browser stays open unused [default: 1800]
    #[arg(long, env = "WEBHELM_IDLE_TIMEOUT", value_name = "SECONDS", global = true)]
    #[serde(alias = "idle_timeout", deserialize_with = "parsed")]
    idle_timeout: Option<Seconds>,

    /// What ie_open and simscale_edge_start open when they are given no URL [default: about:blank, or the policy's home]
    #[arg(long, env = "WEBHELM_DEFAULT_URL", value_name = "URL", global = true)]
    #[serde(alias = "default_url")]
    default_url: Option<String>,

    /// In IE mode: background sends input by script, native takes the mouse and the focus [default: native]
    #[arg(long, env = "WEBHELM_INTERACTION_MODE", value_name = "MODE", global = true)]
    #[serde(alias = "interaction_mode", deserialize_with = "parsed")]
    interaction_mode: Option<Interaction>,

    /// How many times IE mode's driver tries to get hold of Edge [default: 3]
    #[arg(long, env = "WEBHELM_ATTACH_RETRIES", value_name = "N", global = true)]
    #[serde(alias = "attach_retries", deserialize_with = "parsed")]
    attach_retries: Option<Tries>,

    /// An IE mode site list, to check and to name in Edge's policy [default: touch no policy]
    #[arg(long, env = "WEBHELM_SITE_LIST", value_name = "FILE", global = true)]
    #[serde(alias = "site_list")]
    site_list: Option<PathBuf>,

    /// A name that only one server at a time can have [default: pid- and the server's pid]
    #[arg(long, env = "WEBHELM_SESSION_ID", value_name = "NAME", global = true)]
    #[serde(alias = "session_id", deserialize_with = "parsed")]
    session_id: Option<SessionId>,

    /// Where sessions keep their folders [default: in the temporary folder]
    #[arg(long, env = "WEBHELM_SESSION_ROOT", value_name = "DIR", global = true)]
    #[serde(alias = "session_root")]
    session_root: Option<PathBuf>,

    /// The session's lease [default: in its folder]
    #[arg(long, env = "WEBHELM_LOCK_FILE", value_name = "FILE", global = true)]
    #[serde(alias = "lock_file")]
    lock_file: Option<PathBuf>,

    /// Take no lease, for debugging
    #[arg(long, env = "WEBHELM_NO_LOCK", value_parser = BoolishValueParser::new(), global = true)]
    #[serde(alias = "no_lock")]
    no_lock: bool,

    /// The session's log [default: in its folder]
    #[arg(long, env = "WEBHELM_LOG_FILE", value_name = "FILE", global = true)]
    #[serde(alias = "log_file")]
    log_file: Option<PathBuf>,

    /// How much goes to stderr: error, warn, info, debug or trace [default: warn, or info with the firefox toolset]
    #[arg(long, env = "WEBHELM_LOG", value_name = "LEVEL", global = true)]
    #[serde(deserialize_with = "parsed")]
    log: Option<Level>,
}

/// Where this user's audit log and background servers are kept.
pub fn state_folder() -> anyhow::Result<PathBuf> {
    let folder = dirs::state_dir().or_else(dirs::data_local_dir);
    Ok(folder.context("this user has no home folder")?.join("webhelm"))
}
