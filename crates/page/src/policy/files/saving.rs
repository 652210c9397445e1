//! Writes whole files, and replaces only those that are as we left them.

use std::{
    collections::HashMap,
    fs::{self, File, Permissions},
    hash::{DefaultHasher, Hasher},
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;
use tempfile::NamedTempFile;
use webhelm_engine::account;

use crate::{policy::Denied, text};

/// The files that this server has saved.
#[derive(Clone, Debug, Default)]
pub(super) struct Saved(Arc<Mutex<HashMap<PathBuf, Version>>>);

/// Size and time would miss a quick edit on a disk with a coarse clock.
#[derive(Clone, Debug, PartialEq)]
struct Version {
    digest: u64,
    permissions: Permissions,
}

impl Version {
    fn of(path: &Path) -> io::Result<Self> {
        let (mut file, mut digest) = (BufReader::new(File::open(path)?), DefaultHasher::new());
        while let read @ 1.. = file.fill_buf()?.len() {
            digest.write(file.buffer());
            file.consume(read);
        }
        Ok(Self { digest: digest.finish(), permissions: file.get_ref().metadata()?.permissions() })
    }
}

impl Saved {
    /// `path` is a real one that the policy allows.
    pub fn destination(&self, path: PathBuf) -> Result<Destination, Denied> {
        if !path.exists() || self.is_unchanged(&path) {
            Ok(Destination { saved: self.clone(), path })
        } else if self.0.lock().contains_key(&path) {
            Err(Denied::Edited(path))
        } else {
            Err(Denied::Exists(path))
        }
    }

    pub fn beside(&self, path: PathBuf) -> Destination {
        Destination { saved: self.clone(), path }
    }

    pub fn adopt(&self, path: &Path) {
        self.0.lock().extend(Version::of(path).ok().map(|version| (path.to_owned(), version)));
    }

    fn is_unchanged(&self, path: &Path) -> bool {
        self.0.lock().get(path).is_some_and(|saved| Version::of(path).is_ok_and(|now| now == *saved))
    }
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("Could not write {}: {reason}. Give another path.", .path.display())]
pub struct Unwritten {
    path: PathBuf,
    reason: String,
}

/// A path that may be written.
pub(crate) struct Destination {
    saved: Saved,
    path: PathBuf,
}

impl Destination {
    /// Writes the whole file or none of it, and returns its path as text.
    pub fn write(self, bytes: &[u8]) -> Result<String, Unwritten> {
        let mut draft = self.draft()?;
        draft.write_all(bytes).map_err(|source| self.failed(source))?;
        self.keep(draft)
    }

    /// The same, for a file that only its owner may read.
    pub fn write_private(self, bytes: &[u8]) -> Result<String, Unwritten> {
        let mut draft = draft_beside(&self.path, 0o600).map_err(|source| self.failed(source))?;
        account::make_private(draft.path())
            .and_then(|()| draft.write_all(bytes))
            .map_err(|source| self.failed(source))?;
        self.keep(draft)
    }

    /// A file to write at length. Unless it is kept, it goes.
    pub fn draft(&self) -> Result<NamedTempFile, Unwritten> {
        draft_beside(&self.path, 0o666).map_err(|source| self.failed(source))
    }

    /// If someone has made or changed the file while the draft was written, the draft gets a numbered name.
    pub fn keep(self, draft: NamedTempFile) -> Result<String, Unwritten> {
        let replaces = self.saved.is_unchanged(&self.path);
        self.persist(draft, replaces)
    }

    /// The same, but it replaces nothing.
    pub fn keep_beside(self, draft: NamedTempFile) -> Result<String, Unwritten> {
        self.persist(draft, false)
    }

    fn persist(self, draft: NamedTempFile, replaces: bool) -> Result<String, Unwritten> {
        let version = Version::of(draft.path()).map_err(|source| self.failed(source))?;
        let kept = match replaces {
            true => draft.persist(&self.path).map(|_| self.path.clone()).map_err(|fault| fault.error),
            false => keep_under_free_name(draft, &self.path),
        };
        let path = kept.map_err(|source| self.failed(source))?;
        self.saved.0.lock().insert(path.clone(), version);
        Ok(path.to_string_lossy().into_owned())
    }

    pub fn failed(&self, source: io::Error) -> Unwritten {
        Unwritten { path: self.path.clone(), reason: source.to_string() }
    }
}

/// Copies a download into a folder, under a name that nothing has. Returns its path and size.
pub(super) fn copy_download(staged: &Path, folder: &Path, suggested: &str) -> io::Result<(PathBuf, usize)> {
    let path = folder.join(safe_name(suggested));
    let mut draft = draft_beside(&path, 0o666)?;
    let size = io::copy(&mut File::open(staged)?, draft.as_file_mut())?;
    Ok((keep_under_free_name(draft, &path)?, size as usize))
}

/// A path, and then those that stand in for it while it is taken.
pub fn numbered_names(wanted: &Path) -> impl Iterator<Item = PathBuf> {
    let name = wanted.file_name().unwrap_or_default().to_string_lossy();
    let numbered = (2..).map(move |number| {
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        wanted.with_file_name(format!("{stem} ({number}){extension}"))
    });
    [wanted.to_owned()].into_iter().chain(numbered)
}

fn keep_under_free_name(mut draft: NamedTempFile, wanted: &Path) -> io::Result<PathBuf> {
    for path in numbered_names(wanted) {
        match draft.persist_noclobber(&path) {
            Ok(_) => return Ok(path),
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => draft = taken.file,
            Err(other) => return Err(other.error),
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}

fn draft_beside(path: &Path, #[cfg_attr(not(unix), expect(unused))] mode: u32) -> io::Result<NamedTempFile> {
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    builder.prefix(".webhelm-").suffix(".part").tempfile_in(folder)
}

/// A site's suggestion as one plain, visible file name that every system takes.
fn safe_name(suggested: &str) -> String {
    let plain = text::inline(suggested).replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "_");
    // The end is kept, as it has the extension.
    let start = plain.ceil_char_boundary(plain.len().saturating_sub(200));
    match plain[start..].trim_matches(['.', ' ']) {
        "" => "download".to_owned(),
        name => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use std::path::Component;

    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn an_edit_during_a_long_save_is_kept_beside_it() {
        let (folder, saved) = (tempfile::tempdir().unwrap(), Saved::default());
        let path = folder.path().join("rows.csv");
        saved.destination(path.clone()).unwrap().write(b"first").unwrap();
        let second = saved.destination(path.clone()).unwrap();
        fs::write(&path, "edits").unwrap();
        assert!(second.write(b"later").unwrap().ends_with("rows (2).csv"));
        assert_eq!(
            [path, folder.path().join("rows (2).csv")].map(|file| fs::read(file).unwrap()),
            [b"edits", b"later"]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_suggested_name_is_one_visible_component(suggested in "(\\.\\.|/|\\\\| |\n|.){0,90}") {
            let name = safe_name(&suggested);
            let components: Vec<_> = Path::new(&name).components().collect();
            prop_assert!(matches!(components[..], [Component::Normal(_)]));
            prop_assert!(!name.starts_with('.') && name.len() <= 200);
        }
    }
}
