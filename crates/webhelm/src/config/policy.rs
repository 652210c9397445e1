//! Makes the policy from the settings and the files that they name. Any fault in those stops the start.

use std::{
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Context, anyhow, ensure};
use webhelm_engine::Endpoint;
use webhelm_page::{
    Policy,
    policy::{Rules, Secrets},
};

use super::Toolset;
use super::{Settings, file::read_text, state_folder};
use crate::sessions;

pub fn is_embedded(name: &Path) -> bool {
    embedded(name).is_some()
}

fn embedded(name: &Path) -> Option<Rules> {
    Rules::embedded(&name.to_str()?.trim().to_lowercase())
}

impl Settings {
    /// An embedded policy's name, or a file.
    pub fn policy_name(&self) -> Option<&Path> {
        self.policy.as_deref().or((self.toolset() == Toolset::Simscale).then_some(Path::new("simscale")))
    }

    fn rules(&self) -> anyhow::Result<Rules> {
        let Some(name) = self.policy_name() else { return Ok(Rules::default()) };
        let read = || {
            ensure!(
                name.exists() && !name.is_dir(),
                "there is no such file, and the embedded policies are guarded and simscale"
            );
            Rules::parse(&read_text(name)?).map_err(|fault| anyhow!(fault))
        };
        embedded(name).map_or_else(read, Ok).with_context(|| format!("cannot use the policy {}", name.display()))
    }

    fn is_guarded(&self) -> bool {
        self.policy_name().is_some() || self.secrets.is_some()
    }

    pub fn audited_policy(&self) -> anyhow::Result<Policy> {
        let mut policy = self.policy()?;
        let usual_log = || state_folder().map(|folder| folder.join("audit.jsonl"));
        if let Some(log) = self.audit_log.clone().map(Ok).or_else(|| self.is_guarded().then(usual_log)).transpose()? {
            let unusable = || format!("cannot write the audit log {}, which --audit-log moves", log.display());
            policy.audit_to(&log).with_context(unusable)?;
        }
        Ok(policy)
    }

    /// This writes nothing, so it also serves to check the settings.
    pub fn policy(&self) -> anyhow::Result<Policy> {
        let mut rules = self.rules()?;
        rules.allow(&self.allow_origin);
        if let Some(limits) = self.firefox_limits {
            rules.limit_uploads(
                (limits.file_bytes, "FIREFOX_MCP_MAX_FILE_BYTES"),
                (limits.upload_bytes, "FIREFOX_MCP_MAX_UPLOAD_BYTES"),
            );
        }
        if self.allow_selectors {
            rules.restore_selectors();
        }
        let read = |file: &PathBuf| {
            let secrets =
                read_text(file).and_then(|text| Secrets::parse(&text, rules.allowed()).map_err(|fault| anyhow!(fault)));
            secrets.with_context(|| format!("cannot use the secrets file {}", file.display()))
        };
        let secrets = self.secrets.as_ref().map(read).transpose()?.unwrap_or_default();
        let root = self.file_root.as_deref();
        let mut policy = Policy::new(root, rules, secrets)
            .with_context(|| format!("cannot use {} as the file root", root.unwrap_or(Path::new(".")).display()))?;

        if self.toolset().is_unconfined() && self.file_root.is_none() && !self.is_guarded() {
            policy.unconfine();
        }
        // A fault in these is told before any browser is asked for.
        self.access(&policy)?;
        self.private_paths().iter().for_each(|path| policy.keep_private(path));
        if self.toolset() == Toolset::Simscale {
            ensure!(
                policy.pin() == Some("project") && policy.guards_passwords() && !policy.origins().is_empty(),
                "the simscale toolset needs a policy with origins, closed passwords and a pinned project: start its \
                 file with extends = \"simscale\""
            );
            let home = policy.openable(&self.default_url(policy.site()));
            home.context("cannot use the first page, from SIMSCALE_DASHBOARD_URL, default-url or site.home")?;
        }
        Ok(policy)
    }

    /// What the agent must not read, upload or overwrite, even under the file root.
    fn private_paths(&self) -> Vec<PathBuf> {
        let attached = if let Some(Endpoint::Profile(profile)) = &self.cdp { Some(profile.clone()) } else { None };
        let profiles = self.profile().into_iter().flat_map(|profile| [sessions::profiles_beside(&profile), profile]);
        let logs = self.log_file.clone().into_iter().chain(state_folder().ok());
        self.files().chain(attached).chain(profiles).chain(logs).collect()
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> {
        let policy = self.policy.clone().filter(|name| !is_embedded(name));
        [policy, self.secrets.clone(), self.source.clone()].into_iter().flatten()
    }

    /// When the config, policy, secrets and certificate files were last written.
    pub fn file_times(&self) -> Vec<Option<SystemTime>> {
        self.files()
            .chain(self.trust_cert.clone())
            .map(|file| fs::metadata(file).and_then(|file| file.modified()).ok())
            .collect()
    }
}
