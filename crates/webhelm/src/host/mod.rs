//! The server, in this process or in the background, and how other commands find one.

mod record;

use std::{
    env,
    ffi::OsString,
    fs::{self, File},
    hash::{DefaultHasher, Hash, Hasher},
    io::Write,
    net::SocketAddr,
    path::{Path, PathBuf},
    process::{Child, Command, ExitCode, Stdio},
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, bail, ensure};
use webhelm_engine::{
    account,
    process::{self, Owner},
};

use self::record::Record;
use crate::{
    config::{self, Listen, Settings},
    console::Console,
    mcp::{Door, Server},
};

/// How long a server gets to begin, and to end its browsers.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// As an init script's status has it.
const NOT_RUNNING: u8 = 3;

#[derive(Clone, Copy, clap::Subcommand)]
pub enum Action {
    /// Start the server with these flags, and return once it listens
    Start {
        /// Stay in this terminal, as under a service manager
        #[arg(long)]
        foreground: bool,
        /// This is the process that `start` has put in the background.
        #[arg(long, hide = true)]
        detached: bool,
    },
    /// Stop the server and the browsers that it started. With several, --http says which
    Stop,
    /// Show the servers that run. Exits with 3 if none does
    Status,
}

/// What `--http` does.
pub const IN_FOREGROUND: Action = Action::Start { foreground: true, detached: false };

struct Hosts {
    folder: PathBuf,
    settings: Settings,
}

pub async fn run(action: Action, settings: Settings, owner: Arc<Owner>) -> anyhow::Result<ExitCode> {
    let hosts = Hosts::new(settings)?;
    match action {
        Action::Start { foreground: false, detached: false } => hosts.start().await?,
        Action::Start { detached, .. } => hosts.serve(detached.then(|| hosts.log()), false, owner).await?,
        Action::Stop => hosts.stop().await?,
        Action::Status => {
            let running = hosts.named();
            running.iter().try_for_each(|host| say(&described(host)))?;
            if running.is_empty() {
                say("No host is running.")?;
                return Ok(NOT_RUNNING.into());
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Serves one client on stdin and stdout.
pub async fn serve_stdio(settings: Settings, owner: Arc<Owner>) -> anyhow::Result<()> {
    let name = format!("the server on stdio in {}", env::current_dir().unwrap_or_default().display());
    serve_with_console(settings, owner, &name, Server::serve_client).await
}

/// Serves one user, with a console that `webhelm console` finds under this name.
pub async fn serve_with_console(
    settings: Settings,
    owner: Arc<Owner>,
    name: &str,
    serve: impl AsyncFnOnce(&Server) -> std::io::Result<()>,
) -> anyhow::Result<()> {
    let console = Console::open().await.inspect_err(|error| tracing::warn!("this server has no console: {error}")).ok();
    let folder = Hosts::new(settings.clone()).map(|hosts| hosts.on_stdio());
    let server = Server::new(settings, console.as_ref().map(|console| console.port), false, owner)?;
    let recorded = console.as_ref().map(|console| {
        let (folder, name) = (folder?, format!("{name} (pid {})", std::process::id()));
        let record = Record::of_this_process(
            SocketAddr::new(Listen::USUAL.ip(), console.port),
            name,
            console.link(),
            None,
            String::new(),
        );
        let record = record.context("this system does not list its processes")?;
        make_folder(&folder).and_then(|()| record.write(&folder)).map(|()| record.path(&folder))
    });
    let path = recorded.and_then(|path| {
        path.inspect_err(|error| tracing::info!("webhelm console will not find this server: {error:#}")).ok()
    });
    let console = console.map(|console| tokio::spawn(console.serve(server.service.clone())));
    let served = server.run(serve(&server)).await;
    console.inspect(|task| task.abort());
    let _ = path.map(fs::remove_file);
    served
}

/// Only this account can enter it.
pub fn make_folder(folder: &Path) -> anyhow::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).with_context(|| format!("cannot make {}", folder.display()))
}

/// `webhelm console`: gives the link to a running server's console, or else serves one. Settings that are given are for a
/// server of its own.
pub async fn console(settings: Settings, configured: bool, owner: Arc<Owner>) -> anyhow::Result<()> {
    let hosts = Hosts::new(settings)?;
    let on_stdio = Record::all(&hosts.on_stdio()).into_iter().filter(|_| hosts.settings.http().is_none());
    let running = if configured { Vec::new() } else { hosts.named().into_iter().chain(on_stdio).collect() };
    if !running.is_empty() {
        return Ok(running
            .iter()
            .try_for_each(|host| say(&format!("The console of {} is at {}", host.url, host.console)))?);
    }
    let address = hosts.settings.http().unwrap_or(SocketAddr::new(Listen::USUAL.ip(), 0));
    Hosts::new(hosts.settings.at(address))?.serve(None, true, owner).await
}

/// Starts this program in the background. Every account can read a command line, so credentials go into variables.
pub fn detach(mut arguments: impl Iterator<Item = OsString>, log: &Path) -> anyhow::Result<Child> {
    let file = File::create(log).and_then(|file| account::make_private(log).map(|()| file));
    let file = file.with_context(|| format!("cannot write {}", log.display()))?;
    let mut host = Command::new(env::current_exe()?);
    while let Some(argument) = arguments.next() {
        let written = argument.to_string_lossy();
        let (flag, value) =
            written.split_once('=').map_or((&*written, None), |(flag, value)| (flag, Some(value.into())));
        match flag {
            "--http-token" | "--proxy" | "--webdriver" | "--capabilities" => {
                let variable = format!("WEBHELM_{}", flag[2..].replace('-', "_").to_uppercase());
                host.env(variable, value.or_else(|| arguments.next()).unwrap_or_default())
            }
            _ => host.arg(&argument),
        };
    }
    process::spawn_detached(host.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file))
        .context("cannot start the server")
}

/// Why a server that was [detached](detach) did not start.
pub fn last_words(log: &Path) -> String {
    fs::read_to_string(log).unwrap_or_default().trim().trim_start_matches("webhelm: ").to_owned()
}

fn say(line: &str) -> std::io::Result<()> {
    writeln!(std::io::stdout(), "{line}")
}

fn described(host: &Record) -> String {
    let log = host.log.as_ref().map(|log| format!(" Its log is {}", log.display())).unwrap_or_default();
    format!("Running at {} (pid {}).{log}", host.url, host.process.pid)
}

/// What `look` finds, unless it finds nothing in time.
async fn until<T>(mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        if let Some(found) = look() {
            return Some(found);
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    None
}

impl Hosts {
    fn new(settings: Settings) -> anyhow::Result<Self> {
        Ok(Self { folder: config::state_folder()?.join("hosts"), settings })
    }

    fn address(&self) -> SocketAddr {
        self.settings.http().unwrap_or(Listen::USUAL)
    }

    fn log(&self) -> PathBuf {
        self.folder.join(format!("{}.log", self.address().port()))
    }

    /// The one at the address in the settings, or all if they have none.
    fn named(&self) -> Vec<Record> {
        let asked = self.settings.http().filter(|address| address.port() != 0);
        Record::all(&self.folder).into_iter().filter(|host| asked.is_none_or(|asked| asked == host.address)).collect()
    }

    fn digest(&self) -> String {
        let mut hasher = DefaultHasher::new();
        let settings = format!("{:?}", self.settings.clone().at(self.address()));
        (env!("CARGO_PKG_VERSION"), settings, self.settings.file_times(), env::current_dir().ok()).hash(&mut hasher);
        format!("{:016x}", hasher.finish())
    }

    /// The records of the servers on stdio, which are no hosts.
    fn on_stdio(&self) -> PathBuf {
        self.folder.with_file_name("consoles")
    }

    async fn start(&self) -> anyhow::Result<()> {
        if let Some(host) = Record::all(&self.folder).iter().find(|host| host.address == self.address()) {
            // To go on would leave the user believing in a policy that is not in force.
            ensure!(
                host.digest == self.digest(),
                "a host with other settings runs at {}: run webhelm host stop first",
                host.url
            );
            return Ok(say(&described(host))?);
        }
        make_folder(&self.folder)?;
        let mut child = detach(env::args_os().skip(1).chain(["--detached".into()]), &self.log())?;
        let pid = child.id();
        let begun = until(|| {
            let host = Record::all(&self.folder).into_iter().find(|host| host.process.pid == pid);
            (host.is_some() || !matches!(child.try_wait(), Ok(None))).then_some(host)
        });
        let Some(host) = begun.await.flatten() else {
            let _ = child.kill();
            bail!("the host did not start: {}", last_words(&self.log()));
        };
        Ok(say(&described(&host))?)
    }

    /// The console's link is printed only for a person who has asked for it: an agent may get to read a log.
    async fn serve(&self, log: Option<PathBuf>, shows_link: bool, owner: Arc<Owner>) -> anyhow::Result<()> {
        let console = Console::open().await.context("cannot listen on loopback")?;
        let server = Server::new(self.settings.clone(), Some(console.port), true, owner)?;
        let door = Door::open(self.address(), &self.settings).await?;
        let record =
            Record::of_this_process(door.address, door.url.clone(), console.link(), log.clone(), self.digest());
        let recorded = record.context("this system does not list its processes").and_then(|record| {
            make_folder(&self.folder).and_then(|()| record.write(&self.folder))?;
            Ok(record.path(&self.folder))
        });
        let path = match recorded {
            Err(error) if log.is_some() => return Err(error),
            recorded => {
                recorded.inspect_err(|error| tracing::warn!("no other command will find this server: {error:#}")).ok()
            }
        };
        eprintln!("webhelm serves MCP at {}", door.url);
        if shows_link {
            say(&format!("The console is at {}", console.link()))?;
        }
        let serving = async {
            tokio::select! {
                served = door.serve(server.service.clone()) => served,
                served = console.serve(server.service.clone()) => served,
                () = removed(path.as_deref()) => Ok(()),
            }
        };
        let served = server.run(serving).await;
        let _ = path.map(fs::remove_file);
        served
    }

    async fn stop(&self) -> anyhow::Result<()> {
        let running = self.named();
        let urls: Vec<_> = running.iter().map(|host| &*host.url).collect();
        ensure!(running.len() <= 1, "several hosts run, so say which with --http: {}", urls.join(", "));
        let Some(host) = running.first() else { return Ok(say("No host is running.")?) };
        fs::remove_file(host.path(&self.folder))?;
        let ended = || (!host.is_alive()).then_some(());
        if until(ended).await.is_none() {
            process::kill(host.process);
            until(ended).await.with_context(|| format!("could not end the host, pid {}", host.process.pid))?;
        }
        Ok(say(&format!("Stopped the host at {}.", host.url))?)
    }
}

/// Windows has no signal for a process without a window, so a host is stopped through its file on every system.
async fn removed(path: Option<&Path>) {
    while path.is_none_or(|path| path.try_exists().unwrap_or(true)) {
        tokio::time::sleep(Duration::from_millis(250)).await;
    }
}
