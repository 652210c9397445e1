//! The built binary, spoken to as an MCP client would.

use std::{
    cell::{Cell, RefCell},
    fs,
    io::{BufRead, BufReader, Write},
    path::{Path, PathBuf},
    process::{Child, ChildStdin, Command, Stdio},
    sync::mpsc,
    thread,
};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Beside, Engine, PATIENCE, Reply, Screen, comes_true, pool::PAGE_TOOLS, transcribe, visible_folder};

/// A slash marks a name that has no toolset's prefix.
pub(super) fn full_name(tool: &str) -> String {
    let whole =
        tool.strip_prefix('/').or(Some(tool).filter(|tool| tool.starts_with("ie_") || tool.starts_with("simscale_")));
    whole.map_or_else(|| format!("browser_{tool}"), str::to_owned)
}

pub fn hello(capabilities: Value) -> Value {
    json!({ "protocolVersion": "2025-06-18", "capabilities": capabilities, "clientInfo": { "name": "test", "version": "1" } })
}

/// What a client of the revision without a greeting sends with every request.
pub fn stateless_meta(capabilities: Value) -> Value {
    json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": capabilities,
        "io.modelcontextprotocol/clientInfo": { "name": "test", "version": "1" },
    })
}

/// Writes each file into the working directory, under its flag's name, and passes it.
pub fn give_files<'a>(command: &'a mut Command, files: &[(&str, &str)]) -> &'a mut Command {
    for (flag, content) in files {
        let name = format!("{}.txt", flag.trim_start_matches('-'));
        fs::write(command.get_current_dir().unwrap().join(&name), content).unwrap();
        command.args([*flag, &name]);
    }
    command
}

pub fn audit_in(home: &Path) -> Vec<Value> {
    let log = fs::read_to_string(home.join("state/webhelm/audit.jsonl")).unwrap();
    log.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub struct Server {
    pub process: Child,
    stdin: RefCell<Option<ChildStdin>>,
    lines: mpsc::Receiver<String>,
    /// Messages that came while another was awaited.
    inbox: RefCell<Vec<Value>>,
    last_id: Cell<u64>,
    /// A test has it from the pool.
    pub(super) pooled: Cell<bool>,
    pub greeting: Value,
    pub beside: Beside,
    pub home: TempDir,
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[])
    }

    pub fn with(flags: &[&str]) -> Self {
        Self::configured(|command| command.args(flags))
    }

    pub fn configured(configure: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        Self::on(Engine::chosen(), configure)
    }

    /// With a file for each of these flags, such as `("--policy", "version = 1")`.
    pub fn with_files(files: &[(&str, &str)], flags: &[&str]) -> Self {
        Self::configured(|command| give_files(command, files).args(flags))
    }

    pub fn on(engine: Engine, configure: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        Self::ungreeted(engine, configure).greeted(json!({}))
    }

    pub fn headed(engine: Engine, screen: &Screen) -> Self {
        Self::on(engine, |command| {
            let mut headed = Command::new(command.get_program());
            headed.args(command.get_args().map(|flag| if flag == "--headless" { "--headed".as_ref() } else { flag }));
            headed.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
            headed.current_dir(command.get_current_dir().unwrap()).env("DISPLAY", &screen.display);
            *command = headed;
            command
        })
    }

    pub fn greeted(mut self, capabilities: Value) -> Self {
        self.greeting = self.request("initialize", hello(capabilities))["result"].take();
        self.notify("notifications/initialized", json!({}));
        self
    }

    pub fn ungreeted(engine: Engine, configure: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let home = visible_folder();
        let (mut command, beside) = engine.command(home.path());
        let mut process = configure(&mut command).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (stdout, stdin) = (process.stdout.take().unwrap(), process.stdin.take());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || BufReader::new(stdout).lines().try_for_each(|line| sender.send(line.unwrap())));
        Self {
            process,
            stdin: stdin.into(),
            lines,
            inbox: RefCell::default(),
            last_id: Cell::new(0),
            pooled: Cell::new(false),
            greeting: Value::Null,
            beside,
            home,
        }
    }

    pub fn browser_pid(&self) -> u64 {
        self.beside
            .browser_pid()
            .map(u64::from)
            .or_else(|| self.call("session", json!({})).structured["pid"].as_u64())
            .unwrap()
    }

    /// The file root.
    pub fn root(&self) -> PathBuf {
        self.home.path().join("root")
    }

    pub fn write_line(&self, line: &[u8]) {
        self.stdin.borrow_mut().as_mut().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.write_line(json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string().as_bytes());
    }

    /// Sends a request, and returns its id without waiting.
    pub fn send(&self, method: &str, params: Value) -> u64 {
        if let Some(tool) = params["name"].as_str().filter(|_| self.pooled.get()) {
            assert!(
                PAGE_TOOLS.iter().any(|verb| full_name(verb) == tool),
                "{tool} needs a server of its own, or a place in PAGE_TOOLS"
            );
        }
        let id = self.last_id.get() + 1;
        self.last_id.set(id);
        self.write_line(
            json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string().as_bytes(),
        );
        id
    }

    /// The first message that fits. Every line on stdout must be JSON-RPC.
    pub fn receive(&self, wanted: impl Fn(&Value) -> bool) -> Value {
        let mut inbox = self.inbox.borrow_mut();
        loop {
            if let Some(index) = inbox.iter().position(&wanted) {
                return inbox.remove(index);
            }
            let line = self.lines.recv_timeout(PATIENCE).expect("the server answers");
            let message: Value = serde_json::from_str(&line).expect("stdout carries only JSON");
            assert_eq!(message["jsonrpc"], "2.0");
            inbox.push(message);
        }
    }

    pub fn request(&self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.receive(|message| message["id"] == id)
    }

    /// Starts a call of `browser_<tool>` that asks for progress, under the token `progress`.
    pub fn begin(&self, tool: &str, arguments: Value) -> u64 {
        let meta = json!({ "progressToken": "progress" });
        self.send("tools/call", json!({ "name": format!("browser_{tool}"), "arguments": arguments, "_meta": meta }))
    }

    pub fn await_progress(&self) -> Value {
        self.receive(|message| message["method"] == "notifications/progress")["params"].take()
    }

    pub fn end(&self, id: u64) -> Reply {
        Reply::new(self.receive(|message| message["id"] == id))
    }

    /// Calls `browser_<tool>`, or a tool of another toolset, which must succeed.
    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Reply {
        self.attempt(tool, arguments).succeeded()
    }

    /// The same, for a call that must fail.
    #[track_caller]
    pub fn refused(&self, tool: &str, arguments: Value) -> Reply {
        self.attempt(tool, arguments).refused()
    }

    pub fn attempt(&self, tool: &str, arguments: Value) -> Reply {
        transcribe(format_args!("> {tool} {:.300}", arguments.to_string()));
        Reply::new(self.request("tools/call", json!({ "name": full_name(tool), "arguments": arguments })))
    }

    /// Makes a call that runs a flow, and waits for its end.
    pub fn run_flow(&self, arguments: Value) -> Reply {
        let mut reply = self.attempt("flow", arguments);
        while reply.structured["running"] == true {
            reply = self.attempt("flow", json!({ "action": "status", "timeout_ms": 60_000 }));
        }
        reply
    }

    /// The lines of the audit log in its usual place.
    pub fn audit(&self) -> Vec<Value> {
        audit_in(self.home.path())
    }

    #[track_caller]
    pub fn go(&self, url: &str) -> Reply {
        self.call("navigate", json!({ "url": url }))
    }

    #[track_caller]
    pub fn snapshot(&self) -> Reply {
        self.call("snapshot", json!({}))
    }

    #[track_caller]
    pub fn click(&self, target: &str) -> Reply {
        self.call("click", json!({ "target": target }))
    }

    #[track_caller]
    pub fn refused_click(&self, target: &str) -> Reply {
        self.refused("click", json!({ "target": target }))
    }

    pub fn attempt_fill(&self, fields: &[(&str, &str)]) -> Reply {
        let fields: Vec<_> = fields.iter().map(|(target, value)| json!({ "target": target, "value": value })).collect();
        self.attempt("fill", json!({ "fields": fields }))
    }

    #[track_caller]
    pub fn fill(&self, fields: &[(&str, &str)]) -> Reply {
        self.attempt_fill(fields).succeeded()
    }

    #[track_caller]
    pub fn refused_fill(&self, fields: &[(&str, &str)]) -> Reply {
        self.attempt_fill(fields).refused()
    }

    /// The result of a script: for changing a page behind the agent's back, and for checking its true state.
    #[track_caller]
    pub fn js(&self, script: &str) -> Value {
        self.call("evaluate", json!({ "script": script })).structured["result"].take()
    }

    /// Closes stdin, as a client does when it leaves, and waits for the server to exit.
    pub fn leave(&mut self) -> std::process::ExitStatus {
        self.stdin.take();
        if !comes_true(|| self.process.try_wait().unwrap().is_some()) {
            self.process.kill().unwrap();
            assert!(thread::panicking(), "the server did not exit");
        }
        self.process.wait().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.leave();
    }
}
