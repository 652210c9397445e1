//! The tools on this session, and on the browsers of all sessions.

use serde_json::{Value, json};
use webhelm_engine::process::{Running, Table, orphans};
use webhelm_page::{Operation, Reply};

use super::{Asked, Outcome, json};

impl Asked<'_> {
    pub(super) async fn status(&self) -> Outcome {
        Ok(json::reply(self.current().await?, false))
    }

    async fn current(&self) -> Result<Value, String> {
        let (launch, active) = (self.context.sessions.launch(), self.context.is_open());
        let alive = self.context.is_running();
        let reply = if alive { self.run(Operation::Status, None).await? } else { Reply::default() };
        let facts = &reply.facts;
        let mut status = json!({
            "active": active, "alive": alive && !reply.failed, "title": facts["title"], "url": facts["url"],
            "window_handles": json::list(&facts["windows"]).len(),
            "interaction_mode": launch.ie.interaction, "session_id": launch.owner.id,
            "session_directory": launch.owner.folder.to_string_lossy(), "driver_pid": facts["driver_pid"],
            "edge_pid": facts["pid"], "profile": facts["profile"].as_str().map(profile_id),
            "profile_directory": facts["profile"], "browser": facts["product"],
            "document_mode": facts["document_mode"], "windows": facts["windows"],
        });
        if let Some(fault) =
            launch.owner.claim().err().map(|error| error.to_string()).or(reply.failed.then(|| reply.text.clone()))
        {
            status["note"] = fault.into();
        }
        Ok(json::with_notices(status, &reply))
    }

    pub(super) async fn browsers(&self) -> Outcome {
        let current = self.current().await?;
        let roots = self.context.settings.session_roots().map_err(|error| error.to_string())?;
        let table = Table::read();
        let sessions = orphans::list(&roots, &table);
        let session_of = |process: &Running| {
            sessions.iter().find(|session| session.processes.iter().any(|own| own.identity == process.identity))
        };
        let mine = |process: &Running| {
            session_of(process).is_some_and(|its| its.folder == self.context.sessions.launch().owner.folder)
        };
        let (drivers, browsers) = programs(&table, |process| session_of(process).is_some());
        let browser = |process: &&Running| {
            let (session, profile) = (session_of(process), process.flag("--user-data-dir="));
            // Another's address is none of this agent's business beyond its site.
            let start =
                process.arguments.last().filter(|url| url.starts_with("http")).map(|url| url.split(['?', '#']).next());
            json!({
                "kind": "edge-ie", "pid": process.identity.pid, "profile": profile.map(profile_id),
                "url": if mine(process) { current["url"].clone() } else { start.flatten().into() }, "mine": mine(process),
                "profile_directory": profile, "session": session.map(|its| &its.session),
                "orphan": session.is_some_and(|its| !its.live),
            })
        };
        let others: Vec<_> =
            browsers.iter().filter(|process| !mine(process)).map(|process| process.identity.pid).collect();
        let listing = json!({
            "current": current, "ie_browsers": browsers.iter().map(browser).collect::<Value>(),
            "iedriver_processes": pids(&drivers),
            "other_agent_or_untracked_edge_pids": others,
        });
        Ok(json::reply(listing, false))
    }

    pub(super) async fn kill_orphans(&self) -> Outcome {
        let roots = self.context.settings.session_roots().map_err(|error| error.to_string())?;
        let clean = move || {
            let (cleaned, table) = (orphans::clean(&roots), Table::read());
            let (drivers, browsers) = programs(&table, |_| false);
            (cleaned, pids(&[drivers, browsers].concat()))
        };
        let (cleaned, left) = tokio::task::spawn_blocking(clean).await.map_err(|error| error.to_string())?;
        let outcome = json!({
            "killed": cleaned.ended.iter().map(|ended| ended.identity.pid).collect::<Value>(),
            "skipped_live_sessions": cleaned.live_sessions, "untracked_process_pids": left,
            "kept_current": self.current().await?["edge_pid"], "ok": cleaned.survived.is_empty(),
            "ended": cleaned.ended, "survived": cleaned.survived, "dead_sessions": cleaned.dead_sessions,
            "live_sessions": cleaned.live_sessions, "swept_profiles": cleaned.swept_profiles,
        });
        Ok(json::reply(outcome, !cleaned.survived.is_empty()))
    }
}

/// IE's drivers, and the main process of each browser that is in IE mode or that `is_recorded` picks.
fn programs(table: &Table, is_recorded: impl Fn(&Running) -> bool) -> (Vec<&Running>, Vec<&Running>) {
    let mut all: Vec<_> = table.all().collect();
    all.sort_by_key(|process| process.identity.pid);
    let (drivers, mut rest): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|process| process.name.to_lowercase().starts_with("iedriverserver"));
    rest.retain(|process| {
        process.flag("--type=").is_none() && (process.flag("--ie-mode-force").is_some() || is_recorded(process))
    });
    (drivers, rest)
}

fn pids(processes: &[&Running]) -> Value {
    processes.iter().map(|process| process.identity.pid).collect()
}

/// The driver names a profile's folder `IEDriver-<UUID>`. Another browser's is known by its whole path.
fn profile_id(folder: &str) -> &str {
    folder.rsplit_once("IEDriver-").map_or(folder, |(_, id)| id.trim_end_matches(['/', '\\']))
}
