//! Sends the log to stderr, and to the session's own file, without secrets and passwords.

use std::{
    io,
    sync::{Arc, OnceLock},
};

use tracing::Level;
use tracing_subscriber::fmt::writer::MakeWriterExt;
use webhelm_engine::process::Owner;
use webhelm_page::Policy;

static POLICY: OnceLock<Arc<Policy>> = OnceLock::new();

/// From now on, the log has stand-ins for this policy's secrets, and for the passwords that it has seen entered.
pub fn mask_secrets(policy: Arc<Policy>) {
    POLICY.get_or_init(|| policy);
}

/// Each entry comes in one write.
struct Masked<W>(W);

impl<W: io::Write> io::Write for Masked<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let entry = String::from_utf8_lossy(bytes);
        let masked = POLICY.get().map(|policy| policy.mask_credentials(&entry));
        self.0.write_all(masked.as_deref().unwrap_or(&entry).as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

struct SessionLog(Arc<Owner>);

impl io::Write for SessionLog {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.log(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The file gets a line for each call, even where stderr gets less.
pub fn start(level: Level, owner: Arc<Owner>) {
    let writer = (|| Masked(io::stderr())).with_max_level(level).and(move || Masked(SessionLog(owner.clone())));
    // The MCP library's own lines would repeat what clients send.
    let ours = tracing_subscriber::filter::Targets::new()
        .with_default(level.min(Level::WARN))
        .with_target("webhelm", level.max(Level::INFO));
    // Its complaint about a stderr that cannot be written would go there too, and panic.
    let format = tracing_subscriber::fmt().log_internal_errors(false);
    let subscriber = format.with_writer(writer).with_max_level(Level::TRACE).finish();
    tracing_subscriber::util::SubscriberInitExt::init(tracing_subscriber::layer::SubscriberExt::with(subscriber, ours));
}
