//! Learns a client's first MCP root, which is the default file root.

#![expect(deprecated, reason = "MCP's newest revision deprecates roots, and clients still offer them")]

use std::{path::PathBuf, sync::Arc, time::Duration};

use parking_lot::Mutex;
use rmcp::{
    RoleServer,
    model::{InputRequest, InputRequiredResult, ListRootsRequest, ServerRequest},
    service::{Peer, PeerRequestOptions},
};
use serde_json::{Value, json};
use url::Url;

/// How long calls wait for the answer. One that comes later counts from then on.
const PATIENCE: Duration = Duration::from_secs(1);

/// The name of the question, where it is sent as a result.
const ROOTS: &str = "roots";

/// What one client has said.
#[derive(Default)]
pub struct Roots {
    first: Mutex<Option<PathBuf>>,
    /// Whether it has been asked since they last changed. Calls queue here, and so stay in their order.
    asked: tokio::sync::Mutex<bool>,
}

impl Roots {
    pub async fn changed(&self) {
        *self.asked.lock().await = false;
    }

    /// Up to MCP's revision of 2025-11-25, the server sends a request.
    pub async fn by_request(self: &Arc<Self>, client: &Peer<RoleServer>) -> Option<PathBuf> {
        let mut asked = self.asked.lock().await;
        let request = ServerRequest::ListRootsRequest(ListRootsRequest::default());
        // Sent from another task, it would not travel on the stream of the HTTP call that this is for.
        if !std::mem::replace(&mut *asked, true)
            && let Ok(sent) = client.send_cancellable_request(request, PeerRequestOptions::no_options()).await
        {
            let roots = self.clone();
            let answer = async move { roots.take(&json!(sent.await_response().await.ok())) };
            let _ = tokio::time::timeout(PATIENCE, tokio::spawn(answer)).await;
        }
        self.first.lock().clone()
    }

    /// From 2026-07-28, it answers a call with its question, and the client makes the call again with `answers`.
    pub async fn by_result(&self, answers: &Value) -> Result<Option<PathBuf>, InputRequiredResult> {
        let asked = std::mem::replace(&mut *self.asked.lock().await, true);
        if let Some(answer) = answers.get(ROOTS) {
            self.take(answer);
        } else if !asked {
            let question = (ROOTS.to_owned(), InputRequest::ListRoots(ListRootsRequest::default()));
            return Err(InputRequiredResult::new(Some([question].into()), None));
        }
        Ok(self.first.lock().clone())
    }

    /// A root that is no folder of this machine is passed over.
    fn take(&self, answer: &Value) {
        let folder = |root: &Value| {
            let url = Url::parse(root["uri"].as_str()?).ok().filter(|url| url.scheme() == "file")?;
            url.to_file_path().ok().filter(|path| path.is_dir())
        };
        *self.first.lock() = answer["roots"].as_array().into_iter().flatten().find_map(folder);
    }
}
