//! Starts Edge in IE mode, through an IEDriverServer of ours or one that the user names.

use std::{
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
    time::Duration,
};

use serde_json::json;
use tokio::time::timeout;

use super::{
    DriverSession,
    capabilities::ATTACH_PATIENCE,
    classic::Classic,
    local::{await_driver, free_port},
};
use crate::{
    Engine, Error, Launch, Result, Route,
    host::RemoteEnd,
    ie::{SiteList, policy},
    process::{Process, Scratch, Table, spawn_tied},
};

/// The driver adds `\IEDriver-<guid>` to its temporary folder, in a buffer of 128 characters. We add `\profile`.
const LONGEST_SCRATCH: usize = 127 - 46 - 8;

/// The driver looks for Edge's window in two ways, each until its timeout, and only then says why it has failed.
const ANSWER_PATIENCE: Duration = Duration::from_secs(2 * ATTACH_PATIENCE.as_secs() + 30);

const BETWEEN_TRIES: Duration = Duration::from_millis(500);

pub(crate) async fn start(launch: &Launch) -> Result<Box<dyn Engine>> {
    refuse_the_impossible(launch)?;
    let local = match &launch.route {
        Route::WebDriver(_) => None,
        _ => {
            let [driver, edge] = launch.ie_programs();
            Some((driver?, edge?))
        }
    };
    let (repaired, unlisted) = check_site_list(launch, local.is_some())?;
    let mut tried = 0;
    loop {
        tried += 1;
        let reason = match attach(launch, local.as_ref()).await {
            Ok(mut engine) => {
                let retried = (tried > 1).then(|| format!("The driver got hold of Edge on try {tried}."));
                engine.description.remarks.extend(repaired.into_iter().chain(retried));
                engine.description.unlisted = unlisted;
                return Ok(Box::new(engine));
            }
            Err(Error::NoSession { reason, .. }) if !reason.starts_with("invalid argument") => reason,
            Err(Error::TabGone | Error::BrowserGone) => "the driver lost Edge's window at once".into(),
            Err(error) => return Err(error),
        };
        tracing::warn!("try {tried} at IE mode failed: {reason}");
        if tried >= launch.ie.attach_tries {
            let tries = format!("{tried} {}", if tried == 1 { "try" } else { "tries" });
            let reasons = [reason.trim_end_matches('.').to_owned()].into_iter().chain(repaired).chain(unlisted);
            let reason = reasons.collect::<Vec<_>>().join(". ").trim_end_matches('.').to_owned();
            return Err(Error::NoIeMode { tries, reason });
        }
        tokio::time::sleep(BETWEEN_TRIES).await;
    }
}

/// One try, up to the first page's first answer.
async fn attach(launch: &Launch, programs: Option<&(PathBuf, PathBuf)>) -> Result<Classic> {
    let session = match &launch.route {
        Route::WebDriver(server) => DriverSession::create(server, launch, json!({})).await?,
        _ => attach_locally(programs.ok_or(Error::NotWindows)?, launch).await?,
    };
    let edge = note_edge(&session, launch);
    let engine = async {
        let mut engine = Classic::new(session.clone(), launch, None).await?;
        engine.prove_trident(launch.ie.first_url.as_deref()).await?;
        engine.description.driver_pid = engine.description.pid.take();
        (engine.description.pid, engine.description.profile) = edge.unzip();
        Ok(engine)
    };
    let engine = engine.await;
    if engine.is_err() {
        session.end().await;
    }
    engine
}

/// These come first, because the target loads as the browser starts.
fn refuse_the_impossible(launch: &Launch) -> Result<()> {
    if cfg!(not(windows)) && !matches!(launch.route, Route::WebDriver(_)) {
        Err(Error::NotWindows)
    } else if launch.user_data_dir.is_some() || !launch.arguments.is_empty() {
        Err(Error::NotInIe(
            "the driver chooses Edge's profile and flags. Ask the user to drop --user-data-dir and --browser-arg.",
        ))
    } else {
        Ok(())
    }
}

/// Says what was set in Edge's policy, and whether the list sends the first address elsewhere.
/// Without a site list, nothing is touched. Another machine's policy is not ours to set.
fn check_site_list(launch: &Launch, local: bool) -> Result<(Option<String>, Option<String>)> {
    let Some(list) = launch.ie.site_list.as_deref().map(SiteList::load).transpose()? else { return Ok((None, None)) };
    let repaired = local.then(|| policy::repair(&list.location).unwrap_or_else(Some)).flatten();
    let unlisted = launch.ie.first_url.as_deref().and_then(|url| list.complaint(url));
    repaired.iter().chain(&unlisted).for_each(|remark| tracing::warn!("{remark}"));
    Ok((repaired, unlisted))
}

/// Each try has its own driver, job and profile: a failed attach leaves Edge running, and the job's end takes it along.
async fn attach_locally((driver, edge): &(PathBuf, PathBuf), launch: &Launch) -> Result<Arc<DriverSession>> {
    let port = free_port(driver)?;
    let spawn = |mut command: Command, temporary: &Path| {
        std::fs::create_dir_all(temporary)?;
        // Edge's profile goes under these, which shows whose it is. With the other variable, Edge starts itself anew.
        command.env("TMP", temporary).env("TEMP", temporary).env_remove("__COMPAT_LAYER");
        command.arg(format!("/port={port}")).arg("/silent");
        if let Some(log) = &launch.ie.driver_log {
            command.arg("/log-level=DEBUG").arg(format!("/log-file={}", log.display()));
        }
        Ok((spawn_tied(command)?, ()))
    };
    let (mut process, ()) = Process::start_in(
        Scratch::plain(LONGEST_SCRATCH)?,
        driver,
        &launch.owner,
        launch.user_data_dir.as_deref(),
        spawn,
    )
    .await?;
    let server = match await_driver(&mut process, port).await {
        Ok(server) => server,
        Err(error) => return Err(process.explain_failure(error).await),
    };
    let launch = Launch { executable: Some(edge.clone()), ..launch.clone() };
    let late = Error::NoSession { server: server.to_string(), reason: "the driver never answered".into() };
    match timeout(ANSWER_PATIENCE, DriverSession::create(&server, &launch, json!({}))).await.unwrap_or(Err(late)) {
        Ok(session) => {
            session.keep([process]);
            Ok(session)
        }
        Err(error) => {
            process.stop().await;
            Err(error)
        }
    }
}

/// Finds the Edge that our driver started, by its profile, and enters it in the owner record.
fn note_edge(session: &DriverSession, launch: &Launch) -> Option<(u32, PathBuf)> {
    let ours = session.held.lock().as_ref()?.processes.first()?.profile.clone();
    let table = Table::read();
    let edges = table.all().filter(|process| process.flag("--type=").is_none()).filter_map(|process| {
        let profile =
            Some(Path::new(process.flag("--user-data-dir=")?)).filter(|profile| profile.starts_with(&ours))?;
        launch.owner.note(process.identity.pid, Path::new(&process.name), profile);
        Some((process.identity.pid, profile.to_owned()))
    });
    edges.min()
}
