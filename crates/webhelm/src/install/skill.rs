//! Puts the skill where coding agents look for it, or takes it away.

use std::{fs, io::Write};

use anyhow::{Context, ensure};
use webhelm_page::policy::numbered_names;

use super::{Client, Options, file};
use crate::shell;

/// Claude Code has a folder of its own, and the others share one.
fn folder(client: Client) -> Option<&'static str> {
    match client {
        Client::ClaudeCode => Some(".claude"),
        Client::ClaudeDesktop => None,
        _ => Some(".agents"),
    }
}

pub fn place(options: &Options, is_wanted: bool) -> anyhow::Result<()> {
    let clients = if options.client.is_empty() { &[Client::ClaudeCode, Client::Codex] } else { &options.client[..] };
    let folders = clients.iter().map(|client| folder(*client)).collect::<Option<std::collections::BTreeSet<_>>>();
    ensure!(options.name.is_none(), "the skill's name is webhelm");
    let (home, skill) = (dirs::home_dir().context("this user has no home folder")?, shell::skill());
    for folder in folders.context("Claude Desktop has no shell, so it has no use for the skill")? {
        let folder = home.join(folder).join("skills").join("webhelm");
        let path = folder.join("SKILL.md");
        let (before, place) = (file::read(&path)?, path.display());
        let said = match (is_wanted, options.dry_run) {
            (true, _) if before == skill => format!("The skill is already in {place}"),
            (false, _) if before.is_empty() => format!("There is no {place}"),
            (true, true) => format!("Would write {place}"),
            (false, true) => format!("Would remove {place}"),
            (_, false) => {
                // What is not this version's text may be the user's own, and so may an earlier backup.
                let backup = numbered_names(&path.with_added_extension("webhelm-backup")).find(|name| !name.exists());
                let backup = backup.filter(|_| !before.is_empty() && before != skill);
                backup.iter().try_for_each(|backup| fs::write(backup, &before))?;
                if is_wanted {
                    fs::create_dir_all(&folder).and_then(|()| fs::write(&path, &skill))?;
                } else {
                    fs::remove_file(&path)?;
                    let _ = fs::remove_dir(folder);
                }
                format!("{} {place}{}", if is_wanted { "Wrote" } else { "Removed" }, kept(backup))
            }
        };
        writeln!(std::io::stdout(), "{said}")?;
    }
    Ok(())
}

pub fn kept(backup: Option<std::path::PathBuf>) -> String {
    backup.map(|backup| format!(" (backup: {})", backup.display())).unwrap_or_default()
}
