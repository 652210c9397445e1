//! The file beside a flow that says what has become of each row. It only grows, and one run at a time holds it.

use std::{
    collections::HashMap,
    fs::{self, File, TryLockError},
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
    time::{SystemTime, UNIX_EPOCH},
};

use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest as _, Sha256};

use super::template::Values;

const VERSION: u64 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Done,
    Failed,
    /// It was sent, and nothing has been seen of its fate.
    Unknown,
    #[default]
    NotRun,
}

impl Status {
    pub const ALL: [Self; 4] = [Self::Done, Self::Failed, Self::Unknown, Self::NotRun];

    pub fn word(self) -> &'static str {
        ["done", "failed", "unknown", "not run"][self as usize]
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fate {
    pub status: Status,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
    /// What the steps have read, by column.
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    pub read: Values,
    /// In seconds since 1970.
    pub at: u64,
}

pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

impl Fate {
    pub fn new(status: Status, detail: impl Into<String>) -> Self {
        Self { status, detail: detail.into(), read: Values::new(), at: now() }
    }
}

/// What a row is known by: its inputs, and how many equal rows come before it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key {
    pub row: Digest,
    pub twin: usize,
    /// The same for a row whose numbers a spreadsheet has spelt anew, as `7` for `007`.
    pub like: Digest,
}

/// The first 12 bytes of a SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Digest(#[serde(with = "hex")] [u8; 12]);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        let whole = Sha256::digest(bytes);
        Self(std::array::from_fn(|at| whole[at]))
    }
}

/// The keys of a sheet's rows, in their order.
pub fn keys(rows: impl Iterator<Item = Values>) -> Vec<Key> {
    let mut counts = HashMap::<_, usize>::new();
    let key = |values: Values| {
        let plain = |cell: &String| {
            cell.replace(',', ".").parse::<f64>().map_or(cell.to_lowercase(), |number| format!("{number:.14e}"))
        };
        let like = Digest::of(json!(values.values().map(plain).collect::<Vec<_>>()).to_string().as_bytes());
        let row = Digest::of(json!(values).to_string().as_bytes());
        let count = counts.entry(row).or_default();
        Key { row, twin: std::mem::replace(count, *count + 1), like }
    };
    rows.map(key).collect()
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Line {
    Row {
        sheet: PathBuf,
        #[serde(flatten)]
        key: Key,
        #[serde(flatten)]
        fate: Fate,
    },
    /// A file of results as it was written.
    Results { results: PathBuf, digest: Digest },
    /// The first line, and the one after which rows have other inputs.
    Head { version: u64, inputs: Vec<String> },
}

/// What a journal has from earlier runs.
#[derive(Default)]
pub struct History {
    pub inputs: Option<Vec<String>>,
    pub fates: HashMap<PathBuf, HashMap<Key, Fate>>,
    pub results: HashMap<PathBuf, Digest>,
}

pub struct Journal {
    file: File,
    path: PathBuf,
    /// The length of its whole lines.
    length: u64,
}

/// A flow that has been renamed would start with an empty journal.
fn left_behind(path: &Path, inputs: &[String]) -> Option<PathBuf> {
    let is_its = |other: &PathBuf| {
        let first = || BufReader::new(File::open(other).ok()?).lines().next()?.ok();
        let is_orphan = other.extension().is_some_and(|end| end == "journal") && !other.with_extension("").exists();
        is_orphan
            && matches!(first().and_then(|line| serde_json::from_str(&line).ok()), Some(Line::Head { inputs: its, .. }) if its == inputs)
    };
    fs::read_dir(path.parent()?).ok()?.flatten().map(|entry| entry.path()).find(is_its)
}

impl Journal {
    /// `inputs` are the flow's, sorted.
    pub fn open(flow: &Path, inputs: &[String]) -> Result<(Self, History), String> {
        let path = flow.with_added_extension("journal");
        let unusable = |fault: String| format!("No row was run. Cannot use the journal {}: {fault}.", path.display());
        if let Some(other) = (!path.exists()).then(|| left_behind(&path, inputs)).flatten() {
            let cure = "If this flow has been renamed, rename that too. If not, move it away";
            return Err(unusable(format!(
                "there is none, but {} has no flow and the same inputs. {cure}",
                other.display()
            )));
        }
        // Windows lets no file be cut short that is open only for appending.
        let opened = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let file = opened.map_err(|error| unusable(error.to_string()))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                return Err(format!("Another run of {} is under way. Wait for it, or stop it.", flow.display()));
            }
            locked => locked.map_err(|error| unusable(error.to_string()))?,
        }
        let (history, length) = read(&file).map_err(unusable)?;
        let mut journal = Self { file, path, length };
        if history.inputs.is_none() {
            journal.begin(inputs)?;
            // The file's name must outlast a power cut too.
            let _ = journal.path.parent().map(|folder| File::open(folder)?.sync_all());
        }
        Ok((journal, history))
    }

    fn add(&mut self, line: &Line, durable: bool) -> Result<(), String> {
        let mut write = || {
            let mut bytes = serde_json::to_vec(line)?;
            bytes.push(b'\n');
            // A kill or a full disk may have left half a line.
            self.file.set_len(self.length)?;
            io::Seek::seek(&mut self.file, io::SeekFrom::Start(self.length))?;
            self.file.write_all(&bytes)?;
            if durable {
                self.file.sync_data()?;
            }
            self.length += bytes.len() as u64;
            Ok(())
        };
        let written: io::Result<()> = write();
        let _ = written.is_err().then(|| self.file.set_len(self.length));
        written.map_err(|error| format!("the journal {} cannot be written: {error}", self.path.display()))
    }

    /// From here on, rows have these inputs.
    pub fn begin(&mut self, inputs: &[String]) -> Result<(), String> {
        self.add(&Line::Head { version: VERSION, inputs: inputs.to_vec() }, true)
    }

    /// Only `unknown` must reach the disk at once: if a later line is lost, the row stays that.
    pub fn note(&mut self, sheet: &Path, key: &Key, fate: &Fate) -> Result<(), String> {
        self.add(
            &Line::Row { sheet: sheet.to_owned(), key: key.clone(), fate: fate.clone() },
            fate.status == Status::Unknown,
        )
    }

    pub fn note_results(&mut self, path: &Path) -> Result<(), String> {
        let digest = Digest::of(&fs::read(path).map_err(|error| error.to_string())?);
        self.add(&Line::Results { results: path.to_owned(), digest }, false)
    }
}

fn read(file: &File) -> Result<(History, u64), String> {
    let (mut reader, mut history, mut length, mut bytes) = (BufReader::new(file), History::default(), 0, Vec::new());
    for number in 1.. {
        bytes.clear();
        reader.read_until(b'\n', &mut bytes).map_err(|error| error.to_string())?;
        match serde_json::from_slice(&bytes) {
            _ if !bytes.ends_with(b"\n") => break,
            Ok(Line::Head { version: VERSION, inputs }) => {
                (history.inputs, history.fates) = (Some(inputs), HashMap::new())
            }
            Ok(Line::Head { version, .. }) => {
                return Err(format!("it has version {version}, and this webhelm reads version {VERSION}"));
            }
            Ok(Line::Row { sheet, key, fate }) => drop(history.fates.entry(sheet).or_default().insert(key, fate)),
            Ok(Line::Results { results, digest }) => drop(history.results.insert(results, digest)),
            Err(_) if bytes.trim_ascii().is_empty() => {}
            Err(_) => return Err(format!("its line {number} is damaged, so a row could be done twice")),
        }
        length += bytes.len() as u64;
    }
    Ok((history, length))
}
