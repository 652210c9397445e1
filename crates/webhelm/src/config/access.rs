//! The settings that get a browser into a company's sites: its proxy, its certificates and the user's account.

use std::{env, fs, path::Path};

use anyhow::{Context, anyhow, ensure};
use rustls_pki_types::{CertificateDer, pem::PemObject};
use webhelm_engine::{Access, Keyring, OriginPattern, Proxy};
use webhelm_page::{Policy, typed_files};

use super::Settings;

const VARIABLES: [&str; 6] = ["https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"];

/// How DER begins a certificate, which Windows exports so by default: two long sequences, one inside the other.
fn is_der(bytes: &[u8]) -> bool {
    matches!(bytes, [0x30, 0x82, high, low, 0x30, ..] if bytes.len() == 4 + usize::from(u16::from_be_bytes([*high, *low])))
}

fn certificates(file: &Path) -> anyhow::Result<Vec<Vec<u8>>> {
    let bytes = fs::read(file)?;
    if is_der(&bytes) {
        return Ok(vec![bytes]);
    }
    let text = typed_files::decode(&bytes).unwrap_or_default();
    let lines = text.split(['\r', '\n']).map(str::trim).collect::<Vec<_>>().join("\n") + "\n";
    let all = CertificateDer::pem_slice_iter(lines.as_bytes())
        .map(|one| one.ok().map(|der| der.to_vec()).filter(|der| is_der(der)));
    let all = all.collect::<Option<Vec<_>>>().context("a certificate in it is damaged or cut short")?;
    ensure!(
        !all.is_empty(),
        "it has no certificate. Give one in PEM, which starts with -----BEGIN CERTIFICATE-----, or in DER"
    );
    Ok(all)
}

impl Settings {
    pub(super) fn access(&self, policy: &Policy) -> anyhow::Result<Access> {
        let proxy = self
            .proxy
            .as_deref()
            .map(str::parse::<Proxy>)
            .transpose()
            .map_err(|why| anyhow!("cannot use proxy: {why}"))?;
        // The browser reads these itself, but not the passwords in them.
        let usual = VARIABLES.iter().filter_map(|name| env::var(name).ok()?.parse().ok());
        let proxies = proxy.clone().map_or_else(|| usual.collect(), |given| vec![given]);
        proxies.iter().flat_map(|proxy| &proxy.login).for_each(|login| policy.mask_too(&login.password));
        let bypass =
            self.proxy_bypass.iter().flat_map(|hosts| hosts.split([',', ';', ' '])).filter(|host| !host.is_empty());
        let bypass: Vec<_> = bypass
            .map(|host| host.strip_prefix('*').filter(|rest| rest.starts_with('.')).unwrap_or(host).to_owned())
            .collect();
        ensure!(
            bypass.is_empty() || proxy.is_some(),
            "proxy-bypass goes with proxy. For the variables' proxy, set no_proxy"
        );
        let read = |file: &Path| certificates(file).with_context(|| format!("cannot trust {}", file.display()));
        let patterns =
            self.windows_auth.iter().flat_map(|origin| [false, true].map(|secure| origin.pattern(secure))).flatten();
        let spelt = |OriginPattern { secure, host, port }| {
            format!(
                "http{}://{host}{}",
                if secure { "s" } else { "" },
                port.map(|port| format!(":{port}")).unwrap_or_default()
            )
        };
        Ok(Access {
            proxy,
            bypass,
            trusted: self.trust_cert.iter().map(|file| read(file)).collect::<Result<_, _>>()?,
            ignores_errors: self.ignore_https_errors,
            account_origins: patterns.map(spelt).collect(),
            keyring: Keyring::new(proxies).into(),
        })
    }
}
