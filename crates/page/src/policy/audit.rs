//! The audit log: one line of JSON for each call, and for each decision within it.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use parking_lot::Mutex;
use serde_json::{Value, json};
use url::{Position, Url};
use webhelm_engine::account;

use super::{Consent, Denied, Policy};

const VERSION: u32 = 1;

/// A log of this size is set aside, and a new one begun.
const PART_BYTES: u64 = 10 << 20;

#[derive(Debug)]
pub(super) struct Audit {
    file: Mutex<File>,
    pub path: PathBuf,
    /// Where the log is, unless it is a device or a pipe.
    real: Option<PathBuf>,
}

impl Audit {
    pub fn open(path: &Path) -> io::Result<Self> {
        path.parent().map(fs::create_dir_all).transpose()?;
        let file = account::open_private_log(path)?.into();
        // `/dev/stderr` may lead to a file, which is not ours to move.
        let is_device = [path.parent(), path.parent().and_then(Path::parent)].contains(&Some(Path::new("/dev")));
        let real = super::files::real_path(path).ok().filter(|real| real.is_file() && !is_device);
        Ok(Self { file, path: path.to_owned(), real })
    }

    /// Servers may share the log. Each part gets a name of its own, so a line that goes into one that has just been set
    /// aside is kept as well.
    fn append(&self, line: &str) -> io::Result<()> {
        let mut file = self.file.lock();
        if let Some(real) = self.real.as_ref().filter(|_| file.metadata().is_ok_and(|log| log.len() >= PART_BYTES)) {
            if real.metadata().is_ok_and(|log| log.len() >= PART_BYTES) {
                let stamp = jiff::Timestamp::now().strftime("%Y%m%dT%H%M%SZ-%6f");
                // A log that cannot be moved goes on growing.
                let _ = fs::rename(real, real.with_added_extension(format!("{stamp}-{}", std::process::id())));
            }
            *file = account::open_private_log(real)?;
        }
        // One write, so that the servers' lines do not mix.
        file.write_all(line.as_bytes())
    }
}

/// An address without its login, query and fragment, where tokens travel.
pub(crate) fn bare(url: &str) -> String {
    match Url::parse(url) {
        Ok(url) if url.has_host() => format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPath]),
        Ok(url) => format!("{}:", url.scheme()),
        Err(_) => String::new(),
    }
}

impl Policy {
    /// Adds a line, if there is a log. `details` must have nothing that the agent typed.
    pub fn audit(&self, event: &str, consent: &Consent, mut details: Value) -> Result<(), Denied> {
        let Some(audit) = &self.audit else { return Ok(()) };
        crate::text::each_string(&mut details, &|text| self.secrets.mask(text).into_owned());
        let mut line = json!({
            "version": VERSION, "time": format!("{:.3}", jiff::Timestamp::now()), "pid": std::process::id(),
            "session": self.secrets.mask(&consent.session), "tool": consent.tool, "event": event,
        });
        for (name, value) in details.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
            line[name] = value.clone();
        }
        audit
            .append(&format!("{line}\n"))
            .map_err(|source| Denied::Unaudited { path: audit.path.clone(), reason: source.to_string() })
    }
}
