//! A file's real path, spelt as browsers take it.

use std::{
    io,
    path::{Path, PathBuf},
};

pub(in crate::policy) fn real_path(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    dunce::canonicalize(path).map(with_plain_share)
}

/// Windows spells a network folder, such as a redirected Documents, `\\?\UNC\server\share`. `dunce` leaves that as it is.
fn with_plain_share(path: PathBuf) -> PathBuf {
    match path.to_str().and_then(|text| text.strip_prefix(r"\\?\UNC\")) {
        // The plain spelling drops a dot or a space at the end of a name, and would then mean another file.
        Some(rest) if !rest.split('\\').any(|name| name.ends_with(['.', ' '])) => format!(r"\\{rest}").into(),
        _ => path,
    }
}

#[test]
fn a_network_folder_is_spelt_plainly_where_that_means_the_same() {
    let plain = |path: &str| with_plain_share(path.into()).display().to_string();
    assert_eq!(plain(r"\\?\UNC\files\staff\Documents\a.pdf"), r"\\files\staff\Documents\a.pdf");
    for same in [r"\\?\UNC\files\staff\a.", r"C:\claims", "/work"] {
        assert_eq!(plain(same), same);
    }
}
