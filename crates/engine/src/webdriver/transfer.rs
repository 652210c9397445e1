//! Carries files to and from the machine that a session's browser is on. Selenium's commands take them zipped.

use std::{
    fs::{self, File},
    io::{self, Cursor},
    path::{Path, PathBuf},
    sync::{Arc, Weak},
    time::Duration,
};

use base64::{Engine as _, prelude::BASE64_STANDARD};
use serde_json::json;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::DriverSession;
use crate::{Error, Monitor, Result, monitor::DownloadState, wire::text};

/// A node lists a download a moment after the browser has finished it.
const ATTEMPTS: u32 = 10;

impl DriverSession {
    /// The paths under which the browser finds these files.
    pub(super) async fn send_files(&self, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
        if self.shares_disk() {
            return Ok(paths.to_vec());
        }
        let mut placed = Vec::new();
        for path in paths {
            let archive =
                zipped(path).map_err(|error| Error::File { path: path.clone(), reason: error.to_string() })?;
            placed.push(
                text(&self.commands.post("/se/file", json!({ "file": BASE64_STANDARD.encode(archive) })).await?).into(),
            );
        }
        Ok(placed)
    }

    /// From now on, fetches each download that the browser completes on its own machine.
    pub(super) fn fetch_downloads(self: &Arc<Self>) {
        self.monitor.update(|state| state.downloads_elsewhere = true);
        self.spawn(fetch_all(Arc::downgrade(self), self.monitor.clone()));
    }

    async fn fetch(&self, remote: &Path) -> Option<PathBuf> {
        // The node's system may not be ours.
        let name = remote.to_string_lossy().rsplit(['/', '\\']).next()?.to_owned();
        for _ in 0..ATTEMPTS {
            match self.commands.post("/se/files", json!({ "name": name })).await {
                Ok(file) => return unzipped(text(&file["contents"]), &self.downloads).ok(),
                Err(error) => tracing::debug!("could not fetch a download: {error}"),
            }
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        None
    }
}

async fn fetch_all(session: Weak<DriverSession>, monitor: Monitor) {
    loop {
        let waiting = monitor
            .until(|state| state.downloads.iter().find(|download| download.state == DownloadState::Elsewhere).cloned());
        let download = waiting.await;
        let Some(session) = session.upgrade() else { return };
        let (state, path) = match session.keeps_downloads {
            true => session
                .fetch(&download.path)
                .await
                .map_or((DownloadState::Failed, PathBuf::new()), |path| (DownloadState::Complete, path)),
            false => (DownloadState::Stranded, download.path),
        };
        monitor.update(|all| {
            let same = all
                .downloads
                .iter_mut()
                .find(|other| other.id == download.id && other.state == DownloadState::Elsewhere)?;
            (same.state, same.path) = (state, path);
            Some(())
        });
    }
}

fn zipped(path: &Path) -> io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file(path.file_name().unwrap_or_default().to_string_lossy(), SimpleFileOptions::default())?;
    io::copy(&mut File::open(path)?, &mut archive)?;
    Ok(archive.finish()?.into_inner())
}

/// Unpacks the one file, under a name of our own.
fn unzipped(base64: &str, folder: &Path) -> io::Result<PathBuf> {
    let mut archive = ZipArchive::new(Cursor::new(BASE64_STANDARD.decode(base64).map_err(io::Error::other)?))?;
    fs::create_dir_all(folder)?;
    let (mut file, path) = tempfile::NamedTempFile::new_in(folder)?.keep()?;
    io::copy(&mut archive.by_index(0)?, &mut file)?;
    Ok(path)
}
