//! Browsers that the person started, for the server to attach to.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use serde_json::{Value, json};
use webhelm_engine::process::find;

use super::{LOOPBACK_ONLY, NO_NETWORK, QUICK_START, eventually, quick_firefox};

pub struct RunningChromium {
    pub process: Child,
    pub profile: PathBuf,
}

impl RunningChromium {
    pub fn start(profile: &Path, arguments: &[&str]) -> Self {
        Self::start_as(
            profile,
            Self::command(profile).args(["--headless", "--remote-debugging-port=0"]).args(arguments),
        )
    }

    pub fn command(profile: &Path) -> Command {
        fs::create_dir_all(profile.join("Default")).unwrap();
        let preferences = json!({ "download": { "default_directory": profile.join("Downloads") }, "net": { "network_prediction_options": 2 } });
        fs::write(profile.join("Default/Preferences"), preferences.to_string()).unwrap();
        let mut command = Command::new(find(None).unwrap().1);
        command.args([
            LOOPBACK_ONLY,
            QUICK_START,
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ]);
        command
            .args(["--window-size=1280,860", "--hide-scrollbars"])
            .arg(format!("--user-data-dir={}", profile.display()));
        command.args(webhelm_engine::process::is_root().then_some("--no-sandbox"));
        command.env("TMPDIR", profile.parent().unwrap()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    pub fn start_as(profile: &Path, command: &mut Command) -> Self {
        let _ = fs::remove_file(profile.join("DevToolsActivePort"));
        let running = Self { process: command.spawn().unwrap(), profile: profile.to_owned() };
        eventually("the browser listens", || running.port().is_some());
        running
    }

    /// Opens a tab, as the person would.
    pub fn open_tab(&self, url: &str) {
        self.devtools(
            "PUT",
            &format!("new?{}", url::form_urlencoded::byte_serialize(url.as_bytes()).collect::<String>()),
        );
    }

    /// The tabs, as the browser itself lists them.
    pub fn tabs(&self) -> Vec<Value> {
        self.devtools("GET", "list")
            .as_array()
            .unwrap()
            .iter()
            .filter(|target| target["type"] == "page")
            .cloned()
            .collect()
    }

    /// The browser keeps the connection open, so the answer ends with its JSON.
    fn devtools(&self, method: &str, route: &str) -> Value {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port().unwrap())).unwrap();
        stream.write_all(format!("{method} /json/{route} HTTP/1.1\r\nHost: localhost\r\n\r\n").as_bytes()).unwrap();
        let mut answer = BufReader::new(stream);
        assert!((&mut answer).lines().any(|line| line.unwrap().is_empty()));
        serde_json::Deserializer::from_reader(answer).into_iter().next().unwrap().unwrap()
    }

    pub fn port(&self) -> Option<u16> {
        fs::read_to_string(self.profile.join("DevToolsActivePort")).ok()?.split_once("\n/devtools/")?.0.parse().ok()
    }
}

impl Drop for RunningChromium {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub struct RunningFirefox {
    pub process: Child,
    pub socket: PathBuf,
}

impl RunningFirefox {
    /// Headless, with its debugger server on a socket in the profile.
    pub fn start(profile: &Path, urls: &[&str]) -> Self {
        let socket = profile.join("socket");
        let _ = fs::remove_file(&socket);
        let running =
            Self::spawn(Self::command(profile, socket.to_str().unwrap(), false).arg("--headless").args(urls), &socket);
        eventually("the browser listens", || socket.exists());
        running
    }

    pub fn spawn(command: &mut Command, socket: &Path) -> Self {
        Self { process: command.spawn().unwrap(), socket: socket.to_owned() }
    }

    /// With `prompt`, it asks the person about each connection.
    pub fn command(profile: &Path, server: &str, prompt: bool) -> Command {
        Self::command_of(&quick_firefox(), profile, server, prompt)
    }

    pub fn command_of(program: &Path, profile: &Path, server: &str, prompt: bool) -> Command {
        fs::create_dir_all(profile.join("Downloads")).unwrap();
        let preferences = json!({
            "devtools.debugger.remote-enabled": true,
            "devtools.chrome.enabled": true,
            "devtools.debugger.prompt-connection": prompt,
            "browser.download.folderList": 2,
            "browser.download.dir": profile.join("Downloads"),
            "ui.useOverlayScrollbars": 1,
            // A profile that has been used before.
            "browser.aboutwelcome.enabled": false,
            "browser.preonboarding.enabled": false,
            "browser.shell.checkDefaultBrowser": false,
            "browser.startup.homepage_override.mstone": "ignore",
            "datareporting.policy.dataSubmissionEnabled": false,
            // No traffic but the pages' own, and a quick start.
            "app.normandy.enabled": false,
            "browser.newtabpage.enabled": false,
            "browser.newtab.preload": false,
            "browser.region.network.url": "",
            "browser.safebrowsing.downloads.enabled": false,
            "browser.safebrowsing.malware.enabled": false,
            "browser.safebrowsing.phishing.enabled": false,
            "browser.topsites.contile.enabled": false,
            "datareporting.healthreport.uploadEnabled": false,
            "datareporting.usage.uploadEnabled": false,
            "dom.ipc.processPrelaunch.enabled": false,
            "dom.push.connection.enabled": false,
            "extensions.getAddons.cache.enabled": false,
            "media.gmp-manager.updateEnabled": false,
            "network.captive-portal-service.enabled": false,
            "network.connectivity-service.enabled": false,
            "services.settings.server": "data:,#remote-settings-dummy/v1",
        });
        let lines =
            preferences.as_object().unwrap().iter().map(|(name, value)| format!("user_pref({name:?}, {value});\n"));
        fs::write(profile.join("user.js"), lines.collect::<String>()).unwrap();
        let mut command = Command::new(program);
        command.args(["--no-remote", "--start-debugger-server", server, "--profile"]).arg(profile);
        command.args(["--width", "1280", "--height", "806"]).envs(NO_NETWORK).env("MOZ_CRASHREPORTER_DISABLE", "1");
        command.env("TMPDIR", profile.parent().unwrap()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }
}

impl Drop for RunningFirefox {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
