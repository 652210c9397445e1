//! Sign-ins, proxies and certificates, against Apache and Squid.

#![cfg(target_os = "linux")]

use std::{fs, process::Command};

use crate::harness::*;

const BROWSERS: [Engine; 2] = [Engine::Cdp, Engine::Bidi];

fn company() -> Company {
    let company = Company::start();
    for path in ["/", "/basic", "/digest", "/ntlm", "/negotiate"] {
        company.site.page(path, "<h1>Inside</h1>");
    }
    company
}

fn secrets(password: &str, origins: &str) -> String {
    format!("YARD='{password}'\nYARD_HTTP_USER='kit'\nYARD_ORIGINS={origins}\n")
}

fn start(engine: Engine, secrets: &str, flags: &[&str]) -> Server {
    let files = Vec::from_iter((!secrets.is_empty()).then_some(("--secrets", secrets)));
    Server::on(engine, |command| give_files(command, &files).args(flags))
}

fn visit(server: &Server, url: &str) -> Reply {
    server.attempt("navigate", json!({ "url": url, "timeout_ms": 60_000 }))
}

#[test]
fn a_secret_answers_basic_digest_and_ntlm_at_its_own_origin_alone() {
    for engine in BROWSERS {
        let mut company = company();
        let [plain, secure] =
            [format!("http://127.0.0.1:{}", company.ports[0]), format!("https://127.0.0.1:{}", company.ntlm())];
        let in_domain = secrets(STAFF_PASSWORD, &secure).replace("YARD", "DESK").replace("kit", r"YARD\kit");
        let secrets = secrets(STAFF_PASSWORD, &plain) + &in_domain;
        let server = start(engine, &secrets, &["--ignore-https-errors"]);
        for (own, path, scheme) in [(&plain, "basic", "Basic"), (&plain, "digest", "Digest"), (&secure, "ntlm", "NTLM")]
        {
            let other = own.replace("127.0.0.1", "localhost");
            visit(&server, &format!("{own}/{path}")).has("Inside").lacks("401");
            visit(&server, &format!("{other}/{path}"))
                .has(scheme)
                .has(&format!("NAME_ORIGINS={other}"))
                .lacks("Inside");
            assert_eq!(company.site.bodies(&format!("/{path}")).len(), 1);
        }
        server.call("logs", json!({ "kind": "network", "id": 1 })).lacks("timber");
        let log = fs::read_to_string(company.file("access.log")).unwrap();
        assert!(log.lines().filter(|line| line.starts_with("localhost")).all(|line| line.ends_with(" - -")), "{log}");
    }
}

#[test]
fn a_wrong_password_is_tried_once_by_all_requests_and_sessions() {
    for engine in BROWSERS {
        let company = company();
        let origin = format!("http://127.0.0.1:{}", company.ports[0]);
        company.site.page("/", "<img src=/basic/1><img src=/basic/2><img src=/basic/3><iframe src=/basic/4></iframe>");
        let server = start(engine, &secrets("tide & tinder 9", &origin), &[]);
        visit(&server, &origin);
        visit(&server, &format!("{origin}/basic")).has("has refused the secret {{YARD}}").lacks("tinder");
        let other = json!({ "url": format!("{origin}/digest"), "session": "b", "timeout_ms": 60_000 });
        server.attempt("navigate", other).has("has refused the secret {{YARD}}");
        assert_eq!(company.logged("error.log", "ismatch"), 1);
    }
}

#[test]
fn a_login_in_an_address_leaves_the_page_able_to_fetch() {
    for engine in BROWSERS {
        let (company, server) = (company(), start(engine, "", &[]));
        company.site.page("/basic", "<button onclick=\"fetch('/basic/used')\">Use</button>");
        let address = format!("127.0.0.1:{}/basic", company.ports[0]);
        visit(&server, &format!("http://kit:tide%20%26%20timber%209@{address}")).succeeded().lacks("timber");
        server.click("text=Use");
        assert!(company.site.was_asked("/basic/used"));
        server
            .attempt("navigate", json!({ "url": format!("http://{address}"), "session": "b", "timeout_ms": 60_000 }))
            .has("HTTP 401");
    }
}

#[test]
fn a_proxy_gets_its_password_from_the_flag_the_variables_or_a_secret() {
    for engine in BROWSERS {
        let mut company = company();
        let (proxy, url) = (company.proxy(), format!("http://yard.test:{}/", company.ports[0]));
        let with = |password: &str| format!("http://gate:{password}@{proxy}");
        visit(&start(engine, "", &["--proxy", &with(PROXY_PASSWORD)]), &url).has("Inside");
        let by_variable =
            Server::on(engine, |command| command.envs(NO_NETWORK.map(|(name, _)| (name, with("g%40te%20keeper%2F4")))));
        visit(&by_variable, &url).has("Inside");
        let wrong = start(engine, "", &["--proxy", &with("g%40te")]);
        for url in [&url, &format!("https://yard.test:{}/", company.ports[1])] {
            visit(&wrong, url).has("has refused the password in the proxy's address").lacks("Still busy");
        }
        assert_eq!(company.logged("proxy.log", "407 user=gate"), 1);
        if engine == Engine::Cdp {
            let secret = format!("GATE='{PROXY_PASSWORD}'\nGATE_HTTP_USER=gate\nGATE_ORIGINS=http://{proxy}");
            visit(&start(engine, &secret, &["--proxy", &proxy]), &url).has("Inside");
            let without = start(engine, "", &["--proxy", &proxy, "--proxy-bypass", "*.lan; past.test"]);
            for url in [&url, &format!("https://yard.test:{}/", company.ports[1])] {
                visit(&without, url).has("--proxy http://USER:PASSWORD@");
            }
            visit(&without, "http://past.test/").has("name not resolved");
        }
    }
}

#[test]
fn a_trusted_certificate_lets_in_its_own_servers_and_no_other() {
    let company = company();
    let [_, private, device, stranger] = company.ports.map(|port| format!("https://127.0.0.1:{port}/"));
    let [authority, own] =
        ["authority.pem", "device.pem"].map(|name| format!("--trust-cert={}", company.file(name).display()));
    for engine in [Engine::Cdp, Engine::Bidi, Engine::Webkit] {
        let server = start(engine, "", &[&authority]);
        visit(&server, &private).has("Inside");
        for url in [&device, &stranger] {
            visit(&server, url).refused().has("--trust-cert");
        }
        if engine != Engine::Webkit {
            let server = start(engine, "", &[&own]);
            visit(&server, &device).has("Inside");
            visit(&server, &private).refused().has("--trust-cert FILE").has("--ignore-https-errors");
        }
        visit(&start(engine, "", &["--ignore-https-errors"]), &stranger).has("Inside");
    }
}

#[test]
fn a_profile_that_lasts_keeps_no_trust() {
    let company = company();
    let (url, trust) = (
        format!("https://127.0.0.1:{}/", company.ports[1]),
        format!("--trust-cert={}", company.file("authority.pem").display()),
    );
    for engine in BROWSERS {
        let folder = visible_folder();
        let profile = format!("--user-data-dir={}", folder.path().display());
        visit(&start(engine, "", &[&profile, &trust]), &url).has("Inside");
        assert!(
            !fs::read_to_string(folder.path().join("Default/Preferences"))
                .unwrap_or_default()
                .contains("ca_certificates")
        );
        visit(&start(engine, "", &[&profile]), &url).refused().has("--trust-cert");
    }
}

/// GSSAPI's default credentials stand in for a Windows account.
#[test]
fn the_account_goes_only_to_the_origins_that_are_named() {
    let company = company();
    let [own, other] = ["127.0.0.1", "localhost"].map(|host| format!("http://{host}:{}", company.ports[0]));
    for engine in BROWSERS {
        let server = Server::on(engine, |command| {
            command.args(["--windows-auth", &own]).env("NTLM_USER_FILE", company.file("ntlm")).env("NTLMUSER", "kit")
        });
        visit(&server, &format!("{other}/negotiate")).has(&format!("--windows-auth {other}")).lacks("Inside");
        visit(&server, &format!("{own}/negotiate")).has("Inside");
    }
}

#[test]
fn a_setting_that_cannot_work_is_named() {
    let home = visible_folder();
    fs::write(home.path().join("key.pem"), "-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----\n").unwrap();
    fs::write(home.path().join("cut.pem"), "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n").unwrap();
    for (flag, cause) in [
        ("--proxy=ftp://kit:sesame@gate.test", "its scheme must be"),
        ("--proxy-bypass=yard.test", "goes with proxy"),
        ("--trust-cert=../key.pem", "it has no certificate"),
        ("--trust-cert=../cut.pem", "damaged or cut short"),
    ] {
        let mut command: Command = Engine::Cdp.command(home.path()).0;
        let said = String::from_utf8(command.arg(flag).output().unwrap().stderr).unwrap();
        assert!(said.contains(cause) && !said.contains("sesame"), "{said}");
    }
    let attached = start(Engine::Unset, "", &["--cdp", "http://127.0.0.1:9", "--proxy", "127.0.0.1:9"]);
    attached.refused("snapshot", json!({})).has("already running cannot be given --proxy");
    let webkit = start(Engine::Webkit, "", &["--proxy", "http://gate:sesame@127.0.0.1:9"]);
    webkit.refused("snapshot", json!({})).has("cannot be given a proxy's password");
    let company = company();
    visit(&start(Engine::Webkit, "", &[]), &format!("http://127.0.0.1:{}/basic", company.ports[0]))
        .has("cannot be given");
}

#[test]
fn from_behind_a_proxy_past_every_sign_in_to_the_total_in_a_pdf() {
    const KEY: &str = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP";
    const TYPED: &str = "my first Pony";
    let mut company = company();
    let form = |name: &str, next: &str| {
        format!(
            "<form method=post action={next}><label>{name} <input name=v autofocus></label><button>Go on</button></form>"
        )
    };
    company.site.page("/ntlm/", &form("Code", "question")).page("/ntlm/question", &form("Your answer", "home"));
    company.site.page("/ntlm/home", "<a href=invoice>Invoice</a>").answer("/ntlm/invoice", invoice("EUR 1,204.50"));
    let (proxy, origin) = (company.proxy(), format!("https://yard.test:{}", company.ntlm()));
    let secrets = secrets(STAFF_PASSWORD, &origin).replace("'kit'", r"'YARD\kit'")
        + &format!("CODE=otpauth://totp/Yard:kit?secret={KEY}\nCODE_ORIGINS={origin}");
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut server = Server::on(Engine::Cdp, |command| {
        give_files(command, &[("--secrets", &secrets)])
            .args(["--log", "trace", "--trust-cert"])
            .arg(company.file("authority.pem"));
        command.env("WEBHELM_PROXY", format!("http://gate:{PROXY_PASSWORD}@{proxy}")).stderr(log.reopen().unwrap())
    });
    let mut replies = vec![visit(&server, &format!("{origin}/ntlm/"))];
    replies.push(
        server.call("fill", json!({ "fields": [{ "target": "label=Code", "value": "{{CODE}}" }], "submit": true })),
    );
    let code = company.site.bodies("/ntlm/question")[0].replace("v=", "");
    let current =
        Command::new("oathtool").args(["--totp", "-b", "-w", "3", "-N", "now - 90 seconds", KEY]).output().unwrap();
    assert!(code.len() == 6 && String::from_utf8(current.stdout).unwrap().contains(&code), "{code}");

    let console = ConsoleApi::of(&server);
    let waiting = server.begin("handover", json!({ "reason": "Answer your question" }));
    console.await_handover();
    console.type_in(&format!("{TYPED}\n"));
    eventually("the answer has come", || company.site.was_asked("/ntlm/home"));
    console.post("hand-back", json!({}));
    replies.extend([server.end(waiting).succeeded(), server.click("link=Invoice")]);
    replies.push(server.call("read", json!({})));
    replies[4].has("Total due\tEUR 1,204.50");
    replies.push(server.call("logs", json!({ "kind": "network" })));
    replies.extend((1..8).map(|id| server.attempt("logs", json!({ "kind": "network", "id": id }))));
    assert_eq!(company.site.bodies("/ntlm/home"), ["v=my+first+Pony"]);

    let mut written: String = replies.iter().map(|reply| format!("{}{}", reply.text, reply.structured)).collect();
    written += &console.get("news").to_string();
    server.leave();
    written += &(fs::read_to_string(log.path()).unwrap() + &json!(server.audit()).to_string());
    for secret in ["timber", "keeper", KEY, &format!("={code}"), "Pony"] {
        assert!(!written.contains(secret), "{secret}");
    }
}
