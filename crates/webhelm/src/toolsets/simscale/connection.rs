//! The tools for the browser and its tabs: start, status, diagnostics, close, and choosing the project's page.

use std::sync::Arc;

use serde_json::{Value, json};
use webhelm_engine::Route;
use webhelm_page::{
    Call, Error, Operation, Reply,
    operation::{Frames, Navigate, TabAction, Tabs},
    policy::{Consent, Feature},
    text,
};

use super::{Asked, Context, OPTIONS, Outcome, list, said, string};

const MOST_PAGES: usize = 30;

fn project_of(window: &Value) -> Option<&str> {
    window["identity"]["project"].as_str()
}

impl Asked<'_> {
    /// The tabs that show the site.
    fn pages<'a>(&self, status: &'a Reply) -> impl Iterator<Item = &'a Value> {
        list(&status.facts["windows"]).iter().filter(|window| string(&window["url"]).starts_with("http"))
    }

    fn listed(&self, status: &Reply) -> Value {
        let page = |window: &Value| {
            json!({
                "page": window["window"], "title": window["title"], "url": window["url"], "projectId": project_of(window),
                "workbench": self.policy().site().is_workspace(string(&window["url"])), "current": window["current"],
            })
        };
        self.pages(status).take(MOST_PAGES).map(page).collect()
    }

    /// Runs an operation that is for this project, whatever the agent has passed as the expected one.
    async fn run_in_project(&self, operation: Operation, project: Option<String>) -> Reply {
        let (tool, session) = (self.context.consent.tool.clone(), self.context.session().to_owned());
        let consent = &Arc::new(Consent { tool, session, expected_id: project, ..Consent::default() });
        let timeout = self.context.settings.page_timeout().unwrap_or(operation.default_timeout());
        Context { consent, ..self.context }.run(&operation, Call::new(None, timeout).with_options(OPTIONS)).await
    }

    /// Makes sure of a browser with a tab on the site. Only a failure and the notices are worth telling.
    pub(super) async fn open(&self) -> Reply {
        if self.context.is_open() && !self.context.is_running() {
            self.close().await;
        }
        let status = self.look(Operation::Status).await;
        if status.failed || self.pages(&status).any(|page| page["current"] == true) {
            return status;
        }
        let home = self.context.settings.default_url(self.policy().site());
        let project =
            status.facts["pinned"].as_str().or(self.policy().identity(&home).get("project")).map(str::to_owned);
        let operation = Operation::Navigate(Navigate { url: Some(home), ..Navigate::default() });
        self.run_in_project(operation, project).await.after(status.notices)
    }

    pub(super) async fn start(&self) -> Outcome {
        let opened = self.open().await;
        let status = self.status().await;
        Ok(if opened.failed { Reply { structured: status.structured, ..opened } } else { status.after(opened.notices) })
    }

    pub(super) async fn status(&self) -> Reply {
        if !self.context.is_running() {
            let fields = json!({ "connectionMode": "none", "signedIn": false });
            return said("No browser is connected. simscale_edge_start does that.", fields, false, Vec::new());
        }
        let status = self.look(Operation::Status).await;
        if status.failed {
            return status;
        }
        let frames = self.look(Operation::Frames(Frames { signs: true, frame: None })).await;
        let asks_password = list(&frames.facts["frames"]).iter().any(|frame| frame["password"] == true);
        let inside = |page: &Value| self.policy().site().is_signed_in(string(&page["url"]));
        let signed_in = !asks_password && self.pages(&status).any(inside);
        let facts = &status.facts;
        let fields = json!({
            "connectionMode": if facts["attached"] == true { "attached" } else { "managed" }, "signedIn": signed_in,
            "browser": facts["product"], "pinnedProjectId": facts["pinned"], "url": facts["url"], "title": facts["title"],
            "pages": self.listed(&status),
        });
        let message = match (signed_in, facts["headless"] == true) {
            (true, _) => "",
            (false, false) => "No page shows a signed-in user. Ask the user to sign in, in the browser's window.",
            (false, true) => {
                "No page shows a signed-in user, and this browser has no window to sign in. Tell the user."
            }
        };
        said(message, fields, false, status.notices).after(frames.notices)
    }

    pub(super) async fn close(&self) -> Reply {
        let reply = self.context.close(OPTIONS).await;
        Reply { structured: (!reply.failed).then(|| json!({ "connectionMode": "none" })), ..reply }
    }

    pub(super) async fn diagnostics(&self) -> Reply {
        let (launch, policy) = (self.context.sessions.usual_launch(self.context.session()), self.policy());
        let path = |path: &std::path::Path| path.to_string_lossy().into_owned();
        let attaching = match &launch.route {
            Route::Cdp(endpoint) => match endpoint.probe(launch.brand).await {
                Ok(address) => json!({ "configured": true, "listening": true, "address": address }),
                Err(error) => json!({ "configured": true, "listening": false, "problem": error.to_string() }),
            },
            Route::Start => json!({
                "configured": false,
                "problem": "To use their own Edge, the user sets SIMSCALE_EDGE_USER_DATA_DIR, and allows remote debugging at edge://inspect.",
            }),
            Route::Rdp(_) | Route::WebDriver(_) => json!({ "configured": true }),
        };
        let program = launch.program().map_err(|error| error.to_string()).and_then(|(_, program)| {
            let missing = program.components().count() > 1 && !program.exists();
            if missing { Err(format!("{} does not exist.", program.display())) } else { Ok(path(&program)) }
        });
        let for_client = policy.clone();
        for_client.follow_client(self.context.client_root);
        let mut status = self.status().await;
        status.structured.get_or_insert(json!({}))["diagnostics"] = json!({
            "version": env!("CARGO_PKG_VERSION"), "system": std::env::consts::OS, "attaching": attaching,
            "connectTimeoutMs": launch.attach_patience.map(|time| time.as_millis() as u64),
            "managed": {
                "isFallback": launch.route.attaches() && launch.falls_back, "executable": program.as_ref().ok(),
                "problem": program.as_ref().err(), "profileDir": launch.user_data_dir.as_deref().map(path),
            },
            "dashboardUrl": self.context.settings.default_url(policy.site()), "fileRoot": path(&for_client.file_root()),
            "downloadDir": path(&for_client.downloads()), "cssSelectors": policy.require(Feature::Selectors).is_ok(),
            "allowedOrigins": policy.origins().iter().map(ToString::to_string).collect::<Vec<_>>(),
            "policy": self.context.settings.policy_name().map(path), "auditLog": policy.audit_log().map(path),
        });
        status
    }

    pub(super) async fn select_page(&self, project: Option<String>) -> Outcome {
        let status = self.look(Operation::Status).await;
        if status.failed {
            return Ok(status);
        }
        let url = self
            .word("url")
            .map(|url| self.policy().openable(&url))
            .transpose()
            .map_err(|denied| Error::from(denied).words(OPTIONS.wording))?;
        let project = project.or_else(|| Some(self.policy().identity(url.as_ref()?).get("project")?.to_owned()));
        let (named, is_workbench) =
            (self.word("page"), |page: &Value| self.policy().site().is_workspace(string(&page["url"])));
        let fits = |page: &&Value| {
            let wanted = if project.is_some() {
                project_of(page) == project.as_deref()
            } else {
                url.as_ref().is_none_or(|url| page["url"] == **url)
            };
            wanted && named.as_ref().is_none_or(|name| page["window"] == *name.trim())
        };
        let best = self.pages(&status).filter(fits).min_by_key(|page| (!is_workbench(page), page["current"] != true));
        let (tabs, project) = match best {
            Some(page) if is_workbench(page) || url.is_none() || project.is_none() => {
                let tab = Some(string(&page["window"]).to_owned());
                (Tabs { action: TabAction::Select, tab, url: None }, project_of(page).map(str::to_owned))
            }
            _ if url.is_some() => (Tabs { action: TabAction::New, tab: None, url }, project),
            _ => {
                let wanted = project.map_or_else(|| "that".to_owned(), |id| format!("project {}", text::excerpt(&id)));
                let message = format!(
                    "No page is {wanted}, so the pin is as it was. Choose one of pages, or give the project's Workbench \
                     address as url."
                );
                return Ok(said(message, json!({ "pages": self.listed(&status) }), true, status.notices));
            }
        };
        let turned = self.run_in_project(Operation::Tabs(tabs), project).await.after(status.notices);
        if turned.failed {
            return Ok(turned);
        }
        let status = self.look(Operation::Status).await;
        let page = self.pages(&status).find(|page| page["current"] == true).unwrap_or(&Value::Null);
        let fields = json!({
            "pinnedProjectId": status.facts["pinned"], "page": page["window"], "workbench": is_workbench(page),
            "url": status.facts["url"], "title": page["title"],
        });
        Ok(said("", fields, false, status.notices).after(turned.notices))
    }
}
