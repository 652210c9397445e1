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
            "window_handles": json::list(&facts["window_handles"]),
            "interaction_mode": launch.ie.interaction, "session_id": launch.owner.id,
            "session_directory": launch.owner.folder.to_string_lossy(), "driver_pid": facts["driver_pid"],
            "edge_pid": facts["pid"], "profile": facts["profile"], "browser": facts["product"],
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
        let described = |process: &Running| {
            let session = session_of(process);
            json!({
                "pid": process.identity.pid, "mine": mine(process), "session": session.map(|its| &its.session),
                "orphan": session.is_some_and(|its| !its.live),
            })
        };
        let mut all: Vec<_> = table.all().collect();
        all.sort_by_key(|process| process.identity.pid);
        let (drivers, rest): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|process| process.name.to_lowercase().starts_with("iedriverserver"));
        let is_browser = |process: &&Running| {
            process.flag("--type=").is_none()
                && (process.flag("--ie-mode-force").is_some() || session_of(process).is_some())
        };
        let browsers: Vec<_> = rest.into_iter().filter(is_browser).collect();
        let browser = |process: &&Running| {
            let mut browser = described(process);
            browser["profile"] = process.flag("--user-data-dir=").into();
            // Another's address is none of this agent's business beyond its site.
            let start =
                process.arguments.last().filter(|url| url.starts_with("http")).map(|url| url.split(['?', '#']).next());
            browser["url"] = if mine(process) { current["url"].clone() } else { start.flatten().into() };
            browser
        };
        let others: Vec<_> =
            browsers.iter().filter(|process| !mine(process)).map(|process| process.identity.pid).collect();
        let listing = json!({
            "current": current, "ie_browsers": browsers.iter().map(browser).collect::<Value>(),
            "iedriver_processes": drivers.into_iter().map(described).collect::<Value>(),
            "other_agent_or_untracked_edge_pids": others,
        });
        Ok(json::reply(listing, false))
    }

    pub(super) async fn kill_orphans(&self) -> Outcome {
        let roots = self.context.settings.session_roots().map_err(|error| error.to_string())?;
        let cleaned =
            tokio::task::spawn_blocking(move || orphans::clean(&roots)).await.map_err(|error| error.to_string())?;
        let mut outcome = json!(cleaned);
        outcome["ok"] = cleaned.survived.is_empty().into();
        Ok(json::reply(outcome, !cleaned.survived.is_empty()))
    }
}
