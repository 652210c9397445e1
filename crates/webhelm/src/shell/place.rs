//! Which project a command is in, and the files by which its server is found.

use std::{
    collections::BTreeMap,
    env,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use anyhow::Context;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use webhelm_engine::process::{Identity, Table};

use crate::{config, host};

const VERSION: u32 = 1;

pub struct Place {
    pub project: PathBuf,
    /// Only this account can enter it.
    pub folder: PathBuf,
}

/// It outlasts a server that ends by itself, so that the next does not start with less of a policy unnoticed.
#[derive(Serialize, Deserialize)]
pub struct Record {
    version: u32,
    pub process: Identity,
    pub port: u16,
    pub token: String,
    pub build: String,
    /// A digest of each setting that was given, by its flag or variable.
    pub settings: BTreeMap<String, String>,
}

/// Tells this binary from any other.
pub fn build() -> io::Result<String> {
    let file = fs::metadata(env::current_exe()?)?;
    Ok(format!("{} {} {:?}", env!("CARGO_PKG_VERSION"), file.len(), file.modified()?))
}

impl Record {
    pub fn of_this_process(port: u16, settings: BTreeMap<String, String>) -> anyhow::Result<Self> {
        let process = Table::identify(std::process::id()).context("this system does not list its processes")?;
        Ok(Self { version: VERSION, process, port, token: uuid::Uuid::new_v4().to_string(), build: build()?, settings })
    }

    pub fn is_alive(&self) -> bool {
        Table::identify(self.process.pid) == Some(self.process)
    }
}

impl Place {
    /// That of the Git checkout around the working directory, or else of that directory alone.
    pub fn here() -> anyhow::Result<Self> {
        let here = env::current_dir().and_then(fs::canonicalize).context("cannot find the working directory")?;
        // Some keep their whole home folder in Git.
        let home = dirs::home_dir().and_then(|home| home.canonicalize().ok()).unwrap_or_default();
        let is_checkout = |folder: &&Path| !home.starts_with(folder) && folder.join(".git").exists();
        let project = here.ancestors().find(is_checkout).unwrap_or(&here).to_owned();
        let name = hex::encode(&Sha256::digest(project.as_os_str().as_encoded_bytes())[..12]);
        Ok(Self { folder: config::state_folder()?.join("shells").join(name), project })
    }

    pub fn record_file(&self) -> PathBuf {
        self.folder.join("server.json")
    }

    pub fn log(&self) -> PathBuf {
        self.folder.join("server.log")
    }

    pub fn record(&self) -> Option<Record> {
        serde_json::from_slice(&fs::read(self.record_file()).ok()?).ok()
    }

    /// A reader sees all of it or nothing.
    pub fn write(&self, record: &Record) -> anyhow::Result<()> {
        let draft = self.record_file().with_extension("part");
        fs::write(&draft, serde_json::to_vec(record)?)?;
        Ok(fs::rename(draft, self.record_file())?)
    }

    /// Waits for the turn to start or end the server, which lasts as long as the file is open.
    pub fn lock(&self) -> anyhow::Result<File> {
        host::make_folder(&self.folder)?;
        let file = File::create(self.folder.join("lock")).and_then(|file| file.lock().map(|()| file));
        file.with_context(|| format!("cannot lock {}", self.folder.display()))
    }
}
