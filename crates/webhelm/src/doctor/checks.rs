//! What the doctor can tell without a browser: paths, versions, sessions and policy.

use std::{fs, path::Path, process::Command};

use webhelm_engine::{
    Error, Launch, Route,
    ie::{
        SiteList,
        policy::{self, Data, Hive},
    },
    process::{Table, orphans},
};
use webhelm_page::text;

use super::Report;
use crate::config::Settings;

const INTERNET: &str = r"Software\Microsoft\Windows\CurrentVersion\Internet Settings";
const WINDOWS: &str = r"SOFTWARE\Microsoft\Windows NT\CurrentVersion";
const ZOOM: &str = r"Software\Microsoft\Internet Explorer\Zoom";

pub fn all(settings: &Settings, launch: &Launch, report: &mut Report) -> anyhow::Result<()> {
    match launch.owner.claim() {
        Ok(()) => report.ok(&format!("sessions are kept in {}", launch.owner.root().display())),
        Err(error) => report.fail_with(&error.to_string()),
    }
    let sessions = orphans::list(&settings.session_roots()?, &Table::read());
    let left: usize = sessions.iter().filter(|session| !session.live).map(|session| session.processes.len()).sum();
    if left > 0 {
        report.warn(
            &format!("dead sessions have left {} running", text::counted(left, "program")),
            "run webhelm sessions clean.",
        );
    }
    let local = matches!(launch.route, Route::Start);
    if !launch.is_ie() {
        if local {
            match launch.program() {
                Ok((_, program)) => report.ok(&format!("the browser is started by {}", program.display())),
                Err(error) => report.fail_with(&error.to_string()),
            }
        }
        return Ok(());
    }
    report.ok(&format!("the interaction mode is {}", launch.ie.interaction));
    let exposed =
        "IEDriverServer has no password, so other accounts on its machine can reach it while a session is open";
    report.warn(exposed, "On a shared terminal server, close the session when the work is done.");
    if local && cfg!(not(windows)) {
        report.fail_with(&Error::NotWindows.to_string());
    } else if local {
        programs(launch, report);
        windows_settings(report);
        windows_details(report);
    }
    site_list(settings, launch, local && cfg!(windows), report);
    Ok(())
}

fn programs(launch: &Launch, report: &mut Report) {
    let [driver, edge] = launch.ie_programs();
    match driver {
        Err(error) => report.fail_with(&error.to_string()),
        Ok(driver) => {
            let said = Command::new(&driver).arg("/version").output().map(|output| output.stdout).unwrap_or_default();
            report.ok(&format!(
                "driver: {} ({})",
                driver.display(),
                text::cut(String::from_utf8_lossy(&said).trim(), 80)
            ));
            if is_64_bit(&driver) == Some(true) {
                report.warn(
                    "the driver is 64-bit, so native keys take seconds each",
                    "get the 32-bit one, even on 64-bit Windows.",
                );
            }
        }
    }
    match edge {
        Err(error) => report.fail_with(&error.to_string()),
        Ok(edge) => report.ok(&format!(
            "Edge: {} ({})",
            edge.display(),
            edge_version(&edge).as_deref().unwrap_or("version unknown")
        )),
    }
}

fn is_64_bit(program: &Path) -> Option<bool> {
    let bytes = fs::read(program).ok()?;
    let header = u32::from_le_bytes(*bytes.get(0x3c..)?.first_chunk()?) as usize;
    Some(bytes.get(header..)?.strip_prefix(b"PE\0\0")?.starts_with(&0x8664_u16.to_le_bytes()))
}

/// Edge keeps its files in a folder that is named for its version, and opens a window if it is asked for that.
fn edge_version(edge: &Path) -> Option<String> {
    let names = fs::read_dir(edge.parent()?).ok()?.flatten().filter_map(|entry| entry.file_name().into_string().ok());
    let numbered =
        names.filter_map(|name| Some((name.split('.').map(str::parse).collect::<Result<Vec<u32>, _>>().ok()?, name)));
    numbered.max().map(|(_, name)| name)
}

fn windows_settings(report: &mut Report) {
    let level = [Hive::Machine, Hive::User]
        .into_iter()
        .find_map(|hive| Some((hive, policy::read(hive, policy::KEY, policy::LEVEL)?)));
    match level {
        Some((Hive::Machine, Data::Number(0))) => report.fail(
            "this machine's Edge policy forbids IE mode",
            &format!(r"have an administrator set {} to 1 in HKLM\{}.", policy::LEVEL, policy::KEY),
        ),
        Some((Hive::User, Data::Number(0))) => report.warn(
            "this user's Edge policy forbids IE mode",
            &format!("give a site list, or run {}", policy::Setting { name: policy::LEVEL, data: Data::Number(1) }),
        ),
        _ => report.ok("Edge's policy allows IE mode"),
    }
    let protected: Vec<_> =
        (1..=4).filter_map(|zone| policy::read(Hive::User, &format!(r"{INTERNET}\Zones\{zone}"), "2500")).collect();
    if protected.iter().any(|zone| *zone != protected[0]) {
        report.warn(
            "Protected Mode differs between zones, so a link from one to another can lose the browser",
            "put the application and its sign-in pages in one zone, under Internet Options, Security.",
        );
    }
}

/// The registry's values that bear on IE mode. Of a text, which may name a site, only its presence is told.
fn windows_details(report: &Report) {
    let zones = (0..=4).flat_map(|zone| {
        [INTERNET.to_owned(), INTERNET.replace("Software", r"Software\Policies")]
            .map(|key| format!(r"{key}\Zones\{zone}"))
    });
    let of_zones = zones.flat_map(|key| [(key.clone(), "2500"), (key.clone(), "1400"), (key, "1A00")]);
    let edge =
        [policy::LEVEL, policy::SITE_LIST, policy::RELOAD, "InternetExplorerIntegrationTestingAllowed", "UserDataDir"];
    let others =
        [(ZOOM, "ZoomFactor"), (r"Control Panel\Desktop\WindowMetrics", "AppliedDPI"), (INTERNET, "ProxyEnable")];
    let others =
        edge.map(|name| (policy::KEY, name)).into_iter().chain(others).map(|(key, name)| (key.to_owned(), name));
    for (key, name) in others.chain(of_zones) {
        for (hive, root) in [(Hive::Machine, "HKLM"), (Hive::User, "HKCU")] {
            match policy::read(hive, &key, name) {
                Some(Data::Number(number)) => report.detail(&format!(r"{root}\{key}: {name} = {number}")),
                Some(Data::Text(_)) => report.detail(&format!(r"{root}\{key}: {name} is set")),
                None => {}
            }
        }
    }
    for name in ["ProductName", "DisplayVersion", "CurrentBuild"] {
        if let Some(Data::Text(text)) = policy::read(Hive::Machine, WINDOWS, name) {
            report.detail(&format!("Windows: {name} = {text}"));
        }
    }
}

fn site_list(settings: &Settings, launch: &Launch, ours_to_set: bool, report: &mut Report) {
    let list = match launch.ie.site_list.as_deref().map(SiteList::load) {
        None => return report.ok("no site list is given, so Edge's policy is left as it is"),
        Some(Err(error)) => {
            return report
                .fail_privately("the site list cannot be read", |report| report.fail_with(&error.to_string()));
        }
        Some(Ok(list)) => list,
    };
    let sites = list
        .count()
        .map_or_else(|| "which Edge alone reads".into(), |count| text::counted(count, "site") + " for IE mode");
    report.ok(&format!("site list: {}, {sites}", list.location));
    if let Some(complaint) = list.complaint(&settings.default_url(&Default::default())) {
        report.warn(&complaint, "put that entry in the list, in place of any other for the site.");
    }
    if !ours_to_set {
        return;
    }
    match policy::repair(&list.location) {
        Ok(done) => report.ok(done.as_deref().unwrap_or("Edge's policy names that list")),
        Err(left) => report.warn("Edge's policy does not name that list", &left),
    }
    if policy::read(Hive::Machine, policy::KEY, policy::SITE_LIST)
        .is_some_and(|theirs| theirs != Data::Text(list.location))
    {
        report.warn(
            "this machine's policy names another site list, which outranks yours",
            "have an administrator add the site to that one.",
        );
    }
}
