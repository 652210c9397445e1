//! Opens and closes sessions at the agent's word, as `browser_session` does.

use serde::Deserialize;
use webhelm_engine::{Launch, Size, process::Brand};
use webhelm_page::{Call, Error, Event, Operation, Reply, Result, text};

use super::{Client, Ending, Sessions};

/// What `browser_session` asks for.
#[derive(Debug, Deserialize)]
pub struct Manage {
    #[serde(default)]
    action: Action,
    browser: Option<Brand>,
    from: Option<String>,
    width: Option<u32>,
    height: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Open,
    #[default]
    Status,
    List,
    Resize,
    Close,
}

impl Sessions {
    pub async fn manage(&self, name: &str, client: &Client, manage: &Manage, call: &Call) -> Reply {
        let size = match (manage.width, manage.height, manage.action) {
            (Some(width), Some(height), Action::Open | Action::Resize) => Some(Size { width, height }),
            (None, None, action) if action != Action::Resize => None,
            _ => return Reply::failure("Give both width and height, with action=resize or action=open."),
        };
        if (manage.browser.is_some() || manage.from.is_some()) && manage.action != Action::Open {
            return Reply::failure("browser and from go with action=open.");
        }
        let outcome = match manage.action {
            Action::Open => {
                let from = manage.from.as_deref().map(|from| client.session(from));
                self.open(name, manage.browser, from.as_deref(), call).await
            }
            Action::Close => self.close(name, call).await,
            Action::Status | Action::List => {
                self.describe(name, (manage.action == Action::List).then_some(client), call);
                Ok(())
            }
            Action::Resize => Ok(()),
        };
        match (outcome, size) {
            (Ok(()), Some(size)) => self.run(name, &Operation::Resize(size), call).await,
            (outcome, _) => call.finish(outcome.err().as_ref()),
        }
    }

    /// With `from`, it starts signed in as that session is.
    pub async fn open(&self, name: &str, brand: Option<Brand>, from: Option<&str>, call: &Call) -> Result<()> {
        let sign_in = match from {
            Some(_) if self.is_open(name) && !self.has_exited(name) => {
                return Err(Error::Usage(format!(
                    "Session {} is open already. Give from with a new session's name.",
                    text::quote(name)
                )));
            }
            Some(from) => {
                let source = self.turn(from, call).await?;
                let absent = || {
                    Error::Usage(format!("Session {} is not open, so it has no sign-in to copy.", text::quote(from)))
                };
                Some(Box::pin(source.browser.as_ref().ok_or_else(absent)?.sign_in(call)).await?)
            }
            None => None,
        };
        let mut session = self.turn(name, call).await?;
        if brand.is_some() && brand != session.launch.brand {
            if session.browser.as_ref().is_some_and(|browser| !browser.has_exited()) {
                let advice = "Close it first, or give another session name.";
                return Err(Error::Usage(format!("Session {} already has a browser. {advice}", text::quote(name))));
            }
            session.set_launch(self.launch_of(name, brand));
        }
        self.start(name, &mut session, None, call).await?;
        if let Some((sign_in, browser)) = sign_in.zip(session.browser.as_ref()) {
            call.say(format!("Copied {}.", Box::pin(browser.take_sign_in(sign_in, call)).await?));
        }
        drop(session);
        self.describe(name, None, call);
        Ok(())
    }

    /// Gives a session a new browser of this kind, in place of any that it has.
    pub async fn reopen(&self, name: &str, brand: Brand, adjust: impl FnOnce(&mut Launch), call: &Call) -> Result<()> {
        let mut session = self.turn(name, call).await?;
        if let Some(earlier) = session.browser.take() {
            earlier.close(call).await;
            call.event(Event::Remark("The earlier browser session was closed.".into()));
        }
        let mut launch = self.launch_in_family(name, brand);
        adjust(&mut launch);
        session.set_launch(launch);
        self.start(name, &mut session, None, call).await?;
        drop(session);
        self.describe(name, None, call);
        Ok(())
    }

    pub async fn close(&self, name: &str, call: &Call) -> Result<()> {
        if let Some(abandoned) = self.handover(name).filter(|handover| handover.is_abandoned()) {
            abandoned.end(Ending::Untaken);
            abandoned.ended().await;
        }
        let mut session = self.turn(name, call).await?;
        session.set_launch(self.usual_launch(name));
        self.identities.lock().remove(name);
        self.labels.lock().remove(name);
        self.viewers.lock().remove(name);
        match session.browser.take() {
            Some(browser) => {
                let fate =
                    if browser.description().attached { "; the user's browser stays open" } else { " and its browser" };
                browser.close(call).await;
                call.say(format!("Closed session {}{fate}.", text::quote(name)));
            }
            None => call.say(format!("Session {} has no browser to close.", text::quote(name))),
        }
        Ok(())
    }
}
