//! Where installed browsers are.

use std::{
    env, fs,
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
    /// Edge in IE mode.
    Ie,
}

/// What a browser is called on each system. For WebKit, Safari and IE mode, which their drivers start, these name the driver.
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
    /// Those that are looked for when the user names none, in order.
    pub const ALL: [Self; 6] = [Self::Chromium, Self::Chrome, Self::Edge, Self::Firefox, Self::Webkit, Self::Safari];

    pub fn needs_driver(self) -> bool {
        matches!(self, Self::Webkit | Self::Safari | Self::Ie)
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
                linux: &["/usr/bin/firefox", "/usr/bin/firefox-esr", "/opt/firefox/firefox", "/snap/bin/firefox"],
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
            Self::Ie => Names { title: "IE", commands: &["IEDriverServer"], linux: &[], macos: "", windows: "" },
        }
    }

    fn usual_places(self, system: &str, variable: impl Fn(&str) -> Option<PathBuf>) -> Vec<PathBuf> {
        let names = self.names();
        match system {
            "windows" if self == Self::Ie => cached_ie_drivers(variable),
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
            Self::Firefox | Self::Webkit | Self::Safari | Self::Ie => return None,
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
            ("iedriver", Self::Ie),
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

/// The drivers that Selenium Manager has fetched: 32-bit ones first, which IE's content process needs, then the newest.
fn cached_ie_drivers(variable: impl Fn(&str) -> Option<PathBuf>) -> Vec<PathBuf> {
    let cache = variable("SE_CACHE_PATH").or_else(|| Some(variable("USERPROFILE")?.join(".cache").join("selenium")));
    let number = |version: &fs::DirEntry| -> Vec<u32> {
        version.file_name().to_string_lossy().split('.').map_while(|part| part.parse().ok()).collect()
    };
    let of_system = |system| {
        let folder = cache.as_ref().and_then(|cache| fs::read_dir(cache.join("IEDriverServer").join(system)).ok());
        let mut versions: Vec<_> = folder.into_iter().flatten().flatten().collect();
        versions.sort_by_key(|version| std::cmp::Reverse(number(version)));
        versions.into_iter().map(|version| version.path().join("IEDriverServer.exe"))
    };
    ["win32", "win64"].into_iter().flat_map(of_system).collect()
}

impl FromStr for Brand {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found =
            Self::ALL.into_iter().chain([Self::Ie]).find(|brand| brand.names().title.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| {
            format!("{name:?} is not a browser that webhelm can start: use chromium, chrome, edge, firefox, webkit, safari or ie")
        })
    }
}

/// The executable, or the driver, of the given browser, or of the first that is installed.
pub fn find(brand: Option<Brand>) -> Result<(Brand, PathBuf)> {
    let has = |program: &str| which::which(program).is_ok();
    match brand {
        Some(brand) => brand.find().ok_or_else(|| match brand {
            Brand::Webkit => {
                Error::NoDriver { wanted: "WebKitWebDriver", remedy: "to install it (on Debian, webkit2gtk-driver)" }
            }
            Brand::Safari => Error::NoDriver {
                wanted: "safaridriver",
                remedy: "to run webhelm on macOS, after safaridriver --enable",
            },
            Brand::Ie => Error::NoDriver {
                wanted: "IEDriverServer.exe",
                remedy: "to get the 32-bit Internet Explorer Driver Server from https://www.selenium.dev/downloads/ and \
                         put it on PATH",
            },
            _ => Error::NotInstalled { wanted: brand.names().title, remedy: how_to_install(brand, has) },
        }),
        None => {
            let found = Brand::ALL.into_iter().find_map(Brand::find);
            let wanted = "Chromium, Chrome, Edge, Firefox or WebKit";
            found.ok_or_else(|| Error::NotInstalled { wanted, remedy: how_to_install(Brand::Chromium, has) })
        }
    }
}

/// Each package manager's command, with its names for Chromium, Chrome, Edge and Firefox. Ubuntu has those only as snaps.
const INSTALLERS: [(&str, [&str; 4]); 7] = [
    ("winget install", ["Google.Chrome", "Google.Chrome", "Microsoft.Edge", "Mozilla.Firefox"]),
    ("sudo snap install", ["chromium", "", "", "firefox"]),
    ("sudo apt-get install", ["chromium", "", "", "firefox-esr"]),
    ("sudo dnf install", ["chromium", "", "", "firefox"]),
    ("sudo pacman -S", ["chromium", "", "", "firefox"]),
    ("sudo zypper install", ["chromium", "", "", "MozillaFirefox"]),
    ("brew install --cask", ["google-chrome", "google-chrome", "microsoft-edge", "firefox"]),
];

fn how_to_install(brand: Brand, has: impl Fn(&str) -> bool) -> String {
    let column = [Brand::Chromium, Brand::Chrome, Brand::Edge, Brand::Firefox].iter().position(|known| *known == brand);
    let is_here = |command: &str| command.split(' ').find(|word| *word != "sudo").is_some_and(&has);
    let installer = INSTALLERS.iter().find(|(command, _)| is_here(command));
    match installer.zip(column).map(|((command, packages), column)| (command, packages[column])) {
        Some((command, package)) if !package.is_empty() => format!("run `{command} {package}`"),
        _ => "install it".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_browser_has_the_command_of_this_systems_package_manager() {
        let with = |brand, programs: &[&str]| how_to_install(brand, |program| programs.contains(&program));
        assert_eq!(with(Brand::Chromium, &["apt-get"]), "run `sudo apt-get install chromium`");
        assert_eq!(with(Brand::Firefox, &["apt-get", "snap"]), "run `sudo snap install firefox`");
        assert_eq!(with(Brand::Chromium, &["winget"]), "run `winget install Google.Chrome`");
        assert_eq!([with(Brand::Edge, &["dnf"]), with(Brand::Chromium, &[])], ["install it"; 2]);
    }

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
