//! Chooses the file root where the user has named none.

use std::{
    env,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use regex_lite::Regex;

use super::real_path;

/// Folders that are no place for one job's files, in lower case and with forward slashes.
#[expect(clippy::unwrap_used, reason = "the patterns are constants")]
static BROAD: LazyLock<Regex> = LazyLock::new(|| {
    let windows = "(windows|program files[^/]*|programdata)(/.*)?|users(/[^/]+(/appdata(/.*)?)?)?";
    let patterns = [
        // A drive or a share, as Windows and WSL spell it, with its system and home folders.
        &format!("([a-z]:|/mnt/[a-z]|//[^/]+/[^/]+)(/({windows}))?"),
        "/volumes(/[^/]+)?|(/run)?/media(/[^/]+){0,2}",
        "/root|(/var|/usr)?/home(/[^/]+)?|/users(/[^/]+(/library(/(application support|containers)(/.*)?)?)?)?",
        // The folders under these hold people's work.
        "|/(mnt|opt|srv|private|dev/shm|usr|usr/local|usr/src)|(/private)?/(tmp|var|var/tmp|var/lib)",
        "/(bin|sbin|boot|lib|lib32|lib64|proc|sys|snap|system|library|applications|nix)(/.*)?|/dev|/run",
        "(/private)?/(etc|var/(log|spool|db|root))(/.*)?|/usr(/local)?/(s?bin|lib[^/]*|share|include|etc)(/.*)?",
    ];
    Regex::new(&format!("^({})$", patterns.join("|"))).unwrap()
});

/// The real path of the system's temporary folder.
pub(super) fn temporary() -> Option<PathBuf> {
    real_path(env::temp_dir()).ok()
}

fn is_broad(folder: &Path) -> bool {
    let home = dirs::home_dir().map(|home| real_path(&home).unwrap_or(home));
    if home.is_some_and(|home| home.starts_with(folder)) {
        return true;
    }
    // On Windows, the temporary folder is among the system's.
    match temporary().filter(|temporary| folder.starts_with(temporary)) {
        Some(temporary) => folder == temporary,
        None => is_spelt_as_broad(&folder.to_string_lossy()),
    }
}

fn is_spelt_as_broad(folder: &str) -> bool {
    BROAD.is_match(folder.to_lowercase().replace('\\', "/").replace("//?/unc/", "//").trim_end_matches('/'))
}

/// The real path of `offered`, if that is a folder for one job's files. Else webhelm's own among the person's documents,
/// which is made when the first file goes there.
pub(super) fn or_own_folder(offered: &Path) -> Option<PathBuf> {
    let own = || {
        let documents = dirs::document_dir().or_else(|| Some(dirs::home_dir()?.join("Documents")))?;
        super::follow(&documents.join("webhelm"), |_| {}).ok()
    };
    real_path(offered).ok().filter(|folder| !is_broad(folder)).or_else(own)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drives_homes_and_system_folders_are_told_from_places_of_work() {
        let broad = r"/, C:\, \\?\UNC\files\staff, /mnt/c, /Volumes/Backup, /media/ada/stick, /home, /home/ada, /root, /Users/ada,
            C:\Users\Ada, /mnt/c/Users/Ada, C:\WINDOWS\system32, D:\Program Files (x86)\Client, /etc/ssh, /private/etc, /tmp,
            C:\Users\Ada\AppData\Local\Client\app-1.2, /usr, /usr/local/bin, /usr/share/code, /Applications/Client.app/Contents";
        let narrow = r"/work, /app, /home/ada/claims, /home/ada/.local/job, /usr/src/app, /var/www/site, /opt/job, /mnt/data,
            /Users/ada/Library/CloudStorage/Drive/claims, /Volumes/Backup/claims, C:\claims, C:\Users\Ada\claims, \\files\staff\claims,
            /private/var/folders/ab/T/job, /dev/shm/job, /var/lib/builds/job, /library-work";
        for (folders, expected) in [(broad, true), (narrow, false)] {
            folders.split(',').for_each(|folder| assert_eq!(is_spelt_as_broad(folder.trim()), expected, "{folder}"));
        }
    }
}
