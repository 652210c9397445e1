//! A company's servers on loopback: Apache with a private authority's certificate, and Squid with a password.

use std::{
    fs,
    net::TcpStream,
    os::unix::fs::PermissionsExt,
    path::PathBuf,
    process::{Child, Command, Stdio},
};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tempfile::TempDir;

use super::{Site, eventually, free_port, in_repository, kill_family};

pub const STAFF_PASSWORD: &str = "tide & timber 9";
pub const PROXY_PASSWORD: &str = "g@te keeper/4";

/// Under `/basic`, `/digest` and `/negotiate`, Apache asks for `kit`'s password. It passes every request on to `site`.
pub struct Company {
    pub site: Site,
    /// Plain, with the authority's certificate, with a certificate of its own, and with a stranger's that has the
    /// authority's beside it.
    pub ports: [u16; 4],
    proxy_port: u16,
    servers: Vec<Child>,
    folder: TempDir,
}

fn authority(name: &str) -> CertifiedIssuer<'static, KeyPair> {
    let mut about = CertificateParams::default();
    about.distinguished_name.push(DnType::CommonName, name);
    about.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    CertifiedIssuer::self_signed(about, KeyPair::generate().unwrap()).unwrap()
}

/// The certificate, and its key.
fn issued(by: &CertifiedIssuer<KeyPair>) -> [String; 2] {
    let (key, mut about) =
        (KeyPair::generate().unwrap(), CertificateParams::new(["yard.test".into(), "127.0.0.1".into()]).unwrap());
    about.distinguished_name.push(DnType::CommonName, "yard.test");
    [about.signed_by(&key, by).unwrap().pem(), key.serialize_pem()]
}

fn output(script: &str) -> String {
    String::from_utf8(Command::new("sh").args(["-c", script]).output().unwrap().stdout).unwrap()
}

impl Company {
    pub fn start() -> Self {
        let folder = tempfile::tempdir_in("/tmp").unwrap();
        // Started by root, these servers work as nobody.
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
        let mut company = Self {
            site: Site::start(),
            ports: [(); 4].map(|()| free_port()),
            proxy_port: free_port(),
            servers: Vec::new(),
            folder,
        };
        let (ours, own) = (authority("Yard's authority"), authority("A device"));
        let [forged, its_key] = issued(&authority("A stranger"));
        let ([plain, private, device, stranger], site) = (company.ports, company.site.port);
        let digest = output(&format!("printf 'kit:Stores:{STAFF_PASSWORD}' | md5sum"));
        let files = [
            ("authority.pem", ours.pem()),
            ("device.pem", own.pem()),
            ("private.key", issued(&ours).concat()),
            ("device.key", own.pem() + &own.key().serialize_pem()),
            ("stranger.key", forged + &ours.pem() + &its_key),
            ("basic", output(&format!("htpasswd -nb kit '{STAFF_PASSWORD}'"))),
            ("digest", format!("kit:Stores:{}\n", &digest[..32])),
            ("ntlm", format!("YARD:kit:{STAFF_PASSWORD}\n")),
            (
                "apache.conf",
                format!(
                    "Define plain {plain}\nDefine private {private}\nDefine device {device}\nDefine stranger {stranger}\nDefine site {site}\n{}",
                    include_str!("company-apache.conf")
                ),
            ),
        ];
        files.iter().for_each(|(name, content)| fs::write(company.file(name), content).unwrap());
        let mut apache = Command::new("/usr/sbin/apache2");
        apache
            .args(["-DFOREGROUND", "-f", "apache.conf", "-d"])
            .arg(company.folder.path())
            .env("NTLM_USER_FILE", company.file("ntlm"));
        company.run(apache, stranger);
        company
    }

    /// Starts a server that asks for NTLM, with the authority's certificate. Returns its port.
    pub fn ntlm(&mut self) -> u16 {
        let (mut python, port) = (Command::new(in_repository("target/venv/bin/python")), free_port());
        python
            .arg(in_repository("crates/webhelm/tests/harness/company-ntlm.py"))
            .args([port, self.site.port].map(|port| port.to_string()));
        python.arg(self.file("private.key")).env("NTLM_USER_FILE", self.file("ntlm"));
        self.run(python, port);
        port
    }

    /// Starts the proxy, which alone knows the name `yard.test`. Returns its host and port.
    pub fn proxy(&mut self) -> String {
        fs::write(self.file("gate"), output(&format!("htpasswd -nb gate '{PROXY_PASSWORD}'"))).unwrap();
        fs::write(self.file("hosts"), "127.0.0.1 yard.test\n").unwrap();
        let settings = include_str!("company-squid.conf").replace("FOLDER", self.folder.path().to_str().unwrap());
        fs::write(self.file("squid.conf"), settings.replace("PORT", &self.proxy_port.to_string())).unwrap();
        let mut squid = Command::new("/usr/sbin/squid");
        squid.args(["-N", "-n", &format!("test{}", self.proxy_port), "-f"]).arg(self.file("squid.conf"));
        self.run(squid, self.proxy_port);
        format!("127.0.0.1:{}", self.proxy_port)
    }

    fn run(&mut self, mut command: Command, port: u16) {
        let started = std::os::unix::process::CommandExt::process_group(command.stdout(Stdio::null()), 0).spawn();
        self.servers.push(started.expect("scripts/test installs Apache and Squid"));
        eventually("the server listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// How many lines of `access.log`, `error.log` or `proxy.log` have this in them.
    pub fn logged(&self, log: &str, words: &str) -> usize {
        fs::read_to_string(self.file(log)).unwrap().lines().filter(|line| line.contains(words)).count()
    }
}

impl Drop for Company {
    fn drop(&mut self) {
        self.servers.iter_mut().for_each(kill_family);
    }
}
