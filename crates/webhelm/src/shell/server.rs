//! The background server of one project. It ends when it is idle, or its record is removed.

use std::{
    cell::Cell,
    collections::BTreeMap,
    fs, io,
    net::Ipv4Addr,
    sync::Arc,
    time::{Duration, Instant, SystemTime},
};

use futures::{StreamExt, stream::FuturesUnordered};
use subtle::ConstantTimeEq;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
    time::timeout,
};
use webhelm_engine::process::Owner;
use webhelm_page::{Delivery, Reply};

use super::{
    Answer, Order, Request,
    client::CLOSE_FIRST,
    place::{Place, Record},
};
use crate::{
    config::Settings,
    host,
    mcp::{Caller, Service},
    sessions::Client,
    tools::Cap,
    toolsets::ToolCall,
};

const LARGEST_REQUEST: u64 = 16 << 20;

struct Desk<'a> {
    service: &'a Service,
    place: &'a Place,
    token: String,
    file_times: Vec<Option<SystemTime>>,
    /// When there was last work.
    used: Cell<Instant>,
    calls: Cell<usize>,
}

/// `digests` are those of the settings that were given.
pub async fn serve(mut settings: Settings, digests: BTreeMap<String, String>, owner: Arc<Owner>) -> anyhow::Result<()> {
    let place = Place::here()?;
    settings.caps = Cap::for_shell(&settings.caps);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let (record, file_times) =
        (Record::of_this_process(listener.local_addr()?.port(), digests)?, settings.file_times());
    let name = format!("the shell in {}", place.project.display());
    let served = host::serve_with_console(settings, owner, &name, async |server| {
        place.write(&record).map_err(io::Error::other)?;
        let (used, calls) = (Cell::new(Instant::now()), Cell::default());
        Desk { service: &server.service, place: &place, token: record.token, file_times, used, calls }
            .serve(listener)
            .await
    });
    let served = served.await;
    let _ = fs::remove_dir_all(place.folder.join("pictures"));
    served
}

impl Desk<'_> {
    async fn serve(&self, listener: TcpListener) -> io::Result<()> {
        let (mut commands, mut clock) = (FuturesUnordered::new(), tokio::time::interval(Duration::from_millis(100)));
        let offer = &self.service.offer;
        loop {
            tokio::select! {
                accepted = listener.accept() => commands.extend(accepted.map(|(stream, _)| self.attend(stream))),
                Some(_) = commands.next() => {}
                _ = clock.tick() => {
                    let is_handed_over = !offer.sessions.handovers.borrow().is_empty();
                    if self.calls.get() > 0 || is_handed_over || offer.runs.are_any() || self.service.console.is_watched() {
                        self.used.set(Instant::now());
                    }
                    let is_idle = commands.is_empty() && self.used.get().elapsed() > offer.settings.idle_timeout();
                    if is_idle || !self.place.record_file().try_exists().unwrap_or(true) {
                        return Ok(());
                    }
                }
            }
        }
    }

    async fn attend(&self, mut stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let (reading, mut writing) = stream.split();
        let (mut reading, mut line) = (BufReader::new(reading.take(LARGEST_REQUEST)), String::new());
        writing.write_all(b"\n").await?;
        timeout(host::PATIENCE, reading.read_line(&mut line)).await??;
        let Request { token, folder, order: Order { tool, mut arguments } } = serde_json::from_str(&line)?;
        if !bool::from(token.as_bytes().ct_eq(self.token.as_bytes())) {
            return Ok(());
        }
        if let Some(name) = self.service.offer.id_argument() {
            let id = arguments.remove("expected_id");
            arguments.extend(id.map(|id| (name, id)));
        }
        let is_saved = arguments.contains_key("save_as");
        let call = ToolCall { tool, arguments, client: Client::Sole, client_root: Some(folder) };
        self.calls.update(|calls| calls + 1);
        // A command that is interrupted closes its connection, and that cancels its call.
        let reply = tokio::select! {
            reply = self.reply(&call) => Some(reply),
            _ = reading.read_u8() => None,
        };
        self.calls.update(|calls| calls - 1);
        self.used.set(Instant::now());
        let Some(mut reply) = reply else { return Ok(()) };
        reply.pngs.retain(|_| !is_saved);
        writing.write_all((serde_json::to_string(&self.answer(reply)?)? + "\n").as_bytes()).await
    }

    async fn reply(&self, call: &ToolCall) -> Reply {
        if self.service.offer.settings.file_times() != self.file_times {
            return Reply::failure(format!("A file of settings has changed since the server read it. {CLOSE_FIRST}."));
        }
        self.service.reply(call, Caller::Lines).await
    }

    fn answer(&self, reply: Reply) -> io::Result<Answer> {
        let folder = self.place.folder.join("pictures");
        let keep = |png: &Vec<u8>| {
            let file = folder.join(format!("{:.8}.png", uuid::Uuid::new_v4().to_string()));
            fs::create_dir_all(&folder).and_then(|()| fs::write(&file, png)).map(|()| file)
        };
        let input = match reply.input {
            Delivery::NotSent => "not sent",
            Delivery::Sent => "sent",
            Delivery::Unknown => "unknown",
        };
        Ok(Answer {
            pictures: reply.pngs.iter().map(keep).collect::<io::Result<_>>()?,
            failed: reply.failed,
            code: reply.error_code.map(Into::into),
            input: input.into(),
            text: reply.text,
            data: reply.data,
            structured: reply.structured,
        })
    }
}
