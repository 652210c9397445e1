//! Names the secret or the flag that gets a request past a sign-in, a proxy or a certificate.

use webhelm_engine::monitor::{Failure, RefusedLogin, Request, State};

use crate::{origins::origin_of, text};

/// Parts of the words in which Chromium, Firefox and our own client fail, in capitals.
const WRONG_NAME: [&str; 3] = ["COMMON_NAME", "BAD_CERT_DOMAIN", "NOT VALID FOR NAME"];
const OUT_OF_DATE: [&str; 3] = ["CERT_DATE", "EXPIRED", "NOT_YET_VALID"];
const UNTRUSTED: [&str; 4] =
    ["CERT", "UNKNOWN_ISSUER", "NS_ERROR_GENERATE_FAILURE(NS_ERROR_MODULE_SECURITY", "MOZILLA_PKIX"];
const PROXY_LOGIN: [&str; 3] = ["PROXY_AUTH", "INVALID_AUTH_CREDENTIALS", "PROXY AUTH"];

/// `takes_logins` is whether the browser can be given one.
pub(crate) fn cure(request: &Request, state: &State, takes_logins: bool) -> Option<String> {
    let reason =
        if let Some(Failure::Network(reason)) = &request.failure { reason.to_uppercase() } else { String::new() };
    let says = |words: &[&str]| words.iter().any(|word| reason.contains(word));
    let origin = origin_of(&request.url)?;
    let refused = |login: &&RefusedLogin| match login.is_proxy {
        true => request.status == Some(407) || says(&["PROXY", "TUNNEL", "AUTH"]),
        false => login.origin == origin && (request.status == Some(401) || says(&["AUTH"])),
    };
    if let Some(RefusedLogin { origin, name, .. }) = state.refused_logins.iter().find(refused) {
        return Some(format!(
            "{origin} has refused {name}, which is not sent there again, as that could lock the account. Ask the user to \
             check it and its user name. A server reads its secrets when it starts."
        ));
    }
    let asked = |header: &str| {
        let values = request.response_headers.iter().filter(|(name, _)| name.eq_ignore_ascii_case(header));
        let values = values.map(|(_, value)| value.to_lowercase()).collect::<Vec<_>>().join(" ");
        let is_asked = |scheme: &&str| values.split([' ', ',', '\n']).any(|word| word == scheme.to_lowercase());
        ["Basic", "Digest", "NTLM", "Negotiate"].into_iter().filter(is_asked).collect::<Vec<_>>()
    };
    let schemes = asked("www-authenticate");
    let (origin, is_proxys) = (text::inline(&origin), request.status == Some(407));
    Some(match request.status {
        Some(401) if schemes.is_empty() => return None,
        Some(401 | 407) if !takes_logins => {
            "It asks for a user name and password, which this browser cannot be given. The user can type them in its \
             window, or have webhelm start Chromium or Firefox."
                .into()
        }
        Some(401) => format!(
            "It asks for a sign-in by {}. Ask the user to put NAME=password, NAME_HTTP_USER=user and NAME_ORIGINS={origin} \
             into the file for --secrets{}.",
            schemes.join(" or "),
            if schemes.iter().any(|scheme| scheme.starts_with('N')) {
                format!(", or to give --windows-auth {origin} for their Windows account")
            } else {
                String::new()
            }
        ),
        _ if is_proxys || says(&PROXY_LOGIN) => {
            "The proxy asks for a password. Ask the user to give it as --proxy http://USER:PASSWORD@HOST:PORT.".into()
        }
        _ if says(&["PROXY", "TUNNEL", "SOCKS"]) => {
            "The proxy did not answer, or did not let it through. Ask the user to check --proxy or their proxy variables, or \
             to name the host in --proxy-bypass."
                .into()
        }
        _ if says(&["CLIENT_AUTH"]) => "It asks for the user's own certificate. Their own browser may have one: see --cdp.".into(),
        _ if says(&OUT_OF_DATE) => "Its certificate is out of date. The user can accept that with --ignore-https-errors.".into(),
        _ if says(&WRONG_NAME) => {
            "Its certificate is for another name. Use that name, or ask the user to give this very certificate in --trust-cert FILE."
                .into()
        }
        _ if says(&UNTRUSTED) => {
            "Its certificate is not trusted. Ask the user to give it, or that of its authority, in --trust-cert FILE. \
             --ignore-https-errors accepts any."
                .into()
        }
        _ => return None,
    })
}
