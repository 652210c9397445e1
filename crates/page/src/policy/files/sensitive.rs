//! Knows the files that no tool may upload, open or write, wherever they are.

use std::{fs::File, io::Read, path::Path, sync::LazyLock};

use regex_lite::Regex;

use crate::policy::Sensitive;

/// How much of a file is searched for a key.
const SEARCHED_BYTES: u64 = 32 << 10;

const KEY_NAMES: [&str; 6] = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_ecdsa_sk", "id_ed25519_sk"];
const KEY_EXTENSIONS: [&str; 7] = ["ppk", "p8", "pk8", "p12", "pfx", "jks", "keystore"];

/// Where browsers keep cookies and passwords. They count even when copied out of their profile.
const PROFILE_FILES: [&str; 8] = [
    "local state",
    "login data",
    "web data",
    "cookies.sqlite",
    "cookies.binarycookies",
    "logins.json",
    "key3.db",
    "key4.db",
];

/// A folder that has all the files of one of these is a profile, or holds profiles.
const PROFILE_SIGNS: [&[&str]; 7] = [
    &["Local State", "Default"],
    &["Local State", "Last Version"],
    &["Preferences", "Cookies"],
    &["Preferences", "History"],
    &["prefs.js", "cookies.sqlite"],
    &["prefs.js", "times.json"],
    &["profiles.ini"],
];

/// Judges the part of `path` below `base`, by its names and its folders.
pub(super) fn by_place(path: &Path, base: &Path) -> Option<Sensitive> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let judged = || path.ancestors().take_while(|step| *step != base && step.parent().is_some());
    let is_profile = |folder: &Path| PROFILE_SIGNS.iter().any(|all| all.iter().all(|file| folder.join(file).exists()));
    let extension = name.rsplit_once('.').unwrap_or_default().1;
    if judged().any(is_hidden) {
        Some(Sensitive::Hidden)
    } else if KEY_NAMES.contains(&&*name) || KEY_EXTENSIONS.contains(&extension) {
        Some(Sensitive::Key)
    } else {
        let cookies = path.file_name()? == "Cookies" && path.is_file();
        (cookies || PROFILE_FILES.contains(&&*name) || judged().any(is_profile)).then_some(Sensitive::Profile)
    }
}

fn is_hidden(path: &Path) -> bool {
    let dotted = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    // `FILE_ATTRIBUTE_HIDDEN`, which AppData has.
    #[cfg(windows)]
    let flags = |about| std::os::windows::fs::MetadataExt::file_attributes(&about) & 0x2;
    // `UF_HIDDEN`, which ~/Library has. So have the folders at the top, such as /Volumes.
    #[cfg(target_os = "macos")]
    let flags =
        |about| std::os::macos::fs::MetadataExt::st_flags(&about) & if path.iter().count() > 2 { 0x8000 } else { 0 };
    #[cfg(not(any(windows, target_os = "macos")))]
    let flags = |_| 0;
    dotted || path.symlink_metadata().is_ok_and(|about| flags(about) != 0)
}

/// Judges a file by how it starts.
pub(super) fn by_content(path: &Path) -> Option<Sensitive> {
    /// A key's first line, also inside a JSON string. A sentence that only mentions that line goes on after it.
    #[expect(clippy::unwrap_used, reason = "the pattern is a constant")]
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"-BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)? ?-+ ?(\r|\n|\\r|\\n|[\w+/]{20})|^PuTTY-User-Key-File|AGE-SECRET-KEY-1")
            .unwrap()
    });
    let mut start = Vec::new();
    // To open a pipe would block.
    File::open(Some(path).filter(|path| path.is_file())?).ok()?.take(SEARCHED_BYTES).read_to_end(&mut start).ok()?;
    let text = encoding_rs::UTF_8.decode(&start).0;
    let has_extension = |wanted: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
    // In DER, a key is a sequence that starts with its version. Keynote's `.key` is a ZIP file.
    let der = matches!(start[..], [0x30, 0x82, _, _, 2, 1, 0 | 1, ..] | [0x30, 0x81, _, 2, 1, 0 | 1, ..]);
    let spelt =
        ["PRIVATE KEY", "-Key-File", "SECRET-KEY"].iter().any(|sign| text.contains(sign)) && KEY.is_match(&text);
    if der || spelt || (has_extension("key") && !start.starts_with(b"PK")) {
        return Some(Sensitive::Key);
    }
    let has = |name: &str| text.contains(&format!("\"{name}\""));
    let signs_in = text.trim_start().starts_with('{') && has("cookies") && has("value");
    (signs_in && (has("origins") || has("sameSite")) && !has("entries")).then_some(Sensitive::SignIn)
}
