//! JSON-RPC lines on stdin and stdout. rmcp's own transport drops a malformed line without a word; this one answers it.

use std::{
    io::{self, BufRead, Write},
    sync::mpsc,
    thread,
    time::Duration,
};

use rmcp::{
    RoleServer,
    model::{ClientJsonRpcMessage, ServerJsonRpcMessage},
    transport::Transport,
};
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::input::{Line, next_line};

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

enum Outgoing {
    Line(Vec<u8>),
    Flushed(oneshot::Sender<()>),
}

/// The one way to stdout.
#[derive(Clone)]
pub struct Output(mpsc::Sender<Outgoing>);

impl Output {
    fn send(&self, message: &impl serde::Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        self.0.send(Outgoing::Line(line)).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    /// Waits until what was sent has been written, unless the client has stopped reading.
    pub async fn flush(&self) {
        let (done, flushed) = oneshot::channel();
        let _ = self.0.send(Outgoing::Flushed(done));
        let _ = tokio::time::timeout(Duration::from_secs(1), flushed).await;
    }
}

pub struct Stdio {
    incoming: tokio::sync::mpsc::Receiver<ClientJsonRpcMessage>,
    output: Output,
}

impl Stdio {
    pub fn open() -> (Self, Output) {
        let (outgoing, queue) = mpsc::channel();
        let (messages, incoming) = tokio::sync::mpsc::channel(16);
        let output = Output(outgoing);
        thread::spawn(move || {
            let mut stdout = io::stdout().lock();
            queue.into_iter().try_for_each(|outgoing| match outgoing {
                Outgoing::Line(line) => stdout.write_all(&line).and_then(|()| stdout.flush()),
                Outgoing::Flushed(done) => done.send(()).or(Ok(())),
            })
        });
        let errors = output.clone();
        thread::spawn(move || {
            read_lines(io::stdin().lock(), &errors, |message| messages.blocking_send(message).is_ok())
        });
        (Self { incoming, output: output.clone() }, output)
    }
}

fn read_lines(
    mut input: impl BufRead,
    output: &Output,
    mut deliver: impl FnMut(ClientJsonRpcMessage) -> bool,
) -> io::Result<()> {
    let mut begun = false;
    while let Some(line) = next_line(&mut input)? {
        let Line::Whole(line) = line else {
            output.send(&error(&Value::Null, INVALID_REQUEST, "The line is longer than 16 MiB. Send less at once."))?;
            continue;
        };
        match parse(&line) {
            Err(error) => output.send(&error)?,
            Ok(Some(message)) => {
                // rmcp gives up on a client that opens with a response.
                begun |= matches!(message, ClientJsonRpcMessage::Request(_));
                if begun && !deliver(message) {
                    return Ok(());
                }
            }
            Ok(None) => {}
        }
    }
    Ok(())
}

/// A message; nothing, for a line that gets no answer; or the error to answer with.
fn parse(line: &[u8]) -> Result<Option<ClientJsonRpcMessage>, Value> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    if line.is_empty() {
        return Ok(None);
    }
    let json: Value = serde_json::from_slice(line).map_err(|cause| {
        error(
            &Value::Null,
            PARSE_ERROR,
            &format!("The line is not JSON: {cause}. Send each JSON-RPC message on one line."),
        )
    })?;
    let (id, method) = (json.get("id"), json.get("method"));
    match serde_json::from_slice(line) {
        Ok(ClientJsonRpcMessage::Notification(_)) | Err(_) if id.is_some() && method.is_some() => {}
        Ok(message) => return Ok(Some(message)),
        // To answer a notification or a response could start an endless exchange.
        Err(_) if method.is_some() || json.get("error").or(json.get("result")).is_some() => return Ok(None),
        Err(_) => {}
    }
    let advice = r#"This is not a JSON-RPC request. Send one object with "jsonrpc": "2.0", id, method and params."#;
    Err(error(id.filter(|id| id.is_string() || id.is_number()).unwrap_or(&Value::Null), INVALID_REQUEST, advice))
}

fn error(id: &Value, code: i32, message: &str) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        std::future::ready(self.output.send(&message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
