//! The file that `--report` writes for a maintainer. It names no person, machine, folder or site.

use std::{
    env,
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::Context;
use regex_lite::{Captures, Regex};
use webhelm_engine::{Launch, Route};
use webhelm_page::text;

/// A driver logs each script whole, and many lines for each command.
const LOG_LINE_CHARS: usize = 240;
const LOG_LINES: usize = 1500;

pub struct ReportFile {
    file: File,
    /// The driver's own log is here until it has been copied.
    folder: tempfile::TempDir,
}

impl ReportFile {
    pub fn create(path: &Path) -> anyhow::Result<Self> {
        let file =
            File::create_new(path).with_context(|| format!("cannot write a new report to {}", path.display()))?;
        Ok(Self { file, folder: tempfile::tempdir()? })
    }

    pub fn driver_log(&self) -> PathBuf {
        self.folder.path().join("driver.log")
    }

    /// `sites` are addresses from the user's settings.
    pub fn write(mut self, findings: &str, launch: &Launch, sites: &[String]) -> anyhow::Result<()> {
        let log = match fs::read(self.driver_log()) {
            Ok(log) => shortened(&String::from_utf8_lossy(&log)),
            Err(_) => "There is none: only an IEDriverServer that webhelm starts writes one.".into(),
        };
        let whole = format!("{findings}\nThe driver's log:\n{log}\n");
        Ok(self.file.write_all(anonymous(&whole, &private_words(launch, sites))?.as_bytes())?)
    }
}

/// Its start has the attaching, and its end whatever went wrong last.
fn shortened(log: &str) -> String {
    let mut lines: Vec<_> = log.lines().map(|line| text::cut(line, LOG_LINE_CHARS)).collect();
    if lines.len() > LOG_LINES {
        let left_out = LOG_LINES / 2..lines.len() - LOG_LINES / 2;
        lines.splice(left_out.clone(), [format!("… {} left out", text::counted(left_out.len(), "line"))]);
    }
    lines.join("\n")
}

/// What is known to be the person's, with what to write in its place.
fn private_words(launch: &Launch, sites: &[String]) -> Vec<(String, &'static str)> {
    let given = [&launch.executable, &launch.driver, &launch.user_data_dir, &launch.ie.site_list].into_iter().flatten();
    let mut folders: Vec<_> = given.filter_map(|path| Some(path.parent()?.to_owned())).collect();
    folders.extend([dirs::home_dir(), env::current_dir().ok(), Some(env::temp_dir())].into_iter().flatten());
    folders.push(launch.owner.root().to_owned());
    let folders = folders.iter().filter(|folder| folder.parent().is_some());
    let mut words: Vec<_> = folders.map(|folder| (folder.display().to_string(), "<folder>")).collect();

    let server = if let Route::WebDriver(server) = &launch.route { Some(server.to_string()) } else { None };
    let hosts = sites.iter().chain(&server).filter_map(|site| Some(url::Url::parse(site).ok()?.host_str()?.to_owned()));
    words.extend(hosts.filter(|host| !is_loopback(host)).map(|host| (host, "<host>")));
    let names = ["USER", "USERNAME", "LOGNAME", "COMPUTERNAME", "HOSTNAME", "USERDOMAIN", "USERDNSDOMAIN"];
    words.extend(names.iter().filter_map(|name| Some((env::var(name).ok()?, "<name>"))));
    words.retain(|(word, _)| !word.is_empty());
    words.sort_by_key(|(word, _)| std::cmp::Reverse(word.len()));
    words
}

fn is_loopback(host: &str) -> bool {
    matches!(host, "127.0.0.1" | "localhost" | "[::1]")
}

/// Takes out those words, and then whatever still looks like an address or a path. A program keeps its name.
fn anonymous(report: &str, words: &[(String, &str)]) -> anyhow::Result<String> {
    let mut report = report.to_owned();
    for (word, stand_in) in words {
        let edge = |end: Option<char>| if end.is_some_and(|end| end.is_ascii_alphanumeric()) { r"\b" } else { "" };
        // In a log's JSON a backslash is doubled, and in a URL it is a slash and a space is escaped.
        let spelt = regex_lite::escape(word).replace(r"\\", r"[\\/]+").replace(' ', "(?: |%20)");
        let pattern = format!("(?i){}{spelt}{}", edge(word.chars().next()), edge(word.chars().last()));
        report = Regex::new(&pattern)?.replace_all(&report, *stand_in).into_owned();
    }
    let address = Regex::new(r#"(?i)\b(https?|wss?|file)://([^\s"'/:]*)[^\s"']*"#)?;
    let report = address.replace_all(&report, |found: &Captures| match is_loopback(&found[2]) {
        true => format!("{}://{}", &found[1], &found[2]),
        false => format!("{}://<host>", &found[1]),
    });
    let path = Regex::new(
        r#"(?m)(^|[\s"'(=])(?:<folder>|[A-Za-z]:|\\\\[^\s\\]+|/[\w.-]+)(?:[\\/]+[^\\/"'\n]*[^\\/"'\s][\\/]|[\\/]*[^\s\\/"']*[\\/]|[\\/])+([^\s"',]*)"#,
    )?;
    let shown = path.replace_all(&report, |found: &Captures| {
        let name = found[2].to_lowercase();
        let is_program = ["edge", "chrom", "firefox", "driver"].iter().any(|program| name.contains(program));
        format!("{}<folder>{}", &found[1], if is_program { format!("/{}", &found[2]) } else { String::new() })
    });
    Ok(shown.into_owned())
}

#[test]
fn names_hosts_and_folders_are_taken_out_however_they_are_spelt() {
    let words = [(r"C:\Users\Desk Two".to_owned(), "<folder>"), ("desk".to_owned(), "<name>")];
    let cases = [
        (r"driver: c:\users\desk two\bin\IEDriverServer.exe (4.14)", "driver: <folder>/IEDriverServer.exe (4.14)"),
        (r#"{"dir": "C:\\Users\\Desk Two\\Temp\\x"}"#, r#"{"dir": "<folder>"}"#),
        (r"list: \\files\claims team\sites.xml, 3 sites", "list: <folder>, 3 sites"),
        (r"Edge: D:\Claims Team\Edge\msedge.exe", "Edge: <folder>/msedge.exe"),
        ("at https://claims.example/a?b=c and http://127.0.0.1:80/x", "at https://<host> and http://127.0.0.1"),
        ("kept in /srv/claims/state by DESK on a desktop", "kept in <folder> by <name> on a desktop"),
        ("Mozilla/5.0 (Trident/7.0) and/or HKLM", "Mozilla/5.0 (Trident/7.0) and/or HKLM"),
    ];
    for (private, public) in cases {
        assert_eq!(anonymous(private, &words).unwrap(), public);
    }
}
