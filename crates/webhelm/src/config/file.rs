//! Reads the config file.

use std::{collections::BTreeMap, fs, path::Path};

use anyhow::{Context, anyhow, ensure};
use toml::{Spanned, Value};
use webhelm_page::typed_files;

use super::Settings;

/// The config file's format.
const VERSION: u32 = 1;

impl Settings {
    /// Reads a config file. Its relative paths start at its own folder.
    pub fn load(path: &Path) -> anyhow::Result<Self> {
        Self::read(path).with_context(|| format!("cannot use the config file {}", path.display()))
    }

    fn read(path: &Path) -> anyhow::Result<Self> {
        let text = read_text(path)?;
        let explained = |error| anyhow!(typed_files::explain_toml(&text, &error));
        let keys: BTreeMap<String, Spanned<Value>> = toml::from_str(&text).map_err(explained)?;
        for value in keys.iter().filter(|(key, _)| *key != "capabilities").map(|(_, value)| value) {
            // So `"logs\new.txt"` would be a name with a line break.
            let escapes = text.get(value.span()).is_some_and(|written| written.contains('\\'));
            ensure!(
                !(escapes && value.get_ref().as_str().is_some_and(|read| read.contains(char::is_control))),
                "line {}: {}",
                typed_files::line_at(&text, value.span().start),
                typed_files::BACKSLASH_CURE
            );
        }
        let settings: Self = toml::from_str(&text).map_err(explained)?;
        let version = settings.version.unwrap_or(VERSION);
        ensure!(version == VERSION, "it has version = {version}, and this webhelm reads version {VERSION}");
        ensure!(!(settings.headless && settings.headed), "headless and headed are both set: keep one");
        let listed = keys.keys().any(|key| key.ends_with("origin"));
        ensure!(
            !listed || !settings.allow_origin.is_empty(),
            "allow-origin is empty: name an origin, or remove the key to allow all"
        );
        let settings = settings.read_paths(path.parent().unwrap_or(Path::new("")))?;
        settings.route()?;
        settings.capabilities()?;
        Ok(Self { source: Some(path.to_owned()), ..settings })
    }
}

pub(super) fn read_text(path: &Path) -> anyhow::Result<String> {
    typed_files::decode(&fs::read(path)?).map_err(anyhow::Error::msg)
}
