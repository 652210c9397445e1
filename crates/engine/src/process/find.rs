//! Where installed browsers are.

use std::{
    env,
    path::{Path, PathBuf},
    str::FromStr,
};

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Brand {
    Chromium,
    Chrome,
    Edge,
    Firefox,
    Webkit,
    Safari,
}

/// What a browser is called on each system. For WebKit and Safari, which their drivers start, these name the driver.
struct Names {
    title: &'static str,
    commands: &'static [&'static str],
    linux: &'static [&'static str],
    /// Under `/Applications` or `~/Applications`.
    macos: &'static str,
    /// Under Program Files or the user's local application data.
    windows: &'static str,
}

impl Brand {
    /// In the order in which they are looked for.
    pub const ALL: [Self; 6] = [Self::Chromium, Self::Chrome, Self::Edge, Self::Firefox, Self::Webkit, Self::Safari];

    pub fn needs_driver(self) -> bool {
        matches!(self, Self::Webkit | Self::Safari)
    }

    /// Browsers of one family take the same flags and profiles.
    pub fn family(self) -> Self {
        if matches!(self, Self::Chrome | Self::Edge) { Self::Chromium } else { self }
    }

    fn names(self) -> Names {
        match self {
            Self::Chromium => Names {
                title: "Chromium",
                commands: &["chromium", "chromium-browser"],
                linux: &["/usr/bin/chromium", "/usr/bin/chromium-browser", "/snap/bin/chromium"],
                macos: "Chromium.app/Contents/MacOS/Chromium",
                windows: r"Chromium\Application\chrome.exe",
            },
            Self::Chrome => Names {
                title: "Chrome",
                commands: &["google-chrome", "google-chrome-stable", "chrome"],
                linux: &["/opt/google/chrome/chrome"],
                macos: "Google Chrome.app/Contents/MacOS/Google Chrome",
                windows: r"Google\Chrome\Application\chrome.exe",
            },
            Self::Edge => Names {
                title: "Edge",
                commands: &["microsoft-edge", "microsoft-edge-stable", "msedge"],
                linux: &["/opt/microsoft/msedge/msedge"],
                macos: "Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
                windows: r"Microsoft\Edge\Application\msedge.exe",
            },
            Self::Firefox => Names {
                title: "Firefox",
                commands: &["firefox", "firefox-esr"],
                linux: &["/usr/bin/firefox", "/usr/bin/firefox-esr", "/opt/firefox/firefox"],
                macos: "Firefox.app/Contents/MacOS/firefox",
                windows: r"Mozilla Firefox\firefox.exe",
            },
            Self::Webkit => Names {
                title: "WebKit",
                commands: &["WebKitWebDriver"],
                linux: &["/usr/bin/WebKitWebDriver"],
                macos: "",
                windows: "",
            },
            Self::Safari => Names { title: "Safari", commands: &["safaridriver"], linux: &[], macos: "", windows: "" },
        }
    }

    fn usual_places(self, system: &str, variable: impl Fn(&str) -> Option<PathBuf>) -> Vec<PathBuf> {
        let names = self.names();
        match system {
            "windows" => {
                let roots = ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"].into_iter().filter_map(variable);
                roots.map(|root| root.join(names.windows)).collect()
            }
            "macos" => {
                let roots = [Some(PathBuf::from("/")), variable("HOME")].into_iter().flatten();
                roots.map(|root| root.join("Applications").join(names.macos)).collect()
            }
            _ => names.linux.iter().map(PathBuf::from).collect(),
        }
    }

    /// Where a browser of the Chromium family keeps its profiles, unless it is told otherwise.
    pub(crate) fn default_profile(self, system: &str, variable: impl Fn(&str) -> Option<PathBuf>) -> Option<PathBuf> {
        let (linux, macos, windows) = match self {
            Self::Chromium => ("chromium", "Chromium", "Chromium"),
            Self::Chrome => ("google-chrome", "Google/Chrome", r"Google\Chrome"),
            Self::Edge => ("microsoft-edge", "Microsoft Edge", r"Microsoft\Edge"),
            Self::Firefox | Self::Webkit | Self::Safari => return None,
        };
        Some(match system {
            "windows" => variable("LOCALAPPDATA")?.join(windows).join("User Data"),
            "macos" => variable("HOME")?.join("Library/Application Support").join(macos),
            _ => variable("XDG_CONFIG_HOME").or_else(|| Some(variable("HOME")?.join(".config")))?.join(linux),
        })
    }

    /// What an executable is, for a user who has not said.
    pub fn guess(executable: &Path) -> Self {
        let name = executable.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let signs = [
            ("firefox", Self::Firefox),
            ("minibrowser", Self::Webkit),
            ("webkit", Self::Webkit),
            ("safari", Self::Safari),
        ];
        signs.into_iter().find(|(sign, _)| name.contains(sign)).map_or(Self::Chromium, |(_, brand)| brand)
    }

    fn find(self) -> Option<(Self, PathBuf)> {
        let on_path = self.names().commands.iter().find_map(|command| which::which(command).ok());
        on_path
            .or_else(|| {
                let places = self.usual_places(env::consts::OS, |name| env::var_os(name).map(PathBuf::from));
                places.into_iter().find(|path| Path::is_file(path))
            })
            .map(|path| (self, path))
    }
}

impl FromStr for Brand {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|brand| brand.names().title.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| {
            format!("{name:?} is not a browser that webhelm can start: use chromium, chrome, edge, firefox, webkit or safari")
        })
    }
}

/// The executable, or the driver, of the given browser, or of the first that is installed.
pub fn find(brand: Option<Brand>) -> Result<(Brand, PathBuf)> {
    match brand {
        Some(brand) => brand.find().ok_or(match brand {
            Brand::Webkit => {
                Error::NoDriver { wanted: "WebKitWebDriver", remedy: "to install it (on Debian, webkit2gtk-driver)" }
            }
            Brand::Safari => Error::NoDriver {
                wanted: "safaridriver",
                remedy: "to run webhelm on macOS, after safaridriver --enable",
            },
            _ => Error::NotInstalled { wanted: brand.names().title },
        }),
        None => {
            let found = Brand::ALL.into_iter().find_map(Brand::find);
            found.ok_or(Error::NotInstalled { wanted: "Chromium, Chrome, Edge, Firefox or WebKit" })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_has_its_usual_places() {
        let variable = |name: &str| (name != "ProgramFiles").then(|| PathBuf::from(name));
        let edge = r"Microsoft\Edge\Application\msedge.exe";
        assert_eq!(
            Brand::Edge.usual_places("windows", variable),
            [Path::new("ProgramFiles(x86)").join(edge), Path::new("LOCALAPPDATA").join(edge)]
        );
        let chrome = "Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
        assert_eq!(
            Brand::Chrome.usual_places("macos", variable),
            [Path::new("/").join(chrome), Path::new("HOME").join(chrome)]
        );
        assert_eq!(Brand::Chrome.usual_places("linux", variable), [Path::new("/opt/google/chrome/chrome")]);
    }
}
