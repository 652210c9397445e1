//! Reads a path as a person writes it. No shell stands between a client's settings, or a config file, and this program.

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use webhelm_engine::{Address, Endpoint};
use webhelm_page::typed_files::CURLY_QUOTES;

use super::{Settings, is_embedded};

/// Takes off quotation marks, and puts in what a leading `~`, `$NAME`, `${NAME}`, `$env:NAME` or `%NAME%` stands for.
pub fn expand_path(path: &Path) -> anyhow::Result<PathBuf> {
    // Something that has this very name is what is meant. A folder named `~` never is.
    let Some(written) = path.to_str().filter(|text| text.starts_with('~') || !path.exists()) else {
        return Ok(path.into());
    };
    ensure!(
        !written.trim_end().contains(char::is_control),
        "cannot use {written:?}: it has a line break or a tab, which is what JSON makes of a backslash before n or t. Write \
         each backslash twice, or use /"
    );
    let is_quote = |mark: char| mark == '"' || mark == '\'' || CURLY_QUOTES.contains(&mark);
    let unquoted = written.trim().strip_prefix(is_quote).and_then(|rest| rest.strip_suffix(is_quote));
    let written = unquoted.unwrap_or(written.trim());
    let (first, rest) = written.split_once(['/', '\\']).unwrap_or((written, ""));
    let variable = [("${", "}"), ("$env:", ""), ("$", ""), ("%", "%")]
        .iter()
        .find_map(|(open, close)| first.strip_prefix(open)?.strip_suffix(close))
        .filter(|name| !name.is_empty() && !name.contains('.'));
    let start = match variable.map(|name| (name, env::var_os(name).filter(|value| !value.is_empty()))) {
        Some((_, Some(value))) => value.into(),
        Some((name, None)) if !matches!(name, "HOME" | "USERPROFILE" | "userHome") => {
            bail!("cannot use {written}: this program has no variable {name}. Write the path out")
        }
        None if !first.starts_with('~') || path.exists() && first != "~" => return Ok(written.into()),
        None if first != "~" => {
            bail!("cannot use {written}: only ~ alone stands for a home folder. Write the path out")
        }
        _ => dirs::home_dir().with_context(|| format!("cannot use {written}: this user has no home folder"))?,
    };
    let backslashed = written[first.len()..].starts_with('\\');
    let parts = rest.split(|mark| mark == '/' || (mark == '\\' && backslashed)).filter(|part| !part.is_empty());
    Ok(parts.fold(start, |path: PathBuf, part| path.join(part)))
}

impl Settings {
    /// Expands each path, and makes those that are relative start at `folder`.
    pub fn read_paths(mut self, folder: &Path) -> anyhow::Result<Self> {
        for program in [&mut self.executable_path, &mut self.driver_path].into_iter().flatten() {
            *program = expand_path(program)?;
            // A bare command name is looked up on PATH.
            if program.components().count() > 1 {
                *program = folder.join(&*program);
            }
        }
        let folders = [&mut self.user_data_dir, &mut self.file_root, &mut self.session_root];
        let files = [&mut self.lock_file, &mut self.log_file, &mut self.secrets, &mut self.audit_log];
        let others = [
            self.site_list.as_mut().filter(|list| !list.to_string_lossy().contains("://")),
            self.policy.as_mut().filter(|name| !is_embedded(name)),
            if let Some(Endpoint::Profile(profile)) = &mut self.cdp { Some(profile) } else { None },
            if let Some(Address::Socket(socket)) = &mut self.rdp { Some(socket) } else { None },
        ];
        for path in
            files.into_iter().chain(folders).map(Option::as_mut).chain(others).flatten().chain(&mut self.trust_cert)
        {
            *path = folder.join(expand_path(path)?);
        }
        Ok(self)
    }
}
