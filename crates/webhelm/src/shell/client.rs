//! Makes one call of the project's server, and starts that if need be.

use std::{
    collections::BTreeMap,
    env, fs,
    io::{self, BufRead, BufReader, Read, Write},
    net::{Ipv4Addr, TcpStream},
    process::ExitCode,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, bail, ensure};
use webhelm_engine::process;

use super::{
    Answer, Order, Request,
    place::{self, Place, Record},
};
use crate::host;

/// The settings that a command was given.
pub struct Given {
    pub flags: Vec<String>,
    pub digests: BTreeMap<String, String>,
}

pub fn run(order: Order, as_json: bool, Given { flags, digests: given }: Given) -> anyhow::Result<ExitCode> {
    let place = Place::here()?;
    let (mut stream, record) = match place.record().map(|record| connect(record, &given)).transpose()? {
        Some(Ok(connected)) => connected,
        _ => start(&place, &given, flags)?,
    };
    let request = Request { token: record.token, folder: env::current_dir()?, order };
    stream.write_all((serde_json::to_string(&request)? + "\n").as_bytes())?;
    let mut line = String::new();
    let _ = BufReader::new(stream).read_line(&mut line);
    let answer: Answer = serde_json::from_str(&line).ok().with_context(|| {
        format!(
            "the server has ended without a reply, so the call may have acted. Its log is {}",
            place.log().display()
        )
    })?;
    let printed = if as_json { io::stdout().write_all(line.as_bytes()) } else { print(&answer) };
    match printed {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(if answer.failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }),
    }
}

/// Data has stdout to itself, so that it can be piped.
fn print(answer: &Answer) -> io::Result<()> {
    let pictures = answer.pictures.iter().map(|file| format!("The picture is in {}", file.display()));
    let words: Vec<_> = [answer.text.clone()].into_iter().filter(|text| !text.is_empty()).chain(pictures).collect();
    let mut words = words.iter().map(|line| inert(line));
    let Some(data) = &answer.data else { return words.try_for_each(|line| writeln!(io::stdout(), "{line}")) };
    writeln!(io::stdout(), "{}", inert(data))?;
    words.try_for_each(|line| writeln!(io::stderr(), "{line}"))
}

/// A terminal would obey a page's control characters.
fn inert(text: &str) -> String {
    text.replace("\r\n", "\n").replace(|one: char| one.is_control() && !matches!(one, '\n' | '\t'), "\u{fffd}")
}

fn names<'a>(names: impl Iterator<Item = &'a String>) -> String {
    names.map(String::as_str).collect::<Vec<_>>().join(", ")
}

/// Gives the record back if its server has ended, or is ending. One that has greeted will take the call.
fn connect(record: Record, given: &BTreeMap<String, String>) -> anyhow::Result<Result<(TcpStream, Record), Record>> {
    let greeted = || {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, record.port))?;
        stream.set_read_timeout(Some(host::PATIENCE))?;
        stream.read_exact(&mut [0])?;
        stream.set_read_timeout(None).map(|()| stream)
    };
    let Some(stream) = record.is_alive().then(greeted).and_then(Result::ok) else { return Ok(Err(record)) };
    ensure!(record.build == place::build()?, "another build of webhelm has started the server here. {CLOSE_FIRST}");
    let other = names(given.keys().filter(|name| record.settings.get(*name) != given.get(*name)));
    ensure!(other.is_empty(), "the server here was started with another {other}, or none. {CLOSE_FIRST}");
    Ok(Ok((stream, record)))
}

pub(super) const CLOSE_FIRST: &str = "Nothing was done. Run webhelm close, which ends its browser, and then this again";

fn until(mut holds: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !holds() {
        if started.elapsed() > host::PATIENCE {
            return false;
        }
        thread::sleep(Duration::from_millis(5));
    }
    true
}

fn require_all(record: &Record, given: &BTreeMap<String, String>, opening: &str) -> anyhow::Result<()> {
    let lost = names(record.settings.keys().filter(|name| !given.contains_key(*name)));
    ensure!(
        lost.is_empty(),
        "{opening} {lost}. Nothing was done. Give its settings again, or run webhelm close to do without them"
    );
    Ok(())
}

/// For a command that starts a browser of its own, which the project's policy would not reach.
pub fn require_settings(given: &BTreeMap<String, String>) -> anyhow::Result<()> {
    let Some(record) = Place::here().ok().and_then(|place| place.record()) else { return Ok(()) };
    require_all(&record, given, "a run has a browser of its own, and the server here was started with")
}

fn start(place: &Place, given: &BTreeMap<String, String>, flags: Vec<String>) -> anyhow::Result<(TcpStream, Record)> {
    let _turn = place.lock()?;
    match place.record().map(|record| connect(record, given)).transpose()? {
        Some(Ok(connected)) => return Ok(connected),
        Some(Err(last)) => {
            ensure!(until(|| !last.is_alive()), "the server here does not answer. {CLOSE_FIRST}");
            require_all(&last, given, "the server here has ended, and it had")?;
            eprintln!("webhelm: the last server here has ended, so this is a new browser.");
        }
        None => {}
    }
    let arguments = ["serve-shell".to_owned()].into_iter().chain(flags).map(Into::into);
    let mut child = host::detach(arguments, &place.log())?;
    let own = |pid| place.record().filter(|record| record.process.pid == pid);
    until(|| own(child.id()).is_some() || !matches!(child.try_wait(), Ok(None)));
    match own(child.id()).map(|record| connect(record, given)).transpose()? {
        Some(Ok(connected)) => Ok(connected),
        _ => {
            let _ = child.kill();
            bail!("{}", host::last_words(&place.log()))
        }
    }
}

/// `webhelm close`
pub fn close() -> anyhow::Result<()> {
    let place = Place::here()?;
    let _turn = place.lock()?;
    let running = place.record().filter(Record::is_alive);
    let _ = fs::remove_file(place.record_file());
    let Some(server) = running else { return Ok(writeln!(io::stdout(), "No browser is open here.")?) };
    if !until(|| !server.is_alive()) {
        process::kill(server.process);
        ensure!(until(|| !server.is_alive()), "could not end the server, pid {}", server.process.pid);
    }
    Ok(writeln!(io::stdout(), "Closed.")?)
}
