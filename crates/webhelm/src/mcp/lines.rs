//! selenium-mcp's own protocol: JSON commands on stdin, one after another, and a line of JSON for each.

use std::{
    io::{self, BufRead, Write},
    thread,
    time::Duration,
};

use base64::{Engine as _, prelude::BASE64_STANDARD};
use serde_json::{Map, Value, json};
use tokio::sync::mpsc;
use webhelm_page::{Reply, text};

use super::{
    input::{LONGEST_LINE, Line, next_line},
    service::{Caller, Service},
};
use crate::{
    sessions::Client,
    toolsets::{SELENIUM_NAME, STATUS_URI, ToolCall},
};

const LONGEST_COMMAND: usize = LONGEST_LINE;

/// A program that has sent half a command waits for its error. A person who types one starts with a lone brace.
const REST_PATIENCE: Duration = Duration::from_secs(1);

/// Joins the lines of a command that is printed over several.
#[derive(Default)]
struct Commands(String);

impl Commands {
    /// The commands that end with this line, or why they are none.
    fn take(&mut self, line: &str) -> Vec<Result<Value, String>> {
        let line = line.trim_start_matches('\u{feff}').trim_end();
        let is_command = || serde_json::from_str::<Value>(line).is_ok_and(|json| json.get("type").is_some());
        let starts_anew = (line == "{" && !self.0.ends_with([':', '['])) || (line.starts_with('{') && is_command());
        let mut ended = Vec::from_iter(starts_anew.then(|| self.flush()).flatten());
        if !line.is_empty() {
            self.0 = format!("{}\n{line}", self.0).trim_start().to_owned();
            match serde_json::from_str::<serde::de::IgnoredAny>(&self.0) {
                // The rest of a faulty command belongs to it, and gets no errors of its own.
                Err(error)
                    if self.0.len() < LONGEST_COMMAND && (error.is_eof() || (self.is_typed() && line != "}")) => {}
                _ => ended.extend(self.flush()),
            }
        }
        ended
    }

    fn is_typed(&self) -> bool {
        self.0 == "{" || self.0.starts_with("{\n")
    }

    fn flush(&mut self) -> Option<Result<Value, String>> {
        let command = Some(std::mem::take(&mut self.0)).filter(|command| !command.is_empty())?;
        Some(serde_json::from_str(&command).map_err(|cause| format!("That is not JSON: {cause}.")))
    }
}

pub async fn serve(service: &Service) -> io::Result<()> {
    let tools = service
        .offer
        .tools()
        .map(|(tool, schema)| json!({ "name": tool.name, "description": tool.about, "parameters": schema }));
    send(json!({ "name": SELENIUM_NAME, "version": env!("CARGO_PKG_VERSION"), "tools": tools.collect::<Value>() }))
        .await?;
    let (sender, mut lines) = mpsc::channel(16);
    thread::spawn(move || read_lines(io::stdin().lock(), |line| sender.blocking_send(line).is_ok()));
    let (mut commands, mut open) = (Commands::default(), true);
    while open {
        let hurried = !commands.0.is_empty() && !commands.is_typed();
        let ended = tokio::select! {
            line = lines.recv() => {
                open = line.is_some();
                match line {
                    Some(Ok(line)) => commands.take(&line),
                    Some(Err(fault)) => vec![Err(fault)],
                    None => Vec::from_iter(commands.flush()),
                }
            }
            () = tokio::time::sleep(REST_PATIENCE), if hurried => Vec::from_iter(commands.flush()),
        };
        for command in ended {
            let answer = async { answer(service, command?).await };
            send(answer.await.unwrap_or_else(|message| json!({ "type": "error", "message": message }))).await?;
        }
    }
    Ok(())
}

fn read_lines(mut input: impl BufRead, mut deliver: impl FnMut(Result<String, String>) -> bool) -> io::Result<()> {
    while let Some(line) = next_line(&mut input)? {
        let line = match line {
            Line::Whole(line) => String::from_utf8(line).map_err(|_| "The line is not UTF-8 text.".into()),
            Line::TooLong => Err("The line is longer than 16 MiB.".into()),
        };
        if !deliver(line) {
            break;
        }
    }
    Ok(())
}

/// A reader that is slow must not hold up the browser's events.
async fn send(message: Value) -> io::Result<()> {
    tokio::task::spawn_blocking(move || writeln!(io::stdout(), "{message}")).await?
}

async fn answer(service: &Service, mut command: Value) -> Result<Value, String> {
    match command["type"].as_str() {
        Some("tool_call") => {
            let (tool, id) = (command["name"].as_str().unwrap_or_default().to_owned(), command["tool_call_id"].take());
            let tool_call = |arguments| ToolCall { tool, arguments, client: Client::Sole, client_root: None };
            let reply = match command["params"].take() {
                Value::Object(arguments) => service.reply(&tool_call(arguments), Caller::Lines).await,
                Value::Null => service.reply(&tool_call(Map::new()), Caller::Lines).await,
                _ => service.offer.present(&tool_call(Map::new()), Reply::failure("params must be an object.")),
            };
            let pictures = reply.pngs.iter().map(|png| BASE64_STANDARD.encode(png));
            let texts = reply.data.into_iter().chain(Some(reply.text).filter(|text| !text.is_empty())).chain(pictures);
            let content: Value = texts.map(|text| json!({ "type": "text", "text": text })).collect();
            Ok(json!({ "type": "tool_response", "tool_call_id": id, "content": content, "isError": reply.failed }))
        }
        Some("resource_request") => {
            let uri = command["uri"].as_str().unwrap_or_default();
            let found = service.offer.resource(uri, &Client::Sole);
            let unknown =
                || format!("There is no resource {}. The selenium toolset has {STATUS_URI}.", text::excerpt(uri));
            let contents = json!([{ "uri": uri, "text": found.clone().unwrap_or_else(unknown) }]);
            Ok(
                json!({ "type": "resource_response", "request_id": command["request_id"], "contents": contents, "isError": found.is_none() }),
            )
        }
        _ => Err(r#"A command is an object whose "type" is "tool_call" or "resource_request"."#.into()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_command_is_read_however_it_is_printed_and_whatever_came_before(text in ".{0,8}", cut in 1..60usize, pretty: [bool; 2]) {
            let command = json!({ "type": "tool_call", "params": { "text": text, "options": { "arguments": [{}] } } });
            let print = |pretty| if pretty { format!("{command:#}") } else { command.to_string() };
            let broken: String = print(pretty[0]).chars().take(cut).collect();
            let mut commands = Commands::default();
            let read: Vec<_> = broken.lines().chain(print(pretty[1]).lines()).flat_map(|line| commands.take(line)).collect();
            // A brace on a line of its own may rightly be a value.
            prop_assume!(!(pretty[1] && broken.trim_end().ends_with([':', '['])));
            prop_assert!(matches!(&read[..], [Err(_), Ok(last)] if *last == command), "{read:?}");
        }
    }
}
