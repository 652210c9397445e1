//! Facts for a toolset to put into its own form: on the browser, and on how far each frame has loaded.

use serde_json::{Value, json};
use webhelm_engine::monitor::Tab;

use crate::{Call, Result, operation::Frames, parts::Parts, protocol::request, text};

/// The facts are the engine's description, `title`, `url`, `document_mode`, `windows`, `dialog`, `pinned` and
/// `downloading`.
pub(crate) async fn status(parts: &Parts, call: &Call) -> Result<()> {
    parts.engine.read_titles().await?;
    call.record(json!(parts.engine.description()));
    call.record(json!({ "pinned": parts.safeguards.pin.pinned() }));
    let known = parts.tabs.known();
    parts.engine.monitor().read(|state| {
        let shown = || known.iter().filter_map(|(id, _)| state.tab(id)).filter(|tab| !parts.policy.hides(&tab.url));
        let title = |tab: &Tab| text::brief(&parts.passwords.mask_url(&tab.title), 300);
        let window = |tab: &Tab| {
            let (name, url, current) =
                (parts.tabs.name(&tab.id), parts.passwords.shown_url(&tab.url), tab.id == parts.tabs.current());
            let mut window = json!({ "window": name, "url": url, "current": current, "title": title(tab) });
            if let Some(identity) = Some(parts.policy.identity(&tab.url)).filter(|identity| !identity.is_empty()) {
                window["identity"] = identity.to_json();
            }
            window
        };
        call.record(json!({ "windows": shown().map(window).collect::<Value>() }));
        let tab = shown().find(|tab| tab.id == parts.tabs.current());
        let dialog = tab.into_iter().chain(shown()).find_map(|tab| tab.dialog.as_ref());
        let (dialog, mode) =
            (dialog.map(|dialog| parts.passwords.mask(&dialog.message)), tab.and_then(|tab| tab.document_mode));
        call.record(json!({ "title": tab.map(title), "document_mode": mode, "dialog": dialog }));
        call.record(json!({ "downloading": state.downloads.len() }));
    });
    call.record(json!({ "url": parts.tabs.url() }));
    Ok(())
}

/// The one fact is `frames`: this frame and all under it, each with `path`, `name`, `id`, `src`, `ready`,
/// `elements`, `chars`, `sample`, `title`, `url` and `cross_origin`. One that does not answer lacks the last seven. With
/// `signs`, there are also `busy`, `usable` and `password`.
pub(crate) async fn frames(parts: &Parts, frames: &Frames, call: &Call) -> Result<()> {
    let (root, _) = parts.resolver.resolve_scope(None, frames.frame.as_deref(), call).await?;
    let top_origin = url::Url::parse(&parts.tabs.raw_url()).ok().map(|url| url.origin());
    let mut listed = Vec::new();
    for place in parts.frames.places(root, frames.frame.as_deref(), call).await? {
        let asked = parts.client.ask(&place.frame, "the page", request::Progress { signs: frames.signs });
        let mut facts = parts
            .frames
            .if_it_answers(&place.frame.id, call, asked)
            .await?
            .map_or(json!({}), |(_, facts)| json!(facts));
        let alias = |index: usize| place.aliases.get(index).cloned().unwrap_or_default();
        (facts["name"], facts["id"]) = (alias(0).into(), alias(1).into());
        (facts["src"], facts["path"]) = (parts.passwords.shown_url(&place.src).into(), place.path.into());
        if let Some(Ok(url)) = facts["url"].as_str().filter(|url| url.starts_with("http")).map(url::Url::parse) {
            facts["cross_origin"] = (Some(url.origin()) != top_origin).into();
        }
        facts["title"] = facts["title"].as_str().map(|title| parts.passwords.mask_url(title)).into();
        facts["url"] = facts["url"].as_str().map(|url| parts.passwords.shown_url(url)).into();
        listed.push(facts);
    }
    call.record(json!({ "frames": listed }));
    Ok(())
}
