//! A Firefox that starts sooner. A third of its start goes into filling a new profile, so that is done once.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use webhelm_engine::process::{Brand, find};

/// Copies the files beside it into the profile, unless that has them, and becomes Firefox.
#[cfg(unix)]
const WRAPPER: &str = include_str!("firefox.sh");

pub fn quick_firefox() -> PathBuf {
    let firefox = find(Some(Brand::Firefox)).unwrap().1;
    // Another version has few tests, and may write its caches only after minutes.
    if std::env::var("WEBHELM_TEST_ENGINE").is_ok_and(|name| name.ends_with(|last: char| last.is_ascii_digit())) {
        return firefox;
    }
    let built = fs::metadata(&firefox).unwrap().modified().unwrap().duration_since(std::time::UNIX_EPOCH).unwrap();
    let place = firefox.to_string_lossy().replace(|letter: char| !letter.is_alphanumeric(), "-");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("firefox-{}{place}", built.as_secs()));
    fs::create_dir_all(&folder).unwrap();
    let turn = File::create(folder.join("lock")).unwrap();
    turn.lock().unwrap();
    #[cfg(unix)]
    if !folder.join("firefox").exists() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        fill(&folder.join("profile"));
        let _ = symlink(&firefox, folder.join("real"));
        fs::write(folder.join("firefox"), WRAPPER).unwrap();
        fs::set_permissions(folder.join("firefox"), fs::Permissions::from_mode(0o755)).unwrap();
    }
    if cfg!(unix) { folder.join("firefox") } else { firefox }
}

#[cfg(unix)]
fn fill(profile: &Path) {
    use super::{Engine, Server, eventually};
    let _ = fs::remove_dir_all(profile);
    let mut server =
        Server::on(Engine::Unset, |command| command.args(["--browser", "firefox", "--user-data-dir"]).arg(profile));
    server.go("data:text/html,Page");
    // Firefox writes its compiled scripts out when it has nothing else to do.
    eventually("the profile has its caches", || profile.join("startupCache/scriptCache-child.bin").exists());
    server.leave();
    // The settings of that run must not reach the tests. These only say what has been set up.
    let kept =
        ["\"extensions.last", "\"extensions.databaseSchema", "\"extensions.webextensions", "\"browser.migration"];
    let settings = fs::read_to_string(profile.join("prefs.js")).unwrap();
    let lines = settings.lines().filter(|line| kept.iter().any(|name| line.contains(name)));
    fs::write(profile.join("prefs.js"), lines.collect::<Vec<_>>().join("\n")).unwrap();
    for name in ["lock", ".parentlock", "sessionstore.jsonlz4", "WebDriverBiDiServer.json"] {
        let _ = fs::remove_file(profile.join(name));
    }
}
