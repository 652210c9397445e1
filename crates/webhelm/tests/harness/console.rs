//! The console of a server on stdio, reached as its page reaches it.

use std::process::Command;

use serde_json::{Value, json};

use super::{Server, eventually, http};

pub struct ConsoleApi {
    pub link: String,
}

impl ConsoleApi {
    /// It counts as open from now on.
    pub fn of(server: &Server) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_webhelm"));
        let printed =
            command.arg("console").env("XDG_STATE_HOME", server.home.path().join("state")).output().unwrap().stdout;
        let printed = String::from_utf8(printed).unwrap();
        let console = Self { link: printed.trim().rsplit(' ').next().unwrap().to_owned() };
        console.get("news");
        console
    }

    fn request(&self, method: &str, route: &str, body: &str) -> Value {
        let (origin, token) = self.link.split_once('#').unwrap();
        let answer = http(
            method,
            &format!("{origin}api/{route}"),
            &[("X-Console-Token", token), ("Content-Type", "application/json")],
            body,
        );
        serde_json::from_str(&answer.body).unwrap_or_else(|_| panic!("{route}: {}", answer.body))
    }

    pub fn get(&self, route: &str) -> Value {
        self.request("GET", route, "")
    }

    /// For the default session.
    pub fn post(&self, route: &str, mut body: Value) -> Value {
        body["session"] = "default".into();
        self.request("POST", route, &body.to_string())
    }

    pub fn await_handover(&self) {
        eventually("the page is the person's", || self.get("news")["handovers"] != json!([]));
    }

    pub fn send(&self, events: Value) {
        self.post("input", json!({ "takes": true, "events": events }));
    }

    /// A line break is Enter.
    pub fn type_in(&self, text: &str) {
        self.send(text.chars().map(|key| json!({ "kind": "key", "key": if key == '\n' { "Enter".into() } else { key.to_string() }, "modifiers": [] })).collect());
    }

    /// The control in the picture that has these words in its label.
    pub fn mark(&self, words: &str) -> Value {
        let mut found = None;
        eventually("the picture has it", || {
            let marks = self.get("view?session=default")["view"]["marks"].as_array().cloned().unwrap_or_default();
            found = marks.into_iter().find(|mark| mark["label"].as_str().unwrap().contains(words));
            found.is_some()
        });
        found.unwrap()
    }

    pub fn click(&self, words: &str) {
        let mark = self.mark(words);
        let [x, y] =
            ["x", "y"].map(|axis| (mark["from"][axis].as_f64().unwrap() + mark["to"][axis].as_f64().unwrap()) / 2.0);
        self.send(
            ["down", "up"]
                .map(|kind| json!({ "kind": kind, "at": { "x": x, "y": y }, "button": "left", "count": 1 }))
                .into(),
        );
    }
}
