//! Which setting counts where several places give it.

use std::path::Path;

use webhelm_engine::process::Brand;

use super::Settings;
use super::Toolset;

impl Settings {
    /// These settings over the variables of the server that the toolset replaces, and those over the file's.
    pub fn complete(self, file: Self) -> anyhow::Result<Self> {
        let own = self.read_paths(Path::new(""))?;
        let plain = own.clone().over(file.clone());
        let variables = match (plain.toolset(), plain.brand()) {
            (Toolset::Simscale, _) => Self::of_simscale_variables(own.browser.is_some())?,
            (Toolset::Firefox, _) => Self::of_firefox_variables()?,
            (Toolset::Ie, brand) | (_, brand @ Some(Brand::Ie)) => {
                Self::of_ie_variables(brand.unwrap_or(Brand::Chromium))?
            }
            _ => return Ok(plain),
        };
        Ok(own.over(variables.read_paths(Path::new(""))?).over(file))
    }

    /// A switch that is off looks like one that was not given, so `denied` says which were turned off from above.
    pub fn switched_off(mut self, denied: impl Fn(&str) -> bool) -> Self {
        self.headless &= !denied("headless");
        self.headed &= !denied("headed");
        self.allow_selectors &= !denied("allow_selectors");
        self.ignore_https_errors &= !denied("ignore_https_errors");
        self.no_lock &= !denied("no_lock");
        self
    }

    /// These settings, with the gaps filled from `lower`.
    fn over(self, lower: Self) -> Self {
        let window_set = self.headless || self.headed;
        let routed = self.cdp.is_some() || self.rdp.is_some() || self.webdriver.is_some();
        Self {
            version: None,
            source: self.source.or(lower.source),
            caps: if self.caps.is_empty() { lower.caps } else { self.caps },
            protocol: self.protocol.or(lower.protocol),
            firefox_limits: self.firefox_limits.or(lower.firefox_limits),
            connect_timeout: self.connect_timeout.or(lower.connect_timeout),
            policy: self.policy.or(lower.policy),
            secrets: self.secrets.or(lower.secrets),
            audit_log: self.audit_log.or(lower.audit_log),
            allow_selectors: self.allow_selectors || lower.allow_selectors,
            http: self.http.or(lower.http),
            http_token: self.http_token.or(lower.http_token),
            cdp: if routed { self.cdp } else { lower.cdp },
            rdp: if routed { self.rdp } else { lower.rdp },
            webdriver: if routed { self.webdriver } else { lower.webdriver },
            capabilities: self.capabilities.or(lower.capabilities),
            driver_path: self.driver_path.or(lower.driver_path),
            browser: self.browser.or(lower.browser),
            headless: if window_set { self.headless } else { lower.headless },
            headed: if window_set { self.headed } else { lower.headed },
            executable_path: self.executable_path.or(lower.executable_path),
            browser_arg: if self.browser_arg.is_empty() { lower.browser_arg } else { self.browser_arg },
            user_data_dir: self.user_data_dir.or(lower.user_data_dir),
            proxy: self.proxy.or(lower.proxy),
            proxy_bypass: if self.proxy_bypass.is_empty() { lower.proxy_bypass } else { self.proxy_bypass },
            trust_cert: if self.trust_cert.is_empty() { lower.trust_cert } else { self.trust_cert },
            ignore_https_errors: self.ignore_https_errors || lower.ignore_https_errors,
            windows_auth: if self.windows_auth.is_empty() { lower.windows_auth } else { self.windows_auth },
            viewport: self.viewport.or(lower.viewport),
            allow_origin: if self.allow_origin.is_empty() { lower.allow_origin } else { self.allow_origin },
            file_root: self.file_root.or(lower.file_root),
            log: self.log.or(lower.log),
            no_lock: self.no_lock || lower.no_lock,
            toolset: self.toolset.or(lower.toolset),
            page_timeout: self.page_timeout.or(lower.page_timeout),
            idle_timeout: self.idle_timeout.or(lower.idle_timeout),
            default_url: self.default_url.or(lower.default_url),
            interaction_mode: self.interaction_mode.or(lower.interaction_mode),
            attach_retries: self.attach_retries.or(lower.attach_retries),
            site_list: self.site_list.or(lower.site_list),
            session_id: self.session_id.or(lower.session_id),
            session_root: self.session_root.or(lower.session_root),
            lock_file: self.lock_file.or(lower.lock_file),
            log_file: self.log_file.or(lower.log_file),
        }
    }
}
