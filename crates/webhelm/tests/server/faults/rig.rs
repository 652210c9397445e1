//! A server on one engine, with what the person runs beside it, and the ways to harm either.

use std::{
    fs,
    net::{Shutdown, TcpStream},
};

use rustix::process::{Pid, PidfdFlags, PidfdGetfdFlags, pidfd_getfd, pidfd_open};
use tempfile::TempDir;

use super::relay::Relay;
use crate::harness::*;

/// What the person has started for the server to connect to.
enum Person {
    Nothing,
    Chromium(RunningChromium),
    Firefox(RunningFirefox),
    Driver(Driver),
}

pub struct Rig {
    engine: Engine,
    pub server: Server,
    pub relay: Relay,
    person: Person,
    /// Every process that the server has been seen to have under it.
    started: Vec<u64>,
    home: TempDir,
}

fn serve(engine: Engine, relay: &Relay, home: &TempDir) -> Server {
    let (place, url) = (format!("127.0.0.1:{}", relay.port), format!("http://127.0.0.1:{}", relay.port));
    let (launched, flags) = match engine {
        Engine::CdpAttached => (Engine::Unset, vec!["--cdp".into(), url]),
        Engine::Rdp => (Engine::Unset, vec!["--rdp".into(), place]),
        Engine::ChromedriverClassic => {
            let classic = ["--webdriver".into(), url, r#"--capabilities={"webSocketUrl": false}"#.into()];
            (Engine::Unset, chromium_arguments().map(|flag| format!("--browser-arg={flag}")).chain(classic).collect())
        }
        launched => (launched, Vec::new()),
    };
    Server::on(launched, |command| command.args(flags).env("TMPDIR", home.path().join("tmp")))
}

impl Rig {
    pub fn new(engine: Engine) -> Self {
        let (relay, home) = (Relay::start(), tempfile::tempdir().unwrap());
        fs::create_dir(home.path().join("tmp")).unwrap();
        let server = serve(engine, &relay, &home);
        let mut rig = Self { engine, server, relay, person: Person::Nothing, started: Vec::new(), home };
        rig.ask_the_user();
        rig
    }

    /// The person starts their browser or driver anew.
    pub fn ask_the_user(&mut self) {
        self.person = Person::Nothing;
        let folder = tempfile::tempdir_in(self.home.path()).unwrap().keep();
        (*self.relay.goal.lock(), self.person) = match self.engine {
            Engine::CdpAttached => {
                let chromium = RunningChromium::start(&folder.join("person"), &["about:blank"]);
                (chromium.port().unwrap().to_string(), Person::Chromium(chromium))
            }
            Engine::Rdp => {
                let firefox = RunningFirefox::start(&folder.join("person"), &["about:blank"]);
                (firefox.socket.display().to_string(), Person::Firefox(firefox))
            }
            Engine::ChromedriverClassic => {
                let driver = Driver::chromium(&folder);
                (driver.url.rsplit(':').next().unwrap().to_owned(), Person::Driver(driver))
            }
            _ => (String::new(), Person::Nothing),
        };
    }

    /// The browser or driver that the server speaks to, and then all under it.
    pub fn family(&mut self) -> Vec<u64> {
        self.started.extend(descendants(self.server.process.id().into()));
        let head = match &self.person {
            Person::Nothing => self.server.browser_pid(),
            Person::Chromium(RunningChromium { process, .. })
            | Person::Firefox(RunningFirefox { process, .. })
            | Person::Driver(Driver { process, .. }) => process.id().into(),
        };
        [vec![head], descendants(head)].concat()
    }

    pub fn kill_browser(&self, family: &[u64]) {
        let is_browser = |pid: &&u64| {
            let name = fs::read_to_string(format!("/proc/{pid}/comm")).unwrap_or_default();
            ["chromium", "chrome\n", "firefox", "MiniBrowser"].iter().any(|start| name.starts_with(start))
        };
        family.iter().filter(is_browser).for_each(|pid| signal("KILL", *pid));
    }

    pub fn kill_renderers(&self, family: &[u64]) {
        descendants(family[0]).into_iter().filter(is_renderer).for_each(|pid| signal("KILL", pid));
    }

    /// What a driver of the person's leaves behind is not the server's to end.
    pub fn kill_driver(&self, family: &[u64]) {
        let doomed = if matches!(self.person, Person::Driver(_)) { family } else { &family[..1] };
        doomed.iter().for_each(|pid| signal("KILL", *pid));
    }

    /// No relay can stand between the server and a Firefox that it has started, so there its own socket is shut.
    pub fn cut(&self) {
        if self.engine != Engine::Bidi {
            return self.relay.cut();
        }
        let server = pidfd_open(Pid::from_child(&self.server.process), PidfdFlags::empty()).unwrap();
        let files = fs::read_dir(format!("/proc/{}/fd", self.server.process.id())).unwrap().flatten();
        let numbers = files.map(|file| file.file_name().to_str().unwrap().parse().unwrap());
        let copies = numbers.filter_map(|number| pidfd_getfd(&server, number, PidfdGetfdFlags::empty()).ok());
        let sockets = copies.map(TcpStream::from).filter(|socket| socket.peer_addr().is_ok());
        assert_eq!(sockets.flat_map(|socket| socket.shutdown(Shutdown::Both)).count(), 1, "this needs leave to ptrace");
    }

    /// Kills the server, and starts another, as a client does.
    pub fn replace_server(&mut self) {
        self.server.process.kill().unwrap();
        self.await_end();
        self.server = serve(self.engine, &self.relay, &self.home);
    }

    fn await_end(&mut self) {
        self.server.leave();
        eventually("all that the server started has ended", || !self.started.iter().any(|pid| runs(*pid)));
        self.started.clear();
    }

    pub fn leaves_nothing(mut self) {
        let head = self.family()[0];
        self.await_end();
        assert_eq!(runs(head), !matches!(self.person, Person::Nothing), "only what the person started runs on");
        let left = fs::read_dir(self.home.path().join("tmp")).unwrap().map(|entry| entry.unwrap().file_name());
        let ours = left.map(|name| name.into_string().unwrap()).filter(|name| name.starts_with("webhelm"));
        let profiles: Vec<_> = ours.filter(|name| !name.starts_with("webhelm-sessions")).collect();
        assert!(profiles.is_empty(), "{profiles:?} are left");
    }
}
