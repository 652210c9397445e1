//! A screen of the test's own, with a person at it.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use super::{Reply, Server, json, signal};

pub struct Screen {
    xvfb: Child,
    pub display: String,
}

impl Screen {
    pub fn start() -> Self {
        let mut command = Command::new("Xvfb");
        // A key that closes its window may stay down, and must not repeat in the next.
        command
            .args(["-r", "-displayfd", "1", "-screen", "0", "1280x900x24"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut xvfb = command.spawn().expect("scripts/test installs Xvfb");
        let number = BufReader::new(xvfb.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { xvfb, display: format!(":{number}") }
    }

    /// Makes a call, and works the mouse and keys each second until it is answered.
    pub fn during(&self, server: &Server, person: impl Fn(&Self) -> String) -> Reply {
        let call = server.begin("snapshot", json!({}));
        loop {
            let message =
                server.receive(|message| message["id"] == call || message["method"] == "notifications/progress");
            if message["id"] == call {
                return Reply::new(message);
            }
            person(self);
        }
    }

    /// Takes the keyboard from every window, as when the person turns to another program.
    pub fn unfocus(&self) {
        self.xdotool("mousemove 1279 899 search --maxdepth 0 --name .* windowfocus --sync");
    }

    /// Clicks the button in the bottom right corner of the window with this title.
    pub fn confirm(&self, title: &str) -> String {
        let find = format!("search --onlyvisible --name {title}");
        let geometry = self.xdotool(&format!("{find} getwindowgeometry --shell"));
        let side = |name| geometry.lines().find_map(|line| line.strip_prefix(name)?.parse::<i32>().ok()).unwrap_or(0);
        self.xdotool(&format!("{find} mousemove --window %1 {} {} click 1", side("WIDTH=") - 45, side("HEIGHT=") - 28))
    }

    pub fn xdotool(&self, moves: &str) -> String {
        let output = Command::new("xdotool").args(moves.split_whitespace()).env("DISPLAY", &self.display).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        signal("TERM", self.xvfb.id().into());
        let _ = self.xvfb.wait();
    }
}
