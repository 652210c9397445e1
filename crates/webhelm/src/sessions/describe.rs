//! What `browser_session` says of sessions.

use serde_json::json;
use webhelm_page::{Call, text};

use super::{Client, Sessions};

impl Sessions {
    /// Describes one session, or with it all of a client's, without waiting for any and without starting a browser.
    pub fn describe(&self, asked: &str, all_of: Option<&Client>, call: &Call) {
        let (mut described, mut others) = (Vec::new(), 0);
        for (name, session) in self.named.lock().iter() {
            if name != asked && !all_of.is_some_and(|client| client.owns(name)) {
                others +=
                    usize::from(all_of.is_some() && session.try_lock().map_or(true, |idle| idle.browser.is_some()));
                continue;
            }
            let idle = session.try_lock();
            let (line, mut facts) = match idle.as_ref().map(|session| session.browser.as_ref()) {
                Ok(None) => continue,
                _ if self.handover(name).is_some() => ("with the user".to_owned(), json!({ "state": "handed_over" })),
                Err(_) => ("busy with a call".to_owned(), json!({ "state": "busy" })),
                Ok(Some(browser)) if browser.has_exited() => {
                    ("its browser has exited".to_owned(), json!({ "state": "exited" }))
                }
                Ok(Some(browser)) => {
                    let about = browser.description();
                    let mut facts = json!(about);
                    (facts["state"], facts["url"]) = ("running".into(), browser.url().into());
                    let mode = browser.document_mode().inspect(|mode| facts["document_mode"] = (*mode).into());
                    (
                        format!(
                            "{}{}, {}, at {}{}",
                            about.product,
                            about.server.as_ref().map(|server| format!(" on {server}")).unwrap_or_default(),
                            if about.attached {
                                "attached"
                            } else if about.headless {
                                "headless"
                            } else {
                                "headed"
                            },
                            browser.url(),
                            mode.map(|mode| format!(", in document mode {mode}")).unwrap_or_default()
                        ),
                        facts,
                    )
                }
            };
            call.restate(format!("Session {}: {line}", text::quote(name)));
            facts["session"] = name.as_str().into();
            described.push(facts);
        }
        if described.is_empty() {
            call.say("No browser is running. The first call that needs one starts it.");
        }
        if others > 0 {
            call.say(format!(
                "This server also has {}, shown only to a client that names them.",
                text::counted(others, "other session")
            ));
        }
        call.structure(match all_of {
            None => described.pop().unwrap_or_else(|| json!({ "session": asked, "state": "closed" })),
            Some(_) => json!({ "sessions": described }),
        });
    }
}
