//! The file by which a server is found. One for HTTP runs for as long as its file is there.

use std::{
    fs,
    net::SocketAddr,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use webhelm_engine::process::{Identity, Table};

const VERSION: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    pub address: SocketAddr,
    /// For one on stdio, words that tell it from others.
    pub url: String,
    pub process: Identity,
    /// With its token, which is why only this user can enter the folder.
    pub console: String,
    /// `None` if it logs to a terminal or a service manager.
    pub log: Option<PathBuf>,
    /// Tells whether a later start asks for the same server.
    pub digest: String,
}

impl Record {
    pub fn of_this_process(
        address: SocketAddr,
        url: String,
        console: String,
        log: Option<PathBuf>,
        digest: String,
    ) -> Option<Self> {
        Some(Self {
            version: VERSION,
            address,
            url,
            console,
            process: Table::identify(std::process::id())?,
            log,
            digest,
        })
    }

    pub fn path(&self, folder: &Path) -> PathBuf {
        folder.join(format!("{}.json", self.process.pid))
    }

    /// A reader sees all of it or nothing.
    pub fn write(&self, folder: &Path) -> anyhow::Result<()> {
        let draft = self.path(folder).with_extension("part");
        fs::write(&draft, serde_json::to_vec(self)?)?;
        Ok(fs::rename(draft, self.path(folder))?)
    }

    pub fn is_alive(&self) -> bool {
        Table::identify(self.process.pid) == Some(self.process)
    }

    /// The servers that run. The records of those that died are removed.
    pub fn all(folder: &Path) -> Vec<Self> {
        let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let read = |file: PathBuf| serde_json::from_slice::<Self>(&fs::read(file).ok()?).ok();
        let records = files.filter(|file| file.extension().is_some_and(|kind| kind == "json")).filter_map(read);
        let (mut alive, dead): (Vec<_>, Vec<_>) =
            records.filter(|record| record.version == VERSION).partition(Self::is_alive);
        dead.iter().for_each(|record| _ = fs::remove_file(record.path(folder)));
        alive.sort_by_key(|record| record.address);
        alive
    }
}
