//! Gets hold of the PDFs that belong in a reading: in the tab, in its frames, or downloaded.

use std::{fs, path::Path, sync::Arc};

use base64::{Engine as _, prelude::BASE64_STANDARD};
use percent_encoding::percent_decode_str;
use serde_json::json;
use url::Url;
use webhelm_engine::{FrameId, Script, TabId, World};

use crate::{
    Call, Error, Event, Result,
    extras::{close_spare, spare_at},
    origins::origin_of,
    parts::Parts,
    pdf, policy,
    protocol::Embedded,
    scripts::FETCH,
    text,
};

const MOST_PDFS: usize = 8;
const LARGEST_FILE: u64 = 100 << 20;

pub(super) async fn of_file(parts: &Parts, path: &Path, call: &Call) -> Result<String> {
    let (real, name) =
        (parts.policy.readable(path)?, text::excerpt(&path.file_name().unwrap_or_default().to_string_lossy()));
    let read = async {
        if real.metadata().is_ok_and(|file| file.len() > LARGEST_FILE) {
            return Err("it has more than 100 MB".to_owned());
        }
        let bytes = fs::read(&real).map_err(|error| error.to_string())?;
        if pdf::is_one(&bytes) { pdf::text(&bytes, &name, call.deadline()).await } else { Err("it is no PDF".into()) }
    };
    read.await.map_err(|why| Error::UnreadablePdf { name: name.clone(), why })
}

/// The text of those among `embedded`, and for a `whole` page of any other that it has brought. One that cannot be read is
/// told of.
pub(super) async fn of_page(parts: &Parts, embedded: Vec<Embedded>, whole: bool, call: &Call) -> String {
    let bare = |url: &str| url.split('#').next().unwrap_or_default().to_owned();
    let logged: Vec<_> =
        parts.tabs.read(|tab| pdf::in_log(tab).map(|request| bare(&request.url)).collect()).unwrap_or_default();
    let mut found: Vec<_> =
        embedded.iter().map(|one| (bare(&one.url), one.sure || logged.contains(&bare(&one.url)))).collect();
    found.extend(logged.into_iter().rev().filter(|_| whole).map(|url| (url, true)));
    let (mut texts, mut seen) = (Vec::new(), Vec::new());
    let downloaded = parts.events.downloaded_pdf.lock().clone().filter(|_| whole);
    if let Some(path) = downloaded.filter(|_| !found.iter().any(|(_, sure)| *sure)) {
        texts.push(of_file(parts, &path, call).await);
    }
    for (url, sure) in found.into_iter().filter(|(url, sure)| *sure || url.starts_with("blob:")) {
        if !seen.contains(&url) && seen.len() < MOST_PDFS && parts.policy.authorize_reading(&url).is_ok() {
            texts.extend(of_address(parts, &url, sure, call).await);
            seen.push(url);
        }
    }
    let told = |text: Result<String>| text.inspect_err(|error| call.event(Event::Remark(error.to_string()))).ok();
    texts.into_iter().filter_map(told).map(|text| text + "\n").collect()
}

/// `None` if it turns out to be something else, and was not `sure` to be a PDF.
async fn of_address(parts: &Parts, url: &str, sure: bool, call: &Call) -> Option<Result<String>> {
    if let Some(path) =
        Url::parse(url).ok().filter(|url| url.scheme() == "file").and_then(|url| url.to_file_path().ok())
    {
        return Some(of_file(parts, &path, call).await);
    }
    let name = match policy::bare(url).rsplit('/').next().filter(|_| url.starts_with("http")) {
        Some(last) if !last.is_empty() => text::excerpt(&percent_decode_str(last).decode_utf8_lossy()),
        _ => "the page's PDF".to_owned(),
    };
    let read = match bytes_at(parts, url, call).await {
        Ok(Some(bytes)) => pdf::text(&bytes, &name, call.deadline()).await,
        _ if !sure => return None,
        Ok(None) => Err("its address gives no PDF any more".into()),
        Err(error) => Err(error.to_string().trim_end_matches('.').to_owned()),
    };
    Some(read.map_err(|why| Error::UnreadablePdf { name, why }))
}

async fn bytes_at(parts: &Parts, url: &str, call: &Call) -> Result<Option<Arc<[u8]>>> {
    let kept = parts
        .engine
        .monitor()
        .read(|state| state.pdfs.iter().find(|(its, _)| its == url).map(|(_, bytes)| bytes.clone()));
    if kept.is_some() {
        return Ok(kept);
    } else if parts.tabs.read(|tab| pdf::in_log(tab).any(|request| request.url == url && request.method != "GET"))
        == Some(true)
    {
        return Err(Error::Usage("it answered a form, which is not sent twice. Download it from the viewer".into()));
    }
    let origin = origin_of(url.trim_start_matches("blob:"));
    if origin.is_none() || origin == origin_of(&parts.tabs.raw_url()) {
        let fetched = fetch(parts, &parts.tabs.current(), url).await;
        // A viewer, or a page with strict rules, may fetch nothing.
        if fetched.is_ok() || origin.is_none() {
            return fetched;
        }
    }
    let mut spare = None;
    let fetched =
        async { fetch(parts, &spare_at(parts, &origin.unwrap_or_default(), &mut spare, call).await?, url).await }.await;
    close_spare(parts, spare).await.and(fetched)
}

async fn fetch(parts: &Parts, tab: &TabId, url: &str) -> Result<Option<Arc<[u8]>>> {
    // Their script engine has no way to hand over bytes.
    if parts.tabs.document_mode().is_some() {
        return Err(Error::Usage(
            "IE mode gives it to another program. Have the user save it, and read that file".into(),
        ));
    }
    let script = Script { world: World::Isolated, function: FETCH, argument: &json!(url) };
    let encoded = parts.engine.call(&FrameId::top(tab), script).await?;
    Ok(encoded.and_then(|encoded| BASE64_STANDARD.decode(encoded).ok()).map(Arc::from))
}
