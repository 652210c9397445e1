//! Reads the config file.

use std::{fs, path::Path};

use anyhow::{Context, anyhow, ensure};
use webhelm_engine::{Address, Endpoint};

use super::{Settings, is_embedded};

/// The config file's format.
const VERSION: u32 = 1;

impl Settings {
    /// Reads a config file. Its relative paths start at its own folder.
    pub fn load(path: &Path) -> anyhow::Result<Self> {
        Self::read(path).with_context(|| format!("cannot use the config file {}", path.display()))
    }

    fn read(path: &Path) -> anyhow::Result<Self> {
        let text = read_text(path)?;
        // The whole error would quote the line, which may hold a password.
        let masked = |error: toml::de::Error| {
            let before = text.get(..error.span().unwrap_or_default().start).unwrap_or_default();
            anyhow!("line {}: {}", before.split('\n').count(), error.message())
        };
        let mut settings: Self = toml::from_str(&text).map_err(masked)?;
        let version = settings.version.unwrap_or(VERSION);
        ensure!(version == VERSION, "it has version = {version}, and this webhelm reads version {VERSION}");
        ensure!(!(settings.headless && settings.headed), "headless and headed are both set: keep one");
        let listed = toml::from_str::<toml::Table>(&text)?.keys().any(|key| key.ends_with("origin"));
        ensure!(
            !listed || !settings.allow_origin.is_empty(),
            "allow-origin is empty: name an origin, or remove the key to allow all"
        );
        settings.anchor_paths(path.parent().unwrap_or(Path::new("")));
        settings.route()?;
        settings.capabilities()?;
        Ok(Self { source: Some(path.to_owned()), ..settings })
    }

    fn anchor_paths(&mut self, folder: &Path) {
        // A bare command name is looked up on PATH.
        let programs = [&mut self.executable_path, &mut self.driver_path].into_iter().flatten();
        let folders = [&mut self.user_data_dir, &mut self.file_root, &mut self.session_root];
        let list = self.site_list.as_mut().filter(|list| !list.to_string_lossy().contains("://"));
        let policy = self.policy.as_mut().filter(|name| !is_embedded(name));
        let files = [&mut self.lock_file, &mut self.log_file, &mut self.secrets, &mut self.audit_log];
        let files = files.into_iter().chain(folders).flatten().chain(list).chain(policy);
        for relative in programs.filter(|path| path.components().count() > 1).chain(files) {
            *relative = folder.join(&*relative);
        }
        if let Some(Endpoint::Profile(relative)) = &mut self.cdp {
            *relative = folder.join(&*relative);
        }
        if let Some(Address::Socket(relative)) = &mut self.rdp {
            *relative = folder.join(&*relative);
        }
    }
}

/// A byte order mark overrides the encoding, which covers what Windows editors save.
pub(super) fn read_text(path: &Path) -> anyhow::Result<String> {
    let bytes = fs::read(path)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed && !text.contains('\0'), "it is not UTF-8 text: save it as UTF-8");
    Ok(text.into_owned())
}
