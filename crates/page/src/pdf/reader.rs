//! Reads a PDF in a process of its own, so that no file can hang the server or fill its memory.

use std::{
    io::{self, Read, Write},
    process::{self, Stdio},
    thread,
    time::{Duration, Instant},
};

use hayro_interpret::{
    InterpreterCache,
    hayro_syntax::{LoadPdfError, Pdf},
};
use serde::{Deserialize, Serialize};
use tokio::{io::AsyncWriteExt, process::Command};
use webhelm_engine::process::Table;

use super::layout;

/// With this for its only argument, the program must call [`serve_pdf_reader`].
pub const PDF_READER_FLAG: &str = "--read-pdf-from-stdin";

const MOST_BYTES: u64 = 512 << 20;
const MOST_TEXT: usize = 20 << 20;

/// A line of the reader's output.
#[derive(Serialize, Deserialize)]
enum Message {
    Pages(usize),
    Page(String, bool),
    Stopped(String),
}

#[derive(Default)]
pub(super) struct Text {
    pub total: usize,
    /// Each with whether it has a picture.
    pub pages: Vec<(String, bool)>,
    /// Why those are not all.
    pub stopped: Option<String>,
}

fn tell(message: &Message) -> io::Result<()> {
    writeln!(io::stdout().lock(), "{}", serde_json::to_string(message)?)
}

fn stop(why: &str) -> ! {
    let _ = tell(&Message::Stopped(why.to_owned()));
    process::exit(0)
}

/// Its input is the milliseconds that it may take, in eight bytes, and then the file.
pub fn serve_pdf_reader() -> io::Result<()> {
    let (began, mut allowed, mut bytes) = (Instant::now(), [0; 8], Vec::new());
    io::stdin().read_exact(&mut allowed)?;
    thread::spawn(move || {
        while began.elapsed() < Duration::from_millis(u64::from_le_bytes(allowed)) {
            if Table::own_memory() > MOST_BYTES {
                stop("it needs more than 512 MB of memory");
            }
            thread::sleep(Duration::from_millis(20));
        }
        stop("time ran out, which timeout_ms lengthens")
    });
    io::stdin().read_to_end(&mut bytes)?;
    let pdf = match Pdf::new(bytes) {
        Ok(pdf) => pdf,
        Err(LoadPdfError::Decryption(_)) => stop("it needs a password"),
        Err(_) => stop("it is damaged"),
    };
    let (cache, mut written) = (InterpreterCache::new(), 0);
    tell(&Message::Pages(pdf.pages().len()))?;
    for page in pdf.pages().iter() {
        let (text, has_picture) = layout::text_of(page, &cache);
        written += text.len();
        if written > MOST_TEXT {
            stop("it has more than 20 MB of text");
        }
        tell(&Message::Page(text, has_picture))?;
    }
    Ok(())
}

pub(super) async fn read(bytes: &[u8], allowed: Duration) -> io::Result<Text> {
    // On Linux, this is still the program that runs after its file has been replaced.
    let program = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = Command::new(program);
    command.arg(PDF_READER_FLAG).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true);
    let mut child = command.spawn()?;
    let mut input = child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
    let give = async move {
        input.write_u64_le(allowed.as_millis() as u64).await?;
        input.write_all(bytes).await
    };
    let (mut text, output) = (Text::default(), tokio::join!(give, child.wait_with_output()).1?);
    for message in serde_json::Deserializer::from_slice(&output.stdout).into_iter().map_while(Result::ok) {
        match message {
            Message::Pages(total) => text.total = total,
            Message::Page(words, has_picture) => text.pages.push((words, has_picture)),
            Message::Stopped(why) => text.stopped = Some(why),
        }
    }
    let is_whole = text.total > 0 && text.pages.len() == text.total;
    text.stopped = (!is_whole).then(|| text.stopped.take().unwrap_or("it is damaged".into()));
    Ok(text)
}
