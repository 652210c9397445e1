//! Answers MCP's requests: lists the tools, and runs calls with progress and cancellation.

use std::{
    convert::Infallible,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use axum::http::request::Parts;
use base64::{Engine as _, prelude::BASE64_STANDARD};
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        self, CallToolRequestParams, CallToolResponse, CallToolResult, ConstString, ContentBlock, Implementation,
        InputRequiredResult, ListResourceTemplatesRequestMethod, ListResourceTemplatesResult,
        ListResourcesRequestMethod, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
        ProgressNotificationParam, ProtocolVersion, ReadResourceRequestMethod, ReadResourceRequestParams,
        ReadResourceResponse, ReadResourceResult, Resource, ResourceContents, ServerCapabilities, ServerConfig,
        ToolAnnotations,
    },
    service::{NotificationContext, RequestContext},
};
use serde_json::{Map, Value, json};
use webhelm_page::Reply;

use super::{
    roots::Roots,
    service::{Caller, Service},
};
use crate::{
    listener,
    sessions::Client,
    tools::{Effect, Tool},
    toolsets::{Progress, STATUS_URI, ToolCall},
};

const PROGRESS_EVERY: Duration = Duration::from_secs(1);

/// Serves one client.
#[derive(Clone)]
pub struct Handler {
    service: Arc<Service>,
    roots: Arc<Roots>,
}

/// Tells a client that asked for progress how many seconds have passed, and what the call waits for.
async fn report_progress(call: &Progress, context: &RequestContext<RoleServer>) -> Infallible {
    let Some(token) = context.meta.get_progress_token() else { return std::future::pending().await };
    let started = Instant::now();
    loop {
        tokio::time::sleep(PROGRESS_EVERY).await;
        let mut progress = ProgressNotificationParam::new(token.clone(), started.elapsed().as_secs() as f64);
        progress.message = Some(format!("Waiting for {}", call.waiting().as_deref().unwrap_or("the page")));
        let _ = context.peer.notify_progress(progress).await;
    }
}

fn describe((tool, schema): (&Tool, Map<String, Value>)) -> model::Tool {
    let annotations = match tool.effect {
        Effect::Reads => ToolAnnotations::new().read_only(true),
        effect => ToolAnnotations::new().read_only(false).destructive(effect == Effect::Changes),
    };
    model::Tool::new(tool.name, tool.about, schema).with_annotations(annotations)
}

fn result(Reply { data, text, structured, pngs, failed, .. }: Reply) -> CallToolResult {
    let texts = data.into_iter().chain(Some(text).filter(|text| !text.is_empty())).map(ContentBlock::text);
    let images = pngs.into_iter().map(|png| ContentBlock::image(BASE64_STANDARD.encode(png), "image/png"));
    let content = texts.chain(images).collect();
    let mut result = if failed { CallToolResult::error(content) } else { CallToolResult::success(content) };
    result.structured_content = structured;
    result
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let mut capabilities = ServerCapabilities::builder().enable_tools().build();
        capabilities.resources = self.has_resources().then(Default::default);
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("webhelm", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.service.offer.instructions())
    }

    /// On stdio, the answer is then there before the first call. Over HTTP, a request needs a call's stream to travel on.
    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let has_roots = context.peer.peer_info().is_some_and(|client| client.capabilities.roots.is_some());
        if has_roots && context.extensions.get::<Parts>().is_none() {
            self.roots.by_request(&context.peer).await;
        }
    }

    async fn on_roots_list_changed(&self, context: NotificationContext<RoleServer>) {
        self.roots.changed().await;
        self.on_initialized(context).await;
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.service.offer.tools().map(describe).collect()))
    }

    /// Every failure is a result, even an unknown tool: clients show results to the model, and may not show errors.
    async fn call_tool(
        &self,
        mut call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (progress, answers) = (Progress::default(), json!(call.input_responses));
        let client_root = match self.client_root(&context, &answers).await {
            Ok(root) => root,
            Err(question) => return Ok(question.into()),
        };
        let tool_call = ToolCall {
            tool: call.name.to_string(),
            arguments: call.arguments.take().unwrap_or_default(),
            client: client(&context)?,
            client_root,
        };
        let caller = Caller::Client { context: &context, answer: call.request_state.map(|key| (key, answers)) };
        let outcome = tokio::select! {
            biased;
            () = context.ct.cancelled() => Ok(Reply::failure("Cancelled.")),
            outcome = self.service.call(&tool_call, caller, &progress) => outcome,
            never = report_progress(&progress, &context) => match never {},
        };
        Ok(outcome.map_or_else(Into::into, |reply| result(reply).into()))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        self.require_resources::<ListResourcesRequestMethod>()?;
        let status = Resource::new(STATUS_URI, "browser-status")
            .with_description("Whether a browser is open")
            .with_mime_type("text/plain");
        Ok(ListResourcesResult::with_all_items(vec![status]))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        self.require_resources::<ListResourceTemplatesRequestMethod>()
            .map(|()| ListResourceTemplatesResult::with_all_items(Vec::new()))
    }

    async fn read_resource(
        &self,
        asked: ReadResourceRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        self.require_resources::<ReadResourceRequestMethod>()?;
        let unknown = || ErrorData::resource_not_found(format!("The only resource is {STATUS_URI}."), None);
        let text = self.service.offer.resource(&asked.uri, &client(&context)?).ok_or_else(unknown)?;
        Ok(ReadResourceResult::new(vec![ResourceContents::text(text, asked.uri)]).into())
    }
}

impl Handler {
    pub fn new(service: Arc<Service>) -> Self {
        Self { service, roots: Arc::default() }
    }

    async fn client_root(
        &self,
        context: &RequestContext<RoleServer>,
        answers: &Value,
    ) -> Result<Option<PathBuf>, InputRequiredResult> {
        let http = context.extensions.get::<Parts>();
        if context.client_capabilities().is_none_or(|client| client.roots.is_none()) {
            return Ok(None);
        }
        // A client of another account or machine must not choose among this account's folders.
        if let Some(request) = http
            && !listener::is_from_this_account(&request.extensions).await
        {
            return Ok(None);
        }
        match context.protocol_version().is_some_and(|revision| revision >= ProtocolVersion::V_2026_07_28) {
            false => Ok(self.roots.by_request(&context.peer).await),
            true if http.is_none() => self.roots.by_result(answers).await,
            // Nothing ties such a client's requests together, so each call would have to ask anew.
            true => Ok(None),
        }
    }

    fn has_resources(&self) -> bool {
        self.service.offer.resource(STATUS_URI, &Client::Sole).is_some()
    }

    fn require_resources<Method: ConstString>(&self) -> Result<(), ErrorData> {
        if self.has_resources() { Ok(()) } else { Err(ErrorData::method_not_found::<Method>()) }
    }
}

fn client(context: &RequestContext<RoleServer>) -> Result<Client, ErrorData> {
    let over_http =
        context.extensions.get::<Parts>().map(|request| Client::at(request.uri.query().unwrap_or_default()));
    over_http.unwrap_or(Ok(Client::Sole)).map_err(|fault| ErrorData::invalid_request(fault, None))
}
