//! Decides which files the agent may read and write.

mod real;
mod root;
mod saving;
mod sensitive;

use std::{
    fs::{self, File},
    io,
    path::{Component, Path, PathBuf},
};

use parking_lot::Mutex;
use webhelm_engine::FileScope;

pub(super) use self::real::real_path;
pub(crate) use self::saving::Destination;
use self::saving::Saved;
pub use self::saving::{Unwritten, numbered_names};
use super::{Denied, Sensitive};

const DOWNLOADS: &str = "downloads";

#[derive(Debug)]
pub(crate) struct Files {
    root: Mutex<PathBuf>,
    /// The root where the client names none.
    usual_root: PathBuf,
    /// The user has named the root, so no client moves it.
    fixed: bool,
    downloads: PathBuf,
    /// Real paths that are closed, with all under them.
    private: Vec<PathBuf>,
    /// Without this, the root is only where relative paths start and downloads go.
    pub(super) confines: bool,
    saved: Saved,
}

/// The copy has a root of its own to move.
impl Clone for Files {
    fn clone(&self) -> Self {
        Self {
            root: self.root().into(),
            usual_root: self.usual_root.clone(),
            downloads: self.downloads.clone(),
            private: self.private.clone(),
            saved: self.saved.clone(),
            ..*self
        }
    }
}

impl Files {
    pub(super) fn new(named_root: Option<&Path>, downloads: Option<&str>) -> io::Result<Self> {
        let root = match named_root {
            Some(root) if root.is_file() => return Err(io::ErrorKind::NotADirectory.into()),
            Some(root) => real_path(root)?,
            None => root::or_own_folder(Path::new("."))
                .ok_or_else(|| io::Error::other("this user has no folder for documents: give --file-root"))?,
        };
        Ok(Self {
            root: root.clone().into(),
            usual_root: root,
            fixed: named_root.is_some(),
            downloads: downloads.unwrap_or(DOWNLOADS).into(),
            // It has each process's variables.
            private: Vec::from_iter(cfg!(unix).then(|| "/proc".into())),
            confines: true,
            saved: Saved::default(),
        })
    }

    pub(super) fn root(&self) -> PathBuf {
        self.root.lock().clone()
    }

    pub(super) fn follow_client(&self, client_root: Option<&Path>) {
        let root = client_root.filter(|_| !self.fixed).and_then(root::or_own_folder);
        *self.root.lock() = root.unwrap_or_else(|| self.usual_root.clone());
    }

    pub(super) fn downloads(&self) -> PathBuf {
        self.root().join(&self.downloads)
    }

    pub(super) fn scope(&self) -> FileScope {
        let folders = [self.root()].into_iter().chain(root::temporary().filter(|_| !self.confines)).collect();
        FileScope { folders, confined: self.confines }
    }

    pub(super) fn keep_private(&mut self, path: &Path) {
        self.private.extend(std::path::absolute(path).and_then(|path| follow(&path, |_| {})).ok());
    }

    /// A log's earlier parts count too: they have its name, and then `.old` or a time.
    fn is_private(&self, real: &Path) -> bool {
        let is_part = |end: &str| end == "old" || end.starts_with("20");
        let whole = real.extension().filter(|end| end.to_str().is_some_and(is_part)).map(|_| real.with_extension(""));
        self.private.iter().any(|private| real.starts_with(private) || whole.as_ref() == Some(private))
    }

    /// The real place of a path, which need not exist yet, if the agent may use that place.
    fn resolve(&self, path: &Path) -> Result<PathBuf, Denied> {
        let home = path.strip_prefix("~").ok().zip(dirs::home_dir()).map(|(rest, home)| home.join(rest));
        let (root, mut links) = (self.root(), Vec::new());
        let real = follow(&root.join(home.as_deref().unwrap_or(path)), |link| links.push(link.to_owned()))
            .map_err(|error| self.bad_path(path, error))?;
        if self.confines && !real.starts_with(&root) {
            return Err(Denied::OutsideRoot { path: path.to_owned(), root });
        } else if self.is_private(&real) {
            return Err(Denied::Private(path.to_owned()));
        }
        // A hidden link to a plain name is as hidden as a plain link to a hidden name.
        links.retain(|link| link.starts_with(&root) || !real.starts_with(&root));
        let judge = |step: &PathBuf| {
            let temporary = || root::temporary().filter(|temporary| step.starts_with(temporary));
            let base = Some(root.clone()).filter(|root| step.starts_with(root)).or_else(temporary);
            sensitive::by_place(step, &base.unwrap_or_default())
        };
        let sensitive = links.iter().find_map(judge).or_else(|| judge(&real));
        sensitive.map_or(Ok(real), |why| Err(Denied::Sensitive { path: path.to_owned(), why }))
    }

    /// The same, if the agent may also get at what the file holds, which may be of the kind in `except`.
    pub(super) fn openable(&self, path: &Path, except: Option<Sensitive>) -> Result<PathBuf, Denied> {
        let real = self.resolve(path)?;
        match sensitive::by_content(&real).filter(|why| Some(*why) != except) {
            Some(why) => Err(Denied::Sensitive { path: path.to_owned(), why }),
            None => Ok(real),
        }
    }

    /// Its real path and its size.
    pub(super) fn readable_file(&self, path: &Path, except: Option<Sensitive>) -> Result<(PathBuf, u64), Denied> {
        let real = self.openable(path, except)?;
        let about = real.metadata().map_err(|error| self.bad_path(path, error))?;
        if !about.is_file() {
            return Err(self.bad_path(path, "it is not a file"));
        }
        File::open(&real).map_err(|error| self.bad_path(path, error))?;
        Ok((real, about.len()))
    }

    pub(super) fn destination(&self, path: &Path) -> Result<Destination, Denied> {
        self.saved.destination(self.resolve(path)?)
    }

    pub(super) fn adopt(&self, real: &Path) {
        self.saved.adopt(real);
    }

    /// The same as `destination`, but a file that is not ours stays, and this gets a numbered name.
    pub(crate) fn destination_beside(&self, path: &Path) -> Result<Destination, Denied> {
        Ok(self.saved.beside(self.resolve(path)?))
    }

    /// Moves a download into the root, under a name that nothing has. Returns its path and size. With `copy`, the
    /// original is in the person's own folder, and stays.
    pub(crate) fn keep_download(&self, suggested: &str, staged: &Path, copy: bool) -> io::Result<(PathBuf, usize)> {
        let folder = match self.resolve(&self.downloads) {
            // The user's policy may name a hidden folder.
            Err(Denied::Sensitive { .. }) if follow(&self.downloads(), |_| {})? == self.downloads() => self.downloads(),
            folder => folder.map_err(io::Error::other)?,
        };
        let kept = saving::copy_download(staged, &folder, suggested)?;
        let _ = (!copy).then(|| fs::remove_file(staged));
        Ok(kept)
    }

    fn bad_path(&self, path: &Path, reason: impl ToString) -> Denied {
        Denied::BadPath { path: path.to_owned(), reason: reason.to_string(), root: self.root() }
    }
}

/// The real place of an absolute path, which need not exist yet. `link` is told of each symbolic link on the way.
fn follow(path: &Path, mut link: impl FnMut(&Path)) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(real.pop()),
            Component::Normal(name) => {
                real.push(name);
                let Ok(about) = real.symlink_metadata() else { continue };
                about.is_symlink().then(|| link(&real));
                // A link that leads nowhere fails here: writing through it could land anywhere.
                real = real_path(&real)?;
            }
            other => real.push(other),
        }
    }
    Ok(real)
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn what_is_written_lands_in_sight_under_the_root(
            path in "((\\.\\.|\\.|root|inner|out|dangling|new|\\.git|to-git)/){0,5}file"
        ) {
            let folder = tempfile::tempdir().unwrap();
            let root = folder.path().join("root");
            fs::create_dir_all(root.join("inner")).unwrap();
            fs::create_dir_all(root.join(".git")).unwrap();
            symlink(root.join(".git"), root.join("to-git")).unwrap();
            symlink(folder.path(), root.join("out")).unwrap();
            symlink(folder.path().join("nowhere"), root.join("dangling")).unwrap();
            let files = Files::new(Some(&root), None).unwrap();
            if let Ok(destination) = files.destination(Path::new(&path)) {
                let written = fs::canonicalize(destination.write(b"x").unwrap()).unwrap();
                prop_assert!(written.strip_prefix(files.root()).is_ok_and(|below| !below.to_str().unwrap().contains('.')));
            }
            prop_assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }
}
