//! The options of `start_browser`. The agent chooses them, so none may run a program or undo the policy.

use std::path::{self, PathBuf};

use webhelm_engine::{
    Launch, Route, Size,
    process::{self, Brand},
};
use webhelm_page::{VIEWPORT_SIDES, text};

/// Parts of the names of flags that run, or load, a program of the caller's choosing.
const RUNNING: [&str; 14] = [
    "cmd-prefix",
    "launcher",
    "-path",
    "gdb",
    "debugger",
    "plugin",
    "load-extension",
    "load-component",
    "load-apps",
    "extensions-except",
    "xpcshell",
    "contentproc",
    "backgroundtask",
    "native-messaging",
];

/// The same, as whole names. The last four are those of the shell scripts that distributions put before a browser.
const ALSO_RUNNING: [&str; 9] = ["type", "app", "override", "greomni", "appomni", "g", "d", "a", "debug"];

/// Parts of the names of flags that open a debugging port, or let a local page read hidden files.
const OPENING: [&str; 5] = ["remote-debugging", "marionette", "file-access", "web-security", "system-access"];

/// All that is allowed where a policy or a file root is in force.
const HARMLESS: [&str; 13] = [
    "window-size",
    "window-position",
    "width",
    "height",
    "start-maximized",
    "lang",
    "disable-gpu",
    "disable-dev-shm-usage",
    "disable-extensions",
    "disable-notifications",
    "disable-infobars",
    "mute-audio",
    "force-device-scale-factor",
];

#[derive(Debug, Default, PartialEq)]
pub struct Options {
    headless: Option<bool>,
    arguments: Vec<String>,
    profile: Option<PathBuf>,
    size: Option<Size>,
}

impl Options {
    pub fn read(brand: Brand, headless: Option<bool>, written: Vec<String>, restricted: bool) -> Result<Self, String> {
        let mut options = Self { headless, ..Self::default() };
        let mut written =
            written.into_iter().map(|argument| argument.trim().to_owned()).filter(|argument| !argument.is_empty());
        while let Some(argument) = written.next() {
            let (flag, value) = argument.split_once('=').unwrap_or((&argument, ""));
            let name = flag.trim_start_matches(['-', '/']).to_lowercase();
            let refused = |why: &str| Err(format!("No browser was started: {} {why}.", text::excerpt(&argument)));
            // Firefox takes a flag's value as the next argument, and chromedriver adds the dashes that a flag lacks.
            let is_value = brand == Brand::Firefox && !argument.starts_with(['-', '/']);
            let app_window = name == "app" && brand != Brand::Firefox;
            if (RUNNING.iter().any(|part| name.contains(part)) || ALSO_RUNNING.contains(&&*name))
                && !is_value
                && !app_window
                && !name.starts_with("disable-plugins")
            {
                return refused("could run another program. Leave it out");
            } else if OPENING.iter().any(|part| name.contains(part)) && !is_value {
                return refused("would open the browser to other accounts, or its pages to every file. Leave it out");
            } else if name == "headless" {
                options.headless = Some(true);
                continue;
            } else if restricted && !HARMLESS.contains(&&*name) && argument.parse::<u32>().is_err() {
                return refused(
                    "could undo the policy or the file root. Only the user can give it, with --browser-arg",
                );
            } else if matches!(&*name, "user-data-dir" | "profile") {
                let folder = Some(value.to_owned()).filter(|value| !value.is_empty()).or_else(|| written.next());
                options.profile = Some(
                    folder.and_then(|folder| path::absolute(folder).ok()).ok_or(format!("{flag} needs a folder."))?,
                );
                continue;
            }
            if let ("window-size", Some((width, height))) = (&*name, value.split_once([',', 'x'])) {
                let side = |side: &str| side.trim().parse().ok().filter(|side| VIEWPORT_SIDES.contains(side));
                options.size = side(width).zip(side(height)).map(|(width, height)| Size { width, height });
            }
            let dashed = brand == Brand::Firefox || argument.starts_with('-');
            options.arguments.push(if dashed { argument } else { format!("--{argument}") });
        }
        Ok(options)
    }

    /// Where there is no display, or the user has said `--headless`, there is no window whatever the agent asks.
    pub fn apply(self, launch: &mut Launch) {
        launch.headless |= self.headless == Some(true);
        launch.viewport = launch.viewport.or(self.size.filter(|_| launch.headless));
        launch.user_data_dir = self.profile.or(launch.user_data_dir.take());
        launch.arguments.splice(..0, self.arguments);
        // Chrome stands for whichever of its family is installed.
        if matches!(launch.route, Route::Start) && launch.brand == Some(Brand::Chrome) && launch.executable.is_none() {
            let family = [Brand::Chrome, Brand::Chromium, Brand::Edge];
            launch.brand = family.into_iter().find(|brand| process::find(Some(*brand)).is_ok()).or(launch.brand);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(brand: Brand, arguments: &[&str], restricted: bool) -> Result<Options, String> {
        Options::read(brand, None, arguments.iter().map(|argument| (*argument).to_owned()).collect(), restricted)
    }

    #[test]
    fn flags_that_run_a_program_are_refused_in_every_spelling() {
        for flag in [
            "--renderer-cmd-prefix=sh",
            " -GPU-Launcher=sh",
            "utility-cmd-prefix=sh",
            "/browser-subprocess-path=x",
            "-g",
        ] {
            assert!(read(Brand::Chrome, &[flag], false).unwrap_err().contains("another program"), "{flag}");
        }
        for flag in ["-app", "--debugger", "/xpcshell"] {
            assert!(read(Brand::Firefox, &[flag, "x"], false).is_err(), "{flag}");
        }
    }

    #[test]
    fn other_flags_pass_unless_there_is_a_policy() {
        let options =
            read(Brand::Chrome, &["headless=new", "window-size=800,600", "--proxy-server=p:1"], false).unwrap();
        assert_eq!((options.headless, options.size), (Some(true), Some(Size { width: 800, height: 600 })));
        assert_eq!(options.arguments, ["--window-size=800,600", "--proxy-server=p:1"]);
        assert_eq!(read(Brand::Firefox, &["-width", "800"], true).unwrap().arguments, ["-width", "800"]);
        assert!(
            ["--proxy-server=p:1", "--user-data-dir=x"].iter().all(|flag| read(Brand::Chrome, &[flag], true).is_err())
        );
    }
}
