//! The way of reaching a browser that this run of the tests uses: `WEBHELM_TEST_ENGINE`, by default `cdp`.

use std::{
    fs,
    path::Path,
    process::{Child, Command},
};

use serde_json::json;
use webhelm_engine::process::{self, Brand};

use super::{Driver, IeDriver, RunningChromium, RunningFirefox, chromium_arguments, quick_firefox, trident};

pub const LOOPBACK_ONLY: &str = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost";

/// For a Chromium that webhelm does not start.
pub const QUICK_START: &str = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup";

/// Browsers take their proxy from the environment, and never use it for loopback. Nothing listens here.
pub const NO_NETWORK: [(&str, &str); 2] = [("http_proxy", "http://127.0.0.1:9"), ("https_proxy", "http://127.0.0.1:9")];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    Cdp,
    CdpAttached,
    Bidi,
    Rdp,
    Webkit,
    Chromedriver,
    /// Over classic WebDriver alone, as a driver on another machine is.
    ChromedriverClassic,
    Geckodriver,
    GeckodriverClassic,
    /// Chromium in quirks mode, where the injected script finds only what IE's document mode 5 has.
    Legacy,
    /// IE mode, on stand-ins for its driver and for Trident. A page that states no document mode is in mode 5 with
    /// native input, and in mode 11 in the background.
    IeNative,
    IeBackground,
    /// Left to the variables and further flags, as a Grid is.
    Unset,
}

impl Engine {
    pub fn chosen() -> Self {
        // A number names a version of Firefox, which scripts/test has put first on the path.
        let name = std::env::var("WEBHELM_TEST_ENGINE");
        match name.as_deref().map(|name| name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '-'))
        {
            Err(_) | Ok("cdp") => Self::Cdp,
            Ok("cdp-attached") => Self::CdpAttached,
            Ok("bidi") => Self::Bidi,
            Ok("rdp") => Self::Rdp,
            Ok("webkit") => Self::Webkit,
            Ok("chromedriver") => Self::Chromedriver,
            Ok("chromedriver-classic") => Self::ChromedriverClassic,
            Ok("geckodriver") => Self::Geckodriver,
            Ok("geckodriver-classic") => Self::GeckodriverClassic,
            Ok("legacy") => Self::Legacy,
            Ok("ie-native") => Self::IeNative,
            Ok("ie-background") => Self::IeBackground,
            Ok("grid") => Self::Unset,
            Ok(other) => panic!("there is no engine {other}"),
        }
    }

    pub fn is_old(self) -> bool {
        matches!(self, Self::Legacy | Self::IeNative | Self::IeBackground)
    }

    pub fn has_quirks_mode(self) -> bool {
        matches!(self, Self::Legacy | Self::IeNative)
    }

    /// The binary, set to run headless in `home` and to reach loopback alone, and what it connects to.
    pub fn command(self, home: &Path) -> (Command, Beside) {
        let (root, temporary) = (home.join("root"), home.join("tmp"));
        fs::create_dir_all(&root).unwrap();
        fs::create_dir_all(&temporary).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_webhelm"));
        command.arg("--headless").current_dir(root).env("TMPDIR", temporary);
        command.envs(NO_NETWORK).env("XDG_STATE_HOME", home.join("state")).env("XDG_DATA_HOME", home.join("data"));
        let mut beside = Beside::default();
        match self {
            Self::Cdp => drop(command.args(["--browser-arg", LOOPBACK_ONLY])),
            Self::CdpAttached => {
                let chromium = beside.chromium.insert(RunningChromium::start(&home.join("person"), &["about:blank"]));
                command.args(["--browser-arg", LOOPBACK_ONLY, "--cdp"]).arg(&chromium.profile);
            }
            Self::Bidi => drop(command.args(["--browser", "firefox", "--executable-path"]).arg(quick_firefox())),
            Self::Rdp => {
                let firefox = beside.firefox.insert(RunningFirefox::start(&home.join("person"), &["about:blank"]));
                command.args(["--browser-arg", LOOPBACK_ONLY, "--rdp"]).arg(&firefox.socket);
            }
            Self::Unset => {}
            Self::Legacy => {
                command.args(["--browser-arg", LOOPBACK_ONLY, "--executable-path"]).arg(trident("chromium.sh"));
                command.env("REAL_CHROMIUM", process::find(Some(Brand::Chromium)).or(process::find(None)).unwrap().1);
            }
            Self::IeNative | Self::IeBackground => {
                let options = json!({ "mode": if self.has_quirks_mode() { 5 } else { 11 } });
                command.args([
                    "--browser",
                    "ie",
                    "--webdriver",
                    beside.ie.insert(IeDriver::start(home, options)).url(),
                ]);
                command.args(["--interaction-mode", if self == Self::IeNative { "native" } else { "background" }]);
            }
            Self::Webkit => drop(command.args(["--browser", "webkit"])),
            Self::Chromedriver | Self::ChromedriverClassic => {
                command
                    .args(["--webdriver", &beside.driver.insert(Driver::chromium(home)).url])
                    .args(chromium_arguments().map(|flag| format!("--browser-arg={flag}")));
            }
            Self::Geckodriver | Self::GeckodriverClassic => {
                command.args(["--webdriver", &beside.driver.insert(Driver::firefox(home)).url]);
            }
        }
        if matches!(self, Self::ChromedriverClassic | Self::GeckodriverClassic) {
            command.args(["--capabilities", r#"{"webSocketUrl": false}"#]);
        }
        (command, beside)
    }
}

/// What a test starts for the server to connect to. It ends with the test.
#[derive(Default)]
pub struct Beside {
    chromium: Option<RunningChromium>,
    firefox: Option<RunningFirefox>,
    driver: Option<Driver>,
    pub ie: Option<IeDriver>,
    /// It goes last.
    pub folder: Option<tempfile::TempDir>,
}

impl Beside {
    pub fn browser_pid(&self) -> Option<u32> {
        self.chromium
            .as_ref()
            .map(|browser| &browser.process)
            .or(self.firefox.as_ref().map(|browser| &browser.process))
            .map(Child::id)
    }
}

/// How a reply names a dialog. IE's driver does not tell its kind.
pub fn dialog(kind: &str, message: &str) -> String {
    let unknown = matches!(Engine::chosen(), Engine::IeNative | Engine::IeBackground);
    format!("{} \"{message}\"", if unknown { "dialog" } else { kind })
}
