//! `browser_tabs`: lists, opens, chooses and closes tabs.

use serde_json::json;

use crate::{
    Call, Error, Result,
    operation::{Navigate, TabAction, Tabs},
    parts::Parts,
    pipeline,
    roster::LISTED_TABS,
    snapshot::Report,
    text,
};

pub(crate) async fn tabs(parts: &Parts, asked: &Tabs, call: &Call) -> Result<()> {
    let Parts { engine, policy, tabs, safeguards, snapshots, .. } = parts;
    let named = asked.tab.as_deref().map(|tab| tabs.find(tab)).transpose()?;
    if asked.url.is_some() && asked.action != TabAction::New {
        return Err(Error::Usage(
            "url goes with action=new. To load it in the current tab, use browser_navigate.".into(),
        ));
    }
    match asked.action {
        TabAction::List => {
            engine.read_titles().await?;
            list(parts, call);
        }
        TabAction::New => {
            let url = asked.url.as_deref().map(|url| policy.openable(url)).transpose()?;
            safeguards.pin.pin_anew(url.as_deref().unwrap_or_default(), true, call)?;
            // A browser that has just started for this address has it in its first tab.
            if url.is_none() || !tabs.has_first_address() {
                tabs.turn_to(tabs.open().await?).await?;
            }
            call.say(format!("Opened tab {}, which is now current.", tabs.name(&tabs.current())));
            if url.is_some() {
                let navigate = Navigate { url: asked.url.clone(), ..Navigate::default() };
                pipeline::run(&navigate, &navigate.expect, parts, call).await?;
            }
        }
        TabAction::Select => {
            let tab =
                named.ok_or_else(|| Error::Usage("Say which tab, as in tab=t2. action=list names them.".into()))?;
            safeguards.pin.pin_anew(&tabs.url_of(&tab), false, call)?;
            tabs.take(&tab);
            tabs.turn_to(tab.clone()).await?;
            call.say(format!("Tab {} is now current.", tabs.name(&tab)));
            snapshots.forget(&tab);
            snapshots.report(&Report::default(), call).await?;
        }
        TabAction::Close => {
            let tab = named.unwrap_or_else(|| tabs.current());
            safeguards.authorize_leaving(
                Some(&tabs.url_of(&tab)),
                format!("close tab {}", tabs.name(&tab)),
                false,
                call,
            )?;
            // A browser with a window exits when its last tab closes.
            if tabs.known().len() == 1 && !engine.description().attached {
                tabs.open().await?;
            }
            engine.close_tab(&tab).await?;
            if tabs.sync(false, call).await? {
                snapshots.report(&Report::default(), call).await?;
            }
        }
    }
    Ok(())
}

fn list(parts: &Parts, call: &Call) {
    let (known, current_url, mut listed) = (parts.tabs.known(), parts.tabs.url(), Vec::new());
    parts.engine.monitor().read(|state| {
        for (name, tab) in known.iter().filter_map(|(id, name)| Some((name, state.tab(id)?))).take(LISTED_TABS) {
            let current = tab.id == parts.tabs.current();
            let url = if current { current_url.clone() } else { parts.passwords.shown_url(&tab.url) };
            let title = if current && parts.policy.hides(&tab.url) { "" } else { &tab.title };
            let title = text::cut(&parts.passwords.mask_url(title), 80);
            let marks =
                [(current, " (current)"), (tab.crashed, " (crashed)")].map(|(on, mark)| if on { mark } else { "" });
            call.restate(format!("{name} {} {url}{}", text::quote(&title), marks.concat()));
            let mut entry = json!({ "tab": name, "title": title, "url": url, "current": current });
            if tab.crashed {
                entry["crashed"] = true.into();
            }
            listed.push(entry);
        }
    });
    let rest: Vec<_> = known.iter().skip(LISTED_TABS).map(|(_, name)| name.clone()).collect();
    if !rest.is_empty() {
        call.say(format!("… and {}", text::list(&rest, 100, ", ")));
    }
    call.structure(json!({ "tabs": listed, "total": known.len() }));
}
