//! `browser_storage`: the cookies and the local storage of the current page's site.

use url::Url;
use webhelm_engine::Cookie;

use super::{
    local_storage::local_storage,
    state::{load_state, save_state},
};
use crate::{
    Call, Error, Result,
    operation::{Storage, StorageAction, StorageKind},
    origins::origin_of,
    parts::Parts,
    protocol::Item,
    text,
};

/// How much of each value a list shows.
const LISTED_CHARS: usize = 120;

pub(crate) async fn storage(parts: &Parts, asked: &Storage, call: &Call) -> Result<()> {
    let usage = |words: &str| Err(Error::Usage(words.into()));
    match (asked.action, &asked.file) {
        (StorageAction::Save, Some(file)) => return save_state(parts, file, call).await,
        (StorageAction::Load, Some(file)) => return load_state(parts, file, call).await,
        (StorageAction::Save | StorageAction::Load, None) => return usage("Give file, as in file=state.json."),
        (_, Some(_)) => return usage("file goes with action=save or action=load."),
        _ => {}
    }
    let url = Url::parse(&parts.tabs.raw_url()).ok();
    let Some((origin, host)) = url.as_ref().and_then(|url| origin_of(url.as_str()).zip(url.host_str())) else {
        return usage("Only a web page has cookies and storage. Open the site with browser_navigate first.");
    };
    let (cookies, items) = stored(parts, asked, &origin, host).await?;
    match (asked.action, asked.kind, asked.name.clone(), asked.value.clone()) {
        (StorageAction::Set, Some(kind), Some(name), Some(value)) => {
            parts.safeguards.authorize_storing(format!("change the storage of {origin}"), call)?;
            if kind == StorageKind::Local {
                local_storage(parts, &parts.tabs.current(), &origin, &[Item { name, value: value.clone() }], &[])
                    .await?;
            } else {
                let new = Cookie {
                    name,
                    value: String::new(),
                    domain: host.to_owned(),
                    path: "/".into(),
                    expires: Cookie::session(),
                    http_only: false,
                    secure: origin.starts_with("https"),
                    same_site: Default::default(),
                    partition: None,
                };
                let cookie = Cookie { value: value.clone(), ..cookies.into_iter().next().unwrap_or(new) };
                parts.engine.set_cookie(&parts.tabs.current(), &cookie).await?;
            }
            let (cookies, items) = stored(parts, asked, &origin, host).await?;
            if !cookies
                .iter()
                .map(|one| &one.value)
                .chain(items.iter().map(|one| &one.value))
                .any(|held| *held == value)
            {
                return usage("The browser did not take it. A cookie has at most 4,096 bytes, and no ; or line break.");
            }
            call.say("It is set.");
            list_stored(parts, &cookies, &items, LISTED_CHARS, call);
        }
        (StorageAction::Set, ..) => return usage("Give kind, name and value."),
        (StorageAction::Delete, _, None, _) => return usage("Give the name. action=clear removes all of the site's."),
        (StorageAction::Delete | StorageAction::Clear, ..) => {
            parts.safeguards.authorize_storing(format!("delete from the storage of {origin}"), call)?;
            for cookie in &cookies {
                parts.engine.remove_cookie(&parts.tabs.current(), cookie).await?;
            }
            let names: Vec<_> = items.iter().map(|item| &*item.name).collect();
            local_storage(parts, &parts.tabs.current(), &origin, &[], &names).await?;
            let (cookies_left, items_left) = stored(parts, asked, &origin, host).await?;
            call.say(format!(
                "Removed {} and {} of {origin}.",
                text::counted(cookies.len().saturating_sub(cookies_left.len()), "cookie"),
                text::counted(items.len().saturating_sub(items_left.len()), "localStorage item")
            ));
        }
        (_, _, name, _) => {
            let counts = [text::counted(cookies.len(), "cookie"), text::counted(items.len(), "localStorage item")];
            let named = if name.is_some() { " of that name" } else { "" };
            call.say(format!("{origin} has {}{named}.", counts.join(" and ")));
            list_stored(
                parts,
                &cookies,
                &items,
                if name.is_some() { call.data_room() / 2 } else { LISTED_CHARS },
                call,
            );
        }
    }
    Ok(())
}

/// What the site has of the kind and the name that were asked for.
async fn stored(parts: &Parts, asked: &Storage, origin: &str, host: &str) -> Result<(Vec<Cookie>, Vec<Item>)> {
    let wanted = |kind, name: &str| {
        asked.kind.is_none_or(|asked| asked == kind) && asked.name.as_ref().is_none_or(|asked| asked == name)
    };
    let mut cookies = parts.engine.cookies(&parts.tabs.current()).await?;
    cookies.retain(|cookie| cookie.is_for(host) && wanted(StorageKind::Cookie, &cookie.name));
    let mut items = local_storage(parts, &parts.tabs.current(), origin, &[], &[]).await?;
    items.retain(|item| wanted(StorageKind::Local, &item.name));
    items.sort_by(|one, other| one.name.cmp(&other.name));
    Ok((cookies, items))
}

fn list_stored(parts: &Parts, cookies: &[Cookie], items: &[Item], value_chars: usize, call: &Call) {
    // A secret is masked before the cut, which would leave its start showing.
    let shown = |words: &str, most| text::quote(&text::cut(&parts.passwords.scrub(words), most));
    let pair = |name, value| format!("{} = {}", shown(name, LISTED_CHARS), shown(value, value_chars));
    let cookie = |cookie: &'_ Cookie| {
        let marks = [(cookie.http_only, " httpOnly"), (cookie.secure, " secure"), (cookie.expires < 0.0, " session")];
        let marks: String = marks.iter().filter(|(is, _)| *is).map(|(_, mark)| *mark).collect();
        format!("for {}{marks}", text::brief(&format!("{}{}", cookie.domain, cookie.path), LISTED_CHARS))
    };
    let lines = cookies.iter().map(|one| format!("cookie {} {}", pair(&one.name, &one.value), cookie(one)));
    let lines: Vec<_> = lines.chain(items.iter().map(|one| format!("local {}", pair(&one.name, &one.value)))).collect();
    let mut room = call.data_room();
    let mut fits = |line: &&String| {
        room = room.saturating_sub(line.chars().count() + 1);
        room > 0
    };
    let mut kept: Vec<_> = lines.iter().take_while(&mut fits).cloned().collect();
    if kept.len() < lines.len() {
        kept.push(format!("… {} more: give a kind or a name, or use action=save.", lines.len() - kept.len()));
    }
    call.show(kept.join("\n"), None);
}
